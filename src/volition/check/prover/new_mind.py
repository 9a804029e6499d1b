"""Variables for sampling: a new mind with no team, and lists that each hold a few targets that are alike.

Every point among them is a real situation, which `reference_trial` can put to the reference evaluator.
"""

from __future__ import annotations

import math

from volition.check.prover.variables import UnknownSlotError, Variable, Variables
from volition.compile.evaluation import Evaluation
from volition.compile.program import Fold, Slot, SlotKind
from volition.formulas.graph import Node
from volition.mind.brain_and_mind import Brain
from volition.world.definition.scenario import Scenario

MOST_TARGETS = 4


class NewMind(Variables):
    """Each list has a variable for its length."""

    def __init__(self, definition: Brain | Scenario) -> None:
        super().__init__(definition)
        self._folds: dict[str, Node | float] = {}
        self._lengths = {
            name: self.declare(length_of(name), (0.0, MOST_TARGETS), discrete=True)
            for name in self.program.lists
        }

    def read_other(self, action: str, slot: Slot) -> Node | float:
        match slot.kind:
            case SlotKind.FOLD:
                return self._fold(action, slot.name)
            case SlotKind.CELL | SlotKind.TARGET_CELL:
                return float(slot.name.initial)
            case SlotKind.STARTED_AT:
                return math.nan
            case SlotKind.RUNNING | SlotKind.RUNNING_ACTION | SlotKind.RUNNING_TARGET:
                return 0.0
            case SlotKind.NOW | SlotKind.TEAM | SlotKind.TARGET_TEAM:
                return 0.0
        raise UnknownSlotError

    def _fold(self, action: str, fold: Fold) -> Node | float:
        if fold.name not in self._folds:
            so_far: Node | float = fold.start

            def read(slot: Slot) -> Node | float:
                return so_far if slot.kind is SlotKind.SO_FAR else self.read(action, slot)

            for row in range(MOST_TARGETS):
                stepped = Evaluation(read, self.apply)(fold.step)
                so_far = self.graph.where(self._lengths[fold.targets] > row, stepped, so_far)
            self._folds[fold.name] = so_far
        return self._folds[fold.name]


def length_of(targets: str) -> Variable:
    """Return the variable for the length of a list."""
    return Variable("length", targets)
