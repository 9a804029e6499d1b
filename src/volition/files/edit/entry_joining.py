"""Join the edited entries of a mapping or a list, each with the comments that were beside it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from volition.files.edit.text_positions import TextNode, column, indentation, line_end

_EntryTexts = Sequence[tuple[int | None, str]]
"""Each entry's index in the file, or None for a new one, and its text."""

_MAX_COMMENT_COLUMN = 160
_COLUMN_MARK = re.compile(r"\0(\d+)\0")
_HASH_AFTER_SPACE = re.compile(r"(?<=[ \t])#")


class FileText:
    """A file's text, and where its end-of-line comments start."""

    def __init__(self, text: str, root: TextNode) -> None:
        self.text = text
        in_scalars = {
            found.start()
            for node in root.walk()
            if node.kind == "scalar"
            for found in _HASH_AFTER_SPACE.finditer(text, node.start, node.end)
        }
        self._comment_starts = set()
        for line in re.finditer(r"(?m)^[ \t]*[^\s#].*#.*", text):
            hashes = (found.start() for found in _HASH_AFTER_SPACE.finditer(text, *line.span()))
            self._comment_starts.add(next((at for at in hashes if at not in in_scalars), None))

    def cut(self, start: int, end: int) -> str:
        """Return a slice, with the column of each end-of-line comment marked for `align_comments`."""

        def mark(found: re.Match[str]) -> str:
            at = start + found.start()
            return f"\0{column(self.text, at)}\0#" if at in self._comment_starts else "#"

        return re.sub("#", mark, self.text[start:end])


def align_comments(text: str) -> str:
    """Remove the marks of `FileText.cut`, and put each comment back in its column if there is room."""
    lines = text.split("\n")
    for i, line in enumerate(lines):
        if "\0" not in line:
            continue
        before, old_column, *rest = _COLUMN_MARK.split(line)
        code = before.rstrip()
        if code and len(before) != int(old_column):
            has_room = len(code) < int(old_column) <= _MAX_COMMENT_COLUMN
            before = code.ljust(int(old_column)) if has_room else before[: len(code) + 2]
        lines[i] = before + "".join(rest[::2])
    return "\n".join(lines)


def join_block(source: FileText, node: TextNode, rows: _EntryTexts) -> str:
    """Join entries in block style. A comment line moves with the entry below it, and stays if that goes."""
    text, entries = source.text, node.entries
    separator = "\n" + " " * column(text, entries[0].start)
    above = [separator + source.cut(node.start, entries[0].start)]
    above += [source.cut(line_end(text, one.value.end), other.start) for one, other in pairwise(entries)]
    if len(above) > 1 and all(each.startswith("\n\n") for each in above[1:]):  # Blank lines part them all.
        separator = "\n" + separator
        above[0] = "\n" + above[0]
    kept = {origin for origin, _ in rows}
    orphans = ""
    for i in range(len(above)):
        if i in kept:
            above[i] = orphans + above[i]
            orphans = ""
        else:
            orphans += above[i].rstrip()
    return ("".join((separator if i is None else above[i]) + row for i, row in rows) + orphans).lstrip()


def join_flow(source: FileText, node: TextNode, rows: _EntryTexts) -> str:
    """Join entries in flow style. A comment stays with the entry before it, and the comma goes between."""
    text, entries = source.text, node.entries
    opening = source.cut(node.start, entries[0].start)
    gaps = [source.cut(one.value.end, other.start) for one, other in pairwise(entries)]
    gaps.append(source.cut(entries[-1].value.end, node.end - 1))
    without_commas = [re.sub(r"(?m)^([^#,\n]*),", r"\1", gap, count=1) for gap in gaps]
    has_trailing_comma = without_commas[-1] != gaps[-1]
    comments = [gap.rstrip() for gap in without_commas]
    spaces = [gap[len(gap.rstrip()) :] for gap in without_commas]
    new_line = "\n" + indentation(text, entries[-1].start)
    if len(entries) > 1:
        usual_space = spaces[-2]
    elif "\n" in opening:
        usual_space = new_line
    else:
        usual_space = " " if " " in text.strip() else ""
    kept = {origin for origin, _ in rows}
    orphans = "".join(each[line_end(each, 0) :] for i, each in enumerate(comments) if i not in kept)
    parts = [opening]
    for at, (i, row) in enumerate(rows):
        is_last = at == len(rows) - 1
        was_last = i == len(entries) - 1
        if i is not None and is_last == was_last and not (is_last and orphans):
            parts += [row, gaps[i]]
            continue
        comment = ("" if i is None else comments[i]) + (orphans if is_last else "")
        space = spaces[-1] if is_last else usual_space
        comma = "," if has_trailing_comma or not is_last else ""
        parts += [row, comma, comment, new_line if comment and "\n" not in space else space]
    return "".join(parts) + text[node.end - 1]
