"""`load`: a brain or a scenario from a file."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from volition.errors import FileError
from volition.examples import bundled, bundled_folder
from volition.files.read.inheritance import with_bases
from volition.files.read.linked_files import is_scenario
from volition.files.read.read_brain import BrainReader, Curves, curves_by_name
from volition.files.read.read_scenario import read_scenario
from volition.files.read.reader import Reader
from volition.files.read.world_files import is_saved_world
from volition.files.syntax.disk import PathLike
from volition.files.syntax.document import Document
from volition.files.syntax.parsing import parse_file
from volition.formulas.curve import Curve
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import unbound_inputs
from volition.model.name_checks import unbound_reason
from volition.world.definition.scenario import Scenario


def locate(path: PathLike) -> PathLike:
    """Return `path` or, for a name such as `guard` or `squad/medic` that is no file, that bundled example.

    Raises `FileError` if there is no such example.
    """
    if not isinstance(path, str):
        return path
    folder, _, part = path.partition("/")
    is_name = path.isidentifier() or (bundled_folder(folder) is not None and part.isidentifier())
    if not is_name or Path(path).is_file():
        return path
    examples = bundled()
    if path.lower() in examples:
        return examples[path.lower()]
    raise FileError.at(path, f"there is no such file or example. The examples are: {', '.join(examples)}.")


def load(path: str | os.PathLike[str], *, curves: Iterable[type[Curve]] = ()) -> Brain | Scenario:
    """Read a YAML or JSON file, or a bundled example by name. A file with `needs` gives a `Scenario`.

    `curves` are your own curve classes that the file names. A `FileError` lists all the file's faults.
    A brain comes back compiled, so that the first mind that a game makes of it costs no pause.
    """
    loaded = load_uncompiled(path, curves)
    if isinstance(loaded, Brain):
        loaded.mind()  # The brain keeps what is compiled for it.
    return loaded


def load_uncompiled(path: PathLike, curves: Iterable[type[Curve]] = ()) -> Brain | Scenario:
    """Do what `load` does, for a tool that may never make a mind."""
    known = curves_by_name(curves)
    path = locate(path)
    refuse_world(path)
    return read_definition(parse_file(path), known)


def refuse_world(path: PathLike) -> None:
    """Raise `FileError` if the file is a saved world."""
    if is_saved_world(path):
        raise FileError.at(path, "this is a saved world. Open it with load_world, or with 'volition run'.")


def read_definition(document: Document, known: Curves) -> Brain | Scenario:
    """Return the brain or the scenario in a document. Raises `FileError` with all of its faults."""
    reader = Reader(with_bases(document))
    loaded: Brain | Scenario | None
    if is_scenario(reader.document.data):
        loaded = read_scenario(reader, known)
    else:
        loaded = BrainReader(reader, (), reader.document.data, known).brain()
        for at, name in unbound_inputs(loaded):
            reader.fault(at, unbound_reason(name))
    reader.raise_any()
    assert loaded is not None
    return loaded
