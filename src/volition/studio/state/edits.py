"""The edits that touch more than one place. Each gives new data, which the draft then checks."""

from __future__ import annotations

from typing import Any

from volition.errors import Fault, KeyPath, UsageError
from volition.faults import fold
from volition.files.read import keys
from volition.studio.state.data_paths import Data, brain_root, get, put, table_path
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
    """Actions that only an advertisement makes are among them."""
    if table == "actions":
        return list(version.brain.actions)
    return list(get(version.data, table_path(version.data, table), ()))


def add_part(version: Version, table: str, name: str) -> Data:
    _check_free(version, table, name)
    data, start, scenario = version.data, _NEW_PARTS.get(table, {}), version.scenario
    if scenario is not None:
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
    """Amounts and examples that speak of it go with it. A curve or a step that uses it stands in the way."""
    data, own = version.data, (*table_path(version.data, table), name)
    if table == "agents" or (table == "inputs" and name in data.get("needs", ())):
        return dict(put(data, own, None))
    found, users = mentions(data, table, name), list[str]()
    for path, as_key in reversed(found):
        if as_key or path[-1] in ("fallback", "action"):
            data = put(data, path, None)
        elif path[-1] in ("choose", "avoid"):
            data = put(data, path[:-1], None)
        elif path[: len(own)] != own:
            users.insert(0, Fault(path[len(brain_root(data)) * (path[0] == "brain") :][:2], "").where)
    if users := list(dict.fromkeys(users)):
        more = f" and {len(users) - 4} more" if len(users) > 4 else ""
        raise UsageError(f"{name!r} is used by {', '.join(users[:4])}{more}. Change that first.")
    return data


def put_with_targets(version: Version, action: KeyPath, path: KeyPath, value: Any, input: str | None) -> Data:
    """With `value` at `path`, which reads `input`. If that is a target's, the action gets those targets."""
    data, declared = put(version.data, path, value), version.brain.inputs.get(input or "")
    if declared and declared.lists and "actions" in action and not declared.lists[0].startswith("$"):
        return dict(put(data, (*action, "targets"), get(data, (*action, "targets"), declared.lists[0])))
    return dict(data)


def without_placeholders(data: Data) -> Data:
    """A new action starts as an activity. Unless that was edited, it gives way to an advertisement."""
    for offer in (each for table in ("items", "chains") for each in data.get(table, {}).values()):
        if get(data, path := ("activities", offer.get("action"))) == _NEW_PARTS["activities"]:
            data = put(data, path, None)
    return data


def _check_free(version: Version, table: str, name: str, but: str | None = None) -> None:
    if not name:
        raise UsageError(f"Type the {NOUNS[table]}'s name first.")
    taken = [*names_in(version, table), *names_in(version, _SHARES_NAMES_WITH.get(table, table))]
    taken += names_in(version, "needs") if table == "inputs" else []
    if any(fold(each) == fold(name) and each != but for each in taken):
        raise UsageError(f"The name {name!r} is taken. Choose another.")
