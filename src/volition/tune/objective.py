"""What the search asks of an objective: the fitness of candidates, and a final report."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from volition.formulas.random_draws import splitmix64
from volition.tune.result import Outcome

_Batch = TypeVar("_Batch")

KnobValues = Sequence[float]
"""A candidate: one value for each knob."""

PARTS = 4
"""A thorough trial, and the final report, come in this many parts, to share among workers."""

SEARCHING, CHOOSING, REPORTING, SAMPLING, GUESSING, PROBING = range(6)


def derived_seed(seed: int, *steps: int) -> int:
    """Return an unrelated seed for each list of steps. The first step says what it is for."""
    for step in steps:
        seed = splitmix64(seed, step)
    return seed >> 33


def excess_switches(rate: float, most: float) -> float:
    """Return by what share a rate is over a limit, which is drawn a little tighter than it is stated."""
    return max(rate - 0.97 * most, 0.0) / max(most, 1.0)


class Trial(NamedTuple):
    """The conditions under which candidates are compared. Its `repr` is part of a checkpoint's digests."""

    seed: int
    part: int | None = None
    """Which part of a thorough trial; None for the quick one that steers the search."""
    rough: bool = False
    """It is early in an attempt, when a rougher evaluation will do."""
    repeats: int | None = None
    """How many times a score function is called, if the search sets that."""

    def __repr__(self) -> str:
        repeats = "" if self.repeats is None else f", repeats={self.repeats}"
        return f"Trial(seed={self.seed}, part={self.part}, rough={self.rough}{repeats})"

    def share_of(self, batches: Sequence[_Batch]) -> Sequence[_Batch]:
        """Return the batches that it covers: one if it is quick, else those of its part."""
        if self.part is None:
            return [batches[self.seed % len(batches)]]
        return batches[self.part % len(batches) :: PARTS]


def thorough_trials(seed: int) -> list[Trial]:
    return [Trial(derived_seed(seed, CHOOSING), part) for part in range(PARTS)]


class Fitness(NamedTuple):
    loss: float
    """Lower is better. 0.01 is worth about a point of happiness, or one example in a hundred."""
    work: float
    """Seconds that this should take on one core. It is estimated, never timed, so that runs repeat."""
    met: bool
    """Every goal is met, and none asks for as much as possible."""


FitnessTable = Callable[[Sequence[KnobValues], Sequence[Trial]], list[list[Fitness]]]
"""Returns the fitnesses by candidate and trial."""


def combined_fitness(fitnesses: Sequence[Fitness], share: float = 1.0) -> Fitness:
    """Return several fitnesses of one candidate as one. Each loss counts by `share`."""
    losses, works, mets = zip(*fitnesses, strict=True)
    return Fitness(share * sum(losses), sum(works), all(mets))


class Objective(Protocol):
    @property
    def work(self) -> float:
        """About how many seconds a quick trial of one candidate takes."""

    @property
    def move_cost(self) -> float | None:
        """The loss that is worth moving one knob across its range; None when the scale is unknown."""

    def evaluate(self, candidates: Sequence[KnobValues], trial: Trial) -> list[Fitness]:
        """Return each candidate's fitness in the trial."""

    def measure(self, definition: Any, trial: Trial) -> Any:
        """Try a whole definition on what the search never met. Return one part of what `outcomes` takes."""

    def outcomes(self, before: Sequence[Any], after: Sequence[Any]) -> list[Outcome]:
        """Return how each goal fared, given what `measure` returned for every part."""
