"""What the parts of a running world share: the clock, market, characters, team and event queue."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from volition.decide.team import Team
from volition.mind.brain_and_mind import Mind
from volition.world.definition.furnished_map import FloorPlan
from volition.world.definition.scenario import Scenario, conditions_of, floor_plan_of
from volition.world.definition.time_of_day import Clock, time_inputs
from volition.world.navigation.grid import Grid
from volition.world.simulation.character import Character
from volition.world.simulation.market import Market
from volition.world.simulation.needs import Needs
from volition.world.simulation.snapshots import Event


class WorldState:
    def __init__(self, market: Market) -> None:
        self.market = market
        self.scenario: Scenario = market.scenario
        self.floor_plan = floor_plan_of(self.scenario)
        """The map with the solid items where they now stand, or None if there is no map."""
        self.steps = 0
        self.time = 0.0
        self.characters: dict[str, Character] = {}
        self.living: list[Character] = []
        """It is replaced rather than changed, so that a step can go through it while agents die."""
        self.team = Team()
        """Holds the minds of the living."""
        self.inputs: dict[str, Any] = {}
        self.listeners: list[Callable[[Event], object]] = []
        self.step_callbacks: list[Callable[[], None]] = []
        """Called after each step, once its events are delivered, provided that there is a listener."""
        self._events: deque[Event] = deque()
        self._neighbours: Grid[Character] | None = None
        self._times: tuple[float, Clock | None, dict[str, float]] = (-1.0, None, {})

    def __getstate__(self) -> tuple[dict[str, Any], list[Mind]]:
        """Note which minds run the scenario's `full_brain`, as a copy of a scenario makes a new one."""
        minds = [each.mind for each in self.characters.values()]
        return self.__dict__, [mind for mind in minds if mind.brain is self.scenario.full_brain]

    def __setstate__(self, state: tuple[dict[str, Any], list[Mind]]) -> None:
        fields, minds = state
        self.__dict__.update(fields)
        for mind in minds:
            mind.brain = self.scenario.full_brain

    @property
    def item_layout(self) -> int:
        """A number that changes whenever an item is added, removed or moved."""
        return self.market._layout

    def set_floor_plan(self, plan: FloorPlan | None) -> None:
        """Replace the plan, and drop what was worked out on the old one. Characters keep their floors."""
        self.floor_plan = plan
        for placed in self.market.items.values():
            if placed._goal is not None:
                placed._goal.notes.clear()

    def shared_inputs(self) -> dict[str, Any]:
        """Return what every agent sees: `inputs`, and the time if anything reads it. Do not change it."""
        if not conditions_of(self.scenario).is_time_read:
            return self.inputs
        time, clock, times = self._times
        if time != self.time or clock is not self.scenario.clock:
            times = time_inputs(self.scenario.clock, self.time)
            self._times = (self.time, self.scenario.clock, times)
        return times | self.inputs if self.inputs else times

    def is_open(self, kind: str, character: Character, needs: Needs | None = None) -> bool:
        """Return whether the `requires` of a kind of item hold for this agent now.

        `needs` are supposed in place of its own.
        """
        if not self.scenario.items[kind].requires:
            return True
        needs = character.needs if needs is None else needs
        levels, param = needs._values, character.mind_core.last_param
        return conditions_of(self.scenario).is_open(kind, levels, self.shared_inputs(), param)

    def set_clock(self, steps: int) -> None:
        self.steps = steps
        self.time = round(steps * self.scenario.step, 9)
        self._neighbours = None

    def refresh_living(self) -> None:
        """Rebuild `living`. Call it after an agent is added, removed, killed or moved."""
        self.living = [each for each in self.characters.values() if each.state.died_at is None]
        for order, character in enumerate(self.living):
            character.order = order
        self._neighbours = None

    def others_in_sight(self, character: Character) -> list[Character]:
        near: Iterable[Character] = self.living
        if self.scenario.sight is not None:
            if self._neighbours is None:
                self._neighbours = Grid(self.scenario.sight, ((each.position, each) for each in self.living))
            near = sorted(self._neighbours.near(character.position), key=lambda each: each.order)
        return [each for each in near if each is not character]

    def emit(self, kind: str, character: Character, **details: Any) -> None:
        """Queue an event, filled in with the character's current task. Do nothing if there is no listener."""
        if not self.listeners:
            return
        if (task := character.state.task) is not None:
            item = task.subject if task.kind in ("chain", "item") else None
            if task.kind == "item" and task.item:
                item = task.item
            details = {"action": task.action, "item": item, "partner": task.partner, **details}
        if (action := character.mind.brain.actions.get(details.get("action") or "")) is not None:
            details["data"] = action.data
        self._events.append(Event(time=self.time, kind=kind, agent=character.state.name, **details))

    def dispatch_events(self) -> None:
        """Pass queued events to the listeners. Call it between steps, so that they may change the world."""
        while self._events:
            event = self._events.popleft()
            for listener in list(self.listeners):
                listener(event)
