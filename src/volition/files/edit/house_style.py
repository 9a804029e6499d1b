"""Write new values as the rest of their file is written."""

from __future__ import annotations

import json
from typing import Any

from volition.files.edit.text_positions import TextNode, column, margin
from volition.files.syntax.yaml_writer import yaml_line

_WIDEST = 100


class Style:
    """`step` is one level of indentation."""

    def __init__(self, text: str, root: TextNode, is_json: bool) -> None:
        self.is_json = is_json
        filled = [node for node in root.walk() if node.entries]
        self._inline = {node.kind for node in filled if "\n" not in text[node.start : node.end]}
        tight = is_json and root.entries and root.entries[0].after == root.entries[0].value.start
        self.space = "" if tight else " "
        self.step = "  "
        if is_json and root.entries:
            self.step = margin(text, root.entries[0].start).removeprefix(margin(text, root.start))
        for entry in root.entries:
            if entry.value.block and entry.value.kind == "map":
                self.step = " " * (column(text, entry.value.start) - column(text, entry.start))
                break

    def line(self, value: Any) -> str:
        if not self.is_json:
            return yaml_line(value)
        return json.dumps(value, ensure_ascii=False, separators=("," + self.space, ":" + self.space))

    def bracketed(self, value: Any, indent: str | None) -> str:
        """A value in flow style. `indent` is that of its line, when its neighbours have a line each."""
        line = self.line(value)
        if indent is None or not self.is_json or not value or not isinstance(value, (dict, list)):
            return line
        if ("map" if isinstance(value, dict) else "list") in self._inline and len(line) <= _WIDEST:
            return line
        deeper = indent + self.step
        if isinstance(value, dict):
            rows = [f"{self.line(key)}:{self.space}{self.bracketed(v, deeper)}" for key, v in value.items()]
        else:
            rows = [self.bracketed(each, deeper) for each in value]
        return f"{line[0]}\n{deeper}" + f",\n{deeper}".join(rows) + f"\n{indent}{line[-1]}"
