"""Turn what advertises into ordinary targeted actions, so that there is one decision engine.

An offer scores `liking * nearness * sum(urgency(need) * gain / (high - low))`. Each advertised action gets
its own list of targets, whose inputs start with `$`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, NamedTuple

from volition.formulas.builtin_curves import Linear
from volition.formulas.curve import InternalCurve
from volition.formulas.ops import Ops, T
from volition.formulas.parameters import Number, parameter
from volition.mind.brain_and_mind import Brain
from volition.model.actions import Action
from volition.model.brain_definition import unbound_inputs
from volition.model.consideration_tree import reads
from volition.model.considerations import Consider, Consideration, ConsiderationLike, Group
from volition.model.goals import NO_GOALS
from volition.model.inputs import Input
from volition.model.table import Reserved
from volition.world.definition.chains import Leg, sum_amounts
from volition.world.definition.offers import LIKING, Offer
from volition.world.definition.scenario_definition import ScenarioDefinition

NEARNESS, FREE, REACHABLE, LIKED = "$nearness", "$free", "$reachable", "$liking"
OFFERS = "$offers."

Target = dict[str, Any]
"""One offer, as a target in a mind's context: its `id`, and the inputs above."""


def gain_of(need: str) -> str:
    """Return the name of the target input that holds an offer's gain for `need`."""
    return f"$gain.{need}"


def list_of(action: str) -> str:
    """Return the context key of an advertised action's list of targets."""
    return OFFERS + action


def supplied_inputs(needs: Mapping[str, object]) -> list[str]:
    return [NEARNESS, FREE, REACHABLE, LIKED, *map(gain_of, needs)]


class Times(InternalCurve):
    """`by * x`, with no clamp: a liking, or a gain larger than its need's range, counts in full."""

    by: Number = parameter(at_least=0)

    def apply(self, ops: Ops[T], x: T, param: Callable[[str], T]) -> T:
        by = param(self.by) if isinstance(self.by, str) else ops.constant(self.by)
        return by * x if self.needs_input else by


class Factor(Times):
    """`by` alone, with no clamp."""

    needs_input: ClassVar[bool] = False


class Advert(NamedTuple):
    """What an item, a chain or a social action advertises."""

    name: str
    action: str
    gains: Mapping[str, float]
    """Only the positive ones."""
    liking: Number


def adverts_of(scenario: ScenarioDefinition, legs: Mapping[str, list[Leg]]) -> Iterator[tuple[str, Advert]]:
    """Yield each advert with its section: "items", "chains" or "socials"."""

    def advert(name: str, action: str, offer: Offer, gives: Mapping[str, float]) -> Advert:
        promised = gives if offer.advertises is None else offer.advertises
        return Advert(name, action, {need: gain for need, gain in promised.items() if gain > 0}, offer.liking)

    for name, item in scenario.items.items():
        if item.action is not None:
            yield "items", advert(name, item.action, item, item.gives)
    for name, chain in scenario.chains.items():
        if chain.action is not None:
            yield "chains", advert(name, chain.action, chain, sum_amounts(leg.gives for leg in legs[name]))
    for name, social in scenario.socials.items():
        yield "socials", advert(name, name, social, social.gives)


def advertised_brain(scenario: ScenarioDefinition, by_action: Mapping[str, list[Advert]]) -> Brain:
    """Return the written brain, with the adverts multiplied into their actions or added as new ones."""
    brain, needs = scenario.brain, scenario.needs
    if not by_action:
        return brain
    ranges: dict[str, tuple[float, float]] = {FREE: (0, 1), REACHABLE: (0, 1), NEARNESS: (0, 1)}
    ranges[LIKED] = (0, LIKING.legal[1])
    ranges |= {gain_of(name): (0, need.range[1] - need.range[0]) for name, need in needs.items()}
    actions = dict(brain.actions)
    lists: dict[str, list[str]] = {name: [] for name in ranges}  # The target lists that read each input.
    for name, adverts in by_action.items():
        written = brain.actions.get(name, Action())
        parts: list[ConsiderationLike] = [*written.consider]
        if written.combine != "product":
            parts = [Group(*parts, combine=written.combine)]
        if any(advert.liking != 1 for advert in adverts):
            parts.append(_unclamped(LIKED, 1.0, LIKING.legal[1]))
        if scenario.distance_penalty:
            parts.append(Consider(NEARNESS))
        terms = [
            _need_term(scenario, need, max(advert.gains.get(need, 0.0) for advert in adverts))
            for need in needs
            if any(need in advert.gains for advert in adverts)
        ]
        if not terms:
            terms = [Group(Consider(curve=Factor(0)), combine="sum")]
        parts.append(terms[0] if len(terms) == 1 else Group(*terms, combine="sum"))
        requires = [REACHABLE, FREE, *written.requires]
        action = written.replace(consider=parts, combine="product", targets=list_of(name), requires=requires)
        actions[name] = action
        own = [source for path, source in unbound_inputs(brain) if path[:2] == ("actions", name)]
        for source in (REACHABLE, FREE, *own, *reads(action.consider)):
            if isinstance(source, str) and source in lists:
                lists[source].append(list_of(name))
    for path, source in unbound_inputs(brain):
        if path[0] != "actions" and source in lists:  # Any action may use an input or a named consideration.
            lists[source] = list(map(list_of, by_action))
    inputs = {Reserved(name): Input(*ranges[name], of=of) for name, of in lists.items() if of}
    return brain.replace(inputs={**brain.inputs, **inputs}, actions=actions, goals=NO_GOALS)


def _need_term(scenario: ScenarioDefinition, name: str, largest: float) -> Consideration:
    need = scenario.needs[name]
    scale = [] if need.urgency_scale == 1 else [Factor(need.urgency_scale)]
    gain = _unclamped(gain_of(name), need.range[1] - need.range[0], largest)
    return Group(need.urgency_of(name), *scale, gain)


def _unclamped(name: str, unit: float, largest: float) -> Consider:
    """Score `value / unit` for values up to `largest`. Scaling the range by a power of two is exact."""
    if largest <= unit:
        return Consider(name, Linear())
    stretch = 2.0 ** math.ceil(math.log2(min(largest / unit, 2.0**64)))
    return Consider(name, Times(stretch), range=(0.0, unit * stretch))
