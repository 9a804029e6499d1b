"""`save`: a brain, a scenario or a running world to a file."""

from __future__ import annotations

import json
import os

from volition.errors import FileError, UsageError
from volition.files.edit.editing import edit_file
from volition.files.edit.plain_data import to_data
from volition.files.read.loading import locate
from volition.files.read.world_files import world_text
from volition.files.syntax.disk import write_atomically
from volition.files.syntax.parsing import is_json
from volition.files.syntax.yaml_writer import yaml_file
from volition.mind.brain_and_mind import Brain
from volition.world.definition.scenario import Scenario
from volition.world.simulation.world import World

__all__ = ["save", "to_data"]


def save(
    definition: Brain | Scenario | World,
    path: str | os.PathLike[str],
    *,
    like: str | os.PathLike[str] | None = None,
) -> None:
    """Write a brain or a scenario, as JSON when the path ends in `.json` and as YAML otherwise.

    `like` is the file or bundled example that it was loaded from, and may be `path` itself. Its comments
    and layout are kept, and only what differs is changed. Without it, every default is left out.

    A running world is always JSON, and `load_world` reads it. The file is replaced whole or not at all.
    """
    if not isinstance(definition, (Brain, Scenario, World)):
        raise UsageError(
            f"save takes a Brain, a Scenario or a World, and then a path, not a {type(definition).__name__}."
        )
    if like is not None and isinstance(definition, World):
        raise UsageError("a running world has no layout to keep. Leave 'like' out, or save its scenario.")
    if like is not None and not isinstance(like, (str, os.PathLike)):
        raise UsageError(f"like must be the path of a file, not a {type(like).__name__}.")
    content: str | bytes
    try:
        if isinstance(definition, World):
            content = world_text(definition, to_data(definition.scenario))
        elif like is not None and (edited := edit_file(locate(like), definition, path)):
            content = edited
        elif is_json(path):
            content = json.dumps(to_data(definition), indent=2, ensure_ascii=False) + "\n"
        else:
            content = yaml_file(to_data(definition))
    except UsageError as error:
        raise FileError.at(path, f"cannot be written: {error}") from error
    write_atomically(path, content)
