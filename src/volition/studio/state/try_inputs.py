"""The context that the designer sets up with sliders, in the form of an example's `when`."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from volition.errors import KeyPath
from volition.mind.brain_and_mind import Brain
from volition.recording.record import Record, grounds_of, record_of_values
from volition.studio.state.data_paths import Data, get, put
from volition.studio.state.draft import Version
from volition.world.simulation.market import Market
from volition.world.simulation.needs import Needs


class InputRef(NamedTuple):
    """An input of the context, or of one target."""

    input: str
    list_name: str | None = None
    row: int = 0

    @property
    def path(self) -> KeyPath:
        return (self.input,) if self.list_name is None else (self.list_name, self.row, self.input)

    @property
    def label(self) -> str:
        return self.input if self.list_name is None else f"{self.input} of {self.list_name} {self.row + 1}"

    def applies_to(self, list_name: str | None, row: int) -> bool:
        """Return whether the candidate at this row of this list reads the input from here."""
        return self.list_name is None or (self.list_name, self.row) == (list_name, row)


def target_lists(brain: Brain) -> list[str]:
    """Return the names of the lists of targets that a game supplies. A scenario supplies the rest."""
    named = [name for each in brain.inputs.values() for name in each.lists]
    named += [each.targets for each in brain.actions.values() if each.targets]
    return [name for name in dict.fromkeys(named) if not name.startswith("$")]


def with_defaults(brain: Brain, given: Data) -> Data:
    """Return a whole context for the brain. Inputs default to mid-range, and lists to one target."""

    def values(own: Mapping[str, Any], list_name: str | None) -> Data:
        return {
            name: own.get(name, (each.low + each.high) / 2)
            for name, each in brain.inputs.items()
            if (list_name in each.lists if list_name else not each.lists)
        }

    context = values({key: each for key, each in given.items() if not isinstance(each, list)}, None)
    context |= {name: given[name] for name in brain.params if name in given and name not in context}
    for list_name in target_lists(brain):
        rows = given[list_name] if isinstance(given.get(list_name), list) else [{}]
        context[list_name] = [
            {"id": own.get("id") or f"{list_name} {row + 1}", **values(own, list_name)}
            for row, own in enumerate(rows)
        ]
    return context


def input_refs(brain: Brain, context: Data) -> list[InputRef]:
    lists = target_lists(brain)
    refs = [InputRef(name) for name, each in brain.inputs.items() if not each.lists and name not in lists]
    for list_name in lists:
        names = [name for name, each in brain.inputs.items() if list_name in each.lists]
        refs += [InputRef(name, list_name, row) for row in range(len(context[list_name])) for name in names]
    return refs


def with_value(context: Data, ref: InputRef, value: float | None) -> Data:
    """Return a copy of the context with one input set. None makes it missing."""
    parent = ref.path[:-1]
    return dict(put(context, parent, {**get(context, parent), ref.input: value}))


def record_for(version: Version, context: Data) -> Record:
    """Return a record of a new mind in this context. In a scenario every item is at hand, as in examples."""
    if (scenario := version.scenario) is not None:
        params = {name: context[name] for name in version.brain.params if context.get(name) is not None}
        context = Market(scenario).context(Needs(scenario), 0.0, params=params) | context
    return record_of_values(version.brain, context)


def context_of(brain: Brain, record: Record) -> Data:
    """Return a record's context. The mind's running action and cooldowns are left out."""

    def values(measured: Mapping[str, Any]) -> Data:
        finite = {name: value for name, (value, _) in measured.items() if math.isfinite(value)}
        return {name: finite.get(name) for name in brain.inputs}

    recorded = grounds_of(record)
    given = values(recorded.own.inputs) | recorded.state.params | dict(recorded.params)
    for list_name in target_lists(brain):
        targets, rows = recorded.lists.get(list_name, ((), ()))
        given[list_name] = [
            {**values(each.inputs), "id": None if target.id is None else str(target.id)}
            for target, each in zip(targets, rows, strict=True)
        ]
    return with_defaults(brain, given)
