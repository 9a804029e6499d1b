"""The decisions of the bundled examples and the standard brain, pinned as release dd0b477 made them.

A hash that changes means that a seed no longer gives the run that it gave. The count beside it hints at
how far the run moved. Scores are rounded, because their last bits depend on the machine's maths library.
"""

import dataclasses
import hashlib
import json
import random

import pytest
from support import ROOT

import volition

pytestmark = pytest.mark.usefixtures("each_backend")


def as_released(example):
    """Return a bundled scenario without its items' sizes, which the release lacks."""
    scenario = volition.load(example)
    items = {name: dataclasses.replace(item, size=None) for name, item in scenario.items.items()}
    return scenario.replace(items=items)


def digest(rows):
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:16]


@pytest.mark.parametrize(
    ("example", "seconds", "count", "pinned"),
    [
        ("life", 600, 52, "dca606b290284552"),
        ("house", 300, 2632, "e2c0f3e3852e5ab5"),
        ("village", 300, 2008, "6ab8678a70f3334f"),
    ],
)
def test_an_example_makes_the_pinned_decisions(tmp_path, example, seconds, count, pinned):
    world = volition.World(as_released(example), seed=1)
    with volition.Recorder(tmp_path / "trace.jsonl") as recorder:
        world.record(recorder)
        world.run(seconds)

    decisions = []
    for record in volition.read_trace(tmp_path / "trace.jsonl"):
        action, target, score = record.choice[:3]
        decisions.append([round(record.now, 6), record.mind, action, target and target.id, round(score, 4)])

    assert (len(decisions), digest(decisions)) == (count, pinned)


@pytest.mark.parametrize(
    ("example", "seconds", "count", "pinned"),
    [
        ("life", 600, 105, "81696cc27838f873"),
        ("house", 900, 781, "3e88bbbe0554cb0a"),
        ("village", 900, 523, "599bce29ac59bde7"),
    ],
)
def test_an_example_gives_the_pinned_events(example, seconds, count, pinned):
    """A world that is not recorded skips offers that cannot win, so it is pinned too."""
    world, events = volition.World(as_released(example), seed=2), []
    world.subscribe(events.append)
    world.run(seconds)

    rows = [[round(e.time, 6), e.kind, e.agent, e.action, e.item, e.partner] for e in events]

    assert (len(rows), digest(rows)) == (count, pinned)


def test_a_run_among_solid_furniture_gives_the_pinned_events_and_walks():
    """The release has no solid furniture, so this pin is not from it."""
    world, events = volition.World(volition.load("house"), seed=2), []
    world.subscribe(events.append)
    world.run(300)

    rows = [[round(e.time, 6), e.kind, e.agent, e.action, e.item, e.partner] for e in events]
    walked = [round(agent["walked"], 3) for agent in world.summary()["agents"].values()]

    assert (len(rows), round(sum(walked)), digest([rows, walked])) == (257, 660, "d8878bdb14e2789b")


@pytest.mark.parametrize(
    ("select", "top", "wins_of_a0", "pinned"),
    [
        ("best", None, 131, "1bfecf07037bb176"),
        ("weighted", None, 139, "2a13b581caf8c968"),
        ("random", 3, 132, "4aa8e51941b38a47"),
    ],
)
def test_the_standard_brain_makes_the_pinned_decisions(select, top, wins_of_a0, pinned):
    brain = volition.load(ROOT / "benchmarks" / "standard-brain.yaml").replace(select=select, top=top)
    mind, rng = brain.mind(seed=1), random.Random(1)

    choices = [mind.decide({name: rng.random() for name in brain.inputs}) for _ in range(2000)]

    wins = sum(choice.action == "a0" for choice in choices)
    rows = [[choice.action, round(choice.score, 4)] for choice in choices]
    assert (wins, digest(rows)) == (wins_of_a0, pinned)
