"""Find where a definition's data names one of its own parts. `renaming` and `removal` act on that."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from volition.errors import KeyPath
from volition.files.read import keys
from volition.files.read.keys import Key, Part
from volition.formulas.expressions import operand_names
from volition.model.memory_inputs import memory_input
from volition.model.preconditions import LIMITS
from volition.studio.state.data_paths import Data, brain_root, get, table_path
from volition.world.definition.adverts import OFFERS

LISTS = "lists"
"""Stands for a table of the lists of targets. None is written: a list exists while something names it."""
_NAMESPACES = {"needs": "inputs", "chains": "items", "socials": "actions", "tags": "actions"}
"""Tables whose names are used as those of another."""
_NAMED_BY_VALUE = {
    "inputs": ("input", "min_of", "max_of", "mean_of", "sum_of"),
    "items": ("use",),
    "actions": ("action", "fallback", "choose", "avoid", "tags"),
    "params": LIMITS,
    LISTS: ("of", "count_of", "targets"),
}
_NAMED_BY_KEY = {
    "inputs": ("inputs", "needs", "gives", "rates", "advertises", "start", "above"),
    "items": ("items", "chains"),
    "actions": ("actions", "socials", "activities", "share"),
    "params": ("params",),
    "considerations": ("considerations",),
}
_VALUE_TABLES = {key: table for table, names in _NAMED_BY_VALUE.items() for key in names}
_KEY_TABLES = {key: table for table, names in _NAMED_BY_KEY.items() for key in names}
_CONSIDERATION = {**keys.GROUP, **keys.CONSIDER, **keys.USE, "pieces": keys.GROUP["consider"]}


class Mention(NamedTuple):
    table: str
    name: str
    path: KeyPath
    as_key: bool = False
    """Whether the name is in the last step of the path, rather than in the value there."""

    @property
    def in_formula(self) -> bool:
        return self.path[-3:-2] == ("inputs",) and self.path[-1] == "formula"


def values_table(input: str) -> str:
    """Return what stands for a table where the names of a `one_of` input are meant."""
    return f"values of {input}"


def input_with_values(table: str) -> str | None:
    """Return the input for a table that `values_table` gave, and None for any other."""
    return table.removeprefix(values_table("")) if table.startswith(values_table("")) else None


def mentions(data: Data, table: str, name: str) -> list[Mention]:
    """Return each place that names a part, with its own entry. Inner ones come before those around them.

    An action or a tag may be the suffix of a memory input there.
    """
    found = _Finder(data).section(data, (), "scenario" if brain_root(data) else "brain")
    wanted = (_NAMESPACES.get(table, table), name)
    return list(dict.fromkeys(each for each in found if (each.table, each.name) == wanted))


class _Finder:
    def __init__(self, data: Data) -> None:
        self._data = data
        self._inputs = {**data.get("needs", {}), **get(data, table_path(data, "inputs"), {})}

    def section(self, data: Any, path: KeyPath, section: str) -> Iterator[Mention]:
        if isinstance(data, str):  # A bare precondition, or a bare step.
            yield from _named("inputs" if section == "require" else "items", data, path)
            return
        if section == "values":
            yield from self._example_values(data, path)
            return
        declared = _CONSIDERATION if section == "consideration" else keys.SECTIONS[section]
        if section == "consideration":
            yield from self._scored_names(path)
        for key, value in data.items():
            here, known = (*path, key), declared.get(key)
            if known is not None and isinstance(known.type, Part):
                inner = known.type.section.removesuffix("_or_path")
                for at, each in [(here, value)] if known.type.shape == "one" else _entries(here, value):
                    yield from self.section(each, at, inner)
            if isinstance(value, dict) and key in _KEY_TABLES:
                yield from (Mention(_KEY_TABLES[key], name, (*here, name), as_key=True) for name in value)
            elif key == "formula":
                for name in operand_names(value):
                    is_input = name in self._inputs or name.startswith("$")
                    yield from _named("inputs" if is_input else "params", name, here)
            elif table := self._table_of_values(data, section, key, known):
                for at, each in _entries(here, value):
                    yield from _named(table, each, at) if isinstance(each, str) else ()

    def _table_of_values(self, data: Data, section: str, key: str, known: Key | None) -> str | None:
        """Return the table whose names the text under a key is, if any. `data` is the key's section."""
        if section == "consideration" and key not in ("input", "curve", *keys.GROUP, "pieces"):
            return "considerations" if key == "use" else "params"
        if key == "is":
            has_names = "one_of" in self._inputs.get(data["input"], ())
            return values_table(data["input"]) if has_names else "params"
        return "params" if known is not None and known.declared else _VALUE_TABLES.get(key)

    def _scored_names(self, path: KeyPath) -> Iterator[Mention]:
        """Yield the names under `scores`. Those and the input may each come from one that it uses."""
        layers = [path]
        while used := get(self._data, (*layers[-1], "use")):
            layers.append((*table_path(self._data, "considerations"), used))
        input, scores = (
            next(((*each, key) for each in layers if key in get(self._data, each)), None)
            for key in ("input", "scores")
        )
        if input and scores:
            table = values_table(get(self._data, input))
            yield from (
                Mention(table, name, (*scores, name), as_key=True) for name in get(self._data, scores)
            )

    def _example_values(self, values: Data, path: KeyPath) -> Iterator[Mention]:
        for name, value in values.items():
            here = (*path, name)
            for i, target in enumerate(value if isinstance(value, list) else ()):
                yield from self._example_values(target, (*here, i))
            if isinstance(value, str):
                yield Mention(values_table(name), value, here)
            for table in (LISTS,) if isinstance(value, list) else ("inputs", "params"):
                yield from _named(table, name, here, as_key=True)


def _named(table: str, name: str, path: KeyPath, *, as_key: bool = False) -> Iterator[Mention]:
    yield Mention(table, name, path, as_key)
    if table == LISTS and name.startswith(OFFERS):
        yield Mention("actions", name.removeprefix(OFFERS), path, as_key)
    if table == "inputs" and (read := memory_input(name)) and read.subject:
        yield Mention("actions", read.subject, path, as_key)


def _entries(path: KeyPath, value: Any) -> list[tuple[KeyPath, Any]]:
    """Return the path and the value of each entry of a list or a mapping. Anything else is its only entry."""
    if not isinstance(value, (dict, list)):
        return [(path, value)]
    steps = value.items() if isinstance(value, dict) else enumerate(value)
    return [((*path, step), each) for step, each in steps]
