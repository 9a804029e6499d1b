"""`Crowd`: many characters of one brain, with the same choices as so many `Mind`s."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable, Iterable, Mapping, MutableMapping
from typing import Any, cast

import numpy as np

from volition import limits
from volition.decide.options import PLAIN, options_for, refuse_timed, time_for
from volition.errors import MissingExtraError, UsageError
from volition.explain.trace import Trace
from volition.faults import game_time, whole_seed
from volition.mind.brain_and_mind import Brain, Mind
from volition.model.action_reads import memory_read_by
from volition.model.brain_definition import action_named, actions_named, check_bound, check_target
from volition.model.memory_inputs import Ending
from volition.model.name_checks import functions_in

try:
    import llvmlite  # noqa: F401
except ImportError as _error:
    raise MissingExtraError.of("crowd", "llvmlite") from _error

from volition.crowd import crowd_decision, saved_crowd
from volition.crowd.columns import NONE, Array, Columns
from volition.crowd.crowd_decision import Choices
from volition.crowd.crowd_params import CrowdParams
from volition.crowd.crowd_state import FIELDS, CrowdState, ParamSource

__all__ = ["Choices", "Crowd"]

_HIGHEST_RANK = 2**24


class Crowd:
    """`size` agents, of which agent i draws as a `Mind` with the seed `seed + i`.

    A large crowd is shared among `threads`: by default, one for each core. A method that takes
    `agents` takes an index, a list of them, a slice or a mask.
    """

    def __init__(self, brain: Brain, size: int, *, seed: int = 0, threads: int | None = None) -> None:
        _check(brain)
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._threads = cores if threads is None else _count("threads", threads, 1, 1024)
        self._state = CrowdState(brain, whole_seed(seed), _count("size", size, 0, limits.CROWD_AGENTS))
        self._params = CrowdParams(brain, len(self))
        self._clockless = False

    def __len__(self) -> int:
        return self._state.size

    def __repr__(self) -> str:
        return f"<Crowd of {len(self):,}>"

    @property
    def brain(self) -> Brain:
        """Assign another brain at any time. State carries over by name."""
        return cast(Brain, self._state.brain)

    @brain.setter
    def brain(self, brain: Brain) -> None:
        check_swap(self, brain)
        self._params._become(brain, len(self), self._params._own(), self._params._from_context)
        self._state.adopt(brain, list(self.brain.actions))

    @property
    def params(self) -> MutableMapping[str, Any]:
        """An array for each param. Assign to it or into it; delete it to follow the brain's value again."""
        return self._params

    @property
    def action(self) -> Array:
        """Each agent's running action, as an index; -1 for none. It is a copy."""
        return self._state.action.copy()

    def decide(
        self,
        columns: Mapping[str, Any],
        now: float | None = None,
        *,
        among: Iterable[str] | None = None,
        inertia: bool = True,
        select: str | None = None,
        top: int | None = None,
    ) -> Choices:
        """Choose for every agent, and make those the running actions.

        `columns` maps each input to an array with a value for each agent, or to one number for all. A
        target's input has the shape (agents, targets), with NaN where there is no target. A `one_of` input
        is given as the index of its name, or -1 when it is missing.
        """
        options = PLAIN
        if not (among is None and inertia and select is None and top is None):
            options = options_for(self.brain, among, None, inertia, select, top)
        now, checked = time_for(self.brain, now), Columns(self.brain, columns, len(self))
        choices = crowd_decision.decide(self._state, self._params, checked, now, options, self._threads)
        self._clockless = now is None
        return choices

    def finish(self, agents: Any, now: float | None = None) -> None:
        """These agents' running actions have ended. Harmless for those that run none."""
        self._state.finish(
            self._indices(agents), Ending.FINISHED, time_for(self.brain, now), self._last_params()
        )

    def fail(self, agents: Any, now: float | None = None) -> None:
        """End these agents' running actions as `finish` does, and remember that they failed."""
        self._state.finish(
            self._indices(agents), Ending.FAILED, time_for(self.brain, now), self._last_params()
        )

    def forget(self, agents: Any, name: str | None = None) -> None:
        """Clear these agents' memory and cooldown of one action or tag, or of all. What runs, runs on."""
        self._state.forget(self._indices(agents), None if name is None else actions_named(self.brain, name))

    def cooldown_left(self, action: str, now: float) -> Array:
        """Return, for each agent, the seconds until an action's `cooldown` is over, or 0."""
        action_named(self.brain, action)
        return self._state.cooldown_left(action, game_time(now))

    def force(self, agents: Any, action: str, target: Any = None, now: float | None = None) -> None:
        """Run this action until `finish` or the next `force`. `target` is an id, or one for each agent."""
        check_target(self.brain, action, target)
        indices, ids = self._indices(agents), _array(NONE if target is None else target)
        if target is not None and (
            ids.dtype.kind not in "iu"
            or ids.shape not in ((), indices.shape)
            or (ids.astype(np.int64) < 0).any()
        ):
            raise UsageError(f"target must be an id from 0, or one for each of the {len(indices)} agents.")
        self._state.force(indices, action, ids, time_for(self.brain, now), self._last_params())

    def add(self, count: int = 1) -> range:
        """Add new agents at the end, and give their indices. Their seeds follow the last that was used."""
        state, size = self._state, len(self)
        count = _count("count", count, 0, limits.CROWD_AGENTS - size)

        def longer(array: Array, first: Any) -> Array:
            return np.concatenate([array, np.full((*array.shape[:-1], count), first, array.dtype)], axis=-1)

        self._resize(longer)
        state.birth[size:] = np.arange(state.born, state.born + count)
        state.born += count
        return range(size, size + count)

    def remove(self, agents: Any) -> None:
        """Take these agents out. The rest keep their order, as with `numpy.delete`, and their state."""
        stay = np.ones(len(self), bool)
        stay[self._indices(agents)] = False
        self._resize(lambda array, _: array.compress(stay, axis=-1))

    def mind(self, agent: int) -> Mind:
        """Return a `Mind` with a copy of one agent's state."""
        mind = self.brain.mind()
        mind.restore(saved_crowd.state_of_one(self._state, self._params, self._index(agent)))
        return mind

    def context(self, agent: int, columns: Mapping[str, Any]) -> dict[str, Any]:
        """Return one agent's share of the columns, as its `mind` takes it."""
        return saved_crowd.context_of_one(
            self.brain, Columns(self.brain, columns, len(self)), self._index(agent)
        )

    def explain(
        self, agent: int, columns: Mapping[str, Any], now: float | None = None, **options: Any
    ) -> Trace:
        """Return what `decide` would do for one agent, and why. It changes nothing."""
        trace = self.mind(agent).explain(self.context(agent, columns), now, **options)
        for candidate in trace.candidates:
            if candidate.target is not None:
                candidate.row = candidate.target["$column"]
        return trace

    def state(self) -> dict[str, Array]:
        """Return everything that the agents remember, as arrays for `numpy.savez`."""
        return saved_crowd.saved(self._state, self._params)

    def restore(self, state: Mapping[str, Any]) -> None:
        """Take up a saved state, of any size. If the brain has changed since, state carries over by name."""
        self._state, own, from_context = saved_crowd.restored(self.brain, state)
        self._params._become(self.brain, len(self), own, from_context)

    def _resize(self, resized: Callable[[Array, Any], Array]) -> None:
        """`resized` takes an array whose last axis is the agents, and its value for a new agent."""
        state, params = self._state, self._params
        own = {name: resized(array, np.nan) for name, array in params._own().items()}
        from_context = {name: resized(array, np.nan) for name, array in params._from_context.items()}
        cooldowns = {name: resized(array, -np.inf) for name, array in state.cooldowns.items()}
        state.now = resized(state.times(), -np.inf)
        arrays = {name: resized(array, FIELDS[name][1]) for name, array in state.arrays().items()}
        state.take(arrays, cooldowns, state.memory.resized(resized))
        params._become(self.brain, state.size, own, from_context)

    def _last_params(self) -> ParamSource:
        """Return the params as the last decision had them, which may be from its columns."""
        return self._params._source(self._params._varied(self._params._from_context))

    def _index(self, agent: int) -> int:
        return _count("agent", agent, -len(self), len(self) - 1) % len(self)

    def _indices(self, agents: Any) -> Array:
        size = len(self)
        try:
            given = _array(np.arange(size)[agents] if isinstance(agents, slice) else agents)
        except (TypeError, ValueError) as error:
            raise UsageError(f"agents is a slice that makes no sense: {error}.") from error
        if given.dtype == bool and given.shape == (size,):
            return np.flatnonzero(given)
        if given.ndim > 1 or (given.dtype.kind not in "iu" and given.size):
            raise UsageError(
                f"agents must be an index, a list of them, a slice, or a mask of {size} bools; "
                f"not {given.dtype} of shape {given.shape}."
            )
        if given.size and not -size <= int(given.min()) <= int(given.max()) < size:
            raise UsageError(f"there are {size} agents, so these indices are out of range.")
        return given.astype(np.int64).reshape(-1)


def check_swap(crowd: Crowd, brain: Brain) -> None:
    """Raise `UsageError` if the crowd cannot take this brain."""
    _check(brain)
    if crowd._clockless:
        refuse_timed(brain, "crowd")


def _array(given: Any) -> Array:
    """One that is ragged gets a type that the caller refuses."""
    try:
        return np.asarray(given)
    except (TypeError, ValueError):
        return np.asarray(None)


def _count(name: str, given: Any, least: int, most: int) -> int:
    try:
        if least <= (count := operator.index(given)) <= most:
            return count
    except TypeError:
        pass
    raise UsageError(f"{name} must be a whole number from {least:,} to {most:,}, not {given!r}.")


def _check(brain: object) -> None:
    if not isinstance(brain, Brain):
        hint = " Use its .full_brain." if hasattr(brain, "full_brain") else ""
        raise UsageError(f"a crowd's brain must be a Brain, not a {type(brain).__name__}.{hint}")
    check_bound(brain)
    for path, _, function in functions_in(brain.actions):
        raise UsageError(
            f"{path[1]!r} uses the function {function.name!r}, which a crowd cannot run. "
            "Make it an input, and pass its values as a column."
        )
    for name, action in brain.actions.items():
        for read in memory_read_by(brain, name):
            if read.kind == "team":
                raise UsageError(
                    f"{name!r} reads {read.name}, which a crowd cannot give, as its agents all decide at "
                    "once. Use minds in a Team, or count from crowd.action and pass that as an input."
                )
        if action.rank > _HIGHEST_RANK:
            raise UsageError(f"{name!r} has a rank above {_HIGHEST_RANK:,}, which a crowd cannot tell apart.")
