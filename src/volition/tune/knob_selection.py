"""Which knobs may move: the usual kinds or those named by `only`, and by `unlock`, less those of `lock`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from volition.errors import UsageError
from volition.faults import Faults, fold, nearest
from volition.mind.brain_and_mind import Brain
from volition.model.goals import Goals
from volition.model.preconditions import LIMITS
from volition.tune.knobs import Knob
from volition.tune.precondition_numbers import ACTION_PRECONDITIONS, LIMIT_KIND
from volition.world.definition.scenario import Scenario

KnobPatterns = str | Iterable[str]

USUAL_KINDS = ("curve", "weight")
_LIMIT_WORDS = {*ACTION_PRECONDITIONS, "where", *LIMITS}


class KnobNames(NamedTuple):
    lock: Sequence[str]
    only: Sequence[str]
    unlock: Sequence[str]


def knob_names(
    definition: Brain | Scenario, lock: KnobPatterns, only: KnobPatterns, unlock: KnobPatterns
) -> KnobNames:
    """Return the names in force: `lock` adds to the definition's, and `only` replaces the definition's."""
    stated = [Goals(lock=lock, only=only), definition.goals]  # type: ignore[arg-type]
    if isinstance(definition, Scenario):
        stated.append(definition.brain.goals)
    faults = Faults()
    unlocked = faults.texts("unlock", unlock)
    faults.raise_any()
    return KnobNames(
        lock=[name for goals in stated for name in goals.lock],
        only=next((goals.only for goals in stated if goals.only), ()),
        unlock=unlocked,
    )


def damping_kinds(definition: Brain | Scenario) -> tuple[str, ...]:
    """Return the kinds of number that a goal of `switches` moves, besides the usual ones."""
    if definition.goals.switches is None:
        return ()
    # An agent decides only when its action has finished, so a hold has no part in a scenario.
    return ("inertia", "hold") if isinstance(definition, Brain) else ("inertia",)


def select_knobs(knobs: Sequence[Knob], names: KnobNames, *, also: Collection[str] = ()) -> list[Knob]:
    """Return the knobs to move.

    A kind beyond the usual and `also` needs a name in `unlock`, or one in `only` that spells it out.
    """
    lock, only, unlock = names
    kinds = {*USUAL_KINDS, *also}
    wanted = {knob for knob in knobs if knob.kind in kinds}
    if only:
        wanted = {
            knob
            for name in only
            for knob in _knobs_named("only", name, knobs)
            if knob.kind in kinds or _spells_out(name, knob)
        }
    wanted |= {knob for name in unlock for knob in _knobs_named("unlock", name, knobs)}
    wanted -= {knob for name in lock for knob in _knobs_named("lock", name, knobs)}
    return _with_lone_limits_widened([knob for knob in knobs if knob in wanted])


def is_named(knob: Knob, name: str) -> bool:
    """Return whether one of the knob's paths holds the words of a name such as `flee.midpoint`."""
    words = _words(name)
    return bool(words) and any(_matches(path, words) for path in _aliases(knob))


def _spells_out(name: str, knob: Knob) -> bool:
    """Return whether a name asks for this kind of number, rather than for all of an action or an input."""
    words = _words(name)
    if knob.kind == LIMIT_KIND and not _LIMIT_WORDS.isdisjoint(words):
        return True
    return words[-1] in (knob.kind, fold(str(knob.path[-1])))


def _with_lone_limits_widened(knobs: Sequence[Knob]) -> list[Knob]:
    """Let a limit go all the way to the opposite one of its test, if that stays."""
    moving = Counter(knob.path[:-1] for knob in knobs)
    return [
        knob._replace(low=knob.limit_range.alone[0], high=knob.limit_range.alone[1])
        if knob.limit_range is not None and moving[knob.path[:-1]] == 1
        else knob
        for knob in knobs
    ]


def _knobs_named(key: str, name: str, knobs: Sequence[Knob]) -> list[Knob]:
    """Return the knobs that a name picks. Raise `UsageError` if it picks none."""
    found = [knob for knob in knobs if is_named(knob, name)]
    if not found:
        known = {word for knob in knobs for path in _aliases(knob) for word in path}
        unknown = next((word for word in _words(name) if word not in known), None)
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
