"""Read back what a `Recorder` wrote."""

from __future__ import annotations

import io
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from volition.errors import FileError
from volition.files.syntax.disk import detect_encoding, read_error
from volition.recording.record import Record, record_from_json
from volition.recording.recorder import TRACE_VERSION

_RECORD_START = re.compile(r'\{"volition":\d+,"mind":')


def read_trace(path: str | os.PathLike[str]) -> Iterator[Record]:
    """Yield the decisions in a trace file. A last line that was cut off is skipped.

    Raises `FileError` if the file cannot be read, or another line is not a record.
    """
    try:
        with Path(path).open("rb") as raw:
            lines = io.TextIOWrapper(raw, detect_encoding(raw.peek(4)[:4]), errors="replace")
            with lines:
                yield from parse_records(path, lines)
    except OSError as error:
        raise read_error(path, error) from error


def parse_records(path: object, lines: Iterator[str]) -> Iterator[Record]:
    """Yield the record on each line, as `read_trace` does. `path` is for error messages."""
    broken_line = None
    for number, line in enumerate(lines, start=1):
        if not line.strip(" \t\n\0"):
            continue
        if broken_line is not None:
            raise FileError.at(path, "this line is not valid JSON, and it is not the last.", broken_line)
        try:
            # A game that crashed mid-line, and then appended, left a stub in front of this record.
            start = max((each.start() for each in _RECORD_START.finditer(line)), default=0)
            data = json.loads(line[start:])
        except (ValueError, RecursionError) as error:
            if not line.startswith("{"):
                raise FileError.at(path, "this is not a line of a Volition trace.", number) from error
            broken_line = number
            continue
        try:
            if data["volition"] > TRACE_VERSION:
                versions = f"version {data['volition']}, and this Volition reads up to {TRACE_VERSION}"
                raise FileError.at(path, f"this trace is in format {versions}. Upgrade Volition.", number)
            record = record_from_json(data)
        except FileError:
            raise
        except (KeyError, TypeError, AttributeError, ValueError, OverflowError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
            raise FileError.at(path, f"this is not a recorded decision: {cause}.", number) from error
        yield record
