"""Choose an agent's next task: its first order, else what its mind decides, else idling.

A busy agent chooses again only for a critical need.
"""

from __future__ import annotations

from typing import Any

from volition.decide.options import PLAIN, Options
from volition.errors import UsageError
from volition.mind.previews import preview
from volition.world.definition.parts import GO, IDLE, USE
from volition.world.definition.scenario import adverts_by_action
from volition.world.simulation.agent_context import ContextBuilder
from volition.world.simulation.character import Character, Kind, Task
from volition.world.simulation.idle_skipping import IdleSkipper
from volition.world.simulation.invitations import InvitationScreen
from volition.world.simulation.need_rates import set_rates
from volition.world.simulation.snapshots import Order
from volition.world.simulation.task_outcomes import needs_restored, restoring_actions
from volition.world.simulation.tasks import Tasks, increment
from volition.world.simulation.world_state import WorldState


class TaskSelector:
    def __init__(self, world: WorldState, tasks: Tasks) -> None:
        self._world, self._tasks = world, tasks
        self.contexts = ContextBuilder(world, tasks.can_join)
        self.screen = InvitationScreen(world, tasks, self.contexts)
        self._skipper = None if self.contexts.bounds is None else IdleSkipper(world, self.contexts.bounds)
        self._has_socials = bool(world.scenario.socials)
        self._restoring_actions = restoring_actions(world.scenario)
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
        state, core = character.state, character.mind_core
        # A recording must hold every decision, and every offer.
        needs_all_offers = core.listener is not None or core.brain is not self._world.scenario.full_brain
        skipper = None if needs_all_offers or state.invited_by is not None else self._skipper
        if state.idle and skipper is not None and skipper.will_choose_nothing(character):
            return
        self._choose(character, PLAIN, everything=needs_all_offers)

    def _choose(self, character: Character, options: Options, *, everything: bool) -> None:
        """Have the agent's mind decide, answer any invitation by that, and begin the task."""
        world, state, mind = self._world, character.state, character.mind
        if options is PLAIN and not self._has_socials:
            choice = mind.decide(self.contexts.context(character, everything=everything), world.time)
        else:
            context, refusals = self.screen.context(character, everything=everything, options=options)
            for _, partner in refusals:
                self._tasks.leave_alone(character, partner)
            among = None if options.among is None else sorted(options.among)
            choice = mind.decide(context, world.time, among=among, select=options.select)
        if self._follows_context:
            set_rates(world, character, reread_params=True)
        task = None if choice.action is None else self._task_for(character, choice.action, choice.target)
        if state.invited_by is not None and (task is None or task.kind != "guest"):
            self._tasks.interrupt(world.characters[state.invited_by], "declined")
        if task is not None:
            self._tasks.begin(character, task, choice.score)

    def watch_critical_needs(self) -> None:
        """Have each busy agent with a critical need leave its task, if it now prefers one that helps."""
        for character in self._world.living:
            state = character.state
            if state.critical and state.task is not None and not state.task.ordered and state.free_will:
                self._seek_help(character, state.task)

    def _seek_help(self, character: Character, task: Task) -> None:
        world, critical = self._world, character.needs.critical
        served = [need for need in needs_restored(world, task, task.leg) if need in critical]
        neglected = [need for need in critical if need not in served]
        helpers = {action for need in neglected for action in self._restoring_actions[need]}
        if not helpers:
            return
        # A chain or a social action that is under way is not on offer, so it keeps what it scored.
        is_on_offer = task.kind in ("item", "activity")
        rivals = helpers | {task.action} if is_on_offer else helpers
        options = Options(frozenset(rivals & character.mind.brain.actions.keys()), select="best")
        context, _ = self.screen.context(character, everything=True, options=options)
        best = preview(character.mind_core, context, world.time, options)
        if best.action is None:
            return
        other = self._task_for(character, best.action, best.target)
        if (other.action, other.subject) == (task.action, task.subject):
            return
        helped = [need for need in neglected if need in needs_restored(world, other)]
        rank = character.mind_core.state.rank
        if not helped or (not is_on_offer and (best.rank, best.score) <= (rank, character.state.last_score)):
            return
        # Between two critical needs, a score is not enough: the agent would go back and forth.
        if served and best.rank <= rank and (self._any_fatal(served) or not self._any_fatal(helped)):
            return
        self._tasks.interrupt(character, "critical", need=helped[0])
        self._choose(character, options._replace(among=frozenset([best.action])), everything=True)

    def _any_fatal(self, needs: list[str]) -> bool:
        return any(self._world.scenario.needs[need].fatal for need in needs)

    def _task_for(self, character: Character, action: str, target: Any) -> Task:
        scenario = self._world.scenario
        if action in scenario.activities:
            return Task(kind="activity", action=action)
        if action not in adverts_by_action(scenario):
            name = character.state.name
            raise UsageError(f"{name!r} chose {action!r}, and nothing in the scenario says what that does.")
        subject = target["id"]
        kind: Kind = "chain" if subject in scenario.chains else "item"
        if action in scenario.socials:
            kind = "host" if character.state.invited_by is None else "guest"
        return Task(kind=kind, action=action, subject=subject)
