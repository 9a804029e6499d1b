"""Explanations speak of names, bools, joined preconditions and named considerations in a designer's words."""

import pytest

import volition

BRAIN = """
inputs:
  armed: bool
  stance: {one_of: [standing, crouched, prone]}
  health: [0, 100]
  ammo: [0, 30]
  distance: {range: [0, 30], of: enemies}
  nearest: {min_of: distance}
  room: {formula: nearest * 2}
  spent: {formula: health / (ammo - 3)}
params: {panic: 30}
considerations:
  hurt: {input: health, invert: true}
  exposed: {input: stance, scores: {standing: 1, prone: 0.2}}
  danger: {combine: mean, curve: power, consider: [{use: hurt}, {use: exposed}]}
  split: {input: ammo, curve: piecewise, pieces: [{until: 0.5, use: hurt}, {curve: linear}]}
actions:
  act: {ACTION}
  idle: {weight: 0.9}
"""
CONTEXT = {"armed": False, "stance": "prone", "health": 80, "ammo": 3, "enemies": []}


@pytest.fixture
def mind_with(tmp_path):
    def make(action):
        (tmp_path / "brain.yaml").write_text(BRAIN.replace("ACTION", action))
        return volition.load(tmp_path / "brain.yaml").mind()

    return make


@pytest.mark.parametrize(
    ("precondition", "why"),
    [
        ("armed", "armed is false, and must be true"),
        ("{not: {not: armed}}", "armed is false, and must be true"),
        ("{not: ammo}", "ammo is 3, and must be 0"),
        ("{input: stance, is: [standing, crouched]}", "stance is prone, and must be standing or crouched"),
        ("{not: {input: stance, is: prone}}", "stance is prone, and must not be prone"),
        ("{input: health, is: panic}", "it requires health to be panic, and health is 80 and panic is 30"),
        ("{not: {input: health, above: 50}}", "it requires health at most 50, and health is 80"),
        ("{not: {input: ammo, above: 1, below: 5}}", "ammo is 3, and must not be both above 1 and below 5"),
        ("{not: {any: [armed, ammo]}}", "ammo is 3, and must be 0"),
        ("{not: {input: $since, at_least: 2}}", "act has never been used, and needs less than 2 s"),
        (
            "{input: $since, at_least: 1, below: 2}",
            "act has never been used, and needs less than 2 s and at least 1 s",
        ),
        (
            "{not: {input: $count, is: 0}}",
            "act has been used 0 times, and the number of uses of act must not be 0",
        ),
        ("{input: $count, is: 2}", "act has been used 0 times, and it needs exactly 2"),
        (
            "{any: [armed, $last.idle]}",
            "every alternative fails: armed is false, and must be true; idle was not the last action",
        ),
        ("room", "room is missing, as no target in 'enemies' has distance"),
        ("spent", "spent is missing, as health / (ammo - 3) comes to no finite number"),
    ],
)
def test_a_precondition_says_what_is_so_and_what_must_be(mind_with, precondition, why):
    trace = mind_with(f"requires: [{precondition}]").explain(CONTEXT, 0)

    assert trace.to_dict()["candidates"][0]["why"] == why
    assert why in str(trace)


def test_a_precondition_of_starting_says_so(mind_with):
    trace = mind_with("starts_if: [armed]").explain(CONTEXT)

    assert trace.candidates[0].why == "armed is false, and must be true to start"


def test_the_working_names_each_named_consideration_and_gives_values_as_words(mind_with):
    parts = "{use: danger}, {use: split}, {input: armed, invert: true}, {input: $elapsed, range: [-1, 1]}"
    trace = mind_with(f"consider: [{parts}]").explain(CONTEXT, 0)

    assert [line.removeprefix(" " * 6) for line in str(trace).splitlines()[4:-1]] == [
        "danger: x 0.200 -> power -> 0.040",
        "  mean of 2 -> 0.200",
        "    hurt: health = 80 -> inverted x 0.200 -> linear -> 0.200",
        "    exposed: stance = prone -> scores -> 0.200",
        "split: ammo = 3 -> x 0.100 -> piecewise -> 0.200",
        "  hurt: health = 80 -> inverted x 0.200 -> linear -> 0.200",
        "  x 0.100 -> linear -> 0.100",
        "armed = false -> inverted x 1.000 -> linear -> 1.000",
        "$elapsed = 0 s -> x 0.500 -> linear -> 0.500",
    ]
    steps = trace.to_dict()["candidates"][0]["steps"]
    assert [step.get("use") for step in steps] == ["danger", "split", None, None]
    assert steps[2]["label"] == "false"
