"""Parse YAML into a `Document`. It reads the parser's events, so limits apply before anything is built."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from volition import limits
from volition.errors import FileError
from volition.faults import fold
from volition.files.syntax.document import (
    FENCE_HINT,
    Document,
    MappingNode,
    Quoted,
    SequenceNode,
    TreeBuilder,
)

NULLS = ("", "~", "null", "Null", "NULL")
_PLAIN_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "null", "map", "seq")}
_MERGE = "<<\0"  # No file can spell this, so a quoted "<<" stays an ordinary key.
_COMMA = re.compile(r"\s*,")
_KEY_WITHOUT_SPACE = re.compile(r"[^\W\d][\w ]*:[^\s/\\]")


@contextmanager
def yaml_parser() -> Iterator[YAML]:
    """Give ruamel's pure-Python parser, with its warnings silenced."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield YAML(typ="safe", pure=True)


def with_whole_formulas(text: str, parsed: Iterator[Any]) -> Iterator[Any]:
    """Yield the parser's events, with a formula kept whole in `{formula: max(a, 1), range: [0, 9]}`.

    There YAML ends the value at the comma, and reads `1)` as a key with no value.
    """
    key: Any = None
    for event in parsed:
        unused: list[Any] = []
        if _is_bare(key) and fold(key.value) == "formula" and _is_bare(event):
            while event.value.count("(") > event.value.count(")") and _COMMA.match(
                text, event.end_mark.index
            ):
                unused = list(islice(parsed, 2))
                if len(unused) < 2 or not all(map(_is_bare, unused)) or unused[1].value:
                    break
                event.value, event.end_mark, unused = (
                    f"{event.value}, {unused[0].value}",
                    unused[0].end_mark,
                    [],
                )
        yield from (event, *unused)
        key = event


def _is_bare(event: Any) -> bool:
    return isinstance(event, events.ScalarEvent) and not event.style


def parse_yaml(file: str, text: str) -> Document:
    """Return the text's `Document`. Raises `FileError` if it is not valid YAML, or passes a limit."""
    parser = _YamlEventReader(file, text)
    try:
        with yaml_parser() as yaml:
            for event in with_whole_formulas(text, yaml.parse(text)):
                parser.handle(event)
    except FileError:
        raise
    except MarkedYAMLError as error:
        raise _syntax_error(file, text, error) from error
    except (YAMLError, AssertionError, ValueError, OverflowError) as error:
        position = getattr(error, "position", None)
        if position is None:
            raise FileError.at(file, f"this is not valid YAML: {error}.") from error
        message = f"this holds the control character {text[position]!r}. Is it a text file?"
        raise FileError.at(file, message, text.count("\n", 0, position) + 1) from error
    return parser.tree.document


def _syntax_error(file: str, text: str, error: MarkedYAMLError) -> FileError:
    lines = text.split("\n")
    here = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    began = min(error.context_mark.line, here) if error.context_mark else here
    for number in dict.fromkeys((here, began, max(here - 1, 0))):
        code = lines[number].split(" #")[0]
        if "\t" in code or (number == here and "'\\t'" in str(error.problem)):
            return FileError.at(file, "YAML does not allow a tab here. Use spaces.", number + 1)
        if "\u00a0" in code:
            return FileError.at(file, "this line has a no-break space. Use ordinary spaces.", number + 1)
        if _KEY_WITHOUT_SPACE.match(code.lstrip(" -")):
            return FileError.at(file, "a key needs a space after its colon.", number + 1)
    hint = " Check its indentation, and quote any name that holds a colon."
    if lines[here].startswith("```"):
        hint = FENCE_HINT
    elif "flow" in str(error.context) or "quoted" in str(error.context):
        hint = f" Check the commas, quotes and closing brackets from line {began + 1} on."
    return FileError.at(file, f"this is not valid YAML: {error.problem}.{hint}", here + 1)


@dataclass
class _OpenCollection:
    start: Any
    values_before: int
    height: int = 1


class _YamlEventReader:
    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self.text = text
        self.tree = TreeBuilder(file)
        self._open: list[_OpenCollection] = []
        self._anchors: dict[str, tuple[Any, int, int]] = {}  # The value, its size and its height.
        self._values = self._aliased = self._documents = 0

    def handle(self, event: Any) -> None:
        line = event.start_mark.line + 1
        tag = getattr(event, "tag", None)
        if tag is not None and tag not in _PLAIN_TAGS:
            raise FileError.at(self.file, f"the tag {tag!r} is not allowed: files hold plain data.", line)
        if isinstance(event, events.DocumentStartEvent):
            self._documents += 1
        elif self._documents > 1 and isinstance(event, events.NodeEvent):
            if getattr(event, "value", None) != "":
                raise FileError.at(self.file, "a file holds one document. Remove the second '---'.", line)
        elif isinstance(event, events.ScalarEvent):
            self._scalar(event, line)
        elif isinstance(event, events.AliasEvent):
            self._alias(event, line)
        elif isinstance(event, events.CollectionStartEvent):
            self.tree.begin(
                MappingNode() if isinstance(event, events.MappingStartEvent) else SequenceNode(), line
            )
            self._open.append(_OpenCollection(event, self._values))
            self._values += 1
        elif isinstance(event, events.CollectionEndEvent):
            self._end(event)

    def _scalar(self, event: Any, line: int) -> None:
        tree = self.tree
        value = event.value
        bare = not event.style and event.tag is None
        if tree.awaits_key:
            if bare and value.startswith("\u00a0"):
                raise FileError.at(self.file, "this line has a no-break space. Use ordinary spaces.", line)
            value = _MERGE if bare and value == "<<" else value
        elif bare and value == "" and self._report_mistyped_pair(line):
            tree.drop_key()
            return
        elif bare and value in NULLS:
            value = None
        elif event.style or event.tag == "tag:yaml.org,2002:str":
            value = Quoted(value)
        if event.anchor:
            self._anchors[event.anchor] = (value, 1, 0)
        self._values += 1
        tree.add(value, line)

    def _report_mistyped_pair(self, line: int) -> bool:
        """Report `{at: 0,5}` or `{at:0.5}`, which YAML reads as a key with no value. True if it was one."""
        parent, key = self.tree.parent, self.tree.key
        if not isinstance(parent, MappingNode) or key is None or not self._open[-1].start.flow_style:
            return False
        last = next(reversed(parent), None)
        follows_number = last and re.fullmatch(r"[-+]?[\d.]+", str(parent[last]))
        if last and follows_number and re.fullmatch(r"\d+([.e][-+]?\d+)?", key):
            self.tree.fault(decimal_comma_message(f"{parent[last]},{key}"), line, last)
        elif ":" in key:
            self.tree.fault(f"{key!r} needs a space after its colon: {key.replace(':', ': ', 1)}", line)
            name, _, value = key.partition(":")
            parent.setdefault(name, value)  # So that no other fault follows.
            parent.lines[name] = line
        else:
            return False
        return True

    def _alias(self, event: Any, line: int) -> None:
        if event.anchor not in self._anchors:
            raise FileError.at(
                self.file, f"no finished anchor '&{event.anchor}' comes before this alias.", line
            )
        value, size, height = self._anchors[event.anchor]
        self._values += size
        self._aliased += size
        if self._aliased > limits.ALIASED_VALUES:
            message = f"aliases add more than the limit of {limits.ALIASED_VALUES:,} values."
            raise FileError.at(self.file, message, line)
        self.tree.check_depth(height, line)
        self._record_child_height(height)
        self.tree.add(value, line)

    def _record_child_height(self, height: int) -> None:
        if self._open:
            self._open[-1].height = max(self._open[-1].height, height + 1)

    def _end(self, event: Any) -> None:
        collection = self._open.pop()
        node = self.tree.parent
        start = collection.start
        line = start.start_mark.line + 1
        if isinstance(node, MappingNode) and _MERGE in node:
            self._merge(node)
        elif (
            isinstance(node, SequenceNode)
            and start.flow_style
            and all(isinstance(each, str) for each in node)
        ):
            # In `[0,5, 0,7]`, the commas without a space are surely decimal ones.
            written = re.sub(r"\s#.*", "", self.text[start.start_mark.index : event.end_mark.index])
            unspaced = re.search(r"(?<![\d.])-?\d+,\d+(?![\d.])", written)
            if unspaced and re.search(r",\s+[-\d.]", written) and "." not in written:
                self.tree.fault(
                    f"{decimal_comma_message(unspaced.group())} If it is two, put a space after the comma.",
                    line,
                )
        self._record_child_height(collection.height)
        self.tree.end()
        if start.anchor:
            self._anchors[start.anchor] = (node, self._values - collection.values_before, collection.height)

    def _merge(self, node: MappingNode) -> None:
        merged, line = node.pop(_MERGE), node.lines.pop(_MERGE)
        own = dict(node)
        before = [key for key in node if node.lines[key] < line]
        node.clear()
        node.update((key, own[key]) for key in before)
        for other in merged if isinstance(merged, SequenceNode) else [merged]:
            if not isinstance(other, MappingNode):
                self.tree.fault("'<<' must be followed by a mapping, or by a list of them.", line)
                continue
            for key, value in other.items():
                node.setdefault(key, value)
                node.lines.setdefault(key, other.lines[key])
        node.update(own)


def decimal_comma_message(number: str) -> str:
    return (
        f"{number} looks like one number with a comma in it. Write decimals with a point, and no other mark."
    )
