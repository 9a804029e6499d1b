"""What a mind remembers of its past runs: numbers in cells, of its own and for each recent target."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from typing import Any, NamedTuple

from volition.decide.target_identity import TargetKey, lookup_key
from volition.model.memory_inputs import Cell
from volition.pickling import reduced

Cells = Mapping[Cell, float]
"""Those that have been written. The others have their initial values."""

Write = tuple[Cell, bool, float]
"""A cell, whether it is that of the running action's target, and its new value."""


class RememberedTarget(NamedTuple):
    id: Any
    """None for a target that is known only as an object."""
    cells: Cells
    get_object: Callable[[], object] | None = None
    """Gives that object. It is a weak reference, where the object allows one."""

    @property
    def is_kept_alive(self) -> bool:
        return self.get_object is not None and not isinstance(self.get_object, weakref.ref)


class Memory:
    """It never changes: each write gives a new one. So a copy of a mind's state may share it."""

    __slots__ = ("cells", "holds_objects", "targets")

    def __init__(self, cells: Cells, targets: Mapping[Hashable, RememberedTarget]) -> None:
        self.cells = cells
        self.targets = targets
        """By `lookup_key`, from the least recently written."""
        self.holds_objects = any(each.is_kept_alive for each in targets.values())
        """Whether it keeps a target alive, as it must one with no id that allows no weak reference."""

    def of_target(self, key: TargetKey | None) -> Cells:
        """Return the cells of a target."""
        found = None if key is None else self.targets.get(lookup_key(key))
        if key is None or found is None or (found.get_object and found.get_object() is not key.target):
            return {}  # A new object may lie where a dead one did.
        return found.cells

    def written(self, writes: Iterable[Write], key: TargetKey | None, most_targets: int) -> Memory:
        """Return the memory after a run on the target `key` has stopped."""
        own = dict(self.cells)
        of_target: dict[Cell, float] = {}
        for cell, is_of_target, value in writes:
            (of_target if is_of_target else own)[cell] = value
        if key is None or not of_target:
            return Memory(own, self.targets)
        targets = dict(self.targets)
        targets.pop(lookup_key(key), None)
        reference = None if key.id is not None else _reference_to(key.target)
        targets[lookup_key(key)] = RememberedTarget(key.id, {**self.of_target(key), **of_target}, reference)
        return Memory(own, _newest(targets, most_targets))

    def with_times(self, moved: Callable[[float], float]) -> Memory:
        """Return the memory with each game time in it replaced."""
        return self._mapped(lambda cells, _: {c: moved(v) if c.is_time else v for c, v in cells.items()})

    def without_actions(self, actions: Collection[str]) -> Memory:
        return self._mapped(lambda cells, _: {c: v for c, v in cells.items() if c.action not in actions})

    def limited_to(self, own: Collection[Cell], of_targets: Collection[Cell], most_targets: int) -> Memory:
        """Return the memory with only these cells, and only the most recent targets."""

        def kept(cells: Cells, is_of_target: bool) -> Cells:
            return {cell: v for cell, v in cells.items() if cell in (of_targets if is_of_target else own)}

        found = self._mapped(kept)
        return Memory(found.cells, _newest(found.targets, most_targets))

    def without_objects_but(self, present: Iterable[object]) -> Memory:
        """Return the memory without the targets that it keeps alive, other than these."""
        ids = set(map(id, present))
        targets = {
            key: each
            for key, each in self.targets.items()
            if not (each.get_object and each.is_kept_alive) or id(each.get_object()) in ids
        }
        return Memory(self.cells, targets)

    def _mapped(self, change: Callable[[Cells, bool], Cells]) -> Memory:
        targets = {key: each._replace(cells=change(each.cells, True)) for key, each in self.targets.items()}
        return Memory(change(self.cells, False), {key: each for key, each in targets.items() if each.cells})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Memory) and (self.cells, self.targets) == (other.cells, other.targets)

    def __hash__(self) -> int:
        return hash((len(self.cells), len(self.targets)))

    def __reduce__(self) -> tuple[Any, ...]:
        """As in saved state, a target that is known only as an object is left out."""
        targets = [(each.id, _by_key(each.cells)) for each in self.targets.values() if each.id is not None]
        return reduced("SavedMemory", _by_key(self.cells), targets, self is NO_MEMORY)


NO_MEMORY = Memory({}, {})
"""That of a mind whose brain reads none."""


def saved_memory(
    cells: Mapping[str, float], targets: Iterable[tuple[Any, Mapping[str, float]]], is_none: bool = False
) -> Memory:
    """Return a memory from cells by their keys, and from each target's id and cells, oldest first."""

    def by_cell(saved: Mapping[str, float]) -> Cells:
        return {Cell.from_key(key): value for key, value in saved.items()}

    remembered = {lookup_key(TargetKey(id)): RememberedTarget(id, by_cell(saved)) for id, saved in targets}
    return NO_MEMORY if is_none else Memory(by_cell(cells), remembered)


def _by_key(cells: Cells) -> dict[str, float]:
    return {cell.key: value for cell, value in cells.items()}


def _newest(targets: Mapping[Hashable, RememberedTarget], count: int) -> Mapping[Hashable, RememberedTarget]:
    return targets if len(targets) <= count else dict(list(targets.items())[-count:])


def _reference_to(target: object) -> Callable[[], object]:
    try:
        return weakref.ref(target)
    except TypeError:
        return lambda: target
