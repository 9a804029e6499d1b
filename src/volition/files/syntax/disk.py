"""Read and decode files, and write them atomically."""

from __future__ import annotations

import codecs
import difflib
import os
import re
import secrets
import shutil
from pathlib import Path

from volition.errors import FileError

PathLike = str | os.PathLike[str]

MAX_BYTES = 8 * 1024 * 1024

_LINE_END = re.compile(r"\r\n|\r|\n")
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # Before UTF-16's, which it starts with.
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def detect_encoding(start: bytes) -> str:
    """Return the encoding that a file's first four bytes show."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if start.startswith(mark):
            return encoding
    if len(start) > 1 and start[:2].count(0) == 1:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def read_error(path: PathLike, error: OSError) -> FileError:
    """Return the `FileError` that explains an `OSError` from reading `path`."""
    if isinstance(error, FileNotFoundError):
        return FileError.at(path, "there is no such file.")
    if Path(path).is_dir():
        return FileError.at(path, "this is a folder, not a file.")
    return FileError.at(path, f"cannot be read: {error.strerror}.")


def read_start(path: PathLike) -> str:
    """Return the text of a file's first 512 bytes, or an empty string if it cannot be read."""
    try:
        if not Path(path).is_file():  # A pipe can be read only once.
            return ""
        with Path(path).open("rb") as file:
            data = file.read(512)
    except (OSError, ValueError):
        return ""
    return data.decode(detect_encoding(data[:4]), errors="ignore")


def read_bytes(path: PathLike, limit: int = MAX_BYTES) -> bytes:
    """Return a file's bytes. Raises `FileError` if it cannot be read, or is over `limit` bytes."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise read_error(path, error) from error
    except ValueError as error:
        raise FileError.at(ascii(os.fspath(path)), "this is not a valid path.") from error
    if len(data) > limit:
        raise FileError.at(path, f"the file is over the limit of {limit // 2**20} MB.")
    return data


def read_text(path: PathLike, limit: int = MAX_BYTES) -> str:
    """Return a file's text. Raises `FileError` as `read_bytes` and `decode_text` do."""
    return decode_text(path, read_bytes(path, limit))


def decode_text(path: PathLike, data: bytes) -> str:
    """Return the text of a file's bytes, with `\\n` line endings. Raises `FileError` if they are not text."""
    encoding = detect_encoding(data[:4])
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        message = f"this is not {encoding.removesuffix('-sig').upper()} text. Save the file as UTF-8."
        raise FileError.at(path, message, data.count(b"\n", 0, error.start) + 1) from error
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def encode_like(text: str, original: bytes) -> bytes:
    """Return `text` with the encoding, byte order mark and line endings of `original`."""
    encoding = detect_encoding(original[:4]).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if original.startswith(codecs.BOM_UTF16_LE) else "-be"
    whole = original.decode(encoding)
    body = whole.lstrip("\ufeff")
    old, new = _LINE_END.split(body), text.split("\n")
    endings = _LINE_END.findall(body)
    commonest = max(sorted(set(endings)), key=endings.count, default="\n")
    new_endings = [commonest] * len(new)
    if len(set(endings)) > 1:
        for _, i, i_end, j, j_end in difflib.SequenceMatcher(None, old, new).get_opcodes():
            for ending, line in zip(endings[i:i_end], range(j, j_end), strict=False):
                new_endings[line] = ending
    new_endings[-1] = ""
    lines = (line + ending for line, ending in zip(new, new_endings, strict=True))
    return (whole[: len(whole) - len(body)] + "".join(lines)).encode(encoding)


def write_atomically(path: PathLike, content: str | bytes) -> None:
    """Replace the file whole, or raise `FileError`. A link is followed, and permissions are kept."""
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".volition-{secrets.token_hex(6)}.tmp"
    try:
        data = content.encode("utf-8") if isinstance(content, str) else content
        if Path(path).exists() and not Path(path).is_file():  # A device or a pipe must not be replaced.
            Path(path).write_bytes(data)
            return
        try:
            with temporary.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except FileNotFoundError as error:
        raise FileError.at(path, "cannot be written: its folder does not exist.") from error
    except OSError as error:
        raise FileError.at(path, f"cannot be written: {error.strerror}.") from error
    except UnicodeEncodeError as error:
        raise FileError.at(path, "cannot be written: a name in it is not valid Unicode.") from error
