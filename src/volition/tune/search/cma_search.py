"""Search with CMA-ES, keep the best of thorough trials, and then take back the changes that do not pay.

A point says how far each knob has moved, as a share of its range. The search rests on its seed and
on the fitnesses that it is given, and on nothing else: no clock, and no count of workers.
"""

from __future__ import annotations

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
from cmaes import CMA, SepCMA
from numpy.typing import NDArray

from volition.tune.knobs import Knob
from volition.tune.objective import (
    CHOOSING,
    PARTS,
    SAMPLING,
    SEARCHING,
    Fitness,
    KnobValues,
    Trial,
    derived_seed,
)

SearchPoint = NDArray[np.float64]
FitnessFunction = Callable[[Sequence[KnobValues], Sequence[Trial]], list[Fitness]]
"""Returns each candidate's fitness over some trials."""

_ATTEMPTS = ((0.1, False), (0.3, False), (0.1, True), (0.05, False), (0.5, False), (0.25, True))
"""How widely each attempt starts, and whether from the curves' defaults, for numbers that are far gone."""
_GUESS_SPREAD = 0.005
"""How widely the search starts around a guess."""
_UNDO_SHARE = 0.12
"""The share of the work that is kept for taking changes back."""
_PATIENCE = 8
"""An attempt ends after so many thorough trials with no gain."""
_FULL_COVARIANCE = 150
"""With more knobs than this, CMA-ES learns a spread for each, and nothing of how they go together."""


@dataclass
class CmaSearch:
    """`budget` and `work`, that of one candidate, are in estimated seconds, as `Fitness.work` is."""

    knobs: Sequence[Knob]
    evaluate: FitnessFunction
    seed: int
    budget: float
    work: float
    move_cost: float | None
    """The loss for moving a knob across its range. If None, it is set from the first losses."""
    change_cost: float
    """To move a knob at all costs so many times `move_cost`."""

    def __post_init__(self) -> None:
        self._low = np.array([(k.low - k.value) / (k.high - k.low) for k in self.knobs])
        self._population = min(max(2 * round(math.sqrt(self.budget / self.work) / 4), 8), 48)
        self._thorough = [Trial(derived_seed(self.seed, CHOOSING), part) for part in range(PARTS)]
        self._best: SearchPoint = np.zeros(len(self.knobs))
        self._best_fitness = Fitness(math.inf, 0.0, False)
        self.spent, self.candidates = 0.0, 0

    @property
    def best(self) -> list[float]:
        return self._values(self._best)

    @property
    def done(self) -> float:
        return min(self.spent / self.budget, 1.0)

    def run(self, guesses: Sequence[KnobValues] = ()) -> None:
        """Search until the goals are met or the budget is spent. The first attempt starts at a good guess."""
        origin = self._best
        usual = self._point([knob.usual for knob in self.knobs])
        self._keep_best([origin, *map(self._point, guesses)])
        if self._best.any():
            self._attempt(-1, self._best, _GUESS_SPREAD)
        for attempt, (spread, from_defaults) in enumerate(cycle(_ATTEMPTS)):
            if self._is_over():
                break
            self._attempt(attempt, usual if from_defaults else origin, spread)
        self._take_back()

    def _is_over(self) -> bool:
        return self._best_fitness.met or self.spent >= self.budget * (1 - _UNDO_SHARE)

    def _attempt(self, attempt: int, start: SearchPoint, spread: float) -> None:
        strategy_type: Any = CMA if len(start) <= _FULL_COVARIANCE else SepCMA
        padding = np.zeros(max(2 - len(start), 0))  # It needs two dimensions.
        strategy = strategy_type(
            np.concatenate([start, padding]),
            spread,
            seed=derived_seed(self.seed, SAMPLING, attempt),
            population_size=self._population,
        )
        best_loss = math.inf
        stalled = flat_generations = 0
        next_thorough = self.spent
        rough_until = self.spent + (self.budget - self.spent) / 4
        while not self._is_over():
            drawn = [strategy.ask() for _ in range(self._population)]
            points = [each[: len(start)] for each in drawn]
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
            strategy.tell(list(zip(drawn, losses, strict=True)))

            settled = strategy.should_stop() or float(np.ptp(drawn, axis=0).max()) < 2e-3
            flat_generations = (
                flat_generations + 1 if len({fitness.loss for fitness in fitnesses}) == 1 else 0
            )
            if (
                flat_generations >= 2
            ):  # Nothing within reach makes any difference, or nothing is left to gain.
                settled = True
            if settled or self._is_over() or (self.spent >= next_thorough and strategy.generation % 2 == 0):
                before = self.spent
                loss = self._keep_best([strategy.mean[: len(start)], points[int(np.argmin(losses))]])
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
        return self._sort_key(point, fitness)[1]

    def _sort_key(self, point: SearchPoint, fitness: Fitness) -> tuple[bool, float]:
        changes = (self.move_cost or 0.0) * self.change_cost * len(self._moved(point))
        return not fitness.met, fitness.loss + self._cost(point) + changes

    def _moved(self, point: SearchPoint) -> list[int]:
        """Return the positions of the knobs whose rounded values differ from the written ones."""
        return [i for i, value in enumerate(self._values(point)) if value != self.knobs[i].value]

    def _cost(self, point: SearchPoint) -> float:
        return (self.move_cost or 0.0) * float(np.abs(point).sum())

    def _take_back(self) -> None:
        """Undo changes, the least missed first: many at once, and fewer whenever that does harm."""
        moved = self._moved(self._best)
        if not moved:
            return
        trial = Trial(derived_seed(self.seed, CHOOSING, 1))
        without_each = self._fitnesses([self._without([i]) for i in moved], [trial])
        loss_without = {i: fitness.loss for i, fitness in zip(moved, without_each, strict=True)}
        queue = sorted(moved, key=lambda i: (loss_without[i], abs(self._best[i])))
        worst = self._best_fitness.loss + 4 * (self.move_cost or 0.0)
        count = max(len(queue) // 4, 1)
        limit = self.spent + 1.5 * _UNDO_SHARE * self.budget
        while queue and self.spent < limit:
            point = self._without(queue[:count])
            (fitness,) = self._fitnesses([point], self._thorough)
            if fitness.met >= self._best_fitness.met and (fitness.met or fitness.loss <= worst):
                self._best, self._best_fitness = point, fitness
                del queue[:count]
            elif count > 1:
                count //= 2
            else:
                del queue[0]

    def _without(self, knobs: Sequence[int]) -> SearchPoint:
        point = self._best.copy()
        point[list(knobs)] = 0.0
        return point

    def _fitnesses(self, points: Sequence[SearchPoint], trials: Sequence[Trial]) -> list[Fitness]:
        fitnesses = self.evaluate([self._values(point) for point in points], trials)
        self.spent += sum(fitness.work for fitness in fitnesses)
        return fitnesses

    def _point(self, values: KnobValues) -> SearchPoint:
        return np.array([(v - k.value) / (k.high - k.low) for k, v in zip(self.knobs, values, strict=True)])

    def _values(self, point: SearchPoint) -> list[float]:
        return [knob.moved(share) for knob, share in zip(self.knobs, point.tolist(), strict=True)]
