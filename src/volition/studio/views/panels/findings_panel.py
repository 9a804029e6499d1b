"""What `check` found: all of it, or what concerns one part."""

from __future__ import annotations

from collections.abc import Iterator

from volition.check.finding import Finding, path_of
from volition.studio.state.session import Session
from volition.studio.views.widgets.form_controls import button
from volition.studio.views.widgets.markup import Element, card, error_text, h, hint
from volition.studio.views.widgets.messages import in_studio_words


def part_of(found: Finding) -> tuple[str, str] | None:
    """Return the table and the name of the part that a finding is about, if there is one."""
    path = path_of(found)
    if path[:1] == ("brain",):
        path = path[1:]
    if len(path) < 2 or path[0] == "goals":
        return None
    return "actions" if path[0] == "activities" else str(path[0]), str(path[1])


def findings_on(session: Session, part: tuple[str, str]) -> Iterator[Element]:
    return (_note(session, each) for each in session.analyses.findings() if part_of(each) == part)


def all_findings(session: Session) -> Element:
    found = session.analyses.findings()
    task = session.analyses.check_task
    is_clean = not (task.busy or found or task.error)
    status = (task.busy and hint("Checking\u2026"), is_clean and hint("No faults were found."))
    notes = (_note(session, each, linked=True) for each in found)
    return card("Findings", status, error_text(task.error), notes)


def _note(session: Session, found: Finding, *, linked: bool = False) -> Element:
    part = part_of(found)
    open_part = session.navigator(tab="Edit", part=part)
    link = button(found.where, ("finding", found.where, found.message), open_part)
    evidence = h(
        "details", h("summary", "Evidence"), (h("p", in_studio_words(each)) for each in found.evidence)
    )
    return h(
        ".finding",
        h(
            "p",
            h("b", found.code),
            " ",
            in_studio_words(found.message if part else f"{found.where}: {found.message}"),
        ),
        hint(in_studio_words(found.fix)),
        found.evidence and evidence,
        linked and part and link,
        is_stale=session.analyses.check_task.busy,
        role="note",
    )
