"""What moves each need of a scenario: its own rate, and the things that agents do."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from volition.formulas.parameters import Number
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
        yield NeedChange("items", name, item.action, (item.gives.get(need, 0.0),), item.takes)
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


def own_rate(scenario: Scenario, need: str, params: Mapping[str, float]) -> float:
    """Return the need's change a second, where `params` replace the brain's."""

    def number(given: Number) -> float:
        return params.get(given, scenario.brain.params[given].value) if isinstance(given, str) else given

    return number(scenario.needs[need].rate) * number(scenario.needs[need].rate_scale)


def own_rates(scenario: Scenario, need: str) -> list[float]:
    """Return the need's change a second, for each agent."""
    return [own_rate(scenario, need, agent.params) for agent in scenario.agents.values() or [Agent()]]
