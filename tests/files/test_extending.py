"""`extends`: merging, its faults, its schema, and the tools that follow it. Saving has its own file."""

import json
from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML

import volition
from volition import FileError, Reloader, World, limits
from volition.check import check
from volition.cli import new_command
from volition.files.schema import json_schema

SOLDIER = """\
inputs:
  health: {range: [0, 100], from: hp}
  armed: bool
params:
  panic: {value: 0.7, range: [0.4, 0.9]}
  calm: 0.2
threshold: 0.1
actions:
  patrol: {weight: calm}
  shoot: {requires: [armed], cooldown: 2}
  flee:
    rank: 1
    consider:
      - {input: health, curve: logistic, midpoint: panic}
goals:
  examples:
    - {when: {health: 90}, choose: flee}
"""
WHOLE = SOLDIER.partition("goals:")[0]
EXTENDS = "extends: soldier.yaml\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("soldier.yaml", SOLDIER)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


def faults(name):
    with pytest.raises(FileError) as caught:
        volition.load(name)
    return [str(fault) for fault in caught.value.faults]


MERGES = [  # What the derived file says, and the same change made to the base's text.
    ("", "", ""),
    ("actions:\ninputs:\n", "", ""),
    ("params: {panic: 0.5}", "value: 0.7", "value: 0.5"),
    ("params: {calm: {range: [0, 1]}}", "calm: 0.2", "calm: {value: 0.2, range: [0, 1]}"),
    ("inputs: {health: [0, 50]}", "[0, 100]", "[0, 50]"),
    ("inputs: {armed: {from: gun}}", "armed: bool", "armed: {type: bool, from: gun}"),
    ("inputs: {health: {from: null}}", ", from: hp", ""),
    ("actions: {shoot: {cooldown: 5}}", "cooldown: 2", "cooldown: 5"),
    ("Actions: {SHOOT: {Cooldown: 5}}", "cooldown: 2", "cooldown: 5"),
    ("actions: {shoot: {cooldown: null, hold: null}}", ", cooldown: 2", ""),
    ("actions: {shoot: {requires: [health]}}", "[armed]", "[health]"),
    ("actions: {patrol: null}", "  patrol: {weight: calm}\n", ""),
    ("actions: {hide: {}, patrol: {}}", "panic}\n", "panic}\n  hide:\n"),
    ("threshold: 0.3\nselect: weighted", "threshold: 0.1", "threshold: 0.3\nselect: weighted"),
    ("threshold: null\nfallback: null", "threshold: 0.1\n", ""),
]


@pytest.mark.parametrize(("own", "old", "new"), MERGES)
def test_a_derived_brain_is_its_base_with_the_changes_and_without_the_goals(own, old, new):
    derived = volition.load(write("medic.yaml", EXTENDS + own))

    assert derived == volition.load(write("whole.yaml", WHOLE.replace(old, new)))


def test_each_path_is_relative_to_its_own_file_and_the_nearest_base_wins():
    write("roles/medic.json", '{"extends": "../soldier.yaml", "params": {"panic": 0.5, "calm": 0.3}}')
    write("roles/nurse.yaml", "extends: medic.json\nparams: {panic: 0.6}")

    brain = volition.load(write("levels/boss.yaml", "extends: ..\\roles\\nurse.yaml"))

    assert (brain.params["panic"].value, brain.params["calm"].value, brain.threshold) == (0.6, 0.3, 0.1)


def test_a_change_to_one_use_of_an_anchor_does_not_reach_the_others():
    write("base.yaml", "actions:\n  a: &same {weight: 0.5}\n  b: *same")

    brain = volition.load(write("own.yaml", "extends: base.yaml\nactions: {a: {weight: 2}}"))

    assert [each.weight for each in brain.actions.values()] == [2, 0.5]


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ("extends: solder.yaml", "medic.yaml:1: extends: solder.yaml: there is no such file."),
        ("extends: [a, b]", "medic.yaml:1: extends: must be the path of one brain file, not a list."),
        ("extends:", "medic.yaml:1: extends: must be the path of one brain file, not empty."),
        ("extends: .", "medic.yaml:1: extends: .: this is a folder, not a file."),
        ("extend: soldier.yaml", "medic.yaml:1: extend: this key is unknown here. Did you mean 'extends'?"),
        (EXTENDS + "needs: {food: {}}", "medic.yaml:1: extends: this key is unknown here. In a scenario, it"),
        (
            EXTENDS + "actions:\n  patrl: null",
            "medic.yaml:3: actions.patrl: the base has none of this name to remove. Did you mean 'patrol'?",
        ),
        (EXTENDS + "actions:\n  shoot: {cooldwn: null}", "medic.yaml:3: actions.shoot.cooldwn: this key is"),
        (EXTENDS + "actions:\n  shoot: 3", "medic.yaml:3: actions.shoot: must be a mapping"),
        (EXTENDS + "actions: [shoot]", "medic.yaml:2: actions: must be a mapping"),
        (EXTENDS + "params:\n  panic: high", "medic.yaml:3: params.panic.value: must be a number"),
        (EXTENDS + "inputs: {armed: null}", "soldier.yaml:10: actions.shoot.requires[0]"),
    ],
)
def test_a_mistake_is_one_fault_with_its_place(own, expected):
    [fault] = faults(write("medic.yaml", own))

    assert fault.startswith(expected)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("input: health", "input: helth", "soldier.yaml:14: actions.flee.consider[0].input: there is no"),
        ("rank: 1", "rnak: 1", "soldier.yaml:12: actions.flee.rnak: this key is unknown here."),
        ("  armed", "\tarmed", "soldier.yaml:3: YAML does not allow a tab"),
        ("cooldown: 2", "cooldown: 2,5", "soldier.yaml:10: actions.shoot.cooldown: 2,5 looks like"),
        ("inputs:", "volition: 2\ninputs:", "soldier.yaml:1: volition: the file is in format version 2"),
        ("inputs:", "needs: {}\ninputs:", "medic.yaml:1: extends: 'soldier.yaml' is a scenario."),
        (SOLDIER, "- a", "medic.yaml:1: extends: 'soldier.yaml' holds a list."),
        ("{weight: calm}", "3", "soldier.yaml:9: actions.patrol: must be a mapping"),
    ],
)
def test_a_fault_in_a_base_of_a_base_names_that_file_and_line(old, new, expected):
    write("soldier.yaml", SOLDIER.replace(old, new))
    write("medic.yaml", EXTENDS + "actions: {flee: {hold: 1}}")
    own = "volition: 1\nextends: medic.yaml\nactions: {flee: {weight: 2}, patrol: {}}"

    [fault] = faults(write("nurse.yaml", own))

    assert fault.startswith(expected)


def test_a_circle_is_named():
    write("a.yaml", "extends: b.yaml")
    write("b.yaml", "\nextends: ./a.yaml")

    assert faults(write("c.yaml", "extends: a.yaml")) == [
        "b.yaml:2: extends: these files extend each other in a circle: a.yaml -> b.yaml -> a.yaml. "
        "Remove one 'extends'."
    ]


def test_a_chain_may_be_as_long_as_the_limit_and_no_longer():
    write("0.yaml", "actions: {idle: {}}")
    for i in range(1, limits.BASES + 2):
        write(f"{i}.yaml", f"extends: {i - 1}.yaml")

    assert list(volition.load(f"{limits.BASES}.yaml").actions) == ["idle"]
    assert f"limit of {limits.BASES}" in faults(f"{limits.BASES + 1}.yaml")[0]


@pytest.mark.parametrize("brain", ["../roles/glutton.yaml", "{extends: ../roles/glutton.yaml}"])
def test_a_scenario_with_a_derived_brain_is_saved_as_a_world_that_stands_alone(brain):
    write("roles/eater.yaml", "actions: {eat: {consider: [{input: food}]}}")  # The scenario supplies food.
    write("roles/glutton.yaml", "extends: eater.yaml\nactions: {eat: {weight: 2}}")
    inn = "needs: {food: {rate: -1}}\nactivities: {eat: {takes: 1}}\nbrain: "
    scenario = volition.load(write("levels/inn.yaml", inn + brain))

    volition.save(World(scenario), "world.json")
    Path("roles/eater.yaml").unlink()

    eat = volition.load_world("world.json").scenario.brain.actions["eat"]
    assert (eat.weight, eat.consider[0].input) == (2, "food")
    assert faults("levels/inn.yaml")[0].startswith(f"{Path('levels/../roles/glutton.yaml')}:1: extends:")


def test_a_finding_names_the_file_that_holds_its_part():
    write("medic.yaml", EXTENDS + "inputs:\n  mana: [0, 9]\nactions:\n  shoot: {requires: []}")

    findings = check(volition.load("medic.yaml"), file="medic.yaml")

    unused = {each.where: (each.file, each.line) for each in findings if each.code == "unused-input"}
    assert unused == {"inputs.armed": ("soldier.yaml", 3), "inputs.mana": ("medic.yaml", 3)}


def test_reloading_follows_every_base_even_one_that_is_missing_at_first():
    write("medic.yaml", EXTENDS)
    reloader = Reloader(write("nurse.yaml", "extends: medic.yaml"), interval=0)

    def after_writing(name, text):
        write(name, text)
        assert sum(reloader.poll() for _ in range(5)) == 1
        return reloader.current.threshold, reloader.error is None

    assert after_writing("soldier.yaml", "threshold: 0.2") == (0.2, True)
    assert after_writing("soldier.yaml", "threshold: [") == (0.2, False)
    assert after_writing("soldier.yaml", "extends: nurse.yaml") == (0.2, False)
    assert after_writing("soldier.yaml", "extends: human.yaml") == (0.2, False)
    assert after_writing("human.yaml", "threshold: 0.4") == (0.4, True)


def fits_schema(text):
    return jsonschema.Draft7Validator(json_schema()).is_valid(YAML(typ="safe").load(text))


@pytest.mark.parametrize("own", [own for own, _, _ in MERGES if not own.startswith("Actions")])
def test_the_schema_accepts_derived_brains(own):
    assert fits_schema(EXTENDS + own)


@pytest.mark.parametrize(
    "text",
    [
        "params: {panic: {range: [0, 1]}}",
        "actions: {flee: {weight: null}}",
        EXTENDS + "actions: {flee: {wieght: 1}}",
        EXTENDS + "params: {panic: high}",
        "extends: 3",
    ],
)
def test_the_schema_refuses_mistakes_and_parts_of_entries_without_a_base(text):
    assert not fits_schema(text)


def test_new_copies_an_example_with_its_base_and_keeps_a_base_that_is_there(command, monkeypatch):
    example = Path(write("medic.yaml", EXTENDS)).absolute()
    monkeypatch.setattr(new_command, "bundled", lambda: {"medic": example})
    Path("game").mkdir()

    assert "soldier.yaml, which is new too" in command("new", "medic", "game")[1]
    assert Path("game/soldier.yaml").read_text() == SOLDIER
    write("game/soldier.yaml", "threshold: 0.5")
    assert "soldier.yaml, which was there already" in command("new", "medic", "game/nurse.yaml")[1]
    assert volition.load("game/nurse.yaml").threshold == 0.5
    command("new", "medic", "game/whole.json")
    assert json.loads(Path("game/whole.json").read_text())["threshold"] == 0.1
