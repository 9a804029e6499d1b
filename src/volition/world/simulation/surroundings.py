"""The items around one place: which are in sight, and how far they are."""

from __future__ import annotations

import bisect
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from volition.world.definition.adverts import Target
from volition.world.navigation.floor import Point, Standpoint
from volition.world.simulation.market import Market, PlacedItem

V = TypeVar("V")

MARGIN = 1.0 + 1e-9
"""More than rounding can account for."""

Worth = Mapping[str, float]
"""By need: an offer's gain times its nearness."""


@dataclass(slots=True)
class Prospects:
    """What a search from one place found."""

    contenders: set[PlacedItem] = field(default_factory=set)
    best: dict[str, dict[str, float]] = field(default_factory=dict)
    """By action and need: the most that any item is worth, seen closely or not."""
    watched: list[tuple[PlacedItem, int]] = field(default_factory=list)
    """The full and worn items that it met, each with the count of its changes so far."""
    until: float = math.inf
    """When the first of them recovers."""
    imagined: dict[str, list[Target]] | None = None

    def holds(self, now: float) -> bool:
        """Whether no item can have come to be worth more than `best`."""
        return now < self.until and all(placed._changes == count for placed, count in self.watched)

    def allow_for(self, action: str, worth: Worth) -> None:
        best = self.best.setdefault(action, {})
        for need, amount in worth.items():
            best[need] = max(best.get(need, 0.0), amount * MARGIN)


class Surroundings:
    """They hold until the agent walks, or an item comes, goes or moves."""

    def __init__(self, market: Market, at: Point, standpoint: Standpoint) -> None:
        self.at = at
        self.layout = market._layout
        self.in_sight = market._in_sight(at)
        self.prospects: Prospects | None = None
        self._market = market
        self._penalty = market.scenario.distance_penalty
        self._standpoint = standpoint
        self._metres: dict[PlacedItem, float] = {}
        self._sorted: dict[str, list[PlacedItem]] = {}

    def beeline(self, placed: PlacedItem) -> float:
        return 0.0 if placed.at is None else math.dist(self.at, placed.at)

    def reaches(self, placed: PlacedItem) -> bool:
        return placed._goal is None or self._standpoint.reaches(placed._goal)

    def metres(self, placed: PlacedItem) -> float:
        if placed not in self._metres:
            self._metres[placed] = 0.0 if placed._goal is None else self._standpoint.metres(placed._goal)
        return self._metres[placed]

    def way(self, placed: PlacedItem) -> float:
        """The metres as far as a score cares: with no penalty, all that can be reached is at hand."""
        return self.metres(placed) if self._penalty else 0.0 if self.reaches(placed) else math.inf

    def nearest_first(self, kind: str) -> list[PlacedItem]:
        """Those in sight, as the crow flies."""
        if kind not in self._sorted:
            self._sorted[kind] = sorted(self.in_sight.get(kind, ()), key=self.beeline)
        return self._sorted[kind]

    def best_first(self, kind: str) -> Sequence[PlacedItem]:
        """In the order that they would win if all were fresh and no wall were in the way."""
        return self.nearest_first(kind) if self._penalty else self.in_sight.get(kind, ())

    def candidates(self, kind: str) -> list[PlacedItem]:
        """Those of a kind that it can reach: the ones in sight if there are any, else the rest."""
        near = [each for each in self.nearest_first(kind) if self.reaches(each)]
        return near or sorted(filter(self.reaches, self._market._by_kind.get(kind, ())), key=self.beeline)

    def nearest_free(self, nearest_first: Iterable[PlacedItem]) -> PlacedItem | None:
        free = (each for each in nearest_first if each.free)
        return min(nearest(free, 1, self.beeline, self.metres), key=self.metres, default=None)


def nearest(
    offers: Iterable[V], count: int, beeline: Callable[[V], float], metres: Callable[[V], float]
) -> Iterator[V]:
    """The reachable offers, which come nearest first, until the rest must be farther than `count` of them."""
    ways: list[float] = []
    for offer in offers:
        if len(ways) >= count and beeline(offer) > ways[count - 1] * MARGIN:
            return
        if (way := metres(offer)) < math.inf:
            bisect.insort(ways, way)
            yield offer
