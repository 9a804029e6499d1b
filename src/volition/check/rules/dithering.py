"""`dithering` in a brain: choices that trade places from one decision to the next, with nothing to damp them.

A flag that flips is a real change, so a `requires` or a step that turns is not counted. One damped side is
enough to steady a pair. Params are at the brain's values. A scenario's dithering is seen in `runs`.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from volition.check.finding import Finding, named, rough
from volition.check.prover.brain_graph import (
    ActionGraph,
    Box,
    BrainGraph,
    SamplePoint,
    Variable,
    variables_in,
)
from volition.check.prover.reference_trial import trial
from volition.check.prover.samples import Numbers, SampleColumns, Samples, generator, scatter
from volition.decide.candidate import Candidate
from volition.formulas.parameters import Number
from volition.model.actions import UNTIL_FINISHED

_SAMPLES, _MOST_PAIRS, _HALVINGS = 4096, 200, 20
_SLIGHT = 1e-3
"""A score that moves no more than this across a border has not jumped."""

_FAINT = 1e-4


class _Border(NamedTuple):
    first: str
    second: str
    variable: Variable
    value: float


def dithering(scores: BrainGraph, never: Collection[str], seed: int) -> Iterator[Finding]:
    """`never` are the actions that cannot be chosen."""
    survey = _Survey(scores, never, seed)
    entries, reported = survey.entries, set[str]()
    if scores.places > 1:
        if redrawn := survey.redrawn():
            yield _of_draws(scores, redrawn)
        return
    for borders in _groups(survey.borders()):
        names = [each.name for each in entries if any(each.name in border[:2] for border in borders)]
        reported.update(names)
        yield _of_borders(names, borders[0])
    for entry in entries:
        if entry.name not in reported and (inputs := survey.restless_among_targets(entry)):
            yield _of_targets(entry, inputs)


class _Survey:
    def __init__(self, scores: BrainGraph, never: Collection[str], seed: int) -> None:
        self._scores, self._brain, self._rng = scores, scores.brain, generator(seed)
        self.entries = [each for each in scores.entries.values() if each.name not in never]
        self._cooling = [each.name for each in self.entries if self._is_set(each.action.cooldown)]
        self._awake = [each for each in self.entries if each.name not in self._cooling]
        values: Box = {Variable("param", name): (p.value, p.value) for name, p in self._brain.params.items()}
        self._columns = scatter(scores.usual | values, _SAMPLES, self._rng)
        self._lists = list(dict.fromkeys(each.action.targets for each in self.entries if each.action.targets))
        for name in self._lists:  # 1 where the list has a target.
            self._columns[name] = self._rng.choice([0.0, 1.0], _SAMPLES)

    def restless_among_targets(self, entry: ActionGraph) -> list[str]:
        """The targets' inputs that move its score, if nothing keeps it on one. A cooldown does not."""
        if self._holds(entry) or self._is_set(entry.action.inertia):
            return []
        inputs = [str(each.source) for each in variables_in(entry.score.nodes()) if each.kind == "input"]
        return [name for name in inputs if self._brain.inputs[name].of]

    def redrawn(self) -> list[ActionGraph]:
        """The actions with no hold that share a draw with another such, or with their own targets."""
        loose = np.array([not self._holds(each) for each in self._awake], bool)
        pool = self._pool(self._columns, _SAMPLES) & loose[:, None]
        shared = (pool & (pool.sum(axis=0) > 1)).any(axis=1)
        drawn = [each for each, row in zip(self._awake, shared, strict=True) if row]
        return [e for e in self.entries if e in drawn or (e.action.targets and not self._holds(e))]

    def borders(self) -> list[_Border]:
        """Move one input at a time, and close in wherever that turns one undamped choice into another."""
        loose = [not (self._holds(each) or self._is_set(each.action.inertia)) for each in self._awake]
        inputs = [v for v in variables_in(n for each in self._awake for n in each.nodes) if v.kind != "param"]
        if sum(loose) < 2 or not inputs:
            return []
        moved, there = self._rng.integers(0, len(inputs), _SAMPLES), dict(self._columns)
        for i, variable in enumerate(inputs):
            there[variable] = np.where(moved == i, self._rng.permutation(there[variable]), there[variable])
        before, after = self._winners(self._columns, _SAMPLES), self._winners(there, _SAMPLES)
        undamped = np.array([*loose, False])
        turning = np.flatnonzero((before != after) & (undamped[before] | undamped[after]))
        pairs = self._varied(turning, before, after)
        low, high = ({key: column[pairs] for key, column in ends.items()} for ends in (self._columns, there))
        for _ in range(_HALVINGS):
            middle = {key: low[key] / 2 + high[key] / 2 for key in low}
            same = self._winners(middle, len(pairs)) == before[pairs]
            low = {key: np.where(same, middle[key], low[key]) for key in low}
            high = {key: np.where(same, high[key], middle[key]) for key in low}
        found: dict[frozenset[str], _Border] = {}
        for i, (a, b) in enumerate(zip(before[pairs], self._winners(high, len(pairs)), strict=True)):
            if a != b and undamped[a] and undamped[b]:
                names, variable = (self._awake[a].name, self._awake[b].name), inputs[moved[pairs[i]]]
                if frozenset(names) not in found and self._is_border(names, _at(low, i), _at(high, i)):
                    found[frozenset(names)] = _Border(*names, variable, float(low[variable][i]))
        return list(found.values())

    def _varied(self, rows: NDArray[np.intp], before: NDArray[np.intp], after: NDArray[np.intp]) -> list[int]:
        """Some of the rows, spread over the pairs of actions."""
        turns: dict[int, int] = {}
        counts: dict[tuple[int, int], int] = {}
        for row in rows.tolist():
            turns[row] = counts[before[row], after[row]] = counts.get((before[row], after[row]), 0) + 1
        return sorted(turns, key=lambda row: turns[row])[:_MOST_PAIRS]

    def _is_border(self, names: Sequence[str], low: SamplePoint, high: SamplePoint) -> bool:
        lists = [name for name in self._lists if low[name]]
        sides = [trial(self._brain, point, lists, self._cooling) for point in (low, high)]
        if any(side[name].verdict != "chosen" for side, name in zip(sides, names, strict=True)):
            return False
        # A score that only leaves 0 has met no rival: that is an action coming into play.
        contested = all(
            name == self._brain.fallback or (side[name].score or 0.0) > _FAINT
            for side, name in zip(sides, names, strict=True)
        )
        return contested and all(_glides(sides[0][name], sides[1][name]) for name in names)

    def _pool(self, columns: SampleColumns, count: int) -> NDArray[np.bool_]:
        """For each action and point, whether it has a chance."""
        if not self._awake:
            return np.zeros((0, count), bool)
        samples = Samples(columns, count, self._brain.threshold)
        standings = [(samples.standing(each), each.action.targets) for each in self._awake]
        ranks = np.array(
            [np.where(columns[of], each.rank, -1) if of else each.rank for each, of in standings]
        )
        left = (ranks >= 0) & (ranks == ranks.max(axis=0))
        counted: Numbers = np.where(left, np.array([each.score for each, _ in standings]), -1.0)
        place = np.argsort(np.argsort(-counted, axis=0, kind="stable"), axis=0)
        pool: NDArray[np.bool_] = left & (place < self._scores.places)
        return pool

    def _winners(self, columns: SampleColumns, count: int) -> NDArray[np.intp]:
        """Each point's choice, by its place among those with no cooldown; -1 for any other."""
        pool = self._pool(columns, count)
        fallback = next((i for i, each in enumerate(self._awake) if each.name == self._brain.fallback), -1)
        return np.where(pool.any(axis=0), pool.argmax(axis=0), fallback)

    def _holds(self, entry: ActionGraph) -> bool:
        return entry.action.hold == UNTIL_FINISHED or self._is_set(entry.action.hold)

    def _is_set(self, number: Number) -> bool:
        return (self._brain.params[number].value if isinstance(number, str) else number) > 0


def _at(columns: SampleColumns, i: int) -> dict[Hashable, float]:
    return {key: float(column[i]) for key, column in columns.items()}


def _glides(before: Candidate, after: Candidate) -> bool:
    still_allowed = (before.verdict == "requires") == (after.verdict == "requires")
    return still_allowed and abs((before.score or 0.0) - (after.score or 0.0)) <= _SLIGHT


def _groups(borders: Sequence[_Border]) -> list[list[_Border]]:
    """Borders that share an action belong together."""
    groups: list[list[_Border]] = []
    for border in borders:
        touching = [group for group in groups if any({*each[:2]} & {*border[:2]} for each in group)]
        groups = [group for group in groups if group not in touching]
        groups.append([*(each for group in touching for each in group), border])
    return groups


def _finding(names: Sequence[str], message: str, fix: str, *, proved: bool) -> Finding:
    return Finding(
        code="dithering",
        where=f"actions.{names[0]}",
        message=message,
        fix=fix,
        proved=proved,
        details={"actions": list(names)},
        _path=("actions", names[0]),
    )


def _of_borders(names: Sequence[str], border: _Border) -> Finding:
    source = border.variable.source
    near = f"{source if isinstance(source, str) else source.name} wavers around {rough(border.value)}"
    which = "they swap" if len(names) == 2 else f"{named(border[:2])} swap"
    message = f"{named(names)} have no inertia, hold or cooldown: {which} at every decision while {near}."
    whom = "one of them" if len(names) == 2 else "them"
    return _finding(
        names, message, f"Give {whom} 'inertia: 0.25', or a 'hold' of a second or two.", proved=False
    )


def _of_targets(entry: ActionGraph, inputs: Sequence[str]) -> Finding:
    message = (
        f"{entry.name!r} has no inertia or hold: it changes target whenever two of "
        f"{entry.action.targets!r} pass each other in {named(inputs, 'or')}."
    )
    return _finding([entry.name], message, "Give it 'inertia: 0.25', or a 'hold'.", proved=True)


def _of_draws(scores: BrainGraph, entries: Sequence[ActionGraph]) -> Finding:
    names = [each.name for each in entries]
    what = f"{named(names)} have" if len(names) > 1 else f"{names[0]!r} has targets and"
    message = f"'select: {scores.brain.select}' draws anew at every decision, and {what} no hold."
    fix = "Add 'hold: until_finished', or a 'hold' in seconds. Inertia does not stop a draw."
    return _finding(names, message, fix, proved=True)
