"""Names, bools, counts, memory and teams in examples, in CSV files and in `volition decide`."""

import json
import shlex
from pathlib import Path

import jsonschema
import pytest

import volition
from volition import DefinitionError, Example, ExampleStep
from volition.check import run_examples
from volition.check.case_sources import cases_of
from volition.check.prover.any_state import AnyState
from volition.check.rules.vacuous_examples import vacuous_examples
from volition.files.csv.read_examples import read_examples
from volition.files.schema import json_schema
from volition.tune import tune

BRAIN = """\
inputs:
  armed: bool
  stance: {one_of: [standing, prone, "1", na]}
  distance: {range: [0, 10], of: enemies}
  kind: {one_of: [grunt, medic], of: enemies}
  friends: {count_of: allies, range: [0, 4]}
  nearest: {min_of: distance}
  reach: {formula: distance / 2, range: [0, 5]}
actions:
  strike:
    tags: [melee]
    targets: enemies
    requires:
      - armed
      - {not: {input: stance, is: prone}}
      - {input: $target.since_failed, at_least: 10}
      - {input: $target.team.melee, below: 2}
    consider: [{input: reach, invert: true}, {input: kind, scores: {medic: 1, grunt: 0.5}}]
  rally: {requires: [{input: friends, at_least: 2}, {input: $team.drum, below: 1}], weight: 0.3}
  flee: {weight: 0.2, consider: [{input: nearest, invert: true}]}
  wait: {weight: 0.1}
"""
FOES = "enemies: [{id: a, distance: 2, kind: grunt}, {id: b, distance: 4, kind: MEDIC}]"
READY = f"when: {{armed: true, stance: Standing, allies: [], {FOES}}}"


def text_of(*steps):
    """The first step is on line 25."""
    return BRAIN + "goals:\n  examples:\n    - steps:\n" + "".join(f"      - {{{s}}}\n" for s in steps)


ON_B = "{action: strike, target: b}"
STEPS = {
    "names and bools": [
        f"{READY}, choose: strike, target: b",
        "when: {stance: prone}, choose: flee",
        "when: {stance: 1}, choose: strike",
        "when: {armed: false}, choose: flee",
    ],
    "a count": ["when: {allies: [{}]}, choose: wait", "when: {allies: [{}, {}]}, choose: rally"],
    "a failure is remembered": [
        f"{READY}, choose: strike, target: b, then: fail",
        "at: 9, choose: strike, target: a, then: finish",
        "at: 10, choose: strike, target: b, then: finish",
        "choose: strike, target: b",
    ],
    "a target without an id is known again": [
        "when: {armed: 1, stance: standing, enemies: [{distance: 1, kind: medic}]}, then: fail",
        "at: 1, choose: flee",
    ],
    "team-mates count by action and by tag, and carry over": [
        f"{READY}, team: [{ON_B}], choose: strike, target: b",
        f"team: [{ON_B}, {{action: Melee, target: b}}], choose: strike, target: a",
        "at: 1, choose: strike, target: a",
        "team: [], choose: strike, target: b",
    ],
    "a team-mate may have another brain": [
        "when: {allies: [{}, {}]}, team: [{action: strike}], choose: rally",
        "team: [{action: drum}], choose: wait",
        "team: [{action: heal}], choose: rally",
    ],
}


@pytest.mark.parametrize("steps", STEPS.values(), ids=STEPS)
def test_steps_hold_and_are_saved_whole(load_text, tmp_path, steps):
    brain = load_text(text_of(*steps))
    volition.save(brain, tmp_path / "saved.json")
    volition.save(brain, tmp_path / "saved.yaml")

    assert [each.message for each in run_examples(brain)] == [""]
    assert volition.load(tmp_path / "saved.json") == volition.load(tmp_path / "saved.yaml") == brain
    jsonschema.validate(json.loads((tmp_path / "saved.json").read_text()), json_schema())


def test_an_example_without_steps_may_have_a_team(load_text):
    example = Example({"allies": [{}, {}]}, team=[{"action": "drum"}], choose="rally")

    (result,) = run_examples(load_text(BRAIN), examples=example)

    assert not result.passed
    assert "drum" in result.message


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("when: {stance: porne}", "Did you mean 'prone'?"),
        ("when: {stanse: prone}", "Did you mean 'stance'?"),
        ("when: {enemies: [{kind: 0}]}", "Choose from: grunt, medic."),
        ("when: {armed: 0.5}", "must be true or false"),
        ("when: {friends: 2}", "worked out by 'count_of: allies', so it cannot be given. Give that list"),
        ("when: {nearest: 2}", "worked out by 'min_of: distance'"),
        ("when: {enemies: [{reach: 2}]}", "worked out by 'formula: distance / 2'"),
        ("when: {allies: 2}", "this is a list of targets"),
        ("when: {$since: 2}", "Write 'steps' that lead up to it"),
        ("when: {enemies: [{$target.team.melee: 2}]}", "List them beside 'when'"),
        ("team: [{action: strke}]", "Did you mean 'strike'?"),
        ("team: [strike]", "as '{action: strike}'"),
        ("team: [{target: a}]", "the key 'action' is missing"),
        ("team: [{action: strike, target: z}]", "no target in 'when' named 'z'"),
    ],
)
def test_a_mistake_is_one_fault_at_its_line(faults_of, step, message):
    ((line, _, said),) = faults_of(text_of(f"{READY}, choose: strike", step))

    assert line == 26
    assert message in said


def test_a_team_in_python_is_checked():
    with pytest.raises(DefinitionError, match="must be a mapping with 'action'"):
        ExampleStep(team=["strike"])


@pytest.mark.parametrize(
    ("steps", "left_out"),
    [
        ([f"when: {{armed: true, allies: [], {FOES}}}, choose: flee"], ["stance"]),
        ([f"{READY.replace(', kind: MEDIC', '')}, choose: strike, target: a"], ["kind"]),
        (["when: {allies: []}, avoid: flee"], ["enemies"]),
        # No kind would help: it is unarmed, or the memory or the team bars it.
        (["when: {armed: false, stance: standing, enemies: [{distance: 1}]}, choose: flee"], None),
        ([f"{READY}, then: fail", "when: {enemies: [{id: b, distance: 1}]}, choose: flee"], None),
        ([f"{READY.replace(', kind: MEDIC', '')}, team: [{ON_B}, {ON_B}], choose: strike, target: a"], None),
    ],
)
def test_check_finds_what_an_example_leaves_out_only_where_it_matters(load_text, steps, left_out):
    brain = load_text(text_of(*steps))

    found = vacuous_examples(AnyState(brain), cases_of(brain), seed=0)

    assert [each.details["missing"] for each in found] == ([left_out] if left_out else [])


def test_the_tuner_fits_steps_that_rest_on_memory(load_text):
    brain = load_text(text_of(f"{READY}, choose: strike, target: b, then: fail", "at: 1, choose: flee"))

    tuning = tune(brain, only="flee.weight", effort=0.2, workers=1)

    assert tuning.met
    assert 0.4 < 0.8 * tuning.after.actions["flee"].weight <= 0.6  # Between the scores of a and of b.


def test_the_tuner_heeds_a_param_that_is_also_the_limit_of_a_precondition(load_text):
    brain = load_text(
        """
        inputs: {fear: [0, 1]}
        params: {nerve: {value: 0.2, range: [0, 1]}}
        actions:
          wait: {weight: 0.1}
          fight: {weight: nerve, requires: [{input: fear, below: nerve}]}
        goals:
          examples: [{when: {fear: 0.4}, choose: fight}, {when: {fear: 0.6}, choose: wait}]
        """
    )

    tuning = tune(brain, only="nerve", effort=0.3, workers=1)

    assert 0.4 < tuning.after.params["nerve"].value <= 0.6


@pytest.fixture
def read_csv(load_text, tmp_path):
    def read(text):
        (tmp_path / "wishes.csv").write_text(text)
        return read_examples(tmp_path / "wishes.csv", load_text(BRAIN))

    return read


def test_a_csv_file_has_names_bools_and_the_lengths_of_lists(read_csv, load_text):
    examples = read_csv(
        "Armed,Stance,distance,kind,kind#2,distance#2,Allies,choose,target\n"
        "yes,STANDING,2,grunt,Medic,4,,strike,2\n"
        "FALSE,na,,,,,2,rally,\n"
        "1,n/a,9,medic,,,1,wait,\n"
    )

    assert [each.when["stance"] for each in examples] == ["standing", "na", None]
    assert examples[1].when["allies"] == ({"id": "1"}, {"id": "2"})
    assert [each.passed for each in run_examples(load_text(BRAIN), examples=examples)] == [True] * 3


@pytest.mark.parametrize(
    ("headings", "cells", "message"),
    [
        ("stance", "porne", "2: stance: cannot be .*Did you mean 'prone'"),
        ("armed", "2", "2: armed: must be true or false"),
        ("friends", "2", "1: friends: this is worked out by 'count_of: allies'"),
        ("reach#2", "2", "this is worked out by 'formula"),
        ("$since", "2", "write an example with 'steps'"),
        ("allies", "1.5", "a whole number from 0 to 1,000"),
        ("allies", "1e9", "a whole number from 0 to 1,000"),
        ("distance#3,enemies", "1,2", "a whole number from 3 to"),
    ],
)
def test_a_mistake_in_a_csv_file_is_named(read_csv, headings, cells, message):
    with pytest.raises(volition.FileError, match=message):
        read_csv(f"{headings},choose\n{cells},wait\n")


@pytest.fixture
def decide(command):
    Path("brain.yaml").write_text(BRAIN)
    Path("foes.json").write_text('{"allies": [], "enemies": [{"id": "a", "distance": 2, "kind": "medic"}]}')
    Path("derived.json").write_text('{"enemies": [{"id": "a", "reach": 2}]}')
    Path("slip.json").write_text('{"stance": "porne"}')
    return lambda *arguments: command("decide", "brain.yaml", *arguments)


@pytest.mark.parametrize(("stance", "chosen"), [("Standing", "strike"), ("prone", "flee"), ("null", "flee")])
def test_decide_takes_names_and_bools(decide, stance, chosen):
    status, out, err = decide("armed=true", f"stance={stance}", "--context", "foes.json", "--json")

    assert (status, json.loads(out)["action"], err) == (0, chosen, "")


def test_decide_takes_a_list_that_is_only_counted_as_empty(decide):
    assert decide("armed=no", "stance=prone")[::2] == (0, "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["stance=porne"], "Did you mean 'prone'?"),
        (["armed=3"], "must be true or false"),
        (["kind=medic"], '"kind": "medic"'),
        (["friends=3"], "worked out by 'count_of: allies'"),
        (["allies=3"], "is a list of targets. Give it with --context"),
        (["$since=3"], "write an example with 'steps'"),
        (["--context", "slip.json"], "slip.json: the input 'stance' cannot be"),
        (["--context", "derived.json"], "derived.json: reach: this is worked out"),
    ],
)
def test_decide_explains_a_value_that_it_cannot_take(decide, arguments, message):
    status, _, err = decide(*arguments)

    assert status == 2
    assert message in err


def test_new_suggests_a_command_that_decide_takes(command, monkeypatch):
    Path("soldier.yaml").write_text(BRAIN.replace("  armed: bool\n", "  armed: bool\n  heat: [20, 70]\n"))
    monkeypatch.setattr("volition.cli.new_command.bundled", lambda: {"soldier": Path("soldier.yaml")})

    hint = command("new", "soldier", "mine.yaml")[1].partition("Try: volition ")[2]

    assert hint == "decide mine.yaml armed=true heat=30 stance=standing\n"
    assert command(*shlex.split(hint))[::2] == (0, "")
