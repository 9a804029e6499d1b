"""The few things that generated code calls."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from typing import Any

from volition.decide.input_reader import Ranges, Readings
from volition.formulas.ops import REAL, normalise
from volition.model.considerations import Function

SLACK = 1.0 - 1e-12
"""Bounds are multiplied in another order than scores, so the bar that they must clear is a hair lower."""


def places(values: Sequence[float], ranges: Ranges, declared: Ranges) -> list[float]:
    """The x of some columns, when a `Reading` may have replaced their ranges."""
    return [normalise(REAL, values[column], *ranges.get(column, own)) for column, own in declared.items()]


def breaks_tie(index: int, row: int, winner: int, winner_row: int, running: int, running_row: int) -> bool:
    """Whether a candidate takes the lead from one with an equal score: it is running, or else earlier."""
    if winner < 0 or (winner, winner_row) == (running, running_row):
        return False
    return (index, row) == (running, running_row) or index < winner


def ask(
    readings: Readings, source: str | Function, declared: tuple[float, float], among: str | None, row: int
) -> tuple[float, float]:
    """The value and the x of a reader's input, or of a function's result."""
    value, own = readings.measure(source, among, row)
    return value, normalise(REAL, value, *(own or declared))


RUNTIME: dict[str, Any] = {
    **{function.__name__: function for function in (places, breaks_tie, ask, enumerate, math.trunc)},
    "time": time,
    "__builtins__": {},
}
