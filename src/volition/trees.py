"""A py_trees composite that picks its child by utility. It needs the `trees` extra."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from volition.decide.mind_state import Choice, MindState
from volition.errors import MissingExtraError, UsageError
from volition.faults import unknown
from volition.mind.brain_and_mind import Mind, core_of
from volition.model.memory_inputs import Ending
from volition.runtime.actor import end_action
from volition.runtime.scheduler import context_source

try:
    from py_trees.behaviour import Behaviour
    from py_trees.common import Status
    from py_trees.composites import Selector
except ImportError as error:
    raise MissingExtraError.of("trees", "py_trees") from error

__all__ = ["UtilitySelector"]


class UtilitySelector(Selector):
    """At each tick the mind chooses, and the child with that action's name is ticked.

    `context` is a live object, or a function that gives one. `now` is a function that gives the game time.
    """

    def __init__(
        self,
        name: str,
        mind: Mind,
        context: object,
        children: Sequence[Behaviour] | None = None,
        *,
        now: Callable[[], float] | None = None,
    ) -> None:
        if not isinstance(mind, Mind):
            raise UsageError(f"mind must be a Mind, not a {type(mind).__name__}. Make one with brain.mind().")
        if now is not None and not callable(now):
            raise UsageError(f"now must be a function that gives the game time, not {now!r}.")
        self.mind = mind
        self.target: Any = None
        """The target of the child that is being ticked or stopped."""
        self.choice: Choice | None = None
        """The choice of that child, with its `data`."""
        self._context = context_source(context)
        self._now: Callable[[], float | None] = (lambda: None) if now is None else now
        self._failed_at_start: set[str] = set()
        super().__init__(name, memory=False, children=children)

    def add_child(self, child: Behaviour) -> uuid.UUID:
        self._check_name(child)
        return super().add_child(child)

    def prepend_child(self, child: Behaviour) -> uuid.UUID:
        self._check_name(child)
        return super().prepend_child(child)

    def insert_child(self, child: Behaviour, index: int) -> uuid.UUID:
        self._check_name(child)
        return super().insert_child(child, index)

    def replace_child(self, child: Behaviour, replacement: Behaviour) -> None:
        self._check_name(replacement, replaced=child)  # Before py_trees stops and removes the old child.
        super().replace_child(child, replacement)

    def tick(self) -> Iterator[Behaviour]:
        if self.status != Status.RUNNING:
            self.initialise()
        context, now = self._context(), self._now()
        untried = {child.name: child for child in self.children if child.name in self.mind.brain.actions}
        status = Status.FAILURE
        while status == Status.FAILURE:
            before = core_of(self.mind).state.copy() if self._failed_at_start else None
            choice = self.mind.decide(context, now, among=untried)
            if (child := untried.pop(choice.action or "", None)) is None:
                self._interrupt()
                self.mind.fail(now)  # It may have a forced action or a fallback that no child carries out.
                self.feedback_message = "nothing to choose"
                break
            yield from self._tick_child(child, choice, now, before)
            if child.status in (Status.RUNNING, Status.SUCCESS):
                status = child.status
        for each in self.children:
            if each.status != Status.INVALID and untried.get(each.name) is each:
                each.stop(Status.INVALID)  # Its result is from an earlier tick.
        if status == Status.RUNNING:
            self.status = status
        else:
            self.stop(status)
        yield self

    def stop(self, new_status: Status = Status.INVALID) -> None:
        if (running := self._running()) is not None:
            self._end(running, Ending.INTERRUPTED, self._now())
            self._interrupt()
        super().stop(new_status)

    def _check_name(self, child: Behaviour, replaced: Behaviour | None = None) -> None:
        """Raise `UsageError` unless the child is named after an action that no other child has."""
        if not isinstance(child, Behaviour):
            raise TypeError(f"children must be behaviours, not {type(child).__name__}.")
        if child.name not in self.mind.brain.actions:
            problem = unknown("action", child.name, self.mind.brain.actions)
            raise UsageError(f"{self.name}: a child is named after its action, but {problem}")
        if any(each.name == child.name and each is not replaced for each in self.children):
            raise UsageError(f"{self.name}: two children are named {child.name!r}.")

    def _tick_child(
        self, child: Behaviour, choice: Choice, now: float | None, before: MindState | None
    ) -> Iterator[Behaviour]:
        """Stop the loser, and then tick the winner.

        A winner that failed at its first tick last time is likely to again, as when it starts with a
        condition. It is tried first, so that it does not restart the running child at every tick.
        """
        running, old_choice = self._running(), self.choice
        starts = choice.changed or child is not running
        is_tentative = running not in (None, child) and child.name in self._failed_at_start
        if starts and not is_tentative:
            self._interrupt()
        self._show(choice)
        yield from child.tick()
        failed = child.status not in (Status.RUNNING, Status.SUCCESS)
        if starts and failed:
            self._failed_at_start.add(child.name)
        elif starts:
            self._failed_at_start.discard(child.name)
        if is_tentative and failed and before is not None:
            self._undo_choice(before, child, now)
            self._show(old_choice)
            return
        if child.status != Status.RUNNING:
            self._end(child, Ending.FAILED if failed else Ending.FINISHED, now)
        if is_tentative:
            self._show(old_choice)
            self._interrupt()
        self.current_child = child
        self._show(choice)
        self.feedback_message = f"{child.name} scores {choice.score:.3f}"

    def _show(self, choice: Choice | None) -> None:
        self.choice, self.target = choice, None if choice is None else choice.target

    def _undo_choice(self, before: MindState, failed: Behaviour, now: float | None) -> None:
        """Restore the mind's state from before the decision, but for this child's failure and cooldown."""
        core = core_of(self.mind)
        after = core.state
        before.set_time(after.now)
        after.memory = before.memory  # The running action was not interrupted after all.
        self._end(failed, Ending.FAILED, now)
        before.draws, before.params, before.memory = after.draws, after.params, after.memory
        if failed.name in after.cooldowns:
            before.cooldowns[failed.name] = after.cooldowns[failed.name]
        if before.action == failed.name:  # It was forced.
            before.clear_running()
        core.state = before
        core.tell_team()

    def _running(self) -> Behaviour | None:
        child = self.current_child
        return child if child is not None and child.status == Status.RUNNING else None

    def _interrupt(self) -> None:
        if (running := self._running()) is not None:
            running.stop(Status.INVALID)

    def _end(self, child: Behaviour, ending: Ending, now: float | None) -> None:
        was_forced = core_of(self.mind).state.announce
        if self.mind.action == child.name and not was_forced:
            end_action(self.mind, ending, now)
