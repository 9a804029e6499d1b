"""Exported minds against the reference evaluator: every choice, score, trace line and state."""

import itertools
import math
import random

import pytest
from hypothesis import given, settings
from language_strategies import fewer_examples, full_brains, meddle_with_memory, random_full_context
from strategies import brains, meddle, random_context, random_options
from support import ROOT

import volition
from volition import Action, Brain, Consider, Group, Input, Param, curves
from volition.compile.lowering import ActionLowering
from volition.compile.program import Slot, SlotKind, TimerWrite
from volition.export.package import shared_names

STEPS = 60


def generated(strategy, how_many):
    found = []

    @how_many
    @given(strategy)
    def collect(brain):
        found.append(brain)

    collect()
    return found


def test_generated_brains_make_the_same_choices_over_many_steps(twin_of, play_in_csharp):
    found = generated(brains(with_functions=False), settings())
    twins = [twin_of(brain, seed=i * 7919 - 100) for i, brain in enumerate(found)]
    saved = twins[0].mind.state()
    for i, twin in enumerate(twins):
        context = random_context(rng := random.Random(i))
        for step in range(STEPS):
            if rng.random() < 0.7:  # A context that stays lets ties, inertia and holds decide.
                context = random_context(rng)
            twin.decide(context, step / 2 % 7, **random_options(rng, twin.brain))
            meddle(rng, [twin], context, step / 2 % 7)
            if step == 20:
                twin.restore(twin.state())
            elif step == 40:  # It takes over from a mind of another brain.
                other, saved = saved, twin.state()
                twin.restore(other)
            elif step == 50:
                del twin.params["p"]
        twin.state()

    play_in_csharp(*twins)

    for twin in twins:
        twin.check()
    lines = [each for twin in twins for each in twin.answers if "choice" in each]
    states = [each["state"] for each in lines]
    assert {each["running"]["manner"] for each in states if each["running"]} == {
        "chosen",
        "fallback",
        "forced",
    }
    assert all(any(each[key] for each in states) for key in ("cooldowns", "lingering", "draws", "params"))
    assert any(each["choice"]["timed_out"] for each in lines)


def test_teams_of_generated_brains_that_use_the_whole_language_agree(twin_of, play_in_csharp):
    firsts, saved = [], {"seed": 0, "draws": 0}
    for i, brain in enumerate(generated(full_brains(with_functions=False), fewer_examples)):
        firsts.append(first := twin_of(brain, seed=i))
        twins = [first, twin_of(brain, seed=-i, beside=first)]
        for twin in twins if shared_names(brain).has_team else ():
            twin.set_team(True)
        context = random_full_context(rng := random.Random(i))
        for step in range(STEPS):
            if rng.random() < 0.5:
                context = random_full_context(rng)
            twin, now = rng.choice(twins), step / 2 % 17
            twin.decide(context, now, **random_options(rng, brain))
            meddle(rng, [twin], context, now)
            meddle_with_memory(rng, [twin], now)
            if step == 20:
                twin.restore(twin.state())
            elif step == 40:  # It takes over from a mind of another brain.
                other, saved = saved, twin.state()
                twin.restore(other)

    play_in_csharp(*firsts)

    for twin in firsts:
        twin.check()
    states = [each["state"] for twin in firsts for each in twin.answers if "choice" in each]
    assert all(any(each.get("memory", {}).get(key) for each in states) for key in ("cells", "targets"))


class Odd(curves.Curve):
    """Every operation, comparisons as numbers, a number as a condition, and results that are not finite."""

    k: curves.Number = curves.parameter(2)

    def formula(self, ops, x, k):
        shared = ops.where(x > 0.3, ops.exp(-x), ops.abs(k - x))
        stairs = ops.floor(x * 4) / 8 - -(x - 0.5) * (x >= 0.5) * 0.25 + (x < x)
        poles = ops.min(1 / (x - 0.25), 0.1) + ops.max(ops.log(x - 0.5), -0.1) * ops.clamp((x - 0.75) ** k)
        chosen = ops.where(ops.floor(x * 2), ops.where(x < 0.9, shared, shared * x), x - (k - (x - shared)))
        return 0.3 * ops.max(poles, -0.2) + stairs + 0.2 * chosen / (k / (x + 2)) + ops.min(x, math.inf) / 9


def large_brain(rng):
    points = [(i / 150, rng.random(), rng.uniform(-3, 3), rng.uniform(-3, 3)) for i in range(151)]
    nested = Consider("x")
    for depth in range(15):
        pieces = curves.Piecewise().then(curves.Power(), until=(depth + 1) / 40).then(nested)
        nested = Consider("x", pieces) if depth % 2 else Group(nested, Consider("x"), combine="mean")
    bells = [Consider("x", curves.Bell(center=rng.random())) for _ in range(1200)]
    return Brain(
        inputs={"x": Input()},
        params={"k": Param(1.5)},
        actions={
            "odd": Action(Consider("x", Odd()), Consider("x", Odd(k="k"), invert=True), combine="sum"),
            "drawn": Action(Consider("x", curves.Keyframes(points)), Consider("x")),
            "nested": Action(nested),
            "many": Action(Group(*bells, combine="mean"), weight="k"),
        },
    )


@pytest.fixture(scope="module")
def special(twin_of, play_in_csharp):
    rng = random.Random(0)
    large, empty = twin_of(large_brain(rng)), twin_of(Brain())
    for x, action in itertools.product([i / 20 for i in range(21)], large.brain.actions):
        large.score(action, {"x": x})
    for _ in range(10):
        large.decide({"x": rng.random()})
    empty.decide({})
    empty.decide({}, budget=0)

    standard = twin_of(volition.load(ROOT / "benchmarks" / "standard-brain.yaml"))
    for _ in range(500):
        cell_edge = rng.randint(0, 62) / 62
        standard.decide({name: rng.choice([rng.random(), cell_edge]) for name in standard.brain.inputs})

    play_in_csharp(large, empty, standard)
    return {"large": large, "empty": empty, "standard": standard}


def test_a_users_curve_and_very_large_formulas_score_alike(special):
    special["large"].check()


def test_a_brain_without_actions_chooses_nothing(special):
    special["empty"].check()


def test_skipping_hopeless_actions_changes_no_choice(special):
    special["standard"].check()


def test_a_timer_that_only_the_lowering_knows_works_in_csharp(twin_of, play_in_csharp, monkeypatch):
    def ready(self):
        return self._inputs.negated(self._now() < self._graph.leaf(Slot(SlotKind.TIMER, "breath")))

    def on_stop(self):
        return (TimerWrite("breath", when=self._graph.constant(1.0), value=self._now() + 5.0),)

    monkeypatch.setattr(ActionLowering, "_ready", ready)
    monkeypatch.setattr(ActionLowering, "_on_stop", on_stop)
    twin = twin_of(Brain(actions={"roar of a shared timer": Action(), "howl of a shared timer": Action()}))
    for call, now in [("decide", 0), ("finish", 1), ("decide", 5.9), ("decide", 6)]:
        twin.call(call, now=twin.bits(now))

    play_in_csharp(twin)

    chosen = [answer["choice"]["action"] for answer in twin.answers]
    assert chosen == ["roar of a shared timer", None, "roar of a shared timer"]
    assert twin.answers[1]["state"]["cooldowns"] == {"breath": 6}
