"""The objective of a brain that switches seldom, measured by replaying recorded contexts to it in order."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from volition.check.cases import Case
from volition.decide.saved_state import state_to_json
from volition.errors import UsageError
from volition.mind.brain_and_mind import Brain, Mind, core_of
from volition.model.brain_definition import members, resolved_actions
from volition.model.inputs import Reading
from volition.model.name_checks import functions_in
from volition.recording.grounds import RecordedCall, RecordedValues
from volition.recording.record import Record, grounds_of
from volition.recording.recorded_state import RecordedTeam
from volition.tune.objective import PARTS, Fitness, KnobValues, Trial, excess_switches
from volition.tune.result import Outcome
from volition.tune.space import Space

_SEGMENT_LENGTH = 500
"""In decisions. A quick trial replays one segment."""
_MOST_SEGMENTS = 40


class _ReplayStep(NamedTuple):
    context: dict[str, Any]
    record: Record
    calls: Sequence[RecordedCall]
    """What the game had told the mind since the decision before."""
    team: RecordedTeam
    """The team-mates do as they did, whatever this mind chooses."""


class _ReplayResult(NamedTuple):
    switches: int
    minutes: float
    disagreement: float
    """The share of choices that are not the recorded ones."""


_MIND = attrgetter("mind", "instance")


class ReplayObjective:
    move_cost = 4e-4

    def __init__(self, space: Space, cases: Sequence[Case], limit: float) -> None:
        brain = space.start
        for _, _, function in functions_in(resolved_actions(brain)):
            raise UsageError(f"switches cannot be replayed with the function {function.name!r}. Use score=.")
        with_knob_params, self._names = space.with_params()
        self._brain = _reading_by_name(with_knob_params)
        self._limit = limit
        records = sorted((case.record for case in cases if case.record.mind), key=_MIND)
        if not records or any(each.now is None for each in records):
            raise UsageError(
                "a brain's switches are counted over recorded play. Give a trace with --examples, "
                "from a game that passes `now`."
            )
        minds = [list(own) for _, own in groupby(records, key=_MIND)]
        segments = [
            own[i : i + _SEGMENT_LENGTH] for own in minds for i in range(0, len(own), _SEGMENT_LENGTH)
        ]
        segments = [each for each in segments if (each[-1].now or 0.0) > (each[0].now or 0.0)]
        if not segments:
            raise UsageError("no time passes in this trace, so it has no switches a minute.")
        stride = math.ceil(len(segments) / _MOST_SEGMENTS)
        self._segments = [[_replay_step(brain, each) for each in own] for own in segments[::stride]]
        self._decision_work = 1.2e-5 + 5e-7 * len(space.knobs)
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

    def measure(self, definition: Brain, trial: Trial) -> _ReplayResult:
        return _replay(_reading_by_name(definition), {}, self._segments[trial.part :: PARTS])

    def outcomes(self, before: Sequence[_ReplayResult], after: Sequence[_ReplayResult]) -> list[Outcome]:
        minutes = sum(each.minutes for each in after)
        old, new = (sum(part.switches for part in each) / minutes for each in (before, after))
        goal = f"at most {self._limit:g} switches a minute"
        basis, improved = f"{minutes:.3g} recorded minutes", new < old and old > self._limit
        return [Outcome(goal, old, new, "", new <= self._limit, basis, improved=improved)]


def _reading_by_name(brain: Brain) -> Brain:
    """Return a copy that reads its inputs and params under the keys that `_replay_step` gives them."""
    inputs = {name: dataclasses.replace(each, from_=None) for name, each in brain.inputs.items()}
    params = {
        name: dataclasses.replace(each, from_=each.from_ and f"${name}")
        for name, each in brain.params.items()
    }
    return brain.replace(inputs=inputs, params=params)


def _replay_step(brain: Brain, record: Record) -> _ReplayStep:
    def plain(values: RecordedValues) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for name, (value, own_range) in values.inputs.items():
            if name in brain.inputs and (listed := brain.inputs[name].one_of):
                found[name] = values.names[name] if values.names.get(name) in listed else None
            else:
                found[name] = value if own_range is None else Reading(value, *own_range)
        return found

    grounds = grounds_of(record)
    context = plain(grounds.own)
    targets: list[tuple[object, RecordedValues]] = []
    for name, rows in grounds.lists.items():
        context[name] = [
            plain(values) | {"id": f"{name}#{target.row}" if target.id is None else target.id}
            for target, values in zip(*rows, strict=True)
        ]
        targets += zip(context[name], rows[1], strict=True)
    context |= {f"${name}": value for name, value in grounds.params.items()}
    calls = [each for each in grounds.calls if each.name is None or each.name in members(brain)]
    if grounds.state.action is None and all(each.call == "forget" for each in calls):
        calls.insert(0, RecordedCall("finish", record.now))  # The trace does not say how it ended, or when.
    return _ReplayStep(context, record, calls, RecordedTeam(grounds.own, targets))


def _repeat(call: RecordedCall, mind: Mind) -> None:
    if call.call == "forget":
        mind.forget(call.name)
    elif call.call == "fail":
        mind.fail(call.now)
    else:
        mind.finish(call.now)


def _replay(
    brain: Brain, params: Mapping[str, float], segments: Sequence[Sequence[_ReplayStep]]
) -> _ReplayResult:
    switches = disagreements = 0
    seconds = 0.0
    for steps in segments:
        state = grounds_of(steps[0].record).state
        mind = brain.mind()
        start = {"seed": state.seed, "draws": 0, "params": {**params, **state.params}}
        mind.restore(start | {"memory": state_to_json(state).get("memory")})
        last = None
        for context, record, calls, team in steps:
            for call in calls:
                _repeat(call, mind)
            core_of(mind).state.team = team
            action = mind.decide(context, record.now, among=grounds_of(record).options.among).action
            if action != record.choice.action:
                disagreements += 1
            if action is not None and last not in (None, action):
                switches += 1
            last = action or last
        seconds += (steps[-1].record.now or 0.0) - (steps[0].record.now or 0.0)
    return _ReplayResult(switches, seconds / 60, disagreements / max(sum(map(len, segments)), 1))
