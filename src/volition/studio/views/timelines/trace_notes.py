"""Warnings about a game's trace: another brain's, out of order, or of two minds under one name."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress

from volition.check.finding import join_words
from volition.decide.mind_state import FORCED
from volition.errors import FileError
from volition.recording.gaps import Gaps
from volition.recording.record import Record, grounds_of
from volition.studio.state.session import Session
from volition.studio.state.timelines.playhead import Playhead
from volition.studio.state.timelines.trace_index import DecisionLog
from volition.studio.views.widgets.formatting import plural
from volition.studio.views.widgets.markup import Element, h


def trace_notes(session: Session, head: Playhead, log: DecisionLog) -> Iterator[Element]:
    notes = []
    if log.timed and log.moved_count:
        count = plural(log.moved_count, "decision")
        notes.append(f"Out of order, or with no time: {count}. Each is drawn at the time of its neighbour.")
    with suppress(FileError):  # The decision's panel shows it.
        number = head.number_in(log) or 0
        record = log.record(number)
        notes += [_other_brain(session, log, number, record), _other_mind(log, number, record)]
    return (h("p.changed", each, role="note") for each in notes if each)


def _other_brain(session: Session, log: DecisionLog, number: int, record: Record) -> str:
    mind, brain = log.minds[number], session.brain
    switches = log.switches[mind]

    def unknown_actions() -> list[str]:
        chosen = dict.fromkeys(log.actions[each] for each in switches)
        return [each for each in chosen if each is not None and each not in brain.actions]

    unknown = session.memo("unknown actions", (log, mind, len(switches), session.version), unknown_actions)
    gaps = Gaps(brain)
    gaps.note(grounds_of(record))
    signs = []
    if unknown:
        signs.append(f"It chose {join_words(unknown)}, which this brain lacks.")
    if lacked := gaps.sources():
        signs.append(f"It never recorded {join_words(lacked)}, so actions that need that are left out here.")
    if not signs:
        return ""
    advice = "The decisions beside it are this brain's. Open the file that the game used, or record again."
    return (
        f"{mind} was recorded with another brain, or another version of this one. {' '.join(signs)} {advice}"
    )


def _other_mind(log: DecisionLog, number: int, record: Record) -> str:
    """Return a note if the decision does not go on from the one before it in its lane."""
    lane, state = log.lanes[log.minds[number]], grounds_of(record).state
    place = bisect_left(lane, number)
    if not place or state.manner == FORCED or state.action in (None, log.actions[lane[place - 1]]):
        return ""
    before = log.actions[lane[place - 1]] or "nothing"
    return (
        f"This mind was running {state.action}, but the decision before it chose {before}. Either the game "
        f"restored a saved mind, or two minds were recorded as {record.mind}: give each a name of its own."
    )
