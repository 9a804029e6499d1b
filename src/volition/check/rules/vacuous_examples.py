"""`vacuous-example`: examples that hold only because they leave out what an action needs.

An input that is written as null is missing on purpose, and so is one that is missing in recorded play.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from volition.check.cases import Case
from volition.check.example_runs import by_example
from volition.check.finding import Finding, finding_at_example, join_names
from volition.check.prover.samples import scatter, seeded_generator
from volition.check.prover.variables import Variable, Variables
from volition.compile.arrays import ARRAYS, ArrayFormula, Standing
from volition.compile.lowering import lower
from volition.compile.program import Slot, SlotKind
from volition.decide.candidate import Candidate, place_of
from volition.decide.situation import Situation
from volition.decide.slot_values import SlotValues
from volition.decide.target_identity import NO_ROW
from volition.explain.trace import Trace
from volition.formulas.ops import normalise
from volition.mind.brain_and_mind import Brain
from volition.model.action_reads import sources_of
from volition.model.brain_definition import BrainDefinition, game_inputs, once_per_brain
from volition.model.considerations import Function
from volition.model.inputs import BOOL
from volition.recording.gaps import lists_read_by

_SAMPLES = 256
_ONE_BY_ONE = 10
"""With more such examples than this, those that leave out the same inputs share a finding."""


class _Omission(NamedTuple):
    """Some actions that an example keeps from being scored, and what it leaves out of theirs."""

    actions: tuple[str, ...]
    sources: tuple[str | Function, ...]
    """Inputs, functions, and lists of targets."""


def vacuous_examples(variables: Variables, cases: Sequence[Case], seed: int) -> Iterator[Finding]:
    brain, samples = variables.brain, _sample_inputs(variables, seed)
    found: list[tuple[Case, _Omission]] = []
    for steps in by_example(cases):
        # What one step leaves out, the next may too, so the first stands for all.
        found += islice(((case, each) for case in steps if (each := _omission(brain, case, samples))), 1)
    groups: dict[object, list[tuple[Case, _Omission]]] = {}
    for i, (case, omission) in enumerate(found):
        groups.setdefault(i if len(found) <= _ONE_BY_ONE else omission.sources, []).append((case, omission))
    for group in groups.values():
        yield _finding([case for case, _ in group], group[0][1])


def _omission(brain: Brain, case: Case, samples: Mapping[Any, Any]) -> _Omission | None:
    """Return what the case leaves out, if it holds and either nothing contests it or that could undo it."""
    if case.values is None or not case.expects or not case.holds(trace := case.trace(brain)):
        return None
    opponents = [each for each in trace.candidates if _opposes(case, each)]
    unscored = [(each, sources) for each in opponents if (sources := _left_out(brain, case.values, each))]
    if len(unscored) < len(opponents):
        if case.is_held(situation := case.situation(brain)):  # A higher score would have changed nothing.
            return None
        unscored = [
            (each, sources)
            for each, sources in unscored
            if _could_win(
                situation, trace, each, {name: samples[name] for name in sources if name in samples}
            )
        ]
    if not unscored:
        return None
    actions = dict.fromkeys(each.action for each, _ in unscored)
    return _Omission(tuple(actions), tuple(dict.fromkeys(each for _, names in unscored for each in names)))


def _opposes(case: Case, candidate: Candidate) -> bool:
    """Whether the case fails if this candidate is chosen."""
    return not case.accepts(candidate.action, candidate.row)


def _given_to(brain: Brain, values: Mapping[str, Any], candidate: Candidate) -> Mapping[Any, Any]:
    """Return an example's values, with those of the candidate's target."""
    if candidate.row == NO_ROW:
        return values
    return {**values, **values[brain.actions[candidate.action].targets or ""][candidate.row]}


def _left_out(brain: Brain, values: Mapping[str, Any], candidate: Candidate) -> list[str | Function]:
    """Return what a candidate was dropped for want of, unless the example says that it is missing."""
    targets = brain.actions[candidate.action].targets
    if candidate.verdict == "no_targets" and targets is not None and targets not in values:
        return [targets]
    given = _given_to(brain, values, candidate)
    sources = [each for each in sources_of(brain, candidate.action) if _is_read_from(brain, each, targets)]
    if candidate.verdict != "missing" or any(each in given and given[each] is None for each in sources):
        return []
    return [each for each in (*sources, *lists_read_by(brain, candidate.action)) if each not in given]


def _is_read_from(brain: Brain, source: str | Function, targets: str | None) -> bool:
    """Whether it comes from the context or this list, and not only from a list under an aggregate."""
    return (
        isinstance(source, Function)
        or targets in brain.inputs[source].lists
        or not brain.inputs[source].lists
    )


def _sample_inputs(variables: Variables, seed: int) -> Mapping[Any, Any]:
    """Return values of each input all over its range."""
    inputs = game_inputs(variables.brain)
    box: Any = {
        name: variables.usual.get(Variable("input", name), (each.low, each.high))
        for name, each in inputs.items()
    }
    flags = [name for name, each in inputs.items() if each.type == BOOL]
    columns = scatter(box, flags, _SAMPLES, seeded_generator(seed)).columns
    return {name: columns[name].round() if each.one_of else columns[name] for name, each in inputs.items()}


def _could_win(situation: Situation, trace: Trace, candidate: Candidate, samples: Mapping[Any, Any]) -> bool:
    """Whether some `samples` of the inputs that a candidate lacks put it ahead of what was chosen."""
    if candidate.verdict == "no_targets":
        return False
    brain, state, chosen = situation.brain, situation.state, trace.chosen
    favoured = situation.favoured(situation.locate(state.action, state.target))
    given = SlotValues(situation, place_of(candidate), favoured)

    def read(slot: Slot) -> Any:
        if slot.kind is SlotKind.PRESENT:
            return np.float64(given(slot._replace(name=tuple(n for n in slot.name if n not in samples))))
        if slot.kind is SlotKind.VALUE and slot.name in samples:
            return samples[slot.name]
        if slot.kind is SlotKind.X and slot.name in samples:
            return normalise(ARRAYS, samples[slot.name], *given.range_of(slot.name), slot.inverted)
        return np.float64(given(slot))

    with np.errstate(all="ignore"):
        standing = Standing(*_counted_and_rank(brain, candidate.action)(read))
    wins = standing.passes(brain.threshold)
    if chosen is not None and (chosen.counted or 0.0) > brain.threshold:
        winner, order = Standing(chosen.counted, chosen.rank), list(brain.actions)
        is_earlier = (order.index(candidate.action), candidate.row) < (order.index(chosen.action), chosen.row)
        wins = wins & (
            standing.outranks(winner)
            | standing.outscores(winner, wins_ties=is_earlier and not chosen.running)
        )
    return bool(wins.any())


@once_per_brain
def _counted_and_rank(brain: BrainDefinition, action: str) -> ArrayFormula:
    program = lower(brain).actions[action]
    return ArrayFormula([program.counted, program.rank])


def _finding(cases: Sequence[Case], omission: _Omission) -> Finding:
    names = [each.name if isinstance(each, Function) else each for each in omission.sources]
    verb = "is" if len(omission.actions) == 1 else "are"
    message = (
        f"{cases[0].step_text}'{cases[0].wanted_text}' proves nothing: the example leaves out "
        f"{join_names(names)}, so {join_names(omission.actions)} {verb} never scored."
    )
    if len(cases) > 1:
        message += f" {len(cases)} examples leave that out."
    fix = f"Give {join_names(names)} under 'when'. Write null for what is meant to be missing."
    if any(isinstance(each, Function) for each in omission.sources):
        fix = "An example cannot call a function. Use an input with a reader, or a recorded decision."
    details = {"examples": [case.where for case in cases], "missing": names}
    return finding_at_example(cases[0], "vacuous-example", message, fix, proved=True, details=details)
