"""Read numbers and lists as designers type them, with a decimal point or a decimal comma."""

from __future__ import annotations

import re
from typing import Any

from volition.errors import FileError, UsageError
from volition.faults import Faults
from volition.files.read.keys import Key
from volition.files.syntax import scalars
from volition.files.syntax.parse_yaml import parse_yaml

_WITH_DECIMAL_COMMA = re.compile(r"[-+\u2212]?\d*,\d+([eE][-+]?\d+| ?%)?")
_MAY_BE_THOUSANDS = re.compile(r"[-+\u2212]?[1-9]\d{0,2},\d{3}")
_MAY_BE_BARE = (scalars.NumOrPair, scalars.NumOrPairByName, scalars.Names)


def with_decimal_point(typed: str) -> str:
    """Return `0.35` for `0,35`, and any other text as it is. Raises `UsageError` for one such as `1,250`."""
    if _MAY_BE_THOUSANDS.fullmatch(typed):
        raise UsageError(
            f"{typed} could be {typed.replace(',', '.')} or {typed.replace(',', '')}. Type one of those."
        )
    return typed.replace(",", ".") if _WITH_DECIMAL_COMMA.fullmatch(typed) else typed


def typed_number(
    name: str, typed: str, *, above: float | None = None, at_least: float | None = None, whole: bool = False
) -> float:
    """Return the number that was typed, or raise the error to show. A `whole` one is 0 or more."""
    faults = Faults()
    try:
        number = scalars.parse_number(with_decimal_point(typed))
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from error
    given = typed if number is None else number
    if whole:
        value: float = faults.whole(name, given, at_least=0)
    else:
        value = faults.number(name, given, above=above, at_least=at_least)
    faults.raise_any()
    return value


def typed_values(typed: str) -> list[str]:
    """Split at spaces, semicolons, and commas that a space follows. Any other comma is a decimal one."""
    return list(map(with_decimal_point, re.split(r"\s*,\s+|\s*;\s*|\s+", typed)))


def typed_list(typed: str, key: Key) -> Any:
    """Parse a list, with or without its outer brackets. A lone value stays bare if the key allows that."""
    may_be_bare = any(key.type is each for each in _MAY_BE_BARE)
    if key.type is scalars.Names:
        found = [each.strip() for each in typed.split(",") if each.strip()]
    elif "[" in typed or "{" in typed:
        try:
            found = parse_yaml("", f"[{typed}]").data
        except FileError as error:
            raise UsageError("This cannot be read as a list. Check its brackets and commas.") from error
        if len(found) == 1 and isinstance(found[0], list) and not _is_a_point(found[0], key):
            found = found[0]
    elif " " in typed or ";" in typed:
        found = typed_values(typed)
    elif may_be_bare and _WITH_DECIMAL_COMMA.fullmatch(typed):
        one, two = typed.replace(",", "."), typed.replace(",", ", ")
        raise UsageError(f"{typed} could be one number or two. Type {one} or {two}.")
    else:
        found = typed.split(",")
    return found[0] if may_be_bare and len(found) == 1 else found


def _is_a_point(inner: list[Any], key: Key) -> bool:
    return key.type is scalars.Points and bool(inner) and not isinstance(inner[0], list)
