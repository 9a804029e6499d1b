"""One decision: its ranked candidates, how each scored, why one lost, and what it should have been."""

from __future__ import annotations

import asyncio
import math
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from volition.decide import wording
from volition.decide.candidate import LEFT_OUT, Candidate, TraceStep, place_of, target_name
from volition.decide.target_identity import NO_ROW
from volition.errors import VolitionError
from volition.model.memory_inputs import memory_input
from volition.recording.gaps import memory_warning, unrecorded_memory
from volition.recording.record import Record, grounds_of
from volition.studio.state.data_paths import put
from volition.studio.state.session import Session
from volition.studio.state.timelines.trace_index import DecisionLog
from volition.studio.state.trying.mind_setup import MindSetup
from volition.studio.state.trying.new_examples import example_of_record, example_of_sliders
from volition.studio.views.panels.findings_panel import findings_on
from volition.studio.views.widgets.form_controls import button
from volition.studio.views.widgets.formatting import plural, short_number
from volition.studio.views.widgets.markup import Element, error_text, h, hint, refusal_area, swatch
from volition.world.definition.time_of_day import TIME_INPUTS

_MOST_SHOWN = 20
_NO_CANDIDATE = ("", NO_ROW)


class RecordedDecision(NamedTuple):
    record: Record
    log: DecisionLog
    number: int
    title: str
    """Whose it is, and when."""


def decision_panel(session: Session, recorded: RecordedDecision | None = None, *intro: Any) -> Element:
    """Return the panel for a recorded decision, or else for the one that the sliders set up."""
    try:
        body: Any = tuple(_Ranking(session, recorded).draw())
    except VolitionError as error:
        body = error_text(str(error))
    return h("aside.decision", intro, not recorded and h("h2", "Decision"), body, aria_label="Decision")


def _set_under_try(session: Session) -> Iterator[Element]:
    """Yield a note for each setting of the Try tab that changes the decision, and shows nowhere else."""
    brain, context = session.brain, session.context

    def restore(name: str) -> None:
        session.slider_values = put(context, (name,), None)

    for name, param in brain.params.items():
        tried = context.get(name)  # An input or a list of targets may have the same name.
        if name not in brain.inputs and isinstance(tried, (int, float)) and tried != param.value:
            own = short_number(param.value)
            words = f"Try has {name} at {short_number(tried)}, in place of the brain's {own}."
            reset = button(
                "Reset",
                ("reset", "params", name),
                partial(restore, name),
                ".small",
                aria_label=f"Reset {name}",
            )
            yield h(".row.changed", h("span", words), reset)
    if session.view.tab != "Try" and session.mind_setup != MindSetup():
        clear = button("Clear", "clear mind", partial(setattr, session, "mind_setup", MindSetup()), ".small")
        yield h(".row.changed", h("span", "Try has set what this mind runs or remembers."), clear)


class _Ranking:
    def __init__(self, session: Session, recorded: RecordedDecision | None) -> None:
        self._session = session
        self._recorded = recorded
        self._record = recorded.record if recorded else session.slider_record()

    def draw(self) -> Iterator[Element]:
        session, view = self._session, self._session.view
        trace = session.trace_of(self._record)
        old, new = self._record.choice, trace.choice
        yield h("p.headline", trace.headline, aria_live="polite")
        if self._recorded is None:
            yield from _set_under_try(session)
        elif (old.action, old.target) != (new.action, new.target):
            target = "" if old.target is None else f" [{target_name(old.target, old.target.row)}]"
            yield h("p.changed", f"Changed: the recorded choice was {old.action or 'nothing'}{target}.")
        if lacked := unrecorded_memory(grounds_of(self._record), session.brain):
            yield h("p.changed", f"Unsure: {memory_warning(lacked)}")
        ranked = sorted(trace.ranked(), key=lambda each: each.verdict in LEFT_OUT)
        full_bar = max([1.0, *(each.counted or 0.0 for each in ranked)])
        edited_part = view.part if view.tab == "Edit" else None
        edited = [place_of(each) for each in ranked if ("actions", each.action) == edited_part]
        opened = view.opened or next(iter(edited), None)
        rows = (
            self._row(each, full_bar, opened=place_of(each) == opened)
            for i, each in enumerate(ranked)
            if i < _MOST_SHOWN or view.all_candidates or place_of(each) in (view.opened, *edited)
        )
        yield h("ol.ranking", rows)
        if len(ranked) > _MOST_SHOWN:
            label = "Show fewer" if view.all_candidates else f"Show all {len(ranked)}"
            yield button(label, "all candidates", session.navigator(all_candidates=not view.all_candidates))
        if not ranked:
            yield hint("Actions appear here, with their scores.")

    def _row(self, candidate: Candidate, full_bar: float, *, opened: bool) -> Element:
        session, place, label = self._session, place_of(candidate), candidate.label
        won = candidate.verdict == "chosen"
        left_out = candidate.verdict in (*LEFT_OUT, "no_targets")
        is_open = won or opened

        def ask() -> None:
            session.analyses.why_not_task.reset()
            session.view.opened = place
            session.view.asking = True

        colour = session.draft.colour(candidate.action)
        bar = _score_bar((candidate.counted or 0.0) / full_bar, candidate.counted, colour)
        summary = button(
            (
                swatch(colour),
                h("span.label", label, candidate.counted != candidate.score and h("small", " + inertia")),
                bar,
            ),
            ("open", place),
            session.navigator(opened=_NO_CANDIDATE if is_open else place, asking=False),
            ".link",
            aria_expanded=str(is_open).lower(),
            title=candidate.why,
        )
        why_not = button("Why not?", ("why", place), ask, ".small", aria_label=f"Why not {label}?")
        row = h(".row", summary, h("span.won", "chosen") if won else why_not)
        reason = left_out and h(".working", hint(f"Left out: {candidate.why}."))
        details = refusal_area(".working", self._details(candidate)) if is_open else reason
        return h("li", row, details, key=repr(place), is_winner=won, is_out=left_out)

    def _details(self, candidate: Candidate) -> Iterator[Element]:
        session, action, place = self._session, candidate.action, place_of(candidate)
        if candidate.verdict != "chosen":
            yield self._why_not(candidate) if session.view.asking else h("p", f"Not chosen: {candidate.why}.")
        for step in candidate.steps:
            yield from _steps(step, session.draft.colour(action), 0)
        notes = [f"weight {candidate.weight:g}"]
        if len(candidate.steps) > 1:
            notes.insert(0, f"{candidate.combine} of {len(candidate.steps)}")
        if candidate.counted != candidate.score:
            notes.append(f"{candidate.score or 0:.3f} before inertia")
        if candidate.rank:
            notes.append(f"rank {candidate.rank}")
        yield hint(", ".join(notes))
        store = partial(self._store_example, candidate)
        edit = session.navigator(tab="Edit", part=("actions", action))
        yield h(
            ".row",
            button(f"It should do {action} here", ("should", place), store, ".small"),
            button("Edit", ("edit", place), edit, ".small", aria_label=f"Edit {action}"),
        )
        if session.view.tab == "Try":
            yield from findings_on(session, ("actions", action))

    def _why_not(self, candidate: Candidate) -> Element:
        version, task = self._session.version, self._session.analyses.why_not_task
        ask = partial(self._record.why_not, version.brain, candidate.action, target=candidate.target)

        async def work() -> str:
            return str(await asyncio.to_thread(ask))

        answer = task.request((version, self._record, place_of(candidate)), work, at_once=task.value is None)
        lines = (h("p", line) for line in (answer or task.error or "Working it out\u2026").splitlines())
        return h(".answer", lines, is_stale=task.busy, role="status")

    def _store_example(self, candidate: Candidate) -> None:
        session, recorded = self._session, self._recorded
        if recorded is None:
            new = example_of_sliders(session.version, session.context, session.mind_setup, candidate)
        else:
            new = example_of_record(session.version, recorded.log, recorded.number, candidate, recorded.title)
        session.edit(new.data)
        steps = f", after {plural(new.steps - 1, 'step')} that led to this state" if new.steps > 1 else ""
        replaced = " It replaces the one for the same situation." if new.is_replacement else ""
        session.notice = (
            f"Stored example {new.number} under Tune: choose {candidate.action} here{steps}.{replaced}"
        )


def _score_bar(share: float, score: float | None, colour: str) -> Iterator[Element]:
    yield h("span.bar", h("span", style=f"width:{min(share, 1):.1%};background:{colour}"))
    yield h("span.score", "-" if score is None else f"{score:.3f}")


def _steps(step: TraceStep, colour: str, depth: int) -> Iterator[Element]:
    label = step.name
    if step.input is not None:
        is_of_offer = step.input.startswith("$") and not (
            memory_input(step.input) or step.input in TIME_INPUTS
        )
        never = step.value == math.inf and wording.value_words(step.input, step.value)
        value = step.label or never or short_number(step.value)
        label = f"{wording.amount(step.input, 'it' if is_of_offer else None)} = {value}"
    title = f"{label}, inverted, {step.name}" if step.inverted else f"{label}, {step.name}"
    name = h("span.label", label, title=title, style=f"padding-left:{depth * 10}px")
    yield h(".step", name, _score_bar(step.output or 0.0, step.output, colour))
    is_curve_of_group = step.input is None and step.parts and step.parts[0].kind == "group"
    for part in step.parts if step.kind == "group" else step.parts[:1] if is_curve_of_group else ():
        yield from _steps(part, colour, depth + 1)
