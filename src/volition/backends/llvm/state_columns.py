"""Find the nodes of a program that the crowd computes from its state, and hands to the kernel as columns.

The kernel has no ids, and may compute in float32. A time needs float64, where its difference from another
does not. So the kernel gets differences of times, and the results of comparisons.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from volition.compile.evaluation import Evaluation
from volition.compile.program import TIME_KINDS, ActionProgram, Program, SlotKind, slots_in
from volition.formulas.graph import Graph, Node, nodes_under

_COMPARISONS = ("lt", "le")
_CELL_KINDS = (SlotKind.CELL, SlotKind.TARGET_CELL)
_COLUMN_KINDS = (*_CELL_KINDS, SlotKind.RUNNING_ACTION, SlotKind.RUNNING_TARGET)
_TARGET_KINDS = (SlotKind.TARGET_CELL, SlotKind.RUNNING_TARGET)


class StateColumn(NamedTuple):
    name: Hashable
    """The same for equal formulas, in whichever action they stand."""
    node: Node
    targets: str | None
    """The list for each of whose targets it has a value, if it differs between targets."""


class KernelAction(NamedTuple):
    """The nodes of an `ActionProgram` that the kernel evaluates, and the columns among their arguments."""

    raw_score: Node
    score: Node
    counted: Node
    rank: Node
    forced_score: Node
    may_continue: Node
    terms: Sequence[Node]
    columns: Sequence[StateColumn]


def kernel_actions(program: Program) -> dict[str, KernelAction]:
    """Return each action as the kernel evaluates it."""
    numbers: dict[Hashable, int] = {}

    def column(node: Node, action: ActionProgram) -> StateColumn:
        targets = action.targets if any(slot.kind in _TARGET_KINDS for slot in slots_in([node])) else None
        formula = tuple((each.op, each.value, positions) for each, positions in numbered_nodes(node))
        return StateColumn(
            (..., "state", numbers.setdefault((targets, formula), len(numbers))), node, targets
        )

    found = {}
    for name, each in program.actions.items():
        roots = [each.raw_score, each.score, each.counted, each.rank, each.forced_score, each.may_continue]
        roots = _with_comparisons_first([*roots, *(term.value for term in each.terms)])
        raw_score, score, counted, rank, forced_score, may_continue, *terms = roots
        columns = [column(node, each) for node in _column_nodes(roots)]
        found[name] = KernelAction(
            raw_score, score, counted, rank, forced_score, may_continue, terms, columns
        )
    return found


def numbered_nodes(root: Node) -> list[tuple[Node, tuple[int, ...]]]:
    """Return the nodes of a formula in order, each with the positions of its arguments in that order."""
    nodes = root.nodes()
    positions = {node.index: position for position, node in enumerate(nodes)}
    return [(node, tuple(positions[arg.index] for arg in node.args)) for node in nodes]


def _column_nodes(roots: Sequence[Node]) -> Iterator[Node]:
    """Yield the outermost nodes that come as columns."""
    seen, stack = set(), list(roots)
    while stack:
        node = stack.pop()
        if node.index not in seen:
            seen.add(node.index)
            if _is_column(node):
                yield node
            else:
                stack += node.args


def _is_column(node: Node) -> bool:
    if node.op == "leaf":
        return node.value.kind in _COLUMN_KINDS
    if node.op in _COMPARISONS and any(map(_is_seconds, node.args)):
        return any(map(_is_limit, node.args))
    return node.op in (*_COMPARISONS, "sub") and all(map(_is_stored, node.args))


def _is_stored(node: Node) -> bool:
    """Return whether it is a time or a cell, or the greatest of several."""
    return node.op in ("leaf", "max") and all(
        each.op == "max" or (each.op == "leaf" and each.value.kind in (*TIME_KINDS, *_CELL_KINDS))
        for each in node.nodes()
    )


def _is_seconds(node: Node) -> bool:
    """Return whether it is the difference of two times, with or without a lower limit."""
    if node.op == "max" and _is_limit(node.args[1]):
        node = node.args[0]
    return node.op == "sub" and all(map(_is_stored, node.args))


def _is_limit(node: Node) -> bool:
    return node.op == "constant" or (node.op == "leaf" and node.value.kind is SlotKind.PARAM)


def _chooses_seconds(node: Node) -> bool:
    return node.op == "where" and any(map(_is_seconds, node.args[1:]))


def _with_comparisons_first(roots: list[Node]) -> list[Node]:
    """Return the nodes with each `where(c, 0, seconds) < limit` as `where(c, 0 < limit, seconds < limit)`.

    The comparison is then a column, so a wait ends in the same frame as a `Mind`'s does, in float32 too.
    """
    nodes = nodes_under(roots)
    if not any(map(_chooses_seconds, nodes)):
        return roots
    graph = Graph()
    bounds = {node.value: node.bounds for node in nodes if node.op == "leaf"}

    def apply(op: str, *arguments: Node | float) -> Node:
        if op in _COMPARISONS:
            left, right = map(graph.node, arguments)
            if _chooses_seconds(left) and _is_limit(right):
                return graph.where(left.args[0], *(graph.apply(op, side, right) for side in left.args[1:]))
            if _chooses_seconds(right) and _is_limit(left):
                return graph.where(right.args[0], *(graph.apply(op, left, side) for side in right.args[1:]))
        return graph.apply(op, *arguments)

    copy = Evaluation(lambda slot: graph.leaf(slot, bounds[slot]), apply)
    return [graph.node(copy(root)) for root in roots]
