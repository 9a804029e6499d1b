"""How much each item is used in the scenario's run."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from volition.studio.state.session import Session
from volition.studio.views.panels.floor_plan import unreachable_places
from volition.studio.views.widgets.formatting import plural
from volition.studio.views.widgets.markup import Element, error_text, h, hint, table


def item_use_table(session: Session, name_cell: Callable[[str], Any] = str) -> Iterator[Element | None]:
    analyses, items = session.analyses, session.data.get("items", ())
    if not items:
        yield hint("There are no items yet.")
        return
    run, saved = analyses.run(), analyses.saved_run()
    unreachable = {name for name, _ in unreachable_places(session)}

    def row(item: str) -> tuple[Any, ...]:
        if run is None or item not in run.scenario.items:
            return name_cell(item), "", ""
        uses, share = run.uses_of(item), run.share_taken(item)
        was = saved and saved.uses_of(item) != uses and h("span.was", f"{saved.uses_of(item)} \u2192 ")
        count = str(uses) if uses else h("b.bad", "unreachable" if item in unreachable else "never")
        bar = h("span.bar", h("span", style=f"width:{share:.1%}"))
        return name_cell(item), h("span.named", was, count), h(".row.tight", bar, f"{share:.0%}")

    yield error_text(analyses.run_task.error)
    yield h(".item-use", table(("item", "uses", "taken"), map(row, items)), is_stale=analyses.is_running)
    if run is not None:
        yield hint(f"In a run of {run.end:g} s. An item is taken while somebody uses it or heads for it.")


def item_use_text(session: Session, item: str) -> str:
    run = session.analyses.run()
    if run is None or session.analyses.run_task.busy or item not in run.scenario.items:
        return "Running the scenario\u2026" if session.analyses.run_task.busy else ""
    taken = f"and taken for {run.share_taken(item):.0%} of the time"
    return f"In a run of {run.end:g} s, it is used {plural(run.uses_of(item), 'time')}, {taken}."
