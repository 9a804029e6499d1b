"""The levels of one character's needs. A `World` keeps one for each agent, and a game can keep its own."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from volition.errors import UsageError
from volition.faults import Faults, finite, game_time, unknown
from volition.formulas.parameters import Number
from volition.formulas.random_draws import draw
from volition.world.definition.forecast import Forecast
from volition.world.definition.parts import Start, check_start
from volition.world.definition.scenario import Scenario, conditions_of, expect_scenario, need_paths
from volition.world.definition.time_of_day import time_inputs
from volition.world.simulation.levels import (
    LevelHistory,
    NeedLimits,
    history_at,
    note_level,
    packed_history,
    packed_limits,
    step_levels,
)

_ROUNDING = 1e-9
"""How near a level a falling need counts as there, since many small steps do not add up exactly."""


class Needs(Mapping[str, float]):
    """A scenario's needs by name, each kept within its range. `start` overrides where they begin."""

    __slots__ = ("_history", "_limits", "_names", "_packed_limits", "_scenario", "_values")

    def __init__(
        self, scenario: Scenario, *, start: Mapping[str, Start] | None = None, seed: int = 0
    ) -> None:
        expect_scenario(scenario)
        self._scenario = scenario
        faults = Faults()
        self._names = {name: i for i, name in enumerate(scenario.needs)}
        own = {self._index(name): each for name, each in (start or {}).items()}
        self._values = array("d")
        ranges = tuple((need.range, need.critical) for need in scenario.needs.values())
        self._limits, self._packed_limits = _limits_of(ranges)
        for i, (name, need) in enumerate(scenario.needs.items()):
            first = check_start(faults, ("start", name), own[i], need.range) if i in own else need.start
            if isinstance(first, tuple):
                first = first[0] + draw(~seed, i) * (first[1] - first[0])
            self._values.append(need.range[1] if first is None else first)
        faults.raise_any()
        self._history = packed_history((LevelHistory(level, level, 0.0) for level in self._values), 0)

    def __getitem__(self, name: str) -> float:
        return self._values[self._names[name]]

    def __setitem__(self, name: str, value: float) -> None:
        i = self._index(name)
        self._values[i] = min(max(_amount(name, value), self._limits[i].low), self._limits[i].high)
        note_level(self._history, i, self._values[i])

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"Needs({dict(self)})"

    def advance(
        self,
        seconds: float,
        *,
        rates: Mapping[str, float] | None = None,
        params: Mapping[str, float] | None = None,
        now: float | None = None,
        inputs: Mapping[str, Any] | None = None,
    ) -> None:
        """Apply `seconds` of change. `rates` replace the needs' own, and `params` are `mind.params`.

        The effects that hold at the start apply throughout. They may read the game time `now`, and `inputs`.
        """
        if _amount("seconds", seconds) < 0:
            raise UsageError(f"seconds must be at least 0, not {seconds!r}.")
        given = self._checked(rates or {})
        scenario, param = self._scenario, param_lookup(self._scenario, params)
        per_second = [given.get(name, own) for name, own in zip(self, self._rates(param), strict=True)]
        if conditions_of(scenario).has_effects:
            if now is None and conditions_of(scenario).effects_read_time:
                raise UsageError("an effect of these needs reads the time. Pass the game time as now=.")
            added = self._effect_rates(shared_inputs(scenario, inputs, now), param)
            per_second = [rate + more for rate, more in zip(per_second, added, strict=True)]
        self._step(array("d", [rate * seconds for rate in per_second]))

    def give(self, amounts: Mapping[str, float]) -> None:
        """Add these amounts, by need. Raise `UsageError`, with nothing changed, for a bad name or amount."""
        for name, amount in self._checked(amounts).items():
            self[name] += amount

    @property
    def happiness(self) -> float:
        """The mean of the needs, each scaled to 0..100."""
        return self._happiness(self._values)

    @property
    def critical(self) -> list[str]:
        """The needs that are at or below their critical level."""
        needs = zip(self._scenario.needs.items(), self._values, self._limits, strict=True)
        return [
            name
            for (name, need), level, limits in needs
            if need.critical is not None and level <= limits.critical_level
        ]

    @property
    def cause_of_death(self) -> str | None:
        """The first fatal need that is at its minimum."""
        needs = zip(self._scenario.needs.items(), self._values, strict=True)
        return next((name for (name, need), value in needs if need.fatal and value <= need.range[0]), None)

    def _index(self, name: str) -> int:
        if name not in self._names:
            raise UsageError(unknown("need", name, self._names))
        return self._names[name]

    def _checked(self, amounts: Mapping[str, float]) -> dict[str, float]:
        checked = {}
        for name, amount in amounts.items():
            self._index(name)  # Raises for an unknown need.
            checked[name] = _amount(name, amount)
        return checked

    def _switch_to(self, fresh: Needs) -> None:
        """Switch to the needs of `fresh`. Shared needs keep their levels, clamped to the new range."""
        histories = []
        for i, (name, (low, high, *_)) in enumerate(zip(fresh._names, fresh._limits, strict=True)):
            level = lowest = highest = fresh._values[i]
            total = None
            if (old := self._names.get(name)) is not None:
                before = self._history_of(old)
                kept = self._values[old], before.lowest, before.highest
                level, lowest, highest = (min(max(each, low), high) for each in kept)
                total = before.total if self._scenario.needs[name].range == (low, high) else None
            fresh._values[i] = level
            histories.append(LevelHistory(lowest, highest, level * self._steps if total is None else total))
        fresh._history = packed_history(histories, self._steps)
        for slot in Needs.__slots__:
            setattr(self, slot, getattr(fresh, slot))

    @property
    def _steps(self) -> int:
        return int(self._history[-1])

    def _history_of(self, position: int) -> LevelHistory:
        return history_at(self._history, position)

    def _rates(self, param: Callable[[str], float]) -> list[float]:
        def number(given: Number) -> float:
            return param(given) if isinstance(given, str) else given

        return [number(need.rate) * number(need.rate_scale) for need in self._scenario.needs.values()]

    def _effect_rates(self, inputs: Mapping[str, Any], param: Callable[[str], float]) -> list[float]:
        """Return what the effects that hold now add to each need's rate."""
        conditions = conditions_of(self._scenario)
        return conditions.effect_rates(conditions.effects_held(self._values, inputs, param), param)

    def _step(self, changes: array[float]) -> bool:
        """Apply one step's changes and clamp. Return whether any need is critical or at its minimum."""
        return step_levels(self._values, changes, self._packed_limits, self._history)

    def _context(self) -> dict[str, object]:
        """Return the levels under their names, and under any path that the brain reads them from."""
        context: dict[str, object] = dict(zip(self._names, self._values, strict=True))
        for name, path in need_paths(self._scenario):
            context[path] = self[name]
        return context

    def _means(self) -> Sequence[float]:
        if not (steps := self._steps):
            return self._values
        return [self._history_of(i).total / steps for i in range(len(self))]

    def _happiness(self, values: Sequence[float]) -> float:
        levels = zip(values, self._limits, strict=True)
        return 100.0 * sum((level - low) / (high - low) for level, (low, high, _, _) in levels) / len(values)


@lru_cache(maxsize=16)
def _limits_of(
    needs: tuple[tuple[tuple[float, float], float | None], ...],
) -> tuple[list[NeedLimits], array[float]]:
    """Return the limits for these ranges and critical levels, and the same packed. All agents share them."""
    limits = []
    for (low, high), critical in needs:
        slack = _ROUNDING * min(high - low, 1.0)
        limits.append(NeedLimits(low, high, low + slack, (low if critical is None else critical) + slack))
    return limits, packed_limits(limits)


def copy_levels(needs: Needs) -> list[float]:
    """Return each need's level, in order."""
    return needs._values.tolist()


def mean_levels(needs: Needs) -> dict[str, float]:
    """Return each need's mean level over the steps so far, or its present level before the first."""
    return dict(zip(needs, needs._means(), strict=True))


def forecast_of(
    needs: Needs, inputs: Mapping[str, Any], param: Callable[[str], float], *, in_steps: bool
) -> Forecast:
    """Return a forecast from the present levels, at the rates and with the effects that hold now."""
    rates = needs._rates(param), needs._effect_rates(inputs, param)
    return Forecast(needs._scenario, needs._values, *rates, in_steps=in_steps)


def param_lookup(scenario: Scenario, params: Mapping[str, float] | None) -> Callable[[str], float]:
    """Return a function that gives a param from `params`, or else the brain's own value."""
    declared = scenario.brain.params
    return lambda name: (params or {}).get(name, declared[name].value)


def shared_inputs(scenario: Scenario, inputs: Mapping[str, Any] | None, now: float | None) -> dict[str, Any]:
    """Return a copy of the game's `inputs`, with the inputs that tell the time if anything reads them."""
    if inputs is not None and not isinstance(inputs, Mapping):
        raise UsageError(f"inputs must map the names of the brain's inputs to values, not be {inputs!r}.")
    if now is None or not conditions_of(scenario).is_time_read:
        return dict(inputs or {})
    return {**time_inputs(scenario.clock, game_time(now)), **(inputs or {})}


def _amount(name: str, value: object) -> float:
    if (number := finite(value)) is None:
        raise UsageError(f"{name}: must be a finite number, not {value!r}.")
    return number
