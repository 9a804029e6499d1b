"""Compare candidates whose losses are noisy: on the same seeds, and on more of them while it is close."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from volition.tune.intervals import standard_error
from volition.tune.objective import FitnessTable, KnobValues, Trial, derived_seed

_ROUNDS = (12, 36, 96)
"""The trials that have been run after each round of a comparison."""
_CLEAR = 2.0
"""A difference of so many standard errors needs no further round."""
_HARMLESS, _MOST_HARM = 0.01, 0.1
"""Shares of the gain so far: a loss that is worth a simpler brain, and one that is not, however unsure."""


class Difference(NamedTuple):
    """By how much one candidate's loss is above another's."""

    mean: float
    error: float


class PairedTrials:
    """One list of trials, and the losses of each candidate on as many of them as it has needed."""

    def __init__(self, evaluate: FitnessTable, seed: int, repeats: int) -> None:
        self._evaluate = evaluate
        self._trials = [Trial(derived_seed(seed, i), 0, repeats=repeats) for i in range(_ROUNDS[-1])]
        self._losses: dict[tuple[float, ...], list[float]] = {}

    def losses(self, candidates: Sequence[KnobValues], count: int) -> list[list[float]]:
        """Return each candidate's losses on the first `count` trials."""
        known = {key: self._losses.setdefault(key, []) for key in map(tuple, candidates)}
        for done in sorted({len(each) for each in known.values() if len(each) < count}):
            behind = [key for key, each in known.items() if len(each) == done]
            for key, row in zip(behind, self._evaluate(behind, self._trials[done:count]), strict=True):
                known[key] += [fitness.loss for fitness in row]
        return [known[tuple(each)][:count] for each in candidates]

    def difference(self, candidate: KnobValues, reference: KnobValues, count: int) -> Difference:
        own, theirs = self.losses([candidate, reference], count)
        differences = [a - b for a, b in zip(own, theirs, strict=True)]
        return Difference(fmean(differences), standard_error(differences))

    def gain(self, candidate: KnobValues, start: KnobValues) -> float:
        """Return about how much lower the candidate's loss is than the start's, or 0."""
        return max(self.difference(start, candidate, _ROUNDS[1]).mean, 0.0)

    def race(self, challenger: KnobValues, holder: KnobValues) -> Difference:
        """Return the challenger's excess loss, after the first round that makes its sign clear."""
        for count in _ROUNDS[:-1]:
            found = self.difference(challenger, holder, count)
            if abs(found.mean) >= _CLEAR * found.error:
                break
        return found


class PairedJudge:
    """Accepts a candidate that is not significantly worse than the reference."""

    def __init__(self, trials: PairedTrials, reference: KnobValues, gain: float) -> None:
        """`gain` is that of the reference over the user's own definition."""
        self._trials, self._reference, self._gain = trials, reference, gain

    def rough_losses(self, candidates: Sequence[KnobValues]) -> list[float]:
        return list(map(fmean, self._trials.losses(candidates, _ROUNDS[0])))

    def accepts(self, candidate: KnobValues) -> bool:
        harmless = _HARMLESS * self._gain
        for count in _ROUNDS:
            mean, error = self._trials.difference(candidate, self._reference, count)
            if mean - _CLEAR * error > harmless:
                return False
            if mean + _CLEAR * error <= harmless and count > _ROUNDS[0]:  # A few trials miss rare failures.
                return True
        return mean <= min(max(harmless, error), _MOST_HARM * self._gain)
