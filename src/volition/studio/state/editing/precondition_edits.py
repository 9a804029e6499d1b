"""Make and change the data of preconditions, so that each step of an edit leaves a legal one."""

from __future__ import annotations

from volition.errors import KeyPath
from volition.model.brain_definition import BrainDefinition
from volition.model.inputs import BOOL, Input
from volition.model.memory_inputs import memory_input
from volition.model.offer_inputs import TAKES, TRIP
from volition.studio.state.data_paths import Data, get, put
from volition.studio.state.editing.input_edits import names_of, sort_of
from volition.world.definition.time_of_day import HOUR

JOINS = ("any", "all")
LOWER_LIMITS, UPPER_LIMITS = ("above", "at_least"), ("below", "at_most")
_SOME_SECONDS, _SOME_TIMES = 5, 3
_FIRST_LIMITS = {HOUR: {"at_least": 9, "below": 17}, TRIP: {"below": 30}, TAKES: {"below": 60}}


def spelled_out(precondition: Data | str) -> Data:
    """Return a precondition as a mapping, also when it is only an input's name."""
    return {"input": precondition} if isinstance(precondition, str) else precondition


def is_truth(brain: BrainDefinition, input: str) -> bool:
    return sort_of(brain, input) == BOOL


def precondition_on(brain: BrainDefinition, input: str, old: Data | None = None) -> Data:
    """Return a legal test of an input. It keeps the limits of `old` if they are of the same sort."""
    if old is not None and sort_of(brain, old["input"]) == sort_of(brain, input):
        return {**old, "input": input}
    if names := names_of(brain, input):
        return {"input": input, "is": names[0]}
    if is_truth(brain, input):
        return {"input": input}
    if read := memory_input(input):
        most = 1 if read.kind == "team" else _SOME_TIMES
        return {"input": input, **({"at_least": _SOME_SECONDS} if read.is_seconds else {"below": most})}
    if input in _FIRST_LIMITS:
        return {"input": input, **_FIRST_LIMITS[input]}
    return {"input": input, "above": brain.inputs.get(input, Input()).low}


def with_limit(brain: BrainDefinition, test: Data, old: str | None, new: str | None) -> Data:
    """Return a test with the limit `new` in place of `old`, keeping its number. None is no limit."""
    others = {key: each for key, each in test.items() if key != old}
    if new is None:
        return others
    number = test[old] if old else _first_number(brain, test, new)
    return {**others, new: number[0] if isinstance(number, list) else number}


def _first_number(brain: BrainDefinition, test: Data, key: str) -> float:
    """Return a number for a new limit that the test's other limits leave room for."""
    declared = brain.inputs.get(test["input"], Input())
    numbers = [each for each in test.values() if isinstance(each, (int, float))]
    if key in UPPER_LIMITS:
        return max([declared.high, *(each + 1 for each in numbers)])
    return min([declared.low, *(each - 1 for each in numbers)])


def without_precondition(data: Data, path: KeyPath) -> Data:
    """Remove a precondition, and each `not`, `any` or `all` around it that would be left empty."""
    while path[-1] == "not" or (path[-2] in JOINS and len(get(data, path[:-1])) == 1):
        path = path[:-1] if path[-1] == "not" else path[:-2]
    return dict(put(data, path, None))
