"""A brain's `Program` copied into one graph, over variables that each have a range.

In the copy, no action is cooling down and none has inertia.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Generic, TypeVar

from volition.check.prover.variables import UnknownSlotError, Variables
from volition.compile.arrays import ArrayFormula
from volition.compile.program import ActionProgram
from volition.formulas.graph import Node, nodes_under
from volition.model.action_reads import actions_meant, memory_read_by
from volition.model.considerations import Function

NEGLIGIBLE = 1e-200
"""A score this small is no way to win: underflow decides its ties."""

V = TypeVar("V", bound=Variables, covariant=True)


@dataclass(frozen=True, eq=False)
class ActionGraph:
    """One action in the graph, with a single target if it has any."""

    name: str
    position: int
    program: ActionProgram
    score: Node
    """Its score where it is eligible."""
    weight: Node
    terms: list[Node]
    """The score is `weight` times these, combined."""
    eligible: Node
    rank_from: Node
    nodes: list[Node]
    """All that `score`, `eligible` and `rank_from` are computed from."""
    counted: Node
    rank: Node
    counted_and_rank: ArrayFormula

    @property
    def may_cool(self) -> bool:
        """Whether a timer can keep it from running."""
        return not self.program.ready.equals(1.0)


class BrainGraph(Generic[V]):
    """`actions` omits any that reads a slot with no variable, so nothing is proved of it or by it."""

    def __init__(self, variables: V) -> None:
        self.variables = variables
        self.brain = variables.brain
        self.program = variables.program
        self.selection = self.program.selection
        copies = (self._copy(action, i) for i, action in enumerate(self.program.actions.values()))
        self.actions = {action.name: action for action in copies if action is not None}

    @property
    def top(self) -> float:
        """How many candidates of the highest rank have a chance."""
        if self.selection.way == "best":
            return 1
        return self.selection.top or math.inf

    def contenders(self, targets: str | None) -> list[ActionGraph]:
        """Return the actions that no cooldown or empty list can remove, while `targets` is not empty."""
        actions = self.actions.values()
        return [each for each in actions if not each.may_cool and each.program.targets in (None, targets)]

    def actions_recalled_by(self, name: str) -> set[str]:
        """Return the actions whose runs in its own mind an action reads of."""
        reads = (each for each in memory_read_by(self.brain, name) if each.kind != "team")
        return {action for read in reads for action in actions_meant(self.brain, read, name)}

    def _copy(self, action: ActionProgram, position: int) -> ActionGraph | None:
        for source in action.sources:
            if isinstance(source, Function):  # The reference asks for it even if no score depends on it.
                self.variables.function(source)
        evaluate = self.variables.copier(action.name)
        evaluate.assume(action.ready, 1.0)
        evaluate.assume(action.boost, 1.0)

        def copy(*nodes: Node) -> list[Node]:
            return [self.variables.graph.node(evaluate(node)) for node in nodes]

        try:
            terms = copy(*(term.value for term in action.terms))  # First, so variables come as written.
            score, weight = copy(action.raw_score, action.weight)
            eligible, rank_from = copy(action.eligible, action.rank_from)
            counted, rank = copy(action.counted, action.rank)
        except UnknownSlotError:
            return None
        return ActionGraph(
            name=action.name,
            position=position,
            program=action,
            score=score,
            weight=weight,
            terms=terms,
            eligible=eligible,
            rank_from=rank_from,
            nodes=nodes_under([score, eligible, rank_from]),
            counted=counted,
            rank=rank,
            counted_and_rank=ArrayFormula([counted, rank]),
        )
