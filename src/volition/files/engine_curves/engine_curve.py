"""Convert the keys of an engine's curve to the Hermite points of `keyframes`."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

CurvePoint = tuple[float, float, float, float]
"""x, y, in_slope, out_slope."""

MAX_FLOAT32 = 3.5e38
"""No number of either engine is larger."""
DEFAULT_WEIGHT = 1 / 3
TOLERANCE = 0.001
"""How closely a weighted span is followed, as a share of the curve's height when that is above 1."""

_MAX_HALVINGS = 14
_SAMPLES = 64


class EngineKey(NamedTuple):
    """An infinite slope makes a step. A weight is how far across its span a handle reaches."""

    x: float
    y: float
    in_slope: float
    out_slope: float
    in_weight: float = DEFAULT_WEIGHT
    out_weight: float = DEFAULT_WEIGHT


class CurveNames(NamedTuple):
    usual: str
    full: str
    """With the path to its owner in the scene. It is used when several curves have one usual name."""
    positional: str
    """With neither that path nor the names of presets. It is always accepted."""

    def suffixed(self, suffix: str) -> CurveNames:
        return CurveNames(*(name + suffix for name in self))


class EngineCurve(NamedTuple):
    names: CurveNames
    line: int
    keys: Sequence[EngineKey]
    notes: tuple[str, ...] = ()


class FoundCurves(NamedTuple):
    """A file's curves, and a sentence on each kind of thing in it that was skipped."""

    curves: list[EngineCurve]
    skipped: list[str]


def hermite_points(keys: Sequence[EngineKey]) -> tuple[list[CurvePoint], float]:
    """Return Hermite points that follow the keys, and the largest error in y."""
    heights = [key.y for key in keys]
    tolerance = TOLERANCE * max(max(heights) - min(heights), 1.0)
    points = [_point(keys[0])]
    error = 0.0
    for a, b in pairwise(keys):
        if a.x == b.x:
            points.append(_point(b))
        elif math.isinf(a.out_slope) or math.isinf(b.in_slope):
            points[-1] = (*points[-1][:3], 0.0)
            if a.y != b.y:
                points.append((b.x, a.y, 0.0, 0.0))
            points.append(_point(b._replace(in_slope=0.0)))
        elif abs(a.out_weight - DEFAULT_WEIGHT) < 1e-7 and abs(b.in_weight - DEFAULT_WEIGHT) < 1e-7:
            points.append(_point(b))
        else:
            for start, end, span_error in _subdivide(_Bezier(a, b), 0.0, 1.0, tolerance, _MAX_HALVINGS):
                points[-1] = (*points[-1][:3], start[3])
                points.append(end)
                error = max(error, span_error)
            points[-1] = (b.x, b.y, points[-1][2], _point(b)[3])
    return points, error


def y_range(points: Sequence[CurvePoint]) -> tuple[float, float]:
    """Return the lowest and the highest y, between the points too."""
    heights = [point[1] for point in points]
    for a, b in pairwise(points):
        if a[0] < b[0]:
            linear, square, cube = _coefficients(a, b)
            root = math.sqrt(max(square * square - 3 * cube * linear, 0.0))
            far = -square - math.copysign(root, square)
            turns = [far / (3 * cube) if cube else 0.0, linear / far if far else 0.0]
            heights += [_height(a, b, t) for t in turns if 0 < t < 1]
    return min(heights), max(heights)


def round_digits(number: float) -> float:
    """Round to 8 significant digits, about what the engines' floats hold."""
    return float(f"{number:.8g}") + 0.0


class _Bezier(NamedTuple):
    a: EngineKey
    b: EngineKey

    def at(self, u: float) -> tuple[float, float, float, float]:
        """Return x, y, and their derivatives by u."""
        a, b = self
        leaves, arrives = a.out_weight * (b.x - a.x), b.in_weight * (b.x - a.x)
        x, dx = _cubic(u, a.x, a.x + leaves, b.x - arrives, b.x)
        y, dy = _cubic(u, a.y, a.y + leaves * a.out_slope, b.y - arrives * b.in_slope, b.y)
        return x, y, dx, dy

    def point(self, u: float, chord: float) -> CurvePoint:
        """Return the point at u. If it is vertical or a handle has no length, its slope is `chord`."""
        x, y, dx, dy = self.at(u)
        pace = dx / (self.b.x - self.a.x)
        slope = round_digits(dy / dx if pace > 1e-12 else chord)
        if 0 < u < 1 and pace > 0.01:  # Where it is nearly vertical, every digit counts.
            x = round_digits(x)
        return min(max(x, self.a.x), self.b.x), round_digits(y), slope, slope


def _subdivide(
    curve: _Bezier, low: float, high: float, tolerance: float, halvings: int
) -> Iterator[tuple[CurvePoint, CurvePoint, float]]:
    """Halve `low..high` until one Hermite span fits each part. Yield each span's two ends and its error."""
    (x0, y0, *_), (x1, y1, *_) = curve.at(low), curve.at(high)
    chord = (y1 - y0) / (x1 - x0) if x1 > x0 else 0.0
    start, end = curve.point(low, chord), curve.point(high, chord)
    if (width := end[0] - start[0]) <= 0:
        yield start, end, abs(y1 - y0)
        return
    samples = (curve.at(low + (high - low) * i / _SAMPLES) for i in range(_SAMPLES + 1))
    error = max(abs(y - _height(start, end, (x - start[0]) / width)) for x, y, *_ in samples)
    error *= 1.02  # The peak may lie between two samples.
    if error <= tolerance or not halvings:
        yield start, end, error
    else:
        yield from _subdivide(curve, low, (low + high) / 2, tolerance, halvings - 1)
        yield from _subdivide(curve, (low + high) / 2, high, tolerance, halvings - 1)


def _cubic(u: float, p0: float, p1: float, p2: float, p3: float) -> tuple[float, float]:
    v = 1 - u
    value = v * v * v * p0 + 3 * u * v * (v * p1 + u * p2) + u * u * u * p3
    return value, 3 * (v * v * (p1 - p0) + 2 * u * v * (p2 - p1) + u * u * (p3 - p2))


def _coefficients(a: CurvePoint, b: CurvePoint) -> tuple[float, float, float]:
    rise, leaving, arriving = b[1] - a[1], a[3] * (b[0] - a[0]), b[2] * (b[0] - a[0])
    return leaving, 3 * rise - 2 * leaving - arriving, leaving + arriving - 2 * rise


def _height(a: CurvePoint, b: CurvePoint, t: float) -> float:
    linear, square, cube = _coefficients(a, b)
    return a[1] + t * (linear + t * (square + t * cube))


def _point(key: EngineKey) -> CurvePoint:
    in_slope, out_slope = (slope if math.isfinite(slope) else 0.0 for slope in key[2:4])
    return key.x, key.y, in_slope, out_slope
