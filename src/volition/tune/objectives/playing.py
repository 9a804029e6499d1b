"""Play a scenario once, and measure what goals speak of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from volition.formulas.random_draws import draw
from volition.world.definition.parts import IDLE
from volition.world.definition.scenario import Scenario
from volition.world.simulation.needs import mean_levels
from volition.world.simulation.snapshots import Event
from volition.world.simulation.world import World

LOWEST_START = 0.6
"""A varied start lies between this share of a need's own start and all of it."""


class Play(NamedTuple):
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


class Timesheet:
    """Follows a world, and adds up the time that each agent gives to each action, walking included."""

    def __init__(self, world: World) -> None:
        self._world, self.switches = world, Counter[str]()
        self._seconds: dict[str, dict[str, float]] = {}
        self._doing: dict[str, tuple[str | None, float]] = {}
        self._last: dict[str, str] = {}
        world.subscribe(self._hear)

    def _hear(self, event: Event) -> None:
        if event.kind not in ("started", "idled", "died"):
            return
        self._close(event.agent, event.time)
        doing = {"started": event.action, "idled": IDLE}.get(event.kind)
        self._doing[event.agent] = (doing, event.time)
        if event.kind == "started" and event.action is not None:
            self.switches[event.agent] += self._last.setdefault(event.agent, event.action) != event.action
            self._last[event.agent] = event.action

    def _close(self, agent: str, now: float) -> None:
        doing, since = self._doing.get(agent, (None, now))
        if doing is not None:
            seconds = self._seconds.setdefault(agent, {})
            seconds[doing] = seconds.get(doing, 0.0) + now - since
            self._doing[agent] = (doing, now)

    def seconds(self, agent: str) -> Mapping[str, float]:
        self._close(agent, self._world.time)
        return self._seconds.get(agent, {})


def play(
    scenario: Scenario,
    seed: int,
    seconds: float,
    *,
    vary: bool,
    params: Mapping[str, float] | None = None,
    timed: bool = True,
) -> Play:
    """`params` replace the brain's, but not an agent's own. Without `timed`, there are no shares."""
    world = World(scenario, seed=seed)
    for number, name in enumerate(scenario.agents):
        if params:
            mind = world.mind(name)
            state = mind.state()
            mind.restore(state | {"params": {**params, **state["params"]}})
        if vary:
            _vary(world, name, number)
    sheet = Timesheet(world) if timed else None
    world.run(seconds)

    fates = world.summary()["agents"]
    lived = [world.time if fate["alive"] else fate["died_at"] for fate in fates.values()]
    spent = [sheet.seconds(name) if sheet else {} for name in fates]
    return Play(
        seconds,
        lived,
        [not fate["alive"] for fate in fates.values()],
        sum(fate["mean_happiness"] for fate in fates.values()) / len(fates),
        [fate["lowest"] for fate in fates.values()],
        [mean_levels(world.needs(name)) for name in fates],
        [
            {action: each / whole for action, each in own.items()}
            for own, whole in zip(spent, lived, strict=True)
        ],
        60 * sheet.switches.total() / sum(lived) if sheet else 0.0,
    )


def _vary(world: World, agent: str, number: int) -> None:
    """Lower each start that the file fixes. One that is drawn from a range varies already."""
    scenario, needs = world.scenario, world.needs(agent)
    for i, (name, need) in enumerate(scenario.needs.items()):
        if not isinstance(scenario.agents[agent].start.get(name, need.start), tuple):
            floor = min(max(need.range[0], scenario.goals.above.get(name, need.range[0])), needs[name])
            share = 1 - (1 - LOWEST_START) * draw(world.seed, number * len(needs) + i)
            needs[name] = floor + share * (needs[name] - floor)
