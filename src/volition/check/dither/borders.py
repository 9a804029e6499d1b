"""Find where the scores of two actions cross, with nothing to damp either."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from volition.check.dither.sampled_brain import MOST_TRIALS, SampledBrain
from volition.check.prover.brain_graph import ActionGraph
from volition.check.prover.leaderboard import Leaderboard
from volition.check.prover.reference_trial import PointView, first_place, first_verdicts
from volition.check.prover.samples import Samples
from volition.check.prover.variables import SamplePoint, Variable, variables_in
from volition.decide.candidate import Candidate

_MOST_PAIRS, _HALVINGS = 200, 20
_SMALLEST_JUMP = 1e-3
"""A score that moves no more than this across a border has not jumped."""
_NEARLY_ZERO = 1e-4

_Pair = tuple[ActionGraph, ActionGraph]
_Positions = NDArray[np.intp]


class Border(NamedTuple):
    """The choice turns from one action to another where `variable` passes `value`."""

    actions: tuple[str, str]
    variable: Variable
    value: float


def find_borders(sampled: SampledBrain) -> list[Border]:
    """Move one input at a time, and bisect wherever that turns one undamped choice into another."""
    undamped = np.array([*(not sampled.is_sticky(each) for each in sampled.ready), False])  # Last: no choice.
    variables = variables_in(node for each in sampled.ready for node in each.nodes)
    inputs = [each for each in variables if each.kind != "param" and each not in sampled.discrete]
    if undamped.sum() < 2 or not inputs:
        return []
    moved = sampled.rng.integers(0, len(inputs), sampled.samples.count)
    start, end = sampled.samples.columns, dict(sampled.samples.columns)
    for i, variable in enumerate(inputs):
        end[variable] = np.where(moved == i, sampled.rng.permutation(end[variable]), end[variable])
    before, after = (
        sampled.winners(Samples(start, sampled.samples.count)),
        sampled.winners(Samples(end, sampled.samples.count)),
    )
    turning = np.flatnonzero((before != after) & (undamped[before] | undamped[after]))
    rows = _spread_over_pairs(turning, before, after)

    low = {key: column[rows] for key, column in start.items()}
    high = {key: column[rows] for key, column in end.items()}
    for _ in range(_HALVINGS):
        middle = {key: low[key] / 2 + high[key] / 2 for key in low}
        same = sampled.winners(Samples(middle, len(rows))) == before[rows]
        low = {key: np.where(same, middle[key], low[key]) for key in low}
        high = {key: np.where(same, high[key], middle[key]) for key in low}

    near, far = Samples(low, len(rows)), Samples(high, len(rows))
    pairs = [
        (sampled.ready[a], sampled.ready[b]) if a != b and undamped[a] and undamped[b] else None
        for a, b in zip(before[rows], sampled.winners(far), strict=True)
    ]
    borders = []
    for i, (first, second) in _confirmed(sampled, pairs, near, far):
        variable = inputs[moved[rows[i]]]
        borders.append(Border((first.name, second.name), variable, float(low[variable][i])))
    return borders


def _confirmed(
    sampled: SampledBrain, pairs: Sequence[_Pair | None], near: Samples, far: Samples
) -> Iterator[tuple[int, _Pair]]:
    """Yield each pair once, with the first point at which it swaps between `near` and `far`."""
    threshold, trials = sampled.graph.selection.threshold, sampled.trials
    boards = [
        Leaderboard(sampled.ready, sampled.standings(side), threshold, side.count) for side in (near, far)
    ]
    found: set[frozenset[ActionGraph]] = set()
    failures: Counter[frozenset[ActionGraph]] = Counter()
    for i, pair in enumerate(pairs):
        if pair is None or (key := frozenset(pair)) in found or failures[key] >= MOST_TRIALS:
            continue
        points = near.point(i), far.point(i)
        entrants = [*pair, *(each for board in boards for each in board.leaders(i, 2))]
        if not _cross(sampled, pair, entrants, points):
            continue
        if not trials.doubtful or trials.actions_swap(list(zip(pair, points, strict=True)), boards, i):
            found.add(key)
            yield i, pair
        else:
            failures[key] += 1


def _cross(
    sampled: SampledBrain,
    pair: Sequence[ActionGraph],
    entrants: Sequence[ActionGraph],
    points: Sequence[SamplePoint],
) -> bool:
    """Whether the reference evaluator agrees that two scores cross, with no jump, between the points."""
    graph = sampled.graph
    places = [first_place(each) for each in pair]
    sides = [first_verdicts(graph.brain, PointView(graph.brain, point), entrants) for point in points]
    for side, place in zip(sides, places, strict=True):
        # A score that only leaves 0 has met no rival: that is an action coming into play.
        contested = place[0] == graph.selection.fallback or (side[place].score or 0.0) > _NEARLY_ZERO
        if side[place].verdict != "chosen" or not contested:
            return False
    return all(_is_continuous(sides[0][place], sides[1][place]) for place in places)


def _spread_over_pairs(rows: _Positions, before: _Positions, after: _Positions) -> list[int]:
    """Return some of the rows: the first of each pair of winners, then the second of each, and so on."""
    seen: Counter[tuple[int, int]] = Counter()
    turn_of = {}
    for row in rows.tolist():
        seen[before[row], after[row]] += 1
        turn_of[row] = seen[before[row], after[row]]
    return sorted(turn_of, key=lambda row: turn_of[row])[:_MOST_PAIRS]


def _is_continuous(before: Candidate, after: Candidate) -> bool:
    still_allowed = all(
        (before.verdict == each) == (after.verdict == each) for each in ("requires", "missing")
    )
    return still_allowed and abs((before.score or 0.0) - (after.score or 0.0)) <= _SMALLEST_JUMP
