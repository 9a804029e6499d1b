"""The operations and the selection on NumPy arrays, whose elements are separate decisions.

Use the operations under `np.errstate(all="ignore")`, as overflow is ordinary.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from volition.formulas.graph import Node, nodes_under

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


class ArrayFormula:
    """Some nodes of one graph as a flat list of steps, for evaluating over arrays many times.

    It gives what an `Evaluation` with `apply_to_arrays` gives, in a fraction of the time on short arrays.
    It keeps no node, so it can be pickled. A result takes the place of one that is no longer needed, so a
    long formula holds few arrays at once.
    """

    def __init__(self, roots: Sequence[Node]) -> None:
        nodes = nodes_under(roots)
        position = {node.index: i for i, node in enumerate(nodes)}
        self._constants = [np.float64(node.value) if node.op == "constant" else None for node in nodes]
        self.leaves = {node.value: i for i, node in enumerate(nodes) if node.op == "leaf"}
        last_reader = {arg: node for node in nodes for arg in node.args if arg.args}
        for root in roots:
            last_reader.pop(root, None)
        self._steps: list[tuple[int, Callable[..., Any], list[int]]] = []
        free: list[int] = []
        for node in (each for each in nodes if each.args):
            free += [position[arg.index] for arg in dict.fromkeys(node.args) if last_reader.get(arg) is node]
            if free:
                position[node.index] = free.pop()
            arguments = [position[arg.index] for arg in node.args]
            self._steps.append((position[node.index], _operation_of(node), arguments))
        self._roots = [position[root.index] for root in roots]

    def __call__(self, read: Callable[[Any], Any]) -> list[Any]:
        """Return the value of each root. `read` gives a leaf's: an array of floats, or a NumPy float."""
        values: list[Any] = self._constants.copy()
        for leaf, i in self.leaves.items():
            values[i] = read(leaf)
        for i, operation, arguments in self._steps:
            values[i] = operation(*map(values.__getitem__, arguments))
        return [values[i] for i in self._roots]


def _operation_of(node: Node) -> Callable[..., Any]:
    may_get_bools = node.op != "where" and any(arg.op in ("lt", "le", "where") for arg in node.args)
    return partial(apply_to_arrays, node.op) if may_get_bools else _OPERATIONS[node.op]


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


def drawable_candidates(candidates: Sequence[Standing], threshold: float, top: float) -> NDArray[np.bool_]:
    """Return, by candidate and point, whether it is among the `top` highest of the highest rank.

    Those are what the random selectors draw from. All the arrays must have one shape.
    """
    ranks = np.array([np.where(each.passes(threshold), each.rank, -np.inf) for each in candidates])
    stays = (ranks > -np.inf) & (ranks == ranks.max(axis=0))
    counted = np.where(stays, [each.counted for each in candidates], -np.inf)
    ahead = np.argsort(np.argsort(-counted, axis=0, kind="stable"), axis=0)
    drawable: NDArray[np.bool_] = stays & (ahead < top)
    return drawable
