"""Write Ceilings.cs: the most that each action can score, from a table for each consideration.

A look-up costs a fraction of a curve, and has no branch to guess. Ceilings only decide what to skip.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from volition.backends.csharp.csharp_expressions import Emitter
from volition.backends.csharp.csharp_names import CSharpNames
from volition.backends.csharp.literals import literal, quoted
from volition.backends.csharp.source_file import SourceFile
from volition.backends.csharp.traced import Traced
from volition.formulas.bounds import Bounds, span
from volition.formulas.combiners import combine
from volition.formulas.graph import Node, bounds_over

_CELLS = 32
"""A power of two, so that a mask shows the JIT that a cell is within its table."""

_STRETCHES = [
    (max((i - 0.501) / (_CELLS - 1), 0.0), min((i + 0.501) / (_CELLS - 1), 1.0)) for i in range(_CELLS)
]
"""The x that `Ceiling.Cell` puts in each cell. They overlap by more than rounding can move it."""

_MOST_PARTS = 32


class _Table(NamedTuple):
    action: str
    input: str
    tops: list[float]


def ceilings_source(plan: CSharpNames, traced: Sequence[Traced]) -> SourceFile:
    tables: list[_Table] = []
    ceilings = [_ceiling(each, tables) for each in traced]
    leaves = {node.value for ceiling in ceilings for node in ceiling.nodes() if node.op == "leaf"}
    used = [table for i, table in enumerate(tables) if _look_up(plan, i, table) in leaves]  # Some fold away.
    source = SourceFile("System")
    with source.member("public static partial class Brain"):
        with source.member(
            "// The most that each action can score, which lets a decision skip the hopeless ones.",
            "// It gives the action with the highest.",
            "internal static int Ceilings(Inputs inputs, double[] param, double[] most)",
        ):
            source.line("long highest = 0;", *["double[] top = tops;"] * bool(used))
            for name in dict.fromkeys(table.input for table in used):
                source.line(f"int at{plan.inputs[name]} = Ceiling.Cell({plan.share(name)}, {_CELLS - 1});")
            for count, (each, ceiling) in enumerate(zip(traced, ceilings, strict=True)):
                text = Emitter(source, ceiling, f"a{count}t").expression(ceiling)
                source.line(f"Ceiling.Note(most, ref highest, {plan.action(each.name)}, {text});")
            source.line("return Ceiling.ActionOf(highest);")
        if used:
            about = (
                f"// The most that a consideration counts for, in each of {_CELLS} stretches of its input."
            )
            with source.member(about, "static readonly double[] tops =", end="};"):
                for action, name, tops in tables:
                    source.line(f"// {quoted(action)}: {quoted(name)}", f"{', '.join(map(literal, tops))},")
    return source


def _ceiling(traced: Traced, tables: list[_Table]) -> Node:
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
        by_part[leaf.index] = _Table(traced.name, name, _highest(part, x, _STRETCHES))
        return leaf

    def looked_up(root: Node) -> Node:
        """What the combiner does to one part alone is folded into that part's table."""
        leaves = [node for node in root.nodes() if node.op == "leaf"]
        if len(leaves) != 1:
            return graph.apply(root.op, *map(looked_up, root.args)) if leaves else root
        action, name, tops = by_part[leaves[0].index]
        tops = list(map(_rounded_up, _highest(root, leaves[0], [(top, top) for top in tops])))
        tables.append(_Table(action, name, tops))
        return graph.leaf(_look_up(plan, len(tables) - 1, tables[-1]), span(*tops))

    many = len(traced.parts) > _MOST_PARTS
    tops = [graph.constant(p.bounds[1]) if many else stand_in(i, p) for i, p in enumerate(traced.parts)]
    return traced.number(traced.action.weight) * looked_up(combine(graph, traced.action.combine, tops))


def _look_up(plan: CSharpNames, position: int, table: _Table) -> str:
    return f"top[{position * _CELLS} + at{plan.inputs[table.input]}]"


def _highest(root: Node, leaf: Node, stretches: Sequence[Bounds]) -> list[float]:
    nodes = root.nodes()
    return [bounds_over(nodes, {leaf.value: each})[root.index][1] for each in stretches]


def _rounded_up(value: float) -> float:
    """To thousandths, which are short to read."""
    return math.ceil(value * 1000) / 1000 if 0.0 < value < 1.0 else value
