"""Apply an edit tree to a file's text, changing as little as possible. This knows syntax, and no keys."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from volition.files.edit.edit_tree import (
    EditedCollection,
    EditedEntry,
    Replacement,
    as_collection,
    equal_in_order,
    plain_value,
)
from volition.files.edit.entry_joining import FileText, align_comments, join_block, join_flow
from volition.files.edit.file_style import FileStyle
from volition.files.edit.text_positions import TextEntry, TextNode, column, indentation, line_end, text_tree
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
        self._source = FileText(text, self._root)
        self._style = FileStyle(text, self._root, is_json)
        self._anchors: dict[str | None, Any] = {}  # The value of each in the text written so far.

    def apply(self, edit: Any) -> str:
        """Return the original text with an edit tree applied."""
        root = self._root
        self._anchors.clear()
        body = self._edit_in_place(root, edit, 0)
        if body is None:
            data = plain_value(edit)
            body = yaml_lines(data, 0, 2) if root.block else self._style.flow(data, "")
        return self._text[: root.start] + align_comments(body + self._source.cut(root.end, len(self._text)))

    def _edit_in_place(self, node: TextNode, edit: Any, depth: int) -> str | None:
        """Return the node's text with the changes inside it made, or None if it must be replaced."""
        if node.kind == "alias":
            keep = node.text in self._anchors and equal_in_order(self._anchors[node.text], plain_value(edit))
        elif node.kind == "scalar":
            keep = edit == node.text
        else:
            collection = as_collection(edit)
            if collection is None or collection.is_list != (node.kind == "list"):
                return None
            if node.entries and collection.entries:
                return self._edit_collection(node, collection, depth)
            keep = not node.entries and not collection.entries
        return self._source.cut(node.start, node.end) if keep else None

    def _edit_collection(self, node: TextNode, edit: EditedCollection, depth: int) -> str:
        first = node.entries[0].start
        indent = " " * column(self._text, first) if node.block else indentation(self._text, first)
        place = _TextPlace(node, indent, depth + 1)
        indexes = {each.key.text if each.key else i: i for i, each in enumerate(node.entries)}
        merge = next((each for each in node.entries if each.key and self._is_merge(each.key)), None)
        rows: list[tuple[int | None, str]] = []
        for entry in self._entries_with_merge(node, merge, edit) if merge else edit.entries:
            if entry.origin is not None and entry.origin in indexes:
                i = indexes[entry.origin]
                rows.append((i, self._edit_entry(node.entries[i], entry, place)))
            else:
                rows.append((None, self._new_entry(entry, place)))
        if node.block:
            return join_block(self._source, node, rows)
        if first == node.start:  # The lone pair in `[input: health]`, which has no braces.
            return rows[0][1] if len(rows) == 1 else "{" + ", ".join(row for _, row in rows) + "}"
        return join_flow(self._source, node, rows)

    def _is_merge(self, key: TextNode) -> bool:
        return self._text[key.start : key.end] == "<<"

    def _entries_with_merge(
        self, node: TextNode, merge: TextEntry, edit: EditedCollection
    ) -> list[EditedEntry]:
        """Return `<<`, the mapping's own entries, and overrides of what it must no longer inherit.

        If a key must go and has no default to override it with, return all entries and no `<<`.
        """
        unchanged_merge = self._unchanged(merge.value)
        merged = plain_value(unchanged_merge)
        inherited: dict[Any, Any] = {}
        for other in merged if isinstance(merged, list) else [merged]:
            if not isinstance(other, dict):
                return edit.entries
            inherited |= {key: each for key, each in other.items() if key not in inherited}
        present = {entry.key for entry in edit.entries}
        unwanted = [key for key in inherited if key not in present]
        if any(key not in edit.defaults for key in unwanted):
            return edit.entries
        own_keys = [each.key.text for each in node.entries if each.key]
        entries, overrides = [], []
        for entry in edit.entries:
            if entry.origin in own_keys or entry.key not in inherited:
                entries.append(entry)
            elif not equal_in_order(inherited[entry.key], plain_value(entry.value)):
                overrides.append(entry)
        entries += overrides
        entries += [EditedEntry(key, None, Replacement(edit.defaults[key])) for key in unwanted]
        keys_above = own_keys[: node.entries.index(merge)]
        at = max((i + 1 for i, entry in enumerate(entries) if entry.origin in keys_above), default=0)
        entries.insert(at, EditedEntry("<<", "<<", unchanged_merge))
        return entries

    def _unchanged(self, node: TextNode) -> Any:
        """Return the edit tree that leaves a node as it is written."""
        if node.kind == "alias":
            return Replacement(self._anchors.get(node.text))
        if node.kind == "list":
            return [self._unchanged(each.value) for each in node.entries]
        if node.kind == "map":
            return {each.key.text: self._unchanged(each.value) for each in node.entries if each.key}
        return node.text

    def _edit_entry(self, entry: TextEntry, edit: EditedEntry, place: _TextPlace) -> str:
        node = entry.value
        head = self._source.cut(entry.start, entry.head_end)
        gap = self._source.cut(entry.head_end, node.start)
        tail = self._source.cut(node.end, line_end(self._text, node.end)) if place.parent.block else ""
        if entry.key and edit.key != entry.key.text:
            head = self._style.line(edit.key) + self._source.cut(entry.key.end, entry.head_end)
        elif entry.key and entry.key.anchor:
            self._anchors[entry.key.anchor] = plain_value(edit.key)
        body = self._edit_in_place(node, edit.value, place.depth)
        if body is None:
            body = self._block_into_list(node, edit.value, place)
        if body is not None:
            written = head + gap + body + tail
        else:
            if entry.key and entry.key.end == entry.head_end:  # The keys in `{a, b}` have no colons.
                head += ":"
            written = head + self._replace_value(node, gap, tail, plain_value(edit.value), place)
        if node.anchor:
            self._anchors[node.anchor] = plain_value(edit.value)
        return written

    def _block_into_list(self, node: TextNode, edit: Any, place: _TextPlace) -> str | None:
        """Return a list in place of a block mapping that stood for a list of one. None in any other case."""
        if not (node.block and node.kind == "map" and isinstance(edit, EditedCollection) and edit.is_list):
            return None
        inner = _TextPlace(node, " " * column(self._text, node.start), place.depth + 1)
        rows = []
        for entry in edit.entries:
            body = None if entry.origin is None else self._edit_in_place(node, entry.value, inner.depth)
            rows.append(self._new_entry(entry, inner) if body is None else "- " + _indent_rest(body, "  "))
        return ("\n" + inner.indent).join(rows) or None

    def _replace_value(self, node: TextNode, gap: str, tail: str, data: Any, place: _TextPlace) -> str:
        """Return all that follows an entry's colon or dash. `gap` and `tail` were around its old value."""
        as_block = node.block or (not node.entries and not fits_a_line(data, place.depth))
        if place.parent.block and as_block and data and isinstance(data, (dict, list)):
            if node.block and (node.kind == "list") == isinstance(data, list):
                return gap + self._block(data, " " * column(self._text, node.start), place.depth)
            return gap.rstrip() + tail + self._block_below(data, place)
        written = self._flow(data, place)
        quote = self._text[node.start : node.start + 1]
        if node.text is not None and quote in "'\"" and re.fullmatch(r"[\w .+-]+", written):
            written = quote + written + quote
        if node.block:
            gap = gap.rstrip() + (f"\n{place.indent}{self._style.indent_step}" if "#" in gap else " ")
        elif node.start == node.end:
            gap += " "
        return gap + written + tail

    def _new_entry(self, entry: EditedEntry, place: _TextPlace) -> str:
        data = plain_value(entry.value)
        parent = place.parent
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
