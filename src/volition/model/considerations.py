"""What an action's score is made of: inputs through curves, groups, pieces and plain functions."""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Any, Generic, NamedTuple, TypeAlias

from volition.errors import DefinitionError, Fault, KeyPath, UsageError
from volition.faults import Faults, set_fields
from volition.formulas.builtin_curves import Linear
from volition.formulas.combiners import COMBINERS, combine
from volition.formulas.curve import Curve, apply_curve, given_param
from volition.formulas.graph import Graph, Node
from volition.formulas.ops import Ops, T, normalise, pick
from volition.pickling import PickledByName, reduced


@dataclass(frozen=True, slots=True)
class Consider(PickledByName):
    """An input through a curve.

    `range` replaces the input's own, and `invert` makes low values count as high. A constant
    needs no input, and neither does a piece, which takes its parent's x.
    """

    input: str | None = None
    curve: Curve = field(default_factory=Linear)
    _: KW_ONLY
    invert: bool = False
    range: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        faults = Faults()
        if isinstance(self.input, Curve):
            faults.add("input", "the input's name comes first. Without one, write Consider(curve=...).")
        elif self.input is not None:
            faults.text("input", self.input)
        if not isinstance(self.curve, Curve):
            faults.add("curve", f"must be a curve such as curves.Logistic(), not {self.curve!r}.")
        elif isinstance(self.curve, Piecewise) and not self.curve.complete:
            faults.add("pieces", "needs a last piece without 'until', to cover the rest of the range.")
        set_fields(self, invert=faults.flag("invert", self.invert))
        if self.range is not None:
            set_fields(self, range=faults.range("range", self.range))
        faults.raise_any()


@dataclass(frozen=True, slots=True, init=False)
class Group(PickledByName):
    """Several considerations combined into one."""

    consider: tuple[Consideration, ...]
    combine: str

    def __init__(self, *consider: ConsiderationLike, combine: str = "product") -> None:
        faults = Faults()
        set_fields(
            self,
            consider=considerations(faults, consider),
            combine=faults.keyword("combine", combine, COMBINERS),
        )
        faults.raise_any()


@dataclass(frozen=True, slots=True)
class Function(PickledByName):
    """A plain function serving as a consideration. With two arguments, it also gets the target."""

    function: Callable[..., Any]
    name: str = field(init=False, compare=False)
    takes_target: bool = field(init=False, compare=False)

    def __post_init__(self) -> None:
        try:
            arguments = list(inspect.signature(self.function).parameters.values())
        except (TypeError, ValueError):
            arguments = []
        required = [
            each
            for each in arguments
            if each.default is each.empty and each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)
        ]
        name = getattr(self.function, "__name__", type(self.function).__name__)
        set_fields(self, name=name, takes_target=len(required) > 1)
        if not accepts(self.function, 2 if self.takes_target else 1):
            raise DefinitionError(
                [Fault((), f"the function {name!r} must take the context, or it and the target.")]
            )

    def __hash__(self) -> int:
        return hash(self.name)  # The callable itself need not be hashable.


def accepts(function: Callable[..., Any], count: int) -> bool:
    """Return whether a function can be called with so many arguments, as far as can be told."""
    try:
        inspect.signature(function).bind(*[None] * count)
    except TypeError:
        return False
    except ValueError:
        pass
    return True


Consideration: TypeAlias = Consider | Group | Function
ConsiderationLike: TypeAlias = Consideration | Curve | Callable[..., Any]


class Piece(NamedTuple):
    """The consideration that holds where x is below `until`."""

    consideration: Consideration
    until: float | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced("Piece", *self)


class Piecewise(Curve):
    """Different considerations over different stretches of x.

    Build it a piece at a time: `Piecewise().then(Constant(0), until=0.6).then(Linear())`.
    """

    pieces: Sequence[Piece] = ()

    def __post_init__(self) -> None:
        faults = Faults()
        pieces: list[Piece] = []
        for i, given in enumerate(self.pieces):
            part, until = given if isinstance(given, tuple) and len(given) == 2 else (given, None)
            if until is not None:
                until = faults.number(("pieces", i, "until"), until)
            if pieces and pieces[-1].until is None:
                faults.add(("pieces", i - 1), "only the last piece may be without 'until'.")
            elif pieces and until is not None and until <= (before := pieces[-1].until or 0.0):
                message = f"the cut {until:g} comes after {before:g}. Each cut must be above the last."
                faults.add(("pieces", i, "until"), message)
            pieces.append(Piece(consideration(faults, ("pieces", i), part), until))
        faults.raise_any()
        set_fields(self, pieces=tuple(pieces))
        super().__post_init__()

    def then(self, piece: ConsiderationLike, *, until: float | None = None) -> Piecewise:
        """This curve with one more piece. The last piece has no `until`."""
        return dataclasses.replace(self, pieces=(*self.pieces, (piece, until)))  # type: ignore[arg-type]

    @property
    def complete(self) -> bool:
        return bool(self.pieces) and self.pieces[-1].until is None

    def formula(self, ops: Ops[T], x: T, values: Sequence[T]) -> T:
        return pick(ops, x, [piece.until for piece in self.pieces if piece.until is not None], values)

    def __call__(self, x: float, params: Mapping[str, float] | None = None, **parts: object) -> float:
        """Return the curve's value at `x`. Its pieces may read nothing but `x` and `params`."""
        if not parts:
            Consider(curve=self)  # It checks that there is a last piece.
            parts = {"values": [_score_of_x(piece.consideration, x, params) for piece in self.pieces]}
        return super().__call__(x, params, **parts)


def _score_of_x(part: Consideration, x: float, params: Mapping[str, float] | None) -> float:
    graph = Graph()  # It folds constants as IEEE 754 does, where a user's formula might raise on floats.

    def refuse(*_: object) -> Node:
        raise UsageError("a piece of this curve reads more than x. Use brain.score to evaluate it.")

    def param(name: str) -> Node:
        return graph.constant(given_param(params, name))

    sources = Sources(x=refuse, value=refuse, param=param, call=refuse)
    return float(score(graph, part, sources, partial(normalise, graph, graph.constant(x), 0.0, 1.0)).value)


def consideration(faults: Faults, path: KeyPath, given: object) -> Consideration:
    """Return `given` as a consideration. A bare curve reads no input, and a callable is a `Function`."""
    if isinstance(given, (Consider, Group, Function)):
        return given
    if isinstance(given, Curve):
        return Consider(curve=given)
    if callable(given) and not isinstance(given, type):
        return Function(given)
    hint = f" Write Consider({given!r})." if isinstance(given, str) else ""
    if isinstance(given, list):
        hint = " Unpack the list, as in Action(*considerations)."
    faults.add(path, f"must be a Consider, a Group or a function, not {given!r}.{hint}")
    return Group()


def considerations(faults: Faults, given: Iterable[object]) -> tuple[Consideration, ...]:
    return tuple(consideration(faults, ("consider", i), each) for i, each in enumerate(given))


def children(part: Consideration) -> tuple[str, Sequence[Consideration]]:
    """Return the considerations directly inside `part`, and the file key that lists them."""
    if isinstance(part, Group):
        return "consider", part.consider
    if isinstance(part, Consider) and isinstance(part.curve, Piecewise):
        return "pieces", [piece.consideration for piece in part.curve.pieces]
    return "", ()


@dataclass(frozen=True)
class Sources(Generic[T]):
    """Where `score` gets its numbers."""

    x: Callable[[str, bool], T]
    """An input's place in its own range, from 0 to 1, as `normalise` gives it with or without `inverted`."""
    value: Callable[[str], T]
    """An input in game units."""
    param: Callable[[str], T]
    call: Callable[[Function], T]
    """A function's result, from 0 to 1."""


def score(
    ops: Ops[T], part: Consideration, sources: Sources[T], parent_x: Callable[[bool], T] | None = None
) -> T:
    """Compute a consideration with any operations.

    `parent_x` gives the x of the piecewise curve around it, or with True the inverse of that x.
    """
    if isinstance(part, Function):
        return sources.call(part)
    if isinstance(part, Group):
        return combine(ops, part.combine, [score(ops, each, sources, parent_x) for each in part.consider])

    def x(inverted: bool) -> T:
        inverted = inverted != part.invert
        if part.input is None:
            return ops.constant(float(inverted)) if parent_x is None else parent_x(inverted)
        if part.range is None:
            return sources.x(part.input, inverted)
        return normalise(ops, sources.value(part.input), *part.range, inverted)

    if pieces := children(part)[1]:
        values = [score(ops, piece, sources, x) for piece in pieces]
        return apply_curve(part.curve, ops, x(False), sources.param, values=values)
    return apply_curve(part.curve, ops, x(False), sources.param)
