"""Checks shared by every definition, which collect faults so that all are reported together."""

from __future__ import annotations

import math
import operator
from collections.abc import Collection, Iterable
from numbers import Real
from typing import Any

from volition.errors import DefinitionError, Fault, KeyPath, UsageError

MOST_FAULTS = 100
"""Checking stops at this many."""

_MOST_LISTED = 16


def fold(name: str) -> str:
    """Return a name without its letter case, width or way of composing accents, for lenient matching."""
    if name.isascii():
        return name.lower()
    import unicodedata

    return unicodedata.normalize("NFKC", name).casefold()


def nearest(name: object, known: Iterable[str], likeness: float = 0.66) -> str | None:
    """Return the known name that `name` is most likely a slip for. A `likeness` of 1 is the same name."""
    import difflib

    folded = {fold(each): each for each in known}
    close = difflib.get_close_matches(fold(str(name)), folded, n=1, cutoff=likeness)
    return folded[close[0]] if close else None


def suggest(name: object, known: Iterable[str]) -> str:
    """Return a sentence, with a space before it, that offers the nearest known name or lists them."""
    names = list(known)
    if close := nearest(name, names):
        return f" Did you mean {close!r}?"
    if not names:
        return " There are none."
    more = ", ..." if len(names) > _MOST_LISTED else ""
    return f" Choose from: {', '.join(names[:_MOST_LISTED])}{more}."


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Return the message for a name that refers to nothing."""
    return f"there is no {kind} named {name!r}.{suggest(name, known)}"


def finite(value: object) -> float | None:
    """`value` as a float when it is a finite real number, else None."""
    if not isinstance(value, (float, int, Real)):
        return None
    try:
        number = float(value)
    except OverflowError:
        return None
    return number if math.isfinite(number) else None


def game_time(now: object) -> float:
    if (seconds := finite(now)) is None:
        raise UsageError(f"now must be a finite number of seconds, not {now!r}.")
    return seconds


def whole_seed(seed: Any) -> int:
    try:
        return operator.index(seed)
    except TypeError:
        raise UsageError(f"seed must be a whole number, not {seed!r}.") from None


def version_fault(what: str, version: object, newest: int) -> str | None:
    """Say why a `what`, such as "trace", of this format version cannot be read, or None if it can."""
    quoted = isinstance(version, str) and version.isdecimal()
    number = finite(float(str(version)) if quoted else version)
    if number is None:
        return f"'volition' must be a format version, such as {newest}, not {version!r}."
    if number > newest:
        versions = f"version {number:g}, and this Volition reads up to {newest}"
        return f"this {what} is in format {versions}. Upgrade Volition."
    return None


def set_fields(frozen: object, **fields: object) -> None:
    """Store tidied fields on a frozen dataclass while it is being built."""
    for name, value in fields.items():
        object.__setattr__(frozen, name, value)


class Faults:
    """Collects faults. Each check gives back the tidied value, or a harmless stand-in."""

    def __init__(self) -> None:
        self.found: list[Fault] = []

    def add(self, path: KeyPath | str, message: str) -> None:
        self.found.append(Fault((path,) if isinstance(path, str) else path, message))
        if len(self.found) >= MOST_FAULTS:
            self.raise_any()

    def raise_any(self) -> None:
        if self.found:
            raise DefinitionError(self.found)

    def number(
        self, path: KeyPath | str, value: object, *, at_least: float | None = None, above: float | None = None
    ) -> float:
        number = finite(value)
        if number is None:
            self.add(path, f"must be a finite number, not {value!r}.")
            return 1.0
        if at_least is not None and number < at_least:
            self.add(path, f"must be at least {at_least:g}, not {number:g}.")
        if above is not None and number <= above:
            self.add(path, f"must be above {above:g}, not {number:g}.")
        return number

    def whole(self, path: KeyPath | str, value: object, *, at_least: int) -> int:
        number = finite(value)
        if number is None or not number.is_integer() or number < at_least:
            shown = repr(value) if number is None else f"{number:g}"
            self.add(path, f"must be a whole number from {at_least}, not {shown}.")
            return at_least
        return int(number)

    def flag(self, path: KeyPath | str, value: object) -> bool:
        if value not in (True, False):
            self.add(path, f"must be true or false, not {value!r}.")
        return bool(value)

    def text(self, path: KeyPath | str, value: object) -> str:
        if not isinstance(value, str) or not value.strip():
            self.add(path, f"must be a name, not {value!r}.")
            return "?"
        return value

    def texts(self, key: str, given: object) -> tuple[str, ...]:
        """Return a list of names, or a lone one, as a tuple."""
        listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        return tuple(self.text((key, i), each) for i, each in enumerate(listed))

    def keyword(self, path: KeyPath | str, value: object, choices: Collection[str]) -> str:
        word = fold(value) if isinstance(value, str) else None
        if word is None or word not in choices:
            self.add(path, f"cannot be {value!r}.{suggest(value, choices)}")
            return next(iter(choices))
        return word

    def numbers(self, path: KeyPath | str, value: Any, shape: str) -> tuple[float, ...] | None:
        """Return a fixed count of finite numbers. `shape` names them, as in `"[x, y]"`."""
        listed = isinstance(value, Iterable) and not isinstance(value, str)
        numbers = [finite(each) for each in value] if listed else []
        if len(numbers) != shape.count(",") + 1 or None in numbers:
            self.add(path, f"must be {shape}, in finite numbers, not {value!r}.")
            return None
        return tuple(number for number in numbers if number is not None)

    def range(self, path: KeyPath | str, value: object, *, may_be_point: bool = False) -> tuple[float, float]:
        pair = self.numbers(path, value, "[low, high]")
        if pair is None:
            return 0.0, 1.0
        low, high = pair
        if low > high:
            self.add(path, f"the range [{low:g}, {high:g}] is empty. Put the low end first.")
        elif low == high and not may_be_point:
            self.add(path, f"the range [{low:g}, {high:g}] is empty. Its high end must be above its low end.")
        elif not math.isfinite(high - low):
            self.add(path, f"the range [{low:g}, {high:g}] is too wide to compute with.")
        else:
            return low, high
        return 0.0, 1.0
