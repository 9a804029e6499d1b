"""The `$` inputs that a mind supplies from its memory and its team, and the cells that hold the memory."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from volition.faults import nearest, suggest


class Ending(IntEnum):
    """How a run stops."""

    INTERRUPTED = 0
    FINISHED = 1
    FAILED = 2


TIME_FIELDS = {
    "since": "stopped",
    "since_interrupted": "interrupted",
    "since_finished": "finished",
    "since_failed": "failed",
}
"""By the kind of input, the field of the cell that holds the game time which it counts from."""

ENDINGS = {"interrupted": Ending.INTERRUPTED, "finished": Ending.FINISHED, "failed": Ending.FAILED}
"""By field, the only ending that writes it."""

OWN_KINDS = (*TIME_FIELDS, "count", "last", "elapsed", "team")
TARGET_KINDS = (*TIME_FIELDS, "count", "current", "team")
"""Those that follow `$target.`."""


class Cell(NamedTuple):
    """One number that a mind remembers: of its own, or once for each target.

    The field is a game time of `TIME_FIELDS`, or `"count"` for the action's stopped runs, or `"order"` for
    the value that `STOPS` took when the action last stopped.
    """

    field: str
    action: str
    """The action that it is forgotten with. It is empty for a cell of the whole mind."""

    @property
    def is_time(self) -> bool:
        """Whether it is a game time, and so moves when the time goes back."""
        return self.field in TIME_FIELDS.values()

    @property
    def initial(self) -> float:
        """Its value before any write. "Never" is infinitely long ago."""
        return -math.inf if self.is_time else 0.0

    @property
    def key(self) -> str:
        """Its name in saved state."""
        return f"{self.field}:{self.action}"

    @classmethod
    def from_key(cls, key: str) -> Cell:
        field, _, action = key.partition(":")
        return cls(field, action)


STOPS = Cell("stops", "")
"""How many runs of any action have stopped."""


class MemoryInput(NamedTuple):
    """What a name such as `$target.since_failed.loot` says."""

    kind: str
    subject: str | None
    """The action or tag of its suffix."""
    of_target: bool

    @property
    def name(self) -> str:
        prefix = "$target." if self.of_target else "$"
        return f"{prefix}{self.kind}" if self.subject is None else f"{prefix}{self.kind}.{self.subject}"

    @property
    def is_seconds(self) -> bool:
        return self.kind in TIME_FIELDS or self.kind == "elapsed"

    @property
    def is_truth(self) -> bool:
        return self.kind in ("last", "current")

    def cells(self, actions: Sequence[str]) -> list[Cell]:
        """Return the cells that it is computed from, when it speaks of these actions."""
        if self.kind == "last":
            return [STOPS, *(Cell("order", action) for action in actions)]
        if self.kind in TIME_FIELDS or self.kind == "count":
            return [Cell(TIME_FIELDS.get(self.kind, "count"), action) for action in actions]
        return []


def memory_input(name: str) -> MemoryInput | None:
    """Return what an input's name asks of the memory or the team, or None if it is no such name."""
    if not name.startswith("$"):
        return None
    of_target = name.startswith("$target.")
    kind, dot, subject = name.removeprefix("$target." if of_target else "$").partition(".")
    if kind not in (TARGET_KINDS if of_target else OWN_KINDS):
        return None
    return MemoryInput(kind, subject if dot else None, of_target)


def is_slip_for(name: str, known: Iterable[str]) -> bool:
    """Return whether an unknown action or tag is a slip. If not, a team-mate's brain may have it."""
    return nearest(name, known, likeness=0.8) is not None


def misspelt_memory_input(name: str) -> str | None:
    """Return the fault of an unknown `$` name that seems meant for the memory, or else None."""
    first, _, rest = name.removeprefix("$").partition(".")
    kind, dot, subject = rest.partition(".")
    if first == "cost":  # An input of a scenario's offers, and no slip for "count".
        return None
    if nearest(first, ["target"]):
        known = [f"$target.{each}" for each in TARGET_KINDS]
        close = None if kind in OWN_KINDS and kind not in TARGET_KINDS else nearest(kind, TARGET_KINDS)
        hint = f" Did you mean '$target.{close}{dot}{subject}'?" if close else suggest("", known)
    elif close := nearest(first, [*OWN_KINDS, "current"]):
        meant = "target.current" if close == "current" else close
        hint = f" Did you mean '${meant}{'.' if rest else ''}{rest}'?"
    else:
        return None
    return f"there is no input named {name!r}.{hint}"
