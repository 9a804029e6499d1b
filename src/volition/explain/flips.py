"""A change of one input, or a wait, that turns a decision, told in short numbers that stay true."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from volition.decide import wording
from volition.decide.candidate import json_number, target_json, target_name
from volition.explain.input_overrides import VariedInput
from volition.explain.winning_intervals import FINEST
from volition.formulas.bounds import Bounds


@dataclass(frozen=True, slots=True)
class Flip:
    """One input, and the nearest value of it at which an action wins. Numbers are in game units."""

    input: str
    targets: str | None
    """The list that its target is in, for a target's input."""
    target: Any
    row: int
    value: float | None
    """What it is now; None when it is missing."""
    to: float
    """A round value at which the action wins: `limit`, or just past it when `limit` itself loses."""
    direction: str
    """`"up"` or `"down"`, or `"set"` for an input that is missing or is one of some names."""
    limit: float
    """Where winning begins."""
    until: float | None
    """Where winning ends again, when it wins only inside a window."""
    share: float | None
    """The size of the change as a share of the input's range; None from a missing or infinite value."""
    _text: str = field(repr=False)
    labels: tuple[str, ...] = ()
    """Of a `one_of` input: every name that wins. Its numbers are positions, and `to` is that of the first."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "input": self.input,
            "targets": self.targets,
            **target_json(self.target, self.row),
            "direction": self.direction,
            **{key: json_number(getattr(self, key)) for key in ("value", "to", "limit", "until", "share")},
            "labels": list(self.labels),
            "text": self._text,
        }

    def __str__(self) -> str:
        return self._text


class _Edge(NamedTuple):
    """One end of an interval."""

    limit: float
    inside: float
    words: str


def flip_into(interval: Bounds, varied: VariedInput, whole: Bounds, target: object, *, is_flag: bool) -> Flip:
    """Return the way into a winning interval.

    `whole` is all that was searched; a flag is used as true or false.
    """
    (name, among, row), value, (low, high) = varied.address, varied.value, interval
    width, whose = varied.range[1] - varied.range[0], None if among is None else target_name(target, row)
    direction = "down" if value > high else "up"
    if math.isnan(value):
        direction = "set"
    near, far = _edge(low, high, width), _edge(high, low, width)
    enters, leaves = low > whole[0], high < whole[1]
    if direction == "down" or (direction == "set" and leaves and not enters):
        near, far, enters, leaves = far, near, leaves, enters

    now = "missing" if math.isnan(value) else _short(value)
    if now == _short(near.limit) and value != near.limit:
        now = repr(value)
    to, subject = near.inside, wording.amount(name, whose)
    if is_flag and low == high and low in (0, 1):
        text = wording.truth(name, whose, low == 1)
    elif is_flag and near.limit == 0 < low <= 1 <= high and not leaves:
        to, text = 1.0, wording.truth(name, whose, True)
    elif low == high:
        exactly = "exactly " if enters and leaves else ""
        text = f"{subject} is {exactly}{_exact(low)} (now {now})"
    elif leaves:
        text = f"{subject} is {near.words} but still {far.words} (now {now})"
    elif enters or direction != "set":
        text = f"{subject} is {near.words} (now {now})"
    else:
        text = f"{subject} has any value (now {now})"
    share = abs(to - value) / width if math.isfinite(value) else None
    known = None if math.isnan(value) else value
    return Flip(
        name, among, target, row, known, to, direction, near.limit, far.limit if leaves else None, share, text
    )


def flip_to_names(
    winning: Sequence[float], names: Sequence[str], varied: VariedInput, target: object
) -> Flip:
    """Return the way to the `winning` positions among the `names` of a `one_of` input."""
    (name, among, row), to = varied.address, winning[0]
    value = None if math.isnan(varied.value) else varied.value
    labels = tuple(names[int(each)] for each in winning)
    subject = wording.amount(name, None if among is None else target_name(target, row))
    text = f"{subject} is {' or '.join(labels)} (now {'missing' if value is None else names[int(value)]})"
    share = None if value is None else 1.0
    return Flip(name, among, target, row, value, to, "set", to, None, share, text, labels)


class Wait(NamedTuple):
    """How long to wait: a round number of seconds after which an action wins, and the same in words."""

    seconds: float
    words: str


def wait_into(interval: Bounds, longest: float) -> Wait:
    """Return the way into a winning interval of seconds from now. `longest` is where the search ended."""
    near, far = _edge(*interval, width=1.0), _edge(interval[1], interval[0], width=1.0)
    if interval[1] < longest:
        return Wait(near.inside, f"from {_exact(near.limit)} s to {_exact(far.limit)} s later")
    return Wait(near.inside, f"{_exact(near.limit)} s later" if near.limit else "a moment later")


def _edge(end: float, other: float, width: float) -> _Edge:
    """Return the end of an interval, rounded towards its other end to about a thousandth of the range."""
    sign = 1 if other >= end else -1
    beyond, from_here = ("above", "at least") if sign > 0 else ("below", "at most")
    step = min(width / 1000, abs(other - end) / 4)
    if not step > 0:
        return _Edge(end, end, f"{from_here} {_exact(end)}")
    digits = -math.floor(math.log10(step))
    close = min(FINEST * width, step / 1000)
    # A limit that is itself a round number, such as a precondition's, is given as it is.
    exact = round(end, digits + 2) + 0.0
    is_round = abs(exact - end) <= close
    if is_round and sign * (exact - end) >= 0:
        return _Edge(exact, exact, f"{from_here} {_exact(exact)}")
    inside = round(end, digits) + 0.0
    if sign * (inside - end) < 0:
        inside = round(inside + sign * 10.0**-digits, digits) + 0.0
    limit = exact if is_round else inside
    return _Edge(limit, inside, f"{beyond} {_exact(limit)}")


def _exact(number: float) -> str:
    return repr(number + 0.0).removesuffix(".0")


def _short(number: float) -> str:
    return f"{number:.0f}" if 1e4 <= abs(number) < 1e15 else f"{number:.4g}"
