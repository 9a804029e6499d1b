"""The items around one place: which are in sight, and how far they are."""

from __future__ import annotations

import bisect
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from volition.world.simulation.character import Character
from volition.world.simulation.market import PlacedItem
from volition.world.simulation.world_state import WorldState

if TYPE_CHECKING:
    from volition.world.simulation.offer_pruning import Prospects

V = TypeVar("V")

MARGIN = 1.0 + 1e-9
"""More than rounding can account for."""


class Surroundings:
    """They hold until the agent walks, or an item comes, goes or moves."""

    def __init__(self, stage: WorldState, character: Character) -> None:
        self.at, self.layout, self._market = character.position, stage.market._layout, stage.market
        self.in_sight = stage.market._in_sight(self.at)
        self.prospects: Prospects | None = None
        self._penalty = stage.scenario.distance_penalty
        self._standpoint = character.standpoint()
        self._metres: dict[PlacedItem, float] = {}
        self._sorted: dict[str, list[PlacedItem]] = {}

    @staticmethod
    def of(stage: WorldState, character: Character) -> Surroundings:
        old = character.surroundings
        if old is None or old.layout != stage.market._layout or old.at != character.position:
            old = character.surroundings = Surroundings(stage, character)
        return old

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
