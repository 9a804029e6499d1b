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
from volition.studio.state.try_inputs import Dial, dials_of, turned
from volition.studio.views.charts import at, chart, drawing, legend, ticks
from volition.studio.views.colours import action_colour
from volition.studio.views.decision import decision
from volition.studio.views.dials import all_dials
from volition.studio.views.markup import Element, card, h, hint, on, round_step, select

_LEAST_LABELLED = 40
"""Cells."""


def try_tab(session: Session) -> Element:
    dials = h("aside.dials", all_dials(session), aria_label="Situation")
    return h(".columns", dials, h("main", _map_card(session)), decision(session))


def _map_card(session: Session) -> Element:
    version, view, when = session.version, session.view, session.when
    dials = dials_of(version.brain, when)
    if not dials:
        return card(
            "Decision map", hint("Add an input, and this shows which action wins at each of its values.")
        )
    usual = _usual(dials)
    across = view.across if view.across in dials else usual[0]
    up = view.up if view.up in dials and view.up != across else next((d for d in usual if d != across), None)
    assert across is not None
    axes = {"x": across} | ({"y": up} if up else {})
    ends = {key: version.brain.inputs[dial.input] for key, dial in axes.items()}
    rest, shares = when, {} if up else {"y": 0.5}
    for key, dial in axes.items():
        rest = turned(rest, dial, None)
        if (value := get(when, dial.path)) is not None:
            shares[key] = (value - ends[key].low) / (ends[key].high - ends[key].low)

    def point(event: dict[str, float]) -> None:
        for key, dial in axes.items():
            low, width = ends[key].low, ends[key].high - ends[key].low
            step = round_step(width)
            session.given = turned(
                session.when, dial, round(round((low + event[key] * width) / step) * step, 12)
            )

    regions, names = session.memo("map", (version, across, up, rest), lambda: _regions(session, across, up))
    picture = chart(
        ticks(ends["x"].low, ends["x"].high),
        ticks(ends["y"].low, ends["y"].high) if up else (),
        (across.label, up.label if up else ""),
        regions,
        len(shares) == 2 and h(".here", style=at(**shares)),
        look=".map",
        on=on("drag", "map", point),
    )
    options = {each: each.label for each in dials}
    tools = (
        h("label", "across", select("Across", "across", across, options, partial(setattr, view, "across"))),
        up and h("label", "up", select("Up", "up axis", up, options, partial(setattr, view, "up"))),
    )
    note = hint(
        "What scores best at each point, with the other inputs as the sliders have them. Click to go there."
    )
    return card("Decision map", picture, names, note, tools=tools, look=".fill")


def _usual(dials: list[Dial]) -> list[Dial]:
    """The first input and, where there are targets, the first of theirs."""
    return list(dict.fromkeys([dials[0], *(each for each in dials if each.among), *dials]))


def _regions(session: Session, across: Dial, up: Dial | None) -> tuple[Element, Element]:
    brain, record = session.version.brain, session.tried()
    grid = decision_map.winners(
        situation_of(record, brain), session.trace_of(record), across, up, session.memo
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
            rows, columns = np.nonzero(_core(grid == place))
            middle = np.argmin((rows - rows.mean()) ** 2 + (columns - columns.mean()) ** 2)
            where = at((columns[middle] + 0.5) / CELLS, (rows[middle] + 0.5) / CELLS)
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


def _core(inside: np.ndarray) -> np.ndarray:
    """The cells of a region that are furthest from its edge."""
    while True:
        padded = np.pad(inside, 1)
        inner = inside & padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:]
        if not inner.any():
            return inside
        inside = inner
