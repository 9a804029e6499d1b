"""Find the curves that tuning has turned round or flattened, by their sampled shapes."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from volition.check.finding import join_words
from volition.mind.brain_and_mind import Brain
from volition.report.curve_samples import CurveSamples, sample_curves
from volition.world.definition.scenario import Scenario

_STEPS = 40
_VISIBLE = 0.1
"""A rise or a fall counts when it is this share of the whole curve's height."""
_FLAT = 0.01
"""A curve is flat when it keeps less than this share of the height that it had."""

_RISE, _FALL = 1, -1
_WORDS: dict[tuple[int, ...], tuple[str, str]] = {
    (_RISE,): ("rises with", "rose"),
    (_FALL,): ("falls with", "fell"),
    (_RISE, _FALL): ("peaks in the middle of", "peaked in the middle"),
    (_FALL, _RISE): ("dips in the middle of", "dipped in the middle"),
    (): ("does not change with", "was flat"),
}
"""By a curve's directions in order: what it does, and what it did."""
_WAVY = ("goes up and down with", "went up and down")


def reversals(
    before: Brain | Scenario, after: Brain | Scenario, *, known: Collection[tuple[str, str | None]] = ()
) -> list[str]:
    """Return a remark for each curve that has changed direction. `known` (action, input) pairs get none."""
    old_curves, owners = _curves_of(before), dict[tuple[str | None, str], list[str]]()
    for key, new_curves in _curves_of(after).items():
        if key in known or len(old_curves.get(key, ())) != len(new_curves):
            continue
        for old, new in zip(old_curves[key], new_curves, strict=True):
            if words := _reversal(old, new):
                owners.setdefault((new.use or new.owner, words), []).append(new.owner)
    return [f"{_subject(name, users)} now {words}." for (name, words), users in owners.items()]


def _curves_of(definition: Brain | Scenario) -> dict[tuple[str, str | None], list[CurveSamples]]:
    """Return the curves by owner and input, which stay the same when others are added or removed."""
    curves: dict[tuple[str, str | None], list[CurveSamples]] = {}
    for each in sample_curves(definition, _STEPS):
        curves.setdefault((each.owner, each.input), []).append(each)
    return curves


def _subject(name: str | None, users: Sequence[str]) -> str:
    return str(name) if set(users) == {name} else f"{name} (in {join_words(dict.fromkeys(users))})"


def _reversal(old: CurveSamples, new: CurveSamples) -> str | None:
    """Return words such as "rises with health, where it fell", or None if the direction is the same."""
    if _height(old.scores) == 0:
        return None
    is_flat = _height(new.scores) < _FLAT * _height(old.scores)
    if new.curve == "scores":  # Names have no order, and so no direction.
        return f"scores the same for every {new.input}" if is_flat else None
    does = _WORDS.get(() if is_flat else _directions(new.scores), _WAVY)
    did = _WORDS.get(_directions(old.scores), _WAVY)
    subject = f"the {new.input}" if new.combines else new.input
    return None if does == did else f"{does[0]} {subject}, where it {did[1]}"


def _height(scores: Sequence[float]) -> float:
    return max(scores) - min(scores)


def _directions(scores: Sequence[float]) -> tuple[int, ...]:
    """Return the visible rises and falls, from the lowest input to the highest."""
    visible, directions = _VISIBLE * _height(scores), list[int]()
    lowest = highest = scores[0]
    for score in scores:
        lowest, highest = min(lowest, score), max(highest, score)
        for direction, change in ((_RISE, score - lowest), (_FALL, highest - score)):
            if change > visible and directions[-1:] != [direction]:
                directions.append(direction)
                lowest = highest = score
                break
    return tuple(directions)
