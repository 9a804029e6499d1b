"""Say how a scenario's goals fared, over runs from before and after tuning."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import ge, le, lt, neg
from statistics import fmean
from typing import NamedTuple

from volition.model.goals import MAX, Goals
from volition.report.clock import duration
from volition.tune.intervals import ends_of, is_significant_gain, mean_interval, share_interval
from volition.tune.objectives.measured_run import MeasuredRun
from volition.tune.result import Outcome
from volition.world.definition.scenario import Scenario

SURVIVAL = 0.99
"""The share of agents that must live through a run."""
SHARE_SLACK = 0.03

_MOST_NAMED = 4

Runs = Sequence[MeasuredRun]
RunFigure = Callable[[Runs], float]


class _Aim(NamedTuple):
    """What a goal asks of a figure."""

    merit: Callable[[float], float]
    """Higher is better."""
    is_met: Callable[[float], bool] | None = None
    """None if the goal asks for as much as can be had."""


def outcomes_of(scenario: Scenario, goals: Goals, before: Runs, after: Runs) -> Iterator[Outcome]:
    """Yield each goal's outcome for the agents together, and then for any that misses it alone."""
    basis = f"{len(after)} fresh runs of {duration(after[0].seconds, scenario.clock)} from varied starts"
    agents = dict(enumerate(scenario.agents))

    def outcome(goal: str, figure: RunFigure, unit: str = "", aim: _Aim | None = None) -> Outcome:
        old, new = ([figure([run]) for run in runs] for runs in (before, after))
        met = improved = None
        if aim is not None:
            improved = is_significant_gain(list(map(aim.merit, old)), list(map(aim.merit, new)))
            if aim.is_met is not None:
                met = aim.is_met(figure(after))
                improved = (met or improved) and not aim.is_met(figure(before))
        intervals = ends_of(mean_interval(old)), ends_of(mean_interval(new))
        return Outcome(goal, figure(before), figure(after), unit, met, basis, *intervals, improved)

    def outliers(figure: Callable[..., float], aim: _Aim) -> list[Outcome]:
        assert aim.is_met is not None
        missing = [i for i in agents if len(agents) > 1 and not aim.is_met(figure(after, [i]))]
        return [
            outcome(f"  {agents[i]} alone", partial(figure, agents=[i]), "%") for i in missing[:_MOST_NAMED]
        ]

    if goals.alive:
        aim = _Aim(float, lambda percent: percent >= 100 * SURVIVAL)
        alive = outcome("stay alive", partial(_survival_percent, agents=list(agents)), "%", aim)
        yield replace(alive, before_interval=_survival_ends(before), after_interval=_survival_ends(after))
        yield from map(_without_intervals, outliers(_survival_percent, aim))
    if isinstance(least := goals.happiness, float):
        yield outcome(
            f"mean happiness of at least {least:g}", _happiness, aim=_Aim(float, partial(le, least))
        )
    else:
        yield outcome("mean happiness", _happiness, aim=_Aim(float) if goals.happiness == MAX else None)
    for name, level in goals.above.items():
        aim = _Aim(float, partial(lt, level))
        yield _without_intervals(outcome(f"lowest {name} above {level:g}", partial(_lowest, name), aim=aim))
    for name, share in goals.share.items():
        aim = _Aim(partial(_nearness, share), partial(_is_near, share))
        whole = partial(_time_percent, name, agents=list(agents))
        yield outcome(f"{name} {100 * share:g}% of the time", whole, "%", aim)
        yield from outliers(partial(_time_percent, name), aim)
    if (most := goals.switches) is not None:
        yield outcome(f"at most {most:g} switches a minute", _switches, aim=_Aim(neg, partial(ge, most)))
    for name in scenario.full_brain.actions:
        spent = partial(_time_percent, name, agents=list(agents))
        if name not in goals.share and spent(before) > 0 and spent(after) == 0:
            yield outcome(f"time on {name}, which is no longer chosen", spent, "%")


def _survival_percent(runs: Runs, agents: Sequence[int]) -> float:
    return 100 * fmean(not run.died[i] for run in runs for i in agents)


def _survival_ends(runs: Runs) -> tuple[float, float] | None:
    lived = [not died for run in runs for died in run.died]
    return ends_of(share_interval(sum(lived), len(lived)), 100)


def _without_intervals(outcome: Outcome) -> Outcome:
    """Return an outcome whose figures are not means, which the intervals would be of."""
    return replace(outcome, before_interval=None, after_interval=None)


def _happiness(runs: Runs) -> float:
    return fmean(run.happiness for run in runs)


def _switches(runs: Runs) -> float:
    return fmean(run.switches for run in runs)


def _lowest(need: str, runs: Runs) -> float:
    return min(each[need] for run in runs for each in run.lowest)


def _time_percent(action: str, runs: Runs, agents: Sequence[int]) -> float:
    return 100 * fmean(run.shares[i].get(action, 0.0) for run in runs for i in agents)


def _nearness(share: float, percent: float) -> float:
    return -abs(percent / 100 - share)


def _is_near(share: float, percent: float) -> bool:
    return abs(percent / 100 - share) <= SHARE_SLACK
