"""Plain data as YAML text, laid out as a person would write it."""

from __future__ import annotations

import io
import re
import textwrap
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

_LONGEST_INLINE = 100


def yaml_file(data: dict[str, Any]) -> str:
    return _dumped(_styled(data, 0))


def yaml_line(value: Any) -> str:
    """A value on one line, in brackets if it has parts."""
    if isinstance(value, dict):  # In a list, the emitter would leave the braces off a lone pair.
        return "{" + ", ".join(f"{yaml_line(key)}: {yaml_line(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(yaml_line, value)) + "]"
    if value is None:
        return "null"
    holder = CommentedSeq([_styled(value, 0)])
    holder.fa.set_flow_style()
    return _dumped(holder).strip()[1:-1]


def yaml_lines(value: dict[str, Any] | list[Any], depth: int, step: int) -> str:
    """A mapping or list that lies `depth` deep in its file, with a line for each entry."""
    node = _styled(value, depth)
    node.fa.set_block_style()
    return textwrap.dedent(_dumped(node, step)).rstrip("\n")


def fits_a_line(value: Any, depth: int) -> bool:
    if not value or not isinstance(value, (dict, list)):
        return True
    if isinstance(value, dict):
        table = depth < 2 or (any(isinstance(each, dict) for each in value.values()) and len(str(value)) > 60)
        inline = not table and not {"consider", "pieces", "actions"} & value.keys()
    else:
        inline = not any(isinstance(each, dict) for each in value)
    return inline and len(str(value)) <= _LONGEST_INLINE * 2


def _dumped(node: Any, step: int = 2) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.indent(mapping=step, sequence=step + 2, offset=step)
    yaml.width = 1 << 20
    yaml.dump(node, text)
    return text.getvalue()


def _styled(value: Any, depth: int) -> Any:
    node: CommentedMap | CommentedSeq
    if isinstance(value, dict):
        node = CommentedMap({_styled(key, depth): _styled(each, depth + 1) for key, each in value.items()})
        if isinstance(actions := node.get("actions"), CommentedMap) and actions:
            actions.fa.set_block_style()
    elif isinstance(value, list):
        node = CommentedSeq(_styled(each, depth + 1) for each in value)
    elif isinstance(value, str) and not re.fullmatch(r"\w+([ .-]\w+)*", value):
        return DoubleQuotedScalarString(value)  # Left to itself, the emitter misses a few that need it.
    else:
        return value
    if fits_a_line(value, depth):
        node.fa.set_flow_style()
    return node
