"""Fields for the keys of the file format, made from their declarations. The draft checks what is typed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import Any, Protocol

from volition.errors import FileError, KeyPath, UsageError
from volition.files.read.keys import BRAIN, HEADER, PARAM, Key, Part, Section
from volition.files.syntax import scalars
from volition.files.syntax.parse_yaml import parse_yaml
from volition.files.syntax.yaml_writer import yaml_line
from volition.studio.state.data_paths import Data, get, table_path
from volition.studio.state.session import Session
from volition.studio.views.widgets.form_controls import checkbox, field, select, slider, text_box
from volition.studio.views.widgets.formatting import as_text
from volition.studio.views.widgets.markup import Element, h, refusal_area
from volition.studio.views.widgets.typed_values import typed_list, typed_number, with_decimal_point

_BY_NAME = (scalars.NumByName, scalars.ShareByName, scalars.NumOrPairByName)
_LISTS = (
    scalars.Pair,
    scalars.PairOrParams,
    scalars.NumOrPair,
    scalars.PairOrPairs,
    scalars.Points,
    scalars.Names,
)
_WIDE = (scalars.Points, scalars.Formula, scalars.PlainData)
_SUGGESTIONS = {"of": "lists", "count_of": "lists", "targets": "lists", "action": "offered"}
_NUMBERS = (scalars.Num, scalars.Whole, scalars.NumOrParam)
_PLACEHOLDERS = {"range": "low, high", "wear": "low, high", "at": "x, y", "size": "width, height"}


class Editable(Protocol):
    """What a field reads and writes: the session, or a consideration that is open in it."""

    @property
    def data(self) -> Data: ...

    def set(self, path: KeyPath, value: Any) -> None: ...


def form(session: Session, path: KeyPath, section: Section, without: Collection[str] = ()) -> Element:
    """Return a field for each key of a section, with the tables of amounts last.

    Keys that hold sections have editors of their own.
    """
    names = [
        name
        for name, key in section.items()
        if name not in (*HEADER, "extends", *without) and not isinstance(key.type, Part)
    ]
    names.sort(key=lambda name: _has_type(section[name], (*_BY_NAME, scalars.PlainData)))
    return h(".form", (key_field(session, (*path, name), section[name]) for name in names))


def key_field(
    session: Session, path: KeyPath, key: Key, note: str = "", *, via: Editable | None = None, label: str = ""
) -> Element:
    """Return the control that suits a key's type. `note` is added to the label of a text box."""
    name, source = str(path[-1]), via or session
    label = label or name.replace("_", " ")
    value = get(source.data, path, key.default)
    change = partial(source.set, path)
    if key.type is scalars.Flag:
        return refusal_area(".field.flag", checkbox(label, path, bool(value), change), title=key.help)
    if options := _options(session, key):
        return field(label, select(label, path, value, options, change), help=key.help)
    if _has_type(key, _BY_NAME):
        return _amounts(session, source, path, key, label)
    if key.type is scalars.PlainData:
        return _data_field(label, path, key, value, change)
    is_list, wide = _has_type(key, _LISTS), _has_type(key, _WIDE)

    def enter(typed: str) -> None:
        if typed and is_list:
            change(typed_list(typed, key))
        elif typed:
            change(with_decimal_point(typed) if _has_type(key, _NUMBERS) else typed)
        elif key.required or (is_list and key.default is not None):
            raise UsageError(f"This cannot be empty. Press Escape to keep {as_text(value)}.")
        else:
            change(None)
            if key.default not in (None, value):
                session.notice = f"With an empty box, {label} is {as_text(key.default)}."

    placeholder = _PLACEHOLDERS.get(name) if is_list else None
    suggestions = "params" if key.declared else _SUGGESTIONS.get(name)
    box = text_box(label, path, as_text(value), enter, wraps=wide, placeholder=placeholder, list=suggestions)
    return field(label + note, _slider(source, label, path, key), box, help=key.help, wide=wide)


def _data_field(label: str, path: KeyPath, key: Key, value: Any, change: Callable[[Any], None]) -> Element:
    """Return a box for the game's own data, which is typed as one line of YAML so that it has types."""

    def enter(typed: str) -> None:
        try:
            document = parse_yaml("", typed or "null")
            faults, data = document.faults, scalars.parse_plain_data(document.data)
        except FileError as error:
            faults, data = list(error.faults), None
        except ValueError as error:
            raise UsageError(f"{label}: {error}") from error
        if faults:
            raise UsageError(f"{label}: {faults[0].message}")
        change(data)

    text = "" if value is None else yaml_line(value)
    box = text_box(label, path, text, enter, wraps=True, placeholder="{animation: swing, frames: 12}")
    return field(label, box, help=key.help, wide=True)


def number_path(data: Data, path: KeyPath) -> KeyPath:
    """Return `path`, or the path of the param's value where a param's name stands for the number."""
    given, params = get(data, path), table_path(data, "params")
    if isinstance(given, str) and given in get(data, params, ()):
        return (*params, given, "value")
    return path


def _has_type(key: Key, types: Iterable[object]) -> bool:
    return any(key.type is each for each in types)


def _slider(source: Editable, label: str, path: KeyPath, key: Key) -> Element | None:
    if key.declared is None and key is not PARAM["value"]:
        return None
    data = source.data
    number = number_path(data, path)
    value = get(data, number, key.default)
    ends = key.declared and key.declared.tune
    if number[:-2] == table_path(data, "params") and number[-1] == "value":
        ends = get(data, (*number[:-1], "range"), ends)
    if not ends or not isinstance(value, (int, float)):
        return None
    ends = (min(ends[0], value), max(ends[1], value))
    return slider(f"{label} slider", (*path, "slider"), value, ends, partial(source.set, number))


def _options(session: Session, key: Key) -> dict[str | None, str]:
    if key is BRAIN["fallback"]:
        free = (each for each, action in session.brain.actions.items() if action.targets is None)
        return {None: "none", **{each: each for each in free}}
    return {each: each for each in key.choices}


def _amounts(session: Session, source: Editable, path: KeyPath, key: Key, label: str) -> Element:
    """Return a field for each need, param or action. An empty one is left out of the file."""
    tables: Mapping[str, Iterable[str]] = {"params": session.brain.params, "share": session.brain.actions}
    names = list(tables.get(str(path[-1]), session.data.get("needs", ())))

    def change(name: str, typed: str) -> None:
        given = (
            typed_list(typed, key)
            if typed and key.type is scalars.NumOrPairByName
            else with_decimal_point(typed)
        )
        amounts = {**get(source.data, path, {}), name: given}
        source.set(path, {each: amount for each, amount in amounts.items() if amount != ""} or None)

    def amount(name: str) -> Element:
        value = as_text(get(source.data, (*path, name)))
        return field(name, text_box(f"{label} {name}", (*path, name), value, partial(change, name)))

    title = h("legend", label, h("span.hint", key.help))
    return h("fieldset.amounts", title, h(".form", map(amount, names)), hidden=not names or None)


def option_field(session: Session, name: str, *, above: float | None = None, whole: bool = False) -> Element:
    """Return a field for a number of `PageState`, which is not saved in the file."""

    def change(typed: str) -> None:
        setattr(session.view, name, typed_number(name, typed, above=above, whole=whole))

    box = text_box(name, ("option", name), as_text(getattr(session.view, name)), change)
    return h("label.option", name, box)
