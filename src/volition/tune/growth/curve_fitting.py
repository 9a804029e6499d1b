"""Find the simplest standard curve that has a given shape."""

from __future__ import annotations

from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from volition.formulas.builtin_curves import Bell, Keyframes, Linear, Logistic, Power
from volition.formulas.curve import Curve

SampledScores = NDArray[np.float64]

XS = np.linspace(0.0, 1.0, 33)
"""Where a shape is sampled."""

_CLOSE, _PASSABLE = 0.015, 0.05
"""Root-mean-square errors: within the first the simplest kind is taken, and past the second, keyframes."""
_SHAPES: dict[type[Curve], dict[str, Any]] = {
    Linear: {},
    Power: {"exponent": [0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1.25, 1.5, 1.75, 2, 2.5, 3, 3.5, 4, 5, 6, 8]},
    Logistic: {"midpoint": np.arange(2, 19) / 20, "steepness": [4, 6, 8, 10, 13, 16, 22, 30]},
    Bell: {
        "center": np.arange(21) / 20,
        "width": [0.06, 0.08, 0.1, 0.13, 0.16, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7],
    },
}
"""The kinds that are tried, from the simplest, and the values that are tried for their numbers."""


class Fit(NamedTuple):
    curve: Curve
    invert: bool


def straight_line(at_low: float, at_high: float) -> Fit:
    """Return the line between these scores. Where it is below 0, it scores 0."""
    scale, offset = abs(at_high - at_low), min(at_low, at_high)
    return Fit(Linear(scale=round(scale, 4), offset=round(offset, 4) + 0.0), invert=at_high < at_low)


def fitted(scores: SampledScores) -> Fit:
    """Return a curve that has nearly these scores at `XS`."""
    fits = [_best_of(kind, scores) for kind in _SHAPES]
    error, fit = next((each for each in fits if each[0] <= _CLOSE), min(fits, key=lambda each: each[0]))
    if error <= _PASSABLE:
        return fit
    return Fit(
        Keyframes([(x, round(y, 3)) for x, y in zip(XS[::4].tolist(), scores[::4].tolist(), strict=True)]),
        False,
    )


def _best_of(kind: type[Curve], scores: SampledScores) -> tuple[float, Fit]:
    """Return the best curve of one kind, after its error. Scale and offset come from least squares."""
    choices, shapes = _samples_of(kind.name)
    unclamped = scores > 0 if np.count_nonzero(scores) > 2 else np.ones(len(scores), bool)
    xs, ys = shapes[:, unclamped], scores[unclamped]
    centred = xs - xs.mean(axis=1, keepdims=True)
    scales = np.clip(centred @ ys / np.maximum((centred**2).sum(axis=1), 1e-12), -4.0 * (kind is Bell), 4.0)
    offsets = ys.mean() - scales * xs.mean(axis=1)
    errors = np.sqrt(
        ((np.clip(scales[:, None] * shapes + offsets[:, None], 0, 1) - scores) ** 2).mean(axis=1)
    )
    best = int(errors.round(9).argmin())
    numbers, invert = choices[best]
    curve = kind(**numbers, scale=round(float(scales[best]), 4), offset=round(float(offsets[best]), 4) + 0.0)
    return float(errors[best]), Fit(curve, invert)


@cache
def _samples_of(name: str) -> tuple[list[tuple[dict[str, float], bool]], SampledScores]:
    """Return each choice of numbers and of direction, and its scores at `XS`."""
    kind, grid = next((kind, grid) for kind, grid in _SHAPES.items() if kind.name == name)
    numbers = [dict(zip(grid, map(float, each), strict=True)) for each in product(*grid.values())]
    rising = np.array([list(map(kind(**each), XS)) for each in numbers])
    choices = [(each, invert) for invert in (False, True) for each in numbers]
    return choices, np.concatenate([rising, rising[:, ::-1]])
