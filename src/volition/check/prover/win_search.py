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
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from volition.check.prover.any_state import AnyState
from volition.check.prover.box_judge import EMPTY, OVERHEAD, BoxJudge, BoxVerdict
from volition.check.prover.boxes import (
    EmptyBoxError,
    bounds_in,
    middle,
    open_variables,
    split_at_flag,
    split_at_test,
    split_widest,
)
from volition.check.prover.brain_graph import NEGLIGIBLE, ActionGraph, BrainGraph
from volition.check.prover.finite_graph import UNBOUNDED
from volition.check.prover.samples import Samples
from volition.check.prover.variables import Box, SamplePoint, variables_in
from volition.compile.arrays import Standing, drawable_candidates
from volition.compile.evaluation import Evaluation
from volition.formulas.bounds import Bounds

_NEGLIGIBLE_LEAD = 1e-6
"""A lead of no more than this share of the action's highest score, with no win found, counts as none."""

_SPARE_LEADERS = 2
"""A sampled win is confirmed in floats against those with a chance and so many more, in case of rounding."""

_MOST_COUNTED = 150_000
"""Rivals times samples, when counting which rivals beat an action."""


@dataclass
class Defeat:
    """Why an action never wins, gathered from all the boxes."""

    proved: bool = True
    reasons: set[str] = field(default_factory=set)
    rivals: dict[str, None] = field(default_factory=dict)
    highest_score: float = 0.0
    awaited: Sequence[str] = ()
    """The other actions of which the proof needs that they never run."""

    def add(self, verdict: BoxVerdict) -> None:
        if verdict.why != EMPTY:
            self.reasons.add(verdict.why or "outscored")
        self.rivals |= dict.fromkeys(each.name for each in verdict.beaten_by)
        self.highest_score = max(self.highest_score, verdict.highest_score)


class WinSearch:
    """The search for one action's first win, while some variables are `narrowed`."""

    def __init__(self, graph: BrainGraph[AnyState], action: ActionGraph, narrowed: Box) -> None:
        self._graph = graph
        self._variables = graph.variables
        self._action = action
        self._narrowed = narrowed | graph.variables.never_ran([action.name])
        self._box = graph.variables.box | self._narrowed
        self._judge = BoxJudge(graph, action)
        self._rivals: list[ActionGraph] = []
        """Those seen to beat it. The boxes are judged against these alone."""
        self.has_won = False
        """Whether a point has been found at which it wins."""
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
        for variable, (low, high) in self._narrowed.items():
            winning &= (low <= samples.columns[variable]) & (samples.columns[variable] <= high)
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
        whole = judge.judge(self._all_rivals, self._box if self._narrowed else None)
        if whole.why:
            defeat.add(whole)
            return defeat
        heap = [(-whole.lead, 0, self._box)]
        count = 0
        open_lead = -math.inf  # The greatest lead in a box that is neither lost nor in the heap.
        may_win_a_tie = False  # That can be at a point which no halving finds.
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
                may_win_a_tie |= negated_lead == 0.0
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
        if may_win_a_tie or any(negated_lead == 0.0 for negated_lead, *_ in heap):
            return None
        if any(self._wins_at(self._point_in(box, on_edges=True)) for *_, box in heapq.nsmallest(20, heap)):
            return None
        defeat.proved = False
        return defeat if defeat.rivals else None

    def _wins_at(self, point: SamplePoint, rivals: Sequence[ActionGraph] | None = None) -> bool:
        """Return whether it wins at a point against these rivals or all, and remember those who do."""
        selection, action = self._graph.selection, self._action
        entrants = sorted(
            {action, *(self._all_rivals if rivals is None else rivals)}, key=lambda a: a.position
        )
        evaluate = Evaluation(point.__getitem__)
        standings = [Standing([evaluate(each.counted)], evaluate(each.rank)) for each in entrants]
        self._judge.work += sum(len(each.nodes) + OVERHEAD for each in entrants)
        drawable = drawable_candidates(standings, selection.threshold, self._graph.top)[:, 0]
        winners = list(compress(entrants, drawable))
        self._rivals += [each for each in winners if each is not action and each not in self._rivals][:8]
        if action.name == selection.fallback:
            self.has_won = action in winners or not winners
        else:
            self.has_won = action in winners and evaluate(action.counted) > NEGLIGIBLE
        return self.has_won

    def _point_in(self, box: Box, *, on_edges: bool) -> SamplePoint:
        """Return the middle. With `on_edges`, take an end of a range wherever the box touches just one."""
        point = {}
        for variable, (lowest, highest) in self._box.items():
            low, high = box[variable]
            if on_edges and (low == lowest) != (high == highest):
                point[variable] = low if low == lowest else high
            else:
                point[variable] = middle(self._variables, variable, (low, high))
        return point

    def _halves(self, box: Box, at_point: BoxVerdict) -> list[Box]:
        """Split at a condition or a flag if one is open, else across the widest variable that matters."""
        rivals = at_point.beaten_by if at_point.why else self._rivals
        variables, idle = self._variables, set(self._vast)
        for action in (self._action, *rivals):
            if (bounds := self._bounds_for_splitting(action, box)) is not None:
                halves = split_at_test(variables, box, action.eligible, bounds)
                if halves := halves or split_at_flag(variables, box, action.score, bounds):
                    return halves
                idle -= open_variables([action.eligible, action.score], bounds)
        weights: dict[Hashable, float] = {}
        for rival in (None, *rivals):
            for key, weight in self._variable_weights(rival).items():
                weights[key] = max(weight, weights.get(key, 0.0))
        if not at_point.beaten_by:
            weights = dict.fromkeys(weights, 1.0)
        telling = {key: weight for key, weight in weights.items() if key not in idle}
        return split_widest(variables, box, telling) or split_widest(variables, box, weights)

    @cached_property
    def _vast(self) -> set[Hashable]:
        """Counts, ages and sums. They can be halved almost without end, so those that matter go first."""
        return {key for key, (low, high) in self._box.items() if UNBOUNDED <= max(-low, high) < math.inf}

    def _bounds_for_splitting(self, action: ActionGraph, box: Box) -> dict[int, Bounds] | None:
        """Return the ranges of an action's nodes, if it has a condition, or a discrete or vast variable."""
        read = self._variable_weights(None if action is self._action else action)
        if action.eligible.op == "constant" and (self._variables.discrete | self._vast).isdisjoint(read):
            return None
        self._judge.work += len(action.nodes)
        try:
            return bounds_in(action.nodes, box)
        except EmptyBoxError:
            return None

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
