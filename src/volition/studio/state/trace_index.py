"""An index of a trace that may still be growing. A whole record is read only when it is asked for."""

from __future__ import annotations

import io
import json
import math
import os
import re
import tempfile
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from volition import limits
from volition.errors import FileError
from volition.files.syntax.disk import read_error
from volition.files.syntax.encoding import stream_encoding
from volition.files.trace_files import check_line_length, is_cut_off, parse_record, read_lines
from volition.recording.record import Record
from volition.studio.state.background_tasks import Pacer

_BYTES_BETWEEN_PAUSES = 1 << 16
_RECORD_START = re.compile(rb'\{"volition":[12],"mind":')
_RECORD_END = re.compile(rb"[]}]}\s*$")


def record_in(line: bytes, file: str) -> Record:
    """Return the record on a line of a log, which is always in UTF-8. Raises `FileError` if there is none."""
    return parse_record(file, line.decode(errors="replace"))


def _is_unfinished(last_line: bytes) -> bool:
    """Whether a game may still be writing this line. A whole record may lack its line ending."""
    text = last_line.decode(errors="replace").rstrip()
    return not text.endswith("}") or is_cut_off(text)


class DecisionLog:
    """Decisions by their number, from 0. `lanes` lists each mind's."""

    def __init__(self, stream: BinaryIO, name: str) -> None:
        self.name = name
        self.minds: list[str] = []
        self.actions: list[str | None] = []
        self.lanes: dict[str, list[int]] = {}
        self.timed = True
        """Whether the times are known and in order. Otherwise a decision's number stands for its time."""
        self.fault = ""
        """What was wrong with the first line that was passed over."""
        self.record = lru_cache(maxsize=8)(self._read)
        self.inputs = lru_cache(maxsize=4096)(lambda number: self._read(number).inputs)
        self._stream = stream
        self._end = self._line_count = 0
        self._last_line = b""
        self._starts: list[int] = []
        self._times: list[float] = []
        self._names: dict[str | None, str | None] = {}

    def __len__(self) -> int:
        return len(self._starts)

    @property
    def times(self) -> Sequence[float]:
        return self._times if self.timed else range(len(self))

    def index_at(self, mind: str, time: float) -> int:
        """Return the index in a mind's lane of its last decision up to this time, or -1 before its first."""
        return bisect_right(self.lanes[mind], time, key=self.times.__getitem__) - 1

    def line(self, number: int) -> bytes:
        self._stream.seek(self._starts[number])
        return self._stream.readline()

    def _read(self, number: int) -> Record:
        return record_in(self.line(number), self.name)

    async def catch_up(self, pacer: Pacer) -> None:
        """Index the whole lines that have come since the last call. Raises `FileError` for one too long."""
        while True:
            self._stream.seek(self._end)
            pause_at = self._end + _BYTES_BETWEEN_PAUSES
            while self._end < pause_at:
                line = self._stream.readline(limits.TRACE_LINE_CHARACTERS + 1)
                check_line_length(self.name, line, self._line_count + 1)
                if not line.endswith(b"\n") and _is_unfinished(line):
                    return
                try:
                    self._index_line(line)
                except FileError as error:
                    self.fault = self.fault or str(error.faults[0]._replace(line=self._line_count + 1))
                self._line_count += line.endswith(b"\n")
                self._end += len(line)
                self._last_line = line
            await pacer.yield_to_events()

    def _index_line(self, line: bytes) -> None:
        if not line.strip(b" \t\r\n\0"):
            return
        mind, now, action = self._parse_start(line) or self._parse_whole(line)
        mind = self._names.setdefault(mind, mind) or ""
        self.timed = self.timed and now is not None and not (self._times and now < self._times[-1])
        self.lanes.setdefault(mind, []).append(len(self))
        self.minds.append(mind)
        self.actions.append(self._names.setdefault(action, action))
        self._times.append(now or 0.0)
        self._starts.append(self._end)

    def _parse_start(self, line: bytes) -> tuple[str, float | None, str | None] | None:
        """Parse just the mind, time and action. Return None for the first line, and for any unusual one."""
        if not self._starts or len(_RECORD_START.findall(line)) != 1 or not _RECORD_END.search(line[-8:]):
            return None
        try:
            head = json.loads(line[: line.index(b',"inputs":')] + b"}")
            mind, now, action = head["mind"], head["now"], head["choice"]["action"]
        except (ValueError, KeyError, TypeError, RecursionError):
            return None
        good_names = isinstance(mind, str) and isinstance(action, str | None)
        good_time = now is None or (type(now) is float and math.isfinite(now))
        return (mind, now, action) if good_names and good_time else None

    def _parse_whole(self, line: bytes) -> tuple[str, float | None, str | None]:
        record = record_in(line, self.name)
        return record.mind, record.now, None if record.choice.action is None else str(record.choice.action)


class TraceFollower:
    """Keeps a log of a trace file, which may not exist yet, and may be begun anew by a restarted game."""

    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_file():
            raise FileError.at(path, "this is not a file. Name the trace that your game records.")
        self.path = path
        self.error = ""
        self.log = DecisionLog(io.BytesIO(), path.name)
        self.loading = False
        """Whether it is still reading what the file held when it was opened."""
        self._file: BinaryIO | None = None
        self._stamp: tuple[int, int, int] | None = None

    async def poll(self, pacer: Pacer) -> None:
        try:
            found = self.path.stat()
            if (stamp := (found.st_ino, found.st_size, found.st_mtime_ns)) == self._stamp:
                return
            self._stamp = stamp
            self.error = ""
            if not self._is_same_trace(found):
                self.loading = True
                self._open()
            await self.log.catch_up(pacer)
        except FileError as error:
            self.error = str(error)
        except OSError as error:
            message = "" if isinstance(error, FileNotFoundError) else str(read_error(self.path, error))
            if message == self.error:
                return
            self.error = message
        finally:
            self.loading = False
        pacer.request_redraw()

    def close(self) -> None:
        if self._file is not None:
            self._file.close()

    def _is_same_trace(self, found: os.stat_result) -> bool:
        log, file = self.log, self._file
        if file is None or not log._end:
            return False
        if not os.path.samestat(found, os.fstat(file.fileno())):
            return False
        with self.path.open("rb") as fresh:  # The open one may answer from its buffer.
            fresh.seek(log._end - len(log._last_line))
            return fresh.read(len(log._last_line)) == log._last_line

    def _open(self) -> None:
        self.close()
        self.log = DecisionLog(io.BytesIO(), self.path.name)
        self._file = file = self.path.open("rb")
        if stream_encoding(file) != "utf_8":
            file.close()
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            self._file.writelines(line.encode() for line in read_lines(self.path))
        self.log = DecisionLog(self._file, self.path.name)
