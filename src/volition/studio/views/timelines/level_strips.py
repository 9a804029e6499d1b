"""Needs or inputs over time: a strip for each, under the timeline and on its scale."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from volition.studio.state.editing.handles import clamp
from volition.studio.state.timelines.playhead import Playhead, TimeWindow
from volition.studio.views.timelines.lane_bars import Lane
from volition.studio.views.timelines.timeline import lane_plot
from volition.studio.views.widgets.charts import GREY, drawing, line
from volition.studio.views.widgets.formatting import choice_label, short_number
from volition.studio.views.widgets.markup import Element, h

LevelSamples = Sequence[tuple[float, Mapping[str, float | None]]]
"""Values by name, at each of some times."""


class Level(NamedTuple):
    name: str
    ends: tuple[float, float]
    colour: str
    choices: Sequence[str | float] = ()
    """All the values of a bool or a `one_of` input, whose level is a position among them."""

    def words(self, value: float | None) -> str:
        if value is not None and value in range(len(self.choices)):
            return choice_label(self.choices[int(value)])
        return short_number(value)


def level_pictures(
    levels: Sequence[Level], window: TimeWindow, samples: LevelSamples, dashed: LevelSamples = ()
) -> list[Element]:
    def plot(level: Level, samples: LevelSamples, colour: str, classes: str = "") -> Element:
        low, high = level.ends
        known = [(time, value) for time, values in samples if (value := values.get(level.name)) is not None]
        ys = (clamp((value - low) / (high - low)) for _, value in known)
        return line(ys, colour, classes, (window.share_of(time) for time, _ in known))

    return [drawing(plot(each, dashed, GREY, ".other"), plot(each, samples, each.colour)) for each in levels]


def level_strips(
    head: Playhead,
    lane: Lane,
    window: TimeWindow,
    levels: Sequence[Level],
    drawn: Sequence[Element],
    values: Mapping[str, float | None],
    later: Mapping[str, float | None] | None = None,
) -> Element:
    """Return the strips. `values` are those of the decision on show, and `later` those at the playhead."""

    def strip(level: Level, picture: Element) -> Element:
        ends = f"{level.name}, from {level.ends[0]:g} to {level.ends[1]:g}"
        readout = h(
            "b", level.words(values.get(level.name)), later and f" \u2192 {level.words(later[level.name])}"
        )
        name = h("span.name", h("span", level.name), readout, title=ends)
        return h(".lane.level", name, lane_plot(head, window, lane, ("level", level.name), picture))

    return h(".lanes", map(strip, levels, drawn))
