"""`hidden-cost`: an offer that takes more of a fatal need than it advertises, and is chosen when that kills.

An agent's own brain is asked, in a world, so that ranks, preconditions and rivals that protect it all count.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import accumulate, product
from typing import NamedTuple

from volition.check.finding import Finding, finding_at, format_rough
from volition.check.scenario_runs import quiet_world
from volition.errors import UsageError
from volition.world.definition.adverts import Advert, full_gains
from volition.world.definition.scenario import Scenario, adverts_by_section, chain_legs
from volition.world.definition.time_of_day import HOUR
from volition.world.simulation.world import World, state_of

_MOST_AGENTS = 4
_HOURS_TRIED = tuple(hour + 0.5 for hour in range(24))
_SHARES_OF_COST = (1.0, 0.5)
"""The fatal need is tried at these shares of the cost above its minimum."""
_SHARES_OF_RANGE = (0.5, 0.25, 0.05)
"""The needs that the offer restores are tried at these shares of their ranges. All others are full."""


class _HiddenCost(NamedTuple):
    section: str
    advert: Advert
    need: str
    amount: float


def hidden_costs(scenario: Scenario, seed: int) -> Iterator[Finding]:
    """Yield a finding for each offer and fatal need for which a deadly choice was seen."""
    left = list(_costs_in(scenario))
    by_params: dict[object, str] = {}
    for name, each in scenario.agents.items():
        by_params.setdefault(tuple(each.params.items()), name)
    for world in _worlds(scenario, seed):
        for cost, agent in product(list(left), list(by_params.values())[:_MOST_AGENTS]):
            if cost in left and (levels := _deadly_levels(world, agent, cost)):
                left.remove(cost)
                yield _finding(world, agent, cost, levels)
        if not left:
            return


def _costs_in(scenario: Scenario) -> Iterator[_HiddenCost]:
    fatal = [name for name, need in scenario.needs.items() if need.fatal]
    for section, adverts in adverts_by_section(scenario).items():
        for advert, need in product(adverts.values(), fatal):
            amount = _amount_taken(scenario, section, advert.name, need)
            if amount > advert.costs.get(need, 0.0) + 1e-9:
                yield _HiddenCost(section, advert, need, amount)


def _amount_taken(scenario: Scenario, section: str, name: str, need: str) -> float:
    """Return the most by which a use lowers a need. A critical level interrupts a fall by `rates`."""
    if section == "chains":
        return -min(accumulate(leg.gives.get(need, 0.0) for leg in chain_legs(scenario)[name]))
    if section == "socials":
        return -scenario.socials[name].gives.get(need, 0.0)
    item = scenario.items[name]
    is_interrupted = scenario.needs[need].critical is not None and item.rates.get(need, 0.0) < 0
    return -(item.gives if is_interrupted else full_gains(item)).get(need, 0.0)


def _worlds(scenario: Scenario, seed: int) -> Iterator[World]:
    """Yield a new world, and then one for each hour if the hour can change a choice."""
    if not scenario.agents or not any(_costs_in(scenario)):
        return
    yield quiet_world(scenario, seed)
    if scenario.clock is not None and HOUR in scenario.full_brain.inputs:
        for hour in _HOURS_TRIED:
            yield quiet_world(scenario.replace(clock=dataclasses.replace(scenario.clock, starts=hour)), seed)


def _deadly_levels(world: World, agent: str, cost: _HiddenCost) -> dict[str, float] | None:
    """Return levels of the needs at which the agent, standing at the offer, chooses it and would die."""
    scenario, needs = world.scenario, world.needs(agent)
    item = scenario.items.get(cost.advert.name) if cost.section == "items" else None
    if item is not None and item.places and item.places[0] is not None:
        with suppress(UsageError):  # It may be solid.
            world.move_agent(agent, item.places[0])
    low, high = scenario.needs[cost.need].range
    for of_cost, of_range in product(_SHARES_OF_COST, _SHARES_OF_RANGE):
        levels = {cost.need: min(low + of_cost * cost.amount, high)}
        for name, need in scenario.needs.items():
            if name in cost.advert.gains and name != cost.need:
                levels[name] = need.range[0] + of_range * (need.range[1] - need.range[0])
            needs[name] = levels.get(name, need.range[1])
        if _chooses(world, agent, cost):
            return levels
    return None


def _chooses(world: World, agent: str, cost: _HiddenCost) -> bool:
    mind = world.mind(agent)
    state = mind.state()
    choice = mind.decide(world.context(agent), world.time)
    mind.restore(state)
    if choice.action != cost.advert.action or cost.section == "socials":
        return choice.action == cost.advert.action
    placed = state_of(world).market.items.get(choice.target["id"])
    return bool((choice.target["id"] if placed is None else placed.name) == cost.advert.name)


def _finding(world: World, agent: str, cost: _HiddenCost, levels: Mapping[str, float]) -> Finding:
    section, advert, need, amount = cost
    shown = advert.costs.get(need, 0.0)
    advertises = f"advertises a cost of only {shown:g}" if shown else "does not advertise that"
    state = ", ".join(f"{name} {format_rough(level)}" for name, level in levels.items())
    hour = world.snapshot().hour if HOUR in world.scenario.full_brain.inputs else None
    when = "" if hour is None else f"at hour {hour:g}, "
    promised = {**advert.gains, **{name: -each for name, each in advert.costs.items()}, need: -amount}
    amounts = ", ".join(f"{name}: {each:g}" for name, each in promised.items())
    return finding_at(
        (section, advert.name),
        "hidden-cost",
        f"{advert.name!r} takes {amount:g} of {need!r}, which is fatal, and {advertises}.",
        f"Write 'advertises: {{{amounts}}}'. "
        f"To rule it out, let {advert.action!r} require '{{input: $after.{need}, "
        f"above: {world.scenario.needs[need].range[0]:g}}}'.",
        proved=False,
        evidence=(f"{when}with {state}: {agent!r} chooses it, and would die of it",),
        details={"need": need, "cost": amount, "agent": agent, "levels": dict(levels)},
    )
