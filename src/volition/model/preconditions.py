"""A precondition: a test of one input, or several joined by `not`, `any` or `all`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from typing import Any

from volition import limits
from volition.errors import KeyPath
from volition.faults import Faults, set_fields
from volition.formulas.parameters import Number, Parameter
from volition.pickling import PickledByName, added_field, has_added_fields

LIMITS = ("above", "below", "at_least", "at_most")
_OPPOSITES = {"above": "at_most", "below": "at_least", "at_least": "below", "at_most": "above"}
LIMIT = Parameter(None)
"""Any number, or a param's name."""


@has_added_fields
@dataclass(frozen=True, slots=True)
class Require(PickledByName):
    """A precondition in game units: an input with limits, or one of `not_`, `any` and `all`.

    With no limit, the input must be true (not 0). `is_` is a value or a list of them. A param's name may
    stand for a limit. A test of a missing input is unknown, and an action needs true.
    """

    input: str | None = None
    _: KW_ONLY
    above: Number | None = None
    below: Number | None = None
    at_least: Number | None = added_field(None)
    at_most: Number | None = added_field(None)
    is_: Any = added_field(None)
    not_: Require | str | None = added_field(None)
    any: Sequence[Require | str] | None = added_field(None)
    all: Sequence[Require | str] | None = added_field(None)

    def __post_init__(self) -> None:
        faults = Faults()
        kinds = [key for key in ("input", "not_", "any", "all") if getattr(self, key) is not None]
        if len(kinds) != 1:
            hint = " To ask for several, list them under 'all'." if kinds else ""
            faults.add((), f"a precondition needs exactly one of 'input', 'not', 'any' and 'all'.{hint}")
        elif self.input is not None:
            self._check_test(faults)
        else:
            self._check_join(faults, kinds[0])
        faults.raise_any()

    def _check_test(self, faults: Faults) -> None:
        faults.text("input", self.input)
        set_fields(self, **{key: LIMIT.check(faults, key, limit) for key, limit in limits_of(self).items()})
        if self.is_ is not None:
            given = self.is_ if _is_list(self.is_) else [self.is_]
            names = (each.name if isinstance(each, Enum) else each for each in given)
            values = tuple(LIMIT.check(faults, "is", each) for each in names)
            if not values:
                faults.add("is", "needs at least one value.")
            set_fields(self, is_=values[0] if len(values) == 1 else values)
        numbers = {key: limit for key, limit in limits_of(self).items() if isinstance(limit, float)}
        for low, high in ((low, high) for low in ("above", "at_least") for high in ("below", "at_most")):
            if not faults.found and low in numbers and high in numbers:
                is_closed = (low, high) == ("at_least", "at_most")
                if numbers[low] > numbers[high] or (numbers[low] == numbers[high] and not is_closed):
                    both = " and ".join(_limit_words(key, numbers[key]) for key in (low, high))
                    faults.add(high, f"nothing is both {both}.")

    def _check_join(self, faults: Faults, field: str) -> None:
        key = field.rstrip("_")
        for stray in [*limits_of(self), *(["is"] if self.is_ is not None else [])]:
            faults.add(stray, f"this belongs beside an 'input', inside the {key!r}.")
        parts = preconditions(faults, key, getattr(self, field))
        if not parts or (key == "not" and len(parts) > 1):
            faults.add(key, f"needs {'exactly' if key == 'not' else 'at least'} one precondition.")
            return
        set_fields(self, **{field: parts[0] if key == "not" else parts})
        if any(depth > limits.CONDITION_NESTING for depth in _depths(self)):
            faults.add((), f"preconditions may nest at most {limits.CONDITION_NESTING} deep.")

    def holds(self, value: float) -> bool:
        """Return whether a value passes a test of one input, whose limits are all numbers."""
        return passes(value, limits_of(self), values_of(self))

    def __str__(self) -> str:
        key, parts = parts_of(self)
        if parts:
            texts = [str(each) if is_flag(each) or each.not_ else f"({each})" for each in parts]
            return f"not {texts[0]}" if key == "not" else f" {'or' if key == 'any' else 'and'} ".join(texts)
        words = [_limit_words(key, limit) for key, limit in limits_of(self).items()]
        if values := values_of(self):
            words.insert(0, f"is {' or '.join(map(_shown, values))}")
        return f"{self.input} {' and '.join(words)}".rstrip()


def passes(value: float, bounds: dict[str, Any], allowed: Sequence[Any]) -> bool:
    """Return whether a value is within `bounds`, by the keys of `LIMITS`, and among any `allowed` values."""
    if not bounds and not allowed:
        return value != 0
    return (
        (not allowed or value in allowed)
        and ("above" not in bounds or value > bounds["above"])
        and ("below" not in bounds or value < bounds["below"])
        and ("at_least" not in bounds or value >= bounds["at_least"])
        and ("at_most" not in bounds or value <= bounds["at_most"])
    )


def preconditions(faults: Faults, key: str, given: object) -> tuple[Require, ...]:
    """Return a list of preconditions, or a lone one, as a tuple. An input's name stands for a test of it."""
    listed: Any = given if _is_list(given) else [given]
    return tuple(
        each if isinstance(each, Require) else Require(faults.text((key, i), each))
        for i, each in enumerate(listed)
    )


def limits_of(test: Require) -> dict[str, Number]:
    """Return those of `LIMITS` that a test has."""
    return {key: getattr(test, key) for key in LIMITS if getattr(test, key) is not None}


def values_of(test: Require) -> tuple[Number, ...]:
    """Return the values of `is_`: names of a `one_of` input, and else numbers or params."""
    if test.is_ is None:
        return ()
    return test.is_ if isinstance(test.is_, tuple) else (test.is_,)


def is_flag(test: Require) -> bool:
    """Return whether it asks only that an input be true."""
    return test.input is not None and test.is_ is None and not limits_of(test)


def opposite_of(test: Require) -> Require | None:
    """Return the test that is true just when this one is false, if this one has a single limit."""
    if test.is_ is not None or len(limits_of(test)) != 1:
        return None
    [(key, limit)] = limits_of(test).items()
    opposite: dict[str, Any] = {_OPPOSITES[key]: limit}
    return Require(test.input, **opposite)


def parts_of(require: Require) -> tuple[str, Sequence[Require]]:
    """Return `"not"`, `"any"` or `"all"` and what that joins. A test of an input has neither."""
    parts: Any = [require.not_] if require.not_ else require.any or require.all
    if not parts:
        return "", ()
    return "not" if require.not_ else "any" if require.any else "all", parts


def tests_in(requires: Iterable[Require], path: KeyPath = ()) -> Iterator[tuple[KeyPath, str, Require]]:
    """Yield each test of an input in a list of preconditions, in order: its path, the input, and itself."""
    for i, require in enumerate(requires):
        yield from _tests_under(require, (*path, i))


def _tests_under(require: Require, path: KeyPath) -> Iterator[tuple[KeyPath, str, Require]]:
    key, parts = parts_of(require)
    if require.input is not None:
        yield path, require.input, require
    elif key == "not":
        yield from _tests_under(parts[0], (*path, key))
    else:
        yield from tests_in(parts, (*path, key))


def inputs_tested(requires: Iterable[Require]) -> tuple[str, ...]:
    """Return the inputs that some preconditions name, each once, in order."""
    return tuple(dict.fromkeys(name for _, name, _ in tests_in(requires)))


def _depths(require: Require) -> Iterator[int]:
    """Yield how many joins lie above each test."""
    for path, _, _ in _tests_under(require, ()):
        yield sum(isinstance(step, str) for step in path)


def _is_list(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, (str, Enum))


def _limit_words(key: str, limit: Number) -> str:
    return f"{key.replace('_', ' ')} {_shown(limit)}"


def _shown(number: Number) -> str:
    return number if isinstance(number, str) else f"{number:g}"
