"""Walk and edit considerations, which nest through groups and pieces."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator, Sequence

from volition.errors import KeyPath, UsageError
from volition.model.considerations import Consider, Consideration, Function, Group, Piece, Piecewise, children


def walk(part: Consideration, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Consideration]]:
    """Yield `part` and everything inside it, each with its path, parents first."""
    stack = [(path, part)]
    while stack:
        path, part = stack.pop()
        yield path, part
        key, inside = children(part)
        stack += [((*path, key, i), each) for i, each in enumerate(inside)][::-1]


def reads(parts: Iterable[Consideration]) -> tuple[str | Function, ...]:
    """Return the inputs and functions that the considerations name, each once, in order."""
    found = (
        each if isinstance(each, Function) else each.input
        for part in parts
        for _, each in walk(part)
        if not isinstance(each, Group)
    )
    return tuple(dict.fromkeys(each for each in found if each is not None))


def replaced(parent: Consideration, path: Sequence[int], new: Consideration) -> Consideration:
    """Return `parent` with the consideration at `path`, a list of positions, swapped for `new`."""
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
