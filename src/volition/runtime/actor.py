"""Carry out a mind's choices: each action is a generator function that runs one step a frame."""

from __future__ import annotations

import inspect
import logging
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import suppress
from typing import Any

from volition.decide.mind_state import Choice
from volition.decide.options import time_for
from volition.errors import UsageError
from volition.faults import finite, nearest
from volition.mind.brain_and_mind import Mind, core_of
from volition.model.brain_definition import members, warnings_given
from volition.model.considerations import accepts
from volition.model.memory_inputs import Ending

_log = logging.getLogger("volition")


class Actor:
    """Starts, resumes, interrupts and finishes the behaviours of one mind.

    A behaviour takes the actor, and yields once a frame. It runs to its first `yield` as soon as it is
    chosen, because Python skips the `finally` of a generator that is closed before it has begun.
    It fails by returning False or by raising, and finishes by returning anything else.
    """

    def __init__(self, mind: Mind, behaviours: Mapping[str, Callable[[Actor], object]]) -> None:
        _check_arguments(mind, behaviours)
        self._mind, self._behaviours = mind, dict(behaviours)
        self.context: Any = None
        """The context of the last decision."""
        self.target: Any = None
        """The running behaviour's target, as the last decision found it."""
        self.choice: Choice | None = None
        """The last choice of the running behaviour's action, with its `data`."""
        self.now: float | None = None
        self._action: str | None = None
        self._steps: Generator[object, None, object] | None = None
        self._state, self._brain = core_of(mind).state, mind.brain
        self._runnable: frozenset[str] | None = None
        self._stepped_at: float | None = None
        self._just_started = self._ended = False
        self._in_behaviour = self._stopping = False

    @property
    def mind(self) -> Mind:
        return self._mind

    @property
    def action(self) -> str | None:
        """The action whose behaviour is running."""
        return self._action

    @property
    def dt(self) -> float:
        """Game seconds since the previous frame; 0 in the first, and without `now`."""
        if self.now is None or self._stepped_at is None:
            return 0.0
        return max(self.now - self._stepped_at, 0.0)

    def update(self, context: object, now: float | None = None, **options: Any) -> Choice:
        """Run one frame: `decide`, then `step`. Return the choice."""
        try:
            choice = self.decide(context, now, **options)
            self.step(now)
        finally:
            self._stepped_at = self.now  # A frame in which a behaviour failed has passed too.
        return choice

    def decide(self, context: object, now: float | None = None, **options: Any) -> Choice:
        """Call `Mind.decide` and return its choice. A changed choice replaces the running behaviour."""
        self._forbid_reentry("decide")
        if (runnable := self._runnable_actions()) is not None:
            options["among"] = _narrowed(options.get("among"), runnable, members(self._brain))
        in_sync = self._is_in_sync()
        choice = self._mind.decide(context, now, **options)
        self.context = context
        self.now = time_for(self._mind.brain, now)
        self._ended = False
        if in_sync and not choice.changed:
            self.choice, self.target = choice, choice.target
            return choice
        try:
            self._close()
        finally:
            self._start(choice)
        return choice

    def step(self, now: float | None = None) -> None:
        """Resume the behaviour, unless it was started in this frame and so has had its step."""
        self._forbid_reentry("step")
        now = time_for(self._mind.brain, now)
        had_its_step = self._just_started and now == self.now
        self.now, self._just_started = now, False
        try:
            if self._action is not None and not self._is_in_sync():
                self._end(Ending.INTERRUPTED)
            elif self._action is not None and not had_its_step:
                self._resume()
        finally:
            self._stepped_at = now

    def stop(self, now: float | None = None) -> None:
        """Interrupt the behaviour and tell the mind. From inside it, this takes effect at its next yield."""
        if now is not None:
            self.now = time_for(self._mind.brain, now)
        self._stopping = True
        if not self._in_behaviour:
            self._end(Ending.INTERRUPTED)

    def wait(self, seconds: float) -> Generator[None, None, None]:
        """Yield once a frame until `seconds` of game time have passed. Use it with `yield from`."""
        if finite(seconds) is None:
            raise UsageError(f"wait takes a finite number of seconds, not {seconds!r}.")
        if (since := self.now) is None:
            raise UsageError("wait needs the time. Pass now=<game time in seconds> to the actor.")
        while self.now is not None and self.now - since < seconds - 1e-9:
            before = self.now
            yield
            if self.now is not None and self.now < before:  # A step back counts as no time passing.
                since += self.now - before

    def _wants_decision(self) -> bool:
        return self._ended or core_of(self._mind).state.announce

    def _is_in_sync(self) -> bool:
        """Return whether the mind still runs this behaviour's action: a force, restore or swap ends it."""
        state = core_of(self._mind).state
        is_same_action = self._action is not None and state.action == self._action
        return state is self._state and is_same_action and not state.announce

    def _start(self, choice: Choice) -> None:
        if choice.action in self._behaviours and not self._stopping:
            self._action, self.choice, self.target = choice.action, choice, choice.target
            self._state = core_of(self._mind).state
            self._steps = _steps_of(self._behaviours[choice.action], self)
            self._just_started = True
            self._resume()
        else:
            ending = Ending.INTERRUPTED if self._stopping else Ending.FAILED
            self._stopping = False
            end_action(self._mind, ending, self.now)

    def _resume(self) -> None:
        assert self._steps is not None
        ending: Ending | None = Ending.FAILED  # It stays so if the behaviour raises.
        self._in_behaviour = True
        try:
            next(self._steps)
            ending = Ending.INTERRUPTED if self._stopping else None
        except StopIteration as returned:
            ending = Ending.FAILED if returned.value is False else Ending.FINISHED
        finally:
            self._in_behaviour = False
            if ending is not None:
                self._end(ending)

    def _end(self, ending: Ending) -> None:
        try:
            if self._is_in_sync():
                end_action(self._mind, ending, self.now)
        finally:
            try:
                self._close()
            finally:
                self._ended, self._stopping = True, False

    def _close(self) -> None:
        steps, self._steps = self._steps, None
        self._in_behaviour = True
        try:
            if steps is not None:
                steps.close()
        finally:
            self._action = self.choice = self.target = None
            self._in_behaviour = False

    def _runnable_actions(self) -> frozenset[str] | None:
        """Return the actions that have a behaviour, or None if all do. A reloaded brain may add actions."""
        if (brain := self._mind.brain) is not self._brain:
            self._brain = brain
            missing = [name for name in brain.actions if name not in self._behaviours]
            self._runnable = frozenset(brain.actions.keys() - missing) if missing else None
            warned = warnings_given(brain)
            for name in missing:
                subject = f"the behaviour {name!r}"
                if subject not in warned:
                    warned.add(subject)
                    _log.warning("the action %r has no behaviour, so actors leave it out.", name)
        return self._runnable

    def _forbid_reentry(self, call: str) -> None:
        if self._in_behaviour:
            raise UsageError(f"a behaviour cannot make its own actor {call}. Return from it instead.")

    def __repr__(self) -> str:
        return f"<Actor running {self._action!r}>"


def end_action(mind: Mind, ending: Ending, now: float | None) -> None:
    """Tell a mind how its running action ended."""
    if ending is Ending.FINISHED:
        mind.finish(now)
    elif ending is Ending.FAILED:
        mind.fail(now)
    else:
        core_of(mind).finish(now, ending=ending)


def _steps_of(behaviour: Callable[[Actor], object], actor: Actor) -> Generator[None, None, object]:
    """Call a behaviour, yield each time it does, and return its result. A plain function never yields."""
    if not isinstance(steps := behaviour(actor), Generator):
        return steps
    try:
        while True:
            next(steps)
            yield
    except StopIteration as returned:
        return returned.value
    finally:
        try:
            steps.close()
        except RuntimeError as error:
            if "ignored GeneratorExit" not in str(error):
                raise
            with suppress(RuntimeError):
                steps.close()
            raise UsageError(
                f"the behaviour of {actor.action!r} yielded while it was being interrupted. "
                "Take the `yield` out of its `finally` or `except`."
            ) from error


def _narrowed(
    among: Iterable[str] | None, runnable: frozenset[str], actions_of: Mapping[str, Iterable[str]]
) -> frozenset[str]:
    """Return the runnable actions that `among` names, by themselves or by a tag."""
    if among is None:
        return runnable
    names = [among] if isinstance(among, str) else among
    return runnable.intersection(action for name in names for action in actions_of.get(name, ()))


def _check_arguments(mind: Mind, behaviours: Mapping[str, Callable[[Actor], object]]) -> None:
    if not isinstance(mind, Mind):
        raise UsageError(f"an Actor takes a Mind, not a {type(mind).__name__}. Make one with brain.mind().")
    if not isinstance(behaviours, Mapping):
        raise UsageError(f"behaviours must map each action's name to a function, not be {behaviours!r}.")
    for name in mind.brain.actions:
        if name not in behaviours:
            typo = nearest(name, [str(each) for each in behaviours if each not in mind.brain.actions])
            hint = f"Is {typo!r} a slip for it?" if typo else "Give it one, even if that does nothing."
            raise UsageError(f"behaviours: the action {name!r} has none. {hint}")
    for name, each in behaviours.items():
        if inspect.iscoroutinefunction(each) or inspect.isasyncgenfunction(each):
            raise UsageError(f"behaviours: {name!r} is async. Write it with a plain `def` and `yield`.")
        if not callable(each) or not accepts(each, 1):
            raise UsageError(f"behaviours: {name!r} must be a function of the actor, not {each!r}.")
