"""Which numbers move, and that standing params in for them changes nothing."""

import dataclasses
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import brains, random_context
from support import Ramp

import volition
from volition import Action, Brain, Consider, Goals, Input, Param, UsageError, World, curves
from volition.tune.knobs import knobs_of, with_params, with_values
from volition.tune.tuner import movable

GUARD, HOUSE, VILLAGE = map(volition.load, ("guard", "house", "village"))


def moved(definition, **names):
    return [knob.where for knob in movable(definition, **names)]


def test_every_weight_and_curve_number_moves_within_its_declared_range():
    brain = Brain(
        inputs={"x": Input()},
        actions={
            "a": Action(Consider("x", curves.Logistic(steepness=50)), Consider("x", Ramp()), cooldown=3)
        },
    )

    assert {knob.where.removeprefix("actions.a."): (knob.low, knob.high) for knob in movable(brain)} == {
        "weight": (0, 2),
        "consider[0].midpoint": (0, 1),
        "consider[0].steepness": (-30, 50),  # Stretched to hold its value.
        "consider[0].scale": (-2, 2),
        "consider[0].offset": (-1, 1),
        "consider[1].start": (0, 0.9),
        "consider[1].scale": (-2, 2),
        "consider[1].offset": (-1, 1),
    }


def test_an_urgency_moves_once_under_its_need():
    assert [where for where in moved(HOUSE) if "hunger" in where or "eat" in where] == [
        "actions.eat.weight",
        "needs.hunger.urgency.steepness",
        "needs.hunger.urgency.scale",
        "needs.hunger.urgency.offset",
    ]


def test_a_param_moves_once_within_its_own_range_unless_the_world_or_the_context_sets_it():
    rising = Consider("x", curves.Step("shared"))
    brain = Brain(
        inputs={"x": Input()},
        params={"shared": Param(0.5, (0.4, 0.7)), "mood": Param(1, from_="mood"), "spare": 3},
        actions={"a": Action(rising), "b": Action(rising, weight="mood")},
    )
    hasty = VILLAGE.brain.actions["daydream"].replace(weight="appetite")

    assert [(k.where, k.low, k.high) for k in movable(brain) if k.is_param] == [("params.shared", 0.4, 0.7)]
    assert "params.appetite" not in moved(VILLAGE.replace(brain=VILLAGE.brain.with_action("daydream", hasty)))


def test_inertia_and_hold_move_when_a_goal_is_about_switching():
    calm = Goals(switches=3)

    assert not [where for where in moved(GUARD) if where.endswith(("inertia", "hold"))]
    assert {"actions.chase.inertia", "actions.patrol.hold"} <= set(moved(GUARD.replace(goals=calm)))
    assert "actions.eat.inertia" in moved(HOUSE.replace(goals=calm))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("patrol", ["actions.patrol.weight"]),
        ("Flee.midpoint", ["params.panic"]),
        ("panic", ["params.panic"]),
        ("chase.health.scale", ["actions.chase.consider[1].scale"]),
        ("actions.chase.consider[0].offset", ["actions.chase.consider[0].offset"]),
        ("heal.cooldown", ["actions.heal.cooldown"]),
        ("*.exponent", ["actions.heal.consider[0].exponent"]),
        ("rank_from", ["actions.flee.rank_from"]),
    ],
)
def test_a_name_picks_the_numbers_whose_paths_hold_its_words(name, expected):
    assert moved(GUARD, only=name) == expected
    assert moved(GUARD, lock=name) == [where for where in moved(GUARD) if where not in expected]


def test_locks_in_the_file_add_to_those_given():
    guard = GUARD.replace(goals=Goals(only="weight", lock=["patrol", "chase"]))

    assert moved(guard, lock="heal") == ["actions.attack.weight", "actions.flee.weight"]


def test_a_name_that_picks_nothing_is_refused():
    with pytest.raises(UsageError, match="lock: 'fle.weight' names no number.*Did you mean 'flee'"):
        movable(GUARD, lock="fle.weight")


@given(brains(), st.integers(0, 2**32))
def test_params_in_place_of_knobs_choose_as_the_numbers_themselves_do(brain, seed):
    rng, knobs = random.Random(seed), knobs_of(brain)
    values = [knob.moved(rng.choice([0, rng.uniform(-1, 1)])) for knob in knobs]
    lifted, names = with_params(brain, knobs)
    minds = (
        lifted.mind(params=dict(zip(names, values, strict=True))),
        with_values(brain, knobs, values).mind(),
    )

    for step in range(10):
        context = random_context(rng)
        one, other = (mind.decide(context, step) for mind in minds)
        assert one == other


@pytest.mark.parametrize("scenario", [HOUSE, VILLAGE], ids=["house", "village"])
def test_a_tuned_scenario_keeps_its_rules_and_runs_as_its_candidate_did(scenario):
    scenario = scenario.replace(goals=Goals(switches=1))
    rng, knobs = random.Random(1), movable(scenario)
    values = [knob.moved(rng.uniform(-0.05, 0.1)) for knob in knobs]
    (lifted, names), tuned = with_params(scenario, knobs), with_values(scenario, knobs, values)
    worlds = World(lifted), World(tuned)
    for agent in scenario.agents:
        worlds[0].mind(agent).params.update(zip(names, values, strict=True))
    for world in worlds:
        world.run(120)

    assert worlds[0].summary() == worlds[1].summary()
    needs = {n: dataclasses.replace(e, urgency=scenario.needs[n].urgency) for n, e in tuned.needs.items()}
    assert tuned.replace(brain=scenario.brain, needs=needs) == scenario != tuned
