"""Evaluate a program's nodes over any kind of value: floats, arrays, or the nodes of another graph."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from volition.formulas.graph import REAL_OPERATIONS, Node


class Evaluation:
    """Computes the nodes of one action's graph on demand, each at most once.

    `read(slot)` gives a leaf's value. `apply(op, *arguments)` does an operation, as `Graph.apply` and
    `apply_to_arrays` do. An operation on floats alone is done here and gives a float, or a bool for a
    comparison, so `apply` is not needed when `read` gives only floats. When the condition of a `where` is a
    float, only the side that it picks is computed.
    """

    def __init__(self, read: Callable[[Any], Any], apply: Callable[..., Any] | None = None) -> None:
        self._read = read
        self._apply = apply
        self._values: dict[int, Any] = {}

    def assume(self, node: Node, value: Any) -> None:
        """Give a node this value instead of computing it. A constant keeps its own."""
        if node.op != "constant":
            self._values[node.index] = value

    def __call__(self, root: Node) -> Any:
        """Return a node's value."""
        values = self._values
        stack = [root]  # A long product is deeper than Python may recurse.
        while stack:
            node = stack[-1]
            if node.index in values:
                stack.pop()
            elif not node.args:
                values[node.index] = self._read(node.value) if node.op == "leaf" else node.value
            else:
                needed = self._needed(node)
                waiting = [arg for arg in needed if arg.index not in values]
                if waiting:
                    stack += reversed(waiting)
                else:
                    values[node.index] = self._computed(node, [values[arg.index] for arg in needed])
        return values[root.index]

    def _needed(self, node: Node) -> Sequence[Node]:
        if node.op != "where":
            return node.args
        condition, yes, no = node.args
        if condition.index not in self._values:
            return [condition]
        if _is_number(self._values[condition.index]):
            return [yes if self._values[condition.index] else no]
        return node.args

    def _computed(self, node: Node, arguments: Sequence[Any]) -> Any:
        if len(arguments) < len(node.args):  # A `where` whose side is known.
            return arguments[0]
        if self._apply is None or all(map(_is_number, arguments)):
            return REAL_OPERATIONS[node.op](*arguments)
        return self._apply(node.op, *arguments)


def _is_number(value: object) -> bool:
    return type(value) in (float, bool, int)
