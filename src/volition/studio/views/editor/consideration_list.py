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
from volition.studio.views.editor.curve_editor import CurveEditor, colour_of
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
    "Wave": {"curve": "sine"},
    "Step": {"curve": "step"},
    "Drawn": {"curve": "keyframes", "points": [[0, 0], [0.3, 0.6], [0.6, 0.4], [1, 1]]},
    "Pieces": {"curve": "piecewise", "pieces": [{"until": 0.5, "curve": "constant", "value": 0}, {}]},
    "Constant": {"curve": "constant", "value": 0.5},
}
_CONSTANT, _GROUP = ("constant",), ("group",)
_KEPT_BY_PRESETS = [key for key in (*keys.PIECE, *keys.CONSIDER) if key != "curve"]


def input_options(session: Session) -> dict[Any, str]:
    return {name: name for name in session.brain.inputs if not name.startswith("$")}


def considerations_card(session: Session, table: str, name: str) -> Element:
    owner = (*table_path(session.data, table), name)
    refs = considerations_of(session.version, table, name)
    chosen = next((each for each in refs if each.path == session.view.curve), refs[0] if refs else None)
    chips = h(".chips", (_chip(session, each, each is chosen) for each in refs))
    editor = chosen and _editor(session, owner, chosen, refs)
    if table == "needs":
        note = hint("How much offers that restore it count, at each level.")
        return card("Urgency", note, len(refs) > 1 and chips, editor)
    body = (chips, editor) if chosen else hint("With none, its score is its weight.")
    menu = _add_menu(session, "Add consideration", owner, (*owner, "consider"))
    return card("Considerations", body, tools=menu)


def _chip(session: Session, ref: ConsiderationRef, chosen: bool) -> Element:
    part = ref.part
    if isinstance(part, Consider):
        picture = thumbnail(sample_scores(session.brain, part, session.context, 41), colour_of(session, ref))
        title, kind = part.input or "no input", part.curve.name
    else:
        picture, title, kind = None, "group", getattr(part, "combine", "")
    if ref.path[-2] == "pieces":
        title = f"piece {int(ref.path[-1]) + 1}"
    label = (picture, h("span", h("b", "\u21b3 " * ref.depth + title), h("small", kind)))
    return button(
        label, ref.path, session.navigator(curve=ref.path), ".chip", aria_pressed=str(chosen).lower()
    )


def _add_menu(session: Session, label: str, owner: KeyPath, path: KeyPath) -> Element:
    def add(what: Any) -> None:
        new = {_CONSTANT: _PRESETS["Constant"], _GROUP: {"consider": []}}.get(what) or {"input": what}
        entries = [*get(session.data, path, ()), new]
        session.edit(edits.put_with_targets(session.version, owner, path, entries, new.get("input")))
        session.view.curve = (*path, len(entries) - 1)

    options = {None: f"+ {label}", **input_options(session), _CONSTANT: "(a constant)", _GROUP: "(a group)"}
    return select(label, (*path, "add"), None, options, add)


def _editor(session: Session, owner: KeyPath, ref: ConsiderationRef, refs: list[ConsiderationRef]) -> Element:
    path = ref.path
    until = "until" in get(session.data, path) and key_field(session, (*path, "until"), keys.PIECE["until"])
    if isinstance(ref.part, Group):
        combine = key_field(session, (*path, "combine"), keys.GROUP["combine"])
        members = field("members", _add_menu(session, "Add to group", owner, (*path, "consider")))
        return h(".form", combine, members, until, field("order", _order_buttons(session, path)))
    numbers = _curve_fields(session, path, ref.consider)
    fields = h(".form.numbers", _input_fields(session, owner, path), numbers, until)
    side = h(".side", fields, h(".row", _order_buttons(session, path)))
    return h(".editor", _presets(session, ref), CurveEditor(session, ref).draw(refs), side)


def _input_fields(session: Session, owner: KeyPath, path: KeyPath) -> Iterator[Element]:
    data = get(session.data, path)

    def change(input: str | None) -> None:
        new = put(put(data, ("input",), input), ("range",), None)
        session.edit(edits.put_with_targets(session.version, owner, path, new, input))

    options = {None: "the parent's" if "pieces" in path else "none", **input_options(session)}
    if owner[0] == "needs":
        options[None] = "this need"
    if "input" in data:
        options[data["input"]] = data["input"]
    yield field("input", select("input", (*path, "input"), data.get("input"), options, change))
    for name, key in keys.CONSIDER.items():
        if name not in ("input", "curve"):
            yield key_field(session, (*path, name), key)


def _curve_fields(session: Session, path: KeyPath, part: Consider) -> Iterator[Element]:
    kind = type(part.curve)
    for key, declared in keys.curve_keys(kind).items():
        if key == "with":
            for name, own_key in keys.own_keys(kind).items():
                yield key_field(session, (*path, key, name), own_key)
        elif key == "pieces":
            yield field("pieces", button("Split the last", (*path, "split"), partial(_split, session, path)))
        elif key != "through":
            yield key_field(session, (*path, key), declared, _in_game_units(session, path, part, key))


def _in_game_units(session: Session, path: KeyPath, part: Consider, key: str) -> str:
    """Return a note that gives an x of the curve as a value of its input. Other numbers get none."""
    if key not in X_NUMBERS or part.input is None:
        return ""
    x = get(session.data, number_path(session, (*path, key)), getattr(part.curve, key))
    return f" ({part.input} {short_number(Axis.of(session.brain, part).value_at(x))})"


def _split(session: Session, path: KeyPath) -> None:
    *first, last = get(session.data, (*path, "pieces"))
    cut = round(((first[-1]["until"] if first else 0) + 1) / 2, 4)
    session.set((*path, "pieces"), [*first, {"until": cut, **last}, last])


def _order_buttons(session: Session, path: KeyPath) -> Iterator[Element]:
    list_path, index = path[:-1], path[-1]
    if not isinstance(index, int):
        return
    siblings = get(session.data, list_path)

    def change(data: Data, new_index: int) -> None:
        if list_path[-1] == "pieces":  # The cuts stay where they are, and the last piece has none.
            pieces = get(data, list_path)
            cuts = [each.get("until") for each in siblings]
            if len(pieces) < len(siblings):
                del cuts[min(index, len(cuts) - 2)]
            for i in range(len(pieces)):
                data = put(data, (*list_path, i, "until"), cuts[i])
        session.edit(data)
        session.view.curve = (*list_path, new_index)

    def move(by: int) -> None:
        change(moved(session.data, path, by), index + by)

    def remove() -> None:
        change(put(session.data, path, None), max(index - 1, 0))

    for icon, way, by in (("arrow_back", "earlier", -1), ("arrow_forward", "later", 1)):
        at_end = not 0 <= index + by < len(siblings)
        yield icon_button(icon, f"Move consideration {way}", way, partial(move, by), disabled=at_end)
    yield icon_button("delete", "Remove consideration", "remove consideration", remove)


def _presets(session: Session, ref: ConsiderationRef) -> Element:
    presets = dict(_PRESETS)
    for kind in session.draft.curves.values():
        if not is_built_in(kind):
            required = {name: 0.5 for name, key in keys.own_keys(kind).items() if key.required}
            presets[kind.name] = {"curve": kind.name, "with": required}

    def sample_presets() -> dict[str, Any]:
        xs = [i / 30 for i in range(31)]
        if ref.consider.invert:
            xs.reverse()
        return {label: list(map(session.draft.curve(shape), xs)) for label, shape in presets.items()}

    def choose(shape: Data) -> None:
        kept = {key: each for key, each in get(session.data, ref.path).items() if key in _KEPT_BY_PRESETS}
        session.set(ref.path, kept | shape)

    samples = session.memo("presets", ref.consider.invert, sample_presets)
    current = _preset_kind(consideration_to_data(Consider(curve=ref.consider.curve)))
    buttons = (
        button(
            (thumbnail(samples[label], colour_of(session, ref)), label),
            ("preset", label),
            partial(choose, shape),
            ".preset",
            title=shape.get("curve", "linear"),
            aria_pressed=str(_preset_kind(shape) == current).lower(),
        )
        for label, shape in presets.items()
    )
    return h(".presets", buttons, role="group", aria_label="Shapes")


def _preset_kind(shape: Data) -> tuple[str, bool]:
    exponent = shape.get("exponent")
    return shape.get("curve", "linear"), isinstance(exponent, (int, float)) and exponent < 1
