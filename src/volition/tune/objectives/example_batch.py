"""Examples as arrays, over which a `Program` scores many sets of knob values at once.

An option is a candidate that is eligible in an example, or may be with other values of the knobs.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from volition.check.cases import Case
from volition.compile.arrays import ArrayFormula
from volition.compile.evaluation import Evaluation
from volition.compile.lowering import lower
from volition.compile.program import ActionProgram, Slot, SlotKind, folds_in, slots_in
from volition.decide.situation import Place, Situation
from volition.decide.slot_values import SlotValues
from volition.decide.target_identity import NO_ROW
from volition.formulas.graph import Graph
from volition.mind.brain_and_mind import Brain
from volition.tune.objectives.fold_batch import FoldBatch, params_under

Floats = NDArray[np.float64]

_UNKNOWN = object()
"""A value that depends on the knobs. As a condition it counts as true."""


class BatchScores(NamedTuple):
    """By set of knob values, option and example. Option 0 is to choose nothing, and scores the threshold."""

    score: Floats
    counted: Floats
    rank_from: Floats


class _Option(NamedTuple):
    example: int
    number: int
    """Its position among the example's options."""
    situation: Situation
    slots: SlotValues


class ActionOptions:
    """One action's options over all the examples. `example` and `option` give the position of each."""

    def __init__(
        self,
        action: ActionProgram,
        options: Sequence[_Option],
        own_params: Mapping[str, Floats],
        tuned: Collection[str],
    ) -> None:
        """`own_params` has, by example, each param's value where the knobs do not set it, and else NaN."""
        self.example = np.array([each.example for each in options], int)
        self.option = np.array([each.number for each in options], int)

        graph = Graph()
        copy = Evaluation(graph.leaf, graph.apply)
        if not _rests_on(slots_in([action.eligible]), tuned):
            copy.assume(action.eligible, 1.0)
        roots = [action.score, action.counted, action.rank_from]
        self._formula = ArrayFormula([graph.node(copy(root)) for root in roots])
        leaves = self._formula.leaves

        slots = slots_in([action.raw_score, action.boost, action.rank_from])
        self.params = [slot.name for slot in slots if slot.kind is SlotKind.PARAM]
        """Those that its score reads, other than through a fold."""
        fold_slots = [slot for slot in leaves if slot.kind is SlotKind.FOLD and _rests_on([slot], tuned)]
        self.limits = params_under([*slots_in([action.eligible]), *fold_slots])
        """The params that its preconditions and folds read. The score may jump as one of those moves."""
        self._own_params = {name: own_params[name] for name in params_under(leaves) if name in own_params}

        self._fold_examples, first, self._fold_column = np.unique(self.example, True, True)
        situations = [options[i].situation for i in first]
        self._folds = [FoldBatch(fold, situations) for fold in folds_in(fold_slots)]
        self._fold_names = {slot: slot.name.name for slot in fold_slots}
        self._columns = {
            slot: np.array([each.slots(slot) for each in options])
            for slot in leaves
            if slot.kind is not SlotKind.PARAM and slot not in self._fold_names
        }
        scored = [slot.name for slot in slots_in([action.complete]) if slot.kind is SlotKind.PRESENT]
        self.size = len(options) * (1 + len(set().union(*scored))) + sum(each.size for each in self._folds)

    def scores(self, knobs: Mapping[str, Any], count: int) -> BatchScores:
        """Return the scores by set of knob values and option. See `ExampleBatch.scores`."""
        folds: dict[str, Any] = {}
        for fold in self._folds:
            folds[fold.name] = fold(partial(self._param, knobs, self._fold_examples), folds)

        def read(slot: Slot) -> Any:
            if slot.kind is SlotKind.PARAM:
                return self._param(knobs, self.example, slot.name)
            if slot in self._columns:
                return self._columns[slot]
            return folds[self._fold_names[slot]][..., self._fold_column]

        return BatchScores(
            *(np.broadcast_to(each, (count, len(self.option))) for each in self._formula(read))
        )

    def _param(self, knobs: Mapping[str, Any], examples: NDArray[np.intp], name: str) -> Any:
        if name not in self._own_params:
            return knobs[name]
        own = self._own_params[name][examples]
        return np.where(np.isnan(own), knobs[name], own) if name in knobs else own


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
                situations.append(situation._replace(brain=brain))

        read = (slot for each in program.actions.values() for slot in slots_in([each.eligible]))
        moving = {slot for slot in read if _rests_on([slot], tuned)}
        eligible = [list(_possible_candidates(each, moving)) for each in situations]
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
                options[place[0]].append(_Option(example, number, situations[example], slots))
            self.unwanted[: 1 + len(candidates), example] = ~self.wanted[: 1 + len(candidates), example]

        own_params = {
            name: np.array([_own_value(each, name, tuned) for each in situations]) for name in written.params
        }
        self.actions = {
            name: ActionOptions(program.actions[name], own, own_params, tuned)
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


def _rests_on(slots: Collection[Slot], params: Collection[str]) -> bool:
    return any(name in params for name in params_under(slots))


def _possible_candidates(
    situation: Situation, moving: Collection[Slot]
) -> Iterator[tuple[Place, SlotValues]]:
    """Yield the candidates that may be eligible, when the `moving` slots may have any value."""
    favoured = situation.favoured(situation.locate(situation.state.action, situation.state.target))
    for name, action in lower(situation.brain).actions.items():
        if not situation.options.allows(name):
            continue
        for row in [NO_ROW] if action.targets is None else range(len(situation.view.targets(action.targets))):
            slots = SlotValues(situation, (name, row), favoured)
            if Evaluation(partial(_read_unless, moving, slots), _apply_to_unknown)(action.eligible):
                yield (name, row), slots


def _read_unless(moving: Collection[Slot], slots: SlotValues, slot: Slot) -> object:
    return _UNKNOWN if slot in moving else slots(slot)


def _apply_to_unknown(op: str, *arguments: object) -> object:
    """Do an operation of which one argument is unknown. A choice between equal values is still known."""
    return arguments[1] if op == "where" and arguments[1] == arguments[2] else _UNKNOWN


def _own_value(situation: Situation, param: str, tuned: Collection[str]) -> float:
    """Return a param's value in a situation, or NaN if a knob decides it there."""
    is_overridden = param in situation.state.params or param in situation.view.params
    return situation.number(param) if is_overridden or param not in tuned else math.nan
