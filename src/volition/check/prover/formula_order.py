"""Compare two formulas by their shape.

Ranges alone never part `x / 2` from `x` near 0, however small the box. Their shapes do.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from volition.formulas.bounds import UNKNOWN, Bounds
from volition.formulas.graph import Node
from volition.formulas.ops import REAL

NodeBounds = Callable[[Node], Bounds]
Powers = list[tuple[Node, float]]

_RISING = ("add", "min", "max", "clamp", "exp", "log", "floor")
_MAX_DEPTH = 24
_ROUNDING = 1.0 + 1e-9


def quotient(a: Node, b: Node) -> Powers:
    """Return `a / b` as a product of powers, without the factors that the two share."""
    powers: dict[int, tuple[Node, float]] = {}
    stack = [(a, 1.0), (b, -1.0)]
    while stack:
        node, power = stack.pop()
        nonnegative = all(arg.bounds[0] >= 0.0 for arg in node.args)
        if nonnegative and node.op == "mul":
            stack += [(arg, power) for arg in node.args]
        elif nonnegative and node.op == "pow" and node.args[1].op == "constant":
            stack.append((node.args[0], power * node.args[1].value))
        else:
            powers[node.index] = (node, powers.get(node.index, (node, 0.0))[1] + power)
    return [(node, power) for node, power in powers.values() if power]


def upper_bound(powers: Powers, bounds: NodeBounds) -> float:
    """Return more than a quotient can be wherever its numerator is above 0."""
    most = _ROUNDING
    for node, power in powers:
        low, high = bounds(node)
        if not low >= 0.0:
            return math.inf
        most *= REAL.pow(high if power > 0 else low, power)
        if not 1e-250 < most < 1e250:
            return math.inf
    return most


class FormulaOrder:
    """Shows that one node is never above another. Every rule holds for floats, so ties count."""

    def __init__(self, bounds: NodeBounds) -> None:
        self._bounds = bounds
        self.known: dict[tuple[int, int], bool] = {}

    def at_most(self, a: Node, b: Node, depth: int = 0) -> bool:
        """Return True if `a <= b` can be shown to hold everywhere."""
        first, second = self._bounds(a), self._bounds(b)
        if UNKNOWN in (first, second):
            return False
        if a is b or first[1] <= second[0]:
            return True
        if first[0] > second[0] or first[1] > second[1] or depth > _MAX_DEPTH:
            return False
        if (key := (a.index, b.index)) not in self.known:
            self.known[key] = any(
                all(self.at_most(low, high, depth + 1) for low, high in way)
                for way in self._sufficient_comparisons(a, b)
            )
        return self.known[key]

    def _sufficient_comparisons(self, a: Node, b: Node) -> list[list[tuple[Node, Node]]]:
        """Return lists of smaller comparisons. If all of one list hold, so does `a <= b`."""
        ways = self._by_arguments(a, b) if a.op == b.op and a.args else []
        ways += [[(each, b)] for each in self._arguments_above(a)] + [
            [(a, each)] for each in self._arguments_below(b)
        ]
        if a.op == "clamp" and self._bounds(b)[0] >= 0.0:
            ways.append([(a.args[0], b)])
        if b.op == "clamp" and self._bounds(a)[1] <= 1.0:
            ways.append([(a, b.args[0])])
        return ways

    def _by_arguments(self, a: Node, b: Node) -> list[list[tuple[Node, Node]]]:
        pairs = list(zip(a.args, b.args, strict=True))
        (p, q), (r, s) = pairs[0], pairs[-1]  # So `a` is `p op r`, and `b` is `q op s`.
        nonnegative = all(self._bounds(each)[0] >= 0.0 for each in (*a.args, *b.args))
        if a.op in _RISING or (a.op == "mul" and nonnegative):
            return [pairs, [(p, s), (r, q)]]
        if a.op == "mul" and p is q:
            low, high = self._bounds(p)
            if low >= 0.0:
                return [[(r, s)]]
            return [[(s, r)]] if high <= 0.0 else []
        if a.op == "sub" or (a.op == "div" and nonnegative):
            return [[(p, q), (s, r)]]
        if a.op == "pow" and nonnegative and r is s:
            return [[(p, q)]]
        if a.op == "pow" and nonnegative and self._bounds(q)[1] <= 1.0:
            return [[(p, q), (s, r)]]
        return [pairs[1:]] if a.op == "where" and p is q else []

    def _arguments_above(self, node: Node) -> list[Node]:
        """Return the arguments that the node cannot exceed."""
        if len(node.args) != 2:
            return []
        p, q = node.args
        bounds = self._bounds
        both = ((p, bounds(q)), (q, bounds(p)))
        if node.op == "mul":
            return [each for each, other in both if bounds(each)[0] >= 0.0 and other[1] <= 1.0]
        if node.op == "add":
            return [each for each, other in both if other[1] <= 0.0]
        if node.op == "pow" and bounds(p)[0] >= 0.0 and bounds(p)[1] <= 1.0 <= bounds(q)[0]:
            return [p]
        return [p, q] if node.op == "min" else []

    def _arguments_below(self, node: Node) -> list[Node]:
        """Return the arguments that the node cannot be less than."""
        if len(node.args) != 2:
            return []
        p, q = node.args
        bounds = self._bounds
        both = ((p, bounds(q)), (q, bounds(p)))
        if node.op == "mul":
            return [each for each, other in both if bounds(each)[0] >= 0.0 and other[0] >= 1.0]
        if node.op == "add":
            return [each for each, other in both if other[0] >= 0.0]
        if node.op == "pow" and bounds(p)[0] >= 0.0 and max(bounds(p)[1], bounds(q)[1]) <= 1.0:
            return [p]
        return [p, q] if node.op == "max" else []
