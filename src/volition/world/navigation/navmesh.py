"""Build the navigation mesh: triangles that cover every place where an agent's centre may be.

All of the Shapely geometry is here. Queries across the mesh are in `sight` and `pathfinding`.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import Any

import shapely

from volition.world.navigation.floor import EPSILON, Point, lerp
from volition.world.navigation.grid import Grid

Wall = tuple[float, float, float, float]

NO_EDGE = -1

_WALLS_PER_TILE = 48
_CLEARANCE = 1e-6
"""An agent is this much thinner than its radius, so that it fits a doorway of exactly its width."""


class Walls:
    """A spatial index of the walls at their true size."""

    def __init__(self, walls: Sequence[Wall]) -> None:
        self._tree = shapely.STRtree([shapely.box(x, y, x + w, y + h) for x, y, w, h in walls])

    def at(self, point: Point) -> int | None:
        """Return the index of the first wall that contains `point`, or None."""
        found = self._tree.query(shapely.points(point), predicate="intersects")
        return int(min(found)) if len(found) else None

    def near(self, point: Point, metres: float) -> list[int]:
        """Return the indices of the walls within `metres` of `point`."""
        return sorted(self._tree.query(shapely.points(point), predicate="dwithin", distance=metres).tolist())

    def is_clear(self, start: Point, end: Point) -> bool:
        """Return whether no wall lies between the points. `end` may be on a wall's face."""
        if (metres := math.dist(start, end)) <= _CLEARANCE:
            return True
        line = shapely.linestrings([start, lerp(start, end, 1.0 - _CLEARANCE / metres)])
        return not len(self._tree.query(line, predicate="intersects"))


class NavMesh:
    """A half-edge mesh. Points, triangles and edges are referred to by index.

    Triangle `t` has the edges `3 * t` to `3 * t + 2`, which run anticlockwise. They are kept in flat lists
    of numbers, as a tuple for each would make the garbage collector's work grow faster than the map.
    """

    def __init__(self, size: Point, walls: Sequence[Wall], radius: float) -> None:
        radius = max(radius - _CLEARANCE, _CLEARANCE)
        self.points: list[Point] = []
        self._indices: dict[Point, int] = {}
        self.starts: list[int] = []
        """For each edge, the point that it starts from."""
        self.ends: list[int] = []
        self.corners: dict[int, tuple[float, float, float, float]] = {}
        """The points that a shortest path can bend around, with the directions of the wall on each side."""
        shapes = []
        for part in _free_areas(size, walls, radius):
            triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(part))
            rings = shapely.get_coordinates(triangles).reshape(-1, 4, 2).tolist()
            for shape, ring in zip(triangles, rings, strict=True):
                if self._add(*map(tuple, ring[:3])):
                    shapes.append(shape)
            self.corners.update((self._index_of(at), sides) for at, sides in _corners(part))
        self._tree = shapely.STRtree(shapes)
        self.twins = self._twins()
        """For each edge, the same edge in the triangle on its other side, or `NO_EDGE` along a wall."""
        self.regions = self._regions()
        """For each triangle, the number of the connected part that it is in."""

    def triangles_at(self, point: Point) -> list[int]:
        return self.triangles_near(point, 2 * EPSILON)

    def triangles_near(self, point: Point, metres: float) -> list[int]:
        return sorted(self._tree.query(shapely.points(point), predicate="dwithin", distance=metres).tolist())

    def nearest_in(self, triangles: Sequence[int], point: Point) -> list[Point]:
        """Return each triangle's nearest point to `point`."""
        lines = shapely.shortest_line(self._tree.geometries[list(triangles)], shapely.points(point))
        return [(x, y) for x, y in shapely.get_coordinates(lines)[::2].tolist()]

    def covers(self, route: Sequence[Point]) -> bool:
        """Return whether all of a route of two or more points lies on the mesh."""
        line = shapely.linestrings(route)
        near = self._tree.geometries[self._tree.query(line, predicate="dwithin", distance=EPSILON)]
        return bool(shapely.union_all(shapely.buffer(near, EPSILON, join_style="bevel")).covers(line))

    def region_at(self, point: Point) -> int | None:
        return next((self.regions[triangle] for triangle in self.triangles_at(point)), None)

    def regions_near(self, area: Wall, metres: float) -> set[int]:
        x, y, width, height = area
        box = shapely.box(x, y, x + width, y + height)
        return {self.regions[each] for each in self._tree.query(box, predicate="dwithin", distance=metres)}

    def region_extents(self) -> dict[int, tuple[float, Point]]:
        """Return each region's area, and the middle of its largest triangle."""
        areas: dict[int, float] = {}
        largest: dict[int, int] = {}
        sizes = shapely.area(self._tree.geometries).tolist()
        for triangle in sorted(range(len(sizes)), key=sizes.__getitem__):
            region = self.regions[triangle]
            areas[region], largest[region] = areas.get(region, 0.0) + sizes[triangle], triangle
        return {region: (area, self._middle_of(largest[region])) for region, area in areas.items()}

    def _middle_of(self, triangle: int) -> Point:
        a, b, c = (self.points[self.starts[edge]] for edge in range(3 * triangle, 3 * triangle + 3))
        return (a[0] + b[0] + c[0]) / 3, (a[1] + b[1] + c[1]) / 3

    def _index_of(self, point: Point) -> int:
        number = self._indices.setdefault((round(point[0], 9), round(point[1], 9)), len(self.points))
        if number == len(self.points):
            self.points.append(point)
        return number

    def _add(self, *points: Any) -> bool:
        a, b, c = map(self._index_of, points if _cross(*points) > 0 else points[::-1])
        if len({a, b, c}) < 3:
            return False
        self.starts += (a, b, c)
        self.ends += (b, c, a)
        return True

    def _twins(self) -> list[int]:
        count, starts, ends = len(self.points), self.starts, self.ends
        edges = {starts[edge] * count + ends[edge]: edge for edge in range(len(starts))}
        return [edges.get(ends[edge] * count + starts[edge], NO_EDGE) for edge in range(len(starts))]

    def _regions(self) -> list[int]:
        regions = [-1] * (len(self.starts) // 3)
        for first in range(len(regions)):
            stack = [first]
            while stack:
                if regions[triangle := stack.pop()] < 0:
                    regions[triangle] = first
                    twins = self.twins[3 * triangle : 3 * triangle + 3]
                    stack += [twin // 3 for twin in twins if twin != NO_EDGE]
        return regions


def _inflated(walls: Sequence[Wall], radius: float) -> Iterator[Any]:
    """Yield each wall grown by the radius, with its round corners made of tangent lines.

    One line a corner keeps paths within 3% of the shortest. Where another wall's corner is close, a
    further line faces it, so that an agent still passes between the two whenever it would fit.
    """
    outlines = [[(x + w, y + h), (x, y + h), (x, y), (x + w, y)] for x, y, w, h in walls]
    close = Grid(2.2 * radius, ((corner, corner) for outline in outlines for corner in outline))
    axes = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0), (1.0, 0.0)]
    for outline in outlines:
        points = []
        for (x, y), (first, last) in zip(outline, pairwise(axes), strict=True):
            gaps = [
                (ox - x, oy - y) for ox, oy in close.near((x, y)) if math.hypot(ox - x, oy - y) > 2 * radius
            ]
            turns = {math.atan2(_dot(gap, last), _dot(gap, first)) for gap in gaps}
            normals = [first]
            for turn in sorted({math.pi / 4, *(round(each, 6) for each in turns)}):
                if 1e-4 < turn < math.pi / 2 - 1e-4:
                    along, across = math.cos(turn), math.sin(turn)
                    normals.append((along * first[0] + across * last[0], along * first[1] + across * last[1]))
            for a, b in pairwise([*normals, last]):
                meet = 1.0 + _dot(a, b)
                points.append((x + radius * ((a[0] + b[0]) / meet), y + radius * ((a[1] + b[1]) / meet)))
        yield shapely.Polygon(points)


def _dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1]


def _free_areas(size: Point, walls: Sequence[Wall], radius: float) -> Iterator[Any]:
    """Yield the polygons in which an agent's centre may be, cut into tiles.

    Joining walls and triangulating take more than linear time, so each tile deals with its own walls alone.
    """
    if min(size) <= 2 * radius:
        return
    obstacles = shapely.STRtree(list(_inflated(walls, radius)))
    side = math.sqrt(size[0] * size[1] * _WALLS_PER_TILE / len(walls))
    columns, rows = (pairwise(_tile_edges(extent, side, radius)) for extent in size)
    for (left, right), (bottom, top) in product(columns, rows):
        # With this margin, two tiles agree on the outline of a corner that lies across their edge.
        around = shapely.box(left - radius, bottom - radius, right + radius, top + radius)
        blocked = shapely.union_all(obstacles.geometries[sorted(obstacles.query(around))])
        parts = shapely.get_parts(shapely.box(left, bottom, right, top).difference(blocked))
        yield from (part for part in parts if not part.is_empty)


def _tile_edges(extent: float, side: float, radius: float) -> list[float]:
    """Return where tiles begin and end along one axis. The odd shift keeps cuts off round-numbered walls."""
    count = min(round(extent / side), 4096)
    cuts = (extent * (i + math.e / 100) / count for i in range(1, count))
    return [radius, *(cut for cut in cuts if radius < cut < extent - radius), extent - radius]


def _corners(area: Any) -> Iterator[tuple[Point, tuple[float, float, float, float]]]:
    for ring in shapely.get_rings(shapely.orient_polygons(area)):
        points = shapely.get_coordinates(ring).tolist()[:-1]
        for i, (x, y) in enumerate(points):
            before, after = points[i - 1], points[(i + 1) % len(points)]
            if _cross(before, (x, y), after) < 0:  # The floor is on the left, so a right turn rounds a wall.
                yield (x, y), (*_direction((x, y), before), *_direction((x, y), after))


def _direction(start: Point, end: Point) -> Point:
    metres = math.dist(end, start)
    return (end[0] - start[0]) / metres, (end[1] - start[1]) / metres


def _cross(a: Sequence[float], b: Sequence[float], c: Sequence[float]) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
