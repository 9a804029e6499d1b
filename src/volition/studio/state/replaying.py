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
from volition.studio.state.background_tasks import Pace
from volition.studio.state.trace_index import Log, record_in
from volition.studio.state.worker import Worker

_BATCH = 1000

Turn = tuple[str | None, str | None]
"""The recorded action, and the one that takes its place."""


@dataclass(eq=False)
class Replayed:
    """The decisions that the brain makes differently, by their numbers."""

    log: Log
    brain: Brain
    done: int = 0
    changed: list[int] = field(default_factory=list)
    by_mind: dict[str, list[int]] = field(default_factory=dict)
    tally: Counter[Turn] = field(default_factory=Counter)
    first: dict[Turn, int] = field(default_factory=dict)

    async def catch_up(self, worker: Worker, pace: Pace) -> None:
        log, packed = self.log, cloudpickle.dumps(self.brain)
        while self.done < len(log):
            numbers = range(self.done, min(self.done + _BATCH, len(log)))
            for number, new in await worker.do(_changes, packed, {each: log.line(each) for each in numbers}):
                self.changed.append(number)
                self.by_mind.setdefault(log.minds[number], []).append(number)
                self.tally[log.actions[number], new] += 1
                self.first.setdefault((log.actions[number], new), number)
            self.done = numbers.stop
            await pace.breathe()


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> Brain:
    """So that a brain is compiled once for all its batches."""
    brain: Brain = pickle.loads(packed)
    return brain


def _changes(packed: bytes, lines: dict[int, bytes]) -> list[tuple[int, str | None]]:
    found, brain = [], _unpacked(packed)
    for number, line in lines.items():
        with suppress(FileError):  # It is told of when the designer comes to that decision.
            record = record_in(line, "")
            old, new = record.choice, decide_again(record, brain)
            if (old.action, old.target) != (new.action, new.target):
                found.append((number, new.action))
    return found
