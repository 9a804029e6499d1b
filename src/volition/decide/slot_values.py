"""Read a program's slots from a situation, for the analyses that evaluate it."""

from __future__ import annotations

import copy
import math

from volition.compile.evaluation import Evaluation
from volition.compile.program import Fold, Slot, SlotKind
from volition.decide.input_reader import Measure
from volition.decide.situation import Place, Situation
from volition.formulas.ops import REAL, normalise
from volition.model.considerations import Function


class SlotValues:
    """Gives the value of each slot for one candidate. `favoured` is what `Situation.favoured` returned.

    Candidates of one situation may share `folds`, which keeps each fold from being evaluated again.
    """

    def __init__(
        self,
        situation: Situation,
        place: Place,
        favoured: Place | None,
        folds: dict[str, float] | None = None,
    ) -> None:
        self._place = place
        self._folds = {} if folds is None else folds
        self._so_far = math.nan
        self._situation = situation
        self._targets = situation.brain.actions[place[0]].targets
        self._row = place[1]
        self._is_favoured = place == favoured

    def __call__(self, slot: Slot) -> float:
        state, now = self._situation.state, self._situation.now
        match slot.kind:
            case SlotKind.VALUE:
                return self._measure(slot.name).value
            case SlotKind.X:
                return normalise(
                    REAL, self._measure(slot.name).value, *self.range_of(slot.name), slot.inverted
                )
            case SlotKind.PRESENT:
                return float(not any(math.isnan(self._measure(source).value) for source in slot.name))
            case SlotKind.PARAM:
                return self._situation.number(slot.name)
            case SlotKind.FAVOURED:
                return float(self._is_favoured)
            case SlotKind.NOW:
                return math.nan if now is None else now
            case SlotKind.STARTED_AT:
                return math.nan if state.started_at is None else state.started_at
            case SlotKind.TIMER:
                return state.cooldowns.get(slot.name, -math.inf)
            case SlotKind.FOLD:
                return self._fold(slot.name)
            case SlotKind.SO_FAR:
                return self._so_far
            case SlotKind.RUNNING:
                return float(self._situation.locate(state.active, state.target) == self._place)
            case SlotKind.RUNNING_ACTION:
                return float(state.active is not None and (slot.name is None or state.active in slot.name))
            case SlotKind.RUNNING_TARGET:
                return float(state.runs_on(self._situation.target(*self._place)))
            case SlotKind.CELL:
                return float(state.memory.cells.get(slot.name, slot.name.initial))
            case SlotKind.TARGET_CELL:
                return state.recall(slot.name, slot.name.initial, self._situation.target(*self._place))
            case SlotKind.TEAM:
                return float(state.others(slot.name))
            case SlotKind.TARGET_TEAM:
                return float(state.others_on(slot.name, self._situation.target(*self._place)))
            case SlotKind.ENDING:
                raise AssertionError("only a write reads the ending")

    def _fold(self, fold: Fold) -> float:
        if fold.name not in self._folds:
            step = copy.copy(self)
            step._targets, step._so_far = fold.targets, fold.start
            for row in range(len(self._situation.view.targets(fold.targets))):
                step._row = row
                step._so_far = float(Evaluation(step)(fold.step))
            self._folds[fold.name] = step._so_far
        return self._folds[fold.name]

    def range_of(self, source: str | Function) -> tuple[float, float]:
        """Return the range that came with an input's value, or else the one that it was declared with."""
        if isinstance(source, Function):
            return 0.0, 1.0
        declared = self._situation.brain.inputs[source]
        return self._measure(source).range or (declared.low, declared.high)

    def _measure(self, source: str | Function) -> Measure:
        return self._situation.view.measure(source, self._targets, self._row)
