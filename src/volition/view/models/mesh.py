"""Build low-poly models from boxes, rods and balls. Lengths are metres, and z is up."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from panda3d.core import Geom, GeomNode, GeomTriangles, GeomVertexData, GeomVertexFormat, NodePath

from volition.view.theme import rgb

Vector = tuple[float, float, float]
Vertices = NDArray[np.float64]

_VERTEX = np.dtype([("at", "f4", 3), ("normal", "f4", 3), ("colour", "u1", 4), ("uv", "f4", 2)])


class Mesh:
    """Flat-shaded triangles, each of one colour."""

    def __init__(self) -> None:
        self._corners: list[Vector] = []
        self._colours: list[Vector] = []

    def face(self, corners: Sequence[Vector], colour: str) -> None:
        """A convex polygon, anticlockwise as seen from outside."""
        for second, third in pairwise(corners[1:]):
            self._corners += (corners[0], second, third)
            self._colours.append(rgb(colour))

    def patch(self, x0: float, y0: float, x1: float, y1: float, z: float, colour: str) -> None:
        self.face([(x0, y0, z), (x1, y0, z), (x1, y1, z), (x0, y1, z)], colour)

    def disc(self, at: Vector, radius: float, colour: str, sides: int = 10) -> None:
        self.face(_ring(at, radius, radius, sides), colour)

    def hoop(self, at: Vector, inner: float, outer: float, colour: str, sides: int = 24) -> None:
        self._join(_ring(at, outer, outer, sides), _ring(at, inner, inner, sides), colour)

    def box(self, at: Vector, size: Vector, colour: str, *, top: str = "", lean: float = 0.0) -> None:
        """`at` is the middle of its base. `lean` shifts its top along y."""
        (x, y, z), (width, depth, height) = at, size
        corners = [(x + i * width / 2, y + j * depth / 2) for i, j in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
        base = [(a, b, z) for a, b in corners]
        self.loft([base, [(a, b + lean, z + height) for a, b in corners]], colour, top)

    def cushion(self, at: Vector, size: Vector, colour: str, soft: float = 0.05) -> None:
        """A box with its upright and upper edges cut."""
        (x, y, z), (width, depth, height) = at, size

        def level(inset: float, up: float) -> list[Vector]:
            a, b = width / 2 - inset, depth / 2 - inset
            cut = min(soft, a * 0.9, b * 0.9)
            half = [(a - cut, -b), (a, cut - b), (a, b - cut), (a - cut, b)]
            return [(x + side * i, y + side * j, z + up) for side in (1, -1) for i, j in half]

        self.loft([level(0, 0), level(0, height - soft), level(soft, height)], colour)

    def lathe(
        self,
        at: Vector,
        profile: Sequence[tuple[float, float]],
        colour: str,
        *,
        top: str = "",
        sides: int = 10,
        long: float = 1.0,
    ) -> None:
        """A turned shape through each `(radius, height)`. `long` stretches it along y."""
        x, y, z = at
        self.loft([_ring((x, y, z + up), r, r * long, sides) for r, up in profile], colour, top)

    def drum(self, at: Vector, radius: float, height: float, colour: str, *, top: str = "") -> None:
        self.lathe(at, [(radius, 0), (radius, height)], colour, top=top)

    def ball(self, middle: Vector, radius: float, colour: str, sides: int = 7) -> None:
        profile = ((0.4, -0.92), (0.95, -0.35), (0.95, 0.35), (0.4, 0.92))
        self.lathe(middle, [(r * radius, up * radius) for r, up in profile], colour, sides=sides)

    def rod(self, start: Vector, end: Vector, radius: float, colour: str, sides: int = 5) -> None:
        along = np.subtract(end, start)
        across = np.cross(along, (0.0, 1.0, 0.0) if abs(along[1]) < 0.9 * math.hypot(*along) else (1.0, 0, 0))
        axes = [each * radius / math.hypot(*each) for each in (across, np.cross(along, across))]
        rim = [a * axes[0] + b * axes[1] for a, b, _ in _ring((0, 0, 0), 1, 1, sides)]
        self.loft([[tuple(point + each) for each in rim] for point in (start, end)], colour)

    def loft(self, rings: Sequence[Sequence[Vector]], colour: str, top: str = "") -> None:
        """A closed skin over rings, from the lowest up."""
        for lower, upper in pairwise(rings):
            self._join(lower, upper, colour)
        self.face(rings[-1], top or colour)
        self.face(rings[0][::-1], colour)

    def _join(self, lower: Sequence[Vector], upper: Sequence[Vector], colour: str) -> None:
        for i in range(len(lower)):
            self.face([lower[i - 1], lower[i], upper[i], upper[i - 1]], colour)

    def triangles(self) -> Vertices:
        return np.array(self._corners, dtype=float).reshape(-1, 3, 3)

    def node(self, mapped: tuple[float, float, float, float] = (0, 0, 1, 1)) -> Any:
        """`mapped` is the area of the floor, as `(x, y, width, height)`, that a texture covers."""
        triangles = self.triangles()
        normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
        vertices = np.zeros(triangles.shape[:2], _VERTEX)
        vertices["at"], vertices["normal"], vertices["colour"] = triangles, normals[:, None], 255
        vertices["colour"][..., :3] = np.array(self._colours).reshape(-1, 1, 3) * 255
        vertices["uv"] = (triangles[..., :2] - mapped[:2]) / mapped[2:]
        node = GeomNode("mesh")
        if vertices.size:
            data = GeomVertexData("mesh", GeomVertexFormat.get_v3n3c4t2(), Geom.UH_static)
            data.modify_array_handle(0).copy_data_from(vertices.tobytes())
            faces, geom = GeomTriangles(Geom.UH_static), Geom(data)
            faces.add_next_vertices(vertices.size)
            geom.add_primitive(faces)
            node.add_geom(geom)
        return NodePath(node)


def set_visible(node: Any, visible: bool) -> None:
    if visible:
        node.show()
    else:
        node.hide()


def _ring(at: Vector, wide: float, long: float, sides: int) -> list[Vector]:
    angles = ((i + 0.5) * math.tau / sides for i in range(sides))
    return [(at[0] + wide * math.sin(a), at[1] - long * math.cos(a), at[2]) for a in angles]
