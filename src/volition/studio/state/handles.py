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
        return list(shape.keys(curve) if isinstance(curve, Keyframes) else shape.handles())


def with_keyframe(curve: Keyframes, params: Mapping[str, float], x: float, y: float) -> CurveNumbers:
    key = [round(x, 3), _CurveHandles(curve, params).unscale(y), *[0.0] * (len(curve.points[0]) - 2)]
    return {("points",): sorted([*map(list, curve.points), key], key=lambda each: each[0])}


def _move_cut(cuts: Sequence[float], i: int, x: float, y: float) -> CurveNumbers:
    low, high = [-0.001, *cuts, 1.001][i], [-0.001, *cuts, 1.001][i + 2]
    return {("pieces", i, "until"): round(min(max(x, low + 0.001), high - 0.001), 3)}


class _CurveHandles:
    def __init__(self, curve: Curve, params: Mapping[str, float]) -> None:
        given = {key: getattr(curve, key) for key in curve.parameters()}
        self.numbers = {key: params[each] if isinstance(each, str) else each for key, each in given.items()}
        self.curve, self.scale, self.offset = curve, self.numbers.pop("scale"), self.numbers.pop("offset")

    def unscaled_y(self, x: Any, **others: Any) -> Any:
        numbers = {key: np.float64(each) for key, each in self.numbers.items()} | others
        with np.errstate(all="ignore"):
            return np.nan_to_num(self.curve.formula(ARRAYS, np.asarray(x), **numbers) + 0.0 * np.asarray(x))

    def y_at(self, x: Any, **others: Any) -> Any:
        with np.errstate(all="ignore"):
            return self.scale * self.unscaled_y(x, **others) + self.offset

    def unscale(self, y: float) -> float:
        return round((y - self.offset) / (self.scale or 1.0), 3)

    def keys(self, curve: Keyframes) -> Iterator[Handle]:
        xs = [0.0, *(point[0] for point in curve.points), 1.0]

        def drag(i: int, x: float, y: float) -> CurveNumbers:
            low, high = (xs[i] if i else -math.inf), (xs[i + 2] if i + 3 < len(xs) else math.inf)
            return {("points", i, 0): min(max(round(x, 3), low), high), ("points", i, 1): self.unscale(y)}

        for i, (x, y, *_) in enumerate(curve.points):
            yield Handle(f"point {i + 1}", x, self.scale * y + self.offset, partial(drag, i))

    def handles(self) -> Iterator[Handle]:
        unscaled_y, ys = self.unscaled_y(_XS), self.y_at(_XS)
        shown = (ys > -1e-9) & (ys < 1 + 1e-9)
        shown |= shown.sum() < 2
        low = _XS[np.where(shown, unscaled_y, np.inf).argmin()]
        high = _XS[::-1][np.where(shown, unscaled_y, -np.inf)[::-1].argmax()]
        if self.curve.needs_input:
            for name, x, other in (("foot", low, high), ("top", high, low)):
                yield Handle(name, float(x), float(self.y_at(x)), partial(self._move_end, x, other))
        middle = float(self.y_at(low) + self.y_at(high)) / 2
        bends = [key for key in self.numbers if key not in (*X_NUMBERS, "shift")]
        for key in self.numbers:
            if key in X_NUMBERS:
                yield Handle(key, self.numbers[key], middle, partial(self._move_sideways, key))
            elif key in bends:
                x = self._handle_x(key, (bends.index(key) + 1) / (len(bends) + 1))
                yield Handle(key, x, float(self.y_at(x)), partial(self._bend, key))

    def _handle_x(self, key: str, spread: float) -> float:
        """Where the number moves the curve most, away from the other handles."""
        if key in _HANDLE_XS:
            return _HANDLE_XS[key]
        pull = np.abs(self.unscaled_y(_XS, **{key: self.numbers[key] * 1.01 + 1e-3}) - self.unscaled_y(_XS))
        places = [self.numbers[each] for each in X_NUMBERS if each in self.numbers]
        room = (np.abs(_XS - 0.5) <= 0.4) & (np.abs(_XS - np.array([*places, 9])[:, None]).min(0) >= 0.04)
        return float(_XS[::-1][(pull * room).round(9)[::-1].argmax()]) if (pull * room).any() else spread

    def _move_sideways(self, key: str, x: float, y: float) -> CurveNumbers:
        return {(key,): round(x, 3)}

    def _move_end(self, start: float, other: float, x: float, y: float) -> CurveNumbers:
        """The other end stays where it is. Only a line's end also moves sideways."""
        here, there = self.unscaled_y(x if isinstance(self.curve, Linear) else start), self.unscaled_y(other)
        if abs(here - there) < 1e-3:
            return {}
        scale = round(float((y - self.y_at(other)) / (here - there)), 3)
        return {("scale",): scale, ("offset",): round(float(self.y_at(other) - scale * there), 3) + 0.0}

    def _bend(self, key: str, x: float, y: float) -> CurveNumbers:
        """The value that brings the curve nearest to the point; of several, the nearest to its own."""
        declared, now = self.curve.parameters()[key], self.numbers[key]
        low, high = declared.tune or (now - 1.0, now + 1.0)
        low, high = max(min(low, now), declared.legal[0]), min(max(high, now), declared.legal[1])
        digits = 3 - math.floor(math.log10(high - low))
        tried = np.clip(np.linspace(low, high, 2001).round(digits), low, high)
        miss = np.abs(ARRAYS.clamp(self.y_at(x, **{key: tried})) - y) + 1e-6 * np.abs(tried - now) / (
            high - low
        )
        return {(key,): float(tried[miss.argmin()])}
