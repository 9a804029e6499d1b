"""Each rule of deciding, on both evaluators."""

import math
import time
from collections import Counter
from types import SimpleNamespace

import pytest
from support import dials, foes

from volition import Action, Brain, Consider, Input, Param, Require, UsageError

HIT = {"targets": "foes"}


def actions_chosen(mind, context, times=2000, **options):
    return Counter(mind.decide(context, **options).action for _ in range(times))


class TestCandidates:
    def test_the_highest_score_wins(self, decide):
        assert decide(dials(a={}, b={}, c={}), {"a": 0.2, "b": 0.7, "c": 0.4}) == (
            "b",
            None,
            0.7,
            True,
            False,
        )

    def test_an_action_is_scored_once_a_target_and_gives_back_the_callers_object(self, decide):
        targets = foes(orc=0.3, elf=0.8, imp=0.5)

        assert decide(dials(hit=HIT), {"foes": targets}).target is targets[1]

    def test_an_empty_target_list_is_ordinary(self, mind_of, caplog):
        choice = mind_of(dials(hit=HIT, rest={}), strict=True).decide({"foes": [], "rest": 0.1})

        assert choice.action == "rest" and not caplog.records

    def test_among_leaves_out_the_other_actions(self, decide):
        brain, context = dials(a={}, b={}), {"a": 0.9, "b": 0.1}

        assert [decide(brain, context, among=each).action for each in (["b"], "b", [])] == ["b", "b", None]

    def test_a_slip_in_among_is_an_error(self, decide):
        with pytest.raises(UsageError, match="no action named 'slep'. Did you mean 'sleep'"):
            decide(dials(sleep={}), {"sleep": 1}, among=["slep"])

    @pytest.mark.parametrize(
        ("require", "ammo", "allowed"),
        [
            ("ammo", 0, False),
            ("ammo", False, False),
            ("ammo", -3, True),
            (Require("ammo", above=5), 5, False),
            (Require("ammo", above=5), 6, True),  # In game units, though the range ends at 1.
            (Require("ammo", below=2), 2, False),
            (Require("ammo", above=1, below=3), 2, True),
            (Require("ammo", below=2), None, False),
        ],
    )
    def test_requires_vetoes_and_takes_no_part_in_the_score(self, decide, require, ammo, allowed):
        brain = Brain(inputs={"ammo": Input()}, actions={"shoot": Action(weight=0.4, requires=[require])})

        assert decide(brain, {"ammo": ammo})[:3:2] == (("shoot", 0.4) if allowed else (None, 0.0))

    def test_requires_is_tested_for_each_target(self, decide):
        brain = dials(hit={**HIT, "requires": Require("hit", below=0.6)})

        assert decide(brain, {"foes": foes(orc=0.9, elf=0.5)}).target["id"] == "elf"

    def test_a_nan_does_not_win_by_being_listed_first(self, decide):
        assert decide(dials(a={}, b={}), {"a": math.nan, "b": 0.1}).action == "b"
        assert decide(dials(hit=HIT), {"foes": foes(orc=math.nan, elf=0.1)}).target["id"] == "elf"

    def test_deciding_leaves_the_callers_list_alone(self, mind_of):
        context = {"foes": foes(a=0.1, b=0.9, c=None, d=0.5)}

        mind_of(dials(hit=HIT)).decide(context, select="weighted", top=2)

        assert context == {"foes": foes(a=0.1, b=0.9, c=None, d=0.5)}


class TestInertia:
    @pytest.mark.parametrize(
        ("inertia", "rival", "kept"), [(0.5, 0.75, True), (0.5, 0.76, False), (9, 1, True), (-1, 0.5, True)]
    )
    def test_the_running_score_counts_one_plus_inertia_times(self, mind_of, inertia, rival, kept):
        mind = mind_of(dials(b={}, a={"inertia": inertia}))
        mind.decide({"a": 0.5, "b": 0})

        assert mind.decide({"a": 0.5, "b": rival})[:3:2] == (("a", 0.5) if kept else ("b", rival))

    def test_inertia_above_one_counts_as_one(self, mind_of):
        mind = mind_of(dials(a={"inertia": 9}, b={}))
        mind.decide({"a": 0.3, "b": 0})

        assert mind.decide({"a": 0.3, "b": 0.61}).action == "b"

    def test_it_can_be_set_aside_for_one_decision(self, mind_of):
        mind = mind_of(dials(a={"inertia": 1}, b={}))
        mind.decide({"a": 0.5, "b": 0})

        assert mind.decide({"a": 0.5, "b": 0.6}, inertia=False).action == "b"

    def test_two_targets_that_trade_places_by_a_hair_cause_no_switching(self, mind_of):
        mind = mind_of(dials(hit={**HIT, "inertia": 0.1}))
        contexts = [{"foes": foes(orc=0.51, elf=0.50)}, {"foes": foes(orc=0.50, elf=0.51)}] * 5

        assert {mind.decide(context).target["id"] for context in contexts} == {"orc"}

    def test_it_stops_flicker_at_the_threshold_and_at_rank_from(self, mind_of):
        mind = mind_of(
            dials(a={"inertia": 0.25, "rank": 1, "rank_from": 0.5}, b={}, brain={"threshold": 0.45})
        )
        mind.decide({"a": 0.5, "b": 0.9})

        assert mind.decide({"a": 0.4, "b": 0.9}).action == "a"

    @pytest.mark.parametrize(("linger", "expected"), [(True, "a"), (False, "b")])
    def test_only_a_lingering_action_keeps_its_inertia_after_finish(self, mind_of, linger, expected):
        mind = mind_of(dials(a={"inertia": 0.5, "linger": linger}, b={}))
        mind.decide({"a": 0.5, "b": 0})
        mind.finish()
        mind.decide({"a": 0, "b": 0})  # Choosing nothing is not choosing another.

        assert mind.decide({"a": 0.5, "b": 0.6})[::3] == (expected, True)

    def test_lingering_ends_when_another_is_chosen(self, mind_of):
        mind = mind_of(dials(a={"inertia": 0.5, "linger": True}, b={}))
        for context in ({"a": 0.5, "b": 0}, {"a": 0.5, "b": 1}):
            mind.decide(context)
            mind.finish()

        assert mind.decide({"a": 0.5, "b": 0.6}).action == "b"


class TestThresholdAndRank:
    @pytest.mark.parametrize(
        ("threshold", "score", "chosen"), [(0, 0, None), (0.25, 0.25, None), (0.25, 0.26, "a")]
    )
    def test_a_score_must_be_above_the_threshold(self, decide, threshold, score, chosen):
        assert decide(dials(a={}, brain={"threshold": threshold}), {"a": score}).action == chosen

    @pytest.mark.parametrize(("eat", "chosen"), [(0.8, "eat"), (0.79, "tv")])
    @pytest.mark.parametrize("select", ["best", "random"])
    def test_a_rank_holds_from_rank_from(self, decide, eat, chosen, select):
        brain = dials(tv={}, eat={"rank": 1, "rank_from": 0.8})

        assert decide(brain, {"tv": 0.9, "eat": eat}, select=select, top=1).action == chosen

    def test_below_rank_from_an_action_still_competes_at_rank_zero(self, decide):
        assert (
            decide(dials(tv={}, eat={"rank": 1, "rank_from": 0.8}), {"tv": 0.3, "eat": 0.5}).action == "eat"
        )

    def test_a_rank_does_not_save_a_candidate_from_the_threshold(self, decide):
        assert decide(dials(a={"rank": 5}, b={}), {"a": 0, "b": 0.1}).action == "b"


class TestHold:
    def start(self, mind_of, **rules):
        mind = mind_of(dials(a={"hold": 2, **rules}, b={}, top={"rank": 2}, mid={"rank": 1}))
        mind.decide({"a": 0.9, "b": 0, "top": 0, "mid": 0}, 10)
        return mind

    @pytest.mark.parametrize(("a", "score"), [(0.25, 0.25), (0, 0), (None, 0)])
    def test_a_held_action_is_kept_until_exactly_the_end(self, mind_of, a, score):
        mind, context = self.start(mind_of), {"a": a, "b": 1, "top": 0, "mid": 0}

        assert mind.decide(context, 11.999) == ("a", None, score, False, False)
        assert mind.decide(context, 12).action == "b"

    def test_until_finished_needs_no_clock(self, mind_of):
        mind = mind_of(dials(a={"hold": "until_finished"}, b={}))
        mind.decide({"a": 1, "b": 0})

        assert mind.decide({"a": 0, "b": 1}).action == "a"
        mind.finish()
        assert mind.decide({"a": 0, "b": 1}).action == "b"

    def test_a_fallback_does_not_pre_empt_a_held_action_whose_score_fell_to_zero(self, mind_of):
        mind = mind_of(dials(a={"hold": 5}, idle={}, brain={"fallback": "idle"}))
        mind.decide({"a": 1, "idle": 0}, 0)

        assert mind.decide({"a": 0, "idle": 0}, 1).action == "a"

    def test_it_ends_when_requires_fails(self, mind_of):
        mind = self.start(mind_of, requires=Require("a", above=0.5))

        assert (
            mind.decide({"a": None, "b": 0.1, "top": 0, "mid": 0}, 10).action == "a"
        )  # Missing is not failing.
        assert mind.decide({"a": 0.5, "b": 0.1, "top": 0, "mid": 0}, 10).action == "b"

    def test_it_ends_when_a_readers_precondition_fails_though_an_input_is_missing(self, mind_of):
        brain = dials(a={"hold": "until_finished", "requires": "seen"}, seen={"weight": 0})
        mind = mind_of(brain, readers={"seen": lambda context: context["seen"]})
        mind.decide({"a": 1, "seen": True})

        assert mind.decide({"a": None, "seen": False}).action is None

    def test_it_ends_when_among_omits_it(self, mind_of):
        assert (
            self.start(mind_of).decide({"a": 1, "b": 0.1, "top": 0, "mid": 0}, 10, among=["b"]).action == "b"
        )

    def test_it_ends_when_the_chosen_target_vanishes(self, mind_of):
        mind = mind_of(dials(hit={**HIT, "hold": 9}))
        mind.decide({"foes": foes(orc=0.9, elf=0.2)}, 0)

        choice = mind.decide({"foes": foes(elf=0.2)}, 1)

        assert (choice.target["id"], choice.changed) == ("elf", True)
        assert mind.decide({"foes": []}, 2) == (None, None, 0.0, True, False)

    def test_a_rival_must_outrank_the_starting_rank(self, mind_of):
        mind = self.start(mind_of, rank=1, rank_from=0.8)

        assert mind.decide({"a": 0.1, "b": 0, "top": 0, "mid": 1}, 10).action == "a"
        assert mind.decide({"a": 0.1, "b": 0, "top": 0.1, "mid": 1}, 10).action == "top"

    def test_a_rival_must_outrank_the_present_rank(self, mind_of):
        mind = self.start(mind_of, rank=1, rank_from=0.95)

        assert mind.decide({"a": 0.96, "b": 0, "top": 0, "mid": 1}, 10).action == "a"
        assert mind.decide({"a": 0.94, "b": 0, "top": 0, "mid": 1}, 10).action == "mid"

    def test_another_target_of_the_same_action_never_breaks_it(self, mind_of):
        mind = mind_of(dials(hit={**HIT, "hold": 9, "rank": 1, "rank_from": 0.8}))
        mind.decide({"foes": foes(orc=0.5)}, 0)

        assert mind.decide({"foes": foes(elf=1, orc=0.5)}, 1).target["id"] == "orc"

    def test_choosing_the_same_candidate_again_does_not_renew_it(self, mind_of):
        mind = self.start(mind_of)
        mind.decide({"a": 1, "b": 0, "top": 0, "mid": 0}, 13)

        assert mind.decide({"a": 0.1, "b": 1, "top": 0, "mid": 0}, 13.5).action == "b"


class TestSelect:
    def test_a_tie_goes_to_the_action_listed_first(self, decide):
        assert decide(dials(sleep={}, eat={"weight": 2}), {"sleep": 0.5, "eat": 0.25}).action == "sleep"

    def test_a_tie_goes_to_the_target_given_first(self, decide):
        assert decide(dials(hit=HIT), {"foes": foes(z=0.5, a=0.5)}).target["id"] == "z"

    @pytest.mark.parametrize("options", [{}, {"select": "random", "top": 1}])
    def test_two_equal_scores_do_not_make_a_running_action_switch(self, mind_of, options):
        mind = mind_of(dials(a={}, b={}, c={}))
        mind.decide({"a": 0, "b": 1, "c": 0})

        assert mind.decide({"a": 0.5, "b": 0.5, "c": 0.5}, **options)[::3] == ("b", False)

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

    @pytest.mark.parametrize(("drawn", "chosen"), [(0.0, "b"), (0.249, "b"), (0.25, "c"), (1 - 2**-53, "c")])
    def test_a_weighted_draw_runs_in_declared_order_and_never_picks_a_zero(
        self, decide, monkeypatch, drawn, chosen
    ):
        monkeypatch.setattr("volition.decide.situation.draw", lambda seed, count: drawn)
        context = {"a": 0, "b": 0.25, "c": 0.75, "d": 0}

        assert decide(dials(a={}, b={}, c={}, d={}), context, select="weighted").action == chosen

    def test_one_draw_is_used_whenever_there_is_a_candidate_to_select(self, mind_of):
        mind, draws = mind_of(dials(a={"hold": 1}, brain={"select": "random"})), []
        for now, a in [(0, 0), (1, 1), (1.5, 1), (2, 1)]:  # None left; the only one; held; selected again.
            mind.decide({"a": a}, now)
            draws.append(mind.state()["draws"])

        assert draws == [0, 1, 1, 2]

    def test_a_seed_repeats_and_its_neighbour_does_not(self, mind_of):
        brain = dials(a={}, b={}, brain={"select": "random"})
        minds = [mind_of(brain, seed=seed) for seed in (7, 7, 8)]
        first, again, other = ([mind.decide({"a": 1, "b": 1}).action for _ in range(40)] for mind in minds)

        assert first == again != other


class TestFallback:
    def test_with_nothing_left_and_no_fallback_the_choice_is_none(self, decide):
        assert decide(dials(a={}), {"a": 0}) == (None, None, 0.0, False, False)

    def test_it_scores_zero_and_ignores_among(self, decide):
        brain = dials(a={}, idle={}, brain={"fallback": "idle"})

        assert decide(brain, {"a": 0, "idle": 0.5}, among=["a"]) == ("idle", None, 0.0, True, False)

    def test_it_has_no_hold_and_starts_no_cooldown(self, mind_of):
        mind = mind_of(dials(a={}, idle={"hold": 9, "cooldown": 9}, brain={"fallback": "idle"}))
        mind.decide({"a": 0, "idle": 0}, 0)

        assert mind.decide({"a": 0.1, "idle": 0}, 1).action == "a"
        assert mind.decide({"a": 0.1, "idle": 0.5}, 2)[:3:2] == ("idle", 0.5)

    def test_it_ignores_its_own_cooldown(self, mind_of):
        mind = mind_of(dials(idle={"cooldown": 9}, brain={"fallback": "idle"}))
        mind.decide({"idle": 1}, 0)
        mind.finish(1)

        assert mind.decide({"idle": 1}, 2)[:3:2] == ("idle", 0.0)


class TestCooldown:
    @pytest.mark.parametrize("stop", ["finish", "displace", "force"])
    def test_it_starts_however_the_action_stops_and_is_over_exactly(self, mind_of, stop):
        mind = mind_of(dials(a={"cooldown": 3}, b={}))
        mind.decide({"a": 1, "b": 0}, 0)
        if stop == "displace":
            mind.decide({"a": 0, "b": 1}, 5)
        elif stop == "force":
            mind.force("b", now=5)
        mind.finish(5)

        assert [mind.decide({"a": 1, "b": 0.1}, now).action for now in (7.999, 8)] == ["b", "a"]

    def test_a_change_of_target_starts_none_and_restarts_the_hold(self, mind_of):
        mind = mind_of(dials(hit={**HIT, "cooldown": 99, "hold": 2}))
        steps = [(0, foes(a=1, b=0.5)), (2, foes(a=0.5, b=1)), (3.9, foes(a=1, b=0.5)), (4, foes(a=1, b=0.5))]

        assert [mind.decide({"foes": each}, now).target["id"] for now, each in steps] == ["a", "b", "b", "a"]

    def test_two_minds_do_not_share_a_cooldown(self, mind_of):
        brain = dials(a={"cooldown": 9})
        tired, fresh = mind_of(brain), mind_of(brain)
        tired.decide({"a": 1}, 0)
        tired.finish(0)

        assert [mind.decide({"a": 1}, 1).action for mind in (tired, fresh)] == [None, "a"]

    def test_one_read_from_the_context_is_as_the_last_decision_saw_it(self, mind_of):
        mind = mind_of(dials(a={"cooldown": "rest"}, brain={"params": {"rest": Param(1, from_="rest")}}))
        mind.decide({"a": 1, "rest": 4}, 0)
        mind.finish(1)

        assert [mind.decide({"a": 1}, now).action for now in (4.9, 5)] == [None, "a"]

    @pytest.mark.parametrize("rules", [{"cooldown": 1}, {"hold": 1}])
    def test_leaving_out_now_is_an_error_that_says_so(self, decide, rules):
        with pytest.raises(UsageError, match="'a' has a cooldown or a timed hold.*now="):
            decide(dials(a=rules), {"a": 1})

    @pytest.mark.parametrize("now", [math.nan, math.inf, "5"])
    def test_now_must_be_a_finite_number(self, decide, now):
        with pytest.raises(UsageError, match="now must be a finite number"):
            decide(dials(a={}), {"a": 1}, now)


class TestChangedAndForce:
    def test_changed_compares_with_what_ran_before_and_nothing_runs_after_finish(self, mind_of):
        mind = mind_of(dials(a={}))
        mind.finish()
        changes = [mind.decide({"a": 1}).changed, mind.decide({"a": 1}).changed]
        mind.finish()

        assert mind.action is None
        assert [*changes, mind.decide({"a": 1}).changed, mind.decide({"a": 0}).changed] == [
            True,
            False,
            True,
            True,
        ]

    def test_force_overrides_scores_cooldown_hold_among_and_budget(self, mind_of):
        mind = mind_of(dials(a={"cooldown": 9}, b={"hold": 9, "rank": 3}))
        mind.decide({"a": 1, "b": 0}, 0)
        mind.decide({"a": 1, "b": 1}, 1)

        mind.force("a", now=2)

        assert mind.decide({"a": 0.25, "b": 1}, 3, among=["b"], budget=0) == ("a", None, 0.25, True, False)
        assert mind.decide({"a": None, "b": 1}, 99) == ("a", None, 0.0, False, False)
        mind.finish(99)
        assert mind.decide({"a": 1, "b": 1}, 99).action == "b"

    def test_forcing_the_running_action_is_reported_as_a_change(self, mind_of):
        mind = mind_of(dials(a={}))
        mind.decide({"a": 1})
        mind.force("a")

        assert mind.decide({"a": 1}).changed

    def test_force_ends_when_its_target_is_gone(self, mind_of):
        mind = mind_of(dials(hit=HIT))
        mind.force("hit", {"id": "elf"})
        seen = [foes(orc=1, elf=0), foes(orc=1), foes(orc=1, elf=0)]

        assert [mind.decide({"foes": each}).target["id"] for each in seen] == ["elf", "orc", "orc"]

    def test_force_ends_when_a_new_brain_lacks_its_action(self, mind_of):
        mind = mind_of(dials(a={}, b={}))
        mind.force("a")
        mind.brain = dials(b={})

        assert mind.decide({"b": 0.5}).action == "b"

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


def test_of_two_targets_with_one_id_the_running_one_is_the_one_that_was_chosen(mind_of):
    mind, twins = mind_of(dials(hit={**HIT, "inertia": 0.5})), [*foes(orc=0.7), *foes(orc=0.9)]

    assert [mind.decide({"foes": twins}).score for _ in range(2)] == [0.9, 0.9]


class TestBudget:
    def test_a_generous_budget_changes_nothing(self, decide):
        assert decide(dials(a={}), {"a": 0.5}, budget=60) == ("a", None, 0.5, True, False)

    def test_out_of_time_the_running_action_stays(self, mind_of):
        mind, context = (
            mind_of(dials(hit=HIT, b={}, brain={"fallback": "b"})),
            {"foes": foes(orc=0.5), "b": 1},
        )
        mind.decide({**context, "b": 0})

        assert mind.decide(context, budget=0) == ("hit", context["foes"][0], 0.0, False, True)

    @pytest.mark.parametrize(("targets", "among"), [([], None), (foes(orc=1), ["b"])])
    def test_the_fallback_is_next_when_the_running_action_cannot_stay(self, mind_of, targets, among):
        mind = mind_of(dials(hit=HIT, b={}, brain={"fallback": "b"}))
        mind.decide({"foes": foes(orc=1), "b": 0})

        assert mind.decide({"foes": targets, "b": 0}, among=among, budget=0) == ("b", None, 0.0, True, True)

    def test_last_comes_a_random_action_without_targets_that_is_not_left_out(self, mind_of):
        brain, chosen = dials(hit=HIT, cooling={"cooldown": 9}, omitted={}, a={}, b={}), set()
        context = {"foes": foes(orc=1), "cooling": 0, "omitted": 0, "a": 0, "b": 0}
        for seed in range(30):
            mind = mind_of(brain, seed=seed)
            mind.force("cooling", now=0)
            mind.finish(0)
            chosen.add(mind.decide(context, 1, among=["hit", "cooling", "a", "b"], budget=0).action)

        assert chosen == {"a", "b"}

    @pytest.mark.parametrize(("targets", "asked"), [(5, 3), (3, 3)], ids=["between", "after the last"])
    def test_it_is_checked_between_candidates_and_after_the_last(self, mind_of, monkeypatch, targets, asked):
        calls = []
        monkeypatch.setattr(time, "perf_counter", lambda: float(len(calls)))  # Each ray cast takes a second.
        brain = Brain(inputs={"seen": Input(of="foes")}, actions={"hit": Action(Consider("seen"), **HIT)})
        mind = mind_of(brain, readers={"seen": lambda context, foe: calls.append(foe) or foe / 10})

        choice = mind.decide({"foes": range(1, targets + 1)}, budget=2.5)

        assert (choice.timed_out, choice.action, len(calls)) == (True, None, asked)
