"""A timeline of decisions, with a lane for each mind. A scenario's run and a game's trace share it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from typing import Any

from volition.studio.state.editing.handles import clamp
from volition.studio.state.session import Session
from volition.studio.state.timelines.playhead import Playhead, TimeWindow
from volition.studio.state.timelines.replaying import ReplayChanges
from volition.studio.views.timelines.lane_bars import COLUMNS, BarLook, Lane, lane_bars
from volition.studio.views.timelines.time_labels import time_ticks
from volition.studio.views.widgets.charts import GREY, drawing, legend, x_axis
from volition.studio.views.widgets.form_controls import button, slider
from volition.studio.views.widgets.markup import Element, h, on

_MOST_MINDS, _MOST_TALL_LANES, _MOST_NAMED = 20, 8, 24


def lane_plot(head: Playhead, window: TimeWindow, lane: Lane, id: Hashable, *content: Any) -> Element:
    """Return a plot of `content` under the playhead's cursor. Dragging along it moves the playhead."""

    def seek(event: dict[str, float]) -> None:
        head.seek(window.start + event["x"] * window.width, lane.mind)
        head.on_saved = lane.on_saved
        head.playing = head.following = False

    cursor = h(".cursor", style=f"left:{clamp(window.share_of(head.time)):.3%}")
    return h(".plot", content, cursor, on=on("drag", id, seek))


def timeline(
    session: Session,
    head: Playhead,
    lanes: Sequence[Lane],
    whole: TimeWindow,
    replayed: ReplayChanges | None,
) -> Iterator[Element]:
    """Yield the lanes, the time axis and the legend. Decisions that `replayed` changes are marked."""
    log = next(each.log for each in lanes if each.on_saved == head.on_saved)
    mind, window = head.mind_in(log), head.window(*whole)
    names = list(dict.fromkeys(each.mind for each in lanes))
    first = names.index(mind) // _MOST_MINDS * _MOST_MINDS
    on_page = set(names[first : first + _MOST_MINDS])
    shown = [each for each in lanes if each.mind in on_page]
    colours = [session.draft.colour(action) for action in session.brain.actions]
    key = (window, [(each[:4], len(each.log), each.log.new_names) for each in shown], colours)
    bars = session.memo("bars", key, lambda: [lane_bars(session, each, window) for each in shown])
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
        return h(".lane", h("span.name", name), plot, is_chosen=chosen)

    def seek(time: float) -> None:
        head.seek(time)
        head.playing = head.following = False

    rows = (row(lane, each[0], mark) for lane, each, mark in zip(shown, bars, marks, strict=True))
    yield h(".lanes", rows, is_thin=len(shown) > _MOST_TALL_LANES)
    yield h(".lane.ruler", h("span.name"), x_axis(time_ticks(session, log, window)))
    span = whole if whole.width else window
    scrubber = slider("Time", "time", head.time, span, seek, step=window.width / 1000)
    yield h(".lane.ruler.scrubber", h("small", "All of it" if head.zoom > 1 else ""), scrubber)
    yield _legend([look for _, looks in bars for look in looks])
    if len(names) > _MOST_MINDS:
        yield _pages(head, names, first)


def _legend(looks: Sequence[BarLook]) -> Element:
    named = list(dict.fromkeys((each.label, each.colour) for each in looks))
    more = len(named) > _MOST_NAMED and h("span", f"and {len(named) - _MOST_NAMED} more")
    pale = h("span", h("span.swatch.pale", style=f"background:{GREY}"), "pale: walking or waiting")
    return legend(named[:_MOST_NAMED], more, any(each.is_pale for each in looks) and pale)


def _pages(head: Playhead, names: Sequence[str], first: int) -> Element:
    def turn(label: str, to: int) -> Element:
        go = partial(head.seek, head.time, names[to % len(names)])
        return button(label, label, go, ".small", repeats=True, disabled=not 0 <= to < len(names))

    shown = f"Characters {first + 1} to {min(first + _MOST_MINDS, len(names))} of {len(names):,}"
    return h(
        ".row", shown, turn("Earlier lanes", first - _MOST_MINDS), turn("Later lanes", first + _MOST_MINDS)
    )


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
        i = bisect_right(changed, time + window.width / COLUMNS, i + 1, key=time_of)
    return h(".marks", drawing(h("path", d=path)))
