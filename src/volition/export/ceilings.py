"""Write Ceilings.cs: the most that each action can score, from a table for each consideration.

A look-up costs a fraction of a curve, and has no branch to guess. Ceilings only decide what to skip.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from volition.export.emit import Emitter
from volition.export.plan import Plan
from volition.export.source import Source
from volition.export.text import literal
from volition.export.traced import Traced
from volition.formulas.bounds import Bounds, span
from volition.formulas.combiners import combine
from volition.formulas.graph import Node, bounds_over

_CELLS = 32
"""A power of two, so that a mask shows the JIT that a cell is within its table."""

_STRETCH = _CELLS - 0.001
"""x times this is its cell, so that x = 1 is in the last. Cells overlap by more than rounding can move it."""

_STRETCHES = [
    (max(cell / _STRETCH - 1e-9, 0.0), min((cell + 1) / _STRETCH + 1e-9, 1.0)) for cell in range(_CELLS)
]
_MOST_PARTS = 32

_SLACK = 1.0 + 1e-9
"""It covers rounding in a combiner, and an `exp` that differs from Python's in its last digit."""


class _Table(NamedTuple):
    input: str
    tops: list[float]


def ceilings_source(plan: Plan, traced: Sequence[Traced]) -> Source:
    tables: dict[str, _Table] = {}
    ceilings = [_ceiling(each, tables) for each in traced]
    source = Source("System")
    with source.member(
        "// The most that each action can score, which lets a decision skip the hopeless ones. A table holds",
        f"// the most that one consideration counts for, in each of {_CELLS} stretches of its input.",
        "public static partial class Brain",
    ):
        for name, table in tables.items():
            source.line(f"static readonly double[] {name} = {{ {', '.join(map(literal, table.tops))} }};")
        with source.member("internal static void Ceilings(Inputs inputs, double[] param, double[] most)"):
            for name in dict.fromkeys(table.input for table in tables.values()):
                cell = f"(int)({plan.share(name)} * {literal(_STRETCH)}) & {_CELLS - 1}"
                source.line(f"int at{plan.inputs[name]} = {cell};")
            for count, (each, ceiling) in enumerate(zip(traced, ceilings, strict=True)):
                text = Emitter(source, ceiling, f"a{count}t").expression(ceiling)
                source.line(f"most[(int){plan.action(each.name)}] = {text};")
    return source


def _ceiling(traced: Traced, tables: dict[str, _Table]) -> Node:
    """A bound on an action's score, made of look-ups in tables that it adds."""
    graph, plan = traced.graph, traced.plan
    if any(part.bounds[0] < 0.0 for part in traced.parts):
        return graph.constant(math.inf)
    by_part: dict[int, _Table] = {}

    def stand_in(place: int, part: Node) -> Node:
        shares = traced.shares_in(part)
        if len(traced.parts) == 1 or len(shares) != 1 or not shares.keys() <= set(plan.own):
            return graph.constant(part.bounds[1])
        ((name, x),), leaf = shares.items(), graph.leaf(place, part.bounds)
        by_part[leaf.index] = _Table(name, _highest(part, x, _STRETCHES))
        return leaf

    def looked_up(root: Node) -> Node:
        """What the combiner does to one part alone is folded into that part's table."""
        leaves = [node for node in root.nodes() if node.op == "leaf"]
        if len(leaves) != 1:
            return graph.apply(root.op, *map(looked_up, root.args)) if leaves else root
        name, tops = by_part[leaves[0].index]
        tops = list(map(_rounded_up, _highest(root, leaves[0], [(top, top) for top in tops])))
        tables[table := f"tops{len(tables) + 1}"] = _Table(name, tops)
        return graph.leaf(f"{table}[at{plan.inputs[name]}]", span(*tops))

    many = len(traced.parts) > _MOST_PARTS
    tops = [graph.constant(p.bounds[1]) if many else stand_in(i, p) for i, p in enumerate(traced.parts)]
    return (
        traced.number(traced.action.weight) * _SLACK * looked_up(combine(graph, traced.action.combine, tops))
    )


def _highest(root: Node, leaf: Node, stretches: Sequence[Bounds]) -> list[float]:
    nodes = root.nodes()
    return [bounds_over(nodes, {leaf.value: each})[root.index][1] for each in stretches]


def _rounded_up(value: float) -> float:
    """To thousandths, which are short to read."""
    return math.ceil(value * 1000) / 1000 if 0.0 < value < 1.0 else value
