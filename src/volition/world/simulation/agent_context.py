"""Build the context that an agent decides on: its needs, and the offers around it."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from volition.mind.brain_and_mind import core_of
from volition.world.definition.adverts import FREE, Advert, Target, list_of
from volition.world.definition.scenario import adverts_by_action, adverts_by_section, chain_legs
from volition.world.simulation.character import Character
from volition.world.simulation.market import by_kind, liking_of, seen_from, target_for
from volition.world.simulation.offer_pruning import OfferPruner, is_foreseeable
from volition.world.simulation.surroundings import Surroundings, nearest
from volition.world.simulation.world_state import WorldState

_FEW = 24
"""So few items in sight are quicker to offer than to search."""


class ContextBuilder:
    def __init__(self, stage: WorldState, can_join: Callable[[Character, Character], bool]) -> None:
        self._stage, self._can_join = stage, can_join
        self._scenario = scenario = stage.scenario
        self.foresight = OfferPruner(stage) if is_foreseeable(scenario) else None
        self._lists = {action: list_of(action) for action in adverts_by_action(scenario)}
        self._templates = {
            (key, name): target_for(scenario, name, advert.gains, free=True)
            for key in ("chains", "socials")
            for name, advert in adverts_by_section(scenario)[key].items()
        }

    def context(self, character: Character, *, everything: bool) -> dict[str, Any]:
        """Without `everything`, offers that cannot be chosen may be left out."""
        context: dict[str, Any] = character.needs._context()
        if self._stage.inputs:
            context = self._stage.inputs | context
        if not self._lists:
            return context
        context |= {name: [] for name in self._lists.values()}
        stage, around = self._stage, character.surroundings(self._stage.market)
        adverts, param, in_sight = (
            adverts_by_section(self._scenario),
            core_of(character.mind).last_param,
            around.in_sight,
        )
        foresight = None if everything else self.foresight
        if foresight is not None and (character.life.idle or sum(map(len, in_sight.values())) > _FEW):
            in_sight = by_kind(foresight.search(character).contenders)
        for name, advert in adverts["items"].items():
            liking, targets = liking_of(advert.liking, param), context[self._lists[advert.action]]
            for placed in in_sight.get(name, ()):
                metres = around.way(placed)
                targets.append(
                    stage.market._target(placed, advert, stage.time, metres, liking, character.life.name)
                )
        places = None if foresight is None else foresight.places
        for key, offers in (("chains", self._chain), ("socials", self._partners)):
            for advert in adverts[key].values():
                liking = liking_of(advert.liking, param)
                context[self._lists[advert.action]] += offers(character, around, advert, liking, places)
        return context

    def _chain(
        self, character: Character, around: Surroundings, advert: Advert, liking: float, places: int | None
    ) -> list[Target]:
        """Its way is the walk to the first item, then a straight line to the nearest of each next kind."""
        kinds = [leg.item for leg in chain_legs(self._scenario)[advert.name]]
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
        kept = sorted(nearest(free, places, beeline, metres), key=lambda each: each.order)
        return [target(other, True) for other in kept]
