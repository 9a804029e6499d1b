"""The card of a definition's examples: each by name, and why it fails if it does."""

from __future__ import annotations

import asyncio
from functools import partial

from volition.check.case_sources import cases_of
from volition.check.example_runs import by_example, first_failure
from volition.check.rules.failed_examples import describe_failure
from volition.errors import KeyPath
from volition.studio.state.data_paths import get, goal_paths
from volition.studio.state.draft import Version
from volition.studio.state.example_words import example_title, step_text
from volition.studio.state.session import Session
from volition.studio.views.widgets.form_controls import icon_button, text_box
from volition.studio.views.widgets.markup import Element, card, error_text, h, hint, refusal_area, swatch

_MOST_EXAMPLES = 100
"""So many are listed. Of more, those that fail come first."""


def examples_card(session: Session) -> Element:
    version, task = session.version, session.analyses.examples_task
    lists = [(*goals, "examples") for goals in goal_paths(version.data)]
    paths = [(*path, i) for path in lists for i in range(len(get(version.data, path, ())))]
    if not paths:
        note = hint('None yet. Open a candidate in any decision, and press "It should do \u2026 here".')
        return card("Examples", note)
    failures = task.request(version, lambda: asyncio.to_thread(_failures, version, paths), at_once=True) or {}
    is_known = not (task.busy or task.error)
    shown = paths if len(paths) <= _MOST_EXAMPLES else sorted(paths, key=lambda path: path not in failures)
    rows = (
        _example(session, path, paths.index(path), failures.get(path, "") if is_known else None)
        for path in shown[:_MOST_EXAMPLES]
    )
    count = is_known and h(
        "span.hint", f"{len(paths) - len(failures):,} of {len(paths):,} hold", role="status"
    )
    more = len(paths) > _MOST_EXAMPLES and hint(f"And {len(paths) - _MOST_EXAMPLES:,} more, in the file.")
    return card("Examples", error_text(task.error), h("ul.examples", rows), more, tools=count)


def _failures(version: Version, paths: list[KeyPath]) -> dict[KeyPath, str]:
    """Return why each example that fails does."""
    found = {}
    for path, steps in zip(paths, by_example(cases_of(version.definition)), strict=True):
        if (failed := first_failure(steps, version.brain)) is not None:
            message = describe_failure(failed, failed.trace(version.brain)).message
            found[path] = message[0].upper() + message[1:]
    return found


def _example(session: Session, path: KeyPath, index: int, failure: str | None) -> Element:
    """Return one example. `failure` is empty if it holds, and None while that is not known."""
    example, number = get(session.data, path), int(path[-1]) + 1
    steps = example.get("steps") or [example]

    def try_it() -> None:
        """Try the step that fails, or else the last, with the state that the steps before it left."""
        cases = by_example(cases_of(session.version.definition))[index]
        session.try_out((first_failure(cases, session.brain) or cases[-1]).record)

    def rename(typed: str) -> None:
        session.set((*path, "name"), typed or None)

    action = next(filter(None, (step.get("choose") or step.get("avoid") for step in reversed(steps))))
    name = example.get("name", "")
    head = refusal_area(
        ".row",
        f"{number}.",
        swatch(session.draft.colour(action)),
        text_box(
            f"Name of example {number}", (*path, "name"), name, rename, placeholder=example_title(example)
        ),
        failure is not None and (h("b.bad", "fails") if failure else h("b.good", "holds")),
        icon_button("tune", "Try this example", (*path, "try"), try_it),
        icon_button("delete", "Remove example", (*path, "remove"), partial(session.set, path, None)),
    )
    is_plain = "steps" not in example
    lines = (
        h("div", step_text(step) if is_plain else f"{i}. {step_text(step)}")
        for i, step in enumerate(steps, start=1)
    )
    return h("li", head, h("small", lines), failure and h("p.failure", failure))
