"""The selection procedure over intervals: does one action lose everywhere in a box?

An action's first win comes without its own inertia or hold, and a rival's can only harm it. More targets
only bring more rivals. So it is enough to ask about one target, while the action itself has never run.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from volition.check.prover.any_state import AnyState
from volition.check.prover.boxes import EmptyBoxError, bounds_in
from volition.check.prover.brain_graph import NEGLIGIBLE, ActionGraph, BrainGraph
from volition.check.prover.formula_order import FormulaOrder, NodeBounds, Powers, quotient, upper_bound
from volition.check.prover.variables import Box
from volition.formulas.bounds import Bounds
from volition.formulas.combiners import combine
from volition.formulas.graph import Node
from volition.formulas.ops import REAL

OVERHEAD = 20
"""The work of judging one action, in nodes."""

EMPTY = "empty"
"""The verdict on a box that holds no point."""

_ROUNDING, _UNDERFLOW = 1e-9, 1e-300


class BoxVerdict(NamedTuple):
    why: str | None
    """`"requires"`, `"threshold"`, `"outranked"`, `"outscored"` or `EMPTY`; None when it may win."""
    beaten_by: tuple[ActionGraph, ...] = ()
    highest_score: float = 0.0
    """No score of its own in the box is higher."""
    lead: float = 0.0
    """When it may win: the most that it can be ahead by."""


class BoxJudge:
    """Judges boxes for one action. `work` counts the nodes that have been evaluated."""

    def __init__(self, graph: BrainGraph[AnyState], action: ActionGraph) -> None:
        self._graph = graph
        self._action = action
        self._quotients: dict[ActionGraph, Powers] = {}
        self.work = 0

    def quotient(self, rival: ActionGraph) -> Powers:
        """Return the action's score divided by the rival's."""
        if rival not in self._quotients:
            self._quotients[rival] = quotient(self._action.score, rival.score)
        return self._quotients[rival]

    def judge(self, rivals: Sequence[ActionGraph], box: Box | None = None) -> BoxVerdict:
        """Return the verdict on a box, or else on the whole ranges. A loss holds with more rivals too."""
        try:
            return self._judge(rivals, box)
        except EmptyBoxError:
            return BoxVerdict(EMPTY)

    def _judge(self, rivals: Sequence[ActionGraph], box: Box | None) -> BoxVerdict:
        narrowed: dict[int, Bounds] = {}
        evaluated: set[ActionGraph] = set()

        def bounds(node: Node) -> Bounds:
            return narrowed.get(node.index, node.bounds)

        def is_always_eligible(action: ActionGraph) -> bool:
            """It also narrows the action's nodes to the box."""
            self.work += OVERHEAD
            if action not in evaluated:
                evaluated.add(action)
                if box is not None:
                    narrowed.update(bounds_in(action.nodes, box))
                    self.work += len(action.nodes)
                narrowed[action.score.index] = _score_bounds(action, bounds)
            return bounds(action.eligible)[0] > 0.0

        action, selection = self._action, self._graph.selection
        always_eligible = is_always_eligible(action)
        verdict = self._compete(filter(is_always_eligible, rivals), bounds)
        always_competes = always_eligible and bounds(action.score)[0] > max(selection.threshold, NEGLIGIBLE)
        if action.name != selection.fallback or always_competes:
            return verdict
        for rival in rivals:  # A fallback also wins when nothing is left.
            if is_always_eligible(rival) and bounds(rival.score)[0] > selection.threshold:
                if verdict.why and not verdict.beaten_by:
                    return BoxVerdict("outscored", (rival,), verdict.highest_score)
                return verdict
        return BoxVerdict(None, highest_score=verdict.highest_score, lead=math.inf)

    def _compete(self, eligible_rivals: Iterable[ActionGraph], bounds: NodeBounds) -> BoxVerdict:
        """Return the verdict on whether the action can win by its score."""
        action, threshold, top = self._action, self._graph.selection.threshold, self._graph.top
        low, high = bounds(action.score)
        if bounds(action.eligible)[1] <= 0.0:
            return BoxVerdict("requires")
        if high <= max(threshold, NEGLIGIBLE):
            return BoxVerdict("threshold", highest_score=high)
        low = max(low, math.nextafter(threshold, math.inf), NEGLIGIBLE)  # Anywhere else it has lost already.
        rank = action.program.top_rank if high >= bounds(action.rank_from)[0] else 0
        order = FormulaOrder(bounds)
        ahead, floors = [], []
        for rival in eligible_rivals:
            ratio = upper_bound(self.quotient(rival), bounds)
            floor = max(bounds(rival.score)[0], low / ratio)  # The least that the rival scores.
            beaten = high < floor or ratio < 1.0
            matched = beaten or order.at_most(action.score, rival.score)
            if matched:
                floor = max(floor, low)
            if not floor > threshold:
                continue
            rival_rank = rival.program.top_rank if floor >= bounds(rival.rank_from)[1] else 0
            if rival_rank > rank:
                return BoxVerdict("outranked", (rival,), high)
            ranks_no_later = (
                matched
                and rival.program.top_rank >= rank
                and order.at_most(rival.rank_from, action.rank_from)
            )
            if rival_rank == rank or ranks_no_later:
                floors.append(floor)
                if beaten or (matched and rival.position < action.position):
                    ahead.append(rival)
            if len(ahead) >= top:
                return BoxVerdict("outscored", tuple(ahead), high)
        self.work += 4 * len(order.known)
        score_to_beat = sorted(floors)[-int(top)] if len(floors) >= top else threshold
        return BoxVerdict(None, highest_score=high, lead=high - score_to_beat)


def _score_bounds(action: ActionGraph, bounds: NodeBounds) -> Bounds:
    """Return the range of a score, narrowed by the fact that no combiner falls when a term rises.

    Ranges alone overstate a combiner that uses a term twice, as `compensated` does.
    """
    low, high = bounds(action.score)
    weight, terms = bounds(action.weight), [bounds(term) for term in action.terms]
    if not all(0.0 <= least <= most < math.inf for least, most in (weight, *terms)):
        return low, high
    least, most = (
        weight[end] * combine(REAL, action.program.combine, [each[end] for each in terms]) for end in (0, 1)
    )
    return max(low, least * (1 - _ROUNDING) - _UNDERFLOW), min(high, most * (1 + _ROUNDING) + _UNDERFLOW)
