"""What a crowd's memory has besides the rule cases: many agents, ids, precision, and saved arrays."""

import json
import pickle

import numpy as np
import pytest
from support import FIXTURES

import volition
from volition import Action, Brain, Consider, Crowd, Input, InputError, Require, UsageError

BURGLAR = Brain(
    inputs={"worth": Input(of="doors")},
    actions={
        "open": Action(
            Consider("worth"),
            targets="doors",
            requires=[Require("$target.since_failed", at_least=10), Require("$count", below=3)],
        ),
        "wait": Action(weight=0.1),
    },
)
DOORS = {
    "worth": [[1, 0.5, 0.25]],
    "doors.id": [[2**60, 2**60 + 1, 7]],
}  # No float tells the first two apart.


def three_burglars():
    """The first has failed at two doors, at 1 s and 3 s, the second at one, and the third at none."""
    crowd = Crowd(BURGLAR, 3)
    crowd.decide(DOORS, 0)
    crowd.fail([0, 1], 1)
    crowd.decide(DOORS, 2)
    crowd.fail(0, 3)
    return crowd


def test_each_agent_keeps_its_own_memory_as_others_come_and_go():
    crowd = three_burglars()
    crowd.remove(1)
    crowd.add(1)

    assert crowd.decide(DOORS, 4).target.tolist() == [2, 0, 0]


def test_only_the_agents_that_are_named_forget():
    crowd = three_burglars()

    crowd.forget([1], "open")

    assert crowd.decide(DOORS, 4).target.tolist() == [2, 0, 0]


def test_an_agent_that_is_named_twice_stops_once():
    crowd = three_burglars()

    crowd.fail([2, -1, 2], 4)

    cells = {"cells": {"count:open": 1}, "targets": [{"id": 2**60, "cells": {"failed:open": 4}}]}
    assert crowd.mind(2).state()["memory"] == cells


def test_an_explanation_sees_the_agents_memory():
    trace = three_burglars().explain(0, DOORS, now=4.5)

    assert [(each.row, each.verdict) for each in trace.candidates if each.action == "open"] == [
        (0, "requires"),
        (1, "requires"),
        (2, "chosen"),
    ]
    assert "3.5 s ago, and needs 10 s" in trace.candidates[0].why


def test_many_agents_remember_their_most_recent_targets_and_no_more():
    size, most, rng = 3000, 5, np.random.default_rng(3)
    once = Action(targets="chests", requires=Require("$target.count", below=1))
    crowd, recent = Crowd(Brain(actions={"loot": once}, remembers=most), size), [[] for _ in range(size)]
    for _ in range(12):
        ids = rng.integers(-1, 7, (size, 12))
        rows = crowd.decide({"chests.id": ids}).target
        crowd.finish(slice(None))

        for row, offered, known in zip(rows, ids.tolist(), recent, strict=True):
            assert row == next((i for i, id in enumerate(offered) if id >= 0 and id not in known[-most:]), -1)
            known += [offered[row]] if row >= 0 else []
    assert crowd.state()["target_ids"].shape == (most, size)


def test_room_for_targets_is_taken_only_as_it_is_needed():
    crowd = Crowd(BURGLAR.replace(remembers=4096), 1000)
    crowd.decide(DOORS, 0)
    crowd.fail(5, 1)

    assert crowd.state()["target_ids"].shape == (1, 1000)


def test_a_brain_that_remembers_fewer_targets_keeps_the_most_recent():
    crowd = three_burglars()

    crowd.brain = BURGLAR.replace(remembers=1)

    assert crowd.decide(DOORS, 4).target.tolist() == [0, 1, 0]


@pytest.mark.parametrize("wait", [Require("$since", at_least=3), Require("$since.dash", at_least="rest")])
def test_a_wait_ends_at_the_very_time_that_a_minds_does_in_float32(wait):
    actions = {"dash": Action(Consider("x"), requires=wait)}
    crowd = Crowd(Brain(inputs={"x": Input()}, params={"rest": 3}, actions=actions), 1)
    columns = {"x": np.ones(1, np.float32)}
    crowd.decide(columns, 0)
    crowd.finish(0, 0)

    assert [crowd.decide(columns, now).action[0] for now in (np.nextafter(3, 0), 3)] == [-1, 0]


def test_last_stays_right_after_more_stops_than_float32_can_count():
    actions = {name: Action(Consider("x"), requires=Require(not_="$last")) for name in "ab"}
    crowd, chosen = Crowd(Brain(inputs={"x": Input()}, actions=actions), 1), []
    crowd.restore(crowd.state() | {"cells": np.array([[2.0**30], [0], [2.0**30]])})
    for _ in range(4):
        chosen += crowd.decide({"x": np.ones(1, np.float32)}).action.tolist()
        crowd.finish(0)

    assert chosen == [0, 1, 0, 1]


def test_targets_of_two_lists_are_not_taken_for_one_by_their_column():
    fire = Action(targets="near", requires="$target.count.mark")
    brain = Brain(
        inputs={"size": Input(of=("seen", "near"))}, actions={"mark": Action(targets="seen"), "fire": fire}
    )

    with pytest.raises(InputError, match=r"no column 'near.id'.*'fire' reads \$target.count.mark"):
        Crowd(brain, 1).decide({"size": [[1]], "seen.id": [[4]]})


@pytest.mark.parametrize(("read", "named"), [("$team", r"\$team"), ("allies", r"\$target.team.open")])
def test_a_team_input_is_refused_by_name(read, named):
    inputs = {**BURGLAR.inputs, "allies": Input(formula="$target.team.open + 1")}
    brain = Brain(inputs=inputs, actions={"open": Action(targets="doors", requires=read)})
    crowd = three_burglars()

    with pytest.raises(UsageError, match=f"'open' reads {named}, which a crowd cannot give"):
        Crowd(brain, 1)
    with pytest.raises(UsageError, match=named):
        crowd.brain = brain
    assert crowd.decide(DOORS, 4).target.tolist() == [2, 1, 0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda crowd: crowd.fail(0), r"reads \$target.since_failed, so this brain needs the time"),
        (lambda crowd: crowd.forget(0, "opn"), "Did you mean 'open'"),
        (lambda crowd: crowd.forget("open"), "agents must be an index"),
        (lambda crowd: crowd.cooldown_left("opn", 0), "Did you mean 'open'"),
        (lambda crowd: crowd.cooldown_left("open", None), "now"),
    ],
)
def test_a_call_that_makes_no_sense_is_refused(call, message):
    with pytest.raises(UsageError, match=message):
        call(three_burglars())


# Saved state.


def test_a_version_2_crowd_opens_whole():
    crowd = Crowd(BURGLAR, 0)

    with np.load(FIXTURES / "crowd-v2.npz") as saved:
        crowd.restore(saved)
        np.testing.assert_equal(crowd.state(), dict(saved))

    assert crowd.state()["volition"] == 2
    assert crowd.mind(0).state()["memory"] == {
        "cells": {"count:open": 2},
        "targets": [
            {"id": 2**60, "cells": {"failed:open": 1}},
            {"id": 2**60 + 1, "cells": {"failed:open": 3}},
        ],
    }
    assert pickle.loads(pickle.dumps(crowd)).decide(DOORS, 4).target.tolist() == [2, 1, 0]


def test_a_brain_that_reads_no_memory_saves_what_version_1_did():
    with np.load(FIXTURES / "crowd-v1.npz") as old:
        keys, names = {*old, "now"}, json.loads(str(old["names"]))
    crowd = three_burglars()
    crowd.brain = volition.load("guard")

    state = crowd.state()

    assert (state["volition"], set(state), list(json.loads(str(state["names"])))) == (1, keys, list(names))


def test_a_version_1_crowd_opens_in_a_brain_with_memory_and_counts_from_then():
    guard = volition.load("guard")
    crowd = Crowd(guard.with_action("rest", Action(requires="$count.chase")), 0)
    with np.load(FIXTURES / "crowd-v1.npz") as saved:
        crowd.restore(saved)

    crowd.finish(slice(None), now=20)  # The second was chasing.

    assert [crowd.mind(agent).state()["memory"]["cells"] for agent in (0, 1)] == [{}, {"count:chase": 1}]


@pytest.mark.parametrize(
    ("key", "damage", "message"),
    [
        ("cells", lambda array: array - 5, "'cells' holds a number out of range"),
        ("cells", lambda array: array[:, :2], "'cells' has the shape"),
        ("target_cells", lambda array: array * np.nan, "'target_cells' holds a number out of range"),
        ("target_cells", np.zeros_like, "for a target that 'target_ids' lacks"),
        ("target_ids", np.zeros_like, "one id twice"),
        ("target_ids", lambda array: array * 0.5, "Cannot cast"),
        ("target_ids", lambda array: None, "damaged"),
    ],
)
def test_a_damaged_memory_is_refused_and_changes_nothing(key, damage, message):
    crowd = three_burglars()
    state = crowd.state()

    with pytest.raises(UsageError, match=message):
        crowd.restore(state | {key: damage(state[key])})
    np.testing.assert_equal(crowd.state(), state)
