"""The curve classes needed to read a file again, when nobody passes them in."""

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
from volition.model.considerations import Consider
from volition.world.definition.scenario import Scenario


def curves_used(definition: Brain | Scenario, raw: Any) -> Curves:
    """The definition's curves, and a stand-in for any user's curve that only the file still names."""
    brain = definition if isinstance(definition, Brain) else definition.brain
    parts = [part for action in brain.actions.values() for part in action.consider]
    parts += [need.urgency for need in definition.needs.values()] if isinstance(definition, Scenario) else []
    used = {type(each.curve) for part in parts for _, each in walk(part) if isinstance(each, Consider)}
    known = dict(curves_by_name(used))
    numbers: dict[str, dict[str, str]] = {}
    for name, own in _curves_named(raw):
        if name not in known:
            numbers.setdefault(name, {}).update({fold(key): "float" for key in own})
    for name, own in numbers.items():
        members = {"__module__": "builtins", "__annotations__": own, "name": name, **dict.fromkeys(own, 0.0)}
        known[name] = type("StandIn", (_Unknown,), members)
    return known


def _curves_named(raw: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(name := get_any_case(raw, "curve"), str):
        own = get_any_case(raw, "with")
        yield fold(name.strip()), [key for key in own if key.isidentifier()] if isinstance(own, dict) else []
    for each in raw.values() if isinstance(raw, dict) else raw if isinstance(raw, list) else ():
        yield from _curves_named(each)


class _Unknown(Curve):
    def formula(self, ops: Ops[T], x: T, /, *args: Any, **numbers: Any) -> T:
        return x
