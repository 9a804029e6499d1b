"""Convert a brain or a scenario to plain data in the file format, with every default left out."""

from __future__ import annotations

import copy
import dataclasses
import json
from collections.abc import Collection, Mapping
from typing import Any

from volition.errors import UsageError
from volition.files.read import keys
from volition.files.read.read_brain import curves_by_name
from volition.formulas.curve import Curve, changed_fields, is_built_in
from volition.mind.brain_and_mind import Brain
from volition.model.actions import Action
from volition.model.considerations import Consider, Consideration, Function, Group, Piece, Use
from volition.model.inputs import Input, inherits_range
from volition.model.preconditions import Require, is_flag
from volition.world.definition.offers import ChainStep
from volition.world.definition.scenario import Scenario


def to_data(definition: Brain | Scenario, inputs: Collection[str] = ()) -> dict[str, Any]:
    """Return what the definition's file holds. Raises `UsageError` if a file cannot hold it.

    An input that a scenario's need implies is left out, unless it is among `inputs`.
    """
    body = (
        _section(definition, keys.BRAIN) if isinstance(definition, Brain) else _scenario(definition, inputs)
    )
    return {"volition": keys.FORMAT_VERSION, **body}


def part_to_data(part: object) -> Any:
    """Return one input, param, consideration or action as a file holds it."""
    return _plain(part)


def define_the_same(one: Brain | Scenario, other: Brain | Scenario) -> bool:
    """Return whether two definitions are equal, and so are the types in their actions' `data`.

    To `==`, the values 1, 1.0 and True are all the same.
    """

    def data_of(definition: Brain | Scenario) -> str:
        brain = definition.brain if isinstance(definition, Scenario) else definition
        return json.dumps({name: each.data for name, each in brain.actions.items()}, sort_keys=True)

    return one == other and data_of(one) == data_of(other)


def _scenario(scenario: Scenario, inputs: Collection[str]) -> dict[str, Any]:
    data = _section(scenario, keys.SCENARIO, skip="brain") | {"agents": _plain(scenario.agents)}
    brain = _section(scenario.brain, keys.BRAIN)
    implied = {name: Input(*need.range) for name, need in scenario.needs.items()}
    written = [
        name for name, each in scenario.brain.inputs.items() if name in inputs or implied.get(name) != each
    ]
    if list(dict.fromkeys([*written, *implied])) == list(scenario.brain.inputs):
        brain["inputs"] = {name: brain["inputs"][name] for name in written}
    return data | {"brain": {key: value for key, value in brain.items() if value != {}}}


def _section(part: Any, section: keys.Section, skip: str = "") -> dict[str, Any]:
    """Return the keys of a section whose values in `part` differ from the defaults."""
    defaults = {field.name: field.default for field in dataclasses.fields(part)}
    data = {}
    for key, declared in section.items():
        name = keys.field_name(key)
        if name not in defaults or key == skip or getattr(part, name) == defaults[name]:
            continue
        plain = copy.deepcopy(part.data) if key == "data" else _plain(getattr(part, name))
        empty_is_default = defaults[name] is not None and not isinstance(defaults[name], Consider)
        is_default = plain == declared.default or (empty_is_default and plain in ({}, []))
        if declared.required or not is_default:
            data[key] = plain
    return data


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 1e15 else value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, (Consider, Group, Function, Use)):
        return consideration_to_data(value)
    if isinstance(value, Piece):
        until = {} if value.until is None else {"until": _plain(value.until)}
        return until | consideration_to_data(value.consideration)
    if isinstance(value, Input) and value.type is None and value.one_of is None and not inherits_range(value):
        return {"range": _plain((value.low, value.high)), **_section(value, keys.INPUT)}
    if isinstance(value, Require) and is_flag(value):
        return str(value.input)
    if isinstance(value, ChainStep) and value == ChainStep(value.use):
        return str(value.use)
    if isinstance(value, Action):
        data = _section(value, keys.ACTION)
        return dict(sorted(data.items(), key=lambda entry: entry[0] in keys.GROUP))  # Considerations last.
    if dataclasses.is_dataclass(value):
        return _section(value, keys.SECTIONS[type(value).__name__.lower()])
    if isinstance(value, Mapping):
        return {str(name): _plain(each) for name, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, (tuple, list)) else value


def consideration_to_data(part: Consideration) -> dict[str, Any]:
    """Return a consideration as a file holds it. Raises `UsageError` if a file cannot hold it."""
    if isinstance(part, Function):
        raise UsageError(
            f"the function {part.name!r} is Python code, and a file holds only data. Use a reader."
        )
    if isinstance(part, Use):
        return _use(part)
    if isinstance(part, Group):
        data = _section(part, keys.CURVED_GROUP, skip="curve")
        data.pop("consider", None)
        if part.curve is not None:
            data |= {"curve": part.curve.name, **_curve_numbers(type(part.curve), changed_fields(part.curve))}
        return data | {"consider": _plain(part.consider)}
    data = _section(part, keys.CONSIDER, skip="curve")
    if part.curve.name != keys.CONSIDER["curve"].default:
        data["curve"] = part.curve.name
    return data | _curve_numbers(type(part.curve), changed_fields(part.curve))


def _use(use: Use) -> dict[str, Any]:
    changes = dict(use.changes)
    kind = changes.pop("curve", None)
    own = {key: _plain(changes.pop(key)) for key in {**keys.CONSIDER, **keys.GROUP} if key in changes}
    if None in own.values():
        raise UsageError(f"a use of {use.use!r} sets a key to None, and a file can only replace keys.")
    if kind is not None:
        return {"use": use.use, **own, "curve": kind.name, **_curve_numbers(kind, changes)}
    return {"use": use.use, **own, **_plain(changes)}


def _curve_numbers(kind: type[Curve], fields: Mapping[str, Any]) -> dict[str, Any]:
    """Return some fields of a curve as a file holds them. Those of a user's own curve go under `with`."""
    numbers: dict[str, Any] = _plain(fields)
    if is_built_in(kind):
        return numbers
    curves_by_name([kind])  # Raises if it has a built-in curve's name.
    if other := [key for key in numbers if key not in kind.parameters()]:
        raise UsageError(
            f"{kind.__name__}.{other[0]} is not a number, and a file holds only a curve's numbers."
        )
    own = {key: numbers.pop(key) for key in list(numbers) if key not in Curve.parameters()}
    return {"with": own, **numbers} if own else numbers
