"""Choose an agent's next task: its first order, else what its mind decides, else idling."""

from __future__ import annotations

from volition.decide.mind_state import Choice
from volition.errors import UsageError
from volition.world.definition.parts import GO, IDLE, USE
from volition.world.definition.scenario import adverts_by_action
from volition.world.simulation.agent_context import ContextBuilder
from volition.world.simulation.character import Character, Kind, Task
from volition.world.simulation.snapshots import Order
from volition.world.simulation.tasks import Tasks, increment
from volition.world.simulation.world_state import WorldState


class TaskSelector:
    def __init__(self, world: WorldState, tasks: Tasks) -> None:
        self._world, self._tasks = world, tasks
        self.contexts = ContextBuilder(world, tasks.can_join)
        self._follows_context = any(param.from_ for param in world.scenario.brain.params.values())

    def assign_task(self, character: Character) -> None:
        state = character.state
        while state.orders and state.task is None:  # An order that cannot be carried out ends at once.
            self._start_order(character, state.orders[0])
        if state.task is None and state.free_will:
            self._decide(character)
        if state.task is None and not state.idle:
            state.idle, state.last_action, state.last_score = True, None, 0.0
            increment(state.actions, IDLE)
            self._world.emit("idled", character)

    def _start_order(self, character: Character, order: Order) -> None:
        world, scenario = self._world, self._world.scenario
        if order.use is None:
            self._tasks.begin(character, Task(kind="go", action=GO, ordered=True))
            return
        kind: Kind = "chain" if order.use in scenario.chains else "item"
        placed = world.market._items.get(order.use)
        item_name = order.use if placed is None else placed.name
        offer = scenario.chains.get(order.use) or scenario.items.get(item_name)
        action = offer.action if offer else None
        if action is not None and action in character.mind.brain.actions:
            character.mind.force(action, order.use, world.time)  # So that its cooldown follows.
        self._tasks.begin(character, Task(kind=kind, action=action or USE, subject=order.use, ordered=True))

    def _decide(self, character: Character) -> None:
        world, state, mind = self._world, character.state, character.mind
        # A recording must hold every decision, and every offer.
        needs_all_offers = (
            character.mind_core.listener is not None or mind.brain is not world.scenario.full_brain
        )
        pruner = None if needs_all_offers or state.invited_by is not None else self.contexts.pruner
        if state.idle and pruner is not None and pruner.will_choose_nothing(character):
            return
        choice = mind.decide(self.contexts.context(character, everything=needs_all_offers), world.time)
        if self._follows_context:
            self._tasks.set_rates(character, reread_params=True)
        task = None if choice.action is None else self._task_for(character, choice)
        if state.invited_by is not None and (task is None or task.kind != "guest"):
            self._tasks.interrupt(world.characters[state.invited_by], "declined")
        if task is not None:
            self._tasks.begin(character, task, choice.score)

    def _task_for(self, character: Character, choice: Choice) -> Task:
        scenario, action = self._world.scenario, choice.action or ""
        if action in scenario.activities:
            return Task(kind="activity", action=action)
        if action not in adverts_by_action(scenario):
            name = character.state.name
            raise UsageError(f"{name!r} chose {action!r}, and nothing in the scenario says what that does.")
        subject = choice.target["id"]
        kind: Kind = "chain" if subject in scenario.chains else "item"
        if action in scenario.socials:
            kind = "host" if character.state.invited_by is None else "guest"
        return Task(kind=kind, action=action, subject=subject)
