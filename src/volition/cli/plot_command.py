"""`volition plot`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

import volition
from volition.cli import common
from volition.cli.common import option


def plot(
    file: common.File,
    output: Annotated[Path, option("OUT.svg", "An .svg, .png or .pdf file.", "--output", "-o")],
    overlay: Annotated[bool, typer.Option("--overlay", help="Draw curves of one range together.")] = False,
    action: Annotated[list[str] | None, option("NAME", "Only this action's curves.")] = None,
    input: Annotated[list[str] | None, option("NAME", "Only this input's curves.")] = None,
    curves: common.CurveModules = None,
) -> None:
    """Draw the curves, in game units."""
    common.check_output(output, file)
    definition = common.load(file, curves)
    volition.plot(definition, output, overlay=overlay, actions=action or (), inputs=input or ())
    common.show(f"Wrote {output}")
