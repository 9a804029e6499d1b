"""One character: a shared brain, and the small state that is its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from typing import TYPE_CHECKING, Any

from volition.decide import reference
from volition.decide.generated.evaluator import Evaluator, timed_action
from volition.decide.input_reader import Readings
from volition.decide.mind_state import FORCED, Choice, MindState
from volition.decide.options import PLAIN, options_for
from volition.decide.saved_state import state_from_json, state_to_json
from volition.decide.situation import Situation
from volition.decide.target_identity import TargetKey
from volition.errors import UsageError
from volition.explain.trace import Trace
from volition.faults import finite, game_time, unknown, whole_seed
from volition.model.considerations import accepts

if TYPE_CHECKING:
    from volition.explain.why_not import WhyNot
    from volition.mind.brain import Brain

Listener = Callable[[Situation, Readings, Choice, int], None]
"""Hears of each decision: the situation before it, the readings, the choice, and its target's row."""


def time_for(brain: Brain, now: float | None) -> float | None:
    """The game time, which only a brain with no cooldown and no timed hold can do without."""
    if now is not None:
        return game_time(now)
    if timed := timed_action(brain):
        raise UsageError(
            f"{timed!r} has a cooldown or a timed hold, so this brain needs the time. "
            "Pass now=<game time in seconds>."
        )
    return None


def refuse_timed(brain: Brain, taker: str) -> None:
    """For a mind or a crowd that is driven without `now`, before it takes this brain."""
    if timed := timed_action(brain):
        raise UsageError(
            f"the new brain's {timed!r} has a cooldown or a timed hold, but this {taker} is driven "
            "without `now`. Pass now=<game time in seconds> to decide before you swap it in."
        )


class Mind:
    """One character's running action, cooldowns, params and random counter. Make it with `brain.mind()`."""

    __slots__ = (
        "__weakref__",
        "_brain",
        "_clockless",
        "_evaluator",
        "_listener",
        "_numbers",
        "_readers",
        "_state",
        "_strict",
    )

    def __init__(
        self,
        brain: Brain,
        *,
        seed: int = 0,
        params: Mapping[str, float] | None = None,
        readers: Mapping[str, Callable[..., Any]] | None = None,
        strict: bool = False,
    ) -> None:
        self._state = MindState(seed=whole_seed(seed))
        self._readers = dict(readers or {})
        for name, reader in self._readers.items():
            if name not in brain.inputs:
                raise UsageError(f"readers: {unknown('input', name, brain.inputs)}")
            of_target = bool(brain.inputs[name].of)
            if not callable(reader) or not accepts(reader, 1 + of_target):
                takes = "the context and the target" if of_target else "the context"
                raise UsageError(f"readers: {name!r} must be a function of {takes}, not {reader!r}.")
        self._strict = strict
        self._clockless = False
        self._listener: Listener | None = None
        self._adopt(brain)
        self.params.update(params or {})

    @property
    def brain(self) -> Brain:
        """Assign another brain at any time. State carries over by name."""
        return self._brain

    @brain.setter
    def brain(self, brain: Brain) -> None:
        if not isinstance(brain, type(self._brain)):
            hint = " Use its .full_brain." if hasattr(brain, "brain") else ""
            raise UsageError(f"a mind's brain must be a Brain, not a {type(brain).__name__}.{hint}")
        if self._clockless:
            refuse_timed(brain, "mind")
        self._adopt(brain)

    @property
    def params(self) -> MutableMapping[str, float]:
        """This mind's params. Assign to change one, and delete to follow the brain's value again."""
        return _Params(self)

    @property
    def action(self) -> str | None:
        """The running action."""
        return self._state.action

    def decide(
        self,
        context: object,
        now: float | None = None,
        *,
        among: Iterable[str] | None = None,
        budget: float | None = None,
        inertia: bool = True,
        select: str | None = None,
        top: int | None = None,
    ) -> Choice:
        """Choose, and make that the running action.

        `now` is game time in seconds. `among` limits the actions, `budget` is seconds of wall
        time, `inertia=False` sets inertia aside, and `select` and `top` replace the brain's.
        """
        state, evaluator = self._state, self._evaluator
        options = PLAIN
        if not (among is None and budget is None and inertia and select is None and top is None):
            options = options_for(self._brain, among, budget, inertia, select, top)
        if evaluator.timed if now is None else type(now) is not float or now - now:
            now = time_for(self._brain, now)
        readings = Readings(evaluator.senses, context, self._readers, self._strict)
        outcome = evaluator.choose(state, readings, now, options, self._numbers)
        self._clockless = now is None
        if self._listener is None:
            return state.commit(self._brain, outcome, readings, now)
        before = Situation(self._brain, state.copy(), readings, now, options)
        choice = state.commit(self._brain, outcome, readings, now)
        self._listener(before, readings, choice, outcome[1])
        return choice

    def explain(
        self,
        context: object,
        now: float | None = None,
        *,
        among: Iterable[str] | None = None,
        budget: float | None = None,
        inertia: bool = True,
        select: str | None = None,
        top: int | None = None,
    ) -> Trace:
        """What `decide` would do, and why, for every candidate. It changes nothing."""
        options = options_for(self._brain, among, budget, inertia, select, top)
        now = time_for(self._brain, now)
        readings = Readings(self._evaluator.senses, context, self._readers, self._strict)
        return reference.explain(Situation(self._brain, self._state, readings, now, options))

    def why_not(
        self,
        action: str,
        context: object,
        now: float | None = None,
        *,
        target: object = None,
        among: Iterable[str] | None = None,
        inertia: bool = True,
        select: str | None = None,
        top: int | None = None,
    ) -> WhyNot:
        """What holds an action back, and the smallest changes of one input that make it win.

        `target` is one of the action's targets, or its id; without it, any will do. It changes nothing.
        """
        from volition.explain.why_not import why_not

        self._brain._action(action)
        options = options_for(self._brain, among, None, inertia, select, top)
        now = time_for(self._brain, now)
        readings = Readings(self._evaluator.senses, context, self._readers, self._strict)
        return why_not(Situation(self._brain, self._state, readings, now, options), action, target)

    def finish(self, now: float | None = None) -> None:
        """The running action has ended. Harmless when none runs."""
        state = self._state
        if state.action is not None:
            now = time_for(self._brain, now)
            if self._brain.actions[state.action].linger:
                state.lingering = (state.action, state.target)
            state.stop(self._brain, now)
            state.announce = False

    def force(self, action: str, target: object = None, now: float | None = None) -> None:
        """Run this action until `finish` or the next `force`, whatever the scores."""
        self._brain._check_target(action, target)
        key = None if target is None else TargetKey.of(target)
        self._state.start(self._brain, action, key, time_for(self._brain, now), 0, FORCED)
        self._state.announce = True

    def state(self) -> dict[str, Any]:
        """Everything this mind remembers, as plain JSON data for a save game."""
        return state_to_json(self._state)

    def restore(self, state: Mapping[str, Any]) -> None:
        """Take up a saved state. If the brain has changed since, state carries over by name."""
        self._state = state_from_json(state)
        self._adopt(self._brain)

    def _param(self, name: str) -> float:
        """A param as the last decision had it, which may be from the context."""
        return self._state.param(self._brain, name, self._state.context_params)

    def _adopt(self, brain: Brain) -> None:
        brain._check_bound()
        self._evaluator = Evaluator.of(brain, frozenset(self._readers.keys() & brain.inputs.keys()))
        self._brain = brain
        self._state.carry_over(brain)
        self._gather_params()

    def _gather_params(self) -> None:
        self._numbers = tuple([self._state.param(self._brain, name, {}) for name in self._brain.params])

    def __getstate__(self) -> tuple[Any, ...]:
        return self._brain, self._state.copy(), self._readers, self._strict, self._clockless

    def __setstate__(self, pickled: tuple[Any, ...]) -> None:
        brain, self._state, self._readers, self._strict, self._clockless = pickled
        self._listener = None
        self._adopt(brain)

    def __repr__(self) -> str:
        return f"<Mind running {self._state.action!r}>"


class _Params(MutableMapping[str, float]):
    """A live view of one mind's params."""

    def __init__(self, mind: Mind) -> None:
        self._mind = mind

    def __getitem__(self, name: str) -> float:
        return self._mind._state.param(self._mind.brain, name, {})

    def __setitem__(self, name: str, value: float) -> None:
        brain = self._mind.brain
        if name not in brain.params:
            raise UsageError(unknown("param", name, brain.params))
        if (number := finite(value)) is None:
            raise UsageError(f"the param {name!r} must be a finite number, not {value!r}.")
        low, high = brain._limits[name]
        if brain.params[name].range is None and not low <= number <= high:
            raise UsageError(f"the param {name!r} cannot be {number:g}: that is not legal where it is used.")
        self._mind._state.params[name] = min(max(number, low), high)
        self._mind._gather_params()

    def __delitem__(self, name: str) -> None:
        if name not in self._mind.brain.params:
            raise KeyError(name)
        self._mind._state.params.pop(name, None)
        self._mind._gather_params()

    def clear(self) -> None:
        self._mind._state.params.clear()
        self._mind._gather_params()

    def __iter__(self) -> Iterator[str]:
        return iter(self._mind.brain.params)

    def __len__(self) -> int:
        return len(self._mind.brain.params)

    def __repr__(self) -> str:
        return repr(dict(self))
