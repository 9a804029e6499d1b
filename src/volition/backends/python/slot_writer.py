"""Write the Python that reads a program's slots from a `Frame`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from volition.backends.python.frame import ColumnLayout, or_nan, x_of
from volition.backends.python.python_expressions import FunctionWriter
from volition.compile.ceilings import CeilingTable
from volition.compile.program import ActionProgram, Program, Slot, SlotKind, slots_in
from volition.formulas.bounds import UNIT, Bounds
from volition.formulas.graph import Graph, Node
from volition.formulas.ops import normalise

_CELL_COUNT = 16  # A power of two, so that `x * _CELL_COUNT` is exact.
CELLS = [(i / _CELL_COUNT, min((i + 1) / _CELL_COUNT, 1.0)) for i in range(_CELL_COUNT + 1)]
"""The range of x that each entry of a ceiling table stands for. The last holds x = 1 alone."""


def cell_of(x: str) -> str:
    """Return Python for the position in `CELLS` of an x."""
    return f"trunc({x} * {float(_CELL_COUNT)})"


class SlotAddresses:
    """Where in a frame the slots of one action are."""

    def __init__(self, program: Program, action: ActionProgram, layout: ColumnLayout) -> None:
        self._program = program
        self._action = action
        self.targets = action.targets
        self.own_columns = layout[None]
        self.target_columns = {} if action.targets is None else layout[action.targets]

    def key(self) -> Hashable:
        """Return all that the action's generated code rests on, besides the action."""
        inputs = [
            (self.own_columns[name],)
            if name in self.own_columns
            else (self.target_columns.get(name), self.declared_range(name))
            for name in self._action.sources
        ]
        return *inputs, *map(self.param_index, self._action.param_limits)

    def param_index(self, name: str) -> int:
        return self._program.param_positions[name]

    def declared_range(self, source: Any) -> Bounds:
        declared = self._program.inputs.get(source)
        return UNIT if declared is None else (declared.low, declared.high)

    def is_on_demand(self, source: Any) -> bool:
        return source not in self.own_columns and source not in self.target_columns

    def reads_on_demand(self, nodes: Iterable[Node]) -> bool:
        """Return whether computing these nodes may call a reader or a function."""
        for kind, name in slots_in(nodes):
            if kind is SlotKind.PRESENT and any(map(self.is_on_demand, name)):
                return True
            if kind in (SlotKind.VALUE, SlotKind.X) and self.is_on_demand(name):
                return True
        return False


class NormalisingWriter(FunctionWriter):
    """A writer whose leaves are Python expressions, and that can put a value in its range."""

    def read_leaf(self, leaf: Node) -> str:
        return str(leaf.value)

    def assign_x(self, name: str, value: str, declared: Bounds) -> None:
        """Write statements that give the variable `name` a value's place in its declared range."""
        graph = Graph()
        unclamped = normalise(graph, graph.leaf(value), *declared).args[0]
        text = self.expression(unclamped)
        if text != name:
            self.line(f"{name} = {text}")
        self.line(f"if {name} > 1.0: {name} = 1.0", f"elif not {name} >= 0.0: {name} = 0.0")


class SlotWriter(NormalisingWriter):
    """Writes a function of a `frame` and a `row`, from the nodes of one action and of its ceilings."""

    def __init__(self, arguments: str, addresses: SlotAddresses) -> None:
        super().__init__(arguments)
        self._addresses = addresses
        self._reads_target = False

    def compiled(self) -> Callable[..., Any]:
        if self._reads_target:
            rows = f"_, rows, row_ranges = frame.inputs.lists[{self.constant(self._addresses.targets)}]"
            self.lines.insert(1, f"    {rows}; cells = rows[row]")
        return super().compiled()

    def return_unless(self, conditions: Iterable[Node], result: str) -> None:
        """Write statements that test the conditions in order, and return at the first that is false."""
        for each in conditions:
            if each.op == "where" and each.args[1].equals(0.0) and each.args[2].equals(1.0):
                self.line(f"if {self.expression(each.args[0])}: return {result}")
            elif not each.equals(1.0):
                self.line(f"if not {self.expression(each)}: return {result}")

    def read_leaf(self, leaf: Node) -> str:
        if isinstance(leaf.value, Slot):
            return self._slot(leaf.value)
        if isinstance(leaf.value, Node):
            return self.variable(leaf.value)
        if isinstance(leaf.value, CeilingTable):
            return f"{self.constant(leaf.value.tops)}[{cell_of(self._x(leaf.value.input))}]"
        return super().read_leaf(leaf)

    def _slot(self, slot: Slot) -> str:
        match slot.kind:
            case SlotKind.VALUE:
                return self._value(slot.name)
            case SlotKind.X:
                return self._x(slot.name)
            case SlotKind.PRESENT:
                return self._present(slot.name)
            case SlotKind.PARAM:
                return f"frame.params[{self._addresses.param_index(slot.name)}]"
            case SlotKind.FAVOURED:
                return "favoured"
            case SlotKind.NOW:
                return "frame.now"
            case SlotKind.STARTED_AT:
                return f"{self.constant(or_nan)}(frame.memory.started_at)"
            case SlotKind.TIMER:
                return f"frame.memory.cooldowns.get({self.constant(slot.name)}, -inf)"

    def _value(self, source: Any) -> str:
        addresses = self._addresses
        if source in addresses.own_columns:
            return f"frame.inputs.values[{addresses.own_columns[source]}]"
        if source in addresses.target_columns:
            self._reads_target = True
            return f"cells[{addresses.target_columns[source]}]"
        return f"{self._measure(source)}[0]"

    def _measure(self, source: Any) -> str:
        return f"frame.inputs.measure({self.constant(source)}, {self.constant(self._addresses.targets)}, row)"

    def _x(self, source: Any) -> str:
        addresses = self._addresses
        if source in addresses.own_columns:
            return f"frame.xs[{addresses.own_columns[source]}]"
        declared = addresses.declared_range(source)
        measured = f"{self.constant(x_of)}(*{self._measure(source)}, {self.constant(declared)})"
        if addresses.is_on_demand(source):
            return measured
        name = self.temporary()
        self.line(f"if row in row_ranges: {name} = {measured}")
        with self.block("else:"):
            self.assign_x(name, self._value(source), declared)
        return name

    def _present(self, sources: Iterable[Any]) -> str:
        """A value is missing when it is NaN, which alone is not equal to itself."""
        own: list[str] = []
        others: list[str] = []
        for source in sources:
            test = f"(value := {self._value(source)}) == value"
            (own if source in self._addresses.own_columns else others).append(test)
        if own:
            others.insert(0, f"(frame.inputs.ranges is None or {' and '.join(own)})")
        return f"({' and '.join(others)})"
