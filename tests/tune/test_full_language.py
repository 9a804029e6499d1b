"""Tuning named considerations, scores, curves on groups, derived files and examples with steps."""

import dataclasses
import json
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from language_strategies import full_brains, random_full_context
from support import Ramp

import volition
from volition import Action, Brain, Consider, Group, Input, Param, Use, curves
from volition.tune import tune
from volition.tune.knobs import knobs_of, with_params, with_values
from volition.tune.tuner import movable

SOLDIER = """\
inputs:
  health: [0, 100]
  hour: [0, 24]
  distance: {range: [0, 30], of: enemies}
  kind: {one_of: [grunt, medic, tank], of: enemies}
considerations:
  near: {input: distance, invert: true, curve: power}  # Shared.
  spare: {input: health, curve: bell}
actions:
  strike:
    tags: [melee]
    targets: enemies
    consider:
      - {use: near, exponent: 3}
      - {input: kind, scores: {medic: 1, grunt: 0.6}}
  shoot: {targets: enemies, weight: 0.7, consider: [{use: near}]}
  hide:
    consider:
      - {curve: logistic, invert: true, consider: [{input: health}]}
  patrol: {weight: 0.2, consider: [{input: hour, curve: sine}]}
"""
QUICK = {"workers": 1, "effort": 0.05}


@pytest.fixture(autouse=True)
def in_a_folder_with_the_soldier(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("soldier.yaml").write_text(SOLDIER)


def extended(text):
    Path("derived.yaml").write_text(f"extends: soldier.yaml\n{text}")
    return volition.load("derived.yaml")


def moved(definition, **names):
    return [knob.where for knob in movable(definition, **names)]


def with_numbers(brain, numbers):
    knobs = knobs_of(brain)
    assert numbers.keys() <= {knob.where for knob in knobs}
    return with_values(brain, knobs, [numbers.get(knob.where, knob.value) for knob in knobs])


def test_each_number_is_listed_once_where_it_is_written():
    assert moved(extended(""), lock=["weight", "scale", "offset"]) == [
        "actions.strike.consider[0].exponent",
        "considerations.near.shift",
        "actions.strike.consider[1].scores.medic",
        "actions.strike.consider[1].scores.grunt",
        "considerations.near.exponent",
        "actions.hide.consider[0].midpoint",
        "actions.hide.consider[0].steepness",
        "actions.patrol.consider[0].frequency",
        "actions.patrol.consider[0].phase",
    ]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("near.exponent", ["actions.strike.consider[0].exponent", "considerations.near.exponent"]),
        ("considerations.near.exponent", ["considerations.near.exponent"]),
        ("strike.near.exponent", ["actions.strike.consider[0].exponent"]),
        ("shoot.distance.shift", ["considerations.near.shift"]),
        ("kind.grunt", ["actions.strike.consider[1].scores.grunt"]),
        ("kind.scores", [f"actions.strike.consider[1].scores.{name}" for name in ("medic", "grunt")]),
        ("hide.midpoint", ["actions.hide.consider[0].midpoint"]),
        ("melee.weight", ["actions.strike.weight"]),
    ],
)
def test_a_lock_names_a_number_by_its_consideration_its_input_or_a_tag(name, expected):
    soldier = extended("")

    assert moved(soldier, only=name) == expected
    assert moved(soldier, lock=name) == [where for where in moved(soldier) if where not in expected]


def test_the_list_says_which_actions_use_a_shared_number(command):
    arguments = ("tune", "soldier.yaml", "--list", "--only", "near")
    used_by = {
        each["where"]: each.get("used_by") for each in json.loads(command(*arguments, "--json")[1])["numbers"]
    }

    assert used_by["considerations.near.shift"] == ["strike", "shoot"]
    assert used_by["considerations.near.exponent"] == ["shoot"]
    assert used_by["actions.strike.consider[0].exponent"] is None
    assert "strike, shoot" in command(*arguments)[1]


def test_a_shared_number_is_written_once_and_a_key_beside_use_stays_there():
    numbers = {"considerations.near.exponent": 1.5, "actions.strike.consider[0].exponent": 4}

    volition.save(with_numbers(volition.load("soldier.yaml"), numbers), "out.yaml", like="soldier.yaml")

    expected = SOLDIER.replace("curve: power}", "curve: power, exponent: 1.5}")
    assert Path("out.yaml").read_text() == expected.replace("near, exponent: 3", "near, exponent: 4")


def test_a_use_with_another_curve_keeps_its_own_numbers():
    brain = Brain(
        inputs={"x": Input()},
        considerations={"soft": Consider("x", curves.Logistic(steepness=5))},
        actions={"a": Action(Use("soft")), "b": Action(Use("soft", curve=curves.Logit))},
    )

    tuned = with_numbers(brain, {"considerations.soft.steepness": -8})  # No logit can have that.

    assert tuned.considerations["soft"].curve == curves.Logistic(steepness=-8)
    assert tuned.actions["b"].consider == (Use("soft", curve=curves.Logit, steepness=5),)


def test_a_param_stays_legal_for_a_consideration_that_nothing_uses():
    brain = Brain(
        inputs={"x": Input()},
        params={"sharp": 5},
        considerations={"spare": Consider("x", curves.Logit(steepness="sharp"))},
        actions={"a": Action(Consider("x", curves.Logistic(steepness="sharp")))},
    )

    [knob] = movable(brain, only="sharp")

    assert with_values(brain, [knob], [knob.moved(-1)]).params["sharp"].value > 0


def assert_params_and_numbers_agree(brain, rng, contexts):
    knobs = knobs_of(brain)
    values = [knob.moved(rng.choice([0, rng.uniform(-1, 1), rng.uniform(-0.1, 0.1)])) for knob in knobs]
    (lifted, names), tuned = with_params(brain, knobs), with_values(brain, knobs, values)
    minds = lifted.mind(params=dict(zip(names, values, strict=True))), tuned.mind()

    for now, context in enumerate(contexts):
        for name in brain.actions:
            one, other = (mind.decide(context, now, among=[name]) for mind in minds)
            assert one == other
    return tuned


@settings(max_examples=max(settings().max_examples // 10, 1))
@given(full_brains(), st.integers(0, 2**32))
def test_params_in_place_of_knobs_choose_as_the_numbers_do_in_any_brain(brain, seed):
    rng = random.Random(seed)

    assert_params_and_numbers_agree(brain, rng, [random_full_context(rng) for _ in range(4)])


@pytest.mark.parametrize("seed", range(4))
def test_params_in_place_of_knobs_score_as_the_numbers_do_through_every_kind_of_use(seed):
    named = {
        "soft": Consider(curve=curves.Logistic(steepness=5, scale=0.9)),
        "surge": Use("soft", input="x", curve=curves.Exponential),
        "flat": Consider("x", curves.Constant(0.5)),
        "own": Consider("x", Ramp()),
        "liked": Consider("kind", scores={"a": 0.5, "b": "p"}),
        "both": Group(Use("surge", offset=0.1), Use("liked"), combine="mean"),
        "bent": Use("both", curve=curves.Power),
        "split": Consider("x", curves.Piecewise().then(Use("flat"), until=0.5).then(Use("own"))),
        "drawn": Consider("x", curves.Keyframes([(0, 0.2), (1, 0.8)])),
    }
    uses = [
        *(Use(name) for name in named if name != "soft"),
        Use("soft", input="x"),
        Use("surge", curve=curves.Logit),
        Use("flat", curve=curves.Sine),
        Use("flat", scale=0.5),
        Use("own", start=0.4),
        Use("liked", scores={"b": 0.3}),
        Use("liked", input="x", curve=curves.Bell),
        Use("surge", input="kind", scores={"a": 0.7}),
        Use("both", scale=0.8),
        Use("bent", consider=[Use("drawn"), curves.Constant(0.9)]),
        Use("split", pieces=[(curves.Linear(), 0.3), Use("drawn")]),
        Use("drawn", points=[[0, 0.9], [0.5, 0.4], [1, 0.6]]),
        Use("drawn", curve=curves.Keyframes, scale=0.9),
    ]
    brain = Brain(
        inputs={"x": Input(), "kind": Input(one_of=["a", "b"])},
        params={"p": Param(0.4)},
        considerations=named,
        actions={f"act{i}": Action(use) for i, use in enumerate(uses)},
    )
    rng = random.Random(seed)
    contexts = [{"x": rng.random(), "kind": kind} for kind in "abab"]

    tuned = assert_params_and_numbers_agree(brain, rng, contexts)

    assert [action.consider[0].use for action in tuned.actions.values()] == [use.use for use in uses]


@pytest.mark.parametrize(
    ("only", "example"),
    [
        (
            "scores",
            "{when: {enemies: [{id: g, kind: grunt, distance: 3}, {id: m, kind: medic, distance: 3}]}, "
            "choose: strike, target: g}",
        ),
        ("hide.midpoint", "{when: {health: 70, hour: 6, enemies: []}, choose: hide}"),
        ("phase", "{when: {health: 70, hour: 18, enemies: []}, choose: patrol}"),
    ],
)
def test_scores_curves_on_groups_and_sines_are_tuned(only, example):
    tuning = tune(extended(f"goals: {{examples: [{example}]}}"), only=only, **QUICK)

    assert (tuning.outcomes[0].before, tuning.outcomes[0].after) == (0, 100)


def test_tuning_a_derived_file_writes_only_the_differences(command):
    example = "{when: {health: 70, hour: 6, enemies: [{distance: 20}]}, choose: shoot}"
    goals = f"goals:\n  examples:\n    - {example}\n"
    extended(goals)

    status, out, err = command(
        *("tune", "derived.yaml", "-o", "out.yaml", "--only", "considerations.near.exponent"),
        *("--workers", "1", "--effort", "0.05", "--json"),
    )

    assert status == 0, err
    [move] = json.loads(out)["moves"]
    written = f"considerations:\n  near: {{exponent: {move['after']:g}}}\n"
    assert 0.7 * (1 / 3) ** move["after"] > 0.2  # What patrol scores at its peak.
    assert Path("out.yaml").read_text() == f"extends: soldier.yaml\n{goals}{written}"
    assert Path("soldier.yaml").read_text() == SOLDIER


@pytest.mark.parametrize("curve", ["logistic", "keyframes, points: [[0, 0], [0.8, 0.9], [0.9, 1]]"])
def test_an_example_with_steps_tunes_a_consideration_of_the_memory(curve):
    text = """
considerations:
  fresh: {input: $elapsed, range: [0, 60], invert: true, curve: CURVE}
actions:
  patrol: {weight: 0.9, consider: [{use: fresh}]}
goals:
  only: fresh
  examples:
    - steps:
        - {at: 0, when: {health: 50, enemies: []}, choose: patrol}
        - {at: 8, choose: patrol}
        - {at: 14, choose: hide}
"""

    mind = tune(extended(text.replace("CURVE", curve)), **QUICK).after.mind()

    choices = [mind.decide({"health": 50, "enemies": []}, now).action for now in (0, 8, 14)]
    assert choices == ["patrol", "patrol", "hide"]


def test_a_curve_on_a_group_in_an_urgency_is_tuned_and_kept():
    house = volition.load("house")
    urgency = Group(Consider(invert=True), curve=curves.Power(exponent=3))
    house = house.replace(
        needs={**house.needs, "fun": dataclasses.replace(house.needs["fun"], urgency=urgency)}
    )

    tuned = with_numbers(house, {"needs.fun.urgency.exponent": 4})

    assert tuned.needs["fun"].urgency == Group(Consider(invert=True), curve=curves.Power(exponent=4))
