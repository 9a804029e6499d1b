"""What every curve shares: declared numbers, `scale` and `offset`, and the final clamp.

The curves themselves are in `builtin_curves`.
"""

from __future__ import annotations

import dataclasses
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar, Self, dataclass_transform

from volition.errors import DefinitionError, Fault, UsageError
from volition.faults import Faults, set_fields
from volition.formulas.graph import Graph
from volition.formulas.ops import REAL, Ops, T
from volition.formulas.parameters import Number, Parameter, parameter
from volition.pickling import PickledByName

_NUMBERS = "It takes the curve's numbers as arguments."


@dataclass_transform(frozen_default=True)
class _Declared:
    """Makes each subclass a frozen dataclass when it is first used, unless its author already has."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        cls._prepare()
        return super().__new__(cls)

    @classmethod
    def _prepare(cls) -> None:
        if "_declared" in cls.__dict__:
            return
        for base in reversed(cls.__mro__):
            if issubclass(base, _Declared) and "__dataclass_fields__" not in base.__dict__:
                dataclasses.dataclass(frozen=True, repr=False)(base)
        declared = {}
        for field in dataclasses.fields(cls):  # type: ignore[arg-type]
            if Parameter in field.metadata:
                declared[field.name] = field.metadata[Parameter]
            elif field.type in (float, Number, "float", "Number", "float | str"):
                given = field.default is not dataclasses.MISSING
                declared[field.name] = Parameter(float(field.default) if given else None)  # type: ignore[arg-type]
        cls._declared = declared  # type: ignore[attr-defined]


class Curve(_Declared, PickledByName):
    """Turns 0..1 into 0..1, as `clamp(scale * formula(x) + offset)`.

    To add a curve, subclass this, declare its numbers, and write `formula` over `ops` without
    branches. The numbers arrive as arguments, because a param may stand for any of them:

        class Ramp(Curve):
            start: Number = parameter(0.2, tune=(0, 1), help="Where it starts to rise.")

            def formula(self, ops, x, start):
                return ops.max(x - start, 0.0)
    """

    _: dataclasses.KW_ONLY
    scale: Number = parameter(1, tune=(-2, 2), help="Multiplies the curve. Negative turns it upside down.")
    offset: Number = parameter(0, tune=(-1, 1), help="Is added after `scale`.")

    name: ClassVar[str]
    """What files call it. The default is the class's name in snake case."""

    needs_input: ClassVar[bool] = True

    def __init_subclass__(cls) -> None:
        bare = [key for key, each in vars(cls).items() if isinstance(each, dataclasses.Field)]
        if bare := [key for key in bare if key not in inspect.get_annotations(cls)]:
            raise DefinitionError(
                [Fault((cls.__name__, bare[0]), f"annotate it: '{bare[0]}: Number = parameter(...)'.")]
            )
        if "__init__" in vars(cls):
            raise DefinitionError(
                [Fault((cls.__name__,), "a curve has no __init__. Declare its numbers with parameter().")]
            )
        if "name" not in cls.__dict__:
            cls.name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).lower()

    def __post_init__(self) -> None:
        faults = Faults()
        for key, declared in self.parameters().items():
            set_fields(self, **{key: declared.check(faults, key, getattr(self, key))})
        self._check(faults)
        faults.raise_any()

    def _check(self, faults: Faults) -> None:
        """Check what is not a declared number. A user's formula is tried, so that it fails early."""
        if is_built_in(type(self)):
            return
        graph = Graph()
        try:
            apply_curve(self, graph, graph.leaf("x", (0.0, 1.0)), lambda key: graph.leaf(("param", key)))
        except (TypeError, ValueError, AttributeError, NotImplementedError) as error:
            own = "".join(f", {key}" for key in self.parameters() if key not in ("scale", "offset"))
            message = f"{type(self).__name__}.formula(self, ops, x{own}) failed: {error}. {_NUMBERS}"
            raise DefinitionError([Fault((), message)]) from error

    @classmethod
    def parameters(cls) -> Mapping[str, Parameter]:
        """Return the declarations of this curve's numbers, `scale` and `offset` among them."""
        cls._prepare()
        declared: Mapping[str, Parameter] = cls.__dict__["_declared"]
        return declared

    def formula(self, ops: Ops[T], x: T, /, *args: Any, **numbers: Any) -> T:
        """f(x), before `scale`, `offset` and the clamp."""
        raise NotImplementedError("a curve needs a formula")

    def __call__(self, x: float, params: Mapping[str, float] | None = None, **parts: object) -> float:
        """The curve's value at `x`, which is first limited to 0..1."""
        x = REAL.clamp(float(x))
        if is_built_in(type(self)):
            return apply_curve(self, REAL, x, partial(given_param, params), **parts)
        # Python's own `/` and `**` raise or go complex, where folding constants follows IEEE 754.
        graph = Graph()
        found = apply_curve(
            self, graph, graph.constant(x), lambda name: graph.constant(given_param(params, name))
        )
        return float(found.value)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in changed_fields(self).items())})"


class InternalCurve(Curve):
    """A curve that Volition makes for its own use, and that is not `clamp(scale * formula + offset)`."""

    def undeclared_numbers(self) -> Sequence[Number]:
        """Return the numbers that it has besides its `parameters`. A param may stand for any."""
        return ()

    def apply(self, ops: Ops[T], x: T, param: Callable[[str], T]) -> T:
        raise NotImplementedError


def apply_curve(curve: Curve, ops: Ops[T], x: T, param: Callable[[str], T], **parts: object) -> T:
    """Compute the whole curve with any operations. `param` gives a param's value by name.

    `parts` are further arguments of its formula.
    """
    if isinstance(curve, InternalCurve) and not parts:
        return curve.apply(ops, x, param)
    numbers = {}
    for key in curve.parameters():
        number = getattr(curve, key)
        numbers[key] = param(number) if isinstance(number, str) else ops.constant(number)
    scale, offset = numbers.pop("scale"), numbers.pop("offset")
    return ops.clamp(scale * curve.formula(ops, x, **numbers, **parts) + offset)


def given_param(params: Mapping[str, float] | None, name: str) -> float:
    """Return a param from those that a curve was called with, or raise `UsageError`."""
    if params is None or name not in params:
        raise UsageError(f"this curve uses the param {name!r}. Pass params={{{name!r}: ...}}.")
    return params[name]


def changed_fields(curve: Curve) -> dict[str, Any]:
    """Return the fields that differ from their defaults, with `scale` and `offset` last."""
    fields = sorted(dataclasses.fields(curve), key=lambda field: field.name in ("scale", "offset"))
    return {f.name: getattr(curve, f.name) for f in fields if getattr(curve, f.name) != f.default}


def is_built_in(kind: type[Curve]) -> bool:
    """Return whether a class of curve is Volition's own, rather than a user's."""
    return kind.__module__.startswith("volition.")


def curve_summary(kind: type[Curve]) -> str:
    """Return the first line of a curve's docstring."""
    return inspect.cleandoc(kind.__doc__ or "").partition("\n")[0]
