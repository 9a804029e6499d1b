"""Turn the memory's inputs into reads of cells, and say what each action writes when a run of it stops.

A candidate sees the past as it would stand if it were chosen now. So to any other candidate, the running
one has just been interrupted.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import reduce

from volition.compile.program import CellWrite, Slot, SlotKind
from volition.formulas.bounds import UNIT, UNKNOWN
from volition.formulas.graph import Graph, Node
from volition.model.memory_inputs import ENDINGS, STOPS, TIME_FIELDS, Cell, Ending, MemoryInput

COUNT_BOUNDS = (0.0, 2.0**53)


def memory_value(graph: Graph, read: MemoryInput, actions: Sequence[str], reader: str) -> Node:
    """Return a memory input that speaks of `actions`, as a candidate of the action `reader` sees it."""
    if read.kind == "team":
        kind = SlotKind.TARGET_TEAM if read.of_target else SlotKind.TEAM
        return graph.leaf(Slot(kind, read.subject or reader), COUNT_BOUNDS)

    def truth(kind: SlotKind, name: object = None) -> Node:
        return graph.leaf(Slot(kind, name), UNIT)

    def unless_running(value: Node | float, own: Node | float) -> Node:
        return graph.where(truth(SlotKind.RUNNING), own, value)

    now = graph.leaf(Slot(SlotKind.NOW))
    runs = truth(SlotKind.RUNNING_ACTION, tuple(actions))
    if read.of_target:
        runs = graph.where(runs, truth(SlotKind.RUNNING_TARGET), 0.0)
    if read.kind == "current":
        return runs
    if read.kind == "elapsed":
        seconds = now - graph.leaf(Slot(SlotKind.STARTED_AT))
        counts = truth(SlotKind.RUNNING) if read.subject is None else runs
        return graph.where(counts, graph.max(seconds, 0.0), 0.0)  # A start at no time gives NaN, and so 0.

    interrupts = unless_running(runs, 0.0)
    cells = [_cell(graph, cell, read.of_target) for cell in read.cells(actions)]
    if read.kind == "count":
        total: Node = reduce(operator.add, cells) + interrupts
        return total
    if read.kind == "last":
        stops, *orders = cells
        was_last = graph.where(stops > 0.0, reduce(graph.max, orders) >= stops, 0.0)
        interrupts_any = unless_running(truth(SlotKind.RUNNING_ACTION), 0.0)
        return graph.where(interrupts_any, runs, was_last)
    since = now - reduce(graph.max, cells)
    if ENDINGS.get(TIME_FIELDS[read.kind], Ending.INTERRUPTED) is Ending.INTERRUPTED:
        return graph.where(interrupts, 0.0, since)
    return since


def cell_writes(cells: Sequence[tuple[Cell, bool]]) -> tuple[CellWrite, ...]:
    """Return the writes of these cells, each of its target or not, when their action stops."""
    graph = Graph()
    writes = []
    for cell, of_target in cells:
        when = graph.constant(1.0)
        if cell.field in ENDINGS:
            when = abs(graph.leaf(Slot(SlotKind.ENDING), (0.0, max(Ending))) - ENDINGS[cell.field]) <= 0.0
        if cell.is_time:
            value = graph.leaf(Slot(SlotKind.NOW))
        else:
            value = _cell(graph, STOPS if cell.field == "order" else cell, of_target) + 1.0
        writes.append(CellWrite(cell, of_target, when, value))
    return tuple(writes)


def _cell(graph: Graph, cell: Cell, of_target: bool) -> Node:
    kind = SlotKind.TARGET_CELL if of_target else SlotKind.CELL
    return graph.leaf(Slot(kind, cell), UNKNOWN if cell.is_time else COUNT_BOUNDS)
