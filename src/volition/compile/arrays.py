"""The operations and the selection on NumPy arrays, whose elements are separate decisions.

Use the operations under `np.errstate(all="ignore")`, as overflow is ordinary.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

NO_CANDIDATE = -1


class ArrayOps:
    """Each gives what `RealOps` gives, element by element, to within rounding."""

    constant = staticmethod(np.float64)  # Unlike a float, it can be divided by zero.
    exp = staticmethod(np.exp)
    log = staticmethod(np.log)
    abs = staticmethod(np.abs)
    floor = staticmethod(np.floor)
    where = staticmethod(np.where)

    @staticmethod
    def pow(a: Any, b: Any, /) -> Any:
        return np.power(a, b)

    @staticmethod
    def min(a: Any, b: Any, /) -> Any:
        return np.where(a < b, a, b)

    @staticmethod
    def max(a: Any, b: Any, /) -> Any:
        return np.where(a > b, a, b)

    @staticmethod
    def clamp(a: Any, /) -> Any:
        return np.minimum(np.fmax(a, 0.0), 1.0)


ARRAYS: Any = ArrayOps()

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "neg": np.negative,
    "lt": np.less,
    "le": np.less_equal,
    **{
        op: getattr(ARRAYS, op)
        for op in ("exp", "log", "pow", "abs", "floor", "min", "max", "clamp", "where")
    },
}


def apply_to_arrays(op: str, *arguments: Any) -> Any:
    """Do one of a graph's operations, for an `Evaluation`. A comparison gives an array of bools."""
    if op != "where":  # NumPy would add bools as "or", and refuse to subtract them.
        arguments = tuple(each * 1.0 if getattr(each, "dtype", None) == bool else each for each in arguments)  # noqa: E721
    return _OPERATIONS[op](*arguments)


class Standing(NamedTuple):
    """The values of one candidate's `counted` and `rank` nodes: numbers, or arrays that broadcast."""

    counted: Any
    rank: Any

    def passes(self, threshold: float) -> Any:
        """Return where it takes part in the selection."""
        return np.greater(self.counted, threshold)

    def outranks(self, other: Standing) -> Any:
        """Return where its rank is the higher."""
        return np.greater(self.rank, other.rank)

    def outscores(self, other: Standing, *, wins_ties: bool = False) -> Any:
        """Return where the two have the same rank, and this one counts for more."""
        compare = np.greater_equal if wins_ties else np.greater
        return np.equal(self.rank, other.rank) & compare(self.counted, other.counted)


def best_candidates(
    candidates: Iterable[Standing], threshold: float, shape: tuple[int, ...]
) -> NDArray[np.intp]:
    """Return, at each point of `shape`, the position of the candidate that `select: best` picks.

    It is `NO_CANDIDATE` where none is above the threshold, which is where a mind takes its fallback.
    A tie goes to the earlier, so give a running candidate first. Force and hold are not considered.
    """
    winners = np.full(shape, NO_CANDIDATE, np.intp)
    best = Standing(np.zeros(shape), np.full(shape, -np.inf))
    for position, candidate in enumerate(candidates):
        ahead = candidate.passes(threshold) & (candidate.outranks(best) | candidate.outscores(best))
        if ahead.any():
            np.copyto(winners, position, where=ahead)
            np.copyto(best.counted, candidate.counted, where=ahead)
            np.copyto(best.rank, candidate.rank, where=ahead)
    return winners
