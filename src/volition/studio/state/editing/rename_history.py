"""Each version keeps the renames that led to it, so that a part can be followed from one to another."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

_SAME_NAME_IN = {"actions": ("activities",), "socials": ("actions",), "needs": ("inputs",)}
"""The other tables in which a part may have an entry."""


class Rename(NamedTuple):
    table: str
    old: str
    new: str

    @property
    def tables(self) -> tuple[str, ...]:
        return (self.table, *_SAME_NAME_IN.get(self.table, ()))

    def of_name(self, table: str, name: str) -> str:
        """Return what a part of a table is called afterwards."""
        return self.new if name == self.old and table in self.tables else name

    def of_path(self, path: tuple[Any, ...]) -> tuple[Any, ...]:
        """Return a path with the new name wherever the old one follows its table."""
        return tuple(self.of_name(before, step) for before, step in zip(("", *path), path, strict=False))


def renames_between(earlier: Sequence[Rename], later: Sequence[Rename]) -> list[Rename]:
    """Return the renames that lead from one version's names to another's, also across an undo."""
    shared = 0
    while shared < min(len(earlier), len(later)) and earlier[shared] == later[shared]:
        shared += 1
    undone = [Rename(each.table, each.new, each.old) for each in reversed(earlier[shared:])]
    return [*undone, *later[shared:]]


def latest_names(renames: Sequence[Rename], *tables: str) -> dict[str, str]:
    """Return the present name for each earlier name in these tables."""
    latest: dict[str, str] = {}
    for rename in renames:
        if rename.table in tables:
            latest = {old: rename.new if new == rename.old else new for old, new in latest.items()}
            latest[rename.old] = rename.new
    return {old: new for old, new in latest.items() if old != new}


def lasting_id(id: object, renames: Sequence[Rename]) -> object:
    """Return a control's id in a form that no rename changes, so that the control keeps its focus."""
    if not renames or not isinstance(id, tuple):
        return id
    steps = tuple(lasting_id(step, renames) for step in id)
    for number, rename in reversed(list(enumerate(renames))):
        if rename.old not in steps and rename.new not in steps:
            continue
        steps = rename._replace(new=f"{rename.old}\0{number}").of_path(steps)  # A later part of the old name.
        steps = Rename(rename.table, rename.new, rename.old).of_path(steps)
    return steps
