"""Fields for the keys of the file format, made from their declarations. The draft judges what is typed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from volition.errors import FileError, KeyPath, UsageError
from volition.faults import Faults
from volition.files.read.keys import Key, Part, Section
from volition.files.syntax import scalars
from volition.files.syntax.parse_yaml import parse_yaml
from volition.studio.state.data_paths import get
from volition.studio.state.session import Session
from volition.studio.views.widgets.form_controls import checkbox, field, select, slider, text_box
from volition.studio.views.widgets.formatting import as_text
from volition.studio.views.widgets.markup import Element, h, refusal_area

_BY_NAME = (scalars.NumByName, scalars.ShareByName, scalars.NumOrPairByName)
_LISTS = (scalars.Pair, scalars.NumOrPair, scalars.PairOrPairs, scalars.Points, scalars.Names)
_PLACEHOLDERS = {"range": "low, high", "wear": "low, high", "at": "x, y", "size": "width, height"}
_NO_FIELD = ("$schema", "volition", "ground", "through")


def form(session: Session, path: KeyPath, section: Section, only: Iterable[str] | None = None) -> Element:
    """Keys that are sections themselves are left out, unless `only` names them."""
    plain = (key for key, each in section.items() if not isinstance(each.type, Part) and key not in _NO_FIELD)
    names = sorted(plain if only is None else only, key=lambda key: _has_type(section[key], _BY_NAME))
    return h(".form", (key_field(session, (*path, key), section[key]) for key in names))


def key_field(session: Session, path: KeyPath, key: Key, note: str = "") -> Element:
    name, value, change = str(path[-1]), get(session.version.data, path), partial(session.set, path)
    label = name.replace("_", " ")
    if key.type is scalars.Flag:
        box = checkbox(label, path, bool(key.default if value is None else value), change)
        return refusal_area(".field.flag", box, title=key.help)
    if options := _options(session, name, key):
        return field(label, select(label, path, value or key.default, options, change), help=key.help)
    if _has_type(key, _BY_NAME):
        return _amounts(session, path, key)
    listed = _has_type(key, _LISTS) or isinstance(key.type, Part)
    wide = key.type is scalars.Points or isinstance(key.type, Part)
    box = text_box(
        label,
        path,
        as_text(key.default if value is None else value),
        lambda typed: change(_parse_list(typed, key) if listed and typed else typed or None),
        placeholder=_PLACEHOLDERS.get(name) if listed else None,
        list="params" if key.declared else None,
        wraps=wide,
    )
    return field(label + note, _slider(session, path, key), box, help=key.help, wide=wide)


def number_path(session: Session, path: KeyPath) -> KeyPath:
    """Where a number is kept: there, or in the param that stands for it."""
    version = session.version
    given = get(version.data, path)
    if isinstance(given, str) and given in version.brain.params:
        return (*(("brain",) if version.scenario else ()), "params", given, "value")
    return path


def _has_type(key: Key, types: Iterable[object]) -> bool:
    return any(key.type is each for each in types)


def _slider(session: Session, path: KeyPath, key: Key) -> Element | None:
    data, kept = session.version.data, number_path(session, path)
    value = get(data, kept, key.default)
    ends = key.declared and key.declared.tune
    if kept != path or path[-3:-2] + path[-1:] == ("params", "value"):
        ends = get(data, (*kept[:-1], "range"), ends)
    if not ends or not isinstance(value, (int, float)):
        return None
    label = f"{str(path[-1]).replace('_', ' ')} slider"
    reach = (min(ends[0], value), max(ends[1], value))
    return slider(label, (*path, "slider"), value, reach, partial(session.set, kept))


def _options(session: Session, name: str, key: Key) -> dict[str | None, str]:
    if name == "fallback":
        free = (each for each, action in session.version.brain.actions.items() if action.targets is None)
        return {None: "none", **{each: each for each in free}}
    return {each: each for each in key.choices}


def _amounts(session: Session, path: KeyPath, key: Key) -> Element:
    """A field for each need, param or action. An empty one is left out of the file."""
    version, label = session.version, str(path[-1])
    tables: Mapping[str, Iterable[str]] = {"params": version.brain.params, "share": version.brain.actions}
    names = list(tables.get(label, version.data.get("needs", ())))

    def change(name: str, typed: str) -> None:
        given = _parse_list(typed, key) if typed and key.type is scalars.NumOrPairByName else typed
        amounts = {**get(session.version.data, path, {}), name: given}
        session.set(path, {each: amount for each, amount in amounts.items() if amount != ""} or None)

    def amount(name: str) -> Element:
        here = (*path, name)
        return field(
            name, text_box(f"{label} {name}", here, as_text(get(version.data, here)), partial(change, name))
        )

    title = h("legend", label, h("span.hint", key.help))
    return h("fieldset.amounts", title, h(".form", map(amount, names)), hidden=not names or None)


def _parse_list(typed: str, key: Key) -> Any:
    """A list, with or without its outer brackets. Where one value will also do, it is not put in a list."""
    if (
        key.type is not scalars.Names
        and "[" not in typed
        and "{" not in typed
        and not isinstance(key.type, Part)
    ):
        found = re.split(r"\s*[,;]\s+|\s+", typed) if " " in typed else typed.split(",")
    elif key.type is scalars.Names:
        found = [each.strip() for each in typed.split(",") if each.strip()]
    else:
        try:
            found = parse_yaml("", f"[{typed}]").data
        except FileError as error:
            raise UsageError("This cannot be read as a list. Check its brackets and commas.") from error
        if len(found) == 1 and isinstance(found[0], list) and not _is_a_point(found[0], key):
            found = found[0]
    lone = _has_type(key, (scalars.NumOrPair, scalars.NumOrPairByName, scalars.Names))
    return found[0] if lone and len(found) == 1 else found


def _is_a_point(inner: list[Any], key: Key) -> bool:
    return key.type is scalars.Points and bool(inner) and not isinstance(inner[0], list)


def option_field(session: Session, name: str, *, above: float | None = None, whole: bool = False) -> Element:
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

    return h(
        "label.option", name, text_box(name, ("option", name), as_text(getattr(session.view, name)), change)
    )
