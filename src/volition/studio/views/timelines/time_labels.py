"""The times of a log as text: a clock's hours, minutes and seconds, or a decision's number."""

from __future__ import annotations

import math
from functools import partial

from volition.report.clock import clock, exact_moment, moment, round_moments
from volition.studio.state.session import Session
from volition.studio.state.timelines.playhead import TimeWindow
from volition.studio.state.timelines.trace_index import DecisionLog
from volition.studio.views.widgets.charts import Ticks, ticks, ticks_every
from volition.studio.views.widgets.formatting import short_number

_GAPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200)


def time_label(session: Session, log: DecisionLog, time: float) -> str:
    if not log.timed:
        return f"decision {int(time) + 1:,}"
    if (world_clock := session.analyses.clock_of(log)) is not None and time >= 0:
        return exact_moment(round(time, 2), world_clock)
    fraction = f"{time % 1:.2f}"[1:].rstrip("0").rstrip(".") if time % 1 < 0.995 else ""
    return f"{clock(time)}{fraction}" if time >= 0 else f"{time:g} s"


def playhead_label(session: Session, log: DecisionLog, time: float) -> str:
    """Return `time_label`, but without the seconds that follow a clock's hour: the row has no room."""
    if log.timed and time >= 0 and (world_clock := session.analyses.clock_of(log)) is not None:
        return moment(time, world_clock)
    return time_label(session, log, time)


def time_ticks(session: Session, log: DecisionLog, window: TimeWindow) -> Ticks:
    if not log.timed:
        return ticks(*window, label=lambda number: short_number(number + 1))
    if (world_clock := session.analyses.clock_of(log)) is not None:
        times = round_moments(*window, world_clock, most=5)
        if len(times) < 2 or window.start < 0:
            return ticks(*window, label=lambda time: f"{round(time, 6):.12g} s")
        labels = ((window.share_of(time), moment(time, world_clock)) for time in times)
        return [(x, label) for x, label in labels if x <= 0.96]  # Further right, a label leaves the card.
    if window.width < 4:
        return ticks(*window, label=lambda time: time_label(session, log, round(time, 6)))
    gap = next((each for each in _GAPS if window.width / each <= 8), 3600 * math.ceil(window.width / 28800))
    return ticks_every(*window, gap, partial(time_label, session, log))
