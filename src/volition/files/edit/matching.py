"""Decide which entry of an edited table or list is which entry of the old one.

A definition does not record how it was edited, so entries are compared by their traits: the values in
them, their place among their neighbours, and where their name is used.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

_Traits = dict[Any, Counter[tuple[Any, Any]]]
"""The traits of each entry, by its name or index. A trait is a kind, or a value's keys, and a value."""

_SUBJECT_KEYS = {"input", "use"}
"""The keys that say what a consideration, a requirement or a step is about. They count twice."""
_MOST_CANDIDATES = 20
"""A trait that more entries share does not find candidates, so that long lists take linear time."""


class EntryMatcher:
    """Matches the entries of two versions of a definition. `old_names` holds what was renamed."""

    def __init__(self, old: dict[str, Any], new: dict[str, Any]) -> None:
        self.old_names: dict[str, str] = {}
        self._old_uses, self._new_uses = _uses(old), _uses(new)
        for table in ("needs", "inputs", "params", "items", "chains", "actions"):
            before, after = ((data | data.get("brain", {})).get(table, {}) for data in (old, new))
            matches = self.match_table(before, after)
            self.old_names |= {name: was for name, was in matches.items() if name != was}

    def match_table(self, old: dict[str, Any], new: dict[str, Any]) -> dict[str, str]:
        """Return the old name of each entry of `new` that `old` had."""
        gone = old.keys() - new.keys()
        matches = {name: self.old_names[name] for name in new if self.old_names.get(name) in gone}
        matches |= {name: name for name in new if name in old}
        before = {name: self._traits(old[name]) + self._old_uses[name] for name in old}
        after = {name: self._traits(new[name]) + self._new_uses[name] for name in new}
        return _match_alike(before, after, matches, by_subject=False)

    def match_list(self, old: list[Any], new: list[Any], *, is_sorted: bool) -> dict[int, int]:
        """Return the old index of each entry of `new` that `old` had. A curve's points are sorted."""
        unmoved = {i: i for i in range(len(old))} if len(old) == len(new) else {}
        if unmoved and (old == new or isinstance(old[0], int | float)):
            return unmoved
        before, after = (dict(enumerate(self._traits(_keyed(each)) for each in side)) for side in (old, new))
        equal = {i: i for i in after if before.get(i) == after[i]}
        unmatched = defaultdict(list)
        for i in sorted(before.keys() - equal.keys(), reverse=True):
            unmatched[frozenset(before[i].items())].append(i)
        for j, traits in after.items():
            if j not in equal and (twins := unmatched[frozenset(traits.items())]):
                equal[j] = twins.pop()
        matches = _match_alike(before, after, equal, by_subject=True)
        # When a map is scaled, every wall changes and few can be recognised.
        is_rescaled = not equal and len(old) > max(2, 2 * len(matches)) and isinstance(old[0], list)
        return unmoved if (is_sorted or is_rescaled) and matches.items() <= unmoved.items() else matches

    def _traits(self, data: Any) -> Counter[tuple[Any, Any]]:
        """Count the values in `data`, with every name as it was before."""
        traits: Counter[tuple[Any, Any]] = Counter()
        for keys, value in _values(data):
            if _SUBJECT_KEYS.intersection(keys[-1:]):
                traits["subject", self.old_names.get(value, value)] += 2
            else:
                traits[tuple(self.old_names.get(k, k) for k in keys), self.old_names.get(value, value)] += 1
        return traits


def _match_alike(old: _Traits, new: _Traits, known: dict[Any, Any], *, by_subject: bool) -> dict[Any, Any]:
    """Add to the `known` matches the entries that share over half their traits, the most alike first.

    Uses count only in favour. With `by_subject`, it is enough that two entries have the same subjects.
    """
    matches, taken = dict(known), set(known.values())
    old, new = _unmatched(old, {i: i for i in taken}), _unmatched(new, known)
    holders = defaultdict(list)
    for i, traits in old.items():
        for trait in traits:
            holders[trait].append(i)
    pairs = []
    for j, traits in new.items():
        for i in {i for trait in traits if len(holders[trait]) <= _MOST_CANDIDATES for i in holders[trait]}:
            shared, both = old[i] & traits, old[i] + traits
            likeness = 2 * shared.total() / (both.total() - _count(both, "use"))
            if likeness > 0.5 or (
                by_subject and 2 * _count(shared, "subject") == _count(both, "subject") > 0
            ):
                pairs.append((-likeness, _count(shared, "place"), j, i))  # In a tie, a place says least.
    for *_, j, i in sorted(pairs):
        if j not in matches and i not in taken:
            matches[j] = i
            taken.add(i)
    return matches


def _unmatched(entries: _Traits, old_keys: dict[Any, Any]) -> _Traits:
    """Return the entries not in `old_keys`, each with its place: how far it is past which matched entry."""
    rest, anchor, distance = {}, None, 0
    for key, traits in entries.items():
        if key in old_keys:
            anchor, distance = old_keys[key], 0
        else:
            distance += 1
            rest[key] = traits + Counter([("place", (anchor, distance))])
    return rest


def _count(traits: Counter[tuple[Any, Any]], kind: str) -> int:
    return sum(count for trait, count in traits.items() if trait[0] == kind)


def _values(data: Any, keys: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Yield each value in `data` with the keys that lead to it. A list of numbers is one value."""
    if isinstance(data, dict):
        for key, each in data.items():
            yield from _values(each, (*keys, key))
    elif isinstance(data, list) and not all(isinstance(each, int | float) for each in data):
        for each in data:
            yield from _values(each, keys)
    else:
        yield keys, tuple(data) if isinstance(data, list) else data


def _uses(data: Any) -> defaultdict[Any, Counter[tuple[Any, Any]]]:
    """Return, for each name in a definition, the keys under which it is used."""
    uses: defaultdict[Any, Counter[tuple[Any, Any]]] = defaultdict(Counter)
    for keys, value in _values(data):
        uses[value]["use", keys] = 1
    return uses


def _keyed(entry: Any) -> Any:
    """Return a list's entry as a mapping: a row of numbers by index, and a bare name as a subject."""
    if isinstance(entry, str):
        place = re.fullmatch(r"([\w-]+:\w+)\.(.+)", entry)  # An entry of `ignore`: `CODE:section.NAME`.
        return {"kind": place[1], "input": place[2]} if place else {"input": entry}
    return dict(enumerate(entry)) if isinstance(entry, list) else entry
