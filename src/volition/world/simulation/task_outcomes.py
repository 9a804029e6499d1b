"""What a task takes and gives, as the scenario says. Carrying one out belongs to `tasks`."""

from __future__ import annotations

from collections.abc import Mapping

from volition.world.definition.adverts import full_gains
from volition.world.definition.chains import Leg, sum_amounts
from volition.world.definition.offers import Item, Social
from volition.world.definition.parts import Activity
from volition.world.definition.scenario import Scenario, adverts_by_section, chain_legs
from volition.world.simulation.character import Task
from volition.world.simulation.world_state import WorldState


def current_use(world: WorldState, task: Task) -> Activity | Leg | Item | Social:
    """Return the part of the scenario that says what the task's current use takes and gives."""
    scenario = world.scenario
    if task.kind == "activity":
        return scenario.activities[task.action]
    if task.kind == "chain":
        return chain_legs(scenario)[task.subject][task.leg]
    return world.market._items[task.item].item if task.item else scenario.socials[task.action]


def has_more_legs(scenario: Scenario, task: Task) -> bool:
    return task.kind == "chain" and task.leg + 1 < len(chain_legs(scenario)[task.subject])


def needs_restored(world: WorldState, task: Task, from_leg: int = 0) -> tuple[str, ...]:
    """Return the needs for which a task, or a chain from `from_leg` on, has a net gain."""
    scenario = world.scenario
    gains: Mapping[str, float] = {}
    if task.kind == "activity":
        gains = _activity_gains(scenario, task.action)
    elif task.kind == "chain":
        gains = sum_amounts(leg.gives for leg in chain_legs(scenario)[task.subject][from_leg:])
    elif task.partner is not None:
        gains = scenario.socials[task.action].gives
    elif (placed := world.market._items.get(task.item or task.subject)) is not None:
        gains = full_gains(placed.item)
    return tuple(need for need in scenario.needs if gains.get(need, 0.0) > 0)


def restoring_actions(scenario: Scenario) -> dict[str, set[str]]:
    """Return, by need, the actions that restore it: activities, and those with a target that does."""
    adverts, legs = adverts_by_section(scenario), chain_legs(scenario)
    gains = [(name, _activity_gains(scenario, name)) for name in scenario.activities]
    gains += [(each.action, full_gains(scenario.items[name])) for name, each in adverts["items"].items()]
    gains += [(name, social.gives) for name, social in scenario.socials.items()]
    for name, advert in adverts["chains"].items():
        gains.append((advert.action, sum_amounts(leg.gives for leg in legs[name])))
    return {need: {action for action, each in gains if each.get(need, 0.0) > 0} for need in scenario.needs}


def _activity_gains(scenario: Scenario, name: str) -> Mapping[str, float]:
    activity = scenario.activities[name]
    seconds = max(activity.takes, scenario.step)
    return sum_amounts([activity.gives, {need: rate * seconds for need, rate in activity.rates.items()}])
