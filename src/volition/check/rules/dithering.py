"""`dithering` in a brain: choices that trade places from one decision to the next, with nothing to damp them.

A flag that flips is a real change, so it is not counted, and nor is a `requires` or a step that turns. One
damped side is enough to steady a pair. Params are at the brain's values.
Scenarios are in `scenario_dithering`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from volition.check.damping import damping_of
from volition.check.finding import Finding, finding_at, format_rough, join_names
from volition.check.flags import implied_flags
from volition.check.prover.brain_graph import (
    ActionGraph,
    Box,
    BrainGraph,
    SamplePoint,
    Variable,
    variables_in,
)
from volition.check.prover.leaderboard import Leaderboard
from volition.check.prover.reference_trial import reference_verdicts
from volition.check.prover.samples import Samples, scatter, seeded_generator
from volition.compile.arrays import NO_CANDIDATE, Standing, best_candidates, drawable_candidates
from volition.decide.candidate import Candidate
from volition.formulas.bounds import UNIT
from volition.model.considerations import Function

_SAMPLES, _MOST_PAIRS, _HALVINGS = 4096, 200, 20
_SMALLEST_JUMP = 1e-3
"""A score that moves no more than this across a border has not jumped."""
_NEARLY_ZERO = 1e-4

_Positions = NDArray[np.intp]


class _Border(NamedTuple):
    """The choice turns from one action to another where `variable` passes `value`."""

    actions: tuple[str, str]
    variable: Variable
    value: float


def dithering(graph: BrainGraph, never_chosen: Collection[str], seed: int) -> Iterator[Finding]:
    """Yield the findings. The actions named in `never_chosen` are passed over."""
    if len(graph.actions) < len(graph.program.actions):  # One that cannot be sampled may always win.
        return
    search = _DitheringSearch(graph, never_chosen, seed)
    if graph.top > 1:
        if redrawn := search.redrawn():
            yield _draw_finding(graph, redrawn)
        return
    reported: set[str] = set()
    for borders in _connected_groups(search.borders()):
        names = [name for name in graph.actions if any(name in border.actions for border in borders)]
        reported.update(names)
        yield _border_finding(graph, names, borders[0])
    for action in search.actions:
        if action.name not in reported and (inputs := search.undamped_target_inputs(action)):
            yield _target_finding(graph, action, inputs)


class _DitheringSearch:
    """Samples a brain, with every action that has a cooldown out of the way."""

    def __init__(self, graph: BrainGraph, never_chosen: Collection[str], seed: int) -> None:
        self._graph = graph
        self._rng = seeded_generator(seed)
        self.actions = [each for each in graph.actions.values() if each.name not in never_chosen]
        params = {name: param.value for name, param in graph.brain.params.items()}
        self._damping = {each: damping_of(each.program, params) for each in self.actions}
        self._ready = [each for each in self.actions if not self._damping[each].cools]
        fixed: Box = {Variable("param", name): (value, value) for name, value in params.items()}
        self._flags = graph.flags | {Variable("input", name) for name in implied_flags(graph.brain)}
        self._samples = scatter(graph.usual | fixed, self._flags, _SAMPLES, self._rng)
        self._lists = list(filter(None, dict.fromkeys(each.program.targets for each in self.actions)))
        for name in self._lists:  # 1 where the list has a target.
            self._samples.columns[name] = self._rng.choice([0.0, 1.0], _SAMPLES)

    def undamped_target_inputs(self, action: ActionGraph) -> list[str]:
        """Return the targets' inputs that move its score, unless a hold or inertia keeps it on one target."""
        if self._is_sticky(action):
            return []
        variables = (each for each in variables_in(action.score.nodes()) if each not in self._flags)
        inputs = [str(each.source) for each in variables if each.kind == "input"]
        return [name for name in inputs if self._graph.program.inputs[name].of]

    def redrawn(self) -> list[ActionGraph]:
        """Return the actions with no hold that share a draw with another such, or have targets."""
        unheld = [each for each in self.actions if not self._damping[each].holds]
        sharing = []
        if self._ready:
            standings = self._standings(self._samples)
            drawable = drawable_candidates(standings, self._graph.selection.threshold, self._graph.top)
            drawable[[each not in unheld for each in self._ready]] = False
            shares = (drawable & (drawable.sum(axis=0) > 1)).any(axis=1)
            sharing = [self._ready[i] for i in np.flatnonzero(shares)]
        return [each for each in unheld if each in sharing or each.program.targets]

    def borders(self) -> list[_Border]:
        """Move one input at a time, and bisect wherever that turns one undamped choice into another."""
        undamped = np.array([*(not self._is_sticky(each) for each in self._ready), False])  # Last: no choice.
        variables = variables_in(node for each in self._ready for node in each.nodes)
        inputs = [each for each in variables if each.kind != "param" and each not in self._flags]
        if undamped.sum() < 2 or not inputs:
            return []
        moved = self._rng.integers(0, len(inputs), _SAMPLES)
        start, end = self._samples.columns, dict(self._samples.columns)
        for i, variable in enumerate(inputs):
            end[variable] = np.where(moved == i, self._rng.permutation(end[variable]), end[variable])
        before, after = self._winners(Samples(start, _SAMPLES)), self._winners(Samples(end, _SAMPLES))
        turning = np.flatnonzero((before != after) & (undamped[before] | undamped[after]))
        rows = _spread_over_pairs(turning, before, after)

        low = {key: column[rows] for key, column in start.items()}
        high = {key: column[rows] for key, column in end.items()}
        for _ in range(_HALVINGS):
            middle = {key: low[key] / 2 + high[key] / 2 for key in low}
            same = self._winners(Samples(middle, len(rows))) == before[rows]
            low = {key: np.where(same, middle[key], low[key]) for key in low}
            high = {key: np.where(same, high[key], middle[key]) for key in low}

        near, far = Samples(low, len(rows)), Samples(high, len(rows))
        threshold = self._graph.selection.threshold
        boards = [
            Leaderboard(self._ready, self._standings(side), threshold, side.count) for side in (near, far)
        ]
        found: dict[frozenset[str], _Border] = {}
        for i, (a, b) in enumerate(zip(before[rows], self._winners(far), strict=True)):
            if a != b and undamped[a] and undamped[b]:
                names = (self._ready[a].name, self._ready[b].name)
                entrants = [self._ready[a], self._ready[b]]
                entrants += [each for board in boards for each in board.leaders(i, 2)]
                points = near.point(i), far.point(i)
                if frozenset(names) not in found and self._is_border(names, entrants, *points):
                    variable = inputs[moved[rows[i]]]
                    found[frozenset(names)] = _Border(names, variable, float(low[variable][i]))
        return list(found.values())

    def _is_border(
        self, names: Sequence[str], entrants: Sequence[ActionGraph], near: SamplePoint, far: SamplePoint
    ) -> bool:
        """Whether the reference evaluator agrees that two scores cross, with no jump, between the points."""
        lists = [name for name in self._lists if near[name]]
        sides = [reference_verdicts(self._graph.brain, point, lists, entrants) for point in (near, far)]
        for side, name in zip(sides, names, strict=True):
            # A score that only leaves 0 has met no rival: that is an action coming into play.
            contested = name == self._graph.selection.fallback or (side[name].score or 0.0) > _NEARLY_ZERO
            if side[name].verdict != "chosen" or not contested:
                return False
        return all(_is_continuous(sides[0][name], sides[1][name]) for name in names)

    def _standings(self, samples: Samples) -> list[Standing]:
        """Return the standing of each ready action. It counts for 0 where its list has no target."""
        standings = []
        for action in self._ready:
            counted, rank = samples.standing(action)
            if action.program.targets:
                counted = np.where(samples.columns[action.program.targets], counted, 0.0)
            standings.append(Standing(counted, rank))
        return standings

    def _winners(self, samples: Samples) -> _Positions:
        """Return each point's choice by its position among the ready actions, or else `NO_CANDIDATE`."""
        selection = self._graph.selection
        winners = best_candidates(self._standings(samples), selection.threshold, (samples.count,))
        for position, action in enumerate(self._ready):
            if action.name == selection.fallback:
                winners[winners == NO_CANDIDATE] = position
        return winners

    def _is_sticky(self, action: ActionGraph) -> bool:
        return self._damping[action].holds or self._damping[action].has_inertia


def _spread_over_pairs(rows: _Positions, before: _Positions, after: _Positions) -> list[int]:
    """Return some of the rows: the first of each pair of winners, then the second of each, and so on."""
    seen: Counter[tuple[int, int]] = Counter()
    turn_of = {}
    for row in rows.tolist():
        seen[before[row], after[row]] += 1
        turn_of[row] = seen[before[row], after[row]]
    return sorted(turn_of, key=lambda row: turn_of[row])[:_MOST_PAIRS]


def _is_continuous(before: Candidate, after: Candidate) -> bool:
    still_allowed = (before.verdict == "requires") == (after.verdict == "requires")
    return still_allowed and abs((before.score or 0.0) - (after.score or 0.0)) <= _SMALLEST_JUMP


def _connected_groups(borders: Sequence[_Border]) -> list[list[_Border]]:
    """Return the borders in groups, with any two that share an action in the same one."""
    groups: list[list[_Border]] = []
    for border in borders:
        touching = [group for group in groups if any({*each.actions} & {*border.actions} for each in group)]
        groups = [group for group in groups if group not in touching]
        groups.append([*(each for group in touching for each in group), border])
    return groups


def _finding(names: Sequence[str], message: str, fix: str, *, proved: bool) -> Finding:
    details = {"actions": list(names)}
    return finding_at(("actions", names[0]), "dithering", message, fix, proved=proved, details=details)


def _border_finding(graph: BrainGraph, names: Sequence[str], border: _Border) -> Finding:
    source = border.variable.source
    near = f"{source if isinstance(source, str) else source.name} wavers around {format_rough(border.value)}"
    which = "they swap" if len(names) == 2 else f"{join_names(border.actions)} swap"
    message = (
        f"{join_names(names)} have no inertia, hold or cooldown: {which} at every decision while {near}."
    )
    whom = "one of them" if len(names) == 2 else "them"
    fix = f"Give {whom} 'inertia: 0.25', or a 'hold' of a second or two."
    return _finding(names, message, fix + _bool_hint(graph, source), proved=False)


def _target_finding(graph: BrainGraph, action: ActionGraph, inputs: Sequence[str]) -> Finding:
    message = (
        f"{action.name!r} has no inertia or hold: it changes target whenever two of "
        f"{action.program.targets!r} pass each other in {join_names(inputs, 'or')}."
    )
    fix = "Give it 'inertia: 0.25', or a 'hold'."
    return _finding([action.name], message, fix + _bool_hint(graph, inputs[0]), proved=True)


def _bool_hint(graph: BrainGraph, source: str | Function) -> str:
    """Return a sentence, with a space before it, if an input could be a flag that is not declared as one."""
    if isinstance(source, str) and graph.box[Variable("input", source)] == UNIT:
        return f" If {source!r} is only ever 0 or 1, give it 'type: bool' instead."
    return ""


def _draw_finding(graph: BrainGraph, actions: Sequence[ActionGraph]) -> Finding:
    names = [each.name for each in actions]
    what = f"{join_names(names)} have" if len(names) > 1 else f"{names[0]!r} has targets and"
    message = f"'select: {graph.selection.way}' draws anew at every decision, and {what} no hold."
    fix = "Add 'hold: until_finished', or a 'hold' in seconds. Inertia does not stop a draw."
    return _finding(names, message, fix, proved=True)
