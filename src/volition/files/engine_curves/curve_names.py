"""Give each curve of a file a name that no other has."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar

from volition.files.engine_curves.engine_curve import CurveNames

V = TypeVar("V")


class AliasedDict(dict[str, V]):
    """A dict in which `aliases` maps further names to its keys. They can be looked up, but are not listed."""

    def __init__(self, *args: Any, **kwargs: V) -> None:
        super().__init__(*args, **kwargs)
        self.aliases: dict[str, str] = {}

    def __missing__(self, name: str) -> V:
        return self[self.aliases[name]]

    def __contains__(self, name: Any) -> bool:
        return super().__contains__(self.aliases.get(name, name))

    def get(self, name: str, default: Any = None, /) -> Any:
        return super().get(self.aliases.get(name, name), default)


def unique_names(curves: Sequence[CurveNames]) -> list[tuple[str, str]]:
    """Return each curve's best name and its positional one. No name belongs to two curves.

    A name that is still taken gets `#2`, `#3` and so on.
    """
    taken: set[str] = set()
    repeats: Counter[str] = Counter()

    def claim(wanted: str) -> str:
        name = wanted
        while name in taken:
            repeats[wanted] += 1
            name = f"{wanted}#{repeats[wanted] + 1}"
        taken.add(name)
        return name

    aliases = [claim(each.positional) for each in curves]
    uses = Counter(each.usual for each in curves)
    names = []
    for each, alias in zip(curves, aliases, strict=True):
        best = each.full if uses[each.usual] > 1 else each.usual
        names.append((alias if best == each.positional else claim(best), alias))
    return names
