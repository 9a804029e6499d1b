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
from volition.explain.contenders import ContenderBuilder
from volition.explain.flips import Flip, flip_into
from volition.explain.input_overrides import (
    InputAddress,
    OverriddenView,
    TolerantView,
    VariedInput,
    addresses_of,
    breakpoints,
    requires_on,
    varied_at,
)
from volition.explain.winning_intervals import NEAREST, winning_intervals
from volition.model.inputs import BOOL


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

    def wanted(self, place: Place) -> bool:
        return place[0] == self.action and self.row in (None, place[1])

    def edited(self, **changes: object) -> Counterfactuals:
        """Return the same question, with some fields of the action changed."""
        brain = self.situation.brain
        brain = brain.with_action(self.action, brain.actions[self.action].replace(**changes))
        situation = self.situation._replace(brain=brain)
        examined = [
            reference.examine(situation, [place_of(each)])[0] if each.action == self.action else each
            for each in self.examined
        ]
        return Counterfactuals(situation, self.action, self.row, examined)

    def flips(self) -> list[Flip]:
        """Return for each input that can turn the decision, the nearest way; the smallest change first."""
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
        readers: dict[InputAddress, list[Place]] = {}
        for place in order:
            for address in addresses_of(self.situation, place):
                readers.setdefault(address, []).append(place)

        found = []
        for varied in self._varied_inputs(readers):
            moving = (
                {*order}
                if varied.params
                else {p for address in varied.addresses for p in readers.get(address, ())}
            )
            # Of those that stay as they are, only the best can win, and only the best rival can end a hold.
            still = [place_of(each) for each in strongest if place_of(each) not in moving]
            rivals = (place for place in still if self.running and place[0] != self.running[0])
            places = {*moving, *still[:1], *islice(rivals, 1), *filter(None, [self.running])}
            flip = self._nearest(varied, [real[i] for i in sorted(map(order.__getitem__, places))], moving)
            if flip is not None and _is_sensible(flip, self.action, self.situation):
                found.append(flip)
        return sorted(found, key=lambda flip: math.inf if flip.share is None else flip.share)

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
            for name, declared in brain.inputs.items()
            if not declared.of and (declared.from_ or name) in followed
        ]
        seen: set[InputAddress] = set()
        for address in addresses:
            if address not in seen:
                varied = varied_at(self.situation, address)
                seen |= varied.addresses
                yield varied

    def _nearest(self, varied: VariedInput, candidates: list[Candidate], moving: set[Place]) -> Flip | None:
        situation, (_, among, row), value = self.situation, varied.address, varied.value
        points = breakpoints(situation, varied)
        whole = points[0], points[-1]
        contenders = ContenderBuilder(situation, varied, whole).contenders(candidates, moving, self.wanted)
        intervals = winning_intervals(contenders, points, varied.range[1] - varied.range[0], value)
        is_bool = situation.brain.inputs[varied.address[0]].type == BOOL
        if is_bool:
            intervals = [(end, end) for end in (0.0, 1.0) if any(a <= end <= b for a, b in intervals)]
        if math.isnan(value):
            intervals.sort(key=lambda each: each[0] - each[1])
        else:
            start = min(max(value, whole[0]), whole[1])
            intervals.sort(key=lambda each: max(each[0] - start, start - each[1]))
        target = None if among is None else situation.view.targets(among)[row]
        is_flag = varied.range == (0, 1) and (math.isnan(value) or abs(value) in (0, 1))
        is_flag = is_flag and any(each.above is each.below is None for each in requires_on(situation, varied))
        for interval in intervals[:NEAREST]:
            flip = flip_into(interval, varied, whole, target, is_flag=is_flag or is_bool)
            moved = situation._replace(view=OverriddenView(situation, varied, flip.to))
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
