"""Why an action was not chosen: worked examples, and generated brains against brute force."""

import copy
import json
import math
import random
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import INPUTS, brains, meddle, random_context, random_options, random_readers
from support import dials, foes

import volition
from volition import Action, Brain, Consider, Group, Input, Param, Reading, Require, UsageError, curves

HEALTH = {"health": Input(0, 100)}


def against(bar, *consider, inputs=HEALTH, params=(), **rules):
    """A mind whose "act" must beat a constant score, which takes a tie."""
    actions = {"idle": Action(weight=bar), "act": Action(*consider, **rules)}
    return Brain(inputs=inputs, params=dict(params), actions=actions).mind()


def said(answer):
    return [str(flip) for flip in answer.flips]


def test_it_names_the_cause_and_the_nearest_value_that_wins():
    mind = against(0.77, Consider("health", invert=True))

    answer = mind.why_not("act", {"health": 60})

    assert str(answer).splitlines() == [
        "act is not chosen: idle scores higher.",
        "It scores 0.400, against 0.770 for idle.",
        "Its weakest consideration: health = 60 -> inverted x 0.400 -> linear -> 0.400",
        "act wins once health is below 23 (now 60).",
    ]
    [flip] = answer.flips
    assert (flip.value, flip.limit, flip.to, flip.direction, flip.until) == (60, 23, 22.9, "down", None)
    assert flip.share == pytest.approx(0.371)


def test_a_limit_is_rounded_to_the_winning_side():
    rising, falling = (
        against(0.5, Consider("health", curves.Power(), invert=each)) for each in (False, True)
    )

    assert said(rising.why_not("act", {"health": 0})) == ["health is above 70.8 (now 0)"]  # 70.711
    assert said(falling.why_not("act", {"health": 90})) == ["health is below 29.2 (now 90)"]  # 29.289


def test_a_limit_that_itself_wins_is_told_as_such():
    mind = against(0.5, Consider("health", curves.Step(at=0.75)))

    assert said(mind.why_not("act", {"health": 10})) == ["health is at least 75 (now 10)"]


def test_a_window_a_hundred_thousandth_of_the_range_wide_is_found():
    mind = against(math.exp(-0.5), Consider("health", curves.Bell(center=0.61234, width=5e-6)))

    [flip] = mind.why_not("act", {"health": 5}).flips

    assert (flip.limit, flip.until) == (61.2335, 61.2345)  # One width either side of the centre.
    assert "but still" in str(flip)


@pytest.mark.parametrize("start", [0.25, 0.3, 0.5])
def test_scores_that_differ_only_by_rounding_make_no_window(start):
    x = Consider("x")
    brain = Brain(inputs={"x": Input()}, actions={"one": Action(x), "three": Action(x, x, x, combine="mean")})

    [flip] = brain.mind().why_not("three", {"x": start}).flips

    assert flip.limit == flip.until == flip.to and (flip.to + flip.to + flip.to) / 3 > flip.to


def test_lowering_a_rival_also_wins_and_the_smaller_share_comes_first():
    brain = Brain(
        inputs={"hunger": Input(0, 1000), "fear": Input(0, 10)},
        actions={"eat": Action(Consider("hunger")), "hide": Action(Consider("fear"), weight=0.5)},
    )

    answer = brain.mind().why_not("hide", {"hunger": 400, "fear": 4})

    assert said(answer) == ["hunger is below 200 (now 400)", "fear is above 8 (now 4)"]


def test_each_target_is_tried_or_only_the_one_named():
    mind, context = dials(rest={}, hit={"targets": "foes"}).mind(), {"rest": 0.5, "foes": foes(a=0.1, b=0.4)}

    assert [(each.input, each.row) for each in mind.why_not("hit", context).flips] == [
        ("rest", -1),
        ("hit", 1),
        ("hit", 0),
    ]
    for target in ("a", context["foes"][0]):
        [flip] = mind.why_not("hit", context, target=target).flips
        assert str(flip) == "hit of a is above 0.5 (now 0.1)" and flip.target is context["foes"][0]


def test_preconditions_are_cuts_even_beyond_the_range():
    def ask(require, value):
        return said(against(0.5, inputs={"x": Input()}, requires=require).why_not("act", {"x": value}))

    assert ask(Require("x", above=3), 0) == ["x is above 3 (now 0)"]
    assert ask(Require("x", above=0.2, below=0.3), 1) == ["x is below 0.3 but still above 0.2 (now 1)"]
    assert ask("x", False) == ["x is true"]


def test_a_rival_can_be_stopped_by_its_precondition():
    mind = against(0.5, inputs={"armed": Input()}, requires="armed")

    assert said(mind.why_not("idle", {"armed": True})) == ["armed is false"]


def test_a_considerations_range_and_a_readings_range_replace_the_inputs():
    own = against(0.5, Consider("health", range=(100, 300))).why_not("act", {"health": 50})
    read = against(0.5, Consider("health")).why_not("act", {"health": Reading(50, 0, 500)})

    assert said(own) == ["health is above 200 (now 50)"]
    assert said(read) == ["health is above 250 (now 50)"]
    assert read.flips[0].share == pytest.approx(0.4, abs=0.001)


def test_a_missing_input_is_given_a_value():
    answer = against(0.5, Consider("health", invert=True)).why_not("act", {"health": None})

    assert (answer.verdict, said(answer)) == ("missing", ["health is below 50 (now missing)"])
    assert (answer.flips[0].direction, answer.flips[0].share) == ("set", None)


def test_a_param_that_is_read_from_an_input_moves_with_it():
    params = {"zeal": Param(1, (0, 1), from_="x")}
    mind = against(0.25, Consider("x"), inputs={"x": Input()}, params=params, weight="zeal")

    assert said(mind.why_not("act", {"x": 0.1})) == ["x is above 0.5 (now 0.1)"]  # x * x


def test_rank_and_threshold_are_ways_to_win():
    ranked = dials(tv={}, eat={"rank": 1, "rank_from": 0.8}).mind().why_not("eat", {"tv": 0.9, "eat": 0.7})
    low = dials(eat={}, brain={"threshold": 0.3}).mind().why_not("eat", {"eat": 0.1})

    assert said(ranked) == ["eat is at least 0.8 (now 0.7)", "tv is below 0.7 (now 0.9)"]
    assert (low.verdict, said(low)) == ("threshold", ["eat is above 0.3 (now 0.1)"])


def test_inertia_raises_the_bar():
    mind = dials(tv={"inertia": 0.5}, eat={}).mind()
    mind.decide({"tv": 1, "eat": 0})

    answer = mind.why_not("eat", {"tv": 0.5, "eat": 0.6})

    assert said(answer) == ["tv is below 0.4 (now 0.5)", "eat is above 0.75 (now 0.6)"]
    assert answer.advice == ("But for the inertia of tv, it would win now.",)
    assert mind.why_not("eat", {"tv": 0.5, "eat": 0.6}, inertia=False).wins


def test_only_a_higher_rank_breaks_a_hold():
    mind = dials(tv={"hold": 5}, eat={}, flee={"rank": 1, "rank_from": 0.9}).mind()
    mind.decide({"tv": 1, "eat": 0, "flee": 0}, 10)
    context = {"tv": 0.1, "eat": 0.8, "flee": 0.2}

    eat, flee = (mind.why_not(name, context, 12) for name in ("eat", "flee"))

    assert (eat.verdict, eat.flips) == ("held", ())
    assert eat.advice == ("The hold of tv ends at 15 s, in 3 s.", "But for that, it would win now.")
    assert said(flee) == ["flee is at least 0.9 (now 0.2)"]


def test_the_fallback_wins_when_nothing_else_is_left():
    actions = {"wait": Action(weight=0), "eat": Action(Consider("health"))}
    mind = Brain(inputs=HEALTH, actions=actions, fallback="wait").mind()

    assert said(mind.why_not("wait", {"health": 30})) == ["health is 0 (now 30)"]


def test_a_reader_is_an_input_and_a_function_keeps_its_value():
    brain = against(0.25, Consider("health"), lambda context: context["hp"] / 40).brain
    mind = brain.mind(readers={"health": lambda context: context["hp"]})

    assert said(mind.why_not("act", {"hp": 20})) == ["health is above 50 (now 20)"]


def test_a_function_that_a_precondition_guards_may_raise():
    mind = against(0.5, lambda context: 1 / context["health"], requires="health")

    answer = mind.why_not("act", {"health": 0})

    assert answer.advice == ("It cannot be chosen until health is true and <lambda> gives a number.",)


def test_the_weakest_consideration_is_sought_inside_groups():
    inputs = {name: Input() for name in "abc"}
    mind = against(0.9, Consider("a"), Group(Consider("b"), Consider("c"), combine="max"), inputs=inputs)

    assert mind.why_not("act", {"a": 0.8, "b": 0.1, "c": 0.5}).weakest.input == "c"


def test_it_says_when_a_cooldown_ends_and_what_then():
    mind = dials(tv={}, eat={"cooldown": 10}).mind()
    mind.decide({"tv": 0, "eat": 1}, 0)
    mind.finish(2)

    assert str(mind.why_not("eat", {"tv": 0.5, "eat": 0.1}, 5)).splitlines() == [
        "eat is not chosen: it is cooling down until 12 s.",
        "No change of one input makes it win.",
        "Its cooldown ends at 12 s, in 7 s.",
        "But for that, it would win once tv is below 0.1 (now 0.5).",
    ]


def test_it_says_what_helps_when_no_input_does():
    mind, context = dials(tv={}, eat={}, hit={"targets": "foes"}).mind(), {"tv": 0.2, "eat": 1, "foes": []}
    among, alone = mind.why_not("eat", context, among=["tv"]), mind.why_not("hit", context)
    weak = against(0.8, Consider("health"), weight=0.5).why_not("act", {"health": 50})
    mind.force("tv")
    forced = mind.why_not("eat", context)

    assert [each.flips for each in (among, alone, weak, forced)] == [()] * 4
    assert among.advice == ("It must be listed in `among`.", "But for that, it would win now.")
    assert alone.advice == ("It needs a target in 'foes'.",)
    assert weak.advice == ("It would win with a weight of 1.7, where it has 0.5.",)  # 1.6 only ties.
    assert forced.advice[0] == "tv is forced until finish or the next force."


def test_a_precondition_that_is_not_the_only_trouble_is_told_with_the_rest():
    inputs = HEALTH | {"potions": Input(0, 5)}
    mind = against(0.5, Consider("health", invert=True), inputs=inputs, requires=Require("potions", above=0))

    assert mind.why_not("act", {"health": 80, "potions": 0}).advice == (
        "It cannot be chosen until potions is above 0.",
        "But for that, it would win once health is below 50 (now 80).",
    )


def test_no_weight_helps_against_a_higher_rank_or_a_better_target():
    actions = {"idle": Action(rank=1), "nap": Action(), "hit": Action(lambda _, foe: foe / 4, targets="foes")}
    brain, context = Brain(actions=actions), {"foes": [1, 2]}

    outranked = brain.mind().why_not("nap", context)
    second = brain.mind().why_not("hit", context, target=1, among=["hit"])

    assert outranked.advice == ("No score is enough while idle has rank 1. It needs that rank too.",)
    assert second.advice[0].startswith("No weight helps, since hit [2] shares it.")


def test_an_action_that_wins_says_so():
    answer = against(0.5, Consider("health")).why_not("act", {"health": 90})

    assert answer.wins and str(answer) == "act is chosen: it has the highest score."


def test_under_a_draw_it_gives_the_chance_and_answers_for_scoring_best():
    mind = dials(tv={}, eat={}, brain={"select": "weighted"}).mind()

    answer = mind.why_not("eat", {"tv": 0.6, "eat": 0.2})

    assert answer.chance == pytest.approx(0.25) and not answer.wins
    assert "eat scores best once eat is above 0.6 (now 0.2)." in str(answer)


def test_a_recorded_decision_is_asked_with_any_brain(tmp_path):
    mind = dials(rest={}, hit={"targets": "foes"}).mind()
    with volition.Recorder(tmp_path / "t.jsonl") as recorder:
        recorder.attach(mind)
        mind.decide({"rest": 0.5, "foes": [{"hit": 0.6}]})
    [record] = volition.read_trace(tmp_path / "t.jsonl")
    meek = dials(rest={}, hit={"targets": "foes", "weight": 0.625})

    assert record.why_not(mind.brain, "hit").wins
    assert said(record.why_not(meek, "hit", target=record.choice.target)) == [
        "rest is below 0.375 (now 0.5)",
        "hit of #0 is above 0.8 (now 0.6)",
    ]


@pytest.mark.parametrize(
    ("action", "target", "message"),
    [
        ("hti", None, "Did you mean 'hit'"),
        ("hit", "ork", "no target with the id 'ork'. Did you mean 'orc'"),
        ("hit", {"hit": 1}, "not in 'foes'"),
        ("rest", "orc", "has no targets"),
    ],
)
def test_a_wrong_action_or_target_is_named(action, target, message):
    mind = dials(rest={}, hit={"targets": "foes"}).mind()

    with pytest.raises(UsageError, match=message):
        mind.why_not(action, {"rest": 1, "foes": foes(orc=0)}, target=target)


def test_the_command_answers_in_text_and_json(command):
    Path("c.json").write_text('{"potions": 0, "enemies": [{"id": 7, "distance": 6}]}')
    ask = ("decide", "guard", "health=45", "--context", "c.json", "--why-not")

    data = json.loads(command(*ask, "attack", "--target", "7", "--json")[1])

    assert "attack wins once distance of 7 is below 2 (now 6)." in command(*ask, "Attack")[1]
    assert (data["verdict"], data["choice"]["action"]) == ("requires", "chase")
    assert [(e["input"], e["targets"], e["target"], e["limit"]) for e in data["flips"]] == [
        ("distance", "enemies", 7, 2)
    ]
    assert command(*ask, "flea")[::2] == (2, "there is no action named 'flea'. Did you mean 'flee'?\n")
    assert command("decide", "guard", "--target", "7")[0] == 2


def test_a_scenario_is_answered_in_a_designers_words(command):
    Path("s.yaml").write_text("""
needs: {hunger: {start: 50}, energy: {start: 60}}
items:
  fridge: {action: eat, gives: {hunger: 40}}
  bed: {action: rest, gives: {energy: 25}}
agents: {ana: {}}
brain: {}
""")

    status, out, _ = command("decide", "s.yaml", "--why-not", "rest")

    assert status == 0 and "$" not in out  # The fridge scores 0.5 * 0.4, and the bed 0.4 * 0.25.
    assert "once energy is below 20 (now 60)" in out
    assert "once the energy that bed advertises is above 50 (now 25)" in out
    assert "once fridge is taken." in out and "reached" not in out


def test_an_offer_is_judged_by_its_main_need_and_no_liking_is_beyond_the_legal(load_text):
    world = volition.World(
        load_text("""
needs: {hunger: {start: 0}, energy: {start: 90}, fun: {start: 100}}
items:
  fridge: {action: eat, gives: {hunger: 60}}
  hammock: {action: rest, gives: {energy: 50, fun: 5}, liking: 2}
agents: {ana: {}}
brain: {}
""")
    )

    answer = world.mind("ana").why_not("rest", world.context("ana"))

    assert answer.weakest.input == "energy"
    assert "$liking" not in [each.input for each in answer.flips]  # It would take 12, and 10 is the most.


def test_160_actions_are_answered_quickly():
    rng, names = random.Random(1), [f"x{i}" for i in range(8)]
    shapes = [curves.Linear(), curves.Logistic(), curves.Bell(width=0.3), curves.Power(), curves.Logit()]
    actions = {
        f"a{i}": Action(
            *[Consider(n, rng.choice(shapes), invert=rng.random() < 0.5) for n in rng.sample(names, 4)]
        )
        for i in range(160)
    }
    mind = Brain(inputs=dict.fromkeys(names, Input()), actions=actions).mind()
    context = {name: rng.random() for name in names}
    second = mind.explain(context).ranked()[1].action

    began = time.process_time()
    answer = mind.why_not(second, context)

    assert answer.flips and time.process_time() - began < 1


def places_in(context):
    """Each input of a generated context as (name, list, row), with the mapping that holds it."""
    for name, declared in INPUTS.items():
        if not declared.lists:
            yield (name, None, -1), context["deep"] if declared.from_ else context
        for among in declared.lists:
            yield from (((name, among, row), each) for row, each in enumerate(context[among]))


def check_against_brute_force(mind, action, context, now, options):
    saved, best = mind.state(), options | {"select": "best"}

    def wins(holder, name, value):
        old = holder[name]
        holder[name] = old._replace(value=value) if isinstance(old, Reading) and old.low < old.high else value
        chosen = copy.copy(mind).decide(context, now, **best).action
        holder[name] = old
        return chosen == action

    answer = mind.why_not(action, context, now, **options)

    assert mind.state() == saved
    assert answer.wins == (copy.copy(mind).decide(context, now, **best).action == action)
    assert json.dumps(answer.to_dict(), allow_nan=False) and str(answer).startswith(action)
    if answer.wins:
        return
    assert answer.flips or answer.advice
    shares = [math.inf if each.share is None else each.share for each in answer.flips]
    assert shares == sorted(shares)
    flips = {(each.input, each.targets, each.row): each for each in answer.flips}
    for place, holder in places_in(context):
        name, flip = place[0], flips.get(place)
        low, high = INPUTS[name].low, INPUTS[name].high
        if isinstance(holder[name], Reading) and holder[name].low < holder[name].high:
            low, high = holder[name][1:]
        tried = [low + (high - low) * i / 24 for i in range(25)]
        winning = [value for value in tried if wins(holder, name, value)]
        if flip is None:
            assert not winning, place
            continue
        assert wins(holder, name, flip.to), flip
        if flip.share is not None:
            nearest = abs(flip.limit - flip.value) - (high - low) / 999
            assert all(abs(value - flip.value) >= nearest for value in winning), flip
        if flip.direction != "set":  # All that it says wins does win.
            end = (
                flip.until if flip.until is not None else {"up": math.inf, "down": -math.inf}[flip.direction]
            )
            inside = [value for value in tried if min(flip.to, end) < value < max(flip.to, end)]
            assert set(inside) <= set(winning), flip


@given(brains(), st.integers(0, 2**32))
def test_every_answer_flips_the_decision_and_brute_force_finds_none_nearer(brain, seed):
    rng = random.Random(seed)
    mind = brain.mind(seed=seed, readers=random_readers(rng))
    for step in range(4):
        context, options, now = random_context(rng), random_options(rng, brain), step / 2
        options.pop("budget", None)

        check_against_brute_force(mind, rng.choice(list(brain.actions)), context, now, options)

        mind.decide(context, now)
        meddle(rng, [mind], context, now)


def test_a_score_under_the_threshold_is_given():
    brain = Brain(inputs=HEALTH, threshold=30, actions={"act": Action(Consider("health"), weight=80)})

    assert "It scores 20.000." in str(brain.mind().why_not("act", {"health": 25})).splitlines()


def test_the_nearest_of_500_peaks_is_found():
    zigzag = curves.Keyframes([(i / 1000, i % 2) for i in range(1001)])
    brain = Brain(
        inputs={"x": Input(0, 100)}, actions={"a": Action(Consider("x", zigzag)), "b": Action(weight=0.8)}
    )

    (flip,) = brain.mind().why_not("a", {"x": 50.01}).flips

    # The peak at 50.1 is above 0.8 from 50.08 to 50.12.
    assert (flip.limit, flip.until) == pytest.approx((50.08, 50.12), abs=0.011)


def test_a_bool_is_asked_to_be_true_or_false_and_never_a_fraction():
    def flips(curve):
        actions = {"a": Action(Consider("armed", curve)), "b": Action(weight=0.5)}
        brain = Brain(inputs={"armed": Input(type="bool")}, actions=actions)
        return [(each.to, str(each)) for each in brain.mind().why_not("a", {"armed": False}).flips]

    assert flips(curves.Linear()) == [(1, "armed is true")]
    assert flips(curves.Bell()) == []
