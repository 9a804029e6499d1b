"""`volition run`."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

import volition
from volition.cli import common
from volition.cli.common import option
from volition.errors import UsageError


def run(
    file: common.File,
    seconds: Annotated[float, typer.Option(help="How long to simulate.")] = 600,
    seed: Annotated[
        int | None, typer.Option(help="The same seed gives the same run.", show_default="0")
    ] = None,
    as_json: common.AsJson = False,
    trace: Annotated[Path | None, option("OUT.jsonl", "Record every decision.")] = None,
    report: Annotated[Path | None, option("OUT.html", "Write a page on how it went.")] = None,
    csv: Annotated[Path | None, option("FOLDER", "Write the report's tables as CSV.")] = None,
    save: Annotated[Path | None, option("OUT.json", "Save the world, to run on later.")] = None,
    runs: Annotated[int | None, option("N", "Run so many seeds, and give intervals.")] = None,
    workers: common.WorkersOption = None,
    cluster: common.ClusterOption = None,
    curves: common.CurveModules = None,
) -> None:
    """Run a scenario or a saved world without a window, and show how it went."""
    from volition.cli.run_output import run_with_progress, show_summary
    from volition.files.read.world_files import is_saved_world
    from volition.world.definition.scenario import run_steps

    world = _load_world(file, seed, curves)
    steps = run_steps(world.scenario, seconds)
    if runs is not None:
        if trace or report or csv or save or is_saved_world(file):
            raise UsageError("--runs takes a scenario, and none of --trace, --report, --csv and --save.")
        from volition.cli.tune_output import show_survey

        survey = _run_many(world, runs, seconds, workers, cluster)
        if as_json:
            common.print_json(survey)
        else:
            show_survey(survey, Path(file).stem, world.scenario.clock)
        raise typer.Exit(130 if survey["runs"] < runs else 0)
    if workers is not None or cluster is not None:
        raise UsageError("--workers and --cluster share out many runs. Add --runs N.")
    common.check_output(trace, file)
    common.check_output(report, file)
    common.check_output(save, file, may_replace=is_saved_world)
    outputs = [each.resolve() for each in (trace, report, csv, save) if each is not None]
    if len(set(outputs)) < len(outputs):
        raise UsageError("--trace, --report, --csv and --save must each name a different path.")
    if csv is not None and csv.exists() and not csv.is_dir():
        raise UsageError(f"{csv}: this is a file, and --csv takes a folder.")

    reporter = volition.Report(world, title=Path(file).stem) if report or csv else None
    with ExitStack() as stack:
        if trace is not None:
            world.record(stack.enter_context(volition.Recorder(trace)))
        completed = run_with_progress(world, steps)
    if save is not None:
        volition.save(world, save)
    if reporter is not None and report is not None:
        reporter.write_html(report)
    if reporter is not None and csv is not None:
        reporter.write_csv(csv)
    if as_json:
        common.print_json(world.summary())
    else:
        show_summary(world, f"{Path(file).stem}, seed {world.seed}")
        for path in filter(None, (trace, report, csv, save)):
            common.show(f"Wrote {path}")
    if not completed:
        raise typer.Exit(130)


def _run_many(
    world: volition.World, runs: int, seconds: float, workers: int | None, cluster: str | None
) -> dict[str, Any]:
    from volition.cli.progress_bar import progress_bar
    from volition.tune import run_many

    with progress_bar("Running", runs, long_job=True) as show:
        return run_many(
            world.scenario,
            runs,
            seconds=seconds,
            seed=world.seed,
            workers=workers,
            cluster=cluster,
            progress=lambda done: show(done, f"{done:,} runs"),
        )


def _load_world(file: str, seed: int | None, curves: list[str] | None) -> volition.World:
    from volition.files.read.world_files import is_saved_world

    if is_saved_world(file):
        if seed is not None:
            raise UsageError(f"{file}: a saved world goes on with its own seed. Leave out --seed.")
        return volition.load_world(file, curves=common.own_curves(curves))
    scenario = common.load(file, curves)
    if isinstance(scenario, volition.Brain):
        raise UsageError(
            f"{file}: this is a brain with no 'needs', so it cannot run. Try: volition decide {file}"
        )
    return volition.World(scenario, seed=seed or 0)
