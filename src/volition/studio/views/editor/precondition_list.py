"""A list of preconditions: a `requires`, a `starts_if`, an effect's `when` or an aggregate's `where`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from volition.errors import KeyPath, UsageError
from volition.files.read.keys import Key
from volition.files.read.reader import as_list
from volition.model.memory_inputs import memory_input
from volition.studio.state.data_paths import Data, get, put
from volition.studio.state.editing.input_edits import names_of, with_targets
from volition.studio.state.editing.precondition_edits import (
    JOINS,
    LOWER_LIMITS,
    UPPER_LIMITS,
    is_truth,
    precondition_on,
    spelled_out,
    with_limit,
    without_precondition,
)
from volition.studio.state.session import Session
from volition.studio.views.editor.input_menus import input_groups, input_picker
from volition.studio.views.widgets.form_controls import (
    button,
    checkbox,
    grouped_select,
    icon_button,
    select,
    text_box,
)
from volition.studio.views.widgets.formatting import as_text
from volition.studio.views.widgets.markup import Element, card, h, hint, refusal_area
from volition.studio.views.widgets.typed_values import typed_values, with_decimal_point

_LIMIT_WORDS = {key: key.replace("_", " ") for key in (*LOWER_LIMITS, *UPPER_LIMITS, "is")}
_JOIN_WORDS = {"any": "any of these", "all": "all of these"}


def preconditions_card(session: Session, title: str, adding: str, path: KeyPath, key: Key) -> Element:
    """Return the card of the list at `path`. `adding` labels the menu that adds to it."""
    return card(
        title, precondition_rows(session, path) or hint(key.help), tools=add_menu(session, adding, path)
    )


def precondition_rows(session: Session, path: KeyPath) -> tuple[Element, ...]:
    return tuple(_row(session, (*path, i)) for i in range(len(get(session.data, path, ()))))


def add_menu(session: Session, label: str, path: KeyPath) -> Element:
    def add(input: str | None) -> None:
        if input is not None:
            entries = [*get(session.data, path, ()), precondition_on(session.brain, input)]
            session.edit(with_targets(session.brain, put(session.data, path, entries), path, [input]))

    options = {"": {None: f"+ {label}"}, **input_groups(session, path)}
    return grouped_select(label, (*path, "add"), None, options, add)


def _row(session: Session, path: KeyPath) -> Element:
    """Return one precondition. A `not` around it is a tick on the same row."""
    outer = spelled_out(get(session.data, path))
    is_negated = "not" in outer
    inner_path = (*path, "not") if is_negated else path
    inner = spelled_out(get(session.data, inner_path))

    def negate(on: bool) -> None:
        session.set(path, {"not": inner} if on else inner)

    def remove() -> None:
        session.edit(without_precondition(session.data, path))

    tick = checkbox("not", (*path, "negate"), is_negated, negate)
    group = partial(session.set, path, {"any": [outer]})
    tools = h(
        ".row.tight.tools",
        button("or\u2026", (*path, "group"), group, ".small", title="Puts it in a group, to add others to."),
        icon_button("delete", "Remove precondition", (*path, "remove"), remove),
    )
    if "input" in inner:
        return refusal_area(".row.require", tick, _test(session, inner_path, inner), tools)
    if "not" in inner:
        return h(".join", refusal_area(".row.require", tick, tools), _row(session, inner_path))
    [join] = (key for key in JOINS if key in inner)

    def change_join(new: str) -> None:
        session.set(inner_path, {new: inner[join]})

    menu = select("Join", (*inner_path, "join"), join, _JOIN_WORDS, change_join)
    add = add_menu(session, "Add to these", (*inner_path, join))
    return h(
        ".join",
        refusal_area(".row.require", tick, menu, add, tools),
        precondition_rows(session, (*inner_path, join)),
    )


def _test(session: Session, path: KeyPath, test: Data) -> Iterator[Element]:
    brain, input = session.brain, test["input"]

    def change_input(new: str) -> None:
        data = put(session.data, path, precondition_on(brain, new, test))
        session.edit(with_targets(brain, data, path, [new]))

    yield from input_picker(session, "Required input", path, input, change_input)
    limits = [key for key in _LIMIT_WORDS if key in test]
    if names := names_of(brain, input):
        yield from _name_ticks(session, path, test, names)
    elif is_truth(brain, input) and not limits:
        yield h("span", "is true")
    else:
        for position, key in enumerate(limits):
            yield from _limit(session, path, test, key, position)
        if len(limits) < 2 and "is" not in limits:
            yield _limit_menu(session, path, test, None, len(limits))


def _limit(session: Session, path: KeyPath, test: Data, key: str, position: int) -> Iterator[Element]:
    def enter(typed: str) -> None:
        if not typed:
            raise UsageError("This cannot be empty. To drop the limit, use the menu before it.")
        value = typed_values(typed) if key == "is" else with_decimal_point(typed)
        session.set(path, put(test, (key,), value))

    label, read = f"{test['input']} {_LIMIT_WORDS[key]}", memory_input(test["input"])
    box = text_box(label, (*path, key), as_text(test[key]), enter, list="params")
    unit = read is not None and read.is_seconds and "s"
    yield h("span.limit", _limit_menu(session, path, test, key, position), box, unit)


def _limit_menu(session: Session, path: KeyPath, test: Data, key: str | None, position: int) -> Element:
    """Return the menu that changes or removes the limit `key`, or without a key adds one."""
    others = test.keys() - {"input", key}
    taken = {each for side in (LOWER_LIMITS, UPPER_LIMITS) if others & set(side) for each in side}
    free = {each: words for each, words in _LIMIT_WORDS.items() if each == key or each not in taken | others}
    if others and key != "is":
        free.pop("is", None)
    without = "is not 0" if not others else "(no limit)" if key else "and\u2026"

    def change(new: str | None) -> None:
        session.set(path, with_limit(session.brain, test, key, new))

    label = f"{test['input']} {'second ' if position else ''}test"
    return select(label, (*path, "limit", position), key, {None: without, **free}, change)


def _name_ticks(session: Session, path: KeyPath, test: Data, names: tuple[str, ...]) -> Iterator[Element]:
    ticked = as_list(test["is"])

    def tick(name: str, on: bool) -> None:
        chosen = [each for each in names if (on if each == name else each in ticked)]
        if not chosen:
            raise UsageError("It needs at least one name. Tick another first.")
        session.set((*path, "is"), chosen)

    yield h("span", "is")
    for name in names:
        yield checkbox(name, (*path, "is", name), name in ticked, partial(tick, name))
