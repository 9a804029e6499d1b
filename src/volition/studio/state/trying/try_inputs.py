"""The context that the designer sets up with sliders, in the form of an example's `when`."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from volition.check.offers_at_hand import OffersAtHand
from volition.errors import KeyPath
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import BrainDefinition, game_inputs, target_lists
from volition.model.inputs import BOOL, Input
from volition.recording.grounds import MISSING, RecordedValues
from volition.recording.record import Record, grounds_of, record_of_values
from volition.studio.state.data_paths import Data, get, put
from volition.studio.state.draft import Version
from volition.studio.state.trying.mind_setup import MindSetup, default_label, depends_on_the_past, with_setup
from volition.world.definition.time_of_day import DAY, TIME

LEFT_OUT = "Try has every item at hand, draws afresh, and knows nothing that the game passed to decide."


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


def given_lists(brain: BrainDefinition) -> list[str]:
    """Return the names of the lists of targets that a game supplies. A scenario supplies the rest."""
    return [name for name in target_lists(brain) if not name.startswith("$")]


def choices_of(declared: Input) -> Sequence[str | float]:
    """Return all the values of a bool or a `one_of` input, and none for a number."""
    return declared.one_of or ((0.0, 1.0) if declared.type == BOOL else ())


def _legal(declared: Input, values: Mapping[str, Any], name: str) -> Any:
    """Return an input's value if it has one that suits its kind, which may have changed. Else a default."""
    choices, value = choices_of(declared), values.get(name, ())
    if value is None or (value in choices if choices else isinstance(value, (int, float))):
        return value
    if declared.one_of:
        return declared.one_of[0]
    if name in (TIME, DAY):
        return declared.low
    return 1.0 if choices else (declared.low + declared.high) / 2


def with_defaults(brain: Brain, given: Data) -> Data:
    """Return a whole context. Inputs default to mid-range, true or the first name; lists to one target."""

    def values(own: Mapping[str, Any], list_name: str | None) -> Data:
        return {
            name: _legal(each, own, name)
            for name, each in game_inputs(brain).items()
            if (list_name in each.lists if list_name else not each.lists)
        }

    context = values(given, None)
    numbers = {name: value for name, value in given.items() if isinstance(value, (int, float))}
    context |= {name: numbers[name] for name in brain.params if name in numbers and name not in brain.inputs}
    for list_name in given_lists(brain):
        rows = given[list_name] if isinstance(given.get(list_name), list) else [{}]
        context[list_name] = [
            {"id": own.get("id") or default_label(list_name, row), **values(own, list_name)}
            for row, own in enumerate(rows)
        ]
    return context


def input_refs(brain: Brain, context: Data) -> list[InputRef]:
    """Return every input that the game gives, once for each target that has it."""
    lists, inputs = given_lists(brain), game_inputs(brain)
    refs = [InputRef(name) for name, each in inputs.items() if not each.lists and name not in lists]
    for list_name in lists:
        names = [name for name, each in inputs.items() if list_name in each.lists]
        refs += [InputRef(name, list_name, row) for row in range(len(context[list_name])) for name in names]
    return refs


def position_of(declared: Input, value: float | str | None) -> float | None:
    """Return a value as a number: a name's position for a `one_of` input. None if it has no such name."""
    if not isinstance(value, str):
        return value
    return declared.one_of.index(value) if declared.one_of and value in declared.one_of else None


def with_value(context: Data, ref: InputRef, value: float | str | None) -> Data:
    """Return a copy of the context with one input set. None makes it missing."""
    parent = ref.path[:-1]
    return dict(put(context, parent, {**get(context, parent), ref.input: value}))


def record_for(
    version: Version, context: Data, setup: MindSetup | None = None, team: Sequence[Data] = ()
) -> Record:
    """Return a record of a mind in this context. In a scenario every item is at hand, as in examples."""
    if (scenario := version.scenario) is not None:
        context = OffersAtHand(scenario).context(context)
    record = record_of_values(version.brain, context, team=team)
    if setup is None or not depends_on_the_past(version.brain):
        return record
    return with_setup(record, version.brain, setup)


def context_of(brain: Brain, record: Record) -> Data:
    """Return a record's context. The mind's state is left out."""

    def value(recorded: RecordedValues, name: str, declared: Input) -> float | str | None:
        if declared.one_of:
            return recorded.names[name] if recorded.names.get(name) in declared.one_of else None
        number = recorded.inputs.get(name, MISSING).value
        if not math.isfinite(number):
            return None
        return float(number != 0) if declared.type == BOOL else number

    def values(recorded: RecordedValues) -> Data:
        return {name: value(recorded, name, each) for name, each in game_inputs(brain).items()}

    recorded = grounds_of(record)
    given = values(recorded.own) | recorded.state.params | dict(recorded.params)
    for list_name in given_lists(brain):
        targets, rows = recorded.lists.get(list_name, ((), ()))
        given[list_name] = [
            {**values(each), "id": None if target.id is None else str(target.id)}
            for target, each in zip(targets, rows, strict=True)
        ]
    return with_defaults(brain, given)
