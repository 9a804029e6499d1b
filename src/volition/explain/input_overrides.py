"""The numbers of a decision that could have been different, and its view with one of them moved."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from volition.decide.input_reader import InputView, Measure
from volition.decide.situation import Place, Situation
from volition.decide.target_identity import NO_ROW
from volition.model.brain_definition import BrainDefinition, once_per_brain, sources_of
from volition.model.consideration_tree import walk
from volition.model.considerations import Consider, Function
from volition.model.preconditions import Require

InputAddress = tuple[str, str | None, int]
"""Where a decision reads a number: an input's name, and the list and row of its target if it has one."""


class VariedInput(NamedTuple):
    """One number in the game's state, which a search gives other values."""

    address: InputAddress
    addresses: frozenset[InputAddress]
    """Every place that reads it: inputs may share a path, and lists may share a target."""
    params: frozenset[str]
    """The params that are read from it."""
    value: float
    range: tuple[float, float]


def address_of(situation: Situation, name: str, place: Place) -> InputAddress:
    if situation.brain.inputs[name].of:
        return name, situation.brain.actions[place[0]].targets, place[1]
    return name, None, NO_ROW


def addresses_of(situation: Situation, place: Place) -> list[InputAddress]:
    """Return all that a candidate reads, other than through functions and params."""
    sources = sources_of(situation.brain, place[0])
    return [address_of(situation, each, place) for each in sources if isinstance(each, str)]


def varied_at(situation: Situation, address: InputAddress) -> VariedInput:
    brain, view, (name, among, row) = situation.brain, situation.view, address
    declared = brain.inputs[name]
    path = None if view.is_on_demand(name) else declared.from_ or name
    twins = [
        other
        for other, each in brain.inputs.items()
        if other == name or ((each.from_ or other) == path and not view.is_on_demand(other))
    ]
    if among is None:
        addresses: set[InputAddress] = {(each, None, NO_ROW) for each in twins if not brain.inputs[each].of}
        params = {each for each, param in brain.params.items() if path is not None and param.from_ == path}
    else:
        target, params = view.targets(among)[row], set()
        addresses = {
            (each, listed, i)
            for each in twins
            for listed in brain.inputs[each].lists
            for i, other in enumerate(view.targets(listed))
            if other is target
        }
    value, own = view.measure(*address)
    return VariedInput(
        address, frozenset(addresses), frozenset(params), value, own or (declared.low, declared.high)
    )


def requires_on(situation: Situation, varied: VariedInput) -> list[Require]:
    names = {name for name, _, _ in varied.addresses}
    return [
        each for action in situation.brain.actions.values() for each in action.requires if each.input in names
    ]


def breakpoints(situation: Situation, varied: VariedInput) -> list[float]:
    """The values at which something may happen, in order. Nothing new happens outside the first and last."""
    brain = situation.brain
    points = {*varied.range}
    if varied.address[0].startswith("$"):  # A scenario's own inputs are meaningless beyond their ranges.
        return sorted(each for each in {*points, varied.value} if math.isfinite(each))
    own_ranges = _own_ranges(brain)
    for name, among, row in varied.addresses:
        declared = brain.inputs[name]
        points.update(situation.view.measure(name, among, row).range or (declared.low, declared.high))
        points.update(situation.number(end) for read, end in own_ranges if read == name)
    points.update(end for name in varied.params for end in brain.params[name].range or ())
    requires = requires_on(situation, varied)
    above = [situation.number(each.above) for each in requires if each.above is not None]
    below = [situation.number(each.below) for each in requires if each.below is not None]
    points.update(above, below)
    if any(each.above is None and each.below is None for each in requires):
        points.add(0.0)
    # The limits of a precondition are strict, so there must be room beyond them.
    width = varied.range[1] - varied.range[0]
    if max(points) in above:
        points.add(max(points) + width)
    if min(points) in below:
        points.add(min(points) - width)
    return sorted(each for each in {*points, varied.value} if math.isfinite(each))


@once_per_brain
def _own_ranges(brain: BrainDefinition) -> set[tuple[str | None, float | str]]:
    """Return the input and each end of every range that a consideration has for itself."""
    parts = (part for action in brain.actions.values() for root in action.consider for _, part in walk(root))
    return {(part.input, end) for part in parts if isinstance(part, Consider) for end in part.range or ()}


class TolerantView:
    """A view for asking more than the decision did: a reader or function that raises counts as missing."""

    def __init__(self, situation: Situation) -> None:
        self._view, self.params = situation.view, situation.view.params

    def targets(self, name: str, /) -> Sequence[Any]:
        return self._view.targets(name)

    def is_on_demand(self, source: str | Function, /) -> bool:
        return self._view.is_on_demand(source)

    def measure(self, source: str | Function, among: str | None, row: int, /) -> Measure:
        try:
            return self._view.measure(source, among, row)
        except Exception:  # The game's own code, which a precondition may have been guarding.
            return Measure(math.nan)


class OverriddenView:
    """A view with one varied input at another value. Functions and other readers keep their results."""

    def __init__(self, situation: Situation, varied: VariedInput, value: float) -> None:
        self._view: InputView = situation.view
        self._inputs, self._varied, self._value = situation.brain.inputs, varied, value
        self.params: Mapping[str, float] = {**self._view.params, **dict.fromkeys(varied.params, value)}

    def targets(self, name: str, /) -> Sequence[Any]:
        return self._view.targets(name)

    def is_on_demand(self, source: str | Function, /) -> bool:
        return self._view.is_on_demand(source)

    def measure(self, source: str | Function, among: str | None, row: int, /) -> Measure:
        found = self._view.measure(source, among, row)
        if isinstance(source, Function):
            return found
        address = (source, among, row) if self._inputs[source].of else (source, None, NO_ROW)
        return Measure(self._value, found.range) if address in self._varied.addresses else found
