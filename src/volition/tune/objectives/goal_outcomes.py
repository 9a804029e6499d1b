"""Say how a scenario's goals fared, over runs from before and after tuning."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import fmean

from volition.model.goals import Goals
from volition.report.clock import duration
from volition.tune.objectives.measured_run import MeasuredRun
from volition.tune.result import Outcome
from volition.world.definition.scenario import Scenario

SURVIVAL = 0.99
"""The share of agents that must live through a run."""
SHARE_SLACK = 0.03

_MOST_NAMED = 4

Runs = Sequence[MeasuredRun]


def outcomes_of(scenario: Scenario, goals: Goals, before: Runs, after: Runs) -> Iterator[Outcome]:
    """Yield each goal's outcome for the agents together, and then for any that misses it alone."""
    basis = f"{len(after)} fresh runs of {duration(after[0].seconds, scenario.clock)} from varied starts"
    agents = dict(enumerate(scenario.agents))

    def outcome(
        goal: str, figure: Callable[[Runs], float], unit: str = "", met: bool | None = None
    ) -> Outcome:
        return Outcome(goal, figure(before), figure(after), unit, met, basis)

    def with_outliers(
        goal: str, figure: Callable[..., float], test: Callable[[float], bool]
    ) -> Iterator[Outcome]:
        whole = partial(figure, agents=list(agents))
        yield outcome(goal, whole, "%", test(whole(after)))
        outliers = [i for i in agents if len(agents) > 1 and not test(figure(after, [i]))]
        for i in outliers[:_MOST_NAMED]:
            yield outcome(f"  {agents[i]} alone", partial(figure, agents=[i]), "%")

    if goals.alive:
        yield from with_outliers("stay alive", _survival_percent, lambda percent: percent >= 100 * SURVIVAL)
    if isinstance(least := goals.happiness, float):
        yield outcome(f"mean happiness of at least {least:g}", _happiness, met=_happiness(after) >= least)
    else:
        yield outcome("mean happiness", _happiness)
    for name, level in goals.above.items():
        lowest = partial(_lowest, name)
        yield outcome(f"lowest {name} above {level:g}", lowest, met=lowest(after) > level)
    for name, share in goals.share.items():
        goal = f"{name} {100 * share:g}% of the time"
        yield from with_outliers(goal, partial(_time_percent, name), partial(_is_near, share))
    if (most := goals.switches) is not None:
        yield outcome(f"at most {most:g} switches a minute", _switches, met=_switches(after) <= most)
    for name in scenario.full_brain.actions:
        spent = partial(_time_percent, name, agents=list(agents))
        if name not in goals.share and spent(before) > 0 and spent(after) == 0:
            yield outcome(f"time on {name}, which is no longer chosen", spent, "%")


def _survival_percent(runs: Runs, agents: Sequence[int]) -> float:
    return 100 * fmean(not run.died[i] for run in runs for i in agents)


def _happiness(runs: Runs) -> float:
    return fmean(run.happiness for run in runs)


def _switches(runs: Runs) -> float:
    return fmean(run.switches for run in runs)


def _lowest(need: str, runs: Runs) -> float:
    return min(each[need] for run in runs for each in run.lowest)


def _time_percent(action: str, runs: Runs, agents: Sequence[int]) -> float:
    return 100 * fmean(run.shares[i].get(action, 0.0) for run in runs for i in agents)


def _is_near(share: float, percent: float) -> bool:
    return abs(percent / 100 - share) <= SHARE_SLACK
