"""The two loops over a character's levels that run at every step.

They work on arrays, since a large world is slowed most by fetching scattered numbers from memory.
`extension/module.c` holds them too, and is used where it is installed. A test holds the two to each other.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import NamedTuple


class NeedLimits(NamedTuple):
    low: float
    high: float
    nearly_low: float
    """The level from which a falling need counts as empty."""
    critical_level: float


class LevelHistory(NamedTuple):
    lowest: float
    highest: float
    total: float
    """The sum of its levels after each step."""


def packed_limits(limits: Iterable[NeedLimits]) -> array[float]:
    return array("d", chain.from_iterable(limits))


def packed_history(histories: Iterable[LevelHistory], steps: int) -> array[float]:
    """Return each need's history in turn, and last the count of steps."""
    return array("d", [*chain.from_iterable(histories), steps])


def history_at(history: array[float], position: int) -> LevelHistory:
    return LevelHistory(*history[3 * position : 3 * position + 3])


def note_level(history: array[float], position: int, level: float) -> None:
    """Widen a need's lowest and highest levels to hold this one."""
    if level < history[3 * position]:
        history[3 * position] = level
    elif level > history[3 * position + 1]:
        history[3 * position + 1] = level


def step_levels_in_python(
    values: array[float], changes: array[float], limits: array[float], history: array[float], /
) -> bool:
    """Apply one step's changes, clamp, and update the history. Return whether any is critical or empty."""
    any_low = False
    for i, change in enumerate(changes):
        low, high, nearly_low, critical_level = limits[4 * i : 4 * i + 4]
        value = values[i] + change
        if value > high:
            value = high
        elif not value > critical_level:
            any_low = True
            if not value > low or (value <= nearly_low and change < 0.0):
                value = low
        values[i] = value
        note_level(history, i, value)
        history[3 * i + 2] += value
    history[-1] += 1.0
    return any_low


def are_within_in_python(values: array[float], box: array[float], /) -> bool:
    """Return whether the values lie in a box, which holds their lows and then their highs."""
    return all(box[i] <= value <= box[len(values) + i] for i, value in enumerate(values))


step_levels, are_within = step_levels_in_python, are_within_in_python
with suppress(ImportError):
    from volition.world.simulation import native_levels

    step_levels, are_within = native_levels.step_levels, native_levels.are_within
