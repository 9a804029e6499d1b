"""`dithering` in a scenario. There a duration damps, so only actions that take no time can trade places.

An action that flips a flag which it or the next action reads has made a real change, and is not counted.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from volition.check.finding import Finding, finding_at, join_names
from volition.check.flags import flag_needs
from volition.check.need_effects import effects_on
from volition.check.scenario_runs import CheckedRun, instant_actions
from volition.model.action_reads import sources_of
from volition.report.clock import exact_moment
from volition.world.definition.scenario import Scenario
from volition.world.simulation.snapshots import Event

_STEPS, _CHANGES = 20, 8
"""So many changes of mind within so many steps are dithering."""

_Handover = tuple[str | None, str | None]
"""An action, and the one that follows it. None stands for idling."""


def scenario_dithering(scenario: Scenario, runs: Sequence[CheckedRun]) -> Iterator[Finding]:
    instant = instant_actions(scenario)
    flips = _flag_flips(scenario)
    reported: set[str] = set()
    for run in runs:
        for agent, starts in run.starts.items():
            for burst in _bursts(starts, instant, flips, scenario.step):
                names = [name for name in scenario.full_brain.actions if any(e.action == name for e in burst)]
                if reported.isdisjoint(names):
                    reported.update(names)
                    yield _finding(scenario, names, agent, burst, run.seed)


def _flag_flips(scenario: Scenario) -> set[_Handover]:
    """Return each pair of actions of which the first sets a flag that either reads."""
    brain = scenario.full_brain
    flips: set[_Handover] = set()
    for need in flag_needs(scenario):
        readers = [name for name in brain.actions if need in sources_of(brain, name)]
        for setter in (each.action for each in effects_on(scenario, need) if any(each.amounts)):
            flips.update(
                (setter, name) for name in ([*brain.actions, None] if setter in readers else readers)
            )
    return flips


def _bursts(
    starts: Sequence[Event], instant: set[str], flips: set[_Handover], step: float
) -> Iterator[list[Event]]:
    """Yield bursts of changes between a few choices, each of which lasted a single step."""
    changes: list[Event] = []
    for start, following in pairwise(starts):
        if start.action not in instant or following.time - start.time > 1.5 * step:
            continue
        if (start.action, following.action) in flips:
            continue
        if not changes or (changes[-1].action, changes[-1].item) != (start.action, start.item):
            changes = [*changes[-_CHANGES:], start]
            going_back = 2 * len({(each.action, each.item) for each in changes}) <= _CHANGES
            if len(changes) > _CHANGES and going_back and start.time - changes[0].time <= _STEPS * step:
                yield changes
                changes = []


def _finding(scenario: Scenario, names: list[str], agent: str, burst: Sequence[Event], seed: int) -> Finding:
    choices = list(dict.fromkeys(each.item or each.action or "" for each in burst))
    first = next(each for each in burst if each.action == names[0])
    item = next((name for name, each in scenario.items.items() if each.action == first.action), None)
    path = ("activities", names[0]) if item is None else ("items", item)
    start, end = (exact_moment(each.time, scenario.clock) for each in (burst[0], burst[-1]))
    message = (
        f"{join_names(choices)} take no time, so nothing damps them: {agent!r} changed between them "
        f"{len(burst) - 1} times from {start} to {end}, on seed {seed}."
    )
    fix = "Give each a 'takes' of a few seconds."
    where = f"actions.{names[0]}"
    return finding_at(path, "dithering", message, fix, where=where, proved=False, details={"actions": names})
