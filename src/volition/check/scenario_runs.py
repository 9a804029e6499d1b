"""Run a scenario for the checks that have to watch one: choose how long, and note what happens."""

from __future__ import annotations

import logging
from collections import defaultdict
from typing import NamedTuple

from volition.check.damping import may_be_damped_after_finishing
from volition.check.need_effects import drains_of, own_rates, seconds_to_drain_by_effects
from volition.compile.lowering import lower
from volition.world.definition.scenario import Scenario, adverts_by_action
from volition.world.simulation.snapshots import Event
from volition.world.simulation.world import World

_SEEDS, _LEAST_SECONDS = 3, 600.0
_DRAININGS, _LEAST_DRAININGS = 8, 2
"""A run lasts so many times as long as the slowest fatal need takes to drain. Short of that, seeds go."""

_LEAST_DAYS = 2

_MOST_STEPS = 400_000
"""Plain steps, of all the agents in all the runs, unless the length is given."""


class RunPlan(NamedTuple):
    seconds: float
    seeds: range


class CheckedRun(NamedTuple):
    seed: int
    starts: dict[str, list[Event]]
    """By agent: each start of an action, or of a spell of idling."""
    deaths: list[Event]


def plan_runs(scenario: Scenario, seconds: float | None, seed: int) -> RunPlan:
    """Return how long to run, and on which seeds. There are none when a run could show nothing."""
    fatal = [name for name, need in scenario.needs.items() if need.fatal]
    count = _SEEDS if _is_random(scenario) else 1
    if seconds is None:
        draining = max((_seconds_to_drain(scenario, name) for name in fatal), default=0.0)
        allowed = _MOST_STEPS * scenario.step / _step_cost(scenario)
        least = max(_LEAST_SECONDS, _LEAST_DAYS * scenario.clock.day if scenario.clock else 0.0)
        count = max(min(count, int(allowed / max(_LEAST_DRAININGS * draining, least))), 1)
        seconds = min(max(_DRAININGS * draining, least), allowed / count)
    worth_it = scenario.agents and (fatal or instant_actions(scenario))
    return RunPlan(seconds, range(seed, seed + count if worth_it else seed))


def instant_actions(scenario: Scenario) -> set[str]:
    """Return the actions that can be done in no time, and chosen again at once."""
    if scenario.pause:
        return set()
    names = {name for name, each in scenario.activities.items() if not each.takes}
    names |= {each.action for each in scenario.items.values() if each.action and not each.takes}
    program = lower(scenario.full_brain)
    return {name for name in names if not may_be_damped_after_finishing(program.actions[name])}


def run_all(scenario: Scenario, plan: RunPlan) -> list[CheckedRun]:
    return [_run(scenario, plan.seconds, seed) for seed in plan.seeds]


def quiet_world(scenario: Scenario, seed: int) -> World:
    """Return a world, without logging the items that are off the map: they have a finding of their own."""
    log = logging.getLogger("volition")

    def is_other_message(record: logging.LogRecord) -> bool:
        return "off the map" not in str(record.msg)

    log.addFilter(is_other_message)
    try:
        return World(scenario, seed=seed)
    finally:
        log.removeFilter(is_other_message)


def _run(scenario: Scenario, seconds: float, seed: int) -> CheckedRun:
    world = quiet_world(scenario, seed)
    run = CheckedRun(seed, defaultdict(list), [])

    def on_event(event: Event) -> None:
        if event.kind in ("started", "idled"):
            run.starts[event.agent].append(event)
        elif event.kind == "died":
            run.deaths.append(event)

    world.subscribe(on_event)
    world.run(seconds)
    return run


def _step_cost(scenario: Scenario) -> float:
    """Return it roughly, in steps of one agent with a small brain. Socials cost most, as partners move."""
    offers = sum(map(len, adverts_by_action(scenario).values()))
    each = 1 + offers / 4 + len(scenario.brain.actions) / 16 + 6 * len(scenario.socials)
    return each * max(len(scenario.agents), 1)


def _is_random(scenario: Scenario) -> bool:
    starts = [need.start for need in scenario.needs.values()]
    starts += [start for agent in scenario.agents.values() for start in agent.start.values()]
    wears = any(item.wear for item in scenario.items.values())
    return wears or scenario.brain.select != "best" or any(isinstance(each, tuple) for each in starts)


def _seconds_to_drain(scenario: Scenario, name: str) -> float:
    """Return the time from full to empty: at the slowest of the agents' rates, or else by what lowers it."""
    low, high = scenario.needs[name].range
    spending = [sum(each.amounts) / max(each.seconds, scenario.step) for each in drains_of(scenario, name)]
    rates = [rate for rate in own_rates(scenario, name) if rate < 0] or spending
    return (high - low) / -max(rates) if rates else seconds_to_drain_by_effects(scenario, name)
