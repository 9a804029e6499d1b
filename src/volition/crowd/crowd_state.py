"""Every agent's state as arrays, and how a decision changes it. It mirrors `decide.mind_state`."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from volition.compile.lowering import lower
from volition.compile.program import Slot, SlotKind
from volition.crowd.columns import NONE, Array
from volition.crowd.crowd_memory import CrowdMemory
from volition.crowd.state_formulas import state_formulas
from volition.decide.mind_state import CHOSEN, FALLBACK, FORCED
from volition.decide.options import warn_of_step_back
from volition.model.action_reads import timed_action
from volition.model.brain_definition import BrainDefinition
from volition.model.memory_inputs import Ending

MANNERS = (CHOSEN, FALLBACK, FORCED)
BY_CHOICE, BY_FALLBACK, BY_FORCE = range(3)

FIELDS: dict[str, tuple[type, float]] = {
    "birth": (np.int64, 0),  # Added to the crowd's seed.
    "draws": (np.int64, 0),
    "action": (np.int32, NONE),
    "target": (np.int64, NONE),  # Its id.
    "row": (np.int32, NONE),  # Where it last was.
    "started_at": (np.float64, np.nan),
    "rank": (np.int32, 0),
    "manner": (np.int8, BY_CHOICE),
    "announce": (np.bool_, False),
    "lingering": (np.int32, NONE),
    "lingering_target": (np.int64, NONE),
    "lingering_row": (np.int32, NONE),
}
"""Each array's type, and its value for a new agent."""

ParamSource = Callable[[str, Array | slice], Any]
"""Gives a param's values for some agents."""

EVERYONE = slice(None)


class CrowdState:
    birth: Array
    draws: Array
    action: Array
    target: Array
    row: Array
    started_at: Array
    rank: Array
    manner: Array
    announce: Array
    lingering: Array
    lingering_target: Array
    lingering_row: Array

    def __init__(self, brain: BrainDefinition, seed: int, size: int) -> None:
        self.seed, self.born = seed, size
        self.take({"birth": np.arange(size)}, {}, CrowdMemory.empty(size))
        self.targeted = self.ranked = self.timed = False
        """Whether any agent may have a target, a rank or a starting time. If not, those are skipped."""
        self.any_forced = False
        self.now: float | Array = -np.inf
        """The last game time that each agent was given; one number while all share it."""
        self.adopt(brain, list(brain.actions))

    def arrays(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in FIELDS}

    def take(self, arrays: dict[str, Array], cooldowns: dict[str, Array], memory: CrowdMemory) -> None:
        """Arrays that are not given are as for new agents. `cooldowns` hold when each is over, by action."""
        size = len(arrays["birth"])
        made = {
            name: arrays[name] if name in arrays else np.full(size, first, kind)
            for name, (kind, first) in FIELDS.items()
        }
        vars(self).update(made)
        self.size, self.cooldowns, self.memory = size, cooldowns, memory
        self.no_targets = np.broadcast_to(np.int32(NONE), size)

    def adopt(self, brain: BrainDefinition, names: list[str]) -> None:
        """Carry over by name, from a brain with these actions."""
        program = lower(brain)
        actions, index = program.actions, {name: i for i, name in enumerate(program.actions)}
        action = np.array([*(index.get(name, NONE) for name in names), NONE], np.int32)[self.action]
        lost = np.flatnonzero((action == NONE) & (self.action != NONE))
        self.action = action
        self._clear(lost)
        self.announce[lost] = True
        lingers = [index[name] if name in actions and actions[name].lingers else NONE for name in names]
        self.lingering = np.array([*lingers, NONE], np.int32)[self.lingering]
        self.cooldowns = {
            name: self.cooldowns[name] if name in self.cooldowns else np.full(self.size, -np.inf)
            for name in program.timers
        }
        self.memory.carry_over(program)
        self.remembers = bool(program.cell_writes)
        self.brain, self.index = brain, index
        self.lists = list(dict.fromkeys(each.targets for each in actions.values() if each.targets))
        # Each of these tables has one more entry, at -1, for no action.
        self.list_of = np.array(
            [*(self.lists.index(a.targets) if a.targets else NONE for a in actions.values()), NONE]
        )
        self.lingers = np.array([*(each.lingers for each in actions.values()), False])
        self.any_lingers = bool(self.lingers.any())
        self.targeted |= bool(self.lists)
        self.ranked |= any(each.top_rank for each in actions.values())

    def times(self) -> Array:
        """Return a new array of the last game time of each agent."""
        return np.array(np.broadcast_to(self.now, self.size), float)

    def set_time(self, now: float | None, agents: Array | slice = EVERYONE) -> None:
        """Take note of the game time. A step back counts as no time passing, so all times move with it."""
        if now is None or (isinstance(self.now, float) and now == self.now):
            return
        if now < (self.now if isinstance(self.now, float) else self.now.max(initial=-np.inf)):
            times, indices = self.times(), np.arange(self.size)[agents]
            back = indices[times[indices] > now]
            with np.errstate(all="ignore"):
                for array in (self.started_at, *self.cooldowns.values(), *self.memory.times()):
                    array[..., back] = now + (array[..., back] - times[back])
            if len(back) and timed_action(self.brain):
                warn_of_step_back(self.brain, times[back].max(), now)
        if agents is EVERYONE:
            self.now = now
        else:
            self.now = self.times() if isinstance(self.now, float) else self.now
            self.now[agents] = now

    def slots(
        self,
        agents: Array | slice,
        now: float | None,
        params: ParamSource,
        *,
        positions: Array | None = None,
        ending: Ending = Ending.INTERRUPTED,
    ) -> Callable[[Slot], Any]:
        """Return a function that gives a param, or a slot of the state, for these agents.

        `positions` say where each agent's memory has the target whose cells are meant.
        """

        def read(slot: Slot) -> Any:
            match slot.kind:
                case SlotKind.NOW:
                    return np.float64(np.nan if now is None else now)
                case SlotKind.TIMER:
                    return self.cooldowns[slot.name][agents]
                case SlotKind.STARTED_AT:
                    return self.started_at[agents]
                case SlotKind.PARAM:
                    return params(slot.name, agents)
                case SlotKind.CELL:
                    return self.memory.cells[slot.name][agents]
                case SlotKind.TARGET_CELL:
                    return self.memory.target_cell(slot.name, agents, positions)
                case SlotKind.RUNNING_ACTION:
                    return self._runs_one_of(slot.name, agents)
                case SlotKind.ENDING:
                    return np.float64(ending)
            raise AssertionError(f"{slot.kind} is no part of an agent's state")

        return read

    def _runs_one_of(self, names: Collection[str] | None, agents: Array | slice) -> Array:
        """Return which agents run one of these actions, or any, other than as the fallback."""
        action = self.action[agents]
        if names is None or len(names) == len(self.index):
            runs = action != NONE
        else:
            runs = np.logical_or.reduce([action == self.index[name] for name in names])
        found: Array = runs & (self.manner[agents] != BY_FALLBACK)
        return found

    def cooldown_left(self, action: str, now: float) -> Array:
        """Return the seconds of each agent's cooldown. A step back counts as no time passing."""
        if action not in self.cooldowns:
            return np.zeros(self.size)
        left: Array = np.maximum(self.cooldowns[action] - np.maximum(self.now, now), 0.0)
        return left

    # Changes.

    def commit(
        self,
        action: Array,
        target: Array,
        row: Array,
        rank: Any,
        manner: Any,
        now: float | None,
        params: ParamSource,
    ) -> Array:
        """Make these the running actions. Return which have changed."""
        changed = action != self.action
        if now is not None and self.cooldowns:
            self._write_timers(np.flatnonzero(changed), now, params)
        if self.targeted:
            changed |= target != self.target
        if self.remembers:
            self._write_cells(np.flatnonzero(changed), Ending.INTERRUPTED, now, params)
        if self.targeted:
            self.target[:], self.row[:] = target, row
        self.timed |= now is not None
        if self.timed or self.ranked or self.any_lingers:
            started = np.flatnonzero(changed | (manner != self.manner))
            self.started_at[started] = np.nan if now is None else now
            if self.ranked:
                self.rank[started] = np.broadcast_to(rank, self.size)[started]
            if self.any_lingers:
                self.lingering[started[action[started] != NONE]] = NONE
        self.action[:], self.manner[:] = action, manner
        changed |= self.announce
        self.announce[:] = False
        return changed  # type: ignore[no-any-return]

    def finish(self, agents: Array, ending: Ending, now: float | None, params: ParamSource) -> None:
        agents = agents[self.action[agents] != NONE]
        self.set_time(now, agents)
        lingering = agents[self.lingers[self.action[agents]]]
        self.lingering[lingering] = self.action[lingering]
        self.lingering_target[lingering], self.lingering_row[lingering] = (
            self.target[lingering],
            self.row[lingering],
        )
        if now is not None:
            self._write_timers(agents, now, params)
        if self.remembers:
            self._write_cells(agents, ending, now, params)
        self._clear(agents)
        self.announce[agents] = False

    def force(self, agents: Array, name: str, targets: Any, now: float | None, params: ParamSource) -> None:
        self.set_time(now, agents)
        if now is not None:
            self._write_timers(agents[self.action[agents] != self.index[name]], now, params)
            self.timed = True
        if self.remembers:
            is_other = (self.action[agents] != self.index[name]) | (self.target[agents] != targets)
            self._write_cells(agents[is_other], Ending.INTERRUPTED, now, params)
        self._clear(agents)
        self.action[agents], self.target[agents], self.manner[agents] = self.index[name], targets, BY_FORCE
        self.started_at[agents] = np.nan if now is None else now
        self.lingering[agents], self.announce[agents], self.any_forced = NONE, True, True

    def forget(self, agents: Array, actions: Collection[str] | None) -> None:
        """Clear these agents' memory and cooldowns of some actions, or of all."""
        for name, ends in self.cooldowns.items():
            if actions is None or name in actions:
                ends[agents] = -np.inf
        self.memory.forget(agents, actions)

    def _write_timers(self, agents: Array, now: float, params: ParamSource) -> None:
        """Make the `on_stop` writes of these agents' running actions."""
        agents = agents[self.manner[agents] != BY_FALLBACK]
        actions = self.action[agents]
        with np.errstate(all="ignore"):
            for index, timer, formula in state_formulas(self.brain).timer_writes:
                own, ends = agents.take((actions == index).nonzero()[0]), self.cooldowns[timer]
                if len(own):
                    when, value = formula(self.slots(own, now, params))
                    ends[own] = value if when.all() else np.where(when, value, ends[own])

    def _write_cells(self, agents: Array, ending: Ending, now: float | None, params: ParamSource) -> None:
        """Make the `cell_writes` of these agents' running actions."""
        agents = agents[self.manner[agents] != BY_FALLBACK]
        actions, memory = self.action[agents], self.memory
        for index, writes in state_formulas(self.brain).cell_writes.items():
            own = agents[actions == index]
            if not len(own):
                continue
            ids, positions = self.target[own], None
            if any(write.of_target for write, _ in writes):
                positions = memory.positions(own, ids)
            read = self.slots(own, now, params, positions=positions, ending=ending)
            results = []
            for write, formula in writes:
                when, value = formula(read)
                results.append((write, np.broadcast_to(when, len(own)), np.broadcast_to(value, len(own))))
            memory.store(own, ids, positions, results, lower(self.brain).remembers)

    def _clear(self, agents: Array) -> None:
        for name in ("action", "target", "row", "started_at", "rank", "manner"):
            getattr(self, name)[agents] = FIELDS[name][1]
