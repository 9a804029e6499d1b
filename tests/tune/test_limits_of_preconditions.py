"""Tuning the params that preconditions, filters and formulas read."""

import io
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from language_strategies import full_brains, meddle_with_memory, random_full_context

import volition
from volition.check.case_sources import cases_of
from volition.decide.candidate import LEFT_OUT
from volition.files.trace_files import parse_records
from volition.tune import tune
from volition.tune.objectives.example_batch import ExampleBatch
from volition.tune.tuner import movable

FIGHTER = """
inputs:
  distance: {range: [0, 10], of: foes}
  close: {count_of: foes, where: [{input: distance, below: reach}], range: [0, 3]}
params: {rest: {value: 3, range: [0, 10]}, reach: {value: 6, range: [0, 10]}}
actions:
  strike:
    targets: foes
    requires: [{input: $target.since_failed, at_least: rest}, {input: $target.team, below: 1}]
    consider: [{input: distance, invert: true}]
  flee: {weight: 0.9, consider: [{input: close}]}
  idle: {weight: 0.2}
"""


def play(brain, rng, rounds, context_of, meddle):
    """Return the records of a team of two, which decides twice a second."""
    team, stream = volition.Team(), io.StringIO()
    minds, recorder = [brain.mind(team=team) for _ in range(2)], volition.Recorder(stream)
    for mind in minds:
        recorder.attach(mind)
    for now in np.arange(rounds) / 2:
        for mind in minds:
            mind.decide(context_of(rng), now)
            meddle(rng, [mind], now)
    return list(parse_records("trace", stream.getvalue().splitlines()))


@settings(max_examples=settings().max_examples // 4)
@given(full_brains(with_functions=False), st.integers(0, 2**32))
def test_the_arrays_give_the_scores_of_the_rules_at_any_value_of_a_param(brain, seed):
    brain = brain.replace(fallback=None)  # That may be chosen, and scored, when it is not eligible.
    records = play(brain, random.Random(seed), 4, random_full_context, meddle_with_memory)
    batch, values = ExampleBatch(brain, brain, ["p"], cases_of(brain, records)), [0.25, 0.5, 0.75]

    with np.errstate(all="ignore"):
        scores = batch.scores({"p": np.array(values)[:, None]}, len(values)).score

    for value, by_option in zip(values, scores, strict=True):
        moved = brain.replace(params={**brain.params, "p": replace(brain.params["p"], value=value)})
        for case, found in zip(batch.cases, by_option.T, strict=True):
            expected = [c.score or 0 for c in case.trace(moved).candidates if c.verdict not in LEFT_OUT]
            assert [s for s in found if s > 1e-9] == pytest.approx([s for s in expected if s > 1e-9])


def fighter(load_text, rest, reach):
    return load_text(FIGHTER.replace("value: 3", f"value: {rest}").replace("value: 6", f"value: {reach}"))


def test_imitation_finds_a_wait_on_memory_and_the_reach_of_a_count(load_text):
    def foes(rng):
        return {"foes": [{"id": i, "distance": rng.uniform(0, 10)} for i in range(rng.randint(1, 4))]}

    def fail_often(rng, minds, now):
        if rng.random() < 0.5:
            minds[0].fail(now)

    records = play(fighter(load_text, 3, 6), random.Random(1), 150, foes, fail_often)

    tuning = tune(fighter(load_text, 8, 2), examples=records, only=["rest", "reach"], effort=0.2, workers=1)

    assert tuning.met
    assert 2.5 < tuning.after.params["rest"].value <= 3  # It decides twice a second.
    assert tuning.after.params["reach"].value == pytest.approx(6, abs=0.2)


def test_steps_find_a_wait_on_memory(load_text):
    steps = [
        volition.ExampleStep({"foes": [{"id": "a", "distance": 7}]}, choose="strike", then="fail"),
        volition.ExampleStep(at=5, avoid="strike"),
        volition.ExampleStep(at=6, choose="strike"),
    ]

    tuning = tune(load_text(FIGHTER), examples=volition.Example(steps=steps), only="rest", workers=1)

    assert 5 < tuning.after.params["rest"].value <= 6


def test_a_limit_stays_unless_it_is_named(load_text):
    assert [knob.where for knob in movable(load_text(FIGHTER)) if knob.is_param] == []
