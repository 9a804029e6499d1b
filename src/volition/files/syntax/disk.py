"""Read files within a limit of size. Decoding belongs in `encoding`, and writing in `atomic_write`."""

from __future__ import annotations

import io
import os
from contextlib import suppress
from pathlib import Path

from volition import limits
from volition.errors import FileError
from volition.files.syntax.encoding import decode_text, stream_encoding

PathLike = str | os.PathLike[str]


def read_error(path: PathLike, error: OSError) -> FileError:
    """Return the `FileError` that explains an `OSError` from reading `path`."""
    if isinstance(error, FileNotFoundError):
        return FileError.at(path, "there is no such file.")
    if Path(path).is_dir():
        return FileError.at(path, "this is a folder, not a file.")
    return FileError.at(path, f"cannot be read: {error.strerror}.")


def read_start(path: PathLike, size: int = 512, *, and_end: bool = False) -> str:
    """Return the text of a file's first `size` bytes, and maybe its last. It is empty if reading fails."""
    with suppress(OSError, ValueError):
        if Path(path).is_file():  # A pipe can be read only once.
            with Path(path).open("rb") as file:
                encoding = stream_encoding(file)
                data = file.read(size)
                if and_end:
                    file.seek(max(len(data), os.fstat(file.fileno()).st_size - size))
                    data += file.read(size)
            return data.decode(encoding, errors="ignore").lstrip("\ufeff")
    return ""


def read_bytes(path: PathLike, limit: int = limits.FILE_BYTES) -> bytes:
    """Return a file's bytes. Raises `FileError` if it cannot be read, or is over `limit` bytes."""
    data = io.BytesIO()
    try:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # That of a pipe is 0, so its blocks are counted too.
            while size <= limit and (block := file.read(limits.MB)):
                data.write(block)
                size = max(size, data.tell())
    except OSError as error:
        raise read_error(path, error) from error
    except ValueError as error:
        raise FileError.at(ascii(os.fspath(path)), "this is not a valid path.") from error
    if size > limit:
        raise FileError.at(path, f"the file is over the limit of {limit // limits.MB:,} MB.")
    return data.getvalue()


def read_text(path: PathLike, limit: int = limits.FILE_BYTES) -> str:
    """Return a file's text. Raises `FileError` as `read_bytes` and `decode_text` do."""
    return decode_text(path, read_bytes(path, limit))
