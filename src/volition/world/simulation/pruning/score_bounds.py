"""Bound what a free agent's candidates count for, while its inputs and an offer's lie within ranges.

The bounds are the brain's program, evaluated over intervals, so they repeat no rule of the brain. A slot that
is not known here may hold anything, which only makes a bound wider.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from volition.backends.python.python_expressions import FunctionWriter
from volition.compile.evaluation import Evaluation
from volition.compile.interval_graph import NodeInterval, intervals_of
from volition.compile.program import ActionProgram, Slot, SlotKind
from volition.formulas.bounds import UNIT, UNKNOWN, Bounds
from volition.formulas.graph import Graph, Node, nodes_under
from volition.formulas.ops import normalise
from volition.model.inputs import Input
from volition.model.memory_inputs import Cell
from volition.world.definition.adverts import list_of

HUGE = 1e30
"""Inputs and params are taken to lie within this of 0, so that sums and products of them are numbers."""

RankAndScore = tuple[float, float]
"""A candidate's rank, and then what it counts for. The selection prefers the greater."""

Bound = Callable[[Any, Any, Any, Any, Any, Any], RankAndScore]
"""Takes the low and the high ends of the variables, the params, the low and the high ends of an offer's
inputs, and what the mind recalls of the candidate: whether it is favoured, and then its target's cells.
"""

_NOT_RUNNING = (SlotKind.RUNNING, SlotKind.RUNNING_ACTION, SlotKind.RUNNING_TARGET)


class Irregular(NamedTuple):
    """The inputs that are missing, and those whose values came with a range of their own."""

    missing: frozenset[str] = frozenset()
    rescaled: frozenset[str] = frozenset()


class BoundLayout(NamedTuple):
    """Where a `Bound` finds each slot among its arguments."""

    inputs: Mapping[str, Input]
    variables: Mapping[Slot, tuple[int, Bounds]]
    """Each one's position, and the range that it never leaves. An input is there as its `VALUE`."""
    params: Mapping[str, tuple[int, Bounds]]
    target_cells: Sequence[Cell]
    offer_inputs: Mapping[str, Bounds]


class _BoundArgument(NamedTuple):
    """An item of an argument of a `Bound`. It is the `value` of a leaf."""

    name: str
    key: int | str


_compiled: WeakKeyDictionary[ActionProgram, dict[Hashable, Bound]] = WeakKeyDictionary()
"""The bounds of every action that is still in use, so that a world compiles only what is new."""


def bound_of(action: ActionProgram, layout: BoundLayout, irregular: Irregular, *, is_upper: bool) -> Bound:
    """Return the function that gives the most, or the least, that a candidate of this action stands at."""
    ranges = tuple((layout.inputs[name].low, layout.inputs[name].high) for name in action.sources)
    tables = (tuple(table.items()) for table in (layout.variables, layout.params, layout.offer_inputs))
    key = (is_upper, irregular, ranges, tuple(layout.target_cells), *tables)
    known = _compiled.setdefault(action, {})
    if key not in known:
        known[key] = _compile(action, layout, irregular, is_upper)
    return known[key]


def _compile(action: ActionProgram, layout: BoundLayout, irregular: Irregular, is_upper: bool) -> Bound:
    binding = _SlotBinding(action, layout, irregular)
    evaluation = Evaluation(binding.node_for, binding.graph.apply)
    roots = [binding.graph.node(evaluation(node)) for node in (action.rank, action.counted)]
    graph = Graph()

    def of_leaf(leaf: Node) -> NodeInterval | None:
        if isinstance(leaf.value, Slot):
            return None
        return NodeInterval(*(graph.leaf(end, leaf.bounds) for end in leaf.value))

    unbounded = NodeInterval(graph.constant(-math.inf), graph.constant(math.inf))
    intervals = [each or unbounded for each in intervals_of(roots, graph, of_leaf)]
    ends = [each.high if is_upper else each.low for each in intervals]
    writer = _BoundWriter("lows, highs, params, low_offer, high_offer, recalled")
    for node in nodes_under(ends):  # In order, so that no node is written once in each side of a branch.
        writer.variable(node)
    writer.line(f"return {', '.join(map(writer.variable, ends))}")
    return writer.compiled()


class _BoundWriter(FunctionWriter):
    def read_leaf(self, leaf: Node) -> str:
        name, key = leaf.value
        return f"{name}[{key if isinstance(key, int) else self.constant(key)}]"


class _SlotBinding:
    """Gives each slot a node. A leaf's `value` is the arguments for its ends, or an unknown slot."""

    def __init__(self, action: ActionProgram, layout: BoundLayout, irregular: Irregular) -> None:
        self.graph = Graph()
        self._layout, self._irregular = layout, irregular
        self._is_offer = action.targets == list_of(action.name)
        self._own_bounds = {
            node.value: node.bounds for node in action.counted.graph.nodes.values() if node.op == "leaf"
        }

    def node_for(self, slot: Slot) -> Node:
        kind, name, inverted = slot
        layout, graph = self._layout, self.graph
        if kind is SlotKind.VALUE:
            return self._value(name)
        if kind is SlotKind.X and name not in self._irregular.rescaled:
            declared = layout.inputs[name]
            return normalise(graph, self._value(name), declared.low, declared.high, inverted)
        if kind is SlotKind.PRESENT and not self._irregular.missing.isdisjoint(name):
            return graph.constant(0.0)
        if kind is SlotKind.PRESENT and all(map(self._is_supplied, name)):
            return graph.constant(1.0)
        if kind is SlotKind.PARAM:
            return self._leaf("params", "params", *layout.params[name])
        if kind in _NOT_RUNNING:
            return graph.constant(0.0)
        if kind is SlotKind.FAVOURED:
            return self._leaf("recalled", "recalled", 0, UNIT)
        if kind is SlotKind.TARGET_CELL and self._is_offer and name in layout.target_cells:
            position = 1 + layout.target_cells.index(name)
            return self._leaf("recalled", "recalled", position, self._own_bounds[slot])
        if slot in layout.variables:
            return self._leaf("lows", "highs", *layout.variables[slot])
        return graph.leaf(slot, self._own_bounds[slot])

    def _is_supplied(self, name: str) -> bool:
        is_of_offer = self._is_offer and name in self._layout.offer_inputs
        return is_of_offer or Slot(SlotKind.VALUE, name) in self._layout.variables

    def _value(self, name: str) -> Node:
        slot = Slot(SlotKind.VALUE, name)
        if name in self._irregular.missing:
            return self.graph.constant(math.nan)
        if slot in self._layout.variables:
            return self._leaf("lows", "highs", *self._layout.variables[slot])
        if self._is_supplied(name):
            return self._leaf("low_offer", "high_offer", name, self._layout.offer_inputs[name])
        return self.graph.leaf(slot, UNKNOWN)

    def _leaf(self, low: str, high: str, key: int | str, bounds: Bounds) -> Node:
        return self.graph.leaf((_BoundArgument(low, key), _BoundArgument(high, key)), bounds)
