"""What the world asks of any floor, and the floor that has no walls."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Protocol

Point = tuple[float, float]
Route = list[Point]

SLIVER = 1e-9
"""Metres that count as none."""

_SEARCH_STRIDE = 0.05


@dataclass(slots=True, eq=False)
class Goal:
    """Somewhere to get within `reach` of, with no wall between."""

    at: Point
    reach: float
    notes: dict[Any, Any] = field(default_factory=dict)
    """What floors have worked out about it."""


class Standpoint(Protocol):
    """The ways from one place."""

    def reaches(self, goal: Goal) -> bool: ...

    def metres(self, goal: Goal) -> float:
        """The length of the shortest way to the goal itself; infinite when there is none."""

    def route(self, goal: Goal, *, all_the_way: bool = False) -> Route | None:
        """The corners of that way, from here to where the goal comes within reach."""


class Floor(Protocol):
    """The ground as an agent of one radius finds it."""

    def room_near(self, point: Point) -> Point | None:
        """The point itself, or the nearest one beside it where the agent fits."""

    def standpoint(self, point: Point) -> Standpoint: ...


def length(route: Sequence[Point]) -> float:
    return sum(math.dist(a, b) for a, b in pairwise(route))


def between(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def rest_of(route: Sequence[Point], metres: float) -> Route:
    """What is left of a route after so many metres. It starts where the walker then is."""
    for i, (a, b) in enumerate(pairwise(route)):
        if metres < (leg := math.dist(a, b)):
            return [between(a, b, metres / leg), *route[i + 1 :]]
        metres -= leg
    return [route[-1]]


def cut_short(route: Route, goal: Goal, is_clear: Callable[[Point, Point], bool]) -> Route:
    """The route up to its first point that has the goal within reach and in plain view."""
    for i, (a, b) in enumerate(pairwise(route)):
        if (leg := math.dist(a, b)) <= SLIVER:
            continue
        dx, dy = goal.at[0] - a[0], goal.at[1] - a[1]
        along, aside = (
            (dx * (b[0] - a[0]) + dy * (b[1] - a[1])) / leg,
            (dx * (b[1] - a[1]) - dy * (b[0] - a[0])) / leg,
        )
        if abs(aside) > goal.reach:
            continue
        half_chord = math.sqrt(goal.reach - aside) * math.sqrt(goal.reach + aside)
        metres, last = max(along - half_chord, 0.0), min(along + half_chord, leg)
        while metres <= last:
            if is_clear(point := between(a, b, metres / leg), goal.at):
                return route[: i + 1] + ([point] if metres > SLIVER else [])
            metres += max(_SEARCH_STRIDE, goal.reach / 100)
    return route


@dataclass(frozen=True, slots=True)
class OpenFloor:
    """No walls: every way is straight. Without a `size`, it has no edge either."""

    size: Point | None
    radius: float

    def room_near(self, point: Point) -> Point | None:
        if self.size is None:
            return point
        if min(self.size) < 2 * self.radius:
            return None
        x, y = (
            min(max(each, self.radius), end - self.radius) for each, end in zip(point, self.size, strict=True)
        )
        return x, y

    def standpoint(self, point: Point) -> Standpoint:
        return _InTheOpen(self, point)


@dataclass(frozen=True, slots=True)
class _InTheOpen:
    floor: OpenFloor
    at: Point

    def reaches(self, goal: Goal) -> bool:
        if self.floor not in goal.notes:
            near = self.floor.room_near(goal.at)
            goal.notes[self.floor] = (
                near if near and math.dist(near, goal.at) <= goal.reach + SLIVER else None
            )
        return goal.notes[self.floor] is not None

    def metres(self, goal: Goal) -> float:
        return math.dist(self.at, goal.at) if self.reaches(goal) else math.inf

    def route(self, goal: Goal, *, all_the_way: bool = False) -> Route | None:
        if not self.reaches(goal):
            return None
        route = [self.at, goal.notes[self.floor]]
        return route if all_the_way else cut_short(route, goal, lambda a, b: True)
