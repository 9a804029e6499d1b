"""Keep an agent from inviting a partner who would decline, by looking at the answer first."""

from __future__ import annotations

import copy
from array import array
from collections.abc import Collection
from typing import Any

from volition.decide.options import PLAIN, Options
from volition.mind.previews import preview
from volition.model.offer_inputs import FREE
from volition.world.definition.adverts import list_of
from volition.world.definition.forecast import Stage
from volition.world.simulation.agent_context import ContextBuilder, Invitation
from volition.world.simulation.character import Character
from volition.world.simulation.needs import Needs
from volition.world.simulation.task_outcomes import current_use
from volition.world.simulation.tasks import Tasks
from volition.world.simulation.world_state import WorldState

MOST_REFUSALS = 3
"""After so many in one decision, an agent does something else. Each look costs two decisions."""

ForeseenRefusal = tuple[str, str]
"""A social action, and the name of an agent who would decline it."""


class InvitationScreen:
    def __init__(self, world: WorldState, tasks: Tasks, contexts: ContextBuilder) -> None:
        self._world, self._tasks, self._contexts = world, tasks, contexts
        self._lists = {name: list_of(name) for name in world.scenario.socials}

    def context(
        self,
        host: Character,
        *,
        everything: bool,
        options: Options = PLAIN,
    ) -> tuple[dict[str, Any], Collection[ForeseenRefusal]]:
        """Return a context in which the host's choice is no invitation that would be declined.

        Partners who would decline are not `$free` in it, and are returned too. It changes nothing.
        """
        world = self._world
        refusals: list[ForeseenRefusal] = []
        while True:
            context = self._contexts.context(
                host, everything=everything, among=options.among, refusals=refusals
            )
            if not self._lists or host.state.invited_by is not None:
                return context, refusals
            if len(refusals) == MOST_REFUSALS:
                for key in self._lists.values():
                    context[key] = [target | {FREE: False} for target in context[key]]
            if not any(target[FREE] for key in self._lists.values() for target in context[key]):
                return context, refusals
            action, target, *_ = preview(host.mind_core, context, world.time, options)
            if action not in self._lists or target is None:
                return context, refusals
            if self._would_accept(world.characters[target["id"]], Invitation(host, action)):
                return context, refusals
            refusals.append((action, target["id"]))

    def _would_accept(self, guest: Character, invitation: Invitation) -> bool:
        """Return whether the guest would choose the invitation, as things stand, once it is free."""
        world, task = self._world, guest.state.task
        steps = 0 if task is None else self._tasks.steps_to_end(task)
        context = self._contexts.context(
            guest,
            everything=task is not None or guest.mind.brain is not world.scenario.full_brain,
            invitation=invitation,
            needs=self._needs_once_free(guest, steps),
        )
        free_at = world.time + steps * world.scenario.step
        return preview(guest.mind_core, context, free_at, once_finished=True).action == invitation.action

    def _needs_once_free(self, guest: Character, steps: int) -> Needs:
        """Return the guest's needs as they will be when its task ends, `steps` from now."""
        world, task = self._world, guest.state.task
        if task is None:
            return guest.needs
        use, step = current_use(world, task), world.scenario.step
        acting = task.steps_left if task.phase == "acting" else self._tasks.acting_steps(task)
        stages = [Stage((steps - acting) * step), Stage(acting * step, use.gives, getattr(use, "rates", {}))]
        forecast = self._contexts.forecast(guest, guest.needs)
        later = copy.copy(guest.needs)
        later._values = array("d", [forecast.level_after(need, stages) for need in later])
        return later
