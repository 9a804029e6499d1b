"""Carry a task through its phases, from walking to its end. Choosing one belongs to `task_selection`.

Every task ends through `_close`, which is what frees its slot exactly once.
"""

from __future__ import annotations

from collections.abc import Mapping

from volition.model.memory_inputs import Ending
from volition.world.definition.scenario import chain_legs
from volition.world.navigation.floor import Goal, Route, route_length
from volition.world.simulation.character import AgentState, Character, Phase, Task
from volition.world.simulation.need_rates import set_rates
from volition.world.simulation.task_outcomes import current_use, has_more_legs, needs_restored
from volition.world.simulation.world_state import WorldState

_FAILURES = ("unreachable", "patience", "declined", "partner", "removed", "closed")
"""The reasons for which a task cannot be carried out. For any other, a mind remembers an interruption."""

_REFUSAL_MEMORY = 6
"""How many times `patience` an agent leaves alone a partner who has declined."""


class Tasks:
    def __init__(self, world: WorldState) -> None:
        self._world = world
        scenario = world.scenario
        self._pause = scenario.steps_in(scenario.pause)
        self._patience = scenario.steps_in(scenario.patience)
        self._cooldown_slack = 0.0 if (scenario.step * 1024).is_integer() else scenario.step * 1e-6
        self._may_have_queues = True  # It spares most steps a pass over all agents.

    # Starting.

    def begin(self, character: Character, task: Task, score: float = 0.0) -> None:
        state, world = character.state, self._world
        state.task, state.idle, state.last_action, state.last_score = task, False, task.action, score
        increment(state.actions, task.action)
        world.emit("started", character)
        if task.kind == "activity":
            self._arrive(character, task)
        elif task.kind == "go":
            goal = Goal(state.orders[0].go or state.at, 2 * state.radius)
            self._walk(character, task, character.path_query().route(goal, all_the_way=True))
        elif task.kind == "host":
            world.characters[task.subject].state.invited_by = state.name
            # The answer may be a step away.
            self._enter_phase(character, task, "inviting", max(self._patience, 1) + 1)
        elif task.kind == "guest":
            self._meet(world.characters[task.subject], character, task)
        else:
            self._queue(character, task)

    def _queue(self, character: Character, task: Task) -> None:
        self._enter_phase(character, task, "queuing", self._patience)
        self._take_slot(character, task)
        if character.state.task is task and task.phase == "queuing":
            self._may_have_queues = True
            if not self._patience:
                self.interrupt(character, "patience")

    def serve_queues(self) -> None:
        """Give free slots to those who wait for one, the longest waiting first."""
        if not self._may_have_queues:
            return
        waiting = [
            (each, task)
            for each in self._world.living
            if (task := each.state.task) and task.phase == "queuing"
        ]
        self._may_have_queues = bool(waiting)
        for character, task in sorted(waiting, key=lambda each: each[1].steps_left):
            self._take_slot(character, task)

    def _take_slot(self, character: Character, task: Task) -> None:
        """Reserve the nearest free matching item and walk to it. If all are full or closed, keep queuing."""
        world, market = self._world, self._world.market
        around = character.surroundings(market)
        wanted = task.subject
        if task.kind == "chain":
            wanted = chain_legs(world.scenario)[task.subject][task.leg].item
        if task.kind == "chain" or (wanted in world.scenario.items and wanted not in market._items):
            matching = market._by_kind.get(wanted, [])
            reachable = around.candidates(wanted)
        else:
            matching = [market._items[wanted]] if wanted in market._items else []
            reachable = list(filter(around.reaches, matching))
        if not reachable:
            self.interrupt(character, "unreachable" if matching else "removed")
            return
        placed = around.nearest_free(reachable) if len(reachable) > 1 else reachable[0]
        if placed is not None and placed.free and world.is_open(placed.name, character):
            market.reserve(placed.id, character.state.name, world.time)
            task.item, goal = placed.id, placed._goal
            if task.ordered and task.kind == "item":
                character.set_target(task.action, placed.id)  # The order may have named only its kind.
            route = [character.state.at] if goal is None else character.path_query().route(goal)
            self._walk(character, task, route)

    def _meet(self, host: Character, guest: Character, task: Task) -> None:
        """Start an accepted invitation. The guest waits as long as the host walks, so both act together."""
        assert host.state.task is not None
        guest.state.invited_by = None
        hosting, reach = host.state.task, self._world.scenario.socials[task.action].reach
        task.phase = hosting.phase = "awaiting"
        self._walk(host, hosting, host.path_query().route(guest.as_goal(reach)))
        if host.state.task is not hosting:
            return
        if host.state.task.phase == "walking":
            self._enter_phase(guest, task, "awaiting", hosting.steps)
        else:
            self._arrive(guest, task)

    def _walk(self, character: Character, task: Task, route: Route | None) -> None:
        if route is None:
            self.interrupt(character, "unreachable")
            return
        steps = self._world.scenario.steps_in(route_length(route) / character.state.speed)
        if steps or task.kind == "go":
            task.route, character.state.placed = route, True
            self._enter_phase(character, task, "walking", max(steps, 1))
            character.clear_caches()
        else:
            self._arrive(character, task)

    def _arrive(self, character: Character, task: Task) -> None:
        if self._pause and task.leg == 0:
            self._enter_phase(character, task, "pausing", self._pause)
        else:
            self._act(character, task)

    def _act(self, character: Character, task: Task) -> None:
        world = self._world
        if task.item is None or world.is_open(world.market._items[task.item].name, character):
            self._enter_phase(character, task, "acting", max(self.acting_steps(task), 1))
        else:
            self.interrupt(character, "closed")

    def acting_steps(self, task: Task) -> int:
        return self._world.scenario.steps_in(current_use(self._world, task).takes)

    def _enter_phase(self, character: Character, task: Task, phase: Phase, steps: int) -> None:
        task.phase, task.steps, task.steps_left = phase, steps, steps
        set_rates(self._world, character)

    # Going on.

    def advance(self, character: Character) -> None:
        """Run one step: advance the task, apply rates and gains to the needs, and react to low needs."""
        state, needs = character.state, character.needs
        if character.params_seen is not character.mind_core.param_values:
            set_rates(self._world, character, reread_params=True)
        task, changes = state.task, character.changes
        if task is not None:
            task.steps_left -= 1
            if task.steps_left <= 0:
                if task.phase != "acting":
                    self._next_phase(character, task)
                elif gives := self._complete(character, task):
                    changes = changes[:]
                    for name, amount in gives.items():
                        changes[needs._names[name]] += amount
        if needs._step(changes):
            self._handle_low_needs(character)
        elif state.critical:
            state.critical = []

    def _next_phase(self, character: Character, task: Task) -> None:
        if task.phase == "pausing":
            self._act(character, task)
        elif task.phase in ("queuing", "inviting"):
            self.interrupt(character, "patience")
        elif task.kind == "go":
            self._world.emit("finished", character)
            self._close(character, Ending.FINISHED)
        else:
            self._stop_walking(character)
            self._arrive(character, task)

    def _complete(self, character: Character, task: Task) -> Mapping[str, float]:
        """End the acting phase, and return the gains by need."""
        world, state = self._world, character.state
        if task.kind == "item":
            gives: Mapping[str, float] = world.market.finish(state.name, world.time)
        else:
            gives = current_use(world, task).gives
        if task.item is not None:
            increment(state.items, world.market._items[task.item].name)
            world.emit("used", character, item=task.item)
        if task.kind == "chain":
            world.market.release(state.name, world.time, used=True)
        if has_more_legs(world.scenario, task):
            task.item, task.leg = None, task.leg + 1
            self._enter_phase(character, task, "queuing", max(self._patience, 1))
            self._may_have_queues = True
            return gives
        if task.kind == "chain":
            increment(state.items, task.subject)
        if world.listeners:
            world.emit("finished", character, satisfied=needs_restored(world, task))
        self._close(character, Ending.FINISHED)
        return gives

    def _handle_low_needs(self, character: Character) -> None:
        """Kill the agent if a fatal need is empty, or interrupt a task that ignores a critical need."""
        state, world, task = character.state, self._world, character.state.task
        if (cause := character.needs.cause_of_death) is not None:
            self.end_everything(character, "died")
            state.died_at, state.cause, state.idle = world.time, cause, False
            world.emit("died", character, need=cause, action=state.last_action)
            world.refresh_living()
            return
        before, state.critical = state.critical, character.needs.critical
        if task is not None and not task.ordered and state.free_will:
            newly_critical = [need for need in state.critical if need not in before]
            if newly_critical and not set(needs_restored(world, task, task.leg)).intersection(state.critical):
                self.interrupt(character, "critical", need=newly_critical[0])

    # Ending.

    def interrupt(
        self, character: Character, reason: str, *, need: str | None = None, retry: bool = False
    ) -> None:
        """End the task early, with no more gains. With `retry`, its order stays first in the queue."""
        state, world = character.state, self._world
        if (task := state.task) is None:
            return
        world.emit("interrupted", character, reason=reason, need=need)
        if reason != "changed" and self._has_gained_from_item(task):
            world.market.release(state.name, world.time, used=True)
        self._close(character, Ending.FAILED if reason in _FAILURES else Ending.INTERRUPTED, keep_order=retry)
        if (partner := world.characters.get(task.partner or "")) is None:
            return
        if task.phase == "inviting":
            partner.state.invited_by = None
            if reason in ("declined", "patience"):
                _count_as_declined(state, task.action)
        elif partner.state.task is not None and partner.state.task.partner == state.name:
            self.interrupt(partner, "partner")
        if reason in ("declined", "patience", "unreachable"):
            self.leave_alone(character, task.subject, _REFUSAL_MEMORY if reason == "declined" else 1)

    def leave_alone(self, character: Character, partner: str, patiences: int = 1) -> None:
        """Keep an agent from inviting `partner` for so many times `patience`."""
        state, now = character.state, self._world.steps
        state.snubs = {name: step for name, step in state.snubs.items() if step > now}
        state.snubs[partner] = now + patiences * max(self._patience, 1) + 1

    def _has_gained_from_item(self, task: Task) -> bool:
        """Return whether an item's `rates` have applied for a step or more."""
        if task.kind != "item" or task.item is None or task.phase != "acting":
            return False
        return task.steps_left < task.steps and bool(self._world.market._items[task.item].item.rates)

    def end_everything(self, character: Character, reason: str) -> None:
        """Take an agent who dies or is removed out of its task, orders, invitation and team."""
        if character.state.invited_by is not None:
            self.interrupt(self._world.characters[character.state.invited_by], "partner")
        self.interrupt(character, reason)
        character.state.orders.clear()
        character.mind.team = None

    def _stop_walking(self, character: Character) -> None:
        state = character.state
        if state.task is not None and state.task.phase == "walking":
            state.at, state.walked = character.position, character.walked
            state.task.route, state.task.phase = [], "pausing"

    def _close(self, character: Character, ending: Ending, *, keep_order: bool = False) -> None:
        state, world = character.state, self._world
        assert state.task is not None
        self._stop_walking(character)
        if state.task.item is not None:
            world.market.release(state.name, world.time)
        if state.task.ordered and not keep_order:
            del state.orders[0]
        state.task = None
        # Slightly early, so that a cooldown of whole steps is over on its step, though 0.1 + 0.2 > 0.3.
        character.mind_core.finish(world.time, self._cooldown_slack, ending)
        character.changes = character.base_changes

    def can_join(self, guest: Character, host: Character) -> bool:
        """Return whether `guest` could answer an invitation before the host's patience runs out."""
        state, task = guest.state, guest.state.task
        if not state.free_will or state.orders or state.invited_by is not None:
            return False
        if host.state.snubs.get(state.name, 0) > self._world.steps:
            return False
        if task is None:
            return True
        if task.partner is not None or task.phase == "queuing" or has_more_legs(self._world.scenario, task):
            return False
        return self.steps_to_end(task) <= self._patience

    def steps_to_end(self, task: Task) -> int:
        """Return the most steps until the end of a use that the agent is walking to, or has begun."""
        acting = 0 if task.phase == "acting" else self.acting_steps(task)
        return task.steps_left + acting + (self._pause if task.phase == "walking" else 0)


def _count_as_declined(state: AgentState, action: str) -> None:
    """Move an invitation from the count of the actions started to that of the declined."""
    increment(state.declined, action)
    started = state.actions.pop(action, 0) - 1
    if started > 0:
        state.actions[action] = started


def increment(counts: dict[str, int], name: str) -> None:
    counts[name] = counts.get(name, 0) + 1
