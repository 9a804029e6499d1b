"""Read a program's slots from a situation, for the analyses that evaluate it."""

from __future__ import annotations

import math

from volition.compile.program import Slot, SlotKind
from volition.decide.input_reader import Measure
from volition.decide.situation import Place, Situation
from volition.formulas.ops import REAL, normalise
from volition.model.considerations import Function


class SlotValues:
    """Gives the value of each slot for one candidate. `favoured` is what `Situation.favoured` returned."""

    def __init__(self, situation: Situation, place: Place, favoured: Place | None) -> None:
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

    def range_of(self, source: str | Function) -> tuple[float, float]:
        """Return the range that came with an input's value, or else the one that it was declared with."""
        if isinstance(source, Function):
            return 0.0, 1.0
        declared = self._situation.brain.inputs[source]
        return self._measure(source).range or (declared.low, declared.high)

    def _measure(self, source: str | Function) -> Measure:
        return self._situation.view.measure(source, self._targets, self._row)
