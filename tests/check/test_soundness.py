"""What `check` says can never happen does not happen, in random play on the reference evaluator."""

import random
from collections import defaultdict

import pytest
from check_support import context_within_ranges
from hypothesis import given, settings
from language_strategies import full_brains, meddle_with_memory
from support import ReferenceMind

from volition import Action, Brain, Consider, Input, Require, Team
from volition.check import check


def play(brain, decisions):
    """Yield each choice of three minds of one team, with its trace."""
    rng, team, now = random.Random(0), Team(), 0.0
    minds = [ReferenceMind(brain, seed=seed, team=team) for seed in range(3)]
    context = context_within_ranges(rng)
    for _ in range(decisions):
        mind = rng.choice(minds)
        now += rng.choice([0, 0.25, 0.5, 1, 4])
        if rng.random() < 0.7:
            context = context_within_ranges(rng)
        if "p" in brain.params:
            mind.params["p"] = rng.choice([0.25, 0.5, 0.75, rng.uniform(0.25, 0.75)])
        trace = mind.explain(context, now)
        yield mind.decide(context, now), trace
        if rng.random() < 0.3:
            mind.finish(now)
        meddle_with_memory(rng, [mind], now)


def assert_play_agrees(brain, findings, decisions):
    never = {each.where.removeprefix("actions.") for each in findings if each.code == "never-wins"}
    flat = [each._path for each in findings if each.code == "flat-curve" and len(each._path) == 4]
    if not never and not flat:
        return
    values = {each._path: each.details["value"] for each in findings if each.code == "flat-curve"}
    seen = defaultdict(list)
    for choice, trace in play(brain, decisions):
        if choice.action in never and 0 < choice.score < 1e-200:
            break  # The proof leaves such a win out, and so all that follows from it.
        assert choice.action not in never
        for candidate in (each for each in trace.candidates if each.score is not None):
            for path in (each for each in flat if each[1] == candidate.action and values[each] is not None):
                seen[path].append(candidate.steps[path[3]].output)
    for path, scores in seen.items():
        assert scores == pytest.approx([values[path]] * len(scores), abs=0.06)


@settings(max_examples=settings().max_examples // 6)
@given(full_brains(with_functions=False))
def test_play_never_contradicts_a_finding_on_the_whole_language(brain):
    findings = check(brain)

    assert_play_agrees(brain, findings, decisions=100)
    unused = {each.where for each in findings if each.code.startswith("unused-")}
    brain.replace(  # This raises if anything names what is removed.
        inputs={name: each for name, each in brain.inputs.items() if f"inputs.{name}" not in unused},
        considerations={n: c for n, c in brain.considerations.items() if f"considerations.{n}" not in unused},
    )


def remembering_brain(rng):
    """Actions whose weights are close and whose tests are of each other's past, so that many never start."""
    names = ["one", "two", "three", "four"]

    def test(has_targets):
        kind = rng.choice(
            ["since", "since_finished", "since_interrupted", "count", "last", "elapsed", "team"]
        )
        prefix = "target." if has_targets and kind not in ("last", "elapsed") and rng.random() < 0.5 else ""
        name = f"${prefix}{kind}{rng.choice(['', '.pair', *(f'.{each}' for each in names)])}"
        name = rng.choice(
            [name] * 6 + ["close", "nearest", "mean", "odds"] + ["$target.current"] * has_targets
        )
        found = Require(
            name, **{rng.choice(["above", "below", "at_least", "at_most", "is_"]): rng.choice([0, 1, 2, 4])}
        )
        return rng.choice([found, found, Require(not_=found), Require(any=[found, "armed"])])

    def action(name):
        targets = rng.choice([None, None, "foes"])
        fresh = Consider(
            rng.choice(["$since", "$count.pair", "$elapsed.one"]), range=(0, 2), invert=rng.random() < 0.5
        )
        return Action(
            *[fresh] * (rng.random() < 0.3),
            targets=targets,
            weight=rng.choice([0.5, 0.5, 0.75, 1]),
            requires=[test(bool(targets)) for _ in range(rng.choice([0, 1, 1, 2]))],
            starts_if=rng.choice([[], [], [test(bool(targets))], [f"$last.{rng.choice(names)}"]]),
            tags=["pair"] * (name in names[:2]),
            rank=rng.choice([0, 0, 0, 1]),
            hold=rng.choice([0, 0, 1]),
        )

    inputs = {
        "armed": Input(type="bool"),
        "near": Input(0, 4, of="foes"),
        "close": Input(0, 4, count_of="foes", where=[Require("near", below=2)]),
        "nearest": Input(min_of="near"),
        "mean": Input(mean_of="near"),
        "odds": Input(0, 4, formula="nearest / close"),
    }
    actions = {name: action(name) for name in names}
    fallback = rng.choice([None, None, *(name for name in names if not actions[name].targets)])
    return Brain(
        inputs=inputs, actions=actions, fallback=fallback, select=rng.choice(["best", "best", "random"])
    )


def test_play_never_starts_an_action_that_is_said_to_wait_for_ever():
    said_to_wait = 0
    for seed in range(max(settings().max_examples // 8, 18)):
        brain = remembering_brain(random.Random(seed))
        findings = check(brain)
        said_to_wait += any("awaits" in each.details for each in findings)

        assert_play_agrees(brain, findings, decisions=120)
    assert said_to_wait >= 3
