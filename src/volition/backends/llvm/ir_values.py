"""A thin layer over llvmlite, so that code which writes IR reads like the arithmetic that it stands for.

It uses LLVM's portable vector types only, and LLVM fits them to whatever processor it runs on.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from llvmlite import ir

INDEX = ir.IntType(64)
REGISTER = 2304
"""Bytes: one number for each agent of a block. A power of two would make registers vie for the cache."""
VECTOR = 32
"""Bytes that are worked on at once. With more, a long shape runs out of the processor's own registers."""


def type_of(dtype: np.dtype[Any]) -> Any:
    if dtype.kind == "f":
        return ir.FloatType() if dtype.itemsize == 4 else ir.DoubleType()
    return ir.IntType(8 * dtype.itemsize)


def _arithmetic(
    on_floats: str, on_integers: str, *, swapped: bool = False
) -> Callable[[IRValue, Any], IRValue]:
    def method(self: IRValue, other: Any) -> IRValue:
        operands = (self.like(other).ir, self.ir) if swapped else (self.ir, self.like(other).ir)
        if not self.is_float:
            return self.wrap(getattr(self.builder, on_integers)(*operands))
        # Doubles are rounded at each step, as a `Mind` rounds them, so that exact ties stay ties.
        flags = ["contract"] if self.element == ir.FloatType() else []
        return self.wrap(getattr(self.builder, on_floats)(*operands, flags=flags))

    return method


def _comparison(sign: str) -> Callable[[IRValue, Any], IRValue]:
    def method(self: IRValue, other: Any) -> IRValue:
        compare = self.builder.fcmp_ordered if self.is_float else self.builder.icmp_signed
        return self.wrap(compare(sign, self.ir, self.like(other).ir))

    return method


class IRValue:
    """A number, or a vector of them. A Python number beside it is taken to be of its type."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.ir = builder, value
        self.element = getattr(value.type, "element", value.type)
        self.is_float = isinstance(self.element, (ir.FloatType, ir.DoubleType))

    __add__, __radd__ = _arithmetic("fadd", "add"), _arithmetic("fadd", "add", swapped=True)
    __sub__, __rsub__ = _arithmetic("fsub", "sub"), _arithmetic("fsub", "sub", swapped=True)
    __mul__, __rmul__ = _arithmetic("fmul", "mul"), _arithmetic("fmul", "mul", swapped=True)
    __truediv__ = _arithmetic("fdiv", "sdiv")
    __and__ = _arithmetic("", "and_")
    __lshift__, __rshift__ = _arithmetic("", "shl"), _arithmetic("", "ashr")
    __lt__, __le__, __gt__, __ge__, equals = map(_comparison, ("<", "<=", ">", ">=", "=="))

    def wrap(self, value: Any) -> IRValue:
        return IRValue(self.builder, value)

    def like(self, other: IRValue | float) -> IRValue:
        if isinstance(other, IRValue):
            return other
        number, kind = float(other) if self.is_float else int(other), self.ir.type
        if isinstance(kind, ir.VectorType):
            return self.wrap(ir.Constant(kind.element, number)).spread(kind.count)
        return self.wrap(ir.Constant(kind, number))

    def spread(self, lanes: int) -> IRValue:
        """Return a vector with this number in every lane."""
        empty = ir.Constant(ir.VectorType(self.ir.type, lanes), ir.Undefined)
        first = self.builder.insert_element(empty, self.ir, INDEX(0))
        return self.wrap(
            self.builder.shuffle_vector(first, empty, ir.VectorType(ir.IntType(32), lanes)(None))
        )

    def where(self, condition: IRValue, otherwise: IRValue | float) -> IRValue:
        """Itself where the condition holds."""
        return self.wrap(self.builder.select(condition.ir, self.ir, self.like(otherwise).ir))

    def unless(self, condition: IRValue, instead: IRValue | float) -> IRValue:
        return self.like(instead).where(condition, self)

    def call(self, intrinsic: str, *others: IRValue | float) -> IRValue:
        """Return one of LLVM's functions of floats, such as `floor`, lane by lane."""
        kind, arguments = self.ir.type, [self.ir, *(self.like(each).ir for each in others)]
        name, module = f"llvm.{intrinsic}.v{kind.count}{kind.element.intrinsic_name}", self.builder.module
        if name not in module.globals:
            ir.Function(module, ir.FunctionType(kind, [kind] * len(arguments)), name)
        return self.wrap(self.builder.call(module.globals[name], arguments))

    def cast(self, how: str, element: Any) -> IRValue:
        """By an LLVM conversion, such as `sitofp` or `bitcast`, to as many of another type."""
        kind = self.ir.type
        wanted = ir.VectorType(element, kind.count) if isinstance(kind, ir.VectorType) else element
        return self if wanted == kind else self.wrap(getattr(self.builder, how)(self.ir, wanted))

    def read(self, kind: Any) -> IRValue:
        """Return what is at this address, which need not be aligned."""
        return self.wrap(self.builder.load(self.builder.inttoptr(self.ir, kind.as_pointer()), align=1))

    def prefetch(self) -> None:
        """Ask for this address in the second cache. It need not be a valid one."""
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        function = self.builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        self.builder.call(function, [self.builder.inttoptr(self.ir, pointer), word(0), word(2), word(1)])

    def write(self, value: IRValue) -> None:
        self.builder.store(value.ir, self.builder.inttoptr(self.ir, value.ir.type.as_pointer()), align=1)


@contextmanager
def counting(stop: IRValue, step: int = 1) -> Iterator[IRValue]:
    """A loop from 0 to `stop`, which is above 0."""
    builder = stop.builder
    before, body, after = builder.block, builder.append_basic_block(), builder.append_basic_block()
    builder.branch(body)
    builder.position_at_end(body)
    count = builder.phi(INDEX)
    count.add_incoming(INDEX(0), before)
    yield stop.wrap(count)
    following = stop.wrap(count) + step
    count.add_incoming(following.ir, builder.block)
    builder.cbranch((following < stop).ir, body, after)
    builder.position_at_end(after)


def cases(choice: IRValue, count: int) -> Iterator[int]:
    """Yield a switch over the numbers below `count`. The body of a `for` over this writes each case."""
    builder = choice.builder
    after = builder.append_basic_block()
    switch = builder.switch(choice.ir, after)
    for number in range(count):
        switch.add_case(choice.ir.type(number), block := builder.append_basic_block())
        builder.position_at_end(block)
        yield number
        if not builder.block.is_terminated:
            builder.branch(after)
    builder.position_at_end(after)
