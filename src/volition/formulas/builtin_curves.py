"""The built-in curves. To add one, write its class here and list it in `__all__`.

`Piecewise` is made of considerations, so it lives with them in `model`.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import ClassVar, Self

from volition.faults import Faults, set_fields
from volition.formulas.curve import Curve
from volition.formulas.ops import Ops, T, pick
from volition.formulas.parameters import Number, parameter

__all__ = [
    "Bell",
    "Constant",
    "Exponential",
    "Keyframes",
    "Linear",
    "Logistic",
    "Logit",
    "Power",
    "Sine",
    "Step",
]

_HUGE = sys.float_info.max

_COSINE_SERIES = (
    1.0,
    -0.23370055013616983,
    0.019968957764878188,
    -0.0008945229984747746,
    2.473727636465199e-05,
    -4.64766008408616e-07,
    6.321469473201112e-09,
    -6.513361059074086e-11,
    5.26020559053867e-13,
)
"""The Taylor series of `cos(pi / 2 * t) / (1 - t * t)`, in powers of `t * t`."""


class Linear(Curve):
    """A straight line: interest grows evenly with the input."""

    def formula(self, ops: Ops[T], x: T) -> T:
        return x


class Constant(Curve):
    """The same score whatever happens. It needs no input."""

    needs_input: ClassVar[bool] = False
    value: Number = parameter(tune=(0, 1), help="The score.")

    def formula(self, ops: Ops[T], x: T, value: T) -> T:
        return value


class Power(Curve):
    """Slow and then fast when `exponent` is above 1; fast and then slow when it is below."""

    exponent: Number = parameter(2, above=0, tune=(0.1, 8), help="How sharply it bends. 1 is straight.")
    shift: Number = parameter(0, tune=(-1, 1), help="Moves the curve to the right.")

    def formula(self, ops: Ops[T], x: T, exponent: T, shift: T) -> T:
        base = ops.where(ops.floor(exponent) < exponent, ops.max(x - shift, 0.0), x - shift)
        return ops.max(ops.min(ops.pow(base, exponent), _HUGE), -_HUGE)  # Finite, since `scale` may be 0.


class Logistic(Curve):
    """An S-curve: little interest below `midpoint`, nearly full interest above it."""

    midpoint: Number = parameter(0.5, tune=(0, 1), help="The x at which it passes one half.")
    steepness: Number = parameter(10, tune=(-30, 30), help="How sudden the rise is. Negative makes it fall.")

    def formula(self, ops: Ops[T], x: T, midpoint: T, steepness: T) -> T:
        return 1.0 / (1.0 + ops.exp(steepness * (midpoint - x)))

    @classmethod
    def through(cls, first: Sequence[float], second: Sequence[float]) -> Self:
        """Return the logistic curve through two points `(x, y)`, each y strictly between 0 and 1."""
        (x1, y1), (x2, y2) = _two_points(first, second, inside="y")
        steepness = (_log_odds(y2) - _log_odds(y1)) / (x2 - x1)
        return cls(midpoint=x1 - _log_odds(y1) / steepness, steepness=steepness)


class Logit(Curve):
    """An S-curve on its side: it reacts near both ends, and stays close to `level` between them."""

    level: Number = parameter(0.5, tune=(0, 1), help="The score in the middle.")
    steepness: Number = parameter(10, above=0, tune=(1, 30), help="Higher makes the middle flatter.")

    def formula(self, ops: Ops[T], x: T, level: T, steepness: T) -> T:
        return ops.clamp(level + (ops.log(x) - ops.log(1.0 - x)) / steepness)

    @classmethod
    def through(cls, first: Sequence[float], second: Sequence[float]) -> Self:
        """Return the logit curve through two points `(x, y)`, each x strictly between 0 and 1.

        A logit only rises, so falling points give one that is turned upside down.
        """
        (x1, y1), (x2, y2) = _two_points(first, second, inside="x")
        steepness = (_log_odds(x2) - _log_odds(x1)) / (y2 - y1)
        level = y1 - _log_odds(x1) / steepness
        if steepness > 0:
            return cls(level=level, steepness=steepness)
        return cls(level=1.0 - level, steepness=-steepness, scale=-1, offset=1)


class Exponential(Curve):
    """From 0 to 1 with a late surge; with an early one when `steepness` is negative."""

    steepness: Number = parameter(4, tune=(-12, 12), help="How late and sudden the surge is. 0 is straight.")

    def formula(self, ops: Ops[T], x: T, steepness: T) -> T:
        # Near 0 the quotient loses its digits, so its Taylor series takes over.
        gentle = ops.abs(steepness) < 0.01
        bow = x * (x - 1.0)
        series = x + steepness * bow * (0.5 + steepness * ((2.0 * x - 1.0) / 12.0 + steepness * bow / 24.0))
        # Dividing above and below by the largest exponential keeps all three from overflowing.
        k = ops.where(gentle, 1.0, steepness)
        top = ops.max(k, 0.0)
        start = ops.exp(-top)
        inside = ops.where(gentle, series, (ops.exp(k * x - top) - start) / (ops.exp(k - top) - start))
        # A back end's own `exp` may differ from a folded constant in the last bit, so the ends are stated.
        return ops.where(x <= 0.0, 0.0, ops.where(x < 1.0, inside, 1.0))


class Bell(Curve):
    """A sweet spot: full interest at `center`, fading on both sides."""

    center: Number = parameter(0.5, tune=(0, 1), help="The x of the peak.")
    width: Number = parameter(0.15, above=0, tune=(0.02, 1), help="How far from the peak it falls to 0.61.")

    def formula(self, ops: Ops[T], x: T, center: T, width: T) -> T:
        return ops.exp(-0.5 * ops.pow((x - center) / width, 2.0))


class Sine(Curve):
    """A wave: interest that comes and goes, as with the time of day."""

    frequency: Number = parameter(1, tune=(0.25, 4), help="How many whole waves fit in the input's range.")
    phase: Number = parameter(0, tune=(-0.5, 0.5), help="Moves it left, in waves. 0.25 starts at the top.")

    def formula(self, ops: Ops[T], x: T, frequency: T, phase: T) -> T:
        turns = frequency * x + phase
        is_upper_half = turns - ops.floor(turns) < 0.5
        # Each distance jumps only in the half that does not use it, which keeps interval bounds narrow.
        from_peak = ops.abs(turns - ops.floor(turns + 0.25) - 0.25)
        from_trough = ops.abs(turns - ops.floor(turns - 0.25) - 0.75)
        quarters = ops.clamp(4.0 * ops.where(is_upper_half, from_peak, from_trough))
        return 0.5 + ops.where(is_upper_half, 0.5, -0.5) * _quarter_cosine(ops, quarters)


def _quarter_cosine(ops: Ops[T], t: T) -> T:
    """Return `cos(pi / 2 * t)` for `t` in 0..1. It is exact at both ends, in any precision."""
    square = t * t
    series = ops.constant(_COSINE_SERIES[-1])
    for coefficient in reversed(_COSINE_SERIES[:-1]):
        series = coefficient + square * series
    return (1.0 - square) * series


class Step(Curve):
    """A switch: nothing below `at`, full interest from there on."""

    at: Number = parameter(0.5, tune=(0, 1), help="The x at which it turns on.")

    def formula(self, ops: Ops[T], x: T, at: T) -> T:
        return ops.where(x >= at, 1.0, 0.0)


class Keyframes(Curve):
    """A drawn curve: straight lines through `[x, y]`, or smooth through `[x, y, in_slope, out_slope]`.

    It is flat outside its ends. Two keys at one x make a jump, and the later holds at that x.
    """

    points: Sequence[Sequence[float]]

    def _check(self, faults: Faults) -> None:
        given = list(self.points) if isinstance(self.points, Iterable) else []
        if not given:
            faults.add("points", "needs at least one point, such as [[0, 0], [1, 1]].")
            return
        smooth = hasattr(given[0], "__len__") and len(given[0]) == 4
        shape = "[x, y, in_slope, out_slope]" if smooth else "[x, y]"
        points = [faults.numbers(("points", i), point, shape) for i, point in enumerate(given)]
        for i, (a, b) in enumerate(pairwise(points), start=1):
            if a and b and b[0] < a[0]:
                faults.add(("points", i), f"x {b[0]:g} comes after x {a[0]:g}. Sort the points by x.")
        set_fields(self, points=tuple(points))

    def formula(self, ops: Ops[T], x: T, heights: Sequence[T] = ()) -> T:
        """`heights` stand in for the points' own, while those are being tuned."""
        keys = list(zip(self.points, heights or [ops.constant(p[1]) for p in self.points], strict=True))
        spans = [(a, b) for a, b in pairwise(keys) if a[0][0] < b[0][0]]
        cuts = [self.points[0][0], *(b[0] for _, (b, _) in spans)]
        return pick(ops, x, cuts, [keys[0][1], *(_between(x, *a, *b) for a, b in spans), keys[-1][1]])


def _between(x: T, a: Sequence[float], start: T, b: Sequence[float], end: T) -> T:
    width, rise = b[0] - a[0], end - start
    t = (x - a[0]) / width
    if len(a) == 2:
        return start + t * rise
    leaving, arriving = a[3] * width, b[2] * width
    square, cube = 3.0 * rise - 2.0 * leaving - arriving, leaving + arriving - 2.0 * rise
    return start + t * (leaving + t * (square + t * cube))


def _log_odds(p: float) -> float:
    return math.log(p / (1.0 - p))


def _two_points(first: object, second: object, *, inside: str) -> list[tuple[float, ...]]:
    """Check two points in the unit square, whose `inside` coordinate may not touch its edge."""
    faults = Faults()
    points = []
    for i, given in enumerate((first, second)):
        if point := faults.numbers(("through", i), given, "[x, y]"):
            points.append(point)
            if not (min(point) >= 0.0 and max(point) <= 1.0):
                faults.add(("through", i), "x and y must lie in 0..1, not in game units.")
            elif point["xy".index(inside)] in (0.0, 1.0):
                faults.add(("through", i), f"{inside} cannot be exactly 0 or 1 here. Try 0.01 or 0.99.")
    if len(points) == 2 and any(math.isclose(a, b, abs_tol=1e-12) for a, b in zip(*points, strict=True)):
        faults.add("through", "the two points must differ in both x and y.")
    faults.raise_any()
    return points
