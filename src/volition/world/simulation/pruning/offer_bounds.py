"""The most and the least that an offer can count for, to one free agent, before all is known of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from volition.compile.lowering import lower
from volition.compile.program import Program
from volition.formulas.parameters import Number
from volition.model.offer_inputs import LIKED, TAKES, TRIP
from volition.world.definition.adverts import OFFERS, Advert, Target, cost_of, gain_of, list_of
from volition.world.definition.forecast import reach_from_centre, walk_seconds
from volition.world.definition.offer_targets import liking_of, seen_from
from volition.world.definition.scenario import Scenario, adverts_by_action, adverts_by_section
from volition.world.simulation.character import Character
from volition.world.simulation.needs import Needs
from volition.world.simulation.pruning.agent_variables import AgentVariables, VariableReader, offer_ranges
from volition.world.simulation.pruning.score_bounds import HUGE, Bound, Irregular, RankAndScore, bound_of

_LEAST_SPEED = 1e-9
"""A slower agent's `$trip` could be over `HUGE`."""


class OfferKind(NamedTuple):
    """An advert, with the ends of each input over all its offers, whatever their distance."""

    advert: Advert
    low: Target
    high: Target
    reach: float
    """The most metres of the way to one that are not walked."""


def can_bound(scenario: Scenario) -> bool:
    """Return whether leaving offers out can be proved harmless. A Python function or a path may read any."""
    brain, program = scenario.full_brain, lower(scenario.full_brain)
    paths = [each.from_ or "" for each in program.inputs.values()]
    paths += [each.from_ or "" for each in brain.params.values()]
    sources = [source for action in program.actions.values() for source in action.sources]
    sees_more = any(path.startswith(OFFERS) for path in paths) or any(map(program.is_on_demand, sources))
    adverts = [advert for each in adverts_by_action(scenario).values() for advert in each]
    amounts = [number for each in adverts for number in (*each.gains.values(), *each.costs.values())]
    levels = [abs(end) for need in scenario.needs.values() for end in need.range]
    numbers = [*amounts, *levels, *(each.takes for each in adverts)]
    return bool(adverts) and not sees_more and max(numbers) <= HUGE


def _lists_read_whole(program: Program) -> set[str]:
    """Return the lists from which nothing may be left out: an aggregate, or another action, reads them."""
    borrowed = {each.targets for name, each in program.actions.items() if each.targets != list_of(name)}
    return {fold.targets for fold in program.folds.values()} | {name for name in borrowed if name}


def _kind_of(scenario: Scenario, section: str, advert: Advert) -> OfferKind:
    ranges = offer_ranges(scenario) | {TAKES: (advert.takes, advert.takes), LIKED: (1.0, 1.0)}
    for need in scenario.needs:
        gain, cost = advert.gains.get(need, 0.0), advert.costs.get(need, 0.0)
        ranges[gain_of(need)] = (0.0 if section == "items" else gain, gain)  # Items wear.
        ranges[cost_of(need)] = (cost, cost)
    read = {name: ends for name, ends in ranges.items() if name in scenario.full_brain.inputs}
    low, high = ({name: ends[side] for name, ends in read.items()} for side in (0, 1))
    if section == "items":
        return OfferKind(advert, low, high, reach_from_centre(scenario, scenario.items[advert.name]))
    return OfferKind(advert, low, high, scenario.socials[advert.name].reach if section == "socials" else HUGE)


def _hulls(kinds: Iterable[OfferKind]) -> list[tuple[OfferKind, list[str]]]:
    """Return a kind that spans several of one action and one liking, with their names, for each such set."""
    alike: dict[tuple[str, Number], list[OfferKind]] = {}
    for kind in kinds:
        alike.setdefault((kind.advert.action, kind.advert.liking), []).append(kind)
    hulls = []
    for first, *others in (each for each in alike.values() if len(each) > 1):
        low = {key: min(end, *(each.low[key] for each in others)) for key, end in first.low.items()}
        high = {key: max(end, *(each.high[key] for each in others)) for key, end in first.high.items()}
        names = [each.advert.name for each in (first, *others)]
        hulls.append((OfferKind(first.advert, low, high, HUGE), names))
    return hulls


class ScenarioBounds:
    """What all agents share: the kinds of offer, and each action's bounds, compiled on first use."""

    def __init__(self, scenario: Scenario, own_context: Callable[[Needs], dict[str, Any]]) -> None:
        self.scenario, self._own_context = scenario, own_context
        self.program: Program = lower(scenario.full_brain)
        self.reader = VariableReader(scenario, self.program, own_context)
        self.kinds = {
            section: {name: _kind_of(scenario, section, advert) for name, advert in adverts.items()}
            for section, adverts in adverts_by_section(scenario).items()
        }
        self.item_hulls = _hulls(self.kinds["items"].values())
        self.whole_lists = _lists_read_whole(self.program)
        self.stranger = (0.0, *(cell.initial for cell in self.program.target_cells))
        """What a mind recalls of a target that it neither remembers nor lingers on."""
        self._compiled: dict[tuple[bool, Irregular], _CompiledBounds] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """A program and generated code cannot be pickled, and a world can."""
        return ScenarioBounds, (self.scenario, self._own_context)

    def compiled(self, irregular: Irregular, *, is_upper: bool) -> Mapping[str, Bound]:
        if (is_upper, irregular) not in self._compiled:
            self._compiled[is_upper, irregular] = _CompiledBounds(self, irregular, is_upper)
        return self._compiled[is_upper, irregular]

    def variables_of(self, character: Character, now: float) -> AgentVariables | None:
        """Return what an agent's scores rest on. It is None unless its mind is free and can be bounded."""
        state = character.mind_core.state
        if state.action is not None or state.now > now or character.state.speed < _LEAST_SPEED:
            return None
        return self.reader.read(character, now)

    def for_agent(self, character: Character, now: float) -> AgentBounds | None:
        """Return bounds at the agent's present values, or None if there can be none."""
        variables = self.variables_of(character, now)
        return None if variables is None else AgentBounds(self, character, variables, now)


class _CompiledBounds(dict[str, Bound]):
    def __init__(self, shared: ScenarioBounds, irregular: Irregular, is_upper: bool) -> None:
        self._actions, self._layout = shared.program.actions, shared.reader.layout
        self._irregular, self._is_upper = irregular, is_upper

    def __missing__(self, action: str) -> Bound:
        bound = bound_of(self._actions[action], self._layout, self._irregular, is_upper=self._is_upper)
        self[action] = bound
        return bound


class AgentBounds:
    """Bounds for one agent, while each of its variables lies between its `lows` and its `highs`.

    `id` names a target. Without one, a bound holds for every target that is not among `familiar`.
    """

    def __init__(
        self, shared: ScenarioBounds, character: Character, variables: AgentVariables, now: float
    ) -> None:
        self.shared, self.character, self._core = shared, character, character.mind_core
        self.lows = self.highs = variables.values
        self.now = now
        self._params = variables.params
        self._upper = shared.compiled(variables.irregular, is_upper=True)
        self._lower = shared.compiled(variables.irregular, is_upper=False)
        state = self._core.state
        self.familiar = {each.id for each in state.memory.targets.values() if isinstance(each.id, str)}
        """The ids of the targets that the mind remembers, or lingers on."""
        if state.lingering is not None and (key := state.lingering[1]) and isinstance(key.id, str):
            self.familiar.add(key.id)

    def of_action(self, action: str) -> RankAndScore:
        """Return the most for an action that nothing advertises."""
        lingering = self._core.state.lingering
        recalled = (float(lingering is not None and lingering[0] == action),)
        return self._upper[action](self.lows, self.highs, self._params, None, None, recalled)

    def of_kind(
        self, kind: OfferKind, metres: float, id: str | None = None, gains: Target | None = None
    ) -> RankAndScore:
        """Return the most for an offer at `metres` or further. `gains` are its target's, if it is worn."""
        advert, low, high, reach = kind
        liking = 1.0
        if advert.liking != 1.0:
            liking = liking_of(advert.liking, self._core.last_param)
            low = low | {LIKED: liking}
        if TRIP in low:
            low = low | {TRIP: walk_seconds(metres, reach, self.character.state.speed)}
        high = seen_from(self.shared.scenario, high | gains if gains else high, metres, liking)
        recalled = self._recalled(advert.action, id) if id in self.familiar else self.shared.stranger
        return self._upper[advert.action](self.lows, self.highs, self._params, low, high, recalled)

    def hopeless_kinds(self) -> set[str]:
        """Return some kinds of item of which none can pass the threshold. It costs one bound an action."""
        threshold, names = self.shared.program.selection.threshold, set[str]()
        for hull, kinds in () if self.familiar else self.shared.item_hulls:
            if self.of_kind(hull, 0.0)[1] <= threshold:
                names.update(kinds)
        return names

    def least_of(self, action: str, target: Target) -> RankAndScore:
        """Return the least for an offer that can be reached, and is free, open and in stock."""
        id = target["id"]
        recalled = self._recalled(action, id) if id in self.familiar else self.shared.stranger
        return self._lower[action](self.lows, self.highs, self._params, target, target, recalled)

    def _recalled(self, action: str, id: str | None) -> Sequence[float]:
        state = self._core.state
        lingers_on, key = state.lingering or (None, None)
        is_favoured = lingers_on == action and key is not None and key.matches(id)
        cells = self.shared.program.target_cells
        return float(is_favoured), *(state.recall(cell, cell.initial, id) for cell in cells)
