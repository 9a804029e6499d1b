"""Find the actions, and the offers of an action, that have no first win.

Until its first win, an action has left nothing in the memory. So all actions are first taken never to have
run, and each that may win all the same is taken off that list, until none is. The rest cannot start one
another.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from volition.check.prover.any_state import AnyState
from volition.check.prover.brain_graph import BrainGraph
from volition.check.prover.hill_climbing import climb_to_wins
from volition.check.prover.samples import scatter, seeded_generator
from volition.check.prover.variables import Box, Variable
from volition.check.prover.win_search import Defeat, WinSearch
from volition.model.offer_inputs import FREE, LIKED, NEARNESS, OPEN, REACHABLE, STOCKED, TAKES
from volition.world.definition.adverts import Advert, cost_of, gain_of
from volition.world.definition.offers import LIKING
from volition.world.definition.scenario import Scenario, adverts_by_action

_SAMPLES, _OFFER_SAMPLES = 8192, 256
_WORK, _WORK_IN_ALL, _LEAST_WORK = 600_000, 3_000_000, 20_000
"""In nodes evaluated: for one action, for all that sampling leaves, and the least that each of those gets."""

_MOST_ROUNDS = 8
"""After so many, each action that is left is judged while all others may have run."""


class Entrant(NamedTuple):
    action: str
    offer: str | None = None


@dataclass
class Defeats:
    """An entrant that is in neither table may win."""

    lost: dict[Entrant, Defeat] = field(default_factory=dict)
    unknown: list[Entrant] = field(default_factory=list)
    """Those with no win found and no proof."""


def find_defeats(
    graph: BrainGraph[AnyState], scenario: Scenario | None, started_by_game: Collection[str], seed: int
) -> Defeats:
    """Search for each entrant's first win. The actions in `started_by_game` may have run without one."""
    search, variables = _Search(graph, scenario, seed), graph.variables
    left, never_run = list(search.offer_ranges), set(graph.actions).difference(started_by_game)
    for rounds_left in reversed(range(_MOST_ROUNDS)):
        assumed = variables.never_ran(never_run if rounds_left else ())
        searches = search.without_sampled_win(left, assumed)
        never_run -= {each.action for each in left if each not in searches}
        left = list(searches)
        if rounds_left and assumed != variables.never_ran(never_run):
            continue
        found = _prove(searches)
        never_run -= {each.action for each in left if each not in found.lost or not found.lost[each].proved}
        left = [*found.lost, *found.unknown]
        if assumed == variables.never_ran(never_run):
            break
    if assumed:
        _note_awaited(graph, search, found, never_run)
    found.unknown += [Entrant(name) for name in graph.program.actions if name not in graph.actions]
    return found


class _Search:
    def __init__(self, graph: BrainGraph[AnyState], scenario: Scenario | None, seed: int) -> None:
        self._graph = graph
        self._rng = seeded_generator(seed)
        self.offer_ranges: dict[Entrant, Box] = {}
        for name in graph.actions:
            if scenario is not None and (adverts := adverts_by_action(scenario).get(name)):
                for advert in adverts:
                    self.offer_ranges[Entrant(name, advert.name)] = _ranges_of(graph, scenario, advert)
            else:
                self.offer_ranges[Entrant(name)] = {}

    def without_sampled_win(self, entrants: Iterable[Entrant], assumed: Box) -> dict[Entrant, WinSearch]:
        """Return the search of each entrant for which sampling and climbing find no win within `assumed`."""
        graph, variables = self._graph, self._graph.variables
        usual = variables.usual | assumed
        shared = scatter(usual, variables.discrete, _SAMPLES, self._rng)
        searches = {}
        for entrant in entrants:
            samples, narrowed = shared, self.offer_ranges[entrant]
            if entrant.offer is not None:
                samples = scatter(usual | narrowed, variables.discrete, _OFFER_SAMPLES, self._rng)
            search = WinSearch(graph, graph.actions[entrant.action], assumed | narrowed)
            if not search.wins_among(samples):
                search.start_against_commonest_rivals(samples)
                searches[entrant] = search
        without_offers = [search for entrant, search in searches.items() if entrant.offer is None]
        won = climb_to_wins(usual, variables.discrete, without_offers, shared, self._rng)
        return {entrant: search for entrant, search in searches.items() if search not in won}


def _prove(searches: dict[Entrant, WinSearch]) -> Defeats:
    work = max(min(_WORK, _WORK_IN_ALL // max(len(searches), 1)), _LEAST_WORK)
    found = Defeats()
    for entrant, search in searches.items():
        if defeat := search.defeat(work):
            found.lost[entrant] = defeat
        elif not search.has_won:
            found.unknown.append(entrant)
    return found


def _note_awaited(
    graph: BrainGraph[AnyState], search: _Search, found: Defeats, never_run: Collection[str]
) -> None:
    """Fill in `awaited` of each defeat that holds only because other actions never run."""

    def read_by(names: Sequence[str]) -> list[str]:
        meant = {each for name in names for each in graph.actions_recalled_by(name)}
        return [name for name in graph.actions if name in meant and name in never_run]

    awaited = {
        entrant: [name for name in read_by([entrant.action, *defeat.rivals]) if name != entrant.action]
        for entrant, defeat in found.lost.items()
    }
    if doubtful := [entrant for entrant, names in awaited.items() if names]:
        alone = _prove(search.without_sampled_win(doubtful, {})).lost
        for entrant in doubtful:
            if entrant in alone and alone[entrant].proved:
                found.lost[entrant] = alone[entrant]
            else:
                found.lost[entrant].awaited = awaited[entrant]


def _ranges_of(graph: BrainGraph[AnyState], scenario: Scenario, advert: Advert) -> Box:
    """Return the ranges of the inputs that describe an offer, while it can be reached and used."""
    item = scenario.items.get(advert.name)
    low, high = (min(max(end, 0.0), LIKING.legal[1]) for end in graph.variables.number(advert.liking).bounds)
    ranges = dict.fromkeys((FREE, REACHABLE, OPEN, STOCKED), (1.0, 1.0))
    ranges |= {LIKED: (low, high), TAKES: (advert.takes, advert.takes)}
    ranges[NEARNESS] = (0.0 if scenario.distance_penalty else 1.0, 1.0)
    for need in scenario.needs:
        gain = advert.gains.get(need, 0.0)
        ranges[gain_of(need)] = (0.0 if item and item.wear else gain, gain)
        cost = advert.costs.get(need, 0.0)
        ranges[cost_of(need)] = (cost, cost)
    return {Variable("input", name): each for name, each in ranges.items() if name in graph.brain.inputs}
