"""Score a brain at many points at once. What this suggests, the reference evaluator has to confirm."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from volition.check.prover.brain_graph import ActionGraph, Box, SamplePoint

Numbers = NDArray[np.float64]
SampleColumns = Mapping[Hashable, Numbers]

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "neg": np.negative,
    "exp": np.exp,
    "log": np.log,
    "pow": np.power,
    "abs": np.abs,
    "floor": np.floor,
    "min": np.minimum,
    "max": np.maximum,
    "clamp": lambda a: np.fmin(np.fmax(a, 0.0), 1.0),
    "where": np.where,
    "lt": lambda a, b: np.less(a, b) * 1.0,
    "le": lambda a, b: np.less_equal(a, b) * 1.0,
}


class Standing(NamedTuple):
    """One action at each point. Its rank is -1 where it is left out or dropped."""

    score: Numbers
    rank: NDArray[np.int64]


class Samples:
    def __init__(self, columns: SampleColumns, count: int, threshold: float) -> None:
        self.columns, self.count, self._threshold = columns, count, threshold
        self._standings: dict[ActionGraph, Standing] = {}

    def point(self, i: int) -> SamplePoint:
        return {variable: float(column[i]) for variable, column in self.columns.items()}

    def standing(self, entry: ActionGraph) -> Standing:
        if entry not in self._standings:
            found: dict[int, Any] = {}
            with np.errstate(all="ignore"):
                for node in entry.nodes:
                    if node.args:
                        found[node.index] = _OPERATIONS[node.op](*[found[arg.index] for arg in node.args])
                    else:
                        found[node.index] = self.columns[node.value] if node.op == "leaf" else node.value
            score = np.broadcast_to(found[entry.score.index], self.count)
            rank = np.where(score >= found[entry.rank_from.index], min(entry.action.rank, 2**62), 0)
            live = (score > self._threshold) & (found[entry.allowed.index] > 0)
            self._standings[entry] = Standing(score, np.where(live, rank, -1))
        return self._standings[entry]


def generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(seed % 2**64)


def scatter(box: Box, count: int, rng: np.random.Generator) -> dict[Hashable, Numbers]:
    """Points all over the box. Many lie on its faces and corners, where curves are at their extremes."""
    on_edge, at_low = rng.choice([0.0, 0.2, 0.6, 1.0], count), rng.choice([0.05, 0.5, 0.5, 0.95], count)
    return {
        variable: np.where(
            rng.random(count) < on_edge,
            np.where(rng.random(count) < at_low, low, high),
            np.minimum(low + rng.random(count) * (high - low), high),
        )
        for variable, (low, high) in box.items()
    }
