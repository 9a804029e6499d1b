"""Reading the context: paths, kinds of number, missing inputs, readers, functions and params."""

import math
from collections import defaultdict
from decimal import Decimal
from fractions import Fraction
from types import MappingProxyType, SimpleNamespace

import numpy as np
import pytest
from support import dials, foes

from volition import (
    Action,
    Brain,
    Consider,
    DefinitionError,
    Input,
    InputError,
    Param,
    Reading,
    Require,
    UsageError,
)

pytestmark = pytest.mark.usefixtures("each_backend")


def health(**keys):
    return Brain(inputs={"health": Input(0, 200, **keys)}, actions={"a": Action(Consider("health"))})


@pytest.mark.parametrize(
    "context",
    [
        {"stats": {"hp": 50}},
        {"stats.hp": 50},
        {"stats": SimpleNamespace(hp=50)},
        SimpleNamespace(stats=MappingProxyType({"hp": 50})),
    ],
)
def test_a_path_leads_through_mappings_and_objects(decide, context):
    assert decide(health(from_="stats.hp"), context).score == 0.25


@pytest.mark.parametrize("bars", [(0, 50), np.array([0, 50], np.float32)])
def test_a_path_may_index_a_list_or_an_array(decide, bars):
    assert decide(health(from_="bars.1"), {"bars": bars}).score == 0.25


def test_a_warning_says_where_a_path_went_astray(mind_of, caplog):
    brain = health(from_="stats.hp").replace(params={"p": Param(1, from_="mood")})
    mind_of(brain).decide({"stats": {"hpp": 1}, "moood": 1})

    assert "the context's 'stats' has no 'hp'. It has 'hpp'" in caplog.messages[0]
    assert "the param 'p' is missing" in caplog.messages[1]


def test_a_reader_or_a_function_with_the_wrong_arguments_is_refused_at_once():
    with pytest.raises(UsageError, match="the context and the target"):
        dials(hit={"targets": "foes"}).mind(readers={"hit": lambda foe: 1})
    with pytest.raises(DefinitionError, match="must take the context"):
        Action(lambda: 1)


@pytest.mark.parametrize(
    ("value", "score"),
    [
        (True, 0.005),
        (Decimal(50), 0.25),
        (Fraction(100, 2), 0.25),
        (math.inf, 1),
        (10**400, 1),
        (-math.inf, 0),
        (Reading(30, 20, 60), 0.25),
        (Reading(99, 20, 60), 1),
    ],
)
def test_any_real_number_reads_and_infinities_clamp(decide, value, score):
    assert decide(health(), {"health": value}).score == score


@pytest.mark.parametrize(
    "value", [None, math.nan, Reading(1, 5, 5), Reading(1, 5, 0), Reading(1, 0, None), Reading(None, 0, 1)]
)
def test_a_missing_input_leaves_the_action_out_quietly_or_raises_under_strict(mind_of, value, caplog):
    assert mind_of(health()).decide({"health": value}).action is None
    assert not caplog.records
    with pytest.raises(InputError, match="'health' is missing"):
        mind_of(health(), strict=True).decide({"health": value})


def test_an_absent_input_warns_once_a_name_however_many_minds(mind_of, caplog):
    brain = dials(health={}, hit={"targets": "foes"})
    for _ in range(3):
        mind_of(brain).decide({"helth": 1})

    first, second = caplog.messages
    assert "'health' is missing" in first and "It has 'helth'" in first
    assert "'foes' is missing" in second


@pytest.mark.parametrize("value", ["80", b"1", [1], (1, 0, 2), 1j, print])
def test_a_value_that_is_no_number_raises_even_for_a_hopeless_action(mind_of, value):
    mind = mind_of(dials(sure={}, hopeless={"weight": 0}))

    with pytest.raises(InputError, match="the input 'hopeless' must be a number"):
        mind.decide({"sure": 1, "hopeless": value})
    assert mind.state() == mind_of(mind.brain).state()


@pytest.mark.parametrize("targets", ["orc", 5, {"orc": {"hit": 1}}])
def test_targets_that_are_no_list_raise(decide, targets):
    with pytest.raises(InputError, match="'foes' must be a list of targets"):
        decide(dials(hit={"targets": "foes"}), {"foes": targets})


def test_a_generator_of_targets_serves_two_actions(decide):
    brain = dials(hit={"targets": "foes", "weight": 0.5}).with_action(
        "hug", Action(Consider("hit"), targets="foes")
    )

    assert decide(brain, {"foes": iter(foes(orc=1))}).action == "hug"


def test_a_defaultdict_is_not_written_to(mind_of):
    context = defaultdict(float)

    assert mind_of(dials(a={}, b={})).decide(context).action is None
    assert context == {}


def test_an_input_is_read_once_a_decision_however_many_actions_use_it(mind_of):
    reads = []

    class Game:
        plain = property(lambda self: reads.append("plain") or 0.5)

    parts = Consider("plain"), Consider("costly"), Consider("costly", invert=True)
    brain = Brain(
        inputs={"plain": Input(), "costly": Input()},
        actions={name: Action(*parts, requires="costly", hold=1) for name in "ab"},
    )
    mind = mind_of(brain, readers={"costly": lambda game: reads.append("costly") or 0.5})
    mind.decide(Game(), 0)
    mind.decide(Game(), 0.5)

    assert reads == ["plain", "costly"] * 2


def test_a_reader_is_not_called_for_a_vetoed_candidate(mind_of):
    brain = Brain(
        inputs={"armed": Input(), "reach": Input()},
        actions={"shoot": Action(Consider("reach"), requires=[Require("reach", above=0), "armed"])},
    )
    mind = mind_of(brain, readers={"reach": lambda context: context["gun"].reach})

    assert mind.decide({"armed": False}).action is None


def test_the_generated_evaluator_skips_a_reader_whose_candidate_cannot_win():
    casts = []
    brain = Brain(
        inputs={"hit": Input(of="foes"), "seen": Input(of="foes")},
        actions={"hit": Action(Consider("seen"), Consider("hit"), targets="foes")},
    )
    mind = brain.mind(readers={"seen": lambda context, foe: casts.append(foe["id"]) or 1})

    assert mind.decide({"foes": foes(a=0, b=0.6, c=0.5, d=0.7)}).target["id"] == "d"
    assert casts == ["b", "d"]


@pytest.mark.parametrize(
    ("result", "expected"), [(0.5, ("a", 0.25)), (7, ("a", 0.5)), (None, (None, 0)), (math.nan, (None, 0))]
)
def test_a_functions_result_is_clamped_or_missing(decide, result, expected):
    assert decide(Brain(actions={"a": Action(lambda context: result, weight=0.5)}))[:3:2] == expected


def test_a_function_of_two_arguments_gets_the_target(decide):
    brain = Brain(actions={"a": Action(lambda context, n: n / context["most"], targets="numbers")})

    assert decide(brain, {"numbers": [1, 3, 2], "most": 4})[1:3] == (3, 0.75)


class TestParams:
    BRAIN = Brain(
        params={"w": Param(0.5, (0.2, 0.8), from_="mood.w"), "free": 1},
        actions={"a": Action(weight="w"), "b": Action(weight="free", requires=())},
    )

    def test_each_mind_has_its_own(self, mind_of):
        bold, plain = (
            mind_of(self.BRAIN, params={"w": 0.7, "free": 0}),
            mind_of(self.BRAIN, params={"free": 0}),
        )

        assert [mind.decide({}).score for mind in (bold, plain)] == [0.7, 0.5]

    def test_one_is_changed_while_running_and_held_within_its_range(self, mind_of):
        mind = mind_of(self.BRAIN, params={"free": 0})
        mind.params["w"] += 9

        assert (mind.params["w"], mind.decide({}).score) == (0.8, 0.8)
        del mind.params["w"]
        assert dict(mind.params) == {"w": 0.5, "free": 0}

    @pytest.mark.parametrize(("given", "score"), [(0.3, 0.3), (-5, 0.2), (math.inf, 0.8), (None, 0.6)])
    def test_the_context_comes_first_when_it_has_one(self, mind_of, given, score):
        assert mind_of(self.BRAIN, params={"w": 0.6, "free": 0}).decide({"mood": {"w": given}}).score == score

    @pytest.mark.parametrize(
        ("params", "message"),
        [({"fre": 1}, "Did you mean 'free'"), ({"w": math.nan}, "finite"), ({"free": -1}, "not legal")],
    )
    def test_a_wrong_one_is_an_error(self, params, message):
        with pytest.raises(UsageError, match=message):
            self.BRAIN.mind(params=params)


def test_score_needs_no_state_and_reads_only_its_own_action(caplog):
    brain = dials(a={"weight": 0.5, "cooldown": 9, "requires": "other"}, other={}, hit={"targets": "foes"})

    assert brain.score("a", {"a": 0.5}) == 0.25
    assert brain.score("hit", {}, {"hit": 0.75}) == 0.75
    assert brain.score("a", {"a": None}) is None
    assert not caplog.records
