"""Carry a task through its phases, from walking to its end. Choosing one belongs to `will`.

Every task ends through `_close`, which is what frees its slot exactly once.
"""

from __future__ import annotations

from collections.abc import Mapping

from volition.mind.brain_and_mind import core_of
from volition.world.definition.chains import added
from volition.world.definition.scenario import chain_legs
from volition.world.navigation.floor import Goal, Route, length
from volition.world.simulation.character import Character, Phase, Task
from volition.world.simulation.market import PlacedItem
from volition.world.simulation.world_state import WorldState


class Tasks:
    def __init__(self, stage: WorldState) -> None:
        self.stage = stage
        scenario = stage.scenario
        self._pause, self._patience = scenario.steps_in(scenario.pause), scenario.steps_in(scenario.patience)
        self._just_before = 0.0 if (scenario.step * 1024).is_integer() else scenario.step * 1e-6

    # Starting.

    def begin(self, character: Character, task: Task, score: float = 0.0) -> None:
        life, stage = character.life, self.stage
        life.task, life.idle, life.last_action, life.last_score = task, False, task.action, score
        tally(life.actions, task.action)
        stage.tell("started", character)
        if task.kind == "activity":
            self._arrive(character, task)
        elif task.kind == "go":
            goal = Goal(life.orders[0].go or life.at, 2 * life.radius)
            self._walk(character, task, character.standpoint().route(goal, all_the_way=True))
        elif task.kind == "host":
            stage.characters[task.subject].life.invited_by = life.name
            self._enter(
                character, task, "inviting", max(self._patience, 1) + 1
            )  # The answer may be a step away.
        elif task.kind == "guest":
            self._meet(stage.characters[task.subject], character, task)
        else:
            self._queue(character, task)

    def _queue(self, character: Character, task: Task) -> None:
        self._enter(character, task, "queuing", self._patience)
        self._take_slot(character, task)
        if character.life.task is task and task.phase == "queuing" and not self._patience:
            self.interrupt(character, "patience")

    def serve_queues(self) -> None:
        """Give free slots to those who wait for one, the longest waiting first."""
        waiting = [
            (each, task) for each in self.stage.living if (task := each.life.task) and task.phase == "queuing"
        ]
        for character, task in sorted(waiting, key=lambda each: each[1].steps_left):
            self._take_slot(character, task)

    def _take_slot(self, character: Character, task: Task) -> None:
        """Reserve the nearest free item that will do, and set off. With none free, go on queuing."""
        stage, around = self.stage, character.surroundings(self.stage.market)
        wanted = (
            chain_legs(stage.scenario)[task.subject][task.leg].item if task.kind == "chain" else task.subject
        )
        if task.kind == "chain" or (wanted in stage.scenario.items and wanted not in stage.market._items):
            exist, found = bool(stage.market._by_kind.get(wanted)), around.candidates(wanted)
        else:
            exist = wanted in stage.market._items
            found = [
                each for each in ([stage.market._items[wanted]] if exist else []) if around.reaches(each)
            ]
        placed: PlacedItem | None = (
            around.nearest_free(found) if len(found) > 1 else next((e for e in found if e.free), None)
        )
        if not found:
            self.interrupt(character, "unreachable" if exist else "removed")
        elif placed is not None:
            stage.market.reserve(placed.id, character.life.name, stage.time)
            task.item, goal = placed.id, placed._goal
            self._walk(
                character, task, [character.life.at] if goal is None else character.standpoint().route(goal)
            )

    def _meet(self, host: Character, guest: Character, task: Task) -> None:
        """The guest has accepted. It waits exactly as long as the host walks, so the two stay in step."""
        assert host.life.task is not None
        guest.life.invited_by = None
        hosting, reach = host.life.task, self.stage.scenario.socials[task.action].reach
        task.phase = hosting.phase = "awaiting"
        self._walk(host, hosting, host.standpoint().route(guest.as_goal(reach)))
        if host.life.task is not hosting:
            return
        if host.life.task.phase == "walking":
            self._enter(guest, task, "awaiting", hosting.steps)
        else:
            self._arrive(guest, task)

    def _walk(self, character: Character, task: Task, route: Route | None) -> None:
        if route is None:
            self.interrupt(character, "unreachable")
            return
        steps = self.stage.scenario.steps_in(length(route) / character.life.speed)
        if steps or task.kind == "go":
            task.route, character.life.placed = route, True
            self._enter(character, task, "walking", max(steps, 1))
            character.forget_place()
        else:
            self._arrive(character, task)

    def _arrive(self, character: Character, task: Task) -> None:
        if self._pause and task.leg == 0:
            self._enter(character, task, "pausing", self._pause)
        else:
            self._act(character, task)

    def _act(self, character: Character, task: Task) -> None:
        self._enter(character, task, "acting", max(self.stage.scenario.steps_in(self._takes(task)), 1))

    def _takes(self, task: Task) -> float:
        scenario = self.stage.scenario
        if task.kind == "activity":
            return scenario.activities[task.action].takes
        if task.kind == "chain":
            return chain_legs(scenario)[task.subject][task.leg].takes
        return (
            self.stage.market._items[task.item].item.takes
            if task.item
            else scenario.socials[task.action].takes
        )

    def _enter(self, character: Character, task: Task, phase: Phase, steps: int) -> None:
        task.phase, task.steps, task.steps_left = phase, steps, steps
        self.set_rates(character)

    def set_rates(self, character: Character, *, anew: bool = False) -> None:
        """Settle what each step does to the needs. `anew` reads the params again."""
        scenario, task = self.stage.scenario, character.life.task
        if anew:
            character.params_seen = core_of(character.mind).param_values
            character.own_changes = [
                rate * scenario.step for rate in character.needs._rates(core_of(character.mind).last_param)
            ]
        character.changes = character.own_changes
        if task is not None and task.phase == "acting" and task.kind == "activity":
            character.changes = list(character.changes)
            for need, rate in scenario.activities[task.action].rates.items():
                character.changes[character.needs._names[need]] = rate * scenario.step

    # Going on.

    def advance(self, character: Character) -> None:
        """One step: the rates, any gives that are due, the clamp, and what follows from the new levels."""
        life, needs = character.life, character.needs
        if character.params_seen is not core_of(character.mind).param_values:
            self.set_rates(character, anew=True)
        task, changes = life.task, character.changes
        if task is not None:
            task.steps_left -= 1
            if task.steps_left <= 0:
                if task.phase != "acting":
                    self._next_phase(character, task)
                elif gives := self._complete(character, task):
                    changes = [
                        change + gives.get(name, 0.0)
                        for name, change in zip(needs._names, changes, strict=True)
                    ]
        if needs._step(changes):
            self._alarm(character)
        elif life.critical:
            life.critical = []

    def _next_phase(self, character: Character, task: Task) -> None:
        if task.phase == "pausing":
            self._act(character, task)
        elif task.phase in ("queuing", "inviting"):
            self.interrupt(character, "patience")
        elif task.kind == "go":
            self.stage.tell("finished", character)
            self._close(character)
        else:
            self._halt(character)
            self._arrive(character, task)

    def _complete(self, character: Character, task: Task) -> Mapping[str, float]:
        """End a spell of acting, and give what it gives."""
        stage, life, scenario = self.stage, character.life, self.stage.scenario
        if task.kind == "item":
            gives: Mapping[str, float] = stage.market.finish(life.name, stage.time)
        elif task.kind == "chain":
            gives = chain_legs(scenario)[task.subject][task.leg].gives
        else:
            gives = (scenario.activities if task.kind == "activity" else scenario.socials)[task.action].gives
        if task.item is not None:
            tally(life.items, stage.market._items[task.item].name)
            stage.tell("used", character, item=task.item)
        if task.kind == "chain" and task.leg + 1 < len(chain_legs(scenario)[task.subject]):
            stage.market.release(life.name, stage.time)
            task.item, task.leg = None, task.leg + 1
            self._enter(character, task, "queuing", max(self._patience, 1))
            return gives
        if task.kind == "chain":
            tally(life.items, task.subject)
        if stage.listeners:
            stage.tell("finished", character, satisfied=self._restores(task))
        self._close(character)
        return gives

    def _restores(self, task: Task, from_leg: int = 0) -> tuple[str, ...]:
        """The needs that a task, or the rest of a chain, gives to on balance."""
        scenario = self.stage.scenario
        gives: Mapping[str, float] = {}
        if task.kind == "activity":
            activity = scenario.activities[task.action]
            seconds = max(activity.takes, scenario.step)
            gives = added([activity.gives, {need: rate * seconds for need, rate in activity.rates.items()}])
        elif task.kind == "chain":
            gives = added(leg.gives for leg in chain_legs(scenario)[task.subject][from_leg:])
        elif task.item is not None:
            gives = self.stage.market._items[task.item].item.gives
        elif task.partner is not None:
            gives = scenario.socials[task.action].gives
        return tuple(need for need in scenario.needs if gives.get(need, 0.0) > 0)

    def _alarm(self, character: Character) -> None:
        life, stage, task = character.life, self.stage, character.life.task
        if (cause := character.needs.cause_of_death) is not None:
            self.withdraw(character, "died")
            life.died_at, life.cause, life.idle = stage.time, cause, False
            stage.tell("died", character, need=cause, action=life.last_action)
            stage.count_heads()
            return
        before, life.critical = life.critical, character.needs.critical
        if task is not None and not task.ordered and life.free_will:
            fresh = [need for need in life.critical if need not in before]
            if fresh and not set(self._restores(task, task.leg)).intersection(life.critical):
                self.interrupt(character, "critical", need=fresh[0])

    # Ending.

    def interrupt(
        self, character: Character, reason: str, *, need: str | None = None, retry: bool = False
    ) -> None:
        """End the task early, with nothing more given. With `retry`, its order stays first in the queue."""
        life, stage = character.life, self.stage
        if (task := life.task) is None:
            return
        stage.tell("interrupted", character, reason=reason, need=need)
        self._close(character, keep_order=retry)
        if (partner := stage.characters.get(task.partner or "")) is None:
            return
        if task.phase == "inviting":
            partner.life.invited_by = None
        elif partner.life.task is not None and partner.life.task.partner == life.name:
            self.interrupt(partner, "partner")
        if reason in ("declined", "patience", "unreachable"):
            life.snubs = {name: step for name, step in life.snubs.items() if step > stage.steps}
            life.snubs[task.subject] = stage.steps + max(self._patience, 1) + 1

    def withdraw(self, character: Character, reason: str) -> None:
        """End all that involves an agent who dies or is removed."""
        if character.life.invited_by is not None:
            self.interrupt(self.stage.characters[character.life.invited_by], "partner")
        self.interrupt(character, reason)
        character.life.orders.clear()

    def _halt(self, character: Character) -> None:
        life = character.life
        if life.task is not None and life.task.phase == "walking":
            life.at, life.walked = character.position, character.walked
            life.task.route, life.task.phase = [], "pausing"

    def _close(self, character: Character, *, keep_order: bool = False) -> None:
        life, stage = character.life, self.stage
        assert life.task is not None
        self._halt(character)
        if life.task.item is not None:
            stage.market.release(life.name, stage.time)
        if life.task.ordered and not keep_order:
            del life.orders[0]
        life.task = None
        # A hair early, so that a cooldown of whole steps is over on its step, though 0.1 + 0.2 > 0.3.
        character.mind.finish(stage.time - self._just_before)
        character.changes = character.own_changes

    def can_join(self, guest: Character, host: Character) -> bool:
        """Whether an agent could answer an invitation before the host's patience runs out."""
        life, task = guest.life, guest.life.task
        if not life.free_will or life.orders or life.invited_by is not None:
            return False
        if host.life.snubs.get(life.name, 0) > self.stage.steps:
            return False
        if task is None:
            return True
        if task.partner is not None or task.phase == "queuing":
            return False
        if task.kind == "chain" and task.leg + 1 < len(chain_legs(self.stage.scenario)[task.subject]):
            return False
        acting = 0 if task.phase == "acting" else self.stage.scenario.steps_in(self._takes(task))
        return task.steps_left + acting + (self._pause if task.phase == "walking" else 0) <= self._patience


def tally(counts: dict[str, int], name: str) -> None:
    counts[name] = counts.get(name, 0) + 1
