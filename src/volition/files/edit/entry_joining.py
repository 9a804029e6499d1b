"""Join the edited entries of a mapping or a list, each with the comments that were above and beside it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from volition.files.edit.text_positions import TextNode, column, indentation

_EntryTexts = Sequence[tuple[int | None, str]]
"""Each entry's index in the file, or None for a new one, and its text."""

_MAX_COMMENT_COLUMN = 160
_QUOTED = r"""(?<!\w)'[^'\n]*'|(?<!\w)"(?:[^"\\\n]|\\.)*\""""
_LINE_WITH_COMMENT = re.compile(
    rf"(?m)^(?P<code>(?:[ \t]*+(?:{_QUOTED}|[^\s#]|(?<=\S)#))++)(?P<gap>[ \t]+)(?P<comment>#.*)"
)
_COMMA = re.compile(r"(?m)^([^#,\n]*),")


def join_block(text: str, node: TextNode, rows: _EntryTexts) -> str:
    """Join entries in block style. Each row ends with the comment beside it."""
    above = [text[entry.lead : entry.start] for entry in node.entries]
    separator = "\n" + " " * column(text, node.entries[0].start)
    if len(above) > 1 and all(each.startswith("\n\n") for each in above[1:]):  # Blank lines part them all.
        separator = "\n" + separator
    *above, below = _pass_on_headings(text, node, rows, [separator + above[0], *above[1:]])
    return ("".join((separator if i is None else above[i]) + row for i, row in rows) + below).lstrip()


def join_flow(text: str, node: TextNode, rows: _EntryTexts) -> str:
    """Join entries in flow style, with their brackets and commas."""
    entries, last = node.entries, node.entries[-1]
    above = [_COMMA.sub(r"\1", text[entry.lead : entry.start]) for entry in entries]
    beside = [_COMMA.sub(r"\1", text[entry.value.end : entry.end]).rstrip() for entry in entries]
    joined, closing = text[node.start : entries[0].lead], text[last.end : node.end]
    if [i for i, _ in rows] == list(range(len(entries))):  # Every comma stays where it is.
        for entry, (_, row) in zip(entries, rows, strict=True):
            joined += text[entry.lead : entry.start] + row + text[entry.value.end : entry.end]
        return joined + closing
    new_line = "\n" + indentation(text, last.start)
    first_space, usual_space = (new_line if "\n" in each else each for each in (above[0], above[-1]))
    if len(entries) == 1 and "\n" not in usual_space:
        usual_space = " " if " " in text.strip() else ""
    *above, below = _pass_on_headings(text, node, rows, above)
    last_comma = "," if _COMMA.search(text[last.value.end : node.end]) else ""
    comment = ""
    for at, (i, row) in enumerate(rows):
        if i is not None and ("#" in above[i] or (i > 0 and at > 0)):
            space = above[i]
        else:
            space = usual_space if at else first_space
        joined += (new_line if comment and "\n" not in space else space) + row
        comment = "" if i is None else beside[i]
        joined += ("," if at < len(rows) - 1 else last_comma) + comment
    closing = _COMMA.sub(r"\1", closing)
    return joined + below + (new_line if (comment or below) and "\n" not in closing else "") + closing


def _pass_on_headings(text: str, node: TextNode, rows: _EntryTexts, above: list[str]) -> list[str]:
    """Return the lines above each entry and then those below the last, once the removed entries are gone.

    The comments above a removed entry go with it, except two kinds that may speak of other entries: those
    that a blank line sets apart, and those that head a run of entries with no comments of their own.
    """
    above, kept = [*above, "\n\n"], {i for i, _ in rows}
    for i in range(len(node.entries)):
        if i in kept or "#" not in above[i]:
            continue
        if "\n\n" not in above[i + 1] and not node.entries[i + 1].has_comment(text):
            above[i + 1] = above[i]
        elif set_apart := above[i].rpartition("\n\n")[0].rstrip():
            above[i + 1] = set_apart + "\n\n" + above[i + 1].lstrip("\n")
    return [*above[:-1], above[-1].rstrip()]


def align_comments(edited: str, original: str) -> str:
    """Put each comment that was lined up in `original` back in its column, where the edit left room."""
    comments = list(_LINE_WITH_COMMENT.finditer(original))
    uses = Counter(len(line["code"] + line["gap"]) for line in comments)
    columns = defaultdict(list)
    for line in comments:
        if uses[at := len(line["code"] + line["gap"])] > 1 or len(line["gap"]) > 2:
            columns[line["gap"], line["comment"]].append(at)

    def align(line: re.Match[str]) -> str:
        code, gap, comment = line.groups()
        now = len(code + gap)
        at = min(columns[gap, comment], key=lambda each: abs(each - now), default=now)
        if at == now:
            return line[0]
        return (code.ljust(at) if len(code) < at <= _MAX_COMMENT_COLUMN else code + gap[:2]) + comment

    return _LINE_WITH_COMMENT.sub(align, edited)
