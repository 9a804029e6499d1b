"""What the rule cases cannot say of the memory and of teams: objects, lifetimes, pickles and words."""

import copy
import gc
import json
import pickle
import tracemalloc
import uuid
import weakref

import pytest
from support import FIXTURES, dials, foes

from volition import Action, Brain, Consider, Input, Require, Team, UsageError

ONCE_EACH = Brain(actions={"loot": Action(targets="chests", requires=Require("$target.count", below=1))})
ONE_AT_A_TIME = Brain(actions={"use": Action(requires=Require("$team", below=1)), "wait": Action(weight=0.5)})


class Chest:
    """A game object with no id."""


def loot(mind, *chests):
    target = mind.decide({"chests": chests}).target
    mind.finish()
    return target


@pytest.mark.usefixtures("each_backend")
class TestTargets:
    def test_the_memory_is_no_larger_after_many_targets_have_come_and_gone(self):
        brain = ONCE_EACH.with_action("share", Action(targets="chests", requires="$target.team"))
        mind = brain.mind(team=Team())
        tracemalloc.start()
        sizes = []
        for start in (0, 2000):
            for number in range(start, start + 2000):
                loot(mind, *[{"id": number}, Chest(), {"gold": number}][number % 3 :])
            gc.collect()
            sizes.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()

        assert sizes[1] - sizes[0] < 4000  # Two bytes a target.

    def test_an_object_with_no_id_is_remembered_out_of_sight_and_not_kept_alive(self):
        mind, first, second = ONCE_EACH.mind(), Chest(), Chest()
        assert loot(mind, first) is first and loot(mind) is None
        assert loot(mind, first, second) is second

        watched = weakref.ref(first)
        del first
        assert watched() is None

    def test_a_new_object_is_not_taken_for_a_dead_one_at_its_address(self):
        mind = ONCE_EACH.mind()

        assert all(loot(mind, Chest()) is not None for _ in range(100))

    def test_a_dict_with_no_id_is_let_go_once_the_lists_lack_it(self):
        mind, chest = ONCE_EACH.mind(), {"gold": Chest()}
        watched = weakref.ref(chest["gold"])
        assert loot(mind, chest) is chest and loot(mind, chest) is None

        del chest
        loot(mind)
        assert watched() is None

    @pytest.mark.parametrize("name", [uuid.UUID(int=7), (1, 2), 0, "0"])
    def test_any_id_is_known_again_after_saving_or_pickling(self, name):
        mind, restored = ONCE_EACH.mind(), ONCE_EACH.mind()
        loot(mind, {"id": name})
        restored.restore(json.loads(json.dumps(mind.state())))

        for each in (restored, pickle.loads(pickle.dumps(mind)), copy.deepcopy(mind)):
            assert loot(each, {"id": name}, {"id": "other"}) == {"id": "other"}


class TestSaving:
    def test_a_brain_that_reads_no_memory_stores_none(self):
        mind = dials(hit={"targets": "foes", "tags": "melee"}).mind()
        mind.decide({"foes": foes(orc=1)}, 0)
        mind.fail(1)

        assert mind.state()["volition"] == 1 and "memory" not in mind.state()

    def test_only_what_is_read_is_stored(self):
        mind = Brain(
            actions={"a": Action(requires=Require("$since_failed.b", above=1)), "b": Action()}
        ).mind()
        for now, (action, end) in enumerate([("a", mind.fail), ("b", mind.fail), ("b", mind.finish)]):
            mind.force(action, now=now)
            end(now)

        assert mind.state()["memory"] == {"cells": {"failed:b": 1}, "targets": []}

    def test_the_fixture_of_version_2_opens_whole(self):
        saved = json.loads((FIXTURES / "mind-v2.json").read_text())
        waits = [Require("$since", at_least=3), Require("$target.count", below=1)]
        mind = Brain(actions={"loot": Action(targets="chests", requires=waits)}).mind()
        mind.restore(saved)

        assert mind.state() == saved
        assert mind.decide({"chests": ["a", "b"]}, 4).action is None
        assert mind.decide({"chests": ["a", "b"]}, 5).target == "b"

    def test_a_state_of_version_1_restores_into_a_brain_with_a_memory(self):
        mind = ONCE_EACH.mind()
        mind.restore(json.loads((FIXTURES / "mind-v1.json").read_text()))

        assert (loot(mind, "a", "b"), loot(mind, "a", "b")) == ("a", "b")

    @pytest.mark.parametrize(
        "memory", [[], {"targets": 3}, {"cells": {"count:loot": "x"}}, {"targets": [{"cells": {}}]}]
    )
    def test_a_damaged_memory_is_refused(self, memory):
        mind = ONCE_EACH.mind()

        with pytest.raises(UsageError, match="damaged:\nmemory"):
            mind.restore(mind.state() | {"memory": memory})


class TestTeams:
    def test_a_dropped_mind_leaves_at_once_though_its_trace_is_kept(self):
        team = Team()
        first, second = ONE_AT_A_TIME.mind(team=team), ONE_AT_A_TIME.mind(team=team)
        first.decide({})
        trace = first.explain({})
        assert (len(team), team.running("use"), second.decide({}).action) == (2, 1, "wait")

        del first
        assert (len(team), second.decide({}).action, trace.choice.action) == (1, "use", "use")

    def test_explaining_takes_no_place(self):
        team = Team()
        mind = ONE_AT_A_TIME.mind(team=team)

        assert mind.explain({}).choice.action == "use" and team.running("use") == 0

    def test_a_running_mind_counts_when_it_joins_and_no_longer_in_its_old_team(self):
        old, new = Team(), Team()
        mind = ONCE_EACH.mind(team=old)
        mind.decide({"chests": [{"id": "a"}]})
        mind.team = new

        assert (old.running("loot"), new.running("loot", "a"), new.running("loot", "b")) == (0, 1, 0)

    def test_minds_that_are_pickled_together_stay_a_team(self):
        team = Team()
        minds = [ONE_AT_A_TIME.mind(team=team) for _ in range(2)]
        minds[0].decide({})

        first, second = pickle.loads(pickle.dumps(minds))

        assert first.team is second.team is not team and second.decide({}).action == "wait"

    def test_only_a_team_is_taken(self):
        with pytest.raises(UsageError, match="must be a Team or None, not 'red'"):
            ONE_AT_A_TIME.mind(team="red")


@pytest.mark.parametrize(
    ("require", "why"),
    [
        (Require("$since.melee", at_least=3), "melee was used 1.2 s ago, and needs 3 s"),
        (
            Require("$target.since_failed.jab", above=9),
            "jab failed on this target 1.2 s ago, and needs more than 9 s",
        ),
        (Require("$since_finished", below=1), "hit has never finished, and needs less than 1 s"),
        (Require("$count.jab", below=1), "jab has been used once, and it needs fewer than 1"),
        (Require("$team.jab", at_least=2), "0 of the team are running jab, and it needs at least 2"),
        (Require("$last"), "hit was not the last action"),
        (Require(not_="$last.jab"), "jab was the last action"),
    ],
)
def test_an_explanation_speaks_of_the_memory_in_a_designers_words(require, why):
    hit, jab = Action(targets="foes", requires=require), Action(targets="foes", tags="melee")
    mind = Brain(actions={"hit": hit, "jab": jab}).mind()
    mind.force("jab", "orc", 0)
    mind.fail(1)

    assert mind.explain({"foes": ["orc"]}, 2.2).candidates[0].why == why


def test_a_brain_that_reads_seconds_needs_the_time():
    mind = Brain(actions={"a": Action(Consider("$elapsed", range=(0, 9)))}).mind()

    with pytest.raises(UsageError, match=r"'a' reads \$elapsed, so this brain needs the time"):
        mind.decide({})


def test_a_memory_of_targets_needs_an_action_with_targets():
    brain = Brain(inputs={"x": Input(of="foes")}, actions={"a": Action(requires="$target.current")})

    with pytest.raises(UsageError, match="speaks of a target, so the action needs 'targets'"):
        brain.mind()


def test_forget_names_the_nearest_action_or_tag():
    with pytest.raises(UsageError, match="no action or tag named 'mele'. Did you mean 'melee'"):
        dials(jab={"tags": "melee"}).mind().forget("mele")
