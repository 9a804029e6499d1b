"""What a result says besides its goals: reversals, side effects, regressions and blockers."""

import re
import threading
from dataclasses import replace
from pathlib import Path

import pytest

import volition
from volition import Action, Brain, Consider, Example, ExampleStep, Goals, Group, Input, Use, curves
from volition.cli.tune_output import show_tuning
from volition.tune import ConsiderationChange, Move, Outcome, Tuning, tune
from volition.tune.reversals import reversals

DAY = """\
needs:
  energy: {rate: -1}
  fun: {rate: -1}
activities:
  nap: {takes: 2, rates: {energy: 4}}
  play: {takes: 2, rates: {fun: 0.25}}
brain:
  actions:
    nap: {consider: [{input: energy, invert: true}]}
    play: {weight: 0.5}
"""
INN = """\
needs:
  energy: {rate: -1}
items:
  bed: {action: rest, gives: {energy: 10}, takes: 5}
"""


def quick(definition, effort=0.005, **options):
    return tune(definition, effort=effort, workers=1, **options)


def aiming(scenario, **goals):
    return scenario.replace(goals=Goals(seconds=150, **goals))


def day_with(load_text, rule):
    return load_text(DAY.replace("nap: {consider", f"nap: {{{rule}, consider"))


def fleeing(*parts, **named):
    inputs = {"health": Input(0, 100), "ammo": Input(0, 9)}
    return Brain(inputs=inputs, considerations=named, actions={"flee": Action(*parts)})


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (curves.Logistic(0.5, -9), curves.Logistic(0.5, 9), "rises with health, where it fell"),
        (curves.Linear(), curves.Linear(scale=-1, offset=1), "falls with health, where it rose"),
        (curves.Linear(), curves.Linear(offset=1), "does not change with health, where it rose"),
        (curves.Bell(0.5, 0.2), curves.Bell(1, 0.2), "rises with health, where it peaked in the middle"),
        (curves.Exponential(4), curves.Exponential(-4), None),  # It bends the other way, and still rises.
        (curves.Logistic(0.5, 9), curves.Logistic(0.5, -9, scale=-1, offset=1), None),
        (curves.Bell(0.4, 0.1), curves.Bell(0.6, 0.1), None),
    ],
)
def test_a_reversal_is_judged_by_the_shape_and_not_by_a_sign(old, new, words):
    remarks = reversals(fleeing(Consider("health", old)), fleeing(Consider("health", new)))

    assert remarks == ([f"flee now {words}."] if words else [])


def test_named_considerations_groups_and_urgencies_are_watched_too(load_text):
    def brain(curve):
        return fleeing(
            Use("hurt"), Group(Consider("ammo"), combine="mean", curve=curve), hurt=Consider("health", curve)
        )

    inn = load_text(INN)
    eager = inn.replace(needs={"energy": replace(inn.needs["energy"], urgency=Consider())})

    assert reversals(brain(curves.Linear()), brain(curves.Linear(scale=-1, offset=1))) == [
        "hurt (in flee) now falls with health, where it rose.",
        "flee now falls with the mean of ammo, where it rose.",
    ]
    assert reversals(inn, eager) == ["energy urgency now rises with energy, where it fell."]


def test_curves_are_matched_when_others_have_been_added_or_removed():
    before, after = fleeing(Consider("ammo"), Consider("health", invert=True)), fleeing(Consider("health"))

    assert reversals(before, after) == ["flee now rises with health, where it fell."]
    assert reversals(before, after, known={("flee", "health")}) == []


def test_tuning_that_turns_a_curve_round_says_so():
    brain = fleeing(Consider("health", curves.Logistic(0.5, -9))).with_action("stay", Action(weight=0.5))
    wishes = [Example({"health": 90}, choose="flee"), Example({"health": 10}, choose="stay")]

    tuning = quick(brain, 0.1, examples=wishes)

    assert tuning.met and tuning.remarks == ("flee now rises with health, where it fell.",)


def test_a_share_takes_one_number_and_what_suffers_is_reported(load_text):
    tuning = quick(aiming(load_text(DAY), share={"nap": 1}), 0.05)

    effects = {each.goal: each for each in tuning.side_effects}
    assert tuning.met and len(tuning.moves) == 1
    assert "mean energy" not in effects and "time on nap" not in effects
    assert effects["mean fun"].after_interval[1] < effects["mean fun"].before_interval[0]


def test_a_search_for_few_changes_resumes_to_the_same_result(load_text, tmp_path):
    day, cancel, path = aiming(load_text(DAY), share={"nap": 1}), threading.Event(), tmp_path / "checkpoint"

    part = quick(
        day,
        0.1,
        only="weight",
        checkpoint=path,
        cancel=cancel,
        progress=lambda now: now.candidates > 2 and cancel.set(),
    )

    assert part.interrupted and quick(day, 0.1, only="weight", checkpoint=path) == quick(
        day, 0.1, only="weight"
    )


def test_a_goal_that_was_met_and_is_lost_is_said_plainly(load_text):
    day = aiming(load_text(DAY), share={"nap": 1}, above={"fun": 30})

    tuning = quick(day, 0.2, only="play.weight")

    assert "The goal 'lowest fun above 30' was met before, and is not now." in tuning.remarks


def test_an_example_that_held_and_now_fails_is_named():
    brain = fleeing(Consider("health")).with_action("stay", Action(weight=0.5))
    wishes = [Example({"health": health}, choose="flee") for health in (30, 35, 40)]
    brain = brain.replace(
        goals=Goals(examples=[Example({"health": 45}, choose="stay", name="calm"), *wishes])
    )

    tuning = quick(brain, 0.1, only="stay")

    assert "goals.examples[0] ('calm') held before, and fails now." in tuning.remarks


@pytest.mark.parametrize(
    ("rule", "culprit", "fix"),
    [
        ("requires: [{input: energy, below: 20}]", "nap.requires (energy below 20)", "nap.requires"),
        ("starts_if: [{input: fun, at_least: 0}], cooldown: 20", "nap.cooldown", "nap.cooldown"),
    ],
)
def test_the_rule_that_blocks_a_level_is_named_and_unlocking_it_meets_the_goal(load_text, rule, culprit, fix):
    day = aiming(day_with(load_text, rule), above={"energy": 40})

    (blocker,) = quick(day, only="play").blockers

    assert blocker.endswith(f"Without {culprit}, the lowest energy is 100. Unlock {fix}, or edit it.")
    assert quick(day, 0.15, only="play.weight", unlock=fix).met


@pytest.mark.parametrize(
    ("rule", "culprit"),
    [("stock: 2", "stock (2)"), ("requires: [{input: energy, below: 5}]", "requires (energy below 5)")],
)
def test_an_item_that_blocks_a_level_is_named(load_text, rule, culprit):
    inn = load_text(INN.replace("takes: 5", f"takes: 5, {rule}"))

    (blocker,) = quick(aiming(inn, above={"energy": 30})).blockers

    assert f"Without items.bed.{culprit}, " in blocker and blocker.endswith("so edit the item.")


def test_a_goal_beyond_the_world_is_told_from_one_that_a_lock_blocks(load_text):
    weak = load_text(
        DAY.replace("energy: 4", "energy: -0.5").replace("rate: -1}\n  fun", "rate: -1, fatal: true}\n  fun")
    )
    slow = load_text(INN.replace("energy: 10", "energy: 4"))  # It loses 1 in each 5 s.
    locked = aiming(load_text(DAY), share={"nap": 0.6}, lock="nap", only="play.inertia")

    (limit,) = quick(aiming(slow, above={"energy": 70})).blockers

    assert re.fullmatch(
        r"Even when rest always wins, the lowest energy is 6\d.*all that the world allows\.", limit
    )
    assert quick(aiming(weak, alive=True)).blockers == ("No action restores energy.",)
    assert quick(locked).blockers == ("No number of nap may move, because of the lock on 'nap'.",)


def test_a_limit_that_may_move_is_no_blocker(load_text):
    day = aiming(day_with(load_text, "requires: [{input: energy, below: 20}]"), share={"nap": 0.6})

    tuning = quick(day, 1e-3, unlock="nap.requires")

    assert not tuning.met and tuning.blockers == ()


def test_a_precondition_that_blocks_happiness_is_named(load_text):
    inn = load_text(INN + "brain: {actions: {rest: {requires: [{input: energy, below: 10}]}}}")

    (blocker,) = quick(aiming(inn, happiness=70)).blockers

    assert blocker.startswith("Without rest.requires (energy below 10), mean happiness is")


ORC = [{"id": "orc", "distance": 9}]
HEALED = ExampleStep({"health": 10, "potions": 1, "enemies": []}, choose="heal", then="finish")


@pytest.mark.parametrize(
    ("wishes", "words"),
    [
        ([Example({"health": 90, "enemies": ORC}, choose="attack")], "Unlock attack.requires, or edit it."),
        ([Example({"health": 10}, choose="heal")], "heal is barred, as potions is missing. Give that input."),
        ([Example(steps=[HEALED, ExampleStep(at=3, choose="heal")])], "Unlock heal.cooldown, or edit it."),
        (
            [Example({"health": 1, "potions": 1, "enemies": ORC}, choose="heal")],
            "Give heal a rank as high as that of flee.",
        ),
        (
            [Example({"health": 90, "enemies": ORC}, choose="flee")],
            "no number of flee or chase may move, because only 'patrol' may.",
        ),
        (
            [Example({"health": 50}, choose="patrol"), Example({"health": 50}, avoid="patrol")],
            "goals.examples[0] and goals.examples[1] contradict each other",
        ),
    ],
)
def test_what_bars_an_example_is_named(wishes, words):
    tuning = quick(volition.load("guard").replace(goals=Goals(examples=wishes, only="patrol")))

    assert words in tuning.blockers[0] and "Not holding: goals.examples[" in str(tuning)


def test_a_precondition_that_bars_recorded_choices_is_named(tmp_path):
    free = fleeing(Consider("health")).with_action("stay", Action(weight=0.5))
    barred = free.with_action(
        "flee", Action(Consider("health"), requires=volition.Require("health", above=75))
    )
    with volition.Recorder(trace := tmp_path / "play.jsonl") as recorder:
        recorder.attach(mind := free.mind())
        for health in range(1, 101):
            mind.decide({"health": health - 0.5})

    (blocker,) = quick(barred, examples=trace).blockers

    assert blocker.startswith("25% of the recorded choices") and "Unlock flee.requires" in blocker


def test_the_command_names_a_blocker_in_place_of_advising_more_effort(command):
    text = DAY.replace("nap: {consider", "nap: {requires: [{input: energy, below: 20}], consider")
    Path("day.yaml").write_text(text + "goals: {share: {nap: 0.5}, seconds: 200}")

    _, out, _ = command("tune", "day.yaml", "-o", "out.yaml", "--effort", 0.02, "--workers", 1)
    _, listed, _ = command("tune", "day.yaml", "--list", "--unlock", "nap.requires")

    assert "Unlock nap.requires" in " ".join(out.split()) and "--effort" not in out
    assert re.search(r"actions.nap.requires\[0\].below +20 +0 +100", listed)


def test_a_result_is_printed_with_its_changes_first_and_within_80_columns(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    brain = fleeing(Consider("health"))
    goal = Outcome("[bold]rest 30% of the time", 12.9, 30.9, "%", True, "8 runs", (12.4, 13.4), (30.1, 31.7))
    effect = Outcome("mean fun", 86, 70, "", None, "8 runs", (85, 87), (68.5, 71.5))
    change = ConsiderationChange("added", "flee", "ammo", "[red]flee now rises with ammo" + ", and on" * 12)
    moves = (Move("actions.flee.weight", 1, 2),)
    tuning = Tuning(brain, brain, moves, (goal,), 64, False, (change,), (effect,), ("A remark.",))

    show_tuning(tuning)

    out = capsys.readouterr().out
    assert out.startswith("- [red]flee now rises") and max(map(len, out.splitlines())) <= 80
    assert re.search(
        r"\[bold\]rest 30% of the time +12.9% +30.9% +met\n +95% interval +12.4 to 13.4 +30.1", out
    )
    assert re.search(r"side effect .*\nmean fun +86 +70", out) and "- A remark." in out
    assert "Considerations: 1 added. Other numbers: 1 changed." in out
    assert "12.9% -> 30.9%: met (95% intervals: 12.4 to 13.4 -> 30.1 to 31.7)" in str(tuning)
