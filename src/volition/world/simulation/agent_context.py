"""Build the context that an agent decides on: its needs, and the offers around it."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from volition.world.definition.adverts import FREE, Advert, Target, list_of
from volition.world.definition.scenario import adverts_by_action, adverts_by_section, chain_legs
from volition.world.simulation.character import Character
from volition.world.simulation.market import by_kind, liking_of, seen_from, target_for
from volition.world.simulation.offer_pruning import OfferPruner, can_prune
from volition.world.simulation.surroundings import Surroundings, nearest
from volition.world.simulation.world_state import WorldState

_FEW_ITEMS = 24
"""With at most this many items in sight, offering all is faster than pruning."""


class ContextBuilder:
    def __init__(self, world: WorldState, can_join: Callable[[Character, Character], bool]) -> None:
        self._world, self._can_join = world, can_join
        self._scenario = scenario = world.scenario
        self.pruner = OfferPruner(world) if can_prune(scenario) else None
        self._lists = {action: list_of(action) for action in adverts_by_action(scenario)}
        self._templates = {
            (key, name): target_for(scenario, name, advert.gains, free=True)
            for key in ("chains", "socials")
            for name, advert in adverts_by_section(scenario)[key].items()
        }

    def context(self, character: Character, *, everything: bool) -> dict[str, Any]:
        """Return the agent's context. Without `everything`, offers that cannot be chosen may be left out."""
        context: dict[str, Any] = character.needs._context()
        if self._world.inputs:
            context = self._world.inputs | context
        if not self._lists:
            return context
        context |= {name: [] for name in self._lists.values()}
        world = self._world
        around = character.surroundings(self._world.market)
        adverts = adverts_by_section(self._scenario)
        param = character.mind_core.last_param
        in_sight = around.in_sight
        pruner = None if everything else self.pruner
        if pruner is not None and (character.state.idle or sum(map(len, in_sight.values())) > _FEW_ITEMS):
            in_sight = by_kind(pruner.search(character).contenders)
        user = character.state.name
        for name, advert in adverts["items"].items():
            liking = liking_of(advert.liking, param)
            targets = context[self._lists[advert.action]]
            for placed in in_sight.get(name, ()):
                metres = around.path_length(placed)
                targets.append(world.market._target(placed, advert, world.time, metres, liking, user))
        places = None if pruner is None else pruner.places
        for advert in adverts["chains"].values():
            liking = liking_of(advert.liking, param)
            context[self._lists[advert.action]] += self._chain_targets(around, advert, liking)
        for advert in adverts["socials"].values():
            liking = liking_of(advert.liking, param)
            context[self._lists[advert.action]] += self._partner_targets(character, advert, liking, places)
        return context

    def _chain_targets(self, around: Surroundings, advert: Advert, liking: float) -> list[Target]:
        """Return the chain's target, or none if an item that it needs is out of sight.

        Its distance is the path to the first item, plus a straight line to the nearest of each next kind.
        """
        kinds = [leg.item for leg in chain_legs(self._scenario)[advert.name]]
        if not all(around.in_sight.get(kind) for kind in kinds):
            return []
        first = around.nearest_free(around.nearest_first(kinds[0]))
        metres, at = (0.0, None) if first is None else (around.metres(first), first.at)
        if not all(any(map(around.reaches, around.in_sight[kind])) for kind in kinds):
            metres = math.inf
        if self._scenario.distance_penalty and metres < math.inf:
            for kind in kinds[1:]:
                here = at or around.at
                positions = (each.at or here for each in around.in_sight[kind] if around.reaches(each))
                hop, at = min((math.dist(here, there), there) for there in positions)
                metres += hop
        target = self._templates["chains", advert.name] | {FREE: first is not None}
        return [seen_from(self._scenario, target, metres, liking)]

    def _partner_targets(
        self, character: Character, advert: Advert, liking: float, places: int | None
    ) -> list[Target]:
        """Return a target for each possible partner. With `places`, only that many of the nearest."""
        world = self._world
        reach = self._scenario.socials[advert.name].reach
        weighs_distance = self._scenario.distance_penalty > 0
        position, query = character.position, character.path_query()

        def metres(other: Character) -> float:
            goal = other.as_goal(reach)
            if weighs_distance:
                return query.metres(goal)
            return 0.0 if query.reaches(goal) else math.inf

        def straight_line(other: Character) -> float:
            return math.dist(position, other.position) if weighs_distance else 1.0

        def target(other: Character, free: bool) -> Target:
            seen = self._templates["socials", advert.name] | {"id": other.state.name, FREE: free}
            return seen_from(self._scenario, seen, metres(other), liking)

        if character.state.invited_by is not None:  # It must answer before it can ask anyone else.
            host = world.characters[character.state.invited_by]
            return [target(host, True)] if host.state.task and host.state.task.action == advert.name else []
        others = world.others_in_sight(character)
        if places is None:
            return [target(other, self._can_join(other, character)) for other in others]
        free = (other for other in sorted(others, key=straight_line) if self._can_join(other, character))
        kept = sorted(nearest(free, places, straight_line, metres), key=lambda each: each.order)
        return [target(other, True) for other in kept]
