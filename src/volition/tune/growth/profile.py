"""The flexible curve that stands for a consideration while it grows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, SupportsIndex

from volition.formulas.curve import InternalCurve
from volition.formulas.ops import Ops, T
from volition.formulas.parameters import Number, parameter

LINE_KEYS, BEND_KEYS = ("slope",), ("hump", "tilt")


class Profile(InternalCurve):
    """A factor that is 1 everywhere while its numbers are 0, and is always 1 in the middle of its range.

    So a change of shape needs no change of weight to make up for it, which keeps a search easy. It may pass
    1, as no real curve does: `curve_fitting` finds the real one, and the excess goes into the weight.
    """

    slope: Number = parameter(0, tune=(-4, 4))
    hump: Number = parameter(0, tune=(-2, 8))
    tilt: Number = parameter(0, tune=(-5, 5))
    is_capped: bool = False
    """It stays within 1, because its action's weight may not change."""

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """It has no public name to be pickled under. Only a search sends one, to its own workers."""
        return object.__reduce_ex__(self, protocol)

    def apply(self, ops: Ops[T], x: T, param: Callable[[str], T]) -> T:
        numbers = (self.slope, self.hump, self.tilt)
        slope, hump, tilt = (param(each) if isinstance(each, str) else ops.constant(each) for each in numbers)
        side = 2.0 * x - 1.0
        factor = ops.max(1.0 + 0.5 * slope * side, 0.0) * ops.exp(side * (tilt - hump * side))
        return ops.clamp(factor / (1.0 + 0.5 * ops.abs(slope))) if self.is_capped else factor
