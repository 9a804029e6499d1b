"""Turn the curves that were drawn in Unity or Godot into `keyframes`."""

from __future__ import annotations

import logging
import math
import os
import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from volition import limits
from volition.errors import FileError
from volition.files.engine_curves.curve_names import AliasedDict, unique_names
from volition.files.engine_curves.engine_curve import (
    EngineCurve,
    FoundCurves,
    hermite_points,
    round_digits,
    y_range,
)
from volition.files.engine_curves.from_godot import is_godot, read_godot
from volition.files.engine_curves.from_unity import is_unity, read_unity
from volition.files.syntax.disk import PathLike, read_bytes, read_start
from volition.files.syntax.encoding import decode_text
from volition.formulas.builtin_curves import Keyframes

_SLACK = 1e-5
"""How far outside 0..1 is put down to rounding."""

_log = logging.getLogger("volition")


@dataclass(frozen=True)
class ImportedCurve:
    """One curve of a Unity or Godot file."""

    curve: Keyframes
    line: int
    error: float
    """The most by which it differs from the drawing, for weighted keys. Otherwise 0."""
    notes: tuple[str, ...]
    """Sentences on each way in which it will not act as it did in the engine."""

    def to_dict(self) -> dict[str, Any]:
        """Return the keys that give this curve in a brain file."""
        return {"curve": "keyframes", "points": [list(point) for point in self.curve.points]}


def import_curves(path: PathLike, *, fit: bool = False) -> AliasedDict[ImportedCurve]:
    """Return a Unity or Godot file's curves by name. `fit` scales those drawn outside 0..1 into it.

    A preset, or a curve whose owner shares its name, can also be looked up by its position in the file, as
    in `Easing.m_Presets[0].m_Curve` or `Eye.falloff#2`.
    Raises `FileError` if the file cannot be read, or has no curve.
    """
    file = os.fspath(path)
    drawings, skipped = _read(file)
    skipped += [f"The curve {drawn.names.usual!r} has no keys." for drawn in drawings if not drawn.keys]
    drawings = [drawn for drawn in drawings if drawn.keys]
    curves: AliasedDict[ImportedCurve] = AliasedDict()
    for drawn, (name, alias) in zip(drawings, unique_names([each.names for each in drawings]), strict=True):
        curves[name] = _convert(file, drawn, fit)
        if alias != name:
            curves.aliases[alias] = name
    if not curves:
        message = "there is no curve to import: no Unity AnimationCurve or Godot Curve with keys."
        raise FileError.at(file, " ".join([message, *skipped]))
    for sentence in skipped:
        _log.warning("%s: %s", file, sentence)
    return curves


def _read(file: str) -> FoundCurves:
    data = read_bytes(file, limits.ENGINE_FILE_BYTES)
    if data.startswith((b"RSRC", b"RSCC", b"GDPC")):
        raise FileError.at(file, "this is a binary Godot file. In Godot, save it as .tres or .tscn.")
    if "\0" in read_start(file, 4096):
        raise FileError.at(
            file,
            "this is a binary file, not a text asset. In Unity, set Project Settings > Editor > "
            "Asset Serialization to Force Text, and save it again.",
        )
    text = decode_text(file, data)
    if text.startswith("version https://git-lfs"):
        raise FileError.at(file, "this is only a Git LFS pointer. Run `git lfs pull` to get the file.")
    if conflict := re.search(r"^<{7} (?=.*?^>{7} )", text, re.MULTILINE | re.DOTALL):
        line = text.count("\n", 0, conflict.start()) + 1
        raise FileError.at(file, "there is a merge conflict here. Resolve it first.", line)
    if not text.startswith("%YAML") and is_godot(text):
        return read_godot(file, text)
    if is_unity(text):
        return read_unity(file, text)
    raise FileError.at(
        file,
        "there is no curve to import: this is neither a Unity text file (.asset, .prefab, .unity) "
        "nor a Godot one (.tres, .tscn).",
    )


def _convert(file: str, drawn: EngineCurve, fit: bool) -> ImportedCurve:
    for a, b in pairwise(drawn.keys):
        if b.x < a.x:
            message = f"in {drawn.names.usual!r}, x {b.x:g} comes after x {a.x:g}. Put the keys in order."
            raise FileError.at(file, message, drawn.line)
    points, error = hermite_points(drawn.keys)
    notes = list(drawn.notes)
    left, right = points[0][0], points[-1][0]
    bottom, top = y_range(points)
    x0, x1 = _widen_unit_range(left, right, _SLACK)
    y0, y1 = _widen_unit_range(bottom, top, _SLACK + error)
    if (x0, x1) != (0, 1):
        if fit:
            fix = f"Give its input the range [{x0:g}, {x1:g}]."
        else:
            fix = "Only 0..1 is used. --fit squeezes it in."
        notes.append(f"It is drawn outside 0..1: x runs from {left:g} to {right:g}. {fix}")
    if (y0, y1) != (0, 1):
        if fit:
            fix = f"{y0:g} is now 0, and {y1:g} is 1. To score as drawn, {_how_to_restore(y0, y1)}."
        else:
            fix = "Scores are cut at 0 and 1. --fit squeezes it in."
        notes.append(f"It is drawn outside 0..1: y runs from {bottom:g} to {top:g}. {fix}")
    if fit and (x0, x1, y0, y1) != (0, 1, 0, 1):
        width, height = x1 - x0, y1 - y0
        slope_scale = width / height
        points = [
            (
                round_digits((x - x0) / width),
                round_digits((y - y0) / height),
                round_digits(a * slope_scale),
                round_digits(b * slope_scale),
            )
            for x, y, a, b in points
        ]
        error /= height
    if error:
        step = 10.0 ** (math.floor(math.log10(error)) - 1)
        error = round_digits(math.ceil(error / step) * step)
        notes.append(f"Its weighted keys are approximated, to within {error:g}.")
    return ImportedCurve(Keyframes(points), drawn.line, error, tuple(notes))


def _how_to_restore(bottom: float, top: float) -> str:
    """Say which numbers give a curve that was fitted from `bottom..top` its heights above 0 again."""
    steps = []
    if bottom < 0:
        steps.append(f"give the curve scale {(top - bottom) / top:g} and offset {bottom / top:g}")
    if top > 1:
        steps.append(f"multiply the action's weight by {top:g}")
    return ", and ".join(steps)


def _widen_unit_range(low: float, high: float, slack: float) -> tuple[float, float]:
    """Return 0..1, widened to `low` and `high` where they lie more than `slack` outside it."""
    return low if low < -slack else 0.0, high if high > 1 + slack else 1.0
