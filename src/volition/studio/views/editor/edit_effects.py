"""Beside the editor: in brief, what the edits do to the scenario's run and to the open trace."""

from __future__ import annotations

from collections.abc import Iterator

from volition.studio.state.session import Session
from volition.studio.views.timelines.recorded_decisions import trace_summary
from volition.studio.views.timelines.run_outcomes import compared, happiness_text, parting_text, survival_text
from volition.studio.views.widgets.form_controls import button
from volition.studio.views.widgets.markup import Element, error_text, h, hint

_MOST_AGENTS = 4


def edit_effects(session: Session) -> Element | None:
    if session.follower is not None and len(log := session.follower.log) and not session.follower.loading:
        summary = trace_summary(session, session.analyses.replayed(log))
        return _box(session, "Debug", [h("p", summary)], stale=False)
    if session.analyses.baseline() is not None:
        return _box(session, "Run", list(_run_changes(session)), stale=session.analyses.is_running)
    return None


def _box(session: Session, tab: str, lines: list[Element], *, stale: bool) -> Element:
    link = button(f"See in {tab}", "effects", session.navigator(tab=tab), ".small")
    head = h(".head", h("h2", "What your edits change"), link)
    return h(".effects", head, tuple(lines) or h("p", "Running\u2026"), is_stale=stale)


def _run_changes(session: Session) -> Iterator[Element]:
    now, saved = session.analyses.run(), session.analyses.saved_run()
    if error := error_text(session.analyses.run_task.error):
        yield error
    if now is None or saved is None:
        return
    for name in list(now.summaries)[:_MOST_AGENTS]:
        fate, happiness = (compared(now, saved, name, each) for each in (survival_text, happiness_text))
        yield h("p", h("b", name), ": ", fate, ", happiness ", happiness)
    if len(now.summaries) > _MOST_AGENTS:
        yield hint(f"And {len(now.summaries) - _MOST_AGENTS} more, under Run.")
    yield h("p", parting_text(session, now, saved))
