"""Describe the public Python names and their signatures, and say whether a signature is compatible."""

import ast
import dataclasses
import inspect
import io
from inspect import Parameter

from compatibility import samples

import volition
import volition.check
import volition.trees
import volition.tune

MODULES = (volition, volition.curves, volition.check, volition.tune, volition.trees)
PROTOCOLS = (
    *("__call__", "__enter__", "__exit__", "__iter__", "__next__", "__len__", "__contains__"),
    *("__getitem__", "__setitem__", "__delitem__"),
)
POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def describe():
    """Return each public name with its signature, such as "(x, y=1)", or with "" if it has none."""
    samples.brain()  # It uses every curve. A curve's class gets its own signature only when it is first used.
    instances = {type(each): each for each in _instances()}
    found = {}
    for module in MODULES:
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            found[path] = _signature(value) if inspect.isfunction(value) else ""
            if inspect.isclass(value):
                found |= _describe_class(path, value, instances.get(value))
    return dict(sorted(found.items()))


def accepts_old_calls(old_text, new_text):
    """Return whether every call of the old signature means the same to the new one."""
    old, new = _parameters(old_text), _parameters(new_text)
    new_positions = [name for name, each in new.items() if each.kind in POSITIONAL]
    for position, (name, before) in enumerate(old.items()):
        if before.kind in VARIADIC:
            if before.kind not in [each.kind for each in new.values()]:
                return False
            if before.kind is Parameter.VAR_POSITIONAL and len(new_positions) != position:
                return False
            continue
        after = new.get(name)
        if after is None or after.kind not in (before.kind, Parameter.POSITIONAL_OR_KEYWORD):
            return False
        if before.kind in POSITIONAL and new_positions.index(name) != position:
            return False
        if before.default is not Parameter.empty and before.default != after.default:
            return False
    added = [each for name, each in new.items() if name not in old]
    return all(each.default is not Parameter.empty or each.kind in VARIADIC for each in added)


def _parameters(text):
    return inspect.signature(eval(f"lambda {text[1:-1]}: None")).parameters


def _instances():
    """Return an object of each class that sets public attributes as it is made."""
    scenario, mind = samples.scenario(), volition.Brain().mind()
    market = volition.Market(scenario)
    return [
        mind,
        market,
        *market.items.values(),
        volition.World(scenario),
        volition.Needs(scenario),
        volition.Crowd(mind.brain, 1),
        volition.Actor(mind, {}),
        volition.Scheduler(),
        volition.Reloader("guard"),
        volition.Recorder(io.StringIO()),
        volition.replay([], mind.brain),
        volition.DefinitionError([]),
        volition.FileError([]),
    ]


def _describe_class(path, cls, instance):
    found = {f"{path} is a {base.__name__}": "" for base in cls.__mro__[1:] if _is_public_base(base)}
    if constructor := _constructor(cls):
        found[f"{path}()"] = constructor
    if issubclass(cls, tuple):  # Programs unpack it, so not even a field at the end may be added.
        found[f"{path} unpacks as {', '.join(cls._fields)}"] = ""

    own_classes = [base for base in cls.__mro__ if base.__module__.partition(".")[0] == "volition"]
    names = {name for base in own_classes for name in vars(base)} | set(getattr(instance, "__dict__", ()))
    if dataclasses.is_dataclass(cls):
        found[f"{path} is a dataclass"] = ""
        names |= {field.name for field in dataclasses.fields(cls)}
    for name in names:
        if name.startswith("_") and name not in PROTOCOLS:
            continue
        member = getattr(cls, name, None)
        found[f"{path}.{name}"] = _signature(member) if inspect.isroutine(member) and callable(member) else ""
        if isinstance(member, property):
            is_assignable = member.fset is not None
        else:
            is_assignable = (
                instance is not None and not callable(member) and not dataclasses.is_dataclass(cls)
            )
        if is_assignable:
            found[f"{path}.{name} can be assigned"] = ""
    return found


def _is_public_base(base):
    package = base.__module__.partition(".")[0]
    if package == "volition":
        return any(base.__name__ in module.__all__ for module in MODULES)
    return package in ("builtins", "collections", "py_trees") and base is not object


def _constructor(cls):
    """Return the signature of a class, or None if a program cannot call it with public arguments alone."""
    try:
        parameters = inspect.signature(cls).parameters.values()
    except ValueError:  # It inherits a built-in constructor.
        return None
    if any(each.name.startswith("_") and each.default is Parameter.empty for each in parameters):
        return None
    return _signature(cls)


def _signature(function):
    """Return a signature without annotations, `self` and private arguments."""
    parameters = [
        each.replace(annotation=Parameter.empty, default=_literal(each.default))
        for each in inspect.signature(function).parameters.values()
        if each.name != "self" and not each.name.startswith("_")
    ]
    return str(inspect.Signature(parameters))


def _literal(default):
    """Return a default that is a literal as it is, and any other as its class's name or as `...`."""
    if default is Parameter.empty:
        return default
    try:
        return ast.literal_eval(repr(default))
    except (SyntaxError, ValueError):
        return f"a {type(default).__name__}" if _is_public_base(type(default)) else ...
