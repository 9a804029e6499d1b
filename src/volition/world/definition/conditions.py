"""Evaluate the preconditions of needs' effects and of items, which stand outside any action.

They are lowered as an action's are, and written as Python, since a world tests effects at every step.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from volition.backends.python.python_expressions import FunctionWriter
from volition.compile.input_lowering import InputLowering
from volition.compile.program import SlotKind
from volition.decide.context import as_position, follow
from volition.decide.input_reader import measure
from volition.formulas.graph import Node
from volition.formulas.parameters import Number
from volition.model.brain_definition import inputs_under
from volition.model.inputs import Input
from volition.model.preconditions import Require, inputs_tested
from volition.world.definition.scenario_definition import ScenarioDefinition
from volition.world.definition.time_of_day import TIME_INPUTS

ParamLookup = Callable[[str], float]
"""Gives one character's value of a param."""

Tests = Callable[[Sequence[float], Mapping[str, Any], ParamLookup], tuple[float, ...]]
"""Takes the needs' levels in order, the game's inputs with the time, and the params.

It gives one truth for each list of preconditions. A list that is unknown, for a missing input, is false.
"""


class Conditions:
    """A scenario's effects and its items' `requires`, compiled."""

    def __init__(self, scenario: ScenarioDefinition) -> None:
        brain = scenario.full_brain
        effects = [(i, each) for i, need in enumerate(scenario.needs.values()) for each in need.effects]
        requires = {name: item.requires for name, item in scenario.items.items() if item.requires}
        self._need_count = len(scenario.needs)
        self._rates: list[tuple[int, Number]] = [(i, each.rate) for i, each in effects]
        self.has_effects = bool(effects)
        self.effects_held = _compiled(scenario, [each.when for _, each in effects])
        self._item_tests = {name: _compiled(scenario, [each]) for name, each in requires.items()}

        def read_time(lists: Iterable[Sequence[Require]]) -> bool:
            tested = (name for each in lists for name in inputs_tested(each))
            return any(name in TIME_INPUTS for name in inputs_under(brain, tested))

        self.effects_read_time = read_time(each.when for _, each in effects)
        self.is_time_read = (
            self.effects_read_time
            or read_time(requires.values())
            or any(name in brain.inputs for name in TIME_INPUTS)
        )
        """Whether an effect, an item or the brain reads `$time`, `$hour` or `$day`."""

    def effect_rates(self, held: Sequence[float], param: ParamLookup) -> list[float]:
        """Return what the effects add to each need's rate. `held` is a result of `effects_held`, or empty."""
        rates = [0.0] * self._need_count
        for (i, rate), holds in zip(self._rates, held, strict=False):
            if holds:
                rates[i] += param(rate) if isinstance(rate, str) else rate
        return rates

    def is_open(
        self, kind: str, levels: Sequence[float], inputs: Mapping[str, Any], param: ParamLookup
    ) -> bool:
        """Return whether the `requires` of a kind of item hold for one character."""
        return kind not in self._item_tests or bool(self._item_tests[kind](levels, inputs, param)[0])


def _compiled(scenario: ScenarioDefinition, lists: Sequence[Sequence[Require]]) -> Tests:
    lowering = InputLowering(scenario.full_brain, "", frozenset())
    truths = [lowering.all([lowering.is_true(each) for each in requires]) for requires in lists]
    writer = _TestWriter(scenario)
    results = "".join(f"{writer.variable(truth)}, " for truth in truths)
    writer.line(f"return ({results})")
    return writer.compiled()


class _TestWriter(FunctionWriter):
    def __init__(self, scenario: ScenarioDefinition) -> None:
        super().__init__("levels, inputs, param")
        self._positions = {name: i for i, name in enumerate(scenario.needs)}
        self._declared = scenario.brain.inputs

    def read_leaf(self, leaf: Node) -> str:
        kind, name = leaf.value.kind, leaf.value.name
        if kind is SlotKind.PARAM:
            return f"param({self.constant(name)})"
        if name in self._positions:
            return f"levels[{self._positions[name]}]"
        if name in TIME_INPUTS:
            return f"inputs[{self.constant(name)}]"
        return f"{self.constant(partial(_game_input, name, self._declared[name]))}(inputs)"


def _game_input(name: str, declared: Input, inputs: Mapping[str, Any]) -> float:
    """Return an input that the game supplies, or NaN if it is missing."""
    raw = follow(inputs, declared.from_ or name)
    if declared.one_of is not None:
        raw = as_position(raw, {each: i for i, each in enumerate(declared.one_of)}, name)
    return measure(raw, name).value
