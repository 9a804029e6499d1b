"""Read a user's model file, and stand it on the origin. Its plain parts are shaded like the built-in ones."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import numpy as np
from panda3d import core

from volition.errors import UsageError
from volition.view.models.mesh import Mesh, Vertices

_Y_UP = (".obj", ".gltf", ".glb", ".fbx", ".dae")


def read_model(folder: Path, name: str) -> tuple[Any, Vertices]:
    """Return a model file's node and triangles. Raise `UsageError` if it is missing or unreadable."""
    path = folder / name.replace("\\", "/")
    holder = core.NodePath("model")
    if not os.path.isfile(path):  # noqa: PTH113 (this one never raises)
        raise UsageError(f"there is no file {name!r} in the scenario's folder.")
    options = core.LoaderOptions(core.LoaderOptions.LF_no_cache)
    loaded = core.Loader.get_global_ptr().load_sync(core.Filename.from_os_specific(str(path)), options)
    model = holder.attach_new_node("placed")
    if loaded is not None:
        model.attach_new_node(loaded)
    model.set_hpr(180, 90 if path.suffix.lower() in _Y_UP else 0, 0)
    unreadable = UsageError(f"{name!r} cannot be read as a model. Export it as .glb, .obj, .egg or .bam.")
    if (bounds := holder.get_tight_bounds()) is None:
        raise unreadable
    low, high = bounds
    size = max(*(high - low), 1e-9)
    scale = 1.0 if 0.2 <= size <= 6 else 1.2 / size  # Then its unit is not the metre.
    model.set_scale(scale)
    model.set_pos(core.Vec3((low.x + high.x) / 2, (low.y + high.y) / 2, low.z) * -scale)

    plain, whole, result = Mesh(), Mesh(), core.NodePath("model")
    for part in holder.find_all_matches("**/+GeomNode"):
        for i, geom in enumerate(part.node().get_geoms()):
            state = part.get_net_state().compose(part.node().get_geom_state(i))
            textured = state.has_attrib(core.TextureAttrib)
            _add_faces(geom, state, part.get_mat(holder), [whole] if textured else [whole, plain])
            if textured:
                kept = core.GeomNode("textured")
                kept.add_geom(geom.make_copy(), state.remove_attrib(core.MaterialAttrib))
                result.attach_new_node(kept).set_transform(part.get_transform(holder))
    plain.node().reparent_to(result)
    if not (triangles := whole.triangles()).size or not np.isfinite(triangles).all():
        raise unreadable
    return result, triangles


def _add_faces(geom: Any, state: Any, matrix: Any, meshes: list[Mesh]) -> None:
    if geom.get_primitive_type() != core.Geom.PT_polygons:
        return
    points, tints = (core.GeomVertexReader(geom.get_vertex_data(), each) for each in ("vertex", "color"))
    own = _colour_of(state)
    for faces in geom.decompose().get_primitives():
        rows = list(faces.get_vertex_list())
        for first in range(0, len(rows), 3):
            corners, colour = [], own
            for row in rows[first : first + 3]:
                points.set_row(row)
                corners.append(tuple(matrix.xform_point(points.get_data3())))
            if tints.has_column():
                tints.set_row(rows[first])
                colour = tints.get_data4()
            text = "#" + "".join(f"{round(255 * min(1, max(0, colour[i]))):02x}" for i in range(3))
            for mesh in meshes:
                mesh.face(corners, text)


def _colour_of(state: Any) -> Any:
    flat, lit = state.get_attrib(core.ColorAttrib), state.get_attrib(core.MaterialAttrib)
    if lit is not None and (material := lit.get_material()) is not None:
        return material.base_color if material.has_base_color() else material.diffuse
    return flat.color if flat is not None and flat.color_type == core.ColorAttrib.T_flat else (0.8, 0.8, 0.8)
