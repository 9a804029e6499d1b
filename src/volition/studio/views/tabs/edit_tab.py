"""The Edit tab: an outline of the definition, the chosen part, and the decision that it leads to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial

from volition.studio.state.editing import edits
from volition.studio.state.editing.mentions import LISTS
from volition.studio.state.session import Session
from volition.studio.views.editor import start_page
from volition.studio.views.editor.base_notes import base_mark
from volition.studio.views.editor.edit_effects import edit_effects
from volition.studio.views.editor.part_pages import part_page, settings_page
from volition.studio.views.editor.world_cards import clock_card
from volition.studio.views.panels.decision_panel import decision_panel
from volition.studio.views.panels.findings_panel import all_findings, findings_on, part_of
from volition.studio.views.widgets.form_controls import button, text_box
from volition.studio.views.widgets.formatting import plural
from volition.studio.views.widgets.markup import Element, h, refusal_area, swatch

_FINDINGS, _CLOCK = ("", "Findings"), ("", "Clock")
_PAGES = {_FINDINGS: all_findings, ("", "Settings"): settings_page, _CLOCK: clock_card}
_BRAIN_TABLES = ("inputs", LISTS, "actions", "considerations", "params", "tags")
_SCENARIO_TABLES = (
    "needs",
    "items",
    "chains",
    "socials",
    "activities",
    "actions",
    "agents",
    "inputs",
    LISTS,
    "params",
    "considerations",
    "tags",
)


def edit_tab(session: Session) -> Element:
    view, scenario = session.view, session.version.scenario
    if start_page.is_empty(session) and not view.wants_brain:
        return h(".columns", h("main", start_page.kind_choice(session)))
    exists = view.part and view.part[1] in edits.names_in(session.version, view.part[0])
    if not exists and view.part not in _pages(session):
        view.part = _first_part(session)
    if view.part is None:
        page = start_page.brain_steps(session)
    else:
        page = part_page(session, *view.part) if view.part[0] else _PAGES[view.part](session)
    is_new = scenario is not None and not scenario.items and not session.brain.actions
    # Findings come and go during a drag, so they have a place below the page, where they move nothing.
    findings = h(".dock", findings_on(session, view.part) if view.part else ())
    main = h(
        "main.docked", h(".page.stack", is_new and start_page.scenario_steps(), page), findings, tabindex="-1"
    )
    outline = h("aside.outline", _outline(session), aria_label="Parts")
    return h(".columns", outline, main, decision_panel(session, None, edit_effects(session)))


def _pages(session: Session) -> list[tuple[str, str]]:
    return [page for page in _PAGES if page != _CLOCK or session.version.scenario]


def _first_part(session: Session) -> tuple[str, str] | None:
    """Return the part to open at first, which has a curve if any has."""
    version = session.version
    parts = [("actions", name) for name, action in version.written_brain.actions.items() if action.consider]
    for table in ("needs", "actions", "inputs"):
        parts += [(table, name) for name in edits.names_in(version, table)]
    return parts[0] if parts else None


def _outline(session: Session) -> Iterator[Element]:
    findings, scenario = session.analyses.findings(), session.version.scenario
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

    def section(heading: str) -> Element | None:
        table = "actions" if heading == "activities" else heading
        names = edits.names_in(session.version, table)
        title, may_add = "Lists of targets" if table == LISTS else heading.capitalize(), table != "tags"
        if scenario is not None and table == "actions":
            may_add = heading == "activities"  # An item, a chain or a social makes each of the others.
            names = [name for name in names if (name in scenario.activities) == may_add]
            title = title if may_add else "Advertised actions"
        elif scenario is not None and table == LISTS:
            may_add = False  # Only a game can supply one.
        label = f"Add {edits.NOUNS[heading]}"
        prompt = f"+ {label.replace('named ', '')}"  # The column is narrow.
        box = text_box(label, ("add", heading), "", partial(add, table), kind="entry", placeholder=prompt)
        links = (link((table, name), counts[table, name]) for name in names)
        return (
            refusal_area("section", h("h2", title), links, may_add and box, key=heading)
            if names or may_add
            else None
        )

    yield from (link(page, len(findings) if page == _FINDINGS else 0) for page in _pages(session))
    yield from filter(None, map(section, _SCENARIO_TABLES if scenario else _BRAIN_TABLES))
