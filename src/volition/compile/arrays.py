"""The operations on NumPy arrays. Use them under `np.errstate(all="ignore")`, as overflow is ordinary."""

from __future__ import annotations

from typing import Any

import numpy as np


class ArrayOps:
    """Each gives what `RealOps` gives, element by element, to within rounding."""

    constant = staticmethod(np.float64)  # Unlike a float, it can be divided by zero.
    exp = staticmethod(np.exp)
    log = staticmethod(np.log)
    abs = staticmethod(np.abs)
    floor = staticmethod(np.floor)
    where = staticmethod(np.where)

    @staticmethod
    def pow(a: Any, b: Any, /) -> Any:
        return np.power(a, b)

    @staticmethod
    def min(a: Any, b: Any, /) -> Any:
        return np.where(a < b, a, b)

    @staticmethod
    def max(a: Any, b: Any, /) -> Any:
        return np.where(a > b, a, b)

    @staticmethod
    def clamp(a: Any, /) -> Any:
        return np.minimum(np.fmax(a, 0.0), 1.0)


ARRAYS: Any = ArrayOps()
