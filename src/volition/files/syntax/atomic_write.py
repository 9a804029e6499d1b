"""Replace one file, or several together, whole or not at all. Keeping backups belongs in `backups`."""

from __future__ import annotations

import os
import secrets
import shutil
import time
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from volition.backups import back_up
from volition.errors import FileError
from volition.file_access import explaining_write_failure, refuse_read_only, retry_while_in_use
from volition.files.syntax.disk import PathLike

_TEMPORARY_NAMES = f".volition-{'[0-9a-f]' * 12}.tmp"
_ABANDONED_AFTER_SECONDS = 3600


class ChangedOnDiskError(FileError):
    """Another program has written a file since it was read."""


def write_atomically(path: PathLike, content: str | bytes) -> None:
    """Replace the file whole, or raise `FileError`. A link is followed, and permissions are kept.

    A read-only file is refused, and one that another program has open is tried for two seconds.
    """
    refuse_read_only(path)
    with explaining_write_failure(path), ExitStack() as temporaries:
        if Path(path).exists() and not Path(path).is_file():  # A device or a pipe must not be replaced.
            Path(path).write_bytes(_as_bytes(content))
            return
        target = Path(os.path.realpath(path))
        remove_temporary_files(target.parent)
        _move_or_delete(_write_beside(target, content, temporaries), target)


def write_together(
    changes: Iterable[tuple[Path, str | bytes | None]], expected: Mapping[Path, bytes | None] | None = None
) -> None:
    """Write the files in order, and delete those given as None. Missing folders are made.

    After a `FileError` or Ctrl-C, all is as it was. A file that is read-only or open in another program
    is treated as in `write_atomically`. With `expected`, each file must hold those bytes, or be absent for
    None, until it is replaced. Otherwise the other writer's version stays: `ChangedOnDiskError`.
    """
    changes = list(changes)
    refuse_read_only(*(path for path, _ in changes))
    with ExitStack() as undo, ExitStack() as temporaries:
        staged = []
        for path, content in changes:
            with explaining_write_failure(path):
                if path.exists() and not path.is_file():
                    raise FileError.at(path, "cannot be written: it is a folder or a device, not a file.")
                _make_folder(path.parent, undo)
                target = path if content is None else Path(os.path.realpath(path))
                new = None if content is None else _write_beside(target, content, temporaries)
                old = _temporary_beside(target, temporaries) if os.path.lexists(target) else None
                if old is not None:
                    _keep_as(target, old, is_live=expected is not None)
            staged.append((path, target, new, old))
        with ExitStack() as rollback:
            for path, target, new, old in staged:
                rollback.callback(_restore, target, new, old)
                with explaining_write_failure(target):
                    _check_unchanged(path, target, expected)
                    _move_or_delete(new, target)
                    _check_unchanged(path, old, expected)
            rollback.pop_all()
        undo.pop_all()


def delete_file(path: PathLike) -> None:
    """Delete a file if it is there, or raise `FileError`. A read-only file is refused."""
    refuse_read_only(path)
    try:
        _move_or_delete(None, Path(path))
    except OSError as error:
        raise FileError.at(path, f"cannot be deleted: {error.strerror}.") from error


def remove_temporary_files(folder: Path, older_than: float = _ABANDONED_AFTER_SECONDS) -> None:
    """Delete what a killed process left in `folder`. A recent file may belong to one that is running."""
    with suppress(OSError):
        for file in list(folder.glob(_TEMPORARY_NAMES)):
            if time.time() - file.lstat().st_ctime >= older_than:
                file.unlink()


def _as_bytes(content: str | bytes) -> bytes:
    return content.encode("utf-8") if isinstance(content, str) else content


def _temporary_beside(target: Path, temporaries: ExitStack) -> Path:
    """Return an unused path in the target's folder. It is deleted when `temporaries` closes."""
    temporary = target.parent / f".volition-{secrets.token_hex(6)}.tmp"
    temporaries.callback(_discard, temporary)
    return temporary


def _discard(temporary: Path) -> None:
    with suppress(OSError):  # A later write to this folder clears what is left.
        _move_or_delete(None, temporary)


def _write_beside(target: Path, content: str | bytes, temporaries: ExitStack) -> Path:
    """Write a temporary file that is ready to take the target's place, and return its path."""
    temporary = _temporary_beside(target, temporaries)
    with temporary.open("xb") as file:
        file.write(_as_bytes(content))
        file.flush()
        os.fsync(file.fileno())
    if target.exists():
        shutil.copymode(target, temporary)
    return temporary


def _keep_as(target: Path, old: Path, is_live: bool) -> None:
    """Keep a file under a second name. A live one is a hard link, and so shows any later write."""
    if is_live:
        with suppress(OSError):  # Some file systems have no hard links.
            old.hardlink_to(target)
    if not os.path.lexists(old):
        retry_while_in_use(partial(shutil.copy2, target, old, follow_symlinks=False))


def _check_unchanged(path: Path, file: Path | None, expected: Mapping[Path, bytes | None] | None) -> None:
    """Raise `ChangedOnDiskError` unless `file` holds what is expected of `path`."""
    if expected is not None and expected[path] != (file.read_bytes() if file and file.exists() else None):
        raise ChangedOnDiskError.at(path.name, "not saved, because it has changed on disk.")


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for each in [*reversed(folder.parents), folder]:
        if not each.is_dir():
            each.mkdir()
            undo.callback(remove_if_empty, each)


def remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _move_or_delete(source: Path | None, target: Path) -> None:
    if source is None:
        retry_while_in_use(lambda: target.unlink(missing_ok=True))
    else:
        retry_while_in_use(lambda: source.replace(target))


def _restore(target: Path, new: Path | None, old: Path | None) -> None:
    """Undo the move of `new` to `target`, if it was made. If that fails, keep `old` as a backup."""
    is_untouched = os.path.lexists(target if new is None else new)
    if is_untouched:
        return
    try:
        _move_or_delete(old, target)
    except OSError:
        if old is not None:
            with suppress(FileError):  # The failure that led here is the one to report.
                back_up(target, content_from=old)
