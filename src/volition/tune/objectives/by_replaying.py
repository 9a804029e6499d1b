"""Judge how often a plain brain switches, by playing recorded contexts to it in order."""

from __future__ import annotations

import dataclasses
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
from volition.tune.judge import PARTS, KnobValues, Mark, Trial, too_many_switches
from volition.tune.knobs import Knob, with_params
from volition.tune.result import Outcome

_LONGEST = 500
"""Decisions in a stretch. A quick trial plays one stretch."""
_MOST_STRETCHES = 40


class _Moment(NamedTuple):
    context: dict[str, Any]
    record: Record
    finished: bool
    """The game had ended the action before."""


class _Tally(NamedTuple):
    switches: int
    minutes: float
    departures: float
    """The share of choices that are not the recorded ones."""


class ByReplaying:
    thrift = 4e-4

    def __init__(self, brain: Brain, knobs: Sequence[Knob], cases: Sequence[Case], most: float) -> None:
        for _, _, function in functions_in(brain.actions):
            raise UsageError(f"switches cannot be replayed with the function {function.name!r}. Use score=.")
        lifted, self._names = with_params(brain, knobs)
        self._brain, self._most = _by_name(lifted), most
        records = sorted((case.record for case in cases if case.record.mind), key=lambda each: each.mind)
        if not records or any(each.now is None for each in records):
            raise UsageError(
                "a brain's switches are counted over recorded play. Give a trace with --examples, "
                "from a game that passes `now`."
            )
        minds = [list(own) for _, own in groupby(records, key=lambda each: each.mind)]
        stretches = [own[i : i + _LONGEST] for own in minds for i in range(0, len(own), _LONGEST)]
        stretches = [each for each in stretches if (each[-1].now or 0.0) > (each[0].now or 0.0)]
        if not stretches:
            raise UsageError("no time passes in this trace, so it has no switches a minute.")
        self._stretches = list(map(_moments, stretches[:: -(-len(stretches) // _MOST_STRETCHES)]))
        self._cost = 1.2e-5 + 5e-7 * len(knobs)
        self.work = self._cost * max(map(len, self._stretches))

    def marks(self, candidates: Sequence[KnobValues], trial: Trial) -> list[Mark]:
        stretches = trial.share_of(self._stretches)
        work, marks = self._cost * sum(map(len, stretches)), []
        for values in candidates:
            tally = _play(self._brain, dict(zip(self._names, values, strict=True)), stretches)
            excess = too_many_switches(tally.switches / tally.minutes, self._most)
            marks.append(Mark(20 * excess + 4 * tally.departures, work, not excess))
        return marks

    def observe(self, definition: Brain, seed: int, part: int) -> _Tally:
        return _play(_by_name(definition), {}, self._stretches[part::PARTS])

    def outcomes(self, before: Sequence[_Tally], after: Sequence[_Tally]) -> list[Outcome]:
        minutes = sum(each.minutes for each in after)
        old, new = (sum(part.switches for part in each) / minutes for each in (before, after))
        goal, basis = f"at most {self._most:g} switches a minute", f"{minutes:.3g} recorded minutes"
        return [Outcome(goal, old, new, "", new <= self._most, basis)]


def _by_name(brain: Brain) -> Brain:
    """A record holds inputs by their names, and the values that params had."""
    inputs = {name: dataclasses.replace(each, from_=None) for name, each in brain.inputs.items()}
    params = {
        name: dataclasses.replace(each, from_=each.from_ and f"${name}")
        for name, each in brain.params.items()
    }
    return brain.replace(inputs=inputs, params=params)


def _moments(records: Sequence[Record]) -> list[_Moment]:
    def plain(measures: Mapping[str, Measure]) -> dict[str, Any]:
        return {
            name: value if own is None else Reading(value, *own) for name, (value, own) in measures.items()
        }

    def context(record: Record) -> dict[str, Any]:
        lists = {
            name: [
                plain(values.inputs) | {"id": target.row if target.id is None else target.id}
                for target, values in zip(*rows, strict=True)
            ]
            for name, rows in grounds_of(record).lists.items()
        }
        return (
            plain(grounds_of(record).own.inputs)
            | lists
            | {f"${n}": value for n, value in grounds_of(record).params.items()}
        )

    return [_Moment(context(each), each, grounds_of(each).state.action is None) for each in records]


def _play(brain: Brain, params: Mapping[str, float], stretches: Sequence[Sequence[_Moment]]) -> _Tally:
    switches, seconds, departures = 0, 0.0, 0
    for moments in stretches:
        first, mind = moments[0].record, brain.mind()
        mind.restore(
            {
                "seed": grounds_of(first).state.seed,
                "draws": 0,
                "params": {**params, **grounds_of(first).state.params},
            }
        )
        last = None
        for context, record, finished in moments:
            if finished:
                mind.finish(record.now)
            action = mind.decide(context, record.now, among=grounds_of(record).options.among).action
            departures += action != record.choice.action
            switches += action is not None and last not in (None, action)
            last = action or last
        seconds += (moments[-1].record.now or 0.0) - (first.now or 0.0)
    return _Tally(switches, seconds / 60, departures / max(sum(map(len, stretches)), 1))
