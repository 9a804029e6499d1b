"""What moves each need of a scenario: its own rate, its effects, and the things that agents do."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from volition.formulas.parameters import Number
from volition.model.brain_definition import inputs_under
from volition.model.preconditions import inputs_tested
from volition.world.definition.parts import Agent
from volition.world.definition.scenario import Scenario, chain_legs


class NeedChange(NamedTuple):
    """One thing that changes a need. `action` is None when nothing leads an agent to it."""

    section: str
    """`"activities"`, `"items"`, `"chains"` or `"socials"`."""
    name: str
    action: str | None
    amounts: tuple[float, ...]
    """Each change that it makes, over the whole of its duration."""
    seconds: float


def effects_on(scenario: Scenario, need: str) -> Iterator[NeedChange]:
    for name, activity in scenario.activities.items():
        seconds = max(activity.takes, scenario.step)
        amounts = activity.gives.get(need, 0.0), activity.rates.get(need, 0.0) * seconds
        yield NeedChange("activities", name, name, amounts, seconds)
    for name, item in scenario.items.items():
        amounts = item.gives.get(need, 0.0), item.rates.get(need, 0.0) * item.takes
        yield NeedChange("items", name, item.action, amounts, item.takes)
    for name, chain in scenario.chains.items():
        legs = chain_legs(scenario)[name]
        steps = tuple(leg.gives.get(need, 0.0) for leg in legs)
        yield NeedChange("chains", name, chain.action, steps, sum(leg.takes for leg in legs))
    for name, social in scenario.socials.items():
        yield NeedChange("socials", name, name, (social.gives.get(need, 0.0),), social.takes)


def restorers_of(scenario: Scenario, need: str) -> list[NeedChange]:
    return [each for each in effects_on(scenario, need) if max(each.amounts, default=0.0) > 0]


def drains_of(scenario: Scenario, need: str) -> list[NeedChange]:
    return [each for each in effects_on(scenario, need) if each.action and sum(each.amounts) < 0]


def replaced_rates(scenario: Scenario, need: str) -> list[float]:
    """Return each rate that an activity or an item puts in place of the need's own."""
    rates = [each.rates for each in scenario.activities.values()]
    rates += [each.rates for each in scenario.items.values()]
    return [each[need] for each in rates if need in each]


def own_rate(scenario: Scenario, need: str, params: Mapping[str, float]) -> float:
    """Return the need's change a second, with the effects that always hold. `params` replace the brain's."""
    declared, number = scenario.needs[need], partial(_value_of, scenario, params)
    always = sum(number(each.rate) for each in declared.effects if not each.when)
    return number(declared.rate) * number(declared.rate_scale) + always


def own_rates(scenario: Scenario, need: str) -> list[float]:
    """Return the need's change a second, for each agent."""
    return [own_rate(scenario, need, agent.params) for agent in scenario.agents.values() or [Agent()]]


def effect_rates(scenario: Scenario, need: str, params: Mapping[str, float]) -> list[float]:
    """Return the rate of each of the need's effects that holds only at times."""
    return [_value_of(scenario, params, each.rate) for each in scenario.needs[need].effects if each.when]


def seconds_to_drain_by_effects(scenario: Scenario, need: str) -> float:
    """Return about how long a need takes to empty through its effects, or 0 if those cannot lower it.

    That is the time for the needs that they test to run down, and then its own at the steepest effect.
    """
    declared, steepest = scenario.needs[need], min(effect_rates(scenario, need, {}), default=0.0)
    if (rate := own_rate(scenario, need, {}) + steepest) >= 0 or steepest >= 0:
        return 0.0
    tested = inputs_under(
        scenario.brain, inputs_tested(test for each in declared.effects for test in each.when)
    )
    causes = {name: own_rate(scenario, name, {}) for name in tested if name in scenario.needs}
    waits = [_width(scenario, name) / -each for name, each in causes.items() if each < 0]
    return max(waits, default=0.0) + _width(scenario, need) / -rate


def _width(scenario: Scenario, need: str) -> float:
    low, high = scenario.needs[need].range
    return high - low


def _value_of(scenario: Scenario, params: Mapping[str, float], given: Number) -> float:
    return params.get(given, scenario.brain.params[given].value) if isinstance(given, str) else given
