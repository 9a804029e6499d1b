"""Kinds of input, preconditions, memory and reuse in files: reading, faults, saving and the schema."""

import json

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from language_strategies import full_brains
from support import Ramp

import volition
from volition import FileError, Input, Require
from volition.files.saving import to_data
from volition.files.schema import json_schema

SCHEMA = jsonschema.Draft7Validator(json_schema([Ramp]))
SOLDIER = """\
inputs:
  armed: bool
  stance: {one_of: [standing, prone]}
  health: [0, 100]
  distance: {range: [0, 30], of: enemies}
  close: {count_of: enemies, where: [{input: distance, below: 8}], range: [0, 4]}
  nearest: {min_of: distance}
  pressure: {formula: close / max(health, 1, nerve), range: [0, 0.2]}  # How hard it is pressed.
params: {nerve: 2}
considerations:
  near: {input: distance, invert: true, curve: power}  # Shared.
actions:
  strike:
    tags: [melee]
    targets: enemies
    requires:
      - {not: {input: stance, is: prone}}
      - {input: $since.melee, at_least: 3}
    starts_if: [{input: armed, is: true}]
    consider:
      - {use: near, exponent: 3, invert: false}
      - {input: stance, scores: {standing: 1}}
"""


@pytest.fixture
def load(tmp_path):
    def load(text, name="b.yaml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return volition.load(tmp_path / name)

    return load


def test_a_formula_with_commas_needs_no_quotes(load):
    assert load(SOLDIER).inputs["pressure"] == Input(0, 0.2, formula="close / max(health, 1, nerve)")


def test_names_may_be_in_any_letter_case(load):
    shouted = SOLDIER
    for name in [
        "is: prone",
        "$since.melee",
        "use: near",
        "min_of: distance",
        "count_of: enemies",
        "{standing:",
    ]:
        shouted = shouted.replace(name, name.upper())

    assert load(shouted.replace("close / max(health", "Close / max(HEALTH")) == load(SOLDIER)


def test_names_that_look_like_numbers_or_truths_stay_names(load):
    brain = load("inputs: {v: {one_of: [yes, no, 1]}}\nactions: {a: {requires: {input: v, is: [no, 1]}}}")

    assert brain.actions["a"].requires == (Require("v", is_=["no", "1"]),)


@pytest.mark.parametrize("name", ["d.yaml", "d.json"])
def test_data_keeps_its_types(load, tmp_path, name):
    data = {"n": 5, "id": "5", "on": True, "word": "true", "no": "no", "x": [2.0, None, "1e3", 1e-9, {}, ""]}
    brain = load(json.dumps({"actions": {"a": {"data": data}}}).replace("1e-09", "1.0e-9"), name)
    volition.save(brain, tmp_path / f"again-{name}")

    for each in (brain, volition.load(tmp_path / f"again-{name}")):
        assert json.dumps(each.mind().decide({}).data) == json.dumps(data)


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("$since.melee", "$since.mele", 18, "no action or tag named 'mele'. Did you mean 'melee'?"),
        ("$since.melee", "$sinse.melee", 18, "Did you mean '$since.melee'?"),
        ("$since.melee", "$target.since_faild", 18, "Did you mean '$target.since_failed'?"),
        ("$since.melee", "$target.last", 18, "Choose from: $target.since"),
        ("$since.melee", "$team.strik", 18, "Did you mean 'strike'?"),
        ("tags: [melee]", "tags: [melee, strike]", 14, "'strike' is an action's name"),
        ("is: prone", "is: pron", 17, "no value of 'stance' named 'pron'. Did you mean 'prone'?"),
        ("is: prone", "above: 0", 17, "Test it as in {input: stance, is: standing}"),
        ("is: prone}", "is: prone}, input: armed", 17, "exactly one of"),
        ("at_least: 3", "at_least: 3, below: 3", 18, "nothing is both at least 3 and below 3"),
        ("at_least: 3", "at_least: nerv", 18, "Did you mean 'nerve'?"),
        ("{standing: 1}", "{standng: 1}", 22, "Did you mean 'standing'?"),
        ("{standing: 1}", "{standing: 2}", 22, "must be at most 1"),
        (", scores: {standing: 1}", "", 22, "it needs scores"),
        ("stance, scores", "health, scores", 22, "Only a one_of input has scores"),
        ("stance, scores: {standing: 1}", "$count", 22, "needs its own range"),
        ("use: near", "use: naer", 21, "no consideration named 'naer'. Did you mean 'near'?"),
        ("exponent: 3", "midpoint: 3", 21, "It belongs to 'curve: logistic'"),
        ("exponent: 3", "exponent: -3", 21, "must be above 0"),
        ("{input: distance, invert: true, curve: power}", "{use: near}", 11, "in a circle: near -> near"),
        ("near: {input: distance", "near: {input: distanse", 11, "Did you mean 'distance'?"),
        ("close / max", "clos / max", 8, "no input or param named 'clos'. Did you mean 'close'?"),
        ("close / max", "close / mux", 8, "no function named 'mux'. Did you mean 'max'?"),
        ("close / max", "stance / max", 8, "there is no arithmetic on it"),
        ("close / max(health, 1, nerve)", "__import__('os')", 8, "no function named '__import__'"),
        ("close / max(health, 1, nerve)", "(" * 40 + "1" + ")" * 40, 8, "at most 32 deep"),
        ("{input: distance, below: 8}", "pressure", 8, "in a circle: close -> pressure -> close"),
        ("{input: distance, below: 8}", "$target.current", 6, "cannot read '$target.current'"),
        ("min_of: distance", "min_of: health", 7, "'health' is not read from targets"),
        ("min_of: distance", "min_of: distance, formula: 1", 7, "an input is of one kind"),
        ("min_of: distance", "where: [armed]", 7, "this filters the targets of a count"),
        ("params:", "remembers: 5000\nparams:", 9, "at most 4,096 targets"),
    ],
)
def test_one_slip_is_one_fault_with_its_line_and_cause(load, old, new, line, message):
    assert old in SOLDIER
    with pytest.raises(FileError) as caught:
        load(SOLDIER.replace(old, new))

    assert [(each.line, message in each.message) for each in caught.value.faults] == [(line, True)], (
        caught.value
    )


def test_uses_that_double_at_each_level_are_refused_at_once(load):
    levels = [f"  c{i + 1}: {{consider: [{', '.join([f'{{use: c{i}}}'] * 30)}]}}" for i in range(7)]

    with pytest.raises(FileError, match="more parts than the limit of 1,000"):
        load("\n".join(["considerations:", "  c0: {curve: constant}", *levels]))


def test_an_edit_changes_only_its_own_text(load, tmp_path):
    brain = load(SOLDIER)
    edited = (
        SOLDIER.replace("exponent: 3", "exponent: 4")
        .replace("[0, 0.2]", "[0, 0.3]")
        .replace("[0, 30]", "[0, 9]")
    )

    volition.save(load(edited, "edited.yaml"), tmp_path / "b.yaml", like=tmp_path / "b.yaml")

    assert (tmp_path / "b.yaml").read_text() == edited and brain.inputs["nearest"].high == 30


def test_a_named_consideration_is_extended_key_by_key(load):
    load(SOLDIER, "soldier.yaml")

    sniper = load("extends: soldier.yaml\nconsiderations: {near: {range: [0, 10]}}")

    assert sniper.score("strike", {"stance": "standing"}, {"distance": 5}) == 0.5**3


@settings(max_examples=25)
@given(
    full_brains(with_functions=False), full_brains(with_functions=False), st.sampled_from(["yaml", "json"])
)
def test_any_brain_comes_back_equal_also_when_saved_over_another(tmp_path_factory, brain, other, suffix):
    path = tmp_path_factory.mktemp("language") / f"b.{suffix}"
    volition.save(brain, path)
    assert volition.load(path, curves=[Ramp]) == brain
    SCHEMA.validate(to_data(brain))

    volition.save(other, path, like=path)

    assert volition.load(path, curves=[Ramp]) == other
