"""Written examples and recorded play in one form: a recorded situation, and the choice wanted in it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from volition.compile.evaluation import Evaluation
from volition.compile.lowering import lower
from volition.decide.mind_state import CHOSEN, Choice
from volition.decide.situation import Situation
from volition.decide.slot_values import SlotValues
from volition.decide.target_identity import NO_ROW
from volition.explain.trace import Trace, explain
from volition.mind.brain_and_mind import Brain
from volition.recording.record import Record, situation_of


class Case(NamedTuple):
    where: str
    record: Record
    action: str | None
    """None for a recorded decision that chose nothing."""
    target: str | None = None
    row: int = NO_ROW
    """The wanted target's position in its list; `NO_ROW` when any will do."""
    avoid: bool = False
    recorded: bool = False
    """A mind made this choice by its scores."""
    values: Mapping[str, Any] | None = None
    """What a written example gives, by name. None for a recorded decision."""
    name: str | None = None
    step: int | None = None
    """Which of its example's steps it is, from 1. None if that has no steps."""
    then: str | None = None
    """How the step ends the chosen action."""
    expects: bool = True
    """False for a step that only leads up to a later one."""

    @property
    def step_text(self) -> str:
        """The start of a sentence about a step, and "" for any other case."""
        return "" if self.step is None else f"in step {self.step}, at {self.record.now:.12g} s, "

    @property
    def wanted_text(self) -> str:
        target = "" if self.target is None else f" [{self.target}]"
        return f"{'avoid' if self.avoid else 'choose'} {self.action or 'nothing'}{target}"

    def situation(self, brain: Brain) -> Situation:
        """Return its situation for this brain. Only a recorded choice is drawn; any other must score best."""
        found = situation_of(self.record, brain)
        return found if self.recorded else found._replace(options=found.options._replace(select="best"))

    def trace(self, brain: Brain) -> Trace:
        return explain(self.situation(brain))

    def accepts(self, action: str | None, row: int) -> bool:
        """Whether choosing this candidate meets the case."""
        return not self.expects or (action == self.action and self.row in (NO_ROW, row)) != self.avoid

    def is_held(self, situation: Situation) -> bool:
        """Whether the case accepts the candidate that runs in its situation, and that is within its hold."""
        state = situation.state
        running = situation.locate(state.action, state.target)
        if running is None or not self.accepts(*running) or state.manner != CHOSEN:
            return False
        action = lower(situation.brain).actions[running[0]]
        return bool(Evaluation(SlotValues(situation, running, running))(action.in_hold))

    def is_met_by(self, choice: Choice) -> bool:
        """Whether a choice among the record's targets meets the case."""
        return self.accepts(choice.action, NO_ROW if choice.target is None else choice.target.row)

    def holds(self, trace: Trace) -> bool:
        """Whether the traced decision meets the case."""
        return self.is_met_by(trace.choice)
