"""`save`: a brain or a scenario to a file, with every default left out."""

from __future__ import annotations

import dataclasses
import io
import json
import os
import re
from collections.abc import Mapping
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from volition.decide.brain import Brain
from volition.errors import FileError, UsageError
from volition.files import keys
from volition.files.disk import write_atomically
from volition.files.parsing import is_json
from volition.files.read_brain import curves_by_name
from volition.files.worlds import world_text
from volition.formulas.curve import Curve
from volition.model.actions import Action, Require
from volition.model.considerations import Consider, Consideration, Function, Group, Piece
from volition.model.inputs import Input
from volition.world.offers import ChainStep
from volition.world.scenario import Scenario
from volition.world.world import World

_LONGEST_INLINE = 100


def save(definition: Brain | Scenario | World, path: str | os.PathLike[str]) -> None:
    """Write a brain or a scenario, as JSON when the path ends in `.json` and as YAML otherwise.

    A running world is always JSON, and `load_world` reads it.

    The file is replaced whole or not at all. Comments in an earlier version of it are not kept.
    """
    if not isinstance(definition, (Brain, Scenario, World)):
        raise UsageError(
            f"save takes a Brain, a Scenario or a World, and then a path, not a {type(definition).__name__}."
        )
    try:
        if isinstance(definition, World):
            text = world_text(definition, to_data(definition.scenario))
        elif is_json(path):
            text = json.dumps(to_data(definition), indent=2, ensure_ascii=False) + "\n"
        else:
            text = _yaml(to_data(definition))
    except UsageError as error:
        raise FileError.at(path, f"cannot be written: {error}") from error
    write_atomically(path, text)


def to_data(definition: Brain | Scenario) -> dict[str, Any]:
    """What the file holds, as plain data."""
    body = _brain(definition) if isinstance(definition, Brain) else _scenario(definition)
    return {"volition": keys.FORMAT_VERSION, **body}


def _scenario(scenario: Scenario) -> dict[str, Any]:
    data = _section(scenario, keys.SCENARIO, skip="brain") | {"agents": _plain(scenario.agents)}
    brain = _brain(scenario.brain)
    implied = {name: Input(*need.range) for name, need in scenario.needs.items()}
    written = [name for name, each in scenario.brain.inputs.items() if implied.get(name) != each]
    if list(dict.fromkeys([*written, *implied])) == list(scenario.brain.inputs):
        brain["inputs"] = {name: brain["inputs"][name] for name in written}
    return data | {"brain": {key: value for key, value in brain.items() if value != {}}}


def _brain(brain: Brain) -> dict[str, Any]:
    return _section(brain, keys.BRAIN)


def _section(part: Any, section: keys.Section, skip: str = "") -> dict[str, Any]:
    """The keys of a section whose values differ from the defaults."""
    defaults = {field.name: field.default for field in dataclasses.fields(part)}
    data = {}
    for key, declared in section.items():
        name = "from_" if key == "from" else key
        if name in defaults and key != skip and (value := getattr(part, name)) != defaults[name]:
            plain, empty_is_default = _plain(value), defaults[name] is not None
            if declared.required or not (
                plain == declared.default or (empty_is_default and plain in ({}, []))
            ):
                data[key] = plain
    return data


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 1e15 else value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, (Consider, Group, Function)):
        return _consideration(value)
    if isinstance(value, Piece):
        return ({} if value.until is None else {"until": _plain(value.until)}) | _consideration(
            value.consideration
        )
    if isinstance(value, Input):
        return {"range": _plain((value.low, value.high)), **_section(value, keys.INPUT)}
    if isinstance(value, Require) and value == Require(value.input):
        return str(value.input)
    if isinstance(value, ChainStep) and value == ChainStep(value.use):
        return str(value.use)
    if isinstance(value, Action):
        data = _section(value, keys.ACTION)
        return dict(sorted(data.items(), key=lambda entry: entry[0] in keys.GROUP))
    if dataclasses.is_dataclass(value):
        return _section(value, keys.SECTIONS[type(value).__name__.lower()])
    if isinstance(value, Mapping):
        return {str(name): _plain(each) for name, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, (tuple, list)) else value


def _consideration(part: Consideration) -> dict[str, Any]:
    if isinstance(part, Function):
        raise UsageError(
            f"the function {part.name!r} is Python code, and a file holds only data. Use a reader."
        )
    if isinstance(part, Group):
        return _section(part, keys.GROUP) | {"consider": _plain(part.consider)}
    data = _section(part, keys.CONSIDER, skip="curve")
    kind, numbers = type(part.curve), _plain(part.curve._changed())
    if kind.name != keys.CONSIDER["curve"].default:
        data["curve"] = kind.name
    if not kind._is_built_in():
        curves_by_name([kind])  # It may not take a built-in curve's name.
        if other := [key for key in numbers if key not in kind.parameters()]:
            raise UsageError(
                f"{kind.__name__}.{other[0]} is not a number, and a file holds only a curve's numbers."
            )
        if own := {key: numbers.pop(key) for key in list(numbers) if key not in Curve.parameters()}:
            data["with"] = own
    return {**data, **numbers}


def _yaml(data: dict[str, Any]) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width = 1 << 20
    yaml.dump(_styled(data, 0), text)
    return text.getvalue()


def _styled(value: Any, depth: int) -> Any:
    """Small parts go on one line, as a person would write them."""
    node: CommentedMap | CommentedSeq
    if isinstance(value, dict):
        node = CommentedMap({_styled(key, depth): _styled(each, depth + 1) for key, each in value.items()})
        table = depth < 2 or (any(isinstance(each, dict) for each in value.values()) and len(str(value)) > 60)
        inline = not table and not {"consider", "pieces", "actions"} & value.keys()
    elif isinstance(value, list):
        node = CommentedSeq(_styled(each, depth + 1) for each in value)
        inline = not any(isinstance(each, dict) for each in value)
    elif isinstance(value, str) and not re.fullmatch(r"\w+([ .-]\w+)*", value):
        return DoubleQuotedScalarString(value)  # Left to itself, the emitter misses a few that need it.
    else:
        return value
    if inline and len(str(value)) <= _LONGEST_INLINE * 2:
        node.fa.set_flow_style()
    return node
