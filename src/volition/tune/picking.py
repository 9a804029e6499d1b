"""Which knobs may move: those of the usual kinds or those named by `only`, less those named by `lock`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from volition.errors import KeyPath, UsageError
from volition.faults import fold, nearest
from volition.tune.knobs import Knob

_USUAL = ("curve", "weight")


def pick(
    knobs: Sequence[Knob], *, lock: Sequence[str], only: Sequence[str], also: Collection[str] = ()
) -> list[Knob]:
    """`also` are more kinds to move. Any other kind moves only when a name in `only` ends with it."""
    kinds = {*_USUAL, *also}
    chosen = [knob for knob in knobs if knob.kind in kinds]
    if only:
        wanted = {
            knob
            for name in only
            for knob in _named("only", name, knobs)
            if knob.kind in kinds or _words(name)[-1] in (knob.kind, fold(str(knob.path[-1])))
        }
        chosen = [knob for knob in knobs if knob in wanted]
    locked = {knob for name in lock for knob in _named("lock", name, knobs)}
    return [knob for knob in chosen if knob not in locked]


def _named(key: str, name: str, knobs: Sequence[Knob]) -> list[Knob]:
    """The knobs whose paths hold the name's words in order, as `flee.midpoint` or just `weight`."""
    words = _words(name)
    found = [knob for knob in knobs if words and any(_holds(path, words) for path in _spellings(knob))]
    if not found:
        known = {word for knob in knobs for path in _spellings(knob) for word in path}
        stray = next((word for word in words if word not in known), None)
        close = nearest(stray, sorted(known)) if stray else None
        hint = f"Did you mean {close!r}?" if close else "'volition tune FILE --list' shows them all."
        raise UsageError(f"{key}: {name!r} names no number that can be tuned. {hint}")
    return found


def _words(text: str) -> list[str]:
    return [word for each in re.split(r"[.\[\]]", fold(text)) if (word := each.strip()) not in ("", "*")]


def _spellings(knob: Knob) -> Iterator[list[str]]:
    """A param goes by its own path and by those of its uses. An input's name may stand for a position."""

    def spelled(path: KeyPath) -> list[str]:
        return [word for step in path for word in _words(str(step))]

    for path in (knob.path, *knob.users):
        yield spelled(path)
        if knob.inputs and path[0] != "params":
            yield spelled((*path[:2], *knob.inputs, path[-1]))


def _holds(path: list[str], words: list[str]) -> bool:
    """A position counts only straight after the word before it, so that `consider[1]` is exact."""
    at = -1
    for word in words:
        if word.isdecimal() and path[at + 1 : at + 2] != [word] and at >= 0 and path[at] != "actions":
            return False
        if word not in path[at + 1 :]:
            return False
        at = path.index(word, at + 1)
    return True
