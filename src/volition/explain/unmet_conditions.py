"""Say in a designer's words all that must come true before a candidate can be chosen."""

from __future__ import annotations

import dataclasses
import math

from volition.decide import wording
from volition.decide.candidate import Candidate, place_of, target_name
from volition.decide.reference_inputs import inputs_of
from volition.decide.situation import Situation
from volition.formulas.parameters import Number
from volition.model.brain_definition import inputs_under, named_inputs, operands_of, resolved_actions
from volition.model.consideration_tree import reads
from volition.model.considerations import Function
from volition.model.inputs import aggregate_of, is_derived
from volition.model.memory_inputs import MemoryInput, memory_input
from volition.model.preconditions import (
    Require,
    inputs_tested,
    is_flag,
    limits_of,
    opposite_of,
    parts_of,
    values_of,
)


class UnmetConditions:
    """The preconditions that one candidate does not meet, and the inputs that it lacks."""

    def __init__(self, situation: Situation, candidate: Candidate) -> None:
        state = situation.state
        self._situation = situation
        self._action = action = resolved_actions(situation.brain)[candidate.action]
        self._inputs = inputs_of(situation, candidate.action, candidate.row)
        self._target = target_name(candidate.target, candidate.row)
        is_running = situation.locate(state.active, state.target) == place_of(candidate)
        preconditions = (*action.requires, *(() if is_running else action.starts_if))
        self._unmet = [each for each in preconditions if not self._inputs.truth(each)]

    def clauses(self) -> list[str]:
        """Return one clause for each, to follow "until". A trace names only the first."""
        missing = [each for each in reads(self._action.consider) if math.isnan(self._inputs.value(each))]
        found = [*(self._clause(each, True) for each in self._unmet), *map(self._has_value, missing)]
        return list(dict.fromkeys(found))

    def running_note(self) -> str | None:
        """Return a sentence if a precondition fails only for the way that it sees the running action."""
        state, inputs = self._situation.state, self._inputs
        idle = self._situation._replace(state=dataclasses.replace(state, action=None, target=None))
        when_idle = inputs_of(idle, inputs.action, inputs.row)
        for require in filter(when_idle.truth, self._unmet):
            for name in inputs_under(idle.brain, inputs_tested([require])):
                read = memory_input(name)
                of_past = read is not None and read.kind not in ("elapsed", "current")
                if of_past and inputs.value(name) != when_idle.value(name):
                    return (
                        f"{state.active} is running, and to other candidates it counts as just interrupted."
                    )
        return None

    def _clause(self, require: Require, wanted: bool) -> str:
        """Return what would give a precondition the `wanted` truth."""
        key, parts = parts_of(require)
        if key == "not":
            return self._clause(parts[0], not wanted)
        if not wanted and (opposite := opposite_of(require)):
            return self._clause(opposite, True)
        if require.input is not None:
            return self._test(require.input, require, wanted)
        left = [self._clause(each, wanted) for each in parts if self._inputs.truth(each) is not wanted]
        left = list(dict.fromkeys(left))
        if len(left) == 1 or (key == "all") == wanted:
            return " and ".join(left)
        return f"({' or '.join(left)})"

    def _test(self, name: str, test: Require, wanted: bool) -> str:
        value, read = self._inputs.value(name), memory_input(name)
        if math.isnan(value):
            return self._has_value(name)
        if read is not None and read.is_truth:  # It has two values, and this one fails.
            return self._memory_truth(read, not value)
        if read is None and is_flag(test):
            return wording.truth(name, self._whose(name), wanted)

        unit = " s" if read is not None and read.is_seconds else ""
        names = self._inputs.names(name)
        values = [str(each) if names else self._limit(each, unit) for each in values_of(test)]
        words = [" or ".join(values)] if values else []
        words += [f"{key.replace('_', ' ')} {self._limit(end, unit)}" for key, end in limits_of(test).items()]
        if is_flag(test):
            words, wanted = [f"0{unit}"], not wanted
        negation = "" if wanted else "not both " if len(words) > 1 else "not "
        claim = f"is {negation}{' and '.join(words)}"
        if read is not None:
            now = "so far, never" if value == math.inf else f"now {round(value, 3):g}{unit}"
            return f"{wording.measured(read, self._inputs.action, self._target)} {claim} ({now})"
        now = f" (now {value:g})" if is_derived(named_inputs(self._situation.brain)[name]) else ""
        return f"{wording.amount(name, self._whose(name))} {claim}{now}"

    def _memory_truth(self, read: MemoryInput, true: bool) -> str:
        verb = "is" if true else "is not"
        if read.kind == "last":
            return f"{read.subject or self._inputs.action} {verb} the last action"
        return f"{self._target} {verb} the current target" + (f" of {read.subject}" if read.subject else "")

    def _limit(self, limit: Number, unit: str) -> str:
        number = f"{self._situation.number(limit):g}{unit}"
        return f"{limit} ({number})" if isinstance(limit, str) else number

    def _has_value(self, source: str | Function) -> str:
        """Return what would end the lack of an input, traced through formulas to its cause."""
        if isinstance(source, Function):
            return f"{source.name} gives a number"
        declared = named_inputs(self._situation.brain)[source]
        subject = wording.amount(source, self._whose(source))
        if aggregate_of(declared)[1]:
            return f"{source} has a value ({wording.why_missing(source, self._inputs)})"
        if declared.formula is None:
            return f"{subject} has a value"
        for name in operands_of(self._situation.brain, source):
            if math.isnan(self._inputs.value(name)):
                return self._has_value(name)
        return f"{subject}, which is {declared.formula}, comes to a finite number"

    def _whose(self, name: str) -> str | None:
        return self._target if named_inputs(self._situation.brain)[name].lists else None
