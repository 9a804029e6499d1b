"""The coloured bars of a lane. However many there are, none is too brief to be seen."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from volition.studio.state.session import Session
from volition.studio.state.timelines.activity import AgentActivity
from volition.studio.state.timelines.playhead import TimeWindow
from volition.studio.state.timelines.trace_index import DecisionLog
from volition.studio.views.widgets.charts import drawing
from volition.studio.views.widgets.colours import action_colour, doing_colour
from volition.studio.views.widgets.markup import Element, h

COLUMNS = 400
"""A lane is drawn in so many. A bar that is narrower than one also gets a tick along the top."""
_TICK_HEIGHT = 350


class Lane(NamedTuple):
    log: DecisionLog
    mind: str
    end: float
    on_saved: bool = False
    """Whether it belongs to the run of the saved version."""
    died: bool = False
    activity: AgentActivity | None = None
    """What the agent of a run did. A trace has only its decisions."""


class BarLook(NamedTuple):
    label: str
    colour: str
    is_pale: bool = False
    """The agent is on its way, or waiting."""


def lane_bars(session: Session, lane: Lane, window: TimeWindow) -> tuple[Element, list[BarLook]]:
    """Return a lane's picture, and the looks in it from the commonest down."""
    stop = min(lane.end, window.end)
    starts, looks = (_of_decisions if lane.activity is None else _of_activity)(
        session, lane, window.start, stop
    )
    scale = COLUMNS / window.width
    edges = [max(time - window.start, 0.0) * scale for time in (*starts, stop)]
    counts = Counter(looks)
    paths: dict[BarLook, list[str]] = {look: [] for look in counts}
    drawn = (
        _sampled(edges) if len(looks) > COLUMNS else [(i, edges[i], edges[i + 1]) for i in range(len(looks))]
    )
    for i, left, right in drawn:
        paths[looks[i]].append(f"M{left:.2f} 0H{right:.2f}V1000H{left:.2f}z")
    shapes = [
        h("path.area", d="".join(each), fill=look.colour, is_pale=look.is_pale)
        for look, each in paths.items()
    ]
    ticks = _ticks(edges, looks, counts)
    return drawing(tuple(shapes), ticks, size=(COLUMNS, 1000)), [look for look, _ in counts.most_common()]


def _of_decisions(
    session: Session, lane: Lane, start: float, stop: float
) -> tuple[list[float], list[BarLook]]:
    log, times = lane.log, lane.log.times
    switches = log.switches[lane.mind]
    first, last = (bisect_right(switches, time, key=times.__getitem__) for time in (start, stop))
    shown = switches[max(first - 1, 0) : last]
    actions = [log.actions[each] for each in shown]
    looks = {action: BarLook(action or "nothing", action_colour(session, action)) for action in set(actions)}
    return [times[each] for each in shown], [looks[each] for each in actions]


def _of_activity(
    session: Session, lane: Lane, start: float, stop: float
) -> tuple[list[float], list[BarLook]]:
    assert lane.activity is not None
    times, doings = lane.activity.times, lane.activity.doings
    shown = slice(max(bisect_right(times, start) - 1, 0), bisect_left(times, stop))
    looks = []
    for doing in doings[shown]:
        attempt, colour = doing.attempt, doing_colour(session, doing)
        if attempt is None or attempt.is_declined:
            looks.append(BarLook("idle" if attempt is None else "declined invitation", colour))
        else:
            looks.append(BarLook(attempt.started.action or "", colour, doing.phase != "acting"))
    return times[shown], looks


def _sampled(edges: Sequence[float]) -> list[tuple[int, float, float]]:
    """Return the bar at the start of each column, with the column's edges."""
    columns = range(int(edges[0]), int(edges[-1]) + 1)
    last = len(edges) - 2
    return [(min(max(bisect_right(edges, x) - 1, 0), last), x, min(x + 1, edges[-1])) for x in columns]


def _ticks(edges: Sequence[float], looks: Sequence[BarLook], counts: Counter[BarLook]) -> tuple[Element, ...]:
    """Return a tick for each column that has brief bars, in the colour of the rarest of them."""
    rarest: dict[int, BarLook] = {}
    for look, left, right in zip(looks, edges, edges[1:], strict=False):
        if right - left < 1 and not look.is_pale:
            column = min(int(left), COLUMNS - 1)
            if column not in rarest or counts[look] < counts[rarest[column]]:
                rarest[column] = look
    paths: dict[BarLook, str] = {}
    for column, look in rarest.items():
        paths[look] = paths.get(look, "") + f"M{column} 0h1v{_TICK_HEIGHT}h-1z"
    by_rarity = sorted(paths, key=lambda look: -counts[look])
    return tuple(h("path.tick", d=paths[look], fill=look.colour, stroke=look.colour) for look in by_rarity)
