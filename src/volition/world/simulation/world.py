"""`World`: the public calls that run, inspect and change a scenario."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from volition import limits
from volition.errors import UsageError
from volition.explain.trace import Trace
from volition.faults import Faults, unknown, whole_seed
from volition.mind.brain_and_mind import Mind
from volition.model.table import table_of
from volition.world.definition.adverts import OFFERS
from volition.world.definition.map import is_on_map, point_error
from volition.world.definition.offers import Item
from volition.world.definition.parts import Agent
from volition.world.definition.scenario import Scenario, expect_scenario, run_steps
from volition.world.definition.validation import check_agent
from volition.world.navigation.floor import Point
from volition.world.simulation import observing
from volition.world.simulation.character import Character
from volition.world.simulation.furnishing import plan_after, refurnish
from volition.world.simulation.market import point_from
from volition.world.simulation.need_rates import refresh_rates
from volition.world.simulation.needs import Needs
from volition.world.simulation.snapshots import Event, Order, Snapshot
from volition.world.simulation.swapping import ScenarioSwap
from volition.world.simulation.world_core import WorldCore
from volition.world.simulation.world_state import WorldState

if TYPE_CHECKING:
    from volition.recording.recorder import Recorder


class World:
    """Runs a scenario in fixed steps. The same scenario, seed and calls give the same run."""

    def __init__(self, scenario: Scenario, *, seed: int = 0) -> None:
        expect_scenario(scenario)
        self._core = WorldCore(scenario, whole_seed(seed))
        self._state = self._core.state

    # Running.

    @property
    def scenario(self) -> Scenario:
        """The scenario, with any item kinds added since. Assign another, and state carries over by name."""
        return self._state.scenario

    @scenario.setter
    def scenario(self, scenario: Scenario) -> None:
        prepare_swap(self, scenario).apply()

    @property
    def seed(self) -> int:
        return self._core.seed

    @property
    def time(self) -> float:
        """Seconds simulated so far."""
        return self._state.time

    @property
    def over(self) -> bool:
        """Whether there are agents, and all are dead."""
        return bool(self._state.characters) and not self._state.living

    @property
    def inputs(self) -> dict[str, Any]:
        """Values for the brain's inputs that are not needs, such as the weather. Every agent sees them."""
        return self._state.inputs

    def run(self, seconds: float) -> None:
        """Advance by this long, rounded up to whole steps, or until all are dead."""
        self.step(run_steps(self.scenario, seconds))

    def step(self, count: int = 1) -> None:
        """Advance by whole steps."""
        if not isinstance(count, int) or count < 0:
            raise UsageError(f"step takes a count of steps, not {count!r}. For seconds, use run.")
        if count > limits.RUN_STEPS:
            raise UsageError(f"that many steps are over the limit of {limits.RUN_STEPS:,}.")
        state, core = self._state, self._core
        # Asking these at every step shows in benchmarks/life.py.
        has_items, has_critical_needs, has_live_rates = core.optional_work
        for _ in range(count):
            if not state.living and state.characters:
                return
            if has_items:
                core.tasks.serve_queues()
            if has_critical_needs:
                core.selector.watch_critical_needs()
            for character in state.living:
                if character.state.task is None:
                    core.selector.assign_task(character)
            if has_live_rates:
                core.live_rates.prepare_step()
            state.set_clock(state.steps + 1)
            if has_items and state.market._restocking:
                state.market._restock(state.time)
            for character in state.living:
                core.tasks.advance(character)
            if state.listeners:
                state.dispatch_events()
                for callback in state.step_callbacks:
                    callback()
                # A listener may have changed the scenario.
                has_items, has_critical_needs, has_live_rates = core.optional_work

    # Looking.

    def snapshot(self) -> Snapshot:
        """Return a frozen copy of every agent's and item's state."""
        refresh_rates(self._state)
        return observing.snapshot(self._state)

    def summary(self) -> dict[str, Any]:
        """Return each agent's totals so far, as `volition run --json` prints them."""
        return observing.summary(self._state)

    def subscribe(self, listener: Callable[[Event], object]) -> Callable[[], None]:
        """Call `listener` with each event, after the step or change that caused it.

        Return a function that unsubscribes it.
        """
        if not callable(listener):
            raise UsageError(f"subscribe takes a function of an event, not {listener!r}.")
        listeners = self._state.listeners
        listeners.append(listener)
        return lambda: listeners.remove(listener) if listener in listeners else None

    def mind(self, agent: str) -> Mind:
        """Return an agent's mind, whose `params` may be changed at any time."""
        return self._character(agent).mind

    def needs(self, agent: str) -> Needs:
        """Return an agent's needs, which may be set at any time."""
        return self._character(agent).needs

    def context(self, agent: str) -> dict[str, Any]:
        """Return the context that an agent would decide on now."""
        context, _ = self._core.selector.screen.context(self._character(agent), everything=True)
        return {
            key: list(map(dict, value)) if key.startswith(OFFERS) else value for key, value in context.items()
        }

    def explain(self, agent: str) -> Trace:
        """Return a trace of the decision that an agent would make now."""
        return self.mind(agent).explain(self.context(agent), self.time)

    def record(self, recorder: Recorder) -> None:
        """Record every agent's decisions, under its name."""
        for name, character in self._state.characters.items():
            recorder.attach(character.mind, name)
        self._core.recorder = recorder

    # Changing. Whoever is using a thing that moves or goes is interrupted, and decides again.

    def add_item(self, name: str, item: Item | None = None, *, at: Point | None = None) -> list[str]:
        """Place a new kind of `item`, or one more of a known kind `at` a point. Return the new ids."""
        state = self._state
        kind, places = state.market._addition(name, item, at)
        plan = plan_after(state, adding=[(name, kind, place) for place in places])
        ids = state.market.add(name, item, at=at)
        if state.market.scenario is not state.scenario:
            old, state.scenario = state.scenario.full_brain, state.market.scenario
            self._core.adopt_scenario()
            for character in state.characters.values():
                if character.mind.brain is old:
                    character.mind.brain = state.scenario.full_brain
        refurnish(state, self._core.tasks, plan)
        state.dispatch_events()
        return ids

    def move_item(self, id: str, to: Point) -> None:
        to, placed = point_from(to), self._state.market._placed(id)
        plan = plan_after(self._state, without=id, adding=[(placed.name, placed.item, to)])
        self._interrupt_users(id, "moved")
        self._state.market.move(id, to)
        refurnish(self._state, self._core.tasks, plan)
        self._state.dispatch_events()

    def remove_item(self, id: str) -> None:
        plan = plan_after(self._state, without=id)
        self._interrupt_users(id, "removed")
        self._state.market.remove(id)
        refurnish(self._state, self._core.tasks, plan)
        self._state.dispatch_events()

    def add_agent(self, name: str, agent: Agent | None = None) -> None:
        faults = Faults()
        for each in table_of(faults, "agents", {name: Agent() if agent is None else agent}, Agent).values():
            if name in self._state.characters:
                faults.add(("agents", name), "there is already an agent of this name.")
            check_agent(faults, self.scenario, name, each)
            plan = self._state.floor_plan
            if (
                plan
                and each.at
                and not faults.found
                and (error := plan.placement_error(each.at, each.radius))
            ):
                faults.add(("agents", name, "at"), error)
        faults.raise_any()
        self._core.add_agent(name, agent or Agent())
        self._state.dispatch_events()

    def move_agent(self, name: str, to: Point) -> None:
        """Put an agent elsewhere at once. An order that it was carrying out starts again."""
        character = self._character(name)
        to = point_from(to)
        plan = self._state.floor_plan
        if plan is not None and (error := plan.placement_error(to, character.state.radius)):
            raise UsageError(error)
        self._core.tasks.interrupt(character, "moved", retry=True)
        character.state.at = character.floor.nearest_walkable(to) or to
        character.state.placed = True
        self._state.refresh_living()
        self._state.dispatch_events()

    def remove_agent(self, name: str) -> None:
        self._core.remove_agent(self._character(name))
        self._state.dispatch_events()

    # Ordering.

    def order(self, agent: str, *, use: str | None = None, go: Point | None = None) -> Order:
        """Queue an order, which interrupts what the agent chose for itself.

        `use` is a placed item's id; or else a kind of item, for the nearest free one; or a chain.
        """
        character, scenario = self._character(agent), self.scenario
        if (use is None) == (go is None):
            raise UsageError("an order is either use=<item> or go=(x, y).")
        if character.state.died_at is not None:
            raise UsageError(f"{agent!r} is dead.")
        tables: tuple[Mapping[str, object], ...] = (scenario.items, scenario.chains, self._state.market.items)
        if use is not None and not (isinstance(use, str) and any(use in table for table in tables)):
            names = {name: None for table in tables for name in table}
            raise UsageError(unknown("item or chain", use, names))
        if go is not None:
            go = point_from(go)
            if scenario.map is not None and not is_on_map(scenario.map, go):
                raise UsageError(point_error(scenario.map, go))
        self._core.order_count += 1
        order = Order(number=self._core.order_count, use=use, go=go)
        if character.state.task is not None and not character.state.task.ordered:
            self._core.tasks.interrupt(character, "order")
        character.state.orders.append(order)
        self._state.dispatch_events()
        return order

    def cancel(self, agent: str, order: Order | None = None) -> None:
        """Cancel one of an agent's orders, or all of them. An order that has ended is ignored."""
        character = self._character(agent)
        agent_state = character.state
        if order is not None and not isinstance(order, Order):
            raise UsageError(f"cancel takes an Order that `order` gave, not {order!r}.")
        if (
            agent_state.task is not None
            and agent_state.task.ordered
            and order in (None, agent_state.orders[0])
        ):
            self._core.tasks.interrupt(character, "cancelled")
        agent_state.orders = [each for each in agent_state.orders if order not in (None, each)]
        self._state.dispatch_events()

    def set_free_will(self, agent: str, on: bool) -> None:
        """Without free will, an agent ends what it is doing, and then only follows orders."""
        if on not in (True, False):
            raise UsageError(f"free will is turned on with True and off with False, not {on!r}.")
        self._character(agent).state.free_will = bool(on)

    def _character(self, name: str) -> Character:
        if not isinstance(name, str) or name not in self._state.characters:
            raise UsageError(unknown("agent", name, self._state.characters))
        return self._state.characters[name]

    def _interrupt_users(self, id: str, reason: str) -> None:
        for user in list(self._state.market._placed(id).users):
            self._core.tasks.interrupt(self._state.characters[str(user)], reason, retry=reason == "moved")


def state_of(world: World) -> WorldState:
    """Return a world's live state. Change it only through the `World`."""
    return world._state


def prepare_swap(world: World, scenario: Scenario) -> ScenarioSwap:
    """Return a swap to `scenario` that has yet to be applied. Raise `UsageError` if it cannot be made."""
    return ScenarioSwap(world._core, scenario)
