"""Tables of the most that a consideration can give, over each stretch of its input.

Looking a ceiling up costs a fraction of computing the curve, so a few look-ups rule out most
candidates. The tables only ever decide what to skip: scores are always computed in full.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from volition.decide.generated.code import Code
from volition.formulas.bounds import RULES, Bounds, span
from volition.formulas.combiners import combine
from volition.formulas.graph import Graph, Node

CELLS = 16
"""A power of two, so that `x * CELLS` is exact. One more cell holds x = 1."""

_STRETCHES = [(i / CELLS, min((i + 1) / CELLS, 1.0)) for i in range(CELLS + 1)]


def ceiling(code: Code, graph: Graph, how: str, parts: Sequence[Node]) -> tuple[Node, bool]:
    """A bound on the combined parts, made of look-ups, and whether every part has a table."""
    tables: dict[int, tuple[str, list[Bounds]]] = {}
    highest, tight = [], True
    for place, part in enumerate(parts):
        nodes = part.nodes()
        leaves = [node for node in nodes if node.op == "leaf"]
        if len(leaves) == 1 and leaves[0].value in code.cells:
            stand_in = graph.leaf(("ceiling", place), part.bounds)
            tops = [min(high, part.bounds[1]) for _, high in _over(nodes, _STRETCHES)]
            tables[stand_in.index] = (code.cells[leaves[0].value], [(top, top) for top in tops])
            highest.append(stand_in)
        else:
            tight = tight and not leaves
            highest.append(graph.constant(part.bounds[1]))

    def looked_up(root: Node) -> Node:
        """What the combiner does to one part alone is folded into that part's table."""
        nodes = root.nodes()
        leaves = [node for node in nodes if node.op == "leaf"]
        if len(leaves) != 1:
            return graph.apply(root.op, *map(looked_up, root.args)) if leaves else root
        cell, tops = tables[leaves[0].index]
        folded = tuple(code.shared(_rounded_up(high)) for _, high in _over(nodes, tops))
        return graph.leaf(f"{code.constant(folded)}[{cell}]", span(*folded))

    return looked_up(combine(graph, how, highest)), tight


def _rounded_up(value: float) -> float:
    """To eight bits, so that the tables of a large brain share a few floats and stay in the cache."""
    if not 1e-300 < value < 1e300:
        return value
    mantissa, exponent = math.frexp(value)
    return math.ldexp(math.ceil(mantissa * 256), exponent - 8)


def _over(nodes: Sequence[Node], stretches: list[Bounds]) -> list[Bounds]:
    """The range of the last node, for each range of the one leaf."""
    ranges: dict[int, list[Bounds]] = {}
    for node in nodes:
        if node.args:
            ranges[node.index] = list(map(RULES[node.op], *[ranges[arg.index] for arg in node.args]))
        else:
            ranges[node.index] = stretches if node.op == "leaf" else [node.bounds] * len(stretches)
    return ranges[nodes[-1].index]
