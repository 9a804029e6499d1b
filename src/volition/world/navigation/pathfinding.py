"""Shortest paths across the mesh, from an agent to the spot from which it can use a goal.

A search looks only as far as a horizon, and widens that when the path proves longer: a short trip costs the
same on a map of any size. The search itself is in `corner_search`.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from volition.world.navigation.corner_search import MeshPoint, search_for
from volition.world.navigation.floor import EPSILON, Goal, PathQuery, Point, Route, trim_to_reach
from volition.world.navigation.navmesh import NavMesh, Wall, Walls

_HORIZONS = [32.0 * 2**i for i in range(32)]
_RINGS, _SPOKES = 4, 32
_DIRECTIONS = [
    (math.cos(turn), math.sin(turn)) for turn in (2 * math.pi * i / _SPOKES for i in range(_SPOKES))
]


class MeshFloor:
    def __init__(self, size: Point, plan: Sequence[Wall], walls: Walls, radius: float) -> None:
        self.mesh = NavMesh(size, plan, radius)
        self.walls = walls
        self._radius = radius
        self._diagonal = math.hypot(*size)
        self.horizons = [*takewhile(lambda each: each < self._diagonal / 2, _HORIZONS), math.inf]
        self.search = search_for(self.mesh)

    def nearest_walkable(self, point: Point) -> Point | None:
        spot = self.nearest_point(Goal(point, 2 * self._radius), None)
        return None if spot is None else spot.at

    def query_from(self, point: Point) -> PathQuery:
        return _MeshQuery(self, point)

    def nearest_point(self, goal: Goal, region: int | None) -> MeshPoint | None:
        """Return the walkable point in `region` from which to use the goal, or None if there is none."""
        mesh, regions = self.mesh, self.mesh.regions
        reach = min(goal.reach, self._diagonal)

        def in_region(triangles: list[int]) -> list[int]:
            return [each for each in triangles if region in (None, regions[each])]

        def is_usable(point: Point) -> bool:
            under = mesh.triangles_at(point)
            return bool(under and in_region(under)) and self.walls.is_clear(point, goal.at)

        if in_region(mesh.triangles_at(goal.at)):
            return MeshPoint(goal.at)
        if not (near := in_region(mesh.triangles_near(goal.at, reach + EPSILON))):
            return None
        candidates, distance = mesh.nearest_in(near, goal.at), partial(math.dist, goal.at)
        if is_usable(nearest := min(candidates, key=distance)):
            return MeshPoint(nearest)
        # The nearest floor is behind a wall, so points all round are tried too.
        (x, y), radii = goal.at, [reach * ring / _RINGS for ring in range(1, _RINGS + 1)]
        candidates += [(x + r * cos, y + r * sin) for r in radii for cos, sin in _DIRECTIONS]
        return next(map(MeshPoint, filter(is_usable, sorted(candidates, key=distance))), None)


class _MeshQuery:
    __slots__ = ("_floor", "_place", "_start")

    def __init__(self, floor: MeshFloor, at: Point) -> None:
        self._floor, self._start = floor, MeshPoint(at)
        self._place = floor, floor.mesh.regions[floor.mesh.triangles_at(at)[0]]

    def _approach_point(self, goal: Goal) -> MeshPoint | None:
        if self._place not in goal.notes:
            goal.notes[self._place] = self._floor.nearest_point(goal, self._place[1])
        spot: MeshPoint | None = goal.notes[self._place]
        return spot

    def _horizons_to(self, spot: MeshPoint) -> list[float]:
        horizons = self._floor.horizons
        return horizons[bisect_left(horizons, math.dist(self._start.at, spot.at)) :]

    def reaches(self, goal: Goal) -> bool:
        return self._approach_point(goal) is not None

    def metres(self, goal: Goal) -> float:
        floor, start = self._floor, self._start
        if spot := self._approach_point(goal):
            for horizon in self._horizons_to(spot):
                if (metres := floor.search.metres(start, spot, horizon)) <= horizon:
                    return metres + math.dist(spot.at, goal.at)
        return math.inf

    def route(self, goal: Goal, *, all_the_way: bool = False) -> Route | None:
        floor, start = self._floor, self._start
        if spot := self._approach_point(goal):
            for horizon in self._horizons_to(spot):
                metres, corners = floor.search.path(start, spot, horizon)
                if metres <= horizon and metres < math.inf:
                    route = [start.at, *map(floor.mesh.point, reversed(corners)), spot.at]
                    return route if all_the_way else trim_to_reach(route, goal, floor.walls.is_clear)
        return None
