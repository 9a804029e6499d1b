"""Read and change a definition's plain data by path. A change copies what it touches, and shares the rest."""

from __future__ import annotations

from typing import Any

from volition.errors import KeyPath
from volition.files.read import keys

Data = dict[str, Any]


def get(data: Any, path: KeyPath, default: Any = None) -> Any:
    for step in path:
        in_list = isinstance(data, list) and step in range(len(data))
        in_mapping = isinstance(data, dict) and step in data
        if not (in_list or in_mapping):
            return default
        data = data[step]
    return data


def put(data: Any, path: KeyPath, value: Any) -> Any:
    """Return a copy with `value` at `path`, or without that entry for None. Missing mappings are made."""
    if not path:
        return value
    step, rest = path[0], path[1:]
    if value is None and get(data, path) is None:
        return data
    copy: Any = list(data) if isinstance(data, list) else dict(data or {})
    if value is None and not rest:
        del copy[step]
    else:
        copy[step] = put(get(data, (step,)), rest, value)
    return copy


def moved(data: Data, path: KeyPath, by: int) -> Data:
    """Return a copy with an entry of a list or a mapping `by` places later, as far as there is room."""
    parent = get(data, path[:-1])
    order = list(range(len(parent)) if isinstance(parent, list) else parent)
    at = order.index(path[-1])
    order.insert(max(at + by, 0), order.pop(at))
    entries = [parent[i] for i in order] if isinstance(parent, list) else {key: parent[key] for key in order}
    return dict(put(data, path[:-1], entries))


def brain_root(data: Data) -> KeyPath:
    """Return the path of the brain's own keys, which is empty unless the data is a scenario."""
    return ("brain",) if "needs" in data else ()


def table_path(data: Data, table: str) -> KeyPath:
    return (*brain_root(data), table) if table in keys.BRAIN else (table,)


def goal_paths(data: Data) -> list[KeyPath]:
    """Return the path of the goals, and in a scenario also that of its brain's goals."""
    return list(dict.fromkeys([("goals",), (*brain_root(data), "goals")]))
