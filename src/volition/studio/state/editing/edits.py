"""The edits that touch more than one place. Each returns new data, which the draft then checks."""

from __future__ import annotations

from collections.abc import Iterable

from volition.errors import Fault, KeyPath, UsageError
from volition.faults import fold
from volition.files.read import keys
from volition.model.brain_definition import BrainDefinition
from volition.studio.state.data_paths import Data, get, put, table_path
from volition.studio.state.draft import Version
from volition.studio.state.editing.mentions import mentions
from volition.studio.state.editing.renaming import renamed

NOUNS = {
    table: key.type.section
    for table, key in {**keys.BRAIN, **keys.SCENARIO}.items()
    if isinstance(key.type, keys.Part) and key.type.shape == "named"
}
"""The tables of named parts, and the section of the format that each entry is."""
NOUNS["considerations"] = "named consideration"
NOUNS["tags"] = "tag"  # No table declares these: an action's `tags` do.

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
    return list(get(version.data, table_path(version.data, table), ()))


def first_number(brain: BrainDefinition) -> str | None:
    """Return the first of the author's inputs that a curve can read."""
    return next((name for name, each in brain.inputs.items() if not each.one_of and name[0] != "$"), None)


def add_part(version: Version, table: str, name: str) -> Data:
    _check_free(version, table, name)
    data = version.data
    start = _NEW_PARTS.get(table, {})
    if table == "considerations":
        first = first_number(version.brain)
        start = {"input": first} if first else {"curve": "constant", "value": 0.5}
    if scenario := version.scenario:
        placed = [each.at for each in scenario.agents.values() if each.at is not None]
        if table == "actions":
            data = put(data, ("activities", name), _NEW_PARTS["activities"])
        elif table == "chains":
            start = {"steps": list(scenario.items)[:1]}
        elif table in ("items", "agents") and placed:
            start = {**start, "at": list(placed[0])}
    return dict(put(data, (*table_path(data, table), name), start))


def rename_part(version: Version, table: str, old: str, new: str) -> Data:
    _check_free(version, table, new, but=old)
    return renamed(version.data, table, old, new)


def remove_part(version: Version, table: str, name: str) -> Data:
    """Remove a part, with the amounts and examples that name it. Raise `UsageError` if more depends on it."""
    data = version.data
    own_path = (*table_path(data, table), name)
    if table == "agents" or (table == "inputs" and name in data.get("needs", ())):
        return dict(put(data, own_path, None))
    users = []
    removed_example = None
    is_action = table in ("actions", "socials")
    for mention in reversed(mentions(data, table, name)):
        path = mention.path
        key = path[-2] if isinstance(path[-1], int) else path[-1]
        if mention.as_key or key == "tags":
            data = put(data, path, None)
        elif key in ("choose", "avoid") or (key == "action" and "examples" in path[:3]):
            example = path[: path.index("examples") + 2]  # A step goes with all the others of its example.
            if example != removed_example:
                data, removed_example = put(data, example, None), example
        elif is_action and key in ("fallback", "action"):
            data = put(data, path, None)
        elif path[: len(own_path)] != own_path:
            users.append(path)
    refuse_if_used(name, users[::-1])
    return data


def part_at(path: KeyPath) -> tuple[str, str]:
    """Return the table and the name of the part that a path leads into."""
    table, name = path[1:3] if path[0] == "brain" else path[:2]
    return str(table), str(name)


def refuse_if_used(name: str, paths: Iterable[KeyPath]) -> None:
    """Raise `UsageError` with the parts that these paths lead into, if there are any."""
    if users := list(dict.fromkeys(Fault(part_at(path), "").where for path in paths)):
        more = f" and {len(users) - 4} more" if len(users) > 4 else ""
        raise UsageError(f"{name!r} is used by {', '.join(users[:4])}{more}. Change that first.")


def without_placeholders(data: Data) -> Data:
    """Remove the activity that a new action starts with, if it is unedited and an offer has the action."""
    for offer in (each for table in ("items", "chains") for each in data.get(table, {}).values()):
        if get(data, path := ("activities", offer.get("action"))) == _NEW_PARTS["activities"]:
            data = put(data, path, None)
    return data


def _check_free(version: Version, table: str, name: str, but: str | None = None) -> None:
    if not name:
        raise UsageError(f"Type the {NOUNS[table]}'s name first.")
    tables = next((each for each in _SHARED_NAMES if table in each), (table,))
    taken = [name for each in tables for name in names_in(version, each)]
    if any(fold(each) == fold(name) and each != but for each in taken):
        raise UsageError(f"The name {name!r} is taken. Choose another.")
