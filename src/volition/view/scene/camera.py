"""The overview and the follow cameras. Both frame their subject in the room that the panels leave."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

from panda3d.core import Camera as CameraNode
from panda3d.core import PerspectiveLens, Point2, Point3

from volition.view.models.mesh import Vector
from volition.world.definition.map import Area
from volition.world.navigation.floor import Point

_FOCAL = 1.9
"""In heights of the window."""
_HEADING, _PITCH = -8.0, 43.0


@dataclass
class _Orbit:
    heading: float
    pitch: float
    zoom: float = 1.0
    shift: Point = (0.0, 0.0)


class Camera:
    def __init__(self, root: Any) -> None:
        self._lens = PerspectiveLens()
        self.node = root.attach_new_node(CameraNode("camera", self._lens))
        self.following: str | None = None
        self._follow = _Orbit(-22, 36)
        self._state: list[float] | None = None
        self._size = (1.0, 1.0)
        self.overview()

    def overview(self) -> None:
        """Show the whole map. Asked again, it also undoes any orbit and zoom."""
        if self.following is None:
            self._overview = _Orbit(_HEADING, _PITCH)
        self.following = None

    @property
    def _orbit(self) -> _Orbit:
        return self._overview if self.following is None else self._follow

    def turn(self, heading: float, pitch: float) -> None:
        self._orbit.heading += heading
        self._orbit.pitch = min(max(self._orbit.pitch + pitch, 12), 88)

    def zoom(self, notches: float) -> None:
        nearest = 0.02 if self.following is None else 0.35
        self._orbit.zoom = min(max(self._orbit.zoom * 0.87**notches, nearest), 3.0)

    def pan(self, right: float, down: float) -> None:
        """Drag the floor by so many pixels."""
        if self.following is None and self._state is not None:
            orbit, metres = self._overview, self._state[5] / (_FOCAL * self._size[1])
            across, away = -right * metres, down * metres / math.sin(math.radians(orbit.pitch))
            cos, sin = math.cos(math.radians(orbit.heading)), math.sin(math.radians(orbit.heading))
            x, y = orbit.shift
            orbit.shift = x + across * cos - away * sin, y + across * sin + away * cos

    def update(self, size: Point, room: Area, bounds: Area, subject: Point | None, seconds: float) -> None:
        """`room` is the free part of a window of this `size`. `subject` is where the followed one is."""
        self._size, orbit, focal = size, self._orbit, _FOCAL * size[1]
        if subject is None:
            distance, right, up = _fit(bounds[2:], room[2:], focal)
            x, y = (bounds[i] + bounds[i + 2] / 2 + orbit.shift[i] for i in (0, 1))
            wanted = [x, y, 0.0, orbit.heading, orbit.pitch, distance * orbit.zoom, right, up]
        else:
            wanted = [*subject, 0.9, orbit.heading, orbit.pitch, 6 * focal / min(room[2:]) * orbit.zoom, 0, 0]
        state, ease = self._state or wanted, 1 - math.exp(-9 * seconds)
        state[3] = wanted[3] + (state[3] - wanted[3] + 180) % 360 - 180
        self._state = [old + (new - old) * ease for old, new in zip(state, wanted, strict=True)]

        x, y, z, heading, pitch, distance, right, up = self._state
        self.node.set_pos_hpr(x, y, z, heading, -pitch, 0)
        self.node.set_y(self.node, -distance)
        self._lens.set_film_size(*size)
        self._lens.set_focal_length(focal)
        self._lens.set_near_far(distance * 0.15, distance * 2 + 2 * max(bounds[2:]))
        middle = room[0] + room[2] / 2, room[1] + room[3] / 2
        self._lens.set_film_offset(size[0] / 2 - middle[0] + right, middle[1] - size[1] / 2 + up)

    def pixel(self, point: Vector) -> Point | None:
        """Return a scene point's position in the window, or None if it is out of view."""
        flat = Point2()
        if not self._lens.project(self.node.get_relative_point(self.node.get_parent(), Point3(*point)), flat):
            return None
        return (1 + flat.x) / 2 * self._size[0], (1 - flat.y) / 2 * self._size[1]

    def ray(self, pixel: Point) -> tuple[Vector, Vector]:
        """Return the origin and the direction of the ray through a pixel."""
        near, far, root = Point3(), Point3(), self.node.get_parent()
        on_film = Point2(2 * pixel[0] / self._size[0] - 1, 1 - 2 * pixel[1] / self._size[1])
        self._lens.extrude(on_film, near, far)
        along = root.get_relative_vector(self.node, far - near).normalized()
        return tuple(root.get_relative_point(self.node, near)), tuple(along)


@lru_cache(maxsize=8)
def _fit(plan: Point, room: Point, focal: float) -> Vector:
    """Return the distance at which the map just fills `room`, and its offset from the centre in pixels."""
    heading, pitch = math.radians(_HEADING), math.radians(_PITCH)
    corners = []
    for i, (j, z) in product((-1, 1), ((-1, -0.6), (-1, 2.3), (1, 2.3))):
        x, y = i * (plan[0] / 2 + 0.5), j * (plan[1] / 2 + 0.5)
        across = x * math.cos(heading) + y * math.sin(heading)
        away = y * math.cos(heading) - x * math.sin(heading)
        up, depth = away * math.sin(pitch) + z * math.cos(pitch), away * math.cos(pitch) - z * math.sin(pitch)
        corners.append((across, up, depth))
    distance = 1 - min(depth for *_, depth in corners)
    while True:
        xs, ys = ([each[axis] * focal / (distance + each[2]) for each in corners] for axis in (0, 1))
        if max(xs) - min(xs) <= max(room[0], 50) and max(ys) - min(ys) <= max(room[1], 50):
            return distance, (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2
        distance *= 1.01
