"""Find each AnimationCurve in a Unity text asset, prefab or scene."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from volition.errors import FileError
from volition.files.engine_curves.engine_curve import (
    DEFAULT_WEIGHT,
    MAX_FLOAT32,
    CurveNames,
    EngineCurve,
    EngineKey,
    FoundCurves,
)
from volition.files.syntax.parse_yaml import yaml_parser

_HEADER = re.compile(r"^---(?: +!u!(\d+) +&(-?\d+))?.*", re.MULTILINE)
_OVERRIDE = re.compile(r"propertyPath: +['\"]?(\S+)\.m_Curve\.Array")
_CURVE = re.compile(r"m_Curve['\"]? *:")
_PARTICLE_SYSTEM = "198"
_TRANSFORMS = ("4", "224")  # Transform and RectTransform.
_WEIGHTED_IN, _WEIGHTED_OUT = 1, 2
_REPEATING_WRAP_MODES = (0, 1)  # Ping-pong and loop. 2 is clamp.
_REPEAT_NOTE = "Unity repeats it beyond its end keys. Here it is flat there."
_TRUNCATED_NOTE = "It lacks the fields that follow the keys, so the file may be cut short."


class _UnityObject(NamedTuple):
    """One of the file's YAML documents. A scene has thousands, so only those that matter are parsed."""

    file: str
    kind: str | None
    ident: str | None
    line: int
    text: str

    def line_of(self, node: Any) -> int:
        return self.line + int(node.start_mark.line)

    def reference(self, field: str) -> str:
        """Return the id of the object that a field refers to, or an empty string."""
        found = re.search(rf"^  {field}: +{{fileID: +(-?\d+)", self.text, re.MULTILINE)
        return found[1] if found else ""

    def parse(self) -> dict[str, Any]:
        """Return its fields as YAML nodes. Raises `FileError` if it is not valid YAML."""
        try:
            with yaml_parser() as yaml:
                top = _fields(yaml.compose(self.text))
        except (YAMLError, RecursionError, AssertionError, ValueError, OverflowError) as error:
            mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
            message = f"this is not valid YAML{f': {problem}' if problem else ''}. Save it again from Unity."
            raise FileError.at(self.file, message, self.line + (mark.line if mark else 0)) from error
        return _fields(next(iter(top.values()))) if len(top) == 1 and not _is_curve(top) else top


class _Hierarchy:
    """The game objects of a scene or a prefab, and their parents."""

    def __init__(self, objects: dict[str | None, _UnityObject]) -> None:
        self._objects = objects
        owners = {
            each.ident: each.reference("m_GameObject")
            for each in objects.values()
            if each.kind in _TRANSFORMS
        }
        self._parents = {
            owner: owners.get(objects[ident].reference("m_Father")) for ident, owner in owners.items()
        }
        self._names: dict[str, str] = {}

    def path_above(self, game_object: str) -> str:
        """Return the names of a game object's ancestors from the root down, each followed by a slash."""
        ancestors: dict[str, str] = {}
        parent = self._parents.get(game_object)
        while parent and parent in self._objects and parent not in ancestors:
            ancestors[parent] = self._name(parent)
            parent = self._parents.get(parent)
        return "".join(f"{name}/" for name in reversed(ancestors.values()) if name)

    def _name(self, game_object: str) -> str:
        if game_object not in self._names:
            try:
                self._names[game_object] = _text(self._objects[game_object].parse().get("m_Name"))
            except FileError:  # It holds no curve, so its faults must not stop the import.
                self._names[game_object] = ""
        return self._names[game_object]


def is_unity(text: str) -> bool:
    return "tag:unity3d.com" in text[:512] or "--- !u!" in text or _CURVE.search(text) is not None


def read_unity(file: str, text: str) -> FoundCurves:
    """Return the curves in a file's text. Raises `FileError` if one is malformed."""
    listed = list(_objects(file, text))
    found = FoundCurves([], [])
    objects = {each.ident: each for each in listed}
    hierarchy = _Hierarchy(objects)
    with_curves = [each for each in listed if _CURVE.search(each.text)]
    for each in with_curves:
        if each.kind != _PARTICLE_SYSTEM:
            fields = each.parse()
            owner = _name(fields, objects) or Path(file).stem
            above = hierarchy.path_above(each.reference("m_GameObject"))
            for name, positional, curve in _curves(owner, fields):
                found.curves.extend(_engine_curves(each, CurveNames(name, above + name, positional), curve))
    if any(each.kind == _PARTICLE_SYSTEM for each in with_curves):
        found.skipped.append("The curves of particle systems are left out.")
    for name in dict.fromkeys(_OVERRIDE.findall(text)):
        found.skipped.append(
            f"A prefab instance overrides keys of {name!r}, and the rest of that curve is in the prefab. "
            "Apply the overrides or unpack the instance, and import it then."
        )
    return found


def _objects(file: str, text: str) -> Iterator[_UnityObject]:
    headers = list(_HEADER.finditer(text))
    line = 1
    counted = 0
    if not headers:
        yield _UnityObject(file, None, None, 1, text)
    for header, end in zip(headers, [*(each.start() for each in headers[1:]), len(text)], strict=False):
        line += text.count("\n", counted, header.start())
        counted = header.start()
        yield _UnityObject(file, header[1], header[2], line, text[header.end() : end])


def _name(fields: dict[str, Any], objects: dict[str | None, _UnityObject]) -> str:
    """Return an asset's own name, or that of a component's game object."""
    holder = objects.get(_text(_fields(fields.get("m_GameObject")).get("fileID")))
    return _text(fields.get("m_Name")) or (_text(holder.parse().get("m_Name")) if holder else "")


def _curves(owner: str, fields: dict[str, Any]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Yield each curve's name, its path of fields and indexes, and its fields, in file order.

    The name is the path, except that an entry of a list goes by its `m_Name`, as a preset does.
    """
    todo: list[tuple[str, str, Any]] = [(owner, owner, fields)]
    seen: set[int] = set()  # An alias could lead in circles.
    while todo:
        name, path, node = todo.pop()
        if id(node) in seen:
            continue
        seen.add(id(node))
        parts = node if isinstance(node, dict) else _fields(node)
        if _is_curve(parts):
            yield name if name == path else name.removesuffix(".m_Curve"), path, parts
        elif isinstance(node, SequenceNode):
            for i, each in reversed(list(enumerate(node.value))):
                label = _text(_fields(each).get("m_Name"))
                entry_name = f"{name.removesuffix('.m_Presets')}.{label}" if label else f"{name}[{i}]"
                todo.append((entry_name, f"{path}[{i}]", each))
        else:
            todo += reversed([(f"{name}.{key}", f"{path}.{key}", each) for key, each in parts.items()])


def _is_curve(fields: dict[str, Any]) -> bool:
    """Whether these are an AnimationCurve's fields. A script's own field may be named `m_Curve` too."""
    return "m_Curve" in fields and (isinstance(fields["m_Curve"], SequenceNode) or "m_PreInfinity" in fields)


def _engine_curves(source: _UnityObject, names: CurveNames, curve: dict[str, Any]) -> Iterator[EngineCurve]:
    """Yield one curve, or one for each axis when its values are vectors, as in an animation clip."""
    listed = curve["m_Curve"]
    nodes = listed.value if isinstance(listed, SequenceNode) else []
    axes = list(_fields(_fields(nodes[0]).get("value"))) if nodes else []
    for axis in axes or [""]:
        keys = [_key(source, node, axis) for node in nodes]
        wraps = [
            _text(curve.get(side)) in map(str, _REPEATING_WRAP_MODES)
            for side in ("m_PreInfinity", "m_PostInfinity")
        ]
        repeats = len(keys) > 1 and ((wraps[0] and keys[0].x > 0) or (wraps[1] and keys[-1].x < 1))
        notes = []
        if repeats:
            notes.append(_REPEAT_NOTE)
        if "serializedVersion" in curve and "m_PostInfinity" not in curve:
            notes.append(_TRUNCATED_NOTE)
        yield EngineCurve(
            names.suffixed(f".{axis}") if axis else names, source.line_of(listed), keys, tuple(notes)
        )


def _key(source: _UnityObject, node: Any, axis: str) -> EngineKey:
    fields = _fields(node)

    def number(name: str) -> float:
        if (given := fields.get(name)) is None:
            message = f"this key has no {name!r}. Is the file cut short? Save it again from Unity."
            raise FileError.at(source.file, message, source.line_of(node))
        written = _text(_fields(given).get(axis, given))
        try:
            value = float(written)
        except ValueError:
            value = math.nan
        if not (abs(value) <= MAX_FLOAT32 or (math.isinf(value) and name.endswith("Slope"))):
            message = f"{name} must be a number such as 0.5, not {written!r}."
            raise FileError.at(source.file, message, source.line_of(given))
        return value

    mode = int(number("weightedMode")) if "weightedMode" in fields else 0
    weights = (
        min(max(number(name), 0.0), 1.0) if mode & bit else DEFAULT_WEIGHT
        for name, bit in (("inWeight", _WEIGHTED_IN), ("outWeight", _WEIGHTED_OUT))
    )
    return EngineKey(number("time"), number("value"), number("inSlope"), number("outSlope"), *weights)


def _fields(node: Any) -> dict[str, Any]:
    return {_text(key): value for key, value in node.value} if isinstance(node, MappingNode) else {}


def _text(node: Any) -> str:
    return str(node.value) if isinstance(node, ScalarNode) else ""
