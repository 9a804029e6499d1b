"""A crowd's params: the brain's values, until agents are given their own."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any

import numpy as np

from volition.crowd.columns import Array, by_agent
from volition.crowd.crowd_state import ParamSource
from volition.errors import InputError, UsageError
from volition.faults import unknown
from volition.model.brain_definition import BrainDefinition, param_limits


class CrowdParams(MutableMapping[str, Any]):
    """Each is an array with a value for each agent, which may also be changed in place."""

    def __init__(self, brain: BrainDefinition, size: int) -> None:
        self._brain, self._size = brain, size
        self._values: dict[str, Array] = {}
        self._unset: dict[str, Array] = {}
        """For each of `_values`: what it held when it was the brain's, and NaN where it has been set."""
        self._from_context: Mapping[str, Array] = {}
        """Those that the last columns supplied, for a cooldown that starts between decisions."""

    def __getitem__(self, name: str) -> Array:
        if name not in self._brain.params:
            raise KeyError(name)
        if name not in self._values:
            self._keep(name, np.full(self._size, np.nan))
        return self._values[name]

    def __setitem__(self, name: str, value: Any) -> None:
        if name not in self._brain.params:
            raise UsageError(unknown("param", name, self._brain.params))
        try:
            values = by_agent(value, f"the param {name!r}", self._size).astype(float)
        except InputError as error:
            raise UsageError(str(error)) from error
        low, high = param_limits(self._brain)[name]
        if not np.isfinite(values).all():
            raise UsageError(f"the param {name!r} must be finite numbers.")
        if self._brain.params[name].range is None and ((values < low) | (values > high)).any():
            raise UsageError(f"some of these values are not legal where the param {name!r} is used.")
        self[name][:], self._unset[name][:] = values.clip(low, high), np.nan

    def __delitem__(self, name: str) -> None:
        if name not in self._brain.params:
            raise KeyError(name)
        self._values.pop(name, None)

    def clear(self) -> None:
        self._values.clear()

    def __iter__(self) -> Iterator[str]:
        return iter(self._brain.params)

    def __len__(self) -> int:
        return len(self._brain.params)

    def __repr__(self) -> str:
        return f"<params {', '.join(self)} of {self._size} agents>"

    def _own(self) -> dict[str, Array]:
        """Return the values that agents were given, within their limits. NaN follows the brain."""
        limits = param_limits(self._brain)
        return {
            name: np.where(each == self._unset[name], np.nan, each.clip(*limits.get(name, (-np.inf, np.inf))))
            for name, each in self._values.items()
        }

    def _keep(self, name: str, own: Array) -> None:
        shared = self._brain.params[name].value if name in self._brain.params else np.nan
        limits = param_limits(self._brain).get(name, (-np.inf, np.inf))
        self._values[name] = np.where(np.isnan(own), shared, own.clip(*limits))
        self._unset[name] = np.where(np.isnan(own), shared, np.nan)

    def _become(
        self, brain: BrainDefinition, size: int, own: Mapping[str, Array], from_context: Mapping[str, Array]
    ) -> None:
        self._brain, self._size, self._values = brain, size, {}
        self._from_context = {name: each for name, each in from_context.items() if name in brain.params}
        for name, each in own.items():
            self._keep(name, each)

    def _varied(self, from_context: Mapping[str, Array]) -> dict[str, Array]:
        """Return the params that may differ between agents: the context's, else the agent's own."""
        found = {}
        for name in self._brain.params.keys() & {*self._values, *from_context}:
            value: Any = self._brain.params[name].value
            for source in (self._values, from_context):
                if name in source:
                    given = by_agent(source[name], f"the param {name!r}", self._size)
                    gaps = np.isnan(given)
                    value = np.where(gaps, value, given.astype(float)) if gaps.any() else given
            found[name] = value
        return found

    def _source(self, varied: Mapping[str, Array]) -> ParamSource:
        """Return a function that gives a param for some agents, within its limits. See `_varied`."""

        def values(name: str, agents: Array | slice) -> Any:
            if name not in varied:
                return np.float64(self._brain.params[name].value)
            own = np.broadcast_to(varied[name], self._size)[agents]
            return own.astype(float).clip(*param_limits(self._brain)[name])

        return values
