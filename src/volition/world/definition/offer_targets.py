"""Build the targets that a mind scores: an offer's gains and costs, and how near and well liked it is."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

from volition.formulas.parameters import Number
from volition.model.offer_inputs import FREE, LIKED, NEARNESS, REACHABLE, TAKES
from volition.world.definition.adverts import Advert, Target, cost_of, gain_of
from volition.world.definition.offers import LIKING
from volition.world.definition.scenario import (
    Scenario,
    target_template,
)


def target_for(scenario: Scenario, id: str, gains: Mapping[str, float], *, free: bool) -> Target:
    """Return a new target with these gains, which is at hand, open and free of costs."""
    return (
        target_template(scenario) | {"id": id, FREE: free} | {gain_of(n): gain for n, gain in gains.items()}
    )


def advertised_target(
    scenario: Scenario, advert: Advert, id: str, gains: Mapping[str, float], *, free: bool
) -> Target:
    """Return a new target with an advert's costs and duration, and these gains, which may be worn."""
    target = target_for(scenario, id, gains, free=free)
    if TAKES in target:
        target[TAKES] = advert.takes
    for need, cost in advert.costs.items():
        target[cost_of(need)] = cost
    return target


def seen_from(scenario: Scenario, target: Target, metres: float, liking: float) -> Target:
    """Return `target` with one character's nearness and liking. Infinite `metres` means unreachable."""
    if metres == math.inf:
        return target | {REACHABLE: False, NEARNESS: 0.0, LIKED: liking}
    if liking == 1.0 and not scenario.distance_penalty:
        return target
    return target | {NEARNESS: 1.0 / (1.0 + scenario.distance_penalty * metres), LIKED: liking}


def liking_of(liking: Number, param: Callable[[str], float]) -> float:
    return min(max(param(liking), 0.0), LIKING.legal[1]) if isinstance(liking, str) else liking
