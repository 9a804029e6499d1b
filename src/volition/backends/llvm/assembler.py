"""Turn traced graphs, variables and loops into the kernel's table. It knows nothing of curves or rules."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from volition.backends.llvm.instruction_shapes import shape_of
from volition.backends.llvm.instruction_table import ZERO, InstructionTable
from volition.backends.llvm.kernel import STRETCHES
from volition.formulas.bounds import UNKNOWN, Bounds
from volition.formulas.graph import Graph, Node

_WORTH_A_FETCH = 6
_LARGEST_SHAPE = 40
"""Operations. Larger ones would be slower to compile, and seldom shared."""


class Register:
    """A register that changes. `now` stands for what it holds until the next assignment."""

    def __init__(self, register: int, now: Node) -> None:
        self.register, self.now = register, now


class Assembler:
    def __init__(self, real: np.dtype[Any]) -> None:
        self._rough = real.itemsize == 4
        self.graph, self.table = Graph(), InstructionTable()
        self._held: dict[int, int] = {}
        """The register of each node that has one at this point of the table."""
        self._to_fetch: list[tuple[int, int]] = []
        """The next block's columns are asked for a little at a time, so that computing hides the wait."""

    # Values.

    def load(self, column: Hashable, row: int = ZERO, bounds: Bounds = UNKNOWN) -> Node:
        """Return a column, at the target that the counter `row` is at."""
        if row == ZERO:
            self._to_fetch += [(self.table.column(column), stretch) for stretch in range(STRETCHES)]
        return self._result("load", bounds, a=self.table.column(column), b=row)

    def store(self, column: Hashable, value: Node) -> None:
        self.table.add("store", self.hold(value), a=self.table.column(column))

    def count(self, counter: int) -> Node:
        return self._result("count", UNKNOWN, b=counter)

    def get(self, field: int, counter: int) -> Node:
        return self._result("get", UNKNOWN, a=field, b=counter)

    def put(self, field: int, counter: int, value: Node | float) -> None:
        self.table.add("put", self.hold(self.graph.node(value)), a=field, b=counter)

    def _result(self, op: str, bounds: Bounds, **words: int) -> Node:
        self.table.add(op, register := self.table.register(), **words)
        return self._leaf(register, bounds)

    def _leaf(self, register: int, bounds: Bounds = UNKNOWN) -> Node:
        node = self.graph.leaf(len(self.graph.nodes), bounds)
        self._held[node.index] = register
        return node

    def within(self, value: Node, low: float, high: float) -> Node:
        """Return the value, held within a range that the graph then knows of. NaN stays NaN."""
        return self._leaf(self.hold(self.graph.min(high, self.graph.max(low, value))), (low, high))

    def variable(self, first: Node | float) -> Register:
        register = self.table.register()
        self._compute([self.graph.node(first)], [register])
        return Register(register, self._leaf(register))

    def assign(self, values: Mapping[Register, Node]) -> None:
        """All at once. Whatever else is made of their old values must be held before this."""
        values = {variable: node for variable, node in values.items() if node is not variable.now}
        if values:
            self._compute(list(values.values()), [variable.register for variable in values])
        for variable in values:
            self._held.pop(variable.now.index, None)
            variable.now = self._leaf(variable.register)

    # Steering.

    @contextmanager
    def loop(self, times: int) -> Iterator[int]:
        """Repeat as often as the counter `times` says. Gives the counter of the rounds done.

        What is first computed inside is not known after it, apart from variables.
        """
        table = self.table
        table.add("reset", b=(counter := table.counter()))
        start, first = len(table.instructions), table.registers
        jump = table.add("until", a=times, b=counter)
        yield counter
        table.add("again", b=counter, c=start)
        jump.c = len(table.instructions)
        table.loops.append((start, jump.c))
        self._held = {index: register for index, register in self._held.items() if register < first}

    def step(self, counter: int) -> None:
        self.table.add("again", b=counter, c=len(self.table.instructions) + 1)

    # From nodes to instructions.

    def hold(self, node: Node) -> int:
        """Compute it now, unless that has been done, and keep it for whatever uses it. Gives its register."""
        if node.index not in self._held:
            self._compute([node], [register := self.table.register()])
            self._held[node.index] = register
        return self._held[node.index]

    def keep(self, *nodes: Node) -> None:
        """Hold those that take any computing."""
        for node in nodes:
            if node.args:
                self.hold(node)

    def _compute(self, roots: Sequence[Node], registers: Sequence[int]) -> None:
        """As one instruction, after holding enough of a large graph to keep its shape small."""
        loose: dict[int, Node] = {}
        stack = list(roots)
        while stack:
            if (node := stack.pop()).args and node.index not in self._held and node.index not in loose:
                loose[node.index] = node
                stack += node.args
        inside: dict[int, frozenset[int]] = {}
        for index in sorted(loose) if len(loose) > _LARGEST_SHAPE else ():
            inside[index] = frozenset([index]).union(
                *(inside.get(arg.index, ()) for arg in loose[index].args)
            )
            if len(inside[index]) > _LARGEST_SHAPE:
                for arg in loose[index].args:
                    if inside.pop(arg.index, None):
                        self.hold(arg)
                inside[index] = frozenset([index])
        shape, arguments = shape_of(roots, self._held, self._rough)
        self.table.add("call", shape=shape, arguments=[*arguments, *registers])
        if self._to_fetch and len(shape.steps) > _WORTH_A_FETCH:
            column, stretch = self._to_fetch.pop(0)
            self.table.add("fetch", a=column, c=stretch)
