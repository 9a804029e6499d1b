"""Put a mapping's or a list's entries back together, each with the comments that were beside it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from volition.files.edit.text_positions import TextNode, column, line_end, margin

EntryLines = Sequence[tuple[int | None, str]]
"""The text of each entry, with the position that it had; None for a new one."""

_LAST_COLUMN = 160
_MARK = re.compile(r"\0(\d+)\0")


class FileText:
    """A file's text. What is cut from it carries a mark at each trailing comment, for `aligned`."""

    def __init__(self, text: str, root: TextNode) -> None:
        self.text = text
        inside = {
            found.start()
            for node in root.walk()
            if node.kind == "scalar"
            for found in re.compile("#").finditer(text, node.start, node.end)
        }
        self._comments = set()
        for line in re.finditer(r"(?m)^[ \t]*[^\s#].*#.*", text):
            hashes = (found.start() for found in re.compile(r"(?<=[ \t])#").finditer(text, *line.span()))
            self._comments.add(next((at for at in hashes if at not in inside), None))

    def cut(self, start: int, end: int) -> str:
        def marked(found: re.Match[str]) -> str:
            at = start + found.start()
            return f"\0{column(self.text, at)}\0#" if at in self._comments else "#"

        return re.sub("#", marked, self.text[start:end])


def aligned(text: str) -> str:
    """The text with each marked comment in its old column, where there is room."""
    lines = text.split("\n")
    for i, line in enumerate(lines):
        if "\0" in line:
            before, at, *rest = _MARK.split(line)
            if len(before) != int(at) and (code := before.rstrip()):
                before = (
                    code.ljust(int(at)) if len(code) < int(at) <= _LAST_COLUMN else before[: len(code) + 2]
                )
            lines[i] = before + "".join(rest[::2])
    return "\n".join(lines)


def join_block(source: FileText, node: TextNode, rows: EntryLines) -> str:
    """Comments on their own lines move with the entry below them, and outlive it."""
    text, entries = source.text, node.entries
    indent = "\n" + " " * column(text, entries[0].start)
    leads = [indent + source.cut(node.start, entries[0].start)]
    leads += [source.cut(line_end(text, one.value.end), other.start) for one, other in pairwise(entries)]
    if len(leads) > 1 and all(lead.startswith("\n\n") for lead in leads[1:]):
        indent, leads[0] = "\n" + indent, "\n" + leads[0]
    kept, orphans = {origin for origin, _ in rows}, ""
    for i, lead in enumerate(leads):
        if i in kept:
            leads[i], orphans = orphans + lead, ""
        else:
            orphans += lead.rstrip()
    return ("".join((indent if i is None else leads[i]) + row for i, row in rows) + orphans).lstrip()


def join_flow(source: FileText, node: TextNode, rows: EntryLines) -> str:
    """A comment stays with the entry before it, and the comma goes between them."""
    text, entries = source.text, node.entries
    opening = source.cut(node.start, entries[0].start)
    gaps = [source.cut(one.value.end, other.start) for one, other in pairwise(entries)]
    gaps.append(source.cut(entries[-1].value.end, node.end - 1))
    bare = [re.sub(r"(?m)^([^#,\n]*),", r"\1", gap, count=1) for gap in gaps]
    notes = [gap.rstrip() for gap in bare]
    spaces = [gap[len(note) :] for gap, note in zip(bare, notes, strict=True)]
    new_line = "\n" + margin(text, entries[-1].start)
    usual = spaces[-2] if len(entries) > 1 else new_line if "\n" in opening else " " * (" " in text.strip())
    kept, parts = {origin for origin, _ in rows}, [opening]
    orphans = "".join(note[line_end(note, 0) :] for i, note in enumerate(notes) if i not in kept)
    for at, (i, row) in enumerate(rows):
        last, was_last = at == len(rows) - 1, i == len(entries) - 1
        if i is not None and last == was_last and not (last and orphans):
            parts += [row, gaps[i]]
            continue
        note = ("" if i is None else notes[i]) + (orphans if last else "")
        space = spaces[-1] if last else usual
        comma = "," * (not last or bare[-1] != gaps[-1])
        parts += [row, comma, note, new_line if note and "\n" not in space else space]
    return "".join(parts) + text[node.end - 1]
