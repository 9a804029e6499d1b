"""Where the parts of a definition are written: in its file, or in the brain file that a scenario names."""

from __future__ import annotations

import os
from pathlib import Path

from volition.errors import KeyPath
from volition.faults import fold
from volition.files.read.loading import locate
from volition.files.read.read_scenario import is_scenario
from volition.files.read.reader import get_any_case
from volition.files.syntax.disk import PathLike
from volition.files.syntax.parsing import parse_file

_BRAIN_KEYS = ("actions", "inputs", "params")


class SourceLocator:
    def __init__(self, file: PathLike) -> None:
        found = locate(file)
        self._document = self._brain = parse_file(found)
        self._document.file = os.fspath(file)  # A bundled example goes by its name.
        self._prefix: KeyPath = ()
        self._brain_data = data = self._document.data
        if is_scenario(data) and isinstance(brain := get_any_case(data, "brain"), str):
            self._brain = parse_file(Path(found).parent / brain.replace("\\", "/"))
            self._brain_data = self._brain.data
        elif is_scenario(data):
            self._prefix = ("brain",)
            self._brain_data = get_any_case(data, "brain")

    def locate(self, path: KeyPath) -> tuple[str, int]:
        """Return the file and the line. The brain's own keys may have "brain" before them."""
        if path[0] == "brain":
            path = path[1:]
        elif path[0] not in _BRAIN_KEYS:
            return self._document.file, self._document.line_of(path)
        return self._brain.file, self._brain.line_of((*self._prefix, *path))

    def declares(self, input: str) -> bool:
        """Whether the brain lists this under `inputs`."""
        return fold(input) in map(fold, get_any_case(self._brain_data, "inputs") or ())
