"""The rules of deciding that cannot be written as data, on both evaluators.

These need errors, logs, readers, Python objects, several minds or many draws. Any other rule belongs in
tests/rules/cases, where every back end runs it.
"""

import math
import time
from collections import Counter
from types import SimpleNamespace

import pytest
from support import dials, foes

from volition import Action, Brain, Consider, Input, UsageError

pytestmark = pytest.mark.usefixtures("each_backend")

HIT = {"targets": "foes"}


def actions_chosen(mind, context, times=2000, **options):
    return Counter(mind.decide(context, **options).action for _ in range(times))


class TestCandidates:
    def test_an_empty_target_list_is_ordinary(self, mind_of, caplog):
        choice = mind_of(dials(hit=HIT, rest={}), strict=True).decide({"foes": [], "rest": 0.1})

        assert choice.action == "rest" and not caplog.records

    def test_among_may_be_one_name(self, decide):
        assert decide(dials(a={}, b={}), {"a": 0.9, "b": 0.1}, among="b").action == "b"

    def test_a_slip_in_among_is_an_error(self, decide):
        with pytest.raises(UsageError, match="no action named 'slep'. Did you mean 'sleep'"):
            decide(dials(sleep={}), {"sleep": 1}, among=["slep"])

    def test_deciding_leaves_the_callers_list_alone(self, mind_of):
        context = {"foes": foes(a=0.1, b=0.9, c=None, d=0.5)}

        mind_of(dials(hit=HIT)).decide(context, select="weighted", top=2)

        assert context == {"foes": foes(a=0.1, b=0.9, c=None, d=0.5)}


class TestHold:
    def test_it_ends_when_a_readers_precondition_fails_though_an_input_is_missing(self, mind_of):
        brain = dials(a={"hold": "until_finished", "requires": "seen"}, seen={"weight": 0})
        mind = mind_of(brain, readers={"seen": lambda context: context["seen"]})
        mind.decide({"a": 1, "seen": True})

        assert mind.decide({"a": None, "seen": False}).action is None


class TestSelect:
    def test_weighted_draws_in_proportion_to_score(self, mind_of):
        counts = actions_chosen(
            mind_of(dials(a={}, b={}, brain={"select": "weighted"})), {"a": 0.1, "b": 0.4}
        )

        assert counts["a"] == pytest.approx(400, abs=4 * math.sqrt(2000 * 0.2 * 0.8))

    def test_random_draws_evenly(self, mind_of):
        counts = actions_chosen(mind_of(dials(a={}, b={}, brain={"select": "random"})), {"a": 0.01, "b": 1})

        assert counts["a"] == pytest.approx(1000, abs=4 * math.sqrt(2000 * 0.25))

    @pytest.mark.parametrize("select", ["weighted", "random"])
    def test_the_best_three_are_three_even_when_the_fourth_ties(self, mind_of, select):
        mind = mind_of(dials(a={}, b={}, c={}, d={}, brain={"select": select, "top": 3}))

        assert set(actions_chosen(mind, {"a": 0.5, "b": 0.9, "c": 0.5, "d": 0.8}, 200)) == {"a", "b", "d"}

    def test_a_seed_repeats_and_its_neighbour_does_not(self, mind_of):
        brain = dials(a={}, b={}, brain={"select": "random"})
        minds = [mind_of(brain, seed=seed) for seed in (7, 7, 8)]
        first, again, other = ([mind.decide({"a": 1, "b": 1}).action for _ in range(40)] for mind in minds)

        assert first == again != other


class TestCooldown:
    def test_two_minds_do_not_share_a_cooldown(self, mind_of):
        brain = dials(a={"cooldown": 9})
        tired, fresh = mind_of(brain), mind_of(brain)
        tired.decide({"a": 1}, 0)
        tired.finish(0)

        assert [mind.decide({"a": 1}, 1).action for mind in (tired, fresh)] == [None, "a"]

    @pytest.mark.parametrize("rules", [{"cooldown": 1}, {"hold": 1}])
    def test_leaving_out_now_is_an_error_that_says_so(self, decide, rules):
        with pytest.raises(UsageError, match="'a' has a cooldown or a timed hold.*now="):
            decide(dials(a=rules), {"a": 1})

    @pytest.mark.parametrize("now", [math.nan, math.inf, "5"])
    def test_now_must_be_a_finite_number(self, decide, now):
        with pytest.raises(UsageError, match="now must be a finite number"):
            decide(dials(a={}), {"a": 1}, now)


class TestForce:
    @pytest.mark.parametrize(
        ("arguments", "message"),
        [(["hti"], "Did you mean 'hit'"), (["hit"], "needs a target"), (["a", 1], "has no targets")],
    )
    def test_a_wrong_force_is_an_error(self, mind_of, arguments, message):
        with pytest.raises(UsageError, match=message):
            mind_of(dials(a={}, hit=HIT)).force(*arguments)


class TestIdentity:
    BRAIN = Brain(actions={"visit": Action(targets="places", hold="until_finished")})
    THING = SimpleNamespace()

    @pytest.mark.parametrize(
        ("before", "after", "same"),
        [
            ({"id": 7}, {"id": 7, "new": 1}, True),
            (SimpleNamespace(id="x"), SimpleNamespace(id="x"), True),
            ({"id": 0}, {"id": 0}, True),
            (THING, THING, True),
            ({"name": "x"}, {"name": "x"}, False),
            (10**30, int("1" + "0" * 30), True),
            ("inn", "".join("inn"), True),
        ],
    )
    def test_a_target_is_known_by_id_or_else_as_itself(self, mind_of, before, after, same):
        mind = mind_of(self.BRAIN)
        mind.decide({"places": [before]})

        choice = mind.decide({"places": ["other", after]})

        assert (choice.target is after, choice.changed) == (same, not same)


class TestBudget:
    @pytest.mark.parametrize(("targets", "asked"), [(5, 3), (3, 3)], ids=["between", "after the last"])
    def test_it_is_checked_between_candidates_and_after_the_last(self, mind_of, monkeypatch, targets, asked):
        calls = []
        monkeypatch.setattr(time, "perf_counter", lambda: float(len(calls)))  # Each ray cast takes a second.
        brain = Brain(inputs={"seen": Input(of="foes")}, actions={"hit": Action(Consider("seen"), **HIT)})
        mind = mind_of(brain, readers={"seen": lambda context, foe: calls.append(foe) or foe / 10})

        choice = mind.decide({"foes": range(1, targets + 1)}, budget=2.5)

        assert (choice.timed_out, choice.action, len(calls)) == (True, None, asked)
