"""The curves of a definition, each with its place in the data, and their scores over arrays."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from volition.compile.arrays import ARRAYS
from volition.errors import KeyPath
from volition.faults import Faults
from volition.formulas.builtin_curves import Linear
from volition.formulas.ops import normalise
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import BrainDefinition, default_number, named_inputs, once_per_brain
from volition.model.consideration_tree import branches
from volition.model.considerations import Consider, Consideration, Group, Sources, score
from volition.model.inputs import Input
from volition.model.named_considerations import UseResolver
from volition.studio.state.data_paths import get, table_path
from volition.studio.state.draft import Version

_LEAST_WIDTH = 1e-9


class ConsiderationRef(NamedTuple):
    """A consideration as it is scored. One that takes its parent's x is given its parent's input."""

    path: KeyPath
    table: str
    owner: str
    part: Consideration
    resolved: Consideration
    """The same with only its own keys, and those of the named consideration that it uses."""
    depth: int = 0
    home: KeyPath | None = None
    """Where it is written, if that is inside a named consideration which the owner uses."""

    @property
    def written_at(self) -> KeyPath:
        return self.home or self.path

    @property
    def consider(self) -> Consider:
        """The part. For a group it is the group's own curve, whose x is the combined score."""
        if isinstance(self.part, Group):
            return Consider(None, self.part.curve or Linear(), invert=self.part.invert)
        assert isinstance(self.part, Consider)
        return self.part

    @property
    def input(self) -> str | None:
        return self.part.input if isinstance(self.part, Consider) else None


def resolved(brain: BrainDefinition, part: Consideration) -> Consideration:
    """Return a consideration of the brain with no `Use` in it."""
    return _resolver(brain).resolve((), part) if brain.considerations else part


@once_per_brain
def _resolver(brain: BrainDefinition) -> UseResolver:
    return UseResolver(Faults(), brain.considerations)


def considerations_of(version: Version, table: str, name: str) -> list[ConsiderationRef]:
    """Return those of an action, of a named consideration or of a need's urgency. Parents come first."""
    brain, at = version.written_brain, (*table_path(version.data, table), name)
    roots: list[tuple[KeyPath, Consideration]]
    parent = None
    if table == "needs" and version.scenario:
        roots, parent = [((*at, "urgency"), version.scenario.needs[name].urgency)], Consider(name)
    elif table == "considerations":
        roots = [(at, brain.considerations[name])]
    else:
        written = brain.actions[name].consider if name in brain.actions else ()
        roots = [((*at, "consider", i), part) for i, part in enumerate(written)]
    parts = ((path, resolved(brain, part)) for path, part in roots)
    refs = (ConsiderationRef(path, table, name, part, part) for path, part in parts)
    return [each for ref in refs for each in _flatten(version, ref, parent)]


def _flatten(version: Version, ref: ConsiderationRef, parent: Consider | None) -> Iterator[ConsiderationRef]:
    part = ref.part
    if isinstance(part, Consider) and part.input is None and parent is not None:
        invert = part.invert != parent.invert
        part = replace(part, input=parent.input, range=part.range or parent.range, invert=invert)
        ref = ref._replace(part=part)
    yield ref
    for key, inside in branches(part):
        written_at = ref.written_at
        while key not in get(version.data, written_at):
            written_at = (*table_path(version.data, "considerations"), get(version.data, written_at)["use"])
        for i, each in enumerate(inside):
            home = None if written_at == ref.path else (*written_at, key, i)
            child = ref._replace(
                path=(*ref.path, key, i), part=each, resolved=each, depth=ref.depth + 1, home=home
            )
            yield from _flatten(version, child, ref.consider if key == "pieces" else parent)


class Axis(NamedTuple):
    """The values that a curve is drawn over, and those of them that count as 0 and 1."""

    low: float
    high: float
    zero: float
    one: float

    @classmethod
    def of(cls, brain: Brain, part: Consider) -> Axis:
        declared = brain.inputs.get(part.input or "")
        ends = part.range or ((declared.low, declared.high) if declared else (0.0, 1.0))
        first, last = (default_number(brain, end) for end in ends)
        last = max(last, first + _LEAST_WIDTH * max(abs(first), 1.0))  # Params may empty the range.
        low, high = (declared.low, declared.high) if declared else (0.0, _round_number_above(last))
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


def _round_number_above(value: float) -> float:
    """Return the next of 1, 2, 5, 10, 20 and so on. It leaves an open axis room for a drag."""
    power = 10.0 ** math.floor(math.log10(value)) if value > 0 else 1.0
    return next(each * power for each in (1, 2, 5, 10, 20) if each * power > value)


def sample_scores(
    brain: Brain, part: Consider, context: Mapping[str, Any], count: int = 201, axis: Axis | None = None
) -> NDArray[np.float64]:
    """Return its scores at `count` points of the axis. Other inputs come from `context`, or are mid-range.

    The names of a `one_of` input share the points evenly.
    """
    own_axis = Axis.of(brain, part)
    values = np.linspace((axis or own_axis).low, (axis or own_axis).high, count)

    def declared(name: str) -> Input:
        return named_inputs(brain).get(name, Input())

    if part.scores is not None:
        names = declared(part.input or "").one_of or list(part.scores)
        scores = np.array([default_number(brain, part.scores.get(name, 0.0)) for name in names] or [0.0])
        return scores[np.arange(count) * len(scores) // count]

    def value(name: str) -> Any:
        if name == part.input:
            return values
        given, names = context.get(name), declared(name).one_of or ()
        if given in names:
            return names.index(given)
        return given if isinstance(given, (int, float)) else (declared(name).low + declared(name).high) / 2

    def x(name: str, inverted: bool) -> Any:
        return normalise(ARRAYS, value(name), declared(name).low, declared(name).high, inverted)

    def param(name: str) -> Any:
        return np.float64(brain.params[name].value)

    sources = Sources(x, value, param, lambda _: np.nan, lambda name: declared(name).one_of or ())
    low, high = sorted((own_axis.zero, own_axis.one))
    x_without_input = partial(normalise, ARRAYS, values, low, high)
    with np.errstate(all="ignore"):
        return np.broadcast_to(score(ARRAYS, part, sources, x_without_input), count)
