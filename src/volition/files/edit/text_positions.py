"""Find where each value of a valid file lies in its text. Reading the values belongs in `syntax`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from ruamel.yaml import events

from volition.files.syntax.parse_json import TOKEN, scalar_text
from volition.files.syntax.parse_yaml import NULLS, with_whole_formulas, yaml_parser

_BLANK = r"(?:\s|#.*)*+"
_ANCHOR_AND_TAG = re.compile(rf"(?:[&!][^\s,\[\]{{}}]*{_BLANK})*+")
_DASH = re.compile(rf"{_BLANK}{_ANCHOR_AND_TAG.pattern}-")
_INDENTATION = re.compile(r"[ \t]+")
_FLOW_TAIL = re.compile(r"([ \t]*,)?([ \t]*#.*)?")
_COLON = re.compile(rf"{_BLANK}:")


@dataclass(eq=False)
class TextNode:
    """`start` is past any anchor or tag, and `outer_start` before. A block ends with a line."""

    kind: Literal["scalar", "alias", "map", "list", "end"]
    """An `end` closes a mapping or a list, and is in no tree."""
    outer_start: int
    start: int
    end: int
    text: str | None = None
    """A scalar's value, or the anchor that an alias names."""
    anchor: str | None = None
    block: bool = False
    entries: list[TextEntry] = field(default_factory=list)


@dataclass(eq=False)
class TextEntry:
    """A key with its value, or an item of a list. `head_end` is just past its colon or its dash.

    From `lead` to `start` lie the comment lines above it. `end` is past the comment beside it and, in a
    block, past the comment lines below that are indented deeper than it is.
    """

    lead: int
    start: int
    head_end: int
    end: int
    key: TextNode | None
    value: TextNode

    def has_comment(self, text: str) -> bool:
        return "#" in text[self.lead : self.end]


def column(text: str, at: int) -> int:
    return at - text.rfind("\n", 0, at) - 1


def indentation(text: str, at: int) -> str:
    """Return the indentation of the line that holds `at`."""
    line_start = at - column(text, at)
    return text[line_start : _skip(_INDENTATION, text, line_start)]


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    """Return the position just past a match of `pattern` that starts at `at`, or `at` if there is none."""
    return found.end() if (found := pattern.match(text, at)) else at


def text_tree(text: str, is_json: bool) -> TextNode:
    """Return the root node of a valid file's text."""
    root = _nest(text, iter(_json_nodes(text) if is_json else _yaml_nodes(text)), {})
    if root.block:  # The comments above the first key are the file's own.
        root.start = root.entries[0].lead = root.entries[0].start
    return root


def _json_nodes(text: str) -> Iterator[TextNode]:
    for match in TOKEN.finditer(text):
        token, (start, end) = match.group(), match.span()
        if token in ("{", "["):
            yield TextNode("map" if token == "{" else "list", start, start, end)
        elif token in ("}", "]"):
            yield TextNode("end", start, start, end)
        elif token != "\n":
            yield TextNode("scalar", start, start, end, scalar_text(token))


def _yaml_nodes(text: str) -> list[TextNode]:
    with yaml_parser() as yaml:
        kinds = (events.NodeEvent, events.CollectionEndEvent)
        parsed = with_whole_formulas(text, yaml.parse(text))
        return [_event_node(text, event) for event in parsed if isinstance(event, kinds)]


def _event_node(text: str, event: Any) -> TextNode:
    outer_start, end = event.start_mark.index, event.end_mark.index
    if isinstance(event, events.CollectionEndEvent):
        return TextNode("end", end, end, end)
    if isinstance(event, events.AliasEvent):
        return TextNode("alias", outer_start, outer_start, end, event.anchor)
    start = _skip(_ANCHOR_AND_TAG, text, outer_start) if event.anchor or event.tag else outer_start
    if isinstance(event, events.CollectionStartEvent):
        kind: Literal["map", "list"] = "map" if isinstance(event, events.MappingStartEvent) else "list"
        return TextNode(kind, outer_start, start, end, anchor=event.anchor, block=not event.flow_style)
    start = min(start, end)
    end = start + len(text[start:end].rstrip(" \n"))
    value = None if not event.style and event.tag is None and event.value in NULLS else event.value
    return TextNode("scalar", outer_start, start, end, value, event.anchor)


def _nest(text: str, nodes: Iterator[TextNode], anchored: dict[str | None, str | None]) -> TextNode:
    """Return the next node, with all that is inside it. `anchored` collects the scalars that have anchors."""
    node = next(nodes)
    if node.anchor:
        anchored[node.anchor] = node.text
    if node.kind not in ("map", "list"):
        return node
    while (child := _nest(text, nodes, anchored)).kind != "end":
        if node.kind == "list":
            node.entries.append(_entry(text, node, None, child))
            continue
        if child.kind == "alias" or child.text is None:  # A key is text, even `null`.
            child.text = anchored.get(child.text, text[child.start : child.end])
        node.entries.append(_entry(text, node, child, _nest(text, nodes, anchored)))
    node.end = child.end
    if node.block:
        node.start = node.entries[0].lead = _start_of_comments_above(text, node.entries[0].start)
        node.end = node.entries[-1].end
    elif text[node.start] not in "[{":  # The lone pair in `[input: health]` has no braces.
        node.end = node.entries[-1].value.end
    return node


def _entry(text: str, parent: TextNode, key: TextNode | None, value: TextNode) -> TextEntry:
    """Return the entry that follows those which `parent` has so far."""
    lead = parent.entries[-1].end if parent.entries else _skip(_FLOW_TAIL, text, parent.start + 1)
    start = head_end = value.outer_start
    if key:
        start = key.outer_start - 2 if text.endswith("? ", 0, key.outer_start) else key.outer_start
        head_end = _skip(_COLON, text, key.end)
    elif parent.block:
        head_end = _skip(_DASH, text, lead if parent.entries else parent.outer_start)
        start = head_end - 1
    if value.outer_start == value.end:  # The parser places an empty value at whatever follows it.
        value.outer_start = value.start = value.end = head_end
    tail = re.compile(rf".*(\n {{{column(text, start)}}} +#.*)*") if parent.block else _FLOW_TAIL
    return TextEntry(lead, start, head_end, _skip(tail, text, value.end), key, value)


def _start_of_comments_above(text: str, start: int) -> int:
    indent = " " * column(text, start)
    while text.endswith("\n" + indent, 0, start):
        above = text.rfind("\n", 0, start - len(indent) - 1) + 1
        if not text.startswith(indent + "#", above):
            break
        start = above + len(indent)
    return start
