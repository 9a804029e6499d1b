"""The recorded decision under the playhead, and the decisions that an edit changes."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from contextlib import suppress
from functools import partial

from volition.check.finding import join_words
from volition.errors import FileError, VolitionError
from volition.studio.state.session import Session
from volition.studio.state.timelines.playhead import Playhead
from volition.studio.state.timelines.replaying import ReplayChanges
from volition.studio.state.timelines.run_differences import world_edits
from volition.studio.state.timelines.runs import StudioRun
from volition.studio.state.timelines.trace_index import DecisionLog
from volition.studio.views.panels.decision_panel import RecordedDecision, decision_panel
from volition.studio.views.panels.recorded_memory import memory_card
from volition.studio.views.timelines.time_labels import time_label
from volition.studio.views.widgets.colours import action_colour
from volition.studio.views.widgets.form_controls import button
from volition.studio.views.widgets.formatting import plural
from volition.studio.views.widgets.markup import Element, card, error_text, h, hint, swatch, table

_MOST_CHANGES = 6


def decision_at(session: Session, head: Playhead, log: DecisionLog, run: StudioRun | None = None) -> Element:
    """Return the panel of the decision under the playhead. In a `run`, it also says what came of it."""
    if (number := head.number_in(log)) is None:
        return h("aside.decision", h("h2", "Decision"), hint("Scrub the timeline to see a decision here."))
    try:
        record = log.record(number)
    except VolitionError as error:
        return h("aside.decision", h("h2", "Decision"), error_text(str(error)))

    mind = log.minds[number]
    lane = log.lanes[mind]
    place = f"{mind} at {time_label(session, log, log.times[number] if record.now is None else record.now)}"
    count = f"decision {bisect_left(lane, number) + 1:,} of {len(lane):,}"
    moment = h("p.moment", h("b", place), h("small", f"{count}, as saved" if head.on_saved else count))
    intro = h(".row", moment, button("Try from here", "try it", partial(session.try_out, record), ".small"))
    attempt = run and run.observed.activities[mind].attempt_at(log.times[number], record.choice.action)
    outcome = attempt and h("p.outcome", f"What came of {record.choice.action}: {attempt.outcome_text}")
    return decision_panel(session, RecordedDecision(record, log, number, place), intro, outcome)


def memory_at(session: Session, head: Playhead, log: DecisionLog) -> Element | None:
    """Return the card of the memory that the decision under the playhead saw, if it has any."""
    number = head.number_in(log)
    with suppress(FileError):  # `decision_at` shows it.
        return None if number is None else memory_card(session, log.record(number))
    return None


def change_summary(replayed: ReplayChanges, whose: str) -> str:
    total, done, changed = len(replayed.log), replayed.done, len(replayed.changed)
    if total - done > total / 100:  # A trace that is being written is always a little ahead.
        return f"Replaying {whose} {plural(total, 'decision')}: {done / total:.0%} done, {changed:,} changed."
    summary = f"{changed:,} of {whose} {plural(done, 'decision')} {'changes' if changed == 1 else 'change'}."
    if replayed.lacked:
        return f"{summary} That is unsure, as {join_words(replayed.lacked)} went unrecorded."
    return summary


def blind_spots(session: Session) -> list[str]:
    """Return the unsaved edits of the world, which a replay of recorded decisions cannot show."""
    saved, version = session.analyses.baseline(), session.version
    return (
        [] if saved is None else session.memo("blind", (saved, version), lambda: world_edits(saved, version))
    )


def trace_summary(session: Session, replayed: ReplayChanges) -> str:
    summary = change_summary(replayed, "the trace's")
    if unseen := blind_spots(session):
        return f"A trace cannot show your edits of {join_words(unseen)}: see Run. Without them, {summary}"
    return summary


def change_stepper(session: Session, head: Playhead, replayed: ReplayChanges, summary: str) -> Element:
    changed = replayed.changed

    def step(by: int) -> None:
        here = head.number_in(replayed.log) or 0
        place = bisect_right(changed, here) if by > 0 else bisect_left(changed, here) - 1
        _jump(session, head, replayed.log, changed[place % len(changed)])

    return error_text(session.analyses.replay_task.error) or h(
        ".row.stepper",
        h("p.count", h("span.swatch.mark"), summary),
        button(
            "Previous change",
            "previous change",
            partial(step, -1),
            ".small",
            repeats=True,
            disabled=not changed,
        ),
        button("Next change", "next change", partial(step, 1), ".small", repeats=True, disabled=not changed),
    )


def change_tally(session: Session, head: Playhead, replayed: ReplayChanges) -> Element | None:
    log = replayed.log

    def named(action: str | None) -> Element:
        return h("span.named", swatch(action_colour(session, action)), action or "nothing")

    def row(old: str | None, new: str | None, count: int) -> tuple[object, ...]:
        first = replayed.first[old, new]
        jump = partial(_jump, session, head, log, first)
        go = button(time_label(session, log, log.times[first]), ("change", old, new), jump, ".small")
        return named(old), "another target" if old == new else named(new), f"{count:,}", go

    rows = [row(old, new, count) for (old, new), count in replayed.tally.most_common(_MOST_CHANGES)]
    return card("Commonest changes", table(("was", "is now", "times", "first at"), rows)) if rows else None


def _jump(session: Session, head: Playhead, log: DecisionLog, number: int) -> None:
    """Move the playhead to a replayed decision. In a scenario, that is in the saved version's run."""
    head.go_to(log, number)
    head.playing = head.following = False
    head.on_saved = head is session.playheads["Run"]
