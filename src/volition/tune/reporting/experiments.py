"""Copies of a scenario for experiments: with some actions made to win, and without some of its rules."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from volition.errors import KeyPath
from volition.formulas.builtin_curves import Constant
from volition.model.considerations import Consider
from volition.model.preconditions import Require
from volition.tune.knobs import actions_as_written, with_actions
from volition.tune.precondition_numbers import ACTION_PRECONDITIONS
from volition.world.definition.scenario import Scenario, adverts_by_action, chain_legs

_WINNING_WEIGHT = 1e6
"""It lifts the faintest advertisement over the threshold."""
_WITHOUT = {"requires": (), "starts_if": (), "cooldown": 0.0, "stock": None}


class Restriction(NamedTuple):
    """A rule that may keep an action from being chosen."""

    section: str
    """`"actions"` or `"items"`."""
    name: str
    key: str
    text: str
    """It in a designer's words, as in "rest.requires (energy below 20)"."""

    @property
    def path(self) -> KeyPath:
        return self.section, self.name, self.key


def restrictions_on(scenario: Scenario, actions: Sequence[str]) -> Iterator[Restriction]:
    """Yield the preconditions and cooldowns of these actions, and the `requires` and stock of their items."""
    written = actions_as_written(scenario)
    for name in actions:
        for key in ACTION_PRECONDITIONS:
            if requires := getattr(written[name], key):
                yield Restriction("actions", name, key, f"{name}.{key} ({_listed(requires)})")
        if written[name].cooldown != 0:
            yield Restriction("actions", name, "cooldown", f"{name}.cooldown")
    chains = [name for name, chain in scenario.chains.items() if chain.action in actions]
    in_chains = {leg.item for name in chains for leg in chain_legs(scenario)[name]}
    for name, item in scenario.items.items():
        if item.action in actions or name in in_chains:
            if item.requires:
                yield Restriction(
                    "items", name, "requires", f"items.{name}.requires ({_listed(item.requires)})"
                )
            if item.stock is not None:
                yield Restriction("items", name, "stock", f"items.{name}.stock ({item.stock})")


def without(scenario: Scenario, restrictions: Sequence[Restriction]) -> Scenario:
    actions, items = actions_as_written(scenario), dict(scenario.items)
    for section, name, key, _ in restrictions:
        changes: dict[str, Any] = {key: _WITHOUT[key]}
        if section == "actions":
            actions[name] = actions[name].replace(**changes)
        else:
            restocks = None if key == "stock" else items[name].restocks
            items[name] = dataclasses.replace(items[name], restocks=restocks, **changes)
    freed: Scenario = with_actions(scenario, actions)
    return freed.replace(items=items)


def always_winning(scenario: Scenario, winners: Sequence[str]) -> Scenario:
    """Return a copy in which these actions outrank all others, and the first outranks the rest."""
    actions, needs = actions_as_written(scenario), dict(scenario.needs)
    top_rank = max(action.rank for action in actions.values())
    for above, name in enumerate(reversed(winners), start=1):
        actions[name] = actions[name].replace(
            consider=(), combine="product", weight=_WINNING_WEIGHT, rank=top_rank + above, rank_from=0.0
        )
    adverts = [advert for name in winners for advert in adverts_by_action(scenario).get(name, ())]
    urgencies = {need: 0.0 for each in adverts for need in each.costs}
    urgencies |= {need: 1.0 for each in adverts for need in each.gains}
    for name, urgency in urgencies.items():
        needs[name] = dataclasses.replace(needs[name], urgency=Consider(curve=Constant(urgency)))
    forced: Scenario = with_actions(scenario, actions)
    return forced.replace(needs=needs)


def _listed(requires: Sequence[Require]) -> str:
    return "; ".join(map(str, requires))
