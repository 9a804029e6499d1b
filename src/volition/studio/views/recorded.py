"""The recorded decision under the playhead, and the decisions that an edit changes."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import partial

from volition.errors import VolitionError
from volition.studio import trying
from volition.studio.log import Log
from volition.studio.playhead import Playhead
from volition.studio.replaying import Replayed
from volition.studio.session import Session
from volition.studio.views.colours import action_colour
from volition.studio.views.decision import decision
from volition.studio.views.markup import (
    Node,
    button,
    counted,
    h,
    hint,
    problem,
    swatch,
    table,
)
from volition.studio.views.timeline import moment

_MOST_CHANGES = 8


def decision_at(session: Session, head: Playhead, log: Log) -> Node:
    if (number := head.number_in(log)) is None:
        return h("aside.decision", h("h2", "Decision"), hint("Scrub the timeline to see a decision here."))
    try:
        record = log.record(number)
    except VolitionError as error:
        return h("aside.decision", h("h2", "Decision"), problem(str(error)))

    def try_it() -> None:
        session.given, session.view.tab = trying.when_of(session.version.brain, record), "Try"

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
    if done < total:
        return f"Replaying {whose} {counted(total, 'decision')}: {changed:,} of the first {done:,} change."
    return f"{changed:,} of {whose} {counted(total, 'decision')} change{'s' * (changed == 1)}."


def changes(
    session: Session, head: Playhead, replayed: Replayed, whose: str, *, earlier: bool = False
) -> Iterator[Node]:
    """What the edited brain does differently. With `earlier`, from the saved version's run."""
    log, changed = replayed.log, replayed.changed

    def jump(number: int) -> None:
        head.go_to(log, number)
        head.playing = head.following = False
        head.earlier = earlier

    def step(by: int) -> None:
        here = head.number_in(log) or 0
        jump(
            changed[
                (bisect_right(changed, here) if by > 0 else bisect_left(changed, here) - 1) % len(changed)
            ]
        )

    def named(action: str | None) -> tuple[Node, str]:
        return swatch(action_colour(session, action)), action or "nothing"

    if session.replaying.error:
        yield h("p.refusal", session.replaying.error)
        return
    yield h(
        ".row",
        h("p.count", how_many(replayed, whose)),
        button("Previous change", "previous change", partial(step, -1), ".small", disabled=not changed),
        button("Next change", "next change", partial(step, 1), ".small", disabled=not changed),
    )
    rows = [
        (
            named(old),
            (named(new), " (another target)" * (old == new)),
            f"{count:,}",
            button(moment(log, log.times[first]), ("change", old, new), partial(jump, first), ".small"),
        )
        for (old, new), count in replayed.tally.most_common(_MOST_CHANGES)
        for first in [replayed.first[old, new]]
    ]
    if rows:
        yield table(("was", "is now", "times", "first at"), rows)
