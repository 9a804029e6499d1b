"""The candidates that one search ranges over: a definition for each list of values of some knobs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from volition.tune.knobs import Knob, with_params, with_values


class Space(Protocol):
    """A definition here is a `Brain` or a `Scenario`."""

    @property
    def knobs(self) -> Sequence[Knob]: ...

    @property
    def start(self) -> Any:
        """The definition with each knob at its own value. It reads every input that a candidate may."""

    def at(self, values: Sequence[float]) -> Any:
        """Return the candidate with these values, as a user would get it."""

    def with_params(self) -> tuple[Any, list[str]]:
        """Return one definition that serves for all values, and the param that stands for each knob."""


@dataclass(frozen=True)
class NumberSpace:
    """A definition with other numbers, and the same structure."""

    start: Any
    knobs: Sequence[Knob]

    def at(self, values: Sequence[float]) -> Any:
        return with_values(self.start, self.knobs, values)

    def with_params(self) -> tuple[Any, list[str]]:
        return with_params(self.start, self.knobs)


def start_values(space: Space) -> list[float]:
    return [knob.value for knob in space.knobs]
