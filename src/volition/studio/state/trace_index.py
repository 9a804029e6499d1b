"""An index of a trace that may still be growing. A whole record is read only when it is asked for."""

from __future__ import annotations

import io
import json
import math
import os
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from volition.errors import FileError
from volition.files.syntax.disk import detect_encoding, read_error
from volition.files.trace_files import parse_records
from volition.recording.record import Record
from volition.studio.state.background_tasks import Pacer


def parse_record(line: bytes, file: str) -> Record:
    try:
        record = next(parse_records(file, iter([line.decode("utf-8-sig", "replace")])), None)
    except FileError as error:
        raise FileError.at(file, error.faults[0].message) from error
    if record is None:
        raise FileError.at(file, "this line is not valid JSON.")
    return record


def _is_whole(line: bytes) -> bool:
    """Return whether a line is complete. The last may be half written, or may only lack its line ending."""
    try:
        return line.endswith(b"\n") or isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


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
        return parse_record(self.line(number), self.name)

    async def catch_up(self, pacer: Pacer) -> None:
        """Index the whole lines that have come since the last call."""
        while True:
            self._stream.seek(self._end)
            if not (lines := [each for each in self._stream.readlines(1 << 16) if _is_whole(each)]):
                return
            for line in lines:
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
        if not self._starts or line.count(b'{"volition":1,"mind":') != 1 or not line.rstrip().endswith(b"}}"):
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
        record = parse_record(line, self.name)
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
        if file is None or not log._end or log._stream is not file:
            return False
        if not os.path.samestat(found, os.fstat(file.fileno())):
            return False
        with self.path.open("rb") as fresh:  # The open one may answer from its buffer.
            fresh.seek(log._end - len(log._last_line))
            return fresh.read(len(log._last_line)) == log._last_line

    def _open(self) -> None:
        self.close()
        self.log = DecisionLog(io.BytesIO(), self.path.name)
        self._file = stream = self.path.open("rb")
        encoding = detect_encoding(stream.peek(4)[:4])
        if encoding == "utf-8-sig":
            self.log = DecisionLog(stream, self.path.name)
        else:
            self.log = DecisionLog(
                io.BytesIO(stream.read().decode(encoding, "replace").encode()), self.path.name
            )
