"""The variables that stand for a program's slots, each with a range.

Inputs, params and functions are here. `any_state` and `new_mind` each give the other slots a meaning.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from functools import partial
from typing import NamedTuple

from volition.check.prover.finite_graph import FiniteGraph
from volition.compile.evaluation import Evaluation
from volition.compile.lowering import lower
from volition.compile.program import Slot, SlotKind
from volition.formulas.bounds import UNIT, Bounds
from volition.formulas.graph import Node
from volition.formulas.ops import normalise
from volition.formulas.parameters import Number
from volition.mind.brain_and_mind import Brain
from volition.model.considerations import Function
from volition.model.inputs import BOOL
from volition.world.definition.adverts import UNBOUNDED_INPUTS, cost_of, gain_of
from volition.world.definition.scenario import Scenario, adverts_by_action, brain_of
from volition.world.definition.time_of_day import DAY

_LARGEST_TIME = 2.0**53


class Variable(NamedTuple):
    kind: str
    """`"input"`, `"param"`, `"function"`, or a kind of a subclass of `Variables`."""
    source: Hashable


Box = dict[Hashable, Bounds]
"""A range for each of some variables."""

SamplePoint = dict[Hashable, float]


class UnknownSlotError(Exception):
    """An action reads a slot that no variable stands for."""


class Variables(ABC):
    """The leaves of one graph. The game's inputs are within their ranges, and none of them is missing."""

    def __init__(self, definition: Brain | Scenario) -> None:
        self.brain = brain_of(definition)
        self.program = lower(self.brain)
        self.graph = FiniteGraph()
        self.box: Box = {}
        """Each variable's whole range."""
        self.usual: Box = {}
        """The part of each range that is worth sampling."""
        self.discrete: set[Hashable] = set()
        """The variables that take only whole numbers, as a bool, a name's position and a count do."""

        needs = definition.needs if isinstance(definition, Scenario) else {}
        advertised = _largest_advertised(definition) if isinstance(definition, Scenario) else {}
        for name, declared in self.program.inputs.items():
            bounds = needs[name].range if name in needs else (declared.low, declared.high)
            bounds = (bounds[0], max(bounds[1], advertised.get(name, bounds[1])))
            is_discrete = name not in needs and (declared.type == BOOL or declared.one_of is not None)
            if name in UNBOUNDED_INPUTS:
                self._add(Variable("input", name), (bounds[0], _LARGEST_TIME), bounds, discrete=name == DAY)
            else:
                self._add(Variable("input", name), bounds, discrete=is_discrete)
        for name, param in self.brain.params.items():
            low, high = self.program.params[name]
            reach = 4.0 * max(abs(param.value), 1.0)
            usual = param.range or (max(low, param.value - reach), min(high, param.value + reach))
            self._add(Variable("param", name), (low, high), usual)

    def declare(
        self, variable: Variable, bounds: Bounds, usual: Bounds | None = None, *, discrete: bool = False
    ) -> Node:
        """Add a variable, if it is new, and return its leaf."""
        self._add(variable, bounds, usual, discrete=discrete)
        return self._leaf(variable)

    def _add(
        self, variable: Variable, bounds: Bounds, usual: Bounds | None = None, *, discrete: bool = False
    ) -> None:
        """Add a variable with no leaf yet, so that leaves come in the order in which they are read."""
        self.box[variable] = bounds
        self.usual[variable] = usual or bounds
        if discrete:
            self.discrete.add(variable)

    def number(self, number: Number) -> Node:
        """Return the node of a constant, or of a param's name."""
        if isinstance(number, str):
            return self._leaf(Variable("param", number))
        return self.graph.constant(number)

    def function(self, function: Function) -> Node:
        """Return the node of a function's result."""
        return self.declare(Variable("function", function), UNIT)

    def copier(self, action: str) -> Evaluation:
        """Return what copies the nodes of one action's graph into this one. It raises `UnknownSlotError`."""
        return Evaluation(partial(self.read, action), self.apply)

    def apply(self, op: str, *values: Node | float) -> Node:
        """Do one operation of a copy."""
        return self.graph.apply(op, *values)

    def read(self, action: str, slot: Slot) -> Node | float:
        """Return what stands for a slot of a candidate of `action`."""
        match slot.kind:
            case SlotKind.VALUE:
                return self._leaf(Variable("input", slot.name))
            case SlotKind.X if isinstance(slot.name, Function):
                return self.function(slot.name)
            case SlotKind.X:
                declared, value = self.program.inputs[slot.name], self._leaf(Variable("input", slot.name))
                return normalise(self.graph, value, declared.low, declared.high, slot.inverted)
            case SlotKind.PARAM:
                return self.number(slot.name)
            case SlotKind.PRESENT:
                return 1.0
        return self.read_other(action, slot)

    @abstractmethod
    def read_other(self, action: str, slot: Slot) -> Node | float:
        """Do as `read` does for a fold, or a slot of the mind's state or team."""

    def _leaf(self, variable: Variable) -> Node:
        return self.graph.leaf(variable, self.box[variable])


def _largest_advertised(scenario: Scenario) -> dict[str, float]:
    """Return the most that each `$gain` and `$cost` can be, which may be more than its need's whole range."""
    largest: dict[str, float] = {}
    for advert in (each for adverts in adverts_by_action(scenario).values() for each in adverts):
        for input_of, amounts in ((gain_of, advert.gains), (cost_of, advert.costs)):
            for need, amount in amounts.items():
                largest[input_of(need)] = max(largest.get(input_of(need), 0.0), amount)
    return largest


def variables_in(nodes: Iterable[Node]) -> list[Variable]:
    """Return the variables of the leaves among `nodes`, each once."""
    return list(dict.fromkeys(node.value for node in nodes if node.op == "leaf"))
