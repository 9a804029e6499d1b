"""The cards of an input: its kind, the keys of that kind, and its present value if it is worked out."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from volition.errors import KeyPath
from volition.files.read import keys
from volition.model.brain_definition import named_inputs
from volition.model.inputs import AGGREGATES
from volition.studio.state.data_paths import get
from volition.studio.state.editing import input_edits
from volition.studio.state.editing.input_edits import NUMBER
from volition.studio.state.editing.mentions import values_table
from volition.studio.state.editing.removal import remove_value
from volition.studio.state.editing.rename_history import Rename
from volition.studio.state.session import Session
from volition.studio.views.editor.precondition_list import preconditions_card
from volition.studio.views.panels.input_sliders import derived_rows
from volition.studio.views.widgets.form_controls import field, icon_button, select, text_box
from volition.studio.views.widgets.formatting import as_text
from volition.studio.views.widgets.forms import key_field
from volition.studio.views.widgets.markup import Element, card, h, hint, refusal_area

_KINDS = {
    NUMBER: "A number",
    "type": "True or false",
    "one_of": "One of some names",
    "count_of": "A count of targets",
    "min_of": "The lowest of targets",
    "max_of": "The highest of targets",
    "mean_of": "The mean of targets",
    "sum_of": "The sum of targets",
    "formula": "A formula",
}
_WRITTEN_KEYS = {"one_of": "its names", "formula": "its formula", "where": "its filters", "from": "its path"}
_TYPED_KEYS = {
    NUMBER: ("range", "from", "of"),
    "type": ("from", "of"),
    "one_of": ("from", "of"),
    "count_of": ("count_of", "range"),
    "formula": ("range", "formula"),
}


def input_cards(session: Session, name: str, path: KeyPath) -> Iterator[Element]:
    kind = input_edits.kind_of(get(session.data, path))

    def change_kind(new: str) -> None:
        if new != kind:
            data = input_edits.with_kind(session.version, name, new)
            lost = [
                key for key in _WRITTEN_KEYS if key in get(session.data, path) and key not in get(data, path)
            ]
            losses = [f"{_WRITTEN_KEYS[key]}: {as_text(get(session.data, (*path, key)))}" for key in lost]
            session.edit_if_agreed(f"Change the kind of {name}? That drops:", losses, "Change it", data)

    menu = select("kind", (*path, "kind"), kind, _KINDS, change_kind)
    source = "The mind works it out." if kind in (*AGGREGATES, "formula") else "The game gives it."
    fields = h(".form", field("kind", menu, help=source), _fields(session, name, path, kind))
    yield card("Settings", fields, classes=".explained")
    if kind == "one_of":
        yield _names_card(session, name, path)
    if kind in AGGREGATES:
        yield preconditions_card(session, "Where", "Add filter", (*path, "where"), keys.INPUT["where"])
    if rows := tuple(derived_rows(session, [name])):
        yield card("Its value", hint("With the inputs as they are under Try."), h(".derived", rows))


def _fields(session: Session, name: str, path: KeyPath, kind: str) -> Iterator[Element]:
    if kind in _TYPED_KEYS:
        for key in _TYPED_KEYS[kind]:
            yield key_field(session, (*path, key), keys.INPUT[key]._replace(required=key == kind))
        return

    def change_operand(new: str) -> None:
        session.edit(input_edits.with_operand(session.version, name, new))

    brain, operand = session.brain, get(session.data, (*path, kind))
    options = {each: each for each in (operand, *input_edits.numbers_of_targets(brain, but=name))}
    label = kind.replace("_", " ")
    yield field(
        label, select(label, (*path, kind), operand, options, change_operand), help=keys.INPUT[kind].help
    )
    if len(lists := named_inputs(brain)[operand].lists) > 1:
        yield key_field(session, (*path, "of"), keys.INPUT["of"]._replace(choices=lists))
    own_range = keys.INPUT["range"]._replace(default=None, help=f"Empty for the range of {operand}.")
    yield key_field(session, (*path, "range"), own_range)


def _names_card(session: Session, input: str, path: KeyPath) -> Element:
    def add(name: str) -> None:
        session.edit(input_edits.add_value(session.version, input, name))

    def rename(old: str, new: str) -> None:
        session.edit(
            input_edits.rename_value(session.version, input, old, new), Rename(values_table(input), old, new)
        )

    def remove(name: str) -> None:
        data, losses = remove_value(session.version, input, name)
        session.edit_if_agreed(f"Remove the name {name}? With it go:", losses, "Remove", data)

    rows = (
        refusal_area(
            ".row",
            text_box(f"Name {i + 1}", (*path, "one_of", i), name, partial(rename, name)),
            icon_button("delete", f"Remove {name}", (*path, "one_of", i, "remove"), partial(remove, name)),
        )
        for i, name in enumerate(input_edits.names_of(session.brain, input))
    )
    new = text_box("Add name", (*path, "add name"), "", add, kind="entry", placeholder="+ Add name")
    return card("Names", hint(keys.INPUT["one_of"].help), rows, refusal_area(".row", new))
