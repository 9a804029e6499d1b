"""Spare a large world the offers, and the decisions, that are sure to come to nothing.

An offer's score is its gains times its nearness times what the agent's brain makes of them now. The brain's
program tells the last, so the search for items can stop where none could pass the threshold or make the
`top` cut. An idle agent first tries one imagined offer an action, at least as good as any real one.
None of this changes a choice, and a test holds it to that.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Mapping
from typing import Any

from volition.compile.evaluation import Evaluation
from volition.compile.lowering import lower
from volition.compile.program import ActionProgram, SlotKind, slots_in
from volition.decide.backend_choice import evaluator_of
from volition.decide.evaluator import Evaluator
from volition.model.brain_definition import unbound_inputs
from volition.world.definition.adverts import LIKED, Advert, Target, gain_of, list_of
from volition.world.definition.scenario import Scenario, adverts_by_action, adverts_by_section
from volition.world.simulation.character import Character
from volition.world.simulation.market import PlacedItem, liking_of, target_for
from volition.world.simulation.surroundings import MARGIN, Prospects, Worth
from volition.world.simulation.world_state import WorldState

_UNDERSTOOD = (SlotKind.VALUE, SlotKind.X, SlotKind.PRESENT, SlotKind.PARAM, SlotKind.FAVOURED)
"""The slots that the pruner can fill for a free agent. A brain whose scores read any other is not pruned."""


def can_prune(scenario: Scenario) -> bool:
    """Return whether each score is proportional to an offer's worth, and rests on nothing unknown here."""
    brain = scenario.brain
    if not adverts_by_action(scenario) or unbound_inputs(brain):  # A designer's curve may bend a gain.
        return False
    if any(ad.costs or ad.may_close for each in adverts_by_action(scenario).values() for ad in each):
        return False
    if any(param.from_ for param in brain.params.values()):
        return False
    return all(map(_is_understood, lower(scenario.full_brain).actions.values()))


def _is_understood(action: ActionProgram) -> bool:
    """Return whether memory can only leave the action out, by way of `ready`, and never raise its score."""
    conditions = [each for each in action.start_conditions if each is not action.ready]
    slots = slots_in([action.raw_score, action.boost, *conditions])
    is_plain = all(slot.kind in _UNDERSTOOD for slot in slots) and all(
        isinstance(s, str) for s in action.sources
    )
    no_memory = {SlotKind.NOW: 0.0, SlotKind.TIMER: -math.inf}
    starts_ready = all(slot.kind in no_memory for slot in slots_in([action.ready])) and Evaluation(
        lambda slot: no_memory[slot.kind]
    )(action.ready)
    return is_plain and bool(starts_ready) and not action.lingers


class OfferPruner:
    def __init__(self, world: WorldState) -> None:
        self._world = world
        self._scenario = scenario = world.scenario
        actions, selection = self._evaluator.program.actions, self._evaluator.program.selection
        self._selection = selection
        self.places = 1 if selection.way == "best" else selection.top
        """How many candidates stay for the selection; None for all."""
        self._kinds = list(adverts_by_section(scenario)["items"].values())
        self._no_offers: dict[str, list[Target]] = {
            list_of(action): [] for action in adverts_by_action(scenario)
        }
        self._units = {
            (kind.action, need): {
                list_of(kind.action): [target_for(scenario, "unit", {need: gain}, free=True)]
            }
            for kind in self._kinds
            for need, gain in kind.gains.items()
        }
        self._likings = {
            list_of(action): [advert.liking for advert in adverts]
            for action, adverts in adverts_by_action(scenario).items()
            if any(advert.liking != 1 for advert in adverts)
        }
        # Actions that are sure to meet at the `top` cut share one bar to clear.
        ranked = any(action.top_rank for action in actions.values())
        self._bar_of = {
            name: name if ranked or not each.ready.equals(1.0) else "" for name, each in actions.items()
        }

    @property
    def _evaluator(self) -> Evaluator:
        """The brain keeps it. Generated code cannot be pickled, and a world can."""
        return evaluator_of(self._scenario.full_brain, frozenset())

    def _context(self, character: Character) -> dict[str, Any]:
        return self._world.inputs | character.needs._context()

    def will_choose_nothing(self, character: Character) -> bool:
        """Return whether the agent is sure to choose nothing."""
        if self._selection.fallback is not None:
            return False
        prospects = character.surroundings(self._world.market).prospects
        if prospects is None or not prospects.holds(self._world.time):
            prospects = self.search(character)
        if prospects.imagined is None:
            for key in ("chains", "socials"):
                for advert in adverts_by_section(self._scenario)[key].values():
                    prospects.allow_for(advert.action, advert.gains)
            offers = {
                list_of(a): [target_for(self._scenario, "imagined", w, free=True)]
                for a, w in prospects.best.items()
            }
            prospects.imagined = self._no_offers | offers
        context = self._context(character) | prospects.imagined
        for name, likings in self._likings.items():
            for target in context[name]:
                target[LIKED] = max(liking_of(each, character.mind_core.last_param) for each in likings)
        params = character.mind_core.param_values
        return not self._evaluator.best_fresh_score(context, params, self._selection.threshold)

    def search(self, character: Character) -> Prospects:
        """Go through the items from the most promising, until the rest of each kind cannot matter."""
        around, now, scenario = character.surroundings(self._world.market), self._world.time, self._scenario
        prospects = around.prospects = Prospects()
        streams = [iter(around.best_first(kind.name)) for kind in self._kinds]
        per_unit = list(self._scores_per_unit(character))
        heap: list[tuple[float, int, PlacedItem, Worth]] = []
        scores: dict[str, list[float]] = {}  # The best so far under each bar, lowest first.
        fresh = [0] * len(streams)

        def worth_of(kind: Advert, metres: float, worn: Mapping[str, float]) -> Worth:
            nearness = 1.0 / (1.0 + scenario.distance_penalty * metres)
            return {
                need: max(gain - worn.get(need, 0.0), 0.0) * nearness for need, gain in kind.gains.items()
            }

        def score_of(index: int, worth: Worth) -> float:
            return sum(per_unit[index][need] * amount for need, amount in worth.items())

        def next_of(index: int) -> None:
            if (placed := next(streams[index], None)) is not None:
                best_case = worth_of(self._kinds[index], around.straight_line(placed), {})
                heapq.heappush(heap, (-score_of(index, best_case), index, placed, best_case))

        for index in range(len(streams)):
            next_of(index)
        while heap:
            minus_ceiling, index, placed, best_case = heapq.heappop(heap)
            kind, places = self._kinds[index], self.places or math.inf
            best = scores.setdefault(self._bar_of[kind.action], [])
            bar = best[0] if len(best) >= places else 0.0
            # With no penalty the fresh items of a kind tie, and the earlier ones win.
            enough = not scenario.distance_penalty and fresh[index] >= places
            if enough or -minus_ceiling * MARGIN <= max(bar, self._selection.threshold):
                prospects.allow_for(kind.action, best_case)
                continue
            worn = placed._worn if placed._is_worn(now) else {}
            if worn or not placed.free:
                prospects.watched.append((placed, placed._changes))
                if not placed.users:
                    prospects.until = min(prospects.until, placed._recovers_at - 1e-6)
            if placed.free and (metres := around.path_length(placed)) < math.inf:
                worth = worth_of(kind, metres, worn)
                prospects.contenders.add(placed)
                prospects.allow_for(kind.action, worth)
                fresh[index] += not worn
                (heapq.heappushpop if len(best) >= places else heapq.heappush)(best, score_of(index, worth))
            next_of(index)
        return prospects

    def _scores_per_unit(self, character: Character) -> Iterator[dict[str, float]]:
        """Yield, for each kind of item, what the agent would now score for one unit of each need from it."""
        context = self._context(character) | self._no_offers
        params = character.mind_core.param_values
        per_unit = {}
        for (action, need), offer in self._units.items():
            gain = offer[list_of(action)][0][gain_of(need)]
            score = self._evaluator.best_fresh_score(context | offer, params, 0.0, among=(action,))
            per_unit[action, need] = score / gain
        for kind in self._kinds:
            liking = liking_of(kind.liking, character.mind_core.last_param)
            yield {need: liking * per_unit[kind.action, need] for need in kind.gains}
