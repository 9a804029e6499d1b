"""The handles of a curve, and the numbers that a drag of each gives.

No formula is here. A bend is found by trying the curve itself over the number's declared range.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from volition.compile.arrays import ARRAYS
from volition.errors import KeyPath
from volition.formulas.builtin_curves import Keyframes, Linear
from volition.formulas.curve import Curve
from volition.model.considerations import Piecewise
from volition.studio.state.sampling import Axis

CurveNumbers = dict[KeyPath, Any]
"""New values, by their paths within the consideration."""

X_NUMBERS = ("midpoint", "center", "at")
"""The numbers that are themselves an x."""
_HANDLE_XS = {"level": 0.5, "exponent": 0.5, "value": 0.5}
_XS = np.linspace(0.0, 1.0, 201)


class Handle(NamedTuple):
    name: str
    x: float
    y: float
    drag: Callable[[float, float], CurveNumbers]


def clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    return min(max(value, low), high)


def handles_of(curve: Curve, params: Mapping[str, float]) -> list[Handle]:
    if isinstance(curve, Piecewise):
        cuts = [piece.until for piece in curve.pieces if piece.until is not None]
        return [Handle(f"cut {i + 1}", cut, 0.0, partial(_move_cut, cuts, i)) for i, cut in enumerate(cuts)]
    shape = _CurveHandles(curve, params)
    with np.errstate(all="ignore"):
        return list(shape.keyframe_handles(curve) if isinstance(curve, Keyframes) else shape.handles())


def with_keyframe(curve: Keyframes, params: Mapping[str, float], x: float, y: float) -> CurveNumbers:
    slopes = [0.0, 0.0] if len(curve.points[0]) == 4 else []
    point = [round(x, 3), _CurveHandles(curve, params).unscale(y), *slopes]
    return {("points",): sorted([*map(list, curve.points), point], key=lambda each: each[0])}


def line_over_range(axis: Axis, to: tuple[float, float], end: Handle, other: Handle) -> CurveNumbers:
    """Return the numbers that put one end of a line, which has a range of its own, at a place in the picture.

    The range then runs from end to end, so it can grow as well as shrink.
    """
    digits = 2 - math.floor(math.log10(axis.high - axis.low) - 1e-9)
    moved = (round(axis.low + to[0] * (axis.high - axis.low), digits), round(to[1], 3))
    kept = (round(axis.value_at(other.x), digits + 3), round(other.y, 3))
    if (moved[0] - kept[0]) * (axis.value_at(end.x) - kept[0]) <= 0:  # It has met or passed the other end.
        return {}
    (low, _), (high, _) = ends = sorted([moved, kept])
    (_, at_zero), (_, at_one) = ends if axis.zero < axis.one else ends[::-1]
    return {
        ("range", 0): low,
        ("range", 1): high,
        ("scale",): round(at_one - at_zero, 3),
        ("offset",): at_zero,
    }


def _move_cut(cuts: Sequence[float], i: int, x: float, y: float) -> CurveNumbers:
    limits = [-0.001, *cuts, 1.001]
    return {("pieces", i, "until"): round(clamp(x, limits[i] + 0.001, limits[i + 2] - 0.001), 3)}


class _CurveHandles:
    def __init__(self, curve: Curve, params: Mapping[str, float]) -> None:
        given = {key: getattr(curve, key) for key in curve.parameters()}
        self.numbers = {key: params[each] if isinstance(each, str) else each for key, each in given.items()}
        self.curve = curve
        self.scale, self.offset = self.numbers.pop("scale"), self.numbers.pop("offset")

    def unscaled_y(self, x: Any, **others: Any) -> Any:
        numbers = {key: np.float64(each) for key, each in self.numbers.items()} | others
        with np.errstate(all="ignore"):
            return np.nan_to_num(self.curve.formula(ARRAYS, np.asarray(x), **numbers) + 0.0 * np.asarray(x))

    def y_at(self, x: Any, **others: Any) -> Any:
        with np.errstate(all="ignore"):
            return self.scale * self.unscaled_y(x, **others) + self.offset

    def unscale(self, y: float) -> float:
        return round((y - self.offset) / (self.scale or 1.0), 3)

    def keyframe_handles(self, curve: Keyframes) -> Iterator[Handle]:
        limits = [-math.inf, *(point[0] for point in curve.points), math.inf]

        def drag(i: int, x: float, y: float) -> CurveNumbers:
            x = clamp(round(x, 3), limits[i], limits[i + 2])
            return {("points", i, 0): x, ("points", i, 1): self.unscale(y)}

        for i, (x, y, *_) in enumerate(curve.points):
            yield Handle(f"point {i + 1}", x, self.scale * y + self.offset, partial(drag, i))

    def handles(self) -> Iterator[Handle]:
        unscaled_y, ys = self.unscaled_y(_XS), self.y_at(_XS)
        shown = (ys > -1e-9) & (ys < 1 + 1e-9)
        if shown.sum() < 2:
            shown[:] = True
        low = _XS[np.where(shown, unscaled_y, np.inf).argmin()]
        high = _XS[::-1][np.where(shown, unscaled_y, -np.inf)[::-1].argmax()]
        if self.curve.needs_input:
            for name, x, other in (("foot", low, high), ("top", high, low)):
                yield Handle(name, float(x), float(self.y_at(x)), partial(self._move_end, x, other))
        middle = float(self.y_at(low) + self.y_at(high)) / 2
        bends = [key for key in self.numbers if key not in (*X_NUMBERS, "shift")]
        taken = [self.numbers[key] for key in self.numbers if key in X_NUMBERS]
        for key in self.numbers:
            if key in X_NUMBERS:
                yield Handle(key, self.numbers[key], middle, partial(self._move_sideways, key))
            elif key in bends:
                x = self._handle_x(key, (bends.index(key) + 1) / (len(bends) + 1), taken)
                taken.append(x)
                yield Handle(key, x, float(self.y_at(x)), partial(self._bend, key))

    def _handle_x(self, key: str, default: float, taken: Sequence[float]) -> float:
        """Return the x at which a number moves the curve most, away from the ends and the other handles."""
        if key in _HANDLE_XS:
            return _HANDLE_XS[key]
        effect = np.abs(self.unscaled_y(_XS, **{key: self.numbers[key] * 1.01 + 1e-3}) - self.unscaled_y(_XS))
        effect *= np.abs(_XS - 0.5) <= 0.4
        for other in taken:
            effect *= np.abs(_XS - other) >= (0.04 if self.numbers.keys() & X_NUMBERS else 0.12)
        return float(_XS[::-1][effect.round(9)[::-1].argmax()]) if effect.any() else default

    def _move_sideways(self, key: str, x: float, y: float) -> CurveNumbers:
        return {(key,): round(x, 3)}

    def _move_end(self, start: float, other: float, x: float, y: float) -> CurveNumbers:
        """Return a scale and offset that keep the other end in place. Only a line's end moves sideways."""
        here, there = self.unscaled_y(x if isinstance(self.curve, Linear) else start), self.unscaled_y(other)
        if abs(here - there) < 1e-3:
            return {}
        scale = round(float((y - self.y_at(other)) / (here - there)), 3)
        return {("scale",): scale, ("offset",): round(float(self.y_at(other) - scale * there), 3) + 0.0}

    def _bend(self, key: str, x: float, y: float) -> CurveNumbers:
        """Return the value that brings the curve nearest to the point; of several, the least changed."""
        declared, current = self.curve.parameters()[key], self.numbers[key]
        low, high = declared.tune or (current - 1.0, current + 1.0)
        low, high = max(min(low, current), declared.legal[0]), min(max(high, current), declared.legal[1])
        digits = 3 - math.floor(math.log10(high - low))
        values = np.clip(np.linspace(low, high, 2001).round(digits), low, high)
        miss = np.abs(ARRAYS.clamp(self.y_at(x, **{key: values})) - y)
        tie_break = 1e-6 * np.abs(values - current) / (high - low)
        return {(key,): float(values[(miss + tie_break).argmin()])}
