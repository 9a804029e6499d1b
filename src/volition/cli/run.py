"""`volition run`."""

from __future__ import annotations

import math
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

import volition
from volition.cli import common
from volition.errors import UsageError


def run(
    file: common.File,
    seconds: Annotated[float, typer.Option(help="How long to simulate.")] = 600,
    seed: common.Seed = 0,
    as_json: common.AsJson = False,
    trace: Annotated[Path | None, typer.Option(metavar="OUT.jsonl", help="Record every decision.")] = None,
    curves: common.CurveModules = None,
) -> None:
    """Run a scenario without a window, and show how it went."""
    from volition.cli.summary import play, show

    if not 0 <= seconds < math.inf:
        raise UsageError(f"--seconds must be a finite number from 0, not {seconds:g}.")
    scenario = common.load(file, curves)
    if isinstance(scenario, volition.Brain):
        raise UsageError(
            f"{file}: this is a brain with no 'needs', so it cannot run. Try: volition decide {file}"
        )
    common.refuse_to_overwrite(trace, [file])
    world = volition.World(scenario, seed=seed)
    with ExitStack() as stack:
        if trace is not None:
            world.record(stack.enter_context(volition.Recorder(trace)))
        completed = play(world, seconds)
    if as_json:
        common.print_json(world.summary())
    else:
        show(world, f"{Path(file).stem}, seed {seed}")
    if not completed:
        raise typer.Exit(130)
