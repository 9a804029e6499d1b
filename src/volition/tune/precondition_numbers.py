"""Visit the limits of preconditions, each with the range in which it may be tuned."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from volition.errors import KeyPath
from volition.formulas.parameters import Number
from volition.model.inputs import Input, value_names
from volition.model.memory_inputs import memory_input
from volition.model.preconditions import Require, limits_of, parts_of
from volition.world.definition.time_of_day import DAY

LIMIT_KIND = "limit"
ACTION_PRECONDITIONS = ("requires", "starts_if")

_LOWER_KEYS = ("above", "at_least")
_OPEN_REACH, _LEAST_OPEN_TOP = 3.0, 10.0
"""A limit on an input that has no range may reach so many times its value, and at least this far."""
_GAP = 0.002
"""The share of the input's range that stays between a lower and an upper limit."""


class LimitRange(NamedTuple):
    """The values that one limit may take, so that it never passes the test's opposite limit."""

    shared: tuple[float, float]
    """While the opposite limit moves too."""
    alone: tuple[float, float]
    is_whole: bool


LimitVisitor = Callable[[KeyPath, Number, LimitRange | None, Sequence[KeyPath]], Number]
"""Takes a limit's path, value, range and the other paths that name it, and returns its replacement.

There is no range for a param, or for a limit that cannot move.
"""


def whole_limit(key: str, limit: float) -> float:
    """Return the whole number that, under this key, passes the same counts as `limit`."""
    return float(math.ceil(limit) if key in ("below", "at_least") else math.floor(limit))


class PreconditionRewriter:
    """Rebuilds preconditions with what `visit` gives for each limit. `inputs` are `named_inputs`."""

    def __init__(self, inputs: Mapping[str, Input], visit: LimitVisitor) -> None:
        self._inputs, self._visit = inputs, visit

    def rebuilt(self, path: KeyPath, requires: Sequence[Require]) -> tuple[Require, ...]:
        return tuple(self._require((*path, i), each) for i, each in enumerate(requires))

    def _require(self, path: KeyPath, require: Require) -> Require:
        key, parts = parts_of(require)
        changes: dict[str, Any]
        if require.input is not None:
            changes = self._limits(path, require.input, require)
        elif key == "not":
            changes = {"not_": self._require((*path, key), parts[0])}
        else:
            changes = {key: self.rebuilt((*path, key), parts)}
        is_same = all(getattr(require, field) == value for field, value in changes.items())
        return require if is_same else dataclasses.replace(require, **changes)

    def _limits(self, path: KeyPath, name: str, test: Require) -> dict[str, Number]:
        limits = limits_of(test)
        numbers = {key: limit for key, limit in limits.items() if not isinstance(limit, str)}
        ranges = _ranges(name, self._inputs.get(name), numbers)
        read = memory_input(name)  # The action that it speaks of does not own this limit.
        label = name if read is None else read._replace(subject=None).name
        return {
            key: self._visit((*path, key), limit, ranges.get(key), [(*path[:3], label, key, LIMIT_KIND)])
            for key, limit in limits.items()
        }


def _ranges(name: str, declared: Input | None, numbers: Mapping[str, float]) -> dict[str, LimitRange]:
    """Return the range of each limit of one test. Two that face each other share the room between them."""
    if declared is None or value_names(declared) or not numbers:
        return {}
    read = memory_input(name)
    is_whole = declared.count_of is not None or name == DAY or (read is not None and not read.is_seconds)
    low, high = min(declared.low, *numbers.values()), max(declared.high, *numbers.values())
    if read is not None or (declared.count_of is not None and (declared.low, declared.high) == (0, 1)):
        high = max(_OPEN_REACH * high, _LEAST_OPEN_TOP)
    lower = max((limit for key, limit in numbers.items() if key in _LOWER_KEYS), default=None)
    upper = min((limit for key, limit in numbers.items() if key not in _LOWER_KEYS), default=None)
    if lower is None or upper is None:
        return dict.fromkeys(numbers, LimitRange((low, high), (low, high), is_whole))

    gap = 1.0 if is_whole else _GAP * (high - low)
    middle = math.floor((lower + upper) / 2) if is_whole else (lower + upper) / 2

    def up_to(end: float) -> tuple[float, float]:
        return low, max(round(end, 9), lower)

    def down_to(end: float) -> tuple[float, float]:
        return min(round(end, 9), upper), high

    of_lower = LimitRange(up_to(middle), up_to(upper - gap), is_whole)
    of_upper = LimitRange(down_to(middle + gap), down_to(lower + gap), is_whole)
    return {key: of_lower if key in _LOWER_KEYS else of_upper for key in numbers}
