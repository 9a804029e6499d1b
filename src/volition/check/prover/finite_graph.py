"""A graph that keeps infinities and NaN out of the way of ranges, which can be followed through neither.

Every rewrite gives the value that it replaces.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from typing import NamedTuple

from volition.formulas.bounds import UNKNOWN, Bounds
from volition.formulas.graph import REAL_OPERATIONS, Graph, Node

LARGEST = sys.float_info.max
ANY_NUMBER: Bounds = (-LARGEST, LARGEST)
UNBOUNDED = 2.0**53
"""A range that reaches this, as that of a count does, has no upper end worth telling of."""

_COMPARISONS = ("lt", "le")


class _Guarded(NamedTuple):
    """The arguments of a `where` that is otherwise NaN or infinite, as a missing input or "never" is."""

    condition: Node
    value: Node
    otherwise: Node


class FiniteGraph(Graph):
    """An operation on a guarded value moves inside the guard, so a test or an x of it has a finite range."""

    def apply(self, op: str, *values: Node | float) -> Node:
        args = [self.node(each) for each in values]
        if op == "where":
            return self._with_one_guard(*args)
        is_alone = len({each.index for each in args if each.op != "constant"}) == 1
        guards = [_guarded(each, nested=is_alone) for each in args]
        if guarded := next(filter(None, guards), None):
            return self._inside_guard(op, args, guards, guarded.condition)
        if len(args) == 2 and (found := self._beside_non_finite(op, *args)) is not None:
            return found
        if op in _COMPARISONS:
            return self._comparison(op, *args)
        if op == "neg" and args[0].op == "neg":
            return args[0].args[0]
        return self._finite_curve(super().apply(op, *args))

    def _inside_guard(
        self, op: str, args: Sequence[Node], guards: Sequence[_Guarded | None], condition: Node
    ) -> Node:
        inside, outside = list(args), list(args)
        for i, guarded in enumerate(guards):
            if guarded is not None and guarded.condition is condition:
                inside[i], outside[i] = guarded.value, guarded.otherwise
        return self.where(condition, self.apply(op, *inside), self.apply(op, *outside))

    def _with_one_guard(self, condition: Node, a: Node, b: Node) -> Node:
        """Return `where(condition, a, b)` as a guarded value, if its sides hold one non-finite constant."""
        if a.equals(1.0) and b.equals(0.0) and condition.op in _COMPARISONS:
            return condition
        sides = [_guarded(each) for each in (a, b)]
        ends = [side.otherwise if side else each for side, each in zip(sides, (a, b), strict=True)]
        kinds = {str(each.value): each for each in ends if _is_non_finite(each)}
        is_guarded_already = _is_non_finite(b) and not _is_non_finite(ends[0])
        if len(kinds) != 1 or is_guarded_already or (_is_non_finite(a) and _is_non_finite(b)):
            return super().apply("where", condition, a, b)
        guards, values = [], []
        for side, each in zip(sides, (a, b), strict=True):
            guards.append(side.condition if side else self.constant(not _is_non_finite(each)))
            if not _is_non_finite(each):
                values.append(side.value if side else each)
        value = super().apply("where", condition, values[0], values[-1])
        return super().apply("where", self.where(condition, *guards), value, *kinds.values())

    def _beside_non_finite(self, op: str, a: Node, b: Node) -> Node | None:
        """Return the result, if one argument is a non-finite constant and that settles it."""
        special, other = (a, b) if _is_non_finite(a) else (b, a)
        if not _is_non_finite(special) or other.op == "constant" or op == "pow":
            return None
        low, high = (0.0, 1.0) if math.isnan(special.value) else other.bounds
        crosses_zero = op in ("mul", "div") and low <= 0.0 <= high and not math.isnan(special.value)
        if (low, high) == UNKNOWN or crosses_zero:
            return None
        operate = REAL_OPERATIONS[op]
        first, last = (
            operate(special.value, end) if special is a else operate(end, special.value)
            for end in (low, high)
        )
        if op in ("min", "max"):
            return other if math.isfinite(first) else special
        return self.constant(math.nan if math.isnan(first) else first) if str(first) == str(last) else None

    def _comparison(self, op: str, a: Node, b: Node) -> Node:
        """Return a comparison in a form that ranges can settle, and that its opposite shares."""
        if a.op == b.op == "constant":
            return super().apply(op, a, b)
        if op == "lt" and b.equals(math.inf) and a.op == "abs":
            return super().apply("le", a, LARGEST)
        if op == "le" and a is b:
            return self.where(abs(a) < math.inf, 1.0, super().apply(op, a, a))
        if UNKNOWN not in (a.bounds, b.bounds):
            if op == "le" and "constant" not in (a.op, b.op):
                return self.where(b < a, 0.0, 1.0)
            return super().apply(op, a, b)
        unbounded, other = (a, b) if a.bounds == UNKNOWN else (b, a)
        if unbounded.op == "constant" or max(map(abs, other.bounds)) >= LARGEST:
            return super().apply(op, a, b)
        clipped = self.max(self.min(unbounded, LARGEST), -LARGEST)
        clipped.bounds = ANY_NUMBER  # This `min` turns NaN into its second argument.
        compared = self.apply(op, clipped, b) if unbounded is a else self.apply(op, a, clipped)
        return self.where(unbounded <= unbounded, compared, 0.0)

    def _finite_curve(self, node: Node) -> Node:
        """Return the node, or a logistic or a logit without the infinities inside it."""
        if node.bounds != UNKNOWN or node.op not in ("div", "sub"):
            return node
        a, b = node.args
        if node.op == "div" and a.equals(1.0) and b.op == "add":
            one, growth = b.args
            if one.equals(1.0) and growth.op == "exp" and (z := growth.args[0]).bounds != UNKNOWN:
                return self.where(z < 709.78, 1.0 / (1.0 + self.exp(self.min(z, 709.78))), 0.0)
        elif node.op == "sub" and a.op == b.op == "log":
            x = a.args[0]
            if x.bounds[0] >= 0.0 and x.bounds[1] <= 1.0 and b.args[0] is 1.0 - x:
                return self._log(x) - self._log(1.0 - x)
        return node

    def _log(self, x: Node) -> Node:
        return self.where(x > 0.0, self.log(self.max(x, math.ulp(0.0))), -1e250)


def finite_range(node: Node) -> Bounds | None:
    """Return a range that holds every finite value of a node, or None if it has none."""
    if _is_non_finite(node):
        return None
    guarded = _guarded(node)
    bounds = (node if guarded is None else guarded.value).bounds
    return ANY_NUMBER if bounds == UNKNOWN else bounds


def _is_non_finite(node: Node) -> bool:
    return node.op == "constant" and node.bounds == UNKNOWN


def _guarded(node: Node, *, nested: bool = False) -> _Guarded | None:
    """Return the parts of a guarded value.

    Unless `nested`, one guard inside another is left whole. That bounds the work where two such values meet.
    """

    def has_guard(each: Node) -> bool:
        return each.op == "where" and _is_non_finite(each.args[2])

    if not has_guard(node) or (has_guard(node.args[1]) and not nested) or _is_non_finite(node.args[1]):
        return None
    return _Guarded(*node.args)
