"""Run a formula on stand-ins to record it as a graph, from which a back end writes code.

The graph folds constants, shares equal nodes, and drops what ranges prove needless.
It never reorders arithmetic, so code written from it computes what `RealOps` computes.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Container, Hashable, Iterable, Mapping
from typing import Any, NoReturn

from volition.formulas.bounds import FALSE, RULES, TRUE, UNKNOWN, Bounds, span
from volition.formulas.ops import REAL

REAL_OPERATIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "lt", "le")},
    **{
        name: getattr(REAL, name)
        for name in ("div", "exp", "log", "pow", "abs", "floor", "min", "max", "clamp", "where")
    },
}


def _binary(op: str, *, swapped: bool = False) -> Callable[[Node, Node | float], Node]:
    def method(self: Node, other: Node | float, /) -> Node:
        return self.graph.apply(op, other, self) if swapped else self.graph.apply(op, self, other)

    return method


class Node:
    """One value in a graph: a `"constant"`, a `"leaf"` that the back end supplies, or an operation."""

    __slots__ = ("args", "bounds", "graph", "index", "op", "uses", "value")

    def __init__(self, graph: Graph, op: str, args: tuple[Node, ...], bounds: Bounds, value: Any) -> None:
        self.graph = graph
        self.op = op
        self.args = args
        self.bounds = bounds
        self.value = value  # A constant's number, or a leaf's key.
        self.index = len(graph.nodes)  # Above the index of every argument.
        self.uses = 0

    __add__, __radd__ = _binary("add"), _binary("add", swapped=True)
    __sub__, __rsub__ = _binary("sub"), _binary("sub", swapped=True)
    __mul__, __rmul__ = _binary("mul"), _binary("mul", swapped=True)
    __truediv__, __rtruediv__ = _binary("div"), _binary("div", swapped=True)
    __pow__, __rpow__ = _binary("pow"), _binary("pow", swapped=True)
    __lt__, __gt__ = _binary("lt"), _binary("lt", swapped=True)
    __le__, __ge__ = _binary("le"), _binary("le", swapped=True)

    def __neg__(self) -> Node:
        return self.graph.apply("neg", self)

    def __abs__(self) -> Node:
        return self.graph.apply("abs", self)

    def __bool__(self) -> NoReturn:
        raise TypeError("a formula cannot branch. Use ops.where, ops.min or ops.max")

    def __float__(self) -> NoReturn:
        raise TypeError("a formula cannot call math functions. Use ops.exp, ops.log or ops.pow")

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError("a formula cannot test equality. Use <, <=, > or >=")

    __hash__ = object.__hash__

    def nodes(self) -> list[Node]:
        """Return all that this is computed from, each after its arguments, and then itself."""
        return nodes_under([self])

    def equals(self, number: float) -> bool:
        """Return whether this is the constant `number`."""
        return self.op == "constant" and self.value == number


class Graph:
    """The tracing `Ops`."""

    def __init__(self) -> None:
        self.nodes: dict[Hashable, Node] = {}
        self._narrowed: dict[tuple[int, int, Bounds], Bounds] = {}

    def constant(self, value: float, /) -> Node:
        value = float(value)
        key = (value, math.copysign(1.0, value))
        node = self.nodes.get(key)
        if node is None:
            node = self.nodes[key] = Node(self, "constant", (), span(value), value)
        return node

    def leaf(self, key: Hashable, bounds: Bounds = UNKNOWN) -> Node:
        """A value that is known only when the code runs."""
        if ("leaf", key) not in self.nodes:
            self.nodes["leaf", key] = Node(self, "leaf", (), span(*bounds), key)
        return self.nodes["leaf", key]

    def node(self, value: Node | float) -> Node:
        return value if isinstance(value, Node) else self.constant(value)

    def apply(self, op: str, *values: Node | float) -> Node:
        args = tuple(map(self.node, values))
        key = (op, *[arg.index for arg in args])
        if (node := self.nodes.get(key)) is not None:
            return node
        if all(arg.op == "constant" for arg in args):
            return self.constant(REAL_OPERATIONS[op](*[arg.value for arg in args]))
        if (node := _shortcut(op, *args)) is not None:
            return node
        bounds = self._where_bounds(*args) if op == "where" else RULES[op](*[arg.bounds for arg in args])
        if bounds[0] == bounds[1]:
            return self.constant(bounds[0] + 0.0)
        for arg in args:
            arg.uses += 1
        node = self.nodes[key] = Node(self, op, args, bounds, None)
        return node

    def exp(self, a: Node | float, /) -> Node:
        return self.apply("exp", a)

    def log(self, a: Node | float, /) -> Node:
        return self.apply("log", a)

    def pow(self, a: Node | float, b: Node | float, /) -> Node:
        return self.apply("pow", a, b)

    def abs(self, a: Node | float, /) -> Node:
        return self.apply("abs", a)

    def floor(self, a: Node | float, /) -> Node:
        return self.apply("floor", a)

    def min(self, a: Node | float, b: Node | float, /) -> Node:
        return self.apply("min", a, b)

    def max(self, a: Node | float, b: Node | float, /) -> Node:
        return self.apply("max", a, b)

    def clamp(self, a: Node | float, /) -> Node:
        return self.apply("clamp", a)

    def where(self, condition: Any, a: Node | float, b: Node | float, /) -> Node:
        return self.apply("where", condition, a, b)

    def _where_bounds(self, condition: Node, a: Node, b: Node) -> Bounds:
        if _is_cut(condition) and condition.args[0].bounds != UNKNOWN:
            x = condition.args[0]
            return self._split(condition, a, b, x, x.bounds)
        return span(*a.bounds, *b.bounds)

    def _split(self, condition: Node, a: Node, b: Node, x: Node, within: Bounds) -> Bounds:
        """Return the range of `where(x < cut, a, b)`, each side taken only over the `x` that reach it."""
        cut, (low, high) = condition.args[1].value, within
        ends: list[float] = []
        if low <= cut:
            ends += self._given(a, x, (low, min(high, cut)))
        if high >= cut:
            ends += self._given(b, x, (max(low, cut), high))
        return span(*ends)

    def _given(self, node: Node, x: Node, within: Bounds, depth: int = 0) -> Bounds:
        """The range of `node` while `x` stays within a narrower one than its own."""
        if node is x:
            return within
        if node.index < x.index or not node.args or depth > 12:
            return node.bounds
        key = (node.index, x.index, within)
        if key not in self._narrowed:
            first = node.args[0]
            if node.op == "where" and _is_cut(first) and first.args[0] is x:
                bounds = self._split(first, node.args[1], node.args[2], x, within)
            else:
                bounds = RULES[node.op](*[self._given(arg, x, within, depth + 1) for arg in node.args])
            self._narrowed[key] = bounds
        return self._narrowed[key]


def nodes_under(roots: Iterable[Node]) -> list[Node]:
    """Return some nodes of one graph and all that they are computed from, each after its arguments."""
    found, stack = {}, list(roots)
    while stack:
        node = stack.pop()
        if node.index not in found:
            found[node.index] = node
            stack += node.args
    return [found[index] for index in sorted(found)]


def shared_operations(one: Node, other: Node, known: Container[Node]) -> list[Node]:
    """Return the operations that are under both nodes and under no `known` one, each after its arguments.

    A back end computes these before it branches, so that it does not write them twice.
    """

    def operations_under(root: Node) -> dict[int, Node]:
        found, stack = {}, [root]
        while stack:
            node = stack.pop()
            if node.args and node.index not in found and node not in known:
                found[node.index] = node
                stack += node.args
        return found

    first, second = operations_under(one), operations_under(other)
    return [first[index] for index in sorted(first.keys() & second.keys())]


def live_nodes(roots: Iterable[Node], bounds: Mapping[int, Bounds]) -> list[Node]:
    """Return `nodes_under(roots)` without the sides of a `where` that these ranges rule out."""
    found, stack = {}, list(roots)
    while stack:
        node = stack.pop()
        if node.index not in found:
            found[node.index] = node
            test = bounds.get(node.args[0].index) if node.op == "where" else None
            if test in (TRUE, FALSE):
                stack += (node.args[0], node.args[1 if test == TRUE else 2])
            else:
                stack += node.args
    return [found[index] for index in sorted(found)]


def bounds_over(nodes: Iterable[Node], leaves: Mapping[Hashable, Bounds]) -> dict[int, Bounds]:
    """Return each node's range by its index, while some leaves stay in narrower ranges.

    Arguments come first. One that is left out keeps its own range.
    """
    found: dict[int, Bounds] = {}
    for node in nodes:
        if node.args:
            low, high = RULES[node.op](*[found.get(arg.index, arg.bounds) for arg in node.args])
            found[node.index] = (max(low, node.bounds[0]), min(high, node.bounds[1]))
        else:
            found[node.index] = leaves.get(node.value, node.bounds) if node.op == "leaf" else node.bounds
    return found


def _is_cut(condition: Node) -> bool:
    if condition.op not in ("lt", "le"):
        return False
    return condition.args[1].op == "constant" and condition.args[1].bounds != UNKNOWN


def _shortcut(op: str, a: Node, *rest: Node) -> Node | None:
    """Return the argument that the operation is sure to give back, if there is one."""
    if op == "where":
        if a.op == "constant":
            return rest[0] if a.value else rest[1]
        return rest[0] if rest[0] is rest[1] else None
    if not rest:
        inside = a.bounds[0] >= 0.0 and (op == "abs" or (op == "clamp" and a.bounds[1] <= 1.0))
        return a if inside else None
    b = rest[0]
    if op in ("min", "max"):
        if UNKNOWN in (a.bounds, b.bounds):
            return None
        for low, high in ((a, b), (b, a)):
            if low.bounds[1] <= high.bounds[0]:
                return low if op == "min" else high
    elif (op in ("add", "sub") and b.equals(0.0)) or (op in ("mul", "div", "pow") and b.equals(1.0)):
        return a
    elif (op == "add" and a.equals(0.0)) or (op == "mul" and a.equals(1.0)):
        return b
    return None
