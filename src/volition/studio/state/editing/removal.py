"""Remove a part, and find what has to go with it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from volition.errors import KeyPath, UsageError
from volition.faults import fold
from volition.studio.state.data_paths import Data, get, goal_paths, put, table_path
from volition.studio.state.draft import Version
from volition.studio.state.editing.edits import NOUNS, part_at
from volition.studio.state.editing.mentions import LISTS, Mention, mentions, values_table
from volition.studio.state.editing.renaming import name_in_patterns
from volition.studio.state.example_words import example_title


class Removal(NamedTuple):
    data: Data
    losses: list[str]
    """All that goes besides the part itself, in a designer's words."""


def remove_part(version: Version, table: str, name: str) -> Removal:
    """Remove a part, and the amounts, goals and examples that name it.

    Raises `UsageError` if a curve, a precondition, a formula or a chain rests on it.
    """
    data = version.data
    if table in ("needs", "agents") and list(data[table]) == [name]:
        raise UsageError(
            f"A scenario has at least one {NOUNS[table]}. Add another first, or rename this one."
        )
    if table == "agents" or (table == "inputs" and name in data.get("needs", ())):
        return Removal(put(data, (*table_path(data, table), name), None), [])
    remover = _Remover(data)
    if table == LISTS:
        remover.remove_inputs_of(name)
    remover.remove(table, name)
    action = get(data, (table, name, "action")) if table in ("items", "chains") else None
    if action is not None and not _is_offered(remover.data, action):
        remover.losses.append(f"the action {action}, which nothing else offers")
        remover.remove("actions", action)
    return Removal(remover.data, list(dict.fromkeys(remover.losses)))


def remove_value(version: Version, input: str, name: str) -> Removal:
    """Remove a name from a `one_of` input, its scores and each `is`. Raise `UsageError` if more needs it."""
    path = (*table_path(version.data, "inputs"), input, "one_of")
    data, losses, users = version.data, [], []
    for mention in reversed(mentions(data, values_table(input), name)):
        if mention.as_key or mention.path[-2] == "is":
            losses.append(f"{'its score' if mention.as_key else 'a test for it'} in {_owner(mention.path)}")
            data = put(data, mention.path, None)
        else:
            users.append(mention.path)
    refuse_if_used(repr(name), users[::-1])
    return Removal(put(data, path, [each for each in get(data, path) if each != name]), losses[::-1])


class _Remover:
    def __init__(self, data: Data) -> None:
        self.data = data
        self.losses: list[str] = []

    def remove(self, table: str, name: str) -> None:
        own_path = (*table_path(self.data, table), name)
        users, losses = [], []
        last_removed: KeyPath = ("",)
        for mention in reversed(mentions(self.data, table, name)):
            path = self._goes_with(mention, table)
            if path is None:
                users += [] if mention.path[: len(own_path)] == own_path else [mention.path]
            elif path != last_removed:
                if mention.path[-2:] not in ((table, name), ("activities", name), ("inputs", name)):
                    losses.append(self._loss_text(mention, path))
                self.data, last_removed = put(self.data, path, None), path
        refuse_if_used(repr(name), users[::-1])
        self.losses += losses[::-1]
        self._remove_locks(name)

    def remove_inputs_of(self, list_name: str) -> None:
        """Remove the counts of a list and the inputs that only it has, those that rest on others first."""
        path = table_path(self.data, "inputs")
        inputs = get(self.data, path, {})
        own = [name for name, each in inputs.items() if each.get("of") in (list_name, [list_name])]
        over = [
            name
            for name, each in inputs.items()
            if each.get("count_of") == list_name
            or any(each.get(key) in own for key in ("min_of", "max_of", "mean_of", "sum_of"))
        ]
        for name in dict.fromkeys([*over, *own]):
            self.losses.append(f"the input {name}")
            self.remove("inputs", name)

    def _goes_with(self, mention: Mention, table: str) -> KeyPath | None:
        """Return the path of what is removed for a mention, or None if that cannot do without the part."""
        path = mention.path
        key = path[-2] if isinstance(path[-1], int) else path[-1]
        if mention.as_key:
            return path
        if key in ("choose", "avoid") or (key == "action" and "examples" in path[:3]):
            return path[: path.index("examples") + 2]  # A step goes with all the others of its example.
        may_go = key in ("tags", "of", "targets") or (table != "tags" and key in ("fallback", "action"))
        return path if may_go else None

    def _loss_text(self, mention: Mention, removed: KeyPath) -> str:
        name, path = mention.name, mention.path
        if "examples" in path[:3]:
            at = path[: path.index("examples") + 2]
            example = f"example {int(at[-1]) + 1} ({example_title(get(self.data, at))})"
            return example if removed == at else f"the value of {name} in {example}"
        if path[-1] == "fallback":
            return "the fallback, so that the brain may choose nothing"
        if path[-3:-2] == ("goals",):
            return f"the goal for {name} under {path[-2]}"
        if path[-2] == "actions":
            return f"the rules of the action {name}"
        if mention.as_key:
            return f"{path[-2]} {name} {get(self.data, path)} of {_owner(path)}".replace(".0 of", " of")
        if path[-1] == "action":
            return f"the action of {_owner(path)}, which will then advertise nothing"
        return f"{name} under {path[-2] if isinstance(path[-1], int) else path[-1]} of {_owner(path)}"

    def _remove_locks(self, name: str) -> None:
        for path in ((*goals, key) for goals in goal_paths(self.data) for key in ("lock", "only")):
            patterns = get(self.data, path, ())
            named = [each for each in patterns if name_in_patterns(name).search(each)]
            self.losses += [f"{each} under {path[-1]}" for each in named]
            self.data = put(self.data, path, [each for each in patterns if each not in named] or None)


def _is_offered(data: Data, action: str) -> bool:
    offers = (each for table in ("items", "chains") for each in data.get(table, {}).values())
    return any(fold(each.get("action", "")) == fold(action) for each in offers)


def _owner(path: KeyPath) -> str:
    table, name = part_at(path)
    return "an example" if table == "goals" else f"the {NOUNS.get(table, table)} {name}"


def refuse_if_used(subject: str, paths: Iterable[KeyPath]) -> None:
    """Raise `UsageError` with the parts that these paths lead into, if there are any."""
    if users := list(dict.fromkeys(map(_owner, paths))):
        more = f" and {len(users) - 4} more" if len(users) > 4 else ""
        raise UsageError(
            f"It stays, as {subject} is used by {', '.join(users[:4])}{more}. Change that first."
        )
