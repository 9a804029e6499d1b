"""Look ahead to the end of a use: the inputs `$trip` and `$after.NEED` of an offer.

A forecast takes the rates as they are now, with the effects that hold now.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from volition.model.offer_inputs import TRIP
from volition.model.table import Table
from volition.world.definition.adverts import after_of, list_of
from volition.world.definition.offers import Item
from volition.world.definition.scenario import Scenario, adverts_by_action

_NONE: Mapping[str, float] = Table()


class Stage(NamedTuple):
    """A stretch of time in which `rates` replace the needs' own, and at whose end `gives` are added."""

    seconds: float
    gives: Mapping[str, float] = _NONE
    rates: Mapping[str, float] = _NONE


def actions_that_look_ahead(scenario: Scenario) -> frozenset[str]:
    """Return the advertised actions whose targets must have `$trip` and `$after.NEED`."""
    inputs = scenario.full_brain.inputs
    names = [name for name in (TRIP, *map(after_of, scenario.needs)) if name in inputs]
    lists = {each for name in names for each in inputs[name].lists}
    return frozenset(action for action in adverts_by_action(scenario) if list_of(action) in lists)


def walk_seconds(metres: float, reach: float, speed: float) -> float:
    """Return `$trip` for a path of this length, all of which is walked but the reach."""
    return max(metres - reach, 0.0) / speed


def reach_from_centre(scenario: Scenario, item: Item) -> float:
    """Return how much of the path to an item's centre is not walked: its reach, from its nearer sides."""
    return item.reach + (0.0 if item.size is None or scenario.map is None else min(item.size) / 2)


def needs_to_fill(item: Item) -> list[str]:
    """Return the needs that end a use of `item` early once all are full. Without any, it never ends early."""
    if not any(rate > 0 for rate in item.rates.values()):
        return []
    return [need for amounts in (item.rates, item.gives) for need, amount in amounts.items() if amount > 0]


class Forecast:
    """One character's needs from now on. With `in_steps`, durations round up to steps as in a `World`."""

    def __init__(
        self,
        scenario: Scenario,
        levels: Sequence[float],
        own_rates: Sequence[float],
        effect_rates: Sequence[float],
        *,
        in_steps: bool,
    ) -> None:
        self._scenario = scenario
        self._levels = dict(zip(scenario.needs, levels, strict=True))
        self._own_rates = dict(zip(scenario.needs, own_rates, strict=True))
        self._effect_rates = dict(zip(scenario.needs, effect_rates, strict=True))
        self._step = scenario.step if in_steps else 0.0
        self._read = [need for need in scenario.needs if after_of(need) in scenario.full_brain.inputs]

    def of_item(self, trip: float, item: Item, gives: Mapping[str, float]) -> dict[str, float]:
        """Return the inputs for a use of `item` after a walk of `trip` seconds. `gives` are after wear."""
        seconds = item.takes
        if self._read and trip < math.inf and (to_fill := needs_to_fill(item)):
            seconds = min(seconds, max(self._seconds_to_fill(need, trip, item) for need in to_fill))
        return self.of_uses(trip, [Stage(seconds, gives, item.rates)])

    def of_uses(self, trip: float, uses: Sequence[Stage]) -> dict[str, float]:
        """Return the inputs for a walk and then these uses. With no way there, all needs are empty."""
        if trip == math.inf:
            return {TRIP: trip} | {after_of(need): self._scenario.needs[need].range[0] for need in self._read}
        stages = [self._approach(trip)]
        stages += [use._replace(seconds=max(self._rounded(use.seconds), self._step)) for use in uses]
        return {TRIP: trip} | {after_of(need): self.level_after(need, stages) for need in self._read}

    def level_after(self, name: str, stages: Sequence[Stage]) -> float:
        """Return a need's level after the stages. A fatal need that runs out on the way stays there."""
        need, level = self._scenario.needs[name], self._levels[name]
        low, high = need.range
        for stage in stages:
            rate = self._rate(name, stage.rates)
            last_step = min(self._step, stage.seconds)  # A world adds its change and the gains, then clamps.
            for change in (rate * (stage.seconds - last_step), rate * last_step + stage.gives.get(name, 0.0)):
                level = min(max(level + change, low), high)
                if need.fatal and level <= low:
                    return low
        return level

    def _seconds_to_fill(self, need: str, trip: float, item: Item) -> float:
        lack = self._scenario.needs[need].range[1] - self.level_after(need, [self._approach(trip)])
        if (rate := self._rate(need, item.rates)) > 0:
            return lack / rate
        return 0.0 if lack == 0 and rate == 0 else math.inf

    def _approach(self, trip: float) -> Stage:
        pause = self._scenario.pause if self._step else 0.0
        return Stage(self._rounded(trip) + self._rounded(pause))

    def _rate(self, need: str, rates: Mapping[str, float]) -> float:
        return rates.get(need, self._own_rates[need]) + self._effect_rates[need]

    def _rounded(self, seconds: float) -> float:
        return self._scenario.steps_in(seconds) * self._step if self._step else seconds
