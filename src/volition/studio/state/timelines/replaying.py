"""Replay a log with the edited brain, a batch at a time, so that the page can show what is found so far."""

from __future__ import annotations

import pickle
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

import cloudpickle

from volition.errors import FileError
from volition.mind.brain_and_mind import Brain
from volition.recording.fast_replay import decide_again
from volition.recording.gaps import Gaps
from volition.recording.record import grounds_of
from volition.studio.state.background_tasks import Pacer, Worker
from volition.studio.state.timelines.renamed_records import NewNames
from volition.studio.state.timelines.trace_index import DecisionLog, record_in

_BATCH = 1000

ActionChange = tuple[str | None, str | None]
"""The recorded action, and the one that takes its place."""


@dataclass(eq=False)
class ReplayChanges:
    """The decisions that the brain makes differently, by their numbers."""

    log: DecisionLog
    brain: Brain
    done: int = 0
    changed: list[int] = field(default_factory=list)
    by_mind: dict[str, list[int]] = field(default_factory=dict)
    tally: Counter[ActionChange] = field(default_factory=Counter)
    first: dict[ActionChange, int] = field(default_factory=dict)
    lacked: dict[str, None] = field(default_factory=dict)
    """The inputs, lists of targets and memory that the brain reads, and that some records lack."""

    async def catch_up(self, worker: Worker, pacer: Pacer) -> None:
        log = self.log
        pickled = cloudpickle.dumps(self.brain)
        while self.done < len(log):
            numbers = range(self.done, min(self.done + _BATCH, len(log)))
            changes, lacked = await worker.run(_changed_choices, pickled, log.lines(numbers), log.new_names)
            self.lacked |= dict.fromkeys(lacked)
            for number, new in changes:
                self.changed.append(number)
                self.by_mind.setdefault(log.minds[number], []).append(number)
                self.tally[log.actions[number], new] += 1
                self.first.setdefault((log.actions[number], new), number)
            self.done = numbers.stop
            await pacer.yield_to_events()


@lru_cache(maxsize=1)
def _unpickle(pickled: bytes) -> Brain:
    """Return the same object for the same bytes, so that a brain is compiled once for all its batches."""
    brain: Brain = pickle.loads(pickled)
    return brain


def _changed_choices(
    pickled: bytes, lines: dict[int, bytes], names: NewNames
) -> tuple[list[tuple[int, str | None]], list[str]]:
    """Return the number and the new action of each changed decision, and what the records lacked."""
    brain, found = _unpickle(pickled), []
    gaps: dict[str, Gaps] = {}  # By mind, as those of one trace may have different brains.
    for number, line in lines.items():
        with suppress(FileError):  # A bad line is reported when the playhead reaches it.
            record = record_in(line, "", names)
            old, new = record.choice, decide_again(record, brain)
            if (old.action, old.target) != (new.action, new.target):
                found.append((number, new.action))
            if record.mind not in gaps:
                gaps[record.mind] = Gaps(brain)
            gaps[record.mind].note(grounds_of(record))
    return found, [name for each in gaps.values() for name in (*each.sources(), *each.memory)]
