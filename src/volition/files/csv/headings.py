"""What the headings of a sheet of examples mean for one brain."""

from __future__ import annotations

import re
from typing import NamedTuple

from volition.faults import fold, suggest
from volition.mind.brain_and_mind import Brain

_SPECIAL = {
    **dict.fromkeys(("choose", "action"), "choose"),
    **dict.fromkeys(("note", "notes", "comment", "comments", "remark", "remarks"), "note"),
    "avoid": "avoid",
    "target": "target",
}


class Column(NamedTuple):
    role: str
    """`"value"`, `"choose"`, `"avoid"`, `"target"` or `"note"`."""
    name: str = ""
    number: int = 1
    """Which target of its list it describes."""


def loosely(name: str) -> str:
    """A name without its letter case, in which spaces and underscores are alike."""
    return re.sub(r"[\s_]+", " ", fold(name)).strip()


class ColumnNames:
    """Finds the name that a cell means: by its spelling, or loosely when only one matches."""

    def __init__(self, *spellings: dict[str, str]) -> None:
        self._found: dict[str, str] = {}
        self._loose: dict[str, str] = {}
        for meanings in reversed(spellings):
            alike: dict[str, set[str]] = {}
            for spelling, name in meanings.items():
                alike.setdefault(loosely(spelling), set()).add(name)
            self._found |= meanings
            self._loose |= {key: names.pop() for key, names in alike.items() if len(names) == 1}

    def __call__(self, cell: str) -> str | None:
        return self._found.get(cell) or self._loose.get(loosely(cell))


class Headings:
    def __init__(self, brain: Brain) -> None:
        self._brain = brain
        paths = {each.from_: name for name, each in brain.params.items() if each.from_}
        paths |= {each.from_: name for name, each in brain.inputs.items() if each.from_}
        self._named = ColumnNames({name: name for name in (*brain.inputs, *brain.params)}, paths)

    def columns(self, cells: list[str]) -> list[Column | None]:
        """None for a heading that means nothing.

        An input named like a special column wins, unless the heading comes twice: the second is special.
        """
        found: list[Column | None] = []
        for cell in cells:
            value, role = self._value(cell), _SPECIAL.get(fold(cell))
            found.append(Column(role) if role and (value is None or value in found) else value)
        if not any(each and each.role in ("choose", "avoid") for each in found):
            for i, cell in reversed(list(enumerate(cells))):
                if (role := _SPECIAL.get(fold(cell), "")) in ("choose", "avoid"):
                    found[i] = Column(role)
                    break
        return found

    def fit(self, cells: list[str]) -> int:
        """How much a row looks like the header."""
        return len({each for each in self.columns(cells) if each})

    def unknown(self, cell: str) -> str:
        name, mark, _ = cell.rpartition("#")
        if mark and self._named(name.strip()):
            return "only a target's input takes '#', and then a whole number from 1, as in 'distance#2'."
        known = [*self._brain.inputs, *self._brain.params, "choose", "avoid", "target", "note"]
        return f"there is no input or param of this name.{suggest(cell, known)}"

    def _value(self, cell: str) -> Column | None:
        if name := self._named(cell):
            return Column("value", name)
        numbered = re.fullmatch(r"(.*?)\s*#\s*([1-9][0-9]{0,5})", cell)
        name = self._named(numbered[1]) if numbered else None
        if numbered and name and name in self._brain.inputs and self._brain.inputs[name].lists:
            return Column("value", name, int(numbered[2]))
        return None
