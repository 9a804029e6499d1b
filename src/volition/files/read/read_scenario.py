"""Build a `Scenario` from a document, and from the brain file that it may name."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from functools import partial
from typing import Any

from volition.errors import DefinitionError, FileError, KeyPath
from volition.faults import fold
from volition.files.read import keys
from volition.files.read.inheritance import with_bases
from volition.files.read.linked_files import linked_path, parse_linked
from volition.files.read.read_brain import BrainReader, Curves
from volition.files.read.read_considerations import ConsiderationReader
from volition.files.read.reader import NameMatcher, Reader, get_any_case
from volition.model.inputs import Input
from volition.world.definition.map import Map
from volition.world.definition.offers import Chain, ChainStep, Item, Social
from volition.world.definition.parts import IDLE, NEED_NUMBERS, Activity, Agent, Effect, Need
from volition.world.definition.scenario import Scenario
from volition.world.definition.time_of_day import Clock


def read_scenario(reader: Reader, curves: Curves) -> Scenario | None:
    """Return the scenario, or None if it cannot be built. Its faults are recorded in `reader`."""

    def stray_key_hint(key: str) -> str | None:
        return " In a scenario, it belongs under 'brain'." if key in keys.BRAIN else None

    fields = reader.section((), reader.document.data, keys.SCENARIO, stray_key_hint)
    need_fields = {
        name: reader.section(at, each, keys.NEED)
        for name, at, each in reader.named(("needs",), fields.get("needs"))
    }
    urgencies = {name: each.pop("urgency") for name, each in need_fields.items() if "urgency" in each}
    effects = {name: each.pop("effects", None) for name, each in need_fields.items()}
    needs = {name: reader.build(("needs", name), Need, each) or Need() for name, each in need_fields.items()}
    supplied = {name: Input(*need.range) for name, need in needs.items() if not name.startswith("$")}

    source = _brain_source(reader, fields.get("brain"))
    if source is None or "needs" not in fields:
        return None
    brain = BrainReader(*source, curves, supplied)
    # An urgency is in the scenario's file even when the brain is not.
    urgency_reader = ConsiderationReader(
        reader, curves, brain.inputs, brain.match_input, brain.match_param, {}
    )
    for name, need in needs.items():
        changes: dict[str, Any] = {key: brain.match_param(getattr(need, key)) for key in NEED_NUMBERS}
        if name in urgencies:
            changes["urgency"] = urgency_reader.one(("needs", name, "urgency"), urgencies[name])
        listed = reader.listed(("needs", name, "effects"), effects[name])
        changes["effects"] = [_effect(reader, brain, at, each) for at, each in listed]
        needs[name] = dataclasses.replace(need, **changes)

    fields |= _ScenarioTableReader(reader, brain, needs, fields).read() | {
        "needs": needs,
        "brain": brain.brain(),
    }
    offers = [*fields.get("items", {}).values(), *fields.get("chains", {}).values()]
    advertised = [*(each.action for each in offers if each.action), *fields.get("socials", ())]
    _explain_unlisted_actions(brain.reader, advertised)
    if "goals" in fields:
        fields["goals"] = brain.goals(reader, ("goals",), fields["goals"], [*advertised, IDLE])
    try:
        return Scenario(**fields)
    except DefinitionError as error:
        faulty = {fault.path[:2] for fault in reader.faults if fault.path[2:3] == ("at",)}
        for path, message, _, _ in error.faults:
            if path[0] == "brain":
                brain.reader.fault((*brain.path, *path[1:]), message)
            elif path not in faulty:  # An agent whose `at` was refused is not also told that it has none.
                reader.fault(path, message)
        return None


def _effect(reader: Reader, brain: BrainReader, path: KeyPath, raw: object) -> Effect:
    """Read one effect. If it has faults, record them and return a stand-in."""
    fields = reader.section(path, raw, keys.EFFECT)
    fields["when"] = brain.requires(reader, (*path, "when"), fields.get("when"))
    fields["rate"] = brain.match_param(fields.get("rate", 0.0))
    return reader.build(path, Effect, fields, required=["rate"]) or Effect(rate=0.0)


def _explain_unlisted_actions(reader: Reader, advertised: list[str]) -> None:
    """Reword the brain's faults for inputs such as `$since.eat`, where only an advertisement brings `eat`."""
    for i, fault in enumerate(reader.faults):
        for name in advertised:
            if fault.message.startswith(f"there is no action or tag named {name!r}."):
                fix = f"Add '{name}: {{}}' to its actions."
                message = (
                    f"{name!r} is advertised, but a brain remembers only the actions that it lists. {fix}"
                )
                reader.faults[i] = fault._replace(message=message)


class _ScenarioTableReader:
    """Reads the tables whose entries name needs, params, actions and items."""

    def __init__(
        self, reader: Reader, brain: BrainReader, needs: Mapping[str, Need], fields: Mapping[str, Any]
    ) -> None:
        self._reader = reader
        self._fields = fields
        self._brain = brain
        self._key_matchers = dict.fromkeys(("rates", "gives", "advertises", "start"), NameMatcher(needs))
        self._key_matchers["params"] = brain.match_param
        tables = [fields[key] for key in ("items", "chains") if isinstance(fields.get(key), dict)]
        # An action that only items name is declared by the first to do so.
        named = [get_any_case(raw, "action") for table in tables for raw in table.values()]
        spelled = {fold(action): action for action in reversed(named) if isinstance(action, str)}
        for action in brain.actions:
            spelled.pop(fold(action), None)
        self._value_matchers = {
            "liking": brain.match_param,
            "action": NameMatcher([*brain.actions, *spelled.values()]),
            "use": NameMatcher(name for table in tables for name in table),
        }

    def read(self) -> dict[str, Any]:
        reader = self._reader
        found: dict[str, Any] = {}
        kinds = {"activities": Activity, "items": Item, "chains": Chain, "socials": Social, "agents": Agent}
        for key, kind in kinds.items():
            if key in self._fields:
                parts = {
                    name: self._part(at, raw, kind)
                    for name, at, raw in reader.named((key,), self._fields[key])
                }
                found[key] = {name: part for name, part in parts.items() if part is not None}
        for key in {"activities", "socials"} & found.keys():
            found[key] = reader.match_keys((key,), found[key], NameMatcher(self._brain.actions))
        if self._fields.get("map") is not None:
            found["map"] = self._part(("map",), self._fields["map"], Map)
        if "clock" in self._fields:
            raw = self._fields["clock"]
            found["clock"] = None if raw is None else self._part(("clock",), raw, Clock)
        return found

    def _part(self, path: KeyPath, raw: object, kind: type[Any]) -> Any:
        reader = self._reader
        section = keys.SECTIONS[kind.__name__.lower()]
        own = reader.section(path, raw, section)
        for key, value in own.items():
            if key in self._key_matchers:
                own[key] = reader.match_keys((*path, key), value, self._key_matchers[key])
            elif key in self._value_matchers:
                own[key] = self._value_matchers[key](value)
        if "requires" in own:
            own["requires"] = self._brain.requires(reader, (*path, "requires"), own["requires"])
        if "steps" in own:
            listed = reader.listed((*path, "steps"), own["steps"])
            steps = [
                self._part(at, {"use": each} if isinstance(each, str) else each, ChainStep)
                for at, each in listed
            ]
            own["steps"] = [step for step in steps if step is not None]
        required = [key for key, declared in section.items() if declared.required]
        return reader.build(path, partial(_item, raw) if kind is Item else kind, own, required)


def _item(raw: object, **fields: Any) -> Item:
    """Build an item. Drop a key if one that it needs was refused, so that one slip is one fault."""
    for key, needed in (("restocks", "stock"), ("rates", "takes")):
        if needed not in fields and get_any_case(raw, needed) is not None:
            fields.pop(key, None)
    return Item(**fields)


def _brain_source(reader: Reader, raw: object) -> tuple[Reader, KeyPath, object] | None:
    """Return the reader, the path and the data of the inline or named brain. None after a fault."""
    if not isinstance(raw, str):
        return reader, ("brain",), raw
    try:
        path = linked_path(reader.document.file, raw)
        document = with_bases(parse_linked(reader.document, ("brain",), path))
    except FileError as error:
        reader.faults += error.faults
        return None
    return Reader(document, reader.faults), (), document.data
