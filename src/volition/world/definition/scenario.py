"""`Scenario`, the frozen definition of a world, and functions that read its derived tables."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import NoneType
from typing import Any

from volition import limits
from volition.errors import DefinitionError, UsageError
from volition.faults import Faults, finite, set_fields
from volition.mind.brain_and_mind import Brain
from volition.model.inputs import Input
from volition.model.table import table_of
from volition.pickling import field_names, has_added_fields
from volition.world.definition.adverts import Advert, Target, advertised_brain, adverts_of, blank_target
from volition.world.definition.chains import Leg, flatten_chains
from volition.world.definition.conditions import Conditions
from volition.world.definition.furnished_map import FloorPlan, furnish, placements_of
from volition.world.definition.map import Map
from volition.world.definition.offers import Chain, Item, Social
from volition.world.definition.parts import Activity, Agent, Need
from volition.world.definition.scenario_definition import ScenarioDefinition
from volition.world.definition.time_of_day import Clock
from volition.world.definition.validation import check_floor_plan, check_references, check_scenario_goals

_TABLES = {
    "needs": Need,
    "activities": Activity,
    "items": Item,
    "chains": Chain,
    "socials": Social,
    "agents": Agent,
}


@has_added_fields
@dataclass(frozen=True, kw_only=True)
class Scenario(ScenarioDefinition):
    """All that a `World` starts from. Each need is an input of the brain.

    `brain` is as it was written. `full_brain` is what agents run: that, with the advertised actions.
    """

    _legs: Mapping[str, list[Leg]] = field(init=False, repr=False, compare=False)
    _adverts: Mapping[str, Mapping[str, Advert]] = field(init=False, repr=False, compare=False)
    _paths: list[tuple[str, str]] = field(init=False, repr=False, compare=False)
    _by_action: Mapping[str, list[Advert]] = field(init=False, repr=False, compare=False)
    _blank_target: Target = field(init=False, repr=False, compare=False)
    _floor_plan: FloorPlan | None = field(default=None, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        faults = Faults()
        for key, kind in _TABLES.items():
            set_fields(self, **{key: table_of(faults, key, getattr(self, key), kind)})
        minimums = {"step": 1e-6, "pause": 0, "distance_penalty": 0, "patience": 0}
        if self.sight is not None:
            minimums["sight"] = 1e-3
        for key, minimum in minimums.items():
            set_fields(self, **{key: faults.number(key, getattr(self, key), at_least=minimum)})
        set_fields(self, ignore=faults.texts("ignore", self.ignore))
        if not self.needs and not faults.found:
            faults.add("needs", "a scenario must have at least one need, such as 'hunger: {rate: -1}'.")
        for key, kinds in (("brain", (Brain,)), ("map", (Map, NoneType)), ("clock", (Clock, NoneType))):
            if not isinstance(getattr(self, key), kinds):
                faults.add(key, f"must be a {kinds[0].__name__}, not {getattr(self, key)!r}.")
                faults.raise_any()

        missing = {
            n: Input(*need.range)
            for n, need in self.needs.items()
            if n not in self.brain.inputs and n[:1] != "$" and n.strip()
        }
        if missing:
            set_fields(self, brain=self.brain.replace(inputs={**self.brain.inputs, **missing}))
        inputs = self.brain.inputs.items()
        paths = [(name, each.from_) for name, each in inputs if name in self.needs and each.from_]
        set_fields(self, _paths=paths, _legs=flatten_chains(faults, self.chains, self.items))
        adverts: dict[str, dict[str, Advert]] = {"items": {}, "chains": {}, "socials": {}}
        by_action: dict[str, list[Advert]] = {}
        for key, advert in adverts_of(self, self._legs):
            adverts[key][advert.name] = advert
            by_action.setdefault(advert.action, []).append(advert)
        set_fields(self, _adverts=adverts, _by_action=by_action)
        check_references(faults, self, by_action)
        if self.map is not None:
            set_fields(self, _floor_plan=(plan := furnish(self.map, placements_of(self.items))))
            check_floor_plan(faults, self, plan)
        faults.raise_any()
        try:
            set_fields(self, full_brain=advertised_brain(self, by_action))
        except DefinitionError as error:  # Such as a tag that has the name of an item's action.
            raise DefinitionError(
                each._replace(path=("brain", *each.path)) for each in error.faults
            ) from None
        set_fields(self, _blank_target=blank_target(self))
        check_scenario_goals(faults, self)
        faults.raise_any()

    def replace(self, **changes: Any) -> Scenario:
        """Return a copy with some fields changed, as in `scenario.replace(brain=other)`."""
        return dataclasses.replace(self, **changes)

    @cached_property
    def _conditions(self) -> Conditions:
        return Conditions(self)

    def __getstate__(self) -> dict[str, Any]:
        """Leave generated code out of the pickle of a user's subclass."""
        return {name: value for name, value in self.__dict__.items() if name != "_conditions"}

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        """Load a pickle of release 0.1.0, or of a user's subclass."""
        self.__dict__.update(state)
        Scenario.__init__(self, **{name: state[name] for name in field_names(Scenario) if name in state})

    def steps_in(self, seconds: float) -> int:
        """Return a duration as a count of steps, rounded up."""
        return math.ceil(min(seconds / self.step, 1e18) - 1e-9)


def run_steps(scenario: Scenario, seconds: float) -> int:
    """Return the steps in a run of this length. Raise `UsageError` if it is no length, or over the limit."""
    if (length := finite(seconds)) is None or length < 0:
        raise UsageError(f"seconds must be a finite number from 0, not {seconds!r}.")
    if (steps := scenario.steps_in(length)) > limits.RUN_STEPS:
        longest = f"{limits.RUN_STEPS:,} steps, or {limits.RUN_STEPS * scenario.step:g} seconds"
        raise UsageError(f"a run of {length:g} seconds is over the limit of {longest}.")
    return steps


def chain_legs(scenario: Scenario) -> Mapping[str, list[Leg]]:
    """Return each chain's item uses in order, with nested chains flattened."""
    return scenario._legs


def adverts_by_section(scenario: Scenario) -> Mapping[str, Mapping[str, Advert]]:
    """Return the adverts by name, under the keys "items", "chains" and "socials"."""
    return scenario._adverts


def adverts_by_action(scenario: Scenario) -> Mapping[str, list[Advert]]:
    """Return the adverts of each advertised action. Other actions are left out."""
    return scenario._by_action


def target_template(scenario: Scenario) -> Target:
    """Return the target of a free offer that is at hand and promises nothing. Copy it to change it."""
    return scenario._blank_target


def conditions_of(scenario: Scenario) -> Conditions:
    """Return the needs' effects and the items' preconditions. They are compiled on first use."""
    return scenario._conditions


def need_paths(scenario: Scenario) -> list[tuple[str, str]]:
    """Return `(need, path)` for each need whose input has a `from` path."""
    return scenario._paths


def floor_plan_of(scenario: Scenario) -> FloorPlan | None:
    """Return the map with its solid items where the scenario places them, or None if there is no map."""
    return scenario._floor_plan


def brain_of(definition: Brain | Scenario) -> Brain:
    """Return the brain itself, or a scenario's `full_brain`."""
    return definition if isinstance(definition, Brain) else definition.full_brain


def expect_scenario(given: object) -> None:
    """Raise `UsageError` unless `given` is a `Scenario`."""
    if not isinstance(given, Scenario):
        kind = type(given).__name__
        raise UsageError(
            f"this takes a Scenario, not a {kind}. `load` gives one for a file that has 'needs'."
        )
