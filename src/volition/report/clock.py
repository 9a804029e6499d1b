"""Game time as people read it.

Where a scenario has a clock, `6:40` would be read as an hour of the day. So there a moment is always a day
and an hour, and a length of time is always in seconds.
"""

from __future__ import annotations

import math

from volition.world.definition.time_of_day import HOURS, Clock

_DAY_MINUTES = 60 * HOURS
_TICK_MINUTES = (1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720)


def clock(seconds: float) -> str:
    """Format seconds as m:ss, or as h:mm:ss from one hour on."""
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def moment(seconds: float, world_clock: Clock | None) -> str:
    """Format a game time as in `day 2, 14:30` if the scenario has a clock, and else as `clock` does."""
    if world_clock is None:
        return clock(seconds)
    return f"day {world_clock.day_at(seconds)}, {time_of_day(world_clock.hour_at(seconds))}"


def exact_moment(seconds: float, world_clock: Clock | None) -> str:
    """Format a game time as in `day 2, 14:30 (1950 s)` if the scenario has a clock, and else as `1950 s`."""
    exact = f"{seconds:.12g} s"
    return exact if world_clock is None else f"{moment(seconds, world_clock)} ({exact})"


def duration(seconds: float, world_clock: Clock | None) -> str:
    """Format a length of time as in `1,950 s` if the scenario has a clock, and else as `clock` does."""
    return clock(seconds) if world_clock is None else f"{round(seconds, 1):,.12g} s"


def round_moments(start: float, end: float, world_clock: Clock, most: int) -> list[float]:
    """Return the game times from `start` to `end` for an axis's ticks, with at most `most` gaps between them.

    They are evenly spaced, at round minutes, hours or days of the clock. A short span may hold none.
    """
    minute, offset = world_clock.day / _DAY_MINUTES, 60 * world_clock.starts
    first, last = offset + start / minute, offset + end / minute
    least = (last - first) / most
    gap = next((each for each in _TICK_MINUTES if each >= least), None)
    gap = gap or int(_DAY_MINUTES) * math.ceil(least / _DAY_MINUTES)
    counts = range(math.ceil(first / gap - 1e-9), math.floor(last / gap + 1e-9) + 1)
    return [(count * gap - offset) * minute for count in counts]


def time_of_day(hours: float) -> str:
    """Format the hours since a midnight as hh:mm on a 24-hour clock."""
    hour, minute = divmod(int(hours * 60 + 1e-6), 60)
    return f"{hour % 24:02}:{minute:02}"
