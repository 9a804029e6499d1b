"""`dithering` in a brain: choices that trade places from one decision to the next, with nothing to damp them.

A flag that flips is a real change, so it is not counted, and nor is a `requires` or a step that turns. One
damped side is enough to steady a pair. Params are at the brain's values. Samples are of a new mind, and
`dither/swap_trials` confirms what the memory could change. Scenarios are in `scenario_dithering`.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import compress

import numpy as np

from volition.check.dither.borders import Border, find_borders
from volition.check.dither.sampled_brain import MOST_TRIALS, SampledBrain
from volition.check.finding import Finding, finding_at, format_rough, join_names
from volition.check.prover.brain_graph import ActionGraph, BrainGraph
from volition.check.prover.leaderboard import Leaderboard
from volition.check.prover.new_mind import NewMind
from volition.check.prover.variables import Variable, variables_in
from volition.compile.program import slots_in
from volition.formulas.bounds import UNIT
from volition.mind.brain_and_mind import Brain
from volition.model.considerations import Function


def dithering(brain: Brain, never_chosen: Collection[str], seed: int) -> Iterator[Finding]:
    """Yield the findings. The actions named in `never_chosen` are passed over."""
    graph = BrainGraph(NewMind(brain))
    if len(graph.actions) < len(graph.program.actions):  # One that cannot be sampled may always win.
        return
    sampled = SampledBrain(graph, never_chosen, seed)
    if graph.top > 1:
        if redrawn := _redrawn(sampled):
            yield _draw_finding(graph, redrawn, proved=not sampled.trials.doubtful)
        return
    reported: set[str] = set()
    for borders in _connected_groups(find_borders(sampled)):
        names = [name for name in graph.actions if any(name in border.actions for border in borders)]
        reported.update(names)
        yield _border_finding(graph, names, borders[0])
    for action in sampled.actions:
        if action.name not in reported and (inputs := _undamped_target_inputs(sampled, action)):
            yield _target_finding(graph, action, inputs, proved=action not in sampled.trials.doubtful)


def _undamped_target_inputs(sampled: SampledBrain, action: ActionGraph) -> list[str]:
    """Return the targets' inputs that move its score, unless something keeps it on one target."""
    if sampled.is_sticky(action) or not action.program.targets:
        return []
    own = {slot.name for slot in slots_in([action.program.raw_score])}  # Not those under an aggregate.
    variables = (each for each in variables_in(action.score.nodes()) if each not in sampled.discrete)
    inputs = [str(each.source) for each in variables if each.kind == "input" and each.source in own]
    inputs = [name for name in inputs if sampled.graph.program.inputs[name].of]
    if action not in sampled.trials.doubtful:
        return inputs
    points = sampled.points_led_by(action)
    return [
        name for name in inputs if any(sampled.trials.targets_swap(action, name, each) for each in points)
    ]


def _redrawn(sampled: SampledBrain) -> list[ActionGraph]:
    """Return the actions with no hold that share a draw with another such, or have targets."""
    unheld = [each for each in sampled.actions if not sampled.damping[each].holds]
    sharing = _sharing_a_draw(sampled, unheld) if sampled.ready else []
    return [each for each in unheld if each in sharing or _redraws_targets(sampled, each)]


def _sharing_a_draw(sampled: SampledBrain, unheld: Collection[ActionGraph]) -> list[ActionGraph]:
    drawable = sampled.drawable & np.array([[each in unheld] for each in sampled.ready])
    shared = drawable & (drawable.sum(axis=0) > 1)
    if not sampled.trials.doubtful:
        return [sampled.ready[i] for i in np.flatnonzero(shared.any(axis=1))]
    standings, threshold = sampled.standings(sampled.samples), sampled.graph.selection.threshold
    board = Leaderboard(sampled.ready, standings, threshold, sampled.samples.count)
    found: set[ActionGraph] = set()
    for action, where in zip(sampled.ready, shared, strict=True):
        for turn, i in enumerate(np.flatnonzero(where)[:MOST_TRIALS].tolist()):
            if action in found:
                break
            others = [each for each in compress(sampled.ready, shared[:, i]) if each is not action]
            pair, point = (action, others[turn % len(others)]), sampled.samples.point(i)
            if sampled.trials.actions_swap([(each, point) for each in pair], [board], i):
                found.update(pair)
    return [each for each in sampled.ready if each in found]


def _redraws_targets(sampled: SampledBrain, action: ActionGraph) -> bool:
    if action.program.targets and action in sampled.trials.doubtful:
        return any(sampled.trials.targets_are_redrawn(action, each) for each in sampled.points_led_by(action))
    return bool(action.program.targets)


def _connected_groups(borders: Sequence[Border]) -> list[list[Border]]:
    """Return the borders in groups, with any two that share an action in the same one."""
    groups: list[list[Border]] = []
    for border in borders:
        touching = [group for group in groups if any({*each.actions} & {*border.actions} for each in group)]
        groups = [group for group in groups if group not in touching]
        groups.append([*(each for group in touching for each in group), border])
    return groups


def _finding(names: Sequence[str], message: str, fix: str, *, proved: bool) -> Finding:
    details = {"actions": list(names)}
    return finding_at(("actions", names[0]), "dithering", message, fix, proved=proved, details=details)


def _border_finding(graph: BrainGraph[NewMind], names: Sequence[str], border: Border) -> Finding:
    source = border.variable.source
    name = source.name if isinstance(source, Function) else source
    near = f"{name} wavers around {format_rough(border.value)}"
    which = "they swap" if len(names) == 2 else f"{join_names(border.actions)} swap"
    message = (
        f"{join_names(names)} have no inertia, hold or cooldown: {which} at every decision while {near}."
    )
    whom = "one of them" if len(names) == 2 else "them"
    fix = f"Give {whom} 'inertia: 0.25', or a 'hold' of a second or two."
    return _finding(names, message, fix + _bool_hint(graph, source), proved=False)


def _target_finding(
    graph: BrainGraph[NewMind], action: ActionGraph, inputs: Sequence[str], *, proved: bool
) -> Finding:
    message = (
        f"{action.name!r} has no inertia or hold: it changes target whenever two of "
        f"{action.program.targets!r} pass each other in {join_names(inputs, 'or')}."
    )
    fix = "Give it 'inertia: 0.25', or a 'hold'."
    return _finding([action.name], message, fix + _bool_hint(graph, inputs[0]), proved=proved)


def _bool_hint(graph: BrainGraph[NewMind], source: object) -> str:
    """Return a sentence, with a space before it, if an input could be a flag that is not declared as one."""
    if isinstance(source, str) and graph.variables.box[Variable("input", source)] == UNIT:
        return f" If {source!r} is only ever 0 or 1, give it 'type: bool' instead."
    return ""


def _draw_finding(graph: BrainGraph[NewMind], actions: Sequence[ActionGraph], *, proved: bool) -> Finding:
    names = [each.name for each in actions]
    what = f"{join_names(names)} have" if len(names) > 1 else f"{names[0]!r} has targets and"
    message = f"'select: {graph.selection.way}' draws anew at every decision, and {what} no hold."
    fix = "Add 'hold: until_finished', or a 'hold' in seconds. Inertia does not stop a draw."
    return _finding(names, message, fix, proved=proved)
