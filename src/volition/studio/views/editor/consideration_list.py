"""An action's considerations, or a need's urgency: the list of them, and the numbers of the chosen one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from volition.errors import KeyPath
from volition.files.edit.plain_data import consideration_to_data
from volition.files.read import keys
from volition.formulas.curve import is_built_in
from volition.model.considerations import Consider, Group
from volition.studio.state import edits
from volition.studio.state.data_paths import Data, get, moved, put, table_path
from volition.studio.state.handles import X_NUMBERS
from volition.studio.state.sampling import Axis, ConsiderationRef, considerations_of, sample_scores
from volition.studio.state.session import Session
from volition.studio.views.editor.curve_editor import colour_of, curve_chart, data_at
from volition.studio.views.widgets.charts import thumbnail
from volition.studio.views.widgets.form_controls import button, field, icon_button, select
from volition.studio.views.widgets.formatting import short_number
from volition.studio.views.widgets.forms import key_field, number_path
from volition.studio.views.widgets.markup import Element, card, h, hint

_PRESETS: dict[str, Data] = {
    "Straight": {},
    "Slow start": {"curve": "power"},
    "Fast start": {"curve": "power", "exponent": 0.5},
    "Late surge": {"curve": "exponential"},
    "S-curve": {"curve": "logistic"},
    "Plateau": {"curve": "logit"},
    "Bell": {"curve": "bell"},
    "Step": {"curve": "step"},
    "Drawn": {"curve": "keyframes", "points": [[0, 0], [0.3, 0.6], [0.6, 0.4], [1, 1]]},
    "Pieces": {"curve": "piecewise", "pieces": [{"until": 0.5, "curve": "constant", "value": 0}, {}]},
    "Constant": {"curve": "constant", "value": 0.5},
}
_CONSTANT, _GROUP = ("constant",), ("group",)
_NOT_OF_THE_SHAPE = ("until", "input", "range", "invert")


def input_options(session: Session) -> dict[Any, str]:
    return {name: name for name in session.version.brain.inputs if not name.startswith("$")}


def considerations(session: Session, table: str, name: str) -> Iterator[Element]:
    owner = (*table_path(session.version.data, table), name)
    listed = considerations_of(session.version, table, name)
    chosen = next((each for each in listed if each.path == session.view.curve), listed[0] if listed else None)
    chips = h(".chips", (_chip(session, each, each is chosen) for each in listed))
    if table == "needs":
        yield card(
            "Urgency",
            hint("How much offers that restore it count, at each level."),
            len(listed) > 1 and chips,
            chosen and _editor(session, owner, chosen, listed),
        )
        return
    body = (
        (chips, _editor(session, owner, chosen, listed))
        if chosen
        else hint("With none, its score is its weight.")
    )
    yield card(
        "Considerations", body, tools=_add_menu(session, "Add consideration", owner, (*owner, "consider"))
    )


def _chip(session: Session, placed: ConsiderationRef, chosen: bool) -> Element:
    part, picture = placed.part, None
    if isinstance(part, Consider):
        picture = thumbnail(
            sample_scores(session.version.brain, part, session.context, 41), colour_of(session, placed)
        )
        title, kind = part.input or "no input", part.curve.name
    else:
        title, kind = "group", getattr(part, "combine", "")
    if placed.path[-2] == "pieces":
        title = f"piece {int(placed.path[-1]) + 1}"
    label = (picture, h("span", h("b", "\u21b3 " * placed.depth + title), h("small", kind)))
    return button(
        label, placed.path, session.navigator(curve=placed.path), ".chip", aria_pressed=str(chosen).lower()
    )


def _add_menu(session: Session, label: str, owner: KeyPath, path: KeyPath) -> Element:
    def add(what: Any) -> None:
        new = {_CONSTANT: _PRESETS["Constant"], _GROUP: {"consider": []}}.get(what) or {"input": what}
        entries = [*get(session.version.data, path, ()), new]
        session.edit(edits.put_with_targets(session.version, owner, path, entries, new.get("input")))
        session.view.curve = (*path, len(entries) - 1)

    options = {None: f"+ {label}", **input_options(session), _CONSTANT: "(a constant)", _GROUP: "(a group)"}
    return select(label, (*path, "add"), None, options, add)


def _editor(
    session: Session, owner: KeyPath, placed: ConsiderationRef, listed: list[ConsiderationRef]
) -> Element:
    part, path = placed.part, placed.path
    until = "until" in data_at(session, path) and key_field(session, (*path, "until"), keys.PIECE["until"])
    if isinstance(part, Group):
        combine = key_field(session, (*path, "combine"), keys.GROUP["combine"])
        adder = field("members", _add_menu(session, "Add to group", owner, (*path, "consider")))
        return h(".form", combine, adder, until, field("order", _order_buttons(session, path)))
    assert isinstance(part, Consider)
    fields = h(".form.numbers", _input_fields(session, owner, path), _numbers(session, path, part), until)
    side = h(".side", fields, h(".row", _order_buttons(session, path)))
    return h(".editor", _presets(session, placed), curve_chart(session, placed, listed), side)


def _input_fields(session: Session, owner: KeyPath, path: KeyPath) -> Iterator[Element]:
    data = data_at(session, path)

    def change(input: str | None) -> None:
        new = put(put(data, ("input",), input), ("range",), None)
        session.edit(edits.put_with_targets(session.version, owner, path, new, input))

    none = "this need" if owner[0] == "needs" else "the parent's" if "pieces" in path else "none"
    options = {None: none, **input_options(session)} | (
        {data["input"]: data["input"]} if "input" in data else {}
    )
    yield field("input", select("input", (*path, "input"), data.get("input"), options, change))
    yield from (key_field(session, (*path, key), keys.CONSIDER[key]) for key in ("range", "invert"))


def _numbers(session: Session, path: KeyPath, part: Consider) -> Iterator[Element]:
    kind = type(part.curve)
    for key, declared in keys.curve_keys(kind).items():
        if key == "with":
            yield from (
                key_field(session, (*path, key, own), each) for own, each in keys.own_keys(kind).items()
            )
        elif key == "pieces":
            yield field("pieces", button("Split the last", (*path, "split"), partial(_split, session, path)))
        elif key != "through":
            yield key_field(session, (*path, key), declared, _in_game_units(session, path, part, key))


def _in_game_units(session: Session, path: KeyPath, part: Consider, key: str) -> str:
    """For a number that is an x."""
    if key not in X_NUMBERS or part.input is None:
        return ""
    x = get(session.version.data, number_path(session, (*path, key)), getattr(part.curve, key))
    return f" ({part.input} {short_number(Axis.of(session.version.brain, part).value_at(x))})"


def _split(session: Session, path: KeyPath) -> None:
    *first, last = get(session.version.data, (*path, "pieces"))
    cut = round(((first[-1]["until"] if first else 0) + 1) / 2, 4)
    session.set((*path, "pieces"), [*first, {"until": cut, **last}, last])


def _order_buttons(session: Session, path: KeyPath) -> Iterator[Element]:
    if not isinstance(place := path[-1], int):
        return
    around = get(session.version.data, path[:-1])

    def change(data: Data, now_at: int) -> None:
        if path[-2] == "pieces":  # The cuts stay where they are, and the last piece has none.
            pieces = get(data, path[:-1])
            cuts = [
                each["until"]
                for i, each in enumerate(around[:-1])
                if len(pieces) == len(around) or i != place
            ]
            cuts = [*cuts[: len(pieces) - 1], None]
            data = put(
                data, path[:-1], [put(each, ("until",), cut) for each, cut in zip(pieces, cuts, strict=False)]
            )
        session.edit(data)
        session.view.curve = (*path[:-1], now_at)

    def move(by: int) -> None:
        change(moved(session.version.data, path, by), place + by)

    def remove() -> None:
        change(put(session.version.data, path, None), max(place - 1, 0))

    last = place == len(around) - 1
    yield icon_button(
        "arrow_back", "Move consideration earlier", "earlier", partial(move, -1), disabled=not place
    )
    yield icon_button("arrow_forward", "Move consideration later", "later", partial(move, 1), disabled=last)
    yield icon_button("delete", "Remove consideration", "remove consideration", remove)


def _presets(session: Session, placed: ConsiderationRef) -> Element:
    assert isinstance(placed.part, Consider)
    curves, path, part = session.draft.curves, placed.path, placed.part
    own = {
        kind.name: {
            "curve": kind.name,
            "with": {key: 0.5 for key, each in keys.own_keys(kind).items() if each.required},
        }
        for kind in curves.values()
        if not is_built_in(kind)
    }

    def pictures() -> dict[str, Any]:
        xs = [i / 30 for i in range(31)][:: -1 if part.invert else 1]
        return {label: list(map(session.draft.curve(shape), xs)) for label, shape in (_PRESETS | own).items()}

    def choose(shape: Data) -> None:
        kept = {key: each for key, each in data_at(session, path).items() if key in _NOT_OF_THE_SHAPE}
        session.set(path, kept | shape)

    drawn, colour = session.memo("presets", part.invert, pictures), colour_of(session, placed)
    now = consideration_to_data(Consider(curve=part.curve))
    buttons = (
        button(
            (thumbnail(drawn[label], colour), label),
            ("preset", label),
            partial(choose, shape),
            ".preset",
            title=shape.get("curve", "linear"),
            aria_pressed=str(_kind_of(shape) == _kind_of(now)).lower(),
        )
        for label, shape in (_PRESETS | own).items()
    )
    return h(".presets", buttons, role="group", aria_label="Shapes")


def _kind_of(shape: Data) -> tuple[str, bool]:
    exponent = shape.get("exponent")
    return shape.get("curve", "linear"), isinstance(exponent, (int, float)) and exponent < 1
