"""Build the context that an agent decides on: its needs, and the offers around it.

In a large world, most offers cannot matter: of one kind of item, only the nearest few fresh ones can
make the `top` cut. Leaving the rest out changes no choice, and `everything` puts them back for a trace.
"""

from __future__ import annotations

import bisect
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from volition.model.links import functions_in
from volition.world.adverts import FREE, Advert, Target, list_of
from volition.world.character import Character
from volition.world.market import PlacedItem, liking_of, seen_from, target_for
from volition.world.scenario import Scenario
from volition.world.stage import Stage

V = TypeVar("V")

_FEW = 4
"""So few are quicker to offer than to sift."""


def better_offers_always_win(scenario: Scenario) -> bool:
    """Whether, within an action, a nearer or fresher offer is sure to score no lower."""
    written = scenario.brain
    lingers = any(action.linger for action in written.actions.values())
    return not (written._unbound or lingers or any(functions_in(scenario.full_brain.actions)))


class Surroundings:
    """The items around one place. They hold until the agent walks, or an item comes, goes or moves."""

    def __init__(self, stage: Stage, character: Character) -> None:
        self.at, self.layout, self._market = character.position, stage.market._layout, stage.market
        self.in_sight = stage.market._in_sight(self.at)
        self.hopes: dict[str, list[Target]] | None = None
        self._standpoint = character.standpoint()
        self._metres: dict[PlacedItem, float] = {}
        self._sorted: dict[str, list[PlacedItem]] = {}

    @staticmethod
    def of(stage: Stage, character: Character) -> Surroundings:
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

    def nearest_first(self, kind: str) -> list[PlacedItem]:
        """Those in sight, as the crow flies."""
        if kind not in self._sorted:
            self._sorted[kind] = sorted(self.in_sight.get(kind, ()), key=self.beeline)
        return self._sorted[kind]

    def candidates(self, kind: str) -> list[PlacedItem]:
        """Those of a kind that it can reach: the ones in sight if there are any, else the rest."""
        near = [each for each in self.nearest_first(kind) if self.reaches(each)]
        return near or sorted(filter(self.reaches, self._market._by_kind.get(kind, ())), key=self.beeline)

    def nearest_free(self, nearest_first: Iterable[PlacedItem]) -> PlacedItem | None:
        free = (each for each in nearest_first if each.free)
        return min(_sifted(free, 1, self.beeline, self.metres, lambda _: True), key=self.metres, default=None)


def _sifted(
    offers: Iterable[V],
    count: int,
    beeline: Callable[[V], float],
    metres: Callable[[V], float],
    fresh: Callable[[V], bool],
) -> Iterator[V]:
    """The reachable offers, which come nearest first, until the rest are farther than `count` fresh ones."""
    nearest: list[float] = []
    for offer in offers:
        if len(nearest) >= count and beeline(offer) > nearest[count - 1] * (1 + 1e-9):
            return
        if (way := metres(offer)) < math.inf:
            if fresh(offer):
                bisect.insort(nearest, way)
            yield offer


class Outlook:
    def __init__(self, stage: Stage, can_join: Callable[[Character, Character], bool]) -> None:
        self._stage, self._can_join = stage, can_join
        self._scenario = scenario = stage.scenario
        brain = scenario.brain
        self._places = (
            (1 if brain.select == "best" else brain.top) if better_offers_always_win(scenario) else None
        )
        """How many candidates stay for the selection, when that lets the rest be left out."""
        self._lists = {action: list_of(action) for action in scenario._by_action}
        self._templates = {
            (key, name): target_for(scenario, name, advert.gains, free=True)
            for key in ("chains", "socials")
            for name, advert in scenario._adverts[key].items()
        }

    def context(self, character: Character, *, everything: bool) -> dict[str, Any]:
        context: dict[str, Any] = character.needs._context()
        if self._stage.inputs:
            context = self._stage.inputs | context
        if not self._lists:
            return context
        context |= {name: [] for name in self._lists.values()}
        around, places = Surroundings.of(self._stage, character), None if everything else self._places
        adverts, param = self._scenario._adverts, character.mind._param
        for key, offers in (("items", self._items), ("chains", self._chain), ("socials", self._partners)):
            for advert in adverts[key].values():
                context[self._lists[advert.action]] += offers(
                    character, around, advert, liking_of(advert.liking, param), places
                )
        return context

    def _items(
        self, character: Character, around: Surroundings, advert: Advert, liking: float, places: int | None
    ) -> list[Target]:
        market, now, weighs_distance = (
            self._stage.market,
            self._stage.time,
            self._scenario.distance_penalty > 0,
        )
        found: Sequence[PlacedItem] = around.in_sight.get(advert.name, ())
        metres = (
            around.metres if weighs_distance else lambda placed: 0.0 if around.reaches(placed) else math.inf
        )
        if places is not None and len(found) > _FEW:
            # With no penalty all are as good as near, and the earlier wins a tie.
            free = (
                each
                for each in (around.nearest_first(advert.name) if weighs_distance else found)
                if each.free
            )
            beeline = around.beeline if weighs_distance else lambda _: 1.0
            found = sorted(
                _sifted(free, places, beeline, metres, lambda each: not each._is_worn(now)),
                key=lambda each: each._order,
            )
        return [
            market._target(placed, advert, now, metres(placed), liking, character.life.name)
            for placed in found
        ]

    def _chain(
        self, character: Character, around: Surroundings, advert: Advert, liking: float, places: int | None
    ) -> list[Target]:
        """Its way is the walk to the first item, then a straight line to the nearest of each next kind."""
        kinds = [leg.item for leg in self._scenario._legs[advert.name]]
        if not all(around.in_sight.get(kind) for kind in kinds):
            return []
        first = around.nearest_free(around.nearest_first(kinds[0]))
        metres, at = (0.0, None) if first is None else (around.metres(first), first.at)
        for kind in kinds:
            if not any(map(around.reaches, around.in_sight[kind])):
                metres = math.inf
        for kind in kinds[1:] if self._scenario.distance_penalty and metres < math.inf else ():
            here = at or around.at
            hop, at = min(
                (math.dist(here, each.at or here), each.at or here)
                for each in around.in_sight[kind]
                if around.reaches(each)
            )
            metres += hop
        target = self._templates["chains", advert.name] | {FREE: first is not None}
        return [seen_from(self._scenario, target, metres, liking)]

    def _partners(
        self, character: Character, around: Surroundings, advert: Advert, liking: float, places: int | None
    ) -> list[Target]:
        stage, reach, weighs_distance = (
            self._stage,
            self._scenario.socials[advert.name].reach,
            self._scenario.distance_penalty > 0,
        )
        standpoint = character.standpoint()

        def metres(other: Character) -> float:
            goal = other.as_goal(reach)
            return (
                standpoint.metres(goal) if weighs_distance else 0.0 if standpoint.reaches(goal) else math.inf
            )

        def beeline(other: Character) -> float:
            return math.dist(around.at, other.position) if weighs_distance else 1.0

        def target(other: Character, free: bool) -> Target:
            seen = self._templates["socials", advert.name] | {"id": other.life.name, FREE: free}
            return seen_from(self._scenario, seen, metres(other), liking)

        if character.life.invited_by is not None:  # It must answer before it can ask anyone else.
            host = stage.characters[character.life.invited_by]
            return [target(host, True)] if host.life.task and host.life.task.action == advert.name else []
        others = stage.others_in_sight(character)
        if places is None:
            return [target(other, self._can_join(other, character)) for other in others]
        free = (other for other in sorted(others, key=beeline) if self._can_join(other, character))
        kept = sorted(_sifted(free, places, beeline, metres, lambda _: True), key=lambda each: each.order)
        return [target(other, True) for other in kept]
