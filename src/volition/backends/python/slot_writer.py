"""Write the Python that reads a program's slots.

Generated functions take `ARGUMENTS`. `inputs` is a `Readings` and `memory` a `MindState`, both from `decide`,
and `params` holds the params in the program's order. `now` may be None only if the program does not read it.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from volition.backends.python.python_expressions import FunctionWriter
from volition.compile.ceilings import CeilingTable
from volition.compile.program import ActionProgram, Program, Slot, SlotKind, slots_in
from volition.formulas.bounds import UNIT, Bounds
from volition.formulas.graph import Graph, Node
from volition.formulas.ops import REAL, normalise

ARGUMENTS = "inputs, params, memory, now"

_CELL_COUNT = 16  # A power of two, so that `x * _CELL_COUNT` is exact.
CELLS = [(i / _CELL_COUNT, min((i + 1) / _CELL_COUNT, 1.0)) for i in range(_CELL_COUNT + 1)]
"""The range of x that each entry of a ceiling table stands for. The last holds x = 1 alone."""


class SlotLayout(NamedTuple):
    """Where a decision holds a program's inputs."""

    program: Program
    columns: Mapping[str | None, Mapping[str, int]]
    """For the context (under None) and each list of targets: the column of each input with no reader."""

    def key(self, action: ActionProgram) -> Hashable:
        """Return all that the code for an action rests on."""
        own, listed = self.columns[None], self.columns[action.targets]
        inputs = [(own.get(name), listed.get(name), self.declared_range(name)) for name in action.sources]
        return action, *inputs, *(self.program.param_positions[name] for name in action.param_limits)

    def declared_range(self, source: Any) -> Bounds:
        declared = self.program.inputs.get(source)
        return UNIT if declared is None else (declared.low, declared.high)

    def is_on_demand(self, source: Any) -> bool:
        return not isinstance(source, str) or source in self.program.on_demand

    def reads_on_demand(self, node: Node) -> bool:
        """Return whether computing a node may call a reader or a function."""
        for kind, name in slots_in([node]):
            if kind is SlotKind.PRESENT and any(map(self.is_on_demand, name)):
                return True
            if kind in (SlotKind.VALUE, SlotKind.X) and self.is_on_demand(name):
                return True
        return False


class SlotWriter(FunctionWriter):
    """Writes a function from the nodes of actions and of their ceilings.

    The context's input in column 3 is `x3` from 0 to 1, and `cell3` as a position in `CELLS`.
    """

    def __init__(self, arguments: str, layout: SlotLayout) -> None:
        super().__init__(arguments)
        self.layout = layout
        self._own = layout.columns[None]
        self._targets: str | None = None

    def bind_context(self, normalised: Iterable[str], with_cells: Iterable[str] = ()) -> None:
        """Write the statements that come before any of the context's inputs is read."""
        self.line("values = inputs.values; ranges = inputs.ranges")
        declared = {self._own[name]: self.layout.declared_range(name) for name in normalised}
        if not declared:
            return
        with self.block("if ranges:"):
            xs = "".join(f"x{column}, " for column in declared)
            self.line(f"{xs}= {self.constant(_xs_of)}(values, ranges, {self.constant(declared)})")
        with self.block("else:"):
            for column, ends in declared.items():
                self._assign_x(f"x{column}", f"values[{column}]", ends)
        for name in with_cells:
            self.line(f"{self.cell(name)} = trunc(x{self._own[name]} * {float(_CELL_COUNT)})")

    def bind_targets(self, targets: str | None) -> None:
        """Write the statement that comes before any input of these targets is read, from `rows[row]`."""
        self._targets = targets
        if targets is not None:
            self.line(f"_, rows, row_ranges = inputs.lists[{self.constant(targets)}]")

    def normalised_by(self, actions: Iterable[ActionProgram]) -> list[str]:
        """Return the context's inputs whose x these actions read, other than through readers."""
        names = (slot.name for action in actions for slot in action.slots if slot.kind is SlotKind.X)
        return [name for name in dict.fromkeys(names) if name in self._own]

    def cell(self, name: str) -> str:
        return f"cell{self._own[name]}"

    def leave_unless(self, conditions: Iterable[Node], leave: str) -> None:
        """Write statements that test the conditions in order, and do `leave` at the first that is false."""
        for each in conditions:
            if each.op == "where" and each.args[1].equals(0.0) and each.args[2].equals(1.0):
                self.line(f"if {self.expression(each.args[0])}: {leave}")
            elif not each.equals(1.0):
                self.line(f"if not {self.expression(each)}: {leave}")

    def read_leaf(self, leaf: Node) -> str:
        if isinstance(leaf.value, Slot):
            return self._slot(leaf.value)
        if isinstance(leaf.value, Node):
            return self.variable(leaf.value)
        if isinstance(leaf.value, CeilingTable):
            return f"{self.constant(leaf.value.tops)}[{self.cell(leaf.value.input)}]"
        return str(leaf.value)

    def _slot(self, slot: Slot) -> str:
        match slot.kind:
            case SlotKind.VALUE:
                return self._value(slot.name)
            case SlotKind.X:
                return self._x(slot.name)
            case SlotKind.PRESENT:
                return self._present(slot.name)
            case SlotKind.PARAM:
                return f"params[{self.layout.program.param_positions[slot.name]}]"
            case SlotKind.FAVOURED:
                return "is_favoured"
            case SlotKind.NOW:
                return "now"
            case SlotKind.STARTED_AT:
                return f"{self.constant(_or_nan)}(memory.started_at)"
            case SlotKind.TIMER:
                return f"memory.cooldowns.get({self.constant(slot.name)}, -inf)"

    def _value(self, source: Any) -> str:
        if self.layout.is_on_demand(source):
            return f"{self._measure(source)}[0]"
        if source in self._own:
            return f"values[{self._own[source]}]"
        return f"rows[row][{self.layout.columns[self._targets][source]}]"

    def _measure(self, source: Any) -> str:
        row = "-1" if self._targets is None else "row"
        return f"inputs.measure({self.constant(source)}, {self.constant(self._targets)}, {row})"

    def _x(self, source: Any) -> str:
        if source in self._own:
            return f"x{self._own[source]}"
        declared = self.layout.declared_range(source)
        measured = f"{self.constant(_x_of)}(*{self._measure(source)}, {self.constant(declared)})"
        if self.layout.is_on_demand(source):
            return measured
        name = self.temporary()
        self.line(f"if row_ranges and row in row_ranges: {name} = {measured}")
        with self.block("else:"):
            self._assign_x(name, self._value(source), declared)
        return name

    def _assign_x(self, name: str, value: str, declared: Bounds) -> None:
        graph = Graph()
        unclamped = normalise(graph, graph.leaf(value), *declared).args[0]
        self.line(f"{name} = {self.expression(unclamped)}")
        self.line(f"if {name} > 1.0: {name} = 1.0", f"elif not {name} >= 0.0: {name} = 0.0")

    def _present(self, sources: Iterable[Any]) -> str:
        """A missing value is NaN, which alone is not equal to itself. With no `ranges`, none is missing."""
        own: list[str] = []
        others: list[str] = []
        for source in sources:
            (own if source in self._own else others).append(f"(value := {self._value(source)}) == value")
        if own:
            others.insert(0, f"(ranges is None or {' and '.join(own)})")
        return f"({' and '.join(others)})"


def _x_of(value: float, own: Bounds | None, declared: Bounds) -> float:
    """Return where a value lies in the range that came with it, or else in the declared one."""
    return normalise(REAL, value, *(own or declared))


def _xs_of(values: Sequence[float], own: Mapping[int, Bounds], declared: Mapping[int, Bounds]) -> list[float]:
    return [_x_of(values[column], own.get(column), ends) for column, ends in declared.items()]


def _or_nan(value: float | None) -> float:
    return math.nan if value is None else value
