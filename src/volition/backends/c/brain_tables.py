"""Number all that a program's instructions refer to: inputs, readers, params, cells and names."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeVar

from volition.backends.c.action_code import action_code
from volition.backends.c.instructions import Opcode, Reference
from volition.compile.program import Program, SlotKind

K = TypeVar("K", bound=Hashable)


class BrainTables:
    """Each table gives the index of each of its entries.

    `columns` has, for the context (under None) and each list of targets, the column of each input with no
    reader.
    """

    def __init__(self, program: Program, columns: Mapping[str | None, Mapping[str, int]]) -> None:
        actions = program.actions.values()
        slots = [slot for action in actions for slot in action.slots]
        self.program = program
        self.code = [action_code(program, action) for action in actions]
        self.columns = columns
        self.actions = _numbered(program.actions)
        self.lists = _numbered(name for name in columns if name is not None)
        functions = (each for action in actions for each in action.sources if not isinstance(each, str))
        self.readers: dict[Any, int] = _numbered(
            [*(name for name in program.inputs if name in program.on_demand), *functions]
        )
        self.folds = _numbered(program.folds)
        self.timers = _numbered(program.timers)
        self.cells = _numbered(program.cells)
        self.target_cells = _numbered(program.target_cells)
        self.groups = _numbered(slot.name for slot in slots if slot.kind is SlotKind.RUNNING_ACTION)
        counted = (slot.name for slot in slots if slot.kind in (SlotKind.TEAM, SlotKind.TARGET_TEAM))
        self.names = _numbered(
            [*program.actions, *(tag for tags in program.tags.values() for tag in tags), *counted]
        )
        """Of actions and tags, and those of other brains that a team is asked about."""

        self._by_opcode: dict[Opcode, Mapping[Any, int]] = {
            Opcode.REQUIRE_PRESENT: columns[None],
            Opcode.VALUE: columns[None],
            Opcode.X: columns[None],
            Opcode.READER_VALUE: self.readers,
            Opcode.READER_X: self.readers,
            Opcode.PARAM: program.param_positions,
            Opcode.RUNNING_ACTION: self.groups,
            Opcode.TIMER: self.timers,
            Opcode.CELL: self.cells,
            Opcode.TARGET_CELL: self.target_cells,
            Opcode.TEAM: self.names,
            Opcode.TARGET_TEAM: self.names,
        }

    def index_of(self, reference: Reference, targets: str | None) -> int:
        """Return the operand for a reference, in a block that reads these targets."""
        _, opcode, name = reference
        if opcode is Opcode.FOLD:
            return self.folds[name.name]
        if opcode is Opcode.TARGET_VALUE or opcode is Opcode.TARGET_X:
            return self.columns[targets][name]
        return self._by_opcode[opcode][name]


def _numbered(entries: Iterable[K]) -> dict[K, int]:
    return {entry: index for index, entry in enumerate(dict.fromkeys(entries))}
