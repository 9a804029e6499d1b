"""Say how a scenario's goals fared, over runs from before and after tuning."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import fmean

from volition.model.goals import Goals
from volition.report.clock import clock
from volition.tune.objectives.playing import Play
from volition.tune.result import Outcome
from volition.world.definition.scenario import Scenario

SURVIVAL = 0.99
"""The share of agents that must live through a run."""
SHARE_SLACK = 0.03

_MOST_NAMED = 4

Runs = Sequence[Play]


def outcomes_of(scenario: Scenario, goals: Goals, before: Runs, after: Runs) -> Iterator[Outcome]:
    """A goal is about the agents together. Those who stray from it are named after it."""
    basis = f"{len(after)} fresh runs of {clock(after[0].seconds)} from varied starts"
    agents = dict(enumerate(scenario.agents))

    def outcome(goal: str, of: Callable[[Runs], float], unit: str = "", met: bool | None = None) -> Outcome:
        return Outcome(goal, of(before), of(after), unit, met, basis)

    def with_strays(goal: str, of: Callable[..., float], test: Callable[[float], bool]) -> Iterator[Outcome]:
        whole = partial(of, agents=list(agents))
        yield outcome(goal, whole, "%", test(whole(after)))
        strays = [i for i in agents if len(agents) > 1 and not test(of(after, [i]))]
        yield from (
            outcome(f"  {agents[i]} alone", partial(of, agents=[i]), "%") for i in strays[:_MOST_NAMED]
        )

    if goals.alive:
        yield from with_strays("stay alive", _survivors, lambda percent: percent >= 100 * SURVIVAL)
    if isinstance(least := goals.happiness, float):
        yield outcome(f"mean happiness of at least {least:g}", _happiness, met=_happiness(after) >= least)
    else:
        yield outcome("mean happiness", _happiness)
    for name, level in goals.above.items():
        yield outcome(
            f"lowest {name} above {level:g}", partial(_lowest, name), met=_lowest(name, after) > level
        )
    for name, share in goals.share.items():
        goal = f"{name} {100 * share:g}% of the time"
        yield from with_strays(goal, partial(_share, name), partial(_is_near, share))
    if (most := goals.switches) is not None:
        yield outcome(f"at most {most:g} switches a minute", _switches, met=_switches(after) <= most)
    for name in scenario.full_brain.actions:
        spent = partial(_share, name, agents=list(agents))
        if name not in goals.share and spent(before) > 0 == spent(after):
            yield outcome(f"time on {name}, which is no longer chosen", spent, "%")


def _survivors(runs: Runs, agents: Sequence[int]) -> float:
    return 100 * fmean(not run.died[i] for run in runs for i in agents)


def _happiness(runs: Runs) -> float:
    return fmean(run.happiness for run in runs)


def _switches(runs: Runs) -> float:
    return fmean(run.switches for run in runs)


def _lowest(need: str, runs: Runs) -> float:
    return min(each[need] for run in runs for each in run.lowest)


def _share(action: str, runs: Runs, agents: Sequence[int]) -> float:
    return 100 * fmean(run.shares[i].get(action, 0.0) for run in runs for i in agents)


def _is_near(share: float, percent: float) -> bool:
    return abs(percent / 100 - share) <= SHARE_SLACK
