"""One decision: its candidates ranked, the working of each, why one lost, and what it should have been."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from functools import partial
from typing import Any

from volition.decide import wording
from volition.decide.candidate import LEFT_OUT, Candidate, TraceStep, place_of, target_name
from volition.decide.target_identity import NO_ROW
from volition.errors import VolitionError
from volition.recording.record import Record
from volition.studio.state import try_inputs
from volition.studio.state.data_paths import get
from volition.studio.state.session import Session
from volition.studio.views.panels.findings_panel import findings_on
from volition.studio.views.widgets.form_controls import button
from volition.studio.views.widgets.formatting import short_number
from volition.studio.views.widgets.markup import Element, error_text, h, hint, refusal_area, swatch

_MOST_SHOWN = 20
_NONE = ("", NO_ROW)


def decision_panel(session: Session, recorded: Record | None = None, *intro: Any) -> Element:
    """Without a record, it is the one that the sliders set up."""
    try:
        body: Any = tuple(_ranking(session, recorded or session.slider_record(), recorded is not None))
    except VolitionError as error:
        body = error_text(str(error))
    return h("aside.decision", intro, not recorded and h("h2", "Decision"), body, aria_label="Decision")


def _ranking(session: Session, record: Record, is_recorded: bool) -> Iterator[Element]:
    trace, view = session.trace_of(record), session.view
    old, new = record.choice, trace.choice
    yield h("p.headline", trace.headline, aria_live="polite")
    if is_recorded and (old.action, old.target) != (new.action, new.target):
        target = "" if old.target is None else f" [{target_name(old.target, old.target.row)}]"
        yield h("p.changed", f"Changed: the recorded choice was {old.action or 'nothing'}{target}.")
    ranked = sorted(trace.ranked(), key=lambda each: each.verdict in LEFT_OUT)
    top = max([1.0, *(each.counted or 0.0 for each in ranked)])
    edited = view.part if view.tab == "Edit" else None
    listed = [
        each
        for place, each in enumerate(ranked)
        if place < _MOST_SHOWN
        or view.all_candidates
        or place_of(each) == view.opened
        or ("actions", each.action) == edited
    ]
    usual = next((place_of(each) for each in ranked if ("actions", each.action) == edited), None)
    opened = view.opened or usual
    rows = (_candidate(session, record, is_recorded, each, top, place_of(each) == opened) for each in listed)
    yield h("ol.ranking", rows)
    if len(ranked) > _MOST_SHOWN:
        label = "Show fewer" if view.all_candidates else f"Show all {len(ranked)}"
        yield button(label, "all candidates", session.navigator(all_candidates=not view.all_candidates))
    if not ranked:
        yield hint("Actions appear here, with their scores.")


def _candidate(
    session: Session, record: Record, is_recorded: bool, each: Candidate, top: float, opened: bool
) -> Element:
    view, place, won = session.view, place_of(each), each.verdict == "chosen"
    colour, is_open = session.draft.colour(each.action), won or opened
    summary = (
        swatch(colour),
        h("span.label", each.label, title=each.label),
        h("span.bar", h("span", style=f"width:{(each.counted or 0.0) / top:.1%};background:{colour}")),
        h("span.score", "-" if each.score is None else f"{each.score:.3f}"),
    )
    toggle = session.navigator(opened=_NONE if is_open else place, asking=False)

    def ask() -> None:
        session.why_not_task.reset()
        view.opened, view.asking = place, True

    asker = button("Why not?", ("why", place), ask, ".small", aria_label=f"Why not {each.label}?")
    row = h(
        ".row",
        button(summary, ("open", place), toggle, ".link", aria_expanded=str(is_open).lower(), title=each.why),
        h("span.won", "chosen") if won else asker,
    )
    details = is_open and refusal_area(".working", _details(session, record, is_recorded, each))
    out = each.verdict in (*LEFT_OUT, "no_targets")
    details = details or (out and h(".working", hint(f"Left out: {each.why}.")))
    return h("li", row, details, key=repr(place), is_winner=won, is_out=out)


def _details(session: Session, record: Record, is_recorded: bool, each: Candidate) -> Iterator[Element]:
    view, won = session.view, each.verdict == "chosen"
    if view.asking and not won:
        yield _why_not_answer(session, record, each)
    elif not won:
        yield h("p", f"Not chosen: {each.why}.")
    for step in each.steps:
        yield from _steps(step, session.draft.colour(each.action), 0)
    notes = [f"{each.combine} of {len(each.steps)}"] * (len(each.steps) > 1) + [f"weight {each.weight:g}"]
    notes += [f"{each.counted or 0:.3f} with inertia"] * (each.counted != each.score)
    yield hint(", ".join(notes + [f"rank {each.rank}"] * bool(each.rank)))
    yield h(
        ".row",
        button(
            f"It should do {each.action} here",
            ("should", place_of(each)),
            partial(_store_example, session, record, is_recorded, each),
            ".small",
        ),
        button(
            "Edit",
            ("edit", place_of(each)),
            session.navigator(tab="Edit", part=("actions", each.action)),
            ".small",
            aria_label=f"Edit {each.action}",
        ),
    )
    if view.tab == "Try":
        yield from findings_on(session, ("actions", each.action))


def _steps(step: TraceStep, colour: str, depth: int) -> Iterator[Element]:
    label = step.name
    if step.input is not None:
        amount = wording.amount(step.input, "it" if step.input.startswith("$") else None)
        label = f"{amount} = {short_number(step.value)}"
    yield h(
        ".step",
        h(
            "span.label",
            label,
            title=f"{label}, {'inverted, ' * step.inverted}{step.name}",
            style=f"padding-left:{depth * 10}px",
        ),
        h("span.bar", h("span", style=f"width:{min(step.output or 0.0, 1):.1%};background:{colour}")),
        h("span.score", "-" if step.output is None else f"{step.output:.3f}"),
    )
    for part in step.parts if step.kind == "group" else ():
        yield from _steps(part, colour, depth + 1)


def _why_not_answer(session: Session, record: Record, each: Candidate) -> Element:
    version, task = session.version, session.why_not_task

    async def work() -> str:
        return str(await asyncio.to_thread(record.why_not, version.brain, each.action, target=each.target))

    answer = task.request((version, record, place_of(each)), work, at_once=task.value is None)
    lines = (h("p", line) for line in (answer or task.error or "Working it out\u2026").splitlines())
    return h(".answer", lines, is_stale=task.busy, role="status")


def _store_example(session: Session, record: Record, is_recorded: bool, each: Candidate) -> None:
    """It replaces any earlier wish for the same situation."""
    version = session.version
    context = try_inputs.context_of(version.brain, record) if is_recorded else session.context
    example = {"when": context, "choose": each.action}
    among = version.brain.actions[each.action].targets or ""
    if each.row != NO_ROW and len(context.get(among, ())) > 1:
        example["target"] = context[among][each.row]["id"]
    others = [
        old
        for old in get(version.data, ("goals", "examples"), ())
        if "avoid" in old or old["when"] != context
    ]
    session.set(("goals", "examples"), [*others, example])
    session.notice = f"Stored an example: choose {each.action} here. Tune finds numbers that make it so."
