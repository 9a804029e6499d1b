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
_DEEPEST = 24
_ROUNDING = 1.0 + 1e-9


def quotient(a: Node, b: Node) -> Powers:
    """`a / b` as a product of powers, without the factors that the two share."""
    powers: dict[int, tuple[Node, float]] = {}
    stack = [(a, 1.0), (b, -1.0)]
    while stack:
        node, power = stack.pop()
        plain = all(arg.bounds[0] >= 0.0 for arg in node.args)
        if plain and node.op == "mul":
            stack += [(arg, power) for arg in node.args]
        elif plain and node.op == "pow" and node.args[1].op == "constant":
            stack.append((node.args[0], power * node.args[1].value))
        else:
            powers[node.index] = (node, powers.get(node.index, (node, 0.0))[1] + power)
    return [(node, power) for node, power in powers.values() if power]


def greatest(powers: Powers, of: NodeBounds) -> float:
    """More than a quotient can be wherever its numerator is above 0."""
    most = _ROUNDING
    for node, power in powers:
        low, high = of(node)
        if not low >= 0.0:
            return math.inf
        most *= REAL.pow(high if power > 0 else low, power)
        if not 1e-250 < most < 1e250:
            return math.inf
    return most


class FormulaOrder:
    """Shows that one node is never above another. Every rule holds for floats, so ties count."""

    def __init__(self, of: NodeBounds) -> None:
        self._of = of
        self.known: dict[tuple[int, int], bool] = {}

    def at_most(self, a: Node, b: Node, depth: int = 0) -> bool:
        first, second = self._of(a), self._of(b)
        if UNKNOWN in (first, second):
            return False
        if a is b or first[1] <= second[0]:
            return True
        if first[0] > second[0] or first[1] > second[1] or depth > _DEEPEST:
            return False
        if (key := (a.index, b.index)) not in self.known:
            self.known[key] = any(
                all(self.at_most(low, high, depth + 1) for low, high in way) for way in self._ways(a, b)
            )
        return self.known[key]

    def _ways(self, a: Node, b: Node) -> list[list[tuple[Node, Node]]]:
        """Each way is some smaller comparisons that together would settle this one."""
        ways = self._alike(a, b) if a.op == b.op and a.args else []
        ways += [[(each, b)] for each in self._above(a)] + [[(a, each)] for each in self._below(b)]
        if a.op == "clamp" and self._of(b)[0] >= 0.0:
            ways.append([(a.args[0], b)])
        if b.op == "clamp" and self._of(a)[1] <= 1.0:
            ways.append([(a, b.args[0])])
        return ways

    def _alike(self, a: Node, b: Node) -> list[list[tuple[Node, Node]]]:
        pairs = list(zip(a.args, b.args, strict=True))
        (p, q), (r, s) = pairs[0], pairs[-1]
        positive = all(self._of(each)[0] >= 0.0 for each in (*a.args, *b.args))
        if a.op in _RISING or (a.op == "mul" and positive):
            return [pairs, [(p, s), (r, q)]]
        if a.op == "mul" and p is q:
            return [[(r, s)]] if self._of(p)[0] >= 0.0 else [[(s, r)]] if self._of(p)[1] <= 0.0 else []
        if a.op == "sub" or (a.op == "div" and positive):
            return [[(p, q), (s, r)]]
        if a.op == "pow" and positive and r is s:
            return [[(p, q)]]
        if a.op == "pow" and positive and self._of(q)[1] <= 1.0:
            return [[(p, q), (s, r)]]
        return [pairs[1:]] if a.op == "where" and p is q else []

    def _above(self, node: Node) -> list[Node]:
        """The arguments that it cannot exceed."""
        if len(node.args) != 2:
            return []
        (p, q), of = node.args, self._of
        both = ((p, of(q)), (q, of(p)))
        if node.op == "mul":
            return [each for each, other in both if of(each)[0] >= 0.0 and other[1] <= 1.0]
        if node.op == "add":
            return [each for each, other in both if other[1] <= 0.0]
        if node.op == "pow" and of(p)[0] >= 0.0 and of(p)[1] <= 1.0 <= of(q)[0]:
            return [p]
        return [p, q] if node.op == "min" else []

    def _below(self, node: Node) -> list[Node]:
        """The arguments that it cannot fall short of."""
        if len(node.args) != 2:
            return []
        (p, q), of = node.args, self._of
        both = ((p, of(q)), (q, of(p)))
        if node.op == "mul":
            return [each for each, other in both if of(each)[0] >= 0.0 and other[0] >= 1.0]
        if node.op == "add":
            return [each for each, other in both if other[0] >= 0.0]
        if node.op == "pow" and of(p)[0] >= 0.0 and max(of(p)[1], of(q)[1]) <= 1.0:
            return [p]
        return [p, q] if node.op == "max" else []
