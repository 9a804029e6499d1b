"""Make recorded decisions again with another brain, and find the ones that come out differently."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from volition.decide.candidate import choice_json, target_name
from volition.decide.mind_state import FORCED, Choice
from volition.decide.target_identity import NO_ROW
from volition.errors import UsageError
from volition.explain.trace import Trace, explain
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import check_bound
from volition.printable import printable
from volition.recording.fast_replay import decide_again
from volition.recording.gaps import Gaps, memory_warning, unrecorded_memory
from volition.recording.record import Record, grounds_of, situation_of

_HINT = "For a file, pass volition.read_trace(path)."


@dataclass(frozen=True)
class Change:
    """A recorded decision that a brain makes differently."""

    record: Record
    new: Choice
    _brain: Brain = field(repr=False)

    @property
    def old(self) -> Choice:
        return self.record.choice

    @cached_property
    def trace(self) -> Trace:
        """The new decision, explained."""
        return explain(situation_of(self.record, self._brain))

    @property
    def verdict(self) -> str:
        """The old choice's verdict now: a candidate's, `"removed"`, or `"nothing"` if it was none."""
        return self._fate[0]

    @property
    def why(self) -> str:
        """Why the old choice now loses."""
        lacked = ", ".join(unrecorded_memory(grounds_of(self.record), self._brain))
        return f"{self._fate[1]} (unsure, as the trace lacks {lacked})" if lacked else self._fate[1]

    @property
    def _fate(self) -> tuple[str, str]:
        old = self.old
        if old.action is None:
            return "nothing", "no candidate was left before"
        if old.action not in self._brain.actions:
            return "removed", "the brain no longer has it"
        for each in self.trace.candidates:
            if each.action == old.action and (each.target == old.target or each.verdict == "no_targets"):
                return each.verdict, each.why
        return "removed", "it has other targets now"

    def to_dict(self) -> dict[str, Any]:
        """Return plain JSON data."""
        old, new = (
            choice_json(c, NO_ROW if c.target is None else c.target.row) for c in (self.old, self.new)
        )
        when = {"mind": self.record.mind, "now": self.record.now}
        return {**when, "old": old, "new": new, "verdict": self.verdict, "why": self.why}

    def __str__(self) -> str:
        when = "" if self.record.now is None else f"{round(self.record.now, 3):.12g} s, "
        return printable(f"{when}{self.record.mind}: {_label(self.old)} -> {_label(self.new)}: {self.why}")


def _label(choice: Choice) -> str:
    if choice.target is None:
        return choice.action or "nothing"
    return f"{choice.action} [{target_name(choice.target, choice.target.row)}]"


class Replay(Iterator[Change]):
    """Gives the changes one at a time. Its counts cover the records that it has read so far."""

    def __init__(self, records: Iterable[Record], brain: Brain) -> None:
        self.decisions = 0
        self.tally: Counter[tuple[str | None, str | None]] = Counter()
        """How often each old action gave way to each new one. They are equal for a change of target."""
        self._brain, self._gaps = brain, Gaps(brain)
        self._changes = self._run(records)

    @property
    def changed(self) -> int:
        return self.tally.total()

    @property
    def unrecorded(self) -> list[str]:
        """What the brain reads and the trace lacks.

        Those are inputs, functions and lists of targets that no record has held, `$` inputs that any has
        lacked, and as `input=name` each value that its `one_of` does not list.
        """
        return [*self._gaps.sources(), *self._gaps.memory, *self._gaps.unlisted]

    def __next__(self) -> Change:
        return next(self._changes)

    def _run(self, records: Iterable[Record]) -> Iterator[Change]:
        forced = 0
        for record in records:
            if not isinstance(record, Record):
                raise UsageError(f"replay takes Records, not a {type(record).__name__}. {_HINT}")
            self.decisions += 1
            self._gaps.note(grounds_of(record))
            old, new = record.choice, decide_again(record, self._brain)
            if (old.action, old.target) != (new.action, new.target):
                self.tally[old.action, new.action] += 1
                yield Change(record, new, self._brain)
            elif grounds_of(record).state.manner == FORCED and grounds_of(record).state.action == new.action:
                forced += 1
        self._warn(forced)

    def _warn(self, forced: int) -> None:
        log = logging.getLogger("volition")
        if forced:
            log.warning(
                "%s of the decisions %s forced, and so cannot change. To compare a brain with a "
                "player's choices, give the trace to 'volition check --examples'.",
                f"{forced:,}",
                "was" if forced == 1 else "were",
            )
        if names := self._gaps.sources():
            log.warning(
                "the trace never recorded %s, so the actions that need %s were left out. "
                "Record it again with this brain.",
                ", ".join(map(repr, names)),
                "it" if len(names) == 1 else "them",
            )
        if self._gaps.memory:
            log.warning("%s", memory_warning(list(self._gaps.memory)))
        if self._gaps.unlisted:
            log.warning(
                "the trace holds %s, which this brain's 'one_of' does not list, so that counted as missing.",
                ", ".join(self._gaps.unlisted),
            )


def replay(records: Iterable[Record], brain: Brain) -> Replay:
    """Return the recorded decisions that this brain makes differently, each from its recorded state."""
    if not isinstance(brain, Brain):
        raise UsageError(
            f"replay takes a Brain, not a {type(brain).__name__}. For a scenario, pass its .full_brain."
        )
    if isinstance(records, (str, bytes)) or not isinstance(records, Iterable):
        raise UsageError(f"replay takes an iterable of Records, not a {type(records).__name__}. {_HINT}")
    check_bound(brain)
    return Replay(records, brain)
