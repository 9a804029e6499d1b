"""What a mind needs of a back end, and the part that the back ends share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar

from volition.backends.python.slot_writer import SlotLayout
from volition.backends.python.stop_writer import cell_function, timer_function
from volition.compile.lowering import lower
from volition.decide.input_reader import InputReader, Readings
from volition.decide.memory import Write
from volition.decide.mind_state import Choice, CommitRules, DecisionFields, MindState
from volition.decide.options import Options
from volition.model.action_reads import timed_action
from volition.model.brain_definition import BrainDefinition
from volition.model.memory_inputs import Ending


class Evaluator(ABC):
    """Decides for all the minds of a brain that have readers for the inputs in `on_demand`.

    All is compiled when it is made, so that no decision waits for a compiler.
    """

    backend: ClassVar[str]

    decide: Callable[..., Choice] | None = None
    """A quicker equal of the function `MindCore.decide`, if the back end has one."""

    def __init__(self, brain: BrainDefinition, on_demand: frozenset[str]) -> None:
        self.brain = brain
        self.needs_time = timed_action(brain) is not None
        self.reader = InputReader(brain, on_demand)
        self.program = program = lower(brain, on_demand)
        self.slot_layout = layout = SlotLayout(program, self.reader.layout())
        self._timer_functions = {
            name: timer_function(action, layout) for name, action in program.actions.items() if action.on_stop
        }
        self._cell_functions = {
            name: cell_function(each, layout) for name, each in program.cell_writes.items()
        }
        self.commit_rules = CommitRules(
            self._timer_writes, self._cell_writes, program.remembers, program.data
        )

    @abstractmethod
    def choose(
        self,
        state: MindState,
        readings: Readings,
        now: float | None,
        options: Options,
        params: Sequence[float],
    ) -> DecisionFields:
        """Return the decision, and change nothing. `params` are the mind's own, in the brain's order."""

    def _timer_writes(self, state: MindState, name: str, now: float) -> Sequence[tuple[str, float]]:
        """Return the timers, with their new values, that are written when an action stops."""
        if name not in self._timer_functions:
            return ()
        params = [state.param(self.brain, each, state.context_params) for each in self.program.params]
        return [
            (timer, value) for timer, when, value in self._timer_functions[name](params, state, now) if when
        ]

    def _cell_writes(self, state: MindState, name: str, ending: Ending, now: float | None) -> Sequence[Write]:
        """Return the cells, with their new values, that are written when a run stops."""
        if name not in self._cell_functions:
            return ()
        writes = self._cell_functions[name](state, now, ending, state.memory.of_target(state.target))
        return [
            (cell, of_target, value) for cell, of_target, when, value in writes if when and value is not None
        ]
