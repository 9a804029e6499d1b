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
from volition.check.prover.brain_graph import BrainGraph, Variable
from volition.check.prover.samples import Samples, scatter, seeded_generator
from volition.compile.arrays import Standing
from volition.decide.candidate import Candidate
from volition.decide.target_identity import NO_ROW
from volition.explain.trace import Trace
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import sources_of
from volition.model.considerations import Function

_SAMPLES = 256
_ONE_BY_ONE = 10
"""With more such examples than this, those that leave out the same inputs share a finding."""


class _Omission(NamedTuple):
    """Some actions that an example keeps from being scored, and what it leaves out of theirs."""

    actions: tuple[str, ...]
    sources: tuple[str | Function, ...]
    """Inputs, functions, and lists of targets."""


def vacuous_examples(graph: BrainGraph, cases: Sequence[Case], seed: int) -> Iterator[Finding]:
    samples = scatter(graph.usual, graph.flags, _SAMPLES, seeded_generator(seed))
    found: list[tuple[Case, _Omission]] = []
    for steps in by_example(
        cases
    ):  # What one step leaves out, the next may too, so the first stands for all.
        found += islice(((case, each) for case in steps if (each := _omission(graph, case, samples))), 1)
    groups: dict[object, list[tuple[Case, _Omission]]] = {}
    for i, (case, omission) in enumerate(found):
        groups.setdefault(i if len(found) <= _ONE_BY_ONE else omission.sources, []).append((case, omission))
    for group in groups.values():
        yield _finding([case for case, _ in group], group[0][1])


def _omission(graph: BrainGraph, case: Case, samples: Samples) -> _Omission | None:
    """Return what the case leaves out, if it holds and either nothing contests it or that could undo it."""
    if case.values is None or not case.expects or not case.holds(trace := case.trace(graph.brain)):
        return None
    opponents = [each for each in trace.candidates if _opposes(case, each)]
    unscored = [
        (each, sources) for each in opponents if (sources := _left_out(graph.brain, case.values, each))
    ]
    if len(unscored) < len(opponents):
        unscored = [pair for pair in unscored if _could_win(graph, case.values, trace, pair[0], samples)]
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
    given, sources = _given_to(brain, values, candidate), sources_of(brain, candidate.action)
    if candidate.verdict != "missing" or any(each in given and given[each] is None for each in sources):
        return []
    return [each for each in sources if each not in given]


def _could_win(
    graph: BrainGraph, values: Mapping[str, Any], trace: Trace, candidate: Candidate, samples: Samples
) -> bool:
    """Whether some sampled values of the inputs that a candidate lacks put it ahead of what was chosen."""
    brain, action = graph.brain, graph.actions.get(candidate.action)
    reads_function = any(isinstance(each, Function) for each in sources_of(brain, candidate.action))
    if action is None or reads_function or candidate.verdict == "no_targets":
        return False
    given = _given_to(brain, values, candidate)
    known = {Variable("input", name): given[name] for name in brain.inputs if given.get(name) is not None}
    for name, param in brain.params.items():
        value = param.value if given.get(name) is None else given[name]
        known[Variable("param", name)] = np.clip(value, *graph.program.params[name])
    columns = samples.columns | {key: np.full(_SAMPLES, float(value)) for key, value in known.items()}
    standing, chosen = Samples(columns, _SAMPLES).standing(action), trace.chosen
    wins = standing.passes(graph.selection.threshold)
    if chosen is not None and (chosen.counted or 0.0) > graph.selection.threshold:
        winner, order = Standing(chosen.counted, chosen.rank), list(brain.actions)
        is_earlier = (action.position, candidate.row) < (order.index(chosen.action), chosen.row)
        wins &= standing.outranks(winner) | standing.outscores(winner, wins_ties=is_earlier)
    return bool(wins.any())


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
