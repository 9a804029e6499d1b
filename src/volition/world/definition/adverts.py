"""Turn what advertises into ordinary targeted actions, so that there is one decision engine.

An offer scores `liking * nearness * sum(urgency(need) * gain / (high - low))`, in which an advertised cost
is a negative gain, and the sum is at least 0. Each advertised action gets its own list of targets, whose
inputs start with `$`.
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
from volition.model.offer_inputs import FREE, GAIN, LIKED, NEARNESS, OPEN, REACHABLE, STOCKED, TAKES, TRIP
from volition.model.preconditions import inputs_tested
from volition.model.table import Reserved, Table
from volition.world.definition.chains import Leg, sum_amounts
from volition.world.definition.offers import LIKING, Item, Offer
from volition.world.definition.scenario_definition import ScenarioDefinition
from volition.world.definition.time_of_day import DAY, HOUR, HOURS, TIME

OFFERS = "$offers."

UNBOUNDED_INPUTS = {TIME: (0.0, 3600.0), DAY: (1.0, 30.0), TRIP: (0.0, 120.0), TAKES: (0.0, 600.0)}
"""Their values may pass the declared ranges, which are only what tools show. A curve gives its own."""

Target = dict[str, Any]
"""One offer, as a target in a mind's context: its `id`, and its `$` inputs."""


def gain_of(need: str) -> str:
    """Return the name of the target input that holds an offer's gain for `need`."""
    return GAIN + need


def cost_of(need: str) -> str:
    """Return the name of the target input that holds an offer's advertised cost in `need`, from 0 up."""
    return f"$cost.{need}"


def after_of(need: str) -> str:
    """Return the name of the target input that holds the level of `need` when an offer's use would end."""
    return f"$after.{need}"


def list_of(action: str) -> str:
    """Return the context key of an advertised action's list of targets."""
    return OFFERS + action


def supplied_inputs(needs: Mapping[str, object]) -> list[str]:
    """Return the name of every input that an offer has."""
    by_need = [name_of(need) for name_of in (gain_of, cost_of, after_of) for need in needs]
    return [NEARNESS, FREE, REACHABLE, LIKED, OPEN, STOCKED, TRIP, TAKES, *by_need]


def blank_target(scenario: ScenarioDefinition) -> Target:
    """Return a free offer that is at hand and promises nothing. Of the rarer inputs it has those in use."""
    usual = {"id": "", FREE: True, REACHABLE: True, NEARNESS: 1.0, LIKED: 1.0}
    rare = {OPEN: True, STOCKED: True, TAKES: 0.0} | {cost_of(need): 0.0 for need in scenario.needs}
    read = {name: value for name, value in rare.items() if name in scenario.full_brain.inputs}
    return usual | {gain_of(need): 0.0 for need in scenario.needs} | read


class Times(InternalCurve):
    """`by * x`, with no clamp: a liking, or a gain larger than its need's range, counts in full."""

    by: Number = parameter(at_least=0)

    def apply(self, ops: Ops[T], x: T, param: Callable[[str], T]) -> T:
        by = param(self.by) if isinstance(self.by, str) else ops.constant(self.by)
        return by * x if self.needs_input else by


class Factor(Times):
    """`by` alone, with no clamp."""

    needs_input: ClassVar[bool] = False


class Minus(Times):
    """`-by * x`: an advertised cost. It stands only inside a sum that is then held at 0 or above."""

    def apply(self, ops: Ops[T], x: T, param: Callable[[str], T]) -> T:
        return 0.0 - super().apply(ops, x, param)


class Advert(NamedTuple):
    """What an item, a chain or a social action advertises."""

    name: str
    action: str
    gains: Mapping[str, float]
    """Only the positive ones."""
    liking: Number
    costs: Mapping[str, float] = Table()
    """The size of each negative number in `advertises`."""
    takes: float = 0.0
    """The seconds of use, over all of a chain's steps."""
    may_close: bool = False
    """Whether an item that it uses has `requires`."""
    may_run_out: bool = False
    """Whether an item that it uses has a `stock`."""


def full_gains(item: Item) -> Mapping[str, float]:
    """Return what a whole use of an item that is not worn gives by need, through `gives` and `rates`."""
    if not item.rates:
        return item.gives
    return sum_amounts([item.gives, {need: rate * item.takes for need, rate in item.rates.items()}])


def adverts_of(scenario: ScenarioDefinition, legs: Mapping[str, list[Leg]]) -> Iterator[tuple[str, Advert]]:
    """Yield each advert with its section: "items", "chains" or "socials"."""

    def advert(
        name: str, action: str, offer: Offer, gives: Mapping[str, float], takes: float, uses: list[Item]
    ) -> Advert:
        promised = gives if offer.advertises is None else offer.advertises
        return Advert(
            name,
            action,
            {need: gain for need, gain in promised.items() if gain > 0},
            offer.liking,
            costs={need: -gain for need, gain in (offer.advertises or {}).items() if gain < 0},
            takes=takes,
            may_close=any(item.requires for item in uses),
            may_run_out=any(item.stock is not None for item in uses),
        )

    for name, item in scenario.items.items():
        if item.action is not None:
            yield "items", advert(name, item.action, item, full_gains(item), item.takes, [item])
    for name, chain in scenario.chains.items():
        if chain.action is not None:
            gives, takes = sum_amounts(leg.gives for leg in legs[name]), sum(leg.takes for leg in legs[name])
            uses = [scenario.items[leg.item] for leg in legs[name]]
            yield "chains", advert(name, chain.action, chain, gives, takes, uses)
    for name, social in scenario.socials.items():
        yield "socials", advert(name, name, social, social.gives, social.takes, [])


def advertised_brain(scenario: ScenarioDefinition, by_action: Mapping[str, list[Advert]]) -> Brain:
    """Return the written brain, with the adverts multiplied into their actions or added as new ones."""
    brain = scenario.brain
    times = _time_inputs_read(scenario)
    if not by_action and not times:
        return brain
    ranges = _offer_ranges(scenario)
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
        parts.append(_worth(scenario, adverts))
        states = _required_states(adverts)
        requires = [*states, *written.requires]
        action = written.replace(consider=parts, combine="product", targets=list_of(name), requires=requires)
        actions[name] = action
        own = [source for path, source in unbound_inputs(brain) if path[:2] == ("actions", name)]
        for source in (*states, *own, *reads(action.consider)):
            if isinstance(source, str) and source in lists:
                lists[source].append(list_of(name))
    for path, source in unbound_inputs(brain):
        if path[0] != "actions" and source in lists:  # Any action may use an input or a named consideration.
            lists[source] = list(map(list_of, by_action))
    inputs = {Reserved(name): Input(*ranges[name], of=of) for name, of in lists.items() if of}
    return brain.replace(inputs={**brain.inputs, **times, **inputs}, actions=actions, goals=NO_GOALS)


def _time_inputs_read(scenario: ScenarioDefinition) -> dict[str, Input]:
    """Return those that the brain, an item or an effect reads, so that examples and traces can hold them."""
    tests = [test for item in scenario.items.values() for test in item.requires]
    tests += [test for need in scenario.needs.values() for effect in need.effects for test in effect.when]
    read = {*inputs_tested(tests), *(name for _, name in unbound_inputs(scenario.brain))}
    ranges = {TIME: UNBOUNDED_INPUTS[TIME], HOUR: (0.0, HOURS), DAY: UNBOUNDED_INPUTS[DAY]}
    return {Reserved(name): Input(*ends) for name, ends in ranges.items() if name in read}


def _offer_ranges(scenario: ScenarioDefinition) -> dict[str, tuple[float, float]]:
    ranges: dict[str, tuple[float, float]] = {FREE: (0, 1), REACHABLE: (0, 1), NEARNESS: (0, 1)}
    ranges[LIKED] = (0, LIKING.legal[1])
    for name_of in (gain_of, cost_of):
        ranges |= {name_of(name): (0, need.range[1] - need.range[0]) for name, need in scenario.needs.items()}
    ranges |= {after_of(name): need.range for name, need in scenario.needs.items()}
    return ranges | {
        OPEN: (0, 1),
        STOCKED: (0, 1),
        TRIP: UNBOUNDED_INPUTS[TRIP],
        TAKES: UNBOUNDED_INPUTS[TAKES],
    }


def _required_states(adverts: list[Advert]) -> list[str]:
    """Return the inputs that must be true of an offer. A trace names the first that is not."""
    states = [REACHABLE]
    if any(advert.may_close for advert in adverts):
        states.append(OPEN)
    if any(advert.may_run_out for advert in adverts):
        states.append(STOCKED)
    return [*states, FREE]


def _worth(scenario: ScenarioDefinition, adverts: list[Advert]) -> Consideration:
    """Return the sum of an offer's gains, less its costs, each by its need's urgency."""
    gains, costs = [], []
    for name, need in scenario.needs.items():
        width = need.range[1] - need.range[0]
        if largest := max(advert.gains.get(name, 0.0) for advert in adverts):
            gains.append(_by_urgency(scenario, name, _unclamped(gain_of(name), width, largest)))
        if largest := max(advert.costs.get(name, 0.0) for advert in adverts):
            stretch = _stretch(width, largest)
            cost = Consider(cost_of(name), Minus(stretch), range=(0.0, width * stretch))
            costs.append(_by_urgency(scenario, name, cost))
    nothing = Consider(curve=Factor(0))
    if not gains:
        return Group(nothing, combine="sum")
    if costs:
        return Group(Group(*gains, *costs, combine="sum"), nothing, combine="max")
    return gains[0] if len(gains) == 1 else Group(*gains, combine="sum")


def _by_urgency(scenario: ScenarioDefinition, name: str, amount: Consider) -> Consideration:
    need = scenario.needs[name]
    scale = [] if need.urgency_scale == 1 else [Factor(need.urgency_scale)]
    return Group(need.urgency_of(name), *scale, amount)


def _unclamped(name: str, unit: float, largest: float) -> Consider:
    """Score `value / unit` for values up to `largest`."""
    if largest <= unit:
        return Consider(name, Linear())
    stretch = _stretch(unit, largest)
    return Consider(name, Times(stretch), range=(0.0, unit * stretch))


def _stretch(unit: float, largest: float) -> float:
    """Return how many units a range needs to hold `largest`. It is a power of two, so scaling is exact."""
    return 2.0 ** math.ceil(math.log2(min(max(largest / unit, 1.0), 2.0**64)))
