"""The native function that walks a table of instructions over a block of agents, block after block.

It knows nothing of brains, and trusts its arguments: `launcher` is what makes sure of them. An instruction
is five int64: `op, d, a, b, c`.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from llvmlite import ir

from volition.backends.llvm.ir_values import INDEX, REGISTER, VECTOR, IRValue, cases, counting, type_of

OPS = ("call", "load", "fetch", "store", "get", "put", "count", "reset", "again", "until", "stop")
INSTRUCTION = 40
"""Bytes."""
DTYPES = tuple(map(np.dtype, ("f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8")))
"""A column is four int64: its address, the bytes to the next agent and next target, and one of these."""
STRETCHES = 4
FIELDS = 4
"""Registers that `put` and `get` keep for each candidate."""


class KernelWriter:
    """Writes `void name(table, columns, registers, counters, cursor, size)`, whose addresses are int64."""

    def __init__(self, module: Any, name: str, real: np.dtype[Any]) -> None:
        function = ir.Function(module, ir.FunctionType(ir.VoidType(), [INDEX] * 6), name)
        self.builder = builder = ir.IRBuilder(function.append_basic_block())
        self.dtype, self.real, self.lanes = real, type_of(real), VECTOR // real.itemsize
        self.vector, self.block = ir.VectorType(self.real, self.lanes), REGISTER // real.itemsize
        self.table, self.columns, self.registers, self.counters, cursor, size = (
            IRValue(builder, each) for each in function.args
        )
        turn, work, done = (builder.append_basic_block() for _ in range(3))
        builder.branch(turn)
        builder.position_at_end(turn)
        most = (cursor + 8).read(INDEX)
        shared = builder.inttoptr(cursor.ir, INDEX.as_pointer())
        start = size.wrap(builder.atomic_rmw("add", shared, most.ir, "monotonic"))
        builder.cbranch((start < size).ir, work, done)
        builder.position_at_end(work)
        with counting((size - start).where(size - start < most, most), self.block) as offset:
            self.first = start + offset
            self.agents = (size - self.first).where(size - self.first < self.block, self.block)
            self.length = self.agents * real.itemsize
            self._walk()
        builder.branch(turn)
        builder.position_at_end(done)
        builder.ret_void()

    def _walk(self) -> None:
        builder = self.builder
        before = builder.block
        self.fetch, self.end = builder.append_basic_block(), builder.append_basic_block()
        builder.branch(self.fetch)
        builder.position_at_end(self.fetch)
        self.place = builder.phi(INDEX)
        self.place.add_incoming(self.table.ir, before)
        self.at = self.table.wrap(self.place)
        for code in cases(self._word(0), len(OPS)):
            getattr(self, f"_{OPS[code]}")()
            if not builder.block.is_terminated:
                self._go(self.at + INSTRUCTION)
        builder.branch(self.end)
        builder.position_at_end(self.end)

    def _go(self, address: IRValue) -> None:
        self.place.add_incoming(address.ir, self.builder.block)
        self.builder.branch(self.fetch)

    def _word(self, number: int) -> IRValue:
        return (self.at + 8 * number).read(INDEX)

    def _register(self, word: int) -> IRValue:
        """Return the address of the register whose offset in bytes is in this word of the instruction."""
        return self.registers + self._word(word)

    def _counter(self, word: int) -> IRValue:
        return self.counters + self._word(word) * 8

    def _call(self) -> None:
        """The function at address a works on the registers, with the arguments at b in the table."""
        function = self.builder.inttoptr(
            self._word(2).ir, ir.FunctionType(ir.VoidType(), [INDEX] * 3).as_pointer()
        )
        self.builder.call(function, [(self.table + self._word(3)).ir, self.registers.ir, self.length.ir])

    def _column(self) -> tuple[IRValue, IRValue, IRValue]:
        """Of column a, for the target that counter b is at: the block's address, the stride, and the type."""
        address, stride, by_target, kind = (
            (self.columns + self._word(2) * 32 + 8 * i).read(INDEX) for i in range(4)
        )
        return address + self.first * stride + self._counter(3).read(INDEX) * by_target, stride, kind

    def _load(self) -> None:
        """Register d takes a column."""
        into, (address, stride, kind), size = self._register(1), self._column(), self.dtype.itemsize
        for number in cases(kind, len(DTYPES)):
            dtype = DTYPES[number]
            how = {"i": "sitofp", "u": "uitofp"}.get(
                dtype.kind, "fpext" if dtype.itemsize < size else "fptrunc"
            )
            # The types of a crowd's own state are worth a loop of vectors, which takes longer to compile.
            whole = stride.equals(dtype.itemsize) & self.agents.equals(self.block)
            for by_vectors in (
                cases(whole.cast("zext", INDEX), 2) if dtype.str[1:] in ("f4", "f8", "i4", "u1") else [0]
            ):
                held = ir.VectorType(type_of(dtype), self.lanes) if by_vectors else type_of(dtype)
                with counting(self.agents, self.lanes if by_vectors else 1) as i:
                    (into + i * size).write((address + i * stride).read(held).cast(how, self.real))

    def _fetch(self) -> None:
        """Ask the memory for one stretch, of `STRETCHES`, of what the next block will load. c says which."""
        (address, stride, _), agents = self._column(), self.block // STRETCHES
        start = address + (self._word(4) * agents + self.block) * stride
        for agent in range(0, agents, 64 // self.dtype.itemsize):
            (start + stride * agent).prefetch()

    def _store(self) -> None:
        """A contiguous column, of int32 or of the kernel's own precision, takes register d."""
        source, (address, stride, kind) = self._register(1), self._column()
        is_whole = kind.equals(DTYPES.index(np.dtype("i4"))).cast("zext", INDEX)
        for case in cases(is_whole + self.agents.equals(self.block).cast("zext", INDEX) * 2, 4):
            by_vectors, as_whole = divmod(case, 2)
            with counting(self.agents, self.lanes if by_vectors else 1) as i:
                value = (source + i * self.dtype.itemsize).read(self.vector if by_vectors else self.real)
                (address + i * stride).write(value.cast("fptosi", ir.IntType(32)) if as_whole else value)

    def _kept(self) -> IRValue:
        """Register a of the candidate that counter b is at."""
        return self._register(2) + self._counter(3).read(INDEX) * (FIELDS * REGISTER)

    def _get(self) -> None:
        self._move(self._kept(), self._register(1))

    def _put(self) -> None:
        self._move(self._register(1), self._kept())

    def _move(self, source: IRValue, into: IRValue) -> None:
        with counting(self.length, VECTOR) as offset:
            (into + offset).write((source + offset).read(self.vector))

    def _count(self) -> None:
        """Register d takes counter b."""
        into = self._register(1)
        count = self._counter(3).read(INDEX).cast("sitofp", self.real).spread(self.lanes)
        with counting(self.length, VECTOR) as offset:
            (into + offset).write(count)

    def _reset(self) -> None:
        self._counter(3).write(self.at.like(0))

    def _again(self) -> None:
        """Counter b goes up by one, and the walk goes to instruction c."""
        self._counter(3).write(self._counter(3).read(INDEX) + 1)
        self._go(self.table + self._word(4))

    def _until(self) -> None:
        """Once counter b has reached counter a, the walk goes to instruction c."""
        with self.builder.if_then((self._counter(3).read(INDEX) >= self._counter(2).read(INDEX)).ir):
            self._go(self.table + self._word(4))

    def _stop(self) -> None:
        self.builder.branch(self.end)
