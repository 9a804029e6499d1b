"""Where everything stands. A scenario with no map gets a room, with a prop for each thing to do."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

from volition.view.models.catalog import model_for
from volition.world.definition.map import Area
from volition.world.definition.scenario import Scenario
from volition.world.navigation.floor import Point
from volition.world.simulation.snapshots import Snapshot

_INDOORS = ("wood", "tiles", "carpet")
_NEAR_WALL = 2.6
_PROP_SPACE = 3.3


class PropSpec(NamedTuple):
    """Where an item or an activity's prop stands, and which model it has."""

    id: str
    """A placed item's id, or the name of the activity that it is a prop for."""
    name: str
    is_item: bool
    at: Point
    facing: float
    model: str | None
    """As the file names it or its name suggests."""
    size: Point | None = None
    """That of a solid item, which its model is stretched to fill."""
    crosswise: float | None = None
    """If the file gives no facing, the best one at a right angle to `facing`, in case that suits `size`."""


@dataclass(frozen=True)
class Layout:
    bounds: Area
    walls: tuple[Area, ...]
    ponds: tuple[Area, ...]
    """The walls that lie in water."""
    ground: tuple[tuple[str, Area], ...]
    """They cover the bounds, and do not overlap."""
    specs: tuple[PropSpec, ...]


def lay_out(scenario: Scenario, snapshot: Snapshot) -> Layout:
    plan = scenario.map
    places = [each.at for each in snapshot.items.values() if each.at is not None]
    extras = [] if plan else _props_without_place(scenario, snapshot, places)
    if plan is None:
        places += [each.at for each in scenario.agents.values() if each.at] + [each.at for each in extras]
        xs, ys = zip(*places or [(0.0, 0.0)], strict=True)
        bounds = (min(xs) - 1.7, min(ys) - 2.4, max(xs) - min(xs) + 3.4, max(ys) - min(ys) + 3.8)
    else:
        bounds = (0.0, 0.0, *plan.size)
    ground = [("wood", bounds)]
    for kind, areas in plan.ground.items() if plan else ():
        for area in filter(None, (overlap(each, bounds) for each in areas)):
            ground = [(old, rest) for old, each in ground for rest in _without(each, area)] + [(kind, area)]
    water = plan.ground.get("water", ()) if plan else ()
    blocked = list(filter(None, (overlap(wall, bounds) for wall in (plan.walls if plan else ()))))
    ponds = tuple(wall for wall in blocked if any(not _without(wall, each) for each in water))

    specs = []
    for id, placed in snapshot.items.items():
        if placed.at is not None:
            item = scenario.items[placed.name]
            facing, crosswise = item.facing, None
            if facing is None:
                facing, crosswise = _away_from_walls(placed.at, bounds, blocked, ground)
            model = item.model or model_for(placed.name)
            specs.append(PropSpec(id, placed.name, True, placed.at, facing, model, item.size, crosswise))
    walls = tuple(wall for wall in blocked if wall not in ponds)
    return Layout(bounds, walls, ponds, tuple(ground), (*specs, *extras))


def is_indoors(kind: str) -> bool:
    return kind in _INDOORS


def contains(area: Area, point: Point) -> bool:
    return area[0] <= point[0] <= area[0] + area[2] and area[1] <= point[1] <= area[1] + area[3]


def overlap(a: Area, b: Area) -> Area | None:
    if a[0] >= b[0] + b[2] or b[0] >= a[0] + a[2] or a[1] >= b[1] + b[3] or b[1] >= a[1] + a[3]:
        return None
    x, y = max(a[0], b[0]), max(a[1], b[1])
    width, height = min(a[0] + a[2], b[0] + b[2]) - x, min(a[1] + a[3], b[1] + b[3]) - y
    return (x, y, width, height) if min(width, height) > 1e-6 else None


def _without(area: Area, hole: Area) -> list[Area]:
    if (cut := overlap(area, hole)) is None:
        return [area]
    (x, y, width, height), (left, low, wide, high) = area, cut
    around = [
        (x, y, width, low - y),
        (x, low + high, width, y + height - low - high),
        (x, low, left - x, high),
        (left + wide, low, x + width - left - wide, high),
    ]
    return [each for each in around if min(each[2:]) > 1e-6]


def _props_without_place(scenario: Scenario, snapshot: Snapshot, places: list[Point]) -> list[PropSpec]:
    wanted = [(name, name, False, model_for(name)) for name in scenario.activities] + [
        (id, each.name, True, scenario.items[each.name].model or model_for(each.name))
        for id, each in snapshot.items.items()
        if each.at is None
    ]
    columns = math.isqrt(len(wanted))
    left = min((x for x, _ in places), default=0.0)
    front = max((y + _PROP_SPACE for _, y in places), default=0.0)
    specs = []
    for i, (id, name, is_item, model) in enumerate(wanted):
        at = left + i % columns * _PROP_SPACE, front + i // columns * _PROP_SPACE
        specs.append(PropSpec(id, name, is_item, at, 270, model))
    return specs


def _away_from_walls(
    at: Point, bounds: Area, walls: list[Area], ground: list[tuple[str, Area]]
) -> tuple[float, float]:
    """Return the facing that puts a prop's back to the nearest wall, and the best at a right angle to it.

    In the open it faces the camera.
    """
    (x, y), (left, low, width, height) = at, bounds
    gaps = {270: low + height - y, 0: x - left, 180: left + width - x, 90: y - low}
    if not any(is_indoors(kind) and contains(area, at) for kind, area in ground):
        gaps[90] = math.inf
    for wall_x, wall_y, wide, high in walls:
        if wall_x <= x <= wall_x + wide:
            facing, gap = (270, wall_y - y) if wall_y > y else (90, y - wall_y - high)
        elif wall_y <= y <= wall_y + high:
            facing, gap = (180, wall_x - x) if wall_x > x else (0, x - wall_x - wide)
        else:
            continue
        gaps[facing] = min(gaps[facing], gap)
    if gaps[270] < _NEAR_WALL:
        gaps[270] -= 1.5  # Prefer the back wall, where it faces the camera.
    nearest = min(gaps, key=gaps.__getitem__)
    facing = nearest if gaps[nearest] < _NEAR_WALL else 270
    return facing, min((facing + 90) % 360, (facing + 270) % 360, key=gaps.__getitem__)
