"""Parse JSON into a `Document`. `json` checks the syntax, and a scan of the tokens finds the lines."""

from __future__ import annotations

import json
import re
from typing import Any

from volition import limits
from volition.errors import FileError
from volition.files.syntax.document import (
    FENCE_HINT,
    Document,
    MappingNode,
    Quoted,
    SequenceNode,
    TreeBuilder,
)

TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[\[\]{}\n]|[^\s\[\]{},:"]+')


def load_json(file: str, text: str, **hooks: Any) -> Any:
    """Return `json.loads(text, **hooks)`. Raises `FileError` with the line if it is not valid JSON."""
    try:
        return json.loads(text, **hooks)
    except json.JSONDecodeError as error:
        rest, before = text[error.pos :].lstrip(), text[: error.pos].rstrip()
        hint = ""
        if not text.strip():
            hint = " The file is empty."
        elif rest.startswith("```"):
            hint = FENCE_HINT
        elif rest.startswith(("//", "/*", "#")):
            hint = " JSON has no comments: remove it, or use YAML."
        elif re.match(r",\s*[}\]]", before[-1:] + rest) or "trailing comma" in error.msg:
            hint = " Remove the last comma."
        elif re.search(r"\d,$", before[-2:]) and rest[:1].isdigit():
            hint = " Write decimals with a point, not a comma."
        raise FileError.at(file, f"this is not valid JSON: {error.msg}.{hint}", error.lineno) from error
    except RecursionError as error:
        raise FileError.at(file, f"this nests deeper than the limit of {limits.FILE_NESTING}.", 1) from error
    except ValueError as error:
        raise FileError.at(file, "this holds a number with too many digits.") from error


def parse_json(file: str, text: str) -> Document:
    """Return the text's `Document`. Raises `FileError` if it is not valid JSON, or nests too deep."""
    tree = TreeBuilder(file)
    line = 1
    if text.strip():
        load_json(file, text, parse_int=str, parse_float=str)
    for match in TOKEN.finditer(text):
        token = match.group()
        if token == "\n":
            line += 1
        elif token in ("{", "["):
            tree.begin(MappingNode() if token == "{" else SequenceNode(), line)
        elif token in ("}", "]"):
            tree.end()
        elif token.startswith('"') and not tree.awaits_key:
            tree.add(Quoted(scalar_text(token)), line)
        else:
            tree.add(scalar_text(token), line)
    return tree.document


def scalar_text(token: str) -> str | None:
    """Return a scalar token as text, without a string's quotes and escapes. None for `null`."""
    return json.loads(token) if token.startswith('"') or token == "null" else token
