"""Find the action that a new mind would choose at each point of a grid over one or two inputs.

It evaluates the brain's `Program` over arrays, and picks as `select: best` does.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from volition.compile.arrays import ARRAYS, NO_CANDIDATE, Standing, apply_to_arrays, best_candidates
from volition.compile.evaluation import Evaluation
from volition.compile.lowering import lower
from volition.compile.program import ActionProgram, Slot, SlotKind
from volition.decide.situation import Situation
from volition.decide.slot_values import SlotValues
from volition.decide.target_identity import NO_ROW
from volition.formulas.ops import normalise
from volition.model.brain_definition import BrainDefinition
from volition.studio.state.background_tasks import Memo
from volition.studio.state.try_inputs import InputRef

CELLS = 64


def cell_centres(brain: BrainDefinition, ref: InputRef) -> NDArray[np.float64]:
    declared = brain.inputs[ref.input]
    return declared.low + (declared.high - declared.low) * (np.arange(CELLS, dtype=np.float64) + 0.5) / CELLS


def winners(situation: Situation, x: InputRef, y: InputRef | None, memo: Memo) -> NDArray[np.intp]:
    """Return the index of the chosen action, or `NO_CANDIDATE`, by row from the bottom and by column."""
    brain = situation.brain
    program = lower(situation.brain)
    axes = {y: cell_centres(brain, y)[:, None]} if y else {}
    axes[x] = cell_centres(brain, x)[None, :]
    axes_key = (x, y, [brain.inputs[ref.input] for ref in axes])
    readers: dict[tuple[str | None, int], Callable[[Slot], Any]] = {}
    action_indices, standings = [], []
    for index, action in enumerate(program.actions.values()):
        rows = [NO_ROW] if action.targets is None else range(len(situation.view.targets(action.targets)))
        for row in rows:
            if (action.targets, row) not in readers:  # Candidates with one target read the same values.
                swept = {ref.input: axes[ref] for ref in axes if ref.applies_to(action.targets, row)}
                fixed = SlotValues(situation, (action.name, row), favoured=None)
                readers[action.targets, row] = cache(partial(_read, swept, fixed))
            read = readers[action.targets, row]
            numbers = [value for value in map(read, action.slots) if not isinstance(value, np.ndarray)]
            key = (action, numbers, axes_key)
            action_indices.append(index)
            standings.append(memo(f"map of {action.name} {row}", key, partial(_evaluate, action, read)))
    best = best_candidates(standings, program.selection.threshold, (CELLS, CELLS))
    fallback = program.selection.fallback
    otherwise = NO_CANDIDATE if fallback is None else list(program.actions).index(fallback)
    return np.array([*action_indices, otherwise])[best]  # `NO_CANDIDATE` is -1, so it takes the last.


def _read(swept: Mapping[str, Any], fixed: SlotValues, slot: Slot) -> Any:
    """Return an array for a slot of a swept input, and a number for any other."""
    if slot.kind is SlotKind.PRESENT:  # A swept input is never missing.
        return fixed(Slot(slot.kind, tuple(name for name in slot.name if name not in swept)))
    if slot.kind is SlotKind.VALUE and slot.name in swept:
        return swept[slot.name]
    if slot.kind is SlotKind.X and slot.name in swept:
        return normalise(ARRAYS, swept[slot.name], *fixed.range_of(slot.name), slot.inverted)
    return fixed(slot)


def _evaluate(action: ActionProgram, read: Callable[[Slot], Any]) -> Standing:
    evaluation = Evaluation(read, apply_to_arrays)
    with np.errstate(all="ignore"):
        return Standing(evaluation(action.counted), evaluation(action.rank))
