"""Search with CMA-ES when losses are noisy.

Each generation meets fresh seeds, the same for all its candidates, in two halves. Where the halves rank the
candidates differently, noise hides the differences, and the next generations get more calls. A new best must
beat the old one on seeds that neither has met.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from volition.tune.knobs import Knob
from volition.tune.objective import (
    CHOOSING,
    SAMPLING,
    SEARCHING,
    Fitness,
    FitnessTable,
    KnobValues,
    Trial,
    derived_seed,
)
from volition.tune.search.paired_trials import PairedTrials
from volition.tune.search.points import SearchPoint, Strategy, point_of, values_at

_SPREADS = (0.1, 0.25, 0.05, 0.4)
"""How widely each attempt starts."""
_NEARBY_SPREAD = 0.03
_RACE_EVERY = 8
"""Generations between races of the search's mean against the attempt's best."""
_PATIENCE = 4
"""An attempt ends after so many races with no clear gain."""
_LEAST_AGREEMENT, _MOST_AGREEMENT = 0.25, 0.7
"""The correlation between the two halves that the count of calls is steered to."""
_FEWEST_GENERATIONS, _GENERATIONS_PER_KNOB = 40, 4
"""A generation never grows so costly that the budget pays for fewer."""


@dataclass
class NoisySearch:
    knobs: Sequence[Knob]
    evaluate: FitnessTable
    seed: int
    budget: float
    most_fruitless: int
    """Once there is a gain, the search ends after so many attempts in a row that do not clearly beat it."""
    call_work: float
    """The work of one call, as far as it is known."""
    repeats: int
    """Calls for each half of a generation. It changes as the search goes."""
    on_best: Callable[[list[float]], object]

    def __post_init__(self) -> None:
        self.best = [knob.value for knob in self.knobs]
        self.spent, self.candidates = 0.0, 0
        affordable = self.budget / _FEWEST_GENERATIONS / (2 * self.call_work)
        self._population = max(round(min(6 + 7 * math.log(len(self.knobs)), affordable)), 8)
        self._generations = max(_FEWEST_GENERATIONS, _GENERATIONS_PER_KNOB * len(self.knobs))
        self._races = 0
        self._agreement = (_LEAST_AGREEMENT + _MOST_AGREEMENT) / 2

    def run(self, guesses: Sequence[KnobValues] = (), *, nearby: bool = False) -> None:
        """Search until the budget is spent, or attempts stop paying. `nearby` is as in `CmaSearch.run`."""
        origin = self.best
        for guess in guesses:
            self._offer(list(guess), self._paired_trials())
        if nearby or self.best != origin:
            self._attempt(-1, self.best, _NEARBY_SPREAD)
        fruitless = 0
        for attempt, spread in enumerate(cycle(_SPREADS)):
            if nearby or self.spent >= self.budget or fruitless >= self.most_fruitless:
                break
            has_gained = self._attempt(attempt, origin, spread)
            fruitless = 0 if has_gained or self.best == origin else fruitless + 1

    def _attempt(self, attempt: int, start: list[float], spread: float) -> bool:
        """Run CMA-ES until it stalls. Return whether it has clearly beaten the best before it."""
        seed = derived_seed(self.seed, SAMPLING, attempt)
        strategy = Strategy(self.knobs, point_of(self.knobs, start), spread, seed, self._population)
        leader, stalled, flat_generations, has_gained = start, 0, 0, False
        while self.spent < self.budget and stalled < _PATIENCE and flat_generations < 3:
            points = strategy.ask()
            losses = self._losses(points, derived_seed(self.seed, SEARCHING, attempt, strategy.generation))
            strategy.tell(losses + self._penalties(points, losses))
            is_flat = losses.min() == np.median(losses) == losses.max()
            flat_generations = flat_generations + 1 if is_flat else 0
            is_last = self.spent >= self.budget or flat_generations >= 3 or strategy.has_settled
            if strategy.generation % _RACE_EVERY == 0 or is_last:
                challenger, trials = values_at(self.knobs, strategy.mean), self._paired_trials()
                excess, error = trials.race(challenger, leader)
                stalled = 0 if excess < -error else stalled + 1
                if excess < 0:
                    leader = challenger
                    has_gained |= self._offer(challenger, trials)
                if is_last:
                    break
        return has_gained

    def _offer(self, challenger: list[float], trials: PairedTrials) -> bool:
        """Make it the best if it beats that. Return whether it did so clearly."""
        excess, error = trials.race(challenger, self.best)
        if excess < 0:
            self.best = challenger
            self.on_best(challenger)
        return excess < -2 * error

    def _paired_trials(self) -> PairedTrials:
        self._races += 1
        return PairedTrials(self._evaluate, derived_seed(self.seed, CHOOSING, self._races), self.repeats)

    def _losses(self, points: Sequence[SearchPoint], seed: int) -> SearchPoint:
        """Return the points' losses, and set the count of calls for the next generation."""
        trials = [Trial(derived_seed(seed, half), repeats=self.repeats) for half in range(2)]
        before = self.spent
        table = self._evaluate([values_at(self.knobs, point) for point in points], trials)
        self.candidates += len(points)
        halves = np.array([[fitness.loss for fitness in row] for row in table]).T
        if np.ptp(halves, axis=1).all():
            self._agreement += (float(np.corrcoef(halves)[0, 1]) - self._agreement) / 4
            most = self.repeats * self.budget / self._generations / (self.spent - before)
            wanted = self.repeats * (1.3 if self._agreement < _LEAST_AGREEMENT else 1.0)
            wanted = self.repeats // 1.3 if self._agreement > _MOST_AGREEMENT else math.ceil(wanted)
            self.repeats = max(int(min(wanted, most)), 1)
        losses: SearchPoint = halves.mean(axis=0)
        return losses

    def _penalties(self, points: Sequence[SearchPoint], losses: SearchPoint) -> SearchPoint:
        """Beyond a range nothing changes, so only this draws the search back."""
        inside = [point_of(self.knobs, values_at(self.knobs, point)) for point in points]
        penalties: SearchPoint = losses.std() * np.abs(np.subtract(points, inside)).sum(axis=1)
        return penalties

    def _evaluate(self, candidates: Sequence[KnobValues], trials: Sequence[Trial]) -> list[list[Fitness]]:
        table = self.evaluate(candidates, trials)
        self.spent += sum(fitness.work for row in table for fitness in row)
        return table
