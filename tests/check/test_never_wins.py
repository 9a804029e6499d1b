"""An action is accused only when it cannot be chosen."""

import random

import pytest
import strategies
from check_support import context_within_ranges
from hypothesis import given, settings

from volition import Action, Brain, Consider, Input, Param, Require, curves
from volition.check import check

X, Y = Consider("x"), Consider("y")
INPUTS = {name: Input() for name in "wxyz"} | {"ammo": Input(0, 10), "near": Input(of="foes")}


def accused(rival, mine, *others, **rules):
    """The finding against the action `mine`, which is declared last."""
    actions = {"rival": rival, **{f"other{i}": each for i, each in enumerate(others)}, "mine": mine}
    findings = check(Brain(inputs=INPUTS, actions=actions, **rules))
    return next(
        (each for each in findings if (each.code, each.where) == ("never-wins", "actions.mine")), None
    )


def curved(curve, name="x", **rules):
    return Action(Consider(name, curve), **rules)


HALF, LOW = Action(weight=0.5), Action(X, weight=0.4)
LOSERS = {
    "outscored": (HALF, LOW, {}),
    "twin": (Action(X, Y), Action(X, Y), {}),
    "a share of its rival": (Action(X, Y), Action(Y, X, weight=0.999), {}),
    "one more consideration": (Action(X), Action(X, Y), {}),
    "a square": (Action(X), curved(curves.Power()), {}),
    "a later S": (curved(curves.Logistic(0.4)), curved(curves.Logistic(0.41)), {}),
    "a logit": (curved(curves.Logit(0.5)), curved(curves.Logit(0.4), weight=0.9), {}),
    "outranked": (Action(X, weight=0.1, rank=1), Action(X), {}),
    "outranked in a draw": (Action(weight=0.1, rank=1), LOW, {"select": "random"}),
    "threshold": (Action(Y), LOW, {"threshold": 0.4}),
    "requires too much": (Action(Y), Action(requires=Require("ammo", above=10)), {}),
    "requires the impossible": (LOW, Action(requires=[Require("y", above=0.6), Require("y", below=0.5)]), {}),
    "the same requirement": (Action(requires="y"), Action(X, requires="y"), {}),
    "the same targets": (Action(targets="foes"), Action(Consider("near"), targets="foes"), {}),
    "a param's whole range": (HALF, Action(weight="p"), {"params": {"p": Param(0.1, (0, 0.5))}}),
    "a fallback that is always beaten": (HALF, LOW, {"fallback": "mine"}),
    "inertia, which needs a first win": (HALF, Action(X, weight=0.4, inertia=1), {}),
}
WINNERS = {
    "a cooldown": (Action(cooldown=1), LOW, {}),
    "no targets": (Action(targets="foes"), LOW, {}),
    "a requirement": (Action(requires="ammo"), LOW, {}),
    "rank": (HALF, Action(X, weight=0.4, rank=1, rank_from=0.39999), {}),
    "rank_from": (Action(Y, weight=0.1, rank=1, rank_from=0.05), LOW, {}),
    "a draw": (HALF, LOW, {"select": "weighted"}),
    "the top two": (HALF, LOW, {"select": "random", "top": 2}),
    "a param": (HALF, Action(weight="p"), {"params": {"p": Param(0.1, (0, 0.5001))}}),
    "a param with no range": (HALF, Action(weight="p"), {"params": {"p": 0.1}}),
    "nothing left": (Action(X), Action(X, weight=0.5), {"fallback": "mine"}),
    "a safety net": (HALF, Action(weight=0), {"fallback": "mine"}),
    "a function": (HALF, Action(strategies.calm), {}),
    "a sliver of a requirement": (HALF, Action(requires=Require("x", above=0.3, below=0.3000001)), {}),
}


@pytest.mark.parametrize(("rival", "mine", "rules"), LOSERS.values(), ids=LOSERS)
def test_an_action_that_cannot_be_chosen_is_proved_so(rival, mine, rules):
    assert accused(rival, mine, **rules).proved


@pytest.mark.parametrize(("rival", "mine", "rules"), WINNERS.values(), ids=WINNERS)
def test_any_way_to_win_clears_an_action(rival, mine, rules):
    assert accused(rival, mine, **rules) is None


def test_rivals_may_cover_the_range_between_them():
    finding = accused(Action(X), HALF, Action(Consider("x", invert=True)))

    assert finding.proved
    assert sorted(finding.details["rivals"]) == ["other0", "rival"]


def test_enough_rivals_fill_the_top():
    assert "top 2" in accused(HALF, LOW, HALF, select="random", top=2).message


@pytest.mark.parametrize("names", ["x", "xy", "wxyz"])
@pytest.mark.parametrize("width", [1e-2, 1e-7])
@pytest.mark.parametrize(("peak", "wins"), [(0.5001, True), (0.4999, False)])
def test_a_narrow_window_is_enough(names, width, peak, wins):
    bells = [Consider(name, curves.Bell(0.137 + 0.2 * i, width)) for i, name in enumerate(names)]

    assert (accused(HALF, Action(*bells, weight=peak)) is None) == wins


def test_a_narrow_gap_in_a_rival_is_enough():
    notch = curves.Keyframes([(0, 1), (0.61803, 1), (0.618031, 0), (0.618032, 1), (1, 1)])

    assert accused(curved(notch), HALF, curved(notch, "y")) is None


def test_curves_that_only_touch_are_observed_and_not_proved():
    finding = accused(Action(X), curved(curves.Keyframes([(0, 0, 0, 0.5), (1, 0.75, 1, 0)])))

    assert not finding.proved


def test_a_loser_is_found_among_160_actions():
    rng, names = random.Random(1), [f"in{i}" for i in range(12)]
    actions = {
        f"a{i}": Action(*[Consider(name, curves.Bell(rng.random(), 0.1)) for name in rng.sample(names, 2)])
        for i in range(159)
    }
    actions["copy"] = actions["a80"].replace(weight=0.99)

    findings = check(Brain(inputs=dict.fromkeys(names, Input()), actions=actions))

    assert ("never-wins", "actions.copy", True) in [(each.code, each.where, each.proved) for each in findings]


@settings(max_examples=settings().max_examples // 2)
@given(strategies.brains(with_functions=False))
def test_play_never_contradicts_a_proof(brain):
    rng, proved = random.Random(0), [each for each in check(brain) if each.proved]
    never = {each.where for each in proved if each.code == "never-wins"}
    mind = brain.mind()
    for now in range(300):
        mind.params["p"] = rng.choice([0.25, 0.75, rng.uniform(0.25, 0.75)])
        choice = mind.decide(context_within_ranges(rng), now / 2)
        assert f"actions.{choice.action}" not in never or not choice.changed or 0 < choice.score < 1e-200
        if rng.random() < 0.5:
            mind.finish(now / 2)

    for finding in (each for each in proved if each.code == "flat-curve" and len(each._path) == 4):
        _, name, _, i = finding._path
        action = brain.actions[name]
        alone = brain.replace(
            actions={name: Action(action.consider[i], targets=action.targets)}, fallback=None
        )
        contexts = [context_within_ranges(rng) | {"mood": 0.3} for _ in range(30)]
        scores = [
            alone.mind().decide(c).score for c in contexts if action.targets is None or c[action.targets]
        ]
        assert max(scores) - min(scores) <= 1e-3


def test_a_compensated_score_is_known_to_stay_within_its_weight():
    inputs = {f"in{i}": Input() for i in range(30)}
    weak = Action(*map(Consider, inputs), combine="compensated", weight=0.4)

    (finding,) = check(Brain(inputs=inputs, actions={"weak": weak, "idle": Action(weight=0.5)}))

    assert (finding.code, finding.where, finding.proved) == ("never-wins", "actions.weak", True)
