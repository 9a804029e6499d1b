"""A running scenario: its clock, and all the ways to look at it and change it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from volition.errors import UsageError
from volition.explain.trace import Trace
from volition.faults import Faults, finite, unknown, whole_seed
from volition.mind.brain_and_mind import Mind, core_of
from volition.model.table import table_of
from volition.world.definition.map import is_on_map, placement_error
from volition.world.definition.offers import Item
from volition.world.definition.parts import Agent
from volition.world.definition.scenario import Scenario, expect_scenario
from volition.world.definition.validation import check_agent
from volition.world.navigation.floor import Point
from volition.world.simulation import observing
from volition.world.simulation.character import Character
from volition.world.simulation.market import point_from
from volition.world.simulation.needs import Needs
from volition.world.simulation.snapshots import Event, Order, Snapshot
from volition.world.simulation.swapping import Swap
from volition.world.simulation.task_selection import TaskSelector
from volition.world.simulation.world_core import WorldCore
from volition.world.simulation.world_state import WorldState

if TYPE_CHECKING:
    from volition.recording.recorder import Recorder


class World:
    """Runs a scenario in fixed steps. The same scenario, seed and calls give the same run."""

    def __init__(self, scenario: Scenario, *, seed: int = 0) -> None:
        expect_scenario(scenario)
        self._core = WorldCore(scenario, whole_seed(seed))
        self._stage = self._core.state

    # Running.

    @property
    def scenario(self) -> Scenario:
        """With any kinds of item that were added since. Assign another, and state carries over by name."""
        return self._stage.scenario

    @scenario.setter
    def scenario(self, scenario: Scenario) -> None:
        prepare_swap(self, scenario).apply()

    @property
    def seed(self) -> int:
        return self._core.seed

    @property
    def time(self) -> float:
        """Seconds simulated so far."""
        return self._stage.time

    @property
    def over(self) -> bool:
        """Whether there are agents, and all are dead."""
        return bool(self._stage.characters) and not self._stage.living

    @property
    def inputs(self) -> dict[str, Any]:
        """Values for the brain's inputs that are not needs, such as the hour. Every agent sees them."""
        return self._stage.inputs

    def run(self, seconds: float) -> None:
        """Advance by this long, rounded up to whole steps, or until all are dead."""
        if (length := finite(seconds)) is None or length < 0:
            raise UsageError(f"seconds must be a finite number from 0, not {seconds!r}.")
        self.step(self.scenario.steps_in(length))

    def step(self, count: int = 1) -> None:
        """Advance by whole steps."""
        if not isinstance(count, int) or count < 0:
            raise UsageError(f"step takes a count of steps, not {count!r}. For seconds, use run.")
        stage, tasks = self._stage, self._core.tasks
        for _ in range(count):
            if not stage.living and stage.characters:
                return
            if stage.scenario.items:
                tasks.serve_queues()
            for character in stage.living:
                if character.life.task is None:
                    self._core.selector.occupy(character)
            stage.set_clock(stage.steps + 1)
            for character in stage.living:
                tasks.advance(character)
            if stage.listeners:
                stage.deliver()
                for watcher in stage.step_callbacks:
                    watcher()
                tasks = self._core.tasks  # A listener may have swapped the scenario.

    # Looking.

    def snapshot(self) -> Snapshot:
        """Every agent and item as it is now."""
        for character in self._stage.living:
            if character.params_seen is not core_of(character.mind).param_values:
                self._core.tasks.set_rates(character, anew=True)
        return observing.snapshot(self._stage)

    def summary(self) -> dict[str, Any]:
        """How each agent has fared, as `volition run --json` prints it."""
        return observing.summary(self._stage)

    def subscribe(self, listener: Callable[[Event], object]) -> Callable[[], None]:
        """Call `listener` with each event, after the step or change that caused it. Gives a way to stop."""
        if not callable(listener):
            raise UsageError(f"subscribe takes a function of an event, not {listener!r}.")
        listeners = self._stage.listeners
        listeners.append(listener)
        return lambda: listeners.remove(listener) if listener in listeners else None

    def mind(self, agent: str) -> Mind:
        """An agent's mind, whose `params` may be changed at any time."""
        return self._character(agent).mind

    def needs(self, agent: str) -> Needs:
        """An agent's needs, which may be set at any time."""
        return self._character(agent).needs

    def context(self, agent: str) -> dict[str, Any]:
        """What an agent would decide on now."""
        context = self._core.selector.outlook.context(self._character(agent), everything=True)
        return {
            key: list(map(dict, value)) if key.startswith("$") else value for key, value in context.items()
        }

    def explain(self, agent: str) -> Trace:
        """What an agent would choose if it decided now, and why."""
        return self.mind(agent).explain(self.context(agent), self.time)

    def record(self, recorder: Recorder) -> None:
        """Record every agent's decisions, under its name."""
        for name, character in self._stage.characters.items():
            recorder.attach(character.mind, name)
        self._core.recorder = recorder

    # Changing. Whoever is using a thing that moves or goes is interrupted, and decides again.

    def add_item(self, name: str, item: Item | None = None, *, at: Point | None = None) -> list[str]:
        """Place a new kind of `item`, or one more of a known kind `at` a point. Gives the new ids."""
        stage = self._stage
        ids = stage.market.add(name, item, at=at)
        if stage.market.scenario is not stage.scenario:
            old, stage.scenario = stage.scenario.full_brain, stage.market.scenario
            self._core.selector = TaskSelector(stage, self._core.tasks)
            for character in stage.characters.values():
                if character.mind.brain is old:
                    character.mind.brain = stage.scenario.full_brain
        return ids

    def move_item(self, id: str, to: Point) -> None:
        to = point_from(to)
        self._evict(id, "moved")
        self._stage.market.move(id, to)
        self._stage.deliver()

    def remove_item(self, id: str) -> None:
        self._evict(id, "removed")
        self._stage.market.remove(id)
        self._stage.deliver()

    def add_agent(self, name: str, agent: Agent | None = None) -> None:
        faults = Faults()
        for each in table_of(faults, "agents", {name: Agent() if agent is None else agent}, Agent).values():
            if name in self._stage.characters:
                faults.add(("agents", name), "there is already an agent of this name.")
            check_agent(faults, self.scenario, name, each)
        faults.raise_any()
        self._core.add_agent(name, agent or Agent())
        self._stage.deliver()

    def move_agent(self, name: str, to: Point) -> None:
        """Put an agent elsewhere at once. An order that it was carrying out starts again."""
        character, to, plan = self._character(name), point_from(to), self.scenario.map
        if plan is not None and (objection := placement_error(plan, to, character.life.radius)):
            raise UsageError(objection)
        self._core.tasks.interrupt(character, "moved", retry=True)
        character.life.at, character.life.placed = character.floor.room_near(to) or to, True
        self._stage.count_heads()
        self._stage.deliver()

    def remove_agent(self, name: str) -> None:
        self._core.remove_agent(self._character(name))
        self._stage.deliver()

    # Ordering.

    def order(self, agent: str, *, use: str | None = None, go: Point | None = None) -> Order:
        """Queue an order, which interrupts what the agent chose for itself.

        `use` is a placed item's id; or else a kind of item, for the nearest free one; or a chain.
        """
        character, scenario = self._character(agent), self.scenario
        if (use is None) == (go is None):
            raise UsageError("an order is either use=<item> or go=(x, y).")
        if character.life.died_at is not None:
            raise UsageError(f"{agent!r} is dead.")
        tables: tuple[Mapping[str, object], ...] = (scenario.items, scenario.chains, self._stage.market.items)
        if use is not None and not (isinstance(use, str) and any(use in table for table in tables)):
            raise UsageError(
                unknown("item or chain", use, {name: None for table in tables for name in table})
            )
        if go is not None:
            go = point_from(go)
            if scenario.map is not None and not is_on_map(scenario.map, go):
                raise UsageError(placement_error(scenario.map, go, character.life.radius))
        self._core.order_count += 1
        order = Order(number=self._core.order_count, use=use, go=go)
        if character.life.task is not None and not character.life.task.ordered:
            self._core.tasks.interrupt(character, "order")
        character.life.orders.append(order)
        self._stage.deliver()
        return order

    def cancel(self, agent: str, order: Order | None = None) -> None:
        """Cancel one of an agent's orders, or all of them. Harmless when it has already ended."""
        character = self._character(agent)
        life = character.life
        if order is not None and not isinstance(order, Order):
            raise UsageError(f"cancel takes an Order that `order` gave, not {order!r}.")
        if life.task is not None and life.task.ordered and order in (None, life.orders[0]):
            self._core.tasks.interrupt(character, "cancelled")
        life.orders = [each for each in life.orders if order not in (None, each)]
        self._stage.deliver()

    def set_free_will(self, agent: str, on: bool) -> None:
        """Without free will, an agent ends what it is doing, and then only follows orders."""
        if on not in (True, False):
            raise UsageError(f"free will is turned on with True and off with False, not {on!r}.")
        self._character(agent).life.free_will = bool(on)

    def _character(self, name: str) -> Character:
        if not isinstance(name, str) or name not in self._stage.characters:
            raise UsageError(unknown("agent", name, self._stage.characters))
        return self._stage.characters[name]

    def _evict(self, id: str, reason: str) -> None:
        for user in list(self._stage.market._placed(id).users):
            self._core.tasks.interrupt(self._stage.characters[str(user)], reason, retry=reason == "moved")


def state_of(world: World) -> WorldState:
    """Return a world's live state. Change it only through the `World`."""
    return world._stage


def prepare_swap(world: World, scenario: Scenario) -> Swap:
    """Return a swap to `scenario` that has yet to be applied. Raise `UsageError` if it cannot be made."""
    return Swap(world._core, scenario)
