"""Put inputs into a designer's words, above all the `$` inputs of the memory and of a scenario's offers."""

from __future__ import annotations

import math

from volition.decide.reference_inputs import CandidateInputs
from volition.formulas.parameters import Number
from volition.model.brain_definition import named_inputs, operands_of
from volition.model.inputs import BOOL, aggregate_of, value_names
from volition.model.memory_inputs import TIME_FIELDS, MemoryInput, memory_input
from volition.model.offer_inputs import FREE, GAIN, LIKED, NEARNESS, OPEN, REACHABLE, STOCKED, TAKES, TRIP
from volition.model.preconditions import Require, is_flag, limits_of, opposite_of, parts_of, values_of

_STATES = {
    FREE: ("is taken", "is free"),
    REACHABLE: ("cannot be reached", "can be reached"),
    OPEN: ("is closed", "is open"),
    STOCKED: ("is out of stock", "is in stock"),
}
_AMOUNTS = {
    NEARNESS: "the nearness of",
    LIKED: "the liking for",
    TRIP: "the walking time to",
    TAKES: "the duration of",
}
_STOPS = {
    "since": ("was used", "has never been used"),
    "since_finished": ("finished", "has never finished"),
    "since_failed": ("failed", "has never failed"),
    "since_interrupted": ("was interrupted", "has never been interrupted"),
}
_MEASURES = {
    "since": "the time since {} was used",
    "since_finished": "the time since {} finished",
    "since_failed": "the time since {} failed",
    "since_interrupted": "the time since {} was interrupted",
    "elapsed": "the time for which {} has been running",
    "count": "the number of uses of {}",
    "team": "the number of teammates running {}",
    "last": "whether {} was the last action",
}
_NEEDS = {"above": "more than ", "below": "less than ", "at_least": "at least ", "at_most": "at most "}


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
    if read is None or not read.is_seconds:
        return f"{value:g}"
    return "never" if value == math.inf else _seconds(value)


def measured(read: MemoryInput, action: str, target: str) -> str:
    """Return what a memory input of `action` measures, as in "the time since melee was used"."""
    if read.kind == "current":
        return f"whether {target} is the current one" + (f" of {read.subject}" if read.subject else "")
    return _MEASURES[read.kind].format(read.subject or action) + (f" on {target}" if read.of_target else "")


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
    return _why_not(require, True, inputs, " to start" if to_start else "")


def why_missing(name: str, inputs: CandidateInputs) -> str:
    """Return the cause of a missing formula or aggregate. For an input of the game's it is empty."""
    brain = inputs.situation.brain
    declared = named_inputs(brain)[name]
    if operand := aggregate_of(declared)[1]:
        which = " that passes its `where`" if declared.where else ""
        return f"no target in {declared.of!r}{which} has {operand}"
    if declared.formula is None:
        return ""
    for operand in operands_of(brain, name):
        if math.isnan(inputs.value(operand)):
            return why_missing(operand, inputs) or f"{operand} is missing"
    return f"{declared.formula} comes to no finite number"


def _why_not(require: Require, wanted: bool, inputs: CandidateInputs, purpose: str) -> str:
    """Return why a precondition has the opposite of the `wanted` truth. It reads only what `truth` has."""
    key, parts = parts_of(require)
    if key == "not":
        return _why_not(parts[0], not wanted, inputs, purpose)
    if require.input is None and (key == "all") == wanted:
        culprit = next(each for each in parts if inputs.truth(each) is (not wanted))
        return _why_not(culprit, wanted, inputs, purpose)
    if require.input is None:
        reasons = list(dict.fromkeys(_why_not(each, wanted, inputs, "") for each in parts))
        listed = "; ".join(f"({each})" if "; " in each else each for each in reasons)
        return f"every alternative{purpose} fails: {listed}" if len(reasons) > 1 else listed
    if wanted:
        return _failed_test(require.input, require, inputs, purpose)
    if opposite := opposite_of(require):
        return _failed_test(require.input, opposite, inputs, purpose)
    return _forbidden_test(require.input, require, inputs, purpose)


def _forbidden_test(name: str, test: Require, inputs: CandidateInputs, purpose: str) -> str:
    """Return why a test that is true stands in the way, as it is inside a `not`."""
    read, fact = memory_input(name), _fact(name, inputs)
    if read is not None and read.is_truth:
        return fact
    must = "must" if read is None else f"{measured(read, inputs.action, 'this target')} must"
    if is_flag(test):
        return f"{fact}, and {must} be {'false' if _is_bool(name, inputs) else 0}{purpose}"
    claim = str(test).removeprefix(f"{name} ").removeprefix("is ")
    return f"{fact}, and {must} not be {'both ' if len(limits_of(test)) > 1 else ''}{claim}{purpose}"


def _failed_test(name: str, test: Require, inputs: CandidateInputs, purpose: str) -> str:
    value, read, fact = inputs.value(name), memory_input(name), _fact(name, inputs)
    if name in _STATES and not value:
        return truth(name, "it", False)
    if read is not None and read.is_truth:
        return fact
    if read is not None:
        return f"{fact}, and {_needs(test, read, inputs)}{purpose}"
    if inputs.names(name):
        return f"{fact}, and must be {' or '.join(map(str, values_of(test)))}{purpose}"
    if _is_bool(name, inputs) and is_flag(test):
        return f"{fact}, and must be true{purpose}"
    params = [each for each in (*limits_of(test).values(), *values_of(test)) if isinstance(each, str)]
    facts = [fact, *(f"{each} is {inputs.situation.number(each):g}" for each in params)]
    wanted = str(test).replace(f"{name} is ", f"{name} to be ", 1)
    return f"it requires {wanted}{purpose}, and {' and '.join(facts)}"


def _needs(test: Require, read: MemoryInput, inputs: CandidateInputs) -> str:
    def shown(limit: Number) -> str:
        number = inputs.situation.number(limit)
        return _seconds(number) if read.is_seconds else f"{number:g}"

    amounts = [f"exactly {' or '.join(map(shown, values_of(test)))}"] if values_of(test) else []
    for key, limit in ({"above": 0.0} if is_flag(test) else limits_of(test)).items():
        words = _NEEDS[key] if read.is_seconds else _NEEDS[key].replace("less", "fewer")
        is_plain_wait = read.is_seconds and key == "at_least" and len(limits_of(test)) == 1
        amounts.append(shown(limit) if is_plain_wait else words + shown(limit))
    return f"{'needs' if read.is_seconds else 'it needs'} {' and '.join(amounts)}"


def _fact(name: str, inputs: CandidateInputs) -> str:
    value, names = inputs.value(name), value_names(named_inputs(inputs.situation.brain)[name])
    if read := memory_input(name):
        return remembered(read, inputs.action, value)
    return f"{name} is {names[int(value)] if value in range(len(names)) else format(value, 'g')}"


def _is_bool(name: str, inputs: CandidateInputs) -> bool:
    return named_inputs(inputs.situation.brain)[name].type == BOOL


def _seconds(seconds: float) -> str:
    return f"{round(seconds, 3):.12g} s"
