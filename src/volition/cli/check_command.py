"""`volition check`."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import volition
from volition.cli import common
from volition.cli.common import option
from volition.errors import UsageError

if TYPE_CHECKING:
    from volition.check import Finding


def check(
    file: common.File,
    as_json: common.AsJson = False,
    seconds: Annotated[
        float | None, typer.Option(help="How long to run a scenario.", show_default="from its needs")
    ] = None,
    seed: common.Seed = 0,
    examples: Annotated[
        list[Path] | None, option("FILE", "A CSV file or a trace that it must agree with.")
    ] = None,
    ignore: Annotated[
        list[str] | None, option("CODE[:WHERE]", "Findings to leave out, such as never-wins:actions.taunt.")
    ] = None,
    curves: common.CurveModules = None,
) -> None:
    """Find design faults: actions that never win, flat curves, dithering, deaths and more."""
    from volition.check.checks import run_checks
    from volition.check.scenario_runs import plan_runs

    if seconds is not None and not 0 < seconds < math.inf:
        raise UsageError(f"--seconds must be a finite number above 0, not {seconds:g}.")
    definition = common.load(file, curves)
    findings, ignored, notes = run_checks(definition, examples or (), seconds, seed, file, ignore or ())
    if as_json:
        groups = {"findings": findings, "ignored": ignored} | ({"notes": notes} if notes else {})
        common.print_json({key: [each.to_dict() for each in some] for key, some in groups.items()})
    else:
        for cause in (each for each in findings if each.follows is None):
            common.show(cause, *_consequences(cause, findings), "")
        for note in notes:
            common.show(note, "")
        noun = "finding" if len(findings) == 1 else "findings"
        summary = f"{file}: {len(findings) or 'no'} {noun}"
        summary += f", {len(notes)} unknown" if notes else ""
        summary += f", and {len(ignored)} ignored." if ignored else "."
        if isinstance(definition, volition.Scenario) and (plan := plan_runs(definition, seconds, seed)).seeds:
            seeds = f"seeds {seed} to {plan.seeds[-1]}" if len(plan.seeds) > 1 else f"seed {seed}"
            summary += f" It was run for up to {plan.seconds:.0f} s, on {seeds}."
        common.show(summary)
    if findings:
        raise typer.Exit(1)


def _consequences(cause: Finding, findings: Sequence[Finding]) -> Iterator[str]:
    for each in findings:
        if each.follows is cause:
            yield f"  Leads to {each.code} at {each.where}: {each.message}"
            yield from _consequences(each, findings)
