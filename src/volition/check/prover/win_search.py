"""Look for a situation in which an action wins, or show that there is none.

Sampling and `hill_climbing` clear most actions. For the rest, branch and bound halves the ranges, the most
hopeful box first, until every box is lost, a point wins, or the work allowed is spent.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from volition.check.prover.box_judge import OVERHEAD, BoxJudge, BoxVerdict
from volition.check.prover.brain_graph import (
    NEGLIGIBLE,
    ActionGraph,
    Box,
    BrainGraph,
    SamplePoint,
    variables_in,
)
from volition.check.prover.reference_trial import has_chance, reference_verdicts
from volition.check.prover.samples import Samples

_FINEST = 1e-18
"""The share of a range that is not worth halving."""

_NEGLIGIBLE_LEAD = 1e-6
"""A lead of no more than this share of the action's highest score, with no win found, counts as none."""

_SPARE_LEADERS = 2
"""The reference confirms a sampled win against those with a chance and so many more, in case of rounding."""

_MOST_COUNTED = 150_000
"""Rivals times samples, when counting which rivals beat an action."""


@dataclass
class Defeat:
    """Why an action never wins, gathered from all the boxes."""

    proved: bool = True
    reasons: set[str] = field(default_factory=set)
    rivals: dict[str, None] = field(default_factory=dict)
    highest_score: float = 0.0

    def add(self, verdict: BoxVerdict) -> None:
        self.reasons.add(verdict.why or "outscored")
        self.rivals |= dict.fromkeys(each.name for each in verdict.beaten_by)
        self.highest_score = max(self.highest_score, verdict.highest_score)


class WinSearch:
    """The search for one action, within one box."""

    def __init__(self, graph: BrainGraph, action: ActionGraph, box: Box) -> None:
        self._graph = graph
        self._action = action
        self._box = box
        self._judge = BoxJudge(graph, action)
        self._rivals: list[ActionGraph] = []
        """Those seen to beat it. The boxes are judged against these alone."""
        self._weights: dict[ActionGraph | None, dict[Hashable, float]] = {}

    @cached_property
    def _all_rivals(self) -> list[ActionGraph]:
        contenders = self._graph.contenders(self._action.program.targets)
        return [each for each in contenders if each is not self._action]

    def wins_among(self, samples: Samples) -> bool:
        """Return whether it wins at one of the samples."""
        graph, action = self._graph, self._action
        board = samples.leaderboard(graph, action.program.targets)
        own = samples.standing(action)
        first, _ = board.rival_in_place(action, 1)
        last, wins_ties = board.rival_in_place(action, graph.top)
        competes = own.passes(max(graph.selection.threshold, NEGLIGIBLE))
        outscored = np.where(wins_ties, last.outscores(own, wins_ties=True), last.outscores(own))
        winning = competes & ~first.outranks(own) & ~outscored
        if action.name == graph.selection.fallback:
            winning |= ~first.passes(graph.selection.threshold)
        leading = _SPARE_LEADERS + (int(graph.top) if graph.top < len(board.actions) else 1)
        points = np.flatnonzero(winning)[:3].tolist()
        return any(self._wins_at(samples.point(i), board.leaders(i, leading)) for i in points)

    def closeness(self, samples: Samples) -> NDArray[np.float64]:
        """Return, at each sample, its score as a share of the sum of that and the score to beat."""
        graph, action = self._graph, self._action
        last, _ = samples.leaderboard(graph, action.program.targets).rival_in_place(action, graph.top)
        own = samples.standing(action)
        to_beat = np.maximum(last.counted, max(graph.selection.threshold, NEGLIGIBLE))
        with np.errstate(all="ignore"):
            return np.where(last.outranks(own), 0.0, own.counted / (own.counted + to_beat))

    def start_against_commonest_rivals(self, samples: Samples) -> None:
        """Judge the first boxes against the three rivals that beat it at the most samples.

        Of those that do so equally often, the ones whose lowest score is highest are taken.
        """
        board = samples.leaderboard(self._graph, self._action.program.targets)
        own = samples.standing(self._action)
        competes = np.flatnonzero(own.passes(max(self._graph.selection.threshold, NEGLIGIBLE)))
        defeats = board.defeats(self._action, own, competes[: _MOST_COUNTED // (len(board.actions) + 1)])
        ranking = sorted(
            filter(defeats.get, defeats), key=lambda each: (-defeats[each], -each.score.bounds[0])
        )
        commonest = sorted(ranking[:3], key=lambda each: (-defeats[each], each.position))
        self._rivals = list(dict.fromkeys([*commonest, *self._rivals]))

    def defeat(self, work: int) -> Defeat | None:
        """Return why it never wins. Return None if it can win, or if `work` nodes are too few to tell."""
        judge = self._judge
        defeat = Defeat()
        whole = judge.judge(self._all_rivals, None if self._box == self._graph.box else self._box)
        if whole.why:
            defeat.add(whole)
            return defeat
        heap = [(-whole.lead, 0, self._box)]
        count = 0
        open_lead = -math.inf  # The greatest lead in a box that is neither lost nor in the heap.
        while heap and judge.work < work:
            negated_lead, _, box = heapq.heappop(heap)
            point = self._point_in(box, on_edges=count % 8 == 0)
            at_point = judge.judge(self._rivals, {key: (value, value) for key, value in point.items()})
            if not at_point.why and self._wins_at(point):
                return None
            halves = self._halves(box, at_point)
            if not halves:
                if self._wins_at(self._point_in(box, on_edges=True)):
                    return None
                open_lead = max(open_lead, -negated_lead)
            for half in halves:
                count += 1
                verdict = judge.judge(self._rivals, half)
                if verdict.why:
                    defeat.add(verdict)
                else:
                    heapq.heappush(heap, (-verdict.lead, -count, half))
        if heap:
            open_lead = max(open_lead, -heap[0][0])
        elif open_lead == -math.inf:
            return defeat
        if open_lead > _NEGLIGIBLE_LEAD * whole.highest_score or whole.highest_score == math.inf:
            return None
        if any(self._wins_at(self._point_in(box, on_edges=True)) for *_, box in heapq.nsmallest(20, heap)):
            return None
        defeat.proved = False
        return defeat if defeat.rivals else None

    def _wins_at(self, point: SamplePoint, rivals: Sequence[ActionGraph] | None = None) -> bool:
        """Ask the reference whether it wins against these rivals or all, and remember those who do."""
        graph, action = self._graph, self._action
        rivals = [each for each in (self._all_rivals if rivals is None else rivals) if each is not action]
        verdicts = reference_verdicts(graph.brain, point, [action.program.targets], [action, *rivals])
        self._judge.work += sum(len(each.nodes) + OVERHEAD for each in (action, *rivals))
        winners = [each for each in rivals if has_chance(verdicts[each.name])]
        self._rivals += [each for each in winners if each not in self._rivals][:8]
        own = verdicts[action.name]
        is_fallback = action.name == graph.selection.fallback
        return has_chance(own) and (is_fallback or (own.score or 0.0) > NEGLIGIBLE)

    def _point_in(self, box: Box, *, on_edges: bool) -> SamplePoint:
        """Return the middle. With `on_edges`, take an end of a range wherever the box touches just one."""
        point = {}
        for key, (low, high) in box.items():
            at_low, at_high = low == self._box[key][0], high == self._box[key][1]
            if on_edges and at_low != at_high:
                point[key] = low if at_low else high
            elif key in self._graph.flags:
                point[key] = high
            else:
                point[key] = self._middle(key, box)
        return point

    def _middle(self, key: Hashable, box: Box) -> float:
        low, high = box[key]
        usual_low, usual_high = self._graph.usual[key]
        if low < usual_high and usual_low < high:
            low, high = max(low, usual_low), min(high, usual_high)
        return min(max(low / 2 + high / 2, low), high)

    def _halves(self, box: Box, at_point: BoxVerdict) -> list[Box]:
        """Split at a flag or a condition if there is one, else across the widest variable that matters."""
        weights: dict[Hashable, float] = {}
        for rival in (None, *(at_point.beaten_by if at_point.why else self._rivals)):
            for key, weight in self._variable_weights(rival).items():
                weights[key] = max(weight, weights.get(key, 0.0))
        if not at_point.beaten_by:
            weights = dict.fromkeys(weights, 1.0)
        widest, chosen = 0.0, None
        for key, weight in weights.items():
            low, high = box[key]
            if key in self._graph.flags and low < high:
                return [box | {key: (low, low)}, box | {key: (high, high)}]
            if cuts := [cut for cut in self._graph.cuts.get(key, ()) if low <= cut < high]:
                return _split(box, key, max(cuts))
            usual_low, usual_high = self._graph.usual[key]
            share = min((high - low) / (usual_high - usual_low), 1.0)
            if share > _FINEST and share * weight > widest:
                widest, chosen = share * weight, key
        if chosen is None:
            return []
        low, high = box[chosen]
        return _split(box, chosen, min(self._middle(chosen, box), math.nextafter(high, low)))

    def _variable_weights(self, rival: ActionGraph | None) -> dict[Hashable, float]:
        """Return how much each variable matters against a rival. Those in shared factors hardly do."""
        if rival not in self._weights:
            nodes = (rival or self._action).nodes
            weights: dict[Hashable, float] = dict.fromkeys(variables_in(nodes), 1 / 64)
            if rival is not None:
                for node in [rival.rank_from, *(node for node, _ in self._judge.quotient(rival))]:
                    weights |= dict.fromkeys(variables_in(node.nodes()), 1.0)
            self._weights[rival] = weights
        return self._weights[rival]


def _split(box: Box, key: Hashable, cut: float) -> list[Box]:
    low, high = box[key]
    return [box | {key: (low, cut)}, box | {key: (math.nextafter(cut, math.inf), high)}]
