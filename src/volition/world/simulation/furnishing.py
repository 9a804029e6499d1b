"""Change the floor of a running world when a solid item comes, goes or moves."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from volition.errors import UsageError
from volition.world.definition.furnished_map import FloorPlan, Placement, furnish
from volition.world.definition.furniture_faults import Body, FurnitureFault, covered_agents, sealed_rooms
from volition.world.simulation.tasks import Tasks
from volition.world.simulation.world_state import WorldState


def plan_after(
    world: WorldState, *, without: str | None = None, adding: Sequence[Placement] = ()
) -> FloorPlan | None:
    """Return the floor plan once the item of one id has gone, and others have come. It changes nothing.

    Raise `UsageError` if one that comes would cover an agent or seal a room.
    """
    changed = [item for _, item, _ in adding]
    if without is not None:
        changed.append(world.market._placed(without).item)
    if world.floor_plan is None or all(item.size is None for item in changed):
        return world.floor_plan
    placements = [*placements_in(world, without), *adding]
    plan = furnish(world.floor_plan.map, placements)
    bodies = {name: Body(each.position, each.state.radius) for name, each in world.characters.items()}
    refuse_new_faults(world.floor_plan, covered_agents(plan, bodies))
    refuse_new_faults(world.floor_plan, sealed_rooms(plan, bodies, placements))
    return plan


def placements_in(world: WorldState, without: str | None = None) -> list[Placement]:
    return [(each.name, each.item, each.at) for id, each in world.market.items.items() if id != without]


def refuse_new_faults(old: FloorPlan | None, faults: Iterable[FurnitureFault]) -> None:
    """Raise `UsageError` for the first fault that a solid which `old` lacks has a part in."""
    known = set(old.solids if old else ())
    for fault in faults:
        if not known.issuperset(fault.solids):
            raise UsageError(fault.message)


def refurnish(world: WorldState, tasks: Tasks, plan: FloorPlan | None) -> None:
    """Put the agents on the floor of `plan`. One whose place or path it blocks is interrupted."""
    if plan is None or plan is world.floor_plan:
        return
    for character in world.characters.values():
        if not plan.is_open(character.route_left(), character.state.radius):
            tasks.interrupt(character, "blocked", retry=True)
    world.set_floor_plan(plan)
    for character in world.characters.values():
        character.set_floor(plan.floor(character.state.radius))
    world.refresh_living()
