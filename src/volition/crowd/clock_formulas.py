"""The parts of a program that read the time, evaluated with NumPy, as they need float64."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

from volition.backends.llvm.table_writer import clock_nodes
from volition.compile.arrays import ArrayFormula, apply_to_arrays
from volition.compile.lowering import lower
from volition.compile.program import Slot
from volition.crowd.columns import Array
from volition.formulas.graph import Node
from volition.model.brain_definition import BrainDefinition, once_per_brain

_Steps = tuple[tuple[str, Slot | None, tuple[int, ...]], ...]
"""A formula without its constants: each node's operation, its slot, and the positions of its arguments."""


@once_per_brain
def clock_formulas(brain: BrainDefinition) -> ClockFormulas:
    return ClockFormulas(brain)


class ClockFormulas:
    def __init__(self, brain: BrainDefinition) -> None:
        actions = list(lower(brain).actions.values())
        self.columns: dict[Hashable, ArrayFormula] = {
            (..., "clock", action.name, node.index): ArrayFormula([node])
            for action in actions
            for node in clock_nodes(action)
        }
        """By the name of the kernel's column."""
        self.writes = [
            (index, write.timer, ArrayFormula([write.when, write.value]))
            for index, action in enumerate(actions)
            for write in action.on_stop
        ]
        """Each with the index of the action whose stopping makes it."""
        self.in_hold = _TruthByAction([action.in_hold for action in actions])


class _TruthByAction:
    """One formula for each action, of which each agent takes that of its own action.

    Formulas that differ only in their constants are evaluated together, so the time does not grow with the
    number of actions.
    """

    def __init__(self, roots: Sequence[Node]) -> None:
        constants: dict[_Steps, dict[int, list[float]]] = defaultdict(dict)
        for action, root in enumerate(roots):
            if not root.equals(0.0):
                nodes = root.nodes()
                constants[_steps_of(nodes)][action] = [n.value for n in nodes if n.op == "constant"]
        self._groups = []
        for steps, by_action in constants.items():
            # Each table has one more entry, at -1, for no action.
            is_member = np.zeros(len(roots) + 1, bool)
            is_member[list(by_action)] = True
            tables = np.zeros((sum(op == "constant" for op, _, _ in steps), len(roots) + 1))
            tables[:, list(by_action)] = np.transpose(list(by_action.values()))
            self._groups.append((steps, is_member, tables))

    def __call__(self, action: Array, read: Callable[[Slot], Any]) -> Array:
        found, indices = np.zeros(len(action), bool), action.astype(np.intp)
        for steps, is_member, tables in self._groups:
            values: list[Any] = []
            constants = iter(tables)
            for op, slot, arguments in steps:
                if op == "constant":
                    values.append(next(constants).take(indices, mode="wrap"))
                elif slot is not None:
                    values.append(read(slot))
                else:
                    values.append(apply_to_arrays(op, *(values[i] for i in arguments)))
            found |= np.logical_and(is_member.take(indices, mode="wrap"), values[-1])
        return found


def _steps_of(nodes: Sequence[Node]) -> _Steps:
    positions = {node.index: position for position, node in enumerate(nodes)}
    return tuple(
        (node.op, node.value if node.op == "leaf" else None, tuple(positions[a.index] for a in node.args))
        for node in nodes
    )
