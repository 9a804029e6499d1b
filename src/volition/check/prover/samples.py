"""Score a brain at many points at once. Arrays round differently, so confirm what this suggests."""

from __future__ import annotations

from collections.abc import Collection, Hashable

import numpy as np
from numpy.typing import NDArray

from volition.check.prover.brain_graph import ActionGraph, BrainGraph
from volition.check.prover.leaderboard import Leaderboard
from volition.check.prover.variables import Box, SamplePoint, Variables
from volition.compile.arrays import Standing

SampleColumns = dict[Hashable, NDArray[np.float64]]
"""Each variable's value at every point."""


class Samples:
    """`count` points, at which each action is evaluated at most once."""

    def __init__(self, columns: SampleColumns, count: int) -> None:
        self.columns = columns
        self.count = count
        self._standings: dict[ActionGraph, Standing] = {}
        self._leaderboards: dict[str | None, Leaderboard] = {}

    def point(self, i: int) -> SamplePoint:
        return {variable: float(column[i]) for variable, column in self.columns.items()}

    def standing(self, action: ActionGraph) -> Standing:
        """Return the action's score at each point, and its rank, which may be one number for all."""
        if action not in self._standings:
            with np.errstate(all="ignore"):
                counted, rank = action.counted_and_rank(self.columns.__getitem__)
            self._standings[action] = Standing(np.broadcast_to(counted, self.count), rank)
        return self._standings[action]

    def leaderboard(self, graph: BrainGraph[Variables], targets: str | None) -> Leaderboard:
        """Return the order of `graph.contenders(targets)` at each point."""
        if targets not in self._leaderboards:
            actions = graph.contenders(targets)
            standings = [self.standing(each) for each in actions]
            self._leaderboards[targets] = Leaderboard(
                actions, standings, graph.selection.threshold, self.count
            )
        return self._leaderboards[targets]


def seeded_generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(seed % 2**64)


def scatter(box: Box, discrete: Collection[Hashable], count: int, rng: np.random.Generator) -> Samples:
    """Return points all over the box. Many lie on its faces and corners, where curves have their extremes.

    The `discrete` variables take only whole numbers.
    """
    edge_chance = rng.choice([0.0, 0.2, 0.6, 1.0], count)
    low_chance = rng.choice([0.05, 0.5, 0.5, 0.95], count)
    columns: SampleColumns = {}
    for variable, (low, high) in box.items():
        on_edge = (rng.random(count) < edge_chance) | (variable in discrete and high - low == 1)
        edge = np.where(rng.random(count) < low_chance, low, high)
        inside = np.minimum(low + rng.random(count) * (high - low), high)
        columns[variable] = np.where(on_edge, edge, np.round(inside) if variable in discrete else inside)
    return Samples(columns, count)
