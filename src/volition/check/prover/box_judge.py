"""The rules of deciding, over ranges: does one action lose everywhere in a box?

An action's first win comes without its own inertia or hold, and a rival's can only harm it. More targets
only bring more rivals. So it is enough to ask about a mind that runs nothing, with one target.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from volition.check.prover.brain_graph import NEGLIGIBLE, ActionGraph, Box, BrainGraph
from volition.check.prover.formula_order import FormulaOrder, NodeBounds, Powers, greatest, quotient
from volition.formulas.bounds import Bounds
from volition.formulas.graph import Node, bounds_over

_OVERHEAD = 20
"""The work of judging one action, in nodes."""


class BoxVerdict(NamedTuple):
    why: str | None
    """`"requires"`, `"threshold"`, `"outranked"` or `"outscored"`; None when it may win."""
    by: tuple[ActionGraph, ...] = ()
    most: float = 0.0
    """No score of its own in the box is higher."""
    lead: float = 0.0
    """When it may win: the most that it can be ahead by."""


class BoxJudge:
    def __init__(self, scores: BrainGraph, entry: ActionGraph) -> None:
        self.scores, self.entry = scores, entry
        self.work = 0
        self._quotients: dict[ActionGraph, Powers] = {}

    def quotient(self, rival: ActionGraph) -> Powers:
        if rival not in self._quotients:
            self._quotients[rival] = quotient(self.entry.score, rival.score)
        return self._quotients[rival]

    def judge(self, rivals: Sequence[ActionGraph], box: Box | None = None) -> BoxVerdict:
        """Without a box, over all the ranges. Leaving rivals out never makes a loss untrue."""
        found: dict[int, Bounds] = {}
        done: set[ActionGraph] = set()

        def of(node: Node) -> Bounds:
            return found.get(node.index, node.bounds)

        def measured(entry: ActionGraph) -> ActionGraph:
            self.work += _OVERHEAD
            if box is not None and entry not in done:
                done.add(entry)
                found.update(bounds_over(entry.nodes, box))
                self.work += len(entry.nodes)
            return entry

        entry, brain = measured(self.entry), self.scores.brain
        verdict = self._compete((each for each in rivals if of(measured(each).allowed)[0] > 0.0), of)
        competes = of(entry.allowed)[0] > 0.0 and of(entry.score)[0] > max(brain.threshold, NEGLIGIBLE)
        if entry.name != brain.fallback or competes:
            return verdict
        for rival in map(measured, rivals):  # A fallback also wins when nothing is left.
            if of(rival.allowed)[0] > 0.0 and of(rival.score)[0] > brain.threshold:
                return (
                    verdict
                    if verdict.by or not verdict.why
                    else BoxVerdict("outscored", (rival,), verdict.most)
                )
        return BoxVerdict(None, most=verdict.most, lead=math.inf)

    def _compete(self, present: Iterable[ActionGraph], of: NodeBounds) -> BoxVerdict:
        entry, threshold, places = self.entry, self.scores.brain.threshold, self.scores.places
        low, high = of(entry.score)
        if of(entry.allowed)[1] <= 0.0:
            return BoxVerdict("requires")
        if high <= max(threshold, NEGLIGIBLE):
            return BoxVerdict("threshold", most=high)
        low = max(low, math.nextafter(threshold, math.inf), NEGLIGIBLE)  # Anywhere else it has lost already.
        rank = entry.action.rank if high >= of(entry.rank_from)[0] else 0
        order, ahead, floors = FormulaOrder(of), [], []
        for rival in present:
            ratio = greatest(self.quotient(rival), of)
            floor = max(of(rival.score)[0], low / ratio)
            beaten = high < floor or ratio < 1.0
            matched = beaten or order.at_most(entry.score, rival.score)
            floor = max(floor, low) if matched else floor
            if not floor > threshold:
                continue
            theirs = rival.action.rank if floor >= of(rival.rank_from)[1] else 0
            if theirs > rank:
                return BoxVerdict("outranked", (rival,), high)
            in_step = (
                matched and rival.action.rank >= rank and order.at_most(rival.rank_from, entry.rank_from)
            )
            if theirs == rank or in_step:
                floors.append(floor)
                if beaten or (matched and rival.place < entry.place):
                    ahead.append(rival)
            if len(ahead) >= places:
                return BoxVerdict("outscored", tuple(ahead), high)
        self.work += 4 * len(order.known)
        bar = sorted(floors)[-int(places)] if len(floors) >= places else threshold
        return BoxVerdict(None, most=high, lead=high - bar)
