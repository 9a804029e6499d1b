"""The Try tab: sliders, the map of who wins, and the decision."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from volition.recording.record import situation_of
from volition.studio.state import decision_map
from volition.studio.state.data_paths import get
from volition.studio.state.decision_map import CELLS, NOBODY
from volition.studio.state.session import Session
from volition.studio.state.try_inputs import InputRef, input_refs, with_value
from volition.studio.views.panels.decision_panel import decision_panel
from volition.studio.views.panels.input_sliders import all_sliders
from volition.studio.views.widgets.charts import chart, drawing, legend, position_style, ticks
from volition.studio.views.widgets.colours import action_colour
from volition.studio.views.widgets.form_controls import round_step, select
from volition.studio.views.widgets.markup import Element, card, h, hint, on

_LEAST_LABELLED = 40
"""Cells."""


def try_tab(session: Session) -> Element:
    refs = h("aside.dials", all_sliders(session), aria_label="Situation")
    return h(".columns", refs, h("main", _map_card(session)), decision_panel(session))


def _map_card(session: Session) -> Element:
    version, view, context = session.version, session.view, session.context
    refs = input_refs(version.brain, context)
    if not refs:
        return card(
            "Decision map", hint("Add an input, and this shows which action wins at each of its values.")
        )
    usual = _default_axes(refs)
    x_input = view.x_input if view.x_input in refs else usual[0]
    y_input = (
        view.y_input
        if view.y_input in refs and view.y_input != x_input
        else next((d for d in usual if d != x_input), None)
    )
    assert x_input is not None
    axes = {"x": x_input} | ({"y": y_input} if y_input else {})
    ends = {key: version.brain.inputs[ref.input] for key, ref in axes.items()}
    rest, shares = context, {} if y_input else {"y": 0.5}
    for key, ref in axes.items():
        rest = with_value(rest, ref, None)
        if (value := get(context, ref.path)) is not None:
            shares[key] = (value - ends[key].low) / (ends[key].high - ends[key].low)

    def point(event: dict[str, float]) -> None:
        for key, ref in axes.items():
            low, width = ends[key].low, ends[key].high - ends[key].low
            step = round_step(width)
            session.slider_values = with_value(
                session.context, ref, round(round((low + event[key] * width) / step) * step, 12)
            )

    regions, names = session.memo(
        "map", (version, x_input, y_input, rest), lambda: _regions(session, x_input, y_input)
    )
    picture = chart(
        ticks(ends["x"].low, ends["x"].high),
        ticks(ends["y"].low, ends["y"].high) if y_input else (),
        (x_input.label, y_input.label if y_input else ""),
        regions,
        len(shares) == 2 and h(".here", style=position_style(**shares)),
        classes=".map",
        on=on("drag", "map", point),
    )
    options = {each: each.label for each in refs}
    tools = (
        h("label", "across", select("Across", "across", x_input, options, partial(setattr, view, "x_input"))),
        y_input
        and h("label", "up", select("Up", "up axis", y_input, options, partial(setattr, view, "y_input"))),
    )
    note = hint(
        "What scores best at each point, with the other inputs as the sliders have them. Click to go there."
    )
    return card("Decision map", picture, names, note, tools=tools, classes=".fill")


def _default_axes(refs: list[InputRef]) -> list[InputRef]:
    """The first input and, where there are targets, the first of theirs."""
    return list(dict.fromkeys([refs[0], *(each for each in refs if each.list_name), *refs]))


def _regions(session: Session, x_input: InputRef, y_input: InputRef | None) -> tuple[Element, Element]:
    brain, record = session.version.brain, session.slider_record()
    grid = decision_map.winners(
        situation_of(record, brain), session.trace_of(record), x_input, y_input, session.memo
    )
    actions = list(brain.actions)
    places, counts = np.unique(grid, return_counts=True)
    found = [(int(places[i]), int(counts[i])) for i in np.argsort(-counts, kind="stable")]
    name = {place: None if place == NOBODY else actions[place] for place, _ in found}
    strips: dict[int, list[str]] = {place: [] for place in name}
    for row, cells in enumerate(grid):
        starts = [0, *(np.flatnonzero(np.diff(cells)) + 1).tolist()]
        for start, end in zip(starts, [*starts[1:], CELLS], strict=True):
            strips[int(cells[start])].append(f"M{start} {CELLS - row - 1}H{end}v1H{start}z")
    shapes = (
        h("path.area", d="".join(each), fill=action_colour(session, name[place]))
        for place, each in strips.items()
    )

    def labels() -> Iterator[Element]:
        for place in (place for place, count in found if count >= _LEAST_LABELLED):
            rows, columns = np.nonzero(_innermost(grid == place))
            middle = np.argmin((rows - rows.mean()) ** 2 + (columns - columns.mean()) ** 2)
            where = position_style((columns[middle] + 0.5) / CELLS, (rows[middle] + 0.5) / CELLS)
            yield h("span.tag", name[place] or "nothing", style=where)

    shares = (
        (f"{name[place] or 'nothing'} {count / grid.size:.0%}", action_colour(session, name[place]))
        for place, count in found
    )
    # There are fewer colours than a large brain has actions, so neighbours may share one.
    borders = [f"M{x + 1} {CELLS - y - 1}v1" for y, x in np.argwhere(np.diff(grid, axis=1)).tolist()]
    borders += [f"M{x} {CELLS - y - 1}h1" for y, x in np.argwhere(np.diff(grid, axis=0)).tolist()]
    picture = drawing(shapes, h("path.border", d="".join(borders)), size=(CELLS, CELLS))
    return h(".layer", picture, labels()), legend(shares)


def _innermost(inside: np.ndarray) -> np.ndarray:
    """The cells of a region that are furthest from its edge."""
    while True:
        padded = np.pad(inside, 1)
        inner = inside & padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:]
        if not inner.any():
            return inside
        inside = inner
