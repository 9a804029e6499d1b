"""Find the intervals of a varied input over which a wanted contender wins, by branch and bound.

An interval is cut in two until its bounds show who wins all over it, so a narrow window is not
stepped over. Cuts fall on round numbers, because that is where designers put their limits.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from volition.explain.contenders import Contender
from volition.explain.varied_graph import VARIED
from volition.formulas.bounds import Bounds
from volition.formulas.graph import REAL_OPERATIONS, Node, bounds_over, live_nodes

FINEST = 1e-9
"""The narrowest interval that is cut, as a share of the varied input's range."""

NEAREST = 8

_EFFORT = 2000
"""After so many intervals, only those with a known change of winner are cut. Twice as many end the search."""


class _Remaining(NamedTuple):
    """The contenders that may still win, and the nodes that still matter, in the order of computing."""

    contenders: Sequence[Contender]
    nodes: Sequence[Node]


class _Gap(NamedTuple):
    """The values strictly between two that have been tried."""

    low: float
    high: float
    remaining: _Remaining


def winning_intervals(
    contenders: Sequence[Contender], points: Sequence[float], width: float, start: float
) -> list[Bounds]:
    """Return the intervals from the first of `points` to the last, ends included.

    `width` is the varied input's range. Unless `start` is NaN, only the `NEAREST` on each side of it are
    sought, so that a curve with a thousand peaks does not spend the effort on far ones.
    """
    remaining = _narrowed(_remaining(contenders, {}), points[0], points[-1])
    if not any(each.wanted for each in remaining.contenders):
        return []
    wins = {point: _wins_at(remaining, point) for point in points}
    won: list[Bounds] = []
    gaps, effort = [_Gap(low, high, remaining) for low, high in pairwise(points)], 0
    lowest, highest = -math.inf, math.inf
    while gaps:
        lowest, highest = -_reach(wins, start, -1), _reach(wins, start, 1)
        gaps = [gap for gap in gaps if lowest <= gap.low and gap.high <= highest]
        effort += len(gaps)
        doubtful = []
        for low, high, remaining in gaps:
            first, last = _inside(low, high)
            if first <= last:
                remaining = _narrowed(remaining, first, last)
                if all(each.wanted for each in remaining.contenders):
                    won.append((first, last))
                elif any(each.wanted for each in remaining.contenders):
                    doubtful.append(_Gap(low, high, remaining))
        gaps = []
        for run in _runs(doubtful):
            for low, high, remaining in run:
                # Bounds cannot part two scores that stay level. That shows as a long run of doubt.
                level = effort > _EFFORT or len(run) > (128 if high - low > width / 1000 else 16)
                spent = effort > 2 * _EFFORT or high - low < FINEST * width
                if not spent and not (level and wins[low] == wins[high]):
                    cut = _round_middle(low, high)
                    wins[cut] = _wins_at(remaining, cut)
                    gaps += [_Gap(low, cut, remaining), _Gap(cut, high, remaining)]
                elif wins[low] and wins[high] and _seems_won(remaining, low, high):
                    won.append(_inside(low, high))
    found = _joined([*won, *((value, value) for value, verdict in wins.items() if verdict)])
    return [(low, high) for low, high in found if lowest <= low and high <= highest]


def _reach(wins: Mapping[float, bool], start: float, sign: int) -> float:
    """Return `sign` times the losing value that ends the `NEAREST` runs of wins in one direction."""
    beyond = sorted(sign * value for value in wins if sign * value > sign * start)
    ends = [after for before, after in pairwise(beyond) if wins[sign * before] and not wins[sign * after]]
    return ends[NEAREST - 1] if len(ends) >= NEAREST else math.inf


def _remaining(contenders: Sequence[Contender], bounds: Mapping[int, Bounds]) -> _Remaining:
    """Leave out the pieces of curves that `bounds` rule out, so that a narrow interval costs little."""
    roots = (node for each in contenders for node in (each.is_in, each.rank, each.counted))
    return _Remaining(contenders, live_nodes(roots, bounds))


def _narrowed(remaining: _Remaining, low: float, high: float) -> _Remaining:
    """Return the contenders without those that are out, or beaten, at every value from `low` to `high`."""
    bounds = bounds_over(remaining.nodes, {VARIED: (low, high)})

    def key(contender: Contender, end: int) -> tuple[float, float, int]:
        return bounds[contender.rank.index][end], bounds[contender.counted.index][end], contender.priority

    surely_in = [each for each in remaining.contenders if bounds[each.is_in.index][0] > 0]
    bar = max((key(each, 0) for each in surely_in), default=(-math.inf, 0.0, 0))
    left = [each for each in remaining.contenders if bounds[each.is_in.index][1] > 0 and key(each, 1) >= bar]
    leaders = {each.shape: each for each in sorted(surely_in, key=lambda each: (each.scale, each.priority))}
    left = [each for each in left if not _trails(each, leaders.get(each.shape, each), bounds)]
    return _remaining(left, bounds)


def _trails(contender: Contender, leader: Contender, bounds: Mapping[int, Bounds]) -> bool:
    """Return whether a contender always loses to another of its shape, however much their bounds overlap."""
    if not contender.shape or bounds[leader.rank.index][0] < bounds[contender.rank.index][1]:
        return False
    if leader.counted is contender.counted:
        return leader.priority > contender.priority
    return leader.scale > contender.scale * (1 + 1e-9) > 0


def _wins_at(remaining: _Remaining, value: float) -> bool:
    """Return whether a wanted contender wins. A node that was left out is on a side that is not taken."""
    found: dict[int, float] = {}
    for node in remaining.nodes:
        if node.args:
            found[node.index] = REAL_OPERATIONS[node.op](*[found.get(arg.index, 0.0) for arg in node.args])
        else:
            found[node.index] = value if node.op == "leaf" else node.value
    standings = [
        (found[each.rank.index], found[each.counted.index], each.priority, each.wanted)
        for each in remaining.contenders
        if found[each.is_in.index]
    ]
    return bool(standings) and max(standings)[-1]


def _seems_won(remaining: _Remaining, low: float, high: float) -> bool:
    """Between level scores, rounding alone may have picked the winner at both ends. Neighbours show it."""
    middle = low / 2 + high / 2
    return all(_wins_at(remaining, min(middle + i * math.ulp(middle), high)) for i in range(8))


def _inside(low: float, high: float) -> Bounds:
    return math.nextafter(low, math.inf), math.nextafter(high, -math.inf)


def _round_middle(low: float, high: float) -> float:
    """Return the number with the fewest digits in the middle half of an interval."""
    middle, quarter = low / 2 + high / 2, high / 4 - low / 4
    if quarter > 0:
        first = -math.floor(math.log10(quarter)) - 2
        for digits in range(max(first, -307), first + 4):
            if abs((cut := round(middle, digits)) - middle) <= quarter and low < cut < high:
                return cut + 0.0
    return middle


def _runs(gaps: Sequence[_Gap]) -> Iterator[Sequence[_Gap]]:
    """Return the gaps in groups that touch."""
    starts = [i for i, gap in enumerate(gaps) if i == 0 or gaps[i - 1].high != gap.low]
    return (gaps[start:end] for start, end in pairwise([*starts, len(gaps)]))


def _joined(pieces: Sequence[Bounds]) -> list[Bounds]:
    joined: list[Bounds] = []
    for low, high in sorted(pieces):
        if joined and low <= math.nextafter(joined[-1][1], math.inf):
            low = joined.pop()[0]
        joined.append((low, high))
    return joined
