"""Look for a situation in which an action wins, or show that there is none.

Sampling clears most actions. For the rest, branch and bound halves the ranges, the most hopeful box first,
until every box is lost, a point wins, or the work allowed is spent.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np

from volition.check.prover.box_judge import BoxJudge, BoxVerdict
from volition.check.prover.brain_graph import (
    NEGLIGIBLE,
    ActionGraph,
    Box,
    BrainGraph,
    SamplePoint,
    variables_in,
)
from volition.check.prover.reference_trial import has_chance, trial
from volition.check.prover.samples import Samples

_FINEST = 1e-18
"""The share of a range that is not worth halving."""

_HAIR = 1e-6
"""A lead of no more than this share of the action's highest score, with no win found, counts as none."""


@dataclass
class Defeat:
    """Why an action never wins, gathered from all the boxes."""

    proved: bool = True
    reasons: set[str] = field(default_factory=set)
    rivals: dict[str, None] = field(default_factory=dict)
    most: float = 0.0

    def note(self, verdict: BoxVerdict) -> None:
        self.reasons.add(verdict.why or "outscored")
        self.rivals |= dict.fromkeys(each.name for each in verdict.by)
        self.most = max(self.most, verdict.most)


class WinSearch:
    def __init__(self, scores: BrainGraph, entry: ActionGraph, box: Box) -> None:
        self._scores, self._entry, self._box = scores, entry, box
        self._contest = BoxJudge(scores, entry)
        self._all = scores.rivals_of(entry)
        self._rivals: list[ActionGraph] = []
        """Those seen to beat it. The boxes are judged against these alone."""
        self._weights: dict[ActionGraph | None, dict[Hashable, float]] = {}

    def wins_among(self, samples: Samples) -> bool:
        mine, places = samples.standing(self._entry), self._scores.places
        live = (mine.rank >= 0) & (mine.score > NEGLIGIBLE)
        winning, unopposed, ahead = live.copy(), np.ones(samples.count, bool), np.zeros(samples.count, int)
        defeats = {}
        for rival in self._all:
            score, rank = samples.standing(rival)
            higher = score >= mine.score if rival.place < self._entry.place else score > mine.score
            outranked, outscored = rank > mine.rank, (rank == mine.rank) & higher
            winning &= ~outranked
            unopposed &= rank < 0
            ahead += outscored
            defeats[rival] = np.count_nonzero(live & (outranked | outscored))
        winning &= ahead < places
        if self._entry.name == self._scores.brain.fallback:
            winning |= unopposed
        self._rivals = sorted(filter(defeats.get, defeats), key=lambda each: -defeats[each])[:3]
        return any(self._wins_at(samples.point(i)) for i in np.flatnonzero(winning)[:3].tolist())

    def defeat(self, work: int) -> Defeat | None:
        """None when it can win, and also when the search cannot tell."""
        contest, defeat = self._contest, Defeat()
        whole = contest.judge(self._all, None if self._box == self._scores.box else self._box)
        if whole.why:
            defeat.note(whole)
            return defeat
        heap, count, leftover = [(-whole.lead, 0, self._box)], 0, -math.inf
        while heap and contest.work < work:
            lead, _, box = heapq.heappop(heap)
            point = self._inside(box, on_edges=count % 8 == 0)
            there = contest.judge(self._rivals, {key: (value, value) for key, value in point.items()})
            if not there.why and self._wins_at(point):
                return None
            if not (halves := self._halves(box, there)):
                if self._wins_at(self._inside(box, on_edges=True)):
                    return None
                leftover = max(leftover, -lead)
            for half in halves:
                count += 1
                if (verdict := contest.judge(self._rivals, half)).why:
                    defeat.note(verdict)
                else:
                    heapq.heappush(heap, (-verdict.lead, -count, half))
        if not heap and leftover == -math.inf:
            return defeat
        if max(leftover, -heap[0][0] if heap else leftover) > _HAIR * whole.most or whole.most == math.inf:
            return None
        if any(self._wins_at(self._inside(box, on_edges=True)) for *_, box in heapq.nsmallest(20, heap)):
            return None
        defeat.proved = False
        return defeat if defeat.rivals else None

    def _wins_at(self, point: SamplePoint) -> bool:
        """Ask the reference evaluator, and learn who won instead."""
        scores, entry = self._scores, self._entry
        cooling = [name for name, each in scores.entries.items() if each.may_cool and each is not entry]
        verdicts = trial(scores.brain, point, [entry.action.targets], cooling)
        self._contest.work += sum(len(each.nodes) + 20 for each in scores.entries.values())
        self._rivals += [e for e in self._all if has_chance(verdicts[e.name]) and e not in self._rivals][:8]
        mine = verdicts[entry.name]
        return has_chance(mine) and (entry.name == scores.brain.fallback or (mine.score or 0.0) > NEGLIGIBLE)

    def _inside(self, box: Box, *, on_edges: bool) -> SamplePoint:
        """The middle. With `on_edges`, an end of a range is taken wherever the box touches just one."""
        point = {}
        for key, (low, high) in box.items():
            at_low, at_high = low == self._box[key][0], high == self._box[key][1]
            point[key] = (
                (low if at_low else high) if on_edges and at_low != at_high else self._middle(key, box)
            )
        return point

    def _middle(self, key: Hashable, box: Box) -> float:
        (low, high), (first, last) = box[key], self._scores.usual[key]
        if low < last and first < high:
            low, high = max(low, first), min(high, last)
        return min(max(low / 2 + high / 2, low), high)

    def _halves(self, box: Box, there: BoxVerdict) -> list[Box]:
        """Split at a precondition if there is one, else across the widest variable that matters there."""
        weights: dict[Hashable, float] = {}
        for rival in (None, *(there.by if there.why else self._rivals)):
            weights |= {key: max(each, weights.get(key, 0.0)) for key, each in self._matters(rival).items()}
        if not there.by:
            weights = dict.fromkeys(weights, 1.0)
        widest, chosen = 0.0, None
        for key, weight in weights.items():
            (low, high), (first, last) = box[key], self._scores.usual[key]
            if cuts := [cut for cut in self._scores.cuts.get(key, ()) if low <= cut < high]:
                chosen = key, max(cuts)
                break
            share = min((high - low) / (last - first), 1.0)
            if share > _FINEST and share * weight > widest:
                widest, chosen = share * weight, (key, min(self._middle(key, box), math.nextafter(high, low)))
        if chosen is None:
            return []
        key, cut = chosen
        return [box | {key: (box[key][0], cut)}, box | {key: (math.nextafter(cut, math.inf), box[key][1])}]

    def _matters(self, rival: ActionGraph | None) -> dict[Hashable, float]:
        """Variables by how much they matter against a rival. Those in factors that both share hardly do."""
        if rival not in self._weights:
            entry = rival or self._entry
            weights: dict[Hashable, float] = dict.fromkeys(variables_in(entry.nodes), 1 / 64)
            if rival is not None:
                for node in [entry.rank_from, *(node for node, _ in self._contest.quotient(rival))]:
                    weights |= dict.fromkeys(variables_in(node.nodes()), 1.0)
            self._weights[rival] = weights
        return self._weights[rival]
