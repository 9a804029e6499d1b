"""Where each value of a sound file lies in its text. What the values mean is for the parsers."""

from __future__ import annotations

import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from ruamel.yaml import YAML, events

from volition.files.syntax.parse_json import TOKEN
from volition.files.syntax.parse_yaml import NULLS

_BLANK = r"(?:\s|#.*)*+"
_LABELS = re.compile(rf"(?:[&!][^\s,\[\]{{}}]*{_BLANK})*+")
_DASH = re.compile(rf"{_BLANK}{_LABELS.pattern}-")
_MARGIN = re.compile(r"[ \t]+")
_COLON = re.compile(rf"{_BLANK}:")


@dataclass(eq=False)
class TextNode:
    """`start` is past any anchor or tag, and `lead` is before them. A block ends where its last line does."""

    kind: Literal["scalar", "alias", "map", "list"]
    lead: int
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
    """A key with its value, or one of a list. `after` is just past its colon or its dash."""

    start: int
    after: int
    key: TextNode | None
    value: TextNode


def column(text: str, at: int) -> int:
    return at - text.rfind("\n", 0, at) - 1


def line_end(text: str, at: int) -> int:
    return len(text) if (found := text.find("\n", at)) < 0 else found


def margin(text: str, at: int) -> str:
    """The indentation of the line that holds `at`."""
    found = _MARGIN.match(text, at - column(text, at), at)
    return found.group() if found else ""


def json_layout(text: str) -> TextNode:
    builder = _Builder(text)
    for match in TOKEN.finditer(text):
        token, (start, end) = match.group(), match.span()
        if token in ("{", "["):
            builder.open.append(TextNode("map" if token == "{" else "list", start, start, end))
        elif token in ("}", "]"):
            builder.close(end)
        elif token != "\n":
            value = json.loads(token) if token.startswith('"') or token == "null" else token
            builder.add(TextNode("scalar", start, start, end, value))
    return builder.roots[0]


def yaml_layout(text: str) -> TextNode:
    builder = _Builder(text)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for event in YAML(typ="safe", pure=True).parse(text):
            if isinstance(event, events.CollectionEndEvent):
                builder.close(event.end_mark.index)
            elif isinstance(event, events.CollectionStartEvent):
                builder.open.append(_node(text, event))
            elif isinstance(event, events.NodeEvent):
                builder.add(_node(text, event))
    return builder.roots[0]


def _node(text: str, event: Any) -> TextNode:
    lead, end = event.start_mark.index, event.end_mark.index
    if isinstance(event, events.AliasEvent):
        return TextNode("alias", lead, lead, end, event.anchor)
    labels = _LABELS.match(text, lead) if event.anchor or event.tag else None
    start = labels.end() if labels else lead
    if isinstance(event, events.CollectionStartEvent):
        kind: Literal["map", "list"] = "map" if isinstance(event, events.MappingStartEvent) else "list"
        return TextNode(kind, lead, start, end, anchor=event.anchor, block=not event.flow_style)
    start = min(start, end)
    value = None if not event.style and event.tag is None and event.value in NULLS else event.value
    return TextNode("scalar", lead, start, start + len(text[start:end].rstrip(" \n")), value, event.anchor)


class _Builder:
    def __init__(self, text: str) -> None:
        self.text = text
        self.open: list[TextNode] = []
        self.roots: list[TextNode] = []
        self._keys: dict[TextNode, TextNode] = {}
        self._scalars: dict[str | None, str | None] = {}

    def close(self, end: int) -> None:
        node = self.open.pop()
        node.end = end
        if node.block:
            node.start, node.end = node.entries[0].start, line_end(self.text, node.entries[-1].value.end)
            if self.open:
                node.start = self._with_comments_above(node.start)
        elif self.text[node.start] not in "[{":  # The lone pair in `[input: health]` has no braces.
            node.end = node.entries[-1].value.end
        self.add(node)

    def add(self, node: TextNode) -> None:
        if node.anchor:
            self._scalars[node.anchor] = node.text
        if not self.open:
            self.roots.append(node)
            return
        parent = self.open[-1]
        if parent.kind == "list":
            before = parent.entries[-1].value.end if parent.entries else parent.lead
            dash = _DASH.match(self.text, before) if parent.block else None
            entry = TextEntry(
                dash.end() - 1 if dash else node.lead, dash.end() if dash else node.lead, None, node
            )
        elif key := self._keys.pop(parent, None):
            colon = _COLON.match(self.text, key.end)
            start = key.lead - 2 * self.text.endswith("? ", 0, key.lead)
            entry = TextEntry(start, colon.end() if colon else key.end, key, node)
        else:
            if node.kind == "alias":
                node.text = self._scalars.get(node.text)
            elif node.text is None:
                node.text = self.text[node.start : node.end]
            self._keys[parent] = node
            return
        if node.lead == node.end:  # The parser places an empty value at whatever follows it.
            node.lead = node.start = node.end = entry.after
        parent.entries.append(entry)

    def _with_comments_above(self, start: int) -> int:
        indent = " " * column(self.text, start)
        while self.text.endswith("\n" + indent, 0, start):
            above = self.text.rfind("\n", 0, start - len(indent) - 1) + 1
            if not self.text.startswith(indent + "#", above):
                break
            start = above + len(indent)
        return start
