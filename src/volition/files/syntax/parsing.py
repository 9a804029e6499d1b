"""Parse a file as JSON or YAML, according to its suffix."""

from __future__ import annotations

import os
from pathlib import Path

from volition.errors import FileError
from volition.files.syntax.disk import PathLike, read_text
from volition.files.syntax.document import Document
from volition.files.syntax.parse_json import parse_json
from volition.files.syntax.parse_yaml import parse_yaml


def is_json(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".json"


def parse_file(path: PathLike) -> Document:
    """Return a file's `Document`. Raises `FileError` if it cannot be read, is empty or does not parse."""
    return parse_text(path, read_text(path))


def parse_text(path: PathLike, text: str) -> Document:
    """Return the `Document` of a file's text. Raises `FileError` if it is empty or does not parse."""
    document = (parse_json if is_json(path) else parse_yaml)(os.fspath(path), text)
    if document.data is None:
        raise FileError.at(path, "the file is empty. 'volition new guard' gives one to start from.", 1)
    return document
