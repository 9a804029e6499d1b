"""Walk and edit considerations, which nest through groups and pieces."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator, Sequence

from volition.errors import KeyPath, UsageError
from volition.model.considerations import (
    Consider,
    Consideration,
    Function,
    Group,
    Piece,
    Piecewise,
    children,
    pieces_of,
)


def walk(part: Consideration, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Consideration]]:
    """Yield `part` and everything inside it, each with its path, parents first."""
    stack = [(path, part)]
    while stack:
        path, part = stack.pop()
        yield path, part
        for key, inside in branches(part)[::-1]:
            stack += [((*path, key, i), each) for i, each in enumerate(inside)][::-1]


def branches(part: Consideration) -> list[tuple[str, Sequence[Consideration]]]:
    """Return each list of considerations directly inside `part`, with its file key. A group may have two."""
    members = part.consider if isinstance(part, Group) else ()
    return [(key, inside) for key, inside in (("consider", members), ("pieces", pieces_of(part))) if inside]


def with_branch(part: Consideration, key: str, inside: Sequence[Consideration]) -> Consideration:
    """Return `part` with other considerations in one of its `branches`."""
    if isinstance(part, Group) and key == "consider":
        return part.replace(consider=inside)
    assert isinstance(part, (Consider, Group)) and isinstance(part.curve, Piecewise)
    pieces = [Piece(each, old.until) for each, old in zip(inside, part.curve.pieces, strict=True)]
    curve = dataclasses.replace(part.curve, pieces=pieces)
    return part.replace(curve=curve) if isinstance(part, Group) else dataclasses.replace(part, curve=curve)


def reads(parts: Iterable[Consideration]) -> tuple[str | Function, ...]:
    """Return the inputs and functions that the considerations name, each once, in order.

    What a `Use` stands for is not looked into, so pass those of `resolved_actions`.
    """
    found = (
        each if isinstance(each, Function) else each.input
        for part in parts
        for _, each in walk(part)
        if isinstance(each, (Consider, Function))
    )
    return tuple(dict.fromkeys(each for each in found if each is not None))


def replaced(parent: Consideration, path: Sequence[int], new: Consideration) -> Consideration:
    """Return `parent` with the consideration at `path`, a list of positions, swapped for `new`."""
    if not path:
        return new
    key, old = children(parent)
    inside = list(old)
    if not -len(inside) <= path[0] < len(inside):
        raise UsageError(f"there is no consideration at position {path[0]}: there are {len(inside)}.")
    inside[path[0]] = replaced(inside[path[0]], path[1:], new)
    return with_branch(parent, key, inside)
