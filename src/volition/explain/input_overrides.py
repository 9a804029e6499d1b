"""The numbers of a decision that could have been different, and its view with one of them moved."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from volition.decide.input_reader import InputView, Measure
from volition.decide.situation import Place, Situation
from volition.decide.target_identity import NO_ROW
from volition.model.actions import Require
from volition.model.brain_definition import BrainDefinition, once_per_brain, sources_of
from volition.model.consideration_tree import walk
from volition.model.considerations import Consider, Function

Slot = tuple[str, str | None, int]
"""Where a decision reads a number: an input's name, and the list and row of its target if it has one."""


class Lever(NamedTuple):
    """One number in the game's state."""

    slot: Slot
    slots: frozenset[Slot]
    """Every place that reads it: inputs may share a path, and lists may share a target."""
    params: frozenset[str]
    """The params that are read from it."""
    value: float
    range: tuple[float, float]


def slot_of(situation: Situation, name: str, place: Place) -> Slot:
    if situation.brain.inputs[name].of:
        return name, situation.brain.actions[place[0]].targets, place[1]
    return name, None, NO_ROW


def slots_of(situation: Situation, place: Place) -> list[Slot]:
    """All that a candidate reads, other than through functions and params."""
    sources = sources_of(situation.brain, place[0])
    return [slot_of(situation, each, place) for each in sources if isinstance(each, str)]


def lever_at(situation: Situation, slot: Slot) -> Lever:
    brain, view, (name, among, row) = situation.brain, situation.view, slot
    declared = brain.inputs[name]
    path = None if view.is_costly(name) else declared.from_ or name
    twins = [
        other
        for other, each in brain.inputs.items()
        if other == name or ((each.from_ or other) == path and not view.is_costly(other))
    ]
    if among is None:
        slots: set[Slot] = {(each, None, NO_ROW) for each in twins if not brain.inputs[each].of}
        params = {each for each, param in brain.params.items() if path is not None and param.from_ == path}
    else:
        target, params = view.targets(among)[row], set()
        slots = {
            (each, listed, i)
            for each in twins
            for listed in brain.inputs[each].lists
            for i, other in enumerate(view.targets(listed))
            if other is target
        }
    value, own = view.measure(*slot)
    return Lever(slot, frozenset(slots), frozenset(params), value, own or (declared.low, declared.high))


def requires_on(situation: Situation, lever: Lever) -> list[Require]:
    names = {name for name, _, _ in lever.slots}
    return [
        each for action in situation.brain.actions.values() for each in action.requires if each.input in names
    ]


def landmarks(situation: Situation, lever: Lever) -> list[float]:
    """The values at which something may happen, in order. Nothing new happens outside the first and last."""
    brain = situation.brain
    marks = {*lever.range}
    if lever.slot[0].startswith("$"):  # A scenario's own inputs are meaningless beyond their ranges.
        return sorted(each for each in {*marks, lever.value} if math.isfinite(each))
    own_ranges = _own_ranges(brain)
    for name, among, row in lever.slots:
        declared = brain.inputs[name]
        marks.update(situation.view.measure(name, among, row).range or (declared.low, declared.high))
        marks.update(end for read, end in own_ranges if read == name)
    marks.update(end for name in lever.params for end in brain.params[name].range or ())
    requires = requires_on(situation, lever)
    above = [each.above for each in requires if each.above is not None]
    below = [each.below for each in requires if each.below is not None]
    marks.update(above, below, [0.0] * any(each.above is each.below is None for each in requires))
    # The limits of a precondition are strict, so there must be room beyond them.
    width = lever.range[1] - lever.range[0]
    marks.update([max(marks) + width] * (max(marks) in above), [min(marks) - width] * (min(marks) in below))
    return sorted(each for each in {*marks, lever.value} if math.isfinite(each))


@once_per_brain
def _own_ranges(brain: BrainDefinition) -> set[tuple[str | None, float]]:
    """Return the input and each end of every range that a consideration has for itself."""
    parts = (part for action in brain.actions.values() for root in action.consider for _, part in walk(root))
    return {(part.input, end) for part in parts if isinstance(part, Consider) for end in part.range or ()}


class Probe:
    """A view for asking more than the decision did: a reader or function that raises counts as missing."""

    def __init__(self, situation: Situation) -> None:
        self._view, self.params = situation.view, situation.view.params

    def targets(self, name: str, /) -> Sequence[Any]:
        return self._view.targets(name)

    def is_costly(self, source: str | Function, /) -> bool:
        return self._view.is_costly(source)

    def measure(self, source: str | Function, among: str | None, row: int, /) -> Measure:
        try:
            return self._view.measure(source, among, row)
        except Exception:  # The game's own code, which a precondition may have been guarding.
            return Measure(math.nan)


class Moved:
    """A view with one lever at another value. Functions and other readers keep their results."""

    def __init__(self, situation: Situation, lever: Lever, value: float) -> None:
        self._view: InputView = situation.view
        self._inputs, self._lever, self._value = situation.brain.inputs, lever, value
        self.params: Mapping[str, float] = {**self._view.params, **dict.fromkeys(lever.params, value)}

    def targets(self, name: str, /) -> Sequence[Any]:
        return self._view.targets(name)

    def is_costly(self, source: str | Function, /) -> bool:
        return self._view.is_costly(source)

    def measure(self, source: str | Function, among: str | None, row: int, /) -> Measure:
        found = self._view.measure(source, among, row)
        if isinstance(source, Function):
            return found
        slot = (source, among, row) if self._inputs[source].of else (source, None, NO_ROW)
        return Measure(self._value, found.range) if slot in self._lever.slots else found
