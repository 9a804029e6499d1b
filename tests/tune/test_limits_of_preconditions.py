"""Tuning the limits of preconditions and filters, and the params that those and formulas read."""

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
from volition.tune.knobs import with_values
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


SCOUT = """\
inputs:
  health: {range: [0, 100]}
  armed: {type: bool}
  distance: {range: [0, 30], of: foes}
  close: {count_of: foes, where: [{input: distance, below: 5}], range: [0, 6]}
actions:
  flee:
    requires: [{input: health, above: 20, below: 40}]   # Hurt, but on its feet.
    starts_if: [{not: {any: [{input: $since.rest, below: 8}, {input: armed, above: 0}]}}]
  shout:
    weight: 0.8
    requires: [{input: close, at_least: 1}]
  rest: {weight: 0.1}
"""
BAND, WAIT = "actions.flee.requires[0]", "actions.flee.starts_if[0].not.any[0].below"
CROWD, REACH = "actions.shout.requires[0].at_least", "inputs.close.where[0].below"


def limits(definition, **names):
    return {k.where: (k.low, k.high) for k in movable(definition, **names) if k.kind == "limit"}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ({}, []),
        ({"only": ["flee", "health"]}, []),
        ({"only": "flee.requires"}, [f"{BAND}.above", f"{BAND}.below"]),
        ({"only": "flee.below"}, [f"{BAND}.below", WAIT]),
        ({"only": "limit", "lock": "flee"}, [CROWD, REACH]),
        ({"unlock": "close.where"}, [REACH]),
        ({"unlock": "starts_if", "lock": "rest"}, [WAIT]),
        ({"unlock": "flee.requires", "lock": "flee"}, []),
    ],
)
def test_a_written_limit_moves_when_it_is_asked_for_and_not_locked(load_text, names, expected):
    assert list(limits(load_text(SCOUT), **names)) == expected


def test_unlock_adds_to_what_moves_anyway(load_text):
    moving = movable(load_text(SCOUT), only="rest.weight", unlock="shout.cooldown")

    assert [knob.where for knob in moving] == ["actions.shout.cooldown", "actions.rest.weight"]


def test_a_limit_has_the_range_of_its_input_and_never_passes_the_opposite_limit(load_text):
    scout = load_text(SCOUT)
    knobs = movable(scout, only="flee.requires")

    assert limits(scout, only="limit") == {
        f"{BAND}.above": (0, 30),
        f"{BAND}.below": (30.2, 100),
        WAIT: (0, 24),
        CROWD: (0, 6),
        REACH: (0, 30),
    }
    assert limits(scout, only="flee.above") == {f"{BAND}.above": (0, 39.8)}
    narrowest = with_values(scout, knobs, [knobs[0].moved(1), knobs[1].moved(-1)])
    assert narrowest.actions["flee"].requires[0].holds(30.1)


def near(count):
    return {"health": 90, "armed": False, "foes": [{"id": f"f{i}", "distance": 1} for i in range(count)]}


@pytest.mark.parametrize("grow", [False, True])
def test_examples_move_the_limit_on_a_count_to_a_whole_number(load_text, grow):
    wishes = [volition.Example(near(2), choose="rest"), volition.Example(near(3), choose="shout")]

    tuning = tune(load_text(SCOUT), examples=wishes, only="shout.requires", grow=grow, effort=0.05, workers=1)

    assert [(move.where, move.after) for move in tuning.moves] == [(CROWD, 3)]


def test_a_trace_loosens_written_limits_and_the_file_keeps_its_comments(load_text, tmp_path):
    def anywhere(rng):
        foes = [{"id": "orc", "distance": rng.uniform(0, 30)}]
        return {"health": rng.uniform(0, 100), "armed": False, "foes": foes}

    text = SCOUT.replace("$since.rest", "health")
    (source := tmp_path / "scout.yaml").write_text(text)
    teacher = load_text(text.replace("below: 40", "below: 70").replace("below: 5", "below: 15"))
    records = play(teacher, random.Random(0), 90, anywhere, lambda *_: None)

    tuning = tune(volition.load(source), examples=records, only="below", effort=0.05, workers=1)
    volition.save(tuning.after, tmp_path / "out.yaml", like=source)

    moved = {move.where: move.after for move in tuning.moves}
    assert moved == pytest.approx({f"{BAND}.below": 70, REACH: 15}, abs=2)
    assert volition.load(tmp_path / "out.yaml") == tuning.after
    assert "# Hurt, but on its feet." in (tmp_path / "out.yaml").read_text()


def test_a_score_function_moves_a_limit(load_text):
    def misses(brain):
        chosen = [brain.mind().decide({**near(0), "health": h}, 0).action for h in range(25, 100, 10)]
        return -abs(chosen.count("flee") - 5)

    tuning = tune(load_text(SCOUT), score=misses, only="flee.requires.below", effort=0.1, workers=1)

    assert 65 < tuning.after.actions["flee"].requires[0].below <= 75


def test_the_conditions_of_items_and_effects_never_move():
    town = volition.load("town")

    assert all(where.startswith(("actions.", "inputs.", "params.")) for where in limits(town, only="limit"))
    assert any(item.requires for item in town.items.values())
