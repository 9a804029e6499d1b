"""Write a .brain file. `runtime/parts/load.c` reads it, in the same order."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from volition.backends.c.action_code import ActionCode, fold_code, stop_code
from volition.backends.c.brain_tables import BrainTables
from volition.backends.c.instructions import WORDS, CodeBlock
from volition.compile.ceilings import CELLS, CeilingTable
from volition.compile.program import ActionProgram
from volition.model.inputs import Input, Param

BRAIN_VERSION = 1
SELECTIONS = ("best", "weighted", "random")

_TIMER, _CELL_OF_MIND, _CELL_OF_TARGET = range(3)
_HIGHEST_TOP = 2**31 - 2
_MARGIN = 1.0 + 1e-9
"""Covers the rounding of the roots and exponentials in a ceiling's tables."""

T = TypeVar("T")


class BrainExtras(NamedTuple):
    """What a mind in C must know, beside the program."""

    params: Mapping[str, Param]
    needs_time: bool
    data: Mapping[str, str]
    """By action, as JSON text."""
    signature: int


def context_params(params: Mapping[str, Param]) -> list[str]:
    """Return the params that a context may supply. Their values follow those of its inputs."""
    return [name for name, param in params.items() if param.from_ is not None]


def brain_bytes(tables: BrainTables, extras: BrainExtras) -> bytes:
    body = _BrainWriter(tables, extras).body()
    return struct.pack("<4sIII", b"VOLB", BRAIN_VERSION, len(body), zlib.crc32(body)) + body


class _BrainWriter:
    def __init__(self, tables: BrainTables, extras: BrainExtras) -> None:
        self._tables = tables
        self._program = tables.program
        self._extras = extras
        self._bytes = bytearray()

    def body(self) -> bytes:
        program, tables, selection = self._program, self._tables, self._program.selection
        self._bytes += struct.pack("<Q", self._extras.signature)
        self._words(len(program.actions), self._extras.needs_time)
        self._words(SELECTIONS.index(selection.way), min(selection.top or 0, _HIGHEST_TOP))
        self._doubles(selection.threshold)
        self._optional(tables.actions, selection.fallback)
        self._words(program.remembers)

        self._inputs_and_params()
        self._names_and_cells()
        for fold in self._counted(program.folds.values()):
            self._doubles(fold.start)
            self._block(fold_code(program, fold))
        self._ceilings()
        for action, code in zip(program.actions.values(), tables.code, strict=True):
            self._action(action, code)
        return bytes(self._bytes)

    def _inputs_and_params(self) -> None:
        program, tables, params = self._program, self._tables, self._extras.params
        own, supplied = tables.columns[None], context_params(params)
        self._source("", [*own, *supplied])
        for name in self._counted(tables.lists):
            self._source(name, tables.columns[name])

        for source in self._counted(tables.readers):
            is_input = isinstance(source, str)
            self._input(source if is_input else source.name, program.inputs[source] if is_input else Input())
            self._words(bool(program.inputs[source].lists if is_input else source.takes_target))

        columns = {name: len(own) + i for i, name in enumerate(supplied)}
        for name in self._counted(program.params):
            self._text(name)
            self._doubles(params[name].value, *program.params[name])
            self._words(params[name].range is not None)
            self._optional(columns, name)

    def _source(self, name: str, inputs: Collection[str]) -> None:
        self._text(name)
        for each in self._counted(inputs):
            self._input(each, self._program.inputs.get(each) or Input())

    def _input(self, name: str, declared: Input) -> None:
        self._text(name)
        self._doubles(declared.low, declared.high)
        for each in self._counted(declared.one_of or ()):
            self._text(each)

    def _names_and_cells(self) -> None:
        tables = self._tables
        for name in self._counted(tables.names):
            self._text(name)
        for group in self._counted(tables.groups):
            self._indexes(tables.actions, tables.actions if group is None else group)
        for timer in self._counted(tables.timers):
            self._cell(timer, float("-inf"), True, timer)
        for cells in (tables.cells, tables.target_cells):
            for cell in self._counted(cells):
                self._cell(cell.key, cell.initial, cell.is_time, cell.action)

    def _cell(self, key: str, initial: float, is_time: bool, action: str) -> None:
        self._text(key)
        self._doubles(initial)
        self._words(is_time)
        self._optional(self._tables.actions, action)

    def _ceilings(self) -> None:
        ceilings = [code.ceiling for code in self._tables.code]
        self._words(len(ceilings))
        self._doubles(*(each.highest * _MARGIN for each in ceilings))
        own = self._tables.columns[None]
        by_column: list[list[tuple[int, CeilingTable]]] = [
            [] for _ in (*own, *context_params(self._extras.params))
        ]
        for action, ceiling in enumerate(ceilings):
            for table in ceiling.shares:
                by_column[own[table.input]].append((action, table))
        for tables in self._counted(by_column):
            self._words(len(tables), *(action for action, _ in tables), len(tables) * len(CELLS))
            self._doubles(*chain.from_iterable(zip(*(table.tops for _, table in tables), strict=True)))

    def _action(self, action: ActionProgram, code: ActionCode) -> None:
        self._indexes(self._tables.names, [action.name, *self._program.tags[action.name]])
        self._text(self._extras.data.get(action.name, ""))
        self._doubles(action.top_rank)
        self._words(code.has_readers, action.lingers)
        self._doubles(action.boost.bounds[1])
        self._optional(self._program.param_positions, code.weight_param)

        self._block(code.block)
        self._words(*code.routines, code.counted_register, code.rank_register)
        self._writes(action)

    def _writes(self, action: ActionProgram) -> None:
        tables = self._tables
        writes = [(_TIMER, tables.timers[each.timer], each.when, each.value) for each in action.on_stop]
        for cell, of_target, when, value in self._program.cell_writes.get(action.name, ()):
            kind, cells = (
                (_CELL_OF_TARGET, tables.target_cells) if of_target else (_CELL_OF_MIND, tables.cells)
            )
            writes.append((kind, cells[cell], when, value))
        self._words(len(writes))
        if writes:
            block, registers = stop_code(self._program, [node for write in writes for node in write[2:]])
            self._block(block)
            for i, (kind, index, _, _) in enumerate(writes):
                self._words(kind, index, *registers[2 * i : 2 * i + 2])

    def _block(self, block: CodeBlock) -> None:
        code = block.code.copy()
        for reference in block.references:
            code[reference.position] = self._tables.index_of(reference, block.targets)
        self._optional(self._tables.lists, block.targets)
        self._words(len(block.registers))
        self._pack("d", block.registers)
        self._words(len(code) // WORDS)
        self._pack("I", code)

    # Numbers and text.

    def _pack(self, letter: str, numbers: Sequence[float]) -> None:
        self._bytes += struct.pack(f"<{len(numbers)}{letter}", *numbers)

    def _words(self, *numbers: int) -> None:
        self._pack("I", numbers)

    def _doubles(self, *numbers: float) -> None:
        self._pack("d", numbers)

    def _text(self, text: str) -> None:
        encoded = text.encode(errors="surrogatepass")
        self._words(len(encoded))
        self._bytes += encoded

    def _optional(self, table: Mapping[Any, int], name: object) -> None:
        """Write an index plus one, or 0 for a name that is not in the table."""
        self._words(table.get(name, -1) + 1)

    def _indexes(self, table: Mapping[str, int], names: Collection[str]) -> None:
        self._words(len(names), *(table[name] for name in names))

    def _counted(self, items: Collection[T]) -> Iterator[T]:
        """Write how many items follow, and return them for the caller to write."""
        self._words(len(items))
        return iter(items)
