"""Turn inputs of every kind, and preconditions on them, into the nodes of one action's graph."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from volition.compile.memory_lowering import COUNT_BOUNDS, memory_value
from volition.compile.program import Fold, Slot, SlotKind
from volition.formulas.bounds import UNIT, UNKNOWN, Bounds
from volition.formulas.expressions import compute_formula, operand_names
from volition.formulas.graph import Graph, Node
from volition.formulas.ops import normalise
from volition.formulas.parameters import Number
from volition.model.action_reads import actions_meant
from volition.model.brain_definition import BrainDefinition, inputs_under, named_inputs, param_limits
from volition.model.considerations import Function
from volition.model.inputs import Input, aggregate_of, is_derived
from volition.model.memory_inputs import memory_input
from volition.model.preconditions import Require, is_flag, limits_of, parts_of, values_of

_WITHIN = {"above": operator.gt, "below": operator.lt, "at_least": operator.ge, "at_most": operator.le}
_BEYOND = {"above": operator.le, "below": operator.ge, "at_least": operator.lt, "at_most": operator.gt}
"""No comparison holds of NaN, so a missing input is neither within a limit nor beyond it."""


class InputLowering:
    """Adds to the graph of the action `name`. A missing value is NaN."""

    def __init__(self, brain: BrainDefinition, name: str, on_demand: frozenset[str]) -> None:
        self.graph = Graph()
        self.limits_used: dict[str, Bounds] = {}
        """The limits of each param that the graph reads."""
        self._brain = brain
        self._name = name
        self._on_demand = on_demand
        self._inputs = named_inputs(brain)
        self._values: dict[str, Node] = {}

    def number(self, number: Number) -> Node:
        if not isinstance(number, str):
            return self.graph.constant(number)
        limits = self.limits_used[number] = param_limits(self._brain)[number]
        return self.graph.leaf(Slot(SlotKind.PARAM, number), limits)

    def value(self, name: str) -> Node:
        """Return an input in game units."""
        if name not in self._values:
            if self._is_from_game(name):
                found = self.graph.leaf(Slot(SlotKind.VALUE, name))
            elif read := memory_input(name):
                found = memory_value(
                    self.graph, read, actions_meant(self._brain, read, self._name), self._name
                )
            elif formula := self._inputs[name].formula:
                found = self._formula(formula)
            else:
                found = self._aggregate(name, self._inputs[name])
            self._values[name] = found
        return self._values[name]

    def x(self, source: str | Function, inverted: bool = False) -> Node:
        """Return where an input lies in its range, or a function's result."""
        if isinstance(source, Function) or self._is_from_game(source):
            return self.graph.leaf(Slot(SlotKind.X, source, inverted), UNIT)
        declared = self._inputs[source]
        return normalise(self.graph, self.value(source), declared.low, declared.high, inverted)

    def names(self, name: str) -> Sequence[str]:
        declared = self._inputs.get(name)  # A scenario has yet to supply some.
        return () if declared is None else declared.one_of or ()

    def present(self, sources: Iterable[str | Function]) -> Node:
        """Return whether none of these is missing."""
        given: list[str | Function] = []
        tests = []
        for source in dict.fromkeys(sources):
            if isinstance(source, Function) or self._is_from_game(source):
                given.append(source)
            elif self.is_on_demand(source) or (
                not memory_input(source) and self.value(source).bounds == UNKNOWN
            ):
                tests.append(self.value(source) <= self.value(source))
        if given:
            tests.insert(0, self.graph.leaf(Slot(SlotKind.PRESENT, tuple(given)), UNIT))
        return self.all(tests)

    def is_on_demand(self, source: str | Function) -> bool:
        """Return whether reading it may call a reader or a function."""
        return isinstance(source, Function) or not self._on_demand.isdisjoint(
            inputs_under(self._brain, [source])
        )

    def _is_from_game(self, name: str) -> bool:
        return memory_input(name) is None and not (name in self._inputs and is_derived(self._inputs[name]))

    # Formulas and aggregates.

    def _formula(self, text: str) -> Node:
        def operand(name: str) -> Node:
            is_param = name in self._brain.params and name not in self._inputs
            return self.number(name) if is_param else self.value(name)

        # These tests are multiplied, not nested, so that a back end computes each operand once, and first.
        operands = [operand(name) for name in operand_names(text)]
        tests = [each <= each for each in operands if each.bounds == UNKNOWN]
        result = compute_formula(self.graph, text, operand)
        if result.bounds == UNKNOWN:
            tests.append(abs(result) < math.inf)
        return self.graph.where(reduce(operator.mul, tests, self.graph.constant(1.0)), result, math.nan)

    def _aggregate(self, name: str, declared: Input) -> Node:
        graph, (key, operand) = self.graph, aggregate_of(declared)
        so_far, tests = graph.leaf(Slot(SlotKind.SO_FAR)), [self.is_true(each) for each in declared.where]

        def folded(word: str, start: float, step: Node, bounds: Bounds = UNKNOWN) -> Node:
            targets = declared.count_of or str(declared.of)
            fold = Fold(f"{word}:{name}", targets, start, graph.where(self.all(tests), step, so_far))
            return graph.leaf(Slot(SlotKind.FOLD, fold), bounds)

        if key == "count_of":
            return folded("count", 0.0, so_far + 1.0, COUNT_BOUNDS)
        value = self.value(operand)
        tests.append(value <= value)
        if key == "min_of":  # The first value takes the place of NaN, as no comparison holds of that.
            return folded("min", math.nan, graph.where(so_far < value, so_far, value))
        if key == "max_of":
            return folded("max", math.nan, graph.where(so_far > value, so_far, value))
        total = folded("sum", 0.0, so_far + value)
        return total if key == "sum_of" else total / folded("count", 0.0, so_far + 1.0, COUNT_BOUNDS)

    # Preconditions. One is unknown when it is neither true nor false.

    def is_true(self, require: Require) -> Node:
        return self.all(list(self.passes(require)))

    def is_false(self, require: Require) -> Node:
        return self._any(list(self.fails(require)))

    def passes(self, require: Require) -> Iterator[Node]:
        """Yield tests that all hold when a precondition is true."""
        key, parts = parts_of(require)
        if key == "not":
            yield self.is_false(parts[0])
        elif key == "any":
            yield self._any([self.is_true(each) for each in parts])
        elif key == "all":
            yield from map(self.is_true, parts)
        else:
            value = self.value(str(require.input))
            if is_flag(require):
                yield abs(value) > 0.0
            if allowed := self._allowed(require):
                yield self._any([abs(value - each) <= 0.0 for each in allowed])
            yield from (
                _WITHIN[word](value, self.number(limit)) for word, limit in limits_of(require).items()
            )

    def fails(self, require: Require) -> Iterator[Node]:
        """Yield tests of which one holds when a precondition is false."""
        key, parts = parts_of(require)
        if key == "not":
            yield self.is_true(parts[0])
        elif key == "any":
            yield self.all([self.is_false(each) for each in parts])
        elif key == "all":
            yield from map(self.is_false, parts)
        else:
            value = self.value(str(require.input))
            if is_flag(require):
                yield abs(value) <= 0.0
            if allowed := self._allowed(require):
                yield self.all([abs(value - each) > 0.0 for each in allowed])
            yield from (
                _BEYOND[word](value, self.number(limit)) for word, limit in limits_of(require).items()
            )

    def _allowed(self, test: Require) -> list[Node]:
        names = self.names(str(test.input))
        return [self.number(names.index(each) if names else each) for each in values_of(test)]

    # Logic, in which each truth is evaluated only if those before it leave the result open.

    def negated(self, truth: Node) -> Node:
        return self.graph.where(truth, 0.0, 1.0)

    def all(self, truths: Sequence[Node]) -> Node:
        found, *rest = uncertain(truths) or [self.graph.constant(1.0)]
        for truth in rest:
            found = self.graph.where(found, truth, 0.0)
        return found

    def _any(self, truths: Sequence[Node]) -> Node:
        found, *rest = truths
        for truth in rest:
            found = self.graph.where(found, 1.0, truth)
        return found


def uncertain(truths: Iterable[Node]) -> tuple[Node, ...]:
    """Return the truths that are not always true."""
    return tuple(truth for truth in truths if not truth.equals(1.0))
