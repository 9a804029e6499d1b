"""Where the designer is on a timeline, and how much of it is shown."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from volition.studio.state.timelines.trace_index import DecisionLog


class TimeWindow(NamedTuple):
    """The times at the left and right edges of a timeline."""

    start: float
    end: float

    @property
    def width(self) -> float:
        return self.end - self.start

    def share_of(self, time: float) -> float:
        return (time - self.start) / self.width


@dataclass
class Playhead:
    time: float = 0.0
    mind: str = ""
    on_saved: bool = False
    """In a scenario: whether it is on the run of the saved version."""
    playing: bool = False
    following: bool = False
    """In a trace: whether it keeps to the newest decision."""
    speed: float = 5.0
    zoom: int = 1
    left: float = 0.0
    sought: str | None = ""
    """The action whose choices the designer steps through."""
    _exact: tuple[DecisionLog, int] | None = None
    """Several decisions may share a time."""

    def mind_in(self, log: DecisionLog) -> str:
        return self.mind if self.mind in log.lanes else next(iter(log.lanes), "")

    def number_in(self, log: DecisionLog) -> int | None:
        """Return the number of the mind's latest decision at this time, or None if the log is empty."""
        if self._exact is not None and self._exact[0] is log:
            return self._exact[1]
        if not len(log):
            return None
        mind = self.mind_in(log)
        return log.lanes[mind][max(log.index_at(mind, self.time), 0)]

    def seek(self, time: float, mind: str | None = None) -> None:
        self.time = time
        self._exact = None
        if mind is not None:
            self.mind = mind

    def go_to(self, log: DecisionLog, number: int) -> None:
        self.seek(log.times[number], log.minds[number])
        self._exact = (log, number)

    def step(
        self, log: DecisionLog, by: int, stops: Callable[[int, int], bool] = lambda here, there: True
    ) -> None:
        """Move to the mind's next or previous decision at which it `stops`, or else to its last or first."""
        if (here := self.number_in(log)) is None:
            return
        lane = log.lanes[log.minds[here]]
        further = lane[bisect_left(lane, here) :: by]
        self.go_to(log, next((each for each in further[1:] if stops(here, each)), further[-1]))
        self.playing = self.following = False

    def go_to_choice(self, log: DecisionLog, action: str | None, by: int) -> bool:
        """Move to the mind's next or previous switch to an action. Return whether there is one."""
        if (here := self.number_in(log)) is None:
            return False
        switches = log.switches[log.minds[here]]
        further = (
            switches[bisect_right(switches, here) :]
            if by > 0
            else switches[: bisect_left(switches, here)][::-1]
        )
        if (found := next((each for each in further if log.actions[each] == action), None)) is None:
            return False
        self.go_to(log, found)
        self.playing = self.following = False
        return True

    def window(self, start: float, end: float) -> TimeWindow:
        """Return the times that are shown. They move only when the playhead would leave them."""
        width = (end - start or 1.0) / self.zoom
        if not self.left <= self.time <= self.left + width:
            self.left = self.time - width / 2
        self.left = max(min(self.left, end - width), start)
        return TimeWindow(self.left, self.left + width)

    def zoom_by(self, factor: float) -> None:
        self.zoom = min(max(int(self.zoom * factor), 1), 4**9)
        self.left = float("inf")  # So that the next window is centred on the playhead.
