"""Where the parts of a definition are written: in its file, in a scenario's brain file, or in a base."""

from __future__ import annotations

import os

from volition.errors import KeyPath
from volition.faults import fold
from volition.files.read.inheritance import TABLES, with_bases
from volition.files.read.linked_files import brain_data, brain_file_of, is_scenario
from volition.files.read.loading import locate
from volition.files.read.reader import get_any_case
from volition.files.syntax.disk import PathLike
from volition.files.syntax.parsing import parse_file


class SourceLocator:
    def __init__(self, file: PathLike) -> None:
        self._document = self._brain = with_bases(parse_file(locate(file)))
        if brain_file := brain_file_of(self._document):
            self._brain = with_bases(parse_file(brain_file))
        self._document.file = os.fspath(file)  # A bundled example goes by its name.
        self._prefix: KeyPath = ("brain",) if is_scenario(self._brain.data) else ()

    def locate(self, path: KeyPath) -> tuple[str, int]:
        """Return the file and the line. The brain's own keys may have "brain" before them."""
        if path[0] == "brain":
            path = path[1:]
        elif path[0] not in TABLES:
            return self._document.place_of(path)
        return self._brain.place_of((*self._prefix, *path))

    def is_inherited(self, path: KeyPath) -> bool:
        """Whether a part of the brain is written only in a base."""
        return self.locate(path)[0] != self._brain.file

    def declares(self, input: str) -> bool:
        """Whether the brain lists this under `inputs`."""
        return fold(input) in map(fold, get_any_case(brain_data(self._brain), "inputs") or ())
