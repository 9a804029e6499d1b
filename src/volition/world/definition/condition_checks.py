"""Check what needs' effects and items' preconditions read, and every use of the time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from volition.errors import KeyPath
from volition.faults import Faults, unknown
from volition.model.brain_definition import (
    inputs_under,
    named_inputs,
    resolved_actions,
    unbound_inputs,
)
from volition.model.consideration_tree import walk
from volition.model.considerations import Consider
from volition.model.inputs import Input
from volition.model.memory_inputs import memory_input
from volition.model.name_checks import NameChecker
from volition.model.preconditions import Require, tests_in
from volition.world.definition.adverts import UNBOUNDED_INPUTS, supplied_inputs
from volition.world.definition.parts import EFFECT_RATE
from volition.world.definition.scenario_definition import ScenarioDefinition
from volition.world.definition.time_of_day import DAY, HOUR, TIME_INPUTS


def conditions_in(scenario: ScenarioDefinition) -> Iterator[tuple[KeyPath, Sequence[Require]]]:
    """Yield each effect's `when` and each item's `requires`, with its path."""
    for name, need in scenario.needs.items():
        for i, effect in enumerate(need.effects):
            yield ("needs", name, "effects", i, "when"), effect.when
    for name, item in scenario.items.items():
        yield ("items", name, "requires"), item.requires


def check_conditions(faults: Faults, scenario: ScenarioDefinition, checker: NameChecker) -> None:
    """Add a fault for each bad name in an effect or an item's `requires`, and for a missing clock."""
    brain = scenario.brain
    uses: list[tuple[KeyPath, str]] = []
    for name, need in scenario.needs.items():
        for i, effect in enumerate(need.effects):
            checker.check_number(("needs", name, "effects", i, "rate"), effect.rate, EFFECT_RATE)
    for path, requires in conditions_in(scenario):
        for at, name, test in tests_in(requires, path):
            uses.append((at, name))
            if fault := why_unreadable(scenario, name):
                faults.add(at, fault)
            else:
                checker.check_test(at, test, brain.inputs.get(name, Input()))
    uses += [(("brain", *path), name) for path, name in unbound_inputs(brain)]
    of_clock = [(path, name) for path, name in uses if name in (HOUR, DAY)]
    if of_clock and scenario.clock is None:
        path, name = of_clock[0]
        faults.add(path, f"{name!r} needs a clock. Add 'clock: {{day: 1440, starts: 8}}' to the scenario.")
    _check_own_ranges(faults, scenario)


def why_unreadable(scenario: ScenarioDefinition, name: str) -> str | None:
    """Return why an effect or an item cannot test this input, or None if it can."""
    brain, declared = scenario.brain, named_inputs(scenario.brain)
    of_offers = supplied_inputs(scenario.needs)
    if name not in (*brain.inputs, *TIME_INPUTS, *of_offers) and not memory_input(name):
        return unknown("need or input", name, [*brain.inputs, *TIME_INPUTS])
    for each in inputs_under(brain, [name]):
        found = declared.get(each, Input())
        if each in of_offers or memory_input(each) or found.count_of or (found.of and not found.formula):
            what = repr(name) if each == name else f"{name!r} rests on {each!r}, which"
            return f"{what} is known only in a decision. Test it in the 'requires' of an action."
    return None


def _check_own_ranges(faults: Faults, scenario: ScenarioDefinition) -> None:
    """Check that each curve over an input that has no natural limit gives a range."""
    for name, action in resolved_actions(scenario.brain).items():
        for i, root in enumerate(action.consider):
            for path, part in walk(root, ("brain", "actions", name, "consider", i)):
                if isinstance(part, Consider) and part.input in UNBOUNDED_INPUTS and part.range is None:
                    what = f"{part.input!r} has no upper limit"
                    faults.add(path, f"{what}, so this needs its own range, as in 'range: [0, 10]'.")
