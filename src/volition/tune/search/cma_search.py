"""Search with CMA-ES, keep the best of thorough trials, and then take back the changes that do not pay.

A point says how far each knob has moved, as a share of its range. The search rests on its seed and
on the marks that it is given, and on nothing else: no clock, and no count of workers.
"""

from __future__ import annotations

import math
import statistics
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from cmaes import CMA, SepCMA
from numpy.typing import NDArray

from volition.tune.judge import CHOOSING, PARTS, SAMPLING, SEARCHING, KnobValues, Mark, Trial, seed_of
from volition.tune.knobs import Knob

SearchPoint = NDArray[np.float64]
Marker = Callable[[Sequence[KnobValues], Sequence[Trial]], list[Mark]]
"""Gives each candidate's mark over some trials."""

_ATTEMPTS = ((0.1, False), (0.3, False), (0.1, True), (0.05, False), (0.5, False), (0.25, True))
"""How widely each attempt starts, and whether from the curves' defaults, for numbers that are far gone."""
_POLISH = 0.005
"""How widely the search starts around a guess."""
_TIDYING = 0.12
"""The share of the work that is kept for taking changes back."""
_PATIENCE = 8
"""An attempt ends after so many thorough trials with no gain."""
_FULL_COVARIANCE = 150
"""With more knobs than this, CMA-ES learns a spread for each, and nothing of how they go together."""


class Search:
    def __init__(
        self,
        knobs: Sequence[Knob],
        mark: Marker,
        *,
        seed: int,
        budget: float,
        work: float,
        thrift: float | None,
        toll: float,
    ) -> None:
        """`budget` and `work`, that of one candidate, are in the seconds that marks reckon.

        `thrift` is the cost of moving a knob across its range, and `toll` times that of moving it at all.
        """
        self._knobs, self._marker, self._seed = knobs, mark, seed
        self._budget, self._thrift, self._toll = budget, thrift, toll
        self._low = np.array([(k.low - k.value) / (k.high - k.low) for k in knobs])
        self._size = min(max(2 * round(math.sqrt(budget / work) / 4), 8), 48)
        self._thorough = [Trial(seed_of(seed, CHOOSING), part) for part in range(PARTS)]
        self._best: SearchPoint = np.zeros(len(knobs))
        self._best_mark = Mark(math.inf, 0.0, False)
        self.spent, self.candidates = 0.0, 0

    @property
    def best(self) -> list[float]:
        return self._values(self._best)

    @property
    def done(self) -> float:
        return min(self.spent / self._budget, 1.0)

    def run(self, guesses: Sequence[KnobValues] = ()) -> None:
        """A guess that is better than the numbers as they stand is where the first attempt starts."""
        origin, usual = self._best, self._point([knob.usual for knob in self._knobs])
        self._choose([origin, *map(self._point, guesses)])
        if self._best.any():
            self._attempt(-1, self._best, _POLISH)
        for attempt, (spread, afresh) in enumerate(cycle(_ATTEMPTS)):
            if self._is_over():
                break
            self._attempt(attempt, usual if afresh else origin, spread)
        self._take_back()

    def _is_over(self) -> bool:
        return self._best_mark.met or self.spent >= self._budget * (1 - _TIDYING)

    def _attempt(self, attempt: int, start: SearchPoint, spread: float) -> None:
        kind: Any = CMA if len(start) <= _FULL_COVARIANCE else SepCMA
        spare = np.zeros(max(2 - len(start), 0))  # It needs two dimensions.
        strategy = kind(
            np.concatenate([start, spare]),
            spread,
            seed=seed_of(self._seed, SAMPLING, attempt),
            population_size=self._size,
        )
        record, idle, flat, due = math.inf, 0, 0, self.spent
        rough_until = self.spent + (self._budget - self.spent) / 4
        while not self._is_over():
            drawn = [strategy.ask() for _ in range(self._size)]
            points = [each[: len(start)] for each in drawn]
            rough = self.spent < rough_until
            trial = Trial(seed_of(self._seed, SEARCHING, attempt, strategy.generation), None, rough)
            marks = self._mark(points, [trial])
            self.candidates += len(points)
            if self._thrift is None and (scale := statistics.pstdev(each.loss for each in marks)):
                self._thrift = scale / 200
            # Beyond a range nothing changes, so only the cost of the move draws the search back.
            losses = [mark.loss + self._cost(point) for mark, point in zip(marks, points, strict=True)]
            strategy.tell(list(zip(drawn, losses, strict=True)))

            settled = strategy.should_stop() or float(np.ptp(drawn, axis=0).max()) < 2e-3
            flat = flat + 1 if len({mark.loss for mark in marks}) == 1 else 0
            if flat >= 2:  # Nothing within reach makes any difference, or nothing is left to gain.
                settled = True
            if settled or self._is_over() or (self.spent >= due and strategy.generation % 2 == 0):
                before = self.spent
                loss = self._choose([strategy.mean[: len(start)], points[int(np.argmin(losses))]])
                due = self.spent + max(6 * (self.spent - before), self._budget / 100)
                record, idle = (loss, 0) if loss < record - (self._thrift or 0.0) else (record, idle + 1)
                if settled or idle >= _PATIENCE:
                    return

    def _choose(self, points: Sequence[SearchPoint]) -> float:
        """Keep the best of these if it is the best so far. Gives its loss."""
        inside = [np.clip(point, self._low, self._low + 1) for point in points]
        marked = zip(inside, self._mark(inside, self._thorough), strict=True)
        point, mark = min(marked, key=lambda each: self._standing(*each))
        if self._standing(point, mark) < self._standing(self._best, self._best_mark):
            self._best, self._best_mark = point, mark
        return self._standing(point, mark)[1]

    def _standing(self, point: SearchPoint, mark: Mark) -> tuple[bool, float]:
        moved = sum(value != knob.value for knob, value in zip(self._knobs, self._values(point), strict=True))
        return not mark.met, mark.loss + self._cost(point) + (self._thrift or 0.0) * self._toll * moved

    def _cost(self, point: SearchPoint) -> float:
        return (self._thrift or 0.0) * float(np.abs(point).sum())

    def _take_back(self) -> None:
        """Undo changes, the least missed first: many at once, and fewer whenever that does harm."""
        moved = [i for i, (k, v) in enumerate(zip(self._knobs, self.best, strict=True)) if v != k.value]
        if not moved:
            return
        trial = Trial(seed_of(self._seed, CHOOSING, 1))
        harm = self._mark([self._without([i]) for i in moved], [trial])
        queue = [
            i for _, _, i in sorted((m.loss, abs(self._best[i]), i) for m, i in zip(harm, moved, strict=True))
        ]
        worst = self._best_mark.loss + 4 * (self._thrift or 0.0)
        count, limit = max(len(queue) // 4, 1), self.spent + 1.5 * _TIDYING * self._budget
        while queue and self.spent < limit:
            point = self._without(queue[:count])
            (mark,) = self._mark([point], self._thorough)
            if mark.met >= self._best_mark.met and (mark.met or mark.loss <= worst):
                self._best, self._best_mark, queue = point, mark, queue[count:]
            elif count > 1:
                count //= 2
            else:
                del queue[0]

    def _without(self, knobs: Sequence[int]) -> SearchPoint:
        point = self._best.copy()
        point[list(knobs)] = 0.0
        return point

    def _mark(self, points: Sequence[SearchPoint], trials: Sequence[Trial]) -> list[Mark]:
        marks = self._marker([self._values(point) for point in points], trials)
        self.spent += sum(mark.work for mark in marks)
        return marks

    def _point(self, values: KnobValues) -> SearchPoint:
        return np.array([(v - k.value) / (k.high - k.low) for k, v in zip(self._knobs, values, strict=True)])

    def _values(self, point: SearchPoint) -> list[float]:
        return [knob.moved(share) for knob, share in zip(self._knobs, point.tolist(), strict=True)]
