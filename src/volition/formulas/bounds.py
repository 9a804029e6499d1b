"""What range an operation's result lies in, given the ranges of its arguments.

Rounding never reverses the order of two results, so ends computed with the same float
operations are true bounds. A range is finite, or it is `UNKNOWN`, which may also be NaN.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from volition.formulas.ops import REAL

Bounds = tuple[float, float]
UNKNOWN: Bounds = (-math.inf, math.inf)
TRUE: Bounds = (1.0, 1.0)
FALSE: Bounds = (0.0, 0.0)
UNIT: Bounds = (0.0, 1.0)


def span(*values: float) -> Bounds:
    """The smallest range that holds all the values."""
    return (min(values), max(values)) if all(map(math.isfinite, values)) else UNKNOWN


def _corners(operation: Callable[[float, float], float], a: Bounds, b: Bounds) -> Bounds:
    return span(operation(a[0], b[0]), operation(a[0], b[1]), operation(a[1], b[0]), operation(a[1], b[1]))


def _pow(a: Bounds, b: Bounds) -> Bounds:
    if a[0] > 0.0 or (a[0] == 0.0 and b[0] > 0.0):
        return _corners(REAL.pow, a, b)
    if b[0] == b[1] and b[0] > 0.0 and b[0] % 1.0 == 0.0:
        return span(REAL.pow(a[0], b[0]), REAL.pow(a[1], b[0]), REAL.pow(min(a[1], 0.0), b[0]))
    return UNKNOWN


_RULES: dict[str, Callable[..., Bounds]] = {
    "add": lambda a, b: span(a[0] + b[0], a[1] + b[1]),
    "sub": lambda a, b: span(a[0] - b[1], a[1] - b[0]),
    "mul": lambda a, b: span(a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]),
    "div": lambda a, b: UNKNOWN if b[0] <= 0.0 <= b[1] else _corners(REAL.div, a, b),
    "neg": lambda a: (-a[1], -a[0]),
    "exp": lambda a: span(REAL.exp(a[0]), REAL.exp(a[1])),
    "log": lambda a: span(REAL.log(a[0]), REAL.log(a[1])),
    "pow": _pow,
    "abs": lambda a: (max(a[0], -a[1], 0.0), max(-a[0], a[1])),
    "floor": lambda a: (REAL.floor(a[0]), REAL.floor(a[1])),
    "min": lambda a, b: (min(a[0], b[0]), min(a[1], b[1])),
    "max": lambda a, b: (max(a[0], b[0]), max(a[1], b[1])),
    "lt": lambda a, b: TRUE if a[1] < b[0] else FALSE if a[0] >= b[1] else UNIT,
    "le": lambda a, b: TRUE if a[1] <= b[0] else FALSE if a[0] > b[1] else UNIT,
}


def bounds_of(op: str, *args: Bounds) -> Bounds:
    """The range of the operation named `op`. A comparison gives 1 for true and 0 for false."""
    if op == "clamp":
        return REAL.clamp(args[0][0]), REAL.clamp(args[0][1])
    if op == "where":
        condition, a, b = args
        return a if condition == TRUE else b if condition == FALSE else span(*a, *b)
    if UNKNOWN in args:
        return UNIT if op in ("lt", "le") else UNKNOWN
    return _RULES[op](*args)
