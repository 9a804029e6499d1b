"""Beside the editor: in brief, what the edits do to the scenario's run and to the open trace."""

from __future__ import annotations

from collections.abc import Iterator

from volition.studio.state.session import Session
from volition.studio.views.markup import Element, button, h, problem
from volition.studio.views.outcomes import compared, fate_of, happiness_of
from volition.studio.views.recorded import how_many

_MOST_AGENTS = 4


def effects(session: Session) -> Element | None:
    if session.follower is not None and len(log := session.follower.log) and not session.follower.loading:
        lines = [h("p", how_many(session.replayed(log), "the trace's"))]
        return _box(session, "Debug", lines, stale=False)
    if session.version.scenario is not None and session.draft.unsaved:
        return _box(session, "Run", list(_of_the_run(session)), stale=session.run.busy)
    return None


def _box(session: Session, tab: str, lines: list[Element], *, stale: bool) -> Element:
    head = h(
        ".head",
        h("h2", "What this brain changes"),
        button(f"See in {tab}", "effects", session.look(tab=tab), ".small"),
    )
    return h(".effects", head, *lines or [h("p", "Running\u2026")], is_stale=stale)


def _of_the_run(session: Session) -> Iterator[Element]:
    now, saved = session.runs()
    if told := problem(session.run.error):
        yield told
    if now is None or saved is None:
        return
    for name in list(now.fates)[:_MOST_AGENTS]:
        fate, happiness = (compared(now, saved, name, each) for each in (fate_of, happiness_of))
        yield h("p", h("b", name), ": ", fate, ", happiness ", happiness)
    yield h("p", how_many(session.replayed(saved.log), "the saved run's"))
