"""A scenario's context for given inputs, with every offer at hand, as in examples and the studio."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Any

from volition.faults import finite
from volition.model.brain_definition import game_inputs
from volition.model.offer_inputs import OPEN, STOCKED
from volition.recording.record import params_in
from volition.world.definition.adverts import Advert, Target, list_of
from volition.world.definition.forecast import Stage, actions_that_look_ahead
from volition.world.definition.offer_targets import advertised_target, liking_of, seen_from
from volition.world.definition.scenario import Scenario, adverts_by_section, chain_legs, conditions_of
from volition.world.definition.time_of_day import TIME, TIME_INPUTS
from volition.world.simulation.market import Market
from volition.world.simulation.needs import Needs, copy_levels, forecast_of, param_lookup, shared_inputs

PARTNER = "a partner"
"""The id of the one target of a social action."""


class OffersAtHand:
    """Every item is unused, fully stocked and no distance away, for chains too.

    If the scenario has several agents, a partner is free. A need that is not given is as it starts.
    """

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._market = Market(scenario)
        self._needs = Needs(scenario)
        self._starts = dict(self._needs)
        self._paths = {name: each.from_ or name for name, each in game_inputs(scenario.full_brain).items()}

    def context(self, values: Mapping[str, Any], now: float = 0.0) -> dict[str, Any]:
        """Return `values`, which are by the names of inputs and params, with the offers that follow."""
        scenario, needs = self._scenario, self._needs
        for name, start in self._starts.items():
            needs[name] = start if finite(values.get(name)) is None else values[name]
        given = {path: values[name] for name, path in self._paths.items() if name in values}
        inputs = given | {name: math.nan for name in TIME_INPUTS if name in given and given[name] is None}
        time, params = finite(values.get(TIME)), params_in(scenario.full_brain, values)
        now = now if time is None else time
        context = self._market.context(needs, now, params=params, inputs=inputs)
        for action, target in self._chains_and_socials(now, params, inputs):
            context[list_of(action)].append(target)
        return context | dict(values)

    def _chains_and_socials(
        self, now: float, params: Mapping[str, float], inputs: Mapping[str, Any]
    ) -> Iterator[tuple[str, Target]]:
        """Yield the action and the target of each offer that a market leaves to a world."""
        scenario, needs = self._scenario, self._needs
        adverts, conditions = adverts_by_section(scenario), conditions_of(scenario)
        if not (adverts["chains"] or adverts["socials"]):
            return
        param, shared = param_lookup(scenario, params), shared_inputs(scenario, inputs, now)

        def target_of(advert: Advert, id: str, uses: list[Stage]) -> Target:
            target = advertised_target(scenario, advert, id, advert.gains, free=True)
            if advert.action in actions_that_look_ahead(scenario):
                target |= forecast_of(needs, shared, param, in_steps=False).of_uses(0.0, uses)
            return seen_from(scenario, target, 0.0, liking_of(advert.liking, param))

        for name, advert in adverts["chains"].items():
            legs = chain_legs(scenario)[name]
            if all(scenario.items[leg.item].places for leg in legs):
                target = target_of(advert, name, [Stage(leg.takes, leg.gives) for leg in legs])
                if advert.may_close:
                    target[OPEN] = all(
                        conditions.is_open(leg.item, copy_levels(needs), shared, param) for leg in legs
                    )
                if advert.may_run_out:
                    target[STOCKED] = _has_stock_for(scenario, [leg.item for leg in legs])
                yield advert.action, target
        for name, advert in adverts["socials"].items() if len(scenario.agents) > 1 else ():
            social = scenario.socials[name]
            yield advert.action, target_of(advert, PARTNER, [Stage(social.takes, social.gives)])


def _has_stock_for(scenario: Scenario, kinds: list[str]) -> bool:
    """Return whether full stocks suffice for one use of each of these kinds, of which some may repeat."""
    items = {kind: scenario.items[kind] for kind in kinds}
    return all(
        item.stock is None or item.stock * len(item.places) >= kinds.count(kind)
        for kind, item in items.items()
    )
