"""Put the brain's named considerations in the place of each `Use`."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

from volition import limits
from volition.errors import DefinitionError, KeyPath
from volition.faults import Faults, suggest, unknown
from volition.formulas.builtin_curves import Linear
from volition.formulas.curve import Curve, changed_fields
from volition.model.actions import Action
from volition.model.consideration_tree import branches, walk, with_branch
from volition.model.considerations import Consider, Consideration, Function, Group, Piecewise, Use
from volition.pickling import field_names


class UseResolver:
    """Resolves each named consideration once. A faulty one stands as an empty group, so no fault follows."""

    def __init__(self, faults: Faults, named: Mapping[str, Consideration]) -> None:
        self._faults = faults
        self._named = named
        self._open: list[str] = []
        """The names that are being resolved, outermost first."""
        self._resolved: dict[str, Consideration | None] = {}

    def named(self, name: str) -> Consideration | None:
        """Return a named consideration with no `Use` in it, or None if it has a fault."""
        if name not in self._resolved:
            before, path = len(self._faults.found), ("considerations", name)
            self._open.append(name)
            part = self.resolve(path, self._named[name])
            self._open.pop()
            if any(count == limits.NAMED_CONSIDERATION_PARTS for count, _ in enumerate(walk(part))):
                most = f"{limits.NAMED_CONSIDERATION_PARTS:,}"
                self._faults.add(path, f"with all that it uses, it has more parts than the limit of {most}.")
            self._resolved[name] = part if len(self._faults.found) == before else None
        return self._resolved[name]

    def discard(self, name: str) -> None:
        """Treat a named consideration as faulty."""
        self._resolved[name] = None

    def action(self, path: KeyPath, action: Action) -> Action:
        """Return the action with no `Use` in it. One that has none is returned as it is."""
        parts = self._each((*path, "consider"), action.consider)
        return action if parts is action.consider else action.replace(consider=parts)

    def resolve(self, path: KeyPath, part: Consideration) -> Consideration:
        if isinstance(part, Use):
            return self._use(path, part)
        for key, inside in branches(part):
            if (resolved := self._each((*path, key), inside)) is not inside:
                part = with_branch(part, key, resolved)
        return part

    def _each(self, path: KeyPath, parts: Sequence[Consideration]) -> Sequence[Consideration]:
        if len(path) // 2 > limits.CONSIDERATION_NESTING + 2:  # The name checks refuse this.
            return parts
        resolved = [self.resolve((*path, i), each) for i, each in enumerate(parts)]
        return parts if all(new is old for new, old in zip(resolved, parts, strict=True)) else resolved

    def _use(self, path: KeyPath, use: Use) -> Consideration:
        here, name = (*path, "use"), use.use
        if name not in self._named:
            self._faults.add(here, unknown("consideration", name, self._named))
        elif name in self._open:
            circle = " -> ".join([*self._open[self._open.index(name) :], name])
            self._faults.add(here, f"these considerations use each other in a circle: {circle}.")
        elif len(self._open) >= limits.USE_NESTING:
            self._faults.add(here, f"considerations may use each other at most {limits.USE_NESTING} deep.")
        elif (base := self.named(name)) is not None:
            try:
                changed = self._changed(path, base, dict(use.changes))
            except DefinitionError as error:
                for fault in error.faults:
                    self._faults.add((*path, *fault.path), fault.message)
            else:
                return self.resolve(path, changed) if use.changes else changed
        return Group()

    def _changed(self, path: KeyPath, base: Consideration, changes: dict[str, Any]) -> Consideration:
        if not changes:
            return base
        if isinstance(base, (Function, Use)):
            self._faults.add(path, "this names a function, which has no keys to replace.")
            return base
        own_keys = [key for key in field_names(type(base)) if key != "curve"]
        own = {key: changes.pop(key) for key in own_keys if key in changes}
        if changes:
            own["curve"] = _changed_curve(base.curve or Linear(), changes, own_keys)
            if isinstance(base, Consider) and base.scores is not None:
                own.setdefault("scores", None)
        elif "scores" in own:
            own = {"curve": Linear(), "range": None, "invert": False, **own}
        return base.replace(**own) if isinstance(base, Group) else dataclasses.replace(base, **own)


def written_branch(
    named: Mapping[str, Consideration], part: Consideration, key: str
) -> Sequence[Consideration]:
    """Return the list under `consider` or `pieces` of what `part` stands for, with each `Use` in it kept."""
    while isinstance(part, Use):
        if key in part.changes:
            given = part.changes[key]
            part = Group(*given) if key == "consider" else Consider(curve=Piecewise(given))
        else:
            part = named[part.use]
    return dict(branches(part)).get(key, ())


def _changed_curve(curve: Curve, changes: dict[str, Any], other_keys: Sequence[str]) -> Curve:
    """Return a curve with other numbers, or of another kind. That keeps the numbers that both kinds have."""
    kind: Any = changes.pop("curve", type(curve))
    kind.parameters()  # This makes it a dataclass.
    fields = {field.name: field for field in dataclasses.fields(kind)}
    numbers = {key: value for key, value in changed_fields(curve).items() if key in fields} | changes
    faults = Faults()
    for key in changes.keys() - fields.keys():
        faults.add(key, f"this key is unknown here.{suggest(key, [*other_keys, 'curve', *fields])}")
    for key, field in fields.items():
        if key not in numbers and field.default is dataclasses.MISSING:
            faults.add((), f"a {kind.name} curve needs {key!r}.")
    faults.raise_any()
    made: Curve = kind(**numbers)
    return made
