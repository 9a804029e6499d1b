"""Spare a large world the offers, and the decisions, that are sure to come to nothing.

An offer's score is its gains times its nearness times what the agent's brain makes of them now. A second,
memoryless mind tells the last, so the search for items can stop where none could pass the threshold or make
the `top` cut. An idle agent first tries one imagined offer an action, at least as good as any real one.
None of this changes a choice, and a test holds it to that.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Mapping
from typing import Any

from volition.mind.brain_and_mind import core_of
from volition.model.brain_definition import unbound_inputs
from volition.model.inputs import Param
from volition.model.name_checks import functions_in
from volition.world.definition.adverts import LIKED, Advert, Target, gain_of, list_of
from volition.world.definition.scenario import Scenario, adverts_by_action, adverts_by_section
from volition.world.simulation.character import Character
from volition.world.simulation.market import PlacedItem, liking_of, target_for
from volition.world.simulation.surroundings import MARGIN, Prospects, Worth
from volition.world.simulation.world_state import WorldState


def is_foreseeable(scenario: Scenario) -> bool:
    """Whether a score is sure to grow evenly with an offer's worth, and to rest on nothing unseen."""
    brain = scenario.brain
    lingers = any(action.linger for action in brain.actions.values())
    follows_context = any(param.from_ for param in brain.params.values())
    calls = any(functions_in(scenario.full_brain.actions))
    return bool(adverts_by_action(scenario)) and not (
        unbound_inputs(brain) or lingers or follows_context or calls
    )


class OfferPruner:
    def __init__(self, stage: WorldState) -> None:
        self._stage, self._scenario = stage, stage.scenario
        scenario, brain = stage.scenario, stage.scenario.full_brain
        self.places = 1 if brain.select == "best" else brain.top
        """How many candidates stay for the selection; None for all."""
        self._paths = {name: f"$param.{name}" for name in brain.params}
        # One mind serves every agent, since it reads their params from the context.
        params = {
            name: Param(each.value, each.range, from_=self._paths[name])
            for name, each in brain.params.items()
        }
        actions = {
            name: each.replace(cooldown=0, hold=0, inertia=0, rank=0) for name, each in brain.actions.items()
        }
        self._mind = brain.replace(
            select="best", threshold=0, fallback=None, params=params, actions=actions
        ).mind()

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
        ranked = any(action.rank for action in brain.actions.values())
        self._contest = {
            name: name if ranked or each.cooldown else "" for name, each in brain.actions.items()
        }

    def _context(self, character: Character) -> dict[str, Any]:
        context: dict[str, Any] = self._stage.inputs | character.needs._context()
        for name, path in self._paths.items():
            context[path] = core_of(character.mind).last_param(name)
        return context

    def _best_score(self, context: Mapping[str, Any], among: tuple[str] | None = None) -> float:
        score = self._mind.decide(context, among=among).score
        self._mind.finish()
        return score

    def is_vain(self, character: Character) -> bool:
        """Whether the agent is sure to choose nothing."""
        if self._scenario.brain.fallback is not None:
            return False
        prospects = character.surroundings(self._stage.market).prospects
        if prospects is None or not prospects.holds(self._stage.time):
            prospects = self.search(character)
        if prospects.imagined is None:
            for key in ("chains", "socials"):
                for advert in adverts_by_section(self._scenario)[key].values():
                    prospects.allow_for(advert.action, advert.gains)
            offers = {
                list_of(a): [target_for(self._scenario, "hope", w, free=True)]
                for a, w in prospects.best.items()
            }
            prospects.imagined = self._no_offers | offers
        context = self._context(character) | prospects.imagined
        for name, likings in self._likings.items():
            for target in context[name]:
                target[LIKED] = max(liking_of(each, core_of(character.mind).last_param) for each in likings)
        return self._best_score(context) <= self._scenario.brain.threshold

    def search(self, character: Character) -> Prospects:
        """Go through the items from the most promising, until the rest of each kind cannot matter."""
        around, now, scenario = character.surroundings(self._stage.market), self._stage.time, self._scenario
        prospects = around.prospects = Prospects()
        streams = [iter(around.best_first(kind.name)) for kind in self._kinds]
        wishes = list(self._wishes(character))
        heap: list[tuple[float, int, PlacedItem, Worth]] = []
        scores: dict[str, list[float]] = {}  # The best so far in each contest, lowest first.
        fresh = [0] * len(streams)

        def worth_of(kind: Advert, metres: float, worn: Mapping[str, float]) -> Worth:
            nearness = 1.0 / (1.0 + scenario.distance_penalty * metres)
            return {
                need: max(gain - worn.get(need, 0.0), 0.0) * nearness for need, gain in kind.gains.items()
            }

        def score_of(index: int, worth: Worth) -> float:
            return sum(wishes[index][need] * amount for need, amount in worth.items())

        def next_of(index: int) -> None:
            if (placed := next(streams[index], None)) is not None:
                hoped = worth_of(self._kinds[index], around.beeline(placed), {})
                heapq.heappush(heap, (-score_of(index, hoped), index, placed, hoped))

        for index in range(len(streams)):
            next_of(index)
        while heap:
            promise, index, placed, hoped = heapq.heappop(heap)
            kind, places = self._kinds[index], self.places or math.inf
            best = scores.setdefault(self._contest[kind.action], [])
            bar = best[0] if len(best) >= places else 0.0
            # With no penalty the fresh items of a kind tie, and the earlier ones win.
            enough = not scenario.distance_penalty and fresh[index] >= places
            if enough or -promise * MARGIN <= max(bar, scenario.brain.threshold):
                prospects.allow_for(kind.action, hoped)
                continue
            worn = placed._worn if placed._is_worn(now) else {}
            if worn or not placed.free:
                prospects.watched.append((placed, placed._changes))
                if not placed.users:
                    prospects.until = min(prospects.until, placed._recovers_at - 1e-6)
            if placed.free and (metres := around.way(placed)) < math.inf:
                worth = worth_of(kind, metres, worn)
                prospects.contenders.add(placed)
                prospects.allow_for(kind.action, worth)
                fresh[index] += not worn
                (heapq.heappushpop if len(best) >= places else heapq.heappush)(best, score_of(index, worth))
            next_of(index)
        return prospects

    def _wishes(self, character: Character) -> Iterator[dict[str, float]]:
        """For each kind of item: what the agent would now score for one unit of each need from it."""
        context, per_unit = self._context(character) | self._no_offers, {}
        for (action, need), offer in self._units.items():
            gain = offer[list_of(action)][0][gain_of(need)]
            per_unit[action, need] = self._best_score(context | offer, (action,)) / gain
        for kind in self._kinds:
            liking = liking_of(kind.liking, core_of(character.mind).last_param)
            yield {need: liking * per_unit[kind.action, need] for need in kind.gains}
