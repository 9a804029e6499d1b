"""The operations that formulas are written over, and their meaning on real numbers.

No operation raises: overflow gives infinity and nonsense gives NaN, as in IEEE 754.
`clamp` turns NaN into 0, and every curve ends in `clamp`, so NaN never reaches a score.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Protocol, Self, TypeVar


class Value(Protocol):
    """What a formula computes with: a float, or a stand-in that records what is done to it."""

    def __add__(self, other: Self | float, /) -> Self: ...
    def __radd__(self, other: float, /) -> Self: ...
    def __sub__(self, other: Self | float, /) -> Self: ...
    def __rsub__(self, other: float, /) -> Self: ...
    def __mul__(self, other: Self | float, /) -> Self: ...
    def __rmul__(self, other: float, /) -> Self: ...
    def __truediv__(self, other: Self | float, /) -> Self: ...
    def __rtruediv__(self, other: float, /) -> Self: ...
    def __neg__(self) -> Self: ...
    def __lt__(self, other: Self | float, /) -> Any: ...
    def __le__(self, other: Self | float, /) -> Any: ...
    def __gt__(self, other: Self | float, /) -> Any: ...
    def __ge__(self, other: Self | float, /) -> Any: ...


T = TypeVar("T", bound=Value)


class Ops(Protocol[T]):
    """What a formula may use besides `+ - * /` and `< <= > >=`."""

    def constant(self, value: float, /) -> T: ...
    def exp(self, a: T | float, /) -> T: ...
    def log(self, a: T | float, /) -> T: ...
    def pow(self, a: T | float, b: T | float, /) -> T: ...
    def abs(self, a: T | float, /) -> T: ...
    def floor(self, a: T | float, /) -> T: ...
    def min(self, a: T | float, b: T | float, /) -> T: ...
    def max(self, a: T | float, b: T | float, /) -> T: ...
    def clamp(self, a: T | float, /) -> T: ...
    def where(self, condition: Any, a: T | float, b: T | float, /) -> T: ...


class RealOps:
    """The operations on floats. Every back end gives what these give."""

    @staticmethod
    def constant(value: float, /) -> float:
        return value

    @staticmethod
    def exp(a: float, /) -> float:
        try:
            return math.exp(a)
        except OverflowError:
            return math.inf

    @staticmethod
    def log(a: float, /) -> float:
        if a > 0.0:
            return math.log(a)
        return -math.inf if a == 0.0 else math.nan

    @staticmethod
    def pow(a: float, b: float, /) -> float:
        if b == 2.0:
            return a * a  # As back ends write it. The C library's `pow` can differ in the last bit.
        try:
            return math.pow(a, b)
        except OverflowError:
            if a < 0.0 and b % 1.0:
                return math.nan
            return -math.inf if a < 0.0 and b % 2.0 else math.inf
        except ValueError:
            return math.inf if a == 0.0 else math.nan

    @staticmethod
    def div(a: float, b: float, /) -> float:
        """Return what `a / b` means in a formula."""
        return a / b if b else a * math.copysign(math.inf, b)

    @staticmethod
    def abs(a: float, /) -> float:
        return math.fabs(a)

    @staticmethod
    def floor(a: float, /) -> float:
        return float(math.floor(a)) if math.isfinite(a) else a

    @staticmethod
    def min(a: float, b: float, /) -> float:
        return a if a < b else b

    @staticmethod
    def max(a: float, b: float, /) -> float:
        return a if a > b else b

    @staticmethod
    def clamp(a: float, /) -> float:
        if a > 1.0:
            return 1.0
        return a if a > 0.0 else 0.0

    @staticmethod
    def where(condition: Any, a: float, b: float, /) -> float:
        return a if condition else b


REAL = RealOps()


def normalise(ops: Ops[T], value: T, low: T | float, high: T | float, inverted: bool = False) -> T:
    """Return where `value` lies in its range, from 0 to 1; if `inverted`, from its high end.

    One division rounds once, so a whole number on an edge gives the very float that the edge was written as.
    `1 - x` would round twice: 1 - 0.8 is below 0.2.
    """
    return ops.clamp((high - value if inverted else value - low) / (high - low))


def pick(ops: Ops[T], x: T, cuts: Sequence[float], values: Sequence[T]) -> T:
    """`values[i]` for the first `i` with `x < cuts[i]`, else the last value. The cuts are sorted.

    It halves the cuts each time, so a back end that evaluates one side of `where` does a binary search.
    """
    if not cuts:
        return values[0]
    half = len(cuts) // 2
    below = pick(ops, x, cuts[:half], values[: half + 1])
    above = pick(ops, x, cuts[half + 1 :], values[half + 1 :])
    return ops.where(x < cuts[half], below, above)
