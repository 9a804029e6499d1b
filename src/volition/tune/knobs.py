"""The numbers of a brain or a scenario that can be tuned, and copies with other values for them.

One walk serves to list them and to replace them. The world's rules are never among them.
"""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from volition.errors import Fault, KeyPath
from volition.formulas.expressions import operand_names
from volition.formulas.parameters import Number, Parameter
from volition.mind.brain_and_mind import Brain
from volition.model.actions import ACTION_NUMBERS, UNTIL_FINISHED, Action
from volition.model.brain_definition import default_number, inputs_under, named_inputs, param_limits
from volition.model.inputs import Input, Param
from volition.model.preconditions import limits_of, tests_in, values_of
from volition.model.table import Reserved, Table
from volition.tune.consideration_numbers import ConsiderationRewriter
from volition.tune.precondition_numbers import (
    ACTION_PRECONDITIONS,
    LIMIT_KIND,
    LimitRange,
    PreconditionRewriter,
    whole_limit,
)
from volition.world.definition.condition_checks import conditions_in
from volition.world.definition.scenario import Scenario, adverts_by_action, brain_of

D = TypeVar("D", Brain, Scenario)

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
    """`"curve"`, `"limit"` for a precondition's or a formula's, or the key of an action's number."""
    aliases: tuple[KeyPath, ...] = ()
    """The other paths by which `lock` and `only` can name it, such as those of each use of a shared one."""
    limit_range: LimitRange | None = None
    """For a limit that is written as a number."""
    pace: float = 1.0
    """How far a search first tries it, beside the other knobs."""

    @property
    def is_param(self) -> bool:
        return self.path[0] == "params"

    @property
    def where(self) -> str:
        return Fault(self.path, "").where

    def moved(self, share: float) -> float:
        """Return its value after a move by this share of its range, rounded as it would be written."""
        width = self.high - self.low
        digits = -math.floor(math.log10(width / _LEAST_STEPS))
        if share and self.limit_range is not None and self.limit_range.is_whole:
            value = whole_limit(str(self.path[-1]), round(self.value + share * width, 9))
        elif abs(share * width) < 0.5 * 10.0**-digits:
            return self.value
        else:
            value = round(self.value + share * width, digits)
        return min(max(value, self.low), self.high) + 0.0


def knobs_of(definition: Brain | Scenario) -> list[Knob]:
    """Return every number that could be tuned. A param comes once, and so does a named consideration's."""
    found: dict[KeyPath, Knob] = {}
    aliases: dict[KeyPath, list[KeyPath]] = {}

    def collect(knob: Knob) -> Number:
        found.setdefault(knob.path, knob)
        aliases.setdefault(knob.path, []).extend(knob.aliases)
        return knob.value

    _KnobRewriter(definition, collect).rebuilt()
    return [knob._replace(aliases=tuple(dict.fromkeys(aliases[path]))) for path, knob in found.items()]


def with_values(definition: D, knobs: Sequence[Knob], values: Sequence[float]) -> D:
    """Return a copy in which the knobs have these values."""
    moved = {knob.path: value for knob, value in zip(knobs, values, strict=True) if value != knob.value}
    if not moved:
        return definition
    copy: D = _KnobRewriter(definition, lambda knob: moved.get(knob.path, knob.value), moved=moved).rebuilt()
    return copy


def with_params(definition: D, knobs: Sequence[Knob]) -> tuple[D, list[str]]:
    """Return a copy in which a param stands for each knob, and their names. It serves for all values."""
    names = [str(k.path[1]) if k.is_param else Reserved(f"$knob.{i}") for i, k in enumerate(knobs)]
    new = {k.path: (name, k) for name, k in zip(names, knobs, strict=True) if not k.is_param}
    params = {name: Param(knob.value, (knob.low, knob.high)) for name, knob in new.values()}

    def stand_in(knob: Knob) -> Number:
        return new[knob.path][0] if knob.path in new else knob.value

    return _KnobRewriter(definition, stand_in, extra_params=params).rebuilt(), names


def actions_as_written(definition: Brain | Scenario) -> dict[str, Action]:
    """Return every action without what a scenario adds to it. One that is only advertised is empty."""
    if isinstance(definition, Brain):
        return dict(definition.actions)
    return {name: definition.brain.actions.get(name, Action()) for name in definition.full_brain.actions}


def with_actions(
    definition: Brain | Scenario,
    actions: Mapping[str, Action],
    *,
    inputs: Mapping[str, Input] = Table(),
    params: Mapping[str, Param] = Table(),
) -> Any:
    """Return a copy with these `actions_as_written`, and those of these inputs and params that it lacks."""
    brain = definition if isinstance(definition, Brain) else definition.brain
    inputs = {**brain.inputs, **{name: each for name, each in inputs.items() if name not in brain.inputs}}
    brain = brain.replace(actions=_to_write(brain, actions), inputs=inputs, params={**params, **brain.params})
    return brain if isinstance(definition, Brain) else definition.replace(brain=brain)


def _to_write(brain: Brain, actions: Mapping[str, Action]) -> dict[str, Action]:
    """An advertised action is written only when it changes, with those before it to keep their order."""
    kept = dict(actions)
    while len(kept) > len(brain.actions) and kept[next(reversed(kept))] == Action():
        kept.popitem()
    return kept


class _KnobRewriter:
    """Rebuilds a definition with what `visit` gives for each knob.

    `moved` is as in `ConsiderationRewriter`.
    """

    def __init__(
        self,
        definition: Brain | Scenario,
        visit: Callable[[Knob], Number],
        *,
        moved: Collection[KeyPath] | None = None,
        extra_params: Mapping[str, Param] | None = None,
    ) -> None:
        self._definition = definition
        self._brain = brain = definition if isinstance(definition, Brain) else definition.brain
        self._visit = visit
        self._keeps_uses = moved is not None
        self._extra_params = extra_params or {}
        self._considerations = ConsiderationRewriter(brain.considerations, self._number, moved)
        self._preconditions = PreconditionRewriter(named_inputs(brain_of(definition)), self._limit)
        weights = (default_number(brain, each.weight) for each in brain.actions.values())
        self._heaviest = max([1.0, brain.threshold, *weights])
        self._uses: dict[str, list[tuple[Parameter, str, tuple[KeyPath, ...]]]] = {}
        """By param: the declaration, the kind and the paths of each number that it stands for."""
        self._limit_uses: dict[str, list[KeyPath]] = {}
        """By param: the paths of the limits that it stands for."""

    def rebuilt(self) -> Any:
        if isinstance(self._definition, Scenario):
            return self._scenario(self._definition)
        actions = {name: self._action(name, each) for name, each in self._brain.actions.items()}
        return self._brain_with(actions, set())

    def _brain_with(self, actions: Mapping[str, Action], world_params: set[Number]) -> Brain:
        """Return the new brain. Call it last: a param's range rests on the numbers that were visited."""
        inputs = {name: self._input(name, each) for name, each in self._brain.inputs.items()}
        params, named = self._params(world_params), dict(self._brain.considerations)
        if self._keeps_uses:
            named = {n: self._considerations.rebuilt(("considerations", n), e) for n, e in named.items()}
        return self._brain.replace(inputs=inputs, actions=actions, params=params, considerations=named)

    def _input(self, name: str, declared: Input) -> Input:
        where = self._preconditions.rebuilt(("inputs", name, "where"), declared.where)
        return declared if where == declared.where else dataclasses.replace(declared, where=where)

    def _scenario(self, scenario: Scenario) -> Scenario:
        actions = {
            name: self._action(name, each, scenario) for name, each in actions_as_written(scenario).items()
        }
        actions = _to_write(scenario.brain, actions)
        adverts = [advert for each in adverts_by_action(scenario).values() for advert in each]
        advertised = {need for each in adverts for need in (*each.gains, *each.costs)}
        needs = dict(scenario.needs)
        for name in (each for each in needs if each in advertised):
            urgency = self._considerations.rebuilt(("needs", name, "urgency"), needs[name].urgency)
            needs[name] = dataclasses.replace(needs[name], urgency=urgency)
        return scenario.replace(brain=self._brain_with(actions, _params_of_the_world(scenario)), needs=needs)

    def _params(self, world_params: set[Number]) -> dict[str, Param]:
        params = dict(self._brain.params)
        for name, param in self._brain.params.items():
            knob = None if name in world_params or param.from_ else self._param_knob(name, param)
            if knob is not None and knob.low < knob.high:
                params[name] = dataclasses.replace(param, value=float(self._visit(knob)))
        return params | dict(self._extra_params)

    def _param_knob(self, name: str, param: Param) -> Knob | None:
        path = ("params", name)
        if name not in self._uses:
            if param.range is None or name not in {*self._limit_uses, *_params_in_formulas(self._brain)}:
                return None
            aliases = (*self._limit_uses.get(name, ()), (*path, LIMIT_KIND))
            return Knob(path, param.value, *param.range, param.value, LIMIT_KIND, aliases)
        declared, kinds, paths = zip(*self._uses[name], strict=True)
        ranges = [*(_tuning_range(each, param.value) for each in declared), param_limits(self._brain)[name]]
        lows, highs = zip(*ranges, strict=True)
        low, high = param.range or (max(lows), min(highs))
        kind = next((each for each in ("curve", "weight") if each in kinds), kinds[0])
        return Knob(path, param.value, low, high, param.value, kind, sum(paths, ()))

    def _number(
        self,
        path: KeyPath,
        value: Number,
        declared: Parameter,
        aliases: Sequence[KeyPath] = (),
        kind: str = "curve",
    ) -> Number:
        paths = tuple(self._with_tags([path, *aliases]))
        if isinstance(value, str):
            self._uses.setdefault(value, []).append((declared, kind, paths))
            return value
        low, high = _tuning_range(declared, value)
        usual = (low + high) / 2 if declared.default is None else min(max(declared.default, low), high)
        return self._visit(Knob(path, value, low, high, usual, kind, paths[1:])) if low < high else value

    def _limit(
        self, path: KeyPath, value: Number, room: LimitRange | None, aliases: Sequence[KeyPath]
    ) -> Number:
        paths = tuple(self._with_tags([path, *aliases]))
        if isinstance(value, str):
            self._limit_uses.setdefault(value, []).extend(paths)
            return value
        if room is None or not 0 < room.shared[1] - room.shared[0] < math.inf:
            return value
        return self._visit(Knob(path, value, *room.shared, value, LIMIT_KIND, paths[1:], room))

    def _with_tags(self, paths: Sequence[KeyPath]) -> Iterator[KeyPath]:
        """Yield each path, and one within an action again with each of its tags in place of its name."""
        for path in paths:
            yield path
            action = self._brain.actions.get(str(path[1])) if path[0] == "actions" else None
            yield from (("actions", tag, *path[2:]) for tag in (action.tags if action else ()))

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
                if (inertia := self._number((*path, key), 0.0, declared, kind=key)) != 0:
                    changes |= {key: inertia, "linger": True}
            elif value != UNTIL_FINISHED and (key != "rank_from" or action.rank):
                changes[key] = self._number((*path, key), value, declared, kind=key)
        for key in ACTION_PRECONDITIONS:
            changes[key] = self._preconditions.rebuilt((*path, key), getattr(action, key))
        parts = [
            self._considerations.rebuilt((*path, "consider", i), each)
            for i, each in enumerate(action.consider)
        ]
        return action.replace(consider=parts, **changes)


def _params_of_the_world(scenario: Scenario) -> set[Number]:
    """Return the numbers that rates, effects and items' `requires` rest on, which are rules of the world."""
    brain, found = scenario.brain, set[Number]()
    for need in scenario.needs.values():
        found.update([need.rate, need.rate_scale, *(each.rate for each in need.effects)])
    for _, requires in conditions_in(scenario):
        for _, name, test in tests_in(requires):
            found.update(limits_of(test).values(), values_of(test))
            under = (brain.inputs[each] for each in inputs_under(brain, [name]) if each in brain.inputs)
            found.update(*(operand_names(each.formula) for each in under if each.formula))
    return found


def _params_in_formulas(brain: Brain) -> set[str]:
    formulas = [each.formula for each in brain.inputs.values() if each.formula is not None]
    operands = {name for each in formulas for name in operand_names(each)}
    return operands - brain.inputs.keys()


def _tuning_range(declared: Parameter, value: float) -> tuple[float, float]:
    """Return the range worth tuning, stretched to hold the value. The default is the value's own size."""
    reach = max(abs(value), 1.0)
    low, high = declared.tune or (value - reach, value + reach)
    low, high = max(min(low, value), declared.legal[0]), min(max(high, value), declared.legal[1])
    if declared.above is not None and low < declared.above + (high - low) / _LEAST_STEPS:
        low = min(value, declared.above + (high - low) / _LEAST_STEPS)
    return (low, high) if math.isfinite(high - low) else (value, value)
