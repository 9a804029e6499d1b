"""What an action's score is made of: inputs through curves, groups, pieces and plain functions."""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from functools import partial
from typing import Any, Generic, NamedTuple, TypeAlias

from volition.errors import DefinitionError, Fault, KeyPath, UsageError
from volition.faults import Faults, set_fields
from volition.formulas.builtin_curves import Linear
from volition.formulas.combiners import COMBINERS, combine
from volition.formulas.curve import Curve, apply_curve, given_param
from volition.formulas.graph import Graph, Node
from volition.formulas.ops import Ops, T, normalise, pick
from volition.formulas.parameters import Number, Parameter
from volition.model.table import Table
from volition.pickling import PickledByName, added_field, has_added_fields, reduced

NAME_SCORE = Parameter(0.0, "The score of one name of a one_of input.", tune=(0, 1), at_least=0, at_most=1)


@has_added_fields
@dataclass(frozen=True, slots=True)
class Consider(PickledByName):
    """An input through a curve.

    `range` replaces the input's own, and a param's name may stand for an end of it. `invert` makes low
    values count as high. A constant needs no input, and neither does a piece, which takes its parent's x.
    A `one_of` input has `scores` by name in place of a curve, and a name that is not listed scores 0.
    """

    input: str | None = None
    curve: Curve = field(default_factory=Linear)
    _: KW_ONLY
    invert: bool = False
    range: tuple[Number, Number] | None = None
    scores: Mapping[str, Number] | None = added_field(None)

    def __post_init__(self) -> None:
        faults = Faults()
        if isinstance(self.input, Curve):
            faults.add("input", "the input's name comes first. Without one, write Consider(curve=...).")
        elif self.input is not None:
            faults.text("input", self.input)
        _check_curve(faults, self.curve)
        set_fields(self, invert=faults.flag("invert", self.invert))
        if self.range is not None:
            set_fields(self, range=_checked_range(faults, self.range))
        if self.scores is not None:
            set_fields(self, scores=_checked_scores(faults, self.scores))
            if self.curve != Linear() or self.invert or self.range is not None:
                faults.add("scores", "these are the whole response. Remove 'curve', 'range' and 'invert'.")
        faults.raise_any()


def _check_curve(faults: Faults, curve: object) -> None:
    if not isinstance(curve, Curve):
        faults.add("curve", f"must be a curve such as curves.Logistic(), not {curve!r}.")
    elif isinstance(curve, Piecewise) and not curve.complete:
        faults.add("pieces", "needs a last piece without 'until', to cover the rest of the range.")


def _checked_range(faults: Faults, given: Any) -> tuple[Number, Number]:
    if isinstance(given, (tuple, list)) and len(given) == 2 and any(isinstance(end, str) for end in given):
        low, high = (Parameter(None).check(faults, "range", end) for end in given)
        return low, high
    return faults.range("range", given)


def _checked_scores(faults: Faults, given: object) -> Table[Number]:
    if not isinstance(given, Mapping):
        faults.add("scores", f"must map the input's names to scores, not be {given!r}.")
        return Table()
    names = [faults.text("scores", name.name if isinstance(name, Enum) else name) for name in given]
    pairs = zip(names, given.values(), strict=True)
    return Table((name, NAME_SCORE.check(faults, ("scores", name), value)) for name, value in pairs)


@has_added_fields
@dataclass(frozen=True, slots=True, init=False)
class Group(PickledByName):
    """Several considerations combined into one. With `curve` or `invert`, their combined score is its x."""

    consider: tuple[Consideration, ...]
    combine: str
    curve: Curve | None = added_field(None)
    invert: bool = added_field(False)

    def __init__(
        self,
        *consider: ConsiderationLike,
        combine: str = "product",
        curve: Curve | None = None,
        invert: bool = False,
    ) -> None:
        faults = Faults()
        if curve is not None:
            _check_curve(faults, curve)
        set_fields(
            self,
            consider=considerations(faults, consider),
            combine=faults.keyword("combine", combine, COMBINERS),
            curve=curve,
            invert=faults.flag("invert", invert),
        )
        faults.raise_any()

    def replace(self, **changes: Any) -> Group:
        """Return a copy with some fields changed."""
        fields = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)} | changes
        return Group(*fields.pop("consider"), **fields)


@dataclass(frozen=True, slots=True, init=False)
class Use:
    """Stands for one of the brain's named `considerations`, as in `Use("near", exponent=3)`.

    Keywords replace its fields, or the numbers of its curve. `curve` is a whole curve, or a class of curve,
    which keeps those of the numbers that it has too.
    """

    use: str
    changes: Mapping[str, Any]

    def __init__(self, use: str, **changes: Any) -> None:
        faults = Faults()
        curve = changes.get("curve", Linear)
        if isinstance(curve, Curve):
            fields = {field.name: getattr(curve, field.name) for field in dataclasses.fields(curve)}
            changes = fields | changes | {"curve": type(curve)}
        elif not (isinstance(curve, type) and issubclass(curve, Curve)):
            _check_curve(faults, curve)
        set_fields(self, use=faults.text("use", use), changes=_frozen(dict(sorted(changes.items()))))
        faults.raise_any()

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced("Use", self.use, **self.changes)


def _frozen(value: Any) -> Any:
    if isinstance(value, Mapping):
        return Table((key, _frozen(each)) for key, each in value.items())
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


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


Consideration: TypeAlias = Consider | Group | Function | Use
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
    if isinstance(given, (Consider, Group, Function, Use)):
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
    """Return a group's members or a `Consider`'s pieces, and the file key that lists them."""
    if isinstance(part, Group):
        return "consider", part.consider
    return ("pieces", pieces) if (pieces := pieces_of(part)) else ("", ())


def pieces_of(part: Consideration) -> Sequence[Consideration]:
    """Return the considerations in the curve of a `Consider` or a group, if that is piecewise."""
    if isinstance(part, (Consider, Group)) and isinstance(part.curve, Piecewise):
        return [piece.consideration for piece in part.curve.pieces]
    return ()


def _no_names(name: str) -> Sequence[str]:
    raise UsageError(f"the names of {name!r} are known only to a brain. Use brain.score to evaluate this.")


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
    names: Callable[[str], Sequence[str]] = _no_names
    """The names of a `one_of` input. Its value is a position among them."""


def score(
    ops: Ops[T], part: Consideration, sources: Sources[T], parent_x: Callable[[bool], T] | None = None
) -> T:
    """Compute a consideration with any operations. It holds no `Use`: `resolved_actions` replaces those.

    `parent_x` gives the x of the piecewise curve around it, or with True the inverse of that x.
    """
    if isinstance(part, Use):
        raise UsageError(f"{part.use!r} is known only to a brain. Use brain.score to evaluate this.")
    if isinstance(part, Function):
        return sources.call(part)
    if isinstance(part, Group):
        combined = combine(ops, part.combine, [score(ops, each, sources, parent_x) for each in part.consider])
        if part.curve is None and not part.invert:
            return combined
        return _through_curve(ops, part, sources, partial(normalise, ops, combined, 0.0, 1.0))

    def number(given: Number) -> T:
        return sources.param(given) if isinstance(given, str) else ops.constant(given)

    if part.input is not None and part.scores is not None:
        scores = [number(part.scores.get(name, 0.0)) for name in sources.names(part.input)]
        return pick(ops, sources.value(part.input), [i + 0.5 for i in range(len(scores) - 1)], scores)

    def x(inverted: bool) -> T:
        if part.input is None:
            return ops.constant(float(inverted)) if parent_x is None else parent_x(inverted)
        if part.range is None:
            return sources.x(part.input, inverted)
        low, high = map(number, part.range)
        # Params may empty the range. Dividing by a width of 0 then makes a step at its low end.
        return normalise(ops, sources.value(part.input), low, ops.max(high, low), inverted)

    return _through_curve(ops, part, sources, x)


def _through_curve(
    ops: Ops[T], part: Consider | Group, sources: Sources[T], plain_x: Callable[[bool], T]
) -> T:
    def x(inverted: bool) -> T:
        return plain_x(inverted != part.invert)

    curve = part.curve or Linear()
    if pieces := pieces_of(part):
        values = [score(ops, piece, sources, x) for piece in pieces]
        return apply_curve(curve, ops, x(False), sources.param, values=values)
    return apply_curve(curve, ops, x(False), sources.param)
