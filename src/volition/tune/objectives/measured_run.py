"""Run a scenario once, and measure what goals speak of."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from volition.formulas.random_draws import draw
from volition.world.definition.parts import IDLE
from volition.world.definition.scenario import Scenario
from volition.world.simulation.needs import mean_levels
from volition.world.simulation.snapshots import Event
from volition.world.simulation.world import World

LOWEST_START = 0.6
"""A varied start lies between this share of a need's own start and all of it."""


class MeasuredRun(NamedTuple):
    """One run, over all of its agents. Levels and shares are by agent, and then by name."""

    seconds: float
    """How long it was to last."""
    lived: list[float]
    """Seconds, for each agent."""
    died: list[bool]
    happiness: float
    lowest: list[dict[str, float]]
    mean: list[dict[str, float]]
    shares: list[dict[str, float]]
    switches: float
    """A minute, for each agent."""


def mean_level(need: str, runs: Sequence[MeasuredRun]) -> float:
    return fmean(levels[need] for run in runs for levels in run.mean)


def lowest_level(need: str, runs: Sequence[MeasuredRun]) -> float:
    return min(levels[need] for run in runs for levels in run.lowest)


def mean_share(action: str, runs: Sequence[MeasuredRun]) -> float:
    """Return the share of the time, from 0 to 1, that all agents give to an action."""
    return fmean(shares.get(action, 0.0) for run in runs for shares in run.shares)


def immortal(scenario: Scenario) -> Scenario:
    """Return a copy in which no need kills."""
    return scenario.replace(
        needs={name: dataclasses.replace(need, fatal=False) for name, need in scenario.needs.items()}
    )


class ActionTimer:
    """Follows a world, and adds up the time that each agent gives to each action, walking included."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.switches: Counter[str] = Counter()
        self._seconds: dict[str, dict[str, float]] = {}
        self._doing: dict[str, tuple[str | None, float]] = {}
        self._last_action: dict[str, str] = {}
        world.subscribe(self._on_event)

    def _on_event(self, event: Event) -> None:
        if event.kind not in ("started", "idled", "died"):
            return
        self._add_time_until(event.agent, event.time)
        doing = {"started": event.action, "idled": IDLE}.get(event.kind)
        self._doing[event.agent] = (doing, event.time)
        if event.kind == "started" and event.action is not None:
            if self._last_action.get(event.agent, event.action) != event.action:
                self.switches[event.agent] += 1
            self._last_action[event.agent] = event.action

    def _add_time_until(self, agent: str, now: float) -> None:
        doing, since = self._doing.get(agent, (None, now))
        if doing is not None:
            seconds = self._seconds.setdefault(agent, {})
            seconds[doing] = seconds.get(doing, 0.0) + now - since
            self._doing[agent] = (doing, now)

    def shares(self, agent: str, lived: float) -> dict[str, float]:
        """Return the share of `lived` seconds that the agent has given to each action so far."""
        self._add_time_until(agent, self._world.time)
        return {action: spent / lived for action, spent in self._seconds.get(agent, {}).items()}


def measure_run(
    scenario: Scenario,
    seed: int,
    seconds: float,
    *,
    vary: bool,
    params: Mapping[str, float] | None = None,
    timed: bool = True,
) -> MeasuredRun:
    """Run it and return the measures. With `vary`, needs start at random levels.

    `params` replace the brain's, but not an agent's own. Without `timed`, there are no shares or switches.
    """
    world = World(scenario, seed=seed)
    for number, name in enumerate(scenario.agents):
        if params:
            mind = world.mind(name)
            state = mind.state()
            mind.restore(state | {"params": {**params, **state["params"]}})
        if vary:
            _vary_start(world, name, number)
    timer = ActionTimer(world) if timed else None
    world.run(seconds)

    agents = world.summary()["agents"]
    lived = {name: world.time if each["alive"] else each["died_at"] for name, each in agents.items()}
    return MeasuredRun(
        seconds=seconds,
        lived=list(lived.values()),
        died=[not each["alive"] for each in agents.values()],
        happiness=sum(each["mean_happiness"] for each in agents.values()) / len(agents),
        lowest=[each["lowest"] for each in agents.values()],
        mean=[mean_levels(world.needs(name)) for name in agents],
        shares=[timer.shares(name, lived[name]) if timer else {} for name in agents],
        switches=60 * timer.switches.total() / sum(lived.values()) if timer else 0.0,
    )


def _vary_start(world: World, agent: str, number: int) -> None:
    """Lower each start that the file fixes. One that is drawn from a range varies already."""
    scenario = world.scenario
    needs = world.needs(agent)
    for i, (name, need) in enumerate(scenario.needs.items()):
        if not isinstance(scenario.agents[agent].start.get(name, need.start), tuple):
            floor = min(max(need.range[0], scenario.goals.above.get(name, need.range[0])), needs[name])
            share = 1 - (1 - LOWEST_START) * draw(world.seed, number * len(needs) + i)
            needs[name] = floor + share * (needs[name] - floor)
