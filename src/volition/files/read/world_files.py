"""Write and read a running world: its scenario and its state, as JSON."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic.dataclasses import dataclass

from volition import limits
from volition.errors import Fault, FileError, UsageError
from volition.faults import MOST_FAULTS, version_fault
from volition.files.read.read_brain import curves_by_name
from volition.files.read.read_scenario import read_scenario
from volition.files.read.reader import Reader
from volition.files.syntax.disk import PathLike, read_start, read_text
from volition.files.syntax.parse_json import load_json, parse_json
from volition.files.syntax.parsing import is_json
from volition.formulas.curve import Curve
from volition.world.simulation.saved_world import SavedWorld, restored, saved
from volition.world.simulation.world import World

WORLD_VERSION = 3
"""In version 2, minds have a memory. In 3, items have a stock, and agents count declined invitations.

A world is saved in the oldest version that holds its state.
"""


@dataclass(config=ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True))
class _WorldFileState:
    """Holds the state, so that this pydantic config applies to the dataclasses inside it."""

    state: SavedWorld


@cache
def _state_adapter() -> TypeAdapter[_WorldFileState]:
    return TypeAdapter(_WorldFileState)


def world_text(world: World, scenario: object) -> str:
    """Return a saved world's text. `scenario` is the world's, as `to_data` gives it."""
    save = saved(world)
    version = 2 if any("memory" in agent.mind for agent in save.agents) else 1
    state = _state_adapter().dump_python(_WorldFileState(save), mode="json")
    if _drop_empty_keys_of_version_3(state["state"]):
        version = 3
    data = {"volition": version, "saved_world": True, "scenario": scenario, **state}
    return json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":")) + "\n"


def _drop_empty_keys_of_version_3(state: dict[str, Any]) -> bool:
    """Remove those keys of version 3 that hold nothing. Return whether any are left."""
    places = [(item, key) for item in state["items"] for key in ("stock", "restocks_at")]
    places += [(agent["life"], "declined") for agent in state["agents"]]
    for record, key in places:
        if record[key] in (None, {}):
            del record[key]
    return any(key in record for record, key in places)


def is_saved_world(path: PathLike) -> bool:
    """Whether the file is JSON with `"saved_world": true`, which a tool may have moved after the state."""
    if not read_start(path).lstrip().startswith("{"):
        return False
    ends = read_start(path, limits.FILE_BYTES, and_end=True)
    return re.search(r'"saved_world"\s*:\s*true', ends) is not None


def load_world(path: str | os.PathLike[str], *, curves: Iterable[type[Curve]] = ()) -> World:
    """Return the world that `save` wrote, which goes on exactly as if it had never stopped.

    `curves` are your own curve classes that it uses. Raises `FileError` if the file is not a valid one.
    """
    file = os.fspath(path)
    text = read_text(path, limits.GENERATED_FILE_BYTES)
    data = load_json(file, text) if is_json(path) or text.lstrip().startswith("{") else None
    if not isinstance(data, dict) or not {"saved_world", "scenario", "state"} <= data.keys():
        raise FileError.at(file, "this is not a saved world. For a scenario, use World(load(path)).")
    if fault := version_fault("saved world", data.get("volition", 1), WORLD_VERSION):
        raise FileError.at(file, fault)

    reader = Reader(parse_json(file, json.dumps(data["scenario"])))
    scenario = read_scenario(reader, curves_by_name(curves))
    faults = [Fault(("scenario", *each.path), each.message, file) for each in reader.faults]
    try:
        state = _state_adapter().validate_python({"state": data["state"]}).state
    except ValidationError as error:
        faults += [Fault(each["loc"], f"{each['msg']}.", file) for each in error.errors()]
    if faults or scenario is None:
        raise FileError(faults[:MOST_FAULTS])
    try:
        return restored(scenario, state)
    except UsageError as error:
        raise FileError.at(file, f"this saved world is damaged: {error}") from error
