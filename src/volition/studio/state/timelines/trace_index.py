"""An index of a trace that may still be growing. A whole record is read only when it is asked for."""

from __future__ import annotations

import json
import math
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import IO, NamedTuple

from volition import limits
from volition.errors import FileError
from volition.files.syntax.disk import read_error
from volition.files.trace_files import check_line_length, is_cut_off, parse_record
from volition.recording.record import Record
from volition.studio.state.background_tasks import Pacer
from volition.studio.state.timelines.renamed_records import NewNames

_BYTES_BETWEEN_PAUSES = 1 << 16
_RECORD_START = re.compile(rb'\{"volition":[12],"mind":')
_RECORD_END = re.compile(rb"[]}]}\s*$")

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


def record_in(line: bytes, file: str, names: NewNames) -> Record:
    """Return the record on a line of a log, which is always in UTF-8. Raises `FileError` if there is none."""
    return names.record(parse_record(file, line.decode(errors="replace")))


def _is_unfinished(last_line: bytes) -> bool:
    """Whether a game may still be writing this line. A whole record may lack its line ending."""
    text = last_line.decode(errors="replace").rstrip()
    return not text.endswith("}") or is_cut_off(text)


class _LineStart(NamedTuple):
    mind: str
    instance: int
    now: float | None
    action: str | None


class DecisionLog:
    """Decisions by their number, from 0.

    `lanes` lists each mind's, and `times` never fall within a lane. A lone time that is out of order, or
    absent, is moved to its neighbour's. Where a mind's time goes back for good, a new lane begins.

    The file is opened for each read and closed again, so that a game on Windows can replace it.
    """

    def __init__(self, opener: Opener, name: str, names: NewNames | None = None) -> None:
        self.name = name
        self.new_names = names or NewNames()
        self.minds: list[str] = []
        """The name of each decision's lane."""
        self.actions: list[str | None] = []
        self.lanes: dict[str, list[int]] = {}
        self.switches: dict[str, list[int]] = {}
        """Those of each lane's decisions whose action differs from the one before."""
        self.timed = False
        """Whether any decision has a time. Otherwise a decision's number stands for its time."""
        self.moved_count = 0
        """How many decisions are not at their own time."""
        self.fault = ""
        """What was wrong with the first line that was passed over."""
        self.record = lru_cache(maxsize=8)(self._read)
        self.inputs = lru_cache(maxsize=4096)(lambda number: self._read(number).inputs)
        self._open = opener
        self._end = self._line_count = 0
        self._last_line = b""
        self._starts: list[int] = []
        self._times: list[float] = []
        self._recorded_actions: list[str | None] = []
        self._interned: dict[str | None, str | None] = {}
        self._lane_names: dict[tuple[str, int], str] = {}
        """The latest lane of each mind, by its name and instance."""
        self._dips: dict[str, float] = {}
        """By lane: the real time of its last decision, if that was too early."""

    def __len__(self) -> int:
        return len(self._starts)

    @property
    def times(self) -> Sequence[float]:
        return self._times if self.timed else range(len(self))

    @property
    def span(self) -> tuple[float, float]:
        """The earliest and the latest time."""
        times, lanes = self.times, self.lanes.values()
        return min(times[lane[0]] for lane in lanes), max(times[lane[-1]] for lane in lanes)

    def index_at(self, mind: str, time: float) -> int:
        """Return the index in a mind's lane of its last decision up to this time, or -1 before its first."""
        return bisect_right(self.lanes[mind], time, key=self.times.__getitem__) - 1

    def lines(self, numbers: Iterable[int]) -> dict[int, bytes]:
        """Return the lines of some decisions. Raises `FileError` if the file cannot be read any more."""
        found = {}
        try:
            with self._open() as stream:
                for number in numbers:
                    stream.seek(self._starts[number])
                    found[number] = stream.readline(limits.TRACE_LINE_CHARACTERS + 1)
        except OSError as error:
            raise read_error(self.name, error) from error
        return found

    def rename(self, names: NewNames) -> None:
        """Read all decisions under these names from now on."""
        if names != self.new_names:
            self.new_names = names
            self.actions = list(map(names.action, self._recorded_actions))
            self.record.cache_clear()
            self.inputs.cache_clear()

    def is_start_of(self, stream: IO[bytes]) -> bool:
        """Return whether a file still has the last line that was indexed, in the same place."""
        stream.seek(self._end - len(self._last_line))
        return bool(self._end) and stream.read(len(self._last_line)) == self._last_line

    async def catch_up(self, pacer: Pacer) -> None:
        """Index the whole lines that have come since the last call. Raises `FileError` for one too long."""
        while self._index_some():
            await pacer.yield_to_events()

    def _read(self, number: int) -> Record:
        return record_in(self.lines([number])[number], self.name, self.new_names)

    def _index_some(self) -> bool:
        """Index some more lines, and return whether there may be more."""
        with self._open() as stream:
            if self._end and not self.is_start_of(stream):
                return False
            pause_at = self._end + _BYTES_BETWEEN_PAUSES
            while self._end < pause_at:
                line = stream.readline(limits.TRACE_LINE_CHARACTERS + 1)
                check_line_length(self.name, line, self._line_count + 1)
                if not line.endswith(b"\n") and _is_unfinished(line):
                    return False
                try:
                    self._index_line(line)
                except FileError as error:
                    self.fault = self.fault or str(error.faults[0]._replace(line=self._line_count + 1))
                self._line_count += line.endswith(b"\n")
                self._end += len(line)
                self._last_line = line
        return True

    def _index_line(self, line: bytes) -> None:
        if not line.strip(b" \t\r\n\0"):
            return
        mind, instance, now, action = self._parse_start(line) or self._parse_whole(line)
        name = self._lane_names.get((mind, instance)) or self._new_lane(mind, instance)
        dip = self._dips.pop(name, None)
        if dip is not None and now is not None and dip <= now < self._times[self.lanes[name][-1]]:
            name = self._restart_lane(mind, instance, dip)
        self._times.append(self._time_in_order(name, now))
        self._recorded_actions.append(self._interned.setdefault(action, action))
        self.actions.append(self.new_names.action(self._recorded_actions[-1]))
        self.minds.append(name)
        self._append(name, len(self))
        self._starts.append(self._end)

    def _append(self, name: str, number: int) -> None:
        lane = self.lanes[name]
        if not lane or self._recorded_actions[lane[-1]] != self._recorded_actions[number]:
            self.switches[name].append(number)
        lane.append(number)

    def _time_in_order(self, name: str, now: float | None) -> float:
        """Return the time at which a lane's next decision is drawn."""
        lane = self.lanes[name]
        last = self._times[lane[-1]] if lane else None
        if now is None:
            self.moved_count += 1
            return last if last is not None else self._times[-1] if self._times else 0.0
        self.timed = True
        if last is None or now >= last:
            return now
        self.moved_count += 1
        if len(lane) == 1 or self._times[lane[-2]] <= now:  # It is the one before that was too late.
            self._times[lane[-1]] = now
            return now
        self._dips[name] = now
        return last

    def _new_lane(self, mind: str, instance: int) -> str:
        name, number = mind or "mind", 1
        while name in self.lanes:
            number += 1
            name = f"{mind} ({number})"
        self._lane_names[mind, instance] = name
        self.lanes[name], self.switches[name] = [], []
        return name

    def _restart_lane(self, mind: str, instance: int, time: float) -> str:
        """Move a mind's last decision to a new lane, at its own time, and return the lane's name."""
        old = self._lane_names[mind, instance]
        number = self.lanes[old].pop()
        if self.switches[old][-1] == number:
            self.switches[old].pop()
        self.minds[number] = name = self._new_lane(mind, instance)
        self._times[number] = time
        self.moved_count -= 1
        self._append(name, number)
        return name

    def _parse_start(self, line: bytes) -> _LineStart | None:
        """Parse just the mind, time and action. Return None for the first line, and for any unusual one."""
        if not self._starts or len(_RECORD_START.findall(line)) != 1 or not _RECORD_END.search(line[-8:]):
            return None
        try:
            head = json.loads(line[: line.index(b',"inputs":')] + b"}")
            start = _LineStart(head["mind"], head.get("instance", 1), head["now"], head["choice"]["action"])
        except (ValueError, KeyError, TypeError, RecursionError):
            return None
        good_names = isinstance(start.mind, str) and isinstance(start.action, str | None)
        good_time = start.now is None or (type(start.now) is float and math.isfinite(start.now))
        return start if good_names and good_time and type(start.instance) is int else None

    def _parse_whole(self, line: bytes) -> _LineStart:
        record = record_in(line, self.name, NewNames())
        action = record.choice.action
        return _LineStart(record.mind, record.instance, record.now, None if action is None else str(action))
