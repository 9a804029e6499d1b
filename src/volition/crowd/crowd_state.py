"""Every agent's state as arrays, and how a decision changes it. It mirrors `decide.mind_state`."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from volition.compile.lowering import lower
from volition.compile.program import Slot, SlotKind
from volition.crowd.clock_formulas import clock_formulas
from volition.crowd.columns import Array, Columns
from volition.decide.mind_state import CHOSEN, FALLBACK, FORCED
from volition.decide.options import warn_of_step_back
from volition.formulas.random_draws import draw
from volition.model.brain_definition import BrainDefinition, timed_action

MANNERS = (CHOSEN, FALLBACK, FORCED)
BY_CHOICE, BY_FALLBACK, BY_FORCE = range(3)
NONE = -1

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

_AT_ONCE = 8192  # Arrays of this length stay in the cache through the many passes of a draw.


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
        self.take({"birth": np.arange(size)}, {})
        self.targeted = self.ranked = self.timed = False
        """Whether any agent may have a target, a rank or a starting time. If not, those are skipped."""
        self.any_forced = False
        self.now: float | Array = -np.inf
        """The last game time that each agent was given; one number while all share it."""
        self.adopt(brain, list(brain.actions))

    def arrays(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in FIELDS}

    def take(self, arrays: dict[str, Array], cooldowns: dict[str, Array]) -> None:
        """Arrays that are not given are as for new agents. `cooldowns` hold when each is over, by action."""
        size = len(arrays["birth"])
        made = {
            name: arrays[name] if name in arrays else np.full(size, first, kind)
            for name, (kind, first) in FIELDS.items()
        }
        vars(self).update(made)
        self.size, self.cooldowns = size, cooldowns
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
                for array in (self.started_at, *self.cooldowns.values()):
                    array[back] = now + (array[back] - times[back])
            if len(back) and timed_action(self.brain):
                warn_of_step_back(self.brain, times[back].max(), now)
        if agents is EVERYONE:
            self.now = now
        else:
            self.now = self.times() if isinstance(self.now, float) else self.now
            self.now[agents] = now

    # Before a decision.

    def running(self, columns: Columns) -> Array:
        """Return the place of each running candidate: -1 when there is none, or its target is gone."""
        return self._locate(columns, self.action, self.target, self.row)

    def favoured(self, columns: Columns, running: Array) -> Array:
        if not self.any_lingers:
            return running
        lingering = self._locate(columns, self.lingering, self.lingering_target, self.lingering_row)
        return np.where(self.lingering == NONE, running, lingering)

    def _locate(self, columns: Columns, action: Array, target: Array, row: Array) -> Array:
        if not self.targeted:
            return action
        lists, has_target = self.list_of[action], target != NONE
        place = np.where((lists == NONE) & ~has_target, action, NONE)
        for number, among in enumerate(self.lists):
            if not (width := columns.widths[among]):
                continue
            agents = np.flatnonzero((lists == number) & has_target)
            wanted, rows = target[agents], row[agents].clip(0, width - 1)
            moved = np.flatnonzero((columns.ids_at(among, (agents, rows)) != wanted) | (rows != row[agents]))
            matches = columns.ids_at(among, agents[moved]) == wanted[moved, None]
            rows[moved] = np.where(matches.any(axis=1), matches.argmax(axis=1), NONE)
            place[agents] = np.where(rows == NONE, NONE, rows * len(self.index) + action[agents])
        return place

    def in_hold(self, now: float | None, params: ParamSource) -> Array:
        """Return which agents run an action that was chosen on its score, and is `in_hold`."""
        in_hold = clock_formulas(self.brain).in_hold
        found: Array = self.manner == BY_CHOICE
        with np.errstate(all="ignore"):
            for start in range(0, self.size, 4 * _AT_ONCE):
                some = slice(start, start + 4 * _AT_ONCE)
                found[some] &= in_hold(self.action[some], self._slots(some, now, params))
        return found

    def clock_columns(self, now: float | None, params: ParamSource) -> dict[Hashable, Array]:
        """Return the kernel's columns that are made of times."""
        formulas = clock_formulas(self.brain).columns
        if not formulas:
            return {}
        read = self._slots(EVERYONE, now, params)
        with np.errstate(all="ignore"):
            return {name: np.asarray(formula(read)[0]) for name, formula in formulas.items()}

    def _slots(self, agents: Array | slice, now: float | None, params: ParamSource) -> Callable[[Slot], Any]:
        """Return a function that gives a time or a param for these agents."""

        def read(slot: Slot) -> Any:
            if slot.kind is SlotKind.NOW:
                return np.float64(np.nan if now is None else now)
            if slot.kind is SlotKind.STARTED_AT:
                return self.started_at[agents]
            if slot.kind is SlotKind.TIMER:
                return self.cooldowns[slot.name][agents]
            return params(slot.name, agents)

        return read

    def drawn(self) -> Array:
        """Return each agent's next draw, by the very function that a `Mind` uses."""
        found, seed = np.empty(self.size), np.uint64(self.seed % 2**64)
        for start in range(0, self.size, _AT_ONCE):
            some = slice(start, start + _AT_ONCE)
            found[some] = draw(self.birth[some].view(np.uint64) + seed, self.draws[some].view(np.uint64))  # type: ignore[arg-type]
        return found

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

    def finish(self, agents: Array, now: float | None, params: ParamSource) -> None:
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
        self._clear(agents)
        self.announce[agents] = False

    def force(self, agents: Array, name: str, targets: Any, now: float | None, params: ParamSource) -> None:
        self.set_time(now, agents)
        if now is not None:
            self._write_timers(agents[self.action[agents] != self.index[name]], now, params)
            self.timed = True
        self._clear(agents)
        self.action[agents], self.target[agents], self.manner[agents] = self.index[name], targets, BY_FORCE
        self.started_at[agents] = np.nan if now is None else now
        self.lingering[agents], self.announce[agents], self.any_forced = NONE, True, True

    def _write_timers(self, agents: Array, now: float, params: ParamSource) -> None:
        """Make the `on_stop` writes of these agents' running actions."""
        agents = agents[self.manner[agents] != BY_FALLBACK]
        actions = self.action[agents]
        with np.errstate(all="ignore"):
            for index, timer, formula in clock_formulas(self.brain).writes:
                own, ends = agents.take((actions == index).nonzero()[0]), self.cooldowns[timer]
                if len(own):
                    when, value = formula(self._slots(own, now, params))
                    ends[own] = value if when.all() else np.where(when, value, ends[own])

    def _clear(self, agents: Array) -> None:
        for name in ("action", "target", "row", "started_at", "rank", "manner"):
            getattr(self, name)[agents] = FIELDS[name][1]
