"""The page of one named part, and that of the settings."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from functools import partial

from volition.errors import KeyPath
from volition.files.read import keys
from volition.model.actions import Action
from volition.studio.state import edits
from volition.studio.state.data_paths import brain_root, get, moved, put, table_path
from volition.studio.state.session import Session
from volition.studio.views.editor.consideration_list import considerations_card, input_options
from volition.studio.views.editor.curve_editor import curves_reading
from volition.studio.views.panels.findings_panel import findings_on
from volition.studio.views.panels.floor_plan import floor_plan
from volition.studio.views.widgets.form_controls import icon_button, select, text_box
from volition.studio.views.widgets.forms import form, key_field
from volition.studio.views.widgets.markup import Element, card, h, hint, refusal_area, swatch
from volition.world.definition.scenario import adverts_by_action

_FIELD_ORDER = {each.name: place for place, each in enumerate(dataclasses.fields(Action))}


def part_page(session: Session, table: str, name: str) -> Element:
    path = (*table_path(session.data, table), name)
    cards = _action_cards(session, name, path) if table == "actions" else _cards(session, table, name, path)
    findings = h(".stack.findings", findings_on(session, (table, name)))
    return h(".stack", _title(session, table, name, path), findings, cards)


def settings_page(session: Session) -> Element:
    cards = [_form_card(session, "How an action is chosen", brain_root(session.data), keys.BRAIN)]
    if scenario := session.version.scenario:
        cards.append(_form_card(session, "The world", (), keys.SCENARIO))
        map_form = form(session, ("map",), keys.MAP, without=["ground"])
        cards.append(card("The map", map_form, floor_plan(session, scenario)))
    ignore = key_field(session, ("ignore",), keys.BRAIN["ignore"])
    return h(".stack", *cards, card("Ignored findings", h(".form", ignore), classes=".explained"))


def _form_card(session: Session, title: str, path: KeyPath, section: keys.Section) -> Element:
    return card(title, form(session, path, section, without=["ignore"]), classes=".explained")


def _title(session: Session, table: str, name: str, path: KeyPath) -> Element:
    noun = edits.NOUNS[table]
    order = list(get(session.data, path[:-1], ()))

    def rename(new: str) -> None:
        session.edit(edits.rename_part(session.version, table, name, new))
        if table == "actions":
            session.draft.copy_colour(name, new)
        session.view.part = (table, new)

    def move_button(way: str, by: int, *, disabled: bool) -> Element:
        def move() -> None:
            session.edit(moved(session.data, path, by))

        return icon_button(f"arrow_{way}ward", f"Move {noun} {way}", way, move, disabled=disabled)

    def remove() -> None:
        session.edit(edits.remove_part(session.version, table, name))

    return refusal_area(
        ".title",
        table == "actions" and swatch(session.draft.colour(name)),
        h("span.hint", noun.capitalize()),
        text_box("Name", ("name", table, name), name, rename, title="Renames it wherever it is used."),
        move_button("up", -1, disabled=name not in order[1:]),
        move_button("down", 1, disabled=name not in order[:-1]),
        icon_button("delete", f"Remove {noun}", ("remove", table, name), remove),
    )


def _cards(session: Session, table: str, name: str, path: KeyPath) -> Iterator[Element]:
    title = "Level" if table == "needs" else "Settings"
    yield _form_card(session, title, path, keys.SECTIONS[edits.NOUNS[table]])
    if table == "needs":
        yield considerations_card(session, table, name)
    if table in ("inputs", "needs"):
        yield from curves_reading(session, name)
    scenario = session.version.scenario
    if table in ("items", "agents") and scenario is not None and scenario.map is not None:
        plan = floor_plan(session, scenario, moving=path)
        yield card("Place", hint("Drag it, or move it with the arrow keys."), plan)


def _action_cards(session: Session, name: str, path: KeyPath) -> Iterator[Element]:
    scenario = session.version.scenario
    offers = [each.name for each in adverts_by_action(scenario).get(name, ())] if scenario else []
    if offers:
        yield hint(f"Advertised by {', '.join(offers)}. What is set here multiplies into their offers.")
    yield considerations_card(session, "actions", name)
    rules = dict(sorted(keys.ACTION.items(), key=lambda item: _FIELD_ORDER.get(item[0], len(_FIELD_ORDER))))
    yield card("Rules", form(session, path, rules, without=["targets"] if offers else []))
    yield _requires_card(session, path)
    if scenario and name in scenario.activities:
        yield card("What it does", form(session, ("activities", name), keys.ACTIVITY))


def _requires_card(session: Session, action: KeyPath) -> Element:
    list_path = (*action, "requires")
    options = input_options(session)

    def add(input: str | None) -> None:
        entries = [*get(session.data, list_path, ()), input]
        session.edit(edits.put_with_targets(session.version, action, list_path, entries, input))

    def row(path: KeyPath, given: str | dict[str, object]) -> Element:
        require = {"input": given} if isinstance(given, str) else given

        def change(key: str, value: str | None) -> None:
            new = put(require, (key,), value or None)
            session.edit(edits.put_with_targets(session.version, action, path, new, new["input"]))

        def limit(key: str) -> Element:
            label, value = f"{require['input']} {key}", str(require.get(key, ""))
            return h("label", key, text_box(label, (*path, key), value, partial(change, key)))

        return refusal_area(
            ".row.require",
            select("Required input", path, require["input"], options, partial(change, "input")),
            (limit(key) for key in keys.REQUIRE if key != "input"),
            isinstance(given, str) and h("span.hint", "It must be true (not 0)."),
            icon_button("delete", "Remove precondition", (*path, "remove"), partial(session.set, path, None)),
        )

    rows = [row((*list_path, i), each) for i, each in enumerate(get(session.data, list_path, ()))]
    menu = select("Add precondition", list_path, None, {None: "+ Add precondition", **options}, add)
    return card("Requires", tuple(rows) or hint(keys.ACTION["requires"].help), tools=menu)
