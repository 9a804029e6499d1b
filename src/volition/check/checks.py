"""Run every check on a definition, causes before their consequences."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterable

from volition.check.cases import ExampleSource, cases_of
from volition.check.finding import Finding, path_of
from volition.check.prover.brain_graph import BrainGraph
from volition.check.rules.deaths import deaths
from volition.check.rules.dithering import dithering
from volition.check.rules.failed_examples import failed_examples
from volition.check.rules.flat_curves import flat_curves
from volition.check.rules.never_wins import never_winning
from volition.check.rules.scenario_dithering import scenario_dithering
from volition.check.rules.unmet_needs import unmet_needs
from volition.check.rules.unreachable_items import unreachable_items
from volition.check.rules.unused_inputs import unused_inputs
from volition.check.scenario_runs import plan_runs, run_all
from volition.check.source_locator import SourceLocator
from volition.errors import UsageError
from volition.faults import finite, whole_seed
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import check_bound
from volition.world.definition.scenario import Scenario, brain_of


def check(
    definition: Brain | Scenario,
    *,
    examples: ExampleSource | Iterable[ExampleSource] = (),
    seconds: float | None = None,
    seed: int = 0,
    file: str | os.PathLike[str] | None = None,
) -> list[Finding]:
    """Return the design faults of a brain or a scenario. The same arguments give the same findings.

    `examples` are checked besides the definition's own. `seconds` is the length of a scenario's runs.
    With the `file` that the definition was loaded from, each finding has its line.
    Raises `UsageError` for a bad argument, and `FileError` for a file of examples that cannot be read.
    """
    if not isinstance(definition, (Brain, Scenario)):
        kind = type(definition).__name__
        raise UsageError(f"check takes a Brain or a Scenario, not a {kind}. For a file, pass load(path).")
    if seconds is not None and not (finite(seconds) or 0.0) > 0:
        raise UsageError(f"seconds must be a finite number above 0, not {seconds!r}.")
    seed = whole_seed(seed)
    brain = brain_of(definition)
    check_bound(brain)
    scenario = definition if isinstance(definition, Scenario) else None
    cases = cases_of(definition, examples)
    locator = None if file is None else SourceLocator(file)
    graph = BrainGraph(definition)
    found: list[Finding] = []

    def add(findings: Iterable[Finding]) -> None:
        found.extend([_with_line(each, locator) for each in findings])

    add(unused_inputs(brain, scenario, [name for name in brain.inputs if locator and locator.declares(name)]))
    add(flat_curves(graph, scenario))
    add(never_winning(graph, scenario, [each for each in found if each.code == "flat-curve"], seed))
    if scenario is None:
        never_chosen = [each.where.removeprefix("actions.") for each in found if each.code == "never-wins"]
        add(dithering(graph, never_chosen, seed))
    else:
        add(unreachable_items(scenario))
        add(unmet_needs(scenario, found))
        runs = run_all(scenario, plan_runs(scenario, seconds, seed))
        add(scenario_dithering(scenario, runs))
        add(deaths(scenario, runs, found))
    add(failed_examples(brain, cases, found))
    return found


def _with_line(finding: Finding, locator: SourceLocator | None) -> Finding:
    if locator is None or not path_of(finding):
        return finding
    file, line = locator.locate(path_of(finding))
    return dataclasses.replace(finding, file=file, line=line)
