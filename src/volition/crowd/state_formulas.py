"""The parts of a program that read or write a crowd's state. NumPy evaluates them, in float64."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from volition.backends.llvm.state_columns import kernel_actions, numbered_nodes
from volition.compile.arrays import ArrayFormula, apply_to_arrays
from volition.compile.lowering import lower
from volition.compile.program import Slot
from volition.crowd.columns import Array
from volition.formulas.graph import Node
from volition.model.brain_definition import BrainDefinition, once_per_brain

_Steps = tuple[tuple[str, Slot | None, tuple[int, ...]], ...]
"""A formula without its constants: each node's operation, its slot, and the positions of its arguments."""


@once_per_brain
def state_formulas(brain: BrainDefinition) -> StateFormulas:
    return StateFormulas(brain)


class StateFormulas:
    def __init__(self, brain: BrainDefinition) -> None:
        program = lower(brain)
        actions = list(program.actions.values())
        self.columns: dict[str | None, dict[Hashable, ArrayFormula]] = {}
        """Each `StateColumn`, by its list of targets and its name."""
        for action in kernel_actions(program).values():
            for name, node, targets in action.columns:
                self.columns.setdefault(targets, {})[name] = ArrayFormula([node])
        self.timer_writes = [
            (index, write.timer, ArrayFormula([write.when, write.value]))
            for index, action in enumerate(actions)
            for write in action.on_stop
        ]
        """Each with the index of the action whose stopping makes it."""
        self.cell_writes = {
            index: [(write, ArrayFormula([write.when, write.value])) for write in writes]
            for index, action in enumerate(actions)
            if (writes := program.cell_writes.get(action.name))
        }
        """By the index of the action whose stopping makes them."""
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
                constants[_steps_of(root)][action] = [n.value for n in root.nodes() if n.op == "constant"]
        self._groups = [
            (
                steps,
                _ByAction(dict.fromkeys(by_action, 1.0), len(roots)),
                [
                    _ByAction(dict(zip(by_action, each, strict=True)), len(roots))
                    for each in zip(*by_action.values(), strict=True)
                ],
            )
            for steps, by_action in constants.items()
        ]

    def __call__(self, action: Array, read: Callable[[Slot], Any]) -> Array:
        found = np.zeros(len(action), bool)
        for steps, members, tables in self._groups:
            values: list[Any] = []
            constants = iter(tables)
            for op, slot, arguments in steps:
                if op == "constant":
                    values.append(next(constants).at(action))
                elif slot is not None:
                    values.append(read(slot))
                else:
                    values.append(apply_to_arrays(op, *(values[i] for i in arguments)))
            found |= np.logical_and(members.covers(action), values[-1])
        return found


class _ByAction:
    """A value for some of `count` actions. It spares the slow look-up for each agent where it can."""

    def __init__(self, values: Mapping[int, float], count: int) -> None:
        self._table = np.full(count + 1, np.nan)  # The last entry, at -1, is for no action.
        self._table[list(values)] = list(values.values())
        self._is_for_all = len(values) == count
        self._only_value = next(iter(values.values())) if len(set(values.values())) == 1 else None

    def at(self, action: Array) -> Any:
        """Return each agent's value. It is arbitrary where the action has none."""
        return self._table.take(action) if self._only_value is None else self._only_value

    def covers(self, action: Array) -> Any:
        """Return which agents' actions have a value, when all values are above 0."""
        return action >= 0 if self._is_for_all else self._table.take(action) > 0


def _steps_of(root: Node) -> _Steps:
    return tuple(
        (node.op, node.value if node.op == "leaf" else None, positions)
        for node, positions in numbered_nodes(root)
    )
