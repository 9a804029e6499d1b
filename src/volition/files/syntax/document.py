"""A parsed file: mappings and lists that know their lines, over scalars that are still text.

Scalars stay text until a key says what they are. So `"0.5"` is as good as `0.5`, and an
action named `no` or `1` keeps its name.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from volition import limits
from volition.errors import Fault, FileError, KeyPath
from volition.faults import fold

FENCE_HINT = " Remove the ``` lines that Markdown puts around code."


class Quoted(str):
    """A value that stood in quotes. That matters only in an action's `data`, where no key gives a type."""

    __slots__ = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


class MappingNode(dict[str, Any]):
    def __init__(self) -> None:
        self.lines: dict[str, int] = {}
        self.files: dict[str, str] = {}
        """The file of each entry that was merged in from another."""


class SequenceNode(list[Any]):
    def __init__(self) -> None:
        self.lines: list[int] = []


@dataclass
class Document:
    file: str
    data: Any = None
    faults: list[Fault] = field(default_factory=list)
    """Faults in the text that did not stop the parser."""

    def place_of(self, path: KeyPath) -> tuple[str, int]:
        """Return the file and line of the value at `path` or, if it is missing, of its nearest ancestor."""
        node, file, line = self.data, self.file, 1
        for step in path:
            if isinstance(node, MappingNode) and isinstance(step, str):
                key = step if step in node else next((k for k in node if fold(k) == fold(step)), None)
                if key is None:
                    break
                node, file, line = node[key], node.files.get(key, file), node.lines[key]
            elif isinstance(node, SequenceNode) and isinstance(step, int) and step < len(node):
                node, line = node[step], node.lines[step]
            elif step != 0:  # A lone entry may stand for a list of one.
                break
        return file, line


@dataclass
class _OpenNode:
    node: MappingNode | SequenceNode
    line: int
    key: str | None = None
    key_line: int = 0


class TreeBuilder:
    """Builds a `Document` from a parser's values, which are given in reading order."""

    def __init__(self, file: str) -> None:
        self.document = Document(file)
        self._open: list[_OpenNode] = []

    @property
    def depth(self) -> int:
        return len(self._open)

    @property
    def parent(self) -> MappingNode | SequenceNode | None:
        return self._open[-1].node if self._open else None

    @property
    def key(self) -> str | None:
        """The key that awaits its value."""
        return self._open[-1].key if self._open else None

    @property
    def awaits_key(self) -> bool:
        return isinstance(self.parent, MappingNode) and self.key is None

    @property
    def path(self) -> KeyPath:
        """The path of the innermost open mapping or list."""
        return tuple(
            len(each.node) if isinstance(each.node, SequenceNode) else each.key or ""
            for each in self._open[:-1]
        )

    def fault(self, message: str, line: int, *keys: str | int) -> None:
        self.document.faults.append(Fault((*self.path, *keys), message, self.document.file, line))

    def drop_key(self) -> None:
        self._open[-1].key = None

    def begin(self, node: MappingNode | SequenceNode, line: int) -> None:
        self.check_depth(1, line)
        self._open.append(_OpenNode(node, line))

    def check_depth(self, more: int, line: int) -> None:
        if self.depth + more > limits.FILE_NESTING:
            raise FileError.at(
                self.document.file, f"this nests deeper than the limit of {limits.FILE_NESTING}.", line
            )

    def end(self) -> None:
        """Close the innermost mapping or list."""
        closed = self._open.pop()
        self.add(closed.node, closed.line)

    def add(self, value: Any, line: int) -> None:
        """Add a key or a value to the innermost open mapping or list."""
        if not self._open:
            self.document.data = value
            return
        top = self._open[-1]
        if isinstance(top.node, SequenceNode):
            top.node.append(value)
            top.node.lines.append(line)
        elif top.key is None:
            if not isinstance(value, str):
                message = "a key must be a name, not a list or a mapping. Look for doubled braces."
                raise FileError.at(self.document.file, message, line)
            top.key = value
            top.key_line = line
        else:
            key, top.key = top.key, None
            if key in top.node:
                first = top.node.lines[key]
                self.fault(f"this key is already on line {first}. Remove or rename one.", top.key_line, key)
            else:
                top.node[key] = value
                top.node.lines[key] = top.key_line
