"""The operations on NumPy arrays. Use them under `np.errstate(all="ignore")`, as overflow is ordinary."""

from __future__ import annotations

from collections.abc import Callable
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

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "neg": np.negative,
    "lt": np.less,
    "le": np.less_equal,
    **{
        op: getattr(ARRAYS, op)
        for op in ("exp", "log", "pow", "abs", "floor", "min", "max", "clamp", "where")
    },
}


def apply_to_arrays(op: str, *arguments: Any) -> Any:
    """Do one of a graph's operations, for an `Evaluation`. A comparison gives an array of bools."""
    if op != "where":  # NumPy would add bools as "or", and refuse to subtract them.
        arguments = tuple(each * 1.0 if getattr(each, "dtype", None) == bool else each for each in arguments)  # noqa: E721
    return _OPERATIONS[op](*arguments)
