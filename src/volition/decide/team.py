"""Minds that know how many of the others are running each action, and on which target."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any, Protocol

from volition.decide.target_identity import TargetKey, lookup_key
from volition.pickling import reduced


class Team:
    """Minds that count each other's running actions, for `$team` inputs. Join with `brain.mind(team=team)`.

    Minds of different brains may share one. It keeps none of them alive, and `len(team)` counts them.
    Decide for its minds on one thread at a time.
    """

    __slots__ = ("_counts", "_size")

    def __init__(self) -> None:
        self._counts: dict[Hashable, int] = {}
        """By an action's name or a tag, and by each of those paired with a target's `lookup_key`."""
        self._size = 0

    def running(self, name: str, target: object = None) -> int:
        """Return how many of its minds are running this action or tag, on this target if one is given."""
        return self._counts.get(_entry(name, None if target is None else TargetKey.of(target)), 0)

    def __len__(self) -> int:
        return self._size

    def __reduce__(self) -> tuple[Any, ...]:
        """Minds that are pickled with it join it again."""
        return reduced("Team")

    def __repr__(self) -> str:
        return f"<Team of {self._size}>"


class TeamCounts(Protocol):
    """What one mind sees of its team, live or recorded."""

    def others(self, name: str, target: TargetKey | None = None, /) -> int:
        """Return how many other minds are running this action or tag, on this target if one is given."""


class Seat:
    """One mind's place in a team."""

    __slots__ = ("_entries", "_running", "team")

    def __init__(self, team: Team) -> None:
        self.team = team
        self._entries: tuple[Hashable, ...] = ()
        self._running: tuple[Iterable[str], TargetKey | None] = ((), None)

    def others(self, name: str, target: TargetKey | None = None, /) -> int:
        entry = _entry(name, target)
        return self.team._counts.get(entry, 0) - (entry in self._entries)

    def run(self, names: tuple[str, ...], target: TargetKey | None) -> None:
        """Count this mind as running an action, which `names` gives with its tags, and nothing else."""
        if names == self._running[0] and target is self._running[1]:
            return
        counts = self.team._counts
        for entry in self._entries:
            counts[entry] -= 1
            if not counts[entry]:
                del counts[entry]
        self._running = names, target
        self._entries = names if target is None else (*names, *(_entry(name, target) for name in names))
        for entry in self._entries:
            counts[entry] = counts.get(entry, 0) + 1


class Membership:
    """Holds a seat for as long as it lives. Its mind alone refers to it, so a dropped mind leaves."""

    __slots__ = ("seat",)

    def __init__(self, team: Team) -> None:
        self.seat = Seat(team)
        team._size += 1

    def __del__(self) -> None:
        self.seat.run((), None)
        self.seat.team._size -= 1


def _entry(name: str, target: TargetKey | None) -> Hashable:
    return name if target is None else (name, lookup_key(target))
