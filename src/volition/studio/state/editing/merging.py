"""Bring a search's result into a definition that was edited while the search ran."""

from __future__ import annotations

from typing import Any, NamedTuple

from volition.errors import KeyPath
from volition.studio.state.data_paths import Data


class Merge(NamedTuple):
    data: Data
    clashes: list[KeyPath]
    """Where both changed the same thing. The edit stays there."""


def merged(start: Data, edited: Data, tuned: Data) -> Merge:
    """Return `edited` with each change that `tuned` makes to `start`. A curve is never split."""
    clashes: list[KeyPath] = []

    def merge(path: KeyPath, old: Any, mine: Any, theirs: Any) -> Any:
        if theirs in (old, mine):
            return mine
        if mine == old:
            return theirs
        if isinstance(mine, dict) and isinstance(theirs, dict) and not _is_curve(path):
            entries = {
                key: merge((*path, key), (old or {}).get(key), mine.get(key), theirs.get(key))
                for key in {**mine, **theirs}
            }
            return {key: each for key, each in entries.items() if each is not None}
        if all(isinstance(each, list) for each in (old, mine, theirs)) and len(old) == len(theirs):
            return merge_entries(path, old, mine, theirs)
        clashes.append(path)
        return mine

    def merge_entries(path: KeyPath, old: list[Any], mine: list[Any], theirs: list[Any]) -> list[Any]:
        """Put each tuned entry in place of the one that it came from, wherever that now stands."""
        result, untouched = list(mine), list(mine)
        for i, (before, after) in enumerate(zip(old, theirs, strict=True)):
            if before in untouched:
                place = untouched.index(before)
                result[place], untouched[place] = after, None
            elif before != after:
                clashes.append((*path, i))
        return result

    return Merge(merge((), start, edited, tuned), clashes)


def _is_curve(path: KeyPath) -> bool:
    inner = path[1:] if path[:1] == ("brain",) else path
    return (len(inner), inner[:1]) == (2, ("considerations",)) or inner[::2] == ("needs", "urgency")
