"""Line of sight on the navigation mesh, found by spreading a view cone from triangle to triangle."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from volition.world.navigation.floor import EPSILON, Point
from volition.world.navigation.navmesh import NO_EDGE, NavMesh

Cone = tuple[float, float, float, float]
"""Unit vectors along its right edge and its left edge."""

_ALL_ROUND: Cone = (0.0, 0.0, 0.0, 0.0)


class Visibility(NamedTuple):
    at: Point
    corners: dict[int, float]
    """The metres to each corner in view that a straight line from here can bend around."""
    cones: dict[int, list[Cone]]
    """The parts in view of each triangle."""

    def sees(self, point: Point, triangles: Sequence[int]) -> bool:
        dx, dy = point[0] - self.at[0], point[1] - self.at[1]
        for triangle in triangles:
            for rx, ry, lx, ly in self.cones.get(triangle, ()):
                if rx * dy - ry * dx >= -EPSILON and dx * ly - dy * lx >= -EPSILON:
                    return True
        return False


def is_tangent(sides: Sequence[float], dx: float, dy: float) -> bool:
    """Return whether a line in the direction `(dx, dy)` has all of a corner's wall on one side."""
    one, other = dx * sides[1] - dy * sides[0], dx * sides[3] - dy * sides[2]
    return one * other >= 0.0 or abs(one) <= 1e-7 or abs(other) <= 1e-7


def visible_from(mesh: NavMesh, at: Point, triangles: Sequence[int], horizon: float) -> Visibility:
    """Return what is visible from `at`, which lies in `triangles`, out to at least `horizon` metres."""
    points, starts, ends, twins, (x, y) = mesh.points, mesh.starts, mesh.ends, mesh.twins, at
    cones = {triangle: [_ALL_ROUND] for triangle in triangles}
    seen: set[int] = set()
    edges = []  # Each with the cone that passes through it. It starts on the right, and ends on the left.
    for triangle in triangles:
        for edge in range(3 * triangle, 3 * triangle + 3):
            right, left = starts[edge], ends[edge]
            seen.add(right)
            rx, ry = points[right][0] - x, points[right][1] - y
            lx, ly = points[left][0] - x, points[left][1] - y
            if rx * ly - ry * lx > EPSILON * math.hypot(lx - rx, ly - ry):
                to_right, to_left = math.hypot(rx, ry), math.hypot(lx, ly)
                edges.append((edge, rx / to_right, ry / to_right, lx / to_left, ly / to_left))

    while edges:
        edge, rx, ry, lx, ly = edges.pop()
        if (twin := twins[edge]) == NO_EDGE:
            continue
        triangle = twin // 3
        right_edge, left_edge = 3 * triangle + (twin + 1) % 3, 3 * triangle + (twin + 2) % 3
        far = ends[right_edge]
        dx, dy = points[far][0] - x, points[far][1] - y
        metres = math.hypot(dx, dy)
        if metres > horizon and _metres_to_edge(at, points[starts[edge]], points[ends[edge]]) > horizon:
            continue
        cones.setdefault(triangle, []).append((rx, ry, lx, ly))
        past_right, past_left = rx * dy - ry * dx, dx * ly - dy * lx
        if past_right >= -EPSILON and past_left >= -EPSILON:
            seen.add(far)
        if past_right > EPSILON and past_left > EPSILON:
            edges.append((right_edge, rx, ry, dx / metres, dy / metres))
            edges.append((left_edge, dx / metres, dy / metres, lx, ly))
        elif past_right > EPSILON:
            edges.append((right_edge, rx, ry, lx, ly))
        elif past_left > EPSILON:
            edges.append((left_edge, rx, ry, lx, ly))

    corners = {}
    for number in sorted(seen):
        dx, dy = points[number][0] - x, points[number][1] - y
        if number in mesh.corners and is_tangent(mesh.corners[number], dx, dy):
            corners[number] = math.hypot(dx, dy)
    return Visibility(at, corners, cones)


def _metres_to_edge(point: Point, a: Point, b: Point) -> float:
    ex, ey, dx, dy = b[0] - a[0], b[1] - a[1], point[0] - a[0], point[1] - a[1]
    share = min(max((dx * ex + dy * ey) / (ex * ex + ey * ey), 0.0), 1.0)
    return math.hypot(dx - share * ex, dy - share * ey)
