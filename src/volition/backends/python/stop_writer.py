"""Write the functions that say what goes into a mind's timers and memory when an action stops."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any
from weakref import WeakValueDictionary

from volition.backends.python.python_expressions import literal
from volition.backends.python.slot_writer import SlotLayout, SlotWriter
from volition.compile.program import ActionProgram, CellWrite
from volition.model.memory_inputs import Cell

_timer_functions: WeakValueDictionary[Hashable, Callable[..., Any]] = WeakValueDictionary()
"""Every one that is still in use, so that an edited brain compiles only what changed."""


def timer_function(action: ActionProgram, layout: SlotLayout) -> Callable[..., Any]:
    """Return a function of `params, state, now` that gives `(timer, when, value)` for each of `on_stop`."""
    key = (action, *(layout.program.param_positions[name] for name in action.param_limits))
    function = _timer_functions.get(key)
    if function is None:
        writer = SlotWriter("params, state, now", layout)
        writes = [
            f"({writer.constant(timer)}, {writer.variable(when)}, {writer.variable(value)})"
            for timer, when, value in action.on_stop
        ]
        writer.line(f"return [{', '.join(writes)}]")
        function = _timer_functions[key] = writer.compiled()
    return function


class _CellWriter(SlotWriter):
    def target_cell(self, cell: Cell) -> str:
        return f"target_cells.get({self.constant(cell)}, {literal(cell.initial)})"


def cell_function(writes: Sequence[CellWrite], layout: SlotLayout) -> Callable[..., Any]:
    """Return a function that gives `(cell, of_target, when, value)` for each write.

    It takes `state, now, ending`, and the cells of the run's target.
    """
    writer = _CellWriter("state, now, ending, target_cells", layout)
    entries = [
        f"({writer.constant(cell)}, {of_target}, {writer.variable(when)}, {writer.variable(value)})"
        for cell, of_target, when, value in writes
    ]
    writer.line(f"return [{', '.join(entries)}]")
    return writer.compiled()
