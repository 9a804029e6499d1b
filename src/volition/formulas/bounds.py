"""What range an operation's result lies in, given the ranges of its arguments.

Rounding never reverses the order of two results, so ends computed with the same float
operations are true bounds. A range is finite, or it is `UNKNOWN`, which may also be NaN.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from volition.formulas.ops import REAL

Bounds = tuple[float, float]
_INF = math.inf
UNKNOWN: Bounds = (-_INF, _INF)
TRUE: Bounds = (1.0, 1.0)
FALSE: Bounds = (0.0, 0.0)
UNIT: Bounds = (0.0, 1.0)


def span(*values: float) -> Bounds:
    """Return the smallest range that holds all the values."""
    return (min(values), max(values)) if all(map(math.isfinite, values)) else UNKNOWN


def _ends(low: float, high: float) -> Bounds:
    return (low, high) if -_INF < low <= high < _INF else UNKNOWN


def _mul(a: Bounds, b: Bounds) -> Bounds:
    if a[0] >= 0.0 and b[0] >= 0.0:
        return _ends(a[0] * b[0], a[1] * b[1])
    return span(a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1])


def _div(a: Bounds, b: Bounds) -> Bounds:
    if b[0] <= 0.0 <= b[1]:
        return UNKNOWN
    if b[0] == b[1] > 0.0:
        return _ends(a[0] / b[0], a[1] / b[0])
    return span(a[0] / b[0], a[0] / b[1], a[1] / b[0], a[1] / b[1])


def _pow(a: Bounds, b: Bounds) -> Bounds:
    if UNKNOWN in (a, b):
        return UNKNOWN
    if a[0] > 0.0 or (a[0] == 0.0 and b[0] > 0.0):
        return span(*[REAL.pow(base, exponent) for base in a for exponent in set(b)])
    if b[0] == b[1] and b[0] > 0.0 and b[0] % 1.0 == 0.0:
        return span(REAL.pow(a[0], b[0]), REAL.pow(a[1], b[0]), REAL.pow(min(a[1], 0.0), b[0]))
    return UNKNOWN


def _where(condition: Bounds, a: Bounds, b: Bounds) -> Bounds:
    return a if condition == TRUE else b if condition == FALSE else _ends(min(a[0], b[0]), max(a[1], b[1]))


def _compare(always: bool, never: bool, a: Bounds, b: Bounds) -> Bounds:
    return UNIT if UNKNOWN in (a, b) else TRUE if always else FALSE if never else UNIT


RULES: dict[str, Callable[..., Bounds]] = {
    "add": lambda a, b: _ends(a[0] + b[0], a[1] + b[1]),
    "sub": lambda a, b: _ends(a[0] - b[1], a[1] - b[0]),
    "mul": _mul,
    "div": _div,
    "neg": lambda a: (-a[1], -a[0]),
    "exp": lambda a: _ends(REAL.exp(a[0]), REAL.exp(a[1])),
    "log": lambda a: _ends(REAL.log(a[0]), REAL.log(a[1])),
    "pow": _pow,
    "abs": lambda a: _ends(max(a[0], -a[1], 0.0), max(-a[0], a[1])),
    "floor": lambda a: (REAL.floor(a[0]), REAL.floor(a[1])),
    "min": lambda a, b: _ends(min(a[0], b[0]), min(a[1], b[1])),
    "max": lambda a, b: _ends(max(a[0], b[0]), max(a[1], b[1])),
    "clamp": lambda a: (REAL.clamp(a[0]), REAL.clamp(a[1])),
    "where": _where,
    "lt": lambda a, b: _compare(a[1] < b[0], a[0] >= b[1], a, b),
    "le": lambda a, b: _compare(a[1] <= b[0], a[0] > b[1], a, b),
}
"""By the operation's name. A comparison gives 1 for true and 0 for false."""
