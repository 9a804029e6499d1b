"""The page of one named part, and that of the settings."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from volition.errors import KeyPath
from volition.files.read import keys
from volition.studio.state import edits
from volition.studio.state.data_paths import appended, brain_root, get, moved, put, table_path
from volition.studio.state.session import Session
from volition.studio.views.editor.consideration_list import considerations, input_options
from volition.studio.views.editor.curve_editor import curves_reading
from volition.studio.views.panels.findings_panel import findings_on
from volition.studio.views.panels.floor_plan import floor_plan
from volition.studio.views.widgets.form_controls import icon_button, select, text_box
from volition.studio.views.widgets.forms import form
from volition.studio.views.widgets.markup import Element, card, h, hint, refusal_area, swatch
from volition.world.definition.scenario import adverts_by_action

_RULES = ("weight", "combine", "targets", "inertia", "hold", "cooldown", "rank", "rank_from", "linger")


def part_page(session: Session, table: str, name: str) -> Element:
    path = (*table_path(session.version.data, table), name)
    body = _action(session, name, path) if table == "actions" else _other(session, table, name, path)
    return h(
        ".stack",
        _title(session, table, name, path),
        h(".stack.findings", findings_on(session, (table, name))),
        body,
    )


def settings_page(session: Session) -> Element:
    data = session.version.data
    cards = [
        card("How an action is chosen", form(session, brain_root(data), keys.BRAIN), classes=".explained")
    ]
    if session.version.scenario:
        cards.append(card("The world", form(session, (), keys.SCENARIO), classes=".explained"))
        cards.append(
            card("The map", form(session, ("map",), keys.MAP), floor_plan(session, session.version.scenario))
        )
    return h(".stack", *cards)


def _title(session: Session, table: str, name: str, path: KeyPath) -> Element:
    noun, version = edits.NOUNS[table], session.version
    order = list(get(version.data, path[:-1], ()))

    def rename(new: str) -> None:
        data = edits.rename_part(session.version, table, name, new)
        session.edit(data)
        if table == "actions":
            session.draft.copy_colour(name, new)
        session.view.part = (table, new)

    def move(by: int) -> None:
        session.edit(moved(session.version.data, path, by))

    def remove() -> None:
        session.edit(edits.remove_part(session.version, table, name))

    return refusal_area(
        ".title",
        table == "actions" and swatch(session.draft.colour(name)),
        h("span.hint", noun.capitalize()),
        text_box("Name", ("name", table, name), name, rename, title="Renames it wherever it is used."),
        icon_button(
            "arrow_upward", f"Move {noun} up", "up", partial(move, -1), disabled=name not in order[1:]
        ),
        icon_button(
            "arrow_downward", f"Move {noun} down", "down", partial(move, 1), disabled=name not in order[:-1]
        ),
        icon_button("delete", f"Remove {noun}", ("remove", table, name), remove),
    )


def _other(session: Session, table: str, name: str, path: KeyPath) -> Iterator[Element]:
    section, scenario = keys.SECTIONS[edits.NOUNS[table]], session.version.scenario
    if table == "needs":
        yield card("Level", form(session, path, section), classes=".explained")
        yield from considerations(session, table, name)
    else:
        yield card(
            "Settings",
            form(session, path, section, list(section) if table == "chains" else None),
            classes=".explained",
        )
    if table in ("inputs", "needs"):
        yield from curves_reading(session, name)
    if table in ("items", "agents") and scenario is not None and scenario.map is not None:
        yield card(
            "Place",
            hint("Drag it, or move it with the arrow keys."),
            floor_plan(session, scenario, moving=path),
        )


def _action(session: Session, name: str, path: KeyPath) -> Iterator[Element]:
    scenario = session.version.scenario
    offers = [each.name for each in adverts_by_action(scenario).get(name, ())] if scenario else []
    if offers:
        yield hint(f"Advertised by {', '.join(offers)}. What is set here multiplies into their offers.")
    yield from considerations(session, "actions", name)
    yield card(
        "Rules",
        form(session, path, keys.ACTION, [key for key in _RULES if not (offers and key == "targets")]),
    )
    yield _requires(session, path)
    if scenario and name in scenario.activities:
        yield card("What it does", form(session, ("activities", name), keys.ACTIVITY))


def _requires(session: Session, action: KeyPath) -> Element:
    listed, options = (*action, "requires"), input_options(session)

    def add(input: str | None) -> None:
        version = session.version
        entries = get(appended(version.data, listed, input), listed)
        session.edit(edits.put_with_targets(version, action, listed, entries, input))

    def row(i: int, given: str | dict[str, object]) -> Element:
        path, full = (*listed, i), {"input": given} if isinstance(given, str) else given

        def change(key: str, value: str | None) -> None:
            new = put(full, (key,), value or None)
            session.edit(edits.put_with_targets(session.version, action, path, new, new["input"]))

        limits = (
            h(
                "label",
                key,
                text_box(
                    f"{full['input']} {key}", (*path, key), str(full.get(key, "")), partial(change, key)
                ),
            )
            for key in ("above", "below")
        )
        return refusal_area(
            ".row.require",
            select("Required input", path, full["input"], options, partial(change, "input")),
            limits,
            isinstance(given, str) and h("span.hint", "It must be true (not 0)."),
            icon_button("delete", "Remove precondition", (*path, "remove"), partial(session.set, path, None)),
        )

    rows = [row(i, each) for i, each in enumerate(get(session.version.data, listed, ()))]
    adder = select("Add precondition", listed, None, {None: "+ Add precondition", **options}, add)
    return card("Requires", *rows or [hint(keys.ACTION["requires"].help)], tools=adder)
