"""What `check` found: all of it, or what concerns one part."""

from __future__ import annotations

from collections.abc import Iterator

from volition.check.finding import Finding, path_of
from volition.studio.state.session import Session
from volition.studio.views.widgets.form_controls import button
from volition.studio.views.widgets.markup import Element, card, error_text, h, hint


def part_of(found: Finding) -> tuple[str, str] | None:
    """The table and the name of the part that it is about."""
    path = path_of(found)
    if path[:1] == ("brain",):
        path = path[1:]
    if len(path) < 2 or path[0] == "goals":
        return None
    return "actions" if path[0] == "activities" else str(path[0]), str(path[1])


def findings_on(session: Session, part: tuple[str, str]) -> Iterator[Element]:
    return (finding(session, each) for each in session.findings() if part_of(each) == part)


def all_findings(session: Session) -> Element:
    found, checked = session.findings(), session.check_task
    state = "Checking\u2026" if checked.busy else None if found or checked.error else "No faults were found."
    listed = (finding(session, each, linked=True) for each in found)
    return card("Findings", state and hint(state), error_text(checked.error), listed)


def finding(session: Session, found: Finding, *, linked: bool = False) -> Element:
    part = part_of(found)
    link = button(
        found.where, ("finding", found.where, found.message), session.navigator(tab="Edit", part=part)
    )
    evidence = h("details", h("summary", "Evidence"), (h("p", each) for each in found.evidence))
    return h(
        ".finding",
        h("p", h("b", found.code), " ", found.message),
        hint(found.fix),
        found.evidence and evidence,
        linked and part and link,
        is_stale=session.check_task.busy,
        role="note",
    )
