"""Read back what a `Recorder` wrote."""

from __future__ import annotations

import io
import json
import logging
import os
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from volition import limits
from volition.errors import FileError, VolitionError
from volition.faults import version_fault
from volition.files.syntax.disk import PathLike, read_error
from volition.files.syntax.encoding import stream_encoding
from volition.recording.record import Record
from volition.recording.record_json import record_from_json
from volition.recording.recorder import TRACE_VERSION

_RECORD_START = re.compile(r'\{"volition":\d+,"mind":')
_PADDING = " \t\r\n\0\ufeff"


def read_trace(path: str | os.PathLike[str]) -> Iterator[Record]:
    """Yield the decisions in a trace file. A record that was cut off is skipped, with a warning.

    Raises `FileError` if the file cannot be read, or a complete line is not a record.
    """
    with closing(read_lines(path)) as lines:
        yield from parse_records(path, lines)


def read_lines(path: PathLike) -> Generator[str]:
    """Yield a trace's lines. Raises `FileError` if it cannot be read, or a line is over the limit."""
    try:
        with (
            Path(path).open("rb") as raw,
            io.TextIOWrapper(raw, stream_encoding(raw), errors="replace") as text,
        ):
            lines = iter(partial(text.readline, limits.TRACE_LINE_CHARACTERS + 1), "")
            for number, line in enumerate(lines, start=1):
                check_line_length(path, line, number)
                yield line
    except OSError as error:
        raise read_error(path, error) from error


def check_line_length(path: object, line: str | bytes, number: int) -> None:
    """Raise `FileError` if a trace's line is over the limit."""
    if len(line) > limits.TRACE_LINE_CHARACTERS:
        limit = f"the limit of {limits.TRACE_LINE_CHARACTERS:,} characters"
        raise FileError.at(path, f"this line is over {limit}. A trace has one decision a line.", number)


def parse_records(path: object, lines: Iterable[str]) -> Iterator[Record]:
    """Yield the record on each line, as `read_trace` does. `path` is for messages."""
    for number, line in enumerate(lines, start=1):
        if not line.strip(_PADDING):
            continue
        stub, last = _split_off_stub(line)
        cut_off = is_cut_off(last)
        if stub or cut_off:
            logging.getLogger("volition").warning("%s:%d: skipped a record that was cut off.", path, number)
        if not cut_off:
            yield parse_record(path, last, number)


def is_cut_off(line: str) -> bool:
    """Whether a line stops in the middle of a record, as the last may if its game crashed or still runs."""
    text = _split_off_stub(line)[1].strip(_PADDING)
    if line.endswith("\n") or not text.startswith("{"):
        return False
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        return error.msg.startswith("Unterminated string") or "}" not in text[error.pos :]
    except (ValueError, RecursionError):
        pass  # It is malformed, and `parse_record` says so.
    return False


def parse_record(path: object, line: str, number: int | None = None) -> Record:
    """Return the record on one line. Raises `FileError` if there is none."""
    text = _split_off_stub(line)[1].strip(_PADDING)
    if not text.startswith("{"):
        raise FileError.at(path, "this is not a line of a Volition trace.", number)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FileError.at(path, "this line is not valid JSON. Mend it, or remove it.", number) from error
    try:
        fault = version_fault("trace", data["volition"], TRACE_VERSION)
        if fault is None:
            return record_from_json(data)
    except KeyError as error:
        fault = f"this is not a recorded decision: it has no {error}."
    except VolitionError as error:
        fault = f"this is not a recorded decision: {error}"
    except (TypeError, AttributeError, ValueError, OverflowError):
        fault = "this is not a recorded decision: one of its values is of the wrong kind."
    raise FileError.at(path, fault, number)


def _split_off_stub(line: str) -> tuple[str, str]:
    """Split a line before its last record. A game that crashed mid-line, then appended, left a stub there."""
    start = max((each.start() for each in _RECORD_START.finditer(line)), default=0)
    return line[:start].strip(_PADDING), line[start:]
