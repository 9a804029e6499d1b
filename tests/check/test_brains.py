"""Flat curves, unused inputs, dithering and failed examples."""

import pytest
from support import dials

import volition
from volition import Action, Brain, Consider, Group, Input, Param, UsageError, curves
from volition.check import check
from volition.model.example import Example


def found(code, brain, **options):
    return [each for each in check(brain, **options) if each.code == code]


def reading(*parts):
    params = {"p": Param(0, (0, 1))}
    return Brain(inputs={"health": Input(0, 100)}, params=params, actions={"flee": Action(*parts)})


@pytest.mark.parametrize(
    ("curve", "says"),
    [
        (curves.Linear(offset=1), "gives 1 whatever 'health' is: with offset 1"),
        (curves.Power(scale=-1), "gives 0 whatever"),
        (curves.Bell(scale=0, offset="p"), "'scale' is 0"),
        (curves.Step(0), "a step at 0"),
        (curves.Step(30), "write 0.3 as 'at'"),
        (curves.Logistic(80), "write 0.8 as 'midpoint'"),
        (curves.Logistic(30, 0.2), "game units"),
        (curves.Keyframes([(20, 0), (60, 1)]), "game units"),
        (curves.Keyframes([(0, 0), (50, 0.8), (100, 1)]), "For health = 50, write 0.5 as 'x'"),
        (curves.Piecewise().then(curves.Constant(0), until=60).then(curves.Linear()), "write 0.6 as 'until'"),
    ],
)
def test_a_flat_curve_is_reported_once_with_its_cause(curve, says):
    (finding,) = found("flat-curve", reading(Group(Consider("health", curve))))

    assert (finding.where, finding.proved) == ("actions.flee", True)
    assert says in str(finding)


@pytest.mark.parametrize(
    "curve",
    [
        curves.Bell(0.37, 1e-6),
        curves.Step(1),
        curves.Step("p"),
        curves.Linear(scale=1e-6),
        curves.Logistic(1.1),
        curves.Keyframes([(0, 0), (2, 1)]),
        curves.Keyframes([(0, 0.5), (1.2, 0.52)]),
        curves.Piecewise().then(curves.Constant(0), until=0.6).then(curves.Constant(1)),
    ],
)
def test_a_curve_that_moves_anywhere_is_not_flat(curve):
    assert found("flat-curve", reading(Consider("health", curve), curves.Constant(0.5))) == []


def test_an_action_that_a_flat_curve_silences_follows_from_it():
    flat, never = check(reading(Consider("health", range=(100, 200))))

    assert (flat.code, never.code, never.follows) == ("flat-curve", "never-wins", flat)


def test_an_input_is_unused_unless_a_consideration_or_a_requirement_reads_it():
    inputs = dict.fromkeys(["health", "armed", "ammo"], Input())
    brain = Brain(inputs=inputs, actions={"shoot": Action(Consider("health"), requires="armed")})

    assert [(each.code, each.where) for each in check(brain)] == [("unused-input", "inputs.ammo")]


def test_undamped_actions_dither_where_their_scores_cross():
    brain = reading(Consider("health", invert=True)).with_action("patrol", Action(weight=0.25))

    (finding,) = check(brain)

    assert (finding.code, finding.details["actions"]) == ("dithering", ["flee", "patrol"])
    assert "health wavers around 75" in finding.message


@pytest.mark.parametrize(
    "damping", [{"inertia": 0.1}, {"hold": 1}, {"hold": "until_finished"}, {"cooldown": 1}]
)
def test_one_damped_side_steadies_a_pair(damping):
    assert check(dials(eat=damping, tv={})) == []


def test_a_flag_that_flips_is_not_dithering():
    actions = {"shoot": Action(requires="armed"), "hide": Action(weight=0.5)}

    assert check(Brain(inputs={"armed": Input()}, actions=actions)) == []


@pytest.mark.parametrize(("rules", "count"), [({}, 1), ({"cooldown": 1}, 1), ({"inertia": 0.1}, 0)])
def test_only_inertia_or_a_hold_keeps_an_action_on_one_target(rules, count):
    assert len(found("dithering", dials(hit={"targets": "foes", **rules}))) == count


@pytest.mark.parametrize(("rules", "count"), [({}, 1), ({"inertia": 1}, 1), ({"hold": 2}, 0)])
def test_a_random_selector_needs_holds(rules, count):
    assert len(found("dithering", dials(eat=rules, tv=rules, brain={"select": "weighted"}))) == count


def test_a_failed_example_says_why_its_action_lost():
    examples = [Example({"health": 100, "potions": 1}, choose=action) for action in ("patrol", "heal")]

    (finding,) = check(volition.load("guard"), examples=examples)

    assert (finding.code, finding.where) == ("failed-example", "examples[1]")
    assert "should choose heal, but it chooses patrol (0.200); heal (0.000) lost" in finding.message


def test_hundreds_of_failures_of_one_wish_share_a_finding():
    examples = [Example({"health": i / 10, "potions": 0}, choose="heal") for i in range(300)]

    (finding,) = check(volition.load("guard"), examples=examples)

    assert len(finding.details["examples"]) == 300
    assert len(str(finding).splitlines()) < 10


@pytest.mark.parametrize(
    ("definition", "options"), [("guard", {}), (Brain(), {"seconds": -1}), (Brain(), {"seed": 0.5})]
)
def test_bad_arguments_are_refused(definition, options):
    with pytest.raises(UsageError):
        check(definition, **options)


def test_large_amounts_are_written_out():
    actions = {"save": Action(weight=0.25), "spend": Action(Consider("gold"))}

    [finding] = found("dithering", Brain(inputs={"gold": Input(0, 8000)}, actions=actions))

    assert "gold wavers around 2000." in finding.message
