"""The items around one place: which are in sight, and how far they are."""

from __future__ import annotations

import bisect
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from volition.world.navigation.floor import PathQuery, Point
from volition.world.simulation.market import Market, PlacedItem

V = TypeVar("V")

MARGIN = 1.0 + 1e-9
"""A factor that covers rounding error when bounds are compared."""


class Surroundings:
    """Cached queries from one position. They are valid until an item is added, removed or moved."""

    def __init__(self, market: Market, at: Point, query: PathQuery) -> None:
        self.at = at
        self.layout = market._layout
        self.in_sight = market._in_sight(at)
        self._market = market
        self.weighs_distance = market.scenario.distance_penalty > 0
        self._query = query
        self._metres: dict[PlacedItem, float] = {}
        self._sorted: dict[str, list[PlacedItem]] = {}

    def straight_line(self, placed: PlacedItem) -> float:
        return 0.0 if placed.at is None else math.dist(self.at, placed.at)

    def reaches(self, placed: PlacedItem) -> bool:
        return placed._goal is None or self._query.reaches(placed._goal)

    def metres(self, placed: PlacedItem) -> float:
        if placed not in self._metres:
            self._metres[placed] = 0.0 if placed._goal is None else self._query.metres(placed._goal)
        return self._metres[placed]

    def path_length(self, placed: PlacedItem) -> float:
        """Return the distance that scores use. With no distance penalty it is 0 for any reachable item."""
        if self.weighs_distance:
            return self.metres(placed)
        return 0.0 if self.reaches(placed) else math.inf

    def nearest_first(self, kind: str) -> list[PlacedItem]:
        """Return the items of a kind that are in sight, by straight-line distance."""
        if kind not in self._sorted:
            self._sorted[kind] = sorted(self.in_sight.get(kind, ()), key=self.straight_line)
        return self._sorted[kind]

    def best_first(self, kind: str) -> Sequence[PlacedItem]:
        """Return the items of a kind in sight, in order of score if none were worn or behind a wall."""
        return self.nearest_first(kind) if self.weighs_distance else self.in_sight.get(kind, ())

    def with_ids(self, ids: Iterable[str]) -> list[PlacedItem]:
        """Return the items in sight that have these ids."""
        found = (self._market._items.get(id) for id in ids)
        return [each for each in found if each is not None and each in self.in_sight.get(each.name, ())]

    def candidates(self, kind: str) -> list[PlacedItem]:
        """Return the reachable items of a kind, nearest first: those in sight if any, else all."""
        near = [each for each in self.nearest_first(kind) if self.reaches(each)]
        return near or sorted(
            filter(self.reaches, self._market._by_kind.get(kind, ())), key=self.straight_line
        )

    def nearest_free(self, nearest_first: Iterable[PlacedItem]) -> PlacedItem | None:
        free = (each for each in nearest_first if each.free)
        return min(nearest(free, 1, self.straight_line, self.metres), key=self.metres, default=None)


def nearest(
    offers: Iterable[V], count: int, straight_line: Callable[[V], float], metres: Callable[[V], float]
) -> Iterator[V]:
    """Yield reachable `offers`, which are sorted by straight line, until the nearest `count` are out."""
    distances: list[float] = []
    for offer in offers:
        if len(distances) >= count and straight_line(offer) > distances[count - 1] * MARGIN:
            return
        if (way := metres(offer)) < math.inf:
            bisect.insort(distances, way)
            yield offer
