"""Cut an agent's timeline into the days of the scenario's clock, for a chart with a row a day."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from volition.report.clock import time_of_day
from volition.report.history import TimelineEntry
from volition.world.definition.time_of_day import Clock

MOST_DAYS = 31
"""Of a longer run, the chart has the last so many."""
_MOST_SPANS = 288
"""In one day. Of more, each five minutes show only their longest."""


class Span(NamedTuple):
    """An action, or the part of it that falls in one day. `start` and `end` are hours from 0 to 24."""

    start: float
    end: float
    action: str
    caption: str


def spans_by_day(timeline: Sequence[TimelineEntry], clock: Clock) -> dict[int, list[Span]]:
    """Return the spans of each day that has any, by the day's number. Every entry must have ended."""
    days: dict[int, list[Span]] = {}
    if not timeline:
        return days
    first_shown = math.ceil(_hours(clock, timeline[-1].end or 0.0) / 24) - MOST_DAYS
    for entry in timeline:
        start, end = _hours(clock, entry.start), _hours(clock, entry.end or 0.0)
        words = (f"{time_of_day(start)} to {time_of_day(end)}: {entry.action}", entry.target, entry.outcome)
        for day in range(max(math.floor(start / 24), first_shown), math.ceil(end / 24)):
            left, right = max(start - 24 * day, 0.0), min(end - 24 * day, 24.0)
            if right > left:
                span = Span(left, right, entry.action, ", ".join(filter(None, words)))
                days.setdefault(clock.day_at(0.0) + day, []).append(span)
    return {day: spans if len(spans) <= _MOST_SPANS else list(_thinned(spans)) for day, spans in days.items()}


def _hours(clock: Clock, time: float) -> float:
    """Return the hours since the midnight before the start."""
    return round(clock.starts + 24 * time / clock.day, 9)


def _thinned(spans: Sequence[Span]) -> Iterator[Span]:
    for _, group in groupby(spans, key=lambda each: int(each.start * _MOST_SPANS / 24)):
        inside = list(group)
        longest = max(inside, key=lambda each: each.end - each.start)
        yield longest._replace(start=inside[0].start, end=inside[-1].end)
