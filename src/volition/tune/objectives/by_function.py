"""The objective of a user's own score function."""

from __future__ import annotations

import random
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from volition.mind.mind_core import decision_tally
from volition.tune.intervals import ends_of, is_significant_gain, mean_interval
from volition.tune.objective import PROBING, REPORTING, Fitness, KnobValues, Trial, derived_seed
from volition.tune.objectives.score_calls import ScoreFunction
from volition.tune.result import Outcome
from volition.tune.space import Space
from volition.world.definition.scenario import brain_of

_UNKNOWN_WORK = 0.05
"""Seconds for a call whose cost cannot be told. This only sets the count of calls."""
_CALL_WORK, _DECISION_WORK, _CONSIDERATION_WORK = 1e-4, 3e-5, 4e-4
"""Seconds to start a game, for its step, and to compile. With counts in place of a clock, runs repeat."""
_EXACT_REPORT_CALLS = 2
"""For each part of the report on a function that has shown no noise."""


class FunctionObjective:
    move_cost = None

    def __init__(self, space: Space, score: ScoreFunction, call_work: float | None) -> None:
        """`call_work` is the work of one call, if the user has said how many to make."""
        self._space, self._score, self._call_work = space, score, call_work
        self.work = call_work or _UNKNOWN_WORK
        self._latest: dict[tuple[float, ...], Any] = {}

    def shows_noise(self, seed: int, part: int) -> bool:
        """Return whether the score differs between two calls on one candidate. Part 0 tries the start."""
        draws = random.Random(derived_seed(seed, PROBING, part))
        values = [knob.moved(draws.gauss(0, 0.1 * part)) for knob in self._space.knobs]
        candidate = self._space.at(values)
        first, second = self._score.scores(candidate, [0, 0])
        return first != second

    def evaluate(self, candidates: Sequence[KnobValues], trial: Trial) -> list[Fitness]:
        return [self._fitness(self._candidate(values), trial) for values in candidates]

    def _candidate(self, values: KnobValues) -> Any:
        """Return a candidate. The latest few are kept, as compiling one can take longer than a game."""
        key = tuple(values)
        self._latest[key] = self._latest.pop(key, None) or self._space.at(values)
        if len(self._latest) > 4:
            del self._latest[next(iter(self._latest))]
        return self._latest[key]

    def _fitness(self, definition: Any, trial: Trial) -> Fitness:
        tally = decision_tally(brain_of(definition))
        tally.is_on, counted = True, tally.count
        try:
            scores = self._scores(definition, derived_seed(trial.seed, trial.part or 0), trial.repeats or 1)
        finally:
            tally.is_on = False
        work = self.work * len(scores)
        if trial.repeats and self._call_work is None and (decisions := tally.count - counted):
            considerations = sum(len(each.consider) for each in brain_of(definition).actions.values())
            work = _CALL_WORK * len(scores) + _DECISION_WORK * decisions
            work += _CONSIDERATION_WORK * considerations / (2 if trial.part is None else 16)
        return Fitness(-fmean(scores), work, False)

    def _scores(self, definition: Any, seed: int, count: int) -> list[float]:
        return self._score.scores(definition, [derived_seed(seed, i) for i in range(count)])

    def measure(self, definition: Any, trial: Trial) -> list[float]:
        seed = derived_seed(trial.seed, REPORTING, trial.part or 0)
        return self._scores(definition, seed, trial.repeats or _EXACT_REPORT_CALLS)

    def outcomes(self, before: Sequence[list[float]], after: Sequence[list[float]]) -> list[Outcome]:
        old, new = ([score for part in each for score in part] for each in (before, after))
        improved = is_significant_gain(old, new)
        if not self._score.takes_seed and len(set(old)) == len(set(new)) == 1:
            return [Outcome("score", old[0], new[0], "", improved, "the function", improved=improved)]
        basis = f"{len(new):,} fresh {'seeds' if self._score.takes_seed else 'calls'}"
        intervals = ends_of(mean_interval(old)), ends_of(mean_interval(new))
        return [Outcome("score", fmean(old), fmean(new), "", improved, basis, *intervals, improved)]
