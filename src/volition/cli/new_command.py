"""`volition new`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated

import typer

import volition
from volition.cli import common
from volition.errors import FileError, UsageError
from volition.examples import bundled, bundled_folder
from volition.faults import unknown
from volition.model.brain_definition import game_inputs
from volition.model.inputs import BOOL


def new(
    example: Annotated[str, typer.Argument(metavar="EXAMPLE", help=f"One of: {', '.join(bundled())}.")],
    path: Annotated[
        str | None, typer.Argument(metavar="[PATH]", help="A new file, or a folder for it.")
    ] = None,
) -> None:
    """Copy an example to start from."""
    from volition.files.syntax.parsing import is_json

    source = bundled().get(example.lower())
    if source is None:
        raise UsageError(unknown("example", example, bundled()))
    folder = bundled_folder(example)
    file = Path(path or ".")
    if file.is_dir() or (path or "").endswith(("/", "\\")):
        file /= (folder or source).name
    if file.exists():
        kind = "folder" if file.is_dir() else "file"
        raise FileError.at(file, f"this {kind} already exists. Name another, or remove it first.")
    if folder is not None:
        _copy_folder(folder, file)
        game = shlex.quote(str(file / "fight.py"))
        common.show(f"Wrote {file}. Try: volition test {shlex.quote(str(file))}, and python {game}")
        return
    definition = volition.load(source)
    notes = []
    if is_json(file):
        volition.save(definition, file)
    else:
        notes = _copy_with_linked_files(source, file)
    command = f"run {shlex.quote(str(file))}"
    if isinstance(definition, volition.Brain):
        own = {name: each for name, each in game_inputs(definition).items() if not each.lists}
        values = [f"{name}={_sample_value(each)}" for name, each in own.items()]
        command = f"decide {shlex.join([str(file), *values])}"
    common.show("\n".join([f"Wrote {file}. Try: volition {command}", *notes]))


def _sample_value(declared: volition.Input) -> str:
    """Return a value that `volition decide` takes for an input."""
    if declared.one_of is not None:
        return declared.one_of[0]
    if declared.type == BOOL:
        return "true"
    return f"{declared.low + (declared.high - declared.low) / 5:g}"


def _copy_folder(source: Path, folder: Path) -> None:
    """Copy an example's brains and its game to a new folder."""
    from volition.files.syntax.atomic_write import write_together

    if folder.suffix.lower() in common.DEFINITION_SUFFIXES:
        brains = ", ".join(name for name in bundled() if name.startswith(f"{source.name}/"))
        raise UsageError(f"{source.name} is a folder of files. Name a folder, or copy one of: {brains}.")
    write_together((folder / each.name, each.read_bytes()) for each in source.iterdir() if each.is_file())


def _copy_with_linked_files(source: Path, file: Path) -> list[str]:
    """Copy an example and, unless they are there, the files that it builds on. Return a line on each."""
    from volition.files.read.linked_files import source_files
    from volition.files.syntax.atomic_write import write_atomically, write_together

    linked = {file.parent / each.relative_to(source.parent): each for each in list(source_files(source))[1:]}
    if file in linked:
        raise FileError.at(file, "the example builds on a file of this name. Name another.")
    missing = {copy: each.read_bytes() for copy, each in linked.items() if not copy.exists()}
    write_atomically(file, source.read_bytes())
    write_together(missing.items())
    return [
        f"It builds on {copy}, which {'is new too' if copy in missing else 'was there already'}."
        for copy in linked
    ]
