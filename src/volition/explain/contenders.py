"""A decision under `best` as formulas of one variable, so that whole intervals of it can be judged at once.

Whatever can be chosen is a contender, and the highest one that is in wins. A hold enters above
every rank, and the fallback below. `reference` defines the rules, and checks what is found here.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from volition.decide.candidate import Candidate, place_of
from volition.decide.mind_state import CHOSEN
from volition.decide.situation import Place
from volition.decide.target_identity import NO_ROW
from volition.explain.varied_graph import VariedGraph
from volition.formulas.graph import Node


class Contender(NamedTuple):
    wanted: bool
    is_in: Node
    rank: Node
    counted: Node
    priority: int
    """The higher takes a tie."""
    shape: tuple[int, ...]
    """The factors of `counted` that vary. Contenders of one shape keep the proportion of their `scale`."""
    scale: float


class ContenderBuilder:
    """Builds the contenders of one decision."""

    def __init__(self, varied: VariedGraph) -> None:
        self._situation = varied.situation
        self._program = varied.program
        self._graph = varied.graph
        self._running = varied.running
        self._evaluation = varied.evaluation

    def contenders(
        self, candidates: Iterable[Candidate], moving: set[Place], wanted: Callable[[Place], bool]
    ) -> list[Contender]:
        """`candidates` are examined and in declared order. Only those in `moving` read the variable."""
        constant, fallback = self._graph.constant, self._program.selection.fallback
        found = {}
        for i, each in enumerate(candidates):
            place = place_of(each)
            if place in moving:
                standing = self._standing(each)
            else:
                standing = constant(not each.verdict), constant(each.rank), constant(each.counted or 0.0)
            priority = 1 if place == self._running else -i
            found[place] = _contender(wanted(place), *standing, priority)
        wants_fallback = fallback is not None and wanted((fallback, NO_ROW))
        contenders = [*found.values(), _contender(wants_fallback, constant(1), constant(-1), constant(0), 0)]
        if self._running is not None:
            above = constant(1 + max(each.top_rank for each in self._program.actions.values()))
            held = self._held(self._running, found)
            contenders.append(_contender(wanted(self._running), held, above, constant(0), 0))
        return contenders

    def _standing(self, candidate: Candidate) -> tuple[Node, Node, Node]:
        """Return whether a candidate is in, its rank, and what it counts for where it is in."""
        graph, place = self._graph, place_of(candidate)
        if not self._situation.options.allows(candidate.action):
            return graph.constant(0), graph.constant(0), graph.constant(0)
        action, evaluation = self._program.actions[candidate.action], self._evaluation(place)
        eligible = graph.node(evaluation(action.eligible))
        if not eligible.equals(0.0):  # The bare product lets `_contender` find the factors that others share.
            evaluation.assume(action.eligible, 1.0)
        counted = graph.node(evaluation(action.counted))
        is_in = graph.min(eligible, counted > self._program.selection.threshold)
        return is_in, graph.node(evaluation(action.rank)), counted

    def _held(self, place: Place, contenders: Mapping[Place, Contender]) -> Node:
        """Return whether the running candidate is kept by its hold."""
        graph, state = self._graph, self._situation.state
        action, evaluation = self._program.actions[place[0]], self._evaluation(place)
        if state.manner != CHOSEN or not self._situation.options.allows(place[0]):
            return graph.constant(0)
        held = graph.node(evaluation(action.in_hold))
        if held.equals(0.0):
            return held
        held = graph.min(held, evaluation(action.may_continue))
        rank = graph.max(contenders[place].rank, state.rank)
        for (name, _), rival in contenders.items():
            if name != place[0]:
                held = graph.min(held, graph.max(rival.rank <= rank, 1.0 - rival.is_in))
        return held


def _contender(wanted: bool, is_in: Node, rank: Node, counted: Node, priority: int) -> Contender:
    scale, shape, factors = 1.0, [], [counted]
    while factors:
        node = factors.pop()
        if node.op == "mul":
            factors += node.args
        elif node.op == "constant":
            scale *= node.value
        else:
            shape.append(node.index)
    return Contender(wanted, is_in, rank, counted, priority, tuple(sorted(shape)), scale)
