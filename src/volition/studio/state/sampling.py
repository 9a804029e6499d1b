"""The curves of a definition, each with its place in the data, and their scores over arrays."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from volition.compile.arrays import ARRAYS
from volition.errors import KeyPath
from volition.formulas.ops import normalise
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import default_number
from volition.model.considerations import Consider, Consideration, Sources, children, score
from volition.studio.state.data_paths import table_path
from volition.studio.state.draft import Version


class ConsiderationRef(NamedTuple):
    """A consideration. One that takes its parent's x is given its parent's input, so that it stands alone."""

    path: KeyPath
    owner: str
    part: Consideration
    depth: int

    @property
    def consider(self) -> Consider:
        """The part, where it is known not to be a group."""
        assert isinstance(self.part, Consider)
        return self.part

    @property
    def input(self) -> str | None:
        return self.part.input if isinstance(self.part, Consider) else None


def considerations_of(version: Version, table: str, name: str) -> list[ConsiderationRef]:
    """Return those of an action as it is written, or of a need's urgency. Parents come first."""
    if table == "needs" and version.scenario:
        urgency = version.scenario.needs[name].urgency
        return list(_flatten(urgency, ("needs", name, "urgency"), name, Consider(name), 0))
    written = version.written_brain.actions.get(name)
    at = (*table_path(version.data, "actions"), name, "consider")
    parts = enumerate(written.consider if written else ())
    return [each for i, part in parts for each in _flatten(part, (*at, i), name, None, 0)]


def _flatten(
    part: Consideration, path: KeyPath, owner: str, parent: Consider | None, depth: int
) -> Iterator[ConsiderationRef]:
    if isinstance(part, Consider):
        if part.input is None and parent is not None:
            invert = part.invert != parent.invert
            part = replace(part, input=parent.input, range=part.range or parent.range, invert=invert)
        parent = part
    yield ConsiderationRef(path, owner, part, depth)
    key, inside = children(part)
    for i, each in enumerate(inside):
        yield from _flatten(each, (*path, key, i), owner, parent, depth + 1)


class Axis(NamedTuple):
    """The values that a curve is drawn over, and those of them that count as 0 and 1."""

    low: float
    high: float
    zero: float
    one: float

    @classmethod
    def of(cls, brain: Brain, part: Consider) -> Axis:
        declared = brain.inputs.get(part.input or "")
        low, high = (declared.low, declared.high) if declared else (0.0, 1.0)
        first, last = (default_number(brain, end) for end in part.range or (low, high))
        zero, one = (last, first) if part.invert else (first, last)
        return cls(min(low, first), max(high, last), zero, one)

    def value_at(self, x: float) -> float:
        return self.zero + x * (self.one - self.zero)

    def share_of(self, x: float) -> float:
        """Return how far across the picture a curve's x is, from 0 to 1."""
        return (self.value_at(x) - self.low) / (self.high - self.low)

    def x_at(self, share: float) -> float:
        x = (self.low + share * (self.high - self.low) - self.zero) / (self.one - self.zero)
        return min(max(x, 0.0), 1.0)


def sample_scores(
    brain: Brain, part: Consider, context: Mapping[str, Any], count: int = 201, axis: Axis | None = None
) -> NDArray[np.float64]:
    """Return its scores at `count` points of the axis. Other inputs come from `context`, or are mid-range."""
    axis = axis or Axis.of(brain, part)

    def value(name: str) -> Any:
        if name == part.input:
            return np.linspace(axis.low, axis.high, count)
        middle = (brain.inputs[name].low + brain.inputs[name].high) / 2
        return middle if context.get(name) is None else context[name]

    def x(name: str, inverted: bool) -> Any:
        return normalise(ARRAYS, value(name), brain.inputs[name].low, brain.inputs[name].high, inverted)

    sources = Sources(x, value, lambda name: np.float64(brain.params[name].value), lambda _: np.nan)
    with np.errstate(all="ignore"):
        return np.broadcast_to(score(ARRAYS, part, sources), count)
