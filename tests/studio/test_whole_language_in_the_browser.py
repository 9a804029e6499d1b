"""A designer uses the kinds of input, the memory, named considerations and a base."""

import json

from playwright.sync_api import expect
from studio_brains import MEDIC, SOLDIER, write_squad

import volition
from volition import Action, Brain, Consider, Group, Input, Require, Use, curves


def refusal(user):
    return user.page.get_by_role("alert")


def test_a_brain_with_every_kind_of_part_is_built_from_nothing(studio, tmp_path):
    user = studio("wolf.yaml")
    user.click("A brain")
    user.type("Add input", "distance")
    user.type("of", "prey")
    user.type("Add input", "mood")
    user.choose("kind", "One of some names")
    user.type("Name 1", "calm")
    user.type("Add name", "angry")
    user.click("Remove second")
    user.type("Add input", "close")
    user.choose("kind", "A count of targets")
    user.choose("Add filter", "distance")
    user.choose("distance test", "at most")
    user.type("distance at most", "60")
    user.type("Add input", "half")
    user.choose("kind", "A formula")
    user.type("formula", "clos / 2")
    expect(refusal(user)).to_contain_text("Did you mean 'close'?")
    user.type("formula", "close / 2")
    expect(user.card("Its value")).to_contain_text("0.5")

    user.type("Add action", "bite")
    user.type("tags", "attack")
    user.type("data", "{sound: '7', damage: 2.0")
    expect(refusal(user)).to_be_visible()
    user.type("data", "{sound: '7', damage: 2.0}")
    user.choose("Add consideration", "distance")
    user.type("Share as", "near")
    user.click("Wave")
    user.choose("Add consideration", "mood")
    user.type("calm", "0.2")
    user.click("Put in a group")
    user.click("Slow start")
    user.choose("Add precondition", "$since (seconds since it stopped)")
    user.type("$since of", "attack")
    user.click("or\u2026")
    user.choose("Add to these", "mood")
    user.choose("Add start condition", "half")
    user.card("Starts if").get_by_role("checkbox", name="not").click()
    user.click("attack")
    user.type("Name", "melee")
    user.click("Settings")
    user.type("remembers", "3")
    user.click("Save")

    brain = volition.load(tmp_path / "wolf.yaml")
    bite = Action(
        Use("near", curve=curves.Sine),
        Group(Consider("mood", scores={"calm": 0.2, "angry": 1}), curve=curves.Power()),
        targets="prey",
        requires=Require(any=[Require("$since.melee", at_least=5), Require("mood", is_="calm")]),
        starts_if=Require(not_=Require("half", above=0)),
        tags="melee",
        data={"sound": "7", "damage": 2.0},
    )
    assert brain == Brain(
        inputs={
            "distance": Input(0, 100, of="prey"),
            "mood": Input(one_of=["calm", "angry"]),
            "close": Input(0, 10, count_of="prey", where=Require("distance", at_most=60)),
            "half": Input(0, 100, formula="close / 2"),
        },
        considerations={"near": Consider("distance")},
        actions={"bite": bite},
        remembers=3,
    )
    assert json.dumps(brain.actions["bite"].data) == '{"sound": "7", "damage": 2.0}'


def test_a_brain_with_a_base_is_edited_tried_and_debugged(studio, tmp_path):
    write_squad(tmp_path)
    mind = volition.load(tmp_path / "medic.yaml").mind()
    orc = {"id": "orc", "distance": 3, "kind": "grunt"}
    context = {"armed": True, "stance": "crouched", "health": 90, "enemies": [orc]}
    with volition.Recorder(tmp_path / "trace.jsonl") as recorder:
        recorder.attach(mind, "medic")
        assert mind.decide(context, now=0).action == "strike"
        mind.fail(1)
        mind.decide(context, now=5)
    user = studio("medic.yaml", "--trace", "trace.jsonl")
    expect(user.card("Memory and team")).to_contain_text("orc: strike failed 4 s ago")
    expect(user.page.locator(".level", has_text="stance")).to_contain_text("crouched")

    user.click("Try from here")
    expect(user.box("strike failed on orc")).to_have_value("4")
    user.type("strike failed on orc", "11")
    expect(user.decision).to_contain_text("Chose strike")
    user.type("others running strike on orc", "2")
    expect(user.decision).to_contain_text("Chose shoot")
    user.choose("armed", "false")
    expect(user.decision).to_contain_text("Chose heal")
    user.click("Clear")
    user.choose("stance", "prone")
    expect(user.decision).to_contain_text("stance is prone")

    user.click("Edit")
    user.click("patrol")
    expect(user.page.get_by_text("Inherited from soldier.yaml")).to_be_visible()
    user.type("weight", "0.05")
    user.click("shoot")
    user.click("Reset to base")
    expect(user.box("weight")).to_have_value("0.6")
    user.click("Save")

    kept = MEDIC.replace("{weight: 0.3}", "{}           ")  # The line stays for its comment.
    assert (tmp_path / "medic.yaml").read_text() == kept + "  patrol: {weight: 0.05}\n"
    assert (tmp_path / "soldier.yaml").read_text() == SOLDIER
