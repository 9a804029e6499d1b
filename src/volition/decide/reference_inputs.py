"""The reference evaluator's inputs: the value of each kind, and the truth of a precondition on them."""

from __future__ import annotations

import math
import operator
from functools import reduce

from volition.decide.input_reader import Measure
from volition.decide.reference_memory import recalled
from volition.decide.situation import Situation
from volition.decide.target_identity import NO_ROW
from volition.formulas.expressions import compute_formula, operand_names
from volition.formulas.graph import Graph
from volition.model.brain_definition import inputs_under, named_inputs
from volition.model.considerations import Function
from volition.model.inputs import Input, aggregate_of, is_derived
from volition.model.memory_inputs import memory_input
from volition.model.preconditions import Require, inputs_tested, limits_of, parts_of, passes, values_of


class CandidateInputs:
    """The inputs as one candidate sees them: that of `action` with the target at `row` of the list `among`.

    Candidates of one situation may share `aggregates`, which keeps each from being worked out again.
    """

    def __init__(
        self,
        situation: Situation,
        action: str,
        among: str | None,
        row: int,
        aggregates: dict[str, float] | None = None,
    ) -> None:
        self.situation = situation
        self.action = action
        self.among = among
        self.row = row
        self._inputs = named_inputs(situation.brain)
        self._aggregates = {} if aggregates is None else aggregates
        self._formulas: dict[str, float] = {}

    def value(self, source: str | Function) -> float:
        """Return an input in game units, or a function's result. NaN when it is missing."""
        return self.measure(source).value

    def measure(self, source: str | Function) -> Measure:
        if isinstance(source, str) and (read := memory_input(source)):
            return Measure(recalled(self.situation, read, (self.action, self.row)))
        if isinstance(source, Function) or not is_derived(declared := self._inputs[source]):
            return self.situation.view.measure(source, self.among, self.row)
        known = self._formulas if declared.formula else self._aggregates
        if source not in known:
            known[source] = self._formula(declared.formula) if declared.formula else self._aggregate(declared)
        return Measure(known[source])

    def is_on_demand(self, source: str | Function | Require) -> bool:
        """Return whether reading it, or testing it, may call a reader or a function."""
        if isinstance(source, Function):
            return True
        names = inputs_tested([source]) if isinstance(source, Require) else [source]
        return any(map(self.situation.view.is_on_demand, inputs_under(self.situation.brain, names)))

    def names(self, name: str) -> tuple[str, ...]:
        """Return the names of a `one_of` input, and none for any other."""
        return tuple(self._inputs[name].one_of or ())

    def truth(self, require: Require) -> bool | None:
        """Return whether a precondition holds, or None when that is unknown."""
        key, parts = parts_of(require)
        if key == "not":
            inner = self.truth(parts[0])
            return None if inner is None else not inner
        if require.input is None:
            deciding, is_unknown = key == "any", False
            for part in parts:
                if (found := self.truth(part)) is deciding:
                    return deciding
                is_unknown |= found is None
            return None if is_unknown else not deciding
        value, names, number = self.value(require.input), self.names(require.input), self.situation.number
        if math.isnan(value):
            return None
        allowed = [names.index(each) if names else number(each) for each in values_of(require)]
        return passes(value, {word: number(limit) for word, limit in limits_of(require).items()}, allowed)

    def _formula(self, text: str) -> float:
        operands = {
            name: self.value(name) if name in self._inputs else self.situation.number(name)
            for name in operand_names(text)
        }
        if any(map(math.isnan, operands.values())):
            return math.nan
        graph = Graph()  # It folds constants as IEEE 754 does, where Python's own arithmetic might raise.
        result = float(compute_formula(graph, text, lambda name: graph.constant(operands[name])).value)
        return result if math.isfinite(result) else math.nan

    def _aggregate(self, declared: Input) -> float:
        key, operand = aggregate_of(declared)
        among = declared.count_of or str(declared.of)
        rows = range(len(self.situation.view.targets(among)))
        targets = [CandidateInputs(self.situation, self.action, among, row, self._aggregates) for row in rows]
        kept = [each for each in targets if all(map(each.truth, declared.where))]
        if key == "count_of":
            return float(len(kept))
        values = [value for each in kept if not math.isnan(value := each.value(operand))]
        if key in ("min_of", "max_of"):
            return (min if key == "min_of" else max)(values, default=math.nan)
        total = reduce(operator.add, values, 0.0)  # `sum` rounds differently from Python 3.12 on.
        if key == "sum_of":
            return total
        return total / len(values) if values else math.nan


def inputs_of(
    situation: Situation, action: str, row: int = NO_ROW, aggregates: dict[str, float] | None = None
) -> CandidateInputs:
    """Return the inputs as the candidate of an action with one of its own targets sees them."""
    return CandidateInputs(situation, action, situation.brain.actions[action].targets, row, aggregates)
