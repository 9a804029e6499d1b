"""Copy a program's nodes into a graph of one variable: an input of the game, or the time to wait."""

from __future__ import annotations

import math
import sys
from functools import partial

from volition.compile.evaluation import Evaluation
from volition.compile.lowering import lower
from volition.compile.program import Fold, Slot, SlotKind
from volition.decide.situation import Place, Situation
from volition.decide.slot_values import SlotValues
from volition.explain.input_overrides import OverriddenView, VariedInput, address_of
from volition.formulas.bounds import Bounds
from volition.formulas.graph import Graph, Node
from volition.formulas.ops import normalise
from volition.model.brain_definition import game_inputs

VARIED = "varied"
"""The key of the graph's only leaf."""


class VariedGraph:
    """The variable lies `within` a range. It is the input `varied`, or else the seconds from now."""

    def __init__(self, situation: Situation, varied: VariedInput | None, within: Bounds) -> None:
        if varied is not None:  # It stands at some number, so that it no longer counts as missing.
            situation = situation._replace(view=OverriddenView(situation, varied, within[0]))
        on_demand = frozenset(filter(situation.view.is_on_demand, game_inputs(situation.brain)))
        self.situation = situation
        self.program = lower(situation.brain, on_demand)
        self.graph = Graph()
        self.running = situation.locate(situation.state.action, situation.state.target)
        self._favoured = situation.favoured(self.running)
        self._varied = varied
        self._leaf = self.graph.leaf(VARIED, within)
        self._folds: dict[str, Node | float] = {}

    def evaluation(self, place: Place) -> Evaluation:
        """Return an evaluation of one candidate in which the slots that the variable moves are nodes."""
        fixed = SlotValues(self.situation, place, self._favoured)
        among, row = self.situation.brain.actions[place[0]].targets, place[1]

        def read(slot: Slot) -> Node | float:
            if slot.kind is SlotKind.NOW and self._varied is None:
                return fixed(slot) + self._leaf
            if slot.kind is SlotKind.X and self._is_varied(slot.name, among, row):
                return normalise(self.graph, self._leaf, *fixed.range_of(slot.name), slot.inverted)
            if slot.kind in (SlotKind.VALUE, SlotKind.PARAM, SlotKind.FOLD):
                return self._value(slot, among, row)
            return fixed(slot)

        return Evaluation(read, self._apply)

    def _value(self, slot: Slot, among: str | None, row: int) -> Node | float:
        """Return an input, a param or a fold, as the target at `row` of the list `among` has it."""
        if slot.kind is SlotKind.FOLD:
            return self._fold(slot.name)
        if slot.kind is SlotKind.VALUE:
            if self._is_varied(slot.name, among, row):
                return self._leaf
            return self.situation.view.measure(slot.name, among, row).value
        if self._varied is not None and slot.name in self._varied.params:
            low, high = self.program.params[slot.name]
            return self.graph.min(self.graph.max(self._leaf, low), high)
        return self.situation.number(slot.name)

    def _fold(self, fold: Fold) -> Node | float:
        def read(row: int, so_far: Node | float, slot: Slot) -> Node | float:
            return so_far if slot.kind is SlotKind.SO_FAR else self._value(slot, fold.targets, row)

        if fold.name not in self._folds:
            result: Node | float = fold.start
            for row in range(len(self.situation.view.targets(fold.targets))):
                result = Evaluation(partial(read, row, result), self._apply)(fold.step)
            self._folds[fold.name] = result
        return self._folds[fold.name]

    def _is_varied(self, source: object, among: str | None, row: int) -> bool:
        if self._varied is None or not isinstance(source, str):
            return False
        return address_of(self.situation, source, among, row) in self._varied.addresses

    def _apply(self, op: str, *arguments: Node | float) -> Node:
        """Do an operation. Bounds settle no comparison with NaN or infinity, so those are restated."""
        graph = self.graph
        if op not in ("lt", "le"):
            return graph.apply(op, *arguments)
        a, b = map(graph.node, arguments)
        if any(each.op == "constant" and math.isnan(each.value) for each in (a, b)):
            return graph.constant(0.0)
        if op == "le" and a is b:  # The test for NaN, which `min` passes on from its second argument.
            return graph.min(1.0, abs(a)) <= 1.0
        if op == "lt" and b.equals(math.inf):
            return a <= sys.float_info.max
        return graph.apply(op, a, b)
