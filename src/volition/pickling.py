"""Keep pickles loading when modules move.

By default a pickle names the module of each class in it, and only the public modules keep their names. So
Volition's classes are pickled as a call of `volition._restore` with the class's name and fields. Release
0.1.0 named private modules instead, and `MovedModules` lets `pickle` import those that are gone.
"""

from __future__ import annotations

import dataclasses
import functools
import inspect
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, SupportsIndex, TypeVar

C = TypeVar("C", bound=type)

MOVED_MODULES = frozenset(
    f"volition.{name}"
    for name in (
        "decide.brain",
        "decide.identity",
        "decide.mind",
        "decide.state",
        "formulas.shapes",
        "world.adverts",
        "world.chains",
        "world.map",
        "world.offers",
        "world.parts",
        "world.scenario",
    )
)
"""The modules that a pickle of release 0.1.0 may name, and that no longer exist."""

PRIVATE_CLASSES = {
    "Advert": "world.definition.adverts.Advert",
    "Factor": "world.definition.adverts.Factor",
    "Function": "model.considerations.Function",
    "InheritedEnd": "model.inputs.InheritedEnd",
    "Leg": "world.definition.chains.Leg",
    "MindState": "decide.mind_state.MindState",
    "Minus": "world.definition.adverts.Minus",
    "Piece": "model.considerations.Piece",
    "Reserved": "model.table.Reserved",
    "SavedMemory": "decide.memory.saved_memory",
    "State": "decide.mind_state.MindState",
    "Table": "model.table.Table",
    "TargetKey": "decide.target_identity.TargetKey",
    "Times": "world.definition.adverts.Times",
}
"""Where each class is that pickles name and no public module exports. A name never leaves this table."""


def class_named(name: str) -> Any:
    """Return the class that pickles call `name`. Raise `AttributeError` if there is none."""
    if name in PRIVATE_CLASSES:
        module, _, attribute = PRIVATE_CLASSES[name].rpartition(".")
        return getattr(import_module(f"volition.{module}"), attribute)
    curves = import_module("volition.curves")
    return getattr(curves if name in curves.__all__ else import_module("volition"), name)


def restore(name: str, *args: Any) -> Any:
    """Build an object from its class's name, its positional arguments and, last, its keyword arguments."""
    *positional, keywords = args
    return class_named(name)(*positional, **keywords)


# Pickles name this function, so it goes by its name in the public module.
restore.__module__, restore.__qualname__ = "volition", "_restore"


def reduced(name: str, /, *args: Any, **keywords: Any) -> tuple[Any, ...]:
    """Return what `__reduce__` gives for an object that `class_named(name)(*args, **keywords)` builds."""
    return restore, (name, *args, keywords)


class PickledByName:
    """A base for dataclasses that are pickled as their class's name and their constructor's arguments.

    A field that a later release adds thus gets its default. Users' subclasses, and private ones, are
    pickled in the usual way.
    """

    __slots__ = ()

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        cls: Any = type(self)
        if not cls.__module__.startswith("volition.") or cls.__name__.startswith("_"):
            return super().__reduce_ex__(protocol)
        keywords = {name: getattr(self, name) for name in field_names(cls)}
        starred = _starred_argument(cls)
        return reduced(cls.__name__, *(keywords.pop(starred) if starred else ()), **keywords)


def field_names(cls: Any) -> list[str]:
    """Return the fields of a dataclass that its constructor takes."""
    return [field.name for field in dataclasses.fields(cls) if field.init]


def added_field(default: Any, *, hashed: bool = True) -> Any:
    """Declare a field that release 0.1.0 lacks. It follows all older ones, in a class `has_added_fields`."""
    return dataclasses.field(default=default, hash=hashed, metadata={"added": True})


def has_added_fields(cls: C) -> C:
    """Keep a dataclass compatible with what release 0.1.0 stored.

    A pickle from then gives each `added_field` its default. The repr leaves such a field out while it has
    its default, as a tuner's checkpoint holds a digest of the repr.
    """

    def is_shown(self: object, field: dataclasses.Field[Any]) -> bool:
        return field.repr and not ("added" in field.metadata and getattr(self, field.name) == field.default)

    def shown(self: Any) -> str:
        names = [field.name for field in dataclasses.fields(self) if is_shown(self, field)]
        return f"{type(self).__qualname__}({', '.join(f'{n}={getattr(self, n)!r}' for n in names)})"

    def set_state(self: Any, state: list[Any] | dict[str, Any]) -> None:
        fields = dataclasses.fields(self)
        defaults = {field.name: field.default for field in fields if "added" in field.metadata}
        if isinstance(state, list):
            names = [field.name for field in fields]
            old_names = [name for name in names if name not in defaults]
            state = dict(zip(names if len(state) == len(names) else old_names, state, strict=True))
        for name, value in (defaults | state).items():
            object.__setattr__(self, name, value)

    setattr(cls, "__repr__", shown)  # noqa: B010 - Type checkers refuse to assign a method.
    if not any(
        field.name.startswith("_") for field in dataclasses.fields(cls)
    ):  # Else it builds itself anew.
        setattr(cls, "__setstate__", set_state)  # noqa: B010
    return cls


@functools.cache
def _starred_argument(cls: Any) -> str | None:
    arguments = inspect.signature(cls.__init__).parameters.values()
    return next((each.name for each in arguments if each.kind is each.VAR_POSITIONAL), None)


class MovedModules:
    """An import hook that stands in for each of `MOVED_MODULES`, and finds its classes by their names."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED_MODULES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _MovedModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """There is no code to run."""


class _MovedModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if not name[:1].isupper():
            raise AttributeError(name)
        return class_named(name)
