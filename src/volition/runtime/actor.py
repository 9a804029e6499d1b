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
from volition.model.brain_definition import warnings_given
from volition.model.considerations import accepts

_log = logging.getLogger("volition")


class Actor:
    """Starts, resumes, interrupts and finishes the behaviours of one mind.

    A behaviour takes the actor, and yields once a frame. It runs to its first `yield` as soon as it is
    chosen, because Python skips the `finally` of a generator that is closed before it has begun.
    """

    def __init__(self, mind: Mind, behaviours: Mapping[str, Callable[[Actor], object]]) -> None:
        _check(mind, behaviours)
        self._mind, self._behaviours = mind, dict(behaviours)
        self.context: Any = None
        """The context of the last decision."""
        self.target: Any = None
        """The running behaviour's target, as the last decision found it."""
        self.now: float | None = None
        self._action: str | None = None
        self._steps: Generator[object, None, object] | None = None
        self._state, self._brain = core_of(mind).state, mind.brain
        self._able: frozenset[str] | None = None
        self._stepped_at: float | None = None
        self._just_started = self._ended = False
        self._inside = self._stopping = False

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
        """One frame: `decide`, then `step`."""
        try:
            choice = self.decide(context, now, **options)
            self.step(now)
        finally:
            self._stepped_at = self.now  # A frame in which a behaviour failed has passed too.
        return choice

    def decide(self, context: object, now: float | None = None, **options: Any) -> Choice:
        """Let the mind decide, with the options of `Mind.decide`. A new choice displaces the behaviour."""
        self._refuse_from_inside("decide")
        if (able := self._able_actions()) is not None:
            options["among"] = _narrowed(options.get("among"), able)
        in_touch = self._in_touch()
        choice = self._mind.decide(context, now, **options)
        self.context, self.now, self._ended = context, time_for(self._mind.brain, now), False
        if in_touch and not choice.changed:
            self.target = choice.target
            return choice
        try:
            self._close()
        finally:
            self._start(choice)
        return choice

    def step(self, now: float | None = None) -> None:
        """Resume the behaviour, unless it was started in this frame and so has had its step."""
        self._refuse_from_inside("step")
        now = time_for(self._mind.brain, now)
        had_its_step = self._just_started and now == self.now
        self.now, self._just_started = now, False
        try:
            if self._action is not None and not self._in_touch():
                self._end()
            elif self._action is not None and not had_its_step:
                self._resume()
        finally:
            self._stepped_at = now

    def stop(self, now: float | None = None) -> None:
        """End the behaviour and tell the mind. Called from inside it, this takes effect at its next yield."""
        if now is not None:
            self.now = time_for(self._mind.brain, now)
        self._stopping = True
        if not self._inside:
            self._end()

    def wait(self, seconds: float) -> Generator[None, None, None]:
        """`yield from` this to let game time pass."""
        if finite(seconds) is None:
            raise UsageError(f"wait takes a finite number of seconds, not {seconds!r}.")
        if (since := self.now) is None:
            raise UsageError("wait needs the time. Pass now=<game time in seconds> to the actor.")
        while self.now is not None and self.now - since < seconds - 1e-9:
            yield

    def _wants_decision(self) -> bool:
        return self._ended or core_of(self._mind).state.announce

    def _in_touch(self) -> bool:
        """Whether the mind still runs this behaviour's action: a force, a restore or a new brain ends it."""
        state = core_of(self._mind).state
        return state is self._state and state.action == self._action is not None and not state.announce

    def _start(self, choice: Choice) -> None:
        if choice.action in self._behaviours and not self._stopping:
            self._action, self.target, self._state = choice.action, choice.target, core_of(self._mind).state
            self._steps, self._just_started = _steps_of(self._behaviours[choice.action], self), True
            self._resume()
        else:
            self._stopping = False
            self._mind.finish(self.now)

    def _resume(self) -> None:
        assert self._steps is not None
        goes_on, self._inside = False, True
        try:
            goes_on = next(self._steps, self) is not self
        finally:
            self._inside = False
            if self._stopping or not goes_on:
                self._end()

    def _end(self) -> None:
        try:
            if self._in_touch():
                self._mind.finish(self.now)
        finally:
            try:
                self._close()
            finally:
                self._ended, self._stopping = True, False

    def _close(self) -> None:
        steps, self._steps, self._inside = self._steps, None, True
        try:
            if steps is not None:
                steps.close()
        finally:
            self._action = self.target = None
            self._inside = False

    def _able_actions(self) -> frozenset[str] | None:
        """None when every action has a behaviour. A brain that is reloaded may bring one that has not."""
        if (brain := self._mind.brain) is not self._brain:
            self._brain, self._able = brain, None
            for name in brain.actions:
                if name not in self._behaviours:
                    self._able = frozenset(brain.actions.keys() & self._behaviours.keys())
                    if (subject := f"the behaviour {name!r}") not in (told := warnings_given(brain)):
                        told.add(subject)
                        _log.warning("the action %r has no behaviour, so actors leave it out.", name)
        return self._able

    def _refuse_from_inside(self, call: str) -> None:
        if self._inside:
            raise UsageError(f"a behaviour cannot make its own actor {call}. Return from it instead.")

    def __repr__(self) -> str:
        return f"<Actor running {self._action!r}>"


def _steps_of(behaviour: Callable[[Actor], object], actor: Actor) -> Generator[None, None, None]:
    """A behaviour's steps. A plain function has one."""
    if not isinstance(steps := behaviour(actor), Generator):
        return
    try:
        for _ in steps:
            yield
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


def _narrowed(among: Iterable[str] | None, able: frozenset[str]) -> frozenset[str]:
    return able if among is None else able.intersection([among] if isinstance(among, str) else among)


def _check(mind: Mind, behaviours: Mapping[str, Callable[[Actor], object]]) -> None:
    if not isinstance(mind, Mind):
        raise UsageError(f"an Actor takes a Mind, not a {type(mind).__name__}. Make one with brain.mind().")
    if not isinstance(behaviours, Mapping):
        raise UsageError(f"behaviours must map each action's name to a function, not be {behaviours!r}.")
    for name in mind.brain.actions:
        if name not in behaviours:
            slip = nearest(name, [str(each) for each in behaviours if each not in mind.brain.actions])
            hint = f"Is {slip!r} a slip for it?" if slip else "Give it one, even if that does nothing."
            raise UsageError(f"behaviours: the action {name!r} has none. {hint}")
    for name, each in behaviours.items():
        if inspect.iscoroutinefunction(each) or inspect.isasyncgenfunction(each):
            raise UsageError(f"behaviours: {name!r} is async. Write it with a plain `def` and `yield`.")
        if not callable(each) or not accepts(each, 1):
            raise UsageError(f"behaviours: {name!r} must be a function of the actor, not {each!r}.")
