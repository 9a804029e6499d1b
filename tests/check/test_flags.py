"""Inputs and needs that are only ever 0 or 1."""

import pickle

import pytest

import volition
from volition import Action, Activity, Brain, Consider, FileError, Input, Need, Require, Scenario, curves
from volition.check import check

BOOL = Input(type="bool")


def codes(definition):
    return [each.code for each in check(definition)]


def guard(armed, shoot, **others):
    return Brain(inputs={"armed": armed}, actions={"shoot": shoot, "hide": Action(weight=0.4), **others})


def test_a_declared_flag_does_not_dither():
    assert codes(guard(BOOL, Action(Consider("armed")))) == []


def test_an_input_that_could_be_a_flag_is_offered_the_declaration():
    (finding,) = check(guard(Input(), Action(Consider("armed"))))

    assert finding.code == "dithering"
    assert "'type: bool'" in finding.fix


@pytest.mark.parametrize(
    ("declared", "action", "found"),
    [
        (Input(), Action(Consider("armed"), requires="armed"), []),
        (Input(0, 30), Action(Consider("armed"), requires="armed"), ["dithering"]),
        (Input(), Action(Consider("armed", curves.Power(2)), requires="armed"), ["dithering"]),
        (Input(), Action(Consider("armed"), requires=["armed", Require("armed", below=0.9)]), ["dithering"]),
    ],
)
def test_an_input_that_must_be_true_is_a_flag_unless_it_is_also_graded(declared, action, found):
    assert codes(guard(declared, action)) == found


def test_a_flag_does_not_hide_the_dithering_of_another_input():
    actions = {"shoot": Action(Consider("armed"), Consider("ammo")), "hide": Action(weight=0.4)}

    (finding,) = check(Brain(inputs={"armed": BOOL, "ammo": Input(0, 10)}, actions=actions))

    assert "ammo wavers around 4." in finding.message


def test_targets_do_not_pass_each_other_in_a_flag():
    actions = {"hit": Action(Consider("seen"), targets="foes")}

    assert codes(Brain(inputs={"seen": Input(of="foes", type="bool")}, actions=actions)) == []


def test_an_action_that_wins_only_between_0_and_1_never_wins():
    brain = guard(BOOL, Action(Consider("armed"), Consider("armed", invert=True), weight=4))

    assert [(each.code, each.where, each.proved) for each in check(brain)] == [
        ("never-wins", "actions.shoot", True)
    ]


def test_a_curve_that_is_the_same_at_0_and_1_is_flat():
    peak = curves.Keyframes([(0, 0.2), (0.5, 1), (1, 0.2)])

    assert codes(Brain(inputs={"armed": BOOL}, actions={"a": Action(Consider("armed", peak))})) == [
        "flat-curve"
    ]


@pytest.mark.parametrize(("amount", "found"), [(1, []), (0.6, ["dithering"])])
def test_a_need_that_is_flipped_from_end_to_end_does_not_dither(amount, found):
    actions = {"lift": Action(Consider("loaded", invert=True)), "drop": Action(Consider("loaded"))}
    scenario = Scenario(
        needs={"loaded": Need(range=(0, 1), start=0)},
        brain=Brain(inputs={"loaded": Input()}, actions=actions),
        activities={"lift": Activity(gives={"loaded": amount}), "drop": Activity(gives={"loaded": -amount})},
    )

    assert codes(scenario) == found


@pytest.mark.parametrize("written", ["bool", "Bool", "{type: bool}", "{type: bool, range: [0, 1]}"])
def test_a_flag_is_read_saved_and_edited(tmp_path, written):
    path = tmp_path / "brain.yaml"
    path.write_text(f"inputs:\n  armed: {written}\n")
    brain = volition.load(path)

    assert pickle.loads(pickle.dumps(brain)).inputs["armed"] == BOOL
    for declared in (BOOL, Input(type="bool", from_="gun"), Input(), Input(0, 5)):
        edited = brain.replace(inputs={"armed": declared})
        volition.save(edited, tmp_path / "copy.yaml", like=path)
        assert volition.load(tmp_path / "copy.yaml") == edited


@pytest.mark.parametrize(
    ("written", "message"),
    [("{type: bol}", "Did you mean 'bool'"), ("{type: bool, range: [0, 9]}", "a bool is 0 or 1")],
)
def test_a_bad_declaration_is_refused(tmp_path, written, message):
    (tmp_path / "brain.yaml").write_text(f"inputs: {{armed: {written}}}")

    with pytest.raises(FileError, match=message):
        volition.load(tmp_path / "brain.yaml")
