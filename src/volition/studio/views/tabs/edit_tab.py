"""The Edit tab: an outline of the definition, the chosen part, and the decision that it leads to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial

from volition.studio.state.editing import edits
from volition.studio.state.session import Session
from volition.studio.views.editor.base_notes import base_mark
from volition.studio.views.editor.edit_effects import edit_effects
from volition.studio.views.editor.part_pages import part_page, settings_page
from volition.studio.views.panels.decision_panel import decision_panel
from volition.studio.views.panels.findings_panel import all_findings, part_of
from volition.studio.views.widgets.form_controls import button, text_box
from volition.studio.views.widgets.formatting import plural
from volition.studio.views.widgets.markup import Element, card, h, hint, refusal_area, swatch

_SETTINGS, _FINDINGS = ("", "Settings"), ("", "Findings")
_BRAIN_TABLES = ("inputs", "actions", "considerations", "params", "tags")
_SCENARIO_TABLES = (
    "needs",
    "actions",
    "items",
    "chains",
    "socials",
    "agents",
    "inputs",
    "params",
    "considerations",
    "tags",
)


def edit_tab(session: Session) -> Element:
    view = session.view
    exists = view.part and view.part[1] in edits.names_in(session.version, view.part[0])
    if not exists and view.part not in (_SETTINGS, _FINDINGS):
        view.part = _first_part(session)
    if view.part is None:
        page = _welcome()
    elif view.part[0]:
        page = part_page(session, *view.part)
    else:
        page = settings_page(session) if view.part == _SETTINGS else all_findings(session)
    outline = h("aside.outline", _outline(session), aria_label="Parts")
    decision = decision_panel(session, None, edit_effects(session))
    return h(".columns", outline, h("main", page, tabindex="-1"), decision)


def _first_part(session: Session) -> tuple[str, str] | None:
    """Return the part to open at first, which has a curve if any has."""
    version = session.version
    parts = [("actions", name) for name, action in version.written_brain.actions.items() if action.consider]
    for table in ("needs", "actions", "inputs"):
        parts += [(table, name) for name in edits.names_in(version, table)]
    return parts[0] if parts else None


def _welcome() -> Element:
    steps = (
        "Add an input: a number from your game, such as health.",
        "Add an action: something that the character can do, such as flee.",
        "Give the action a consideration, which turns the input into a score. The best score wins.",
    )
    note = hint("Type a name on the left, and press Enter.")
    return card("An empty brain", h("ol", (h("li", each) for each in steps)), note)


def _outline(session: Session) -> Iterator[Element]:
    findings = session.findings()
    counts = Counter(map(part_of, findings))

    def link(part: tuple[str, str], count: int) -> Element:
        table, name = part
        colour = table == "actions" and swatch(session.draft.colour(name))
        badge = count and h("span.badge", str(count), title=plural(count, "finding"), aria_hidden="true")
        label = (colour, h("span", name), base_mark(session, table, name), badge)
        current = "true" if part == session.view.part else None
        open_part = session.navigator(part=part, opened=None, asking=False)
        return button(label, ("open", part), open_part, ".link", aria_current=current, data_opens_page="")

    def add(table: str, name: str) -> None:
        session.edit(edits.add_part(session.version, table, name))
        session.view.part = (table, name)

    yield link(_FINDINGS, len(findings))
    yield link(_SETTINGS, 0)
    for table in _SCENARIO_TABLES if session.version.scenario else _BRAIN_TABLES:
        names = edits.names_in(session.version, table)
        links = (link((table, name), counts[table, name]) for name in names)
        label = f"Add {edits.NOUNS[table]}"
        prompt = f"+ {label.replace('named ', '')}"  # The column is narrow.
        box = text_box(label, ("add", table), "", partial(add, table), kind="entry", placeholder=prompt)
        if names or table != "tags":  # A tag is added on the page of an action.
            yield refusal_area("section", h("h2", table.capitalize()), links, table != "tags" and box)
