"""Defining, deriving and swapping brains; saving and restoring minds."""

import copy
import dataclasses
import json
import pickle
import uuid

import pytest
from support import FIXTURES, Ramp, dials, foes

import volition
from volition import Action, Brain, Consider, DefinitionError, Group, Input, Param, UsageError, curves

pytestmark = pytest.mark.usefixtures("each_backend")


def test_a_brain_is_frozen_and_keeps_no_link_to_the_callers_dict():
    actions = {"a": Action()}
    brain = Brain(actions=actions)
    actions["b"] = Action()

    assert list(brain.actions) == ["a"]
    with pytest.raises(dataclasses.FrozenInstanceError):
        brain.select = "random"
    with pytest.raises(TypeError):
        brain.actions["b"] = Action()


def test_a_brain_pickles_without_its_compiled_code():
    brain = volition.load("guard").with_consideration("heal", "health", Consider("health", Ramp(0.5)))
    before = pickle.dumps(brain)
    choice = brain.mind().decide({"health": 90, "potions": 1, "enemies": []}, 0)

    again = pickle.loads(pickle.dumps(brain))

    assert len(pickle.dumps(brain)) == len(before)
    assert again == brain and hash(again) == hash(brain)
    assert again.mind().decide({"health": 90, "potions": 1, "enemies": []}, 0) == choice


def test_the_order_of_actions_is_part_of_a_brain():
    assert Brain(actions={"a": Action(), "b": Action()}) != Brain(actions={"b": Action(), "a": Action()})


def test_all_of_a_brains_faults_are_reported_together():
    with pytest.raises(DefinitionError) as caught:
        Brain(
            inputs={"health": Input(), "$x": Input(), "far": Input(of="foes")},
            params={"1e3": 1, "Yes": 1, "w": Param(0.5, (0, 1))},
            actions={
                "a": Action(Consider("helth"), Consider("far"), Consider(), weight="wieght"),
                "b": Action(Consider("health", curves.Bell(width="w")), lambda context, target: 1),
                "c": Action(targets="foes"),
            },
            fallback="c",
            threshold=-1,
        )

    assert [fault.where for fault in pickle.loads(pickle.dumps(caught.value)).faults] == [
        *("inputs.$x", "threshold", "params.1e3", "params.Yes", "actions.a.weight"),
        *("actions.a.consider[0].input", "actions.a.consider[1].input", "actions.a.consider[2]"),
        *("actions.b.consider[0].width", "actions.b.consider[1]", "fallback"),
    ]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Input(5, 5), "is empty"),
        (lambda: Input(0, float("inf")), "finite"),
        (lambda: Param(2, (0, 1)), "outside"),
        (lambda: Action(weight=-1), "at least 0"),
        (lambda: Action(rank=1.5), "whole number"),
        (lambda: Action("health"), r"Write Consider\('health'\)"),
        (lambda: Action(combine="avg"), "Choose from"),
        (lambda: Consider("a", curves.Power), "must be a curve"),
        (lambda: Consider(curves.Constant(1)), "curve=..."),
        (lambda: Consider("a", curves.Piecewise().then(Consider(), until=0.5)), "last piece"),
    ],
)
def test_a_part_checks_itself(make, message):
    with pytest.raises(DefinitionError, match=message):
        make()


class TestDeriving:
    BASE = Brain(
        inputs={"a": Input(), "b": Input()},
        actions={
            "x": Action(Consider("a"), Group(Consider("b"), Consider("b"), combine="mean"), weight=2),
            "y": Action(),
        },
    )
    CONTEXT = (("a", 0.25), ("b", 0.5))

    def test_a_replaced_action_keeps_its_place_and_the_original_is_untouched(self):
        derived = self.BASE.with_action("x", self.BASE.actions["x"].replace(weight=4)).with_action(
            "z", Action()
        )

        assert list(derived.actions) == ["x", "y", "z"]
        assert [each.score("x", dict(self.CONTEXT)) for each in (self.BASE, derived)] == [0.25, 0.5]
        assert list(derived.without_action("y").actions) == ["x", "z"]

    @pytest.mark.parametrize(("which", "score"), [("a", 1.0), (0, 1.0), (-1, 0.5), ([1, 0], 0.375)])
    def test_one_consideration_is_replaced_by_name_or_position(self, which, score):
        assert (
            self.BASE.with_consideration("x", which, curves.Constant(1)).score("x", dict(self.CONTEXT))
            == score
        )

    @pytest.mark.parametrize("which", ["b", "c", 2, [0, 0]])
    def test_an_unclear_one_is_an_error(self, which):
        with pytest.raises(UsageError, match="position"):
            self.BASE.with_consideration("x", which, curves.Constant(1))


class TestSwapping:
    def test_params_read_as_the_new_brain_has_them_and_within_its_ranges(self, mind_of):
        mind = mind_of(dials(a={}, brain={"params": {"own": 1, "shared": 1}}), params={"own": 0.9})

        mind.brain = dials(a={}, brain={"params": {"shared": 2, "own": Param(0, (0, 0.5))}})

        assert dict(mind.params) == {"shared": 2, "own": 0.5}

    def test_a_timed_brain_cannot_enter_a_mind_driven_without_now(self, mind_of):
        mind = mind_of(old := dials(a={}))
        mind.decide({"a": 1})

        with pytest.raises(UsageError, match="driven without `now`"):
            mind.brain = dials(a={"cooldown": 1})
        assert mind.brain is old


class TestSaving:
    BRAIN = dials(hit={"targets": "foes", "hold": 5})

    def restored(self, mind):
        again = type(mind)(mind.brain)
        again.restore(json.loads(json.dumps(mind.state())))
        return again

    @pytest.mark.parametrize("id", ["orc", 0, (2, 3), uuid.UUID(int=5)])
    def test_a_target_is_found_again_by_its_id(self, mind_of, id):
        mind = mind_of(self.BRAIN)
        mind.decide({"foes": [{"id": id, "hit": 0.1}]}, 0)

        choice = self.restored(mind).decide({"foes": [*foes(elf=1), {"id": id, "hit": 0.1}]}, 1)

        assert (choice.target["id"], choice.changed) == (id, False)

    def test_a_target_known_only_by_identity_is_gone(self, mind_of):
        mind, targets = mind_of(self.BRAIN), [{"hit": 0.1}, {"hit": 1}]
        mind.decide({"foes": targets[:1]}, 0)

        assert self.restored(mind).decide({"foes": targets}, 1).target is targets[1]

    @pytest.mark.parametrize(
        "clone", [copy.copy, copy.deepcopy, lambda mind: pickle.loads(pickle.dumps(mind))]
    )
    def test_a_mind_copies_and_pickles(self, clone):
        mind = self.BRAIN.mind()
        mind.decide({"foes": foes(orc=0.1)}, 0)
        twin = clone(mind)
        mind.finish(0)

        assert twin.decide({"foes": foes(elf=1, orc=0.1)}, 1).target["id"] == "orc"

    def test_a_state_whose_numbers_all_became_floats_still_opens(self):
        mind = self.BRAIN.mind(seed=7)
        mind.decide({"foes": foes(orc=1)}, 0)
        again = self.BRAIN.mind()

        again.restore(json.loads(json.dumps(mind.state()), parse_int=float))

        assert json.dumps(again.state()) == json.dumps(mind.state())

    def test_format_version_1_opens_whole(self):
        saved = json.loads((FIXTURES / "mind-v1.json").read_text())
        mind = volition.load(FIXTURES / "brain-v1.yaml", curves=[Ramp]).mind()

        mind.restore(saved)

        assert mind.state() == saved
        assert (mind.action, mind.params["panic"]) == ("chase", 0.5)

    @pytest.mark.parametrize(
        ("change", "message"),
        [
            ({"volition": 3}, "version 3.*Upgrade"),
            ({"draws": -1}, "draws"),
            ({"cooldowns": {"hit": "soon"}}, "cooldowns.hit"),
            ({"running": {"action": 3}}, "running.action"),
        ],
    )
    def test_a_damaged_state_is_refused_and_the_mind_is_as_it_was(self, change, message):
        mind = self.BRAIN.mind(seed=3)
        before = mind.state()

        with pytest.raises(UsageError, match=message):
            mind.restore(before | {"seed": 4} | change)
        assert mind.state() == before
