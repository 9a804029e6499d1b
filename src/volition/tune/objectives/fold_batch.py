"""A count or an aggregate that rests on knobs, over many examples and many sets of knob values at once."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

import numpy as np

from volition.compile.arrays import ArrayFormula
from volition.compile.program import Fold, Slot, SlotKind, folds_in, slots_in
from volition.decide.situation import Situation


def params_under(slots: Collection[Slot]) -> list[str]:
    """Return the params among some slots, and those that their folds read."""
    in_folds: Iterable[Slot] = (slot for fold in folds_in(slots) for slot in slots_in([fold.step]))
    return list(dict.fromkeys(slot.name for slot in (*slots, *in_folds) if slot.kind is SlotKind.PARAM))


class FoldBatch:
    """One fold in each of some situations. The last axis of every array goes over those."""

    def __init__(self, fold: Fold, situations: Sequence[Situation]) -> None:
        self.name = fold.name
        self._start = fold.start
        self._step = ArrayFormula([fold.step])
        self._lengths = np.array([len(each.view.targets(fold.targets)) for each in situations])
        self._rows = int(self._lengths.max())
        self._inputs = {
            slot.name: np.full((self._rows, len(situations)), math.nan)
            for slot in self._step.leaves
            if slot.kind is SlotKind.VALUE
        }
        for name, table in self._inputs.items():
            for column, (each, length) in enumerate(zip(situations, self._lengths, strict=True)):
                table[:length, column] = [
                    each.view.measure(name, fold.targets, i).value for i in range(length)
                ]
        self.size = self._rows * len(situations)

    def __call__(self, param: Callable[[str], Any], folds: dict[str, Any]) -> Any:
        """Return its results. `folds` has those of the folds that it reads."""
        so_far, row = np.full(len(self._lengths), self._start), 0

        def read(slot: Slot) -> Any:
            match slot.kind:
                case SlotKind.VALUE:
                    return self._inputs[slot.name][row]
                case SlotKind.PARAM:
                    return param(slot.name)
                case SlotKind.FOLD:
                    return folds[slot.name.name]
            return so_far

        for row in range(self._rows):
            so_far = np.where(row < self._lengths, self._step(read)[0], so_far)
        return so_far
