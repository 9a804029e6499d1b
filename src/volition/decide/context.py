"""Reach into the game's own objects: follow a path, and turn what is there into a number.

Nothing here writes to a context, not even by looking up a key in a `defaultdict`.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from typing import Any, Final

from volition.errors import InputError
from volition.faults import fold, nearest, suggest

ABSENT: Final = object()


def follow(source: Any, path: str) -> Any:
    """Return what a dotted path leads to through mappings, objects and lists, or `ABSENT`.

    A key that itself holds dots is tried first. A path through None leads to None.
    """
    if isinstance(source, (dict, Mapping)):
        if path in source:
            return source[path]
        if "." not in path:
            return ABSENT
    elif "." not in path:
        found = getattr(source, path, ABSENT)
        if found is ABSENT and hasattr(source, "__getitem__"):  # A list, an array, or a database row.
            with suppress(LookupError, TypeError, ValueError):
                return source[int(path) if path.isdecimal() else path]
        return found
    first, _, rest = path.partition(".")
    found = follow(source, first)
    return found if found is ABSENT or found is None else follow(found, rest)


def why_absent(source: Any, path: str, where: str) -> str:
    """Return a sentence on where a path that led to nothing went astray."""
    first, _, rest = path.partition(".")
    if rest and (inner := follow(source, first)) is not ABSENT:
        return why_absent(inner, rest, f"{where}'s {first!r}")
    keys = [key for key in (source if isinstance(source, Mapping) else dir(source)) if isinstance(key, str)]
    if first in keys:
        return f"reading {first!r} of {where} raised AttributeError."
    close = nearest(first, [key for key in keys if not key.startswith("_")])
    return f"{where} has no {first!r}." + (f" It has {close!r}." if close else "")


def as_number(value: Any, what: str) -> float:
    """Return `value` as a float, NaN when it is missing.

    `what` names it in the error when it is no number.
    """
    if value is None or value is ABSENT:
        return math.nan
    if not isinstance(value, (str, bytes, complex)) and hasattr(value, "__float__"):
        try:
            return float(value)
        except OverflowError:
            return math.inf if value > 0 else -math.inf
        except (TypeError, ValueError):
            pass
    hint = " To call a function for it, pass it in readers=." if callable(value) else ""
    raise InputError(f"{what} must be a number or a bool, not {_shown(value)}.{hint}")


def as_position(value: Any, positions: Mapping[str, int], name: str) -> Any:
    """Return the position of the name that the game gave for a `one_of` input. What is missing stays so.

    An `Enum` is matched by its name, then by its value, and last by its name in any letter case.
    """
    if type(value) is str and value in positions:  # The usual case, which `isinstance` would slow down.
        return positions[value]
    if isinstance(value, Enum):
        in_any_case = (each for each in positions if fold(each) == fold(value.name))
        found = next(
            (each for each in (value.name, str(value.value), *in_any_case) if each in positions), None
        )
        if found is not None:
            return positions[found]
    elif isinstance(value, str) and value in positions:
        return positions[value]
    elif value is None or value is ABSENT or (isinstance(value, float) and math.isnan(value)):
        return value
    raise InputError(f"the input {name!r} cannot be {_shown(value)}.{suggest(value, positions)}")


def as_targets(value: Any, name: str) -> Sequence[Any]:
    """Return a copy of a list of targets, which the caller may then change freely."""
    if isinstance(value, (list, tuple)) or (
        isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping))
    ):
        return tuple(value)
    hint = " Pass its .values()." if isinstance(value, Mapping) else ""
    raise InputError(f"{name!r} must be a list of targets, not {_shown(value)}.{hint}")


def _shown(value: object) -> str:
    text = repr(value)
    return f"the {type(value).__name__} {text if len(text) <= 40 else text[:37] + '...'}"
