"""Examples as arrays, over which a `Program` scores many sets of knob values at once.

An option is a candidate that is eligible in an example. That is settled once, with the numbers as written.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from volition.check.cases import Case
from volition.compile.arrays import ArrayFormula
from volition.compile.evaluation import Evaluation
from volition.compile.lowering import lower
from volition.compile.program import ActionProgram, Slot, SlotKind, slots_in
from volition.decide.situation import Place, Situation
from volition.decide.slot_values import SlotValues
from volition.decide.target_identity import NO_ROW
from volition.formulas.graph import Graph
from volition.mind.brain_and_mind import Brain

Floats = NDArray[np.float64]


class BatchScores(NamedTuple):
    """By set of knob values, option and example. Option 0 is to choose nothing, and scores the threshold."""

    score: Floats
    counted: Floats
    rank_from: Floats


class _Option(NamedTuple):
    example: int
    number: int
    """Its position among the example's options."""
    slots: SlotValues


class ActionOptions:
    """One action's options over all the examples. `example` and `option` give the position of each."""

    def __init__(
        self, action: ActionProgram, options: Sequence[_Option], own_params: Mapping[str, Floats]
    ) -> None:
        """`own_params` has, by example, each param's value where the knobs do not set it, and else NaN."""
        self.example = np.array([each.example for each in options], int)
        self.option = np.array([each.number for each in options], int)

        graph = Graph()
        copy = Evaluation(graph.leaf, graph.apply)
        copy.assume(action.eligible, 1.0)
        roots = [action.score, action.counted, action.rank_from]
        self._formula = ArrayFormula([graph.node(copy(root)) for root in roots])

        slots = slots_in([action.raw_score, action.boost, action.rank_from])
        self.params = [slot.name for slot in slots if slot.kind is SlotKind.PARAM]
        self._own_params = {
            name: own_params[name][self.example] for name in self.params if name in own_params
        }
        self._columns = {
            slot: np.array([each.slots(slot) for each in options])
            for slot in self._formula.leaves
            if slot.kind is not SlotKind.PARAM
        }
        scored = [slot.name for slot in slots_in([action.complete]) if slot.kind is SlotKind.PRESENT]
        self.size = len(options) * (1 + len(set().union(*scored)))

    def scores(self, knobs: Mapping[str, Any], count: int) -> BatchScores:
        """Return the scores by set of knob values and option. See `ExampleBatch.scores`."""

        def read(slot: Slot) -> Any:
            if slot.kind is not SlotKind.PARAM:
                return self._columns[slot]
            if slot.name not in self._own_params:
                return knobs[slot.name]
            own = self._own_params[slot.name]
            return np.where(np.isnan(own), knobs[slot.name], own) if slot.name in knobs else own

        return BatchScores(
            *(np.broadcast_to(each, (count, len(self.option))) for each in self._formula(read))
        )


class ExampleBatch:
    """`wanted`, `unwanted` and `top_ranks` are by option and example. `actions` omits any with no option."""

    def __init__(self, brain: Brain, written: Brain, tuned: Collection[str], cases: Sequence[Case]) -> None:
        """`brain` is `written` with a param for each knob, and `tuned` are their names."""
        program = lower(brain)
        self.selection = program.selection
        self.cases: list[Case] = []
        situations: list[Situation] = []
        for case in cases:
            situation = case.situation(written)
            if not case.is_held(situation):  # A choice that a hold made says nothing of the scores.
                self.cases.append(case)
                situations.append(situation)

        eligible = [list(_eligible_candidates(each)) for each in situations]
        shape = (1 + max(map(len, eligible), default=0), len(situations))
        self.wanted = np.zeros(shape, bool)
        self.unwanted = np.zeros(shape, bool)
        self.top_ranks = np.zeros(shape)
        options: dict[str, list[_Option]] = {name: [] for name in program.actions}
        for example, (case, candidates) in enumerate(zip(self.cases, eligible, strict=True)):
            self.wanted[0, example] = (case.action == self.selection.fallback) != case.avoid
            for number, (place, slots) in enumerate(candidates, start=1):
                self.wanted[number, example] = case.accepts(*place)
                self.top_ranks[number, example] = program.actions[place[0]].top_rank
                options[place[0]].append(_Option(example, number, slots))
            self.unwanted[: 1 + len(candidates), example] = ~self.wanted[: 1 + len(candidates), example]

        own_params = {
            name: np.array([_own_value(each, name, tuned) for each in situations]) for name in written.params
        }
        self.actions = {
            name: ActionOptions(program.actions[name], own, own_params)
            for name, own in options.items()
            if own
        }
        self.size = sum(action.size for action in self.actions.values())
        """About how many considerations one set of knob values takes."""

    def scores(self, knobs: Mapping[str, Any], count: int) -> BatchScores:
        """Score every option. `knobs` has each knob's param: one value, or a column of `count` values."""
        tables = BatchScores(*(np.zeros((count, *self.wanted.shape)) for _ in BatchScores._fields))
        tables.counted[:, 0] = self.selection.threshold
        for action in self.actions.values():
            for table, values in zip(tables, action.scores(knobs, count), strict=True):
                table[:, action.option, action.example] = values
        return tables


def _eligible_candidates(situation: Situation) -> Iterator[tuple[Place, SlotValues]]:
    favoured = situation.favoured(situation.locate(situation.state.action, situation.state.target))
    for name, action in lower(situation.brain).actions.items():
        if not situation.options.allows(name):
            continue
        for row in [NO_ROW] if action.targets is None else range(len(situation.view.targets(action.targets))):
            slots = SlotValues(situation, (name, row), favoured)
            if Evaluation(slots)(action.eligible):
                yield (name, row), slots


def _own_value(situation: Situation, param: str, tuned: Collection[str]) -> float:
    """Return a param's value in a situation, or NaN if a knob decides it there."""
    is_overridden = param in situation.state.params or param in situation.view.params
    return situation.number(param) if is_overridden or param not in tuned else math.nan
