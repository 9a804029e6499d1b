"""Find where a definition's data names one of its own parts, to rename it or to take it out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from volition.errors import KeyPath
from volition.files.read import keys
from volition.files.read.keys import Part
from volition.studio.state.data_paths import Data, brain_root, get, goal_paths, put
from volition.world.definition.adverts import gain_of

_NAMESPACES = {"needs": "inputs", "chains": "items", "socials": "actions"}
"""Tables whose names are used as those of another."""
_NAMED_BY_VALUE = {
    "inputs": ("input",),
    "items": ("use",),
    "actions": ("action", "fallback", "choose", "avoid"),
}
_NAMED_BY_KEY = {
    "inputs": ("inputs", "needs", "gives", "rates", "advertises", "start", "above"),
    "items": ("items", "chains"),
    "actions": ("actions", "socials", "activities", "share"),
    "params": ("params",),
}
_VALUE_TABLES = {key: table for table, names in _NAMED_BY_VALUE.items() for key in names}
_KEY_TABLES = {key: table for table, names in _NAMED_BY_KEY.items() for key in names}
_CONSIDERATION = {**keys.GROUP, **keys.CONSIDER, "pieces": keys.GROUP["consider"]}


class Mention(NamedTuple):
    path: KeyPath
    as_key: bool
    """Whether the name is the last step of the path, rather than the value there."""


def mentions(data: Data, table: str, name: str) -> list[Mention]:
    """Return each place that names a part, with its own entry. Inner ones come before those around them."""
    found = _find_names(data, (), "scenario" if brain_root(data) else "brain")
    return [
        mention for kind, named, mention in found if (kind, named) == (_NAMESPACES.get(table, table), name)
    ]


def renamed(data: Data, table: str, old: str, new: str) -> Data:
    data = _renamed_in_ignore(data, table, old, new)
    if table == "agents":
        return _rename_key(data, (table, old), new)
    for path, as_key in mentions(data, table, old):
        data = _rename_key(data, path, new) if as_key else put(data, path, new)
    if table == "needs":
        for path, _ in mentions(data, table, gain_of(old)):
            data = put(data, path, gain_of(new))
    word = re.compile(rf"(?<![^.]){re.escape(old)}(?![^.\[])")
    for path in ((*goals, key) for goals in goal_paths(data) for key in ("lock", "only")):
        data = put(data, path, [word.sub(lambda _: new, each) for each in get(data, path, ())] or None)
    for path in ((*goals, "examples") for goals in goal_paths(data) if table == "items"):
        for i, example in enumerate(get(data, path, ())):
            steps = [(*path, i, "steps", number) for number in range(len(example.get("steps", ())))]
            for step in steps or [(*path, i)]:
                kind, mark, number = get(data, (*step, "target"), "").partition("#")
                data = put(data, (*step, "target"), new + mark + number) if kind == old else data
    return data


def _renamed_in_ignore(data: Data, table: str, old: str, new: str) -> Data:
    tables = {"needs": ("needs", "inputs"), "socials": ("actions",)}.get(table, (table,))
    places = {f"{each}.{old}": f"{each}.{new}" for each in tables}
    for path in (("ignore",), (*brain_root(data), "ignore")):
        for i, entry in enumerate(get(data, path, ())):
            code, _, where = entry.partition(":")
            if where.strip() in places:
                data = put(data, (*path, i), f"{code}:{places[where.strip()]}")
    return data


def _rename_key(data: Data, path: KeyPath, new: str) -> Data:
    entries = {new if key == path[-1] else key: each for key, each in get(data, path[:-1]).items()}
    return dict(put(data, path[:-1], entries))


def _find_names(data: Any, path: KeyPath, section: str) -> Iterator[tuple[str, str, Mention]]:
    if isinstance(data, str):  # A bare precondition, or a bare step.
        yield "inputs" if section == "require" else "items", data, Mention(path, False)
        return
    if section == "values":
        for name, value in data.items():
            for i, target in enumerate(value if isinstance(value, list) else ()):
                yield from _find_names(target, (*path, name, i), section)
            yield from ((kind, name, Mention((*path, name), True)) for kind in ("inputs", "params"))
        return
    declared = _CONSIDERATION if section == "consideration" else keys.SECTIONS[section]
    for key, value in data.items():
        here = (*path, key)
        known = declared.get(key)
        if known is not None and isinstance(known.type, Part):
            inner = known.type.section.removesuffix("_or_path")
            if known.type.shape == "one":
                yield from _find_names(value, here, inner)
            else:
                for step, each in value.items() if isinstance(value, dict) else enumerate(value):
                    yield from _find_names(each, (*here, step), inner)
        if isinstance(value, dict) and key in _KEY_TABLES:
            yield from ((_KEY_TABLES[key], name, Mention((*here, name), True)) for name in value)
        elif isinstance(value, dict) and key == "with":
            yield from (("params", each, Mention((*here, name), False)) for name, each in value.items())
        elif isinstance(value, str) and key in _VALUE_TABLES:
            yield _VALUE_TABLES[key], value, Mention(here, False)
        elif isinstance(value, str) and (known is None or known.declared is not None):
            yield "params", value, Mention(here, False)
