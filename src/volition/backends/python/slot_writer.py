"""Write the Python that reads a program's slots.

Generated functions take `ARGUMENTS`. `inputs` is a `Readings` and `state` a `MindState`, both from `decide`,
and `params` holds the params in the program's order. `now` may be None only if the program does not read it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

from volition.backends.python.python_expressions import FunctionWriter, literal
from volition.compile.ceilings import CELL_COUNT, CeilingTable
from volition.compile.program import ActionProgram, Fold, Program, Slot, SlotKind
from volition.formulas.bounds import UNIT, Bounds
from volition.formulas.graph import Graph, Node
from volition.formulas.ops import REAL, normalise
from volition.model.memory_inputs import Cell

ARGUMENTS = "inputs, params, state, now"


class SlotLayout:
    """Where a decision holds a program's inputs.

    `columns` has, for the context (under None) and each list of targets, the column of each input with no
    reader.
    """

    def __init__(self, program: Program, columns: Mapping[str | None, Mapping[str, int]]) -> None:
        self.program = program
        self.columns = columns
        self._fold_functions: dict[str, Callable[..., float]] = {}

    def key(self, action: ActionProgram) -> Hashable:
        """Return all that the code for an action rests on."""
        sources = [None, action.targets, *(fold.targets for fold in action.folds)]
        inputs = [
            (*(self.columns[each].get(name) for each in sources), self.declared_range(name))
            for name in action.sources
        ]
        return action, *inputs, *(self.program.param_positions[name] for name in action.param_limits)

    def fold_function(self, fold: Fold) -> Callable[..., float]:
        """Return a function of `inputs, params` that gives a fold, and evaluates it once a decision."""
        if fold.name not in self._fold_functions:
            writer = SlotWriter("inputs, params", self)
            name = writer.constant(fold.name)
            writer.line(f"if {name} in inputs.folds: return inputs.folds[{name}]")
            writer.bind_context([])
            writer.bind_targets(fold.targets)
            writer.line(f"so_far = {literal(fold.start)}")
            with writer.each_row():
                writer.line(f"so_far = {writer.expression(fold.step)}")
            writer.line(f"inputs.folds[{name}] = so_far = so_far + 0.0", "return so_far")
            self._fold_functions[fold.name] = writer.compiled()
        return self._fold_functions[fold.name]

    def declared_range(self, source: Any) -> Bounds:
        declared = self.program.inputs.get(source)
        return UNIT if declared is None else (declared.low, declared.high)


class SlotWriter(FunctionWriter):
    """Writes a function from the nodes of actions and of their ceilings.

    The context's input in column 3 is `x3` from 0 to 1, `inverted3` from 1 to 0, and `cell3` as a position in
    `CELLS`.
    """

    def __init__(self, arguments: str, layout: SlotLayout) -> None:
        super().__init__(arguments)
        self.layout = layout
        self._own = layout.columns[None]
        self._targets: str | None = None
        self.is_running = "True"
        """Python for whether the candidate in hand is the running one."""

    def bind_context(self, actions: Iterable[ActionProgram], with_cells: Collection[str] = ()) -> None:
        """Write the statements that come before these actions read any of the context's inputs."""
        self.line("values = inputs.values; ranges = inputs.ranges")
        slots = [slot for action in actions for slot in self.own_xs(action)]
        slots = list(dict.fromkeys([*slots, *(Slot(SlotKind.X, name) for name in with_cells)]))
        if not slots:
            return
        with self.block("if ranges:"):
            ways = [
                (self._own[each.name], self.layout.declared_range(each.name), each.inverted) for each in slots
            ]
            self.line(
                f"{', '.join(map(self._x, slots))}, = {self.constant(_xs_of)}(inputs, {self.constant(ways)})"
            )
        with self.block("else:"):
            for slot in slots:
                self._assign_x(self._x(slot), slot)
        for name in with_cells:
            self.line(f"{self.cell(name)} = trunc(x{self._own[name]} * {float(CELL_COUNT)})")

    def own_xs(self, action: ActionProgram) -> list[Slot]:
        """Return an action's `X` slots of the context's inputs, other than those of readers."""
        return [slot for slot in action.slots if slot.kind is SlotKind.X and slot.name in self._own]

    def bind_targets(self, targets: str | None) -> None:
        """Write the statement that comes before any input of these targets is read, from `rows[row]`."""
        self._targets = targets
        if targets is not None:
            self.line(f"targets, rows, row_ranges = inputs.lists[{self.constant(targets)}]")

    def each_row(self) -> AbstractContextManager[None]:
        """Write a loop over the targets that were last bound."""
        return self.block(f"for row in {self.constant(range)}({self.constant(len)}(rows)):")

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
                return self._x(slot)
            case SlotKind.PRESENT:
                return self._present(slot.name)
            case SlotKind.PARAM:
                return f"params[{self.layout.program.param_positions[slot.name]}]"
            case SlotKind.FAVOURED:
                return "is_favoured"
            case SlotKind.NOW:
                return "now"
            case SlotKind.STARTED_AT:
                return f"{self.constant(_or_nan)}(state.started_at)"
            case SlotKind.TIMER:
                return f"state.cooldowns.get({self.constant(slot.name)}, -inf)"
            case SlotKind.FOLD:
                return f"{self.constant(self.layout.fold_function(slot.name))}(inputs, params)"
            case SlotKind.SO_FAR:
                return "so_far"
            case SlotKind.RUNNING:
                return f"({self.is_running} and state.active is not None)"
            case SlotKind.RUNNING_ACTION:
                test = "is not None" if slot.name is None else f"in {self.constant(frozenset(slot.name))}"
                return f"(state.active {test})"
            case SlotKind.RUNNING_TARGET:
                return "state.runs_on(targets[row])"
            case SlotKind.CELL:
                return f"state.memory.cells.get({self.constant(slot.name)}, {literal(slot.name.initial)})"
            case SlotKind.TARGET_CELL:
                return self.target_cell(slot.name)
            case SlotKind.ENDING:
                return "ending"
            case SlotKind.TEAM:
                return f"state.others({self.constant(slot.name)})"
            case SlotKind.TARGET_TEAM:
                return f"state.others_on({self.constant(slot.name)}, targets[row])"

    def target_cell(self, cell: Cell) -> str:
        """Return Python for a cell of the target in hand."""
        return f"state.recall({self.constant(cell)}, {literal(cell.initial)}, targets[row])"

    def _value(self, source: Any) -> str:
        if self.layout.program.is_on_demand(source):
            return f"{self._measure(source)}[0]"
        if source in self._own:
            return f"values[{self._own[source]}]"
        return f"rows[row][{self.layout.columns[self._targets][source]}]"

    def _measure(self, source: Any) -> str:
        row = "-1" if self._targets is None else "row"
        return f"inputs.measure({self.constant(source)}, {self.constant(self._targets)}, {row})"

    def _x(self, slot: Slot) -> str:
        if slot.name in self._own:
            return f"{'inverted' if slot.inverted else 'x'}{self._own[slot.name]}"
        declared = self.constant(self.layout.declared_range(slot.name))
        measured = f"{self.constant(_x_of)}(*{self._measure(slot.name)}, {declared}, {slot.inverted})"
        if self.layout.program.is_on_demand(slot.name):
            return measured
        name = self.temporary()
        self.line(f"if row_ranges and row in row_ranges: {name} = {measured}")
        with self.block("else:"):
            self._assign_x(name, slot)
        return name

    def _assign_x(self, name: str, slot: Slot) -> None:
        """Write statements that give a variable an input's place in its declared range."""
        graph = Graph()
        value = graph.leaf(self._value(slot.name))
        unclamped = normalise(graph, value, *self.layout.declared_range(slot.name), slot.inverted).args[0]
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


def _x_of(value: float, own: Bounds | None, declared: Bounds, inverted: bool) -> float:
    """Return where a value lies in the range that came with it, or else in the declared one."""
    return normalise(REAL, value, *(own or declared), inverted)


def _xs_of(inputs: Any, ways: Sequence[tuple[int, Bounds, bool]]) -> list[float]:
    return [
        _x_of(inputs.values[column], inputs.ranges.get(column), ends, inverted)
        for column, ends, inverted in ways
    ]


def _or_nan(value: float | None) -> float:
    return math.nan if value is None else value
