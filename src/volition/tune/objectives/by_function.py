"""The objective of a user's own score function."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from volition.errors import UsageError
from volition.faults import finite
from volition.model.considerations import Function, accepts
from volition.tune.knobs import Knob, with_values
from volition.tune.objective import PARTS, REPORTING, Fitness, KnobValues, Trial, derived_seed
from volition.tune.result import Outcome

_SEEDS = 3
"""For each part of a thorough trial, and of the report."""


class FunctionObjective:
    work = 0.05  # Its true cost is unknown, so this only sets the count of candidates.
    move_cost = None

    def __init__(self, definition: Any, knobs: Sequence[Knob], score: Callable[..., float]) -> None:
        if not callable(score) or not (accepts(score, 1) or accepts(score, 2)):
            raise UsageError(f"score must be a function of the brain, or of it and a seed, not {score!r}.")
        self._definition = definition
        self._knobs = knobs
        self._function = score
        self._seeded = Function(score).takes_target or _names_a_seed(score)

    def _mean_score(self, definition: Any, seed: int, count: int) -> float:
        scores = []
        for i in range(count if self._seeded else 1):
            seeds = [derived_seed(seed, i)] if self._seeded else []
            given = self._function(definition, *seeds)
            if (number := finite(given)) is None:
                raise UsageError(f"score must give a finite number, higher for better, not {given!r}.")
            scores.append(number)
        return fmean(scores)

    def evaluate(self, candidates: Sequence[KnobValues], trial: Trial) -> list[Fitness]:
        count = _SEEDS if self._seeded and trial.part is not None else 1
        seed = derived_seed(trial.seed, trial.part or 0)
        definitions = (with_values(self._definition, self._knobs, values) for values in candidates)
        return [
            Fitness(-self._mean_score(each, seed, count), self.work * count, False) for each in definitions
        ]

    def measure(self, definition: Any, seed: int, part: int) -> float:
        return self._mean_score(definition, derived_seed(seed, REPORTING, part), 2 * _SEEDS)

    def outcomes(self, before: Sequence[float], after: Sequence[float]) -> list[Outcome]:
        basis = f"{2 * _SEEDS * PARTS} fresh seeds" if self._seeded else "the function"
        return [Outcome("score", fmean(before), fmean(after), "", None, basis)]


def _names_a_seed(score: Callable[..., float]) -> bool:
    """Whether its second argument has a default, and is called `seed`."""
    try:
        return list(inspect.signature(score).parameters)[1:2] == ["seed"] and accepts(score, 2)
    except (TypeError, ValueError):
        return False
