"""`volition new`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated

import typer

import volition
from volition.cli import common
from volition.cli.quoting import quoted
from volition.errors import FileError, UsageError
from volition.examples import bundled, bundled_folder
from volition.faults import unknown
from volition.model.brain_definition import game_inputs
from volition.model.inputs import BOOL
from volition.printable import printable


def new(
    example: Annotated[
        str | None, typer.Argument(metavar="EXAMPLE", help=f"One of: {', '.join(bundled())}.")
    ] = None,
    path: Annotated[
        str | None, typer.Argument(metavar="[PATH]", help="A new file, or a folder for it.")
    ] = None,
    gym: Annotated[
        str | None,
        common.option("ENV_ID", "In place of an example: a blank brain for a Gymnasium environment."),
    ] = None,
) -> None:
    """Copy an example to start from, or write a blank brain for a Gymnasium environment."""
    from volition.files.syntax.parsing import is_json

    if gym is not None:
        if path is not None or (example or "").lower() in bundled():
            raise UsageError("--gym takes the place of an example. Name only the new file.")
        _write_blank_brain(gym, example)
        return
    if example is None:
        raise UsageError(f"name an example ({', '.join(bundled())}), or a game with --gym.")
    source = bundled().get(example.lower())
    if source is None:
        raise UsageError(unknown("example", example, bundled()))
    folder = bundled_folder(example)
    file = _new_path(path, (folder or source).name)
    if folder is not None:
        _copy_folder(folder, file)
        game = quoted(file / "fight.py")
        common.show(f"Wrote {file}. Try: volition test {quoted(file)}, and python {game}")
        return
    definition = volition.load(source)
    notes = []
    if is_json(file):
        volition.save(definition, file)
    else:
        notes = _copy_with_linked_files(source, file)
    command = f"run {quoted(file)}"
    if isinstance(definition, volition.Brain):
        own = {name: each for name, each in game_inputs(definition).items() if not each.lists}
        values = [f"{name}={_sample_value(each)}" for name, each in own.items()]
        command = f"decide {quoted(file, *values)}"
    common.show("\n".join([f"Wrote {file}. Try: volition {command}", *notes]))


def _new_path(path: str | None, name: str) -> Path:
    """Return `path`, or `name` inside it if it is a folder. Raise `FileError` if something is there."""
    file = Path(path or ".")
    if file.is_dir() or (path or "").endswith(("/", "\\")):
        file /= name
    if file.exists():
        kind = "folder" if file.is_dir() else "file"
        raise FileError.at(file, f"this {kind} already exists. Name another, or remove it first.")
    return file


def _write_blank_brain(env_id: str, path: str | None) -> None:
    from volition.cli.score_option import gym_game
    from volition.files.edit.plain_data import to_data
    from volition.files.syntax.atomic_write import write_atomically
    from volition.files.syntax.parsing import is_json
    from volition.files.syntax.yaml_writer import file_text

    file = _new_path(path, re.sub(r"[^\w-]+", "_", env_id.rpartition(":")[2]).lower() + ".yaml")
    if file.suffix.lower() not in common.DEFINITION_SUFFIXES:
        raise UsageError(f"{file}: a brain's name must end in .yaml or .json.")
    content = file_text(file, to_data(gym_game(env_id).blank_brain()))
    heading = (
        f"# A brain for {printable(env_id)}. The inputs are its observation, and the actions are its own.\n"
        "# Rename any of them, but keep their order.\n"
    )
    write_atomically(file, content if is_json(file) else heading + content)
    command = quoted(file, "--gym", env_id, "--grow", "-o", file.with_stem(f"{file.stem}.grown"))
    common.show(f"Wrote {file}. Try: volition tune {command}")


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
