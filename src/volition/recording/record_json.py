"""Build a `Record` from the JSON data of one line of a trace. `recorder` writes that data."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from volition.decide.input_reader import Measure
from volition.decide.mind_state import Choice
from volition.decide.options import Options
from volition.decide.saved_state import state_from_json
from volition.faults import Faults
from volition.model.brain_definition import SELECTORS
from volition.model.memory_inputs import Cell
from volition.recording.grounds import (
    MISSING,
    NOTHING_TRACKED,
    Grounds,
    RecordedCall,
    RecordedTarget,
    RecordedValues,
    Tracked,
)
from volition.recording.record import Record


def record_from_json(data: Mapping[str, Any]) -> Record:
    """Raises KeyError, TypeError, AttributeError or ValueError when `data` is not a whole record."""
    choice, options, saved = data["choice"], data["options"], data["state"]
    target = None if choice["row"] is None else RecordedTarget(choice["target"], int(choice["row"]))
    faults = Faults()
    asked = Options(
        among=None if options["among"] is None else frozenset(options["among"]),
        deadline=-math.inf if choice["timed_out"] else None,
        inertia=faults.flag("inertia", options["inertia"]),
        select=None if options["select"] is None else faults.keyword("select", options["select"], SELECTORS),
        top=None if options["top"] is None else faults.whole("top", options["top"], at_least=1),
    )
    action = None if choice["action"] is None else faults.text("action", choice["action"])
    now = None if data["now"] is None else faults.number("now", data["now"])
    tracked = _tracked(faults, data["tracked"]) if "tracked" in data else NOTHING_TRACKED
    calls = [_call(faults, each) for each in data.get("calls", ())]
    instance = faults.whole("instance", data.get("instance", 1), at_least=1)
    faults.raise_any()
    lists = {
        name: ([RecordedTarget(each["id"], row) for row, each in enumerate(rows)], list(map(_values, rows)))
        for name, rows in data["targets"].items()
    }
    params = {name: float(value) for name, value in data["params"].items()}
    state = state_from_json(saved)
    asked = asked._replace(kept_on_timeout=bool(choice["timed_out"]) and not choice["changed"])
    grounds = Grounds(_values(data), lists, params, frozenset(data["readers"]), asked, state, tracked, calls)
    made = Choice(action, target, float(choice["score"]), choice["changed"], choice["timed_out"])
    return Record(str(data["mind"]), now, made, grounds, instance)


def _tracked(faults: Faults, data: Mapping[str, Any]) -> Tracked:
    return Tracked(
        cells=tuple(map(Cell.from_key, data["cells"])),
        target_cells=tuple(map(Cell.from_key, data["target_cells"])),
        team=faults.texts("team", data["team"]),
        target_team=faults.texts("target_team", data["target_team"]),
        remembers=faults.whole("remembers", data["remembers"], at_least=0),
    )


def _call(faults: Faults, data: Mapping[str, Any]) -> RecordedCall:
    return RecordedCall(
        faults.keyword("call", data["call"], ("finish", "fail", "forget")),
        None if data.get("now") is None else faults.number("now", data["now"]),
        None if data.get("name") is None else faults.text("name", data["name"]),
    )


def _values(data: Mapping[str, Any]) -> RecordedValues:
    inputs = data["inputs"]
    return RecordedValues(
        inputs={name: _measure(each) for name, each in inputs.items()},
        functions={name: _measure(each) for name, each in data.get("functions", {}).items()},
        names={name: str(each["name"]) for name, each in inputs.items() if _is_name(each)},
        team={name: int(count) for name, count in data.get("team", {}).items()},
        memory={Cell.from_key(key): float(value) for key, value in data.get("memory", {}).items()},
        is_current=bool(data.get("current")),
    )


def _is_name(data: object) -> bool:
    return isinstance(data, dict) and "name" in data


def _measure(data: Any) -> Measure:
    if data is None or _is_name(data):
        return MISSING
    if not isinstance(data, dict):
        return Measure(float(data))
    low, high = map(float, data["range"])
    return Measure(float(data["value"]), (low, high)) if low < high else MISSING
