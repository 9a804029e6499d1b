"""Change a file's text as little as will make it hold a wanted tree. This knows syntax, and no keys."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from volition.files.edit.house_style import Style
from volition.files.edit.joining import FileText, aligned, join_block, join_flow
from volition.files.edit.text_positions import TextEntry, TextNode, column, line_end, margin
from volition.files.edit.wanted import Edited, Fresh, WantedEntry, data_of, edited, same
from volition.files.syntax.yaml_writer import fits_a_line, yaml_lines


def splice(text: str, root: TextNode, wanted: Any, is_json: bool) -> str:
    splicer = _Splicer(text, root, is_json)
    body = splicer.kept(root, wanted, 0)
    if body is None:
        data = data_of(wanted)
        body = yaml_lines(data, 0, 2) if root.block else splicer.style.bracketed(data, "")
    return text[: root.start] + aligned(body + splicer.source.cut(root.end, len(text)))


class _TextPlace(NamedTuple):
    """Where an entry's value goes."""

    parent: TextNode
    indent: str
    depth: int


class _Splicer:
    def __init__(self, text: str, root: TextNode, is_json: bool) -> None:
        self.text, self.source, self.style = text, FileText(text, root), Style(text, root, is_json)
        self._anchors: dict[str | None, Any] = {}  # What each means in the text written so far.

    def kept(self, node: TextNode, wanted: Any, depth: int) -> str | None:
        """The node's text with the changes inside it made. None when it must be replaced."""
        if node.kind == "alias":
            keep = node.text in self._anchors and same(self._anchors[node.text], data_of(wanted))
        elif node.kind == "scalar":
            keep = wanted == node.text
        elif isinstance(wanted, (Edited, dict, list)) and edited(wanted).is_list == (node.kind == "list"):
            return self._collection(node, edited(wanted), depth)
        else:
            keep = False
        return self.source.cut(node.start, node.end) if keep else None

    def _collection(self, node: TextNode, wanted: Edited, depth: int) -> str | None:
        if not node.entries or not wanted.slots:
            return None if node.entries or wanted.slots else self.source.cut(node.start, node.end)
        first = node.entries[0].start
        place = _TextPlace(
            node, " " * column(self.text, first) if node.block else margin(self.text, first), depth + 1
        )
        origins = {each.key.text if each.key else i: i for i, each in enumerate(node.entries)}
        merge = next((each for each in node.entries if each.key and self._is_merge(each.key)), None)
        rows: list[tuple[int | None, str]] = []
        slots = self._past_merge(node, merge, wanted) if merge else wanted.slots
        for slot in slots:
            i = None if slot.origin is None else origins.get(slot.origin)
            rows.append(
                (i, self._new(slot, place) if i is None else self._entry(node.entries[i], slot, place))
            )
        if node.block:
            return join_block(self.source, node, rows)
        if first == node.start:
            return rows[0][1] if len(rows) == 1 else "{" + ", ".join(row for _, row in rows) + "}"
        return join_flow(self.source, node, rows)

    def _is_merge(self, key: TextNode) -> bool:
        return self.text[key.start : key.end] == "<<"

    def _past_merge(self, node: TextNode, merge: TextEntry, wanted: Edited) -> list[WantedEntry]:
        """The entries to write beside `<<`: the mapping's own, and those that it no longer inherits."""
        merged, inherited = self._meaning(merge.value), dict[Any, Any]()
        for other in merged if isinstance(merged, list) else [merged]:
            if not isinstance(other, dict):
                return wanted.slots
            inherited |= {key: each for key, each in other.items() if key not in inherited}
        present = {slot.key for slot in wanted.slots}
        unwanted = [key for key in inherited if key not in present]
        if any(key not in wanted.defaults for key in unwanted):
            return wanted.slots
        own = [each.key.text for each in node.entries if each.key]
        slots = [
            slot
            for slot in wanted.slots
            if slot.origin in own
            or not (slot.key in inherited and same(inherited[slot.key], data_of(slot.value)))
        ]
        slots.sort(key=lambda slot: slot.origin not in own and slot.key in inherited)
        slots += [WantedEntry(key, None, Fresh(wanted.defaults[key])) for key in unwanted]
        before = own[: node.entries.index(merge)]
        at = max((i + 1 for i, slot in enumerate(slots) if slot.origin in before), default=0)
        return [*slots[:at], WantedEntry("<<", "<<", self._as_written(merge.value)), *slots[at:]]

    def _as_written(self, node: TextNode) -> Any:
        if node.kind == "alias":
            return Fresh(self._anchors.get(node.text))
        if node.kind == "list":
            return [self._as_written(each.value) for each in node.entries]
        if node.kind == "map":
            return {each.key.text: self._as_written(each.value) for each in node.entries if each.key}
        return node.text

    def _meaning(self, node: TextNode) -> Any:
        return data_of(self._as_written(node))

    def _entry(self, entry: TextEntry, slot: WantedEntry, place: _TextPlace) -> str:
        node, cut = entry.value, self.source.cut
        head, gap = cut(entry.start, entry.after), cut(entry.after, node.start)
        if entry.key and slot.key != entry.key.text:
            head = self.style.line(slot.key) + cut(entry.key.end, entry.after)
        elif entry.key and entry.key.anchor:
            self._anchors[entry.key.anchor] = data_of(slot.key)
        tail = cut(node.end, line_end(self.text, node.end)) if place.parent.block else ""
        body = self.kept(node, slot.value, place.depth)
        if body is None:
            body = self._listed(node, slot.value, place)
        if body is not None:
            written = head + gap + body + tail
        else:
            colon = ":" * (entry.key is not None and entry.key.end == entry.after)
            written = head + colon + self._replaced(node, gap, tail, data_of(slot.value), place)
        if node.anchor:
            self._anchors[node.anchor] = data_of(slot.value)
        return written

    def _listed(self, node: TextNode, wanted: Any, place: _TextPlace) -> str | None:
        """A list in place of a lone block that stood for a list of one."""
        if not (node.block and node.kind == "map" and isinstance(wanted, Edited) and wanted.is_list):
            return None
        inner, rows = _TextPlace(node, " " * column(self.text, node.start), place.depth + 1), []
        for slot in wanted.slots:
            body = None if slot.origin is None else self.kept(node, slot.value, inner.depth)
            rows.append(self._new(slot, inner) if body is None else "- " + _shifted(body, "  "))
        return ("\n" + inner.indent).join(rows) or None

    def _replaced(self, node: TextNode, gap: str, tail: str, data: Any, place: _TextPlace) -> str:
        """All that follows an entry's colon or dash."""
        spread = node.block or (not node.entries and not fits_a_line(data, place.depth))
        if place.parent.block and spread and data and isinstance(data, (dict, list)):
            if node.block and (node.kind == "list") == isinstance(data, list):
                return gap + self._block(data, " " * column(self.text, node.start), place.depth)
            return gap.rstrip() + tail + self._below(data, place)
        written = self._bracketed(data, place)
        quote = self.text[node.start : node.start + 1]
        if node.text is not None and quote in "'\"" and re.fullmatch(r"[\w .+-]+", written):
            written = quote + written + quote
        if node.block:
            gap = gap.rstrip() + (f"\n{place.indent}{self.style.step}" if "#" in gap else " ")
        elif node.start == node.end:
            gap += " "
        return gap + written + tail

    def _new(self, slot: WantedEntry, place: _TextPlace) -> str:
        data, parent = data_of(slot.value), place.parent
        head = "-" if slot.key is None else f"{self.style.line(slot.key)}:"
        if not parent.block:
            return ("" if slot.key is None else head + self.style.space) + self._bracketed(data, place)
        spread = not fits_a_line(data, place.depth)
        if isinstance(data, dict):
            maps = [each.value for each in parent.entries if each.value.kind == "map" and each.value.entries]
            maps = [parent] if slot.key is None and parent.kind == "map" else maps
            table = all(isinstance(each, dict) for each in data.values())
            spread = spread or table or (bool(maps) and all(each.block for each in maps))
        if not (spread and data):
            return f"{head} {self.style.line(data)}"
        if slot.key is None:
            return "- " + self._block(data, place.indent + "  ", place.depth)
        return head + self._below(data, place)

    def _bracketed(self, data: Any, place: _TextPlace) -> str:
        spread = "\n" in self.text[place.parent.start : place.parent.entries[0].start]
        return self.style.bracketed(data, place.indent if spread else None)

    def _below(self, data: Any, place: _TextPlace) -> str:
        indent = place.indent + self.style.step
        return "\n" + indent + self._block(data, indent, place.depth)

    def _block(self, data: Any, indent: str, depth: int) -> str:
        return _shifted(yaml_lines(data, depth, max(len(self.style.step), 2)), indent)


def _shifted(text: str, indent: str) -> str:
    return re.sub(r"\n(?!\n)", "\n" + indent, text)
