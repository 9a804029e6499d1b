"""Find the solid items that cover an agent or seal a room. Each is reported once."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from volition.world.definition.furnished_map import FloorPlan, Placement, Solid
from volition.world.definition.map import point_error, point_text
from volition.world.navigation.floor import Goal, Point

_ROOM_AREA = 1.0
"""Square metres to walk in. A smaller pocket with nothing in it is only a gap behind the furniture."""
_TOUCHING = 1.09
"""In radii: how far the mesh can lie from an obstacle that bounds it."""
_MOST_NAMED = 3


class Body(NamedTuple):
    at: Point
    radius: float


class FurnitureFault(NamedTuple):
    solids: Sequence[Solid]
    """Those that cause it together."""
    message: str


def covered_agents(plan: FloorPlan, bodies: Mapping[str, Body]) -> Iterator[FurnitureFault]:
    """Yield a fault for each solid that an agent is inside, or that leaves one no room."""
    covered: dict[Solid, list[str]] = {}
    for name, (at, radius) in bodies.items():
        near = plan.solids_near(at, _TOUCHING * radius)
        if not near or point_error(plan.map, at):
            continue
        solid = plan.solid_at(at)
        if solid is not None or plan.floor(radius).nearest_walkable(at) is None:
            covered.setdefault(solid or near[0], []).append(f"{name!r} at {point_text(at)}")
    for solid, agents in covered.items():
        x, y, width, height = solid.area
        extent = f"from {point_text((x, y))} to {point_text((x + width, y + height))}"
        who = ("the agent " if len(agents) == 1 else "the agents ") + _listed(agents)
        fix = "Move them apart, or give it a smaller 'size'."
        yield FurnitureFault([solid], f"{solid} stands {extent}, and so covers {who}. {fix}")


def sealed_rooms(
    plan: FloorPlan, bodies: Mapping[str, Body], placements: Sequence[Placement]
) -> Iterator[FurnitureFault]:
    """Yield a fault for each group of solids that cuts agents off from a room, an item or each other."""
    blamed: set[Solid] = set()
    for radius in sorted({body.radius for body in bodies.values()}):
        if not (pockets := plan.pockets(radius)):
            continue
        agents = _agents_by_region(plan, bodies, radius)
        items = _items_by_pocket(plan, placements, radius)
        inhabited = {pockets[region].cut_from if region in pockets else region for region in agents}
        for region, pocket in pockets.items():
            contents = [*agents.get(region, ()), *items.get(region, ())]
            if pocket.cut_from not in inhabited or not (contents or pocket.area >= _ROOM_AREA):
                continue
            solids = _sealing_solids(plan, radius, region)
            if solids and blamed.isdisjoint(solids):
                blamed.update(solids)
                yield FurnitureFault(solids, _sealing_message(solids, pocket.inside, contents, radius))


def _agents_by_region(plan: FloorPlan, bodies: Mapping[str, Body], radius: float) -> dict[int, list[str]]:
    found: dict[int, list[str]] = {}
    for name, body in bodies.items():
        at = plan.floor(radius).nearest_walkable(body.at) if body.radius == radius else None
        if at is not None and (region := plan.mesh(radius).region_at(at)) is not None:
            found.setdefault(region, []).append(f"the agent {name!r}")
    return found


def _items_by_pocket(plan: FloorPlan, placements: Sequence[Placement], radius: float) -> dict[int, list[str]]:
    """Return the items that can be used from each pocket, and not from the floor that it is cut from."""
    floor, mesh, pockets = plan.floor(radius), plan.mesh(radius), plan.pockets(radius)
    found: dict[int, list[str]] = {}
    for name, item, at in placements:
        if at is None:
            continue
        goal = Goal(at, item.reach, size=item.size)
        near = mesh.triangles_near(at, item.reach + math.hypot(*item.size or (0, 0)) / 2)
        for region in {mesh.regions[triangle] for triangle in near} & pockets.keys():
            outside = floor.query_from(pockets[region].outside)
            if not outside.reaches(goal) and floor.query_from(pockets[region].inside).reaches(goal):
                found.setdefault(region, []).append(repr(name))
    return found


def _sealing_solids(plan: FloorPlan, radius: float, region: int) -> list[Solid]:
    """Return the solids between a pocket and other floor. Failing that, return all that bound it."""
    mesh, margin = plan.mesh(radius), _TOUCHING * radius + 1e-5
    touched = {solid: mesh.regions_near(solid.area, margin) for solid in plan.solids}
    bounding = [solid for solid in plan.solids if region in touched[solid]]
    rest = plan.pockets(radius)[region].cut_from
    return (
        [solid for solid in bounding if rest in touched[solid]]
        or [solid for solid in bounding if len(touched[solid]) > 1]
        or bounding
    )


def _sealing_message(solids: Sequence[Solid], inside: Point, contents: Sequence[str], radius: float) -> str:
    where = point_text((round(inside[0], 1), round(inside[1], 1)))
    holding = f", with {_listed(list(dict.fromkeys(contents)))}" if contents else ""
    seals, it = ("seals", "it") if len(solids) == 1 else ("seal", "one")
    return (
        f"{_listed(list(map(str, solids)))} {seals} off the floor around {where}{holding}. "
        f"Move {it} or give {it} a smaller 'size', to leave a way of more than {2 * radius:g} m."
    )


def _listed(words: Sequence[str]) -> str:
    if len(words) > _MOST_NAMED:
        words = [*words[:_MOST_NAMED], f"{len(words) - _MOST_NAMED} more"]
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} and {words[-1]}"
