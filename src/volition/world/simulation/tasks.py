"""Carry a task through its phases, from walking to its end. Choosing one belongs to `task_selection`.

Every task ends through `_close`, which is what frees its slot exactly once.
"""

from __future__ import annotations

from collections.abc import Mapping

from volition.model.memory_inputs import Ending
from volition.world.definition.chains import Leg, sum_amounts
from volition.world.definition.offers import Item, Social
from volition.world.definition.parts import Activity
from volition.world.definition.scenario import chain_legs
from volition.world.navigation.floor import Goal, Route, route_length
from volition.world.simulation.character import Character, Phase, Task
from volition.world.simulation.world_state import WorldState

_FAILURES = ("unreachable", "patience", "declined", "partner", "removed")
"""The reasons for which a task cannot be carried out. For any other, a mind remembers an interruption."""


class Tasks:
    def __init__(self, world: WorldState) -> None:
        self._world = world
        scenario = world.scenario
        self._pause = scenario.steps_in(scenario.pause)
        self._patience = scenario.steps_in(scenario.patience)
        self._cooldown_slack = 0.0 if (scenario.step * 1024).is_integer() else scenario.step * 1e-6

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
        if character.state.task is task and task.phase == "queuing" and not self._patience:
            self.interrupt(character, "patience")

    def serve_queues(self) -> None:
        """Give free slots to those who wait for one, the longest waiting first."""
        waiting = [
            (each, task)
            for each in self._world.living
            if (task := each.state.task) and task.phase == "queuing"
        ]
        for character, task in sorted(waiting, key=lambda each: each[1].steps_left):
            self._take_slot(character, task)

    def _take_slot(self, character: Character, task: Task) -> None:
        """Reserve the nearest free matching item and walk to it. If all are full, keep queuing."""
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
        if placed is not None and placed.free:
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
        self._enter_phase(character, task, "acting", max(self._acting_steps(task), 1))

    def _acting_steps(self, task: Task) -> int:
        return self._world.scenario.steps_in(self._definition(task).takes)

    def _definition(self, task: Task) -> Activity | Leg | Item | Social:
        """Return the part of the scenario that says what the task's current use takes and gives."""
        scenario = self._world.scenario
        if task.kind == "activity":
            return scenario.activities[task.action]
        if task.kind == "chain":
            return chain_legs(scenario)[task.subject][task.leg]
        return self._world.market._items[task.item].item if task.item else scenario.socials[task.action]

    def _enter_phase(self, character: Character, task: Task, phase: Phase, steps: int) -> None:
        task.phase, task.steps, task.steps_left = phase, steps, steps
        self.set_rates(character)

    def set_rates(self, character: Character, *, reread_params: bool = False) -> None:
        """Work out each need's change per step for the current task. `reread_params` updates base rates."""
        scenario, task = self._world.scenario, character.state.task
        if reread_params:
            character.params_seen = character.mind_core.param_values
            rates = character.needs._rates(character.mind_core.last_param)
            character.base_changes = [rate * scenario.step for rate in rates]
        character.changes = character.base_changes
        if task is not None and task.phase == "acting" and task.kind == "activity":
            character.changes = list(character.changes)
            for need, rate in scenario.activities[task.action].rates.items():
                character.changes[character.needs._names[need]] = rate * scenario.step

    # Going on.

    def advance(self, character: Character) -> None:
        """Run one step: advance the task, apply rates and gains to the needs, and react to low needs."""
        state, needs = character.state, character.needs
        if character.params_seen is not character.mind_core.param_values:
            self.set_rates(character, reread_params=True)
        task, changes = state.task, character.changes
        if task is not None:
            task.steps_left -= 1
            if task.steps_left <= 0:
                if task.phase != "acting":
                    self._next_phase(character, task)
                elif gives := self._complete(character, task):
                    changes = [changes[i] + gives.get(name, 0.0) for name, i in needs._names.items()]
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
            gives = self._definition(task).gives
        if task.item is not None:
            increment(state.items, world.market._items[task.item].name)
            world.emit("used", character, item=task.item)
        if self._has_more_legs(task):
            world.market.release(state.name, world.time)
            task.item, task.leg = None, task.leg + 1
            self._enter_phase(character, task, "queuing", max(self._patience, 1))
            return gives
        if task.kind == "chain":
            increment(state.items, task.subject)
        if world.listeners:
            world.emit("finished", character, satisfied=self._needs_restored(task))
        self._close(character, Ending.FINISHED)
        return gives

    def _has_more_legs(self, task: Task) -> bool:
        return task.kind == "chain" and task.leg + 1 < len(chain_legs(self._world.scenario)[task.subject])

    def _needs_restored(self, task: Task, from_leg: int = 0) -> tuple[str, ...]:
        """Return the needs for which a task, or a chain from `from_leg` on, has a net gain."""
        scenario = self._world.scenario
        gives: Mapping[str, float] = {}
        if task.kind == "activity":
            activity = scenario.activities[task.action]
            seconds = max(activity.takes, scenario.step)
            from_rates = {need: rate * seconds for need, rate in activity.rates.items()}
            gives = sum_amounts([activity.gives, from_rates])
        elif task.kind == "chain":
            gives = sum_amounts(leg.gives for leg in chain_legs(scenario)[task.subject][from_leg:])
        elif task.item is not None or task.partner is not None:
            gives = self._definition(task).gives
        return tuple(need for need in scenario.needs if gives.get(need, 0.0) > 0)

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
            if newly_critical and not set(self._needs_restored(task, task.leg)).intersection(state.critical):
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
        self._close(character, Ending.FAILED if reason in _FAILURES else Ending.INTERRUPTED, keep_order=retry)
        if (partner := world.characters.get(task.partner or "")) is None:
            return
        if task.phase == "inviting":
            partner.state.invited_by = None
        elif partner.state.task is not None and partner.state.task.partner == state.name:
            self.interrupt(partner, "partner")
        if reason in ("declined", "patience", "unreachable"):
            state.snubs = {name: step for name, step in state.snubs.items() if step > world.steps}
            state.snubs[task.subject] = world.steps + max(self._patience, 1) + 1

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
        if task.partner is not None or task.phase == "queuing" or self._has_more_legs(task):
            return False
        acting = 0 if task.phase == "acting" else self._acting_steps(task)
        return task.steps_left + acting + (self._pause if task.phase == "walking" else 0) <= self._patience


def increment(counts: dict[str, int], name: str) -> None:
    counts[name] = counts.get(name, 0) + 1
