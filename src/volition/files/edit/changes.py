"""Turn the difference between two definitions into an edit tree that keeps the file's own spellings.

`raw` is a part of the parsed file, `old` what it means, and `new` what it should mean, the last two as
`to_data` gives them. This knows the format's shorthands and defaults. Text belongs in `splice`.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterator
from typing import Any

from volition.errors import KeyPath
from volition.faults import fold
from volition.files.edit.edit_tree import EditedCollection, EditedEntry, Replacement, equal_in_order
from volition.files.read import keys
from volition.files.read.keys import Part
from volition.files.read.read_brain import Curves
from volition.files.read.reader import NameMatcher, as_list

_UNDECLARED_DEFAULTS: dict[str, Any] = {"urgency": {"invert": True}, "with": {}, "goals": {}}


class ChangeMapper:
    """Makes edit trees. `rewrite` holds the paths, in `new`, of parts to replace whatever the file has."""

    def __init__(self, curves: Curves, rewrite: Collection[KeyPath], *, has_merges: bool) -> None:
        self._curves = curves
        self._rewrite = rewrite
        self._rewrite_ancestors = {path[:i] for path in rewrite for i in range(len(path))}
        self._has_merges = has_merges

    def edit(self, raw: Any, old: Any, new: Any, part: Part | None, path: KeyPath = ()) -> Any:
        """Return the edit tree that makes `raw` mean `new`. `part` is its section of the format, if any."""
        if path in self._rewrite:
            return Replacement(new)
        # Through `<<`, even an unchanged section may inherit a change, and then needs its defaults.
        may_inherit = self._has_merges and part and new is not None and raw and not isinstance(raw, str)
        if equal_in_order(old, new) and path not in self._rewrite_ancestors and not may_inherit:
            return raw
        if part is not None and part.shape == "one" and part.section != "values":
            return self._edit_section(raw, old, new, part.section, path)
        inner = Part(part.section) if part is not None and part.shape != "one" else None
        if isinstance(old, dict) and isinstance(new, dict) and isinstance(raw, dict | None):
            return self._edit_named(raw or {}, old, new, inner, path)
        if part is None and isinstance(raw, list) and len(raw) == 1 and _depth(raw) > _depth(old):
            # One name or point, written as a list of one.
            return self._edit_list(raw, [old], new if _depth(new) > _depth(old) else [new], None, path)
        if isinstance(old, list) and isinstance(new, list):
            return self._edit_list(raw, old, new, inner, path)
        return Replacement(new)

    def _edit_list(self, raw: Any, old: list[Any], new: list[Any], part: Part | None, path: KeyPath) -> Any:
        written = as_list(raw)
        if len(written) != len(old):
            return Replacement(new)
        entries = []
        for j, i in enumerate(_match_list_entries(old, new)):
            if i is None:
                entries.append(EditedEntry(None, None, Replacement(new[j])))
            else:
                entries.append(EditedEntry(None, i, self.edit(written[i], old[i], new[j], part, (*path, j))))
        if not isinstance(raw, list) and len(old) == len(new) == 1:
            return entries[0].value  # A lone entry in place of a list stays one.
        return EditedCollection(True, entries)

    def _edit_named(self, raw: Any, old: Any, new: Any, part: Part | None, path: KeyPath) -> EditedCollection:
        """Edit a mapping whose keys are the user's names."""
        match_name = NameMatcher(old)
        spellings = {match_name(name): name for name in raw}
        removed = {name: each for name, each in old.items() if name not in new and name in spellings}
        added = {name: each for name, each in new.items() if name not in old}
        old_names = _find_renames(removed, added, allow_similar=part is not None)
        entries = []
        for name, each in new.items():
            old_name = old_names.get(name, name)
            if old_name in spellings and old_name in old:
                key = spellings[old_name]
                value = self.edit(raw[key], old[old_name], each, part, (*path, name))
                entries.append(EditedEntry(key if old_name == name else name, key, value))
            else:
                entries.append(EditedEntry(name, None, Replacement(each)))
        return EditedCollection(False, entries)

    def _edit_section(self, raw: Any, old: Any, new: Any, name: str, path: KeyPath) -> Any:
        """Edit a mapping whose keys are the format's, or the shorthand that stands for one."""
        short_key = keys.shorthand_key(name, raw)
        is_shorthand = not isinstance(raw, dict | None)
        replacement = Replacement(new)
        if is_shorthand and not short_key:  # A brain given by path.
            return replacement
        raw, old, new = (_expand_shorthand(each, short_key) for each in (raw, old, new))
        old_keys, new_keys = self._declared_keys(name, old), self._declared_keys(name, new)
        declared = {fold(key): key for key in (*old_keys, *new_keys)}
        entries: dict[str, EditedEntry] = {}
        for spelling in raw:
            key = declared[fold(spelling)]
            old_value = old.get(key, _default(old_keys, key))
            new_value = new.get(key, _default(new_keys, key))
            if key == "through" and _curve_data(old) != _curve_data(new):
                numbers = [each for each in _curve_data(new) if each != "curve"]
                for i, each in enumerate(numbers):  # The first takes its line, and so its comment.
                    entries[each] = EditedEntry(each, None if i else spelling, Replacement(new[each]))
            elif key in new_keys and (new_value is not None or old_value is None):
                part = new_keys[key].type if isinstance(new_keys[key].type, Part) else None
                if old_value is None and isinstance(new_value, (dict, list)):
                    old_value = type(new_value)()
                if key == "with" and old_keys[key].type != part:  # The numbers of another curve.
                    old_value = part = None
                edit = self.edit(raw[spelling], old_value, new_value, part, (*path, key))
                entries[key] = EditedEntry(spelling, spelling, edit)
        order = list(entries)
        usual_order = {key: i for i, key in enumerate(new)}
        for key, value in new.items():
            if key not in entries and not (key in old and equal_in_order(old[key], value)):
                at = len(order)
                while at and usual_order.get(order[at - 1], -1) > usual_order[key]:
                    at -= 1
                order.insert(at, key)
                entries[key] = EditedEntry(key, None, Replacement(value))
        if is_shorthand:
            return entries[short_key].value if order == [short_key] else replacement
        defaults = {key: _default(new_keys, key) for key in new_keys if new_keys[key].default is not None}
        return EditedCollection(False, [entries[key] for key in order], defaults)

    def _declared_keys(self, name: str, data: dict[str, Any]) -> keys.Section:
        if name.startswith("with_"):
            return keys.own_keys(self._curves[name.removeprefix("with_")])
        if name != "consideration":
            return keys.SECTIONS[name.removesuffix("_or_path")]
        if "consider" in data:
            return {**keys.GROUP, **keys.PIECE}
        curve = self._curves[fold(data.get("curve", "linear"))]
        return {**keys.CONSIDER, **keys.curve_keys(curve), **keys.PIECE}


def _expand_shorthand(data: Any, key: str) -> Any:
    if data is None:
        return {}
    return data if isinstance(data, dict) else {key: data}


def _curve_data(consideration: dict[str, Any]) -> dict[str, Any]:
    """Return the entries of a consideration that describe its curve."""
    others = {*keys.CONSIDER, *keys.PIECE, *keys.GROUP} - {"curve"}
    return {key: each for key, each in consideration.items() if key not in others}


def _default(section: keys.Section, key: str) -> Any:
    default = _UNDECLARED_DEFAULTS.get(key, section[key].default) if key in section else None
    return int(default) if isinstance(default, float) and default.is_integer() else default


def _depth(data: Any) -> int:
    return 1 + max(map(_depth, data), default=0) if isinstance(data, list) else 0


def _find_renames(removed: dict[str, Any], added: dict[str, Any], *, allow_similar: bool) -> dict[str, str]:
    """Map each added name to a removed one whose value is equal or, if allowed, at least half the same."""
    old_names: dict[str, str] = {}
    for name, value in added.items():
        old_name = next((each for each in removed if equal_in_order(removed[each], value)), None)
        if old_name is not None:
            old_names[name] = old_name
            del removed[old_name]
    candidates = {name: set(_features(value)) for name, value in removed.items() if allow_similar}
    for name, value in added.items():
        if name in old_names or not candidates:
            continue
        own = set(_features(value))
        similarity = {
            each: 2 * len(own & other) / (len(own) + len(other) or 1) for each, other in candidates.items()
        }
        closest = max(similarity, key=similarity.__getitem__)
        if similarity[closest] >= 0.5:
            old_names[name] = closest
            del candidates[closest]
    return old_names


def _features(data: Any, keys: tuple[str, ...] = ()) -> Iterator[tuple[Any, ...]]:
    """Yield the keys that lead to each scalar, once with its value and once without."""
    if isinstance(data, dict):
        for key, each in data.items():
            yield from _features(each, (*keys, key))
    elif isinstance(data, list):
        for each in data:
            yield from _features(each, keys)
    else:
        yield from ((keys,), (keys, data))


def _match_list_entries(old: list[Any], new: list[Any]) -> list[int | None]:
    """Return, for each new entry, the index of the old one that it most likely is, or None."""
    only_reordered = sorted(map(json.dumps, old)) == sorted(map(json.dumps, new))
    if not only_reordered and list(map(_names, old)) == list(map(_names, new)):
        return list(range(len(old)))
    matches: list[int | None] = [None] * len(new)
    signatures: list[Callable[[Any], Any]] = [json.dumps, _names, lambda each: _names(each)[:1]]
    for signature in signatures:  # The strictest first.
        unmatched: dict[Any, list[int]] = {}
        for i in sorted(set(range(len(old))).difference(matches), reverse=True):
            unmatched.setdefault(signature(old[i]), []).append(i)
        for j, each in enumerate(new):
            if matches[j] is None and (alike := unmatched.get(signature(each))):
                matches[j] = alike.pop()
    if len(old) != len(new):
        return matches
    taken = set(matches)
    return [j if i is None and j not in taken else i for j, i in enumerate(matches)]


def _names(data: Any) -> tuple[str, ...]:
    """Return the strings among the values in `data`. Unlike the numbers, tuning leaves them alone."""
    if isinstance(data, dict):
        return _names(list(data.values()))
    if isinstance(data, list):
        return tuple(name for each in data for name in _names(each))
    return (data,) if isinstance(data, str) else ()
