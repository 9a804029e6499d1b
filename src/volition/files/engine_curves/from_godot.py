"""Find each Curve in a text resource or scene of Godot 3 or 4."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path, PurePosixPath

from volition.errors import FileError
from volition.files.engine_curves.engine_curve import (
    MAX_FLOAT32,
    CurveNames,
    EngineCurve,
    EngineKey,
    FoundCurves,
    round_digits,
)

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_TOKEN = re.compile(rf'{_STRING}|;[^\n]*|[\[\](){{}}\n"]', re.DOTALL)
_START = re.compile(r"^[ \t]*\[\s*(gd_resource|gd_scene|sub_resource)\b", re.MULTILINE)
_ATTRIBUTE = re.compile(rf"(\w+)\s*=\s*({_STRING}|[^\s\]]+)", re.DOTALL)
_REFERENCE = re.compile(rf'{_STRING}|SubResource\(\s*"?([^\s")]+)"?\s*\)', re.DOTALL)
_NUMBER = r"\s*([-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|inf_neg|inf|nan))\s*"
_POINT = re.compile(rf"\s*Vector2\s*\({_NUMBER},{_NUMBER}\)\s*,{_NUMBER},{_NUMBER},\s*\d\s*,\s*\d\s*(?:,|$)")
_SAVE_AGAIN = "Save the file again from Godot."


@dataclass
class _GodotSection:
    tag: str
    attributes: dict[str, str]
    line: int
    properties: dict[str, tuple[str, int]] = field(default_factory=dict)
    """The text of each value, and its line."""


def is_godot(text: str) -> bool:
    return _START.search(text) is not None


def read_godot(file: str, text: str) -> FoundCurves:
    """Return the curves in a file's text. Raises `FileError` if it is malformed."""
    sections = _sections(file, text)
    stem = Path(file).stem
    names = zip(_names(sections, stem, full=False), _names(sections, stem, full=True), strict=True)
    found = FoundCurves([], [])
    main_type = None
    for section, (name, full) in zip(sections, names, strict=True):
        kind = main_type if section.tag == "resource" else section.attributes.get("type")
        if section.tag == "gd_resource":
            main_type = kind
        elif section.tag == "ext_resource" and kind == "Curve":
            path = section.attributes.get("path")
            found.skipped.append(f"It uses the curve in {path!r}. Import that file for it.")
        elif section.tag in ("resource", "sub_resource") and kind == "Curve":
            data, line = section.properties.get("_data", ("[]", section.line))
            keys = _align_jumps(_keys(file, data, line))
            found.curves.append(EngineCurve(CurveNames(name, full, name), line, keys))
    return found


def _statements(file: str, text: str) -> Iterator[tuple[str, int]]:
    """Yield each heading or property, and its line. One goes on while a string or a bracket is open."""
    text += "\n"
    start = kept = depth = 0
    line = 1
    parts = []  # The statement's text before `kept`, without its comments.
    for mark in _TOKEN.finditer(text):
        token = mark[0]
        if token == '"' or depth < 0:
            break
        if token[0] == ";":
            parts.append(text[kept : mark.start()])
            kept = mark.end()
        elif token in ("[", "(", "{"):
            depth += 1
        elif token in ("]", ")", "}"):
            depth -= 1
        elif token == "\n" and depth == 0:
            if statement := "".join([*parts, text[kept : mark.start()]]).strip():
                yield statement, line
            line += text.count("\n", start, mark.end())
            start = kept = mark.end()
            parts = []
    if start < len(text):
        raise FileError.at(file, f"the quotes or brackets from here on do not match. {_SAVE_AGAIN}", line)


def _sections(file: str, text: str) -> list[_GodotSection]:
    sections: list[_GodotSection] = []
    for statement, line in _statements(file, text):
        if heading := re.match(r"\[\s*(\w+)", statement):
            attributes = {key: _unquoted(value) for key, value in _ATTRIBUTE.findall(statement)}
            sections.append(_GodotSection(heading[1], attributes, line))
        elif sections and "=" in statement:
            key, _, value = statement.partition("=")
            sections[-1].properties[_unquoted(key.strip())] = (value.strip(), line)
        elif not statement.startswith("#"):
            raise FileError.at(file, f"this is neither a heading nor a property. {_SAVE_AGAIN}", line)
    return sections


def _names(sections: list[_GodotSection], stem: str, *, full: bool) -> list[str]:
    """Return each section's own name, or else the path of properties by which it is first reached.

    A `full` name starts at the scene's root node, and passes over the names of resources.
    Godot writes a resource before those that use it, so names pass from the end of the file to its start.
    """
    names: list[str] = []
    reached: dict[str, str] = {}
    root = next((each.attributes.get("name", stem) for each in sections if each.tag == "node"), stem)
    for section in reversed(sections):
        ident = section.attributes.get("id", "")
        own = _unquoted(section.properties.get("resource_name", ("",))[0])
        if section.tag == "sub_resource":
            name = (reached.get(ident) if full else None) or own or reached.get(ident, f"{stem}.{ident}")
        elif full and "parent" in section.attributes:
            name = str(PurePosixPath(root, section.attributes["parent"], section.attributes.get("name", "")))
        else:
            name = own or section.attributes.get("name", stem)
        names.append(name)
        for key, (value, _) in reversed(section.properties.items()):
            if "SubResource" in value:
                used = [each for each in _REFERENCE.findall(value) if each]
                for i, each in reversed(list(enumerate(used))):
                    reached[each] = f"{name}.{key}" + ("" if value.startswith("SubResource") else f"[{i}]")
    return names[::-1]


def _keys(file: str, data: str, line: int) -> list[EngineKey]:
    inside = data.removeprefix("[").removesuffix("]").strip()
    at = 0
    keys: list[EngineKey] = []
    while at < len(inside):
        if not (point := _POINT.match(inside, at)):
            message = f"point {len(keys)} is not Vector2(x, y), two tangents and two modes. {_SAVE_AGAIN}"
            raise FileError.at(file, message, line)
        keys.append(EngineKey(*(float(each.replace("inf_neg", "-inf")) for each in point.groups())))
        at = point.end()
    for i, key in enumerate(keys):
        # A linear tangent towards a point straight above is infinite, but that span has no width.
        has_span = (i > 0 and keys[i - 1].x != key.x, i + 1 < len(keys) and keys[i + 1].x != key.x)
        slopes = [s if used or math.isfinite(s) else 0.0 for s, used in zip(key[2:4], has_span, strict=True)]
        if not all(abs(each) <= MAX_FLOAT32 for each in (key.x, key.y, *slopes)):
            raise FileError.at(file, f"point {i} holds a number that is not finite. Move it in Godot.", line)
        keys[i] = EngineKey(key.x, key.y, *slopes)
    return keys


def _align_jumps(keys: list[EngineKey]) -> list[EngineKey]:
    """At the very x of a jump, `keyframes` gives the later key. Where Godot does not, move the jump."""
    kept: list[EngineKey] = []
    for x, group in groupby(keys, lambda key: key.x):
        stack = list(group)
        if len(stack) > 1 and (y := _height_at_jump(keys, x)) != stack[-1].y:
            after = min([round_digits(x + 1e-7 * max(abs(x), 1.0)), *(key.x for key in keys if key.x > x)])
            moved = stack[-1]._replace(x=after, in_slope=0.0)
            if y == stack[0].y:
                stack = [stack[0]._replace(out_slope=0.0), moved]
            else:
                stack = [stack[0], EngineKey(x, y, 0.0, 0.0), moved]
        kept += stack
    return kept


def _height_at_jump(keys: list[EngineKey], x: float) -> float:
    """Return Godot's y at a jump. It bisects for a span that touches x, so either side may be taken."""
    low, high = 0, len(keys) - 1
    while high - low > 1:
        middle = (low + high) // 2
        if keys[middle].x > x:
            high = middle
        elif keys[middle + 1].x < x:
            low = middle
        else:
            low, high = middle, middle + 1
    takes_end = keys[high].x == x and (low > 0 or keys[low].x < x)
    return keys[high if takes_end else low].y


def _unquoted(value: str) -> str:
    if not value.endswith('"'):
        return value
    return re.sub(r'\\(["\\])', r"\1", value.removeprefix("&")[1:-1])
