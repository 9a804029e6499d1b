"""The considerations of an action, a need's urgency, or a named consideration: a chip for each."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from volition.errors import KeyPath
from volition.model.considerations import Group
from volition.studio.state.data_paths import Data, get, moved, put, table_path
from volition.studio.state.editing.consideration_edits import OpenConsideration, consideration_of, use_of
from volition.studio.state.editing.edits import part_at
from volition.studio.state.editing.input_edits import with_targets
from volition.studio.state.sampling import ConsiderationRef, considerations_of, sample_scores
from volition.studio.state.session import Session
from volition.studio.views.editor.consideration_form import ConsiderationForm
from volition.studio.views.editor.curve_editor import colour_of
from volition.studio.views.editor.curve_presets import PRESETS
from volition.studio.views.editor.input_menus import input_groups
from volition.studio.views.widgets.charts import thumbnail
from volition.studio.views.widgets.form_controls import button, field, grouped_select, icon_button
from volition.studio.views.widgets.markup import Element, card, h, hint, refusal_area

_CONSTANT, _GROUP = ("constant",), ("group",)


def considerations_card(session: Session, table: str, name: str) -> Element:
    refs = considerations_of(session.version, table, name)
    chosen = next((each for each in refs if each.path == session.view.curve), refs[0] if refs else None)
    chips = h(".chips", (_chip(session, each, each is chosen) for each in refs))
    editor = chosen and ConsiderationForm(session, chosen).draw(refs, *_tools(session, chosen))
    if table == "needs":
        note = hint("How much offers that restore it count, at each level.")
        return card("Urgency", note, len(refs) > 1 and chips, editor)
    if table == "considerations":
        return card("Response", len(refs) > 1 and chips, editor)
    body = (chips, editor) if chosen else hint("With none, its score is its weight.")
    path = (*table_path(session.data, table), name, "consider")
    return card("Considerations", body, tools=_add_menu(session, "Add consideration", path, path))


def _chip(session: Session, ref: ConsiderationRef, chosen: bool) -> Element:
    part, curve = ref.part, ref.consider
    title, kind = curve.input or "no input", "scores" if curve.scores is not None else curve.curve.name
    picture: Element | None = None
    if isinstance(part, Group):
        title, kind = "group", part.combine if part.curve is None else f"{part.combine}, {kind}"
    if not isinstance(part, Group) or part.curve is not None or part.invert:
        picture = thumbnail(sample_scores(session.brain, curve, session.context, 41), colour_of(session, ref))
    if ref.path[-2] == "pieces":
        title = f"piece {int(ref.path[-1]) + 1}"
    if used := get(session.data, (*ref.written_at, "use")):
        kind = f"uses {used}"
    label = (picture, h("span", h("b", "\u21b3 " * ref.depth + title), h("small", kind)))
    return button(
        label, ref.path, session.navigator(curve=ref.path), ".chip", aria_pressed=str(chosen).lower()
    )


def _add_menu(session: Session, label: str, path: KeyPath, shown_at: KeyPath) -> Element:
    """Return a menu that adds to the list at `path`. Inside a use, that is `shown_at` another path."""
    brain = session.brain

    def add(what: Any) -> None:
        if what is None:
            return
        reads: list[str] = []
        if isinstance(what, str):
            new, reads = consideration_of(brain, what), [what]
        elif what in (_CONSTANT, _GROUP):
            new = PRESETS["Constant"] if what == _CONSTANT else {"consider": []}
        else:
            new, reads = use_of(brain, what[1])
        entries = [*get(session.data, path, ()), new]
        session.edit(with_targets(brain, put(session.data, path, entries), shown_at, reads))
        session.view.curve = (*shown_at, len(entries) - 1)

    inputs = dict(input_groups(session, path))
    table, owner = part_at(path)
    named = (
        []
        if table == "needs"
        else [each for each in brain.considerations if (table, owner) != ("considerations", each)]
    )
    groups: dict[str, Any] = {
        "": {None: f"+ {label}"},
        "Inputs": inputs.pop("Inputs"),
        "Named considerations": {("use", each): f"use {each}" for each in named},
        "Others": {_CONSTANT: "(a constant)", _GROUP: "(a group)"},
        **inputs,
    }
    return grouped_select(label, (*path, "add"), None, groups, add)


def _tools(session: Session, ref: ConsiderationRef) -> Iterator[Element]:
    path = ref.written_at
    if "consider" in get(session.data, path):
        menu = _add_menu(session, "Add to group", (*path, "consider"), (*ref.path, "consider"))
        yield field("members", menu)
    group = OpenConsideration(session, ref).put_in_group
    wrap = ref.table != "needs" and icon_button("workspaces", "Put in a group", "put in group", group)
    yield refusal_area(".row", _order_buttons(session, ref), wrap)


def _order_buttons(session: Session, ref: ConsiderationRef) -> Iterator[Element]:
    path = ref.written_at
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
        session.view.curve = (*ref.path[:-1], new_index)

    def move(by: int) -> None:
        change(moved(session.data, path, by), index + by)

    def remove() -> None:
        change(put(session.data, path, None), max(index - 1, 0))

    for icon, way, by in (("arrow_back", "earlier", -1), ("arrow_forward", "later", 1)):
        at_end = not 0 <= index + by < len(siblings)
        yield icon_button(
            icon, f"Move consideration {way}", way, partial(move, by), repeats=True, disabled=at_end
        )
    yield icon_button("delete", "Remove consideration", "remove consideration", remove)
