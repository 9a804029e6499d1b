"""Which knobs may move: those of the usual kinds or those named by `only`, less those named by `lock`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from volition.errors import UsageError
from volition.faults import fold, nearest
from volition.tune.knobs import Knob

_USUAL_KINDS = ("curve", "weight")


def select_knobs(
    knobs: Sequence[Knob], *, lock: Sequence[str], only: Sequence[str], also: Collection[str] = ()
) -> list[Knob]:
    """Return the knobs to move. A kind beyond the usual and `also` needs a name in `only` to end with it."""
    kinds = {*_USUAL_KINDS, *also}
    chosen = [knob for knob in knobs if knob.kind in kinds]
    if only:
        wanted = {
            knob
            for name in only
            for knob in _knobs_named("only", name, knobs)
            if knob.kind in kinds or _words(name)[-1] in (knob.kind, fold(str(knob.path[-1])))
        }
        chosen = [knob for knob in knobs if knob in wanted]
    locked = {knob for name in lock for knob in _knobs_named("lock", name, knobs)}
    return [knob for knob in chosen if knob not in locked]


def _knobs_named(key: str, name: str, knobs: Sequence[Knob]) -> list[Knob]:
    """Return the knobs whose paths hold the words of a name such as `flee.midpoint`, or raise if none do."""
    words = _words(name)
    found = [knob for knob in knobs if words and any(_matches(path, words) for path in _aliases(knob))]
    if not found:
        known = {word for knob in knobs for path in _aliases(knob) for word in path}
        unknown = next((word for word in words if word not in known), None)
        close = nearest(unknown, sorted(known)) if unknown else None
        hint = f"Did you mean {close!r}?" if close else "'volition tune FILE --list' shows them all."
        raise UsageError(f"{key}: {name!r} names no number that can be tuned. {hint}")
    return found


def _words(text: str) -> list[str]:
    return [word for each in re.split(r"[.\[\]]", fold(text)) if (word := each.strip()) not in ("", "*")]


def _aliases(knob: Knob) -> Iterator[list[str]]:
    """Yield the knob's own path and its aliases, as words."""
    for path in (knob.path, *knob.aliases):
        yield [word for step in path for word in _words(str(step))]


def _matches(path: list[str], words: list[str]) -> bool:
    """Whether the path has the words in order. An index must come straight after the word before it."""
    at = -1
    for word in words:
        if word.isdecimal() and path[at + 1 : at + 2] != [word] and at >= 0 and path[at] != "actions":
            return False
        if word not in path[at + 1 :]:
            return False
        at = path.index(word, at + 1)
    return True
