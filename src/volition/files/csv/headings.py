"""Match the headings of a CSV file of examples to a brain's inputs and params."""

from __future__ import annotations

import re
from typing import NamedTuple

from volition.faults import fold, suggest
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import named_inputs, target_lists
from volition.model.memory_inputs import memory_input

_ROLES = {
    **dict.fromkeys(("choose", "action"), "choose"),
    **dict.fromkeys(("note", "notes", "comment", "comments", "remark", "remarks"), "note"),
    "avoid": "avoid",
    "target": "target",
}


class CsvColumn(NamedTuple):
    role: str
    """`"value"`, `"choose"`, `"avoid"`, `"target"`, `"note"`, or `"length"` for that of a list of targets."""
    name: str = ""
    number: int = 1
    """Which target of its list it describes."""


def _normalise(name: str) -> str:
    """Return a name in lower case, with each run of spaces and underscores as one space."""
    return re.sub(r"[\s_]+", " ", fold(name)).strip()


class CellMatcher:
    """Maps a cell to a name: by exact spelling, or else normalised if only one name matches.

    Each argument maps spellings to names, and earlier ones win.
    """

    def __init__(self, *spellings: dict[str, str]) -> None:
        self._exact: dict[str, str] = {}
        self._loose: dict[str, str] = {}
        for meanings in reversed(spellings):
            alike: dict[str, set[str]] = {}
            for spelling, name in meanings.items():
                alike.setdefault(_normalise(spelling), set()).add(name)
            self._exact |= meanings
            self._loose |= {key: names.pop() for key, names in alike.items() if len(names) == 1}

    def __call__(self, cell: str) -> str | None:
        return self._exact.get(cell) or self._loose.get(_normalise(cell))


class Headings:
    def __init__(self, brain: Brain) -> None:
        self._brain = brain
        paths = {each.from_: name for name, each in brain.params.items() if each.from_}
        paths |= {each.from_: name for name, each in brain.inputs.items() if each.from_}
        self._match_name = CellMatcher({name: name for name in (*brain.inputs, *brain.params)}, paths)
        lists = [name for name in target_lists(brain) if not name.startswith("$")]
        self._match_list = CellMatcher({name: name for name in lists})

    def columns(self, cells: list[str]) -> list[CsvColumn | None]:
        """Return what each heading means, or None for an unknown one.

        An input named like a special column wins, unless the heading comes twice: the second is special.
        """
        found: list[CsvColumn | None] = []
        for cell in cells:
            value = self._value_column(cell)
            role = _ROLES.get(fold(cell))
            found.append(CsvColumn(role) if role and (value is None or value in found) else value)
        if not any(each and each.role in ("choose", "avoid") for each in found):
            for i, cell in reversed(list(enumerate(cells))):
                if (role := _ROLES.get(fold(cell), "")) in ("choose", "avoid"):
                    found[i] = CsvColumn(role)
                    break
        return found

    def header_score(self, cells: list[str]) -> int:
        """Return how many different known headings a row has."""
        return len({each for each in self.columns(cells) if each})

    def unknown_message(self, cell: str) -> str:
        if memory_input(cell):
            return "a row has a new mind and no team. For memory or a team, write an example with 'steps'."
        name, mark, _ = cell.rpartition("#")
        if mark and self._match_name(name.strip()):
            return "only a target's input takes '#', and then a whole number from 1, as in 'distance#2'."
        known = [*self._brain.inputs, *self._brain.params, "choose", "avoid", "target", "note"]
        return f"there is no input or param of this name.{suggest(cell, known)}"

    def _value_column(self, cell: str) -> CsvColumn | None:
        if name := self._match_name(cell):
            return CsvColumn("value", name)
        if fold(cell) not in _ROLES and (name := self._match_list(cell)):
            return CsvColumn("length", name)
        numbered = re.fullmatch(r"(.*)#\s*([1-9][0-9]{0,5})", cell)
        name = self._match_name(numbered[1].rstrip()) if numbered else None
        if numbered and name and name in self._brain.inputs and named_inputs(self._brain)[name].lists:
            return CsvColumn("value", name, int(numbered[2]))
        return None
