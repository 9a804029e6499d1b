"""Leave out of a context the offers that cannot be chosen, so that a decision costs the same in any town.

The search takes offers from the most promising. It stops where the rest cannot pass the threshold, or make
the selection's cut of the highest rank and the `top` few. It changes no choice, and tests hold it to that.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from volition.compile.program import Selection
from volition.model.offer_inputs import REACHABLE
from volition.world.definition.adverts import Advert, Target, list_of
from volition.world.simulation.character import Character
from volition.world.simulation.item_index import by_kind
from volition.world.simulation.placed_item import PlacedItem, gains_if_worn
from volition.world.simulation.pruning.offer_bounds import AgentBounds, OfferKind
from volition.world.simulation.pruning.score_bounds import RankAndScore
from volition.world.simulation.surroundings import MARGIN, Surroundings

V = TypeVar("V")


_is_free = attrgetter("free")

_FEW_ITEMS = 24
"""With at most this many items in sight, offering all is faster than pruning."""


def promising_items(
    bounds: AgentBounds,
    around: Surroundings,
    is_open: Callable[[str], bool],
    target_of: Callable[[PlacedItem], Target],
) -> Mapping[str, list[PlacedItem]]:
    """Return the items in sight that must be offered, by kind, each list in the order placed."""
    if sum(map(len, around.in_sight.values())) <= _FEW_ITEMS:
        return around.in_sight
    worn = partial(gains_if_worn, now=bounds.now)
    kept, supplies = set(around.with_ids(bounds.familiar)), []
    hopeless = bounds.hopeless_kinds()
    for name, kind in bounds.shared.kinds["items"].items():
        if list_of(kind.advert.action) in bounds.shared.whole_lists:
            kept.update(around.in_sight.get(name, ()))
        elif name not in hopeless and (not kind.advert.may_close or is_open(name)):
            supplies.append(_Supply(kind, filter(_is_free, around.best_first(name)), worn))
    straight_line = around.straight_line if around.weighs_distance else None
    return by_kind(kept.union(_contenders(bounds, supplies, straight_line, target_of)))


def promising_partners(
    bounds: AgentBounds,
    advert: Advert,
    others: list[Character],
    is_free: Callable[[Character], bool],
    target_of: Callable[[Character], Target],
) -> list[Character]:
    """Return those of `others` that must be offered as partners in a social action, in the same order."""
    if list_of(advert.action) in bounds.shared.whole_lists:
        return others
    position = bounds.character.position

    def straight_line(other: Character) -> float:
        return math.dist(position, other.position)

    weighs_distance = bounds.shared.scenario.distance_penalty > 0
    best_first = sorted(others, key=straight_line) if weighs_distance else others
    supply = _Supply(
        bounds.shared.kinds["socials"][advert.name], filter(is_free, best_first), lambda *_: None
    )
    kept = set(_contenders(bounds, [supply], straight_line if weighs_distance else None, target_of))
    return [other for other in others if other in kept or other.state.name in bounds.familiar]


class _Supply(NamedTuple, Generic[V]):
    """The free offers of one kind, nearest first if distance counts, and else in the order of the context."""

    kind: OfferKind
    offers: Iterable[V]
    gains_if_worn: Callable[[V, Advert], Target | None]


class _Cut:
    """The best of the candidates that are sure to pass the threshold."""

    def __init__(self, selection: Selection) -> None:
        self._threshold = selection.threshold
        self.places = 1 if selection.way == "best" else selection.top or math.inf
        self._best: list[RankAndScore] = []  # A heap, with the lowest first.
        self._rank = -math.inf

    def add(self, least: RankAndScore) -> None:
        if least[1] > self._threshold:
            self._rank = max(self._rank, least[0])
            (heapq.heappushpop if len(self._best) >= self.places else heapq.heappush)(self._best, least)

    def admits(self, most: RankAndScore) -> bool:
        is_beaten = len(self._best) >= self.places and most < self._best[0]
        return most[1] > self._threshold and most[0] >= self._rank and not is_beaten


def _contenders(
    bounds: AgentBounds,
    supplies: Sequence[_Supply[V]],
    straight_line: Callable[[V], float] | None,
    target_of: Callable[[V], Target],
) -> Iterator[V]:
    """Yield the offers that may be chosen.

    `straight_line` is None if distance does not count. An offer that is `familiar` to the agent may be
    chosen though it is not yielded.
    """
    cut = _Cut(bounds.shared.program.selection)
    streams = [iter(supply.offers) for supply in supplies]
    unbeaten = [0] * len(supplies)  # By kind: how many at least tie with all later ones, and so beat them.
    heap: list[tuple[float, float, int, float, V]] = []

    def queue_next(index: int) -> None:
        for offer in streams[index]:
            metres = 0.0 if straight_line is None else straight_line(offer) / MARGIN
            rank, counted = most = bounds.of_kind(supplies[index].kind, metres)
            if cut.admits(most):
                heapq.heappush(heap, (-rank, -counted, index, metres, offer))
            return

    for index in range(len(supplies)):
        queue_next(index)
    while heap:
        minus_rank, minus_counted, index, metres, offer = heapq.heappop(heap)
        if not cut.admits(most := (-minus_rank, -minus_counted)):
            continue
        kind = supplies[index].kind
        gains = supplies[index].gains_if_worn(offer, kind.advert)
        is_promising = not gains or cut.admits(bounds.of_kind(kind, metres, gains=gains))
        if is_promising and (target := target_of(offer))[REACHABLE]:  # Only now is a path searched for.
            yield offer
            cut.add(least := bounds.least_of(kind.advert.action, target))
            unbeaten[index] += straight_line is None and least >= most
        if unbeaten[index] < cut.places:
            queue_next(index)
