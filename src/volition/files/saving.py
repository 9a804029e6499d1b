"""`save`: a brain, a scenario or a running world to a file."""

from __future__ import annotations

import os

from volition.backups import back_up, has_content
from volition.errors import FileError, UsageError
from volition.file_access import wait_until_readable
from volition.files.edit.editing import edit_file
from volition.files.edit.plain_data import to_data
from volition.files.read.linked_files import is_scenario
from volition.files.read.loading import locate
from volition.files.read.reader import has_key
from volition.files.read.world_files import is_saved_world, world_text
from volition.files.syntax.atomic_write import write_atomically
from volition.files.syntax.disk import PathLike
from volition.files.syntax.parsing import parse_file
from volition.files.syntax.yaml_writer import file_text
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
    and layout are kept, and only what differs is changed. If it extends a base, so does the new file, which
    holds only the differences. Without `like`, the file stands alone, and every default is left out.

    A running world is always JSON, and `load_world` reads it. The file is replaced whole or not at all.
    One that holds another kind of thing is first copied to NAME.bak.
    """
    if not isinstance(definition, (Brain, Scenario, World)):
        raise UsageError(
            f"save takes a Brain, a Scenario or a World, and then a path, not a {type(definition).__name__}."
        )
    if like is not None and isinstance(definition, World):
        raise UsageError("a running world has no layout to keep. Leave 'like' out, or save its scenario.")
    if like is not None and not isinstance(like, (str, os.PathLike)):
        raise UsageError(f"like must be the path of a file, not a {type(like).__name__}.")
    wait_until_readable(path)
    content = file_content(definition, path, like)
    if has_content(path) and path != like and not _holds_same_kind(path, definition):
        back_up(path)
    write_atomically(path, content)


def file_content(definition: Brain | Scenario | World, path: PathLike, like: PathLike | None) -> str | bytes:
    """Return what `save` would write to `path`. Raises `FileError` if no file can hold the definition."""
    try:
        if isinstance(definition, World):
            return world_text(definition, to_data(definition.scenario))
        if like is not None and (edited := edit_file(locate(like), definition, path)):
            return edited
        return file_text(path, to_data(definition))
    except UsageError as error:
        raise FileError.at(path, f"cannot be written: {error}") from error


def _holds_same_kind(path: PathLike, definition: Brain | Scenario | World) -> bool:
    """Whether the file and the definition are both brains, both scenarios or both running worlds."""
    if is_saved_world(path):
        return isinstance(definition, World)
    try:
        data = parse_file(path).data
    except FileError:
        return False
    if is_scenario(data):
        return isinstance(definition, Scenario)
    return isinstance(definition, Brain) and has_key(data, "volition", "actions", "inputs", "extends")
