"""Write a shape's arithmetic as IR. Each operation gives what `RealOps` gives, to within rounding.

`exp` and `log` are polynomials, which is what makes the kernel fast. Their guards make them right at 0,
at infinity and for NaN, on which a curve's ends rely.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir

from volition.backends.llvm.instruction_shapes import Shape
from volition.backends.llvm.ir_values import INDEX, VECTOR, IRValue, counting, type_of


class _Format(NamedTuple):
    bits: int
    fraction: int
    """Bits after the point."""
    bias: int
    exp_terms: int
    log_terms: int


_SINGLE, _DOUBLE = _Format(32, 23, 127, 6, 4), _Format(64, 52, 1023, 13, 10)


def _format(x: IRValue) -> _Format:
    return _SINGLE if isinstance(x.element, ir.FloatType) else _DOUBLE


def _polynomial(x: IRValue, coefficients: Sequence[float]) -> IRValue:
    total = x.like(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = total.call("fmuladd", x, coefficient)
    return total


def exp(x: IRValue) -> IRValue:
    """A result too small for a normal float is 0."""
    # At these ends the bits of `2 ** n` are those of 0 and of infinity. NaN passes both.
    low, high = -_format(x).bias, _format(x).bias + 1
    x *= 1 / math.log(2)
    x = x.unless(x < low, low)
    return _two_to(x.unless(x > high, high))


def _two_to(x: IRValue) -> IRValue:
    """`2 ** n * 2 ** r`, with n whole and r small. It has no guards."""
    bits, fraction, bias, terms, _ = _format(x)
    rounder: float = 1.5 * 2**fraction + bias  # Adding it leaves `n + bias` in the lowest bits.
    rounded = x + rounder
    power = (rounded.cast("bitcast", ir.IntType(bits)) << fraction).cast("bitcast", x.element)
    series = [math.log(2) ** k / math.factorial(k) for k in range(terms)]
    return _polynomial(x - (rounded - rounder), series) * power


def log(x: IRValue) -> IRValue:
    """`n * log(2) + log(m)`, with m near 1, where `log(m) = 2 * atanh((m - 1) / (m + 1))`."""
    bits, fraction, bias, _, terms = _format(x)
    real, faint = x.element, x < 2.0 ** (1 - bias)
    whole = x.unless(faint, x * 2.0**fraction).cast("bitcast", ir.IntType(bits))
    n = (whole - x.like(math.sqrt(0.5)).cast("bitcast", ir.IntType(bits))) >> fraction
    m = (whole - (n << fraction)).cast("bitcast", real)
    n = n.cast("trunc", ir.IntType(32)).cast("sitofp", real) - x.like(fraction).where(faint, 0.0)
    s = (m - 1.0) / (m + 1.0)
    near = n.call("fmuladd", math.log(2), s * _polynomial(s * s, [2 / (2 * k + 1) for k in range(terms)]))
    return near.where(x < math.inf, x).where(x > 0.0, x.like(-math.inf).where(x.equals(0.0), math.nan))


def _sqrt(x: IRValue) -> IRValue:
    """`x ** 0.5`, correctly rounded. As for `pow`, that of minus infinity is infinity."""
    return x.call("fabs").call("sqrt").unless((x < 0.0) & (x > -math.inf), math.nan)


def _clamp(x: IRValue) -> IRValue:
    x = x.where(x > 0.0, 0.0)
    return x.where(x < 1.0, 1.0)


_OPERATIONS: dict[str, Callable[..., IRValue]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "lt", "le")},
    "div": operator.truediv,
    "neg": lambda a: a * -1.0,
    "abs": lambda a: a.call("fabs"),
    "floor": lambda a: a.call("floor"),
    "root": lambda a: a.call("fabs").call("sqrt"),  # Rounding may leave it a hair below 0.
    "sqrt": _sqrt,
    "exp": exp,
    "two_to": _two_to,
    "log": log,
    "clamp": _clamp,
    "min": lambda a, b: a.where(a < b, b),
    "max": lambda a, b: a.where(a > b, b),
}


def write_shape(module: Any, name: str, shape: Shape, real: np.dtype[Any]) -> None:
    """`void name(arguments, registers, length)` works on the first `length` bytes of each register.

    An argument is a register's offset as an int64, or a double. After the shape's own come its results'.
    """
    function = ir.Function(module, ir.FunctionType(ir.VoidType(), [INDEX] * 3), name)
    builder = ir.IRBuilder(function.append_basic_block())
    table, registers, length = (IRValue(builder, each) for each in function.args)
    lanes = VECTOR // real.itemsize
    kinds = [op for op, args in shape.steps if not args] + ["register"] * len(shape.results)
    arguments = iter(
        [
            registers + (table + 8 * i).read(INDEX)
            if kind == "register"
            else (table + 8 * i).read(ir.DoubleType()).cast("fptrunc", type_of(real)).spread(lanes)
            for i, kind in enumerate(kinds)
        ]
    )
    zero = IRValue(builder, ir.VectorType(type_of(real), lanes)(None))

    def number(value: IRValue) -> IRValue:
        """A comparison stays a mask until something computes with it."""
        return value if value.is_float else zero.like(1.0).where(value, zero)

    with counting(length, VECTOR) as offset:
        values: list[IRValue] = []
        for op, places in shape.steps:
            args = [values[place] for place in places]
            if op == "register":
                values.append((next(arguments) + offset).read(zero.ir.type))
            elif op == "number":
                values.append(next(arguments))
            elif op == "where":
                test, yes, no = args[0], number(args[1]), number(args[2])
                values.append(no.where(test.equals(0.0), yes) if test.is_float else yes.where(test, no))
            else:
                values.append(_OPERATIONS[op](*map(number, args)))
        for place in shape.results:
            (next(arguments) + offset).write(number(values[place]))
    builder.ret_void()
