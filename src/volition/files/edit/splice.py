"""Apply an edit tree to a file's text, changing as little as possible. This knows syntax, and no keys."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any, NamedTuple

from volition.files.edit.edit_tree import Edit, equal_in_order, unchanged
from volition.files.edit.entry_joining import align_comments, join_block, join_flow
from volition.files.edit.file_style import FileStyle
from volition.files.edit.text_positions import TextEntry, TextNode, column, indentation, text_tree
from volition.files.syntax.yaml_writer import fits_a_line, yaml_lines


class _TextPlace(NamedTuple):
    """Where an entry's value goes."""

    parent: TextNode
    indent: str
    depth: int


class Splicer:
    """Edits the text of one valid YAML or JSON file."""

    def __init__(self, text: str, is_json: bool) -> None:
        self._root = text_tree(text, is_json)
        self._text = text
        self._style = FileStyle(text, self._root, is_json)
        self._anchors: dict[str | None, Any] = {}  # The value of each in the text written so far.

    def apply(self, edit: Edit) -> str:
        """Return the original text with an edit tree applied."""
        root = self._root
        self._anchors.clear()
        body = self._edit_in_place(root, edit, 0)
        if body is None:
            body = yaml_lines(edit.value, 0, 2) if root.block else self._style.flow(edit.value, "")
        return align_comments(self._text[: root.start] + body + self._text[root.end :], self._text)

    def _edit_in_place(self, node: TextNode, edit: Edit, depth: int) -> str | None:
        """Return the node's text with the changes inside it made, or None if it must be replaced."""
        if node.kind == "alias":
            keep = node.text in self._anchors and equal_in_order(self._anchors[node.text], edit.value)
        elif edit.entries is None:
            keep = edit.is_unchanged_scalar and node.kind == "scalar"
        elif node.entries and isinstance(edit.value, list) == (node.kind == "list"):
            return self._edit_collection(node, edit.entries, depth)
        elif node.block and node.kind == "map":
            return self._block_into_list(node, edit.entries, depth)
        else:
            keep = not (node.text or node.entries or edit.value)  # It is empty, and stays so.
        return self._text[node.start : node.end] if keep else None

    def _edit_collection(self, node: TextNode, edits: list[Edit], depth: int) -> str | None:
        """Return a mapping's or a list's edited text, or None if it has no entry left."""
        first = node.entries[0].start
        indent = " " * column(self._text, first) if node.block else indentation(self._text, first)
        place = _TextPlace(node, indent, depth + 1)
        indexes: dict[Any, int] = {each.key.text if each.key else i: i for i, each in enumerate(node.entries)}
        if "<<" in indexes and self._text.startswith("<<", node.entries[indexes["<<"]].start):  # Not quoted.
            edits = self._with_merge(node, edits)
        rows: list[tuple[int | None, str]] = []
        for entry in edits:
            i = indexes.get(entry.origin)
            if i is not None and (not entry.redundant or node.entries[i].has_comment(self._text)):
                rows.append((i, self._edit_entry(node.entries[i], entry, place)))
            elif not entry.redundant:
                rows.append((None, self._new_entry(entry, place)))
        if not rows:
            return None
        if node.block:
            return join_block(self._text, node, rows)
        if first == node.start:  # The lone pair in `[input: health]`, which has no braces.
            return rows[0][1] if len(rows) == 1 else "{" + ", ".join(row for _, row in rows) + "}"
        return join_flow(self._text, node, rows)

    def _with_merge(self, node: TextNode, edits: list[Edit]) -> list[Edit]:
        """Return `<<`, the mapping's own entries, and overrides of what it must no longer inherit.

        If a key must go and has no default to override it with, return all entries and no `<<`.
        """
        own_keys = [each.key.text for each in node.entries if each.key]
        position = own_keys.index("<<")
        merge = unchanged(self._written_data(node.entries[position].value)).at("<<", "<<")
        inherited: dict[Any, Any] = {}
        for source in merge.value if isinstance(merge.value, list) else [merge.value]:
            if not isinstance(source, dict):
                return edits
            inherited = source | inherited
        if inherited.keys() - {edit.key for edit in edits}:
            return edits
        entries, overrides = [], []
        for edit in edits:
            if edit.key not in inherited:
                entries.append(edit)
                continue
            is_inherited = equal_in_order(inherited[edit.key], edit.value)
            if edit.origin in own_keys:
                is_replaced = edit.entries is None and not edit.is_unchanged_scalar
                entries.append(replace(edit, redundant=is_inherited and is_replaced))
            elif not is_inherited:
                overrides.append(replace(edit, redundant=False))
        at = max((i + 1 for i, edit in enumerate(entries) if edit.origin in own_keys[:position]), default=0)
        return [*entries[:at], merge, *entries[at:], *overrides]

    def _written_data(self, node: TextNode) -> Any:
        """Return the data that a node holds as it is written, with its aliases' present values."""
        if node.kind == "list":
            return [self._written_data(each.value) for each in node.entries]
        if node.kind == "map":
            return {each.key.text: self._written_data(each.value) for each in node.entries if each.key}
        return self._anchors.get(node.text) if node.kind == "alias" else node.text

    def _edit_entry(self, entry: TextEntry, edit: Edit, place: _TextPlace) -> str:
        node = entry.value
        head = self._text[entry.start : entry.head_end]
        gap = self._text[entry.head_end : node.start]
        tail = self._text[node.end : entry.end] if place.parent.block else ""
        if entry.key and edit.key != entry.key.text:
            head = self._style.line(edit.key) + self._text[entry.key.end : entry.head_end]
        elif entry.key and entry.key.anchor:
            self._anchors[entry.key.anchor] = unchanged(edit.key).value
        if (body := self._edit_in_place(node, edit, place.depth)) is not None:
            written = head + gap + body + tail
        else:
            if entry.key and entry.key.end == entry.head_end:  # The keys in `{a, b}` have no colons.
                head += ":"
            written = head + self._replace_value(node, gap, tail, edit, place)
        if node.anchor:
            self._anchors[node.anchor] = edit.value
        return written

    def _block_into_list(self, node: TextNode, edits: list[Edit], depth: int) -> str | None:
        """Return a list in place of a block mapping that stood for a list of one."""
        place = _TextPlace(node, " " * column(self._text, node.start), depth + 1)
        rows = []
        for edit in edits:
            body = None if edit.origin is None else self._edit_in_place(node, edit, place.depth)
            rows.append(self._new_entry(edit, place) if body is None else "- " + _indent_rest(body, "  "))
        return ("\n" + place.indent).join(rows) or None

    def _replace_value(self, node: TextNode, gap: str, tail: str, edit: Edit, place: _TextPlace) -> str:
        """Return all that follows an entry's colon or dash. `gap` and `tail` were around its old value."""
        data = edit.value
        as_block = node.block or (not node.entries and not fits_a_line(data, place.depth))
        if place.parent.block and as_block and data and isinstance(data, (dict, list)):
            if node.block and (node.kind == "list") == isinstance(data, list):
                return gap + self._block(data, " " * column(self._text, node.start), place.depth) + tail
            return gap.rstrip() + tail + self._block_below(data, place)
        written = self._flow(data, place)
        quote = self._text[node.start : node.start + 1]
        may_be_quoted = node.text is not None and (isinstance(data, str) or not edit.is_typed)
        if may_be_quoted and quote in "'\"" and re.fullmatch(r"[\w .+-]+", written):
            written = quote + written + quote
        if node.block:  # A comment between the colon and the block goes after the new value.
            anchor = gap.partition("#")[0].rstrip()
            return f"{anchor} {written}{gap.removeprefix(anchor).rstrip()}{tail}"
        return gap + (" " if node.start == node.end else "") + written + tail

    def _new_entry(self, entry: Edit, place: _TextPlace) -> str:
        data, parent = entry.value, place.parent
        head = "-" if entry.key is None else f"{self._style.line(entry.key)}:"
        if not parent.block:
            return ("" if entry.key is None else head + self._style.space) + self._flow(data, place)
        as_block = not fits_a_line(data, place.depth)
        if isinstance(data, dict):
            maps = [each.value for each in parent.entries if each.value.kind == "map" and each.value.entries]
            neighbours = [parent] if entry.key is None and parent.kind == "map" else maps
            among_blocks = bool(neighbours) and all(each.block for each in neighbours)
            as_block = as_block or among_blocks or all(isinstance(each, dict) for each in data.values())
        if not (as_block and data):
            return f"{head} {self._style.line(data)}"
        if entry.key is None:
            return "- " + self._block(data, place.indent + "  ", place.depth)
        return head + self._block_below(data, place)

    def _flow(self, data: Any, place: _TextPlace) -> str:
        multiline = "\n" in self._text[place.parent.start : place.parent.entries[0].start]
        return self._style.flow(data, place.indent) if multiline else self._style.line(data)

    def _block_below(self, data: Any, place: _TextPlace) -> str:
        indent = place.indent + self._style.indent_step
        return "\n" + indent + self._block(data, indent, place.depth)

    def _block(self, data: Any, indent: str, depth: int) -> str:
        return _indent_rest(yaml_lines(data, depth, max(len(self._style.indent_step), 2)), indent)


def _indent_rest(text: str, indent: str) -> str:
    """Indent every line but the first and the empty ones."""
    return re.sub(r"\n(?!\n)", "\n" + indent, text)
