"""The kernel's instructions while they are being written, and packed for it to run."""

from __future__ import annotations

import heapq
import math
import struct
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from volition.backends.llvm.instruction_shapes import Shape
from volition.backends.llvm.ir_values import REGISTER
from volition.backends.llvm.jit import compiled
from volition.backends.llvm.kernel import INSTRUCTION, OPS

ZERO = 0
"""The register, and the counter, that always hold 0."""


@dataclass(slots=True)
class Instruction:
    """`kernel` says what `d`, `a`, `b` and `c` are. A call has a shape, and its arguments and results."""

    op: str
    d: int = ZERO
    a: int = 0
    b: int = 0
    c: int = 0
    shape: Shape | None = None
    arguments: Sequence[int | float] = ()
    """A register is an int."""

    def registers(self) -> list[int]:
        return [self.d, *(each for each in self.arguments if type(each) is int)]


class PackedTable(NamedTuple):
    kernel: Any
    words: NDArray[np.int64]
    """The instructions, and then the arguments of their calls."""
    registers: int
    """Those that `put` keeps come after these."""
    columns: Sequence[Hashable]
    stored: frozenset[Hashable]
    counters: Sequence[Hashable]
    """The name of each that the caller sets; None for the rest."""


class InstructionTable:
    """Every value gets a register of its own, and `packed` shares them out."""

    def __init__(self) -> None:
        self.instructions: list[Instruction] = []
        self.loops: list[tuple[int, int]] = []
        self.registers = 1
        self._columns: dict[Hashable, int] = {}
        self._counters: list[Hashable] = [None]

    def add(self, op: str, d: int = ZERO, **words: Any) -> Instruction:
        self.instructions.append(Instruction(op, d, **words))
        return self.instructions[-1]

    def register(self) -> int:
        self.registers += 1
        return self.registers - 1

    def column(self, name: Hashable) -> int:
        return self._columns.setdefault(name, len(self._columns))

    def counter(self, name: Hashable = None) -> int:
        if name is None or name not in self._counters:
            self._counters.append(name)
            return len(self._counters) - 1
        return self._counters.index(name)

    def packed(self, real: np.dtype[Any]) -> PackedTable:
        shared, instructions = self._shared_registers(), [*self.instructions, Instruction("stop")]
        kernel, addresses = compiled([each.shape for each in instructions if each.shape], real)
        count, most = max(shared.values()) + 1, float(np.finfo(real).max)
        least = float(np.finfo(real).tiny) if real.itemsize == 4 else 0.0

        def argument(given: int | float) -> int:
            if type(given) is int:
                return shared[given] * REGISTER
            # What float32 cannot hold keeps at least its sign, and stays finite.
            size = min(max(abs(given), least), most) if given and math.isfinite(given) else given
            number = math.copysign(size, given)
            return int(struct.unpack("q", struct.pack("d", number))[0])

        words, arguments = list[int](), list[int]()
        for each in instructions:
            a, b = (count + each.a) * REGISTER if each.op in ("get", "put") else each.a, each.b
            if each.shape is not None:
                a, b = addresses[each.shape], len(instructions) * INSTRUCTION + 8 * len(arguments)
                arguments += map(argument, each.arguments)
            words += (
                OPS.index(each.op),
                shared[each.d] * REGISTER,
                a,
                b,
                each.c * (1 if each.op == "fetch" else INSTRUCTION),
            )
        names = list(self._columns)
        stored = frozenset(names[each.a] for each in self.instructions if each.op == "store")
        return PackedTable(
            kernel, np.array(words + arguments, np.int64), count, names, stored, self._counters
        )

    def _shared_registers(self) -> dict[int, int]:
        """A register is free after its value's last use, so that all of them fit in the nearest cache."""
        first: dict[int, int] = {}
        last: dict[int, int] = {}
        ends: list[list[tuple[int, int]]] = [[] for _ in self.instructions]
        for start, end in self.loops:
            for place in range(start, end):
                ends[place].append((start, end))
        for place, each in enumerate(self.instructions):
            for register in each.registers():
                born = first.setdefault(register, place)
                # A value from before a loop is needed again in the next round.
                needed = (end for start, end in ends[place] if born < start)
                last[register] = max(last.get(register, 0), place, *needed)
        shared, busy, free = {ZERO: ZERO}, list[tuple[int, int]](), list[int]()
        for register, born in first.items():
            if register != ZERO:
                while busy and busy[0][0] <= born:
                    heapq.heappush(free, heapq.heappop(busy)[1])
                shared[register] = heapq.heappop(free) if free else len(busy) + 1
                heapq.heappush(busy, (last[register], shared[register]))
        return shared
