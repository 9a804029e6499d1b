"""A timeline of decisions, with its controls. A scenario's run and a game's trace share it."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from volition.report.clock import clock, exact_moment, moment, round_moments
from volition.studio.state.editing.handles import clamp
from volition.studio.state.playhead import Playhead, TimeWindow
from volition.studio.state.replaying import ReplayChanges
from volition.studio.state.session import Session
from volition.studio.state.trace_index import DecisionLog
from volition.studio.views.widgets.charts import Ticks, drawing, legend, ticks, ticks_every, x_axis
from volition.studio.views.widgets.colours import action_colour
from volition.studio.views.widgets.form_controls import icon_button, select, slider
from volition.studio.views.widgets.formatting import short_number
from volition.studio.views.widgets.markup import Element, h, on

_COLUMNS, _MOST_LANES, _MOST_NAMED = 600, 8, 16
_GAPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200)
_SPEEDS = {1.0: "1\u00d7", 5.0: "5\u00d7", 20.0: "20\u00d7", 100.0: "100\u00d7"}


class Lane(NamedTuple):
    log: DecisionLog
    mind: str
    end: float
    on_saved: bool = False
    """Whether it belongs to the run of the saved version."""
    died: bool = False


def time_label(session: Session, log: DecisionLog, time: float) -> str:
    if not log.timed:
        return f"decision {int(time) + 1:,}"
    if (world_clock := session.clock_of(log)) is not None and time >= 0:
        return exact_moment(round(time, 2), world_clock)
    fraction = f"{time % 1:.2f}"[1:].rstrip("0").rstrip(".") if time % 1 < 0.995 else ""
    return f"{clock(time)}{fraction}" if time >= 0 else f"{time:g} s"


def _playhead_label(session: Session, log: DecisionLog, time: float) -> str:
    """Return `time_label`, but without the seconds that follow a clock's hour: the row has no room."""
    if log.timed and time >= 0 and (world_clock := session.clock_of(log)) is not None:
        return moment(time, world_clock)
    return time_label(session, log, time)


def _time_ticks(session: Session, log: DecisionLog, window: TimeWindow) -> Ticks:
    if not log.timed:
        return ticks(*window, label=lambda number: short_number(number + 1))
    if (world_clock := session.clock_of(log)) is not None:
        times = round_moments(*window, world_clock, most=5)
        if len(times) < 2 or window.start < 0:
            return ticks(*window, label=lambda time: f"{round(time, 6):.12g} s")
        labels = ((window.share_of(time), moment(time, world_clock)) for time in times)
        return [(x, label) for x, label in labels if x <= 0.96]  # Further right, a label leaves the card.
    if window.width < 4:
        return ticks(*window, label=lambda time: time_label(session, log, round(time, 6)))
    gap = next((each for each in _GAPS if window.width / each <= 8), 3600 * math.ceil(window.width / 28800))
    return ticks_every(*window, gap, partial(time_label, session, log))


def lane_plot(head: Playhead, window: TimeWindow, lane: Lane, id: object, *content: Any) -> Element:
    """Return a plot of `content` under the playhead's cursor. Dragging along it moves the playhead."""

    def seek(event: dict[str, float]) -> None:
        head.seek(window.start + event["x"] * window.width, lane.mind)
        head.on_saved = lane.on_saved
        head.playing = head.following = False

    cursor = h(".cursor", style=f"left:{clamp(window.share_of(head.time)):.3%}")
    return h(".plot", content, cursor, on=on("drag", id, seek))


def transport_controls(session: Session, head: Playhead, log: DecisionLog, end: float) -> Element:
    def switches(here: int, there: int) -> bool:
        return log.actions[here] != log.actions[there]

    def play() -> None:
        if head.time >= end:
            head.seek(log.times[0])
        head.playing = not head.playing
        head.following = False

    minds = {each: each for each in log.lanes}
    mind_menu = select("Character", "mind", head.mind_in(log), minds, partial(head.seek, head.time))
    zoom_out, zoom_in = partial(head.zoom_by, 1 / 4), partial(head.zoom_by, 4)
    return h(
        ".row.transport",
        icon_button("first_page", "Previous action", "back far", partial(head.step, log, -1, switches)),
        icon_button("chevron_left", "Previous decision", "back", partial(head.step, log, -1)),
        icon_button(*("pause", "Pause") if head.playing else ("play_arrow", "Play"), "play", play),
        icon_button("chevron_right", "Next decision", "on", partial(head.step, log, 1)),
        icon_button("last_page", "Next action", "on far", partial(head.step, log, 1, switches)),
        select("Speed", "speed", head.speed, _SPEEDS, partial(setattr, head, "speed")),
        h("span.clock", _playhead_label(session, log, round(head.time, 2))),
        len(minds) > 1 and mind_menu,
        icon_button("zoom_out", "Zoom out", "zoom out", zoom_out, disabled=head.zoom == 1),
        icon_button("zoom_in", "Zoom in", "zoom in", zoom_in),
    )


def timeline(
    session: Session,
    head: Playhead,
    lanes: Sequence[Lane],
    window: TimeWindow,
    replayed: ReplayChanges | None,
) -> Iterator[Element]:
    """Yield the lanes, the time axis and the legend. Decisions that `replayed` changes are marked."""
    log = next(each.log for each in lanes if each.on_saved == head.on_saved)
    mind = head.mind_in(log)
    names = list(dict.fromkeys(each.mind for each in lanes))
    room = _MOST_LANES * len(names) // len(lanes)
    first = names.index(mind) // room * room
    shown = [each for each in lanes if each.mind in names[first : first + room]]
    key = (window, [(each, len(each.log)) for each in shown], session.version)
    bars = session.memo("bars", key, lambda: [_bars(session, each, window) for each in shown])
    marked = (key, replayed, replayed and len(replayed.changed))
    marks = session.memo("marks", marked, lambda: [_marks(each, window, replayed) for each in shown])

    def row(lane: Lane, picture: Element, changes: Element | None) -> Element:
        name = f"{lane.mind} (saved)" if lane.on_saved else lane.mind
        end = window.share_of(lane.end)
        death = None
        if lane.died and 0 <= end <= 1:
            death = h("span.death", "\u2020", style=f"left:{end:.2%}", title="Died")
        plot = lane_plot(head, window, lane, ("lane", lane.mind, lane.on_saved), picture, changes, death)
        chosen = (lane.mind, lane.on_saved) == (mind, head.on_saved)
        return h(".lane", h("span.name", name, title=name), plot, is_chosen=chosen)

    def seek(time: float) -> None:
        head.seek(time)
        head.playing = head.following = False

    yield h(".lanes", (row(lane, each[0], mark) for lane, each, mark in zip(shown, bars, marks, strict=True)))
    yield h(".lane.ruler", h("span.name"), x_axis(_time_ticks(session, log, window)))
    scrubber = slider("Time", "time", head.time, window, seek, step=window.width / 1000)
    yield h(".lane.ruler", h("span.name"), scrubber)
    seen = list(dict.fromkeys(action for _, actions in bars for action in actions))
    named = [(each or "nothing", action_colour(session, each)) for each in seen[:_MOST_NAMED]]
    more = len(seen) > _MOST_NAMED and h("span", f"and {len(seen) - _MOST_NAMED} more")
    hidden = len(shown) < len(lanes) and h("span.hint", "Choose a character to see the other lanes.")
    yield legend(named, more, hidden)


def _bars(session: Session, lane: Lane, window: TimeWindow) -> tuple[Element, list[str | None]]:
    """Return a lane's bars and its actions. In a crowded lane, a column shows the action at its start."""
    log = lane.log
    left, right = window
    numbers = log.lanes[lane.mind]
    times = log.times
    stop = min(lane.end, right)
    first, last = max(log.index_at(lane.mind, left), 0), log.index_at(lane.mind, stop)
    places: Any = range(first, last + 1)
    if len(places) > _COLUMNS:
        columns = (left + (stop - left) * i / _COLUMNS for i in range(_COLUMNS))
        places = dict.fromkeys(max(log.index_at(lane.mind, time), 0) for time in columns)
    starts = [
        (1000 * max(times[numbers[i]] - left, 0) / (right - left), log.actions[numbers[i]]) for i in places
    ]
    starts = [each for i, each in enumerate(starts) if not i or each[1] != starts[i - 1][1]]
    ends = [*(x for x, _ in starts[1:]), 1000 * (stop - left) / (right - left)]
    strips: dict[str | None, list[str]] = {}
    for (x, action), end in zip(starts, ends, strict=False):
        strips.setdefault(action, []).append(f"M{x:.1f} 0H{end:.1f}V1000H{x:.1f}z")
    by_colour: dict[str, str] = {}
    for action, each in strips.items():
        colour = action_colour(session, action)
        by_colour[colour] = by_colour.get(colour, "") + "".join(each)
    shapes = (h("path.area", d=d, fill=colour) for colour, d in by_colour.items())
    return drawing(shapes), sorted(strips, key=lambda action: -len(strips[action]))


def _marks(lane: Lane, window: TimeWindow, replayed: ReplayChanges | None) -> Element | None:
    """Return a mark for each changed decision, with at most one in a column."""
    if replayed is None or replayed.log is not lane.log:
        return None
    time_of = lane.log.times.__getitem__
    changed = replayed.by_mind.get(lane.mind, [])
    path = ""
    i = bisect_left(changed, window.start, key=time_of)
    while i < len(changed) and (time := time_of(changed[i])) <= window.end:
        path += f"M{1000 * (time - window.start) / window.width:.1f} 0V1000"
        i = bisect_right(changed, time + window.width / _COLUMNS, i + 1, key=time_of)
    return h(".marks", drawing(h("path", d=path)))
