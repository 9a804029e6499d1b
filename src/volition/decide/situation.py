"""Everything that one decision rests on, and the steps of the selection that both evaluators share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from volition.decide.input_reader import InputView
from volition.decide.mind_state import CHOSEN, FALLBACK, Decision, MindState
from volition.decide.options import Options
from volition.decide.target_identity import NO_ROW, TargetKey
from volition.formulas.parameters import Number
from volition.formulas.random_draws import draw, evenly
from volition.model.brain_definition import BrainDefinition

Place = tuple[str, int]
"""A candidate: its action's name, and its row in that action's targets."""


class Situation(NamedTuple):
    brain: BrainDefinition
    state: MindState
    view: InputView
    now: float | None
    options: Options

    def number(self, number: Number) -> float:
        return self.state.number(self.brain, number, self.view.params)

    def target(self, action: str | None, row: int) -> Any:
        among = None if action is None else self.brain.actions[action].targets
        return None if among is None else self.view.targets(among)[row]

    def locate(self, action: str | None, key: TargetKey | None) -> Place | None:
        """Return where a remembered candidate is now; None when its target is gone."""
        if action is None:
            return None
        among = self.brain.actions[action].targets
        if among is None or key is None:
            return (action, NO_ROW) if among is None and key is None else None
        row = key.row_in(self.view.targets(among))
        return None if row is None else (action, row)

    def favoured(self, running: Place | None) -> Place | None:
        """Return the candidate that has inertia: the running one, or the one that lingers."""
        if not self.options.inertia:
            return None
        return running if self.state.lingering is None else self.locate(*self.state.lingering)

    def draw(self) -> float:
        return draw(self.state.seed, self.state.draws)

    def nothing_left(self) -> Decision:
        return Decision(
            self.brain.fallback, NO_ROW, manner=CHOSEN if self.brain.fallback is None else FALLBACK
        )

    def out_of_time(self, running: Place | None, is_ready: Callable[[str], bool]) -> Decision:
        """Return the running action, else the fallback, else any that is ready and needs no target."""
        if running is not None and self.options.allows(running[0]):
            return Decision(*running, rank=self.state.rank, manner=self.state.manner, timed_out=True)
        free = [
            name
            for name, action in self.brain.actions.items()
            if action.targets is None and self.options.allows(name) and is_ready(name)
        ]
        if self.brain.fallback is not None or not free:
            return self.nothing_left()._replace(timed_out=True)
        return Decision(free[evenly(self.draw(), len(free))], NO_ROW, drew=True, timed_out=True)
