"""`Report`: how a run went, as one page or as CSV files."""

from __future__ import annotations

import os
from pathlib import Path

from volition.backups import back_up_unless_marked
from volition.errors import FileError, UsageError
from volition.files.syntax.atomic_write import write_atomically, write_together
from volition.report.history import History
from volition.report.tables import csv_files, csv_mark
from volition.world.simulation.world import World


class Report:
    """Records a world from now on. Make it before you run the world, and write it after.

    A file in the way that is not from a report is first copied to NAME.bak.
    """

    def __init__(self, world: World, *, title: str = "Volition") -> None:
        if not isinstance(world, World):
            raise UsageError(f"a Report follows a World, not a {type(world).__name__}.")
        self._history, self._title = History(world), title

    def write_html(self, path: str | os.PathLike[str]) -> None:
        """Write one self-contained page. Raise `FileError` if it cannot be written."""
        from volition.report.page import PAGE_MARK, page

        html = page(self._history, self._title)
        back_up_unless_marked(path, PAGE_MARK)
        write_atomically(path, html)

    def write_csv(self, folder: str | os.PathLike[str]) -> None:
        """Write each of the page's tables as a file in `folder`, all or none. A missing folder is created."""
        if Path(folder).is_file():
            raise FileError.at(folder, "cannot be made a folder: it is a file.")
        files = {Path(folder) / name: text for name, text in csv_files(self._history)}
        for path, text in files.items():
            back_up_unless_marked(path, csv_mark(text))
        write_together(files.items())
