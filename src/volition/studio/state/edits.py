"""The edits that touch more than one place. Each returns new data, which the draft then checks."""

from __future__ import annotations

from typing import Any

from volition.errors import Fault, KeyPath, UsageError
from volition.faults import fold
from volition.files.read import keys
from volition.studio.state.data_paths import Data, get, put, table_path
from volition.studio.state.draft import Version
from volition.studio.state.mentions import mentions, renamed

NOUNS = {
    table: key.type.section
    for table, key in {**keys.BRAIN, **keys.SCENARIO}.items()
    if isinstance(key.type, keys.Part) and key.type.shape == "named"
}
"""The tables of named parts, and the section of the format that each entry is."""

_NEW_PARTS: dict[str, Data] = {
    "inputs": {"range": [0, 100]},
    "needs": {"rate": -1},
    "params": {"value": 0.5},
    "activities": {"takes": 1},
    "items": {"takes": 1},
    "socials": {"takes": 1},
}
_SHARES_NAMES_WITH = {"needs": "inputs", "socials": "actions", "chains": "items", "items": "chains"}


def names_in(version: Version, table: str) -> list[str]:
    """Return the names in a table. The actions include those that only an advertisement makes."""
    if table == "actions":
        return list(version.brain.actions)
    return list(get(version.data, table_path(version.data, table), ()))


def add_part(version: Version, table: str, name: str) -> Data:
    _check_free(version, table, name)
    data = version.data
    start = _NEW_PARTS.get(table, {})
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
    users: list[str] = []
    removed_example = None
    for path, as_key in reversed(mentions(data, table, name)):
        if not as_key and (path[-1] in ("choose", "avoid") or path[-3:-2] == ("team",)):
            example = path[: path.index("examples") + 2]  # A step goes with all the others of its example.
            if example != removed_example:
                data, removed_example = put(data, example, None), example
        elif as_key or path[-1] in ("fallback", "action"):
            data = put(data, path, None)
        elif path[: len(own_path)] != own_path:
            users.insert(0, Fault(path[1:3] if path[0] == "brain" else path[:2], "").where)
    if users := list(dict.fromkeys(users)):
        more = f" and {len(users) - 4} more" if len(users) > 4 else ""
        raise UsageError(f"{name!r} is used by {', '.join(users[:4])}{more}. Change that first.")
    return data


def put_with_targets(version: Version, action: KeyPath, path: KeyPath, value: Any, input: str | None) -> Data:
    """Put `value`, which reads `input`, at `path`. If that is a target's, the action gets those targets."""
    data = put(version.data, path, value)
    declared = version.brain.inputs.get(input or "")
    if declared and declared.lists and "actions" in action and not declared.lists[0].startswith("$"):
        return dict(put(data, (*action, "targets"), get(data, (*action, "targets"), declared.lists[0])))
    return dict(data)


def without_placeholders(data: Data) -> Data:
    """Remove the activity that a new action starts with, if it is unedited and an offer has the action."""
    for offer in (each for table in ("items", "chains") for each in data.get(table, {}).values()):
        if get(data, path := ("activities", offer.get("action"))) == _NEW_PARTS["activities"]:
            data = put(data, path, None)
    return data


def _check_free(version: Version, table: str, name: str, but: str | None = None) -> None:
    if not name:
        raise UsageError(f"Type the {NOUNS[table]}'s name first.")
    taken = [*names_in(version, table), *names_in(version, _SHARES_NAMES_WITH.get(table, table))]
    if table == "inputs":
        taken += names_in(version, "needs")
    if any(fold(each) == fold(name) and each != but for each in taken):
        raise UsageError(f"The name {name!r} is taken. Choose another.")
