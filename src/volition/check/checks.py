"""Run every check on a definition, causes before their consequences."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterable
from typing import NamedTuple

from volition.check.case_sources import ExampleSource, cases_of
from volition.check.cases import Case
from volition.check.finding import Finding, path_of
from volition.check.ignore_list import IgnoreList
from volition.check.prover.any_state import AnyState
from volition.check.prover.brain_graph import BrainGraph
from volition.check.rules.deaths import deaths
from volition.check.rules.dithering import dithering
from volition.check.rules.failed_examples import failed_examples
from volition.check.rules.flat_curves import flat_curves
from volition.check.rules.hidden_costs import hidden_costs
from volition.check.rules.never_wins import never_winning
from volition.check.rules.scenario_dithering import scenario_dithering
from volition.check.rules.team_names import unknown_team_names
from volition.check.rules.unmet_needs import unmet_needs
from volition.check.rules.unreachable_items import unreachable_items
from volition.check.rules.unusable_items import unusable_items
from volition.check.rules.unused_parts import unused_considerations, unused_inputs
from volition.check.rules.vacuous_examples import vacuous_examples
from volition.check.scenario_runs import plan_runs, run_all
from volition.check.source_locator import SourceLocator
from volition.errors import UsageError
from volition.faults import finite, whole_seed
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import check_bound
from volition.world.definition.scenario import Scenario, brain_of


class CheckResult(NamedTuple):
    findings: list[Finding]
    ignored: list[Finding]
    notes: list[Finding]


def check(
    definition: Brain | Scenario,
    *,
    examples: ExampleSource | Iterable[ExampleSource] = (),
    seconds: float | None = None,
    seed: int = 0,
    file: str | os.PathLike[str] | None = None,
    ignore: str | Iterable[str] = (),
    notes: bool = False,
) -> list[Finding]:
    """Return the design faults of a brain or a scenario. The same arguments give the same findings.

    `examples` are checked besides the definition's own. `seconds` is the length of a scenario's runs.
    With the `file` that the definition was loaded from, each finding has its line. `ignore` names findings to
    leave out besides those that the definition names, each as `CODE` or `CODE:WHERE`. With `notes`,
    what could not be settled follows the findings.
    Raises `UsageError` for a bad argument, and `FileError` for a file of examples that cannot be read.
    """
    result = run_checks(definition, examples, seconds, seed, file, ignore)
    return [*result.findings, *result.notes] if notes else result.findings


def run_checks(
    definition: Brain | Scenario,
    examples: ExampleSource | Iterable[ExampleSource],
    seconds: float | None,
    seed: int,
    file: str | os.PathLike[str] | None,
    ignore: str | Iterable[str],
) -> CheckResult:
    """Do what `check` does, and also return the ignored findings, from which no other follows."""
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
    ignore_list = IgnoreList(definition, ignore, cases)
    locator = None if file is None else SourceLocator(file)
    graph = BrainGraph(AnyState(definition))
    found: list[Finding] = []
    ignored: list[Finding] = []
    notes: list[Finding] = []

    def add(findings: Iterable[Finding]) -> None:
        for each in list(findings):  # A rule may read `found` as it goes.
            if not ignore_list.covers(each.code, each.where):
                (notes if each.is_note else found).append(_with_line(each, locator))
            elif not each.is_note:
                ignored.append(_with_line(each, locator))

    add(ignore_list.bad_entries)
    add(unused_inputs(brain, scenario, locator))
    add(unused_considerations(brain, locator))
    add(unknown_team_names(brain, in_scenario=scenario is not None))
    add(flat_curves(graph.variables, scenario))
    flat = [each for each in found if each.code == "flat-curve"]
    started_by_game = [name for name in brain.actions if ignore_list.covers("never-wins", f"actions.{name}")]
    add(never_winning(graph, scenario, flat, started_by_game, seed))
    if scenario is None:
        never_win = (each.where for each in (*found, *ignored) if each.code == "never-wins")
        never_chosen = {where.removeprefix("actions.") for where in never_win}
        add(dithering(brain, never_chosen, seed))
    else:
        add(unreachable_items(scenario))
        add(unusable_items(graph.variables, scenario))
        add(unmet_needs(scenario, found))
        add(hidden_costs(scenario, seed))
        runs = run_all(scenario, plan_runs(scenario, seconds, seed))
        add(scenario_dithering(scenario, runs))
        add(deaths(scenario, runs, found))
    # Examples may share a finding, so the ignored ones are judged apart from the rest.
    for some in _ignored_apart(cases, ignore_list, "failed-example"):
        add(failed_examples(brain, some, found))
    for some in _ignored_apart(cases, ignore_list, "vacuous-example"):
        add(vacuous_examples(graph.variables, some, seed))
    return CheckResult(found, ignored, notes)


def _ignored_apart(cases: list[Case], ignore_list: IgnoreList, code: str) -> tuple[list[Case], list[Case]]:
    """Return the cases at which a code is not ignored, and those at which it is."""
    reported = [case for case in cases if not ignore_list.covers(code, case.where)]
    return reported, [case for case in cases if ignore_list.covers(code, case.where)]


def _with_line(finding: Finding, locator: SourceLocator | None) -> Finding:
    if locator is None or not path_of(finding):
        return finding
    file, line = locator.locate(path_of(finding))
    return dataclasses.replace(finding, file=file, line=line)
