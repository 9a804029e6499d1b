"""95% intervals, and the test that tells a gain from chance."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from statistics import NormalDist, fmean

import numpy as np

_CONFIDENCE = 0.95

FALSE_ALARMS = 0.01
"""How often a change that does nothing passes for a gain."""

Interval = dict[str, float | None]
"""Has the keys `mean`, `low` and `high`."""


def share_interval(count: int, total: int) -> Interval:
    """Return Wilson's interval for a share, which still has a width when none or all are counted."""
    share = count / total
    z = NormalDist().inv_cdf((1 + _CONFIDENCE) / 2)
    middle = share + z * z / (2 * total)
    shrink = 1 + z * z / total
    reach = z * math.sqrt(share * (1 - share) / total + (z / (2 * total)) ** 2)
    low = (middle - reach) / shrink if count else 0.0
    high = (middle + reach) / shrink if count < total else 1.0
    return {"mean": share, "low": low, "high": high}


def mean_interval(values: Sequence[float]) -> Interval:
    """Return the mean and Student's t interval. Its ends are None for a single value."""
    mean = fmean(values)
    if len(values) < 2:
        return {"mean": mean, "low": None, "high": None}
    reach = _t_quantile(len(values) - 1, _CONFIDENCE) * standard_error(values)
    return {"mean": mean, "low": mean - reach, "high": mean + reach}


def ends_of(interval: Interval, scale: float = 1.0) -> tuple[float, float] | None:
    low, high = interval["low"], interval["high"]
    return None if low is None or high is None else (scale * low, scale * high)


def standard_error(values: Sequence[float]) -> float:
    """Return the standard error of the mean of two values or more."""
    return float(np.std(values, ddof=1)) / math.sqrt(len(values))


def is_significant_gain(
    before: Sequence[float], after: Sequence[float], false_alarms: float = FALSE_ALARMS
) -> bool:
    """Return whether `after` is higher, by a one-sided paired t-test. A single pair is taken to be exact."""
    gains = [new - old for old, new in zip(before, after, strict=True)]
    if len(gains) < 2:
        return sum(gains) > 0
    return fmean(gains) > _t_quantile(len(gains) - 1, 1 - 2 * false_alarms) * standard_error(gains)


@cache
def _t_quantile(freedom: int, confidence: float) -> float:
    """Return the two-sided quantile of Student's t, by numeric integration.

    With t = sqrt(freedom) * tan(a), the density of a is in proportion to cos(a) ** (freedom - 1).
    """
    steps = 2000
    widest = min(math.pi / 2, 12 / math.sqrt(freedom))
    weights = [math.cos(widest * (i + 0.5) / steps) ** (freedom - 1) for i in range(steps)]
    left = confidence * sum(weights)
    whole = 0
    while left > weights[whole]:
        left -= weights[whole]
        whole += 1
    return math.sqrt(freedom) * math.tan(widest * (whole + left / weights[whole]) / steps)
