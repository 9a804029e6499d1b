"""What generated Python reads its slots from, and the few functions that it calls."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from volition.formulas.bounds import Bounds
from volition.formulas.ops import REAL, normalise

ColumnLayout = Mapping[str | None, Mapping[str, int]]
"""For the context (under None) and each list of targets: the column of each input that has no reader."""


class FrameInputs(Protocol):
    """One decision's inputs."""

    @property
    def values(self) -> Sequence[float]:
        """The context's inputs, by column."""

    @property
    def ranges(self) -> Mapping[int, Bounds] | None:
        """The ranges that came with `values`, by column. If it is None, no value is missing either."""

    @property
    def lists(self) -> Mapping[str, tuple[Sequence[Any], Sequence[Sequence[float]], Mapping[int, Any]]]:
        """For each list: the targets, the `values` of each, and the `ranges` of those that have any."""

    def measure(self, source: Any, among: str | None, row: int, /) -> tuple[float, Bounds | None]:
        """Return an input's value or a function's result, and the range that came with it."""


class FrameMemory(Protocol):
    """One mind's memory."""

    @property
    def started_at(self) -> float | None: ...
    @property
    def cooldowns(self) -> Mapping[str, float]:
        """The timers."""


class Frame:
    """All that the generated functions may read. Those that read no input are given one without any."""

    __slots__ = ("inputs", "memory", "now", "params", "xs")

    inputs: FrameInputs
    xs: Sequence[float]
    """Where each of `inputs.values` lies in its range."""

    def __init__(self, params: Sequence[float], memory: FrameMemory, now: float | None) -> None:
        self.params = params
        self.memory = memory
        self.now = math.nan if now is None else now


def x_of(value: float, own: Bounds | None, declared: Bounds) -> float:
    """Return where a value lies in the range that came with it, or else in the declared one."""
    return normalise(REAL, value, *(own or declared))


def or_nan(value: float | None) -> float:
    return math.nan if value is None else value
