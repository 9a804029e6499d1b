"""The levels of one character's needs, and the figures kept about them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from volition.world.parts import Need

_ROUNDING = 1e-9
"""How near its minimum a falling need counts as there, since many small steps do not add up exactly."""


class Levels:
    """Lists, in the order of the scenario's needs."""

    __slots__ = ("_limits", "_sums", "highest", "lowest", "names", "needs", "steps", "values")

    def __init__(self, needs: Mapping[str, Need], values: Sequence[float]) -> None:
        self.needs = needs
        self.names = tuple(needs)
        self.values, self.lowest, self.highest = list(values), list(values), list(values)
        self.steps = 0
        self._sums = [0.0] * len(values)
        self._limits = [
            (
                i,
                need.range[0],
                need.range[0] + _ROUNDING * min(need.range[1] - need.range[0], 1.0),
                need.range[1],
            )
            for i, need in enumerate(needs.values())
        ]

    def step(self, changes: Sequence[float]) -> bool:
        """Apply one step's changes and clamp. True when some need is left at its minimum."""
        values, lowest, highest, sums, emptied = self.values, self.lowest, self.highest, self._sums, False
        for i, low, nearly_low, high in self._limits:
            value = values[i] + changes[i]
            if value > high:
                value = high
            elif value <= nearly_low and (value <= low or changes[i] < 0.0):
                value, emptied = low, True
            values[i] = value
            sums[i] += value
            if value < lowest[i]:
                lowest[i] = value
            elif value > highest[i]:
                highest[i] = value
        self.steps += 1
        return emptied

    def cause_of_death(self) -> str | None:
        """The first fatal need that is at its minimum."""
        levels = zip(self.needs.items(), self.values, strict=True)
        return next((name for (name, need), value in levels if need.fatal and value <= need.range[0]), None)

    def by_name(self, values: Sequence[float]) -> dict[str, float]:
        return dict(zip(self.names, values, strict=True))

    @property
    def happiness(self) -> float:
        return self._happiness(self.values)

    @property
    def mean_happiness(self) -> float:
        return self._happiness([total / self.steps for total in self._sums] if self.steps else self.values)

    def _happiness(self, values: Sequence[float]) -> float:
        shares = [(values[i] - low) / (high - low) for i, low, _, high in self._limits]
        return 100.0 * sum(shares) / len(shares)
