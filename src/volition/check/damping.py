"""What keeps each action from trading places with another, found by evaluating its `Program`."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

from volition.compile.evaluation import Evaluation
from volition.compile.program import ActionProgram, Slot, SlotKind


class Damping(NamedTuple):
    holds: bool
    """It is kept just after it starts."""
    has_inertia: bool
    """It counts for more while it runs."""
    cools: bool
    """It cannot run just after it stops."""


def damping_of(action: ActionProgram, params: Mapping[str, float]) -> Damping:
    """Return an action's damping. If that rests on more than params and times, it counts as damped."""
    slots = {Slot(SlotKind.PARAM, name): value for name, value in params.items()}
    slots |= {Slot(SlotKind.NOW): 0.0, Slot(SlotKind.STARTED_AT): 0.0, Slot(SlotKind.FAVOURED): 1.0}
    evaluate = Evaluation(slots.__getitem__)
    try:
        for write in action.on_stop:
            written = evaluate(write.value) if evaluate(write.when) else -math.inf
            slots[Slot(SlotKind.TIMER, write.timer)] = written
        return Damping(bool(evaluate(action.in_hold)), evaluate(action.boost) > 1, not evaluate(action.ready))
    except KeyError:
        return Damping(holds=True, has_inertia=True, cools=True)


def may_be_damped_after_finishing(action: ActionProgram) -> bool:
    """Whether, for some values of the params, it cools down or keeps its inertia once it has finished."""
    return not action.ready.equals(1.0) or (action.lingers and not action.boost.equals(1.0))
