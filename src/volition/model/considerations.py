"""What an action's score is made of: inputs through curves, groups, pieces and plain functions."""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple, TypeAlias

from volition.errors import DefinitionError, Fault, KeyPath, UsageError
from volition.faults import Faults, settle
from volition.formulas.builtin_curves import Linear
from volition.formulas.combiners import COMBINERS
from volition.formulas.curve import Curve
from volition.formulas.ops import Ops, T, pick

MAX_DEPTH = 16
"""How deep groups and pieces may nest."""


@dataclass(frozen=True, slots=True)
class Consider:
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
        settle(self, invert=faults.flag("invert", self.invert))
        if self.range is not None:
            settle(self, range=faults.range("range", self.range))
        faults.raise_any()


@dataclass(frozen=True, slots=True, init=False)
class Group:
    """Several considerations combined into one."""

    consider: tuple[Consideration, ...]
    combine: str

    def __init__(self, *consider: ConsiderationLike, combine: str = "product") -> None:
        faults = Faults()
        settle(
            self,
            consider=considerations(faults, consider),
            combine=faults.keyword("combine", combine, COMBINERS),
        )
        faults.raise_any()


@dataclass(frozen=True, slots=True)
class Function:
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
        settle(self, name=name, takes_target=len(required) > 1)
        if not accepts(self.function, 1 + self.takes_target):
            raise DefinitionError(
                [Fault((), f"the function {name!r} must take the context, or it and the target.")]
            )

    def __hash__(self) -> int:
        return hash(self.name)  # The callable itself need not be hashable.


def accepts(function: Callable[..., Any], count: int) -> bool:
    """Whether a function can be called with so many arguments, as far as can be told."""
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


class Piecewise(Curve):
    """Different considerations over different stretches of x.

    Build it a piece at a time: `Piecewise().then(Constant(0), until=0.6).then(Linear())`.
    """

    pieces: Sequence[Piece] = ()

    def _check(self, faults: Faults) -> None:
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
        settle(self, pieces=tuple(pieces))

    def then(self, piece: ConsiderationLike, *, until: float | None = None) -> Piecewise:
        """This curve with one more piece. The last piece has no `until`."""
        return dataclasses.replace(self, pieces=(*self.pieces, (piece, until)))  # type: ignore[arg-type]

    @property
    def complete(self) -> bool:
        return bool(self.pieces) and self.pieces[-1].until is None

    def formula(self, ops: Ops[T], x: T, values: Sequence[T]) -> T:
        return pick(ops, x, [piece.until for piece in self.pieces if piece.until is not None], values)

    def _apply(self, ops: Ops[T], x: T, param: Callable[[str], T], **parts: object) -> T:
        if not parts:  # Called as a bare curve, so the pieces have nothing but x to go on.
            Consider(curve=self)  # It checks that there is a last piece.
            parts = {"values": [_of_x(ops, piece.consideration, x, param) for piece in self.pieces]}
        return super()._apply(ops, x, param, **parts)


def _of_x(ops: Ops[T], part: Consideration, x: T, param: Callable[[str], T]) -> T:
    from volition.model.scoring import Sources, score

    def refuse(_: object) -> T:
        raise UsageError("a piece of this curve reads more than x. Use brain.score to evaluate it.")

    return score(ops, part, Sources(x=refuse, value=refuse, param=param, call=refuse), x)


def consideration(faults: Faults, path: KeyPath, given: object) -> Consideration:
    """`given` as a consideration. A bare curve reads no input, and a callable is a `Function`."""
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
    """The considerations directly inside `part`, and the file key that lists them."""
    if isinstance(part, Group):
        return "consider", part.consider
    if isinstance(part, Consider) and isinstance(part.curve, Piecewise):
        return "pieces", [piece.consideration for piece in part.curve.pieces]
    return "", ()


def walk(part: Consideration, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Consideration]]:
    """`part` and everything inside it, each with its path, parents first."""
    stack = [(path, part)]
    while stack:
        path, part = stack.pop()
        yield path, part
        key, inside = children(part)
        stack += [((*path, key, i), each) for i, each in enumerate(inside)][::-1]


def reads(parts: Iterable[Consideration]) -> tuple[str | Function, ...]:
    """The inputs and functions that the considerations name, each once, in order."""
    found = (
        each if isinstance(each, Function) else each.input
        for part in parts
        for _, each in walk(part)
        if not isinstance(each, Group)
    )
    return tuple(dict.fromkeys(each for each in found if each is not None))


def replaced(parent: Consideration, path: Sequence[int], new: Consideration) -> Consideration:
    """`parent` with the consideration at `path`, a list of positions, swapped for `new`."""
    if not path:
        return new
    inside = list(children(parent)[1])
    if not -len(inside) <= path[0] < len(inside):
        raise UsageError(f"there is no consideration at position {path[0]}: there are {len(inside)}.")
    inside[path[0]] = replaced(inside[path[0]], path[1:], new)
    if isinstance(parent, Group):
        return Group(*inside, combine=parent.combine)
    assert isinstance(parent, Consider) and isinstance(parent.curve, Piecewise)
    pieces = [Piece(part, old.until) for part, old in zip(inside, parent.curve.pieces, strict=True)]
    return dataclasses.replace(parent, curve=dataclasses.replace(parent.curve, pieces=pieces))
