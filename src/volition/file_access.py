"""What every writer does about a file that is read-only, or that another program has open.

Replacing a file whole belongs in `atomic_write`, and keeping a copy of it in `backups`.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import sleep
from typing import TypeVar

from volition.errors import Fault, FileError

T = TypeVar("T")

_RETRY_PAUSES = (0.01, 0.04, 0.05, 0.1, *[0.2] * 9)
"""The seconds between attempts, which add up to two."""
_ANY_WRITE_BIT = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_READ_ONLY = (
    "this file is read-only, so it is left alone. "
    "Check it out of version control or make it writable, and try again."
)
_IN_USE = (
    "access is denied. Another program, such as an editor or a virus scanner, may have it open. "
    "Close it there, or check your permissions, and try again"
)


def refuse_read_only(*paths: str | os.PathLike[str]) -> None:
    """Raise a `FileError` that names each of the paths that is a read-only file. A link is followed.

    This goes by the mode, as root may write any file, and on POSIX anyone may replace one in their folder.
    """
    if read_only := [os.fspath(path) for path in paths if _is_read_only(Path(path))]:
        raise FileError(Fault((), _READ_ONLY, path) for path in dict.fromkeys(read_only))


def retry_while_in_use(operation: Callable[[], T]) -> T:
    """Call `operation`, and again for two seconds while access is denied. Then raise `PermissionError`.

    Windows denies access to a file that another program has open, and so may its shares on other systems.
    """
    for pause in _RETRY_PAUSES:
        try:
            return operation()
        except PermissionError:
            sleep(pause)
    try:
        return operation()
    except PermissionError as error:
        raise PermissionError(error.errno, _IN_USE, error.filename) from error


def wait_until_readable(path: str | os.PathLike[str]) -> None:
    """Wait for a file that another program shares with no one, or raise `FileError`. It need not exist.

    Call this before reading a file to decide how to replace it. Other reads must not stall a game.
    """
    with explaining_write_failure(path):
        if Path(path).is_file():
            retry_while_in_use(lambda: Path(path).open("rb").close())


@contextmanager
def explaining_write_failure(path: str | os.PathLike[str]) -> Iterator[None]:
    """Turn a failure to write `path` into a `FileError` that says why."""
    try:
        yield
    except FileNotFoundError as error:
        raise FileError.at(path, "cannot be written: its folder does not exist.") from error
    except OSError as error:
        raise FileError.at(path, f"cannot be written: {error.strerror or error}.") from error
    except UnicodeEncodeError as error:
        raise FileError.at(path, "cannot be written: a name in it is not valid Unicode.") from error


def _is_read_only(path: Path) -> bool:
    try:
        return path.is_file() and not path.stat().st_mode & _ANY_WRITE_BIT
    except OSError:
        return False  # Writing to it will fail too, and say why.
