"""The Try tab: sliders, the map of who wins, and the decision."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from volition.model.inputs import Input
from volition.studio.state.data_paths import get
from volition.studio.state.page_state import PageState
from volition.studio.state.session import Session
from volition.studio.state.trying import decision_map
from volition.studio.state.trying.decision_map import CELLS
from volition.studio.state.trying.offer_sweep import swept_offers
from volition.studio.state.trying.try_inputs import InputRef, choices_of, input_refs, with_value
from volition.studio.views.panels.decision_panel import decision_panel
from volition.studio.views.panels.input_sliders import all_sliders
from volition.studio.views.widgets.charts import Ticks, chart, drawing, legend, position_style, ticks
from volition.studio.views.widgets.colours import action_colour
from volition.studio.views.widgets.form_controls import round_step, select
from volition.studio.views.widgets.formatting import choice_label
from volition.studio.views.widgets.markup import Element, card, h, hint, on

_LEAST_LABELLED_CELLS = 40
_MAP_HELP = (
    "What scores best at each point, with the other inputs as the sliders have them. Click to go there."
)


def try_tab(session: Session) -> Element:
    sliders = h("aside.sliders", all_sliders(session), aria_label="Situation")
    return h(".columns", sliders, h("main", _map_card(session)), decision_panel(session))


def _map_card(session: Session) -> Element:
    view, inputs = session.view, session.brain.inputs
    refs = input_refs(session.brain, session.context)
    if not refs:
        note = hint("Add an input, and this shows which action wins at each of its values.")
        return card("Decision map", note)
    x, y = _axes(view, refs, inputs)
    axes = {"x": x, "y": y} if y else {"x": x}
    other_inputs = session.context
    marker = {} if y else {"y": 0.5}
    for key, ref in axes.items():
        other_inputs = with_value(other_inputs, ref, None)
        if (value := get(session.context, ref.path)) is not None:
            marker[key] = _share_of(inputs[ref.input], value)

    def move_marker(event: dict[str, float]) -> None:
        for key, ref in axes.items():
            session.slider_values = with_value(session.context, ref, _value_at(inputs[ref.input], event[key]))

    def axis_menu(label: str, id: str, chosen: InputRef, attribute: str) -> Element:
        options = {each: each.label for each in refs}
        return h(
            "label", label.lower(), select(label, id, chosen, options, partial(setattr, view, attribute))
        )

    map_key = (session.version, x, y, other_inputs, session.mind_setup)
    regions, names = session.memo("map", map_key, lambda: _map(session, x, y))
    picture = chart(
        _ticks(inputs[x.input]),
        _ticks(inputs[y.input]) if y else (),
        (x.label, y.label if y else ""),
        regions,
        len(marker) == 2 and h(".here", style=position_style(**marker)),
        classes=".map.of-names" if y and choices_of(inputs[y.input]) else ".map",
        on=on("drag", "map", move_marker),
    )
    menus = (axis_menu("Across", "across", x, "x_input"), y and axis_menu("Up", "up axis", y, "y_input"))
    return card("Decision map", picture, names, hint(_MAP_HELP), tools=menus, classes=".fill")


def _ticks(declared: Input) -> Ticks:
    if choices := choices_of(declared):
        return [(_share_of(declared, each), choice_label(each)) for each in choices]
    return ticks(declared.low, declared.high)


def _share_of(declared: Input, value: Any) -> float:
    """Return how far along its axis a value lies. A name, true or false is in the middle of its band."""
    if choices := choices_of(declared):
        return (choices.index(value) + 0.5) / len(choices)
    return float((value - declared.low) / (declared.high - declared.low))


def _value_at(declared: Input, share: float) -> float | str:
    if choices := choices_of(declared):
        return choices[min(int(share * len(choices)), len(choices) - 1)]
    step = round_step(declared.high - declared.low)
    steps = round((declared.low + share * (declared.high - declared.low)) / step)
    return round(steps * step, 12)


def _axes(
    view: PageState, refs: list[InputRef], inputs: Mapping[str, Input]
) -> tuple[InputRef, InputRef | None]:
    """Return the inputs that were chosen. The defaults are the first number, and the first of a target."""
    refs = sorted(refs, key=lambda each: bool(choices_of(inputs[each.input])))
    x = view.x_input if view.x_input and view.x_input in refs else refs[0]
    preferred = [view.y_input, refs[0], *(each for each in refs if each.list_name), *refs]
    return x, next((each for each in preferred if each in refs and each != x), None)


def _map(session: Session, x: InputRef, y: InputRef | None) -> tuple[Element, Element]:
    """Return the coloured regions with their labels, and their legend."""
    scenario = session.version.scenario
    offers = None if scenario is None else swept_offers(scenario, session.context, x, y)
    grid = decision_map.winners(session.slider_situation(), x, y, session.memo, offers)
    actions = dict(enumerate(session.brain.actions))
    shapes, labels, shares = [], [], []
    for index, count in Counter(np.sort(grid, axis=None).tolist()).most_common():
        name, colour = actions.get(index, "nothing"), action_colour(session, actions.get(index))
        shapes.append(h("path.area", d="".join(_row_runs(grid == index)), fill=colour))
        shares.append((f"{name} {count / grid.size:.0%}", colour))
        if count >= _LEAST_LABELLED_CELLS:
            labels.append(h("span.tag", name, style=position_style(*_label_position(grid == index))))
    # There are fewer colours than a large brain has actions, so neighbours may share one.
    borders = [f"M{x + 1} {CELLS - y - 1}v1" for y, x in np.argwhere(np.diff(grid, axis=1)).tolist()]
    borders += [f"M{x} {CELLS - y - 1}h1" for y, x in np.argwhere(np.diff(grid, axis=0)).tolist()]
    picture = drawing(*shapes, h("path.border", d="".join(borders)), size=(CELLS, CELLS))
    return h(".layer", picture, *labels), legend(shares)


def _row_runs(region: np.ndarray) -> Iterator[str]:
    """Yield an SVG rectangle for each unbroken run of a region's cells in a row."""
    edges = np.argwhere(np.diff(region, axis=1, prepend=False, append=False)).tolist()
    for (row, start), (_, end) in zip(edges[::2], edges[1::2], strict=True):
        yield f"M{start} {CELLS - row - 1}H{end}v1H{start}z"


def _label_position(region: np.ndarray) -> tuple[float, float]:
    """Return the middle one of the cells that are furthest from a region's edge."""
    padded = np.pad(region, 1)
    while region.any():
        innermost = region
        padded[1:-1, 1:-1] = region
        region = region & padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:]
    rows, columns = np.nonzero(innermost)
    middle = np.argmin((rows - rows.mean()) ** 2 + (columns - columns.mean()) ** 2)
    return (columns[middle] + 0.5) / CELLS, (rows[middle] + 0.5) / CELLS
