"""The recorded decision under the playhead, and the decisions that an edit changes."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from functools import partial

from volition.errors import VolitionError
from volition.studio.state import try_inputs
from volition.studio.state.playhead import Playhead
from volition.studio.state.replaying import Replayed
from volition.studio.state.session import Session
from volition.studio.state.trace_index import Log
from volition.studio.views.colours import action_colour
from volition.studio.views.decision import decision
from volition.studio.views.markup import Element, button, card, counted, h, hint, problem, swatch, table
from volition.studio.views.timeline import moment

_MOST_CHANGES = 6


def decision_at(session: Session, head: Playhead, log: Log) -> Element:
    if (number := head.number_in(log)) is None:
        return h("aside.decision", h("h2", "Decision"), hint("Scrub the timeline to see a decision here."))
    try:
        record = log.record(number)
    except VolitionError as error:
        return h("aside.decision", h("h2", "Decision"), problem(str(error)))

    def try_it() -> None:
        session.given, session.view.tab = try_inputs.when_of(session.version.brain, record), "Try"

    lane = log.lanes[record.mind]
    place = f"{record.mind} at {moment(log, log.times[number])}"
    count = f"decision {bisect_left(lane, number) + 1:,} of {len(lane):,}{', as saved' * head.earlier}"
    intro = h(
        ".row",
        h("p.moment", h("b", place), h("small", count)),
        button("Try from here", "try it", try_it, ".small"),
    )
    return decision(session, record, intro)


def how_many(replayed: Replayed, whose: str) -> str:
    total, done, changed = len(replayed.log), replayed.done, len(replayed.changed)
    if total - done > total / 100:  # A trace that is being written is always a little ahead.
        return (
            f"Replaying {whose} {counted(total, 'decision')}: {done / total:.0%} done, {changed:,} changed."
        )
    return f"{changed:,} of {whose} {counted(done, 'decision')} change{'s' * (changed == 1)}."


def change_stepper(session: Session, head: Playhead, replayed: Replayed, whose: str) -> Element:
    changed = replayed.changed

    def step(by: int) -> None:
        here = head.number_in(replayed.log) or 0
        place = bisect_right(changed, here) if by > 0 else bisect_left(changed, here) - 1
        _jump(session, head, replayed.log, changed[place % len(changed)])

    return problem(session.replaying.error) or h(
        ".row.stepper",
        h("p.count", h("span.swatch.mark"), how_many(replayed, whose)),
        button("Previous change", "previous change", partial(step, -1), ".small", disabled=not changed),
        button("Next change", "next change", partial(step, 1), ".small", disabled=not changed),
    )


def change_tally(session: Session, head: Playhead, replayed: Replayed) -> Element | None:
    log = replayed.log

    def named(action: str | None) -> Element:
        return h("span.named", swatch(action_colour(session, action)), action or "nothing")

    def row(old: str | None, new: str | None, count: int) -> tuple[object, ...]:
        first = replayed.first[old, new]
        go = button(
            moment(log, log.times[first]),
            ("change", old, new),
            partial(_jump, session, head, log, first),
            ".small",
        )
        return named(old), "another target" if old == new else named(new), f"{count:,}", go

    rows = [row(*turn, count) for turn, count in replayed.tally.most_common(_MOST_CHANGES)]
    return card("Commonest changes", table(("was", "is now", "times", "first at"), rows)) if rows else None


def _jump(session: Session, head: Playhead, log: Log, number: int) -> None:
    """In a scenario, what is replayed is the saved version's run."""
    head.go_to(log, number)
    head.playing = head.following = False
    head.earlier = head is session.heads["Run"]
