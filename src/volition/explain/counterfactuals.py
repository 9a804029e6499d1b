"""Ask of one decision which single inputs, or what wait, would make an action win under `best`."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterator
from itertools import islice

from volition.decide import reference
from volition.decide.candidate import Candidate, place_of
from volition.decide.mind_state import FORCED
from volition.decide.situation import Place, Situation
from volition.decide.target_identity import NO_ROW
from volition.explain.contenders import ContenderBuilder
from volition.explain.flips import Flip, Wait, flip_into, flip_to_names, wait_into
from volition.explain.input_overrides import (
    InputAddress,
    OverriddenView,
    TolerantView,
    VariedInput,
    addresses_of,
    breakpoints,
    choices_of,
    is_used_as_flag,
    varied_at,
)
from volition.explain.varied_graph import VariedGraph
from volition.explain.winning_intervals import NEAREST, winning_intervals
from volition.formulas.bounds import Bounds
from volition.model.action_reads import why_timed
from volition.model.brain_definition import game_inputs
from volition.model.offer_inputs import GAIN, REACHABLE

_WAITS = (0.0, 1.0, 10.0, 100.0, 1e3, 1e4, 1e5, 1e6)
"""The seconds at which the search for a wait first cuts. It ends at the last."""


class Counterfactuals:
    """`row` is that of the action's one target which will do, or None when any will."""

    def __init__(
        self, situation: Situation, action: str, row: int | None, examined: list[Candidate] | None = None
    ) -> None:
        self.action, self.row = action, row
        options = situation.options._replace(select="best")
        self.situation = situation = situation._replace(view=TolerantView(situation), options=options)
        self.examined = reference.examine(situation) if examined is None else list(map(copy.copy, examined))
        self.settled = list(map(copy.copy, self.examined))
        reference.settle(situation, self.settled)
        self.winner = next((each for each in self.settled if each.verdict == "chosen"), None)
        self.wins = self.winner is not None and self.wanted(place_of(self.winner))
        self.running = situation.locate(situation.state.action, situation.state.target)
        self.forced = self.running is not None and situation.state.manner == FORCED
        self._real = [each for each in self.examined if each.verdict != "no_targets"]
        self._strongest = sorted(
            (each for each in self._real if not each.verdict),
            key=lambda each: (-each.rank, -(each.counted or 0.0), place_of(each) != self.running),
        )

    def wanted(self, place: Place) -> bool:
        return place[0] == self.action and self.row in (None, place[1])

    def edited(self, **changes: object) -> Counterfactuals:
        """Return the same question, with some fields of the action changed."""
        brain = self.situation.brain
        brain = brain.with_action(self.action, brain.actions[self.action].replace(**changes))
        situation = self.situation._replace(brain=brain)
        places = [place_of(each) for each in self._real if each.action == self.action]
        anew = dict(zip(places, reference.examine(situation, places), strict=True))
        examined = [anew.get(place_of(each), each) for each in self.examined]
        return Counterfactuals(situation, self.action, self.row, examined)

    def flips(self) -> list[Flip]:
        """Return for each input that can turn the decision, the nearest way; the smallest change first."""
        if not self._may_turn():
            return []
        places = [place_of(each) for each in self._real]
        readers: dict[InputAddress, list[Place]] = {}
        for place in places:
            for address in addresses_of(self.situation, place):
                readers.setdefault(address, []).append(place)

        found = []
        for varied in self._varied_inputs(readers):
            reading = {place for address in varied.addresses for place in readers.get(address, ())}
            flip = self._nearest(varied, {*places} if varied.params else reading)
            if flip is not None and _is_sensible(flip, self.action, self.situation):
                found.append(flip)
        return sorted(found, key=lambda flip: math.inf if flip.share is None else flip.share)

    def wait(self) -> Wait | None:
        """Return how much later the same decision would go to the action, if time alone can do it."""
        situation, now = self.situation, self.situation.now
        timed = {name for name in situation.brain.actions if why_timed(situation.brain, name)}
        if now is None or not timed or not self._may_turn():
            return None
        moving = {place_of(each) for each in self._real if each.action in timed}
        candidates = self._contending(moving)
        builder = ContenderBuilder(VariedGraph(situation, None, (_WAITS[0], _WAITS[-1])))
        intervals = winning_intervals(builder.contenders(candidates, moving, self.wanted), _WAITS, 1.0, 0.0)
        for interval in intervals[:NEAREST]:
            wait = wait_into(interval, _WAITS[-1])
            if self._wins_in(situation._replace(now=now + wait.seconds), candidates):
                return wait
        return None

    def _may_turn(self) -> bool:
        if self.wins or self.forced or self.situation.options.expired():
            return False
        return any(self.wanted(place_of(each)) for each in self._real)

    def _contending(self, moving: set[Place]) -> list[Candidate]:
        """Return the candidates that matter when only those in `moving` change, in declared order."""
        # Of those that stay as they are, only the best can win, and only the best rival can end a hold.
        still = [place_of(each) for each in self._strongest if place_of(each) not in moving]
        rivals = (place for place in still if self.running and place[0] != self.running[0])
        places = {*moving, *still[:1], *islice(rivals, 1), *filter(None, [self.running])}
        return [each for each in self._real if place_of(each) in places]

    def _wins_in(self, changed: Situation, candidates: list[Candidate]) -> bool:
        """Return whether the reference evaluator chooses the action from these candidates."""
        outcome = reference.settle(changed, reference.examine(changed, map(place_of, candidates)))
        return self.wanted((outcome.action or "", outcome.row))

    def _varied_inputs(self, readers: dict[InputAddress, list[Place]]) -> Iterator[VariedInput]:
        """Yield those that move the action or the winner.

        Between its own targets, a third may also end a hold.
        """
        brain, winner = self.situation.brain, self.winner and place_of(self.winner)
        any_may = self.running is not None and self.running[0] == self.action
        followed = {param.from_ for param in brain.params.values()}
        addresses = [
            address
            for address, places in readers.items()
            if any_may or any(self.wanted(place) or place == winner for place in places)
        ]
        addresses += [
            (name, None, NO_ROW)
            for name, declared in game_inputs(brain).items()
            if not declared.of and (declared.from_ or name) in followed
        ]
        seen: set[InputAddress] = set()
        for address in addresses:
            if address not in seen:
                varied = varied_at(self.situation, address)
                seen |= varied.addresses
                yield varied

    def _nearest(self, varied: VariedInput, moving: set[Place]) -> Flip | None:
        situation, (name, among, row) = self.situation, varied.address
        candidates = self._contending(moving)
        target = None if among is None else situation.view.targets(among)[row]

        def wins_at(value: float) -> bool:
            return self._wins_in(
                situation._replace(view=OverriddenView(situation, varied, value)), candidates
            )

        if (choices := choices_of(situation, varied)) is not None:
            if not (winning := [each for each in choices if each != varied.value and wins_at(each)]):
                return None
            if names := situation.brain.inputs[name].one_of:
                return flip_to_names(winning, names, varied, target)
            return flip_into((winning[0], winning[0]), varied, (0.0, 1.0), target, is_flag=True)

        points = breakpoints(situation, varied)
        whole = points[0], points[-1]
        builder = ContenderBuilder(VariedGraph(situation, varied, whole))
        contenders = builder.contenders(candidates, moving, self.wanted)
        intervals = winning_intervals(contenders, points, varied.range[1] - varied.range[0], varied.value)
        flips = (
            flip_into(interval, varied, whole, target, is_flag=is_used_as_flag(situation, varied))
            for interval in _nearest_first(intervals, varied.value, whole)[:NEAREST]
        )
        return next((flip for flip in flips if wins_at(flip.to)), None)


def _nearest_first(intervals: list[Bounds], value: float, whole: Bounds) -> list[Bounds]:
    """Return intervals by their distance from a value, or the widest first if that is missing."""
    if math.isnan(value):
        return sorted(intervals, key=lambda each: each[0] - each[1])
    start = min(max(value, whole[0]), whole[1])
    return sorted(intervals, key=lambda each: max(each[0] - start, start - each[1]))


def _is_sensible(flip: Flip, action: str, situation: Situation) -> bool:
    """In a scenario, it is no answer to wall off a rival, or to have an item serve another need."""
    if flip.input == REACHABLE:
        return flip.targets == situation.brain.actions[action].targets and flip.direction == "up"
    return not (flip.input.startswith(GAIN) and flip.value == 0)
