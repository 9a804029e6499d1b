"""The two loops over a character's levels that run at every step.

`extension/module.c` holds them too, and is used where it is installed. A test holds the two to each other.
"""

from __future__ import annotations

from array import array
from contextlib import suppress

NeedLimits = tuple[int, float, float, float, float]
"""A need's position, its range, the level from which it counts as empty, and its critical level."""


def step_levels_in_python(
    values: list[float],
    lowest: list[float],
    highest: list[float],
    sums: list[float],
    limits: list[NeedLimits],
    changes: list[float],
    /,
) -> bool:
    """Apply one step's changes, clamp, and update the totals. Return whether any is critical or empty."""
    any_low = False
    for i, low, high, nearly_low, critical_level in limits:
        value = values[i] + changes[i]
        if value > high:
            value = high
        elif not value > critical_level:
            any_low = True
            if not value > low or (value <= nearly_low and changes[i] < 0.0):
                value = low
        values[i] = value
        sums[i] += value
        if value < lowest[i]:
            lowest[i] = value
        elif value > highest[i]:
            highest[i] = value
    return any_low


def are_within_in_python(values: list[float], box: array[float], /) -> bool:
    """Return whether the values lie in a box, which holds their lows and then their highs."""
    return all(box[i] <= value <= box[len(values) + i] for i, value in enumerate(values))


step_levels, are_within = step_levels_in_python, are_within_in_python
with suppress(ImportError):
    from volition.world.simulation import native_levels

    step_levels, are_within = native_levels.step_levels, native_levels.are_within
