"""Write new values with the indentation and spacing that the rest of their file has."""

from __future__ import annotations

import json
from itertools import pairwise
from typing import Any

from volition.files.edit.text_positions import TextNode, column, indentation
from volition.files.syntax.parse_json import TOKEN
from volition.files.syntax.yaml_writer import yaml_line

_MAX_LINE = 100


class FileStyle:
    """`indent_step` is one level of indentation, and `space` is what follows a colon or a comma."""

    def __init__(self, text: str, root: TextNode, is_json: bool) -> None:
        self._is_json = is_json
        tokens = pairwise(TOKEN.findall(text) if is_json else [])
        self._one_line_brackets = {one for one, other in tokens if one in "[{" and other not in "\n]}"}
        self.space = " "
        self.indent_step = "  "
        if is_json and root.entries:
            first = root.entries[0]
            self.space = "" if first.head_end == first.value.start else " "
            self.indent_step = indentation(text, first.start).removeprefix(indentation(text, root.start))
        for entry in root.entries:
            if entry.value.block and entry.value.kind == "map":
                self.indent_step = " " * (column(text, entry.value.start) - column(text, entry.start))
                break

    def line(self, value: Any) -> str:
        """Return a value on one line."""
        if not self._is_json:
            return yaml_line(value)
        return json.dumps(value, ensure_ascii=False, separators=("," + self.space, ":" + self.space))

    def flow(self, value: Any, indent: str) -> str:
        """Return a value in brackets, for a line indented by `indent`. In JSON it may take more lines."""
        line = self.line(value)
        if not self._is_json or not value or not isinstance(value, (dict, list)):
            return line
        if line[0] in self._one_line_brackets and len(line) <= _MAX_LINE:
            return line
        deeper = indent + self.indent_step
        if isinstance(value, dict):
            rows = [f"{self.line(key)}:{self.space}{self.flow(each, deeper)}" for key, each in value.items()]
        else:
            rows = [self.flow(each, deeper) for each in value]
        return f"{line[0]}\n{deeper}" + f",\n{deeper}".join(rows) + f"\n{indent}{line[-1]}"
