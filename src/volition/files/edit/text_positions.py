"""Find where each value of a valid file lies in its text. Reading the values belongs in `syntax`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from ruamel.yaml import events

from volition.files.syntax.parse_json import TOKEN, scalar_text
from volition.files.syntax.parse_yaml import NULLS, yaml_parser

_BLANK = r"(?:\s|#.*)*+"
_ANCHOR_AND_TAG = re.compile(rf"(?:[&!][^\s,\[\]{{}}]*{_BLANK})*+")
_DASH = re.compile(rf"{_BLANK}{_ANCHOR_AND_TAG.pattern}-")
_INDENTATION = re.compile(r"[ \t]+")
_COLON = re.compile(rf"{_BLANK}:")


@dataclass(eq=False)
class TextNode:
    """`start` is past any anchor or tag, and `outer_start` before. A block ends with a line."""

    kind: Literal["scalar", "alias", "map", "list"]
    outer_start: int
    start: int
    end: int
    text: str | None = None
    """A scalar's value, or the anchor that an alias names."""
    anchor: str | None = None
    block: bool = False
    entries: list[TextEntry] = field(default_factory=list)

    def walk(self) -> Iterator[TextNode]:
        yield self
        for entry in self.entries:
            if entry.key:
                yield entry.key
            yield from entry.value.walk()


@dataclass(eq=False)
class TextEntry:
    """A key with its value, or an item of a list. `head_end` is just past its colon or its dash."""

    start: int
    head_end: int
    key: TextNode | None
    value: TextNode


def column(text: str, at: int) -> int:
    return at - text.rfind("\n", 0, at) - 1


def line_end(text: str, at: int) -> int:
    return len(text) if (found := text.find("\n", at)) < 0 else found


def indentation(text: str, at: int) -> str:
    """Return the indentation of the line that holds `at`."""
    found = _INDENTATION.match(text, at - column(text, at), at)
    return found.group() if found else ""


def text_tree(text: str, is_json: bool) -> TextNode:
    """Return the root node of a valid file's text."""
    return _json_tree(text) if is_json else _yaml_tree(text)


def _json_tree(text: str) -> TextNode:
    builder = _TextTreeBuilder(text)
    for match in TOKEN.finditer(text):
        token, (start, end) = match.group(), match.span()
        if token in ("{", "["):
            builder.open.append(TextNode("map" if token == "{" else "list", start, start, end))
        elif token in ("}", "]"):
            builder.close(end)
        elif token != "\n":
            builder.add(TextNode("scalar", start, start, end, scalar_text(token)))
    return builder.roots[0]


def _yaml_tree(text: str) -> TextNode:
    builder = _TextTreeBuilder(text)
    with yaml_parser() as yaml:
        for event in yaml.parse(text):
            if isinstance(event, events.CollectionEndEvent):
                builder.close(event.end_mark.index)
            elif isinstance(event, events.CollectionStartEvent):
                builder.open.append(_event_node(text, event))
            elif isinstance(event, events.NodeEvent):
                builder.add(_event_node(text, event))
    return builder.roots[0]


def _event_node(text: str, event: Any) -> TextNode:
    outer_start, end = event.start_mark.index, event.end_mark.index
    if isinstance(event, events.AliasEvent):
        return TextNode("alias", outer_start, outer_start, end, event.anchor)
    properties = _ANCHOR_AND_TAG.match(text, outer_start) if event.anchor or event.tag else None
    start = properties.end() if properties else outer_start
    if isinstance(event, events.CollectionStartEvent):
        kind: Literal["map", "list"] = "map" if isinstance(event, events.MappingStartEvent) else "list"
        return TextNode(kind, outer_start, start, end, anchor=event.anchor, block=not event.flow_style)
    start = min(start, end)
    value = None if not event.style and event.tag is None and event.value in NULLS else event.value
    return TextNode(
        "scalar", outer_start, start, start + len(text[start:end].rstrip(" \n")), value, event.anchor
    )


class _TextTreeBuilder:
    """Nests nodes that are given in reading order."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.open: list[TextNode] = []
        self.roots: list[TextNode] = []
        self._pending_keys: dict[TextNode, TextNode] = {}
        self._anchored_text: dict[str | None, str | None] = {}

    def close(self, end: int) -> None:
        node = self.open.pop()
        node.end = end
        if node.block:
            node.start = node.entries[0].start
            node.end = line_end(self.text, node.entries[-1].value.end)
            if self.open:
                node.start = self._start_of_comments_above(node.start)
        elif self.text[node.start] not in "[{":  # The lone pair in `[input: health]` has no braces.
            node.end = node.entries[-1].value.end
        self.add(node)

    def add(self, node: TextNode) -> None:
        if node.anchor:
            self._anchored_text[node.anchor] = node.text
        if not self.open:
            self.roots.append(node)
            return
        parent = self.open[-1]
        if parent.kind == "list":
            before = parent.entries[-1].value.end if parent.entries else parent.outer_start
            dash = _DASH.match(self.text, before) if parent.block else None
            if dash:
                entry = TextEntry(dash.end() - 1, dash.end(), None, node)
            else:
                entry = TextEntry(node.outer_start, node.outer_start, None, node)
        elif key := self._pending_keys.pop(parent, None):
            colon = _COLON.match(self.text, key.end)
            start = key.outer_start - 2 if self.text.endswith("? ", 0, key.outer_start) else key.outer_start
            entry = TextEntry(start, colon.end() if colon else key.end, key, node)
        else:
            if node.kind == "alias":
                node.text = self._anchored_text.get(node.text)
            elif node.text is None:
                node.text = self.text[node.start : node.end]
            self._pending_keys[parent] = node
            return
        if node.outer_start == node.end:  # The parser places an empty value at whatever follows it.
            node.outer_start = node.start = node.end = entry.head_end
        parent.entries.append(entry)

    def _start_of_comments_above(self, start: int) -> int:
        indent = " " * column(self.text, start)
        while self.text.endswith("\n" + indent, 0, start):
            above = self.text.rfind("\n", 0, start - len(indent) - 1) + 1
            if not self.text.startswith(indent + "#", above):
                break
            start = above + len(indent)
        return start
