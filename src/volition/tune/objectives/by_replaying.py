"""The objective of a brain that switches seldom, measured by replaying recorded contexts to it in order."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from volition.check.cases import Case
from volition.decide.input_reader import Measure
from volition.errors import UsageError
from volition.mind.brain_and_mind import Brain
from volition.model.inputs import Reading
from volition.model.name_checks import functions_in
from volition.recording.record import Record, grounds_of
from volition.tune.knobs import Knob, with_params
from volition.tune.objective import PARTS, Fitness, KnobValues, Trial, excess_switches
from volition.tune.result import Outcome

_SEGMENT_LENGTH = 500
"""In decisions. A quick trial replays one segment."""
_MOST_SEGMENTS = 40


class _ReplayStep(NamedTuple):
    context: dict[str, Any]
    record: Record
    finished: bool
    """The game had ended the action before."""


class _ReplayResult(NamedTuple):
    switches: int
    minutes: float
    disagreement: float
    """The share of choices that are not the recorded ones."""


class ReplayObjective:
    move_cost = 4e-4

    def __init__(self, brain: Brain, knobs: Sequence[Knob], cases: Sequence[Case], limit: float) -> None:
        for _, _, function in functions_in(brain.actions):
            raise UsageError(f"switches cannot be replayed with the function {function.name!r}. Use score=.")
        with_knob_params, self._names = with_params(brain, knobs)
        self._brain = _reading_by_name(with_knob_params)
        self._limit = limit
        records = sorted((case.record for case in cases if case.record.mind), key=lambda each: each.mind)
        if not records or any(each.now is None for each in records):
            raise UsageError(
                "a brain's switches are counted over recorded play. Give a trace with --examples, "
                "from a game that passes `now`."
            )
        minds = [list(own) for _, own in groupby(records, key=lambda each: each.mind)]
        segments = [
            own[i : i + _SEGMENT_LENGTH] for own in minds for i in range(0, len(own), _SEGMENT_LENGTH)
        ]
        segments = [each for each in segments if (each[-1].now or 0.0) > (each[0].now or 0.0)]
        if not segments:
            raise UsageError("no time passes in this trace, so it has no switches a minute.")
        stride = math.ceil(len(segments) / _MOST_SEGMENTS)
        self._segments = [_replay_steps(each) for each in segments[::stride]]
        self._decision_work = 1.2e-5 + 5e-7 * len(knobs)
        self.work = self._decision_work * max(map(len, self._segments))

    def evaluate(self, candidates: Sequence[KnobValues], trial: Trial) -> list[Fitness]:
        segments = trial.share_of(self._segments)
        work = self._decision_work * sum(map(len, segments))
        fitnesses = []
        for values in candidates:
            result = _replay(self._brain, dict(zip(self._names, values, strict=True)), segments)
            excess = excess_switches(result.switches / result.minutes, self._limit)
            fitnesses.append(Fitness(20 * excess + 4 * result.disagreement, work, not excess))
        return fitnesses

    def measure(self, definition: Brain, seed: int, part: int) -> _ReplayResult:
        return _replay(_reading_by_name(definition), {}, self._segments[part::PARTS])

    def outcomes(self, before: Sequence[_ReplayResult], after: Sequence[_ReplayResult]) -> list[Outcome]:
        minutes = sum(each.minutes for each in after)
        old, new = (sum(part.switches for part in each) / minutes for each in (before, after))
        goal = f"at most {self._limit:g} switches a minute"
        return [Outcome(goal, old, new, "", new <= self._limit, f"{minutes:.3g} recorded minutes")]


def _reading_by_name(brain: Brain) -> Brain:
    """Return a copy that reads its inputs and params under the keys that `_replay_steps` gives them."""
    inputs = {name: dataclasses.replace(each, from_=None) for name, each in brain.inputs.items()}
    params = {
        name: dataclasses.replace(each, from_=each.from_ and f"${name}")
        for name, each in brain.params.items()
    }
    return brain.replace(inputs=inputs, params=params)


def _replay_steps(records: Sequence[Record]) -> list[_ReplayStep]:
    def plain(measures: Mapping[str, Measure]) -> dict[str, Any]:
        return {
            name: value if own is None else Reading(value, *own) for name, (value, own) in measures.items()
        }

    def step(record: Record) -> _ReplayStep:
        grounds = grounds_of(record)
        context = plain(grounds.own.inputs)
        for name, rows in grounds.lists.items():
            context[name] = [
                plain(values.inputs) | {"id": target.row if target.id is None else target.id}
                for target, values in zip(*rows, strict=True)
            ]
        context |= {f"${name}": value for name, value in grounds.params.items()}
        return _ReplayStep(context, record, finished=grounds.state.action is None)

    return [step(each) for each in records]


def _replay(
    brain: Brain, params: Mapping[str, float], segments: Sequence[Sequence[_ReplayStep]]
) -> _ReplayResult:
    switches = disagreements = 0
    seconds = 0.0
    for steps in segments:
        state = grounds_of(steps[0].record).state
        mind = brain.mind()
        mind.restore({"seed": state.seed, "draws": 0, "params": {**params, **state.params}})
        last = None
        for context, record, finished in steps:
            if finished:
                mind.finish(record.now)
            action = mind.decide(context, record.now, among=grounds_of(record).options.among).action
            if action != record.choice.action:
                disagreements += 1
            if action is not None and last not in (None, action):
                switches += 1
            last = action or last
        seconds += (steps[-1].record.now or 0.0) - (steps[0].record.now or 0.0)
    return _ReplayResult(switches, seconds / 60, disagreements / max(sum(map(len, segments)), 1))
