"""One mind's state, and how a decision changes it. Choosing belongs to the evaluators."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Final, NamedTuple

from volition.compile.program import Program
from volition.decide.input_reader import InputView
from volition.decide.memory import NO_MEMORY, Memory, Write
from volition.decide.target_identity import TargetKey
from volition.decide.team import TeamCounts
from volition.formulas.parameters import Number
from volition.model.brain_definition import BrainDefinition, param_limits
from volition.model.memory_inputs import Cell, Ending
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

    @property
    def data(self) -> Any:
        """The chosen action's `data`, or None. The brain shares it among its minds, so do not change it."""
        return getattr(self, "_data", None)


class ChoiceWithData(Choice):
    """Unlike a named tuple, it can hold more than its five fields."""

    _data: Any

    def __repr__(self) -> str:
        return repr(Choice(*self))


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


class CommitRules(NamedTuple):
    """What a brain makes of an outcome. Each evaluator works the writes out in its own way."""

    timer_writes: Callable[[MindState, str, float], Iterable[tuple[str, float]]]
    """From a state, the action that stops and the time, gives the timers to write and their new values."""
    cell_writes: Callable[[MindState, str, Ending, float | None], Collection[Write]]
    """The same for the memory, given also how the run ends."""
    remembers: int
    data: Mapping[str, Any]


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
    memory: Memory = NO_MEMORY
    team: TeamCounts | None = None
    """What it sees of the other minds. It is not saved."""

    @property
    def active(self) -> str | None:
        """The running action, unless it runs as the fallback, which leaves no trace in timers or memory."""
        return None if self.manner == FALLBACK else self.action

    def copy(self) -> MindState:
        return dataclasses.replace(self, params=dict(self.params), cooldowns=dict(self.cooldowns))

    def __setstate__(self, pickled: tuple[None, Mapping[str, Any]]) -> None:
        """Load a pickle of release 0.1.0, which has no `now`."""
        MindState.__init__(self, **pickled[1])
        self.now = -math.inf if self.started_at is None else self.started_at

    def set_time(self, now: float) -> None:
        """Take note of the game time. A step back counts as no time passing, so all times move with it."""
        if now < self.now:
            if self.memory is not NO_MEMORY:
                self.memory = self.memory.with_times(lambda time: now + (time - self.now))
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

    def runs_on(self, target: object) -> bool:
        """Return whether this is the running action's target."""
        return self.target is not None and self.target.matches(target)

    def recall(self, cell: Cell, initial: float, target: object) -> float:
        """Return a cell of one target, or `initial` if it has not been written."""
        return (
            self.memory.of_target(TargetKey.of(target)).get(cell, initial) if self.memory.targets else initial
        )

    def others(self, name: str) -> int:
        """Return how many other minds of the team are running an action or a tag."""
        return 0 if self.team is None else self.team.others(name)

    def others_on(self, name: str, target: object) -> int:
        return 0 if self.team is None else self.team.others(name, TargetKey.of(target))

    def commit(
        self,
        brain: BrainDefinition,
        outcome: DecisionFields,
        view: InputView,
        now: float | None,
        rules: CommitRules,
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
            self.start(action, key, now, rank, manner, rules, is_same=same)
        if drew:
            self.draws += 1
        if self.announce:
            self.announce = same = False
        if action is not None and action in rules.data:
            choice = ChoiceWithData(action, target, score, not same, timed_out)
            choice._data = rules.data[action]
            return choice
        return _new(Choice, (action, target, score, not same, timed_out))

    def start(
        self,
        action: str | None,
        key: TargetKey | None,
        now: float | None,
        rank: int,
        manner: str,
        rules: CommitRules,
        is_same: bool,
    ) -> None:
        """Make a candidate the running one. `is_same` says that it already is, in another manner.

        A change of target interrupts a run, but starts no cooldown.
        """
        if self.memory is not NO_MEMORY and not is_same:
            self._remember(Ending.INTERRUPTED, now, rules)
        if now is not None and action != self.action:
            self._write_timers(now, rules)
        self.action = action
        self.target = key
        self.started_at = now
        self.rank = rank
        self.manner = manner
        if action is not None:
            self.lingering = None

    def finish(self, ending: Ending, now: float | None, rules: CommitRules, *, lingers: bool) -> None:
        """End the running action."""
        if self.memory is not NO_MEMORY:
            self._remember(ending, now, rules)
        if self.action is not None and lingers:
            self.lingering = (self.action, self.target)
        if now is not None:
            self._write_timers(now, rules)
        self.clear_running()
        self.announce = False

    def clear_running(self) -> None:
        """Forget the running action, and write no timer."""
        self.action = self.target = self.started_at = None
        self.rank, self.manner = 0, CHOSEN

    def _write_timers(self, now: float, rules: CommitRules) -> None:
        if self.action is not None and self.manner != FALLBACK:
            for timer, value in rules.timer_writes(self, self.action, now):
                self.cooldowns = {name: end for name, end in self.cooldowns.items() if end > now}
                self.cooldowns[timer] = value

    def _remember(self, ending: Ending, now: float | None, rules: CommitRules) -> None:
        if self.active is not None and (writes := rules.cell_writes(self, self.active, ending, now)):
            self.memory = self.memory.written(writes, self.target, rules.remembers)

    def forget(self, actions: Collection[str] | None) -> None:
        """Clear the memory and the cooldowns of these actions, or of all."""
        self.cooldowns = {
            n: end for n, end in self.cooldowns.items() if actions is not None and n not in actions
        }
        if self.memory is not NO_MEMORY:
            self.memory = Memory({}, {}) if actions is None else self.memory.without_actions(actions)

    def carry_over(self, program: Program) -> None:
        """Forget what a new brain has no place for. A mind's own params stay, in case they come back."""
        actions = program.actions
        if program.cell_writes:
            self.memory = self.memory.limited_to({*program.cells}, {*program.target_cells}, program.remembers)
        else:
            self.memory = NO_MEMORY
        self.cooldowns = {name: end for name, end in self.cooldowns.items() if name in program.timers}
        self.context_params = {name: v for name, v in self.context_params.items() if name in program.params}
        if self.lingering is not None:
            name = self.lingering[0]
            if name not in actions or not actions[name].lingers:
                self.lingering = None
        if self.action is not None and self.action not in actions:
            self.clear_running()
            self.announce = True
