"""The ways to make one score of several.

Scores are never negative. Each combiner ignores their order and never falls when one rises,
which is what lets a back end bound a candidate's score before it has computed every part.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from volition.formulas.ops import Ops, T


def _product(ops: Ops[T], scores: Sequence[T]) -> T:
    return reduce(operator.mul, scores)


def _sum(ops: Ops[T], scores: Sequence[T]) -> T:
    return reduce(operator.add, scores)


def _mean(ops: Ops[T], scores: Sequence[T]) -> T:
    return _sum(ops, scores) / float(len(scores))


def _min(ops: Ops[T], scores: Sequence[T]) -> T:
    return reduce(ops.min, scores)


def _max(ops: Ops[T], scores: Sequence[T]) -> T:
    return reduce(ops.max, scores)


def _geometric(ops: Ops[T], scores: Sequence[T]) -> T:
    # Roots are taken eight scores at a time, before a long product can underflow to 0.
    root = 1.0 / len(scores)
    return _product(ops, [ops.pow(_product(ops, scores[i : i + 8]), root) for i in range(0, len(scores), 8)])


def _compensated(ops: Ops[T], scores: Sequence[T]) -> T:
    # In this arrangement 0 gives exactly 0, and 1 exactly 1, however `lift` is rounded.
    lift = 1.0 - 1.0 / len(scores)
    return _product(ops, [s * (1.0 + lift * (1.0 - s)) for s in map(ops.clamp, scores)])


COMBINERS: dict[str, Callable[[Ops[Any], Sequence[Any]], Any]] = {
    "product": _product,
    "mean": _mean,
    "min": _min,
    "max": _max,
    "sum": _sum,
    "geometric": _geometric,
    "compensated": _compensated,
}


def combine(ops: Ops[T], how: str, scores: Sequence[T]) -> T:
    """Return the scores as one. No scores combine to 1."""
    combined: T = COMBINERS[how](ops, scores) if scores else ops.constant(1.0)
    return combined
