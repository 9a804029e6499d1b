"""Check the arguments that the exports to C and to C# share."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping

from volition.errors import UsageError
from volition.mind.brain_and_mind import Brain
from volition.world.definition.scenario import Scenario


def check_folder_and_name(folder: object, name: object) -> None:
    if not isinstance(folder, (str, os.PathLike)) or "\0" in os.fspath(folder):
        raise UsageError(f"the folder must be a path, not {folder!r}.")
    if not (name is None or _is_name(name)):
        raise UsageError(f"the export's name must be a name such as 'guard', not {name!r}.")


def check_named_brains(brains: Mapping[str, object], language: str, identifier: Callable[[str], str]) -> None:
    """Raise `UsageError` unless these are brains, whose names stay distinct as identifiers."""
    if not brains:
        raise UsageError("an export needs at least one brain.")
    seen: dict[str, str] = {}
    for name, brain in brains.items():
        if not _is_name(name):
            raise UsageError(f"a brain's name must be a name such as 'guard', not {name!r}.")
        if isinstance(brain, Scenario):
            raise UsageError(
                f"{name!r} is a scenario, which needs a {language} export of its own. Export it alone."
            )
        if not isinstance(brain, Brain):
            raise UsageError(f"{name!r} must be a Brain, not a {type(brain).__name__}.")
        # Each brain has a file or a folder, and Windows and macOS ignore the case of its name.
        if (other := seen.setdefault(identifier(name).casefold(), name)) != name:
            raise UsageError(
                f"the brains {other!r} and {name!r} would have one name in {language}. Rename one."
            )


def _is_name(name: object) -> bool:
    return isinstance(name, str) and bool(name.strip())
