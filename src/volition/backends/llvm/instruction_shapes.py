"""A stretch of a graph with its numbers taken out, which is what the kernel has one instruction for.

Curves of one kind share a shape whatever their numbers, so a large brain has few shapes, and an edit
seldom brings a new one.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from volition.formulas.bounds import UNKNOWN
from volition.formulas.graph import Node

_MOST_BY_MULTIPLYING = 8


class Shape(NamedTuple):
    steps: tuple[tuple[str, tuple[int, ...]], ...]
    """Each is an operation on earlier steps. `"register"` and `"number"` take the next argument."""
    results: tuple[int, ...]


def shape_of(roots: Sequence[Node], held: Mapping[int, int], rough: bool) -> tuple[Shape, list[int | float]]:
    """Return the shape that gives the roots, and its arguments. `held` has the registers of nodes, by index.

    Constant factors are gathered, and a difference that is exactly 0 stays so. When
    it is `rough`, as float32 is, `exp` loses its guards where the ranges allow.
    """
    steps: list[tuple[str, tuple[int, ...]]] = []
    arguments: list[int | float] = []
    places: dict[int, int] = {}

    def place(node: Node) -> int:
        if node.index in places:
            return places[node.index]
        if node.op == "constant":
            arguments.append(float(node.value))
            steps.append(("number", ()))
        elif node.index in held:
            arguments.append(held[node.index])
            steps.append(("register", ()))
        elif (cheaper := _cheaper(node, held, rough)) is not node:
            return places.setdefault(node.index, place(cheaper))
        elif node.op == "pow":
            base = place(node.args[0])
            root = "root" if node.args[0].bounds[0] >= 0 else "sqrt"
            steps.append(("mul", (base, base)) if node.args[1].equals(2.0) else (root, (base,)))
        elif rough and node.op == "exp" and -80 < node.args[0].bounds[0] <= node.args[0].bounds[1] < 80:
            steps.append(("two_to", (place(node.args[0] * (1 / math.log(2))),)))
        else:
            assert node.args, "a variable's old value is gone"
            steps.append((node.op, tuple(map(place, node.args))))
        return places.setdefault(node.index, len(steps) - 1)

    results = tuple(map(place, roots))
    return Shape(tuple(steps), results), arguments


def _cheaper(node: Node, held: Mapping[int, int], rough: bool) -> Node:
    """Return the same to within rounding, with no `pow` but squares and square roots."""
    if node.op == "pow" and not node.args[1].equals(2.0):
        return node if node.args[1].equals(0.5) else _power(*node.args)
    if node.op in ("mul", "div") and (scaled := _scaled(node)) is not None:
        inner, scale = scaled
        if inner.index not in held and (further := _scaled(inner)) is not None:
            return further[0] * (further[1] * scale)
        return inner * scale if node.op == "div" else node
    if rough and node.op == "add" and node.args[0].equals(1.0) and node.args[1].index not in held:
        return _fused_lift(node, held)
    return node


def _fused_lift(node: Node, held: Mapping[int, int]) -> Node:
    """Return `1 + k * (1 - s)` as one fused operation that is still exactly 1 at 1, or else the node."""
    inner, k = _scaled(node.args[1]) or (node, 0.0)
    if inner.op != "sub" or not inner.args[0].equals(1.0) or inner.index in held or not 0.25 <= k <= 1.0:
        return node
    top = float(np.float32(1.0 + k))
    return inner.args[1] * (1.0 - top) + top


def _scaled(node: Node) -> tuple[Node, float] | None:
    """Return a node as another times a constant. An input's x meets cuts, so it is truly divided."""
    if node.op in ("mul", "div"):
        inner, constant = node.args
        if node.op == "mul" and inner.op == "constant":
            inner, constant = constant, inner
        if constant.op == "constant" and 1e-9 < abs(constant.value) < 1e9 and inner.bounds != UNKNOWN:
            return inner, constant.value if node.op == "mul" else 1 / constant.value
    return None


def _power(base: Node, exponent: Node) -> Node:
    """Return `base ** exponent` without the cases that the ranges rule out."""
    graph, times = base.graph, exponent.value if exponent.op == "constant" else 0.0
    if 0 < times <= _MOST_BY_MULTIPLYING and times.is_integer():
        return graph.pow(base, times - 1) * base if times % 2 else graph.pow(graph.pow(base, times / 2), 2.0)
    if 1 < times < _MOST_BY_MULTIPLYING and times % 1 == 0.5 and base.bounds[0] >= 0:
        return graph.pow(base, times - 0.5) * graph.pow(base, 0.5)
    if -_MOST_BY_MULTIPLYING <= times < 0 and times.is_integer():
        return graph.where(base, 1.0 / graph.pow(base, -times), math.inf)
    size = graph.exp(graph.log(graph.abs(base)) * exponent)
    size = graph.where(exponent, size, 1.0) if exponent.bounds[0] <= 0 <= exponent.bounds[1] else size
    if exponent.bounds == UNKNOWN:  # 1 to an infinite power is 1.
        size = graph.where(graph.abs(base) - 1.0, size, 1.0)
    if base.bounds[0] >= 0:
        return size
    # 0 when it is even, 1 when it is odd, and NaN when it is infinite, which counts as even.
    odd = exponent - 2.0 * graph.floor(exponent * 0.5)
    of_fraction = graph.where(base > -math.inf, math.nan, size)
    return graph.where(
        base < 0.0, graph.where(odd > 0.0, graph.where(odd - 1.0, of_fraction, -size), size), size
    )
