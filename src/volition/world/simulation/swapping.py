"""Put another scenario into a running world. State carries over by name, and only what differs changes."""

from __future__ import annotations

import math
from itertools import zip_longest

from volition.errors import UsageError
from volition.mind.brain_and_mind import core_of
from volition.world.definition.map import placement_error
from volition.world.definition.parts import Agent
from volition.world.definition.scenario import Scenario, chain_legs, expect_scenario, floor_of
from volition.world.navigation.floor import Point
from volition.world.simulation.character import Character, Task
from volition.world.simulation.needs import Needs
from volition.world.simulation.task_selection import TaskSelector
from volition.world.simulation.tasks import Tasks
from volition.world.simulation.world_core import WorldCore

_REASON = "changed"


class Swap:
    """Making one checks that it can be done, and changes nothing. `apply` then cannot fail."""

    def __init__(self, core: WorldCore, new: Scenario) -> None:
        expect_scenario(new)
        self._core, self._stage, self._old, self._new = core, core.state, core.state.scenario, new
        if core.state.step_callbacks and list(new.needs) != list(self._old.needs):
            raise UsageError("the list of needs cannot change while a Report follows this world.")
        self._bodies = {
            name: self._body(name, character)
            for name, character in self._stage.characters.items()
            if name in new.agents or name not in self._old.agents
        }
        self._places = self._item_places()

    def _body(self, name: str, character: Character) -> tuple[Point, float, float]:
        """Where it will stand, its speed and its radius."""
        life, agent, was = character.life, self._new.agents.get(name), self._old.agents.get(name)
        speed, radius = (life.speed, life.radius) if agent is None else (agent.speed, agent.radius)
        start = None if agent is None else agent.at
        moved = start is not None and was is not None and was.at != start
        if not moved and radius == life.radius and _plan(self._old) == _plan(self._new):
            return character.position, speed, radius
        for point in filter(None, (None if moved else character.position, start)):
            fits = self._new.map is None or placement_error(self._new.map, point, radius) is None
            if fits and (at := floor_of(self._new, radius).room_near(point)) is not None:
                return at, speed, radius
        raise UsageError(f"the new map has no room for {name!r} where it stands. Move or remove it first.")

    def _item_places(self) -> dict[str, Point | None]:
        """Where each placed item that stays will be. One whose place is still listed does not move."""
        places: dict[str, Point | None] = {}
        self._extra: dict[str, list[Point | None]] = {}
        for name, item in self._new.items.items():
            placed = self._stage.market._by_kind.get(name, [])
            if name in self._old.items and self._old.items[name].at == item.at:
                places |= {each.id: each.at for each in placed}
                continue
            vacant, loose = list(item.places), []
            for each in placed:
                if each.at in vacant:
                    vacant.remove(each.at)
                    places[each.id] = each.at
                else:
                    loose.append(each.id)
            places |= dict(zip(loose, vacant, strict=False))
            self._extra[name] = vacant[len(loose) :]
        return places

    def apply(self) -> None:
        core, stage, old, new = self._core, self._stage, self._old, self._new
        if new is old:
            return
        for name, character in list(stage.characters.items()):
            if name not in self._bodies:
                core.remove_agent(character)
            elif character.life.task is not None and not self._goes_on(character, character.life.task):
                core.tasks.interrupt(character, _REASON, retry=True)

        stage.scenario = new
        if new.step != old.step:
            stage.set_clock(math.ceil(stage.time / new.step - 1e-9))
        self._restock()
        core.tasks = Tasks(stage)
        core.selector = TaskSelector(stage, core.tasks)
        for name, character in stage.characters.items():
            self._refit(character, old.agents.get(name, Agent()), new.agents.get(name, Agent()))
        for name, agent in new.agents.items():
            if name not in old.agents and name not in stage.characters:
                core.add_agent(name, agent)
        stage.count_heads()
        stage.deliver()

    def _goes_on(self, character: Character, task: Task) -> bool:
        """Whether the task still makes sense as it was begun."""
        old, new, life = self._old, self._new, character.life
        if (old.step, _plan(old)) != (new.step, _plan(new)):
            return False
        if self._bodies[life.name] != (character.position, life.speed, life.radius):
            return False
        if task.item is not None:
            placed = self._stage.market._items[task.item]
            if task.item not in self._places or self._places[task.item] != placed.at:
                return False
            item = new.items[placed.name]
            if (item.action, item.reach) != (placed.item.action, placed.item.reach):
                return False
            if placed.users.index(life.name) >= item.slots:
                return False
        if task.kind == "chain":
            legs = zip_longest(chain_legs(old)[task.subject], chain_legs(new).get(task.subject, ()))
            same_way = all(a is not None and b is not None and a.item == b.item for a, b in legs)
            return same_way and old.chains[task.subject].action == new.chains[task.subject].action
        if task.kind == "activity":
            return task.action in new.activities
        return task.partner is None or task.action in new.socials

    def _restock(self) -> None:
        market, new = self._stage.market, self._new
        before, held = list(market._items.values()), market._held
        market._scenario = new
        market._clear()
        market._held = held
        market._layout += 1
        market._counts = {name: count for name, count in market._counts.items() if name in new.items}
        for placed in (each for each in before if each.id in self._places):
            placed.item, placed.at, placed._target = new.items[placed.name], self._places[placed.id], None
            gains = placed.item.gives if placed.item.wear is not None else {}
            placed._worn = {need: worn for need, worn in placed._worn.items() if gains.get(need, 0.0) > worn}
            market._admit(placed)
        for name, places in self._extra.items():
            market._place(name, places)

    def _refit(self, character: Character, was: Agent, agent: Agent) -> None:
        new, life, mind = self._new, character.life, character.mind
        at, life.speed, life.radius = self._bodies[life.name]
        if life.task is None:
            life.at, life.placed = at, life.placed or agent.at is not None or new.map is not None
        if new.step != self._old.step:
            life.snubs = {}
        character.floor, character.stride = floor_of(new, life.radius), life.speed * new.step
        character.forget_place()
        if mind.brain is self._old.full_brain:
            mind.brain = new.full_brain
        for name in (was.params.keys() | agent.params.keys()) & mind.brain.params.keys():
            if name not in agent.params:
                del mind.params[name]
            elif agent.params[name] != was.params.get(name):
                mind.params[name] = agent.params[name]
        character.needs._become(Needs(new, start=agent.start, seed=core_of(mind).state.seed))
        life.critical = [need for need in life.critical if need in new.needs]
        self._core.tasks.set_rates(character, anew=True)


def _plan(scenario: Scenario) -> object:
    """All of the map that the rules use."""
    return scenario.map and (scenario.map.size, scenario.map.walls)
