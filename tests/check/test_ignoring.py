"""Leaving findings out: by argument, by flag and in the file."""

import json
import pickle
import re
from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML
from support import ROOT

import volition
from volition import Action, Brain, Consider, Example, Goals, Input, UsageError, curves
from volition.check import check
from volition.files.schema import json_schema
from volition.studio.state.editing import edits
from volition.studio.state.session import Session
from volition.studio.state.store import Store
from volition.tune import tune

BARD = Brain(actions={"sing": Action(weight=0.5), "taunt": Action(weight=0.1), "bow": Action(weight=0.1)})
BRAIN = """\
inputs:
  armed: bool
actions:
  sing: {weight: 0.5}
  taunt: {weight: 0.1, requires: [armed]}
ignore:
  - never-wins:actions.taunt   # Cutscenes ask for it.
"""
SCENARIO = """\
needs: {joy: {rate: -1}}
brain: brain.yaml
activities: {sing: {takes: 5}, taunt: {takes: 5}}
ignore: [unmet-need:needs.joy]
"""


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("brain.yaml").write_text(BRAIN)
    Path("world.yaml").write_text(SCENARIO)


def places(definition, **options):
    return [each.where for each in check(definition, **options)]


@pytest.mark.parametrize(
    ("ignore", "left"),
    [
        ((), ["actions.taunt", "actions.bow"]),
        ("never-wins", []),
        (["never-wins:actions.taunt"], ["actions.bow"]),
        (["Never-Wins: actions.Taunt"], ["actions.bow"]),
        (["dithering:actions.taunt"], ["actions.taunt", "actions.bow"]),
    ],
)
def test_an_entry_leaves_out_its_code_at_its_place_or_everywhere(ignore, left):
    assert places(BARD, ignore=ignore) == places(BARD.replace(ignore=ignore)) == left


@pytest.mark.parametrize(
    ("entry", "hint"),
    [
        ("never-win", "Did you mean 'never-wins'?"),
        ("never-wins:actions.tuant", "Did you mean 'actions.taunt'?"),
        ("never-wins:bow", "Did you mean 'actions.bow'?"),
        ("never-wins:inputs.bow", "Did you mean 'actions.bow'?"),
        ("never-wins:", "Choose from: actions.sing"),
        ("unused-input:actions.bow", "There are none."),
    ],
)
def test_a_misspelt_entry_is_an_error_as_an_argument_and_a_finding_in_the_definition(entry, hint):
    with pytest.raises(UsageError, match=re.escape(hint)):
        check(BARD, ignore=[entry])

    (finding,) = check(BARD.replace(ignore=["never-wins", entry]))

    assert (finding.code, finding.where) == ("bad-ignore", "ignore[1]")
    assert hint in finding.message


def test_an_entry_must_be_text():
    with pytest.raises(UsageError, match="ignore takes text"):
        check(BARD, ignore=[3])


def test_every_documented_code_can_be_ignored():
    table = (ROOT / "docs" / "check.md").read_text(encoding="utf-8").split("| Code |")[1].split("\n\n")[0]
    codes = set(re.findall(r"^\| \[?`([a-z-]+)`", table, re.MULTILINE)) - {"bad-ignore"}

    assert "dies" in codes
    assert check(BARD, ignore=codes) == []


def test_what_an_ignored_finding_leads_to_stands_alone():
    flee = Action(Consider("health", curves.Step(at=30)))
    brain = Brain(inputs={"health": Input(0, 100)}, actions={"flee": flee})

    (finding,) = check(brain, ignore="flat-curve")

    assert (finding.code, finding.follows) == ("never-wins", None)


def test_ignoring_one_example_hides_none_that_would_share_its_finding():
    examples = [Example({}, choose="bow")] * 12

    (finding,) = check(BARD, examples=examples, ignore=["never-wins", "failed-example:examples[0]"])

    assert finding.details["examples"] == [f"examples[{i}]" for i in range(1, 12)]


def test_a_scenario_keeps_its_own_list_and_that_of_its_brain(files):
    scenario = volition.load("world.yaml")
    failing = Goals(examples=[Example({"armed": 1}, choose="taunt")])
    brain = scenario.brain.replace(goals=failing, ignore=["never-wins", "failed-example:goals.examples[0]"])

    assert places(scenario) == places(scenario.replace(brain=brain)) == []
    assert places(scenario.replace(ignore=())) == ["needs.joy"]


def test_a_bad_entry_has_the_line_of_the_file_that_holds_it(files):
    Path("brain.yaml").write_text(BRAIN + "  - dither\n")
    Path("world.yaml").write_text(SCENARIO.replace("[unmet", "[die, unmet"))

    found = check(volition.load("world.yaml"), file="world.yaml")

    assert [(each.file, each.line) for each in found] == [("world.yaml", 4), ("brain.yaml", 8)]


def test_the_command_says_how_many_were_ignored(command):
    volition.save(BARD, "bard.yaml")
    flags = ["--ignore", "never-wins:actions.bow", "--ignore", "never-wins:actions.taunt"]

    assert command("check", "bard.yaml", *flags)[:2] == (0, "bard.yaml: no findings, and 2 ignored.\n")
    assert command("check", "bard.yaml", "--ignore", "never-win")[0] == 2
    printed = json.loads(command("check", "bard.yaml", "--json", *flags[:2])[1])
    assert [each["where"] for each in printed["ignored"]] == ["actions.bow"]


@pytest.mark.parametrize("name", ["brain.yaml", "world.yaml"])
def test_the_list_is_saved_and_pickled_and_fits_the_schema(files, name):
    definition = volition.load(name)

    assert len(definition.ignore) == 1
    assert pickle.loads(pickle.dumps(definition)) == definition != definition.replace(ignore=())
    jsonschema.validate(YAML(typ="safe", pure=True).load(Path(name)), json_schema())
    for copy in ("copy.yaml", "copy.json"):
        volition.save(definition, copy)
        assert volition.load(copy) == definition


@pytest.mark.parametrize("more", [[], ["failed-example:goals.examples[0]"]])
@pytest.mark.parametrize("name", ["brain.yaml", "world.yaml"])
def test_the_list_can_be_edited_in_place(files, name, more):
    definition = volition.load(name)
    edited = definition.replace(ignore=more and [*definition.ignore, *more])

    volition.save(edited, name, like=name)

    assert volition.load(name) == edited


def test_tuning_keeps_the_list(files):
    brain = volition.load("brain.yaml")

    tuned = tune(brain, examples=[Example({"armed": 1}, choose="taunt")], effort=0.05, workers=1).after
    volition.save(tuned, "brain.yaml", like="brain.yaml")

    assert tuned != brain
    assert Path("brain.yaml").read_text().endswith(BRAIN[BRAIN.index("ignore") :])


def test_the_studio_keeps_the_list_and_renames_its_places(files):
    session = Session(Store("brain.yaml"))

    session.edit(edits.rename_part(session.version, "actions", "taunt", "tease"))
    session.disk.save()

    assert volition.load("brain.yaml").ignore == ("never-wins:actions.tease",)
    last_line = Path("brain.yaml").read_text().splitlines()[-1]
    assert "actions.tease" in last_line and last_line.endswith("# Cutscenes ask for it.")
    assert check(session.version.definition) == []
