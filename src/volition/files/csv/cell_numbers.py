"""The numbers in a spreadsheet's cells, whose commas and points mean what the rest of the file shows."""

from __future__ import annotations

import re
from collections.abc import Iterable

from volition.files.syntax.scalars import described, parse_flag, parse_number

_FLAGS = {
    **dict.fromkeys(("wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar"), True),
    **dict.fromkeys(("falsch", "faux", "falso", "onwaar"), False),
}


def _readings(cell: str) -> dict[str, float]:
    """The number that a cell spells, by each decimal mark under which it spells one."""
    word = re.sub(r"[\s\u2019']", " ", cell.replace("\u2212", "-").removeprefix("'"))
    found = {}
    for mark, other in (".,", ",."):
        grouped = rf"[1-9]\d{{0,2}}(?:(?:[{other}]\d{{3}})+|(?: \d{{3}})+)"
        if re.search(r"\d", word) and re.fullmatch(
            rf"[-+]?(?:{grouped}|\d*)(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?", word
        ):
            number = parse_number(word.replace(other, "").replace(" ", "").replace(mark, "."))
            if number is not None:
                found[mark] = number
    return found


class NumberFormat:
    """Reads the cells of one file. `1,250` is read only where the other cells settle what it means."""

    def __init__(self, cells: Iterable[str], separator: str) -> None:
        shown: set[str] = set()
        for cell in cells:
            try:
                readings = _readings(cell)
            except ValueError:
                continue
            if len(readings) == 1:
                shown |= readings.keys()
        self._mark = next(iter(shown)) if len(shown) == 1 else None
        self._plain = separator == "," and "," not in shown

    def value(self, cell: str) -> float | None:
        """None for an empty cell. Raises ValueError with the cause."""
        if not cell:
            return None
        if (flag := _FLAGS.get(cell.lower(), parse_flag(cell))) is not None:
            return float(flag)
        readings = _readings(cell)
        if not readings:
            hint = " Write it in the input's own units, without '%'." if cell.endswith("%") else ""
            raise ValueError(f"must be a number, true or false, or empty, not {described(cell)}.{hint}")
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        if self._mark:
            return readings[self._mark]
        if self._plain and "," not in cell:
            return readings["."]
        small, large = sorted(readings.values())
        raise ValueError(f"{cell} may mean {small:g} or {large:.0f}. Write {cell}0 or {large:.0f}.")
