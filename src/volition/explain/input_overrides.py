"""The numbers of a decision that could have been different, and its view with one of them moved."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from volition.decide.input_reader import InputView, Measure
from volition.decide.situation import Place, Situation
from volition.decide.target_identity import NO_ROW
from volition.model.action_reads import named_by
from volition.model.brain_definition import (
    BrainDefinition,
    game_inputs,
    named_inputs,
    once_per_brain,
    operands_of,
    resolved_actions,
)
from volition.model.consideration_tree import walk
from volition.model.considerations import Consider, Function
from volition.model.inputs import BOOL, aggregate_of
from volition.model.preconditions import Require, is_flag, limits_of, tests_in, values_of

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


def address_of(situation: Situation, name: str, among: str | None, row: int) -> InputAddress:
    """Return where the target at `row` of the list `among` finds one of the game's inputs."""
    return (name, among, row) if situation.brain.inputs[name].of else (name, None, NO_ROW)


def addresses_of(situation: Situation, place: Place) -> list[InputAddress]:
    """Return all the game's inputs that a candidate reads, other than through functions and params."""
    found: list[InputAddress] = []
    for name, over in _game_reads(situation.brain, place[0]):
        if over is None:
            found.append(address_of(situation, name, situation.brain.actions[place[0]].targets, place[1]))
        else:
            found += [(name, over, row) for row in range(len(situation.view.targets(over)))]
    return list(dict.fromkeys(found))


@once_per_brain
def _game_reads(brain: BrainDefinition, action: str) -> list[tuple[str, str | None]]:
    """Return each game input under an action, with the list over which an aggregate reads it, if one does."""
    inputs = named_inputs(brain)
    seen: dict[tuple[str, str | None], None] = {}

    def visit(names: Iterable[object], over: str | None) -> None:
        for name in names:
            if isinstance(name, str) and name in inputs:
                declared = inputs[name]
                read = name, over if declared.lists else None
                if read not in seen:
                    seen[read] = None
                    whole_list = declared.count_of or str(declared.of) if aggregate_of(declared)[0] else None
                    visit(operands_of(brain, name), whole_list or over)

    visit(named_by(brain, action), None)
    return [read for read in seen if read[0] in game_inputs(brain)]


def varied_at(situation: Situation, address: InputAddress) -> VariedInput:
    brain, view, (name, among, row) = situation.brain, situation.view, address
    declared = brain.inputs[name]
    path = None if view.is_on_demand(name) else declared.from_ or name
    twins = [
        other
        for other, each in game_inputs(brain).items()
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


def choices_of(situation: Situation, varied: VariedInput) -> list[float] | None:
    """Return all the values of a bool or a `one_of` input, or None for a number."""
    readers = [situation.brain.inputs[name] for name, _, _ in varied.addresses]
    if names := situation.brain.inputs[varied.address[0]].one_of:
        return [float(i) for i, name in enumerate(names) if all(name in (r.one_of or ()) for r in readers)]
    return [0.0, 1.0] if any(each.type == BOOL for each in readers) else None


def is_used_as_flag(situation: Situation, varied: VariedInput) -> bool:
    """Return whether a number seems to stand for true or false."""
    names = {name for name, _, _ in varied.addresses}
    looks_it = varied.range == (0, 1) and (math.isnan(varied.value) or abs(varied.value) in (0, 1))
    return looks_it and any(is_flag(each) for each in _tests(situation.brain) if each.input in names)


def breakpoints(situation: Situation, varied: VariedInput) -> list[float]:
    """Return the values at which something may happen, in order. The search ends at the first and last."""
    brain = situation.brain
    points = {*varied.range}
    if varied.address[0].startswith("$"):  # A scenario's own inputs are meaningless beyond their ranges.
        return sorted(each for each in {*points, varied.value} if math.isfinite(each))
    for name, among, row in varied.addresses:
        declared = brain.inputs[name]
        points.update(situation.view.measure(name, among, row).range or (declared.low, declared.high))
    # An aggregate is in the units of its input, so its limits are cuts of that too.
    names = {name for name, _, _ in varied.addresses}
    names |= {
        name for name, each in brain.inputs.items() if not each.count_of and aggregate_of(each)[1] in names
    }
    points.update(situation.number(end) for read, end in _own_ranges(brain) if read in names)
    points.update(end for name in varied.params for end in brain.params[name].range or ())
    tests = [each for each in _tests(brain) if each.input in names]
    limits = [(key, situation.number(end)) for each in tests for key, end in limits_of(each).items()]
    points.update(limit for _, limit in limits)
    points.update(situation.number(value) for each in tests for value in values_of(each))
    if any(map(is_flag, tests)):
        points.add(0.0)
    # There must be room beyond a limit where its test turns, or where it starts to hold outside the range.
    (low, high), first, last = varied.range, min(points), max(points)
    for key, limit in limits:
        if limit == last and (key in ("above", "at_most") or (key == "at_least" and limit > high)):
            points.add(last + (high - low))
        if limit == first and (key in ("below", "at_least") or (key == "at_most" and limit < low)):
            points.add(first - (high - low))
    return sorted(each for each in {*points, varied.value} if math.isfinite(each))


@once_per_brain
def _tests(brain: BrainDefinition) -> list[Require]:
    """Return every test of an input, in the actions' preconditions and in the inputs' filters."""
    lists = [(*action.requires, *action.starts_if) for action in brain.actions.values()]
    lists += [each.where for each in brain.inputs.values()]
    return [test for requires in lists for _, _, test in tests_in(requires)]


@once_per_brain
def _own_ranges(brain: BrainDefinition) -> set[tuple[str | None, float | str]]:
    """Return the input and each end of every range that a consideration has for itself."""
    actions = resolved_actions(brain).values()
    parts = (part for action in actions for root in action.consider for _, part in walk(root))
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
        if address not in self._varied.addresses:
            return found
        names, own_names = self._inputs[self._varied.address[0]].one_of, self._inputs[source].one_of
        if names and own_names:  # Inputs that share a path may list its names in other orders.
            return Measure(float(own_names.index(names[int(self._value)])))
        return Measure(self._value, found.range)
