"""An edit tree: what each part of a file should hold, and which of the file's entries it comes from."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from volition.files.syntax.document import Quoted


@dataclass(frozen=True)
class Edit:
    """A value as plain data, in the file's own spellings. `Edit(value)` replaces whatever was there."""

    value: Any
    entries: list[Edit] | None = None
    """The edits inside a mapping or a list that is edited in place."""
    is_unchanged_scalar: bool = False
    key: str | None = None
    origin: str | int | None = None
    """Its key or index in the file, or None if it is new."""
    redundant: bool = False
    """Whether it says what holds without it. It is written only to keep a comment or to override `<<`."""
    is_typed: bool = False
    """Whether quotes would change what it means, so that those of the old value may not be kept."""

    def at(self, key: str | None, origin: str | int | None = None) -> Edit:
        """Return this as an entry of a mapping or, without a key, of a list."""
        return replace(self, key=key, origin=origin)


def edited_mapping(entries: list[Edit]) -> Edit:
    return Edit({entry.key: entry.value for entry in entries if not entry.redundant}, entries)


def edited_list(entries: list[Edit]) -> Edit:
    return Edit([entry.value for entry in entries], entries)


def unchanged(raw: Any) -> Edit:
    """Return the edit that leaves parsed data as it is. Bare numbers and flags are converted."""
    if isinstance(raw, dict):
        return edited_mapping([unchanged(each).at(key, key) for key, each in raw.items()])
    if isinstance(raw, list):
        return edited_list([unchanged(each).at(None, i) for i, each in enumerate(raw)])
    if isinstance(raw, Quoted):
        return Edit(str(raw), is_unchanged_scalar=True)
    is_literal = isinstance(raw, str) and re.fullmatch(r"true|false|-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?", raw)
    return Edit(json.loads(raw) if is_literal else raw, is_unchanged_scalar=True)


def equal_in_order(one: Any, other: Any) -> bool:
    """Whether plain data is equal, with its keys in the same order."""
    return bool(one == other) and json.dumps(one) == json.dumps(other)
