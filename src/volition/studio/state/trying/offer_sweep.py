"""How the offers' `$open` and `$after.NEED` vary over the decision map, as they follow from its axes."""

from __future__ import annotations

from itertools import product
from typing import Any

import numpy as np

from volition.check.offers_at_hand import OffersAtHand
from volition.model.brain_definition import inputs_under
from volition.model.offer_inputs import OPEN
from volition.model.preconditions import inputs_tested
from volition.studio.state.data_paths import Data
from volition.studio.state.trying.decision_map import cell_centres
from volition.studio.state.trying.try_inputs import InputRef
from volition.world.definition.adverts import after_of
from volition.world.definition.condition_checks import conditions_in
from volition.world.definition.forecast import needs_to_fill
from volition.world.definition.scenario import Scenario

_STRIDE = 2
"""When both axes move the offers, each result serves so many cells each way, to keep the map quick."""


def swept_offers(scenario: Scenario, context: Data, x: InputRef, y: InputRef | None) -> dict[InputRef, Any]:
    """Return the inputs of offers that the axes move, each as an array by row and column."""
    brain = scenario.full_brain
    names = [name for name in (OPEN, *map(after_of, scenario.needs)) if name in brain.inputs]
    moving = [ref for ref in (y, x) if names and ref and ref.input in _inputs_behind_offers(scenario)]
    if not moving:
        return {}
    stride = _STRIDE if len(moving) == 2 else 1
    axes: list[list[Data]] = [
        _values_along(scenario, ref)[::stride] if ref and ref in moving else [{}] for ref in (y, x)
    ]
    offers = OffersAtHand(scenario)
    found: dict[InputRef, list[float]] = {}
    for up, across in product(*axes):
        lists = offers.context({**context, **up, **across})
        for name in names:
            for among in brain.inputs[name].lists:
                for row, target in enumerate(lists[among]):
                    found.setdefault(InputRef(name, among, row), []).append(target[name])
    grids = {ref: np.array(values, float).reshape(len(axes[0]), -1) for ref, values in found.items()}
    return {ref: grid.repeat(stride, 0).repeat(stride, 1) for ref, grid in grids.items()}


def _inputs_behind_offers(scenario: Scenario) -> set[str]:
    brain = scenario.full_brain
    tested = (name for _, requires in conditions_in(scenario) for name in inputs_tested(requires))
    found = set(inputs_under(brain, tested))
    if forecast := [need for need in scenario.needs if after_of(need) in brain.inputs]:
        found.update(forecast, *map(needs_to_fill, scenario.items.values()))
    return found


def _values_along(scenario: Scenario, ref: InputRef) -> list[Data]:
    names = scenario.full_brain.inputs[ref.input].one_of
    centres = cell_centres(scenario.full_brain, ref).tolist()
    return [{ref.input: names[int(each)] if names else each} for each in centres]
