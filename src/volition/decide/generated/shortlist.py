"""The candidates that a random selector draws from, gathered as the scan finds them."""

from __future__ import annotations

import heapq

from volition.decide.generated.runtime import SLACK
from volition.formulas.random_draws import evenly, in_proportion


class Shortlist:
    __slots__ = ("_bar", "_kept", "_lowest_bar", "_rank", "_running", "_top")

    def __init__(self, threshold: float, top: int | None, running: tuple[int, int]) -> None:
        self._bar = self._lowest_bar = threshold * SLACK
        self._top, self._running, self._rank = top, running, 0
        # Ordered so that the first of the heap is the one to lose a tie.
        self._kept: list[tuple[float, bool, int, int, float]] = []

    def offer(self, counted: float, rank: int, index: int, row: int, score: float) -> tuple[float, int]:
        """Take note of a candidate. Gives the bar that the next must pass, and the rank to beat."""
        if rank > self._rank:
            self._rank, self._kept, self._bar = rank, [], self._lowest_bar
        if rank == self._rank:
            heapq.heappush(self._kept, (counted, (index, row) == self._running, -index, -row, score))
            if self._top is not None and len(self._kept) >= self._top:
                if len(self._kept) > self._top:
                    heapq.heappop(self._kept)
                self._bar = self._kept[0][0] * SLACK
        return self._bar, self._rank

    def __bool__(self) -> bool:
        return bool(self._kept)

    def pick(self, select: str, drawn: float) -> tuple[int, int, float, int]:
        """The index, row, score and rank of the one that this draw picks."""
        listed = sorted((-index, -row, counted, score) for counted, _, index, row, score in self._kept)
        weights = [each[2] for each in listed]
        index, row, _, score = listed[
            in_proportion(drawn, weights) if select == "weighted" else evenly(drawn, len(listed))
        ]
        return index, row, float(score), self._rank
