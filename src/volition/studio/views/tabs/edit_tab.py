"""The Edit tab: an outline of the definition, the chosen part, and the decision that it leads to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial

from volition.studio.state import edits
from volition.studio.state.session import Session
from volition.studio.views.editor.edit_effects import edit_effects
from volition.studio.views.editor.part_pages import part_page, settings_page
from volition.studio.views.panels.decision_panel import decision_panel
from volition.studio.views.panels.findings_panel import all_findings, part_of
from volition.studio.views.widgets.form_controls import button, text_box
from volition.studio.views.widgets.formatting import plural
from volition.studio.views.widgets.markup import Element, card, h, hint, refusal_area, swatch

_SETTINGS, _FINDINGS = ("", "Settings"), ("", "Findings")


def edit_tab(session: Session) -> Element:
    view, version = session.view, session.version
    if view.part not in (_SETTINGS, _FINDINGS) and (
        view.part is None or view.part[1] not in edits.names_in(version, view.part[0])
    ):
        view.part = _first(session)
    if view.part is None:
        page = _welcome()
    elif view.part[0]:
        page = part_page(session, *view.part)
    else:
        page = settings_page(session) if view.part == _SETTINGS else all_findings(session)
    main = h("main", page, tabindex="-1")
    return h(
        ".columns",
        h("aside.outline", _outline(session), aria_label="Parts"),
        main,
        decision_panel(session, None, edit_effects(session)),
    )


def _first(session: Session) -> tuple[str, str] | None:
    """Something with a curve, if there is any."""
    version = session.version
    data_at = version.written_brain.actions
    parts = [("actions", name) for name, action in data_at.items() if action.consider]
    parts += [
        (table, name) for table in ("needs", "actions", "inputs") for name in edits.names_in(version, table)
    ]
    return parts[0] if parts else None


def _welcome() -> Element:
    steps = (
        "Add an input: a number from your game, such as health.",
        "Add an action: something that the character can do, such as flee.",
        "Give the action a consideration, which turns the input into a score. The best score wins.",
    )
    return card(
        "An empty brain",
        h("ol", (h("li", each) for each in steps)),
        hint("Type a name on the left, and press Enter."),
    )


def _outline(session: Session) -> Iterator[Element]:
    findings = session.findings()
    flagged = Counter(map(part_of, findings))

    def link(part: tuple[str, str], *label: object, count: int = 0) -> Element:
        badge = (
            h("span.badge", str(count), title=plural(count, "finding"), aria_hidden="true") if count else None
        )
        current = "true" if part == session.view.part else None
        return button(
            (*label, badge),
            ("open", part),
            session.navigator(part=part, opened=None, asking=False),
            ".link",
            aria_current=current,
            data_opens_page="",
        )

    def add(table: str, name: str) -> None:
        session.edit(edits.add_part(session.version, table, name))
        session.view.part = (table, name)

    yield link(_FINDINGS, h("span", "Findings"), count=len(findings))
    yield link(_SETTINGS, h("span", "Settings"))
    scenario = ("needs", "actions", "items", "chains", "socials", "agents", "inputs", "params")
    for table in scenario if session.version.scenario else ("inputs", "actions", "params"):
        links = (
            link(
                (table, name),
                table == "actions" and swatch(session.draft.colour(name)),
                h("span", name),
                count=flagged[table, name],
            )
            for name in edits.names_in(session.version, table)
        )
        label = f"Add {edits.NOUNS[table]}"
        adder = text_box(
            label, ("add", table), "", partial(add, table), kind="entry", placeholder=f"+ {label}"
        )
        yield refusal_area("section", h("h2", table.capitalize()), links, adder)
