"""Rank some actions at every sampled point once, so that judging one of them need not visit all the rest."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from volition.check.prover.brain_graph import ActionGraph
from volition.compile.arrays import Standing


class Leaderboard:
    """The order of `actions` at each of `count` points: by rank, then by score, and then as listed.

    An action that is not above the threshold has the rank minus infinity.
    """

    def __init__(
        self, actions: Sequence[ActionGraph], standings: Sequence[Standing], threshold: float, count: int
    ) -> None:
        self.actions = actions
        # Two more rows, of no candidate, stand for the places past the last.
        rows = len(actions) + 2
        self._counted, self._ranks = np.zeros((rows, count)), np.full((rows, count), -np.inf)
        for row, each in enumerate(standings):
            passes = each.passes(threshold)
            np.copyto(self._counted[row], each.counted, where=passes)
            np.copyto(self._ranks[row], each.rank, where=passes)
        self._positions = np.array([*(each.position for each in actions), -1, -1])
        self._order = np.lexsort((-self._counted, -self._ranks), axis=0)

    def leaders(self, point: int, count: int) -> list[ActionGraph]:
        """Return the first `count` actions at one point."""
        return [self.actions[row] for row in self._order[:count, point] if row < len(self.actions)]

    def rival_in_place(self, action: ActionGraph, place: float) -> tuple[Standing, NDArray[np.bool_]]:
        """Return the standing of the first, second or later of the others, and where that one wins a tie."""
        place = int(min(place, len(self.actions) + 1))
        action_is_ahead = (self._positions[self._order[:place]] == action.position).any(axis=0)
        rows = np.where(action_is_ahead, self._order[place], self._order[place - 1])
        points = np.arange(len(rows))
        standing = Standing(self._counted[rows, points], self._ranks[rows, points])
        return standing, self._positions[rows] < action.position

    def defeats(self, action: ActionGraph, own: Standing, points: NDArray[np.intp]) -> dict[ActionGraph, int]:
        """Return at how many of the points each other action is ahead of one whose standing is `own`."""
        theirs = Standing(self._counted[:, points], self._ranks[:, points])
        own = Standing(own.counted[points], np.broadcast_to(own.rank, own.counted.shape)[points])
        is_earlier = self._positions[:, np.newaxis] < action.position
        outscored = np.where(is_earlier, theirs.outscores(own, wins_ties=True), theirs.outscores(own))
        counts = (theirs.outranks(own) | outscored).sum(axis=1).tolist()
        return {each: count for each, count in zip(self.actions, counts, strict=False) if each is not action}
