"""Carry the difference between two definitions over to the file's own way of saying things.

`raw` is a part of the parsed file, `old` what it means, and `new` what it should mean, the last two as
`to_data` gives them. This knows the format's shorthands and defaults, and nothing of text.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterator
from typing import Any

from volition.errors import KeyPath
from volition.faults import fold
from volition.files.edit.wanted import Edited, Fresh, WantedEntry, same
from volition.files.read import keys
from volition.files.read.keys import Part
from volition.files.read.read_brain import Curves
from volition.files.read.reader import NameMatcher
from volition.formulas.curve import Curve

_SHORTHANDS = {"input": "range", "param": "value", "require": "input", "chainstep": "use"}
_UNWRITTEN: dict[str, Any] = {"urgency": {"invert": True}, "with": {}, "goals": {}}


class Changes:
    """`rewrite` are the paths, in `new`, of parts to write afresh whatever the file has there.

    In a file with `merges`, even an unchanged section may inherit a change, and needs its defaults at hand.
    """

    def __init__(self, curves: Curves, rewrite: Collection[KeyPath], *, merges: bool) -> None:
        self._curves, self._rewrite, self._merges = curves, rewrite, merges
        self._around = {path[:i] for path in rewrite for i in range(len(path))}

    def of(self, raw: Any, old: Any, new: Any, part: Part | None, path: KeyPath = ()) -> Any:
        if path in self._rewrite:
            return Fresh(new)
        exposed = self._merges and part and new is not None and raw and not isinstance(raw, str)
        if same(old, new) and path not in self._around and not exposed:
            return raw
        if part is not None and part.shape == "one" and part.section != "values":
            return self._section(raw, old, new, part.section, path)
        inner = Part(part.section) if part is not None and part.shape != "one" else None
        if isinstance(old, dict) and isinstance(new, dict) and isinstance(raw, dict | None):
            return self._named(raw or {}, old, new, inner, path)
        if part is None and isinstance(raw, list) and len(raw) == 1 and _depth(raw) > _depth(old):
            # One name or point, written as a list of one.
            return self._list(raw, [old], new if _depth(new) > _depth(old) else [new], None, path)
        if isinstance(old, list) and isinstance(new, list):
            return self._list(raw, old, new, inner, path)
        return Fresh(new)

    def _list(self, raw: Any, old: list[Any], new: list[Any], part: Part | None, path: KeyPath) -> Any:
        entries = raw if isinstance(raw, list) else [] if raw is None else [raw]
        if len(entries) != len(old):
            return Fresh(new)
        slots = [
            WantedEntry(
                None, i, Fresh(each) if i is None else self.of(entries[i], old[i], each, part, (*path, j))
            )
            for j, (i, each) in enumerate(zip(_origins(old, new), new, strict=True))
        ]
        return slots[0].value if entries is not raw and len(old) == len(new) == 1 else Edited(True, slots)

    def _named(self, raw: Any, old: Any, new: Any, part: Part | None, path: KeyPath) -> Edited:
        spelled = NameMatcher(old)
        written = {spelled(name): name for name in raw}
        gone = {name: each for name, each in old.items() if name not in new and name in written}
        was_called = _renamed(gone, {name: each for name, each in new.items() if name not in old}, part)
        slots = []
        for name, each in new.items():
            if (was := was_called.get(name, name)) in written and was in old:
                key = written[was]
                value = self.of(raw[key], old[was], each, part, (*path, name))
                slots.append(WantedEntry(key if was == name else name, key, value))
            else:
                slots.append(WantedEntry(name, None, Fresh(each)))
        return Edited(False, slots)

    def _section(self, raw: Any, old: Any, new: Any, name: str, path: KeyPath) -> Any:
        short, whole = _SHORTHANDS.get(name, ""), new
        is_short = not isinstance(raw, dict | None)
        if is_short and not short:  # A brain given by path.
            return Fresh(new)
        raw, old, new = ({short: e} if not isinstance(e, dict | None) else e or {} for e in (raw, old, new))
        before, after = self._keys(name, old), self._keys(name, new)
        declared = {fold(key): key for key in (*before, *after)}
        written = {declared[fold(key)]: key for key in raw}
        slots: dict[str, WantedEntry] = {}
        for key, spelling in written.items():
            was, value = old.get(key, _default(before, key)), new.get(key, _default(after, key))
            if key == "through" and _shape(old) != _shape(new):
                numbers = [each for each in _shape(new) if each != "curve"]
                for i, each in enumerate(numbers):  # The first takes its line, and so its comment.
                    slots[each] = WantedEntry(each, None if i else spelling, Fresh(new[each]))
            elif key in after and (value is not None or was is None):
                part = after[key].type if isinstance(after[key].type, Part) else None
                was = _empty_like(value) if was is None else was
                if key == "with" and before[key].type != part:
                    was = part = None
                slots[key] = WantedEntry(
                    spelling, spelling, self.of(raw[spelling], was, value, part, (*path, key))
                )
        order, rank = list(slots), {key: i for i, key in enumerate(new)}
        for key, value in new.items():
            if key not in slots and not (key in old and same(old[key], value)):
                at = len(order)
                while at and rank.get(order[at - 1], -1) > rank[key]:
                    at -= 1
                order.insert(at, key)
                slots[key] = WantedEntry(key, None, Fresh(value))
        if is_short:
            return slots[short].value if order == [short] else Fresh(whole)
        defaults = {key: _default(after, key) for key, each in after.items() if each.default is not None}
        return Edited(False, [slots[key] for key in order], defaults)

    def _keys(self, name: str, data: dict[str, Any]) -> keys.Section:
        if name.startswith("with_"):
            return keys.own_keys(self._curves[name.removeprefix("with_")])
        if name != "consideration":
            return keys.SECTIONS[name.removesuffix("_or_path")]
        if "consider" in data:
            return {**keys.GROUP, **keys.PIECE}
        kind: type[Curve] = self._curves[fold(data.get("curve", "linear"))]
        return {**keys.CONSIDER, **keys.curve_keys(kind), **keys.PIECE}


def _shape(consideration: dict[str, Any]) -> dict[str, Any]:
    """The keys that describe its curve."""
    apart = {*keys.CONSIDER, *keys.PIECE, *keys.GROUP} - {"curve"}
    return {key: each for key, each in consideration.items() if key not in apart}


def _default(section: keys.Section, key: str) -> Any:
    default = _UNWRITTEN.get(key, section[key].default) if key in section else None
    return int(default) if isinstance(default, float) and default.is_integer() else default


def _empty_like(value: Any) -> Any:
    return type(value)() if isinstance(value, (dict, list)) else None


def _depth(data: Any) -> int:
    return 1 + max(map(_depth, data), default=0) if isinstance(data, list) else 0


def _renamed(gone: dict[str, Any], come: dict[str, Any], part: Part | None) -> dict[str, str]:
    """For each new name, the lost one that held the same or, for a section, at least half of it."""
    found: dict[str, str] = {}
    for name, each in come.items():
        if (was := next((other for other in gone if same(gone[other], each)), None)) is not None:
            found[name] = was
            del gone[was]
    facts = {was: set(_facts(each)) for was, each in gone.items() if part is not None}
    for name in (name for name in come if name not in found and facts):
        own = set(_facts(come[name]))
        shared = {was: 2 * len(own & each) / (len(own) + len(each) or 1) for was, each in facts.items()}
        if shared[was := max(shared, key=shared.__getitem__)] >= 0.5:
            found[name] = was
            del facts[was]
    return found


def _facts(data: Any, keys: tuple[str, ...] = ()) -> Iterator[tuple[Any, ...]]:
    """Each scalar's keys, with its value and without."""
    if isinstance(data, dict):
        for key, each in data.items():
            yield from _facts(each, (*keys, key))
    elif isinstance(data, list):
        for each in data:
            yield from _facts(each, keys)
    else:
        yield from ((keys,), (keys, data))


def _origins(old: list[Any], new: list[Any]) -> list[int | None]:
    """For each new entry, the position of the old one that it most likely is."""
    moved = sorted(map(json.dumps, old)) == sorted(map(json.dumps, new))
    if not moved and list(map(_words, old)) == list(map(_words, new)):
        return list(range(len(old)))
    found: list[int | None] = [None] * len(new)
    marks: list[Callable[[Any], Any]] = [json.dumps, _words, lambda each: _words(each)[:1]]
    for mark in marks:
        taken, free = set(found), dict[Any, list[int]]()
        for i in reversed(range(len(old))):
            if i not in taken:
                free.setdefault(mark(old[i]), []).append(i)
        for j, each in enumerate(new):
            if found[j] is None and (alike := free.get(mark(each))):
                found[j] = alike.pop()
    taken = set(found)
    return [j if i is None and len(old) == len(new) and j not in taken else i for j, i in enumerate(found)]


def _words(data: Any) -> tuple[str, ...]:
    """The names in it, which tuning leaves alone."""
    if isinstance(data, (dict, list)):
        return tuple(w for each in (data.values() if isinstance(data, dict) else data) for w in _words(each))
    return (data,) if isinstance(data, str) else ()
