"""From a path to a `Document`, in the syntax that its suffix says."""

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
    return parse_text(path, read_text(path))


def parse_text(path: PathLike, text: str) -> Document:
    document = (parse_json if is_json(path) else parse_yaml)(os.fspath(path), text)
    if document.data is None:
        raise FileError.at(path, "the file is empty. 'volition new guard' gives one to start from.", 1)
    return document
