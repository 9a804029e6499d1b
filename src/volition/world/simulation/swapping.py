"""Put another scenario into a running world. State carries over by name, and only what differs changes."""

from __future__ import annotations

import math
from itertools import zip_longest

from volition.errors import UsageError
from volition.world.definition.furnished_map import Placement, floor_of, furnish
from volition.world.definition.furniture_faults import Body, sealed_rooms
from volition.world.definition.parts import Agent
from volition.world.definition.scenario import Scenario, chain_legs, expect_scenario, floor_plan_of
from volition.world.navigation.floor import Point
from volition.world.simulation.character import Character, Task
from volition.world.simulation.furnishing import refuse_new_faults
from volition.world.simulation.need_rates import set_rates
from volition.world.simulation.needs import Needs
from volition.world.simulation.world_core import WorldCore

_REASON = "changed"


class ScenarioSwap:
    """Making one changes nothing, and raises `UsageError` if it cannot be done. `apply` cannot fail."""

    def __init__(self, core: WorldCore, new: Scenario) -> None:
        expect_scenario(new)
        self._core, self._world = core, core.state
        self._old, self._new = core.state.scenario, new
        if core.state.step_callbacks and list(new.needs) != list(self._old.needs):
            raise UsageError("the list of needs cannot change while a Report follows this world.")
        self._places = self._item_places()
        placements = self._placements()
        self._plan = None if new.map is None else furnish(new.map, placements)
        old_plan = self._world.floor_plan
        self._keeps_walls = _geometry(self._old) == _geometry(new)
        same_solids = (old_plan and old_plan.solids) == (self._plan and self._plan.solids)
        self._keeps_floor = self._keeps_walls and same_solids
        if self._keeps_floor and new.map == self._old.map:
            self._plan = old_plan  # With its meshes.
        self._refuse_misfits(placements)
        self._bodies = {
            name: self._body(name, character)
            for name, character in self._world.characters.items()
            if name in new.agents or name not in self._old.agents
        }

    def _body(self, name: str, character: Character) -> tuple[Point, float, float]:
        """Return the character's position, speed and radius in the new scenario."""
        state = character.state
        agent = self._new.agents.get(name)
        was = self._old.agents.get(name)
        speed, radius = (state.speed, state.radius) if agent is None else (agent.speed, agent.radius)
        start = None if agent is None else agent.at
        moved = start is not None and was is not None and was.at != start
        if not moved and radius == state.radius and self._keeps_floor:
            return character.position, speed, radius
        for point in filter(None, (None if moved else character.position, start)):
            fits = self._plan is None or self._plan.placement_error(point, radius) is None
            if fits and (at := floor_of(self._plan, radius).nearest_walkable(point)) is not None:
                return at, speed, radius
        raise UsageError(f"the new map has no room for {name!r} where it stands. Move or remove it first.")

    def _placements(self) -> list[Placement]:
        """Return every item as it will stand after the swap."""
        kinds = [(self._world.market.items[id].name, at) for id, at in self._places.items()]
        kinds += [(name, at) for name, places in self._extra.items() for at in places]
        return [(name, self._new.items[name], at) for name, at in kinds]

    def _refuse_misfits(self, placements: list[Placement]) -> None:
        """Raise `UsageError` if the scenario does not go with the solids that were placed since the start."""
        plan, listed = self._plan, floor_plan_of(self._new)
        if plan is None or listed is None or plan.solids == listed.solids:
            return
        starts = {name: Body(each.at, each.radius) for name, each in self._new.agents.items() if each.at}
        old_plan = self._world.floor_plan if self._keeps_walls else None
        refuse_new_faults(old_plan, sealed_rooms(plan, starts, placements))
        for name, start in starts.items():
            is_new = name not in self._world.characters and name not in self._old.agents
            if is_new and (error := plan.placement_error(*start)):
                raise UsageError(f"the new agent {name!r} cannot be placed: {error}")

    def _item_places(self) -> dict[str, Point | None]:
        """Return each remaining item's new position. One whose position is still listed keeps it."""
        places: dict[str, Point | None] = {}
        self._extra: dict[str, list[Point | None]] = {}
        for name, item in self._new.items.items():
            placed = self._world.market._by_kind.get(name, [])
            if name in self._old.items and self._old.items[name].at == item.at:
                places |= {each.id: each.at for each in placed}
                continue
            vacant, displaced = list(item.places), []
            for each in placed:
                if each.at in vacant:
                    vacant.remove(each.at)
                    places[each.id] = each.at
                else:
                    displaced.append(each.id)
            places |= dict(zip(displaced, vacant, strict=False))
            self._extra[name] = vacant[len(displaced) :]
        return places

    def apply(self) -> None:
        core, world, old, new = self._core, self._world, self._old, self._new
        if new is old:
            return
        for name, character in list(world.characters.items()):
            if name not in self._bodies:
                core.remove_agent(character)
            elif character.state.task is not None and not self._can_continue(character, character.state.task):
                core.tasks.interrupt(character, _REASON, retry=True)

        world.scenario = new
        if new.step != old.step:
            world.set_clock(math.ceil(world.time / new.step - 1e-9))
        self._update_items()
        world.set_floor_plan(self._plan)
        core.adopt_scenario()
        for name, character in world.characters.items():
            self._update_character(character, old.agents.get(name, Agent()), new.agents.get(name, Agent()))
        for name, agent in new.agents.items():
            if name not in old.agents and name not in world.characters:
                core.add_agent(name, agent)
        world.refresh_living()
        world.dispatch_events()

    def _can_continue(self, character: Character, task: Task) -> bool:
        """Return whether the task can continue unchanged in the new scenario."""
        old, new, state = self._old, self._new, character.state
        if old.step != new.step or not self._keeps_walls:
            return False
        if self._bodies[state.name] != (character.position, state.speed, state.radius):
            return False
        if (
            self._plan
            and not self._keeps_floor
            and not self._plan.is_open(character.route_left(), state.radius)
        ):
            return False
        if task.item is not None:
            placed = self._world.market._items[task.item]
            if task.item not in self._places or self._places[task.item] != placed.at:
                return False
            item = new.items[placed.name]
            if (item.action, item.reach, item.size) != (
                placed.item.action,
                placed.item.reach,
                placed.item.size,
            ):
                return False
            stock = placed._stock_as(item)
            if placed.users.index(state.name) >= min(item.slots, item.slots if stock is None else stock):
                return False
        if task.kind == "chain":
            legs = zip_longest(chain_legs(old)[task.subject], chain_legs(new).get(task.subject, ()))
            same_way = all(a is not None and b is not None and a.item == b.item for a, b in legs)
            return same_way and old.chains[task.subject].action == new.chains[task.subject].action
        if task.kind == "activity":
            return task.action in new.activities
        return task.partner is None or task.action in new.socials

    def _update_items(self) -> None:
        market, new = self._world.market, self._new
        before, held = list(market._items.values()), market._held
        market._scenario = new
        market._clear()
        market._held = held
        market._layout += 1
        market._counts = {name: count for name, count in market._counts.items() if name in new.items}
        for placed in (each for each in before if each.id in self._places):
            placed.stock = placed._stock_as(new.items[placed.name])
            placed.item, placed.at, placed._target = new.items[placed.name], self._places[placed.id], None
            gains = placed.item.gives if placed.item.wear is not None else {}
            placed._worn = {need: worn for need, worn in placed._worn.items() if gains.get(need, 0.0) > worn}
            market._register(placed)
            market._watch_stock(placed, self._world.time)
        for name, places in self._extra.items():
            market._place(name, places)

    def _update_character(self, character: Character, was: Agent, agent: Agent) -> None:
        new, state, mind = self._new, character.state, character.mind
        at, state.speed, state.radius = self._bodies[state.name]
        if state.task is None:
            state.at = at
            state.placed = state.placed or agent.at is not None or new.map is not None
        if new.step != self._old.step:
            state.snubs = {}
        character.set_floor(floor_of(self._plan, state.radius))
        character.stride = state.speed * new.step
        if mind.brain is self._old.full_brain:
            mind.brain = new.full_brain
        for name in (was.params.keys() | agent.params.keys()) & mind.brain.params.keys():
            if name not in agent.params:
                del mind.params[name]
            elif agent.params[name] != was.params.get(name):
                mind.params[name] = agent.params[name]
        character.needs._switch_to(Needs(new, start=agent.start, seed=character.mind_core.state.seed))
        state.critical = [need for need in state.critical if need in new.needs]
        character.effects_held = ()
        set_rates(self._world, character, reread_params=True)


def _geometry(scenario: Scenario) -> object:
    """Return the parts of the map that affect the simulation."""
    return scenario.map and (scenario.map.size, scenario.map.walls)
