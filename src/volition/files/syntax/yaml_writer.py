"""Write plain data as YAML, with short collections on one line."""

from __future__ import annotations

import io
import json
import re
import textwrap
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from volition.files.syntax.disk import PathLike
from volition.files.syntax.parsing import is_json

_LONGEST_INLINE = 100


def file_text(path: PathLike, data: dict[str, Any]) -> str:
    """Return the text of a whole file: JSON if `path` asks for it, and otherwise YAML."""
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n" if is_json(path) else yaml_file(data)


def yaml_file(data: dict[str, Any]) -> str:
    """Return the text of a whole file."""
    return _dump(_to_node(data, 0))


def yaml_line(value: Any) -> str:
    """Return a value on one line, with collections in flow style."""
    if isinstance(value, dict):  # In a list, the emitter would leave the braces off a lone pair.
        return "{" + ", ".join(f"{yaml_line(key)}: {yaml_line(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(yaml_line, value)) + "]"
    if value is None:
        return "null"
    holder = CommentedSeq([_to_node(value, 0)])
    holder.fa.set_flow_style()
    return _dump(holder).strip()[1:-1]


def yaml_lines(value: dict[str, Any] | list[Any], depth: int, step: int) -> str:
    """Return a collection that lies `depth` deep in its file in block style, indenting by `step`."""
    node = _to_node(value, depth)
    node.fa.set_block_style()
    return textwrap.dedent(_dump(node, step)).rstrip("\n")


def fits_a_line(value: Any, depth: int) -> bool:
    """Whether a value that lies `depth` deep in its file is written on one line."""
    if not value or not isinstance(value, (dict, list)):
        return True
    if isinstance(value, dict):
        table = depth < 2 or (any(isinstance(each, dict) for each in value.values()) and len(str(value)) > 60)
        inline = not table and not {"consider", "pieces", "actions"} & value.keys()
    else:
        inline = not any(isinstance(each, dict) for each in value)
    return inline and len(str(value)) <= _LONGEST_INLINE * 2


def _dump(node: Any, step: int = 2) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.indent(mapping=step, sequence=step + 2, offset=step)
    yaml.width = 1 << 20
    yaml.dump(node, text)
    return text.getvalue()


def _to_node(value: Any, depth: int) -> Any:
    """Return a value as ruamel's types, which carry its flow style and its quotes."""
    node: CommentedMap | CommentedSeq
    if isinstance(value, dict):
        node = CommentedMap({_to_node(key, depth): _to_node(each, depth + 1) for key, each in value.items()})
        if isinstance(actions := node.get("actions"), CommentedMap) and actions:
            actions.fa.set_block_style()
    elif isinstance(value, list):
        node = CommentedSeq(_to_node(each, depth + 1) for each in value)
    elif isinstance(value, str) and not re.fullmatch(r"\$?\w+([ .-]\w+)*", value):
        return DoubleQuotedScalarString(value)  # Left to itself, the emitter misses a few that need it.
    else:
        return value
    if fits_a_line(value, depth):
        node.fa.set_flow_style()
    return node
