"""Edits that depend on the kind of an input. Each returns new data, which the draft then checks."""

from __future__ import annotations

from collections.abc import Iterable

from volition.errors import KeyPath, UsageError
from volition.faults import fold
from volition.model.brain_definition import BrainDefinition, named_inputs
from volition.model.inputs import BOOL, KINDS, Input
from volition.model.memory_inputs import memory_input
from volition.studio.state.data_paths import Data, get, put, table_path
from volition.studio.state.draft import Version
from volition.studio.state.editing.edits import part_at
from volition.studio.state.editing.mentions import values_table
from volition.studio.state.editing.renaming import renamed
from volition.studio.state.trying.try_inputs import given_lists
from volition.world.definition.time_of_day import HOUR

NUMBER = "number"
"""The kind of an input that has none of the keys in `KINDS`."""


def kind_of(declared: Data) -> str:
    return next((key for key in KINDS if key in declared), NUMBER)


def names_of(brain: BrainDefinition, input: str | None) -> tuple[str, ...]:
    """Return the names of a `one_of` input, and none for any other."""
    return tuple(brain.inputs.get(input or "", Input()).one_of or ())


def numbers_of_targets(brain: BrainDefinition, but: str) -> list[str]:
    """Return the inputs that an aggregate can go over."""
    inputs = named_inputs(brain)
    found = (name for name in brain.inputs if inputs[name].lists and not inputs[name].one_of)
    return [name for name in found if name != but and not name.startswith("$")]


def with_kind(version: Version, name: str, kind: str) -> Data:
    """Make an input one of another kind. It keeps those of its keys that still apply."""
    path = (*table_path(version.data, "inputs"), name)
    old = get(version.data, path)
    was_given = kind_of(old) in (NUMBER, "type", "one_of")
    source = {key: old[key] for key in ("from", "of") if key in old and was_given}
    where = {"where": old["where"]} if "where" in old else {}
    new: Data
    if kind == NUMBER:
        new = {"range": old.get("range", [0, 100]), **source}
    elif kind == "type":
        new = {"type": BOOL, **source}
    elif kind == "one_of":
        new = {"one_of": ["first", "second"], **source}
    elif kind == "formula":
        new = {"range": old.get("range", [0, 1]), "formula": "0"}
    elif kind == "count_of":
        counted = _list_under(version.brain, name) or next(iter(given_lists(version.brain)), "targets")
        new = {"range": [0, 10], "count_of": counted, **where}
    else:
        operands = numbers_of_targets(version.brain, but=name)
        if not operands:
            raise UsageError("This goes over an input of targets. Add one first, with its list under 'of'.")
        over = _list_under(version.brain, name)
        fitting = (each for each in operands if over in named_inputs(version.brain)[each].lists)
        operand = old[kind_of(old)] if old.get(kind_of(old)) in operands else next(fitting, operands[0])
        new = {kind: operand, **_list_key(version.brain, operand, over), **where}
    return dict(put(version.data, path, new))


def with_operand(version: Version, name: str, operand: str) -> Data:
    """Make an aggregate go over another input."""
    path = (*table_path(version.data, "inputs"), name)
    old = put(get(version.data, path), ("of",), None)
    new = {
        **old,
        kind_of(old): operand,
        **_list_key(version.brain, operand, _list_under(version.brain, name)),
    }
    return dict(put(version.data, path, new))


def _list_under(brain: BrainDefinition, name: str) -> str | None:
    """Return the list that an input goes over or is read from, if it has just one."""
    declared = named_inputs(brain)[name]
    return declared.count_of or (declared.of if isinstance(declared.of, str) else None)


def _list_key(brain: BrainDefinition, operand: str, preferred: str | None) -> Data:
    """Return the `of` that an aggregate needs when its input is read from several lists."""
    lists = named_inputs(brain)[operand].lists
    return {"of": preferred if preferred in lists else lists[0]} if len(lists) > 1 else {}


def add_value(version: Version, input: str, name: str) -> Data:
    """Add a name to a `one_of` input."""
    _check_free(version, input, name)
    path = (*table_path(version.data, "inputs"), input, "one_of")
    return dict(put(version.data, path, [*names_of(version.brain, input), name]))


def rename_value(version: Version, input: str, old: str, new: str) -> Data:
    _check_free(version, input, new, but=old)
    return renamed(version.data, values_table(input), old, new)


def _check_free(version: Version, input: str, name: str, but: str | None = None) -> None:
    if not name:
        raise UsageError("Type a name first.")
    if any(fold(each) == fold(name) and each != but for each in names_of(version.brain, input)):
        raise UsageError(f"The name {name!r} is taken. Choose another.")


def sort_of(brain: BrainDefinition, input: str | None) -> object:
    """Return something that is equal for inputs whose limits, scores and ranges are interchangeable."""
    if read := memory_input(input or ""):
        return BOOL if read.is_truth else "seconds" if read.is_seconds else "count"
    if input == HOUR:
        return HOUR
    return names_of(brain, input) or brain.inputs.get(input or "", Input()).type


def with_targets(brain: BrainDefinition, data: Data, path: KeyPath, reads: Iterable[str | None]) -> Data:
    """Give the action that `path` leads into the targets that these inputs need, if it has none."""
    inputs, (table, name) = named_inputs(brain), part_at(path)
    lists = [each for read in reads if read and read in brain.inputs for each in inputs[read].lists]
    targets = (*table_path(data, table), name, "targets")
    if lists and table == "actions" and not lists[0].startswith("$") and not get(data, targets):
        return dict(put(data, targets, lists[0]))
    return data
