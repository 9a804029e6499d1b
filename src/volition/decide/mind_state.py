"""One mind's state, and how a decision changes it. Choosing belongs to the evaluators."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Final, NamedTuple

from volition.compile.program import Program
from volition.decide.input_reader import InputView
from volition.decide.target_identity import TargetKey
from volition.formulas.parameters import Number
from volition.model.brain_definition import BrainDefinition, param_limits
from volition.pickling import PickledByName

# How the running action came to run.
CHOSEN: Final = "chosen"
FALLBACK: Final = "fallback"
FORCED: Final = "forced"


class Choice(NamedTuple):
    """What a mind decided."""

    action: str | None
    target: Any
    """The caller's own object, or None for an action without targets."""
    score: float
    """Without inertia; 0.0 for no action, a fallback, a missing input or a timeout."""
    changed: bool
    """Whether the action or the target differs from what ran before."""
    timed_out: bool


class Decision(NamedTuple):
    """What an evaluator found. It has changed nothing yet."""

    action: str | None
    row: int
    score: float = 0.0
    rank: int = 0
    manner: str = CHOSEN
    drew: bool = False
    timed_out: bool = False


DecisionFields = tuple[str | None, int, float, int, str, bool, bool]
"""A `Decision`, or the bare tuple that is quicker to make."""

TimerWrites = Callable[["MindState", str, float], Iterable[tuple[str, float]]]
"""From a state, the action that stops and the time, gives the timers to write and their new values."""

_new = tuple.__new__  # Half the time of calling a named tuple's class.


@dataclass(slots=True)
class MindState(PickledByName):
    """All that a mind remembers: only names, numbers and target keys."""

    seed: int = 0
    draws: int = 0
    params: dict[str, float] = field(default_factory=dict)
    """Only those set for this mind, so that the rest follow the brain."""
    context_params: Mapping[str, float] = field(default_factory=dict)
    """Those that the last context supplied, for a cooldown that starts between decisions."""
    cooldowns: dict[str, float] = field(default_factory=dict)
    """When each is over."""
    action: str | None = None
    target: TargetKey | None = None
    started_at: float | None = None
    rank: int = 0
    """The running candidate's rank when it started."""
    manner: str = CHOSEN
    lingering: tuple[str, TargetKey | None] | None = None
    announce: bool = False
    """The next choice reports `changed`, whatever it is."""
    now: float = -math.inf
    """The last game time that it was given."""

    def copy(self) -> MindState:
        return dataclasses.replace(self, params=dict(self.params), cooldowns=dict(self.cooldowns))

    def __setstate__(self, pickled: tuple[None, Mapping[str, Any]]) -> None:
        """Load a pickle of release 0.1.0, which has no `now`."""
        MindState.__init__(self, **pickled[1])
        self.now = -math.inf if self.started_at is None else self.started_at

    def set_time(self, now: float) -> None:
        """Take note of the game time. A step back counts as no time passing, so all times move with it."""
        if now < self.now:
            self.cooldowns = {name: now + (end - self.now) for name, end in self.cooldowns.items()}
            if self.started_at is not None:
                self.started_at = now + (self.started_at - self.now)
        self.now = now

    def param(self, brain: BrainDefinition, name: str, from_context: Mapping[str, float]) -> float:
        """Return a param's value: the context's, else this mind's, else the brain's."""
        low, high = param_limits(brain)[name]
        return min(max(from_context.get(name, self.params.get(name, brain.params[name].value)), low), high)

    def number(self, brain: BrainDefinition, number: Number, from_context: Mapping[str, float]) -> float:
        return self.param(brain, number, from_context) if isinstance(number, str) else number

    def is_cooling(self, action: str, now: float | None) -> bool:
        return now is not None and action in self.cooldowns and now < self.cooldowns[action]

    def commit(
        self,
        brain: BrainDefinition,
        outcome: DecisionFields,
        view: InputView,
        now: float | None,
        writes: TimerWrites,
    ) -> Choice:
        """Make the outcome the running action."""
        action, row, score, rank, manner, drew, timed_out = outcome
        self.context_params = view.params
        if row < 0:
            target = key = None
            same = action == self.action and self.target is None
        else:
            target = view.targets(brain.actions[action or ""].targets or "")[row]
            same = action == self.action and self.target is not None and self.target.matches(target)
            key = TargetKey.of(target, row)
            if same:
                self.target = key
        if not same or manner != self.manner:
            self.start(action, key, now, rank, manner, writes)
        if drew:
            self.draws += 1
        if self.announce:
            self.announce = same = False
        return _new(Choice, (action, target, score, not same, timed_out))

    def start(
        self,
        action: str | None,
        key: TargetKey | None,
        now: float | None,
        rank: int,
        manner: str,
        writes: TimerWrites,
    ) -> None:
        """Make a candidate the running one. A change of target does not count as its action stopping."""
        if now is not None and action != self.action:
            self._write_timers(now, writes)
        self.action = action
        self.target = key
        self.started_at = now
        self.rank = rank
        self.manner = manner
        if action is not None:
            self.lingering = None

    def finish(self, now: float | None, writes: TimerWrites, *, lingers: bool) -> None:
        """End the running action."""
        if self.action is not None and lingers:
            self.lingering = (self.action, self.target)
        if now is not None:
            self._write_timers(now, writes)
        self.clear_running()
        self.announce = False

    def clear_running(self) -> None:
        """Forget the running action, and write no timer."""
        self.action = self.target = self.started_at = None
        self.rank, self.manner = 0, CHOSEN

    def _write_timers(self, now: float, writes: TimerWrites) -> None:
        if self.action is not None and self.manner != FALLBACK:
            for timer, value in writes(self, self.action, now):
                self.cooldowns = {name: end for name, end in self.cooldowns.items() if end > now}
                self.cooldowns[timer] = value

    def carry_over(self, program: Program) -> None:
        """Forget what a new brain has no place for. A mind's own params stay, in case they come back."""
        actions = program.actions
        self.cooldowns = {name: end for name, end in self.cooldowns.items() if name in program.timers}
        self.context_params = {name: v for name, v in self.context_params.items() if name in program.params}
        if self.lingering is not None:
            name = self.lingering[0]
            if name not in actions or not actions[name].lingers:
                self.lingering = None
        if self.action is not None and self.action not in actions:
            self.clear_running()
            self.announce = True
