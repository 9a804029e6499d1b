"""Tell whether a target is the same one as at the last decision."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple

from volition.decide.context import ABSENT, follow
from volition.pickling import reduced

NO_ROW = -1
"""The row of a candidate whose action has no targets."""


def id_of(target: object) -> Any:
    """Return a target's `id` key or attribute; an int or a string is its own id. None when it has none."""
    if isinstance(target, (dict, Mapping)):  # Asking for a dict first is several times quicker.
        return target.get("id")
    found = follow(target, "id")
    if found is ABSENT or callable(found):
        return target if isinstance(target, (str, Integral)) else None
    return found


def plain_id(value: Any) -> Any:
    """Return an id as JSON can hold it. A UUID, for one, becomes its text."""
    if value is None or type(value) in (str, int, bool) or (type(value) is float and math.isfinite(value)):
        return value
    if isinstance(value, Integral):
        return int(value)
    return [plain_id(each) for each in value] if isinstance(value, (tuple, list)) else str(value)


class TargetKey(NamedTuple):
    """What a mind remembers of a target: its id, or else the object itself."""

    id: Any
    target: object = ABSENT
    restored: bool = False
    """The id came back from JSON, so others must be made plain before they are compared with it."""
    row: int = NO_ROW
    """Where it last was. It is sought there first, which tells it from another with the same id."""

    @classmethod
    def of(cls, target: object, row: int = NO_ROW) -> TargetKey:
        found = id_of(target)
        # This takes half the time of calling the class, and the memory does it for each target.
        return tuple.__new__(cls, (found, target if found is None else None, False, row))

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced("TargetKey", *self)

    def matches(self, target: object) -> bool:
        if self.id is None:
            return target is self.target
        found = id_of(target)
        return bool(self.id == (plain_id(found) if self.restored else found))

    def row_in(self, targets: Sequence[object]) -> int | None:
        """Return its place in a list of targets, or None when it is gone."""
        if 0 <= self.row < len(targets) and self.matches(targets[self.row]):
            return self.row
        return next((row for row, target in enumerate(targets) if self.matches(target)), None)


def lookup_key(key: TargetKey) -> Hashable:
    """Return what a target is filed under in a memory or a team. An id gives the same key after JSON."""
    if type(key.id) in (str, int):
        found: Hashable = key.id
        return found
    return (ABSENT, id(key.target)) if key.id is None else _hashable(plain_id(key.id))


def _hashable(plain: Any) -> Hashable:
    found: Hashable = tuple(map(_hashable, plain)) if isinstance(plain, list) else plain
    return found
