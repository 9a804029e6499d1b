"""Find the curve classes that are needed to read a file again, when the caller does not pass them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from volition.faults import fold
from volition.files.read.read_brain import Curves, curves_by_name
from volition.files.read.reader import get_any_case
from volition.formulas.curve import Curve
from volition.formulas.ops import Ops, T
from volition.mind.brain_and_mind import Brain
from volition.model.consideration_tree import walk
from volition.model.considerations import Consideration, Function, Use
from volition.world.definition.scenario import Scenario


def curves_used(definition: Brain | Scenario, raw: Any) -> Curves:
    """Return the definition's curves, and a stand-in for each user's curve that only `raw` names."""
    brain = definition if isinstance(definition, Brain) else definition.brain
    parts = [part for action in brain.actions.values() for part in action.consider]
    parts += brain.considerations.values()
    if isinstance(definition, Scenario):
        parts += [need.urgency for need in definition.needs.values()]
    used = {kind for part in parts for kind in _curves_in(part)}
    known = dict(curves_by_name(used))
    numbers: dict[str, dict[str, str]] = {}
    for name, own in _curves_named(raw):
        if name not in known:
            numbers.setdefault(name, {}).update({fold(key): "float" for key in own})
    for name, own in numbers.items():
        members = {"__module__": "builtins", "__annotations__": own, "name": name, **dict.fromkeys(own, 0.0)}
        known[name] = type("StandIn", (_StandInCurve,), members)
    return known


def _curves_in(root: Consideration) -> Iterator[type[Curve]]:
    for _, part in walk(root):
        if isinstance(part, Use):
            yield from [part.changes["curve"]] if "curve" in part.changes else []
            for inner in [*part.changes.get("consider", ()), *(p[0] for p in part.changes.get("pieces", ()))]:
                yield from _curves_in(inner)
        elif not isinstance(part, Function) and part.curve is not None:
            yield type(part.curve)


def _curves_named(raw: Any) -> Iterator[tuple[str, Any]]:
    """Yield the name of each curve in parsed data, and the keys under its `with`."""
    if isinstance(name := get_any_case(raw, "curve"), str):
        own = get_any_case(raw, "with")
        yield fold(name.strip()), [key for key in own if key.isidentifier()] if isinstance(own, dict) else []
    if isinstance(raw, (dict, list)):
        for each in raw.values() if isinstance(raw, dict) else raw:
            yield from _curves_named(each)


class _StandInCurve(Curve):
    def formula(self, ops: Ops[T], x: T, /, *args: Any, **numbers: Any) -> T:
        return x
