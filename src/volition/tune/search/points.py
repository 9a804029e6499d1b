"""The coordinates that searches work in, and CMA-ES over them.

A point says how far each knob has moved from its own value, as a share of its range.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from cmaes import CMA, SepCMA
from numpy.typing import NDArray

from volition.tune.knobs import Knob
from volition.tune.objective import KnobValues

SearchPoint = NDArray[np.float64]

_FULL_COVARIANCE = 150
"""With more knobs than this, CMA-ES learns a spread for each, and nothing of how they go together."""


def point_of(knobs: Sequence[Knob], values: KnobValues) -> SearchPoint:
    return np.array([(v - k.value) / (k.high - k.low) for k, v in zip(knobs, values, strict=True)])


def values_at(knobs: Sequence[Knob], point: SearchPoint) -> list[float]:
    return [knob.moved(share) for knob, share in zip(knobs, point.tolist(), strict=True)]


class Strategy:
    """One run of CMA-ES. Call `ask` and `tell` in turn."""

    def __init__(
        self, knobs: Sequence[Knob], start: SearchPoint, spread: float, seed: int, population: int
    ) -> None:
        kind: Any = CMA if len(start) <= _FULL_COVARIANCE else SepCMA
        padding = np.zeros(max(2 - len(start), 0))  # It needs two dimensions.
        self._paces = np.array([knob.pace for knob in knobs])
        self._cma = kind(
            np.concatenate([start / self._paces, padding]), spread, seed=seed, population_size=population
        )
        self._size = len(start)
        self._drawn: list[SearchPoint] = []

    @property
    def generation(self) -> int:
        return int(self._cma.generation)

    @property
    def mean(self) -> SearchPoint:
        return np.array(self._cma.mean[: self._size] * self._paces)

    @property
    def has_settled(self) -> bool:
        return bool(self._cma.should_stop()) or float(np.ptp(self._drawn, axis=0).max()) < 2e-3

    def ask(self) -> list[SearchPoint]:
        """Return the points of the next generation."""
        self._drawn = [self._cma.ask() for _ in range(self._cma.population_size)]
        return [each[: self._size] * self._paces for each in self._drawn]

    def tell(self, losses: Iterable[float]) -> None:
        self._cma.tell(list(zip(self._drawn, losses, strict=True)))
