"""Reach into the game's own objects: follow a path, and turn what is there into a number.

Nothing here writes to a context, not even by looking up a key in a `defaultdict`.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Final

from volition.errors import InputError

ABSENT: Final = object()


def follow(source: Any, path: str) -> Any:
    """What a dotted path leads to through mappings, objects and lists, or `ABSENT`.

    A key that itself holds dots is tried first. A path through None leads to None.
    """
    if isinstance(source, (dict, Mapping)):
        if path in source:
            return source[path]
        if "." not in path:
            return ABSENT
    elif "." not in path:
        if path.isdecimal() and isinstance(source, Sequence):
            return source[int(path)] if int(path) < len(source) else ABSENT
        return getattr(source, path, ABSENT)
    first, _, rest = path.partition(".")
    found = follow(source, first)
    return found if found is ABSENT or found is None else follow(found, rest)


def as_number(value: Any, what: str) -> float:
    """`value` as a float, NaN when it is missing. `what` names it in the error when it is no number."""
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


def as_targets(value: Any, name: str) -> Sequence[Any]:
    """A copy of a list of targets, which the caller may then change freely."""
    if isinstance(value, (list, tuple)) or (
        isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping))
    ):
        return tuple(value)
    hint = " Pass its .values()." if isinstance(value, Mapping) else ""
    raise InputError(f"{name!r} must be a list of targets, not {_shown(value)}.{hint}")


def _shown(value: object) -> str:
    text = repr(value)
    return f"the {type(value).__name__} {text if len(text) <= 40 else text[:37] + '...'}"
