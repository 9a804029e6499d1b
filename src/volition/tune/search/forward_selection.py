"""Meet goals by moving few knobs: scan each alone, refine the best few, and add another only if needed.

Like `cma_search`, it rests on its seed and on the fitnesses that it is given, and on nothing else.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from volition.tune.knobs import Knob
from volition.tune.objective import (
    SEARCHING,
    Fitness,
    FitnessTable,
    KnobValues,
    Trial,
    combined_fitness,
    derived_seed,
    thorough_trials,
)
from volition.tune.search.points import point_of

_MOST_KNOBS, _MOST_ROUNDS = 3, 5
_SCAN_STEPS = (0.08, 0.35)
"""How far a scan moves each knob either way, as a share of its range."""
_GOOD_GAIN, _LEAST_GAIN = 0.3, 0.05
"""Shares of the loss: a gain that needs no wider scan, and the least that is worth another knob."""
_REFINED_LINES, _REFINEMENTS, _RUNNERS_UP = 3, 4, 4
_BUDGET_SHARE = 0.9
"""No scan starts once this share of the budget is spent."""
_REVERSAL_LOSS = 0.1


@dataclass
class _Line:
    """The values of one knob that have been tried on one trial, while all other knobs stay at `base`."""

    base: Sequence[float]
    position: int
    knob: Knob
    fitnesses: dict[float, Fitness] = field(default_factory=dict)

    @property
    def best(self) -> float:
        return min(self.fitnesses, key=lambda value: self.fitnesses[value].loss)

    def candidate(self, value: float) -> list[float]:
        return [value if i == self.position else each for i, each in enumerate(self.base)]

    def either_side(self, step: float) -> list[float]:
        """Return the new values that lie this share of the range from the base."""
        start, reach = self.base[self.position], step * (self.knob.high - self.knob.low)
        return self._untried([start - reach, start + reach])

    def around_best(self) -> list[float]:
        """Return new values: halfway to each neighbour of the best, or further out where it has none."""
        values = sorted(self.fitnesses)
        best, span = self.best, values[-1] - values[0]
        at = values.index(best)
        below = (values[at - 1] + best) / 2 if at > 0 else best - span
        above = (values[at + 1] + best) / 2 if at + 1 < len(values) else best + span
        return self._untried([below, above])

    def _untried(self, values: Sequence[float]) -> list[float]:
        knob = self.knob
        rounded = (knob.moved((value - knob.value) / (knob.high - knob.low)) for value in values)
        return [value for value in dict.fromkeys(rounded) if value not in self.fitnesses]


@dataclass
class ForwardSelection:
    """`budget` is in estimated seconds, as `Fitness.work` is."""

    knobs: Sequence[Knob]
    evaluate: FitnessTable
    seed: int
    budget: float
    move_cost: float
    """The loss for moving a knob across its range."""
    reverses: Callable[[KnobValues], bool]
    """Whether a candidate turns a curve round."""
    on_best: Callable[[list[float]], object]

    def __post_init__(self) -> None:
        self.best = [knob.value for knob in self.knobs]
        self._best_fitness = Fitness(math.inf, 0.0, False)
        self.spent, self.candidates = 0.0, 0

    @property
    def is_met(self) -> bool:
        return self._best_fitness.met

    def run(self) -> None:
        """Search until the goals are met, no single knob helps, or its share of the budget is spent."""
        self._keep_best([self.best])
        for round_number in range(_MOST_ROUNDS):
            base, base_loss = self.best, self._best_fitness.loss
            trial = Trial(derived_seed(self.seed, SEARCHING, -2, round_number))
            for step in _SCAN_STEPS:
                if self.is_met or self.spent >= _BUDGET_SHARE * self.budget:
                    return
                self._choose(self._refined_lines(base, step, trial))
                if self._best_fitness.loss < (1 - _GOOD_GAIN) * base_loss:
                    break
            if self.best == base:
                return

    def _refined_lines(self, base: list[float], step: float, trial: Trial) -> list[_Line]:
        """Scan each knob that may yet move, and return the lines of the few that help most."""
        moved = [i for i, knob in enumerate(self.knobs) if base[i] != knob.value]
        positions = moved if len(moved) == _MOST_KNOBS else range(len(base))
        [at_base] = self._fitnesses([base], [trial])
        lines = [_Line(base, i, self.knobs[i], {base[i]: at_base}) for i in positions]
        self._try([(line, value) for line in lines for value in line.either_side(step)], trial)
        helping = [line for line in lines if line.best != base[line.position]]
        lines = sorted(helping, key=lambda line: line.fitnesses[line.best].loss)[:_REFINED_LINES]
        for _ in range(_REFINEMENTS):
            self._try([(line, value) for line in lines for value in line.around_best()], trial)
        return lines

    def _try(self, points: Sequence[tuple[_Line, float]], trial: Trial) -> None:
        self.candidates += len(points)
        fitnesses = self._fitnesses([line.candidate(value) for line, value in points], [trial])
        for (line, value), fitness in zip(points, fitnesses, strict=True):
            line.fitnesses[value] = fitness

    def _choose(self, lines: Sequence[_Line]) -> None:
        """Try the best of each line thoroughly, and if those fall short, others that seemed to suffice."""
        self._keep_best([line.candidate(line.best) for line in lines])
        if not self.is_met:
            runners_up = sorted(
                (fitness.loss, line.candidate(value))
                for line in lines
                for value, fitness in line.fitnesses.items()
                if fitness.met and value != line.best
            )
            self._keep_best([candidate for _, candidate in runners_up[:_RUNNERS_UP]])

    def _keep_best(self, candidates: Sequence[list[float]]) -> None:
        """Try these thoroughly, and keep the best if it meets the goals or is a clear gain."""
        least_loss = (1 - _LEAST_GAIN) * self._best_fitness.loss
        tried = zip(candidates, self._fitnesses(candidates, thorough_trials(self.seed)), strict=True)
        gains = [(values, fitness) for values, fitness in tried if fitness.met or fitness.loss < least_loss]
        if gains:
            self.best, self._best_fitness = gains[0] if len(gains) == 1 else min(gains, key=self._sort_key)
            self.on_best(self.best)

    def _sort_key(self, tried: tuple[list[float], Fitness]) -> tuple[bool, float]:
        values, fitness = tried
        return not fitness.met, fitness.loss + _REVERSAL_LOSS * self.reverses(values)

    def _fitnesses(self, candidates: Sequence[KnobValues], trials: Sequence[Trial]) -> list[Fitness]:
        """Return each candidate's fitness, with the cost of its moves."""
        if not candidates:
            return []
        fitnesses = [combined_fitness(row, 1 / len(row)) for row in self.evaluate(candidates, trials)]
        self.spent += sum(fitness.work for fitness in fitnesses)
        return [
            fitness._replace(
                loss=fitness.loss + self.move_cost * float(abs(point_of(self.knobs, each)).sum())
            )
            for each, fitness in zip(candidates, fitnesses, strict=True)
        ]


def scan_size(knob_count: int) -> int:
    """Return how many candidates one scan tries."""
    return 2 * knob_count
