"""The situation that the designer sets up with sliders, in the form of an example's `when`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from volition.errors import KeyPath
from volition.mind.brain_and_mind import Brain
from volition.recording.record import Record, grounds_of, record_of_values
from volition.studio.state.data_paths import Data, get, put
from volition.studio.state.draft import Version
from volition.world.simulation.market import Market
from volition.world.simulation.needs import Needs


class Dial(NamedTuple):
    """An input of the context, or of one target."""

    input: str
    among: str | None = None
    row: int = 0

    @property
    def path(self) -> KeyPath:
        return (self.input,) if self.among is None else (self.among, self.row, self.input)

    @property
    def label(self) -> str:
        return self.input if self.among is None else f"{self.input} of {self.among} {self.row + 1}"


def lists_of(brain: Brain) -> list[str]:
    """The lists of targets that a game supplies. A scenario supplies the rest."""
    named = [name for each in brain.inputs.values() for name in each.lists]
    named += [each.targets for each in brain.actions.values() if each.targets]
    return [name for name in dict.fromkeys(named) if not name.startswith("$")]


def completed(brain: Brain, given: Data) -> Data:
    """What `given` lacks is at mid-range, with one target in each list. What the brain lacks is left out."""

    def values(own: Mapping[str, Any], among: str | None) -> Data:
        return {
            name: own.get(name, (each.low + each.high) / 2)
            for name, each in brain.inputs.items()
            if (among in each.lists if among else not each.lists)
        }

    when = values({key: each for key, each in given.items() if not isinstance(each, list)}, None)
    when |= {name: given[name] for name in brain.params if name in given and name not in when}
    for among in lists_of(brain):
        rows = given[among] if isinstance(given.get(among), list) else [{}]
        when[among] = [
            {"id": own.get("id") or f"{among} {row + 1}", **values(own, among)}
            for row, own in enumerate(rows)
        ]
    return when


def dials_of(brain: Brain, when: Data) -> list[Dial]:
    lists = lists_of(brain)
    dials = [Dial(name) for name, each in brain.inputs.items() if not each.lists and name not in lists]
    for among in lists:
        names = [name for name, each in brain.inputs.items() if among in each.lists]
        dials += [Dial(name, among, row) for row in range(len(when[among])) for name in names]
    return dials


def turned(when: Data, dial: Dial, value: float | None) -> Data:
    """None makes the input missing."""
    path = dial.path
    return dict(put(when, path[:-1], {**get(when, path[:-1]), dial.input: value}))


def record_at(version: Version, when: Data) -> Record:
    """As examples are judged: a new mind and, in a scenario, every item at hand."""
    if (scenario := version.scenario) is not None:
        params = {name: when[name] for name in version.brain.params if when.get(name) is not None}
        when = Market(scenario).context(Needs(scenario), 0.0, params=params) | when
    return record_of_values(version.brain, when)


def when_of(brain: Brain, record: Record) -> Data:
    """A recorded situation, without the mind's running action and cooldowns."""

    def values(measured: Mapping[str, Any]) -> Data:
        finite = {name: value for name, (value, _) in measured.items() if value - value == 0}
        return {name: finite.get(name) for name in brain.inputs}

    given = (
        values(grounds_of(record).own.inputs)
        | grounds_of(record).state.params
        | dict(grounds_of(record).params)
    )
    for among in lists_of(brain):
        targets, rows = grounds_of(record).lists.get(among, ((), ()))
        given[among] = [
            {**values(each.inputs), "id": None if target.id is None else str(target.id)}
            for target, each in zip(targets, rows, strict=True)
        ]
    return completed(brain, given)
