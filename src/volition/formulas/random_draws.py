"""Random draws as a pure function of a seed and a count, which every back end repeats exactly."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate

_MASK = (1 << 64) - 1
_GAMMA = 0x9E3779B97F4A7C15


def splitmix64(seed: int, index: int) -> int:
    """Return output number `index`, from 0, of the SplitMix64 generator started at `seed`."""
    z = (seed + (index + 1) * _GAMMA) & _MASK
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & _MASK
    return z ^ (z >> 31)


def draw(seed: int, count: int) -> float:
    """Return the number in [0, 1) that follows `count` earlier draws.

    The seed is scrambled once before it starts a stream, so that related seeds give unrelated streams.
    """
    return (splitmix64(splitmix64(seed, 0), count) >> 11) * 2.0**-53


def evenly(drawn: float, count: int) -> int:
    """Return the index that a draw picks when all are equally likely."""
    return min(int(drawn * count), count - 1)


def in_proportion(drawn: float, weights: Sequence[float]) -> int:
    """Return the index that a draw picks when each is as likely as its weight. Weights are above 0."""
    totals = list(accumulate(weights))
    point = drawn * totals[-1]
    return next((i for i, total in enumerate(totals) if point < total), len(totals) - 1)
