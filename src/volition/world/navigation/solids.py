"""Paths to solid goals, which an agent uses from beside one of their sides.

A path to a point belongs to `pathfinding`. Here a solid goal becomes several points on its outline.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

from volition.world.navigation.floor import Goal, PathQuery, Point, Route
from volition.world.navigation.pathfinding import MeshFloor

_SIDE_METRES = 2.0
"""A side is used from its middle. A longer one is first cut into equal parts of at most this length."""
_MOST_PARTS = 16


class FurnishedFloor:
    """A floor whose obstacles include solid items. Only walls block the view, so agents reach over those."""

    def __init__(self, floor: MeshFloor) -> None:
        self._floor = floor
        self.mesh = floor.mesh

    def nearest_walkable(self, point: Point) -> Point | None:
        return self._floor.nearest_walkable(point)

    def query_from(self, point: Point) -> PathQuery:
        return _FurnishedQuery(self._floor.query_from(point), point)


class _FurnishedQuery:
    __slots__ = ("_at", "_nearest", "_query")

    def __init__(self, query: PathQuery, at: Point) -> None:
        self._query, self._at = query, at
        self._nearest: dict[Goal, tuple[float, Goal | None]] = {}

    def reaches(self, goal: Goal) -> bool:
        if goal.size is None:
            return self._query.reaches(goal)
        return any(self._query.reaches(point) for points in _outline(goal) for point in points)

    def metres(self, goal: Goal) -> float:
        if goal.size is None:
            return self._query.metres(goal)
        metres, point = self._nearest_point(goal)
        return math.inf if point is None else metres + math.dist(point.at, goal.at)

    def route(self, goal: Goal, *, all_the_way: bool = False) -> Route | None:
        point = goal if goal.size is None else self._nearest_point(goal)[1]
        return None if point is None else self._query.route(point, all_the_way=all_the_way)

    def _nearest_point(self, goal: Goal) -> tuple[float, Goal | None]:
        """Return the point of the outline with the shortest path, after that path's length."""
        if goal not in self._nearest:
            self._nearest[goal] = self._search_outline(goal)
        return self._nearest[goal]

    def _search_outline(self, goal: Goal) -> tuple[float, Goal | None]:
        shortest, nearest = math.inf, None
        for points in _outline(goal):
            straight_lines = [math.dist(self._at, point.at) for point in points]
            for i in sorted(range(len(points)), key=straight_lines.__getitem__):
                if straight_lines[i] >= shortest:
                    break
                if (metres := self._query.metres(points[i])) < shortest:
                    shortest, nearest = metres, points[i]
            if nearest is not None:
                break
        return shortest, nearest


def _outline(goal: Goal) -> Iterator[list[Goal]]:
    """Yield the points from which a solid is used: its sides and then, if none will do, its corners."""
    for part in ("sides", "corners"):
        if part not in goal.notes:
            goal.notes[part] = [Goal(point, goal.reach) for point in _points_of(goal, part)]
        yield goal.notes[part]


def _points_of(goal: Goal, part: str) -> list[Point]:
    assert goal.size is not None
    (x, y), (width, height) = goal.at, goal.size
    xs, ys = (x - width / 2, x + width / 2), (y - height / 2, y + height / 2)
    if part == "corners":
        return [(a, b) for a in xs for b in ys]
    sides = [(along, edge) for edge in ys for along in _middles(*xs)]
    return sides + [(edge, along) for edge in xs for along in _middles(*ys)]


def _middles(low: float, high: float) -> list[float]:
    parts = min(max(math.ceil((high - low) / _SIDE_METRES - 1e-9), 1), _MOST_PARTS)
    return [low + (high - low) * (i + 0.5) / parts for i in range(parts)]
