"""The recorded decision under the playhead, and the decisions that an edit changes."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from contextlib import suppress
from functools import partial

from volition.errors import FileError, VolitionError
from volition.studio.state.playhead import Playhead
from volition.studio.state.replaying import ReplayChanges
from volition.studio.state.session import Session
from volition.studio.state.trace_index import DecisionLog
from volition.studio.views.panels.decision_panel import decision_panel
from volition.studio.views.panels.recorded_memory import memory_card
from volition.studio.views.timelines.timeline import time_label
from volition.studio.views.widgets.colours import action_colour
from volition.studio.views.widgets.form_controls import button
from volition.studio.views.widgets.formatting import plural
from volition.studio.views.widgets.markup import Element, card, error_text, h, hint, swatch, table

_MOST_CHANGES = 6


def decision_at(session: Session, head: Playhead, log: DecisionLog) -> Element:
    if (number := head.number_in(log)) is None:
        return h("aside.decision", h("h2", "Decision"), hint("Scrub the timeline to see a decision here."))
    try:
        record = log.record(number)
    except VolitionError as error:
        return h("aside.decision", h("h2", "Decision"), error_text(str(error)))

    lane = log.lanes[record.mind]
    place = f"{record.mind} at {time_label(session, log, log.times[number])}"
    count = f"decision {bisect_left(lane, number) + 1:,} of {len(lane):,}"
    moment = h("p.moment", h("b", place), h("small", f"{count}, as saved" if head.on_saved else count))
    intro = h(".row", moment, button("Try from here", "try it", partial(session.try_out, record), ".small"))
    return decision_panel(session, record, intro)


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
    return (
        f"{summary} That is unsure: this brain reads memory that was not recorded."
        if replayed.is_unsure
        else summary
    )


def change_stepper(session: Session, head: Playhead, replayed: ReplayChanges, whose: str) -> Element:
    changed = replayed.changed

    def step(by: int) -> None:
        here = head.number_in(replayed.log) or 0
        place = bisect_right(changed, here) if by > 0 else bisect_left(changed, here) - 1
        _jump(session, head, replayed.log, changed[place % len(changed)])

    return error_text(session.replay_task.error) or h(
        ".row.stepper",
        h("p.count", h("span.swatch.mark"), change_summary(replayed, whose)),
        button("Previous change", "previous change", partial(step, -1), ".small", disabled=not changed),
        button("Next change", "next change", partial(step, 1), ".small", disabled=not changed),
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
