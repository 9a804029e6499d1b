"""Game time that goes back, beyond what the rule cases can say: warnings, and all else that keeps a time."""

import json

import numpy as np
import pytest
from support import FIXTURES, dials

from volition import Actor, Crowd, Item, Market, Need, Needs, Scenario, Scheduler

pytestmark = pytest.mark.usefixtures("each_backend")


@pytest.mark.parametrize("kind", ["minds", "crowd"])
def test_it_warns_once_for_each_brain(kind, caplog):
    brain = dials(a={"hold": 2})
    deciders = [brain.mind(), brain.mind()] if kind == "minds" else [Crowd(brain, 3)]

    for now in (1000, 0, 500, 7):
        for each in deciders:
            each.decide({"a": 1.0}, now)

    assert [each.getMessage()[:45] for each in caplog.records] == [
        "the game time went back from 1000 s to 0 s. T"
    ]


def test_a_brain_that_needs_no_time_does_not_warn(caplog):
    mind = dials(a={}).mind()

    assert [mind.decide({"a": 1}, now).action for now in (9, 0)] == ["a", "a"]
    assert not caplog.records


def test_explaining_an_earlier_time_changes_nothing():
    mind = dials(a={"cooldown": 5}).mind()
    mind.decide({"a": 1}, 1000)
    mind.finish(1000)
    before = mind.state()

    assert mind.explain({"a": 1}, 10).candidates[0].why == "it is cooling down until 15 s"
    assert mind.state() == before


def test_a_mind_saved_with_no_time_counts_from_the_start_of_its_action():
    saved = json.loads((FIXTURES / "mind-v1.json").read_text())
    saved |= {"cooldowns": {}, "running": {"action": "a", "started_at": 1000}}
    mind = dials(a={"hold": 2}, b={}).mind()
    mind.restore(saved)

    assert [mind.decide({"a": 0.5, "b": 1}, now).action for now in (0, 1.75, 2)] == ["a", "a", "b"]


def test_each_agent_of_a_crowd_has_its_own_last_time():
    crowd = Crowd(dials(a={"cooldown": 5}), 2)
    crowd.decide({"a": 1.0}, 10)
    crowd.finish(0, 12)
    crowd.finish(1, 11)  # Earlier than the other's, but no step back for this agent.
    crowd.add(1)

    chosen = [crowd.decide({"a": np.ones(3)}, now).action.tolist() for now in (15.75, 16, 17)]

    assert chosen == [[-1, -1, 0], [-1, 0, 0], [0, 0, 0]]


def test_an_actors_wait_keeps_what_was_left_of_it():
    ended = []

    def behaviour(actor):
        yield from actor.wait(2)
        ended.append(actor.now)

    actor = Actor(dials(a={}).mind(), {"a": behaviour})
    for now in (1000, 1000.5, 0, 1.25, 1.5):
        actor.update({"a": 1}, now)

    assert ended == [1.5]


def test_a_schedulers_staleness_goes_on_counting():
    brain, scheduler = dials(a={}), Scheduler(budget=0)  # One turn a frame.
    for _ in range(3):
        scheduler.add(brain.mind(), {"a": 1})

    for now in (1000, 1001, 1002, 0):
        scheduler.update(now)

    assert scheduler.staleness == 1  # The oldest decision was at 1001, and no time has passed since 1002.


def test_a_worn_item_rests_no_longer_than_it_needs():
    toy = Item(gives={"fun": 40}, action="play", wear=(10, 10), recovers=5)
    scenario = Scenario(needs={"fun": Need(rate=-1)}, items={"toy": toy})
    market = Market(scenario)
    market.reserve("toy", "ida", 1000)
    market.finish("ida", 1000)

    market.context(Needs(scenario), 0)

    assert [market.items["toy"].gives(now) for now in (4, 5)] == [{"fun": 30}, {"fun": 40}]
