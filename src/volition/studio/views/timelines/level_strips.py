"""Needs or inputs over time: a strip for each, under the timeline and on its scale."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from volition.studio.state.playhead import Playhead
from volition.studio.views.timelines.timeline import Lane, cursor, scrub_handler
from volition.studio.views.widgets.charts import GREY, drawing, line
from volition.studio.views.widgets.formatting import short_number
from volition.studio.views.widgets.markup import Element, h

LevelSamples = Sequence[tuple[float, Mapping[str, float | None]]]
"""Values by name, at each of some times."""


class Level(NamedTuple):
    name: str
    ends: tuple[float, float]
    colour: str


def level_pictures(
    levels: Sequence[Level], window: tuple[float, float], now: LevelSamples, other: LevelSamples = ()
) -> list[Element]:
    """`other` is drawn dashed."""

    def one(level: Level, samples: LevelSamples, colour: str, classes: str) -> Element:
        (low, high), known = (
            level.ends,
            [(t, v) for t, values in samples if (v := values.get(level.name)) is not None],
        )
        ys = (min(max((value - low) / (high - low), 0), 1) for _, value in known)
        return line(ys, colour, classes, ((time - window[0]) / (window[1] - window[0]) for time, _ in known))

    return [drawing(one(each, other, GREY, ".other"), one(each, now, each.colour, "")) for each in levels]


def level_strips(
    head: Playhead,
    lane: Lane,
    window: tuple[float, float],
    levels: Sequence[Level],
    drawn: Sequence[Element],
    values: Mapping[str, float | None],
) -> Element:
    def strip(level: Level, picture: Element) -> Element:
        ends = f"{level.name}, from {level.ends[0]:g} to {level.ends[1]:g}"
        name = h("span.name", h("span", level.name), h("b", short_number(values.get(level.name))), title=ends)
        plot = h(
            ".plot",
            picture,
            cursor(head, window),
            on=scrub_handler(head, window, lane, ("level", level.name)),
        )
        return h(".lane.level", name, plot)

    return h(".lanes", map(strip, levels, drawn))
