"""The py_trees composite."""

import importlib
import sys

import py_trees
import pytest
from py_trees.common import Status
from support import dials, foes

from volition import MissingExtraError, Require, Team, UsageError
from volition.trees import UtilitySelector

EAT, SLEEP = {"eat": 1, "sleep": 0.5}, {"eat": 0.5, "sleep": 1}
READS_ENDINGS = {"requires": [Require(any=["$since_finished", "$since_failed", "$since_interrupted"])]}


class Leaf(py_trees.behaviour.Behaviour):
    def __init__(self, name, log):
        super().__init__(name)
        self.log, self.result = log, Status.RUNNING

    def initialise(self):
        self.log.append(f"start {self.label()}")

    def update(self):
        return self.result

    def terminate(self, new_status):
        if self.status == Status.RUNNING and new_status == Status.INVALID:
            self.log.append(f"interrupt {self.label()}")

    def label(self):
        target = getattr(self.parent, "target", None)
        return target["id"] if target else self.name


class Rig:
    def __init__(self, brain=None, **rules):
        self.log, self.now, self.context = [], -1, {}
        brain = dials(brain=brain, **{"eat": {}, "sleep": {}} | rules)
        self.leaves = {name: Leaf(name, self.log) for name in brain.actions}
        self.mind = brain.mind()
        self.node = UtilitySelector(
            "needs", self.mind, lambda: self.context, list(self.leaves.values()), now=lambda: self.now
        )
        self.root = self.node

    def tick(self, *contexts):
        for self.context in contexts:
            self.now += 1
            self.root.tick_once()
        return self.root.status


def test_the_best_child_runs_and_the_loser_is_stopped_before_the_winner_starts():
    rig = Rig()

    assert rig.tick(SLEEP, SLEEP, EAT, EAT) == Status.RUNNING
    assert rig.log == ["start sleep", "interrupt sleep", "start eat"]
    assert rig.leaves["sleep"].status == Status.INVALID
    assert rig.node.tip() is rig.leaves["eat"]
    assert "eat scores 1.000" in py_trees.display.ascii_tree(rig.node, show_status=True)


def test_a_losing_subtree_is_stopped_down_to_its_leaf():
    log, context = [], dict(EAT)
    meal = py_trees.composites.Sequence("eat", True, [py_trees.behaviours.Success("cook"), Leaf("chew", log)])
    tree = py_trees.trees.BehaviourTree(
        UtilitySelector("needs", dials(eat={}, sleep={}).mind(), context, [meal, Leaf("sleep", log)])
    )
    tree.add_visitor(seen := py_trees.visitors.SnapshotVisitor())
    tree.tick()
    assert len(seen.visited) == 4
    context.update(SLEEP)
    tree.tick()

    assert log == ["start chew", "interrupt chew", "start sleep"]


def test_success_finishes_the_action_and_starts_its_cooldown():
    rig = Rig(eat={"cooldown": 2})
    rig.leaves["eat"].result = Status.SUCCESS

    assert [rig.tick(EAT) for _ in range(3)] == [Status.SUCCESS, Status.RUNNING, Status.SUCCESS]


def test_a_hold_keeps_the_child():
    rig = Rig(eat={"hold": "until_finished"})
    rig.tick(EAT, SLEEP, SLEEP)

    assert rig.log == ["start eat"]


@pytest.mark.parametrize("brain", [None, {"fallback": "eat"}])
def test_failure_passes_to_the_next_best_in_the_same_tick_until_none_is_left(brain):
    rig = Rig(brain)
    rig.leaves["eat"].result = rig.leaves["sleep"].result = Status.FAILURE

    assert rig.tick(SLEEP) == Status.FAILURE
    assert (rig.log, rig.mind.action) == (["start sleep", "start eat"], None)


def test_a_child_that_keeps_failing_at_once_does_not_restart_the_running_one():
    rig = Rig(sleep={"cooldown": 50})
    rig.leaves["eat"].result = Status.FAILURE
    rig.tick(EAT, EAT, EAT)
    assert rig.log == ["start eat", "start sleep", "start eat", "start eat"]
    assert rig.mind.state()["running"]["started_at"] == 0

    rig.leaves["eat"].result = Status.RUNNING
    rig.tick(EAT, EAT)
    assert rig.log[4:] == ["start eat", "interrupt sleep"]
    assert rig.mind.state()["cooldowns"] == {"sleep": 53}


@pytest.mark.parametrize(
    ("result", "ending"),
    [(Status.SUCCESS, "finished"), (Status.FAILURE, "failed"), (Status.RUNNING, "interrupted")],
)
def test_the_mind_remembers_how_a_child_ended(result, ending):
    rig = Rig(eat=READS_ENDINGS)
    rig.leaves["eat"].result = result
    rig.tick(EAT)
    rig.node.stop(Status.INVALID)

    assert rig.mind.state()["memory"]["cells"] == {f"{ending}:eat": 0}


def test_a_try_that_fails_at_once_is_remembered_and_the_running_child_is_not_interrupted():
    rig = Rig(eat=READS_ENDINGS, sleep=READS_ENDINGS | {"data": "snore"})
    rig.mind.team = team = Team()
    rig.leaves["eat"].result = Status.FAILURE
    rig.tick(EAT, EAT, EAT)

    assert rig.mind.state()["memory"]["cells"] == {"failed:eat": 2}
    assert (team.running("eat"), team.running("sleep"), rig.node.choice.data) == (0, 1, "snore")


def test_a_target_on_which_a_child_failed_can_be_left_alone():
    rig = Rig(hit={"targets": "foes", "requires": [Require("$target.since_failed", at_least=9)]})
    context = {"eat": 0, "sleep": 0, "foes": foes(orc=0.9, elf=0.5)}
    rig.leaves["hit"].result = Status.FAILURE
    rig.tick(context, context, context)

    assert rig.log == ["start orc", "start elf"]


def test_a_cooldown_spaces_the_tries_of_a_failing_child():
    rig = Rig(eat={"cooldown": 3})
    rig.leaves["eat"].result = Status.FAILURE
    rig.tick(*[EAT] * 7)

    assert rig.log == ["start eat", "start sleep", "start eat", "start eat"]  # At 0, 3 and 6.


def test_a_forced_child_that_fails_is_finished():
    rig = Rig()
    rig.leaves["eat"].result = Status.FAILURE
    rig.tick(EAT)
    rig.mind.force("eat")

    assert (rig.tick(SLEEP), rig.mind.action) == (Status.RUNNING, "sleep")


def test_with_nothing_to_choose_it_stops_its_child_and_fails():
    rig = Rig()

    assert rig.tick(EAT, {"eat": 0, "sleep": 0}) == Status.FAILURE
    assert rig.log == ["start eat", "interrupt eat"]


def test_another_target_restarts_the_child():
    rig = Rig(hit={"targets": "foes"})
    rig.tick(*({"eat": 0, "sleep": 0, "foes": foes(orc=0.5, elf=elf)} for elf in (0.1, 0.2, 0.9)))

    assert rig.log == ["start orc", "interrupt orc", "start elf"]


def test_an_interruption_from_above_stops_the_child_and_tells_the_mind():
    rig = Rig(eat={"cooldown": 5, "hold": "until_finished"})
    alarm = Leaf("alarm", [])
    rig.root, alarm.result = py_trees.composites.Selector("root", False, [alarm, rig.node]), Status.FAILURE
    rig.tick(EAT)
    alarm.result = Status.RUNNING
    rig.tick(EAT)

    assert rig.log == ["start eat", "interrupt eat"]
    assert (rig.mind.action, rig.mind.state()["cooldowns"]) == (None, {"eat": 6})


@pytest.mark.parametrize(
    "drop",
    [
        lambda rig: rig.node.remove_child(rig.leaves["eat"]),
        lambda rig: setattr(rig.mind, "brain", rig.mind.brain.without_action("eat")),
    ],
    ids=["child", "action"],
)
def test_a_child_or_an_action_may_go_while_it_runs(drop):
    rig = Rig()
    rig.tick(EAT), drop(rig), rig.tick(EAT)

    assert rig.log == ["start eat", "interrupt eat", "start sleep"]


@pytest.mark.parametrize(("names", "message"), [(["eta"], "Did you mean 'eat'"), (["eat", "eat"], "two")])
def test_children_must_be_named_after_actions(names, message):
    with pytest.raises(UsageError, match=message):
        UtilitySelector("needs", dials(eat={}).mind(), {}, [Leaf(name, []) for name in names])


WAYS_TO_ADD = {
    "add": lambda selector, child: selector.add_child(child),
    "prepend": lambda selector, child: selector.prepend_child(child),
    "insert": lambda selector, child: selector.insert_child(child, 1),
    "replace": lambda selector, child: selector.replace_child(selector.children[0], child),
}


def selector_that_is_eating(log):
    mind = dials(eat={}, sleep={}, play={}).mind()
    selector = UtilitySelector("needs", mind, EAT | {"play": 0}, [Leaf("eat", log), Leaf("sleep", log)])
    selector.tick_once()
    return selector


@pytest.mark.parametrize("way", WAYS_TO_ADD)
@pytest.mark.parametrize(("name", "message"), [("plya", "Did you mean 'play'"), ("sleep", "two children")])
def test_a_wrong_name_is_refused_however_the_child_is_added_and_nothing_changes(way, name, message):
    selector = selector_that_is_eating(log := [])

    with pytest.raises(UsageError, match=message):
        WAYS_TO_ADD[way](selector, Leaf(name, log))

    assert [child.name for child in selector.children] == ["eat", "sleep"]
    assert log == ["start eat"]


@pytest.mark.parametrize(
    ("way", "name", "order"),
    [
        ("prepend", "play", "play eat sleep"),
        ("insert", "play", "eat play sleep"),
        ("replace", "play", "play sleep"),
        ("replace", "eat", "eat sleep"),
    ],
)
def test_a_child_with_a_free_name_takes_its_place(way, name, order):
    selector, child = selector_that_is_eating([]), Leaf(name, [])

    WAYS_TO_ADD[way](selector, child)

    assert [each.name for each in selector.children] == order.split()
    assert child.parent is selector


def test_without_py_trees_the_error_names_the_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "volition.trees")
    monkeypatch.setitem(sys.modules, "py_trees.behaviour", None)

    with pytest.raises(MissingExtraError, match="'trees' extra"):
        importlib.import_module("volition.trees")
