"""Build the context that an agent decides on: its needs, and the offers around it."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, NamedTuple

from volition.model.inputs import aggregate_of
from volition.model.offer_inputs import FREE, OPEN, STOCKED
from volition.world.definition.adverts import Advert, Target, list_of
from volition.world.definition.forecast import (
    Forecast,
    Stage,
    actions_that_look_ahead,
    reach_from_centre,
    walk_seconds,
)
from volition.world.definition.offer_targets import advertised_target, liking_of, seen_from
from volition.world.definition.scenario import (
    adverts_by_action,
    adverts_by_section,
    chain_legs,
    conditions_of,
)
from volition.world.simulation.character import Character
from volition.world.simulation.needs import Needs, forecast_of
from volition.world.simulation.placed_item import PlacedItem
from volition.world.simulation.pruning.offer_bounds import AgentBounds, ScenarioBounds, can_bound
from volition.world.simulation.pruning.offer_pruning import promising_items, promising_partners
from volition.world.simulation.surroundings import Surroundings
from volition.world.simulation.world_state import WorldState


class Invitation(NamedTuple):
    host: Character
    action: str


class ContextBuilder:
    def __init__(self, world: WorldState, can_join: Callable[[Character, Character], bool]) -> None:
        self._world, self._can_join = world, can_join
        self._scenario = scenario = world.scenario
        self.bounds = ScenarioBounds(scenario, self._own_context) if can_bound(scenario) else None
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
        context = self._own_context(needs)
        if not self._lists:
            return context
        context |= {name: [] for name in self._lists.values()}
        around = character.surroundings(world.market)
        adverts = self._adverts_among(among)
        bounds = None
        if self.bounds is not None and not everything and among is None and needs is character.needs:
            bounds = self.bounds.for_agent(character, world.time)
        in_sight, target_of = around.in_sight, self._item_targets(character, needs, around)
        if bounds is not None:
            in_sight = promising_items(bounds, around, partial(world.is_open, character=character), target_of)
        for name, advert in adverts["items"].items():
            context[self._lists[advert.action]] += map(target_of, in_sight.get(name, ()))
        for advert in adverts["chains"].values():
            context[self._lists[advert.action]] += self._chain_targets(character, needs, advert)
        for advert in adverts["socials"].values():
            targets = self._partner_targets(character, needs, advert, bounds, refusals, invitation)
            context[self._lists[advert.action]] += targets
        return context

    def forecast(self, character: Character, needs: Needs) -> Forecast:
        return forecast_of(needs, self._world.shared_inputs(), character.mind_core.last_param, in_steps=True)

    def _own_context(self, needs: Needs) -> dict[str, Any]:
        """Return a context without its offers."""
        world, context = self._world, needs._context()
        return world.shared_inputs() | context if world.inputs or self._is_time_read else context

    def _adverts_among(self, among: Collection[str] | None) -> Mapping[str, Mapping[str, Advert]]:
        """Return the adverts that a choice among these actions can rest on, by section."""
        sections = adverts_by_section(self._scenario)
        if among is None or self._has_aggregates:
            return sections
        return {
            key: {name: advert for name, advert in adverts.items() if advert.action in among}
            for key, adverts in sections.items()
        }

    def _item_targets(
        self, character: Character, needs: Needs, around: Surroundings
    ) -> Callable[[PlacedItem], Target]:
        """Return a function that gives an item's target for this agent now, and works each out once."""
        market, now, state = self._world.market, self._world.time, character.state
        adverts, param = adverts_by_section(self._scenario)["items"], character.mind_core.last_param
        forecast = self.forecast(character, needs) if self._looking_ahead else None
        targets: dict[PlacedItem, Target] = {}

        def target_of(placed: PlacedItem) -> Target:
            if placed not in targets:
                advert = adverts[placed.name]
                liking = liking_of(advert.liking, param)
                target = market._target(placed, advert, now, around.path_length(placed), liking, state.name)
                if advert.may_close:
                    target = target | {OPEN: self._world.is_open(placed.name, character, needs)}
                if forecast is not None and advert.action in self._looking_ahead:
                    reach = reach_from_centre(self._scenario, placed.item)
                    trip = walk_seconds(around.metres(placed), reach, state.speed)
                    target = target | forecast.of_item(trip, placed.item, placed.gives(now))
                targets[placed] = target
            return targets[placed]

        return target_of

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
            target[OPEN] = all(self._world.is_open(kind, character, needs) for kind in kinds)
        if advert.may_run_out:
            target[STOCKED] = all(_spare_uses(around, kind) >= kinds.count(kind) for kind in kinds)
        if looks_ahead:
            reach = reach_from_centre(self._scenario, self._scenario.items[kinds[0]])
            trip = walk_seconds(metres, reach, character.state.speed)
            uses = [Stage(leg.takes, leg.gives) for leg in legs]
            target |= self.forecast(character, needs).of_uses(trip, uses)
        liking = liking_of(advert.liking, character.mind_core.last_param)
        return [seen_from(self._scenario, target, metres, liking)]

    def _metres_to(self, character: Character, advert: Advert, other: Character) -> float:
        """Return the path's length. Where nothing reads it, it is 0 for any partner who can be reached."""
        goal, query = other.as_goal(self._scenario.socials[advert.name].reach), character.path_query()
        if self._scenario.distance_penalty or advert.action in self._looking_ahead:
            return query.metres(goal)
        return 0.0 if query.reaches(goal) else math.inf

    def _partner_targets(
        self,
        character: Character,
        needs: Needs,
        advert: Advert,
        bounds: AgentBounds | None,
        refusals: Collection[tuple[str, str]],
        invitation: Invitation | None,
    ) -> list[Target]:
        """Return a target for each possible partner. With `bounds`, only for those that may be chosen."""
        world, social = self._world, self._scenario.socials[advert.name]
        liking = liking_of(advert.liking, character.mind_core.last_param)
        forecast = self.forecast(character, needs) if advert.action in self._looking_ahead else None

        def is_free(other: Character) -> bool:
            return self._can_join(other, character) and (advert.name, other.state.name) not in refusals

        def target_of(other: Character, free: bool = True) -> Target:
            metres = self._metres_to(character, advert, other)
            target = self._templates["socials", advert.name] | {"id": other.state.name, FREE: free}
            if forecast is not None:
                trip = walk_seconds(metres, social.reach, character.state.speed)
                target |= forecast.of_uses(trip, [Stage(social.takes, social.gives)])
            return seen_from(self._scenario, target, metres, liking)

        if character.state.invited_by is not None:
            host = world.characters[character.state.invited_by]
            invitation = Invitation(host, host.state.task.action if host.state.task else "")
        if invitation is not None:  # It must answer before it can ask anyone else.
            return [target_of(invitation.host)] if invitation.action == advert.name else []
        others = world.others_in_sight(character)
        if bounds is not None:
            others = promising_partners(bounds, advert, others, is_free, target_of)
        return [target_of(other, is_free(other)) for other in others]


def _spare_uses(around: Surroundings, kind: str) -> float:
    return sum(each._spare_uses() for each in around.in_sight[kind] if around.reaches(each))
