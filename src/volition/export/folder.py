"""Put an export into a folder, replacing only what an earlier one wrote and nobody has changed since."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from volition import limits
from volition.errors import Fault, FileError
from volition.faults import version_fault
from volition.file_access import wait_until_readable
from volition.files.syntax.atomic_write import remove_if_empty, remove_temporary_files, write_together
from volition.files.syntax.disk import read_bytes, read_text

MANIFEST = ".volition-export.json"
MANIFEST_VERSION = 1
_C_HEADER = "volition.h"


class _Manifest(NamedTuple):
    """The digest of each file that an export wrote, by its path."""

    files: dict[str, str]
    replacing: dict[str, str]
    """Those of the export before, which may still be there if the process was killed."""


def write_folder(folder: Path, name: str, files: Mapping[str, str | bytes]) -> None:
    """Write the files and the manifest, all or none. Raise `FileError` if one fails or would be lost."""
    try:
        _write(folder, name, files)
    except OSError as error:
        raise FileError.at(error.filename or folder, f"cannot be written: {error.strerror}.") from error


def _write(folder: Path, name: str, files: Mapping[str, str | bytes]) -> None:
    if folder.exists() and not folder.is_dir():
        raise FileError.at(folder, "this is a file, and an export is a folder. Name another.")
    wait_until_readable(folder / MANIFEST)
    old = _read_manifest(folder / MANIFEST, name, is_c=_C_HEADER in files)
    new = {
        path: _digest(each.encode() if isinstance(each, str) else each)
        for path, each in sorted(files.items())
    }
    paths = sorted({*old.files, *old.replacing, *new})
    found = {path: digest for path in paths if (digest := _file_digest(folder / path))}
    _check_nothing_is_lost(folder, found, old, new)

    changes: list[tuple[Path, str | bytes | None]] = []
    for path in paths:
        kept = path in found and path in new and (found[path] == new[path] or _is_meta(path))
        if not kept:
            changes.append((folder / path, files.get(path)))
    _remove_leftovers(folder, paths)
    if changes or old != _Manifest(new, {}):
        # Until the last file is in place, the manifest vouches for the old files and the new alike.
        meanwhile = (folder / MANIFEST, _manifest_text(name, files=new, replacing=found))
        write_together([meanwhile, *changes, (folder / MANIFEST, _manifest_text(name, files=new))])
    for subfolder in _folders_of(folder, paths):
        remove_if_empty(subfolder)


def _remove_leftovers(folder: Path, paths: Iterable[str]) -> None:
    """Delete the temporary files of a killed export, which may have had subfolders that this one lacks."""
    remove_temporary_files(folder, older_than=0)
    for top in {path.partition("/")[0] for path in paths}:
        for subfolder, _, _ in os.walk(folder / top):
            remove_temporary_files(Path(subfolder), older_than=0)


def _folders_of(folder: Path, paths: Iterable[str]) -> list[Path]:
    """Return every folder on the way to these files, each before its parent."""
    return sorted({folder / parent for path in paths for parent in Path(path).parents}, reverse=True)


def _is_meta(path: str) -> bool:
    """Unity rewrites .meta files, and scenes refer to the GUID in them, so one that exists is kept."""
    return path.endswith(".meta")


def _check_nothing_is_lost(
    folder: Path, found: Mapping[str, str], old: _Manifest, new: Mapping[str, str]
) -> None:
    faults = []
    for path, digest in found.items():
        if digest not in (old.files.get(path), old.replacing.get(path), new.get(path)) and not _is_meta(path):
            cause = "was changed after it was exported" if path in old.files else "is not from an export"
            message = f"this file {cause}, so nothing was written. Move or delete it, or name another folder."
            faults.append(Fault((), message, str(folder / path)))
    for parent in _folders_of(folder, new):
        if parent.is_file():
            faults.append(Fault((), "this is a file, where the export needs a folder. Move it.", str(parent)))
    if faults:
        raise FileError(faults)


def _manifest_text(name: str, **digests: Mapping[str, str]) -> str:
    return json.dumps({"volition": MANIFEST_VERSION, "name": name, **digests}, indent=2) + "\n"


def _read_manifest(file: Path, name: str, *, is_c: bool) -> _Manifest:
    if not file.exists():
        return _Manifest({}, {})
    try:
        data = json.loads(read_text(file))
        version, earlier_name = data["volition"], data["name"]
        manifest = _Manifest(dict(data["files"]), dict(data.get("replacing", {})))
        if any(Path(path).anchor or ".." in Path(path).parts for path in manifest.files | manifest.replacing):
            raise ValueError("a path leads out of the folder")
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        message = "this list of exported files is damaged. Restore it, or export to an empty folder."
        raise FileError.at(file, message) from error
    if fault := version_fault("export", version, MANIFEST_VERSION):
        raise FileError.at(file, fault)
    if (_C_HEADER in manifest.files) != is_c:
        message = (
            f"this folder holds an export to {'C#' if is_c else 'C'}. Give each language its own folder."
        )
        raise FileError.at(file.parent, message)
    if earlier_name != name:
        message = (
            f"this folder holds the export {earlier_name!r}, not {name!r}. Give each export its own folder, "
            f"or replace that one by exporting under the name {earlier_name!r}."
        )
        raise FileError.at(file.parent, message)
    return manifest


def _file_digest(path: Path) -> str | None:
    wait_until_readable(path)
    return _digest(read_bytes(path, limits.GENERATED_FILE_BYTES)) if os.path.lexists(path) else None


def _digest(content: bytes) -> str:
    """Hash text without its line endings and byte order mark, which version control and editors change."""
    if b"\0" in content:  # Not text
        return hashlib.sha256(content).hexdigest()
    return hashlib.sha256(content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")).hexdigest()
