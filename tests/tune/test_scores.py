"""Tuning to a user's own score: noise is not believed, and a score that fails loses nothing."""

import math
import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from volition import Action, Brain, Consider, Input, UsageError
from volition.tune import tune
from volition.tune.intervals import is_significant_gain
from volition.tune.objectives.time_limit import map_within

CARDS = Brain(
    inputs={"card": Input()}, actions={"keep": Action(Consider("card")), "swap": Action(weight=0.9)}
)
"""It swaps any card below 0.9. The best is to swap those below 0.5, which scores 0.625 against 0.545."""


def one_hand(brain, seed):
    deck = random.Random(seed)
    card, other = deck.random(), deck.random()
    return card if brain.mind().decide({"card": card}).action == "keep" else other


def swap_weight(brain):
    return brain.actions["swap"].weight


def test_one_hand_a_call_finds_the_best_rule_and_reports_it_with_intervals():
    tuning = tune(CARDS, score=one_hand, only="swap", effort=0.06, workers=1)

    (outcome,) = tuning.outcomes
    assert tuning.met and swap_weight(tuning.after) == pytest.approx(0.5, abs=0.12)
    assert outcome.before_interval[0] - 0.01 < 0.545 < outcome.before_interval[1] + 0.01
    assert outcome.after_interval[0] - 0.01 < 0.625 < outcome.after_interval[1] + 0.02
    assert int(outcome.basis.split()[0].replace(",", "")) > 1000


@pytest.mark.parametrize("is_seeded", [True, False])
def test_pure_noise_changes_nothing_and_is_not_met(is_seeded):
    draws = random.Random(0)

    def seeded(brain, seed):
        return random.Random(f"{seed} {brain.actions}").random()

    for seed in range(4):
        score = seeded if is_seeded else lambda brain: draws.random()
        tuning = tune(CARDS, score=score, calls=300, seed=seed, workers=1)

        assert (tuning.after, tuning.moves, tuning.met) == (CARDS, (), False)
        assert "othing was changed" in tuning.remarks[0]
        assert tuning.outcomes[0].before == tuning.outcomes[0].after


def test_a_score_that_cannot_be_raised_is_not_met():
    tuning = tune(CARDS, score=lambda brain: -abs(swap_weight(brain) - 0.9), effort=0.05, workers=1)

    assert (tuning.after, tuning.met) == (CARDS, False)


def test_candidates_share_seeds_and_the_result_meets_fresh_ones():
    calls = []

    def score(brain, seed):
        calls.append((swap_weight(brain), seed))
        return swap_weight(brain)

    tuning = tune(CARDS, score=score, only="swap", calls=300, workers=1)

    count = int(tuning.outcomes[0].basis.split()[0])
    searched, before, after = calls[: -2 * count], calls[-2 * count : -count], calls[-count:]
    fresh = [seed for _, seed in after]
    assert [seed for _, seed in before] == fresh and not set(fresh) & {seed for _, seed in searched}
    assert max(len({weight for weight, each in searched if each == seed}) for _, seed in searched) >= 6
    assert 200 < len(calls) < 600


def test_the_test_of_a_gain_is_students():
    """With four degrees of freedom, the one-sided 1% point of t is 3.747."""
    spread = [-2, -1, 0, 1, 2]  # Its mean has a standard error of sqrt(0.5).

    found = [is_significant_gain([0] * 5, [t * 0.5**0.5 + each for each in spread]) for t in (3.73, 3.76)]

    assert found == [False, True]


def failing_later(fail):
    """A score that rises with a weight, until a gain has been found."""
    best = [CARDS]

    def score(brain, seed):
        return swap_weight(brain) if best[0] == CARDS else fail()

    return {"score": score, "progress": lambda progress: best.insert(0, progress.best)}


@pytest.mark.parametrize(
    ("fail", "kind", "message"),
    [
        (lambda: 1 / 0, ZeroDivisionError, r"raised this on the seed \d+, at .*test_scores.py:\d+"),
        (lambda: math.nan, UsageError, "must give a finite number, higher for better, not nan on the seed"),
        (lambda: "won", UsageError, "not 'won'"),
        (lambda: time.sleep(60), UsageError, "did not return within 0.5 s"),
        (sys.exit, UsageError, "tried to end the program"),
    ],
)
def test_a_score_that_fails_says_how_and_keeps_the_best(tmp_path, fail, kind, message):
    options = failing_later(fail) | {"checkpoint": tmp_path / "saved", "timeout": 0.5}

    with pytest.raises(kind, match=message) as caught:
        tune(CARDS, only="swap", workers=1, **options)

    assert swap_weight(caught.value.tuning.after) > 0.9 and (tmp_path / "saved").exists()


def test_off_the_main_thread_the_time_limit_is_for_each_call_and_names_the_one_that_hangs(monkeypatch):
    clock, release, called = [0], threading.Event(), []

    def play(seed):
        called.append(seed)
        clock[0] += 1000 if seed == 7 else 6
        return seed == 7 and release.wait()

    monkeypatch.setattr("volition.tune.objectives.time_limit.monotonic", lambda: clock[0])
    with ThreadPoolExecutor(1) as other_thread:
        assert other_thread.submit(map_within, 10, play, [1, 2, 3]).result() == [False] * 3
        hang = other_thread.submit(map_within, 10, play, [6, 7, 8]).exception()
    release.set()

    assert hang.args == (7,) and called == [1, 2, 3, 6, 7]


def test_a_hang_is_noticed_off_the_main_thread_too():
    release, errors = threading.Event(), []

    def run():
        try:
            tune(CARDS, score=lambda brain: release.wait(), timeout=0.05, workers=1)
        except UsageError as error:
            errors.append(str(error))

    (thread := threading.Thread(target=run)).start()
    thread.join()
    release.set()

    assert "did not return within 0.05 s" in errors[0]


@pytest.mark.parametrize("options", [{"calls": 0}, {"calls": 1.5}, {"timeout": 0}, {"timeout": "1"}])
def test_a_count_or_a_time_that_makes_no_sense_is_refused(options):
    with pytest.raises(UsageError, match=f"{next(iter(options))} must be"):
        tune(CARDS, score=one_hand, **options)
