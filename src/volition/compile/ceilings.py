"""Upper bounds on an action's `raw_score`, with which a back end skips candidates that cannot win.

They only ever decide what to skip: a score that counts is always computed in full. Each bound is a node of a
new graph, so the program's own is left as it is.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from volition.compile.program import ActionProgram, SlotKind
from volition.formulas.bounds import RULES, UNKNOWN, Bounds, span
from volition.formulas.combiners import combine
from volition.formulas.graph import Graph, Node

CELL_COUNT = 16  # A power of two, so that `x * CELL_COUNT` is exact.
CELLS = [(i / CELL_COUNT, min((i + 1) / CELL_COUNT, 1.0)) for i in range(CELL_COUNT + 1)]
"""The range of x that each entry of a mind's ceiling table stands for. The last holds x = 1 alone."""

_MOST_TERMS = 32
"""An action with more gets no tables."""


@dataclass(frozen=True, eq=False)
class CeilingTable:
    """The most that a term counts for, in each cell of one input's x. It is the `value` of a leaf node."""

    input: str
    tops: tuple[float, ...]


class ProductCeiling(NamedTuple):
    """A bound that is `highest` times an entry of each of `shares`, which are all at most 1."""

    highest: float
    shares: tuple[CeilingTable, ...]


class PartialCeilings:
    """Bounds on a score of which some terms have been computed. They share their common nodes."""

    def __init__(self, action: ActionProgram) -> None:
        self._action = action
        self._graph = Graph()

    def given(self, known: Collection[int]) -> Node:
        """Return a bound made of the terms at the positions `known`, with the others at their highest.

        The `value` of each leaf is a node of the program: one of those terms, or the weight.
        """
        action, graph = self._action, self._graph
        terms = [term.value for term in action.terms]
        others = [terms[i].bounds[1] for i in sorted(set(range(len(terms))).difference(known))]
        if math.inf in others:
            return graph.constant(math.inf)
        parts = [*(_stand_in(graph, terms[i]) for i in known), *map(graph.constant, others)]
        return _stand_in(graph, action.weight) * combine(graph, action.combine, parts)


def table_ceiling(action: ActionProgram, cells: Sequence[Bounds], inputs: Container[str]) -> Node:
    """Return a bound made of look-ups, which cost a fraction of computing a curve.

    `cells` are the ranges of x that the entries of a table stand for. Each term that reads the x of one of
    `inputs`, and nothing else but params, gets a table. The `value` of a leaf is a `CeilingTable`, or the
    weight's node.
    """
    unweighted = unweighted_ceiling(action, cells, inputs)
    if unweighted.equals(math.inf):
        return unweighted
    return _stand_in(unweighted.graph, action.weight) * unweighted


def unweighted_ceiling(action: ActionProgram, cells: Sequence[Bounds], inputs: Container[str]) -> Node:
    """Return `table_ceiling` for a weight of 1."""
    graph = Graph()
    terms = [term.value for term in action.terms]
    if any(term.bounds == UNKNOWN or term.bounds[0] < 0.0 for term in terms):
        return graph.constant(math.inf)
    worth_tables = 1 < len(terms) <= _MOST_TERMS  # With one term, a look-up saves too little.
    tops = [
        _look_up(graph, term, cells, inputs) if worth_tables else graph.constant(term.bounds[1])
        for term in terms
    ]
    return _folded(combine(graph, action.combine, tops))


def as_product(ceiling: Node) -> ProductCeiling:
    """Return a product that is never below a finite bound from `table_ceiling`."""
    highest, table = ceiling.bounds[1], ceiling.value
    if isinstance(table, CeilingTable) and highest > 0.0:
        return ProductCeiling(highest, (_mapped(table, lambda top: top / highest),))
    if ceiling.op == "mul":
        return _product(map(as_product, ceiling.args))
    if ceiling.op in ("div", "pow") and ceiling.args[1].op == "constant":
        inner, number = as_product(ceiling.args[0]), ceiling.args[1].value
        return (
            _power(inner, number) if ceiling.op == "pow" else inner._replace(highest=inner.highest / number)
        )
    if ceiling.op == "min":  # The least of some numbers is at most their geometric mean.
        operands = _operands(ceiling)
        return _power(_product(map(as_product, operands)), 1.0 / len(operands))
    if ceiling.op == "add":  # A sum s is at most m * exp(s / m - 1), and close to it near m.
        m = 0.8 * highest  # About what a winner scores.
        tables = [each.value for each in _operands(ceiling) if isinstance(each.value, CeilingTable)]
        shares = [_mapped(each, partial(_share_of_sum, max(each.tops), m)) for each in tables]
        return ProductCeiling(m * math.exp(highest / m - 1.0), tuple(shares))
    return ProductCeiling(highest, ())


def _operands(node: Node) -> list[Node]:
    """Return a, b and c of `op(op(a, b), c)`."""
    return [each for arg in node.args for each in (_operands(arg) if arg.op == node.op else [arg])]


def _product(factors: Iterable[ProductCeiling]) -> ProductCeiling:
    highests, shares = zip(*factors, strict=True)
    return ProductCeiling(math.prod(highests), sum(shares, ()))


def _power(base: ProductCeiling, exponent: float) -> ProductCeiling:
    shares = tuple(_mapped(table, lambda share: share**exponent) for table in base.shares)
    return ProductCeiling(base.highest**exponent, shares)


def _share_of_sum(highest: float, m: float, top: float) -> float:
    return math.exp((top - highest) / m)


def _mapped(table: CeilingTable, function: Callable[[float], float]) -> CeilingTable:
    return CeilingTable(table.input, tuple(map(function, table.tops)))


def _stand_in(graph: Graph, node: Node) -> Node:
    return graph.constant(node.value) if node.op == "constant" else graph.leaf(node, node.bounds)


def _look_up(graph: Graph, term: Node, cells: Sequence[Bounds], inputs: Container[str]) -> Node:
    nodes = term.nodes()
    slots = [node.value for node in nodes if node.op == "leaf" and node.value.kind is not SlotKind.PARAM]
    names = {slot.name for slot in slots}
    if len(names) != 1 or any(slot.kind is not SlotKind.X or slot.name not in inputs for slot in slots):
        return graph.constant(term.bounds[1])
    # An inverted x is 1 - x to within rounding, so it is looked up in the cell of x itself.
    mirrored = [(max(1.0 - high - 1e-15, 0.0), min(1.0 - low + 1e-15, 1.0)) for low, high in cells]
    by_leaf = {slot: mirrored if slot.inverted else cells for slot in slots}
    return _table_leaf(graph, names.pop(), _highest(nodes, by_leaf, len(cells)))


def _folded(root: Node) -> Node:
    """Return the same bound, with what the combiner does to one term alone done in that term's table."""
    nodes = root.nodes()
    leaves = [node for node in nodes if node.op == "leaf"]
    if not leaves or not root.args:
        return root
    if len(leaves) > 1:
        return root.graph.apply(root.op, *map(_folded, root.args))
    table = leaves[0].value
    tops = [(top, top) for top in table.tops]
    return _table_leaf(root.graph, table.input, _highest(nodes, {table: tops}, len(tops)))


def _table_leaf(graph: Graph, name: str, tops: tuple[float, ...]) -> Node:
    return graph.leaf(CeilingTable(name, tops), span(*tops))


def _highest(nodes: Sequence[Node], by_leaf: Mapping[Any, Sequence[Bounds]], count: int) -> tuple[float, ...]:
    """Return the most that the last node can be, in each of `count` cases of some leaves' ranges."""
    ranges: dict[int, Sequence[Bounds]] = {}
    for node in nodes:
        if node.args:
            ranges[node.index] = list(map(RULES[node.op], *[ranges[arg.index] for arg in node.args]))
        else:
            ranges[node.index] = by_leaf.get(node.value) or [node.bounds] * count
    root = nodes[-1]
    return tuple(min(high, root.bounds[1]) for _, high in ranges[root.index])
