"""A character's body, which eases from pose to pose and from place to place."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from volition.view.models.mesh import Mesh, Vector, set_visible
from volition.view.scene.poses import HIPS, Pose, pose
from volition.world.navigation.floor import Point, Route, remaining_route

_SKINS = ("#f2c29b", "#c98d5e", "#f7d5b8", "#8d5a3b", "#e0a97c")
_HAIRS = ("#4a2c1a", "#1f1d24", "#d9772b", "#1f1d24", "#6b3f23", "#d8dadf", "#e8c35a")
_TROUSERS, _DARK = "#33415c", "#22252e"
_CATCH_UP_SPEED = 3.2
"""Metres a second on its way to a seat or a prop."""


class FigureTarget(NamedTuple):
    """The position and the animation that a figure should ease towards."""

    at: Point
    motion: str = "idle"
    stance: str = "stand"
    z: float = 0.0
    heading: float | None = None
    speed: float = 0.0


class Figure:
    def __init__(self, parent: Any, number: int, shirt: str, shadow: Any) -> None:
        self.root = parent.attach_new_node("figure")
        shadow.instance_to(self.root)
        self._hips = self.root.attach_new_node("hips")
        self.at: Point | None = None
        self._way: Route = []
        """What is left of its way to a target that it has yet to catch up with."""
        self.motion = "idle"
        self.pose, self._heading, self._height = Pose(), 180.0, HIPS
        self._walked, self._time = 0.0, number * 0.7
        skin = _SKINS[number % len(_SKINS)]

        m = Mesh()
        m.lathe((0, 0, -0.06), [(0.21, 0), (0.22, 0.12)], _TROUSERS, sides=8, long=0.72)
        m.lathe((0, 0, 0.06), [(0.235, 0), (0.25, 0.36), (0.13, 0.47)], shirt, sides=8, long=0.72)
        self._chest = _joint(self._hips, m, (0, 0, 0))
        self.head = _joint(self._chest, _head(number, skin), (0, 0, 0.52))
        m = Mesh()
        m.box((0, 0.215, 0.205), (0.26, 0.025, 0.075), skin)
        self._eyelids = _joint(self.head, m, (0, 0, 0))
        self._limbs = []
        for side in (-1, 1):
            arm = _joint(self._chest, _limb(0.075, 0.24, shirt), (side * 0.29, 0, 0.41))
            m = _limb(0.06, 0.2, skin)
            m.ball((0, 0, -0.23), 0.075, skin, 6)
            forearm = _joint(arm, m, (0, 0, -0.23))
            leg = _joint(self._hips, _limb(0.1, 0.32, _TROUSERS), (side * 0.11, 0, 0))
            m = _limb(0.085, 0.26, _TROUSERS)
            m.cushion((0, 0.04, -0.34), (0.17, 0.29, 0.11), "#f7f8fa", 0.04)
            self._limbs.append((arm, forearm, leg, _joint(leg, m, (0, 0, -0.3))))
        self._accessories = {
            "eat": _joint(self._limbs[1][1], _apple(), (0, 0.03, -0.33)),
            "read": _joint(self._chest, _book(), (0, 0.4, 0.2)),
            "wash": _joint(self.root, _foam(), (0, 0, 0)),
            "rest": _joint(self.root, _snores(), (0, 0, 0)),
        }
        self._accessories["rest"].set_billboard_point_eye()
        self._accessories["rest"].set_light_off()

    def follow(self, target: FigureTarget, seconds: float, find_way: Callable[[Point, Point], Route]) -> None:
        """Ease towards `target` for `seconds` of game time, by the route that `find_way` gives."""
        before, snap = self.at or target.at, self.at is None or seconds < 0
        gap = math.dist(before, target.at)
        most = max(_CATCH_UP_SPEED, 1.5 * target.speed) * seconds
        if snap or gap <= most + 1e-9 or gap > 12:
            self._way = [target.at]
        elif self._way[-1] == target.at:
            self._way = remaining_route(self._way, most)
        else:
            self._way = remaining_route(find_way(before, target.at), most)
        self.at, arrived = self._way[0], len(self._way) == 1
        moved = math.dist(before, self.at)
        ease = 1.0 if snap else 1 - math.exp(-14 * seconds)
        if not arrived:
            target = FigureTarget(target.at, "walk")
        self._walked = self._walked + moved
        self._time = self._time + abs(seconds)
        self.motion = target.motion

        heading = target.heading
        if heading is None:
            heading = heading_to(before, self.at) if moved > 1e-6 else self._heading
        self._heading += ((heading - self._heading + 180) % 360 - 180) * ease
        height = target.z + HIPS if target.stance == "stand" else target.z
        self._height += (height - self._height) * ease
        wanted = pose(target.motion, target.stance, self._walked if target.motion == "walk" else self._time)
        self.pose = Pose(*(old + (new - old) * ease for old, new in zip(self.pose, wanted, strict=True)))
        self._place(self.at, self.pose)

    def _place(self, at: Point, p: Pose) -> None:
        self.root.set_pos(*at, 0)
        self._hips.set_pos_hpr(0, 0, self._height + p.hop, self._heading, p.tilt, 0)
        self._chest.set_hpr(p.twist, -p.bow, 0)
        self.head.set_p(-p.nod)
        sides = (
            (p.left_arm, p.spread, p.left_elbow, p.left_leg, p.left_knee),
            (p.right_arm, -p.spread, p.right_elbow, p.right_leg, p.right_knee),
        )
        for (arm, forearm, leg, shin), angles in zip(self._limbs, sides, strict=True):
            swing, out, elbow, step, knee = angles
            arm.set_hpr(0, swing, out)
            forearm.set_p(elbow)
            leg.set_p(step)
            shin.set_p(-knee)
        for motion, accessory in self._accessories.items():
            set_visible(accessory, motion == self.motion)
        set_visible(self._eyelids, self.motion in ("rest", "dead"))
        if self.motion in ("wash", "rest"):
            accessory = self._accessories[self.motion]
            accessory.set_pos(self.head.get_pos(self.root) + (0, 0, 0.06 * math.sin(self._time * 3)))  # noqa: RUF005
            accessory.set_h(self._time * 70 if self.motion == "wash" else 0)

    def top(self) -> Vector:
        """Return the point just above its head."""
        x, y, z = self.head.get_pos(self.root.get_parent())
        return x, y, z + 0.62


def heading_to(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0])) - 90


def _joint(parent: Any, mesh: Mesh, at: Vector) -> Any:
    node = mesh.node()
    node.reparent_to(parent)
    node.set_pos(*at)
    return node


def _limb(radius: float, length: float, colour: str) -> Mesh:
    m = Mesh()
    m.lathe((0, 0, 0), [(radius * 0.9, -length), (radius, 0), (radius * 0.5, 0.05)], colour, sides=6)
    return m


def _head(number: int, skin: str) -> Mesh:
    m, hair = Mesh(), _HAIRS[number % len(_HAIRS)]
    m.cushion((0, 0, 0), (0.44, 0.42, 0.44), skin, 0.08)
    m.cushion((0, -0.01, 0.33), (0.49, 0.48, 0.19), hair, 0.09)
    long = number % 2 == 0
    m.cushion((0, -0.13, -0.04 if long else 0.14), (0.5, 0.25, 0.46 if long else 0.28), hair, 0.06)
    if number % 4 == 2:
        m.ball((0, -0.16, 0.56), 0.12, hair)
    for x in (-0.09, 0.09):
        m.box((x, 0.21, 0.18), (0.055, 0.02, 0.085), _DARK)
    m.face(
        [(0.07, 0.215, 0.135), (0.035, 0.215, 0.085), (-0.035, 0.215, 0.085), (-0.07, 0.215, 0.135)],
        "#a8382f",
    )
    return m


def _apple() -> Mesh:
    m = Mesh()
    m.ball((0, 0, 0), 0.1, "#e0332b")
    return m


def _book() -> Mesh:
    m = Mesh()
    m.box((0, 0, 0), (0.42, 0.05, 0.28), "#c8403f", top="#ffffff", lean=0.12)
    return m


def _foam() -> Mesh:
    m = Mesh()
    for i in range(8):
        at = (0.42 * math.cos(i * 2.4), 0.42 * math.sin(i * 2.4), i * 0.11 - 0.3)
        m.ball(at, 0.06 + i % 3 * 0.02, "#c9efff", 6)
    return m


def _snores() -> Mesh:
    m = Mesh()
    for x, z, size in ((0.4, 0.25, 0.14), (0.62, 0.4, 0.2)):
        corners = [(x, 0, z + size), (x + size, 0, z + size), (x, 0, z), (x + size, 0, z)]
        for i in range(3):
            m.rod(corners[i], corners[i + 1], 0.025, "#3d56c9", 4)
    return m
