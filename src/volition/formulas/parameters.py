"""The one declaration of a number that a designer sets.

Validation, the JSON Schema and the docs' tables all read it from here.
"""

from __future__ import annotations

import dataclasses
import math
import sys
from typing import Any, NamedTuple

from volition.errors import KeyPath
from volition.faults import Faults

Number = float | str
"""A number, or the name of the param that holds it."""


class Parameter(NamedTuple):
    """A number's default (None when it must be given), legal range, range worth tuning, and help."""

    default: float | None
    help: str = ""
    tune: tuple[float, float] | None = None
    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None

    @property
    def legal(self) -> tuple[float, float]:
        """The lowest and highest legal floats."""
        low = -sys.float_info.max if self.at_least is None else self.at_least
        if self.above is not None:
            low = max(low, math.nextafter(self.above, math.inf))
        return low, sys.float_info.max if self.at_most is None else self.at_most

    @property
    def rule(self) -> str:
        """The legal range in words; empty when any number will do."""
        limits = {"at least": self.at_least, "above": self.above, "at most": self.at_most}
        return " and ".join(f"{words} {limit:g}" for words, limit in limits.items() if limit is not None)

    def check(self, faults: Faults, path: KeyPath | str, value: object) -> Number:
        """Return the value as a float. A param's name passes, and the brain checks it."""
        if isinstance(value, str):
            return faults.text(path, value)
        number = faults.number(path, value, at_least=self.at_least, above=self.above)
        if self.at_most is not None and number > self.at_most:
            faults.add(path, f"must be at most {self.at_most:g}, not {number:g}.")
        return number


def parameter(
    default: float | None = None,
    *,
    help: str = "",
    tune: tuple[float, float] | None = None,
    at_least: float | None = None,
    above: float | None = None,
    at_most: float | None = None,
) -> Any:
    """Declare one of a curve's numbers. Without a default, it must be given."""
    metadata = {Parameter: Parameter(default, help, tune, at_least, above, at_most)}
    if default is None:
        return dataclasses.field(metadata=metadata)
    return dataclasses.field(default=float(default), metadata=metadata)
