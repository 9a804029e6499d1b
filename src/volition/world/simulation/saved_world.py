"""All of a running world's state as plain records, and a world made from them again.

Checking that a file has the records' shape belongs to `files`. Here they are checked against the scenario.
"""

from __future__ import annotations

import copy
from array import array
from dataclasses import dataclass
from typing import Any

from volition.decide.team import Team
from volition.errors import UsageError
from volition.faults import finite
from volition.world.definition.furnished_map import floor_of, furnish
from volition.world.definition.scenario import Scenario, chain_legs
from volition.world.navigation.floor import Point
from volition.world.simulation.character import AgentState, Task
from volition.world.simulation.furnishing import placements_in
from volition.world.simulation.levels import LevelHistory, packed_history
from volition.world.simulation.market import PlacedItem
from volition.world.simulation.needs import Needs
from volition.world.simulation.world import World, state_of


@dataclass(slots=True)
class SavedNeed:
    value: float
    lowest: float
    highest: float
    total: float


@dataclass(slots=True)
class SavedAgent:
    life: AgentState  # These names are the file's keys.
    mind: dict[str, Any]
    needs: dict[str, SavedNeed]
    steps_lived: int


@dataclass(slots=True)
class SavedItem:
    id: str
    name: str
    at: Point | None
    users: list[str]
    worn: dict[str, float]
    recovers_at: float
    stock: int | None = None
    restocks_at: float | None = None


@dataclass(slots=True)
class SavedWorld:
    seed: int
    steps: int
    births: int
    orders: int
    wear_draws: int
    placed_so_far: dict[str, int]
    inputs: dict[str, float | None]
    items: list[SavedItem]
    agents: list[SavedAgent]


def saved(world: World) -> SavedWorld:
    """Return a copy of the world's state. Raise `UsageError` if it holds something that cannot be saved."""
    live = state_of(world)
    market = live.market
    for name, value in live.inputs.items():
        if value is not None and finite(value) is None:
            raise UsageError(
                f"world.inputs[{name!r}] is {value!r}, and a saved world holds only finite numbers."
            )
    agents = []
    for name, character in live.characters.items():
        if character.mind.brain is not live.scenario.full_brain:
            raise UsageError(
                f"{name!r} was given a brain of its own, and a saved world holds only the scenario's."
            )
        needs = character.needs
        levels = {need: SavedNeed(needs[need], *needs._history_of(i)) for i, need in enumerate(needs)}
        state = copy.deepcopy(character.state)
        agents.append(SavedAgent(state, character.mind.state(), levels, needs._steps))
    items = [_saved_item(each) for each in market.items.values()]
    return SavedWorld(
        seed=world.seed,
        steps=live.steps,
        births=world._core.spawn_count,
        orders=world._core.order_count,
        wear_draws=market._draws,
        placed_so_far=dict(market._counts),
        inputs={name: None if value is None else float(value) for name, value in live.inputs.items()},
        items=items,
        agents=agents,
    )


def _saved_item(placed: PlacedItem) -> SavedItem:
    users, worn = list(map(str, placed.users)), dict(placed._worn)
    return SavedItem(
        placed.id, placed.name, placed.at, users, worn, placed._recovers_at, placed.stock, placed._restocks_at
    )


def restored(scenario: Scenario, save: SavedWorld) -> World:
    """Return a world in the saved state. Raise `UsageError` if that does not fit the scenario or itself."""
    world = World(scenario, seed=save.seed)
    live = state_of(world)
    market = live.market
    live.characters.clear()
    live.team = Team()
    market._clear()
    live.set_clock(save.steps)
    live.inputs.update(save.inputs)
    world._core.spawn_count = save.births
    world._core.order_count = save.orders
    market._draws = save.wear_draws
    market._counts = save.placed_so_far
    for each in save.items:
        _expect(each.name in scenario.items and each.id not in market.items, f"the item {each.id!r}")
        placed = PlacedItem(each.id, each.name, scenario.items[each.name], each.at, list(each.users))
        placed._worn, placed._recovers_at = each.worn, each.recovers_at
        _expect(len(each.users) <= placed.item.slots, f"the users of {each.id!r}")
        placed.stock, placed._restocks_at = each.stock, each.restocks_at
        _expect(_is_valid_stock(placed), f"the stock of {each.id!r}")
        market._register(placed)
        market._watch_stock(placed, live.time)
        market._held |= dict.fromkeys(each.users, placed)
    if scenario.map is not None:
        live.set_floor_plan(furnish(scenario.map, placements_in(live)))

    for agent in save.agents:
        state = agent.life
        mind = scenario.full_brain.mind()
        needs = Needs(scenario)
        _expect(agent.needs.keys() == scenario.needs.keys(), f"the needs of {state.name!r}")
        is_new = state.name not in live.characters
        _expect(state.speed > 0 and state.radius >= 0 and is_new, f"the agent {state.name!r}")
        walkable = floor_of(live.floor_plan, state.radius).nearest_walkable(state.at)
        _expect(walkable == state.at, f"the place of {state.name!r}")
        mind.restore(agent.mind)
        levels = [agent.needs[name] for name in scenario.needs]
        _expect(0 <= agent.steps_lived < 2**53, f"the steps that {state.name!r} has lived")
        needs._values = array("d", [each.value for each in levels])
        histories = (LevelHistory(each.lowest, each.highest, each.total) for each in levels)
        needs._history = packed_history(histories, agent.steps_lived)
        _expect(state.task is None or _is_valid_task(world, state, state.task), f"the task of {state.name!r}")
        world._core.add_character(state, mind, needs)
    live.refresh_living()

    states = {name: character.state for name, character in live.characters.items()}
    holding = {name: state.task.item for name, state in states.items() if state.task and state.task.item}
    _expect(holding == {user: placed.id for user, placed in market._held.items()}, "the slots that are held")
    for name, state in states.items():
        others = {state.invited_by, state.task.partner if state.task else None} - {None}
        _expect(others <= states.keys(), f"the partner of {name!r}")
    return world


def _is_valid_stock(placed: PlacedItem) -> bool:
    if placed.stock is None or placed.item.stock is None:
        return placed.stock == placed.item.stock
    return len(placed.users) <= placed.stock <= placed.item.stock


def _is_valid_task(world: World, state: AgentState, task: Task) -> bool:
    scenario = world.scenario
    known = {
        "activity": task.action in scenario.activities,
        "chain": 0 <= task.leg < len(chain_legs(scenario).get(task.subject, ())),
        "item": task.item is not None or task.phase == "queuing",
        "go": task.ordered and task.phase == "walking",
    }.get(task.kind, task.action in scenario.socials)
    lacks_order = task.ordered and not state.orders
    lacks_route = task.phase == "walking" and not task.route
    return known and 0 < task.steps_left <= task.steps and not lacks_order and not lacks_route


def _expect(valid: bool, what: str) -> None:
    if not valid:
        raise UsageError(f"something is wrong with {what}.")
