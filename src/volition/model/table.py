"""A frozen, ordered mapping from names to definitions, and the rules for those names."""

from __future__ import annotations

from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from typing import Any, TypeVar

from volition.errors import KeyPath
from volition.faults import Faults
from volition.pickling import reduced

V = TypeVar("V")


class Reserved(str):
    """A name that starts with `$`, made by Volition itself. Users' names may not."""

    __slots__ = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced("Reserved", str(self))


class Table(Mapping[str, V]):
    """Read-only, hashable and picklable. Two tables are equal only in the same order."""

    __slots__ = ("_entries",)

    def __init__(self, entries: Mapping[str, V] | Iterable[tuple[str, V]] = ()) -> None:
        self._entries: dict[str, V] = dict(entries)

    def __getitem__(self, name: str) -> V:
        return self._entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def keys(self) -> KeysView[str]:
        return self._entries.keys()

    def values(self) -> ValuesView[V]:
        return self._entries.values()

    def items(self) -> ItemsView[str, V]:
        return self._entries.items()

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Table):
            return list(self.items()) == list(other.items())
        return self._entries == other

    def __hash__(self) -> int:
        return hash(tuple(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced("Table", self._entries)

    def __repr__(self) -> str:
        return repr(self._entries)


def check_name(faults: Faults, path: KeyPath, name: object) -> None:
    if faults.text(path, name).startswith("$") and not isinstance(name, Reserved):
        faults.add(path, "names that start with '$' are reserved. Rename it.")


def table_of(faults: Faults, key: str, entries: object, kind: type[V]) -> Table[V]:
    """Return the well-formed entries of a mapping from names to instances of `kind`."""
    if not isinstance(entries, Mapping):
        faults.add(key, f"must map names to {kind.__name__} objects, not be {type(entries).__name__}.")
        return Table()
    for name, entry in entries.items():
        check_name(faults, (key, str(name)), name)
        if not isinstance(entry, kind):
            faults.add((key, str(name)), f"must be made with {kind.__name__}(...), not be {entry!r}.")
    return Table((n, entry) for n, entry in entries.items() if isinstance(n, str) and isinstance(entry, kind))


def numbers_of(faults: Faults, key: str, entries: object) -> Table[float]:
    """Return a mapping from names to finite numbers."""
    if not isinstance(entries, Mapping):
        faults.add(key, f"must map names to numbers, not be {entries!r}.")
        return Table()
    return Table((name, faults.number((key, name), value)) for name, value in entries.items())
