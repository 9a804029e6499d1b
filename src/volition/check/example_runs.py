"""Run an example's steps on one mind. `volition test`, `check`, the tuner and the studio all do so here."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from volition.check.cases import Case
from volition.decide.backend_choice import evaluator_of
from volition.decide.candidate import LEFT_OUT
from volition.decide.mind_state import Decision
from volition.decide.situation import Situation
from volition.decide.target_identity import NO_ROW
from volition.explain.trace import explain
from volition.mind.brain_and_mind import Brain, core_of
from volition.recording.fast_replay import decide_in
from volition.recording.record import params_in, with_grounds


def by_example(cases: Iterable[Case]) -> list[list[Case]]:
    """Return the cases in groups: the steps of one example together, and any other case alone."""
    groups: list[list[Case]] = []
    for case in cases:
        if case.step is None or case.step == 1:
            groups.append([])
        groups[-1].append(case)
    return groups


def run_steps(
    steps: Sequence[Case], brain: Brain, params: Mapping[str, float] | None = None
) -> Iterator[tuple[Case, bool]]:
    """Yield each step with the state that the steps before it left, and whether it holds.

    After a step that fails, the mind goes on as if it had chosen as the step wants. `params` stand in for
    the brain's own values.
    """
    mind = brain.mind()
    core = core_of(mind)
    for step in steps:
        core.state.params = {**(params or {}), **params_in(brain, step.values or {})}
        case = step._replace(record=with_grounds(step.record, state=core.state))
        situation = case.situation(brain)
        holds = case.is_met_by(decide_in(situation))
        if not holds:
            situation = case.situation(brain)
            _choose_as_wanted(case, situation)
        yield case, holds
        core.state = situation.state
        core.tell_team()  # The mind has none, so this drops the counts that the step gave.
        if step.then == "fail":
            mind.fail(situation.now)
        elif step.then == "finish":
            mind.finish(situation.now)


def first_failure(steps: Sequence[Case], brain: Brain) -> Case | None:
    """Return the first of one group of `by_example` that does not hold, or None if they all do."""
    if steps[0].step is None:
        return None if steps[0].holds(steps[0].trace(brain)) else steps[0]
    return next((case for case, holds in run_steps(steps, brain) if not holds), None)


def _choose_as_wanted(case: Case, situation: Situation) -> None:
    """Start the best of the candidates that the case accepts, or nothing if there is none."""
    brain, state, view, now, _ = situation
    for each in explain(situation).ranked():
        can_be_chosen = each.verdict != "no_targets" and (not case.avoid or each.verdict not in LEFT_OUT)
        if can_be_chosen and case.accepts(each.action, each.row):
            decision = Decision(each.action, each.row, rank=each.rank)
            break
    else:
        decision = Decision(None, NO_ROW)
    state.commit(brain, decision, view, now, evaluator_of(brain, frozenset()).commit_rules)
