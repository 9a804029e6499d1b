"""`flat-curve`: considerations that read an input, and give the same score whatever it is."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from functools import partial

from volition.check.finding import Finding, finding_at, format_pair
from volition.check.prover.any_state import AnyState
from volition.check.prover.finite_graph import UNBOUNDED, finite_range
from volition.check.prover.input_nodes import InputNodes
from volition.check.prover.variables import Box, Variable, variables_in
from volition.errors import Fault, KeyPath
from volition.formulas.bounds import UNIT, Bounds
from volition.formulas.builtin_curves import Keyframes, Step
from volition.formulas.curve import changed_fields
from volition.formulas.graph import Node, bounds_over
from volition.formulas.ops import normalise
from volition.model.brain_definition import default_number, named_inputs, resolved_actions
from volition.model.consideration_tree import branches, walk
from volition.model.considerations import Consider, Consideration, Group, Piecewise, Use, score
from volition.model.inputs import BOOL, Input
from volition.world.definition.scenario import Scenario

_ROUNDING = 1e-12
_NEARLY_FLAT = 1e-3
"""The tail of an S-curve is never quite flat. This much counts as flat once its place is off the scale."""
_KEYFRAME_FOOT = 0.05
"""Keyframes in game units leave only the foot of their first slope on the scale: this share of their rise."""

_MOST_BOXES = 128
_POSITION_KEYS = ("at", "midpoint", "center", "shift")
_PARENT = Variable("input", "$x")
_GROUP = ""
"""In place of an input's name: the combined score of a group, which is the x of the group's curve."""


def flat_curves(variables: AnyState, scenario: Scenario | None) -> Iterator[Finding]:
    brain = scenario.brain if scenario else variables.brain
    for name, action in resolved_actions(brain).items():
        nodes = InputNodes(variables, name)
        for i, part in enumerate(action.consider):
            path = ("actions", name, "consider", i)
            written = walk(brain.actions[name].consider[i], path)
            uses = {at: each.use for at, each in written if isinstance(each, Use)}
            yield from _FlatParts(variables, nodes, uses).within(part, path)
    for name, need in scenario.needs.items() if scenario else ():
        parts = _FlatParts(variables, InputNodes(variables, name), {})
        yield from parts.within(need.urgency_of(name), ("needs", name, "urgency"))


class _FlatParts:
    """Searches one consideration. `uses` has the name at each path where a named one stands."""

    def __init__(self, variables: AnyState, nodes: InputNodes, uses: Mapping[KeyPath, str]) -> None:
        self._variables = variables
        self._nodes = nodes
        self._uses = uses

    def within(self, part: Consideration, path: KeyPath, parent: str | None = None) -> Iterator[Finding]:
        """Yield a finding for each outermost flat part. `parent` is the input whose x a piece takes."""
        name, finding = parent, None
        if isinstance(part, Consider) and (name := part.input or parent) is not None:
            if part.curve.needs_input or (parent is None and path[0] != "needs"):
                finding = self._finding(part, path, name)
        elif isinstance(part, Group) and part.curve is not None:
            name = _GROUP
            finding = self._finding(Consider(curve=part.curve, invert=part.invert), path, name)
        if finding:
            yield finding
            return
        for key, inside in branches(part):
            for i, each in enumerate(inside):
                yield from self.within(each, (*path, key, i), name if key == "pieces" else parent)

    def _finding(self, part: Consider, path: KeyPath, name: str) -> Finding | None:
        """Return a finding if the part gives one score whatever the input `name` is."""
        variables, graph = self._variables, self._variables.graph
        parent_x = partial(normalise, graph, graph.leaf(_PARENT, UNIT), 0.0, 1.0)
        node = score(graph, part, self._nodes.sources, parent_x)
        read = graph.leaf(_PARENT, UNIT) if name == _GROUP else self._nodes.value(name)
        of_input = variables_in(read.nodes())  # A formula may have params.
        off_scale = _position_off_scale(variables, part)
        value: float | None = None
        if (
            any(each.kind != "param" or each in of_input for each in variables_in(node.nodes()))
            or node.op == "constant"
        ):
            found = _narrow_range(variables, node, _tolerance(part) if off_scale else _ROUNDING)
            if found is None:
                return None
            value = round(found[0], 2 if off_scale and found[0] < found[1] else 9) + 0.0
            gives = f"{value:g}" if found[1] - found[0] <= _ROUNDING else f"about {value:g}"
        else:
            gives = "the same score"
        why, fix = _explain(variables, part, name, finite_range(read), off_scale)
        used = next((f", from {use!r}," for at, use in self._uses.items() if path[: len(at)] == at), "")
        whatever = "its group's score" if name == _GROUP else repr(name)
        message = f"{Fault(path[2:], '').where}{used} gives {gives} whatever {whatever} is: {why}."
        details = {"input": name or None, "value": value}
        return finding_at(path, "flat-curve", message, fix, proved=True, details=details)


def _tolerance(part: Consider) -> float:
    """Return the movement that counts as none in a curve with a position off the scale."""
    if not isinstance(part.curve, Keyframes):
        return _NEARLY_FLAT
    heights = [point[1] for point in part.curve.points]
    return max(_NEARLY_FLAT, _KEYFRAME_FOOT * min(max(heights) - min(heights), 1.0))


def _narrow_range(variables: AnyState, node: Node, tolerance: float) -> Bounds | None:
    """Return the node's range, if that can be shown to be no wider than `tolerance`."""
    nodes, whole = node.nodes(), variables.box | variables.all_present() | {_PARENT: UNIT}
    leaves = variables_in(nodes)
    low, high = math.inf, -math.inf
    boxes: list[tuple[Box, int]] = [({each: whole[each] for each in leaves}, 0)]
    for _ in range(_MOST_BOXES):
        box, depth = boxes.pop()
        least, most = bounds_over(nodes, box)[node.index]
        if most - least <= tolerance:
            low, high = min(low, least), max(high, most)
            if high - low > tolerance:
                return None
            if not boxes:
                return low, high
        elif not leaves:
            return None
        else:
            variable = leaves[depth % len(leaves)]
            first, last = box[variable]
            middle = first / 2 + last / 2
            halves = [(first, middle), (middle, last)]
            if variable in variables.discrete:
                halves = [(first, middle // 1), (middle // 1 + 1, last)] if first < last else [(first, last)]
            boxes += [(box | {variable: half}, depth + 1) for half in halves]
    return None


def _position_off_scale(variables: AnyState, part: Consider) -> tuple[str, float] | None:
    """Return the first key that puts a position along x outside 0..1, and its number."""
    curve = part.curve
    positions = []
    if isinstance(curve, Keyframes):
        positions = [("x", point[0]) for point in curve.points]
    elif isinstance(curve, Piecewise):
        positions = [("until", each.until) for each in curve.pieces if each.until is not None]
    for key in (key for key in _POSITION_KEYS if key in curve.parameters()):
        low, high = variables.number(getattr(curve, key)).bounds
        positions.append((key, min(max(0.0, low), high)))
    return next(((key, number) for key, number in positions if not 0.0 <= number <= 1.0), None)


def _explain(
    variables: AnyState, part: Consider, name: str, whole: Bounds | None, off_scale: tuple[str, float] | None
) -> tuple[str, str]:
    """Return the cause and the fix. `whole` holds every finite value of the input, if it has any."""
    curve = part.curve
    declared = Input() if name == _GROUP else named_inputs(variables.brain)[name]
    low, high = (default_number(variables.brain, end) for end in part.range or (declared.low, declared.high))
    if not curve.needs_input:
        fix = "Choose another curve." if name == _GROUP else "Choose another curve, or remove its 'input'."
        return f"its curve is {curve.name}", fix
    if part.scores is not None:
        return (
            "all of its names score the same",
            "Give them different 'scores'. One that is not listed has 0.",
        )
    if whole is None or whole[0] == whole[1]:
        why = f"{name} is always {'missing' if whole is None else format(whole[0], 'g')}"
        return why, f"Look at the 'where' or the 'formula' of {name!r}."
    if high <= whole[0] or low >= whole[1]:
        stays = f"stays within {format_pair(whole)}" if whole[1] < UNBOUNDED else f"is at least {whole[0]:g}"
        why = f"it reads the range {format_pair((low, high))}, and {name} {stays}"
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
    if declared.type == BOOL:
        return "it is a bool, and the curve is the same at 0 and at 1", "Change its numbers, or remove it."
    if curve.offset != 0 or curve.scale != 1:
        given = {key: each for key, each in changed_fields(curve).items() if key in ("scale", "offset")}
        numbers = [f"{key} {each if isinstance(each, str) else f'{each:g}'}" for key, each in given.items()]
        why = f"with {' and '.join(numbers)}, nothing of the curve's shape is left within 0..1"
        return why, "Keep scale * curve + offset within 0..1. To turn a curve round, use 'invert: true'."
    return f"its {curve.name} curve is level from x = 0 to 1", "Change its numbers, or remove it."
