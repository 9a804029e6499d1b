"""The named numbers that a brain reads: inputs from the game, and params of each mind."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from typing import Any, NamedTuple

from volition.faults import Faults, set_fields
from volition.formulas.expressions import FormulaError, parse_formula
from volition.model.preconditions import preconditions
from volition.pickling import PickledByName, added_field, has_added_fields, reduced

BOOL = "bool"
INPUT_TYPES = (BOOL,)
AGGREGATES = ("count_of", "min_of", "max_of", "mean_of", "sum_of")
KINDS = ("type", "one_of", *AGGREGATES, "formula")
"""An input has at most one of these keys."""


class InheritedEnd(float):
    """An end that the author left out. It follows the names of `one_of`, or an aggregate's input."""

    __slots__ = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced("InheritedEnd", float(self))


_DEFAULT_LOW, _DEFAULT_HIGH = InheritedEnd(0.0), InheritedEnd(1.0)


@has_added_fields
@dataclass(frozen=True, slots=True)
class Input(PickledByName):
    """A number that a brain reads, and the range over which it matters.

    `from_` is its dotted path in the context, when that is not its name. With `of`, it is read from each
    target in that list of the context (or in any of several lists). With `type="bool"`, the game gives
    only true or false. With `one_of`, it gives one of those names, as text or as an `Enum`.

    The other kinds are worked out by the mind. `count_of` counts a list's targets. `min_of`, `max_of`,
    `mean_of` and `sum_of` take a target input over its list, and have its range by default. `where` filters
    the targets. `formula` is arithmetic on other inputs and params.
    """

    low: float = _DEFAULT_LOW
    high: float = _DEFAULT_HIGH
    _: KW_ONLY
    from_: str | None = None
    of: str | Sequence[str] | None = None
    type: str | None = added_field(None)
    one_of: Sequence[str] | None = added_field(None)
    count_of: str | None = added_field(None)
    min_of: str | None = added_field(None)
    max_of: str | None = added_field(None)
    mean_of: str | None = added_field(None)
    sum_of: str | None = added_field(None)
    where: Any = added_field(())
    formula: str | None = added_field(None)

    def __post_init__(self) -> None:
        faults = Faults()
        low, high = faults.range("range", (self.low, self.high))
        if self.one_of is None and not inherits_range(self):
            set_fields(self, low=low, high=high)
        if self.from_ is not None:
            faults.text("from", self.from_)
        if self.of is not None:
            many = isinstance(self.of, Iterable) and not isinstance(self.of, str) and self.of
            lists = tuple(dict.fromkeys(faults.text("of", name) for name in (self.of if many else [self.of])))
            set_fields(self, of=lists if len(lists) > 1 else lists[0])
        set_fields(self, where=preconditions(faults, "where", self.where))
        kinds = [key for key in KINDS if getattr(self, key) is not None]
        if len(kinds) > 1:
            faults.add(kinds[1], f"an input is of one kind, and this one has {kinds[0]!r}. Declare another.")
        elif self.type is not None:
            set_fields(self, type=faults.keyword("type", self.type, INPUT_TYPES))
            if not faults.found and (low, high) != (0.0, 1.0):
                faults.add("type", f"a bool is 0 or 1, so its range cannot be [{low:g}, {high:g}].")
        elif self.one_of is not None:
            self._check_names(faults)
        elif kinds:
            self._check_derived(faults, kinds[0])
        if self.where and not set(kinds) & set(AGGREGATES):
            faults.add("where", "this filters the targets of a count or an aggregate, such as 'count_of'.")
        faults.raise_any()

    def _check_names(self, faults: Faults) -> None:
        given: Any = self.one_of if isinstance(self.one_of, Iterable) else [self.one_of]
        listed = [given] if isinstance(given, str) else given
        names = faults.texts("one_of", [each.name if isinstance(each, Enum) else each for each in listed])
        if len(names) < 2 or len(set(names)) < len(names):
            faults.add("one_of", "must list two names or more, each once.")
        elif not isinstance(self.high, InheritedEnd):
            faults.add("one_of", "an input that is one of some names has no range. Remove it.")
        set_fields(self, one_of=names, high=InheritedEnd(len(names) - 1))

    def _check_derived(self, faults: Faults, key: str) -> None:
        if self.from_ is not None:
            faults.add("from", f"an input with {key!r} is worked out, not read from the context.")
        if key != "formula":
            faults.text(key, getattr(self, key))
            if self.of is not None and (key == "count_of" or not isinstance(self.of, str)):
                faults.add("of", "a count or an aggregate goes over one list. Remove this key.")
        elif not isinstance(self.formula, str):
            faults.add(key, f"must be text such as 'ammo / max(clip, 1)', not {self.formula!r}.")
        else:
            try:
                parse_formula(self.formula)
            except FormulaError as error:
                faults.add(key, str(error))

    @property
    def lists(self) -> tuple[str, ...]:
        """The lists for each of whose targets it has a value; none for an input of the context itself."""
        if self.of is None or aggregate_of(self)[0]:
            return ()
        return (self.of,) if isinstance(self.of, str) else tuple(self.of)


def aggregate_of(declared: Input) -> tuple[str, str]:
    """Return the input's key of `AGGREGATES` and the name under it, or two empty strings."""
    return next(((key, getattr(declared, key)) for key in AGGREGATES if getattr(declared, key)), ("", ""))


def value_names(declared: Input) -> tuple[str, ...]:
    """Return what each value of a `one_of` or a bool is called, by position. A number has none."""
    return ("false", "true") if declared.type == BOOL else tuple(declared.one_of or ())


def is_derived(declared: Input) -> bool:
    """Return whether it is a count, an aggregate or a formula, which the game does not give."""
    return declared.formula is not None or bool(aggregate_of(declared)[0])


def derived_input_fault(declared: Input) -> str:
    """Return what to tell someone who gives a count, an aggregate or a formula a value."""
    key, under = ("formula", declared.formula) if declared.formula else aggregate_of(declared)
    instead = {"formula": "the inputs in it", "count_of": "that list"}.get(key, "that input of each target")
    return f"this is worked out by '{key}: {under}', so it cannot be given. Give {instead} instead."


def inherits_range(declared: Input) -> bool:
    """Return whether it is an aggregate whose range is that of the input under it."""
    is_left_out = isinstance(declared.low, InheritedEnd) and isinstance(declared.high, InheritedEnd)
    return is_left_out and aggregate_of(declared)[0] not in ("", "count_of")


class Reading(NamedTuple):
    """A value that brings its own range, such as health whose maximum grows."""

    value: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True, slots=True)
class Param(PickledByName):
    """A number that curves and weights use by name, and that each mind may set for itself.

    It is held within `range`. With `from_`, it is read from the context at each decision.
    """

    value: float
    range: tuple[float, float] | None = None
    _: KW_ONLY
    from_: str | None = None

    def __post_init__(self) -> None:
        faults = Faults()
        set_fields(self, value=faults.number("value", self.value))
        if self.range is not None:
            low, high = faults.range("range", self.range)
            if not faults.found and not low <= self.value <= high:
                faults.add("range", f"the value {self.value:g} lies outside [{low:g}, {high:g}].")
            set_fields(self, range=(low, high))
        if self.from_ is not None:
            faults.text("from", self.from_)
        faults.raise_any()
