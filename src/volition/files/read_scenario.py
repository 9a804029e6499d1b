"""Build a `Scenario` from a document, and from the brain file that it may name."""

from __future__ import annotations

import dataclasses
from pathlib import Path
from typing import Any

from volition.errors import DefinitionError, FileError, KeyPath
from volition.files import keys
from volition.files.parsing import parse_file
from volition.files.read_brain import BrainReader, Curves
from volition.files.reader import Reader, Spellings, has_key
from volition.model.inputs import Input
from volition.world.parts import Activity, Agent, Need
from volition.world.scenario import Scenario


def is_scenario(raw: object) -> bool:
    return has_key(raw, "needs", "brain")


def read_scenario(reader: Reader, curves: Curves) -> Scenario | None:
    def elsewhere(key: str) -> str | None:
        return " In a scenario, it belongs under 'brain'." if key in keys.BRAIN else None

    fields = reader.section((), reader.document.data, keys.SCENARIO, elsewhere)
    need_fields = {
        name: reader.section(at, each, keys.NEED)
        for name, at, each in reader.named(("needs",), fields.get("needs"))
    }
    urgencies = {name: each.pop("urgency") for name, each in need_fields.items() if "urgency" in each}
    needs = {name: reader.build(("needs", name), Need, each) or Need() for name, each in need_fields.items()}
    supplied = {name: Input(*need.range) for name, need in needs.items() if not name.startswith("$")}

    source = _brain_source(reader, fields.get("brain"))
    if source is None or "needs" not in fields or "brain" not in fields:
        return None
    brain = BrainReader(*source, curves, supplied)
    # An urgency is in the scenario's file even when the brain is not.
    urgency_reader = BrainReader(reader, (), None, curves)
    urgency_reader.input_named, urgency_reader.param_named = brain.input_named, brain.param_named
    for name, need in needs.items():
        urgency = (
            urgency_reader.consideration(("needs", name, "urgency"), urgencies[name])
            if name in urgencies
            else need.urgency
        )
        needs[name] = dataclasses.replace(need, rate=brain.param_named(need.rate), urgency=urgency)

    need_named = Spellings(needs)
    by_name = {"rates": need_named, "gives": need_named, "start": need_named, "params": brain.param_named}

    def parts(key: str, section: keys.Section, kind: type[Any]) -> dict[str, Any]:
        found = {}
        for name, at, raw in reader.named((key,), fields[key]):
            own = reader.section(at, raw, section)
            own |= {k: reader.respelled((*at, k), own[k], by_name[k]) for k in own if k in by_name}
            found[name] = reader.build(at, kind, own) or kind()
        return found

    if "activities" in fields:
        activities = parts("activities", keys.ACTIVITY, Activity)
        fields["activities"] = reader.respelled(("activities",), activities, Spellings(brain.actions))
    if "agents" in fields:
        fields["agents"] = parts("agents", keys.AGENT, Agent)
    fields |= {"needs": needs, "brain": brain.brain()}
    try:
        return Scenario(**fields)
    except DefinitionError as error:
        for path, message, _, _ in error.faults:
            if path[0] == "brain":
                brain.reader.fault((*brain.path, *path[1:]), message)
            else:
                reader.fault(path, message)
        return None


def _brain_source(reader: Reader, raw: object) -> tuple[Reader, KeyPath, object] | None:
    if not isinstance(raw, str):
        return reader, ("brain",), raw
    try:
        document = parse_file(Path(reader.document.file).parent / raw.replace("\\", "/"))
    except FileError as error:
        for fault in error.faults:
            if fault.line is None:
                reader.fault(("brain",), f"{fault.file}: {fault.message}")
            else:
                reader.faults.append(fault)
        return None
    if is_scenario(document.data):
        reader.fault(("brain",), f"{raw!r} is a scenario. Name a brain file.")
        return None
    return Reader(document, reader.faults), (), document.data
