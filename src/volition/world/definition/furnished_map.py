"""`FloorPlan`: a map with the solid items that stand on it, and so all that blocks a path.

Which placements of furniture are refused belongs to `furniture_faults`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from volition.world.definition.map import Area, Map, map_floor, point_error, point_text, wall_index
from volition.world.definition.offers import Item
from volition.world.navigation.floor import Floor, OpenFloor, Point

if TYPE_CHECKING:
    from volition.world.navigation.navmesh import NavMesh, Walls
    from volition.world.navigation.pockets import Pocket
    from volition.world.navigation.solids import FurnishedFloor


class Solid(NamedTuple):
    """A placed item that has a size. `name` is its kind, and `at` its centre."""

    name: str
    at: Point
    size: Point

    @property
    def area(self) -> Area:
        (x, y), (width, height) = self.at, self.size
        return x - width / 2, y - height / 2, width, height

    def __str__(self) -> str:
        return f"{self.name!r} at {point_text(self.at)}"


Placement = tuple[str, Item, Point | None]
"""An item's kind, its definition and its place."""


class FloorPlan:
    """It never changes. Each radius of agent gets its floor on first use."""

    def __init__(self, map: Map, solids: tuple[Solid, ...]) -> None:
        self.map, self.solids = map, solids
        self._index: Walls | None = None
        self._floors: dict[float, FurnishedFloor] = {}
        self._pockets: dict[float, Mapping[int, Pocket]] = {}

    def floor(self, radius: float) -> Floor:
        """Return the walkable floor for an agent of this radius."""
        return self._furnished_floor(radius) if self.solids else map_floor(self.map, radius)

    def mesh(self, radius: float) -> NavMesh:
        """Return the mesh around the walls and the solids, of which there must be some."""
        return self._furnished_floor(radius).mesh

    def solid_at(self, point: Point) -> Solid | None:
        """Return the solid that `point` is inside, if any."""
        return next(iter(self.solids_near(point, 0.0)), None)

    def solids_near(self, point: Point, metres: float) -> list[Solid]:
        if not self.solids:
            return []
        if self._index is None:
            from volition.world.navigation.navmesh import Walls

            self._index = Walls([solid.area for solid in self.solids])
        return [self.solids[i] for i in self._index.near(point, metres)]

    def pockets(self, radius: float) -> Mapping[int, Pocket]:
        """Return the regions of the mesh that the solids cut off."""
        if radius not in self._pockets:
            self._pockets[radius] = {}
            if self.solids and len(set(self.mesh(radius).regions)) > 1:
                from volition.world.navigation.navmesh import NavMesh
                from volition.world.navigation.pockets import find_pockets

                bare = NavMesh(self.map.size, self.map.walls, radius) if self.map.walls else None
                self._pockets[radius] = find_pockets(self.mesh(radius), bare)
        return self._pockets[radius]

    def placement_error(self, point: Point, radius: float) -> str | None:
        """Return why an agent of this radius cannot be put at `point`, or None if it can."""
        if error := point_error(self.map, point):
            return error
        where = point_text(point)
        if solid := self.solid_at(point):
            return f"{where} is inside {solid}. Move it out."
        if (at := self.floor(radius).nearest_walkable(point)) is None:
            return f"there is no room at {where} for an agent of radius {radius:g}."
        if (pockets := self.pockets(radius)) and self.mesh(radius).region_at(at) in pockets:
            return f"furniture shuts in an agent of radius {radius:g} at {where}. Choose another place."
        return None

    def is_open(self, route: list[Point], radius: float) -> bool:
        """Return whether an agent of this radius can stand at every point of a route."""
        floor = self.floor(radius)
        if any(floor.nearest_walkable(point) != point for point in route):
            return False
        return len(route) == 1 or not self.solids or self.mesh(radius).covers(route)

    def _furnished_floor(self, radius: float) -> FurnishedFloor:
        if radius not in self._floors:
            from volition.world.navigation.pathfinding import MeshFloor  # Only obstacles need Shapely.
            from volition.world.navigation.solids import FurnishedFloor

            obstacles = [*self.map.walls, *(solid.area for solid in self.solids)]
            floor = MeshFloor(self.map.size, obstacles, wall_index(self.map), radius)
            self._floors[radius] = FurnishedFloor(floor)
        return self._floors[radius]


def furnish(map: Map, placements: Iterable[Placement]) -> FloorPlan:
    """Return the plan of a map with these items on it. The map keeps its latest, so an equal one is free."""
    solids = tuple(sorted(Solid(name, at, item.size) for name, item, at in placements if at and item.size))
    latest: FloorPlan | None = map._made.get(FloorPlan)
    if latest is None or latest.solids != solids:
        latest = map._made[FloorPlan] = FloorPlan(map, solids)
    return latest


def floor_of(plan: FloorPlan | None, radius: float) -> Floor:
    """Return the walkable floor for an agent of this radius. Without a plan it has no obstacles or edges."""
    return OpenFloor(None, radius) if plan is None else plan.floor(radius)


def placements_of(items: Mapping[str, Item]) -> list[Placement]:
    return [(name, item, at) for name, item in items.items() for at in item.places]
