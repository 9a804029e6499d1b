"""`Map`, the floor plan, and functions that query it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from volition import limits
from volition.errors import KeyPath
from volition.faults import Faults, set_fields
from volition.model.table import Table
from volition.pickling import PickledByName
from volition.world.navigation.floor import Floor, OpenFloor, Point

if TYPE_CHECKING:
    from volition.world.navigation.navmesh import Walls


GROUNDS = ("wood", "tiles", "carpet", "stone", "grass", "sand", "water")

Area = tuple[float, float, float, float]


def check_point(
    faults: Faults, path: KeyPath | str, given: object, shape: str = "[x, y]"
) -> tuple[Any, ...] | None:
    numbers = faults.numbers(path, given, shape)
    if numbers is not None and max(map(abs, numbers)) > limits.MAP_METRES:
        faults.add(path, f"must lie within {limits.MAP_METRES:,} m of the origin.")
        return None
    return numbers


def _areas(faults: Faults, path: KeyPath, given: object, what: str) -> tuple[Any, ...]:
    shape = "[x, y, width, height]"
    if not isinstance(given, Iterable):
        faults.add(path, f"must be a list of {shape}, not {given!r}.")
        return ()
    areas = [check_point(faults, (*path, i), each, shape) for i, each in enumerate(given)]
    for i, area in enumerate(areas):
        if area is not None and min(area[2:]) <= 0:
            faults.add((*path, i), f"{what} is {shape}, and its width and height must be above 0.")
    return tuple(areas)


@dataclass(frozen=True, kw_only=True)
class Map(PickledByName):
    """`size` is `(width, height)` in metres from the origin. Each wall is `(x, y, width, height)`.

    `ground` lists such areas by how the view draws them, and no rule reads it.
    """

    size: Point
    walls: Sequence[Area] = ()
    ground: Mapping[str, Sequence[Area]] = Table()
    _made: dict[object, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        faults = Faults()
        size = check_point(faults, "size", self.size, "[width, height]")
        if size is not None and min(size) <= 0:
            faults.add("size", "the width and the height must be above 0.")
        set_fields(self, size=size, walls=_areas(faults, ("walls",), self.walls, "a wall"))
        if not isinstance(self.ground, Mapping):
            faults.add("ground", f"must map kinds of ground to lists of areas, not be {self.ground!r}.")
            faults.raise_any()
        ground = {
            faults.keyword(("ground", kind), kind, GROUNDS): _areas(faults, ("ground", kind), each, "an area")
            for kind, each in self.ground.items()
        }
        set_fields(self, ground=Table(ground))
        faults.raise_any()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_made": {}}


def is_on_map(plan: Map, point: Point) -> bool:
    return 0 <= point[0] <= plan.size[0] and 0 <= point[1] <= plan.size[1]


def wall_at(plan: Map, point: Point) -> Area | None:
    """Return the wall that `point` is inside, if any."""
    index = wall_index(plan).at(point) if plan.walls else None
    return None if index is None else plan.walls[index]


def point_text(point: Point) -> str:
    return f"[{point[0]:g}, {point[1]:g}]"


def point_error(plan: Map, point: Point) -> str | None:
    """Return the error for a point that is off the map or inside a wall, and None for any other."""
    where = point_text(point)
    if not is_on_map(plan, point):
        return f"{where} is off the map, which runs from [0, 0] to {point_text(plan.size)}."
    if wall := wall_at(plan, point):
        numbers = ", ".join(f"{each:g}" for each in wall)
        return f"{where} is inside the wall [{numbers}]. Move it out."
    return None


def map_floor(plan: Map, radius: float) -> Floor:
    """Return the walkable floor for an agent of this radius. A navigation mesh is built once and cached."""
    if not plan.walls:
        return OpenFloor(plan.size, radius)
    if radius not in plan._made:
        from volition.world.navigation.pathfinding import MeshFloor  # Only walls need Shapely.

        plan._made[radius] = MeshFloor(plan.size, plan.walls, wall_index(plan), radius)
    floor: Floor = plan._made[radius]
    return floor


def wall_index(plan: Map) -> Walls:
    """Return the spatial index of the walls, which is built once."""
    from volition.world.navigation.navmesh import Walls

    if None not in plan._made:
        plan._made[None] = Walls(plan.walls)
    walls: Walls = plan._made[None]
    return walls
