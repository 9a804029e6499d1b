"""Unfold chains, which may hold other chains, into the plain steps that an agent takes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from volition.faults import Faults, unknown
from volition.world.definition.offers import Chain, ChainStep, Item

MOST_STEPS = 256
_DEEPEST = 16


class Leg(NamedTuple):
    """One use of one kind of item."""

    item: str
    takes: float
    gives: Mapping[str, float]


def added(amounts: Iterable[Mapping[str, float]]) -> dict[str, float]:
    total: dict[str, float] = {}
    for each in amounts:
        total |= {need: total.get(need, 0.0) + amount for need, amount in each.items()}
    return total


def unfold(faults: Faults, chains: Mapping[str, Chain], items: Mapping[str, Item]) -> dict[str, list[Leg]]:
    """Each chain's legs. A faulty step is reported and left out."""
    done: dict[str, list[Leg]] = {}

    def legs_of(name: str, within: tuple[str, ...]) -> list[Leg]:
        if name in done:
            return done[name]
        legs: list[Leg] = []
        within = (*within, name)
        for i, step in enumerate(chains[name].steps):
            assert isinstance(step, ChainStep)
            path = ("chains", name, "steps", i)
            if step.use in items:
                legs.append(
                    Leg(step.use, items[step.use].takes if step.takes is None else step.takes, step.gives)
                )
            elif step.use not in chains:
                faults.add(path, unknown("item or chain", step.use, [*items, *chains]))
            elif step.use in within:
                cycle = " -> ".join([*within[within.index(step.use) :], step.use])
                faults.add(
                    path, f"this makes a cycle, which would never end: {cycle}. Remove one of its steps."
                )
            elif step.takes is not None:
                faults.add(
                    (*path, "takes"), f"{step.use!r} is a chain, and its own steps say how long it takes."
                )
            elif len(within) >= _DEEPEST:
                faults.add(path, f"chains may nest at most {_DEEPEST} deep.")
            else:
                legs += _ending_with(legs_of(step.use, within), step.gives)
        if len(legs) > MOST_STEPS:
            faults.add(("chains", name), f"it comes to {len(legs)} steps, and the limit is {MOST_STEPS}.")
            legs = []
        done[name] = _ending_with(legs, chains[name].gives)
        return done[name]

    return {name: legs_of(name, ()) for name in chains}


def _ending_with(legs: list[Leg], gives: Mapping[str, float]) -> list[Leg]:
    return [*legs[:-1], legs[-1]._replace(gives=added([legs[-1].gives, gives]))] if legs else []
