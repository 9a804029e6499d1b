"""Build the navigation mesh: triangles that cover every place where an agent's centre may be.

All of the Shapely geometry is here. Queries across the mesh are in `sight` and `pathfinding`.
"""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib import import_module
from itertools import pairwise, product
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from volition.world.navigation.floor import EPSILON, Point, lerp
from volition.world.navigation.grid import Grid

if TYPE_CHECKING:
    from volition.world.navigation import native_mesh

Wall = tuple[float, float, float, float]

NO_EDGE = -1

_WALLS_PER_TILE = 48
_CLEARANCE = 1e-6
"""An agent is this much thinner than its radius, so that it fits a doorway of exactly its width."""


def _native_mesh(
    coordinates: array[float], sides: array[float], starts: array[int], twins: array[int]
) -> native_mesh.NativeMesh | None:
    try:
        module = import_module("volition.world.navigation.native_mesh")
    except ImportError:
        return None
    mesh: native_mesh.NativeMesh = module.NativeMesh(coordinates, sides, starts, twins)
    return mesh


class Walls:
    """A spatial index of the walls at their true size."""

    def __init__(self, walls: Sequence[Wall]) -> None:
        self._tree = shapely.STRtree([shapely.box(x, y, x + w, y + h) for x, y, w, h in walls])

    def __getstate__(self) -> dict[str, Any]:
        return {"_tree": self._tree}

    @cached_property
    def _halves(self) -> native_mesh.NativeMesh | None:
        """Each wall as two triangles, for the C extension. It finds them far sooner than Shapely does."""
        corners = shapely.bounds(self._tree.geometries)[:, [0, 1, 2, 1, 2, 3, 0, 3]]
        starts = array("i", (4 * wall + i for wall in range(len(corners)) for i in (0, 1, 2, 0, 2, 3)))
        no_sides, no_twins = array("d", [0.0]) * (2 * corners.size), array("i", [NO_EDGE]) * len(starts)
        return _native_mesh(array("d", corners.tobytes()), no_sides, starts, no_twins)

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
        middle, radius = lerp(start, end, 0.5), metres / 2 + _CLEARANCE
        if self._halves is not None and not self._halves.triangles_near(middle, radius):
            return True
        line = shapely.linestrings([start, lerp(start, end, 1.0 - _CLEARANCE / metres)])
        return not len(self._tree.query(line, predicate="intersects"))


class NavMesh:
    """A half-edge mesh. Points, triangles and edges are referred to by index.

    Triangle `t` has the edges `3 * t` to `3 * t + 2`, which run anticlockwise. All is kept in flat arrays,
    which the C extension reads in place. Python objects for the points and triangles are made only on demand.
    """

    def __init__(self, size: Point, walls: Sequence[Wall], radius: float) -> None:
        radius = max(radius - _CLEARANCE, _CLEARANCE)
        self._coordinates = array("d")
        self._sides = array("d")  # Four numbers a point: its entry in `corners`, or zeros.
        self._indices: dict[complex, int] = {}
        self.starts = array("i")
        """For each edge, the point that it starts from."""
        self.ends = array("i")
        for part in _free_areas(size, walls, radius):
            triangles = shapely.constrained_delaunay_triangles(part)
            for ring in shapely.get_coordinates(triangles).reshape(-1, 4, 2).tolist():
                self._add(*ring[:3])
            for at, sides in _corners(part):
                first = 4 * self._index_of(at)
                self._sides[first : first + 4] = array("d", sides)
        self._indices.clear()
        self.twins = self._twins()
        """For each edge, the same edge in the triangle on its other side, or `NO_EDGE` along a wall."""
        self.regions = self._regions()
        """For each triangle, the number of the connected part that it is in."""

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name != "native"}

    @cached_property
    def native(self) -> native_mesh.NativeMesh | None:
        """The C extension's view of the mesh, or None where that is not installed."""
        return _native_mesh(self._coordinates, self._sides, self.starts, self.twins)

    @cached_property
    def points(self) -> list[Point]:
        return list(zip(self._coordinates[::2], self._coordinates[1::2], strict=True))

    @cached_property
    def corners(self) -> dict[int, Sequence[float]]:
        """The points that a shortest path can bend around, with the directions of the wall on each side."""
        by_point = np.frombuffer(self._sides).reshape(-1, 4).tolist()
        return {point: sides for point, sides in enumerate(by_point) if any(sides)}

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(shapely.polygons(self._vertices()))

    def _vertices(self) -> Any:
        """Return an array of each triangle's three points."""
        points = np.frombuffer(self._coordinates).reshape(-1, 2)
        return points[np.frombuffer(self.starts, np.intc).reshape(-1, 3)]

    def point(self, index: int) -> Point:
        return self._coordinates[2 * index], self._coordinates[2 * index + 1]

    def triangles_at(self, point: Point) -> list[int]:
        return self.triangles_near(point, 2 * EPSILON)

    def triangles_near(self, point: Point, metres: float) -> list[int]:
        if self.native is not None:
            return self.native.triangles_near(point, metres)
        return sorted(self._tree.query(shapely.points(point), predicate="dwithin", distance=metres).tolist())

    def nearest_in(self, triangles: Sequence[int], point: Point) -> list[Point]:
        """Return the point of each triangle's outline that is nearest to `point`."""
        if self.native is not None:
            return [self.native.nearest_in(triangle, point) for triangle in triangles]
        outlines = ([self.point(each) for each in self.starts[3 * t : 3 * t + 3]] for t in triangles)
        by_edge = ([_nearest_on(*edge, point) for edge in pairwise([*each, each[0]])] for each in outlines)
        return [min(points, key=lambda each: _squared_distance(each, point)) for points in by_edge]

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
        a, b, c = self._vertices().transpose(1, 2, 0)
        sizes, regions = _cross(a, b, c) / 2, np.frombuffer(self.regions, np.intc)
        by_size = np.argsort(sizes, kind="stable")
        largest = dict(zip(regions[by_size].tolist(), by_size.tolist(), strict=True))
        areas = np.bincount(regions, weights=sizes)
        return {region: (float(areas[region]), self._middle_of(each)) for region, each in largest.items()}

    def _middle_of(self, triangle: int) -> Point:
        a, b, c = map(self.point, self.starts[3 * triangle : 3 * triangle + 3])
        return (a[0] + b[0] + c[0]) / 3, (a[1] + b[1] + c[1]) / 3

    def _index_of(self, point: Point) -> int:
        count = len(self._indices)
        number = self._indices.setdefault(complex(round(point[0], 9), round(point[1], 9)), count)
        if number == count:
            self._coordinates.extend(point)
            self._sides.extend((0.0, 0.0, 0.0, 0.0))
        return number

    def _add(self, *points: Any) -> None:
        a, b, c = map(self._index_of, points if _cross(*points) > 0 else points[::-1])
        if len({a, b, c}) == 3:
            self.starts.extend((a, b, c))
            self.ends.extend((b, c, a))

    def _twins(self) -> array[int]:
        starts, ends = np.array(self.starts, np.int64), np.array(self.ends, np.int64)
        count = len(self._coordinates)
        edges, reversed_edges = starts * count + ends, ends * count + starts
        order = np.argsort(edges, kind="stable")
        found = order[np.searchsorted(edges[order], reversed_edges, side="right") - 1]
        return array("i", np.where(edges[found] == reversed_edges, found, NO_EDGE).astype(np.intc).tobytes())

    def _regions(self) -> array[int]:
        regions = array("i", [-1]) * (len(self.starts) // 3)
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


def _nearest_on(a: Point, b: Point, point: Point) -> Point:
    along = (b[0] - a[0], b[1] - a[1])
    share = _dot((point[0] - a[0], point[1] - a[1]), along) / _dot(along, along)
    return a if share <= 0.0 else b if share >= 1.0 else lerp(a, b, share)


def _squared_distance(a: Point, b: Point) -> float:
    gap = (a[0] - b[0], a[1] - b[1])
    return _dot(gap, gap)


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


def _cross(a: Sequence[Any], b: Sequence[Any], c: Sequence[Any]) -> Any:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
