"""Gymnasium environments as games to tune on. It needs the `gym` extra.

A brain's inputs stand for the numbers of the observation, and its actions for those of the action space, both
in declared order. Nothing here knows any one environment.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from volition import limits
from volition.errors import MissingExtraError, UsageError
from volition.mind.brain_and_mind import Brain
from volition.model.actions import Action
from volition.model.brain_definition import game_inputs, target_lists
from volition.model.inputs import BOOL, Input

_MOST_STEPS = 1000
"""The length of an episode, if the environment sets none."""
_SAMPLED_STEPS = 5000
_MOST_NAMES = 64
"""An observation that is one of more states than this is read as a number."""
_LOOSE_BOUNDS = 4.0
"""Bounds that are so many times as wide as what random play meets are replaced by that."""


class _Reading(NamedTuple):
    """One number of an observation."""

    name: str
    low: float
    high: float
    is_whole: bool


class GymScore:
    """A `score` for `tune`: the reward of one episode of the environment with this id.

    Game time is the count of steps. A brain that chooses nothing takes the first action.
    """

    def __init__(self, env_id: str) -> None:
        self.env_id = env_id
        self._env = _make(env_id)
        self._readings = list(_readings_of(self._env.observation_space, "obs"))

    def __reduce__(self) -> tuple[Any, ...]:
        return GymScore, (self.env_id,)

    def __repr__(self) -> str:
        return f"GymScore({self.env_id!r})"

    def __call__(self, brain: Brain, seed: int) -> float:
        self.check(brain)
        env, mind = self._env, brain.mind(seed=seed)
        first = int(env.action_space.start)
        numbers = {None: first} | {name: first + i for i, name in enumerate(brain.actions)}
        keys = [each.from_ or name for name, each in game_inputs(brain).items()]
        inputs = zip(keys, game_inputs(brain).values(), self._readings, strict=True)
        named = [(key, each.one_of, reading.low) for key, each, reading in inputs if each.one_of]
        flags = [
            key for key, each in zip(keys, game_inputs(brain).values(), strict=True) if each.type == BOOL
        ]
        observation, total, now = env.reset(seed=seed)[0], 0.0, 0.0
        while True:
            context: dict[str, Any] = dict(
                zip(keys, _numbers_in(observation, env.observation_space), strict=True)
            )
            for key in flags:
                context[key] = context[key] >= 0.5
            for key, names, low in named:
                context[key] = names[int(context[key] - low)]
            observation, reward, has_ended, is_cut_short, _ = env.step(
                numbers[mind.decide(context, now).action]
            )
            total, now = total + float(reward), now + 1.0
            if has_ended or is_cut_short:
                return total

    def check(self, brain: object) -> None:
        """Raise `UsageError` unless this is a brain whose inputs and actions fit the environment."""
        start_anew = f"For a brain that fits, run: volition new --gym {self.env_id}"
        if not isinstance(brain, Brain) or target_lists(brain):
            raise UsageError(f"{self.env_id} takes a plain brain: no scenario, and no targets. {start_anew}")
        inputs = game_inputs(brain)
        for what, needed, own in (
            ("input for each number of its observation", len(self._readings), len(inputs)),
            ("action for each of its own", int(self._env.action_space.n), len(brain.actions)),
        ):
            if own != needed:
                raise UsageError(
                    f"{self.env_id} needs one {what}, in order: {needed:,} in all. "
                    f"This brain has {own}. {start_anew}"
                )
        for (name, declared), reading in zip(inputs.items(), self._readings, strict=True):
            if declared.one_of and not (reading.is_whole and reading.high - reading.low == declared.high):
                count = len(declared.one_of)
                raise UsageError(
                    f"{name!r} lists {count} names, and {self.env_id} has no {count} states there."
                )

    def blank_brain(self) -> Brain:
        """Return a brain with inputs and actions that fit the environment, and no considerations."""
        actions = {f"action_{i}": Action() for i in range(int(self._env.action_space.n))}
        if len(self._readings) > limits.GROWTH_SITES:
            raise UsageError(
                f"an observation of {self.env_id} has {len(self._readings):,} numbers, and a brain can grow "
                f"from at most {limits.GROWTH_SITES}. Write a --score function that gives it a few measures."
            )
        is_state = type(self._env.observation_space).__name__ == "Discrete"
        pairs = zip(self._readings, self._random_play().T, strict=True)
        inputs = {reading.name: _input_for(reading, seen, is_state) for reading, seen in pairs}
        return Brain(inputs=inputs, actions=actions, fallback="action_0")

    def _random_play(self) -> Any:
        """Return the numbers of many observations, by step."""
        env, rows = self._env, []
        env.action_space.seed(0)
        env.reset(seed=0)
        for _ in range(_SAMPLED_STEPS):
            observation, _, has_ended, is_cut_short, _ = env.step(env.action_space.sample())
            rows.append(_numbers_in(observation, env.observation_space))
            if has_ended or is_cut_short:
                env.reset()
        return np.array(rows, float)


def _make(env_id: str) -> Any:
    try:
        import gymnasium
    except ImportError as error:
        raise MissingExtraError.of("gym", "Gymnasium") from error
    try:
        env: Any = gymnasium.make(env_id, disable_env_checker=True)
    except (gymnasium.error.Error, ImportError, TypeError, ValueError) as error:
        raise UsageError(f"Gymnasium cannot make {env_id!r}: {error}") from error
    if not isinstance(env.action_space, gymnasium.spaces.Discrete):
        raise UsageError(
            f"the actions of {env_id} are {env.action_space}, and a brain chooses one action from a list. "
            "Use an environment with Discrete actions, or map each action to values in a --score function."
        )
    return env if env.spec.max_episode_steps else gymnasium.wrappers.TimeLimit(env, _MOST_STEPS)


def _parts_of(space: Any) -> Mapping[Any, Any]:
    """Return the spaces inside a `Dict` or a `Tuple`, by key or position."""
    parts = getattr(space, "spaces", {})
    return parts if isinstance(parts, Mapping) else dict(enumerate(parts))


def _readings_of(space: Any, name: str) -> Iterator[_Reading]:
    from gymnasium import spaces

    if isinstance(space, (spaces.Dict, spaces.Tuple)):
        for key, part in _parts_of(space).items():
            yield from _readings_of(part, key if name == "obs" and isinstance(key, str) else f"{name}_{key}")
        return
    lows: Any
    if isinstance(space, spaces.Box):
        lows, highs = space.low, space.high
    elif isinstance(space, (spaces.Discrete, spaces.MultiDiscrete)):
        lows, highs = (
            space.start,
            space.start + (space.n if isinstance(space, spaces.Discrete) else space.nvec) - 1,
        )
    elif isinstance(space, spaces.MultiBinary):
        lows, highs = np.zeros(space.shape), np.ones(space.shape)
    else:
        raise UsageError(f"an observation of {space} is no fixed list of numbers. Write a --score function.")
    is_whole = np.issubdtype(space.dtype, np.integer)
    for i, (low, high) in enumerate(zip(np.ravel(lows).tolist(), np.ravel(highs).tolist(), strict=True)):
        yield _Reading(name if np.size(lows) == 1 else f"{name}_{i}", float(low), float(high), bool(is_whole))


def _numbers_in(observation: Any, space: Any) -> list[float]:
    if type(observation) is np.ndarray or not (parts := _parts_of(space)):
        numbers: list[float] = np.asarray(observation).ravel().tolist()
        return numbers
    return [number for key, part in parts.items() for number in _numbers_in(observation[key], part)]


def _input_for(reading: _Reading, seen: Any, is_state: bool) -> Input:
    """Return an input whose range is the space's own, unless random play shows that to be far too wide."""
    _, low, high, is_whole = reading
    if (low, high) == (0, 1) and (is_whole or set(seen.tolist()) == {0, 1}):
        return Input(type=BOOL)
    if is_state and 1 <= high - low < _MOST_NAMES:
        return Input(one_of=[f"state_{i}" for i in range(int(low), int(high) + 1)])
    least, most = np.percentile(seen, [1, 99]).tolist()
    if least == most:
        least, most = (low, high) if 0 < high - low < math.inf else (least - 1, most + 1)
    if high - low > _LOOSE_BOUNDS * (most - least) and not (is_whole and high - low < _MOST_NAMES):
        if least < 0 < most:
            least, most = -max(-least, most), max(-least, most)
        margin = (most - least) / 4
        low, high = max(least - margin, low), min(most + margin, high)
    if not low < high:
        low, high = least, most
    digits = 1 - math.floor(math.log10(high - low)) + (1 if (low, high) == reading[1:3] else 0)
    return Input(round(low, digits) + 0.0, round(high, digits) + 0.0)
