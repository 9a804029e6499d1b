"""The named numbers that a brain reads: inputs from the game, and params of each mind."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

from volition.faults import Faults, set_fields
from volition.pickling import PickledByName, field_names

BOOL = "bool"
INPUT_TYPES = (BOOL,)


@dataclass(frozen=True)  # With slots, Python before 3.11.4 would replace `__setstate__`.
class Input(PickledByName):
    """A number in the context, and the range over which it matters.

    `from_` is its dotted path, when that is not its name. With `of`, it is read from each
    target in that list of the context (or in any of several lists). With `type="bool"`, the game gives
    only true or false, as 1 or 0.
    """

    low: float = 0.0
    high: float = 1.0
    _: KW_ONLY
    from_: str | None = None
    of: str | Sequence[str] | None = None
    type: str | None = field(default=None, repr=False)  # A tuner's checkpoint holds a digest of the repr.

    def __post_init__(self) -> None:
        faults = Faults()
        low, high = faults.range("range", (self.low, self.high))
        set_fields(self, low=low, high=high)
        if self.type is not None:
            set_fields(self, type=faults.keyword("type", self.type, INPUT_TYPES))
            if not faults.found and (low, high) != (0.0, 1.0):
                faults.add("type", f"a bool is 0 or 1, so its range cannot be [{low:g}, {high:g}].")
        if self.from_ is not None:
            faults.text("from", self.from_)
        if self.of is not None:
            many = isinstance(self.of, Iterable) and not isinstance(self.of, str) and self.of
            lists = tuple(dict.fromkeys(faults.text("of", name) for name in (self.of if many else [self.of])))
            set_fields(self, of=lists if len(lists) > 1 else lists[0])
        faults.raise_any()

    def __setstate__(self, state: list[Any] | dict[str, Any]) -> None:
        """Load a pickle of a user's subclass, or of release 0.1.0, which lists the fields but for `type`."""
        names = [name for name in field_names(self) if name != "type"]
        set_fields(self, **(state if isinstance(state, dict) else dict(zip(names, state, strict=True))))

    @property
    def lists(self) -> tuple[str, ...]:
        """The target lists that it is read from; none for an input of the context itself."""
        return (self.of,) if isinstance(self.of, str) else tuple(self.of or ())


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
