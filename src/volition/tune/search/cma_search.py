"""Search with CMA-ES, and keep the best of thorough trials. It suits losses with little noise.

The search rests on its seed and on the fitnesses that it is given, and on nothing else: no clock, and no
count of workers.
"""

from __future__ import annotations

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from volition.tune.knobs import Knob
from volition.tune.objective import (
    SAMPLING,
    SEARCHING,
    Fitness,
    FitnessTable,
    KnobValues,
    Trial,
    combined_fitness,
    derived_seed,
    thorough_trials,
)
from volition.tune.search.points import SearchPoint, Strategy, point_of, values_at

_ATTEMPTS = ((0.1, False), (0.3, False), (0.1, True), (0.05, False), (0.5, False), (0.25, True))
"""How widely each attempt starts, and whether from the curves' defaults, for numbers that are far gone."""
_GUESS_SPREAD = 0.005
"""How widely the search starts around a guess."""
_PATIENCE = 8
"""An attempt ends after so many thorough trials with no gain."""


@dataclass
class CmaSearch:
    """`budget` and `work`, that of one candidate, are in estimated seconds, as `Fitness.work` is."""

    knobs: Sequence[Knob]
    evaluate: FitnessTable
    seed: int
    budget: float
    work: float
    move_cost: float | None
    """The loss for moving a knob across its range. If None, it is set from the first losses."""
    change_cost: float
    """To move a knob at all costs so many times `move_cost`."""
    on_best: Callable[[list[float]], object]
    """It is given each best so far."""
    to_beat: Sequence[KnobValues] = ()
    """The best of these is kept unless a better one is found. Unlike a guess, it starts no attempt."""

    def __post_init__(self) -> None:
        self._low = np.array([(k.low - k.value) / (k.high - k.low) for k in self.knobs])
        self._population = min(max(2 * round(math.sqrt(self.budget / self.work) / 4), 8), 48)
        self._thorough = thorough_trials(self.seed)
        self._best: SearchPoint = np.zeros(len(self.knobs))
        self._best_fitness = Fitness(math.inf, 0.0, False)
        self.spent, self.candidates = 0.0, 0

    @property
    def best(self) -> list[float]:
        return values_at(self.knobs, self._best)

    def run(self, guesses: Sequence[KnobValues] = (), *, nearby: bool = False) -> None:
        """Search until the goals are met or the budget is spent. The first attempt starts at a good guess.

        With `nearby`, the knobs' own values are a good guess, and there is no other attempt.
        """
        origin = self._best
        usual = point_of(self.knobs, [knob.usual for knob in self.knobs])
        self._keep_best([origin, *(point_of(self.knobs, each) for each in (*guesses, *self.to_beat))])
        if (guesses and self._best.any()) or nearby:
            self._attempt(-1, self._best, _GUESS_SPREAD)
        for attempt, (spread, from_defaults) in enumerate(cycle(_ATTEMPTS)):
            if self._is_over() or nearby:
                break
            self._attempt(attempt, usual if from_defaults else origin, spread)

    def _is_over(self) -> bool:
        return self._best_fitness.met or self.spent >= self.budget

    def _attempt(self, attempt: int, start: SearchPoint, spread: float) -> None:
        strategy = Strategy(
            self.knobs, start, spread, derived_seed(self.seed, SAMPLING, attempt), self._population
        )
        best_loss = math.inf
        stalled = flat_generations = 0
        next_thorough = self.spent
        rough_until = self.spent + (self.budget - self.spent) / 4
        while not self._is_over():
            points = strategy.ask()
            rough = self.spent < rough_until
            trial = Trial(derived_seed(self.seed, SEARCHING, attempt, strategy.generation), None, rough)
            fitnesses = self._fitnesses(points, [trial])
            self.candidates += len(points)
            if self.move_cost is None and (scale := statistics.pstdev(each.loss for each in fitnesses)):
                self.move_cost = scale / 200
            # Beyond a range nothing changes, so only the cost of the move draws the search back.
            losses = [
                fitness.loss + self._cost(point) for fitness, point in zip(fitnesses, points, strict=True)
            ]
            strategy.tell(losses)

            is_flat = len({fitness.loss for fitness in fitnesses}) == 1
            flat_generations = flat_generations + 1 if is_flat else 0
            # Where it is flat, nothing within reach makes any difference, or nothing is left to gain.
            settled = strategy.has_settled or flat_generations >= 2
            if settled or self._is_over() or (self.spent >= next_thorough and strategy.generation % 2 == 0):
                before = self.spent
                loss = self._keep_best([strategy.mean, points[int(np.argmin(losses))]])
                next_thorough = self.spent + max(6 * (self.spent - before), self.budget / 100)
                stalled += 1
                if loss < best_loss - (self.move_cost or 0.0):
                    best_loss, stalled = loss, 0
                if settled or stalled >= _PATIENCE:
                    return

    def _keep_best(self, points: Sequence[SearchPoint]) -> float:
        """Try these thoroughly, keep the best if it is the best so far, and return its loss."""
        inside = [np.clip(point, self._low, self._low + 1) for point in points]
        evaluated = zip(inside, self._fitnesses(inside, self._thorough), strict=True)
        point, fitness = min(evaluated, key=lambda each: self._sort_key(*each))
        if self._sort_key(point, fitness) < self._sort_key(self._best, self._best_fitness):
            self._best, self._best_fitness = point, fitness
            self.on_best(self.best)
        return self._sort_key(point, fitness)[1]

    def _sort_key(self, point: SearchPoint, fitness: Fitness) -> tuple[bool, float]:
        changes = (self.move_cost or 0.0) * self.change_cost * len(self._moved(point))
        return not fitness.met, fitness.loss + self._cost(point) + changes

    def _moved(self, point: SearchPoint) -> list[int]:
        """Return the positions of the knobs whose rounded values differ from the written ones."""
        return [i for i, value in enumerate(values_at(self.knobs, point)) if value != self.knobs[i].value]

    def _cost(self, point: SearchPoint) -> float:
        return (self.move_cost or 0.0) * float(np.abs(point).sum())

    def _fitnesses(self, points: Sequence[SearchPoint], trials: Sequence[Trial]) -> list[Fitness]:
        table = self.evaluate([values_at(self.knobs, point) for point in points], trials)
        fitnesses = [combined_fitness(row, 1 / len(row)) for row in table]
        self.spent += sum(fitness.work for fitness in fitnesses)
        return fitnesses
