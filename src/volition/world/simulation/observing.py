"""Read a running world out as a snapshot or a summary."""

from __future__ import annotations

from typing import Any

from volition.model.table import Table
from volition.world.definition.scenario import chain_legs
from volition.world.simulation.character import Character
from volition.world.simulation.snapshots import AgentSnapshot, ItemSnapshot, NeedSnapshot, Snapshot
from volition.world.simulation.world_state import WorldState


def snapshot(stage: WorldState) -> Snapshot:
    items = {
        id: ItemSnapshot(
            name=each.name,
            at=each.at,
            gives=Table(each.gives(stage.time)),
            users=tuple(map(str, each.users)),
            slots=each.item.slots,
        )
        for id, each in stage.market.items.items()
    }
    agents = {name: _agent(stage, each) for name, each in stage.characters.items()}
    return Snapshot(time=stage.time, agents=Table(agents), items=Table(items))


def _agent(stage: WorldState, character: Character) -> AgentSnapshot:
    life, task, levels, scenario = character.life, character.life.task, character.needs, stage.scenario
    alive, route = life.died_at is None, character.route_left()
    if task is None:
        phase = "dead" if not alive else "idle" if life.idle or not life.last_action else "done"
    else:
        phase = task.phase if task.phase in ("walking", "pausing", "acting") else "waiting"
    needs = {
        name: NeedSnapshot(
            value=levels._values[i],
            rate=round(character.changes[i] / scenario.step, 12) if alive else 0.0,
            lowest=levels._lowest[i],
            highest=levels._highest[i],
            range=need.range,
        )
        for i, (name, need) in enumerate(scenario.needs.items())
    }
    legs = (
        chain_legs(scenario)[task.subject][task.leg + (task.item is not None) :]
        if task and task.kind == "chain"
        else []
    )
    return AgentSnapshot(
        alive=alive,
        phase=phase,
        action=life.last_action,
        score=life.last_score,
        progress=1.0 - task.steps_left / task.steps if task else float(phase == "done"),
        happiness=levels.happiness,
        needs=Table(needs),
        position=route[0] if life.placed else None,
        path=tuple(route[1:]),
        item=task.item if task else None,
        partner=task.partner if task else None,
        steps_to_come=tuple(leg.item for leg in legs),
        orders=tuple(life.orders),
        free_will=life.free_will,
    )


def summary(stage: WorldState) -> dict[str, Any]:
    return {"seconds": stage.time, "agents": {name: _fate(each) for name, each in stage.characters.items()}}


def _fate(character: Character) -> dict[str, Any]:
    life, needs = character.life, character.needs
    return {
        "alive": life.died_at is None,
        "died_at": life.died_at,
        "cause": life.cause,
        "happiness": needs.happiness,
        "mean_happiness": needs._mean_happiness(),
        "needs": dict(needs),
        "lowest": needs._by_name(needs._lowest),
        "actions": dict(life.actions),
        "items": dict(life.items),
        "position": list(character.position) if life.placed else None,
        "walked": character.walked,
    }
