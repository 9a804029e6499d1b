"""What the rule cases cannot say of the kinds of input: enums, readers, data and pickles."""

import dataclasses
import enum
import pickle

import pytest
from hypothesis import given
from language_strategies import fewer_examples, full_brains

from volition import Action, Brain, Consider, Input, InputError, Require, UsageError, Use, curves

STANCES = Brain(
    inputs={"stance": Input(one_of=["standing", "prone"])},
    actions={"fire": Action(Consider("stance", scores={"prone": 1, "standing": 0.25}))},
)
CROWDED = Brain(
    inputs={
        "distance": Input(0, 10, of="foes"),
        "nearest": Input(min_of="distance"),
        "seen": Input(type="bool"),
        "armed": Input(type="bool"),
    },
    actions={
        "flee": Action(Consider("nearest", invert=True)),
        "hide": Action(Consider("nearest"), weight=0.5),
    },
)


@pytest.mark.parametrize(
    "members",
    [{"prone": "standing"}, {"LYING": "prone"}, {"PRONE": 7}, {"PRONE": "prone"}],
    ids=["name first", "value", "name in any case", "both"],
)
def test_an_enum_is_matched_by_name_and_then_by_value(members):
    (member,) = enum.Enum("Stance", members)

    assert STANCES.mind().decide({"stance": member}).score == 1
    assert STANCES.mind(readers={"stance": lambda _: member}).decide({}).score == 1


def test_an_enum_may_declare_the_names():
    stance = enum.IntEnum("Stance", ["UP", "DOWN"])
    crawl = Action(Consider("s", scores={stance.DOWN: 0.5}), requires=Require("s", is_=stance.DOWN))
    mind = Brain(inputs={"s": Input(one_of=stance)}, actions={"crawl": crawl}).mind()

    assert [mind.decide({"s": each}).score for each in stance] == [0, 0.5]


@pytest.mark.parametrize(
    ("value", "hint"), [("Prone", "Did you mean 'prone'"), (1, "Choose from"), (["prone"], "the list")]
)
def test_any_other_value_is_an_input_error(value, hint):
    with pytest.raises(InputError, match=f"the input 'stance' cannot be .*{hint.split()[-1]}"):
        STANCES.mind().decide({"stance": value})


def test_a_trace_shows_the_name():
    assert "stance = prone -> scores -> 1.000" in str(STANCES.mind().explain({"stance": "prone"}))


def test_an_aggregate_follows_a_new_range_of_its_input():
    wider = CROWDED.replace(inputs={**CROWDED.inputs, "distance": Input(0, 20, of="foes")})

    assert pickle.loads(pickle.dumps(wider)).score("hide", {"foes": [{"distance": 5}]}) == 0.5 * 5 / 20
    assert dataclasses.replace(wider.inputs["nearest"], low=1.0).high == 20


def test_a_reader_under_an_aggregate_is_called_once_a_target_and_only_if_needed(mind_of):
    asked = []
    brain = CROWDED.replace(
        actions={name: each.replace(requires="armed") for name, each in CROWDED.actions.items()}
    )
    mind = mind_of(brain, readers={"distance": lambda _, foe: asked.append(foe) or foe})

    assert mind.decide({"foes": [4, 2], "armed": False, "seen": True}).action is None and asked == []
    assert mind.decide({"foes": [4, 2], "armed": True, "seen": True}).score == 0.8 and asked == [4, 2]


def test_a_part_of_all_or_any_guards_the_reader_after_it(mind_of):
    requires = [Require(any=[Require(not_="armed"), "seen"]), Require(not_=Require(all=["armed", "seen"]))]
    mind = mind_of(
        CROWDED.replace(actions={"go": Action(requires=requires)}), readers={"seen": lambda _: 1 / 0}
    )

    assert mind.decide({"foes": [], "armed": False}).action == "go"


def test_a_derived_input_takes_no_reader():
    with pytest.raises(UsageError, match="'nearest' is worked out from other inputs"):
        CROWDED.mind(readers={"nearest": len})


def test_the_score_of_one_target_takes_aggregates_over_the_whole_list():
    inputs = {**CROWDED.inputs, "gap": Input(0, 8, formula="distance - nearest")}
    brain = Brain(inputs=inputs, actions={"skip": Action(Consider("gap"), targets="foes")})

    assert brain.score("skip", {"foes": [{"distance": 3}, {"distance": 9}]}, {"distance": 5}) == 0.25


def test_data_comes_back_with_a_choice_that_still_has_five_fields():
    given = {"clip": "swing", "frames": [1, 2]}
    brain = Brain(actions={"hit": Action(data=given), "wait": Action(weight=0.5)})
    given["frames"].clear()

    choice = brain.mind().decide({})

    assert choice.data == {"clip": "swing", "frames": [1, 2]} == brain.mind().explain({}).choice.data
    assert tuple(choice) == ("hit", None, 1.0, True, False) and repr(choice).startswith("Choice(")
    assert brain.mind().decide({}, among=["wait"]).data is None


def test_a_whole_curve_in_a_use_takes_nothing_from_the_named_one():
    named = {"low": Consider("a", curves.Power(3, scale=0.5))}
    actions = {
        "whole": Action(Use("low", curve=curves.Linear())),
        "kind": Action(Use("low", curve=curves.Linear)),
    }
    brain = Brain(inputs={"a": Input()}, considerations=named, actions=actions)

    assert [brain.score(name, {"a": 0.5}) for name in actions] == [0.5, 0.25]


@fewer_examples
@given(full_brains(with_functions=False))
def test_any_brain_is_pickled_whole(brain):
    again = pickle.loads(pickle.dumps(brain))

    assert again == brain and hash(again) == hash(brain) and repr(again) == repr(brain)
