"""Say how a scenario's goals fared, and what else has changed, over runs from before and after tuning."""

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
from volition.tune.objectives.measured_run import MeasuredRun, lowest_level, mean_level, mean_share
from volition.tune.result import Outcome
from volition.world.definition.parts import IDLE
from volition.world.definition.scenario import Scenario

SURVIVAL = 0.99
"""The share of agents that must live through a run."""
SHARE_SLACK = 0.03

ALIVE_TITLE = "stay alive"

_MOST_NAMED = 4
_NOTICEABLE_HAPPINESS, _NOTICEABLE_LEVEL, _NOTICEABLE_SWITCHES = 1.0, 0.03, 0.2
"""The least side effects that are reported: points, a share of a need's range, and a share of the rate."""

Runs = Sequence[MeasuredRun]
RunFigure = Callable[[Runs], float]


class _Aim(NamedTuple):
    """What a goal asks of a figure."""

    merit: Callable[[float], float]
    """Higher is better."""
    is_met: Callable[[float], bool] | None = None
    """None if the goal asks for as much as can be had."""


def happiness_title(least: float) -> str:
    return f"mean happiness of at least {least:g}"


def level_title(need: str, level: float) -> str:
    return f"lowest {need} above {level:g}"


def share_title(action: str, share: float) -> str:
    return f"{action} {100 * share:g}% of the time"


def switches_title(most: float) -> str:
    return f"at most {most:g} switches a minute"


def outcomes_of(scenario: Scenario, goals: Goals, before: Runs, after: Runs) -> Iterator[Outcome]:
    """Yield each goal's outcome for the agents together, and then for any that misses it alone."""
    agents = dict(enumerate(scenario.agents))

    def outcome(goal: str, figure: RunFigure, unit: str = "", aim: _Aim | None = None) -> Outcome:
        old, new = _by_run(figure, before), _by_run(figure, after)
        met = improved = None
        if aim is not None:
            improved = is_significant_gain(list(map(aim.merit, old)), list(map(aim.merit, new)))
            if aim.is_met is not None:
                met = aim.is_met(figure(after))
                improved = (met or improved) and not aim.is_met(figure(before))
        return replace(_compared(scenario, before, after, goal, figure, unit), met=met, improved=improved)

    def outliers(figure: Callable[..., float], aim: _Aim) -> list[Outcome]:
        assert aim.is_met is not None
        missing = [i for i in agents if len(agents) > 1 and not aim.is_met(figure(after, [i]))]
        return [
            outcome(f"  {agents[i]} alone", partial(figure, agents=[i]), "%") for i in missing[:_MOST_NAMED]
        ]

    if goals.alive:
        aim = _Aim(float, lambda percent: percent >= 100 * SURVIVAL)
        alive = outcome(ALIVE_TITLE, partial(_survival_percent, agents=list(agents)), "%", aim)
        yield replace(alive, before_interval=_survival_ends(before), after_interval=_survival_ends(after))
        yield from map(_without_intervals, outliers(_survival_percent, aim))
    if isinstance(least := goals.happiness, float):
        yield outcome(happiness_title(least), _happiness, aim=_Aim(float, partial(le, least)))
    else:
        yield outcome("mean happiness", _happiness, aim=_Aim(float) if goals.happiness == MAX else None)
    for name, level in goals.above.items():
        aim = _Aim(float, partial(lt, level))
        yield _without_intervals(outcome(level_title(name, level), partial(lowest_level, name), aim=aim))
    for name, share in goals.share.items():
        aim = _Aim(partial(_nearness, share), partial(_is_near, share))
        whole = partial(_time_percent, name, agents=list(agents))
        yield outcome(share_title(name, share), whole, "%", aim)
        yield from outliers(partial(_time_percent, name), aim)
    if (most := goals.switches) is not None:
        yield outcome(switches_title(most), _switches, aim=_Aim(neg, partial(ge, most)))
    for name in scenario.full_brain.actions:
        spent = partial(_time_percent, name, agents=list(agents))
        if name not in goals.share and spent(before) > 0 and spent(after) == 0:
            yield outcome(f"time on {name}, which is no longer chosen", spent, "%")


def side_effects_of(scenario: Scenario, goals: Goals, before: Runs, after: Runs) -> Iterator[Outcome]:
    """Yield each figure that no goal mentions, and that is noticeably worse, or shifted, beyond chance."""
    compared = partial(_compared, scenario, before, after)

    def has_dropped(figure: RunFigure, least: float, old: Runs = before, new: Runs = after) -> bool:
        is_significant = is_significant_gain(_by_run(figure, new), _by_run(figure, old))
        return is_significant and figure(old) - figure(new) >= least

    def has_risen(figure: RunFigure, least: float) -> bool:
        return has_dropped(figure, least, after, before)

    if goals.happiness is None and has_dropped(_happiness, _NOTICEABLE_HAPPINESS):
        yield compared("mean happiness", _happiness)
    for name, need in scenario.needs.items():
        level, width = partial(mean_level, name), need.range[1] - need.range[0]
        if name not in goals.above and has_dropped(level, _NOTICEABLE_LEVEL * width):
            yield compared(f"mean {name}", level)
    if goals.switches is None and has_risen(_switches, _NOTICEABLE_SWITCHES * _switches(before)):
        yield compared("switches a minute", _switches)
    for name in dict.fromkeys([*scenario.full_brain.actions, IDLE]):
        share = partial(mean_share, name)
        is_among_outcomes = name in goals.share or (name in scenario.full_brain.actions and share(after) == 0)
        if not is_among_outcomes and (has_dropped(share, SHARE_SLACK) or has_risen(share, SHARE_SLACK)):
            everyone = range(len(scenario.agents))
            yield compared(f"time on {name}", partial(_time_percent, name, agents=everyone), "%")


def _compared(
    scenario: Scenario, before: Runs, after: Runs, title: str, figure: RunFigure, unit: str = ""
) -> Outcome:
    """Return a figure before and after, with its intervals and no verdict."""
    basis = f"{len(after)} fresh runs of {duration(after[0].seconds, scenario.clock)} from varied starts"
    old, new = (ends_of(mean_interval(_by_run(figure, runs))) for runs in (before, after))
    return Outcome(title, figure(before), figure(after), unit, None, basis, old, new)


def _by_run(figure: RunFigure, runs: Runs) -> list[float]:
    return [figure([run]) for run in runs]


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


def _time_percent(action: str, runs: Runs, agents: Sequence[int]) -> float:
    return 100 * fmean(run.shares[i].get(action, 0.0) for run in runs for i in agents)


def _nearness(share: float, percent: float) -> float:
    return -abs(percent / 100 - share)


def _is_near(share: float, percent: float) -> bool:
    return abs(percent / 100 - share) <= SHARE_SLACK
