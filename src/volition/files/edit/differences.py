"""Reduce the edit of a whole brain to an edit of a file that extends a base: only what differs from it.

It is the reverse of `read/inheritance.py`, and like that knows nothing of what the entries of a table mean.
"""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from volition.errors import UsageError
from volition.faults import fold
from volition.files.edit.edit_tree import Edit, edited_mapping, unchanged
from volition.files.read import keys
from volition.files.read.inheritance import (
    TABLES,
    in_merged_order,
    inherited,
    merged_names,
    shorthand_expanded,
)
from volition.files.read.linked_files import brain_data, is_scenario, linked_path
from volition.files.read.reader import find_key, get_any_case
from volition.files.syntax.disk import PathLike
from volition.files.syntax.document import Document
from volition.files.syntax.scalars import parse_plain_data
from volition.mind.brain_and_mind import Brain
from volition.world.definition.scenario import Scenario


@dataclass(frozen=True)
class BaseBrain:
    """The base of a brain that is being saved."""

    data: dict[str, Any]
    """All that the brain inherits, as parsed."""
    own: dict[str, Any]
    """The brain as its own file has it."""
    path: str
    """What `extends` must say in the saved file."""

    @classmethod
    def of(cls, document: Document, destination: PathLike) -> BaseBrain | None:
        """Return the base of the document's brain, which is to be saved in `destination`, if it has one."""
        if (base := inherited(document)) is None:
            return None
        own: Any = brain_data(document)
        return cls(base.data, own, _path_from(destination, document.file, get_any_case(own, "extends")))

    @property
    def has_moved(self) -> bool:
        """Whether `extends` must change, because the brain is saved in another folder."""
        return bool(self.path != get_any_case(self.own, "extends"))

    def ordered(self, definition: Brain | Scenario) -> Brain | Scenario:
        """Return the definition with its tables in the order in which they would load.

        Raises `UsageError` if that moves an action, since their order settles ties.
        """
        brain = definition.brain if isinstance(definition, Scenario) else definition
        changes = {}
        for key in TABLES:
            table = getattr(brain, key)
            names = in_merged_order(table, get_any_case(self.data, key) or ())
            if moved := [name for name, there in zip(table, names, strict=True) if name != there]:
                if key == "actions":
                    raise UsageError(
                        f"{moved[0]!r} is out of place: the actions of {self.path} keep their order, and "
                        "new ones follow them. Move it, or save without 'like' for a file that stands alone."
                    )
                changes[key] = {name: table[name] for name in names}
        if not changes:
            return definition
        brain = brain.replace(**changes)
        return definition.replace(brain=brain) if isinstance(definition, Scenario) else brain

    def differences(self, edit: Edit) -> Edit:
        """Return the edit of the file, given that of the whole brain or of a scenario that holds it."""
        entries = _entries(edit)
        if is_scenario(edit.value):
            key = find_key(edit.value, "brain")
            return edited_mapping(
                [self.differences(each).at(key, key) if each.key == key else each for each in entries]
            )
        key = find_key(self.own, "extends")
        extends = Edit(self.path) if self.has_moved else unchanged(self.own[key])
        # A table that has lost its last entry is gone from the edit, and must still remove the base's.
        present = {fold(each.key or "") for each in entries}
        emptied = [Edit({}).at(name, name) for name in self.data if fold(name) in TABLES.keys() - present]
        return _mapping((), [extends.at(key, key), *entries, *emptied], self.own, self.data)


def _mapping(path: tuple[str, ...], wanted: list[Edit], own: dict[str, Any], base: dict[str, Any]) -> Edit:
    """Return the edit of `own` that gives `wanted` when merged: the brain, a table, or an entry of one."""
    spellings = {name: written for written, name in merged_names(base, own).items()}
    nulls = [name for name, written in spellings.items() if own[written] is None]
    rows: dict[str, Edit] = {}
    new_rows = []
    for entry in wanted:
        name = entry.key or ""
        written = spellings.get(name)
        if entry.origin != name and (name in base or entry.origin in base):  # Renamed, or put back.
            entry = Edit(entry.value, redundant=entry.redundant).at(name)
        if entry.redundant and name in nulls:
            rows[name] = unchanged(None).at(written, written)
        elif name not in base:
            new_rows.append(entry.at(name, entry.origin or written))
        elif row := _override((*path, name), entry, own, written, base[name]):
            rows[name] = row.at(written or name, written)
    for name in {*base, *nulls} - {entry.key for entry in wanted}:
        written = spellings.get(name)
        rows[name] = (unchanged(None) if name in nulls else Edit(None)).at(written or name, written)
    overrides = [rows[name] for name in dict.fromkeys([*base, *nulls]) if name in rows]
    return edited_mapping(_in_file_order(overrides, new_rows, own, keep_new_order=len(path) == 1))


def _override(
    path: tuple[str, ...], wanted: Edit, parent: dict[str, Any], written: str | None, base: Any
) -> Edit | None:
    """Return the edit of something that the base has too. None if the file lacks it, and need not have it.

    `written` is its key in `parent`, the file's own mapping, if it is there.
    """
    own = None if written is None else parent[written]
    section = TABLES.get(fold(path[0]))
    if section is None or len(path) > 2:
        edit = _replacement(wanted, own)
        is_inherited = _is_same_value(path, wanted.value, base)
    else:
        edit = _merged(path, section if len(path) == 2 else "", wanted, own, base)
        is_inherited = edit.redundant or edit.value == {}
    if written is None:
        return None if is_inherited else Edit(edit.value)
    if own is None and len(path) == 1 and section and is_inherited:
        return unchanged(None)  # An empty heading.
    return replace(edit, redundant=is_inherited and not _is_same_value(path, edit.value, own))


def _is_same_value(path: tuple[str, ...], value: Any, raw: Any) -> bool:
    """Return whether a key that was parsed as `raw` has this value. In `data`, the types must agree too."""
    if len(path) == 3 and fold(path[-1]) == "data":
        return json.dumps(value, sort_keys=True) == json.dumps(parse_plain_data(raw), sort_keys=True)
    return bool(value == unchanged(raw).value)


def _replacement(wanted: Edit, own: Any) -> Edit:
    """Return the edit of a key that replaces the base's. A default is spelled out if it is a scalar."""
    if wanted.redundant and isinstance(wanted.value, dict | list):
        return Edit(None)
    return Edit(wanted.value) if own is None else wanted


def _merged(path: tuple[str, ...], section: str, wanted: Edit, own: Any, base: Any) -> Edit:
    """Return the edit of a table or, with its `section`, of an entry of one. A shorthand stays one."""
    if not isinstance(wanted.value, dict):
        wanted = Edit(shorthand_expanded(section, wanted.value))
    expanded = shorthand_expanded(section, own)
    edit = _mapping(path, _entries(wanted), expanded, shorthand_expanded(section, base))
    if isinstance(own, dict):
        return edit
    rows = [row for row in _entries(edit) if row.origin or not row.redundant]
    if len(rows) == 1 and rows[0].value is not None:
        [row] = rows
        if fold(row.key or "") == keys.shorthand_key(section, row.value) != "":
            return row if row.origin else Edit(row.value)
    return Edit(edit.value)


def _entries(edit: Edit) -> list[Edit]:
    """Return the entries of a mapping's edit, also when it replaces the mapping whole."""
    if edit.entries is not None:
        return edit.entries
    return [Edit(value).at(key) for key, value in (edit.value or {}).items()]


def _in_file_order(
    overrides: list[Edit], new_rows: list[Edit], own: dict[str, Any], *, keep_new_order: bool
) -> list[Edit]:
    """Return the rows as the file orders them, with those that it lacks last.

    With `keep_new_order`, the `new_rows`, which the base lacks, share their places out in their own order.
    """
    positions: dict[Any, int] = {written: i for i, written in enumerate(own)}
    rows = sorted([*overrides, *new_rows], key=lambda row: positions.get(row.origin, len(own)))
    if not keep_new_order:
        return rows
    new_names, in_order = {row.key for row in new_rows}, iter(new_rows)
    return [next(in_order) if row.key in new_names else row for row in rows]


def _path_from(destination: PathLike, file: str, named: str) -> str:
    """Return the path that leads from `destination` to what `named` leads to from `file`."""
    folder = Path(destination).parent.resolve()
    if Path(named).is_absolute() or folder == Path(file).parent.resolve():
        return named
    base = linked_path(file, named)
    base = base.parent.resolve() / base.name
    if base.drive != folder.drive:
        return base.as_posix()
    return Path(os.path.relpath(base, folder)).as_posix()
