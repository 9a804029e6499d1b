"""A scenario's context for given inputs, with every item at hand, as in examples and the studio."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from volition.faults import finite
from volition.model.brain_definition import game_inputs
from volition.recording.record import params_in
from volition.world.definition.scenario import Scenario
from volition.world.definition.time_of_day import TIME, TIME_INPUTS
from volition.world.simulation.market import Market
from volition.world.simulation.needs import Needs


class OffersAtHand:
    """Every item is unused, fully stocked and no distance away. A need that is not given is as it starts."""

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
        return self._market.context(
            needs, now if time is None else time, params=params, inputs=inputs
        ) | dict(values)
