"""Gather the files of a C export."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Mapping
from importlib import resources
from pathlib import Path

from volition.backends.c.brain_bytes import BrainExtras, brain_bytes
from volition.backends.c.brain_tables import BrainTables
from volition.backends.c.c_names import snake_case
from volition.backends.c.header_file import HeaderNotes, header_source, signature_of
from volition.compile.lowering import lower
from volition.decide.input_reader import InputReader
from volition.errors import UsageError
from volition.export.arguments import check_folder_and_name, check_named_brains
from volition.export.folder import write_folder
from volition.export.left_to_game import input_meanings, left_by_c
from volition.faults import unknown
from volition.mind.brain_and_mind import Brain
from volition.model.action_reads import timed_action
from volition.model.brain_definition import check_bound, game_inputs
from volition.world.definition.scenario import Scenario, brain_of

_FOLDER = resources.files("volition.backends.c")
_TAKEN_NAMES = ("vol", "volition")
_SYSTEM_HEADERS = "assert ctype errno features float limits locale math memory new signal string strings time"
"""A header of one of these names would hide the system's own, once its folder is searched for includes."""


def export_c(
    subject: Brain | Scenario | Mapping[str, Brain],
    folder: str | os.PathLike[str],
    *,
    name: str | None = None,
    readers: Iterable[str] = (),
) -> str:
    """Write the C runtime, an example, and NAME.brain and NAME.h for a brain. Return the NAME.

    `name` defaults to the folder's. Several brains, given by name, each get those two files.
    Of a scenario it writes the `full_brain`, and the game supplies the needs and the offers as inputs.
    `readers` names the inputs that the game gives through a callback, only when they are needed.
    Raises `FileError` if a file would be lost.
    """
    if not isinstance(subject, (Brain, Scenario, Mapping)):
        raise UsageError(
            f"export_c takes a Brain or a Scenario, or brains by name as in {{'guard': guard}}, "
            f"not a {type(subject).__name__}."
        )
    check_folder_and_name(folder, name)
    name = name or Path(folder).resolve().name
    if isinstance(subject, Mapping):
        check_named_brains(subject, "C", _identifier)
    brains = subject if isinstance(subject, Mapping) else {name: brain_of(subject)}
    on_demand = _checked_readers(readers, brains.values())
    notes = _notes_on(subject) if isinstance(subject, Scenario) else HeaderNotes()

    files: dict[str, str | bytes] = {
        "volition.h": _text("runtime/volition.h"),
        "volition.c": runtime_source(),
        "CMakeLists.txt": _text("project/CMakeLists.txt"),
        "example.c": _text("project/example.c"),
    }
    for each, brain in brains.items():
        files |= _brain_files(_identifier(each), brain, on_demand.intersection(game_inputs(brain)), notes)
    write_folder(Path(folder), _identifier(name), files)
    return _identifier(name)


def runtime_source() -> str:
    """Return volition.c, with the parts that it includes written out."""
    parts = re.compile(r'^#include "(parts/\w+\.c)"$', re.MULTILINE)
    return parts.sub(lambda found: _text(f"runtime/{found[1]}"), _text("runtime/volition.c")).rstrip() + "\n"


def _notes_on(scenario: Scenario) -> HeaderNotes:
    preface = (
        "This is a scenario's brain. It scores the offers that the game lists for each action, and chooses. "
        f"Left to the game: {'; '.join(left_by_c(scenario))}."
    )
    return HeaderNotes(preface, input_meanings(scenario))


def _brain_files(
    name: str, brain: Brain, on_demand: frozenset[str], notes: HeaderNotes
) -> dict[str, str | bytes]:
    check_bound(brain)
    program = lower(brain, on_demand)
    tables = BrainTables(program, InputReader(brain, on_demand).layout())
    data = {action: json.dumps(each) for action, each in program.data.items()}
    extras = BrainExtras(
        brain.params, timed_action(brain) is not None, data, signature_of(tables, brain.params)
    )
    return {
        f"{name}.brain": brain_bytes(tables, extras),
        f"{name}.h": header_source(name, tables, brain.params, notes),
    }


def _identifier(name: str) -> str:
    found = snake_case(name, "brain")
    return f"{found}_brain" if found in (*_TAKEN_NAMES, *_SYSTEM_HEADERS.split()) else found


def _checked_readers(readers: Iterable[str], brains: Iterable[Brain]) -> frozenset[str]:
    names = [readers] if isinstance(readers, str) else list(readers)
    known = [name for brain in brains for name in game_inputs(brain)]
    for name in names:
        if name not in known:
            raise UsageError(f"readers: {unknown('input from the game', name, known)}")
    return frozenset(names)


def _text(path: str) -> str:
    return _FOLDER.joinpath(*path.split("/")).read_text(encoding="utf-8")
