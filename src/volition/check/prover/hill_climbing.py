"""Look for the wins that even sampling misses, by sampling again around each action's nearest misses.

The more actions a brain has, the smaller the region in which each wins. This finds such a region with far
less work than branch and bound. All the actions share each round's samples, so rivals are scored only once.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from volition.check.prover.samples import SampleColumns, Samples
from volition.check.prover.variables import Box
from volition.check.prover.win_search import WinSearch

_ROUNDS, _PARENTS = 10, 4
_SAMPLES_FOR_ONE, _SAMPLES_IN_ALL = 256, 2048
"""In each round."""

_MOVE_CHANCE = 0.4
_STEP_SIZES = (0.02, 0.1, 0.5)
"""Standard deviations, as shares of a variable's range."""


def climb_to_wins(
    usual: Box,
    discrete: Collection[Hashable],
    searches: Sequence[WinSearch],
    samples: Samples,
    rng: np.random.Generator,
) -> set[WinSearch]:
    """Return the searches for which a win is found, starting from `samples` of the `usual` ranges."""
    left = list(searches)
    for _ in range(_ROUNDS):
        if not left:
            break
        count = max(min(_SAMPLES_FOR_ONE, _SAMPLES_IN_ALL // len(left)), _PARENTS)
        nearest = [np.argsort(-search.closeness(samples), kind="stable")[:_PARENTS] for search in left]
        parents = np.concatenate([np.resize(points, count) for points in nearest])
        samples = _moved(usual, discrete, samples, parents, rng)
        left = [search for search in left if not search.wins_among(samples)]
    return set(searches).difference(left)


def _moved(
    usual: Box,
    discrete: Collection[Hashable],
    samples: Samples,
    points: NDArray[np.intp],
    rng: np.random.Generator,
) -> Samples:
    """Return those points of `samples`, each with a random step in some of its variables."""
    count = len(points)
    sizes = rng.choice(_STEP_SIZES, count)
    columns: SampleColumns = {}
    for variable, (low, high) in usual.items():
        start = samples.columns[variable][points]
        if variable in discrete:
            moved = low + rng.integers(0, int(high - low) + 1, count)
        else:
            with np.errstate(over="ignore"):
                moved = np.clip(start + rng.normal(0.0, sizes) * (high - low), low, high)
        columns[variable] = np.where(rng.random(count) < _MOVE_CHANCE, moved, start)
    return Samples(columns, count)
