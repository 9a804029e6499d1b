"""Keep a copy of a user's file before an output replaces it. Each output says how to tell its own files."""

from __future__ import annotations

import filecmp
import logging
import os
import re
import shutil
from itertools import count
from pathlib import Path

from volition.errors import FileError
from volition.file_access import refuse_read_only, retry_while_in_use, wait_until_readable

_MARK_WITHIN = 4096
"""How many bytes at each end of a file are searched for a mark."""


def has_content(path: str | os.PathLike[str]) -> bool:
    """Whether `path` is a file that is not empty. Devices and pipes are not files."""
    try:
        return Path(path).is_file() and Path(path).stat().st_size > 0
    except OSError:
        return False  # Writing to it will fail too, and say why.


def back_up_unless_marked(path: str | os.PathLike[str], mark: bytes) -> None:
    """Call `back_up`, unless the pattern `mark`, which earlier outputs have, is near an end of the file."""
    wait_until_readable(path)
    if has_content(path) and not _has_mark(path, mark):
        back_up(path)


def back_up_unless_equal(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Call `back_up`, unless the file already holds exactly `content`."""
    wait_until_readable(path)
    if has_content(path) and not _holds(path, content):
        back_up(path)


def back_up(path: str | os.PathLike[str], content_from: Path | None = None) -> None:
    """Call `keep_backup`, and log a warning that names the copy."""
    backup = keep_backup(path, content_from)
    logging.getLogger("volition").warning(
        "%s held something else, which is kept as %s.", _followed(path), backup
    )


def keep_backup(path: str | os.PathLike[str], content_from: Path | None = None) -> Path:
    """Copy a file to NAME.bak, or to NAME.2.bak and so on if that holds something else. Return the copy.

    A link is followed. `content_from` has what the file held, if it has been replaced already.
    Raises `FileError` if the copy cannot be made, or if the file is read-only and so will not be replaced.
    """
    refuse_read_only(path)
    file = _followed(path)
    try:
        return retry_while_in_use(lambda: _copy_to_backup(file, content_from or file))
    except OSError as error:
        raise FileError.at(file, f"is left alone, since no backup can be made: {error.strerror}.") from error


def _followed(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.realpath(path) if Path(path).is_symlink() else path)


def _copy_to_backup(file: Path, source: Path) -> Path:
    """Copy `source` to a backup of `file`, whole or not at all, and return the backup's path."""
    backup = _backup_path(file, source)
    if not backup.exists():
        try:
            shutil.copy2(source, backup)
        except BaseException:
            backup.unlink(missing_ok=True)
            raise
    return backup


def _backup_path(file: Path, source: Path) -> Path:
    """Return the first backup name that is free, or that already holds the bytes of `source`."""
    names = (Path(f"{file}.bak" if number == 1 else f"{file}.{number}.bak") for number in count(1))
    filecmp.clear_cache()  # It goes by size and time, which two versions can share.
    return next(
        name
        for name in names
        if not name.is_symlink() and (not name.exists() or filecmp.cmp(source, name, shallow=False))
    )


def _holds(path: str | os.PathLike[str], content: str | bytes) -> bool:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    try:
        return Path(path).stat().st_size == len(data) and Path(path).read_bytes() == data
    except OSError:
        return False


def _has_mark(path: str | os.PathLike[str], mark: bytes) -> bool:
    try:
        with Path(path).open("rb") as file:
            start = file.read(_MARK_WITHIN)
            file.seek(-len(start), os.SEEK_END)
            return re.search(mark, start + file.read()) is not None
    except OSError:
        return False
