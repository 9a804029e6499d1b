"""A brain's scores and preconditions as one graph, over variables that each have a range."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from volition.formulas.bounds import UNIT, UNKNOWN, Bounds
from volition.formulas.combiners import combine
from volition.formulas.graph import Graph, Node
from volition.formulas.ops import normalise
from volition.formulas.parameters import Number
from volition.mind.brain_and_mind import Brain
from volition.model.actions import Action, Require
from volition.model.brain_definition import param_limits
from volition.model.considerations import Function, Sources, score
from volition.world.definition.scenario import Scenario

NEGLIGIBLE = 1e-200
"""A score this small is no way to win: underflow decides its ties."""


class Variable(NamedTuple):
    kind: str
    """`"input"`, `"param"` or `"function"`."""
    source: str | Function


Box = dict[Hashable, Bounds]
"""A range for each of some variables."""

SamplePoint = dict[Hashable, float]


@dataclass(frozen=True, eq=False)
class ActionGraph:
    """One action in the graph, with a single target if it has any."""

    name: str
    place: int
    action: Action
    score: Node
    allowed: Node
    """1 where all its preconditions hold, else 0."""
    rank_from: Node
    nodes: list[Node]
    may_cool: bool


class BrainGraph:
    """`box` has each variable's whole range, and `usual` the part of that which is worth sampling."""

    def __init__(self, definition: Brain | Scenario) -> None:
        scenario = definition if isinstance(definition, Scenario) else None
        self.brain = brain = definition.full_brain if isinstance(definition, Scenario) else definition
        self.graph = _FiniteGraph()
        self.box: Box = {}
        self.usual: Box = {}
        self.cuts: dict[Hashable, set[float]] = {}
        """Where a precondition turns: between each of these and the next float up."""
        for name, each in brain.inputs.items():
            need = scenario.needs.get(name) if scenario else None
            self._declare(Variable("input", name), need.range if need else (each.low, each.high))
        for name, param in brain.params.items():
            (low, high), reach = param_limits(brain)[name], 4.0 * max(abs(param.value), 1.0)
            usual = param.range or (max(low, param.value - reach), min(high, param.value + reach))
            self._declare(Variable("param", name), (low, high), usual)
        self.sources = Sources(x=self._x, value=self._value, param=self.number, call=self._call)
        self.entries = {
            name: self._entry(name, i, each) for i, (name, each) in enumerate(brain.actions.items())
        }

    @property
    def places(self) -> float:
        """How many candidates of the highest rank have a chance."""
        return 1 if self.brain.select == "best" else self.brain.top or math.inf

    def rivals_of(self, entry: ActionGraph) -> list[ActionGraph]:
        """Those that neither a cooldown nor an empty list of targets can take out of its way."""
        return [
            each
            for each in self.entries.values()
            if each is not entry and not each.may_cool and each.action.targets in (None, entry.action.targets)
        ]

    def number(self, number: Number) -> Node:
        return (
            self._leaf(Variable("param", number)) if isinstance(number, str) else self.graph.constant(number)
        )

    def holds(self, require: Require) -> Node:
        value = self._value(require.input)
        cuts = self.cuts.setdefault(Variable("input", require.input), set())
        if require.above is None and require.below is None:
            cuts |= {0.0, math.nextafter(0.0, -math.inf)}
            return abs(value) > 0.0
        tests = []
        if require.above is not None:
            cuts.add(require.above)
            tests.append(value > require.above)
        if require.below is not None:
            cuts.add(math.nextafter(require.below, -math.inf))
            tests.append(value < require.below)
        return reduce(self.graph.min, tests)

    def _entry(self, name: str, place: int, action: Action) -> ActionGraph:
        graph = self.graph
        parts = [score(graph, part, self.sources) for part in action.consider]
        total = self.number(action.weight) * combine(graph, action.combine, parts)
        allowed = reduce(graph.min, map(self.holds, action.requires), graph.constant(1.0))
        rank_from = self.number(action.rank_from if action.rank else 0.0)
        nodes = {node.index: node for root in (total, allowed, rank_from) for node in root.nodes()}
        ordered, may_cool = [nodes[i] for i in sorted(nodes)], self.number(action.cooldown).bounds[1] > 0
        return ActionGraph(name, place, action, total, allowed, rank_from, ordered, may_cool)

    def _declare(self, variable: Variable, bounds: Bounds, usual: Bounds | None = None) -> None:
        self.box[variable], self.usual[variable] = bounds, usual or bounds

    def _leaf(self, variable: Variable) -> Node:
        return self.graph.leaf(variable, self.box[variable])

    def _value(self, name: str) -> Node:
        return self._leaf(Variable("input", name))

    def _x(self, name: str) -> Node:
        declared = self.brain.inputs[name]
        return normalise(self.graph, self._value(name), declared.low, declared.high)

    def _call(self, function: Function) -> Node:
        self._declare(variable := Variable("function", function), UNIT)
        return self._leaf(variable)


def variables_in(nodes: Iterable[Node]) -> list[Variable]:
    return list(dict.fromkeys(node.value for node in nodes if node.op == "leaf"))


class _FiniteGraph(Graph):
    """Steers a logistic and a logit around their infinities, through which no range can be followed."""

    def apply(self, op: str, *values: Node | float) -> Node:
        node = super().apply(op, *values)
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
