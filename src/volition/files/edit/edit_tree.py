"""An edit tree: a file's parsed data with the changes marked. `changes` makes one, and `splice` writes it.

Each node is a `Replacement`, an `EditedCollection`, or an unchanged part of the parsed data, whose scalars
are still text.
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Replacement:
    """Plain data that replaces whatever was there."""

    value: Any


@dataclass
class EditedEntry:
    """An entry of a mapping or a list. `origin` is its key or index in the file, or None if it is new."""

    key: str | None
    origin: str | int | None
    value: Any


@dataclass
class EditedCollection:
    """A mapping or a list whose entries differ from the file's. `defaults` are those of a mapping's keys."""

    is_list: bool
    entries: list[EditedEntry]
    defaults: dict[str, Any] = field(default_factory=dict)


def as_collection(edit: Any) -> EditedCollection | None:
    """Return a node, changed or not, as an `EditedCollection`. None for a scalar or a `Replacement`."""
    if isinstance(edit, dict):
        return EditedCollection(False, [EditedEntry(key, key, each) for key, each in edit.items()])
    if isinstance(edit, list):
        return EditedCollection(True, [EditedEntry(None, i, each) for i, each in enumerate(edit)])
    return edit if isinstance(edit, EditedCollection) else None


def plain_value(edit: Any) -> Any:
    """Return a node as plain data. Text that spells a number, `true` or `false` is converted."""
    if isinstance(edit, Replacement):
        return edit.value
    if collection := as_collection(edit):
        if collection.is_list:
            return [plain_value(entry.value) for entry in collection.entries]
        return {entry.key: plain_value(entry.value) for entry in collection.entries}
    if isinstance(edit, str) and re.fullmatch(r"true|false|-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?", edit):
        return json.loads(edit)
    return edit


def equal_in_order(one: Any, other: Any) -> bool:
    """Whether plain data is equal, with its keys in the same order."""
    return bool(one == other) and json.dumps(one) == json.dumps(other)
