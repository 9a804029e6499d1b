"""The pathfinding interface, helpers for routes, and the floor that has no walls."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Protocol

Point = tuple[float, float]
Route = list[Point]

EPSILON = 1e-9
"""Distances below this many metres count as zero."""

_SEARCH_STRIDE = 0.05


@dataclass(slots=True, eq=False)
class Goal:
    """A point to get within `reach` metres of, with no wall between."""

    at: Point
    reach: float
    notes: dict[Any, Any] = field(default_factory=dict)
    """Each floor's cache of the walkable point nearest to it."""
    size: Point | None = None
    """The width and height of a solid goal. On a floor that has it as an obstacle, `reach` is from a side."""


class PathQuery(Protocol):
    """Answers path queries from one starting point."""

    def reaches(self, goal: Goal) -> bool: ...

    def metres(self, goal: Goal) -> float:
        """Return the length of the shortest path to `goal.at`, or infinity if there is none."""

    def route(self, goal: Goal, *, all_the_way: bool = False) -> Route | None:
        """Return that path's corners up to where the goal is within reach, or None if there is none."""


class Floor(Protocol):
    """The walkable area for an agent of one radius."""

    def nearest_walkable(self, point: Point) -> Point | None:
        """Return `point` or the nearest point where the agent fits; None if there is none close by."""

    def query_from(self, point: Point) -> PathQuery: ...


def route_length(route: Sequence[Point]) -> float:
    return sum(math.dist(a, b) for a, b in pairwise(route))


def lerp(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def remaining_route(route: Sequence[Point], metres: float) -> Route:
    """Return what is left of a route after walking `metres`. It starts at the walker's position."""
    for i, (a, b) in enumerate(pairwise(route)):
        if metres < (leg := math.dist(a, b)):
            return [lerp(a, b, metres / leg), *route[i + 1 :]]
        metres -= leg
    return [route[-1]]


def trim_to_reach(route: Route, goal: Goal, is_clear: Callable[[Point, Point], bool]) -> Route:
    """Return the route up to its first point that has the goal within reach and in line of sight."""
    for i, (a, b) in enumerate(pairwise(route)):
        if (leg := math.dist(a, b)) <= EPSILON:
            continue
        dx, dy = goal.at[0] - a[0], goal.at[1] - a[1]
        along = (dx * (b[0] - a[0]) + dy * (b[1] - a[1])) / leg
        aside = (dx * (b[1] - a[1]) - dy * (b[0] - a[0])) / leg
        if abs(aside) > goal.reach:
            continue
        half_chord = math.sqrt(goal.reach - aside) * math.sqrt(goal.reach + aside)
        metres, last = max(along - half_chord, 0.0), min(along + half_chord, leg)
        while metres <= last:
            if is_clear(point := lerp(a, b, metres / leg), goal.at):
                return route[: i + 1] + ([point] if metres > EPSILON else [])
            metres += max(_SEARCH_STRIDE, goal.reach / 100)
    return route


@dataclass(frozen=True, slots=True)
class OpenFloor:
    """A floor with no walls, so every path is straight. Without a `size`, it has no edges either."""

    size: Point | None
    radius: float

    def nearest_walkable(self, point: Point) -> Point | None:
        if self.size is None:
            return point
        if min(self.size) < 2 * self.radius:
            return None
        x = min(max(point[0], self.radius), self.size[0] - self.radius)
        y = min(max(point[1], self.radius), self.size[1] - self.radius)
        return x, y

    def query_from(self, point: Point) -> PathQuery:
        return _OpenQuery(self, point)


@dataclass(frozen=True, slots=True)
class _OpenQuery:
    floor: OpenFloor
    at: Point

    def reaches(self, goal: Goal) -> bool:
        if self.floor not in goal.notes:
            near = self.floor.nearest_walkable(goal.at)
            in_reach = near and math.dist(near, goal.at) <= goal.reach + EPSILON
            goal.notes[self.floor] = near if in_reach else None
        return goal.notes[self.floor] is not None

    def metres(self, goal: Goal) -> float:
        return math.dist(self.at, goal.at) if self.reaches(goal) else math.inf

    def route(self, goal: Goal, *, all_the_way: bool = False) -> Route | None:
        if not self.reaches(goal):
            return None
        route = [self.at, goal.notes[self.floor]]
        return route if all_the_way else trim_to_reach(route, goal, lambda a, b: True)
