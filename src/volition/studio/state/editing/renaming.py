"""Give a part another name, wherever a definition's data names it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from volition.errors import KeyPath, UsageError
from volition.formulas.expressions import FormulaError, operand_names, with_names_replaced
from volition.model.memory_inputs import memory_input
from volition.studio.state.data_paths import Data, brain_root, get, goal_paths, put, table_path
from volition.studio.state.editing.mentions import Mention, input_with_values, mentions
from volition.studio.state.editing.rename_history import Rename
from volition.world.definition.adverts import after_of, cost_of, gain_of, list_of


def renamed(data: Data, table: str, old: str, new: str) -> Data:
    """Return the data with a part renamed. Raises `UsageError` if a formula cannot hold the new name."""
    data = _renamed_in_ignore(data, table, old, new)
    if table == "agents":  # An earlier version may have none.
        return rename_key(data, (table, old), new) if table in data else data
    for mention in mentions(data, table, old):
        data = _renamed_at(data, mention, new)
    for input_of in (gain_of, cost_of, after_of) if table == "needs" else ():
        for mention in mentions(data, table, input_of(old)):
            data = _renamed_at(data, mention, input_of(new))
    if (input := input_with_values(table)) is not None:
        path: KeyPath = (*table_path(data, "inputs"), input, "one_of")
        data = put(data, path, [new if each == old else each for each in get(data, path, ())] or None)
    for path in ((*goals, key) for goals in goal_paths(data) for key in ("lock", "only")):
        data = put(data, path, [renamed_in_pattern(each, old, new) for each in get(data, path, ())] or None)
    return _renamed_in_targets(data, old, new) if table == "items" else data


def with_renames(data: Data, renames: Iterable[Rename]) -> Data:
    """Make the renames in the data of an earlier version. A part that was removed since gives up its name."""
    for table, old, new in renames:
        if mentions(data, table, new) or new in data.get(table, ()):
            data = renamed(data, table, new, f"{new}_removed")
        data = renamed(data, table, old, new)
    return data


def name_in_patterns(name: str) -> re.Pattern[str]:
    """Return what finds a part's name in an entry of `lock` or `only`, such as `flee.weight`."""
    return re.compile(rf"(?<![^.]){re.escape(name)}(?![^.\[])")


def renamed_in_pattern(pattern: str, old: str, new: str) -> str:
    return name_in_patterns(old).sub(lambda _: new, pattern)


def rename_key(data: Data, path: KeyPath, new: str) -> Data:
    """Return the data with the last key of `path` renamed. It keeps its place."""
    entries = {new if key == path[-1] else key: each for key, each in get(data, path[:-1]).items()}
    return dict(put(data, path[:-1], entries))


def _renamed_at(data: Data, mention: Mention, new: str) -> Data:
    path = mention.path
    if mention.as_key:
        return rename_key(data, path, _new_name(mention, new, str(path[-1])))
    if mention.in_formula:
        return dict(
            put(data, path, with_names_replaced(get(data, path), partial(_new_operand, mention, new)))
        )
    return dict(put(data, path, _new_name(mention, new, get(data, path))))


def _new_name(mention: Mention, new: str, written: str) -> str:
    """Return what a name becomes. In a memory input, only the suffix names an action or a tag."""
    if mention.table == "actions" and (read := memory_input(written)):
        return read._replace(subject=new).name if read.subject == mention.name else written
    if mention.table == "actions" and written == list_of(mention.name):
        return list_of(new)
    return new if written == mention.name else written


def _new_operand(mention: Mention, new: str, written: str) -> str:
    if mention.table == "actions" and not memory_input(written):
        return written  # An input may have the name of an action.
    name = _new_name(mention, new, written)
    with suppress(FormulaError):
        if operand_names(name) == (name,):
            return name
    rule = "letters, digits and _, and more than a number"
    raise UsageError(f"The formula of {mention.path[-2]!r} names it, so its name must be {rule}.")


def _renamed_in_ignore(data: Data, table: str, old: str, new: str) -> Data:
    tables = {"needs": ("needs", "inputs"), "socials": ("actions", "socials")}.get(table, (table,))
    places = {f"{each}.{old}": f"{each}.{new}" for each in tables}
    for path in (("ignore",), (*brain_root(data), "ignore")):
        for i, entry in enumerate(get(data, path, ())):
            code, _, where = entry.partition(":")
            if where.strip() in places:
                data = put(data, (*path, i), f"{code}:{places[where.strip()]}")
    return data


def _renamed_in_targets(data: Data, old: str, new: str) -> Data:
    """Rename an item where an example has it as its target, as in `bed#2`."""
    for path in ((*goals, "examples") for goals in goal_paths(data)):
        for i, example in enumerate(get(data, path, ())):
            steps = [(*path, i, "steps", number) for number in range(len(example.get("steps", ())))]
            for step in steps or [(*path, i)]:
                kind, mark, number = get(data, (*step, "target"), "").partition("#")
                data = put(data, (*step, "target"), new + mark + number) if kind == old else data
    return data
