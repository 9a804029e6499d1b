"""Compile one action of a program to Python functions."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from volition.backends.python.frame import ColumnLayout, Frame
from volition.backends.python.python_expressions import literal
from volition.backends.python.slot_writer import CELLS, SlotAddresses, SlotWriter
from volition.compile.ceilings import CeilingTable, PartialCeilings, table_ceiling
from volition.compile.program import ActionProgram, Program
from volition.formulas.graph import Node

Examine = Callable[[Frame, int, bool, float, bool], tuple[float, float, float] | None]
"""`(frame, row, favoured, bar, forced)` gives a candidate's `(counted, rank, score)`.

It gives None if the candidate is not eligible (or, when forced, not complete), and may do so as soon as
`counted` is sure not to be above `bar`.
"""

_MOST_CHECKS = 12
"""A bound takes longer to work out the more terms it has, so an action is checked at most this often."""

_compiled: WeakValueDictionary[Hashable, CompiledAction] = WeakValueDictionary()
"""Every action that is still in use, so that an edited brain compiles only what changed."""


@dataclass(frozen=True, eq=False)
class CompiledAction:
    """An action's functions. Those other than `examine` take a frame and a row."""

    program: ActionProgram
    examine: Examine
    is_ready: Callable[[Frame, int], bool]
    is_holding: Callable[[Frame, int], bool]
    """Whether it is `in_hold`, and `may_continue`."""
    rank_if_left_out: Callable[[Frame, int], tuple[float]]
    on_stop: Callable[[Frame, int], tuple[float, ...]]
    """Gives `when` and `value` of each write, one after the other."""
    reads_on_demand: bool
    ceiling: float
    """The most that `counted` can be."""
    tables: tuple[CeilingTable, ...] | None
    """If not None, `counted` is at most `ceiling` times each table's entry as a share of its highest."""


def compile_action(program: Program, action: ActionProgram, layout: ColumnLayout) -> CompiledAction:
    """Return the action's functions, which are shared by all programs that hold its slots alike."""
    addresses = SlotAddresses(program, action, layout)
    key = (action, addresses.key())
    compiled = _compiled.get(key)
    if compiled is None:
        compiled = _compiled[key] = _compile(action, addresses)
    return compiled


def _compile(action: ActionProgram, addresses: SlotAddresses) -> CompiledAction:
    examine = ExamineWriter(action, addresses)
    writes = [node for write in action.on_stop for node in (write.when, write.value)]
    return CompiledAction(
        program=action,
        examine=examine.compiled(),
        is_ready=_test_of([action.ready], addresses),
        is_holding=_test_of([action.in_hold, *action.continue_conditions], addresses),
        rank_if_left_out=_values_of([action.rank_if_left_out], addresses),
        on_stop=_values_of(writes, addresses),
        reads_on_demand=addresses.reads_on_demand([action.eligible]),
        ceiling=examine.ceiling.bounds[1] * action.boost.bounds[1],
        tables=examine.tables,
    )


def _test_of(conditions: Sequence[Node], addresses: SlotAddresses) -> Callable[[Frame, int], bool]:
    """Return a function that tests the conditions in order."""
    if any(each.equals(0.0) for each in conditions):
        return lambda frame, row: False
    if all(each.equals(1.0) for each in conditions):
        return lambda frame, row: True
    writer = SlotWriter("frame, row", addresses)
    writer.return_unless(conditions, "False")
    writer.line("return True")
    return writer.compiled()


def _values_of(nodes: Sequence[Node], addresses: SlotAddresses) -> Callable[[Frame, int], Any]:
    """Return a function that gives the nodes' values as a tuple."""
    if all(node.op == "constant" for node in nodes):
        constants = tuple(node.value for node in nodes)
        return lambda frame, row: constants
    writer = SlotWriter("frame, row", addresses)
    writer.line(f"return {', '.join(map(writer.variable, nodes))},")
    return writer.compiled()


class ExamineWriter(SlotWriter):
    """Writes an action's `Examine` function.

    What is read on demand comes last, so that a reader is called only for a candidate that can still win.
    """

    def __init__(self, action: ActionProgram, addresses: SlotAddresses) -> None:
        super().__init__("frame, row, favoured, bar, forced", addresses)
        self._action = action
        self._partial = PartialCeilings(action)
        self.ceiling = table_ceiling(action, CELLS, addresses.own_columns)
        # The scan orders by its tables only what has no rank and calls no reader.
        is_ordered = not action.top_rank and not addresses.reads_on_demand([action.eligible])
        self.tables = _factors(self.ceiling) if is_ordered else None

        conditions = action.start_conditions
        lazy = [i for i, each in enumerate(conditions) if addresses.reads_on_demand([each])]
        split = min(lazy, default=len(conditions))
        plain = [i for i, term in enumerate(action.terms) if term.available.equals(1.0)]
        on_demand = [i for i, term in enumerate(action.terms) if not term.available.equals(1.0)]

        self._check_conditions(conditions[:split], if_forced=[action.scored_inputs_present])
        if not action.boost.equals(1.0):
            self.line(f"bar /= {self.variable(action.boost)}")
        self._check_plain_terms(plain)
        if lazy or on_demand:
            self._return_below(self._partial.given(plain))
        self._check_conditions(conditions[split:], if_forced=[])
        for count, position in enumerate(on_demand):
            if 0 < count < _MOST_CHECKS:
                self._return_below(self._partial.given(plain + on_demand[:count]))
            self.return_unless([action.terms[position].available], "None")

        score = self.variable(action.raw_score)
        self.assume(action.score, score)
        self.line(f"return {self.variable(action.counted)}, {self.variable(action.rank)}, {score}")

    def _check_conditions(self, conditions: Sequence[Node], if_forced: Sequence[Node]) -> None:
        if_forced = [each for each in if_forced if not each.equals(1.0)]
        if len(conditions) == len(if_forced) == 1 and conditions[0] is if_forced[0]:
            self.return_unless(conditions, "None")
            return
        for test, own in (("if not forced:", conditions), ("if forced:", if_forced)):
            if own:
                with self.block(test):
                    self.return_unless(own, "None")

    def _check_plain_terms(self, plain: list[int]) -> None:
        """Give up by the tables, unless the scan has, and then after each term unless all had tables."""
        tabled = sum(isinstance(node.value, CeilingTable) for node in self.ceiling.nodes())
        if tabled and self.tables is None:
            self._return_below(self.ceiling)
        if tabled >= sum(term.value.op != "constant" for term in self._action.terms):
            return
        for count in range(min(len(plain), _MOST_CHECKS)):
            bound = self._partial.given(plain[:count])
            if bound.op != "constant" or bound.value < 0.8:  # Higher, the test would seldom pay.
                self._return_below(bound)

    def _return_below(self, bound: Node) -> None:
        """Write a test of a bound against the bar, with its constant factors gathered into one."""
        if bound.equals(math.inf):
            return
        factor = 1.0
        while bound.op == "mul" and any(arg.op == "constant" for arg in bound.args):
            constant, bound = sorted(bound.args, key=lambda arg: arg.op != "constant")
            factor *= constant.value
        scaled = "" if 0.95 < factor <= 1.0 else f" * {literal(factor)}"
        self.line(f"if {self.expression(bound)}{scaled} <= bar: return None")


def _factors(ceiling: Node) -> tuple[CeilingTable, ...] | None:
    """Return the tables of a finite ceiling that is a product of tables and of other numbers, else None."""
    if not ceiling.bounds[1] < 1e6:  # A weight that is a param with no range can be anything.
        return None
    tables, stack = [], [ceiling]
    while stack:
        node = stack.pop()
        if node.op == "mul":
            stack += node.args
        elif isinstance(node.value, CeilingTable):
            tables.append(node.value)
        elif node.args:
            return None
    return tuple(tables)
