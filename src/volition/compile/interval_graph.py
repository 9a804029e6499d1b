"""Turn a formula graph into one that computes the ends of its range, from the ends of its leaves' ranges.

`formulas.bounds` works a range out for given numbers. This writes the working down as nodes, so that it can
be compiled, and run nearly as fast as the formula itself. Where each leaf's ends are equal, both ends of a
node that can be bounded are its exact value.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product
from typing import NamedTuple

from volition.formulas.bounds import UNKNOWN
from volition.formulas.graph import Graph, Node, nodes_under

_LEAST_DIVISOR = 1e-30


class NodeInterval(NamedTuple):
    """The ends of a value that is never NaN, though it may be infinite. None stands for any value at all."""

    low: Node
    high: Node

    @property
    def is_finite(self) -> bool:
        return UNKNOWN not in (self.low.bounds, self.high.bounds)

    @property
    def least(self) -> float:
        """What `low` is never below, whatever the leaves are."""
        return self.low.bounds[0]

    @property
    def is_never_zero(self) -> bool:
        return self.least > 0.0 or self.high.bounds[1] < 0.0


def intervals_of(
    roots: Sequence[Node], graph: Graph, of_leaf: Callable[[Node], NodeInterval | None]
) -> list[NodeInterval | None]:
    """Return each root's interval, as nodes of `graph`. `of_leaf` gives those of the leaves."""
    found: dict[int, NodeInterval | None] = {}
    provisos: dict[int, Node] = {}  # The truth on which a node's interval rests, if it does not always hold.
    for node in nodes_under(roots):
        truths = [provisos[arg.index] for arg in node.args if arg.index in provisos]
        if node.op == "leaf":
            interval = of_leaf(node)
        elif node.op == "constant":
            interval = None if math.isnan(node.value) else _between(graph, node.value, node.value)
        else:
            args = [found[arg.index] for arg in node.args]
            interval = _operation(graph, node, args)
            if interval is None and (provisional := _provisional(graph, node.op, args)):
                interval = provisional[0]
                truths.append(provisional[1])
        if interval is not None and truths:
            proviso = reduce(graph.min, truths)
            if node.bounds == UNKNOWN:
                provisos[node.index] = proviso
            else:
                interval = _either(graph, proviso, interval, _between(graph, *node.bounds))
        found[node.index] = _narrowed(graph, interval, node)
    return [None if root.index in provisos else found[root.index] for root in roots]


def _provisional(
    graph: Graph, op: str, args: Sequence[NodeInterval | None]
) -> tuple[NodeInterval, Node] | None:
    """Return an interval that holds only while an argument stays clear of 0, and the truth that it does.

    A curve whose numbers are params needs this, since other values of theirs would divide by 0.
    """
    finite = [arg for arg in args if arg is not None and arg.is_finite]
    if op not in ("div", "pow") or len(finite) < 2:
        return None
    a, b = finite
    if op == "pow":
        base = NodeInterval(*(graph.max(end, 0.0) for end in a))
        power = _power(graph, base, b)
        return None if power is None else (power, graph.apply("le", graph.constant(0.0), a.low))
    above, below = graph.constant(_LEAST_DIVISOR), graph.constant(-_LEAST_DIVISOR)
    by_positive = _at_corners(graph, op, a, NodeInterval(*(graph.max(end, above) for end in b)))
    by_negative = _at_corners(graph, op, a, NodeInterval(*(graph.min(end, below) for end in b)))
    is_positive, is_negative = graph.apply("le", above, b.low), graph.apply("le", b.high, below)
    return _either(graph, is_positive, by_positive, by_negative), graph.max(is_positive, is_negative)


def _either(graph: Graph, truth: Node, yes: NodeInterval, no: NodeInterval) -> NodeInterval:
    return NodeInterval(graph.where(truth, yes.low, no.low), graph.where(truth, yes.high, no.high))


def _between(graph: Graph, low: float, high: float) -> NodeInterval:
    return NodeInterval(graph.constant(low), graph.constant(high))


def _narrowed(graph: Graph, interval: NodeInterval | None, node: Node) -> NodeInterval | None:
    """Return the part of an interval that lies in the range which the node always has."""
    if node.bounds == UNKNOWN:
        return interval
    low, high = node.bounds
    if interval is None:
        return _between(graph, low, high)
    return NodeInterval(*(graph.min(graph.max(end, low), high) for end in interval))


def _operation(graph: Graph, node: Node, args: Sequence[NodeInterval | None]) -> NodeInterval | None:
    if node.op == "where":
        return _where(graph, *args)
    known = [arg for arg in args if arg is not None]
    if len(known) < len(args):
        return None
    if node.op == "le" and node.args[0] is node.args[1]:  # A test that it is not NaN.
        return _between(graph, 1.0, 1.0)
    return _unary(graph, node.op, *known) if len(known) == 1 else _binary(graph, node.op, *known)


def _rising(graph: Graph, op: str, *args: NodeInterval) -> NodeInterval:
    """Return the interval of an operation that never falls as an argument rises."""
    return NodeInterval(*(graph.apply(op, *ends) for ends in zip(*args, strict=True)))


def _reversed(interval: NodeInterval) -> NodeInterval:
    return NodeInterval(interval.high, interval.low)


def _unary(graph: Graph, op: str, a: NodeInterval) -> NodeInterval | None:
    if op in ("exp", "floor", "clamp") or (op == "log" and a.least >= 0.0):
        return _rising(graph, op, a)
    if op == "neg":
        return _rising(graph, op, _reversed(a))
    return _size(graph, a) if op == "abs" else None


def _size(graph: Graph, a: NodeInterval) -> NodeInterval:
    return NodeInterval(graph.max(graph.max(a.low, -a.high), 0.0), graph.max(-a.low, a.high))


def _binary(graph: Graph, op: str, a: NodeInterval, b: NodeInterval) -> NodeInterval | None:
    if op in ("lt", "le"):
        if a.is_finite and b.low.equals(math.inf):
            return _between(graph, 1.0, 1.0)
        return _rising(graph, op, _reversed(a), b)
    if op in ("min", "max"):
        return _rising(graph, op, a, b)
    if op in ("add", "sub") and (a.is_finite or b.is_finite):
        return _rising(graph, op, a, b if op == "add" else _reversed(b))
    if op == "mul" and (a.is_finite or b.is_never_zero) and (b.is_finite or a.is_never_zero):
        return _rising(graph, op, a, b) if min(a.least, b.least) >= 0.0 else _at_corners(graph, op, a, b)
    if op == "div" and b.is_finite and b.is_never_zero:
        is_by_number = b.low is b.high and b.least > 0.0
        return _rising(graph, op, a, b) if is_by_number else _at_corners(graph, op, a, b)
    return _power(graph, a, b) if op == "pow" and a.is_finite and b.is_finite else None


def _power(graph: Graph, base: NodeInterval, exponent: NodeInterval) -> NodeInterval | None:
    if exponent.low is exponent.high and exponent.least > 0.0:
        if base.least >= 0.0:
            return _rising(graph, "pow", base, exponent)
        if exponent.low.op == "constant" and exponent.least % 1.0 == 0.0:
            return _rising(graph, "pow", base if exponent.least % 2.0 else _size(graph, base), exponent)
    if base.least > 0.0 or (base.least == 0.0 and exponent.least > 0.0):
        return _at_corners(graph, "pow", base, exponent)
    return None


def _at_corners(graph: Graph, op: str, a: NodeInterval, b: NodeInterval) -> NodeInterval:
    """Return the interval of an operation that only rises, or only falls, while one argument is held."""
    corners = list({id(node): node for node in (graph.apply(op, *ends) for ends in product(a, b))}.values())
    return NodeInterval(reduce(graph.min, corners), reduce(graph.max, corners))


def _where(
    graph: Graph, condition: NodeInterval | None, yes: NodeInterval | None, no: NodeInterval | None
) -> NodeInterval | None:
    surely, possibly = _between(graph, 0.0, 1.0) if condition is None or condition.least < 0.0 else condition
    if surely.bounds[0] > 0.0:
        return yes
    if possibly.equals(0.0):
        return no
    if yes is None or no is None:
        return None
    low = graph.where(surely, yes.low, graph.where(possibly, graph.min(yes.low, no.low), no.low))
    high = graph.where(surely, yes.high, graph.where(possibly, graph.max(yes.high, no.high), no.high))
    return NodeInterval(low, high)
