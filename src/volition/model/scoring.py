"""A consideration's score over any operations, which is how a back end traces a brain."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from volition.formulas.combiners import combine
from volition.formulas.ops import Ops, T, normalise
from volition.model.considerations import Consideration, Function, Group, children


@dataclass(frozen=True)
class Sources(Generic[T]):
    """Where the numbers come from."""

    x: Callable[[str], T]
    """An input's place in its own range, from 0 to 1."""
    value: Callable[[str], T]
    """An input in game units."""
    param: Callable[[str], T]
    call: Callable[[Function], T]
    """A function's result, from 0 to 1."""


def score(ops: Ops[T], part: Consideration, sources: Sources[T], parent_x: T | None = None) -> T:
    if isinstance(part, Function):
        return sources.call(part)
    if isinstance(part, Group):
        return combine(ops, part.combine, [score(ops, each, sources, parent_x) for each in part.consider])
    if part.input is None:
        x = ops.constant(0.0) if parent_x is None else parent_x
    elif part.range is None:
        x = sources.x(part.input)
    else:
        x = normalise(ops, sources.value(part.input), *part.range)
    if part.invert:
        x = 1.0 - x
    if pieces := children(part)[1]:
        return part.curve._apply(ops, x, sources.param, values=[score(ops, p, sources, x) for p in pieces])
    return part.curve._apply(ops, x, sources.param)
