"""Build `Goals` from a document."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from volition.errors import KeyPath
from volition.files.read import keys
from volition.files.read.reader import NameMatcher, Reader
from volition.files.syntax.scalars import parse_input_value
from volition.model.example import Example, ExampleStep
from volition.model.goals import Goals
from volition.model.inputs import Input

_match_id = NameMatcher(["id"])


class ExampleNames(NamedTuple):
    """The names of the brain that goals refer to."""

    inputs: Mapping[str, Input]
    value: NameMatcher
    """It knows the inputs, the params and the lists of targets."""
    action: NameMatcher
    action_or_tag: NameMatcher


def read_goals(reader: Reader, path: KeyPath, raw: object, names: ExampleNames) -> Goals:
    """Return the goals, and record faults."""
    fields = reader.section(path, raw, keys.GOALS)
    for key, matcher in (("above", names.value), ("share", names.action)):
        if key in fields:
            fields[key] = reader.match_keys((*path, key), fields[key], matcher)
    examples = [
        _read_example(reader, at, each, names)
        for at, each in reader.listed((*path, "examples"), fields.get("examples"))
    ]
    # After a fault they are left out, since the rest would be checked under the wrong numbers.
    fields["examples"] = () if None in examples else examples
    return reader.build(path, Goals, fields) or Goals()


def _read_example(reader: Reader, path: KeyPath, raw: object, names: ExampleNames) -> Example | None:
    def read_fields(at: KeyPath, written: object, section: keys.Section) -> dict[str, Any]:
        fields = reader.section(at, written, section, _misplaced_key_hint)
        fields |= {key: names.action(fields[key]) for key in ("choose", "avoid") if key in fields}
        if "when" in fields:
            fields["when"] = _read_context(reader, (*at, "when"), fields["when"], names)
        if "team" in fields:
            fields["team"] = _read_team(reader, (*at, "team"), fields["team"], names)
        return fields

    own = read_fields(path, raw, keys.EXAMPLE)
    if "steps" in own:
        faults_before = len(reader.faults)
        own["steps"] = [
            reader.build(at, ExampleStep, read_fields(at, each, keys.EXAMPLE_STEP))
            for at, each in reader.listed((*path, "steps"), own["steps"])
        ]
        if None in own["steps"] or len(reader.faults) > faults_before:
            return None  # Each step rests on those before it, so one fault would cause more.
    return reader.build(path, Example, own, required=["steps"] if "steps" in own else own.keys() & {"when"})


def _misplaced_key_hint(key: str) -> str | None:
    if key in keys.EXAMPLE_STEP:
        return " It belongs in one of the example's 'steps'."
    return " It belongs to the example, beside 'steps'." if key == "name" else None


def _read_team(reader: Reader, path: KeyPath, raw: object, names: ExampleNames) -> list[dict[str, str]]:
    mates = []
    for at, each in reader.listed(path, raw):
        if isinstance(each, str):
            reader.fault(at, f"say what this team-mate runs as '{{action: {each}}}'.")
        elif "action" in (mate := reader.section(at, each, keys.TEAM_MATE)):
            mates.append(mate | {"action": names.action_or_tag(mate["action"])})
    return mates


def _read_context(reader: Reader, path: KeyPath, raw: object, names: ExampleNames) -> dict[str, Any]:
    """Return the values of an example's `when`, or of one target in it."""
    found: dict[str, Any] = {}
    of_target = isinstance(path[-1], int)
    for written, at, value in reader.named(path, raw):
        name = names.value(_match_id(written) if of_target else written)
        if name in found:
            reader.fault(at, f"{name!r} is here twice, in different letter case. Remove one.")
        if isinstance(value, (list, dict)) and not of_target:
            found[name] = [_read_context(reader, *each, names) for each in reader.listed(at, value)]
        elif name == "id" and of_target and isinstance(value, str):
            found[name] = value
        elif isinstance(value, str) and name in names.inputs and (listed := names.inputs[name].one_of):
            found[name] = NameMatcher(listed)(value)
        else:
            try:
                found[name] = parse_input_value(value)
            except ValueError as error:
                if name in names.inputs or not isinstance(value, str):
                    reader.fault(at, str(error))
                else:  # The name may be a slip for a `one_of`, which the brain's own check will tell.
                    found[name] = value
    return found
