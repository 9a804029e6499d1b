"""Game time as people read it."""

from __future__ import annotations

from volition.world.definition.time_of_day import Clock


def clock(seconds: float) -> str:
    """Format seconds as m:ss, or as h:mm:ss from one hour on."""
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def moment(seconds: float, world_clock: Clock | None) -> str:
    """Format a game time as in `day 2, 14:30` if the scenario has a clock, and else as `clock` does."""
    if world_clock is None:
        return clock(seconds)
    return f"day {world_clock.day_at(seconds)}, {time_of_day(world_clock.hour_at(seconds))}"


def time_of_day(hours: float) -> str:
    """Format the hours since a midnight as hh:mm on a 24-hour clock."""
    hour, minute = divmod(int(hours * 60 + 1e-6), 60)
    return f"{hour % 24:02}:{minute:02}"
