"""The workings of a `Mind`: it checks a call's arguments, reads the inputs, decides and updates the state."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from itertools import chain
from typing import Any

from volition.decide.backend_choice import evaluator_of
from volition.decide.input_reader import Readings
from volition.decide.mind_state import FORCED, Choice, MindState
from volition.decide.options import PLAIN, options_for, refuse_timed, time_for, warn_of_step_back
from volition.decide.saved_state import state_from_json, state_to_json
from volition.decide.situation import Situation
from volition.decide.target_identity import TargetKey
from volition.decide.team import Membership, Team
from volition.errors import UsageError
from volition.faults import finite, game_time, unknown, whole_seed
from volition.model.brain_definition import (
    BrainDefinition,
    action_named,
    actions_named,
    check_bound,
    check_target,
    game_inputs,
    once_per_brain,
    param_limits,
)
from volition.model.considerations import accepts
from volition.model.memory_inputs import Ending

Listener = Callable[[Situation, Readings, Choice, int], None]
"""Is called after each decision with the situation before it, the readings, the choice and its row."""

CallListener = Callable[[str, float | None, str | None], None]
"""Is called with "finish", "fail" or "forget", the time of the first two, and the name given to the last."""


class DecisionTally:
    """Counts the decisions of the minds that take a brain while `is_on`. No other mind pays for it."""

    def __init__(self) -> None:
        self.is_on, self.count = False, 0

    def counting(self, decider: Callable[..., Choice]) -> Callable[..., Choice]:
        def count_and_decide(*arguments: Any) -> Choice:
            self.count += 1
            return decider(*arguments)

        return count_and_decide


@once_per_brain
def decision_tally(brain: BrainDefinition) -> DecisionTally:
    return DecisionTally()


class MindCore:
    """Other packages reach it through `core_of(mind)`."""

    __slots__ = (
        "backend",
        "brain",
        "call_listener",
        "clockless",
        "commit_rules",
        "decider",
        "evaluator",
        "listener",
        "membership",
        "param_values",
        "readers",
        "state",
        "strict",
    )

    def __init__(
        self,
        brain: BrainDefinition,
        seed: int,
        readers: Mapping[str, Callable[..., Any]],
        strict: bool,
        backend: str | None = None,
    ) -> None:
        self.backend = backend
        """The one that was asked for, if any."""
        self.state = MindState(seed=whole_seed(seed))
        self.readers = dict(readers)
        for name, reader in self.readers.items():
            _check_reader(brain, name, reader)
        self.strict = strict
        self.clockless = False
        """Whether the last decision was made without `now`."""
        self.listener: Listener | None = None
        self.call_listener: CallListener | None = None
        self.membership: Membership | None = None
        self.param_values: tuple[float, ...] = ()
        """Each param's value, in the brain's order. It is a new tuple after any change."""
        self.adopt(brain)

    def adopt(self, brain: BrainDefinition) -> None:
        """Use this brain from now on, and carry the state over by name."""
        check_bound(brain)
        on_demand = frozenset(self.readers.keys() & game_inputs(brain).keys())
        self.evaluator = evaluator_of(brain, on_demand, self.backend)
        self.decider: Callable[..., Choice] = self.evaluator.decide or MindCore.decide
        """Takes this core and the arguments of `decide`. A bound method would keep the core alive."""
        if (tally := decision_tally(brain)).is_on:
            self.decider = tally.counting(self.decider)
        self.brain = brain
        self.commit_rules = self.evaluator.commit_rules
        self.state.carry_over(self.evaluator.program)
        self.gather_params()
        self.tell_team()

    def join(self, team: Team | None) -> None:
        """Leave any team, and join this one."""
        if team is not None and not isinstance(team, Team):
            raise UsageError(f"a mind's team must be a Team or None, not {team!r}.")
        self.membership = None if team is None else Membership(team)
        self.tell_team()

    def tell_team(self) -> None:
        """Show the team what is running. Call it after any change to the state's running candidate."""
        state = self.state
        if self.membership is None:
            state.team = None
        else:
            state.team = seat = self.membership.seat
            seat.run(() if state.action is None else self._names_of(state.action), state.target)

    def _names_of(self, action: str) -> tuple[str, ...]:
        return action, *self.evaluator.program.tags[action]

    def swap_brain(self, brain: BrainDefinition) -> None:
        if self.clockless:
            refuse_timed(brain, "mind")
        self.adopt(brain)

    def gather_params(self) -> None:
        self.param_values = tuple([self.state.param(self.brain, name, {}) for name in self.brain.params])

    def params(self) -> MindParams:
        return MindParams(self)

    def last_param(self, name: str) -> float:
        """Return a param as the last decision had it, which may be from the context."""
        return self.state.param(self.brain, name, self.state.context_params)

    def decide(
        self,
        context: object,
        now: float | None,
        among: Iterable[str] | None,
        budget: float | None,
        inertia: bool,
        select: str | None,
        top: int | None,
    ) -> Choice:
        state, evaluator = self.state, self.evaluator
        # The two tests below spare the usual decision two calls, which would be a tenth of its time.
        options = PLAIN
        if not (among is None and budget is None and inertia and select is None and top is None):
            options = options_for(self.brain, among, budget, inertia, select, top)
        is_usable = not evaluator.needs_time if now is None else type(now) is float and math.isfinite(now)
        if not is_usable:
            now = time_for(self.brain, now)
        readings = Readings(evaluator.reader, context, self.readers, self.strict)
        if now is not None:
            if now < state.now:
                self._set_time(now)
            state.now = now
        outcome = evaluator.choose(state, readings, now, options, self.param_values)
        self.clockless = now is None
        if self.listener is None:
            choice = state.commit(evaluator.brain, outcome, readings, now, self.commit_rules)
        else:
            before = Situation(evaluator.brain, state.copy(), readings, now, options)
            choice = state.commit(evaluator.brain, outcome, readings, now, self.commit_rules)
        if self.membership is not None or state.memory.holds_objects or evaluator is not self.evaluator:
            self.tidy_up(rows.targets for rows in readings.lists.values())
        if self.listener is not None:
            self.listener(before, readings, choice, outcome[1])
        return choice

    def tidy_up(self, lists: Iterable[Iterable[object]]) -> None:
        """After a decision among these targets, tell the team, and let go of objects that are gone."""
        if self.state.action is not None and self.state.action not in self.brain.actions:
            self.state.carry_over(self.evaluator.program)  # A reader has given the mind another brain.
        self.tell_team()
        if self.state.memory.holds_objects:
            self.state.memory = self.state.memory.without_objects_but(chain.from_iterable(lists))

    def situation(
        self,
        context: object,
        now: float | None,
        among: Iterable[str] | None,
        budget: float | None,
        inertia: bool,
        select: str | None,
        top: int | None,
    ) -> Situation:
        """Return all that `decide` would go by with these arguments."""
        options = options_for(self.brain, among, budget, inertia, select, top)
        now = time_for(self.brain, now)
        readings = Readings(self.evaluator.reader, context, self.readers, self.strict)
        state = self.state
        if now is not None and now < state.now:
            state = state.copy()
            state.set_time(now)
        return Situation(self.brain, state, readings, now, options)

    def finish(self, now: float | None, early: float = 0.0, ending: Ending = Ending.FINISHED) -> None:
        """End the running action. All is written as if it had ended `early` seconds sooner."""
        if self.state.action is not None:
            now = self._checked_time(now)
            lingers = self.evaluator.program.actions[self.state.action].lingers
            ended_at = None if now is None else now - early
            self.state.finish(ending, ended_at, self.commit_rules, lingers=lingers)
            self.tell_team()
            if self.call_listener is not None:
                self.call_listener("fail" if ending is Ending.FAILED else "finish", ended_at, None)

    def force(self, action: str, target: object, now: float | None) -> None:
        check_target(self.brain, action, target)
        key = None if target is None else TargetKey.of(target)
        state = self.state
        is_same = action == state.action and (state.target is None if key is None else state.runs_on(target))
        state.start(action, key, self._checked_time(now), 0, FORCED, self.commit_rules, is_same=is_same)
        state.announce = True
        self.tell_team()

    def forget(self, name: str | None) -> None:
        self.state.forget(None if name is None else actions_named(self.brain, name))
        if self.call_listener is not None:
            self.call_listener("forget", None, name)

    def cooldown_left(self, action: str, now: float) -> float:
        action_named(self.brain, action)
        latest = max(game_time(now), self.state.now)  # A step back counts as no time passing.
        return max(self.state.cooldowns.get(action, -math.inf) - latest, 0.0)

    def _checked_time(self, now: float | None) -> float | None:
        now = time_for(self.brain, now)
        if now is not None:
            self._set_time(now)
        return now

    def _set_time(self, now: float) -> None:
        if now < self.state.now and self.evaluator.needs_time:
            warn_of_step_back(self.brain, self.state.now, now)
        self.state.set_time(now)

    def saved_state(self) -> dict[str, Any]:
        return state_to_json(self.state)

    def restore(self, saved: Mapping[str, Any]) -> None:
        self.state = state_from_json(saved)
        self.adopt(self.brain)


def _check_reader(brain: BrainDefinition, name: str, reader: object) -> None:
    if name not in brain.inputs:
        raise UsageError(f"readers: {unknown('input', name, brain.inputs)}")
    if name not in game_inputs(brain):
        raise UsageError(
            f"readers: {name!r} is worked out from other inputs. Give a reader for one of those."
        )
    of_target = bool(brain.inputs[name].of)
    if not callable(reader) or not accepts(reader, 2 if of_target else 1):
        takes = "the context and the target" if of_target else "the context"
        raise UsageError(f"readers: {name!r} must be a function of {takes}, not {reader!r}.")


class MindParams(MutableMapping[str, float]):
    """A live view of one mind's params."""

    def __init__(self, core: MindCore) -> None:
        self._core = core

    def __getitem__(self, name: str) -> float:
        return self._core.state.param(self._core.brain, name, {})

    def __setitem__(self, name: str, value: float) -> None:
        brain = self._core.brain
        if name not in brain.params:
            raise UsageError(unknown("param", name, brain.params))
        if (number := finite(value)) is None:
            raise UsageError(f"the param {name!r} must be a finite number, not {value!r}.")
        low, high = param_limits(brain)[name]
        if brain.params[name].range is None and not low <= number <= high:
            raise UsageError(f"the param {name!r} cannot be {number:g}: that is not legal where it is used.")
        self._core.state.params[name] = min(max(number, low), high)
        self._core.gather_params()

    def __delitem__(self, name: str) -> None:
        if name not in self._core.brain.params:
            raise KeyError(name)
        self._core.state.params.pop(name, None)
        self._core.gather_params()

    def clear(self) -> None:
        self._core.state.params.clear()
        self._core.gather_params()

    def __iter__(self) -> Iterator[str]:
        return iter(self._core.brain.params)

    def __len__(self) -> int:
        return len(self._core.brain.params)

    def __repr__(self) -> str:
        return repr(dict(self))
