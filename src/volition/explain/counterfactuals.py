"""Ask of one decision which single inputs would make an action win under `best`."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterator
from itertools import islice

from volition.decide import reference, wording
from volition.decide.candidate import Candidate, place_of
from volition.decide.mind_state import FORCED
from volition.decide.situation import Place, Situation
from volition.decide.target_identity import NO_ROW
from volition.explain.contenders import Contest
from volition.explain.flips import Flip, flip_into
from volition.explain.input_overrides import (
    Lever,
    Moved,
    Probe,
    Slot,
    landmarks,
    lever_at,
    requires_on,
    slots_of,
)
from volition.explain.winning_intervals import winning_stretches

_TRIES = 8
"""How many stretches of one lever are put to the reference evaluator."""


class Counterfactuals:
    """`row` is that of the action's one target which will do, or None when any will."""

    def __init__(
        self, situation: Situation, action: str, row: int | None, examined: list[Candidate] | None = None
    ) -> None:
        self.action, self.row = action, row
        options = situation.options._replace(select="best")
        self.situation = situation = situation._replace(view=Probe(situation), options=options)
        self.examined = reference.examine(situation) if examined is None else list(map(copy.copy, examined))
        self.settled = list(map(copy.copy, self.examined))
        reference.settle(situation, self.settled)
        self.winner = next((each for each in self.settled if each.verdict == "chosen"), None)
        self.wins = self.winner is not None and self.wanted(place_of(self.winner))
        self.running = situation.locate(situation.state.action, situation.state.target)
        self.forced = self.running is not None and situation.state.manner == FORCED

    def wanted(self, place: Place) -> bool:
        return place[0] == self.action and self.row in (None, place[1])

    def edited(self, **changes: object) -> Counterfactuals:
        """The same question, with some fields of the action changed."""
        brain = self.situation.brain
        brain = brain.with_action(self.action, brain.actions[self.action].replace(**changes))
        situation = self.situation._replace(brain=brain)
        examined = [
            reference.examine(situation, [place_of(each)])[0] if each.action == self.action else each
            for each in self.examined
        ]
        return Counterfactuals(situation, self.action, self.row, examined)

    def flips(self) -> list[Flip]:
        """For each input that can turn the decision, the nearest way; the smallest change first."""
        if self.wins or self.forced or self.situation.options.expired():
            return []
        real = [each for each in self.examined if each.verdict != "no_targets"]
        if not any(self.wanted(place_of(each)) for each in real):
            return []
        order = {place_of(each): i for i, each in enumerate(real)}
        strongest = sorted(
            (each for each in real if not each.verdict),
            key=lambda each: (-each.rank, -(each.counted or 0.0), place_of(each) != self.running),
        )
        readers: dict[Slot, list[Place]] = {}
        for place in order:
            for slot in slots_of(self.situation, place):
                readers.setdefault(slot, []).append(place)

        found = []
        for lever in self._levers(readers):
            moving = {*order} if lever.params else {p for slot in lever.slots for p in readers.get(slot, ())}
            # Of those that stay as they are, only the best can win, and only the best rival can end a hold.
            still = [place_of(each) for each in strongest if place_of(each) not in moving]
            rivals = (place for place in still if self.running and place[0] != self.running[0])
            places = {*moving, *still[:1], *islice(rivals, 1), *filter(None, [self.running])}
            flip = self._nearest(lever, [real[i] for i in sorted(map(order.__getitem__, places))], moving)
            found += [flip] if flip is not None and _is_sensible(flip, self.action, self.situation) else []
        return sorted(found, key=lambda flip: math.inf if flip.share is None else flip.share)

    def _levers(self, readers: dict[Slot, list[Place]]) -> Iterator[Lever]:
        """Those that move the action or the winner. Between its own targets, a third may also end a hold."""
        brain, winner = self.situation.brain, self.winner and place_of(self.winner)
        any_may = self.running is not None and self.running[0] == self.action
        followed = {param.from_ for param in brain.params.values()}
        slots = [
            slot
            for slot, places in readers.items()
            if any_may or any(self.wanted(place) or place == winner for place in places)
        ]
        slots += [
            (name, None, NO_ROW)
            for name, declared in brain.inputs.items()
            if not declared.of and (declared.from_ or name) in followed
        ]
        seen: set[Slot] = set()
        for slot in slots:
            if slot not in seen:
                lever = lever_at(self.situation, slot)
                seen |= lever.slots
                yield lever

    def _nearest(self, lever: Lever, candidates: list[Candidate], moving: set[Place]) -> Flip | None:
        situation, (_, among, row), value = self.situation, lever.slot, lever.value
        marks = landmarks(situation, lever)
        whole = marks[0], marks[-1]
        entrants = Contest(situation, lever, whole).entrants(candidates, moving, self.wanted)
        stretches = winning_stretches(entrants, marks, lever.range[1] - lever.range[0])
        if math.isnan(value):
            stretches.sort(key=lambda each: each[0] - each[1])
        else:
            start = min(max(value, whole[0]), whole[1])
            stretches.sort(key=lambda each: max(each[0] - start, start - each[1]))
        target = None if among is None else situation.view.targets(among)[row]
        is_flag = lever.range == (0, 1) and not 0 < abs(value) != 1
        is_flag = is_flag and any(each.above is each.below is None for each in requires_on(situation, lever))
        for stretch in stretches[:_TRIES]:
            flip = flip_into(stretch, lever, whole, target, is_flag=is_flag)
            moved = situation._replace(view=Moved(situation, lever, flip.to))
            outcome = reference.settle(
                moved, reference.examine(moved, [place_of(each) for each in candidates])
            )
            if self.wanted((outcome.action or "", outcome.row)):
                return flip
        return None


def _is_sensible(flip: Flip, action: str, situation: Situation) -> bool:
    """In a scenario, it is no answer to wall off a rival, or to have an item serve another need."""
    if flip.input == wording.REACHABLE:
        return flip.targets == situation.brain.actions[action].targets and flip.direction == "up"
    return not (flip.input.startswith(wording.GAIN) and flip.value == 0)
