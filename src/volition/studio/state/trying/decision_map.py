"""Find the action that a mind would choose at each point of a grid over one or two inputs.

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
from volition.compile.program import ActionProgram, Fold, Program, Slot, SlotKind
from volition.decide.situation import Place, Situation
from volition.decide.slot_values import SlotValues
from volition.decide.target_identity import NO_ROW
from volition.formulas.ops import normalise
from volition.model.brain_definition import BrainDefinition
from volition.studio.state.background_tasks import Memo
from volition.studio.state.trying.try_inputs import InputRef, choices_of

CELLS = 64


def cell_centres(brain: BrainDefinition, ref: InputRef) -> NDArray[np.float64]:
    """Return an input's value in each cell. The values of a bool or a `one_of` share the cells evenly."""
    declared = brain.inputs[ref.input]
    shares = (np.arange(CELLS, dtype=np.float64) + 0.5) / CELLS
    if choices := choices_of(declared):
        return np.floor(shares * len(choices))
    return declared.low + (declared.high - declared.low) * shares


def winners(
    situation: Situation,
    x: InputRef,
    y: InputRef | None,
    memo: Memo,
    offers: Mapping[InputRef, Any] | None = None,
) -> NDArray[np.intp]:
    """Return the index of the chosen action, or `NO_CANDIDATE`, by row from the bottom and by column.

    `offers` has the arrays of those inputs of a scenario's offers that follow from the axes.
    """
    brain, program = situation.brain, lower(situation.brain)
    axes = {y: cell_centres(brain, y)[:, None]} if y else {}
    axes[x] = cell_centres(brain, x)[None, :]
    axes_key = (x, y, [brain.inputs[ref.input] for ref in axes])
    sweep = _Sweep(situation, {**axes, **(offers or {})})
    standings: dict[Place, Standing] = {}
    for action in program.actions.values():
        rows = [NO_ROW] if action.targets is None else range(len(situation.view.targets(action.targets)))
        for row in rows:
            read = sweep.reader((action.name, row))
            key = (action, [_memo_key(slot, read(slot)) for slot in action.slots], axes_key)
            standings[action.name, row] = memo(
                f"map of {action.name} {row}", key, partial(_evaluate, action, read)
            )
    places = sorted(standings, key=lambda place: place != sweep.running)  # It wins ties.
    threshold, fallback = program.selection.threshold, program.selection.fallback
    best = best_candidates((standings[place] for place in places), threshold, (CELLS, CELLS))
    if sweep.running is not None:
        best = np.where(_is_held(program, sweep, sweep.running, standings), 0, best)
    indices = {name: index for index, name in enumerate(program.actions)}
    otherwise = NO_CANDIDATE if fallback is None else indices[fallback]
    chosen: NDArray[np.intp] = np.array([*(indices[name] for name, _ in places), otherwise])[best]
    return chosen  # `NO_CANDIDATE` is -1, so it takes the last.


class _Sweep:
    """Reads slots: an array for one that rests on an input of the axes, and a number for any other."""

    def __init__(self, situation: Situation, axes: Mapping[InputRef, Any]) -> None:
        self.situation = situation
        self.running = situation.locate(situation.state.action, situation.state.target)
        self._axes = axes
        self._readers: dict[object, Callable[[Slot], Any]] = {}
        self._folds: dict[str, Any] = {}

    def reader(self, place: Place) -> Callable[[Slot], Any]:
        among, row = self.situation.brain.actions[place[0]].targets, place[1]
        key = (among, row, place == self.running)  # Candidates that agree in this read the same values.
        if key not in self._readers:
            fixed = SlotValues(self.situation, place, self.situation.favoured(self.running))
            self._readers[key] = cache(partial(self._read, self._swept(among, row), fixed))
        return self._readers[key]

    def _swept(self, among: str | None, row: int) -> Mapping[str, Any]:
        return {ref.input: values for ref, values in self._axes.items() if ref.applies_to(among, row)}

    def _read(self, swept: Mapping[str, Any], fixed: SlotValues, slot: Slot) -> Any:
        if slot.kind is SlotKind.PRESENT:  # A swept input is never missing.
            return fixed(Slot(slot.kind, tuple(name for name in slot.name if name not in swept)))
        if slot.kind is SlotKind.VALUE and slot.name in swept:
            return swept[slot.name]
        if slot.kind is SlotKind.X and slot.name in swept:
            return normalise(ARRAYS, swept[slot.name], *fixed.range_of(slot.name), slot.inverted)
        return self._fold(slot.name) if slot.kind is SlotKind.FOLD else fixed(slot)

    def _fold(self, fold: Fold) -> Any:
        if fold.name not in self._folds:
            so_far = fold.start
            for row in range(len(self.situation.view.targets(fold.targets))):
                read = partial(self._read_in_fold, fold.targets, row, so_far)
                with np.errstate(all="ignore"):
                    so_far = Evaluation(read, apply_to_arrays)(fold.step)
            self._folds[fold.name] = so_far
        return self._folds[fold.name]

    def _read_in_fold(self, among: str, row: int, so_far: Any, slot: Slot) -> Any:
        if slot.kind is SlotKind.SO_FAR:
            return so_far
        if slot.kind is SlotKind.FOLD:
            return self._fold(slot.name)
        if slot.kind is SlotKind.PARAM:
            return self.situation.number(slot.name)
        swept = self._swept(among, row)
        return (
            swept[slot.name]
            if slot.name in swept
            else self.situation.view.measure(slot.name, among, row).value
        )


def _memo_key(slot: Slot, value: Any) -> object:
    """The axes settle the array of an input, but those of a fold and of an offer rest on more."""
    if not isinstance(value, np.ndarray):
        return value
    is_of_offer = isinstance(slot.name, str) and slot.name.startswith("$")
    return (value.shape, value.tobytes()) if slot.kind is SlotKind.FOLD or is_of_offer else None


def _is_held(program: Program, sweep: _Sweep, running: Place, standings: Mapping[Place, Standing]) -> Any:
    """Return where the running candidate is kept: step 2 of the procedure in `compile/program.py`."""
    action, own = program.actions[running[0]], standings[running]
    evaluation = Evaluation(sweep.reader(running), apply_to_arrays)
    with np.errstate(all="ignore"):
        held = np.logical_and(evaluation(action.in_hold), evaluation(action.may_continue))
    own = own._replace(rank=np.maximum(own.rank, sweep.situation.state.rank))
    for (name, _), other in standings.items():
        if name != action.name:
            held = held & ~(other.passes(program.selection.threshold) & other.outranks(own))
    return held


def _evaluate(action: ActionProgram, read: Callable[[Slot], Any]) -> Standing:
    evaluation = Evaluation(read, apply_to_arrays)
    with np.errstate(all="ignore"):
        return Standing(evaluation(action.counted), evaluation(action.rank))
