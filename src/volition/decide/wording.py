"""Put inputs into a designer's words, above all the `$` inputs of the memory and of a scenario's offers."""

from __future__ import annotations

import math

from volition.decide.reference_inputs import CandidateInputs
from volition.model.memory_inputs import TIME_FIELDS, MemoryInput, memory_input
from volition.model.preconditions import Require, inputs_tested, is_flag, limits_of, parts_of

FREE, REACHABLE, GAIN = "$free", "$reachable", "$gain."

_STATES = {FREE: ("is taken", "is free"), REACHABLE: ("cannot be reached", "can be reached")}
_AMOUNTS = {"$nearness": "the nearness of", "$liking": "the liking for"}
_STOPS = {
    "since": ("was used", "has never been used"),
    "since_finished": ("finished", "has never finished"),
    "since_failed": ("failed", "has never failed"),
    "since_interrupted": ("was interrupted", "has never been interrupted"),
}
_NEEDS = {"above": "more than ", "below": "less than ", "at_least": "", "at_most": "at most "}


def amount(name: str, target: str | None) -> str:
    """Return what an input measures, as the subject of a sentence."""
    if target is None:
        return name
    if name.startswith(GAIN):
        return f"the {name.removeprefix(GAIN)} that {target} advertises"
    return f"{_AMOUNTS[name]} {target}" if name in _AMOUNTS else f"{name} of {target}"


def truth(name: str, target: str | None, true: bool) -> str:
    """A clause which says that an input is true, or false."""
    if name in _STATES:
        return f"{target} {_STATES[name][true]}"
    return f"{amount(name, target)} is {'true' if true else 'false'}"


def value_words(name: str, value: float | None) -> str:
    """Return an input's value as a trace prints it."""
    if value is None:
        return "?"
    read = memory_input(name)
    return "never" if read is not None and value == math.inf else f"{value:g}"


def remembered(read: MemoryInput, action: str, value: float) -> str:
    """Return a clause that says what a memory input of `action` has, as in "melee was used 1.2 s ago"."""
    subject, where = read.subject or action, " on this target" if read.of_target else ""
    if read.kind in TIME_FIELDS:
        did, never = _STOPS[read.kind]
        return (
            f"{subject} {never}{where}"
            if value == math.inf
            else f"{subject} {did}{where} {_seconds(value)} ago"
        )
    if read.kind == "elapsed":
        return f"{subject} has been running for {_seconds(value)}"
    if read.kind == "count":
        return f"{subject} has been used{where} {'once' if value == 1 else f'{value:g} times'}"
    if read.kind == "team":
        return f"{value:g} of the team {'is' if value == 1 else 'are'} running {subject}{where}"
    negation = "" if value else " not"
    if read.kind == "last":
        return f"{subject} was{negation} the last action"
    return f"this is{negation} the current target" + (f" of {read.subject}" if read.subject else "")


def unmet(require: Require, inputs: CandidateInputs, *, to_start: bool = False) -> str:
    """Return why a precondition is false. `to_start` says that it is one of `starts_if`."""
    key, parts = parts_of(require)
    if key == "all":
        return unmet(next(each for each in parts if inputs.truth(each) is False), inputs, to_start=to_start)
    purpose = " to start" if to_start else ""
    if (name := require.input) is not None:
        value, read = inputs.value(name), memory_input(name)
        if name in _STATES and not value:
            return truth(name, "it", False)
        if read is not None and is_flag(require) and read.is_truth:
            return remembered(read, inputs.action, value)
        if read is not None and require.is_ is None and limits_of(require):
            return f"{remembered(read, inputs.action, value)}, and {_needs(require, read, inputs)}{purpose}"
    names = [each for each in inputs_tested([require]) if name or not inputs.is_on_demand(each)]
    facts = [_fact(each, inputs) for each in names]
    facts += [f"{limit} is {inputs.situation.number(limit):g}" for limit in _params_in(require)]
    return f"it requires {require}{purpose}" + (f", and {' and '.join(facts)}" if facts else "")


def _needs(require: Require, read: MemoryInput, inputs: CandidateInputs) -> str:
    amounts = []
    for key, limit in limits_of(require).items():
        number = inputs.situation.number(limit)
        words = _NEEDS[key] if read.is_seconds else _NEEDS[key].replace("less", "fewer") or "at least "
        amounts.append(words + (_seconds(number) if read.is_seconds else f"{number:g}"))
    return f"{'needs' if read.is_seconds else 'it needs'} {' and '.join(amounts)}"


def _fact(name: str, inputs: CandidateInputs) -> str:
    value, names = inputs.value(name), inputs.names(name)
    if math.isnan(value):
        return f"{name} is missing"
    if read := memory_input(name):
        return remembered(read, inputs.action, value)
    return f"{name} is {names[int(value)] if names else format(value, 'g')}"


def _params_in(require: Require) -> list[str]:
    return [limit for limit in limits_of(require).values() if isinstance(limit, str)]


def _seconds(seconds: float) -> str:
    return f"{round(seconds, 3):.12g} s"
