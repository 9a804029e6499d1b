"""`Report`: how a run went, as one page or as CSV files."""

from __future__ import annotations

import os
from pathlib import Path

from volition.errors import FileError, UsageError
from volition.files.syntax.disk import write_atomically
from volition.report.history import History
from volition.report.tables import csv_files
from volition.world.simulation.world import World


class Report:
    """Records a world from now on. Make it before you run the world, and write it after."""

    def __init__(self, world: World, *, title: str = "Volition") -> None:
        if not isinstance(world, World):
            raise UsageError(f"a Report follows a World, not a {type(world).__name__}.")
        self._history, self._title = History(world), title

    def write_html(self, path: str | os.PathLike[str]) -> None:
        """Write one self-contained page. Raise `FileError` if it cannot be written."""
        from volition.report.page import page

        write_atomically(path, page(self._history, self._title))

    def write_csv(self, folder: str | os.PathLike[str]) -> None:
        """Write each of the page's tables as a file in `folder`, which is created if it is missing."""
        try:
            Path(folder).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError.at(folder, f"cannot be made a folder: {error.strerror}.") from error
        for name, text in csv_files(self._history):
            write_atomically(Path(folder) / name, text)
