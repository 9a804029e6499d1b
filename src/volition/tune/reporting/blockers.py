"""Add to a result the remarks that name what blocks the goals which it misses."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from volition.check.cases import Case
from volition.tune.knob_selection import KnobNames
from volition.tune.knobs import Knob
from volition.tune.objectives.by_examples import PLAYED_TITLE, WRITTEN_TITLE
from volition.tune.reporting.example_blockers import ExampleBlockers
from volition.tune.reporting.freedom import Freedom
from volition.tune.reporting.scenario_blockers import ScenarioBlockers
from volition.tune.result import Tuning
from volition.world.definition.scenario import Scenario


def with_blockers(
    tuning: Tuning[Any], cases: Sequence[Case], moving: Sequence[Knob], names: KnobNames
) -> Tuning[Any]:
    """Return the result with its `blockers`. One that was stopped, now or before, comes back as it is."""
    missed = {each.goal for each in tuning.outcomes if each.met is False}
    if tuning.interrupted or not missed:
        return tuning
    blockers, failing = list[str](), list[str]()
    try:
        freedom = Freedom(tuning.before, moving, names)
        if isinstance(tuning.after, Scenario):
            blockers += ScenarioBlockers(tuning.after, freedom).of_goals(tuning.outcomes)
        examples = ExampleBlockers(tuning.after, cases, freedom)
        if WRITTEN_TITLE in missed:
            failing = examples.failing()
            blockers += examples.of_written()
        if PLAYED_TITLE in missed:
            blockers += examples.of_recorded()
    except KeyboardInterrupt:
        return tuning
    return replace(tuning, remarks=(*tuning.remarks, *failing, *blockers), blockers=tuple(blockers))
