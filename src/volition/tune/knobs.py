"""The numbers of a brain or a scenario that can be tuned, and copies with other values for them.

One walk serves to list them and to replace them. The world's rules are never among them.
"""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from volition.errors import Fault, KeyPath
from volition.formulas.builtin_curves import Keyframes
from volition.formulas.curve import Curve, InternalCurve, apply_curve, is_built_in
from volition.formulas.ops import Ops, T
from volition.formulas.parameters import Number, Parameter
from volition.mind.brain_and_mind import Brain
from volition.model.actions import ACTION_NUMBERS, UNTIL_FINISHED, Action
from volition.model.considerations import Consider, Consideration, Group, Piece, Piecewise
from volition.model.inputs import Param
from volition.model.table import Reserved
from volition.world.definition.scenario import Scenario, adverts_by_action

D = TypeVar("D", Brain, Scenario)

_HEIGHT = Parameter(None, tune=(0, 1))
_LEAST_STEPS = 500
"""A tuned number is rounded to the power of ten that leaves its range at least this many values."""


class Knob(NamedTuple):
    path: KeyPath
    value: float
    low: float
    high: float
    usual: float
    """Its declared default, or else the middle of its range."""
    kind: str
    """`"curve"`, or the key of an action's number."""
    inputs: tuple[str, ...] = ()
    """Those of the considerations that it is in."""
    users: tuple[KeyPath, ...] = ()
    """For a param: the numbers that it stands for."""

    @property
    def where(self) -> str:
        return Fault(self.path, "").where

    def moved(self, share: float) -> float:
        """Return its value after a move by this share of its range, rounded as it would be written."""
        width = self.high - self.low
        digits = -math.floor(math.log10(width / _LEAST_STEPS))
        if abs(share * width) < 0.5 * 10.0**-digits:
            return self.value
        return min(max(round(self.value + share * width, digits), self.low), self.high) + 0.0


def knobs_of(definition: Brain | Scenario) -> list[Knob]:
    """Return every number that could be tuned. A param comes once, however many numbers it stands for."""
    found: list[Knob] = []

    def collect(knob: Knob) -> Number:
        found.append(knob)
        return knob.value

    _KnobRewriter(collect).rebuilt(definition)
    return found


def with_values(definition: D, knobs: Sequence[Knob], values: Sequence[float]) -> D:
    """Return a copy in which the knobs have these values."""
    moved = {knob.path: value for knob, value in zip(knobs, values, strict=True) if value != knob.value}
    return (
        _KnobRewriter(lambda knob: moved.get(knob.path, knob.value)).rebuilt(definition)
        if moved
        else definition
    )


def with_params(definition: D, knobs: Sequence[Knob]) -> tuple[D, list[str]]:
    """Return a copy in which a param stands for each knob, and their names. It serves for all values."""
    names = [str(k.path[1]) if k.users else Reserved(f"$knob.{i}") for i, k in enumerate(knobs)]
    new = {k.path: (name, k) for name, k in zip(names, knobs, strict=True) if not k.users}
    params = {name: Param(knob.value, (knob.low, knob.high)) for name, knob in new.values()}
    rewriter = _KnobRewriter(lambda knob: new[knob.path][0] if knob.path in new else knob.value, params)
    return rewriter.rebuilt(definition), names


class _TunedKeyframes(Keyframes, InternalCurve):
    """Keyframes some of whose heights are params."""

    heights: Sequence[Number] = ()

    def apply(self, ops: Ops[T], x: T, param: Callable[[str], T]) -> T:
        heights = [param(each) if isinstance(each, str) else ops.constant(each) for each in self.heights]
        return apply_curve(self, ops, x, param, heights=heights)


class _KnobRewriter:
    """Rebuilds a definition with what `visit` gives for each knob."""

    def __init__(
        self, visit: Callable[[Knob], Number], extra_params: Mapping[str, Param] | None = None
    ) -> None:
        self._visit = visit
        self._extra_params = extra_params or {}
        self._heaviest = 1.0
        self._uses: dict[str, list[tuple[KeyPath, Parameter, str, tuple[str, ...]]]] = {}

    def rebuilt(self, definition: Any) -> Any:
        brain = definition if isinstance(definition, Brain) else definition.brain
        written = (each.weight for each in brain.actions.values())
        weights = (brain.params[each].value if isinstance(each, str) else each for each in written)
        self._heaviest = max([1.0, brain.threshold, *weights])
        if isinstance(definition, Brain):
            actions = {name: self._action(name, each) for name, each in definition.actions.items()}
            return definition.replace(actions=actions, params=self._params(definition, set()))
        return self._scenario(definition)

    def _scenario(self, scenario: Scenario) -> Scenario:
        written = scenario.brain.actions
        actions = {
            name: self._action(name, written.get(name, Action()), scenario)
            for name in scenario.full_brain.actions
        }
        # An advertised action is written only when it changes, with those before it to keep their order.
        while len(actions) > len(written) and actions[next(reversed(actions))] == Action():
            actions.popitem()
        advertised = {
            need for each in adverts_by_action(scenario).values() for ad in each for need in ad.gains
        }
        needs = dict(scenario.needs)
        for name in (each for each in needs if each in advertised):
            urgency = self._consideration(("needs", name, "urgency"), needs[name].urgency, ())
            needs[name] = dataclasses.replace(needs[name], urgency=urgency)
        need_params = {number for need in needs.values() for number in (need.rate, need.rate_scale)}
        brain = scenario.brain.replace(actions=actions, params=self._params(scenario.brain, need_params))
        return scenario.replace(brain=brain, needs=needs)

    def _params(self, brain: Brain, need_params: set[Number]) -> dict[str, Param]:
        params = dict(brain.params)
        for name, param in brain.params.items():
            if name not in self._uses or name in need_params or param.from_:
                continue
            paths, declared, kinds, inputs = zip(*self._uses[name], strict=True)
            lows, highs = zip(*(_tuning_range(each, param.value) for each in declared), strict=True)
            low, high = param.range or (max(lows), min(highs))
            kind = next((each for each in ("curve", "weight") if each in kinds), kinds[0])
            if low < high:
                knob = Knob(
                    ("params", name), param.value, low, high, param.value, kind, sum(inputs, ()), paths
                )
                params[name] = dataclasses.replace(param, value=float(self._visit(knob)))
        return params | dict(self._extra_params)

    def _number(
        self, path: KeyPath, value: Number, declared: Parameter, kind: str, inputs: tuple[str, ...] = ()
    ) -> Number:
        if isinstance(value, str):
            self._uses.setdefault(value, []).append((path, declared, kind, inputs))
            return value
        low, high = _tuning_range(declared, value)
        usual = (low + high) / 2 if declared.default is None else min(max(declared.default, low), high)
        return self._visit(Knob(path, value, low, high, usual, kind, inputs)) if low < high else value

    def _action(self, name: str, action: Action, scenario: Scenario | None = None) -> Action:
        """An action of a scenario finishes before the next decision, so its inertia must linger."""
        path = ("actions", name)
        changes: dict[str, Any] = {}
        # Weights count only beside each other. An advertisement is a fraction, so its weight needs more room.
        unit = self._heaviest
        if scenario and name in adverts_by_action(scenario):
            unit *= min(self._heaviest, 4.0)
        for key, declared in ACTION_NUMBERS.items():
            value = getattr(action, key)
            if key in ("weight", "rank_from") and declared.tune and declared.default is not None:
                declared = declared._replace(
                    default=declared.default * unit, tune=(0, declared.tune[1] * unit)
                )
            if key == "inertia" and scenario and not action.linger:
                if (inertia := self._number((*path, key), 0.0, declared, key)) != 0:
                    changes |= {key: inertia, "linger": True}
            elif value != UNTIL_FINISHED and (key != "rank_from" or action.rank):
                changes[key] = self._number((*path, key), value, declared, key)
        parts = [
            self._consideration((*path, "consider", i), each, ()) for i, each in enumerate(action.consider)
        ]
        return action.replace(consider=parts, **changes)

    def _consideration(self, path: KeyPath, part: Consideration, inputs: tuple[str, ...]) -> Consideration:
        if isinstance(part, Group):
            parts = (
                self._consideration((*path, "consider", i), e, inputs) for i, e in enumerate(part.consider)
            )
            return Group(*parts, combine=part.combine)
        if not isinstance(part, Consider):
            return part
        inputs += (part.input,) if part.input else ()
        return dataclasses.replace(part, curve=self._curve(path, part.curve, inputs))

    def _curve(self, path: KeyPath, curve: Curve, inputs: tuple[str, ...]) -> Curve:
        own = [key for key in curve.parameters() if key not in Curve.parameters()]
        # A constant's scale and offset could do nothing that its value cannot.
        redundant = (
            is_built_in(type(curve)) and not curve.needs_input and (curve.scale, curve.offset) == (1, 0)
        )
        changes: dict[str, Any] = {
            key: self._number((*path, key), getattr(curve, key), curve.parameters()[key], "curve", inputs)
            for key in (own if redundant else [*own, *Curve.parameters()])
        }
        if isinstance(curve, Piecewise):
            changes["pieces"] = [
                Piece(self._consideration((*path, "pieces", i), each.consideration, inputs), each.until)
                for i, each in enumerate(curve.pieces)
            ]
        elif type(curve) is Keyframes:
            heights = [
                self._number((*path, "points", i, "y"), point[1], _HEIGHT, "curve", inputs)
                for i, point in enumerate(curve.points)
            ]
            if any(isinstance(each, str) for each in heights):
                return _TunedKeyframes(curve.points, tuple(heights), **changes)
            changes["points"] = [(p[0], y, *p[2:]) for p, y in zip(curve.points, heights, strict=True)]
        return dataclasses.replace(curve, **changes)


def _tuning_range(declared: Parameter, value: float) -> tuple[float, float]:
    """Return the range worth tuning, stretched to hold the value. The default is the value's own size."""
    reach = max(abs(value), 1.0)
    low, high = declared.tune or (value - reach, value + reach)
    low, high = max(min(low, value), declared.legal[0]), min(max(high, value), declared.legal[1])
    if declared.above is not None and low < declared.above + (high - low) / _LEAST_STEPS:
        low = min(value, declared.above + (high - low) / _LEAST_STEPS)
    return (low, high) if math.isfinite(high - low) else (value, value)
