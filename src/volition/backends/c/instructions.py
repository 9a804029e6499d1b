"""The instructions of the C runtime. `runtime/parts/types.c` says what each one does."""

from __future__ import annotations

from enum import IntEnum
from typing import Any, NamedTuple


class Opcode(IntEnum):
    """These numbers are part of the file format, so a new one goes last."""

    END, REQUIRE, REQUIRE_LT, REQUIRE_LE, REQUIRE_PRESENT, REQUIRE_PROMISE = range(6)
    JUMP, JUMP_UNLESS, JUMP_UNLESS_LT, MOVE, WHERE = range(6, 11)
    ADD, SUB, MUL, DIV, POW, MIN, MAX, LT, LE = range(11, 20)
    NEG, EXP, LOG, ABS, FLOOR, CLAMP, MUL_ADD, SUB_MUL, SUB_DIV = range(20, 29)
    VALUE, X, TARGET_VALUE, TARGET_X, READER_VALUE, READER_X, PARAM, FOLD = range(29, 37)
    NOW, STARTED_AT, FAVOURED, RUNNING, RUNNING_ACTION, RUNNING_TARGET = range(37, 43)
    TIMER, CELL, TARGET_CELL, ENDING, TEAM, TARGET_TEAM = range(43, 49)


WORDS = 5
"""An instruction is its opcode, and the operands out, a, b and c."""


class Reference(NamedTuple):
    """An operand that is an index into one of the brain's tables. It is filled in when a file is written."""

    position: int
    """In the block's `code`."""
    opcode: Opcode
    name: Any


class CodeBlock(NamedTuple):
    """Instructions with registers of their own. It holds nothing that depends on the rest of the brain."""

    targets: str | None
    """The list whose targets it reads."""
    registers: list[float]
    """What each holds at first."""
    code: list[int]
    references: list[Reference]
