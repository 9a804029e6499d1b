"""Give each prop its model: a built-in one, one from a file, or the crate."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from panda3d.core import Mat4, NodePath

from volition.errors import UsageError
from volition.faults import fold, suggest
from volition.view.models.catalog import DEFAULT, MODELS, Model, Spot
from volition.view.models.mesh import Mesh, Vector, Vertices
from volition.view.models.model_files import read_model
from volition.view.scene.scene_layout import PropSpec
from volition.world.definition.map import Area
from volition.world.navigation.floor import Point

_FLAT = 0.03
"""Metres. Anything lower can be walked over."""
_OBLONG = 1.1


@dataclass
class Prop:
    """A model placed in the scene."""

    spec: PropSpec
    model: Model
    node: Any
    triangles: Vertices
    """Its shape in the scene's own metres, for its shadow."""
    labelled: bool
    matrix: Vertices
    """From the model's own metres to the scene's."""

    def __post_init__(self) -> None:
        self.low: Vector = tuple(self.triangles.min(axis=(0, 1)).tolist())
        self.high: Vector = tuple(self.triangles.max(axis=(0, 1)).tolist())
        self.footprint = footprint_of(self.triangles)

    @property
    def top(self) -> Vector:
        return *self.spec.at, self.high[2] + 0.3

    def place_of(self, spot: Spot) -> Point:
        x, y, _ = _transformed(np.array([spot.x, spot.y, 0.0]), self.matrix).tolist()
        return x, y


def footprint_of(triangles: Vertices) -> Area:
    """Return the area that a shape takes up in its lowest metre, apart from mats that lie flat."""
    heights = triangles[..., 2] - triangles[..., 2].min()
    is_foot = (heights < 1) & (heights.max(axis=1, keepdims=True) > _FLAT)
    feet = (triangles[is_foot] if is_foot.any() else triangles.reshape(-1, 3))[:, :2]
    return *feet.min(axis=0).tolist(), *np.ptp(feet, axis=0).tolist()


def _transformed(points: Vertices, matrix: Vertices) -> Vertices:
    moved: Vertices = points @ matrix[:3, :3] + matrix[3, :3]
    return moved


def _matrix_of(node: Any) -> Vertices:
    return np.array([list(row) for row in node.get_mat()])


def _turned_to_fit(spec: PropSpec, triangles: Vertices) -> PropSpec:
    """Return the spec with its other facing, if the model would else lie across its item's size."""
    if spec.size is None or spec.crosswise is None:
        return spec
    wide, deep = footprint_of(triangles)[2:]
    across, along = spec.size if spec.facing % 180 else spec.size[::-1]
    is_oblong = max(wide, deep) > _OBLONG * min(wide, deep)
    return (
        spec._replace(facing=spec.crosswise) if is_oblong and (wide - deep) * (across - along) < 0 else spec
    )


def _stretch_to_fill(node: Any, triangles: Vertices, at: Point, size: Point) -> None:
    """Stretch a placed model along the map's axes, so that its footprint is `size`, centred on `at`."""
    x, y, width, height = footprint_of(_transformed(triangles, _matrix_of(node)))
    to_origin = Mat4.translate_mat(-x - width / 2, -y - height / 2, 0)
    stretch = Mat4.scale_mat(size[0] / max(width, _FLAT), size[1] / max(height, _FLAT), 1)
    node.set_mat(node.get_mat() * to_origin * stretch * Mat4.translate_mat(*at, 0))


class PropFactory:
    """Makes each model once. `problems` says why any that was named is shown as a crate."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._made: dict[str, tuple[Model, Any, Vertices] | None] = {}
        self.problems: list[str] = []

    def make(self, spec: PropSpec) -> Prop:
        own = None if spec.model is None else self._model(spec.model, spec.name)
        made = own or self._model(DEFAULT, spec.name)
        assert made is not None
        model, shape, triangles = made
        spec, node = _turned_to_fit(spec, triangles), NodePath("piece")
        shape.copy_to(node)
        node.set_pos_hpr(*spec.at, 0, spec.facing - 90, 0, 0)
        if spec.size is not None:
            _stretch_to_fill(node, triangles, spec.at, spec.size)
        matrix = _matrix_of(node)
        return Prop(spec, model, node, _transformed(triangles, matrix), own is None, matrix)

    def _model(self, name: str, item: str) -> tuple[Model, Any, Vertices] | None:
        if name not in self._made:
            try:
                self._made[name] = self._make(name)
            except UsageError as error:
                self._made[name] = None
                self.problems.append(f"items.{item}.model: {error}")
        return self._made[name]

    def _make(self, name: str) -> tuple[Model, Any, Vertices]:
        if (model := MODELS.get(fold(name))) is not None:
            model.build(m := Mesh())
            return model, m.node(), m.triangles()
        if "." not in name:
            raise UsageError(f"there is no built-in model named {name!r}.{suggest(name, MODELS)}")
        return MODELS[DEFAULT], *read_model(self._folder, name)
