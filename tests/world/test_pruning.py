"""Offers and decisions are left out whatever the brain reads, and leaving them out changes no choice."""

import dataclasses
import io
import pickle
import random

import pytest
from worlds import disturb, random_scenario, watched

from volition import (
    Action,
    Activity,
    Agent,
    Brain,
    Clock,
    Consider,
    Input,
    InputError,
    Item,
    Mind,
    Need,
    Param,
    Reading,
    Recorder,
    Require,
    Scenario,
    World,
    curves,
)

PARTS = {
    "inputs": {
        "heat": Input(0, 40),
        "sky": Input(one_of=["sun", "rain"]),
        "worth": Input(formula="$gain.a * $nearness / (60 + $takes)"),
        "spare": Input(0, 9, count_of="$offers.x", where=["$free"]),
    },
    "params": {"taste": Param(1, (0, 3)), "zest": Param(1, (0, 1), from_="mood.zest")},
}

FEATURES = {
    "plain": {},
    "linger": {"linger": True, "inertia": 0.4},
    "a param from the context": {"weight": "zest"},
    "the game's inputs": {"consider": [Consider("heat")], "requires": [Require("sky", is_="sun")]},
    "$gain": {"consider": [Consider("$gain.a", curves.Power(2))]},
    "$nearness": {"consider": [Consider("$nearness", curves.Logistic())]},
    "$trip": {"requires": [Require("$trip", below=7)]},
    "$takes": {"consider": [Consider("$takes", range=(0, 9), invert=True)]},
    "$after": {"requires": [Require("$after.a", above=20)]},
    "$hour": {"requires": [Require("$hour", at_least=6, below=20)]},
    "$since": {"consider": [Consider("$since.x", range=(-4, 4))]},
    "a target's memory": {"requires": [Require("$target.since_finished", at_least=9)]},
    "$team": {"requires": [Require("$team.x", below=3)]},
    "a formula": {"consider": [Consider("worth")]},
    "cooldown and rank": {"cooldown": 3, "rank": 1, "rank_from": 0.2},
}

AWKWARD = [
    {"consider": [Consider("$nearness", invert=True)]},
    {"consider": [Consider("$gain.a", invert=True)]},
    {"consider": [Consider("$liking", invert=True)]},
    {"consider": [Consider("$trip", range=(0, 5))]},
    {"consider": [Consider("$after.b", invert=True)]},
    {"consider": [Consider("$cost.b")]},
    {"consider": [Consider("$target.count", range=(-1, 2))]},
    {"consider": [Consider("spare", invert=True)]},
    {"requires": [Require("$target.team", below=1)]},
]
"""These favour what is far, worn or already used, or rest on the other offers."""


def street(action, count=200, **item):
    """One agent at the end of a street of wells. Its need is full, and falls by 1 a second."""
    well = {"action": "x", "gives": {"a": 60}, "takes": 2, "at": [(2 + i, 0) for i in range(count)]} | item
    inputs = {name: each for name, each in PARTS["inputs"].items() if name != "spare"}
    scenario = Scenario(
        needs={"a": Need(rate=-1), "b": Need(start=90)},
        items={"well": Item(**well)},
        agents={"ida": Agent(at=(0, 0))},
        brain=Brain(
            inputs=inputs, params=PARTS["params"], actions={"x": Action().replace(**action)}, threshold=0.1
        ),
        clock=Clock(day=600, starts=7),
        step=0.1,
        distance_penalty=0.1,
    )
    world = World(scenario)
    world.inputs.update(heat=30, sky="sun", mood={"zest": 0.9})
    return world


@pytest.fixture
def offered(monkeypatch):
    """The count of offers in each decision that is made."""
    counts, decide = [], Mind.decide

    def counting(mind, context, *args, **kwargs):
        counts.append(len(context["$offers.x"]))
        return decide(mind, context, *args, **kwargs)

    monkeypatch.setattr(Mind, "decide", counting)
    return counts


@pytest.mark.parametrize(
    ("action", "item"),
    [
        *((action, {}) for action in FEATURES.values()),
        ({}, {"advertises": {"a": 60, "b": -20}}),
        ({}, {"requires": [Require("$hour", at_least=10)]}),
        ({}, {"stock": 1}),
    ],
    ids=[*FEATURES, "an advertised cost", "opening hours", "stock"],
)
def test_few_offers_and_decisions_are_made(offered, action, item):
    world = street(action, **item)

    world.run(100)

    assert world.summary()["agents"]["ida"]["items"]["well"] >= 1
    assert len(offered) < 30  # Of 1,000 steps, in most of which it is idle.
    assert max(offered) < 10  # Of 200.


def test_an_action_may_borrow_the_offers_of_another(offered):
    world = street({}, count=30)
    look = Action(targets="$offers.x", weight=0.01, requires=[Require("$target.count", below=2)])
    brain = world.scenario.brain.replace(actions={"look": look})
    world.scenario = world.scenario.replace(brain=brain, activities={"look": Activity(takes=1)})

    world.run(30)

    assert offered == [30] * len(offered) and "x" in world.summary()["agents"]["ida"]["actions"]


def test_a_python_function_is_shown_every_offer(offered):
    world = street({"consider": [lambda context: len(context["$offers.x"]) / 30]}, count=30)

    world.run(2)

    assert offered == [30] * 20


def test_an_idle_agent_notices_a_change_inside_an_input():
    world = street({"weight": "zest"})
    world.inputs["mood"]["zest"] = 0.0
    world.run(60)
    assert world.snapshot().agents["ida"].phase == "idle"

    world.inputs["mood"]["zest"] = 1.0
    world.step()

    assert world.snapshot().agents["ida"].action == "x"


def test_a_bad_input_is_an_error_even_while_decisions_are_skipped():
    world = street(FEATURES["the game's inputs"])
    world.run(1)
    world.inputs["heat"] = "hot"

    with pytest.raises(InputError, match="heat"):
        world.step()


def test_a_world_of_idle_agents_can_be_pickled():
    world = street(FEATURES["$since"])
    world.run(5)

    copy = pickle.loads(pickle.dumps(world))
    for each in (world, copy):
        each.run(60)

    assert copy.snapshot() == world.snapshot()


def varied_scenario(rng):
    scenario = random_scenario(rng)
    actions = dict(scenario.brain.actions)
    for name in ("x", "y", "chat"):
        first, second = rng.sample([*FEATURES.values(), *AWKWARD], 2)
        actions[name] = Action().replace(**(first | second))
    actions["nap"] = actions["nap"].replace(linger=True, inertia=rng.choice([0, 0.5]))
    brain = scenario.brain.replace(
        inputs={**scenario.brain.inputs, **PARTS["inputs"]},
        params=PARTS["params"],
        actions=actions,
        threshold=rng.choice([0.02, 0.1]),
    )
    requires = [Require("$hour", below=15), Require("c", below=80)]
    changes = {"advertises": {"a": 60, "b": -20}, "requires": requires, "stock": 2}
    changes = dict(rng.sample(list(changes.items()), rng.randint(0, 2)))
    items = {**scenario.items, "item1": dataclasses.replace(scenario.items["item1"], **changes)}
    return scenario.replace(brain=brain, items=items, clock=Clock(day=30))


def events_of(seed, *, is_recorded):
    rng = random.Random(seed)
    world, events = watched(varied_scenario(rng), seed)
    if is_recorded:  # A recorded world makes every decision, on every offer.
        world.record(Recorder(io.StringIO()))
    for step in range(120):
        if step % 15 == 0:
            heat = rng.choice([5, 35, None, Reading(3, 0, 4)])
            world.inputs.update(heat=heat, sky=rng.choice(["sun", "rain"]), mood={"zest": rng.random()})
        disturb(rng, world)
        world.step()
    return events, world.snapshot()


@pytest.mark.parametrize("seed", range(10))
def test_a_pruned_world_runs_as_a_recorded_one_whatever_its_brain_reads(monkeypatch, seed):
    monkeypatch.setattr("volition.world.simulation.pruning.offer_pruning._FEW_ITEMS", 0)

    assert events_of(seed, is_recorded=False) == events_of(seed, is_recorded=True)
