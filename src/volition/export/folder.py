"""Put an export into a folder, replacing only what an earlier one wrote and nobody has changed since."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from volition.errors import Fault, FileError
from volition.files.syntax.disk import read_bytes, read_text, write_atomically

MANIFEST = ".volition-export.json"
MANIFEST_VERSION = 1
_LARGEST_FILE = 2**30


def write_folder(folder: Path, name: str, files: Mapping[str, str]) -> None:
    """Write the files and the manifest. Raise `FileError`, before any writing, if a file would be lost."""
    try:
        _write(folder, name, files)
    except OSError as error:
        raise FileError.at(error.filename or folder, f"cannot be written: {error.strerror}.") from error


def _write(folder: Path, name: str, files: Mapping[str, str]) -> None:
    if folder.exists() and not folder.is_dir():
        raise FileError.at(folder, "this is a file, and an export is a folder. Name another.")
    old = _read_manifest(folder / MANIFEST, name)
    new = {path: _digest(text.encode()) for path, text in sorted(files.items())}
    found = {path: _file_digest(folder / path) for path in sorted({*old, *new})}

    faults = []
    for path, digest in found.items():
        # Unity rewrites .meta files, and scenes refer to the GUID in them, so one that exists is kept.
        if digest not in (None, old.get(path), new.get(path)) and not path.endswith(".meta"):
            cause = "was changed after it was exported" if path in old else "is not from an export"
            message = f"this file {cause}, so nothing was written. Move or delete it, or name another folder."
            faults.append(Fault((), message, str(folder / path)))
        faults += [
            Fault((), "this is a file, where the export needs a folder. Move it.", str(folder / parent))
            for parent in Path(path).parents
            if (folder / parent).is_file()
        ]
    if faults:
        raise FileError(dict.fromkeys(faults))

    for path, digest in found.items():
        if path not in new:
            if digest is not None:
                _remove(folder / path)
        elif digest is None or (digest != new[path] and not path.endswith(".meta")):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(folder / path, files[path])
    if old != new:
        manifest = {"volition": MANIFEST_VERSION, "name": name, "files": new}
        write_atomically(folder / MANIFEST, json.dumps(manifest, indent=2) + "\n")


def _remove(file: Path) -> None:
    file.unlink()
    if not any(file.parent.iterdir()):
        file.parent.rmdir()


def _read_manifest(manifest: Path, name: str) -> dict[str, str]:
    """Return the digest of each file that the last export wrote here."""
    if not manifest.exists():
        return {}
    try:
        data = json.loads(read_text(manifest))
        newer, earlier_name, files = data["volition"] > MANIFEST_VERSION, data["name"], dict(data["files"])
        if any(Path(path).anchor or ".." in Path(path).parts for path in files):
            raise ValueError("a path leads out of the folder")
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        message = "this list of exported files is damaged. Restore it, or export to an empty folder."
        raise FileError.at(manifest, message) from error
    if newer:
        raise FileError.at(manifest, "this folder was exported by a later version. Upgrade Volition.")
    if earlier_name != name:
        message = (
            f"this folder holds the export {earlier_name!r}, not {name!r}. Give each brain its own folder, "
            f"or replace that one by exporting under the name {earlier_name!r}."
        )
        raise FileError.at(manifest.parent, message)
    return files


def _file_digest(path: Path) -> str | None:
    return _digest(read_bytes(path, _LARGEST_FILE)) if path.exists() or path.is_symlink() else None


def _digest(content: bytes) -> str:
    """Hash a file without its line endings and byte order mark, which version control and editors change."""
    return hashlib.sha256(content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")).hexdigest()
