"""Turn the difference between two definitions into an edit tree that keeps the file's own spellings.

`raw` is a part of the parsed file, `old` what it means, and `new` what it should mean, the last two as
`to_data` gives them. This knows the format's shorthands and defaults. Text belongs in `splice`.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from volition.errors import KeyPath
from volition.faults import fold
from volition.files.edit.edit_tree import Edit, edited_list, edited_mapping, equal_in_order, unchanged
from volition.files.edit.matching import EntryMatcher
from volition.files.read import keys
from volition.files.read.keys import Part
from volition.files.read.read_brain import Curves
from volition.files.read.reader import NameMatcher, as_list, has_key
from volition.model.inputs import AGGREGATES

_PART_DEFAULTS = {"urgency": {"invert": True}, "agents": {"agent": {}}, "with": {}, "goals": {}, "brain": {}}


@dataclass(frozen=True)
class ChangeMapper:
    """Makes edit trees."""

    curves: Curves
    matcher: EntryMatcher
    need_ranges: Mapping[str | int, list[float]]
    """The new range of each need, which is the default of the input of that name."""
    rewrite: Collection[KeyPath] = ()
    """The paths, in `new`, of parts to replace whatever the file has."""

    def edit(self, raw: Any, old: Any, new: Any, part: Part | None, path: KeyPath = ()) -> Edit:
        """Return the edit tree that makes `raw` mean `new`. `part` is its section of the format, if any."""
        if path in self.rewrite or () in self.rewrite:
            return Edit(new)
        # Even an unchanged section may inherit a change, through `<<` or from a need.
        may_inherit = part and new is not None and not isinstance(raw, str)
        if not may_inherit and equal_in_order(old, new):
            return unchanged(raw)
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
        return Edit(new)

    def _edit_list(self, raw: Any, old: list[Any], new: list[Any], part: Part | None, path: KeyPath) -> Edit:
        written = as_list(raw)
        if len(written) != len(old):
            return Edit(new)
        old_indexes = self.matcher.match_list(old, new, is_sorted=path[-1] in ("points", "pieces"))
        entries = []
        for j, each in enumerate(new):
            i = old_indexes.get(j)
            value = Edit(each) if i is None else self.edit(written[i], old[i], each, part, (*path, j))
            entries.append(value.at(None, i))
        if not isinstance(raw, list) and len(old) == len(new) == 1:
            return entries[0]  # A lone entry in place of a list stays one.
        return edited_list(entries)

    def _edit_named(self, raw: Any, old: Any, new: Any, part: Part | None, path: KeyPath) -> Edit:
        """Edit a mapping whose keys are the user's names."""
        match_name = NameMatcher(old)
        spellings = {match_name(name): name for name in raw}
        old_names = self.matcher.match_table(old, new)
        entries = []
        for name, each in new.items():
            if (old_name := old_names.get(name, "")) in spellings:
                key = spellings[old_name]
                value = self.edit(raw[key], old[old_name], each, part, (*path, name))
                entries.append(value.at(key if old_name == name else name, key))
            else:
                entries.append(Edit(each).at(name))
        return edited_mapping(entries)

    def _edit_section(self, raw: Any, old: Any, new: Any, name: str, path: KeyPath) -> Edit:
        """Edit a mapping whose keys are the format's, or the shorthand that stands for one."""
        short_key = keys.shorthand_key(name, raw)
        is_shorthand = not isinstance(raw, dict | None)
        replacement = Edit(new)
        if is_shorthand and not short_key:  # A brain given by path.
            return replacement
        raw, old, new = (_expand_shorthand(each, short_key) for each in (raw, old, new))
        old_keys, new_keys = self._declared_keys(name, old), self._declared_keys(name, new)
        if name == "input":
            implied = self.need_ranges.get(path[-1], keys.INPUT["range"].default)
            old_keys, new_keys = (_input_keys(each, implied) for each in (old, new))
            if not has_key(raw, "range") and old_keys["range"].default is not None:
                old = old | {"range": implied}
        declared = {fold(key): key for key in (*old_keys, *new_keys)}
        entries: dict[str, Edit] = {}
        for spelling in raw:
            key = declared[fold(spelling)]
            old_value = old.get(key, _default(old_keys, key))
            new_value = new.get(key, _default(new_keys, key))
            if key == "through" and _curve_data(old) != _curve_data(new):
                numbers = [each for each in _curve_data(new) if each != "curve"]
                for i, each in enumerate(numbers):  # The first takes its line, and so its comment.
                    entries[each] = Edit(new[each]).at(each, None if i else spelling)
            elif key in new_keys and (new_value is not None or old_value is None):
                was_default = old_value == _default(old_keys, key)
                part = new_keys[key].type if isinstance(new_keys[key].type, Part) else None
                if old_value is None and isinstance(new_value, (dict, list)):
                    old_value = type(new_value)()
                if key == "with" and old_keys[key].type != part:  # The numbers of another curve.
                    old_value = part = None
                if key == "data" and (*path, key) not in self.rewrite:
                    edit = _edit_game_data(raw[spelling], old_value, new_value)
                else:
                    edit = self.edit(raw[spelling], old_value, new_value, part, (*path, key))
                became_default = not was_default and edit.value == _default(new_keys, key)
                entries[key] = replace(edit.at(spelling, spelling), redundant=became_default)
        order = list(entries)
        usual_order = {key: i for i, key in enumerate(new)}
        for key, value in new.items():
            if key not in entries and not (key in old and equal_in_order(old[key], value)):
                at = len(order)
                while at and usual_order.get(order[at - 1], -1) > usual_order[key]:
                    at -= 1
                order.insert(at, key)
                entries[key] = Edit(value).at(key)
        if is_shorthand:
            return entries[short_key] if order == [short_key] else replacement
        absent = [key for key in new_keys if key not in entries and new_keys[key].default is not None]
        defaults = [Edit(_default(new_keys, key), key=key, redundant=True) for key in absent]
        return edited_mapping([*(entries[key] for key in order), *defaults])

    def _declared_keys(self, name: str, data: dict[str, Any]) -> keys.Section:
        if name.startswith("with_"):
            return keys.own_keys(self.curves[name.removeprefix("with_")])
        if name != "consideration":
            return keys.SECTIONS[name.removesuffix("_or_path")]
        if "use" in data:
            return {**keys.use_keys(self.curves.values()), **keys.PIECE}
        curve = self.curves[fold(data.get("curve", "linear"))]
        own = keys.CURVED_GROUP if "consider" in data else keys.CONSIDER
        return {**own, **keys.curve_keys(curve), **keys.PIECE}


def _edit_game_data(raw: Any, old: Any, new: Any) -> Edit:
    """Edit an action's `data`. It has no shorthands, its keys match exactly, and its types matter."""
    if isinstance(raw, dict) and isinstance(new, dict):
        entries = (
            _edit_game_data(raw[key], old[key], each).at(key, key) if key in raw else Edit(each).at(key)
            for key, each in new.items()
        )
        return edited_mapping(list(entries))
    if isinstance(raw, list) and isinstance(new, list):
        entries = (
            _edit_game_data(raw[i], old[i], each).at(None, i) if i < len(raw) else Edit(each)
            for i, each in enumerate(new)
        )
        return edited_list(list(entries))
    return Edit(new, is_unchanged_scalar=equal_in_order(old, new), is_typed=True)


def _input_keys(data: dict[str, Any], implied: list[float]) -> keys.Section:
    """Return an input's keys. Its range is `implied` by default, unless it follows names or another input."""
    follows = data.keys() & {"one_of", *AGGREGATES} - {"count_of"}
    return {**keys.INPUT, "range": keys.INPUT["range"]._replace(default=None if follows else implied)}


def _expand_shorthand(data: Any, key: str) -> Any:
    if data is None:
        return {}
    return data if isinstance(data, dict) else {key: data}


def _curve_data(consideration: dict[str, Any]) -> dict[str, Any]:
    """Return the entries of a consideration that describe its curve."""
    others = {*keys.CONSIDER, *keys.PIECE, *keys.GROUP} - {"curve"}
    return {key: each for key, each in consideration.items() if key not in others}


def _default(section: keys.Section, key: str) -> Any:
    default = _PART_DEFAULTS.get(key, section[key].default) if key in section else None
    return int(default) if isinstance(default, float) and default.is_integer() else default


def _depth(data: Any) -> int:
    return 1 + max(map(_depth, data), default=0) if isinstance(data, list) else 0
