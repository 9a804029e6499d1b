"""Write each decision as a line of JSON that holds all it rested on. Reading them back is in `record`."""

from __future__ import annotations

import json
import math
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self, TextIO
from weakref import WeakKeyDictionary

from volition.backups import back_up_unless_marked
from volition.decide.candidate import choice_json, json_number
from volition.decide.input_reader import Measure, Readings
from volition.decide.mind_state import Choice, MindState
from volition.decide.saved_state import state_to_json
from volition.decide.situation import Situation
from volition.decide.target_identity import NO_ROW, TargetKey, id_of, plain_id
from volition.errors import FileError, UsageError
from volition.file_access import explaining_write_failure, refuse_read_only, retry_while_in_use
from volition.mind.brain_and_mind import Mind, core_of
from volition.model.brain_definition import (
    BrainDefinition,
    game_inputs,
    once_per_brain,
    resolved_actions,
)
from volition.model.considerations import Function
from volition.model.name_checks import functions_in
from volition.recording.grounds import reads_memory, tracked_by

TRACE_VERSION = 2
"""Version 2 adds names, memory, teams, calls and instances. A line with none of those is version 1."""
_TRACE_MARK = rb'^\{"volition":\d+,"mind":'


def _open_trace(path: str | os.PathLike[str]) -> TextIO:
    """Open an empty trace at `path`, or raise `FileError`."""
    refuse_read_only(path)
    back_up_unless_marked(path, _TRACE_MARK)
    with explaining_write_failure(path):
        return retry_while_in_use(lambda: Path(path).open("w", encoding="utf-8", newline="\n"))


class Recorder:
    """Records the decisions of any number of minds, to a path or an open text stream.

    A file at the path is replaced. Unless it is a trace, it is first copied to NAME.bak.

    To make records complete, it calls the readers and functions that a decision skipped, after the
    choice is made. Pass `complete=False` if they are too slow for that, or have side effects.
    """

    def __init__(self, to: str | os.PathLike[str] | TextIO, *, complete: bool = True) -> None:
        self._complete = complete
        self._minds: WeakKeyDictionary[Mind, str] = WeakKeyDictionary()
        self._attached = 0
        self._instances: dict[str, WeakKeyDictionary[Mind, int]] = {}
        """By name: the attached minds that have it, each with its number."""
        self._owned = isinstance(to, (str, os.PathLike))
        self._stream: TextIO | None = _open_trace(to) if isinstance(to, (str, os.PathLike)) else to

    @property
    def closed(self) -> bool:
        return self._stream is None

    def attach(self, mind: Mind, name: str | None = None) -> None:
        """Record this mind from now on. `name` tells its lines from other minds'.

        If an attached mind has that name too, their records differ in `instance`.
        """
        if not isinstance(mind, Mind):
            raise UsageError(
                f"attach takes a Mind, not a {type(mind).__name__}. For a world, use world.record."
            )
        if self._stream is None:
            raise UsageError("this recorder is closed.")
        if core_of(mind).listener is not None and mind not in self._minds:
            raise UsageError("this mind already has a recorder. Detach that one first.")
        self._attached += 1
        self.detach(mind)
        name = f"mind {self._attached}" if name is None else str(name)
        namesakes = self._instances.setdefault(name, WeakKeyDictionary())
        namesakes[mind] = instance = max(namesakes.values(), default=0) + 1
        self._minds[mind] = name
        core, calls = core_of(mind), _CallLog()
        core.listener = partial(self._write, name, instance, calls)
        core.call_listener = calls.add

    def detach(self, mind: Mind) -> None:
        """Stop recording this mind."""
        if mind in self._minds:
            del self._instances[self._minds.pop(mind)][mind]
            core_of(mind).listener = core_of(mind).call_listener = None

    def close(self) -> None:
        """Detach every mind, and close the file if the recorder opened it."""
        for mind in list(self._minds):
            self.detach(mind)
        stream, self._stream = self._stream, None
        if self._owned and stream is not None:
            try:
                stream.close()
            except OSError as error:
                raise FileError.at(stream.name, f"cannot be written: {error.strerror}.") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _write(
        self,
        name: str,
        instance: int,
        calls: _CallLog,
        before: Situation,
        readings: Readings,
        choice: Choice,
        row: int,
    ) -> None:
        assert self._stream is not None
        additions = tracking_json(before.brain) | calls.take_json(before.brain)
        is_version_2 = additions or instance > 1 or _has_named_inputs(before.brain)
        line = {
            "volition": TRACE_VERSION if is_version_2 else 1,
            "mind": name,
            **({"instance": instance} if instance > 1 else {}),
            "now": before.now,
            "choice": choice_json(choice, row),
        }
        line |= _grounds(before, readings, self._complete) | additions
        try:
            self._stream.write(json.dumps(line, separators=(",", ":"), allow_nan=False) + "\n")
            self._stream.flush()  # So that a crash loses nothing, and another program can follow the file.
        except (OSError, ValueError, TypeError) as error:  # The disk is full, or the stream closed or binary.
            cause = getattr(error, "strerror", error)
            raise FileError.at(
                getattr(self._stream, "name", "the trace"), f"cannot be written: {cause}."
            ) from error


class _CallLog:
    """One mind's calls of `finish`, `fail` and `forget` since its last decision. A repeat replaces a call."""

    def __init__(self) -> None:
        self._times: dict[tuple[str, str | None], float | None] = {}

    def add(self, call: str, now: float | None, name: str | None) -> None:
        self._times.pop((call, name), None)
        self._times[call, name] = now

    def take_json(self, brain: BrainDefinition) -> dict[str, Any]:
        """Return the keys that the calls add to a line, and empty the log."""
        tracked, times, self._times = tracked_by(brain), self._times, {}
        calls = [
            {"call": call, "name": name} if call == "forget" else {"call": call, "now": now}
            for (call, name), now in times.items()
        ]
        forgets = any(call == "forget" for call, _ in times)
        return {"calls": calls} if calls and (forgets or tracked.cells or tracked.target_cells) else {}


@once_per_brain
def _has_named_inputs(brain: BrainDefinition) -> bool:
    return any(each.one_of for each in brain.inputs.values())


@once_per_brain
def tracking_json(brain: BrainDefinition) -> dict[str, Any]:
    """Return the keys that say, in each line of a trace, which cells and counts a brain keeps."""
    if not reads_memory(brain):
        return {}
    tracked = tracked_by(brain)
    cells = {key: [cell.key for cell in getattr(tracked, key)] for key in ("cells", "target_cells")}
    return {"tracked": tracked._asdict() | cells}


@once_per_brain
def function_labels(brain: BrainDefinition) -> dict[Function, list[str]]:
    """Return what records may call each function. The first is what they are written with.

    A name is enough when only one function has it. Otherwise, as for any lambda, the action goes before it,
    so that an edit elsewhere in the brain cannot make one function's result pass for another's.
    """
    labels: dict[Function, list[str]] = {}
    seen: Counter[str] = Counter()
    for path, _, function in functions_in(resolved_actions(brain)):
        label = f"{path[1]}/{function.name}"
        seen[label] += 1
        labels.setdefault(function, []).append(label if seen[label] == 1 else f"{label}#{seen[label]}")
    names = Counter(function.name for function in labels)
    for function, own in labels.items():
        if names[function.name] == 1 and function.name != "<lambda>":
            own.insert(0, function.name)
    return labels


@once_per_brain
def _sources_by_list(brain: BrainDefinition) -> dict[str | None, dict[str | Function, None]]:
    """Return the inputs and functions of the context (under None) and of each list of targets."""
    found: dict[str | None, dict[str | Function, None]] = {None: {}}
    for name, declared in game_inputs(brain).items():
        for among in declared.lists or (None,):
            found.setdefault(among, {})[name] = None
    for _, action, function in functions_in(resolved_actions(brain)):
        found.setdefault(action.targets if function.takes_target else None, {})[function] = None
    return found


def _grounds(before: Situation, readings: Readings, complete: bool) -> dict[str, Any]:
    brain, state, _, _, options = before
    sources, labels = _sources_by_list(brain), function_labels(brain)

    def value(source: str | Function, among: str | None, row: int) -> Any:
        if (
            readings.is_on_demand(source)
            and not complete
            and (source, among, row) not in (readings.asked or ())
        ):
            return None
        try:
            measure = readings.measure(source, among, row)
        except Exception:  # The decision did without it, so its failure must not reach the game.
            return None
        return _measure_json(measure, None if isinstance(source, Function) else brain.inputs[source].one_of)

    def values(among: str | None, row: int) -> dict[str, Any]:
        named: Iterable[str | Function] = sources.get(among, ())
        inputs = {each: value(each, among, row) for each in named if isinstance(each, str)}
        results = {labels[each][0]: value(each, among, row) for each in named if isinstance(each, Function)}
        return {"inputs": inputs, "functions": results} if results else {"inputs": inputs}

    saved = state_to_json(state)
    for key, remembered in (("running", (state.action, state.target)), ("lingering", state.lingering)):
        if remembered is not None and remembered[1] is not None:
            place = before.locate(*remembered)
            saved[key]["row"] = None if place is None else place[1]
    asked = options._asdict() | {"among": None if options.among is None else sorted(options.among)}
    del asked["deadline"], asked["kept_on_timeout"]
    return {
        **values(None, NO_ROW),
        **_team_json(state, tracked_by(brain).team, None),
        "targets": {
            among: [
                {"id": plain_id(id_of(each)), **values(among, row), **_target_memory_json(before, each)}
                for row, each in enumerate(rows.targets)
            ]
            for among, rows in readings.lists.items()
        },
        "params": {name: json_number(number) for name, number in readings.params.items()},
        "readers": sorted(readings.reader.on_demand),
        "options": asked,
        "state": saved,
    }


def _team_json(state: MindState, names: Iterable[str], target: TargetKey | None) -> dict[str, Any]:
    counts = {name: count for name in names if state.team and (count := state.team.others(name, target))}
    return {"team": counts} if counts else {}


def _target_memory_json(before: Situation, target: object) -> dict[str, Any]:
    """Return a target's counts of the team and, if it has no id, what the mind's saved state leaves out."""
    if not reads_memory(before.brain):
        return {}
    state, key = before.state, TargetKey.of(target)
    found = _team_json(state, tracked_by(before.brain).target_team, key)
    if key.id is None and (cells := state.memory.of_target(key)):
        found["memory"] = {cell.key: json_number(value) for cell, value in cells.items()}
    if key.id is None and state.runs_on(target):
        found["current"] = True
    return found


def _measure_json(measure: Measure, names: Sequence[str] | None) -> Any:
    if names is not None and not math.isnan(measure.value):
        return {"name": names[int(measure.value)]}
    if measure.range is None or math.isnan(measure.value):
        return json_number(measure.value)
    return {"value": json_number(measure.value), "range": list(measure.range)}
