"""What a file should come to hold: its parsed tree, with the changes marked.

Scalars that stay are still the parser's text. `changes` makes such a tree, and `splice` writes it.
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Fresh:
    """Plain data that replaces whatever was there."""

    value: Any


@dataclass
class WantedEntry:
    """An entry. `origin` is the key or position that it has in the file, and None for a new one."""

    key: str | None
    origin: str | int | None
    value: Any


@dataclass
class Edited:
    """A mapping or a list whose entries differ from the file's."""

    is_list: bool
    slots: list[WantedEntry]
    defaults: dict[str, Any] = field(default_factory=dict)
    """What the keys that it lacks count as."""


def edited(wanted: Edited | dict[str, Any] | list[Any]) -> Edited:
    if isinstance(wanted, dict):
        return Edited(False, [WantedEntry(key, key, each) for key, each in wanted.items()])
    if isinstance(wanted, list):
        return Edited(True, [WantedEntry(None, i, each) for i, each in enumerate(wanted)])
    return wanted


def data_of(wanted: Any) -> Any:
    """As plain data, in which text that spells a number or a flag is one."""
    if isinstance(wanted, Fresh):
        return wanted.value
    if isinstance(wanted, (Edited, dict, list)):
        parts = edited(wanted)
        if parts.is_list:
            return [data_of(slot.value) for slot in parts.slots]
        return {slot.key: data_of(slot.value) for slot in parts.slots}
    if isinstance(wanted, str) and re.fullmatch(r"true|false|-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?", wanted):
        return json.loads(wanted)
    return wanted


def same(one: Any, other: Any) -> bool:
    """Whether plain data is equal, with its keys in the same order."""
    return bool(one == other) and json.dumps(one) == json.dumps(other)
