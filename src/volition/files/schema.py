"""The JSON Schema of brain and scenario files, for completion and checking in editors."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from volition.files.read import keys
from volition.files.read.inheritance import TABLES
from volition.files.read.read_brain import curves_by_name
from volition.files.read.reader import type_adapter
from volition.formulas.curve import Curve, curve_summary, is_built_in
from volition.model.inputs import INPUT_TYPES

SCHEMA_TITLE = "A Volition brain or scenario"


def json_schema(curves: Iterable[type[Curve]] = ()) -> dict[str, Any]:
    """Return the schema, with any curves of your own. It has the standard spellings; `load` accepts more."""
    known = curves_by_name(curves)
    sections = {name: _object(section) for name, section in keys.SECTIONS.items()}
    by_curve = []
    for name, kind in known.items():
        for own in (keys.CONSIDER, keys.CURVED_GROUP):
            section = _object({**own, **keys.curve_keys(kind), **keys.PIECE})
            section["properties"]["curve"] |= {"const": name, "description": curve_summary(kind)}
            if name != keys.CONSIDER["curve"].default:
                section["required"] = ["curve", *section.get("required", [])]
            by_curve.append(section)
        if not is_built_in(kind):
            sections[f"with_{name}"] = _object(keys.own_keys(kind))
    sections["consideration"] = {
        "anyOf": [*by_curve, _object({**keys.use_keys(known.values()), **keys.PIECE})]
    }
    kinds = [{"required": [key]} for key in ("input", "not", "any", "all")]
    sections["require"] |= {"type": "object", "oneOf": kinds}
    sections["brain_or_path"] = {"anyOf": [_ref("brain"), {"type": "string"}]}
    value = {"type": ["number", "boolean", "string", "null"]}
    target = {"type": "object", "properties": {"id": {}}, "additionalProperties": value}
    values = {"anyOf": [value, {"type": "array", "items": target}]}
    sections["values"] = {"type": "object", "additionalProperties": values}
    sections["example"] |= {"type": "object", "oneOf": [{"required": ["when"]}, {"required": ["steps"]}]}
    shorthands = {
        "input": {
            "anyOf": [type_adapter(keys.INPUT["range"].type).json_schema(), {"enum": list(INPUT_TYPES)}]
        },
        "param": {"type": "number"},
        "require": {"type": "string"},
        "chainstep": {"type": "string"},
    }
    for name, short in shorthands.items():
        sections[name] = {"anyOf": [sections[name], short]}
    sections["brain"] = _brain_that_may_extend(sections)
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": SCHEMA_TITLE,
        "if": {"anyOf": [{"required": ["needs"]}, {"required": ["brain"]}]},
        "then": _ref("scenario"),
        "else": _ref("brain"),
        "definitions": sections,
    }


def _brain_that_may_extend(sections: dict[str, Any]) -> dict[str, Any]:
    """Return the schema of a brain that, with `extends`, may hold parts of entries, and `null`s."""
    whole = sections["brain"]
    derived = _partial(whole)
    for table, section in TABLES.items():
        entries = {"additionalProperties": _or_null(_partial(sections[section]))}
        derived["properties"][table] = whole["properties"][table] | entries
    derived["properties"]["extends"] = whole["properties"]["extends"]
    derived["additionalProperties"] = False
    return {"if": {"type": "object", "required": ["extends"]}, "then": derived, "else": whole}


def _partial(schema: dict[str, Any]) -> dict[str, Any]:
    """Return a section's schema with no key required, and with `null` allowed for any key."""
    if "anyOf" in schema:
        return schema | {"anyOf": [_partial(each) for each in schema["anyOf"]]}
    if "properties" not in schema:
        return schema
    properties = {name: _or_null(each) for name, each in schema["properties"].items()}
    # A key of the base's curve is removed beside the name of another curve, which does not declare it.
    return {"type": "object", "properties": properties, "additionalProperties": {"type": "null"}}


def _or_null(schema: dict[str, Any]) -> dict[str, Any]:
    description = {key: schema[key] for key in ("description",) if key in schema}
    return {"anyOf": [schema, {"type": "null"}], **description}


def _ref(name: str) -> dict[str, Any]:
    return {"$ref": f"#/definitions/{name}"}


def _object(section: keys.Section) -> dict[str, Any]:
    required = [name for name, key in section.items() if key.required]
    schema = {
        "type": "object" if required else ["object", "null"],
        "properties": {name: _property(key) for name, key in section.items()},
        "additionalProperties": False,
    }
    if required:
        schema["required"] = required
    return schema


def _property(key: keys.Key) -> dict[str, Any]:
    schema: dict[str, Any]
    if not isinstance(key.type, keys.Part):
        schema = type_adapter(key.type).json_schema()
    elif key.type.shape == "list":
        schema = {"type": "array", "items": _ref(key.type.section)}
    elif key.type.shape == "named":
        schema = {"type": ["object", "null"], "additionalProperties": _ref(key.type.section)}
    else:
        schema = {"allOf": [_ref(key.type.section)]}
    if key.choices:
        schema["enum"] = list(key.choices)
    if key.nullable:
        schema = {"anyOf": [schema, {"type": "null"}]}
    if declared := key.declared:
        limits = {
            "minimum": declared.at_least,
            "exclusiveMinimum": declared.above,
            "maximum": declared.at_most,
        }
        schema |= {word: limit for word, limit in limits.items() if limit is not None}
    schema["description"] = key.help
    if key.default is not None:
        schema["default"] = key.default
    return schema
