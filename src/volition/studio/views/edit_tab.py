"""The Edit tab: an outline of the definition, the chosen part, and the decision that it leads to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial

from volition.studio.state import edits
from volition.studio.state.session import Session
from volition.studio.views.decision import decision
from volition.studio.views.edit_effects import effects
from volition.studio.views.findings import all_findings, concerns
from volition.studio.views.markup import Element, button, card, counted, h, hint, swatch, telling, text
from volition.studio.views.part_pages import part_page, settings_page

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
        decision(session, None, effects(session)),
    )


def _first(session: Session) -> tuple[str, str] | None:
    """Something with a curve, if there is any."""
    version = session.version
    written = version.written.actions
    parts = [("actions", name) for name, action in written.items() if action.consider]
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
    flagged = Counter(map(concerns, findings))

    def link(part: tuple[str, str], *label: object, count: int = 0) -> Element:
        badge = (
            h("span.badge", str(count), title=counted(count, "finding"), aria_hidden="true")
            if count
            else None
        )
        current = "true" if part == session.view.part else None
        return button(
            (*label, badge),
            ("open", part),
            session.look(part=part, opened=None, asking=False),
            ".link",
            aria_current=current,
            data_leads="",
        )

    def add(table: str, name: str) -> None:
        session.edit(edits.added(session.version, table, name))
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
        adder = text(label, ("add", table), "", partial(add, table), kind="entry", placeholder=f"+ {label}")
        yield telling("section", h("h2", table.capitalize()), links, adder)
