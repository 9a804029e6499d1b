"""Shortest paths across the mesh.

A shortest path is straight except where it bends around a corner, so the search runs from corner to
corner along lines of sight, and its result needs no smoothing. It looks only as far as a horizon, and
widens that when the path proves longer: a short trip costs the same on a map of any size.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from volition.world.navigation.floor import EPSILON, Goal, PathQuery, Point, Route, trim_to_reach
from volition.world.navigation.navmesh import NavMesh, Wall, Walls
from volition.world.navigation.sight import Visibility, is_tangent, visible_from

_FIRST_HORIZON = 32.0
_RINGS, _SPOKES = 4, 32


@dataclass(slots=True)
class _MeshPoint:
    """A point on the mesh, with the corners that it sees within each horizon."""

    at: Point
    triangles: Sequence[int]
    corners: dict[float, dict[int, float]] = field(default_factory=dict)


class MeshFloor:
    def __init__(self, size: Point, plan: Sequence[Wall], walls: Walls, radius: float) -> None:
        self.mesh = NavMesh(size, plan, radius)
        self.walls = walls
        self._radius = radius
        self._diagonal = math.hypot(*size)
        self._links: dict[tuple[int, float], list[tuple[int, float]]] = {}

    def nearest_walkable(self, point: Point) -> Point | None:
        spot = self._nearest_point(Goal(point, 2 * self._radius), None)
        return None if spot is None else spot.at

    def query_from(self, point: Point) -> PathQuery:
        return _MeshQuery(self, point)

    def horizons(self, at_least: float) -> Iterator[float]:
        horizon = _FIRST_HORIZON
        while horizon < self._diagonal / 2:
            if horizon >= at_least:
                yield horizon
            horizon *= 2
        yield math.inf

    def links(self, corner: int, horizon: float) -> list[tuple[int, float]]:
        """Return `(corner, metres)` for each corner that a shortest path can go to from this one."""
        if (corner, horizon) not in self._links:
            mesh = self.mesh
            x, y = at = mesh.points[corner]
            self._links[corner, horizon] = [
                (other, metres)
                for other, metres in visible_from(mesh, at, mesh.triangles_at(at), horizon).corners.items()
                if other != corner
                and is_tangent(mesh.corners[corner], mesh.points[other][0] - x, mesh.points[other][1] - y)
            ]
        return self._links[corner, horizon]

    def approach_point(self, goal: Goal, region: int) -> _MeshPoint | None:
        """Return the walkable point in `region` from which to use the goal, or None if there is none."""
        if (self, region) not in goal.notes:
            goal.notes[self, region] = self._nearest_point(goal, region)
        spot: _MeshPoint | None = goal.notes[self, region]
        return spot

    def _nearest_point(self, goal: Goal, region: int | None) -> _MeshPoint | None:
        mesh = self.mesh
        (x, y) = goal.at
        reach = min(goal.reach, self._diagonal)

        def in_region(triangles: list[int]) -> list[int]:
            return [each for each in triangles if region in (None, mesh.regions[each])]

        if under := in_region(mesh.triangles_at(goal.at)):
            return _MeshPoint(goal.at, under)
        if not (near := in_region(mesh.triangles_near(goal.at, reach + EPSILON))):
            return None
        # The nearest floor may be behind a wall, so points all round are tried too.
        turns = [2 * math.pi * i / _SPOKES for i in range(_SPOKES)]
        radii = [reach * ring / _RINGS for ring in range(1, _RINGS + 1)]
        around = [(x + r * math.cos(turn), y + r * math.sin(turn)) for r in radii for turn in turns]
        candidates = [*mesh.nearest_in(near, goal.at), *around]
        for point in sorted(candidates, key=lambda each: math.dist(each, goal.at)):
            if (under := in_region(mesh.triangles_at(point))) and self.walls.is_clear(point, goal.at):
                return _MeshPoint(point, under)
        return None


class _PathSearch:
    """Dijkstra's search from one point, resumed only as far as each query needs. With `toward`, A*."""

    def __init__(
        self, floor: MeshFloor, sight: Visibility, horizon: float, toward: Point | None = None
    ) -> None:
        self._floor, self.sight, self._horizon, self._toward = floor, sight, horizon, toward
        self._metres = dict(sight.corners)
        self._came_from: dict[int, int] = {}
        self._settled: set[int] = set()
        self._heap = sorted(
            (metres + self._heuristic(corner), corner) for corner, metres in self._metres.items()
        )

    def _heuristic(self, corner: int) -> float:
        return 0.0 if self._toward is None else math.dist(self._floor.mesh.points[corner], self._toward)

    def find(self, spot: _MeshPoint) -> tuple[float, int | None]:
        """Return the distance to `spot`, exact if within the horizon, and the path's last corner."""
        if self.sight.sees(spot.at, spot.triangles):
            return math.dist(self.sight.at, spot.at), None
        horizon, heap, known, settled = self._horizon, self._heap, self._metres, self._settled
        if horizon not in spot.corners:
            spot.corners[horizon] = visible_from(self._floor.mesh, spot.at, spot.triangles, horizon).corners
        ends = spot.corners[horizon]
        found = ((known[corner] + metres, corner) for corner, metres in ends.items() if corner in settled)
        best, last = min(found, default=(math.inf, None))
        while heap and heap[0][0] < best and heap[0][0] <= horizon:
            corner = heapq.heappop(heap)[1]
            if corner in settled:
                continue
            settled.add(corner)
            so_far = known[corner]
            if corner in ends and so_far + ends[corner] < best:
                best, last = so_far + ends[corner], corner
            for other, metres in self._floor.links(corner, horizon):
                if so_far + metres < known.get(other, math.inf) and other not in settled:
                    known[other], self._came_from[other] = so_far + metres, corner
                    heapq.heappush(heap, (so_far + metres + self._heuristic(other), other))
        return best, last

    def corners_to(self, last: int | None) -> Route:
        route = []
        while last is not None:
            route.append(self._floor.mesh.points[last])
            last = self._came_from.get(last)
        return route[::-1]


class _MeshQuery:
    def __init__(self, floor: MeshFloor, at: Point) -> None:
        self._floor, self._at = floor, at
        self._triangles = floor.mesh.triangles_at(at)
        self._region = floor.mesh.regions[self._triangles[0]]
        self._searches: dict[float, _PathSearch] = {}

    def _search(self, horizon: float) -> _PathSearch:
        if horizon not in self._searches:
            sight = visible_from(self._floor.mesh, self._at, self._triangles, horizon)
            self._searches[horizon] = _PathSearch(self._floor, sight, horizon)
        return self._searches[horizon]

    def reaches(self, goal: Goal) -> bool:
        return self._floor.approach_point(goal, self._region) is not None

    def metres(self, goal: Goal) -> float:
        if spot := self._floor.approach_point(goal, self._region):
            for horizon in self._floor.horizons(math.dist(self._at, spot.at)):
                if (metres := self._search(horizon).find(spot)[0]) <= horizon:
                    return metres + math.dist(spot.at, goal.at)
        return math.inf

    def route(self, goal: Goal, *, all_the_way: bool = False) -> Route | None:
        if spot := self._floor.approach_point(goal, self._region):
            for horizon in self._floor.horizons(math.dist(self._at, spot.at)):
                search = _PathSearch(self._floor, self._search(horizon).sight, horizon, spot.at)
                metres, last = search.find(spot)
                if metres <= horizon and metres < math.inf:
                    route = [self._at, *search.corners_to(last), spot.at]
                    return route if all_the_way else trim_to_reach(route, goal, self._floor.walls.is_clear)
        return None
