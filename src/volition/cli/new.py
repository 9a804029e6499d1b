"""`volition new`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated

import typer

import volition
from volition.errors import FileError, UsageError
from volition.examples import bundled
from volition.faults import unknown


def new(
    example: Annotated[str, typer.Argument(metavar="EXAMPLE", help=f"One of: {', '.join(bundled())}.")],
    path: Annotated[
        Path | None, typer.Argument(metavar="[PATH]", help="A new file, or a folder for it.")
    ] = None,
) -> None:
    """Copy an example to start from."""
    from volition.files.disk import write_atomically
    from volition.files.parsing import is_json

    source = bundled().get(example.lower())
    if source is None:
        raise UsageError(unknown("example", example, bundled()))
    path = path or Path()
    if path.is_dir():
        path /= source.name
    if path.exists():
        raise FileError.at(path, "this file already exists. Name another, or remove it first.")
    definition = volition.load(source)
    if is_json(path):
        volition.save(definition, path)
    else:
        write_atomically(path, source.read_bytes())
    command = "decide" if isinstance(definition, volition.Brain) else "run"
    print(f"Wrote {path}. Try: volition {command} {shlex.quote(str(path))}")
