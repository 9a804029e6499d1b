"""A scenario's `Clock`, and the inputs that tell the time."""

from __future__ import annotations

from dataclasses import dataclass

from volition.faults import Faults, set_fields
from volition.pickling import PickledByName

TIME, HOUR, DAY = "$time", "$hour", "$day"
TIME_INPUTS = (TIME, HOUR, DAY)
HOURS = 24.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Clock(PickledByName):
    """Divides game time into days of `day` seconds. At time 0 it is the hour `starts` of day 1."""

    day: float = 1440.0
    starts: float = 0.0

    def __post_init__(self) -> None:
        faults = Faults()
        set_fields(
            self,
            day=faults.number("day", self.day, at_least=1e-3),
            starts=faults.number("starts", self.starts),
        )
        if not 0 <= self.starts < HOURS:
            faults.add("starts", f"must be an hour, at least 0 and below 24, not {self.starts:g}.")
        faults.raise_any()

    def hour_at(self, time: float) -> float:
        """Return the hour at a game time: at least 0 and below 24. Half past nine is 9.5."""
        return self._hours(time) % HOURS

    def day_at(self, time: float) -> int:
        """Return the day at a game time. The first is 1, and the next begins at midnight."""
        return int(self._hours(time) // HOURS) + 1

    def _hours(self, time: float) -> float:
        # Rounded, so that a shop which opens at 9 is not still shut at 8.999999999999998.
        return round(self.starts + time * HOURS / self.day, 9)


def time_inputs(clock: Clock | None, time: float) -> dict[str, float]:
    """Return the value of each input that tells the time. Without a clock there is only `$time`."""
    if clock is None:
        return {TIME: time}
    return {TIME: time, HOUR: clock.hour_at(time), DAY: float(clock.day_at(time))}
