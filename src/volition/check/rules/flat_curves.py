"""`flat-curve`: considerations that read an input, and give the same score whatever it is."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

from volition.check.finding import Finding, finding_at, format_pair
from volition.check.prover.brain_graph import Box, BrainGraph, Variable, variables_in
from volition.errors import Fault, KeyPath
from volition.formulas.bounds import UNIT, Bounds
from volition.formulas.builtin_curves import Keyframes, Step
from volition.formulas.curve import changed_fields
from volition.formulas.graph import Node, bounds_over
from volition.formulas.ops import normalise
from volition.model.brain_definition import default_number
from volition.model.considerations import Consider, Consideration, Piecewise, Sources, children, score
from volition.world.definition.scenario import Scenario

_ROUNDING = 1e-12
_NEARLY_FLAT = 1e-3
"""The tail of an S-curve is never quite flat. This much counts as flat once its place is off the scale."""
_KEYFRAME_FOOT = 0.05
"""Keyframes in game units leave only the foot of their first slope on the scale: this share of their rise."""

_MOST_BOXES = 128
_POSITION_KEYS = ("at", "midpoint", "center", "shift")
_PARENT = Variable("input", "$x")


def flat_curves(graph: BrainGraph, scenario: Scenario | None) -> Iterator[Finding]:
    for name, action in (scenario.brain if scenario else graph.brain).actions.items():
        for i, part in enumerate(action.consider):
            yield from _flat_parts(graph, part, ("actions", name, "consider", i))
    for name, need in scenario.needs.items() if scenario else ():
        yield from _flat_parts(graph, need.urgency_of(name), ("needs", name, "urgency"))


def _flat_parts(
    graph: BrainGraph, part: Consideration, path: KeyPath, parent: str | None = None
) -> Iterator[Finding]:
    """Yield a finding for each outermost flat part. `parent` is the input whose x a piece takes."""
    if isinstance(part, Consider) and (name := part.input or parent):
        flat_on_purpose = not part.curve.needs_input and (parent is not None or path[0] == "needs")
        if not flat_on_purpose and (finding := _finding(graph, part, path, name)):
            yield finding
            return
        parent = name
    key, inside = children(part)
    for i, each in enumerate(inside):
        yield from _flat_parts(graph, each, (*path, key, i), parent)


def _finding(graph: BrainGraph, part: Consider, path: KeyPath, name: str) -> Finding | None:
    """Return a finding if the part gives one score whatever the input `name` is."""
    sources = Sources(x=graph.x, value=graph.value, param=graph.number, call=graph.x)
    parent_x = partial(normalise, graph.graph, graph.graph.leaf(_PARENT, UNIT), 0.0, 1.0)
    node = score(graph.graph, part, sources, parent_x)
    off_scale = _position_off_scale(graph, part)
    value: float | None = None
    if any(each.kind != "param" for each in variables_in(node.nodes())) or node.op == "constant":
        found = _narrow_range(graph, node, _tolerance(part) if off_scale else _ROUNDING)
        if found is None:
            return None
        value = round(found[0], 2 if off_scale and found[0] < found[1] else 9) + 0.0
        gives = f"{value:g}" if found[1] - found[0] <= _ROUNDING else f"about {value:g}"
    else:
        gives = "the same score"
    why, fix = _explain(graph, part, name, off_scale)
    message = f"{Fault(path[2:], '').where} gives {gives} whatever {name!r} is: {why}."
    return finding_at(path, "flat-curve", message, fix, proved=True, details={"input": name, "value": value})


def _tolerance(part: Consider) -> float:
    """Return the movement that counts as none in a curve with a position off the scale."""
    if not isinstance(part.curve, Keyframes):
        return _NEARLY_FLAT
    heights = [point[1] for point in part.curve.points]
    return max(_NEARLY_FLAT, _KEYFRAME_FOOT * min(max(heights) - min(heights), 1.0))


def _narrow_range(graph: BrainGraph, node: Node, tolerance: float) -> Bounds | None:
    """Return the node's range, if that can be shown to be no wider than `tolerance`."""
    nodes, whole = node.nodes(), graph.box | {_PARENT: UNIT}
    variables = variables_in(nodes)
    low, high = math.inf, -math.inf
    boxes: list[tuple[Box, int]] = [({each: whole[each] for each in variables}, 0)]
    for _ in range(_MOST_BOXES):
        box, depth = boxes.pop()
        least, most = bounds_over(nodes, box)[node.index]
        if most - least <= tolerance:
            low, high = min(low, least), max(high, most)
            if high - low > tolerance:
                return None
            if not boxes:
                return low, high
        else:
            variable = variables[depth % len(variables)]
            first, last = box[variable]
            middle = first / 2 + last / 2
            halves = [(first, middle), (middle, last)]
            if variable in graph.flags:
                halves = [(end, end) for end in {first, last}]
            boxes += [(box | {variable: half}, depth + 1) for half in halves]
    return None


def _position_off_scale(graph: BrainGraph, part: Consider) -> tuple[str, float] | None:
    """Return the first key that puts a position along x outside 0..1, and its number."""
    curve = part.curve
    positions = []
    if isinstance(curve, Keyframes):
        positions = [("x", point[0]) for point in curve.points]
    elif isinstance(curve, Piecewise):
        positions = [("until", each.until) for each in curve.pieces if each.until is not None]
    for key in (key for key in _POSITION_KEYS if key in curve.parameters()):
        low, high = graph.number(getattr(curve, key)).bounds
        positions.append((key, min(max(0.0, low), high)))
    return next(((key, number) for key, number in positions if not 0.0 <= number <= 1.0), None)


def _explain(
    graph: BrainGraph, part: Consider, name: str, off_scale: tuple[str, float] | None
) -> tuple[str, str]:
    """Return the cause and the fix."""
    curve = part.curve
    declared = graph.brain.inputs[name]
    whole = graph.box[Variable("input", name)]
    low, high = (default_number(graph.brain, end) for end in part.range or (declared.low, declared.high))
    if not curve.needs_input:
        return f"its curve is {curve.name}", "Choose another curve, or remove its 'input'."
    if high <= whole[0] or low >= whole[1]:
        why = f"it reads the range {format_pair((low, high))}, and {name} stays within {format_pair(whole)}"
        return why, "Write its 'range' in the input's own units."
    if curve.scale == 0:
        return "its 'scale' is 0", "Remove 'scale', or use 'curve: constant' with no 'input'."
    if off_scale is not None:
        key, number = off_scale
        why = f"{key!r} is {number:g}, but a curve's x runs from 0 to 1"
        if not low <= number <= high or part.input is None:
            return why, f"Bring {key!r} within 0..1."
        share = (high - number if part.invert else number - low) / (high - low)
        return f"{why}, not in game units", f"For {name} = {number:g}, write {share:.4g} as {key!r}."
    if isinstance(curve, Step) and curve.at == 0:
        return "a step at 0 is always on", "Move 'at' above 0, or use 'requires' with 'above: 0'."
    if Variable("input", name) in graph.flags:
        return "it is a bool, and the curve is the same at 0 and at 1", "Change its numbers, or remove it."
    if curve.offset != 0 or curve.scale != 1:
        given = {key: each for key, each in changed_fields(curve).items() if key in ("scale", "offset")}
        numbers = [f"{key} {each if isinstance(each, str) else f'{each:g}'}" for key, each in given.items()]
        why = f"with {' and '.join(numbers)}, nothing of the curve's shape is left within 0..1"
        return why, "Keep scale * curve + offset within 0..1. To turn a curve round, use 'invert: true'."
    return f"its {curve.name} curve is level from x = 0 to 1", "Change its numbers, or remove it."
