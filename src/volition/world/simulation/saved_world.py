"""All of a running world's state as plain records, and a world made from them again.

Checking that a file has the records' shape belongs to `files`. Here they are checked against the scenario.
"""

from __future__ import annotations

import copy
from dataclasses import dataclass
from typing import Any

from volition.errors import UsageError
from volition.faults import finite
from volition.world.definition.scenario import Scenario, chain_legs, floor_of
from volition.world.navigation.floor import Point
from volition.world.simulation.character import Life, Task
from volition.world.simulation.market import PlacedItem
from volition.world.simulation.needs import Needs
from volition.world.simulation.world import World


@dataclass(slots=True, kw_only=True)
class SavedNeed:
    value: float
    lowest: float
    highest: float
    total: float


@dataclass(slots=True, kw_only=True)
class SavedAgent:
    life: Life
    mind: dict[str, Any]
    needs: dict[str, SavedNeed]
    steps_lived: int


@dataclass(slots=True, kw_only=True)
class SavedItem:
    id: str
    name: str
    at: Point | None
    users: list[str]
    worn: dict[str, float]
    recovers_at: float


@dataclass(slots=True, kw_only=True)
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
    stage, market = world._stage, world._stage.market
    for name, value in stage.inputs.items():
        if value is not None and finite(value) is None:
            raise UsageError(
                f"world.inputs[{name!r}] is {value!r}, and a saved world holds only finite numbers."
            )
    agents = []
    for name, character in stage.characters.items():
        if character.mind.brain is not stage.scenario.full_brain:
            raise UsageError(
                f"{name!r} was given a brain of its own, and a saved world holds only the scenario's."
            )
        needs = character.needs
        levels = zip(needs._values, needs._lowest, needs._highest, needs._sums, strict=True)
        by_need = [
            SavedNeed(value=value, lowest=low, highest=high, total=total)
            for value, low, high, total in levels
        ]
        agents.append(
            SavedAgent(
                life=copy.deepcopy(character.life),
                mind=character.mind.state(),
                needs=dict(zip(needs, by_need, strict=True)),
                steps_lived=needs._steps,
            )
        )
    items = [
        SavedItem(
            id=id,
            name=e.name,
            at=e.at,
            users=list(map(str, e.users)),
            worn=dict(e._worn),
            recovers_at=e._recovers_at,
        )
        for id, e in market.items.items()
    ]
    return SavedWorld(
        seed=world.seed,
        steps=stage.steps,
        births=world._core.spawn_count,
        orders=world._core.order_count,
        wear_draws=market._draws,
        placed_so_far=dict(market._counts),
        inputs={name: None if value is None else float(value) for name, value in stage.inputs.items()},
        items=items,
        agents=agents,
    )


def restored(scenario: Scenario, state: SavedWorld) -> World:
    """Raises `UsageError` when the records do not fit the scenario or each other."""
    world = World(scenario, seed=state.seed)
    stage, market = world._stage, world._stage.market
    stage.characters.clear()
    market._clear()
    stage.set_clock(state.steps)
    stage.inputs.update(state.inputs)
    world._core.spawn_count, world._core.order_count, market._draws, market._counts = (
        state.births,
        state.orders,
        state.wear_draws,
        state.placed_so_far,
    )
    for each in state.items:
        _expect(each.name in scenario.items and each.id not in market.items, f"the item {each.id!r}")
        placed = PlacedItem(each.id, each.name, scenario.items[each.name], each.at, list(each.users))
        placed._worn, placed._recovers_at = each.worn, each.recovers_at
        _expect(len(each.users) <= placed.item.slots, f"the users of {each.id!r}")
        market._admit(placed)
        market._held |= dict.fromkeys(each.users, placed)

    for agent in state.agents:
        life, mind, needs = agent.life, scenario.full_brain.mind(), Needs(scenario)
        _expect(agent.needs.keys() == scenario.needs.keys(), f"the needs of {life.name!r}")
        _expect(
            life.speed > 0 and life.radius >= 0 and life.name not in stage.characters,
            f"the agent {life.name!r}",
        )
        _expect(floor_of(scenario, life.radius).room_near(life.at) == life.at, f"the place of {life.name!r}")
        mind.restore(agent.mind)
        levels = [agent.needs[name] for name in scenario.needs]
        needs._values, needs._lowest = [each.value for each in levels], [each.lowest for each in levels]
        needs._highest, needs._sums = [each.highest for each in levels], [each.total for each in levels]
        needs._steps = agent.steps_lived
        _expect(life.task is None or _fits(world, life, life.task), f"the task of {life.name!r}")
        world._core.add_character(life, mind, needs)
    stage.count_heads()

    lives = {name: character.life for name, character in stage.characters.items()}
    holding = {name: life.task.item for name, life in lives.items() if life.task and life.task.item}
    _expect(holding == {user: placed.id for user, placed in market._held.items()}, "the slots that are held")
    for name, life in lives.items():
        others = {life.invited_by, life.task.partner if life.task else None} - {None}
        _expect(others <= lives.keys(), f"the partner of {name!r}")
    return world


def _fits(world: World, life: Life, task: Task) -> bool:
    scenario = world.scenario
    known = {
        "activity": task.action in scenario.activities,
        "chain": 0 <= task.leg < len(chain_legs(scenario).get(task.subject, ())),
        "item": task.item is not None or task.phase == "queuing",
        "go": task.ordered and task.phase == "walking",
    }.get(task.kind, task.action in scenario.socials)
    timed = 0 < task.steps_left <= task.steps
    return (
        known
        and timed
        and bool(life.orders or not task.ordered)
        and bool(task.route or task.phase != "walking")
    )


def _expect(sound: bool, what: str) -> None:
    if not sound:
        raise UsageError(f"something is wrong with {what}.")
