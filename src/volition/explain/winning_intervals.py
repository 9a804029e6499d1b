"""Find the stretches of a lever over which a wanted entrant wins, by branch and bound.

An interval is cut in two until its bounds show who wins all over it, so a narrow window is not
stepped over. Cuts fall on round numbers, because that is where designers put their limits.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from volition.explain.contenders import LEVER, Entrant
from volition.formulas.bounds import Bounds
from volition.formulas.graph import REAL_OPERATIONS, Node, bounds_over

FINEST = 1e-9
"""The narrowest interval that is cut, as a share of the lever's range."""

_EFFORT = 2000
"""After so many intervals, only those with a known change of winner are cut. Twice as many end the search."""


class _Field(NamedTuple):
    """The entrants that may still win, and their nodes in the order of computing."""

    entrants: Sequence[Entrant]
    nodes: Sequence[Node]


class _Gap(NamedTuple):
    """The values strictly between two that have been tried."""

    low: float
    high: float
    field: _Field


def winning_stretches(entrants: Sequence[Entrant], marks: Sequence[float], width: float) -> list[Bounds]:
    """The stretches from the first of `marks` to the last, ends included. `width` is the lever's range."""
    field = _narrowed(_field(entrants), marks[0], marks[-1])
    if not any(each.wanted for each in field.entrants):
        return []
    wins = {mark: _wins_at(field, mark) for mark in marks}
    won: list[Bounds] = []
    gaps, effort = [_Gap(low, high, field) for low, high in pairwise(marks)], 0
    while gaps:
        effort += len(gaps)
        doubtful = []
        for low, high, field in gaps:
            first, last = _inside(low, high)
            if first <= last:
                field = _narrowed(field, first, last)
                if all(each.wanted for each in field.entrants):
                    won.append((first, last))
                elif any(each.wanted for each in field.entrants):
                    doubtful.append(_Gap(low, high, field))
        gaps = []
        for run in _runs(doubtful):
            for low, high, field in run:
                # Bounds cannot part two scores that stay level. That shows as a long run of doubt.
                level = effort > _EFFORT or len(run) > (128 if high - low > width / 1000 else 16)
                spent = effort > 2 * _EFFORT or high - low < FINEST * width
                if not spent and not (level and wins[low] == wins[high]):
                    cut = _round_middle(low, high)
                    wins[cut] = _wins_at(field, cut)
                    gaps += [_Gap(low, cut, field), _Gap(cut, high, field)]
                elif wins[low] and wins[high] and _seems_won(field, low, high):
                    won.append(_inside(low, high))
    return _joined([*won, *((value, value) for value, verdict in wins.items() if verdict)])


def _field(entrants: Sequence[Entrant]) -> _Field:
    nodes = {index: node for each in entrants for index, node in each.nodes.items()}
    return _Field(entrants, [nodes[index] for index in sorted(nodes)])


def _narrowed(field: _Field, low: float, high: float) -> _Field:
    """The field without those that are out, or beaten, at every value from `low` to `high`."""
    bounds = bounds_over(field.nodes, {LEVER: (low, high)})

    def key(entrant: Entrant, end: int) -> tuple[float, float, int]:
        return bounds[entrant.rank.index][end], bounds[entrant.counted.index][end], entrant.priority

    surely_in = [each for each in field.entrants if bounds[each.is_in.index][0] > 0]
    bar = max((key(each, 0) for each in surely_in), default=(-math.inf, 0.0, 0))
    left = [each for each in field.entrants if bounds[each.is_in.index][1] > 0 and key(each, 1) >= bar]
    leaders = {each.shape: each for each in sorted(surely_in, key=lambda each: (each.scale, each.priority))}
    left = [each for each in left if not _trails(each, leaders.get(each.shape, each), bounds)]
    return field if len(left) == len(field.entrants) else _field(left)


def _trails(entrant: Entrant, leader: Entrant, bounds: Mapping[int, Bounds]) -> bool:
    """Whether an entrant always loses to another of its shape, however much their bounds overlap."""
    if not entrant.shape or bounds[leader.rank.index][0] < bounds[entrant.rank.index][1]:
        return False
    if leader.counted is entrant.counted:
        return leader.priority > entrant.priority
    return leader.scale > entrant.scale * (1 + 1e-9) > 0


def _wins_at(field: _Field, value: float) -> bool:
    found: dict[int, float] = {}
    for node in field.nodes:
        if node.args:
            found[node.index] = REAL_OPERATIONS[node.op](*[found[arg.index] for arg in node.args])
        else:
            found[node.index] = value if node.op == "leaf" else node.value
    standings = [
        (found[each.rank.index], found[each.counted.index], each.priority, each.wanted)
        for each in field.entrants
        if found[each.is_in.index]
    ]
    return bool(standings) and max(standings)[-1]


def _seems_won(field: _Field, low: float, high: float) -> bool:
    """Between level scores, rounding alone may have picked the winner at both ends. Neighbours show it."""
    middle = low / 2 + high / 2
    return all(_wins_at(field, min(middle + i * math.ulp(middle), high)) for i in range(8))


def _inside(low: float, high: float) -> Bounds:
    return math.nextafter(low, math.inf), math.nextafter(high, -math.inf)


def _round_middle(low: float, high: float) -> float:
    """The number with the fewest digits in the middle half of an interval."""
    middle, quarter = low / 2 + high / 2, high / 4 - low / 4
    if quarter > 0:
        first = -math.floor(math.log10(quarter)) - 2
        for digits in range(max(first, -307), first + 4):
            if abs((cut := round(middle, digits)) - middle) <= quarter and low < cut < high:
                return cut + 0.0
    return middle


def _runs(gaps: Sequence[_Gap]) -> Iterator[Sequence[_Gap]]:
    """The gaps in groups that touch."""
    starts = [i for i, gap in enumerate(gaps) if i == 0 or gaps[i - 1].high != gap.low]
    return (gaps[start:end] for start, end in pairwise([*starts, len(gaps)]))


def _joined(pieces: Sequence[Bounds]) -> list[Bounds]:
    joined: list[Bounds] = []
    for low, high in sorted(pieces):
        if joined and low <= math.nextafter(joined[-1][1], math.inf):
            low = joined.pop()[0]
        joined.append((low, high))
    return joined
