"""A decision under `best` as formulas of one lever, so that whole intervals of it can be judged at once.

Whatever can be chosen is an entrant, and the highest one that is in wins. A hold enters above
every rank, and the fallback below. `reference` defines the rules, and checks what is found here.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import NamedTuple

from volition.decide.candidate import Candidate, place_of
from volition.decide.mind_state import CHOSEN
from volition.decide.situation import Place, Situation
from volition.decide.target_identity import NO_ROW
from volition.explain.input_overrides import Lever, Moved, slot_of
from volition.formulas.bounds import Bounds
from volition.formulas.combiners import combine
from volition.formulas.graph import Graph, Node
from volition.formulas.ops import normalise
from volition.formulas.parameters import Number
from volition.model.actions import UNTIL_FINISHED, Require
from volition.model.brain_definition import param_limits, sources_of
from volition.model.consideration_tree import reads
from volition.model.considerations import Function, Sources, score

LEVER = "lever"
"""The key of the graph's only leaf."""


class Entrant(NamedTuple):
    wanted: bool
    is_in: Node
    rank: Node
    counted: Node
    priority: int
    """The higher takes a tie."""
    shape: tuple[int, ...]
    """The factors of `counted` that vary. Entrants of one shape keep the proportion of their `scale`."""
    scale: float
    nodes: Mapping[int, Node]
    """All that it is computed from, by index."""


class Contest:
    def __init__(self, situation: Situation, lever: Lever, within: Bounds) -> None:
        # The lever stands at some number, so that it no longer counts as missing.
        self._situation = situation._replace(view=Moved(situation, lever, within[0]))
        self._lever, self._graph = lever, Graph()
        self._leaf = self._graph.leaf(LEVER, within)
        self._running = situation.locate(situation.state.action, situation.state.target)
        self._favoured = situation.favoured(self._running)

    def entrants(
        self, candidates: Iterable[Candidate], moving: set[Place], wanted: Callable[[Place], bool]
    ) -> list[Entrant]:
        """`candidates` are examined and in declared order. Those not `moving` do not depend on the lever."""
        constant, fallback = self._graph.constant, self._situation.brain.fallback
        found = {}
        for i, each in enumerate(candidates):
            if place_of(each) in moving:
                standing = self._standing(each)
            else:
                standing = constant(not each.verdict), constant(each.rank), constant(each.counted or 0.0)
            priority = 1 if place_of(each) == self._running else -i
            found[place_of(each)] = _entrant(wanted(place_of(each)), *standing, priority)
        last = fallback is not None and wanted((fallback, NO_ROW))
        entrants = [*found.values(), _entrant(last, constant(1), constant(-1), constant(0), 0)]
        if self._running is not None:
            above = constant(1 + max(each.rank for each in self._situation.brain.actions.values()))
            held = self._held(self._running, found)
            entrants.append(_entrant(wanted(self._running), held, above, constant(0), 0))
        return entrants

    def _standing(self, candidate: Candidate) -> tuple[Node, Node, Node]:
        """Whether a candidate is in, its rank, and its score with inertia."""
        graph, brain, place = self._graph, self._situation.brain, place_of(candidate)
        action = brain.actions[candidate.action]
        if not self._allowed(place) or any(self._lacks(each, place) for each in sources_of(brain, place[0])):
            counted = graph.constant(0.0)
        else:
            counted = self._number(action.weight) * combine(graph, action.combine, self._outputs(candidate))
        if place == self._favoured:
            counted = counted * (1.0 + graph.clamp(self._number(action.inertia)))
        is_in = self._all(
            [counted > brain.threshold, *(self._meets(each, place) for each in action.requires)]
        )
        return is_in, graph.where(counted >= self._number(action.rank_from), action.rank, 0), counted

    def _outputs(self, candidate: Candidate) -> list[Node]:
        situation, place = self._situation, place_of(candidate)

        def x(name: str) -> Node:
            declared = situation.brain.inputs[name]
            own = situation.view.measure(*slot_of(situation, name, place)).range
            return normalise(self._graph, self._value(name, place), *own or (declared.low, declared.high))

        def value(source: str | Function) -> Node:
            return self._value(source, place)

        sources = Sources(x=x, value=value, param=self._number, call=value)
        return [
            score(self._graph, part, sources)
            if step.output is None or self._lever.params or any(self._moves(e, place) for e in reads([part]))
            else self._graph.constant(step.output)
            for part, step in zip(situation.brain.actions[place[0]].consider, candidate.steps, strict=True)
        ]

    def _held(self, place: Place, entrants: Mapping[Place, Entrant]) -> Node:
        graph, (brain, state, view, now, _) = self._graph, self._situation
        action = brain.actions[place[0]]
        if state.manner != CHOSEN or action.hold == 0 or not self._allowed(place):
            return graph.constant(0)
        terms = []
        if action.hold != UNTIL_FINISHED:
            if now is None or state.started_at is None:
                return graph.constant(0)
            terms.append(state.started_at + self._number(action.hold) > now)

        # A precondition ends the hold when it is seen to fail, and a missing one hides the readers after it.
        hidden = any(self._lacks(e.input, place) and not view.is_costly(e.input) for e in action.requires)
        for each in action.requires:
            if self._lacks(each.input, place):
                hidden = True
            elif not (hidden and view.is_costly(each.input)):
                terms.append(self._meets(each, place))

        rank = graph.max(entrants[place].rank, state.rank)
        for (name, _), rival in entrants.items():
            if name != place[0]:
                terms.append(graph.max(rival.rank <= rank, 1.0 - rival.is_in))
        return self._all(terms)

    def _allowed(self, place: Place) -> bool:
        _, state, _, now, options = self._situation
        return options.allows(place[0]) and not state.is_cooling(place[0], now)

    def _meets(self, require: Require, place: Place) -> Node:
        value = self._value(require.input, place)
        if require.above is None and require.below is None:
            return self._graph.max(value < 0.0, value > 0.0)
        terms = [] if require.above is None else [value > require.above]
        return self._all(terms if require.below is None else [*terms, value < require.below])

    def _all(self, terms: Iterable[Node]) -> Node:
        return reduce(self._graph.min, terms, self._graph.constant(1))

    def _moves(self, source: str | Function, place: Place) -> bool:
        return isinstance(source, str) and slot_of(self._situation, source, place) in self._lever.slots

    def _measured(self, source: str | Function, place: Place) -> float:
        among = self._situation.brain.actions[place[0]].targets
        return self._situation.view.measure(source, among, place[1]).value

    def _lacks(self, source: str | Function, place: Place) -> bool:
        return math.isnan(self._measured(source, place))

    def _value(self, source: str | Function, place: Place) -> Node:
        return (
            self._leaf if self._moves(source, place) else self._graph.constant(self._measured(source, place))
        )

    def _number(self, number: Number) -> Node:
        if isinstance(number, str) and number in self._lever.params:
            low, high = param_limits(self._situation.brain)[number]
            return self._graph.min(self._graph.max(self._leaf, low), high)
        return self._graph.constant(self._situation.number(number))


def _entrant(wanted: bool, is_in: Node, rank: Node, counted: Node, priority: int) -> Entrant:
    scale, shape, factors = 1.0, [], [counted]
    while factors:
        node = factors.pop()
        if node.op == "mul":
            factors += node.args
        elif node.op == "constant":
            scale *= node.value
        else:
            shape.append(node.index)
    nodes = {node.index: node for root in (is_in, rank, counted) for node in root.nodes()}
    return Entrant(wanted, is_in, rank, counted, priority, tuple(sorted(shape)), scale, nodes)
