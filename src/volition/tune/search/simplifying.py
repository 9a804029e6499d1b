"""Make as many simplifying edits to a candidate as a judge will accept."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Protocol

from volition.tune.objective import (
    CHOOSING,
    FitnessTable,
    KnobValues,
    Trial,
    combined_fitness,
    derived_seed,
    thorough_trials,
)

KnobEdit = Callable[[list[float]], list[float]]
"""Returns other values, and leaves the given ones as they are."""

_FEWEST_TRIES = 6
"""However small the budget is."""


class Judge(Protocol):
    """Compares candidates with one reference, so that small losses cannot add up to a large one."""

    def rough_losses(self, candidates: Sequence[KnobValues]) -> list[float]:
        """Return a quick estimate of each one's loss."""

    def accepts(self, candidate: KnobValues) -> bool:
        """Return whether it is as good as the reference, or nearly."""


class ThoroughJudge:
    """For losses with little noise. It accepts what meets the goals, or loses at most `tolerance`."""

    def __init__(self, evaluate: FitnessTable, seed: int, reference: KnobValues, tolerance: float) -> None:
        self._evaluate, self._seed, self._tolerance = evaluate, seed, tolerance
        self._reference = combined_fitness(evaluate([reference], thorough_trials(seed))[0])

    def rough_losses(self, candidates: Sequence[KnobValues]) -> list[float]:
        trial = Trial(derived_seed(self._seed, CHOOSING, 1))
        return [row[0].loss for row in self._evaluate(candidates, [trial])]

    def accepts(self, candidate: KnobValues) -> bool:
        fitness = combined_fitness(self._evaluate([candidate], thorough_trials(self._seed))[0])
        is_close = fitness.loss <= self._reference.loss + self._tolerance
        return fitness.met or (is_close and not self._reference.met)


def setting(changes: Mapping[int, float]) -> KnobEdit:
    """Return the edit that gives the knobs at these positions these values."""
    return lambda values: [changes.get(i, value) for i, value in enumerate(values)]


def simplified(
    values: list[float],
    edits: Sequence[KnobEdit],
    judge: Judge,
    *,
    is_over: Callable[[], bool],
    on_accept: Callable[[list[float]], object],
) -> list[float]:
    """Return the values after the edits that the judge accepts.

    The least missed come first: many at once, and fewer whenever that does harm.
    """
    edits = [edit for edit in edits if edit(values) != values]
    if not edits:
        return values
    losses = judge.rough_losses([edit(values) for edit in edits])
    queue = [edit for _, edit in sorted(zip(losses, edits, strict=True), key=lambda pair: pair[0])]
    count, tries = max(len(queue) // 4, 1), 0
    while queue and (tries < _FEWEST_TRIES or not is_over()):
        tries += 1
        edited = reduce(lambda so_far, edit: edit(so_far), queue[:count], values)
        if edited == values or judge.accepts(edited):
            values = edited
            on_accept(values)
            del queue[:count]
        elif count > 1:
            count //= 2
        else:
            del queue[0]
    return values
