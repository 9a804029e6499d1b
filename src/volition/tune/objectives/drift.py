"""The loss for disturbing what no goal mentions: happiness, the needs' levels, and other actions' shares."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean

from volition.model.goals import Goals
from volition.tune.objectives.measured_run import MeasuredRun, mean_level, mean_share
from volition.world.definition.scenario import Scenario

_HAPPINESS_WEIGHT, _LEVEL_WEIGHT, _SHARE_WEIGHT = 0.5, 0.2, 0.1
"""For a change across the whole of its range. Together they stay far below the weight of a missed goal."""


class Drift:
    """Measures runs against `baseline`, which are runs of the scenario as its author wrote it."""

    def __init__(self, scenario: Scenario, goals: Goals, baseline: Sequence[MeasuredRun]) -> None:
        self._happiness = fmean(run.happiness for run in baseline)
        self._widths = {name: need.range[1] - need.range[0] for name, need in scenario.needs.items()}
        self._levels = {name: mean_level(name, baseline) for name in scenario.needs}
        others = (name for name in scenario.full_brain.actions if name not in goals.share)
        self._shares = {name: mean_share(name, baseline) for name in others}

    def loss(self, run: MeasuredRun) -> float:
        """Return the loss for drops in happiness and in levels, and for any shift of a share."""
        unhappiness = max(self._happiness - run.happiness, 0.0) / 100
        drops = sum(
            max(level - mean_level(name, [run]), 0.0) / self._widths[name]
            for name, level in self._levels.items()
        )
        shifts = sum(abs(share - mean_share(name, [run])) for name, share in self._shares.items())
        return _HAPPINESS_WEIGHT * unhappiness + _LEVEL_WEIGHT * drops + _SHARE_WEIGHT * shifts
