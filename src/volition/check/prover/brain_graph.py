"""A brain's `Program` copied into one graph, over variables that each have a range.

The copy is of a mind that runs nothing, whose memory bars no action, and that misses no input.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from volition.compile.arrays import ArrayFormula
from volition.compile.evaluation import Evaluation
from volition.compile.lowering import lower
from volition.compile.program import ActionProgram, Slot, SlotKind
from volition.formulas.bounds import UNIT, UNKNOWN, Bounds
from volition.formulas.graph import Graph, Node, nodes_under
from volition.formulas.ops import normalise
from volition.formulas.parameters import Number
from volition.mind.brain_and_mind import Brain
from volition.model.considerations import Function
from volition.model.inputs import BOOL
from volition.world.definition.scenario import Scenario, brain_of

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
    position: int
    program: ActionProgram
    score: Node
    """Its score where it is eligible."""
    weight: Node
    terms: list[Node]
    """The score is `weight` times these, combined."""
    eligible: Node
    rank_from: Node
    nodes: list[Node]
    """All that `score`, `eligible` and `rank_from` are computed from."""
    counted_and_rank: ArrayFormula

    @property
    def may_cool(self) -> bool:
        """Whether a mind's memory can keep it from running."""
        return not self.program.ready.equals(1.0)


class BrainGraph:
    """`box` has each variable's whole range, and `usual` the part of that which is worth sampling.

    `actions` omits any that reads a kind of slot with no meaning here, so nothing is proved of it or by it.
    """

    def __init__(self, definition: Brain | Scenario) -> None:
        self.brain = brain_of(definition)
        self.program = lower(self.brain)
        self.selection = self.program.selection
        self.graph = _FiniteGraph()
        self.box: Box = {}
        self.usual: Box = {}
        self.cuts: dict[Hashable, set[float]] = {}
        """Where a condition turns: between each of these and the next float up."""
        self.flags: set[Hashable] = set()
        """The inputs that are declared `bool`. They take only the two ends of their range."""

        needs = definition.needs if isinstance(definition, Scenario) else {}
        for name, declared in self.program.inputs.items():
            bounds = needs[name].range if name in needs else (declared.low, declared.high)
            self._declare(Variable("input", name), bounds)
            if declared.type == BOOL and name not in needs:
                self.flags.add(Variable("input", name))
        for name, param in self.brain.params.items():
            low, high = self.program.params[name]
            reach = 4.0 * max(abs(param.value), 1.0)
            usual = param.range or (max(low, param.value - reach), min(high, param.value + reach))
            self._declare(Variable("param", name), (low, high), usual)
        copies = (self._copy(action, i) for i, action in enumerate(self.program.actions.values()))
        self.actions = {action.name: action for action in copies if action is not None}

    @property
    def top(self) -> float:
        """How many candidates of the highest rank have a chance."""
        if self.selection.way == "best":
            return 1
        return self.selection.top or math.inf

    def contenders(self, targets: str | None) -> list[ActionGraph]:
        """Return the actions that no cooldown or empty list can remove, while `targets` is not empty."""
        actions = self.actions.values()
        return [each for each in actions if not each.may_cool and each.program.targets in (None, targets)]

    def number(self, number: Number) -> Node:
        """Return the node of a constant, or of a param's name."""
        if isinstance(number, str):
            return self._leaf(Variable("param", number))
        return self.graph.constant(number)

    def value(self, name: str) -> Node:
        """Return the node of an input in game units."""
        return self._leaf(Variable("input", name))

    def x(self, source: str | Function, inverted: bool = False) -> Node:
        """Return the node of an input's place in its range, or of a function's result."""
        if isinstance(source, Function):
            self._declare(Variable("function", source), UNIT)
            return self._leaf(Variable("function", source))
        declared = self.program.inputs[source]
        return normalise(self.graph, self.value(source), declared.low, declared.high, inverted)

    def _copy(self, action: ActionProgram, position: int) -> ActionGraph | None:
        for source in action.sources:
            if isinstance(source, Function):  # The reference asks for it even if no score depends on it.
                self._declare(Variable("function", source), UNIT)
        evaluate = Evaluation(self._read, self.graph.apply)
        evaluate.assume(action.ready, 1.0)
        evaluate.assume(action.boost, 1.0)

        def copy(*nodes: Node) -> list[Node]:
            return [self.graph.node(evaluate(node)) for node in nodes]

        try:
            terms = copy(*(term.value for term in action.terms))  # First, so variables come as written.
            score, weight = copy(action.raw_score, action.weight)
            eligible, rank_from = copy(action.eligible, action.rank_from)
            formula = ArrayFormula(copy(action.counted, action.rank))
        except _UnknownSlotError:
            return None
        for variable, cut in _cuts_in(nodes_under([eligible])):
            self.cuts.setdefault(variable, set()).add(cut)
        nodes = nodes_under([score, eligible, rank_from])
        return ActionGraph(
            action.name, position, action, score, weight, terms, eligible, rank_from, nodes, formula
        )

    def _read(self, slot: Slot) -> Node | float:
        match slot.kind:
            case SlotKind.VALUE:
                return self.value(slot.name)
            case SlotKind.X:
                return self.x(slot.name, slot.inverted)
            case SlotKind.PARAM:
                return self.number(slot.name)
            case SlotKind.PRESENT:
                return 1.0
        raise _UnknownSlotError

    def _declare(self, variable: Variable, bounds: Bounds, usual: Bounds | None = None) -> None:
        self.box[variable] = bounds
        self.usual[variable] = usual or bounds

    def _leaf(self, variable: Variable) -> Node:
        return self.graph.leaf(variable, self.box[variable])


class _UnknownSlotError(Exception):
    """An action reads a slot that no variable stands for."""


def variables_in(nodes: Iterable[Node]) -> list[Variable]:
    """Return the variables of the leaves among `nodes`, each once."""
    return list(dict.fromkeys(node.value for node in nodes if node.op == "leaf"))


def _cuts_in(nodes: Iterable[Node]) -> Iterator[tuple[Variable, float]]:
    """Yield the last value before each turn of a test of a variable, or its size, against a constant."""
    for test in nodes:
        if test.op not in ("lt", "le"):
            continue
        left, right = test.args
        tested, limit = (right, left) if left.op == "constant" else (left, right)
        if limit.op != "constant":
            continue
        turns_above_limit = (test.op == "le") == (limit is right)
        cut = limit.value if turns_above_limit else math.nextafter(limit.value, -math.inf)
        if tested.op == "leaf":
            yield tested.value, cut
        elif tested.op == "abs" and tested.args[0].op == "leaf":
            yield tested.args[0].value, cut
            yield tested.args[0].value, math.nextafter(-cut, -math.inf)


class _FiniteGraph(Graph):
    """Rewrites a logistic and a logit to avoid their infinities, through which no range can be followed."""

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
