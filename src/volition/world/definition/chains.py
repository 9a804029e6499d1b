"""Flatten chains, which may hold other chains, into the item uses that an agent goes through."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from volition import limits
from volition.faults import Faults, unknown
from volition.world.definition.offers import Chain, ChainStep, Item


class Leg(NamedTuple):
    """One use of one kind of item."""

    item: str
    takes: float
    gives: Mapping[str, float]


def sum_amounts(amounts: Iterable[Mapping[str, float]]) -> dict[str, float]:
    """Return the sum of several tables of amounts by need."""
    total: dict[str, float] = {}
    for each in amounts:
        total |= {need: total.get(need, 0.0) + amount for need, amount in each.items()}
    return total


def flatten_chains(
    faults: Faults, chains: Mapping[str, Chain], items: Mapping[str, Item]
) -> dict[str, list[Leg]]:
    """Return each chain's legs. A faulty step is added to `faults` and left out."""
    done: dict[str, list[Leg]] = {}

    def legs_of(name: str, ancestors: tuple[str, ...]) -> list[Leg]:
        if name in done:
            return done[name]
        legs: list[Leg] = []
        ancestors = (*ancestors, name)
        for i, step in enumerate(chains[name].steps):
            assert isinstance(step, ChainStep)
            path = ("chains", name, "steps", i)
            if step.use in items:
                takes = items[step.use].takes if step.takes is None else step.takes
                legs.append(Leg(step.use, takes, step.gives))
            elif step.use not in chains:
                faults.add(path, unknown("item or chain", step.use, [*items, *chains]))
            elif step.use in ancestors:
                cycle = " -> ".join([*ancestors[ancestors.index(step.use) :], step.use])
                faults.add(
                    path, f"this makes a cycle, which would never end: {cycle}. Remove one of its steps."
                )
            elif step.takes is not None:
                faults.add(
                    (*path, "takes"), f"{step.use!r} is a chain, and its own steps say how long it takes."
                )
            elif len(ancestors) >= limits.CHAIN_NESTING:
                faults.add(path, f"chains may nest at most {limits.CHAIN_NESTING} deep.")
            else:
                legs += _add_to_last_leg(legs_of(step.use, ancestors), step.gives)
        if len(legs) > limits.CHAIN_STEPS:
            faults.add(
                ("chains", name), f"it comes to {len(legs)} steps, and the limit is {limits.CHAIN_STEPS}."
            )
            legs = []
        done[name] = _add_to_last_leg(legs, chains[name].gives)
        return done[name]

    return {name: legs_of(name, ()) for name in chains}


def _add_to_last_leg(legs: list[Leg], gives: Mapping[str, float]) -> list[Leg]:
    return [*legs[:-1], legs[-1]._replace(gives=sum_amounts([legs[-1].gives, gives]))] if legs else []
