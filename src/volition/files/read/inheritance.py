"""`extends`: merge a brain's parsed data over its bases', so that the readers see one whole brain.

This knows which keys of a brain are tables of names, and nothing of what their entries mean.
`edit/differences.py` does the reverse.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any

from volition.errors import Fault, KeyPath
from volition.faults import fold, suggest
from volition.files.read import keys
from volition.files.read.linked_files import bases_of, brain_data, is_scenario
from volition.files.read.read_brain import curves_by_name
from volition.files.read.reader import NameMatcher, Reader, find_key
from volition.files.syntax.document import Document, MappingNode

TABLES = {
    name: key.type.section
    for name, key in keys.BRAIN.items()
    if isinstance(key.type, keys.Part) and key.type.shape == "named"
}
"""The keys of a brain whose entries merge by name, each with the section that describes an entry."""

_NOT_INHERITED = {*keys.HEADER, "goals"}


def with_bases(document: Document) -> Document:
    """Return the document with all that its brain inherits, and no `extends`. Each value keeps its place.

    Raises `FileError` as `bases_of` does. Lesser faults are among the result's.
    """
    base = inherited(document)
    return document if base is None else merged(base, document)


def inherited(document: Document) -> Document | None:
    """Return what the document's brain inherits from its bases, or None if it extends nothing."""
    result = None
    for base in reversed(bases_of(document)):
        reader = Reader(base if result is None else merged(result, base))
        header = {key: value for key, value in base.data.items() if fold(key) in keys.HEADER}
        reader.section((), header, keys.HEADER)
        result = Document(base.file, _without(reader.document.data, _NOT_INHERITED), reader.faults)
    return result


def merged(base: Document, document: Document) -> Document:
    """Return the document with its brain merged over `base`, which `inherited` gave."""
    faults = [*base.faults, *document.faults]
    own = _without(brain_data(document), {"extends"})
    if not is_scenario(document.data):
        data = _Merger(document.file, (), faults).mapping((), base.data, base.file, own)
    else:
        data = _without(document.data, ())
        brain = _Merger(document.file, ("brain",), faults).mapping((), base.data, base.file, own)
        data[find_key(data, "brain")] = brain
    return Document(document.file, data, faults)


def merged_names(base: Collection[str], own: Collection[str]) -> dict[str, str]:
    """Return the name that each of `own` has when merged: the base's, if it differs only in letter case."""
    match = NameMatcher(base)
    names, taken = {}, set(own)
    for written in own:
        names[written] = written if match(written) in taken else match(written)
        taken.add(names[written])
    return names


def in_merged_order(names: Collection[str], base: Iterable[str]) -> list[str]:
    """Return the names of a table in the only order that merging can give: the base's, then the new ones."""
    return list(dict.fromkeys([*(name for name in base if name in names), *names]))


def shorthand_expanded(section: str, raw: Any) -> Any:
    """Return an entry of a table as a mapping. One that is neither that nor a shorthand stays as it is."""
    if raw is None:
        return {}
    key = "" if isinstance(raw, dict) else keys.shorthand_key(section, raw)
    return {key: raw} if key else raw


class _Merger:
    """Merges one file's brain, which is at `prefix` in it. A `path` starts at the brain."""

    def __init__(self, file: str, prefix: KeyPath, faults: list[Fault]) -> None:
        self._file = file
        self._prefix = prefix
        self._faults = faults

    def mapping(
        self, path: tuple[str, ...], base: MappingNode, base_file: str, own: MappingNode
    ) -> MappingNode:
        """Merge the brain itself, one of its tables, or an entry of a table."""
        result = _without(base, ())
        result.files = {name: base.files.get(name, base_file) for name in base}
        for written, name in merged_names(base, own).items():
            value, line, here = own[written], own.lines[written], (*path, name)
            if value is None and not path and fold(name) in TABLES:
                continue  # A heading whose entries are all commented out must not remove the base's.
            if value is None and name in base:
                del result[name]
                continue
            if value is None and len(path) == 1:
                hint = suggest(written, base) if base else ""
                message = f"the base has none of this name to remove.{hint} For a new, empty one, write {{}}."
                self._faults.append(Fault((*self._prefix, *here), message, self._file, line))
                continue
            if value is None and fold(name) in _declared_keys(path):
                continue  # It has its default already.
            result[name] = self._value(here, base, result.files.pop(name, base_file), value, line)
            result.lines[name] = line
        return result

    def _value(self, path: tuple[str, ...], parent: MappingNode, base_file: str, own: Any, line: int) -> Any:
        """Return the merged value at `path`. `parent` is the base's mapping that would hold it."""
        section, name = TABLES.get(fold(path[0])), path[-1]
        if section is None or len(path) > 2 or (len(path) == 2 and name not in parent):
            return own
        if len(path) == 1:
            section = ""  # A table has no shorthand.
        base = _as_node(shorthand_expanded(section, parent.get(name)), parent.lines.get(name, 1))
        expanded = _as_node(shorthand_expanded(section, own), line)
        if isinstance(base, MappingNode) and isinstance(expanded, MappingNode):
            return self.mapping(path, base, base_file, expanded)
        if not isinstance(base, MappingNode):
            message = "must be a mapping of keys to values."
            self._faults.append(Fault(path, message, base_file, parent.lines[name]))
        return own


def _declared_keys(path: tuple[str, ...]) -> keys.Section:
    """Return the keys of the brain or, given the path of an entry of a table, those of the entry."""
    section = TABLES[fold(path[0])] if path else "brain"
    if section != "consideration":
        return keys.SECTIONS[section]
    of_curves = {
        name: key for kind in curves_by_name().values() for name, key in keys.curve_keys(kind).items()
    }
    return {**keys.CONSIDER, **keys.GROUP, **of_curves}


def _as_node(raw: Any, line: int) -> Any:
    """Return a plain mapping as a node that is all on `line`, and anything else as it is."""
    if isinstance(raw, MappingNode) or not isinstance(raw, dict):
        return raw
    node = MappingNode()
    node.update(raw)
    node.lines = dict.fromkeys(raw, line)
    return node


def _without(node: Any, left_out: Collection[str]) -> MappingNode:
    """Return a copy of a node without some keys, in any letter case. Aliases may share the original."""
    copy = MappingNode()
    copy.update((key, value) for key, value in node.items() if fold(key) not in left_out)
    copy.lines = dict(node.lines)
    copy.files = dict(node.files)
    return copy
