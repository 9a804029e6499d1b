"""One action's score as a graph whose leaves are C# expressions."""

from __future__ import annotations

from typing import NoReturn

from volition.backends.csharp.csharp_names import CSharpNames
from volition.formulas.bounds import UNIT
from volition.formulas.combiners import combine
from volition.formulas.graph import Graph, Node
from volition.formulas.parameters import Number
from volition.model.brain_definition import param_limits
from volition.model.considerations import Function, Sources, score


class Traced:
    def __init__(self, plan: CSharpNames, name: str) -> None:
        self.plan, self.name, self.action = plan, name, plan.brain.actions[name]
        self.graph = Graph()
        self._shares: dict[int, str] = {}
        sources = Sources(x=self._x, value=self._value, param=self.number, call=_unreachable)
        self.parts = [score(self.graph, part, sources) for part in self.action.consider]
        self.total = self.number(self.action.weight) * combine(self.graph, self.action.combine, self.parts)

    def number(self, number: Number) -> Node:
        if not isinstance(number, str):
            return self.graph.constant(number)
        key = f"param[(int)ParamId.{self.plan.params[number]}]"
        return self.graph.leaf(key, param_limits(self.plan.brain)[number])

    def shares_in(self, root: Node) -> dict[str, Node]:
        """By input, the leaves under `root` that stand for its place in its range."""
        return {self._shares[node.index]: node for node in root.nodes() if node.index in self._shares}

    def _x(self, name: str) -> Node:
        leaf = self.graph.leaf(f"x{self.plan.inputs[name]}", UNIT)
        self._shares[leaf.index] = name
        return leaf

    def _value(self, name: str) -> Node:
        return self.graph.leaf(f"{self.plan.reading(name)}.Value")


def _unreachable(function: Function) -> NoReturn:
    raise AssertionError(f"{function.name} is refused before any tracing")
