"""Visit the tunable numbers of considerations, each under the path at which its author would write it.

A number that a `Use` takes from a named consideration has that one's path, so all its uses move together.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from volition.errors import KeyPath
from volition.faults import Faults
from volition.formulas.builtin_curves import Keyframes
from volition.formulas.curve import Curve, InternalCurve, apply_curve, is_built_in
from volition.formulas.ops import Ops, T
from volition.formulas.parameters import Number, Parameter
from volition.model.considerations import (
    NAME_SCORE,
    Consider,
    Consideration,
    Function,
    Group,
    Piece,
    Piecewise,
    Use,
)
from volition.model.named_considerations import UseResolver, written_branch

_HEIGHT = Parameter(None, tune=(0, 1))

NumberVisitor = Callable[[KeyPath, Number, Parameter, Sequence[KeyPath]], Number]
"""Takes a number's path, value, declaration and the other paths that name it. Returns its replacement."""


class _TunedKeyframes(Keyframes, InternalCurve):
    """Keyframes some of whose heights are params."""

    heights: Sequence[Number] = ()

    def undeclared_numbers(self) -> Sequence[Number]:
        return self.heights

    def apply(self, ops: Ops[T], x: T, param: Callable[[str], T]) -> T:
        heights = [param(each) if isinstance(each, str) else ops.constant(each) for each in self.heights]
        return apply_curve(self, ops, x, param, heights=heights)


class _Layer(NamedTuple):
    """A consideration as it is written at `path`, and with its `Use` replaced."""

    path: KeyPath
    written: Consideration
    resolved: Consider | Group

    @property
    def curve(self) -> Curve | None:
        has_scores = isinstance(self.resolved, Consider) and self.resolved.scores is not None
        return None if has_scores else self.resolved.curve

    def states(self, key: str) -> bool:
        return not isinstance(self.written, Use) or key in self.written.changes


class _Place(NamedTuple):
    """Where a consideration takes effect."""

    path: KeyPath
    """Its path if every `Use` were written out."""
    labels: tuple[str, ...] = ()
    """The named considerations and the inputs on the way there."""

    def inside(self, key: str, index: int) -> _Place:
        return _Place((*self.path, key, index), self.labels)

    def aliases(self, keys: KeyPath) -> list[KeyPath]:
        """Return the paths of one of its numbers: by positions, and with the labels in place of those."""
        words = keys if keys[0] == "scores" else keys[-1:]
        return [(*self.path, *keys), (*self.path[:2], *self.labels, *words)]


class ConsiderationRewriter:
    """Rebuilds considerations with what `visit` gives for each number. A shared one is visited at each use.

    Without `moved`, each `Use` is written out. With the paths of the numbers that change, it stays a `Use`.
    """

    def __init__(
        self, named: Mapping[str, Consideration], visit: NumberVisitor, moved: Collection[KeyPath] | None
    ) -> None:
        self._named = named
        self._resolver = UseResolver(Faults(), named)
        self._visit = visit
        self._moved = moved

    def rebuilt(self, path: KeyPath, part: Consideration) -> Consideration:
        return self._part(path, part, _Place(path))

    def _part(self, path: KeyPath, part: Consideration, place: _Place) -> Consideration:
        layers = self._layers(path, part)
        if not layers:
            return part
        whole = layers[0].resolved
        labels = [each.written.use for each in layers if isinstance(each.written, Use)]
        labels += [whole.input] if isinstance(whole, Consider) and whole.input else []
        place = _Place(place.path, (*place.labels, *labels))

        own, of_curve = self._own_fields(layers, place), self._curve_fields(layers, place)
        if isinstance(part, Use) and self._moved is not None:
            return Use(part.use, **{**part.changes, **self._beside_use(layers, own | of_curve, self._moved)})
        if whole.curve is not None and of_curve:
            own["curve"] = _curve_with(whole.curve, of_curve)
        return whole.replace(**own) if isinstance(whole, Group) else dataclasses.replace(whole, **own)

    def _layers(self, path: KeyPath, part: Consideration) -> list[_Layer]:
        """Return a consideration, then the one that it uses, and so on. A function has none."""
        resolved = self._resolver.resolve(path, part)
        if isinstance(resolved, (Function, Use)):
            return []
        below = (
            self._layers(("considerations", part.use), self._named[part.use]) if isinstance(part, Use) else []
        )
        return [_Layer(path, part, resolved), *below]

    def _own_fields(self, layers: Sequence[_Layer], place: _Place) -> dict[str, Any]:
        """Return a group's new members, or the new scores of names."""
        whole = layers[0].resolved
        if isinstance(whole, Group):
            return {"consider": self._children(layers, "consider", place)}
        if whole.scores is None:
            return {}
        scores = {
            name: self._number(_owner(layers, "scores"), ("scores", name), value, NAME_SCORE, place)
            for name, value in whole.scores.items()
        }
        return {"scores": scores}

    def _curve_fields(self, layers: Sequence[_Layer], place: _Place) -> dict[str, Any]:
        """Return the curve's new numbers, and its new pieces or points."""
        curve = layers[0].curve
        if curve is None:
            return {}
        declared, fields = curve.parameters(), dict[str, Any]()
        for key in sorted(declared, key=lambda each: each in Curve.parameters()):
            owner = _owner(layers, key)
            if not _is_redundant(owner.curve, key):
                fields[key] = self._number(owner, (key,), getattr(curve, key), declared[key], place)
        if isinstance(curve, Piecewise):
            pairs = zip(self._children(layers, "pieces", place), curve.pieces, strict=True)
            fields["pieces"] = tuple(Piece(part, old.until) for part, old in pairs)
        elif type(curve) is Keyframes:
            owner = _owner(layers, "points")
            fields["points"] = tuple(
                (x, self._number(owner, ("points", i, "y"), y, _HEIGHT, place), *slopes)
                for i, (x, y, *slopes) in enumerate(curve.points)
            )
        return fields

    def _children(self, layers: Sequence[_Layer], key: str, place: _Place) -> tuple[Consideration, ...]:
        owner = _owner(layers, key)
        parts = written_branch(self._named, owner.written, key)
        return tuple(self._part((*owner.path, key, i), e, place.inside(key, i)) for i, e in enumerate(parts))

    def _number(
        self, owner: _Layer, keys: KeyPath, value: Number, declared: Parameter, place: _Place
    ) -> Number:
        return self._visit((*owner.path, *keys), value, declared, place.aliases(keys))

    def _beside_use(
        self, layers: Sequence[_Layer], fields: Mapping[str, Any], moved: Collection[KeyPath]
    ) -> dict[str, Any]:
        """Return those of the new fields that a `Use` has to state itself."""
        top, stated = layers[0], {}
        for key, value in fields.items():
            if _owner(layers, key) is not top:
                continue
            # A use with another curve takes a number of the same name from below, unless it states its own.
            would_follow = any((*each.path, key) in moved for each in layers[1:])
            if top.states(key) or (*top.path, key) in moved or would_follow:
                stated[key] = value
        return stated


def _owner(layers: Sequence[_Layer], key: str) -> _Layer:
    """Return the layer to which a key belongs: the first that states it, or that does not share its curve."""
    for layer, below in pairwise(layers):
        is_same_kind = type(layer.curve) is type(below.curve)
        is_shared = is_same_kind or (below.curve is not None and key in Curve.parameters())
        if layer.states(key) or not (is_shared or key in ("consider", "scores")):
            return layer
    return layers[-1]


def _is_redundant(curve: Curve | None, key: str) -> bool:
    """Return whether it is a constant's scale or offset, which can do nothing that its value cannot."""
    if curve is None or key not in Curve.parameters():
        return False
    return is_built_in(type(curve)) and not curve.needs_input and (curve.scale, curve.offset) == (1, 0)


def _curve_with(curve: Curve, fields: Mapping[str, Any]) -> Curve:
    if type(curve) is Keyframes:
        heights = tuple(point[1] for point in fields["points"])
        if any(isinstance(each, str) for each in heights):
            numbers = {key: each for key, each in fields.items() if key != "points"}
            return _TunedKeyframes(curve.points, heights, **numbers)
    return dataclasses.replace(curve, **fields)
