"""Parse the numbers in a CSV file, inferring its decimal mark from all of its cells."""

from __future__ import annotations

import re
from collections.abc import Iterable

from volition.files.syntax.scalars import describe_value, parse_flag, parse_number

_MISSING = ("", "nan", "na", "n/a")
_TO_ASCII = {0x2212: "-", **{0xFEE0 + ord(each): each for each in "0123456789+-.,"}}
"""The minus sign, and the full-width forms that Japanese and Chinese keyboards type."""
_LOCAL_FLAGS = {
    **dict.fromkeys(("wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar"), True),
    **dict.fromkeys(("falsch", "faux", "falso", "onwaar"), False),
}


def is_missing(cell: str) -> bool:
    """Whether a cell says that it has no value."""
    return cell.lower() in _MISSING


def _readings(cell: str) -> dict[str, float]:
    """Return the number that a cell spells under each decimal mark, `.` or `,`, for which it spells one."""
    word = re.sub(r"[\s\u2019']", " ", cell.translate(_TO_ASCII).removeprefix("'"))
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
        marks_used: set[str] = set()
        for cell in cells:
            try:
                readings = _readings(cell)
            except ValueError:
                continue
            if len(readings) == 1:
                marks_used |= readings.keys()
        self._decimal_mark = next(iter(marks_used)) if len(marks_used) == 1 else None
        self._assume_point = separator == "," and "," not in marks_used

    def value(self, cell: str) -> float | None:
        """Return a cell's number, or None for a missing one. Raises ValueError if it spells none, or two."""
        if is_missing(cell):
            return None
        flag = _LOCAL_FLAGS.get(cell.lower(), parse_flag(cell))
        if flag is not None:
            return float(flag)
        readings = _readings(cell)
        if not readings:
            hint = " Write it in the input's own units, without '%'." if cell.endswith("%") else ""
            raise ValueError(f"must be a number, true or false, or empty, not {describe_value(cell)}.{hint}")
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        if self._decimal_mark:
            return readings[self._decimal_mark]
        if self._assume_point and "," not in cell:
            return readings["."]
        small, large = sorted(readings.values())
        raise ValueError(f"{cell} may mean {small:g} or {large:.0f}. Write {cell}0 or {large:.0f}.")
