"""Build `Goals` from a document."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from volition.errors import KeyPath
from volition.files.read import keys
from volition.files.read.reader import NameMatcher, Reader
from volition.files.syntax.scalars import parse_input_value
from volition.model.goals import Example, Goals

_NOT_BY_CASE = NameMatcher(["id"])


def read_goals(
    reader: Reader, path: KeyPath, raw: object, value_named: NameMatcher, action_named: NameMatcher
) -> Goals:
    """`value_named` knows the inputs, the params and the lists of targets."""
    fields = reader.section(path, raw, keys.GOALS)
    for key, spellings in (("above", value_named), ("share", action_named)):
        if key in fields:
            fields[key] = reader.respelled((*path, key), fields[key], spellings)
    examples = []
    for at, each in reader.listed((*path, "examples"), fields.get("examples")):
        own = reader.section(at, each, keys.EXAMPLE)
        own |= {key: action_named(own[key]) for key in ("choose", "avoid") if key in own}
        if "when" in own:
            own["when"] = _values(reader, (*at, "when"), own["when"], value_named)
        examples.append(reader.build(at, Example, own, needs=["when"]))
    # After a fault they are left out, since the rest would be checked under the wrong numbers.
    fields["examples"] = () if None in examples else examples
    return reader.build(path, Goals, fields) or Goals()


def _values(reader: Reader, path: KeyPath, raw: object, named: Callable[[str], str]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    of_target = isinstance(path[-1], int)
    for written, at, value in reader.named(path, raw):
        name = named(_NOT_BY_CASE(written) if of_target else written)
        if name in found:
            reader.fault(at, f"{name!r} is here twice, in different letter case. Remove one.")
        if isinstance(value, (list, dict)) and not of_target:
            found[name] = [_values(reader, *each, named) for each in reader.listed(at, value)]
        elif name == "id" and of_target and isinstance(value, str):
            found[name] = value
        else:
            try:
                found[name] = parse_input_value(value)
            except ValueError as error:
                reader.fault(at, str(error))
    return found
