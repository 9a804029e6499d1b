"""Fields for the keys of the file format, made from their declarations. The draft checks what is typed."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from typing import Any

from volition.errors import FileError, KeyPath, UsageError
from volition.faults import Faults
from volition.files.read.keys import HEADER, Key, Part, Section
from volition.files.syntax import scalars
from volition.files.syntax.parse_yaml import parse_yaml
from volition.studio.state.data_paths import get, table_path
from volition.studio.state.session import Session
from volition.studio.views.widgets.form_controls import checkbox, field, select, slider, text_box
from volition.studio.views.widgets.formatting import as_text
from volition.studio.views.widgets.markup import Element, h, refusal_area

_BY_NAME = (scalars.NumByName, scalars.ShareByName, scalars.NumOrPairByName)
_LISTS = (scalars.Pair, scalars.NumOrPair, scalars.PairOrPairs, scalars.Points, scalars.Names)
_PLACEHOLDERS = {"range": "low, high", "wear": "low, high", "at": "x, y", "size": "width, height"}


def form(session: Session, path: KeyPath, section: Section, without: Collection[str] = ()) -> Element:
    """Return a field for each key of a section, with the tables of amounts last.

    Keys that hold sections have editors of their own, but for a chain's steps, which are typed as a list.
    """
    names = [
        name
        for name, key in section.items()
        if name not in (*HEADER, "extends", *without) and (not isinstance(key.type, Part) or name == "steps")
    ]
    names.sort(key=lambda name: _has_type(section[name], _BY_NAME))
    return h(".form", (key_field(session, (*path, name), section[name]) for name in names))


def key_field(session: Session, path: KeyPath, key: Key, note: str = "") -> Element:
    """Return the control that suits a key's type. `note` is added to the label of a text box."""
    name = str(path[-1])
    label = name.replace("_", " ")
    value = get(session.data, path, key.default)
    change = partial(session.set, path)
    if key.type is scalars.Flag:
        return refusal_area(".field.flag", checkbox(label, path, bool(value), change), title=key.help)
    if options := _options(session, name, key):
        return field(label, select(label, path, value, options, change), help=key.help)
    if _has_type(key, _BY_NAME):
        return _amounts(session, path, key)
    is_list = _has_type(key, _LISTS) or isinstance(key.type, Part)
    wide = key.type is scalars.Points or isinstance(key.type, Part)

    def enter(typed: str) -> None:
        change(_parse_list(typed, key) if is_list and typed else typed or None)

    placeholder = _PLACEHOLDERS.get(name) if is_list else None
    suggestions = "params" if key.declared else None
    box = text_box(label, path, as_text(value), enter, wraps=wide, placeholder=placeholder, list=suggestions)
    return field(label + note, _slider(session, path, key), box, help=key.help, wide=wide)


def number_path(session: Session, path: KeyPath) -> KeyPath:
    """Return `path`, or the path of the param's value where a param's name stands for the number."""
    given = get(session.data, path)
    if isinstance(given, str) and given in session.brain.params:
        return (*table_path(session.data, "params"), given, "value")
    return path


def _has_type(key: Key, types: Iterable[object]) -> bool:
    return any(key.type is each for each in types)


def _slider(session: Session, path: KeyPath, key: Key) -> Element | None:
    source = number_path(session, path)
    value = get(session.data, source, key.default)
    ends = key.declared and key.declared.tune
    if source[:-2] == table_path(session.data, "params") and source[-1] == "value":
        ends = get(session.data, (*source[:-1], "range"), ends)
    if not ends or not isinstance(value, (int, float)):
        return None
    label = f"{str(path[-1]).replace('_', ' ')} slider"
    ends = (min(ends[0], value), max(ends[1], value))
    return slider(label, (*path, "slider"), value, ends, partial(session.set, source))


def _options(session: Session, name: str, key: Key) -> dict[str | None, str]:
    if name == "fallback":
        free = (each for each, action in session.brain.actions.items() if action.targets is None)
        return {None: "none", **{each: each for each in free}}
    options: dict[str | None, str] = {each: each for each in key.choices}
    return {None: "number", **options} if name == "type" else options


def _amounts(session: Session, path: KeyPath, key: Key) -> Element:
    """Return a field for each need, param or action. An empty one is left out of the file."""
    label = str(path[-1])
    tables: Mapping[str, Iterable[str]] = {"params": session.brain.params, "share": session.brain.actions}
    names = list(tables.get(label, session.data.get("needs", ())))

    def change(name: str, typed: str) -> None:
        given = _parse_list(typed, key) if typed and key.type is scalars.NumOrPairByName else typed
        amounts = {**get(session.data, path, {}), name: given}
        session.set(path, {each: amount for each, amount in amounts.items() if amount != ""} or None)

    def amount(name: str) -> Element:
        value = as_text(get(session.data, (*path, name)))
        return field(name, text_box(f"{label} {name}", (*path, name), value, partial(change, name)))

    title = h("legend", label, h("span.hint", key.help))
    return h("fieldset.amounts", title, h(".form", map(amount, names)), hidden=not names or None)


def _parse_list(typed: str, key: Key) -> Any:
    """Parse a list, with or without its outer brackets. A lone value stays bare if the key allows that."""
    if key.type is scalars.Names:
        found = [each.strip() for each in typed.split(",") if each.strip()]
    elif "[" in typed or "{" in typed or isinstance(key.type, Part):
        try:
            found = parse_yaml("", f"[{typed}]").data
        except FileError as error:
            raise UsageError("This cannot be read as a list. Check its brackets and commas.") from error
        if len(found) == 1 and isinstance(found[0], list) and not _is_a_point(found[0], key):
            found = found[0]
    else:
        found = re.split(r"\s*[,;]\s+|\s+", typed) if " " in typed else typed.split(",")
    may_be_bare = _has_type(key, (scalars.NumOrPair, scalars.NumOrPairByName, scalars.Names))
    return found[0] if may_be_bare and len(found) == 1 else found


def _is_a_point(inner: list[Any], key: Key) -> bool:
    return key.type is scalars.Points and bool(inner) and not isinstance(inner[0], list)


def option_field(session: Session, name: str, *, above: float | None = None, whole: bool = False) -> Element:
    """Return a field for a number of `PageState`, which is not saved in the file."""

    def change(typed: str) -> None:
        faults = Faults()
        try:
            number = scalars.parse_number(typed)
        except ValueError as error:
            raise UsageError(f"{name}: {error}") from error
        given = typed if number is None else number
        value = faults.whole(name, given, at_least=0) if whole else faults.number(name, given, above=above)
        faults.raise_any()
        setattr(session.view, name, value)

    box = text_box(name, ("option", name), as_text(getattr(session.view, name)), change)
    return h("label.option", name, box)
