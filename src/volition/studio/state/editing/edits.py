"""Add and rename parts. Each edit returns new data, which the draft then checks."""

from __future__ import annotations

from volition.errors import KeyPath, UsageError
from volition.faults import fold
from volition.files.read import keys
from volition.model.brain_definition import BrainDefinition
from volition.studio.state.data_paths import Data, get, put, table_path
from volition.studio.state.draft import Version
from volition.studio.state.editing.map_edits import with_place
from volition.studio.state.editing.mentions import LISTS
from volition.studio.state.editing.renaming import renamed
from volition.studio.state.trying.try_inputs import given_lists

NOUNS = {
    table: key.type.section
    for table, key in {**keys.BRAIN, **keys.SCENARIO}.items()
    if isinstance(key.type, keys.Part) and key.type.shape == "named"
}
"""The tables of named parts, and the section of the format that each entry is."""
NOUNS["considerations"] = "named consideration"
NOUNS["tags"] = "tag"  # No table declares these: an action's `tags` do.
NOUNS[LISTS] = "list of targets"

NEW_SCENARIO: Data = {"needs": {"hunger": {"rate": -1}}}

_NEW_PARTS: dict[str, Data] = {
    "inputs": {"range": [0, 100]},
    "needs": {"rate": -1},
    "params": {"value": 0.5},
    "activities": {"takes": 1},
    "items": {"takes": 1},
    "socials": {"takes": 1},
}
_SHARED_NAMES = (("inputs", "needs", "params"), ("actions", "socials", "tags"), ("items", "chains"))
"""A name in one of these tables could be taken for the same name in another."""


def names_in(version: Version, table: str) -> list[str]:
    """Return the names in a table. The actions include those that only an advertisement makes."""
    if table == "actions":
        return list(version.brain.actions)
    if table == "tags":
        return list(dict.fromkeys(tag for each in version.brain.actions.values() for tag in each.tags))
    if table == LISTS:
        return given_lists(version.brain)
    return list(get(version.data, table_path(version.data, table), ()))


def first_number(brain: BrainDefinition) -> str | None:
    """Return the first of the author's inputs that a curve can read."""
    return next((name for name, each in brain.inputs.items() if not each.one_of and name[0] != "$"), None)


def add_part(version: Version, table: str, name: str) -> Data:
    """Add a part. An action of a scenario comes with its activity, and a list of targets with one input."""
    _check_free(version, table, name)
    data, start = version.data, _NEW_PARTS.get(table, {})
    if table == LISTS:
        is_taken = "distance" in map(fold, [*version.brain.inputs, *version.brain.params])
        return add_target_input(version, name, f"{name}_distance" if is_taken else "distance")
    if table == "considerations":
        first = first_number(version.brain)
        start = {"input": first} if first else {"curve": "constant", "value": 0.5}
    elif table == "chains":
        if not data.get("items"):
            raise UsageError("A chain goes from item to item. Add an item first.")
        start = {"steps": list(data["items"])[:1]}
    elif table == "actions" and version.scenario:
        data = put(data, ("activities", name), _NEW_PARTS["activities"])
    data = put(data, (*table_path(data, table), name), start)
    return with_place(data, table, name) if table in ("items", "agents") and "map" in data else data


def add_target_input(version: Version, list_name: str, name: str) -> Data:
    data = add_part(version, "inputs", name)
    return dict(put(data, (*table_path(data, "inputs"), name, "of"), list_name))


def rename_part(version: Version, table: str, old: str, new: str) -> Data:
    _check_free(version, table, new, but=old)
    return renamed(version.data, table, old, new)


def part_at(path: KeyPath) -> tuple[str, str]:
    """Return the table and the name of the part that a path leads into."""
    table, name = path[1:3] if path[0] == "brain" else path[:2]
    return str(table), str(name)


def _check_free(version: Version, table: str, name: str, but: str | None = None) -> None:
    if not name:
        raise UsageError(f"Type a name for the {NOUNS[table]} first.")
    if name.startswith("$"):
        raise UsageError("Names that begin with $ are Volition's own. Choose another.")
    tables = next((each for each in _SHARED_NAMES if table in each), (table,))
    taken = [name for each in tables for name in names_in(version, each)]
    if any(fold(each) == fold(name) and each != but for each in taken):
        raise UsageError(f"The name {name!r} is taken. Choose another.")
