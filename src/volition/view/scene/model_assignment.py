"""Give each prop its model: a built-in one, one from a file, or the crate."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from panda3d.core import NodePath

from volition.errors import UsageError
from volition.faults import fold, suggest
from volition.view.models.catalog import DEFAULT, MODELS, Model, Spot
from volition.view.models.mesh import Mesh, Vector, Vertices
from volition.view.models.model_files import read_model
from volition.view.scene.scene_layout import PropSpec
from volition.world.definition.map import Area
from volition.world.navigation.floor import Point


@dataclass
class Prop:
    """A model placed in the scene."""

    spec: PropSpec
    model: Model
    node: Any
    triangles: Vertices
    """Its shape in the scene's own metres, for its shadow."""
    labelled: bool

    def __post_init__(self) -> None:
        self.low: Vector = tuple(self.triangles.min(axis=(0, 1)).tolist())
        self.high: Vector = tuple(self.triangles.max(axis=(0, 1)).tolist())
        feet = self.triangles[self.triangles[..., 2] < self.low[2] + 1][:, :2]
        self.footprint: Area = (*feet.min(axis=0).tolist(), *np.ptp(feet, axis=0).tolist())

    @property
    def top(self) -> Vector:
        return *self.spec.at, self.high[2] + 0.3

    def place_of(self, spot: Spot) -> Point:
        angle = math.radians(self.spec.facing - 90)
        (x, y) = self.spec.at
        cos = math.cos(angle)
        sin = math.sin(angle)
        return x + spot.x * cos - spot.y * sin, y + spot.x * sin + spot.y * cos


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
        node = NodePath("piece")
        shape.copy_to(node)
        node.set_pos_hpr(*spec.at, 0, spec.facing - 90, 0, 0)
        matrix = np.array([list(row) for row in node.get_mat()])
        return Prop(spec, model, node, triangles @ matrix[:3, :3] + matrix[3, :3], own is None)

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
