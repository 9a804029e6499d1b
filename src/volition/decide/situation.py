"""Everything that one decision rests on, and the steps of the selection that both evaluators share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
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

    def out_of_time(
        self, kept: Place | None, last_resorts: Callable[[], Sequence[tuple[str, int]]]
    ) -> Decision:
        """Return the decision after a timeout: `kept`, else the fallback, else one of the last resorts.

        `kept` is the running candidate, if it could be chosen. A last resort is an action's name and rank.
        """
        if kept is not None:
            return Decision(*kept, rank=self.state.rank, manner=self.state.manner, timed_out=True)
        if self.brain.fallback is not None or not (found := last_resorts()):
            return self.nothing_left()._replace(timed_out=True)
        name, rank = found[evenly(self.draw(), len(found))]
        return Decision(name, NO_ROW, rank=rank, drew=True, timed_out=True)
