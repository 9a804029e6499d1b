"""Build the context that an agent decides on: its needs, and the offers around it."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from volition.model.inputs import aggregate_of
from volition.world.definition.adverts import FREE, OPEN, STOCKED, Advert, Target, list_of
from volition.world.definition.forecast import Forecast, Stage, actions_that_look_ahead
from volition.world.definition.offers import Item
from volition.world.definition.scenario import (
    Scenario,
    adverts_by_action,
    adverts_by_section,
    chain_legs,
    conditions_of,
)
from volition.world.simulation.character import Character
from volition.world.simulation.market import advertised_target, by_kind, liking_of, seen_from
from volition.world.simulation.needs import Needs
from volition.world.simulation.offer_pruning import OfferPruner, can_prune
from volition.world.simulation.placed_item import PlacedItem
from volition.world.simulation.surroundings import Surroundings, nearest
from volition.world.simulation.world_state import WorldState

_FEW_ITEMS = 24
"""With at most this many items in sight, offering all is faster than pruning."""


class Invitation(NamedTuple):
    host: Character
    action: str


class ContextBuilder:
    def __init__(self, world: WorldState, can_join: Callable[[Character, Character], bool]) -> None:
        self._world, self._can_join = world, can_join
        self._scenario = scenario = world.scenario
        self.pruner = OfferPruner(world) if can_prune(scenario) else None
        self._lists = {action: list_of(action) for action in adverts_by_action(scenario)}
        self._templates = {
            (key, name): advertised_target(scenario, advert, name, advert.gains, free=True)
            for key in ("chains", "socials")
            for name, advert in adverts_by_section(scenario)[key].items()
        }
        self._is_time_read = conditions_of(scenario).is_time_read
        self._looking_ahead = actions_that_look_ahead(scenario)
        self._has_aggregates = any(aggregate_of(each)[0] for each in scenario.brain.inputs.values())

    def context(
        self,
        character: Character,
        *,
        everything: bool,
        among: Collection[str] | None = None,
        refusals: Collection[tuple[str, str]] = (),
        invitation: Invitation | None = None,
        needs: Needs | None = None,
    ) -> dict[str, Any]:
        """Return the agent's context. Without `everything`, offers that cannot be chosen may be left out.

        With `among`, so may those of all other actions. `refusals` are pairs of a social action and a partner
        who is not free for it. `invitation` and `needs` are supposed in place of the agent's own.
        """
        world = self._world
        needs = character.needs if needs is None else needs
        context: dict[str, Any] = needs._context()
        if world.inputs or self._is_time_read:
            context = world.shared_inputs() | context
        if not self._lists:
            return context
        context |= {name: [] for name in self._lists.values()}
        around = character.surroundings(world.market)
        adverts = self._adverts_among(among)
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
            if (advert.may_close or advert.action in self._looking_ahead) and in_sight.get(name):
                self._add_own_inputs(character, needs, advert, in_sight[name], targets)
        places = None if pruner is None else pruner.places
        for advert in adverts["chains"].values():
            context[self._lists[advert.action]] += self._chain_targets(character, needs, advert)
        for advert in adverts["socials"].values():
            partners = self._partners(character, advert, places, refusals, invitation)
            context[self._lists[advert.action]] += self._partner_targets(character, needs, advert, partners)
        return context

    def forecast(self, character: Character, needs: Needs) -> Forecast:
        param = character.mind_core.last_param
        rates = needs._rates(param), needs._effect_rates(self._world.shared_inputs(), param)
        return Forecast(self._scenario, needs._values, *rates, in_steps=True)

    def _adverts_among(self, among: Collection[str] | None) -> Mapping[str, Mapping[str, Advert]]:
        """Return the adverts that a choice among these actions can rest on, by section."""
        sections = adverts_by_section(self._scenario)
        if among is None or self._has_aggregates:
            return sections
        return {
            key: {name: advert for name, advert in adverts.items() if advert.action in among}
            for key, adverts in sections.items()
        }

    def _is_open(self, kind: str, character: Character, needs: Needs) -> bool:
        inputs, param = self._world.shared_inputs(), character.mind_core.last_param
        return conditions_of(self._scenario).is_open(kind, needs._values, inputs, param)

    def _add_own_inputs(
        self,
        character: Character,
        needs: Needs,
        advert: Advert,
        items: Sequence[PlacedItem],
        targets: list[Target],
    ) -> None:
        """Give the last `targets`, which are those of `items`, this agent's `$open`, `$trip` and `$after`."""
        own = {OPEN: self._is_open(advert.name, character, needs)} if advert.may_close else {}
        forecast = self.forecast(character, needs) if advert.action in self._looking_ahead else None
        around = character.surroundings(self._world.market)
        for i, placed in enumerate(items, start=len(targets) - len(items)):
            targets[i] = targets[i] | own
            if forecast is not None:
                trip = _walk_to(self._scenario, placed.item, around.metres(placed)) / character.state.speed
                targets[i] |= forecast.of_item(trip, placed.item, placed.gives(self._world.time))

    def _chain_targets(self, character: Character, needs: Needs, advert: Advert) -> list[Target]:
        """Return the chain's target, or none if an item that it needs is out of sight.

        Its distance is the path to the first item, plus a straight line to the nearest of each next kind.
        """
        around, legs = character.surroundings(self._world.market), chain_legs(self._scenario)[advert.name]
        kinds = [leg.item for leg in legs]
        if not all(around.in_sight.get(kind) for kind in kinds):
            return []
        first = around.nearest_free(around.nearest_first(kinds[0]))
        metres, at = (0.0, None) if first is None else (around.metres(first), first.at)
        if not all(any(map(around.reaches, around.in_sight[kind])) for kind in kinds):
            metres = math.inf
        looks_ahead = advert.action in self._looking_ahead
        if (self._scenario.distance_penalty or looks_ahead) and metres < math.inf:
            for kind in kinds[1:]:
                here = at or around.at
                positions = (each.at or here for each in around.in_sight[kind] if around.reaches(each))
                hop, at = min((math.dist(here, there), there) for there in positions)
                metres += hop
        target = self._templates["chains", advert.name] | {FREE: first is not None}
        if advert.may_close:
            target[OPEN] = all(self._is_open(kind, character, needs) for kind in kinds)
        if advert.may_run_out:
            target[STOCKED] = all(_spare_uses(around, kind) >= kinds.count(kind) for kind in kinds)
        if looks_ahead:
            trip = _walk_to(self._scenario, self._scenario.items[kinds[0]], metres) / character.state.speed
            uses = [Stage(leg.takes, leg.gives) for leg in legs]
            target |= self.forecast(character, needs).of_uses(trip, uses)
        liking = liking_of(advert.liking, character.mind_core.last_param)
        return [seen_from(self._scenario, target, metres, liking)]

    def _partners(
        self,
        character: Character,
        advert: Advert,
        places: int | None,
        refusals: Collection[tuple[str, str]],
        invitation: Invitation | None,
    ) -> list[tuple[Character, bool]]:
        """Return each possible partner, and whether it is free. With `places`, only the nearest few."""
        world, position = self._world, character.position
        if character.state.invited_by is not None:
            host = world.characters[character.state.invited_by]
            invitation = Invitation(host, host.state.task.action if host.state.task else "")
        if invitation is not None:  # It must answer before it can ask anyone else.
            return [(invitation.host, True)] if invitation.action == advert.name else []

        def is_free(other: Character) -> bool:
            return self._can_join(other, character) and (advert.name, other.state.name) not in refusals

        def straight_line(other: Character) -> float:
            return math.dist(position, other.position) if self._scenario.distance_penalty else 1.0

        others = world.others_in_sight(character)
        if places is None:
            return [(other, is_free(other)) for other in others]
        free = filter(is_free, sorted(others, key=straight_line))
        kept = nearest(free, places, straight_line, partial(self._metres_to, character, advert))
        return [(other, True) for other in sorted(kept, key=lambda each: each.order)]

    def _metres_to(self, character: Character, advert: Advert, other: Character) -> float:
        """Return the path's length. Where nothing reads it, it is 0 for any partner who can be reached."""
        goal, query = other.as_goal(self._scenario.socials[advert.name].reach), character.path_query()
        if self._scenario.distance_penalty or advert.action in self._looking_ahead:
            return query.metres(goal)
        return 0.0 if query.reaches(goal) else math.inf

    def _partner_targets(
        self, character: Character, needs: Needs, advert: Advert, partners: list[tuple[Character, bool]]
    ) -> list[Target]:
        social = self._scenario.socials[advert.name]
        liking = liking_of(advert.liking, character.mind_core.last_param)
        forecast = self.forecast(character, needs) if advert.action in self._looking_ahead else None
        targets = []
        for other, is_free in partners:
            metres = self._metres_to(character, advert, other)
            target = self._templates["socials", advert.name] | {"id": other.state.name, FREE: is_free}
            if forecast is not None:
                trip = max(metres - social.reach, 0.0) / character.state.speed
                target |= forecast.of_uses(trip, [Stage(social.takes, social.gives)])
            targets.append(seen_from(self._scenario, target, metres, liking))
        return targets


def _walk_to(scenario: Scenario, item: Item, metres: float) -> float:
    """Return how much of the path to an item's centre is walked: all but its reach, from its nearer sides."""
    inside = 0.0 if item.size is None or scenario.map is None else min(item.size) / 2
    return max(metres - inside - item.reach, 0.0)


def _spare_uses(around: Surroundings, kind: str) -> float:
    return sum(each._spare_uses() for each in around.in_sight[kind] if around.reaches(each))
