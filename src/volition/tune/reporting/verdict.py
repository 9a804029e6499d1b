"""Keep a search's result only if fresh runs show it to be better, and make the `Tuning`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from volition.tune.objective import Trial
from volition.tune.objectives.objective_set import MeasureTask
from volition.tune.reporting.regressions import broken_examples, lost_goals
from volition.tune.result import Outcome, Tuning, before_and_after
from volition.tune.reversals import reversals
from volition.tune.search.batch_runner import BatchRunner
from volition.world.definition.scenario import brain_of


def judged(found: Tuning[Any], runner: BatchRunner, trials: Sequence[Trial]) -> Tuning[Any]:
    """Return `found` with its outcomes, or with its changes undone if they are no clear gain.

    The best so far of a search that was stopped is kept either way.
    """
    objectives, has_changed = runner.objectives, found.after != found.before
    candidates = [None, runner.best] if has_changed else [None]
    measured = runner.each([MeasureTask(values, trial) for values in candidates for trial in trials])
    before, after = measured[: len(trials)], measured[-len(trials) :]
    outcomes = objectives.outcomes(before, after)
    untuned, has_gained = objectives.outcomes(before, before), any(each.improved for each in outcomes)
    if has_gained or (has_changed and found.interrupted):
        remarks = (
            *([] if has_gained else ["The best so far is no better than chance could explain."]),
            *lost_goals(untuned, outcomes),
            *broken_examples(objectives.problem.cases, brain_of(found.before), brain_of(found.after)),
            *reversals(
                found.before, found.after, known={(each.action, each.input) for each in found.changes}
            ),
        )
        return replace(
            found,
            outcomes=tuple(outcomes) if has_gained else _without_gain(outcomes),
            side_effects=tuple(objectives.side_effects(before, after)),
            remarks=remarks,
        )
    unchanged = _without_gain(untuned)
    remarks = (_why_unchanged(outcomes, unchanged, has_changed),)
    return replace(found, after=found.before, moves=(), changes=(), outcomes=unchanged, remarks=remarks)


def _without_gain(outcomes: Sequence[Outcome]) -> tuple[Outcome, ...]:
    """Return the outcomes, with each that asks for as much as can be had as not met."""
    has_level = any(each.met is False for each in outcomes)
    return tuple(
        replace(each, met=False) if each.met is None and each.improved is False and not has_level else each
        for each in outcomes
    )


def _why_unchanged(tried: Sequence[Outcome], unchanged: Sequence[Outcome], has_changed: bool) -> str:
    if all(each.met is not False for each in unchanged):
        return "The goals are met already, so nothing was changed."
    if not has_changed:
        return "The search found nothing better, so nothing was changed."
    figures = (
        f"{each.goal}: {' to '.join(before_and_after(each))}" for each in tried if each.improved is False
    )
    return f"Nothing was changed: the best candidate's gain was not significant ({'; '.join(figures)})."
