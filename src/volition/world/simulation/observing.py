"""Read a running world out as a snapshot or a summary."""

from __future__ import annotations

from typing import Any

from volition.model.table import Table
from volition.world.definition.scenario import chain_legs
from volition.world.simulation.character import AgentState, Character
from volition.world.simulation.snapshots import AgentSnapshot, ItemSnapshot, NeedSnapshot, Snapshot
from volition.world.simulation.world_state import WorldState


def snapshot(world: WorldState) -> Snapshot:
    items = {
        id: ItemSnapshot(
            name=each.name,
            at=each.at,
            gives=Table(each.gives(world.time)),
            users=tuple(map(str, each.users)),
            slots=each.item.slots,
            stock=each.stock,
        )
        for id, each in world.market.items.items()
    }
    agents = {name: _agent_snapshot(world, each) for name, each in world.characters.items()}
    clock = world.scenario.clock
    return Snapshot(
        time=world.time,
        agents=Table(agents),
        items=Table(items),
        hour=None if clock is None else clock.hour_at(world.time),
        day=None if clock is None else clock.day_at(world.time),
    )


def _agent_snapshot(world: WorldState, character: Character) -> AgentSnapshot:
    state, task, levels = character.state, character.state.task, character.needs
    scenario = world.scenario
    alive = state.died_at is None
    route = character.route_left()
    phase = _phase(state)
    needs = {
        name: NeedSnapshot(
            value=levels._values[i],
            rate=round(character.changes[i] / scenario.step, 12) if alive else 0.0,
            lowest=levels._history_of(i).lowest,
            highest=levels._history_of(i).highest,
            range=need.range,
        )
        for i, (name, need) in enumerate(scenario.needs.items())
    }
    legs = []
    if task and task.kind == "chain":
        next_leg = task.leg if task.item is None else task.leg + 1
        legs = chain_legs(scenario)[task.subject][next_leg:]
    return AgentSnapshot(
        alive=alive,
        phase=phase,
        action=state.last_action,
        score=state.last_score,
        progress=1.0 - task.steps_left / task.steps if task else float(phase == "done"),
        happiness=levels.happiness,
        needs=Table(needs),
        position=route[0] if state.placed else None,
        path=tuple(route[1:]),
        item=task.item if task else None,
        partner=task.partner if task else None,
        steps_to_come=tuple(leg.item for leg in legs),
        orders=tuple(state.orders),
        free_will=state.free_will,
    )


def _phase(state: AgentState) -> str:
    if state.task is not None:
        return state.task.phase if state.task.phase in ("walking", "pausing", "acting") else "waiting"
    if state.died_at is not None:
        return "dead"
    return "idle" if state.idle or not state.last_action else "done"


def summary(world: WorldState) -> dict[str, Any]:
    return {
        "seconds": world.time,
        "agents": {name: _agent_summary(each) for name, each in world.characters.items()},
    }


def _agent_summary(character: Character) -> dict[str, Any]:
    state, needs = character.state, character.needs
    return {
        "alive": state.died_at is None,
        "died_at": state.died_at,
        "cause": state.cause,
        "happiness": needs.happiness,
        "mean_happiness": needs._happiness(needs._means()),
        "needs": dict(needs),
        "lowest": {name: needs._history_of(i).lowest for i, name in enumerate(needs)},
        "actions": dict(state.actions),
        "items": dict(state.items),
        "position": list(character.position) if state.placed else None,
        "walked": character.walked,
        "declined": dict(state.declined),
    }
