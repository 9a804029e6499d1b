"""What a free agent does next: its first order, else what its mind chooses, else nothing."""

from __future__ import annotations

from volition.decide.mind_state import Choice
from volition.errors import UsageError
from volition.mind.brain_and_mind import core_of
from volition.world.definition.parts import GO, IDLE, USE
from volition.world.definition.scenario import adverts_by_action
from volition.world.simulation.agent_context import ContextBuilder
from volition.world.simulation.character import Character, Kind, Task
from volition.world.simulation.snapshots import Order
from volition.world.simulation.tasks import Tasks, tally
from volition.world.simulation.world_state import WorldState


class TaskSelector:
    def __init__(self, stage: WorldState, tasks: Tasks) -> None:
        self._stage, self._tasks = stage, tasks
        self.outlook = ContextBuilder(stage, tasks.can_join)
        self._follows_context = any(param.from_ for param in stage.scenario.brain.params.values())

    def occupy(self, character: Character) -> None:
        life = character.life
        while life.orders and life.task is None:  # An order that cannot be carried out ends at once.
            self._obey(character, life.orders[0])
        if life.task is None and life.free_will:
            self._decide(character)
        if life.task is None and not life.idle:
            life.idle, life.last_action, life.last_score = True, None, 0.0
            tally(life.actions, IDLE)
            self._stage.tell("idled", character)

    def _obey(self, character: Character, order: Order) -> None:
        stage, scenario = self._stage, self._stage.scenario
        if order.use is None:
            self._tasks.begin(character, Task(kind="go", action=GO, ordered=True))
            return
        kind: Kind = "chain" if order.use in scenario.chains else "item"
        placed = stage.market._items.get(order.use)
        offer = scenario.chains.get(order.use) or scenario.items.get(
            order.use if placed is None else placed.name
        )
        action = offer.action if offer else None
        if action is not None and action in character.mind.brain.actions:
            character.mind.force(action, order.use, stage.time)  # So that its cooldown follows.
        self._tasks.begin(character, Task(kind=kind, action=action or USE, subject=order.use, ordered=True))

    def _decide(self, character: Character) -> None:
        stage, life, mind = self._stage, character.life, character.mind
        # A recording must hold every decision, and every offer.
        watched = core_of(mind).listener is not None or mind.brain is not stage.scenario.full_brain
        foresight = None if watched or life.invited_by is not None else self.outlook.foresight
        if life.idle and foresight is not None and foresight.is_vain(character):
            return
        choice = mind.decide(self.outlook.context(character, everything=watched), stage.time)
        if self._follows_context:
            self._tasks.set_rates(character, anew=True)
        task = None if choice.action is None else self._task(character, choice)
        if life.invited_by is not None and (task is None or task.kind != "guest"):
            self._tasks.interrupt(stage.characters[life.invited_by], "declined")
        if task is not None:
            self._tasks.begin(character, task, choice.score)

    def _task(self, character: Character, choice: Choice) -> Task:
        scenario, action = self._stage.scenario, choice.action or ""
        if action in scenario.activities:
            return Task(kind="activity", action=action)
        if action not in adverts_by_action(scenario):
            name = character.life.name
            raise UsageError(f"{name!r} chose {action!r}, and nothing in the scenario says what that does.")
        subject = choice.target["id"]
        kind: Kind = "chain" if subject in scenario.chains else "item"
        if action in scenario.socials:
            kind = "host" if character.life.invited_by is None else "guest"
        return Task(kind=kind, action=action, subject=subject)
