"""Saving a brain that extends a base: from Python, from the tuner and from the studio."""

import json
from pathlib import Path

import jsonschema
import pytest
from hypothesis import Phase, given, settings
from ruamel.yaml import YAML
from strategies import brains
from support import Ramp

import volition
from volition import Action, FileError, Input
from volition.errors import DefinitionError
from volition.examples import bundled
from volition.files.schema import json_schema
from volition.studio.state.data_paths import moved
from volition.studio.state.editing import edits
from volition.studio.state.session import Session
from volition.studio.state.store import Store

SOLDIER = """\
inputs:
  health: {range: [0, 100], from: hp}
  armed: bool
params:
  panic: {value: 0.7, range: [0.4, 0.9]}
  calm: 0.2
threshold: 0.1
actions:
  patrol: {weight: 0.25}
  taunt: {weight: 0.1}
  shoot: {requires: [armed], cooldown: 2}
  flee:
    rank: 1
    consider:
      - {input: health, curve: logistic, midpoint: panic}
"""
MEDIC = """\
# A medic.
extends: soldier.yaml
params:
  panic: 0.5   # jumpy
actions:
  heal: {weight: 0.8}   # its job
  taunt: null
  patrol:
    weight: 0.3
  shoot: {cooldown: 4}
"""
MOVED = MEDIC.replace("soldier.yaml", '"../soldier.yaml"')
INN = "needs: {food: {rate: -1}}\nactivities: {heal: {}, patrol: {}, shoot: {}, flee: {}}\nbrain: "


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("soldier.yaml").write_text(SOLDIER)
    Path("medic.yaml").write_text(MEDIC)
    Path("out").mkdir()


def changed(brain, action, **changes):
    return brain.with_action(action, brain.actions[action].replace(**changes))


def with_param(brain, name, value):
    old = brain.params[name]
    return brain.replace(params={**brain.params, name: volition.Param(value, range=old.range)})


def saved(definition, path="medic.yaml", like="medic.yaml"):
    volition.save(definition, path, like=like)
    assert volition.load(path) == definition
    assert Path("soldier.yaml").read_text() == SOLDIER
    return Path(path).read_text()


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (lambda b: b, "", ""),
        (lambda b: changed(b, "heal", weight=0.9), "0.8", "0.9"),
        (lambda b: changed(b, "shoot", cooldown=5), "cooldown: 4", "cooldown: 5"),
        (lambda b: changed(b, "shoot", cooldown=2), "  shoot: {cooldown: 4}\n", ""),
        (lambda b: changed(b, "shoot", cooldown=0), "cooldown: 4", "cooldown: 0"),
        (lambda b: changed(b, "shoot", requires=[]), "cooldown: 4", "cooldown: 4, requires: null"),
        (lambda b: changed(b, "patrol", hold=1), "0.3\n", "0.3\n    hold: 1\n"),
        (lambda b: changed(b, "flee", rank=0), "4}\n", "4}\n  flee: {rank: 0}\n"),
        (lambda b: b.without_action("flee"), "4}\n", "4}\n  flee: null\n"),
        (lambda b: b.without_action("shoot"), "{cooldown: 4}", "null"),
        (lambda b: b.without_action("heal"), "  heal: {weight: 0.8}   # its job\n", ""),
        (lambda b: b.with_action("hide", Action()), "4}\n", "4}\n  hide: {}\n"),
        (lambda b: with_param(b, "panic", 0.6), "0.5", "0.6"),
        (lambda b: with_param(b, "panic", 0.7), "0.5", "0.7"),  # As the base, but it has a comment.
        (lambda b: with_param(b, "calm", 0.3), "jumpy\n", "jumpy\n  calm: 0.3\n"),
        (lambda b: b.replace(threshold=0), "4}\n", "4}\nthreshold: 0\n"),
    ],
)
def test_an_edit_changes_only_its_own_text(edit, old, new):
    assert saved(edit(volition.load("medic.yaml"))) == MEDIC.replace(old, new)


def test_a_removed_action_that_is_put_back_loses_its_null():
    medic, soldier = volition.load("medic.yaml"), volition.load("soldier.yaml")

    text = saved(medic.replace(actions={**soldier.actions, **medic.actions}))

    assert text == MEDIC.replace("  taunt: null\n", "")


def test_nulls_that_remove_nothing_stay():
    Path("medic.yaml").write_text(text := MEDIC.replace("cooldown: 4", "cooldown: 4, hold: ~, targets: ~"))

    assert saved(changed(volition.load("medic.yaml"), "heal", weight=0.9)) == text.replace("0.8", "0.9")


def test_a_table_that_loses_all_its_entries_removes_each():
    brain = volition.load("medic.yaml").without_action("flee").replace(params={})

    assert YAML(typ="safe").load(saved(brain))["params"] == {"panic": None, "calm": None}


def test_in_another_folder_only_the_path_changes():
    text = saved(volition.load("medic.yaml"), "out/medic.yaml")

    assert text == MOVED


def test_in_another_syntax_it_still_holds_only_the_differences():
    text = saved(changed(volition.load("medic.yaml"), "heal", weight=2), "out/medic.json")

    assert json.loads(text) == YAML(typ="safe").load(MEDIC.replace("0.8", "2").replace("sol", "../sol"))


def test_without_like_the_file_stands_alone():
    assert "extends" not in saved(volition.load("medic.yaml"), "out/medic.yaml", like=None)


def test_a_copy_of_a_brain_whose_base_is_bundled_stands_alone():
    Path("own.yaml").write_text(f"extends: {json.dumps(str(bundled()['guard']))}")

    assert "extends" not in saved(volition.load("own.yaml"), "out/own.yaml", like="own.yaml")


def test_a_base_is_never_written(command):
    Path("nurse.yaml").write_text("extends: medic.yaml")

    with pytest.raises(FileError, match=r"nurse\.yaml extends it"):
        volition.save(volition.load("nurse.yaml"), "soldier.yaml", like="nurse.yaml")
    assert "nurse.yaml extends it" in command("tune", "nurse.yaml", "-o", "soldier.yaml")[2]
    assert Path("soldier.yaml").read_text() == SOLDIER


def test_an_order_of_actions_that_merging_cannot_give_is_refused_and_one_of_inputs_is_not():
    brain = volition.load("medic.yaml")

    with pytest.raises(FileError, match="'heal' is out of place"):
        saved(brain.replace(actions=dict(reversed([*brain.actions.items()]))))
    volition.save(brain.replace(inputs={"mana": Input(0, 9), **brain.inputs}), "a.yaml", like="medic.yaml")

    assert Path("medic.yaml").read_text() == MEDIC
    assert list(volition.load("a.yaml").inputs) == ["health", "armed", "mana"]


@pytest.mark.parametrize("destination", ["inn.yaml", "out/inn.yaml", "out/inn.json"])
@pytest.mark.parametrize("brain", ["medic.yaml", "{extends: medic.yaml}"])
def test_a_scenario_saves_the_differences_of_its_brain(brain, destination):
    Path("inn.yaml").write_text(INN + brain)
    scenario = volition.load("inn.yaml")
    scenario = scenario.replace(brain=changed(scenario.brain, "flee", rank=2))

    volition.save(scenario, destination, like="inn.yaml")

    written = YAML(typ="safe").load(Path(destination))["brain"]
    assert volition.load(destination) == scenario
    assert (written["actions"]["flee"], "inputs" in written) == ({"rank": 2}, False)
    assert Path("medic.yaml").read_text() == MEDIC


@settings(max_examples=8, phases=[Phase.generate])  # Shrinking three brains takes minutes.
@given(*[brains(with_functions=False)] * 3)
def test_any_brain_can_be_saved_as_differences_from_any_other(tmp_path_factory, base, first, second):
    folder = tmp_path_factory.mktemp("differences")
    volition.save(base, folder / "base.yaml")
    (own := folder / "own.yaml").write_text("extends: base.yaml  # kept\n")

    for brain in (first, second, base):
        volition.save(brain, own, like=own)

        assert volition.load(own, curves=[Ramp]) == brain
        assert own.read_text().startswith("extends: base.yaml  # kept\n")
        jsonschema.Draft7Validator(json_schema([Ramp])).validate(YAML(typ="safe").load(own))


def test_tuning_into_another_folder_writes_only_what_moved(command):
    goals = "goals:\n  only: [flee.weight]\n  examples:\n    - {when: {health: 90}, choose: heal}\n"
    Path("soldier.yaml").write_text(SOLDIER.replace("    rank: 1\n", ""))
    Path("medic.yaml").write_text(MEDIC + goals)

    status, _, _ = command("tune", "medic.yaml", "-o", "out/tuned.yaml", "--effort", 0.02, "--workers", 1)

    weight = volition.load("out/tuned.yaml").actions["flee"].weight
    expected = MOVED + f"  flee: {{weight: {weight}}}\n" + goals
    assert (status, Path("out/tuned.yaml").read_text()) == (0, expected)
    assert weight < 0.82  # flee scores nearly 1, and heal 0.8.


@pytest.mark.parametrize("file", ["medic.yaml", "inn.yaml"])
def test_the_studio_saves_differences_and_goes_on_watching_the_base(file):
    Path("inn.yaml").write_text(INN + "medic.yaml")
    session = Session(Store(file))
    root = ("brain",) if file == "inn.yaml" else ()

    session.set((*root, "actions", "shoot", "cooldown"), 6)
    session.disk.save()
    assert Path("medic.yaml").read_text() == MEDIC.replace("cooldown: 4", "cooldown: 6")
    assert (Path("soldier.yaml").read_text(), session.store.changed_on_disk) == (SOLDIER, False)

    Path("soldier.yaml").write_text(SOLDIER.replace("threshold: 0.1", "threshold: 0.2"))
    assert session.store.changed_name == "soldier.yaml"
    session.disk.load()
    assert session.brain.threshold == 0.2


def test_the_studio_does_not_overwrite_a_broken_base():
    session = Session(Store("medic.yaml"))
    session.set(("threshold",), 0.3)
    Path("soldier.yaml").write_text("half typed: [")

    with pytest.raises(FileError, match=r"because soldier\.yaml has changed"):
        session.disk.save()
    with pytest.raises(FileError, match="not valid YAML"):
        session.disk.save(overwrite=True)

    assert Path("soldier.yaml").read_text() == "half typed: ["


def test_the_studio_keeps_actions_in_an_order_that_it_can_save():
    session = Session(Store("medic.yaml"))

    with pytest.raises(DefinitionError, match="keep their order"):
        session.edit(moved(session.data, ("actions", "shoot"), -1))
    session.edit(edits.rename_part(session.version, "actions", "patrol", "roam"))
    session.disk.save()

    assert list(session.brain.actions) == ["shoot", "flee", "roam", "heal"]
    assert volition.load("medic.yaml") == session.version.definition
