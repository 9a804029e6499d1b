"""Evaluate nodes over a box, and split a box in two.

Besides variables, a box may narrow the result of an operation, under that node's index. So a test of a
formula is settled by one split, where halving its operands would never settle it along its border.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from volition.check.prover.variables import Box, Variables, variables_in
from volition.formulas.bounds import FALSE, RULES, TRUE, UNKNOWN, Bounds
from volition.formulas.graph import Node

_FINEST = 1e-18
"""The share of a range that is not worth halving."""

_MOST_BOXES = 400
"""For `is_never_true`."""


class EmptyBoxError(Exception):
    """No values of the variables give a node the range that the box gives it."""


def bounds_in(nodes: Iterable[Node], box: Box) -> dict[int, Bounds]:
    """Return each node's range in a box, by its index. Arguments come first. Raises `EmptyBoxError`."""
    found: dict[int, Bounds] = {}
    for node in nodes:
        if node.args:
            low, high = RULES[node.op](*[found[arg.index] for arg in node.args])
            least, most = box.get(node.index, node.bounds)
            if low > most or high < least:
                raise EmptyBoxError
            found[node.index] = (max(low, least), min(high, most))
        else:
            found[node.index] = box.get(node.value, node.bounds) if node.op == "leaf" else node.bounds
    return found


def middle(variables: Variables, variable: Hashable, within: Bounds) -> float:
    """Return a value that a variable can take, in the middle of the usual part of a range if it has one."""
    low, high = within
    usual_low, usual_high = variables.usual[variable]
    if low < usual_high and usual_low < high:
        low, high = max(low, usual_low), min(high, usual_high)
    value = min(max(low / 2 + high / 2, low), high)
    return float(math.ceil(value)) if variable in variables.discrete else value


def split_at_test(variables: Variables, box: Box, truth: Node, bounds: Mapping[int, Bounds]) -> list[Box]:
    """Split at the outermost test or flag that leaves `truth` open. `bounds` are those in the box.

    A test of a `where` waits until that has picked its side, as one of its results may be out of reach.
    """
    for node in _open_nodes(truth, bounds):
        if node.op in ("lt", "le") and any(
            _is_open_choice(each, bounds) for each in _open_nodes(node, bounds)
        ):
            continue
        for tested, cut in _cuts_of(node) if node.op in ("lt", "le") else _flag_cuts(variables, node, bounds):
            low, high = bounds[tested.index]
            if low <= cut < high and (low, high) != UNKNOWN:
                return _split(variables, box, tested.index if tested.args else tested.value, (low, high), cut)
        if node.op in ("lt", "le"):
            return [box | {node.index: FALSE}, box | {node.index: TRUE}]
    return []


def split_at_flag(variables: Variables, box: Box, root: Node, bounds: Mapping[int, Bounds]) -> list[Box]:
    """Split at a variable with two values left that `root` depends on. `bounds` are those in the box."""
    for node in _open_nodes(root, bounds):
        for flag, cut in _flag_cuts(variables, node, bounds):
            return _split(variables, box, flag.value, box[flag.value], cut)
    return []


def split_widest(variables: Variables, box: Box, weights: Mapping[Hashable, float]) -> list[Box]:
    """Halve the variable whose share of its usual range, times its weight, is the greatest."""
    widest, chosen = 0.0, None
    for variable, weight in weights.items():
        (low, high), (usual_low, usual_high) = box[variable], variables.usual[variable]
        share = min((high - low) / (usual_high - usual_low), 1.0)
        if share > _FINEST and share * weight > widest:
            widest, chosen = share * weight, variable
    if chosen is None:
        return []
    low, high = box[chosen]
    cut = min(middle(variables, chosen, (low, high)), math.nextafter(high, low))
    return _split(variables, box, chosen, (low, high), cut)


def is_never_true(variables: Variables, truth: Node, narrowed: Box) -> bool:
    """Return True if a little work shows that `truth` is false everywhere within `narrowed`."""
    nodes = truth.nodes()
    weights: dict[Hashable, float] = dict.fromkeys(variables_in(nodes), 1.0)
    boxes = [variables.box | narrowed]
    for _ in range(_MOST_BOXES):
        box = boxes.pop()
        try:
            bounds = bounds_in(nodes, box)
        except EmptyBoxError:
            bounds = {truth.index: FALSE}
        if bounds[truth.index] != FALSE:
            halves = split_at_test(variables, box, truth, bounds) or split_widest(variables, box, weights)
            if not halves:
                return False
            boxes += halves
        if not boxes:
            return True
    return False


def open_variables(roots: Iterable[Node], bounds: Mapping[int, Bounds]) -> set[Hashable]:
    """Return the variables that can still change one of `roots`. `bounds` are those in a box."""
    return {node.value for root in roots for node in _open_nodes(root, bounds) if node.op == "leaf"}


def _split(variables: Variables, box: Box, key: Hashable, within: Bounds, cut: float) -> list[Box]:
    """Return the part of the box up to `cut`, and the part above it."""
    above = math.nextafter(cut, math.inf)
    if key in variables.discrete:
        cut, above = float(math.floor(cut)), float(math.ceil(above))
    return [box | {key: (within[0], cut)}, box | {key: (above, within[1])}]


def _open_nodes(root: Node, bounds: Mapping[int, Bounds]) -> Iterator[Node]:
    """Yield the nodes that can still change `root` within a box, each before its arguments."""
    stack, seen = [root], set()
    while stack:
        node = stack.pop()
        low, high = bounds[node.index]
        if low < high and node.index not in seen:
            seen.add(node.index)
            yield node
            stack += reversed(_live_arguments(node, bounds))


def _is_open_choice(node: Node, bounds: Mapping[int, Bounds]) -> bool:
    return node.op == "where" and bounds[node.args[0].index] not in (TRUE, FALSE)


def _live_arguments(node: Node, bounds: Mapping[int, Bounds]) -> Sequence[Node]:
    condition = bounds[node.args[0].index] if node.op == "where" else None
    return node.args[1:2] if condition == TRUE else node.args[2:] if condition == FALSE else node.args


def _flag_cuts(variables: Variables, node: Node, bounds: Mapping[int, Bounds]) -> list[tuple[Node, float]]:
    low, high = bounds[node.index]
    return [(node, low)] if node.op == "leaf" and node.value in variables.discrete and high == low + 1 else []


def _cuts_of(test: Node) -> Iterator[tuple[Node, float]]:
    """Yield nodes to split, each with its last value before a comparison turns, the most telling first."""
    left, right = test.args
    tested, limit = (right, left) if left.op == "constant" else (left, right)
    if limit.op == "constant":
        if tested.args:
            yield from _variable_cuts(tested, limit.value)
        turns_above_limit = (test.op == "le") == (limit is right)
        yield tested, limit.value if turns_above_limit else math.nextafter(limit.value, -math.inf)


def _variable_cuts(node: Node, value: float) -> Iterator[tuple[Node, float]]:
    """Yield cuts on both sides of where a variable, its size, or its distance from a constant has a value."""
    if node.op == "leaf":
        yield from ((node, value), (node, math.nextafter(value, -math.inf)))
    elif node.op == "abs":
        yield from (*_variable_cuts(node.args[0], value), *_variable_cuts(node.args[0], -value))
    elif node.op == "sub" and node.args[0].op == "leaf" and node.args[1].op == "constant":
        yield from _variable_cuts(node.args[0], value + node.args[1].value)
