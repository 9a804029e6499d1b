"""The page of one named part, and that of the settings."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from functools import partial

from volition.errors import KeyPath
from volition.files.read import keys
from volition.model.actions import Action
from volition.model.brain_definition import game_inputs
from volition.studio.state.data_paths import brain_root, get, moved, table_path
from volition.studio.state.editing import edits
from volition.studio.state.editing.map_edits import MapThing
from volition.studio.state.editing.mentions import LISTS, mentions
from volition.studio.state.editing.rename_history import Rename
from volition.studio.state.session import Session
from volition.studio.views.editor.base_notes import base_card, base_note
from volition.studio.views.editor.chain_steps import ChainSteps
from volition.studio.views.editor.consideration_list import considerations_card
from volition.studio.views.editor.curve_editor import curves_reading
from volition.studio.views.editor.input_page import input_cards
from volition.studio.views.editor.part_removal import remove_part
from volition.studio.views.editor.precondition_list import preconditions_card
from volition.studio.views.editor.world_cards import effects_card
from volition.studio.views.panels.floor_plan import FloorPlanView
from volition.studio.views.panels.item_use import item_use_text
from volition.studio.views.widgets.form_controls import button, icon_button, text_box
from volition.studio.views.widgets.forms import form, key_field
from volition.studio.views.widgets.markup import Element, card, h, hint, refusal_area, swatch
from volition.world.definition.scenario import adverts_by_action

_FIELD_ORDER = {each.name: place for place, each in enumerate(dataclasses.fields(Action))}
_PRECONDITION_LISTS = (
    ("Requires", "Add precondition", "requires"),
    ("Starts if", "Add start condition", "starts_if"),
)


def part_page(session: Session, table: str, name: str) -> Element:
    path = (*table_path(session.data, table), name)
    cards = _action_cards(session, name, path) if table == "actions" else _cards(session, table, name, path)
    return h(".stack", _title(session, table, name, path), base_note(session, table, name), cards)


def settings_page(session: Session) -> Element:
    cards = [_form_card(session, "How an action is chosen", brain_root(session.data), keys.BRAIN)]
    if session.version.scenario:
        cards.append(_form_card(session, "The world", (), keys.SCENARIO))
    ignore = key_field(session, ("ignore",), keys.BRAIN["ignore"])
    return h(
        ".stack",
        base_card(session),
        *cards,
        card("Ignored findings", h(".form", ignore), classes=".explained"),
    )


def _form_card(session: Session, title: str, path: KeyPath, section: keys.Section) -> Element:
    return card(title, form(session, path, section, without=["ignore"]), classes=".explained")


def _title(session: Session, table: str, name: str, path: KeyPath) -> Element:
    is_activity = table == "actions" and name in session.data.get("activities", ())
    noun = edits.NOUNS["activities" if is_activity else table]
    order = list(get(session.data, path[:-1], ()))

    def rename(new: str) -> None:
        is_read_by_name = table in ("inputs", LISTS) and _is_read_by_name(session, table, name)
        session.edit(edits.rename_part(session.version, table, name, new), Rename(table, name, new))
        if new != name and session.store.base and name in session.store.base.tables.get(table, ()):
            session.notice = f"{new} is this brain's own now, and follows those that it inherits."
        elif new != name and is_read_by_name and not session.store.is_new:
            keep = f", or type {name} under from" if table == "inputs" else ""
            session.notice = f"Your game must now give it as {new}{keep}."

    def move_button(way: str, by: int, *, disabled: bool) -> Element:
        def move() -> None:
            session.edit(moved(session.data, path, by))

        return icon_button(
            f"arrow_{way}ward", f"Move {noun} {way}", way, move, repeats=True, disabled=disabled
        )

    return refusal_area(
        ".title",
        table == "actions" and swatch(session.draft.colour(name)),
        h("span.hint", noun.capitalize()),
        text_box(
            "Name",
            ("name", table, name),
            name,
            rename,
            wraps=True,
            rows=1,
            title="Renames it wherever it is used.",
        ),
        name in order and move_button("up", -1, disabled=name == order[0]),
        name in order and move_button("down", 1, disabled=name == order[-1]),
        icon_button(
            "delete", f"Remove {noun}", ("remove", table, name), partial(remove_part, session, table, name)
        ),
    )


def _is_read_by_name(session: Session, table: str, name: str) -> bool:
    declared = game_inputs(session.brain).get(name)
    return table == LISTS or (declared is not None and not declared.from_ and not session.version.scenario)


def _cards(session: Session, table: str, name: str, path: KeyPath) -> Iterator[Element]:
    if table == "inputs":
        yield from input_cards(session, name, path)
    elif table == "considerations":
        yield considerations_card(session, table, name)
    elif table == LISTS:
        yield _list_card(session, name)
    elif table != "tags":
        if table in ("items", "chains") and not get(session.data, (*path, "action")):
            yield hint("It has no action, so nobody chooses it by itself. It can still be a step of a chain.")
        title = "Level" if table == "needs" else "Settings"
        yield _form_card(session, title, path, keys.SECTIONS[edits.NOUNS[table]])
    if table == "needs":
        yield considerations_card(session, table, name)
        yield effects_card(session, path)
    if table == "chains":
        yield ChainSteps(session, name).card()
    if table == "items":
        requires = (*path, "requires")
        yield preconditions_card(session, "Requires", "Add precondition", requires, keys.ITEM["requires"])
    if table in ("considerations", "tags", LISTS):
        yield _users_card(session, table, name)
    if table in ("inputs", "needs"):
        yield from curves_reading(session, name)
    if table == "items":
        yield card("Use", h("p", item_use_text(session, name)))
    scenario = session.version.scenario
    if table in ("items", "agents") and scenario is not None and scenario.map is not None:
        show = session.navigator(tab="Map", on_map=MapThing(table, name), draws_walls=False)
        move = button("Move it under Map", "to map", show, ".small")
        yield card("Place", FloorPlanView(session, scenario).draw(), tools=move)


def _list_card(session: Session, name: str) -> Element:
    def add(input: str) -> None:
        session.edit(edits.add_target_input(session.version, name, input))
        session.view.part = ("inputs", input)

    label = "Add an input of each target"
    box = text_box(label, ("add to", LISTS, name), "", add, kind="entry", placeholder=f"+ {label}", size=28)
    note = hint(
        "Your game gives this list. An action that considers one of its inputs is scored for each target."
    )
    return card("Targets", note, refusal_area(".row", box))


def _action_cards(session: Session, name: str, path: KeyPath) -> Iterator[Element]:
    scenario = session.version.scenario
    offers = [each.name for each in adverts_by_action(scenario).get(name, ())] if scenario else []
    if offers:
        yield hint(f"Advertised by {', '.join(offers)}. What is set here multiplies into their offers.")
    if scenario and name in scenario.activities:
        yield card("What it does", form(session, ("activities", name), keys.ACTIVITY))
    yield considerations_card(session, "actions", name)
    rules = dict(sorted(keys.ACTION.items(), key=lambda item: _FIELD_ORDER.get(item[0], len(_FIELD_ORDER))))
    yield card("Rules", form(session, path, rules, without=["targets"] if offers else []))
    for title, adding, key in _PRECONDITION_LISTS:
        yield preconditions_card(session, title, adding, (*path, key), keys.ACTION[key])


def _users_card(session: Session, table: str, name: str) -> Element:
    """Return links to the parts that name a named consideration, a tag or a list of targets."""
    found = session.memo("users", (session.version, table, name), lambda: mentions(session.data, table, name))
    parts = dict.fromkeys(edits.part_at(each.path) for each in found)
    links = tuple(
        button(part[1], ("user", part), session.navigator(part=part), ".small")
        for part in parts
        if part != (table, name) and part[0] in edits.NOUNS
    )
    return card(
        "Used by", h(".row", links) if links else hint("Nothing yet. Add it to an action's considerations.")
    )
