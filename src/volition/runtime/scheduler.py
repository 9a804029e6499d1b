"""Spread many minds' decisions over frames, within a budget of wall time for each frame."""

from __future__ import annotations

import heapq
import inspect
import itertools
import math
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from volition.decide.mind_state import Choice
from volition.errors import UsageError
from volition.faults import finite, game_time
from volition.mind.brain_and_mind import Mind
from volition.model.considerations import accepts
from volition.runtime.actor import Actor

_MIN_PRIORITY, _MAX_PRIORITY = 0.001, 1000.0


def context_source(context: object) -> Callable[[], object]:
    """Return a function that returns the context. Only functions and partials are taken to be one already."""
    if not (inspect.isroutine(context) or isinstance(context, partial)):
        return lambda: context
    _check_function("context", context, 0, "no arguments")
    return context


@dataclass(slots=True, eq=False)
class _Member:
    mind: Mind | Actor
    context: Callable[[], object]
    on_choice: Callable[[Choice], object] | None
    priority: float
    decided_at: float | None
    due: float
    """Its place in the queue, in rounds. Each turn puts it `1 / priority` behind the front."""
    ticket: int | None = None
    """The key of its entry in the heap. None once it has had its turn in this frame."""
    urged: bool = False


class Scheduler:
    """Gives minds and actors turns to decide: the urged first, then the rest in rotation, by priority."""

    def __init__(
        self,
        budget: float = 0.002,
        *,
        clock: Callable[[], float] = time.perf_counter,
        on_error: Callable[[Mind | Actor, Exception], object] | None = None,
    ) -> None:
        _check_function("clock", clock, 0, "no arguments")
        if on_error is not None:
            _check_function("on_error", on_error, 2, "the mind and the error")
        self._budget = _checked_budget(budget)
        self._clock = clock
        self._on_error = on_error
        self._members: OrderedDict[Mind | Actor, _Member] = OrderedDict()  # The stalest first.
        self._actors: dict[Actor, None] = {}
        self._urged: OrderedDict[_Member, None] = OrderedDict()
        self._queue: list[tuple[float, int]] = []  # A heap. Entries with stale tickets are skipped.
        self._by_ticket: dict[int, _Member] = {}
        self._tickets = itertools.count()
        self._front = 0.0
        self._deferred: list[_Member] | None = None  # None between frames.
        self._starving = False  # Urged minds took most turns, so the rest get every other one.
        self._first_update = 0.0
        self._now: float | None = None

    @property
    def staleness(self) -> float:
        """The age of the oldest decision at the last `update`, in game seconds."""
        if self._now is None or not self._members:
            return 0.0
        since = next(iter(self._members.values())).decided_at
        return max(self._now - (self._first_update if since is None else since), 0.0)

    def add(
        self,
        mind: Mind | Actor,
        context: object,
        on_choice: Callable[[Choice], object] | None = None,
        *,
        priority: float = 1.0,
    ) -> None:
        """Serve a mind or an actor. `context` is a live object, or a function that gives one at each turn."""
        if not isinstance(mind, (Mind, Actor)):
            raise UsageError(f"a scheduler serves a Mind or an Actor, not a {type(mind).__name__}.")
        if mind in self._members:
            raise UsageError(f"{mind!r} is in this scheduler already. Remove it first.")
        if on_choice is not None:
            _check_function("on_choice", on_choice, 1, "the choice")
        priority = _checked_priority(priority)
        due = self._front + 1 / priority
        member = _Member(mind, context_source(context), on_choice, priority, self._now, due)
        self._members[mind] = member
        if isinstance(mind, Actor):
            self._actors[mind] = None
            if mind.action is None:
                mind._stepped_at = None  # Else its time away would count as one frame.
        if self._deferred is None:
            self._enqueue(member)
        else:
            self._deferred.append(member)

    def remove(self, mind: Mind | Actor) -> None:
        """Remove a mind or an actor, and stop an actor's behaviour. Do nothing if it was not added."""
        if (member := self._members.pop(mind, None)) is not None:
            self._dequeue(member)
            if isinstance(mind, Actor):
                del self._actors[mind]
                mind.stop(self._now)

    def urge(self, mind: Mind | Actor) -> None:
        """Move it ahead of the queue for one decision. Do nothing if it was not added."""
        if (member := self._members.get(mind)) is not None:
            member.urged = True
            if member.ticket is not None:
                self._urged[member] = None

    def set_priority(self, mind: Mind | Actor, priority: float) -> None:
        """Set how often it decides: priority 2 gets twice the turns of priority 1."""
        if (member := self._members.get(mind)) is None:
            raise UsageError(f"{mind!r} is not in this scheduler. Add it first.")
        member.priority = _checked_priority(priority)
        if (due := self._front + 1 / member.priority) < member.due:
            member.due = due
            if member.ticket is not None:
                del self._by_ticket[member.ticket]
                self._enqueue(member)

    def update(self, now: float, *, budget: float | None = None) -> int:
        """Run as many decisions as fit the budget, then step every actor. Return how many decided.

        An error goes to `on_error`. Without that, it is raised once the frame is done.
        """
        if self._deferred is not None:
            raise UsageError("update cannot be called from inside this scheduler's own frame.")
        now = game_time(now)
        budget = self._budget if budget is None else _checked_budget(budget)
        if self._now is None:
            self._first_update = now
        elif now < self._now:  # A step back counts as no time passing.
            self._first_update += now - self._now
            for member in self._members.values():
                if member.decided_at is not None:
                    member.decided_at += now - self._now
        self._now, self._deferred = now, []
        errors: list[Exception] = []
        try:
            for actor in self._actors:
                if actor._wants_decision():
                    self.urge(actor)
            turns = self._take_turns(now, budget, self._deferred, errors)
            for actor in list(self._actors):
                try:
                    if actor in self._actors:
                        actor.step(now)
                except Exception as error:
                    self._report(actor, error, errors)
        finally:
            returning, self._deferred = self._deferred, None
            for member in returning:
                if self._members.get(member.mind) is member:
                    self._enqueue(member)
        if errors:
            raise errors[0] if len(errors) == 1 else ExceptionGroup("several minds failed", errors)
        return turns

    def _take_turns(self, now: float, budget: float, served: list[_Member], errors: list[Exception]) -> int:
        start = self._clock()
        turns = urgent = 0
        while self._by_ticket:
            if self._urged and not (self._starving and turns % 2 == 0):
                member = next(iter(self._urged))
                urgent += 1
            else:
                while (ticket := heapq.heappop(self._queue)[1]) not in self._by_ticket:
                    pass
                member = self._by_ticket[ticket]
                self._front = max(self._front, member.due)
            self._dequeue(member)
            member.due, member.urged = self._front + 1 / member.priority, False
            served.append(member)
            try:
                self._serve(member, now)
            except Exception as error:
                self._report(member.mind, error, errors)
            turns += 1
            spent = self._clock() - start
            if spent >= budget or spent + spent / turns > budget * (1 + 1e-9):  # Another would not fit.
                break
        self._starving = 2 * urgent > turns and len(self._by_ticket) > len(self._urged)
        return turns

    def _serve(self, member: _Member, now: float) -> None:
        mind, members = member.mind, self._members
        context = member.context()
        if members.get(mind) is not member:
            return
        choice = mind.decide(context, now)
        if members.get(mind) is member:
            member.decided_at = now
            members.move_to_end(mind)
            if member.on_choice is not None:
                member.on_choice(choice)
        elif isinstance(mind, Actor) and mind not in members:  # A reader removed it, before the start.
            mind.stop(now)

    def _report(self, mind: Mind | Actor, error: Exception, errors: list[Exception]) -> None:
        if self._on_error is None:
            errors.append(error)
            return
        try:
            self._on_error(mind, error)
        except Exception as second:
            errors.append(second)

    def _enqueue(self, member: _Member) -> None:
        member.ticket = next(self._tickets)
        self._by_ticket[member.ticket] = member
        heapq.heappush(self._queue, (member.due, member.ticket))
        if member.urged:
            self._urged[member] = None
        if len(self._queue) > 2 * len(self._by_ticket) + 16:
            self._queue = sorted(each for each in self._queue if each[1] in self._by_ticket)

    def _dequeue(self, member: _Member) -> None:
        if member.ticket is not None:
            del self._by_ticket[member.ticket]
            member.ticket = None
            self._urged.pop(member, None)

    def __len__(self) -> int:
        return len(self._members)

    def __contains__(self, mind: object) -> bool:
        return mind in self._members


def _check_function(name: str, function: object, count: int, takes: str) -> None:
    if not callable(function) or not accepts(function, count):
        raise UsageError(f"{name} must be a function of {takes}, not {function!r}.")


def _checked_budget(budget: float) -> float:
    seconds = math.inf if budget == math.inf else finite(budget)
    if seconds is None:
        raise UsageError(f"budget must be a number of seconds, not {budget!r}.")
    return seconds


def _checked_priority(priority: float) -> float:
    if (number := finite(priority)) is None or not _MIN_PRIORITY <= number <= _MAX_PRIORITY:
        raise UsageError(
            f"priority must be a number from {_MIN_PRIORITY:g} to {_MAX_PRIORITY:g}, not {priority!r}."
        )
    return number
