"""The candidates that a random selection draws from, gathered as a scan finds them."""

from __future__ import annotations

import heapq
from collections.abc import Mapping

from volition.backends.python.scan_writer import SLACK
from volition.formulas.random_draws import evenly, in_proportion


class Shortlist:
    """Keeps the `top` best candidates of the highest rank. `positions` gives the order of the actions."""

    __slots__ = ("_bar", "_kept", "_lowest_bar", "_positions", "_rank", "_running", "_top")

    def __init__(
        self, positions: Mapping[str, int], threshold: float, top: int | None, running: tuple[str, int] | None
    ) -> None:
        self._positions = positions
        self._bar = self._lowest_bar = threshold * SLACK
        self._top = top
        self._running = running
        self._rank = 0.0
        self._kept: list[tuple[float, bool, int, int, tuple[str, int], float]] = []
        """A heap of (counted, is running, -position, -row, place, score). Its first would lose any tie."""

    def offer(self, counted: float, rank: float, place: tuple[str, int], score: float) -> tuple[float, float]:
        """Take note of a candidate. Return the bar that the next must pass, and the rank to beat."""
        if rank > self._rank:
            self._rank, self._kept, self._bar = rank, [], self._lowest_bar
        if rank == self._rank:
            entry = (counted, place == self._running, -self._positions[place[0]], -place[1], place, score)
            heapq.heappush(self._kept, entry)
            if self._top is not None and len(self._kept) >= self._top:
                if len(self._kept) > self._top:
                    heapq.heappop(self._kept)
                self._bar = self._kept[0][0] * SLACK
        return self._bar, self._rank

    def __bool__(self) -> bool:
        return bool(self._kept)

    def actions(self) -> list[tuple[str, int]]:
        """Return the action and the rank of each candidate, in declared order."""
        names = sorted((each[4][0] for each in self._kept), key=self._positions.__getitem__)
        return [(name, int(self._rank)) for name in names]

    def pick(self, way: str, draw: float) -> tuple[tuple[str, int], float]:
        """Return the place and score of the candidate that a draw picks, in declared order."""
        listed = sorted(self._kept, key=lambda each: each[2:4], reverse=True)
        if way == "weighted":
            return listed[in_proportion(draw, [each[0] for each in listed])][4:]
        return listed[evenly(draw, len(listed))][4:]
