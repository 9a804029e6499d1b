"""Tuning and growing to many examples. Each result is judged on contexts that the tuner never saw."""

import random

import pytest

import volition
from volition import Action, Brain, Consider, Example, Input, curves
from volition.tune import tune

INPUTS = {"health": Input(0, 100), "danger": Input(0, 100), "noise": Input(0, 100)}
TEACHER = Brain(
    inputs=INPUTS,
    actions={
        "heal": Action(Consider("health", curves.Power(2), invert=True), weight=1.2),
        "flee": Action(Consider("danger", curves.Logistic(0.6, 8))),
        "idle": Action(weight=0.3),
    },
)
SCRAMBLED = TEACHER.replace(
    actions={
        "heal": Action(Consider("health", curves.Power(6, 0.7, scale=-1.5, offset=0.8), invert=True)),
        "flee": Action(Consider("danger", curves.Logistic(0.1, -20, scale=0.4, offset=-0.6))),
        "idle": Action(weight=1.7),
    }
)


def contexts(count, seed="seen"):
    rng = random.Random(seed)
    return [{name: rng.uniform(0, 100) for name in INPUTS} for _ in range(count)]


def choices(brain, count=300):
    return [Example(each, choose=brain.mind().decide(each).action) for each in contexts(count)]


def agreement(one, other):
    minds = one.mind(), other.mind()
    return (
        sum(len({mind.decide(each).action for mind in minds}) == 1 for each in contexts(1000, "fresh")) / 10
    )


def imitating(brain, examples, **options):
    return tune(brain, examples=examples, effort=0.03, workers=1, **options)


def recorded(path, brain, player=None):
    mind = brain.mind()
    with volition.Recorder(path) as recorder:
        recorder.attach(mind)
        for second, context in enumerate(contexts(300)):
            if player is not None:
                mind.force(player.mind().decide(context).action, now=second)
            mind.decide(context, second)
    return path


def test_a_scrambled_brain_is_recovered_from_choices_alone():
    tuning = imitating(SCRAMBLED, choices(TEACHER))

    assert agreement(TEACHER, SCRAMBLED) < 50 and agreement(TEACHER, tuning.after) >= 98
    assert tuning.met


def test_a_trace_with_scores_gives_back_the_numbers_that_made_it(tmp_path):
    tuning = imitating(SCRAMBLED, recorded(tmp_path / "play.jsonl", TEACHER))

    flee = tuning.after.actions["flee"].consider[0].curve
    assert (flee.midpoint, flee.steepness) == pytest.approx((0.6, 8), rel=0.03)
    assert tuning.outcomes[0].basis == "30 decisions that the search never saw"


def test_stray_choices_are_not_imitated():
    rng, examples = random.Random(0), choices(TEACHER)
    examples[::10] = [Example(each.when, choose=rng.choice(list(TEACHER.actions))) for each in examples[::10]]

    assert agreement(TEACHER, imitating(SCRAMBLED, examples).after) >= 96


def test_many_examples_move_only_the_number_that_is_wrong():
    pupil = TEACHER.with_action("idle", Action(weight=0.6))

    (move,) = imitating(pupil, choices(TEACHER)).moves

    assert (move.where, move.after) == ("actions.idle.weight", pytest.approx(0.3, abs=0.02))


def test_one_new_wish_among_many_examples_that_hold_comes_to_hold():
    wish = Example({"health": 100, "danger": 48, "noise": 0}, choose="flee")  # It flees from 49.4 up.

    assert imitating(TEACHER, [*choices(TEACHER, 100), wish]).met


def test_the_edge_of_a_step_is_found_though_it_has_no_slope():
    teacher = TEACHER.with_action("flee", Action(Consider("danger", curves.Step(0.8))))
    pupil = TEACHER.with_action("flee", Action(Consider("danger", curves.Step(0.3))))

    assert agreement(teacher, imitating(pupil, choices(teacher)).after) >= 98


def test_a_blank_brain_grows_what_a_recorded_player_heeds_and_no_more(tmp_path):
    blank = Brain(inputs=INPUTS, actions=dict.fromkeys(TEACHER.actions, Action()))

    grown = imitating(blank, recorded(tmp_path / "play.jsonl", blank, player=TEACHER), grow=True).after

    read = {name: [each.input for each in action.consider] for name, action in grown.actions.items()}
    assert read == {"heal": ["health"], "flee": ["danger"], "idle": []}
    assert agreement(TEACHER, grown) >= 96


def test_a_few_examples_that_no_numbers_meet_add_one_consideration():
    wishes = [(10, "flee"), (90, "idle")]
    examples = [Example({"health": 90, "danger": 70, "noise": x}, choose=action) for x, action in wishes]

    tuning = imitating(TEACHER, examples, grow=True)

    assert tuning.met and len(tuning.changes) == 1
    assert tuning.after.actions["heal"] == TEACHER.actions["heal"]
