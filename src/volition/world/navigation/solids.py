"""Paths to solid goals, which an agent uses from beside one of their sides.

A path to a point belongs to `pathfinding`. Here a solid goal becomes several points on its outline.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from volition.world.navigation.floor import Goal, PathQuery, Point, Route
from volition.world.navigation.pathfinding import MeshFloor

_SIDE_METRES = 2.0
"""A side is used from its middle. A longer one is first cut into equal parts of at most this length."""
_MOST_PARTS = 16


class _Outline(NamedTuple):
    """The points from which a solid is used. The corners serve only where no side can be reached."""

    sides: list[Goal]
    corners: list[Goal]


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
    __slots__ = ("_at", "_query")

    def __init__(self, query: PathQuery, at: Point) -> None:
        self._query, self._at = query, at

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
        shortest, nearest = math.inf, None
        for points in _outline(goal):
            for point in sorted(points, key=self._straight_line):
                if self._straight_line(point) >= shortest:
                    break
                if (metres := self._query.metres(point)) < shortest:
                    shortest, nearest = metres, point
            if nearest is not None:
                break
        return shortest, nearest

    def _straight_line(self, point: Goal) -> float:
        return math.dist(self._at, point.at)


def _outline(goal: Goal) -> _Outline:
    if _Outline not in goal.notes:
        assert goal.size is not None
        (x, y), (width, height) = goal.at, goal.size
        xs, ys = (x - width / 2, x + width / 2), (y - height / 2, y + height / 2)
        sides = [(along, edge) for edge in ys for along in _middles(*xs)]
        sides += [(edge, along) for edge in xs for along in _middles(*ys)]
        goal.notes[_Outline] = _Outline(
            sides=[Goal(point, goal.reach) for point in sides],
            corners=[Goal((a, b), goal.reach) for a in xs for b in ys],
        )
    outline: _Outline = goal.notes[_Outline]
    return outline


def _middles(low: float, high: float) -> list[float]:
    parts = min(max(math.ceil((high - low) / _SIDE_METRES - 1e-9), 1), _MOST_PARTS)
    return [low + (high - low) * (i + 0.5) / parts for i in range(parts)]
