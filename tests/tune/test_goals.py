"""Each kind of goal, met by tuning and then judged by plain worlds and minds."""

import itertools
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import brains, random_context
from support import ROOT

import volition
from volition import (
    Action,
    Activity,
    Brain,
    Consider,
    Example,
    Goals,
    Input,
    Need,
    Scenario,
    UsageError,
    World,
    curves,
)
from volition.check.case_sources import cases_of
from volition.recording.record import grounds_of
from volition.tune import tune
from volition.tune.knobs import with_params
from volition.tune.objectives.example_batch import ExampleBatch
from volition.tune.objectives.margins import Margins
from volition.tune.tuner import movable

GUARD = volition.load("guard")


@pytest.fixture
def bench(monkeypatch):
    """The long benchmark's scenarios and measures, for one short case of each."""
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return __import__("tuning")


def napper(goals=None, gain=6):
    """It tires at 1 a second. A nap of 2 s gives `gain` a second, and it would rather play."""
    return Scenario(
        needs={"energy": Need(rate=-1, fatal=True)},
        activities={"nap": Activity(takes=2, rates={"energy": gain}), "play": Activity(takes=2)},
        brain=Brain(
            inputs={"energy": Input(0, 100)},
            actions={"nap": Action(Consider("energy", invert=True), weight=0.4), "play": Action(weight=0.5)},
        ),
        goals=goals or Goals(),
    )


def quick(definition, effort=0.1, **options):
    return tune(definition, effort=effort, workers=1, **options)


def lived(scenario, seconds=2000):
    """The first agent's fate, and its action in each second."""
    world, doings = World(scenario, seed=99), []
    while world.time < seconds and not world.over:
        world.run(1)
        doings += [agent.action for agent in world.snapshot().agents.values()]
    return next(iter(world.summary()["agents"].values())), doings


def test_life_is_tuned_to_survive_and_be_happier(bench):
    tuning = tune(volition.load("life"), effort=0.1)

    fate, _ = lived(tuning.after, 5000)
    assert fate["alive"] and fate["mean_happiness"] > 75
    assert bench.survivors(tuning.after, 20, 600) == 20
    alive = tuning.outcomes[0]
    assert (alive.goal, alive.before, alive.met, tuning.met) == ("stay alive", 0, True, True)


def test_a_generated_scenario_that_dies_gets_a_survivor(bench):
    doomed = bench.doomed_scenario(random.Random(1)).replace(goals=Goals(alive=True))

    assert not lived(doomed)[0]["alive"]
    assert lived(tune(doomed, effort=0.3).after)[0]["alive"]


def test_it_says_so_when_nothing_survives():
    tuning = quick(napper(gain=-0.5))

    assert not tuning.met and not lived(tuning.after)[0]["alive"]
    assert "stay alive: 0.0% -> 0.0%: NOT MET" in str(tuning)


def test_staying_alive_takes_few_changes_and_a_goal_that_is_met_takes_none():
    tuning = quick(napper(Goals(alive=True)))
    again = quick(tuning.after)

    assert lived(tuning.after)[0]["alive"] and 1 <= len(tuning.moves) <= 2
    assert again.after == tuning.after and (again.moves, again.candidates) == ((), 0)


def test_a_need_is_kept_above_a_level():
    tuning = quick(napper(Goals(above={"energy": 55})))

    assert tuning.met and lived(tuning.after)[0]["lowest"]["energy"] > 55


def test_a_level_of_happiness_is_reached():
    tuning = quick(napper(Goals(happiness=70)))

    assert tuning.met and lived(tuning.after)[0]["mean_happiness"] >= 70


def test_switching_is_damped_by_inertia_that_lingers():
    # A nap gives little, so even slight inertia saves switches, and a search has a slope to follow.
    restless = napper(Goals(switches=4, only="inertia", seconds=1200), gain=1).replace(
        brain=napper().brain.with_action("nap", Action(Consider("energy", invert=True)))
    )

    def rate(scenario):
        return sum(a != b for a, b in itertools.pairwise(lived(scenario)[1])) / 2000 * 60

    tuning = quick(restless, effort=0.2)

    assert rate(restless) > 8 and rate(tuning.after) <= 4
    assert tuning.outcomes[-1].before == pytest.approx(rate(restless), rel=0.05)


def test_the_house_rests_for_the_share_of_time_that_is_asked_by_few_changes_and_stays_happy():
    house = volition.load("house").replace(goals=Goals(share={"rest": 0.3}))

    tuning = tune(house, effort=0.2, lock=["hygiene", "bladder"])

    fate, doings = lived(tuning.after, 1200)
    assert doings.count("rest") / len(doings) == pytest.approx(0.3, abs=0.03)
    assert len(tuning.moves) <= 3 and fate["mean_happiness"] > 77  # It is about 80 as it is written.
    assert "time on idle" in [each.goal for each in tuning.side_effects]


def test_written_examples_come_to_hold_and_the_locked_numbers_stay():
    orc = [{"id": "orc", "distance": 12}]
    contexts = [{"health": health, "potions": 0, "enemies": orc} for health in (45, 75)]
    wishes = [Example(contexts[0], choose="flee"), Example(contexts[1], avoid="flee")]

    tuning = quick(GUARD.replace(goals=Goals(examples=wishes, lock="chase")))

    assert [GUARD.mind().decide(each, 0).action for each in contexts] == ["chase", "chase"]
    assert [tuning.after.mind().decide(each, 0).action for each in contexts] == ["flee", "chase"]
    assert tuning.after.actions["chase"] == GUARD.actions["chase"] and len(tuning.moves) <= 2


def test_weights_far_above_the_usual_can_still_rise():
    actions = {"fight": Action(weight=50), "flee": Action(Consider("fear"), weight=40)}
    brain, wishes = Brain(inputs={"fear": Input()}, actions=actions), {0.7: "flee", 0.4: "fight"}

    tuning = quick(brain, examples=[Example({"fear": x}, choose=a) for x, a in wishes.items()], lock="fight")

    assert {x: tuning.after.mind().decide({"fear": x}).action for x in wishes} == wishes


def test_the_agent_whom_no_tuning_can_save_is_named():
    rash = napper().brain.replace(params={"zest": 0.5}).with_action("play", Action(weight="zest"))
    agents = {"ann": volition.Agent(), "bob": volition.Agent(params={"zest": 9})}

    tuning = quick(napper(Goals(alive=True, seconds=300)).replace(brain=rash, agents=agents))

    together, alone, happiness, *_ = str(tuning).splitlines()
    assert together.startswith("stay alive: 0.0% -> 50.0%: NOT MET (95% intervals: 0.0 to ")
    assert alone == "  bob alone: 0.0% -> 0.0%" and happiness.startswith("mean happiness")


def test_examples_that_contradict_each_other_are_reported_as_not_met():
    wishes = [Example({"health": 50, "potions": 1}, choose=name) for name in ("heal", "patrol")]

    (outcome,) = quick(GUARD, examples=wishes).outcomes

    assert (outcome.after, outcome.met) == (50, False)


def test_the_heights_of_a_drawn_curve_are_tuned():
    drawn = Action(Consider("x", curves.Keyframes([(0, 0.2), (0.5, 0.2), (1, 0.2)])))
    brain = Brain(inputs={"x": Input()}, actions={"hump": drawn, "flat": Action(weight=0.5)})
    wishes = {0: "flat", 0.5: "hump", 1: "flat"}

    after = quick(
        brain, examples=[Example({"x": x}, choose=a) for x, a in wishes.items()], only="points"
    ).after

    assert {x: after.mind().decide({"x": x}).action for x in wishes} == wishes


def record(path, brain, contexts, player=None):
    mind = brain.mind()
    with volition.Recorder(path) as recorder:
        recorder.attach(mind)
        for step, context in enumerate(contexts):
            if player is not None:
                mind.force(player(context), now=step / 2)
            mind.decide(context, step / 2)
    return path


def test_a_player_who_forces_actions_is_imitated(tmp_path):
    brain = napper().brain
    contexts = [{"energy": level} for level in range(101)]
    trace = record(tmp_path / "play.jsonl", brain, contexts, lambda c: "nap" if c["energy"] < 35 else "play")

    mind = quick(brain, examples=trace).after.mind()

    assert [mind.decide({"energy": level}).action for level in (5, 31, 39, 90)] == [
        "nap",
        "nap",
        "play",
        "play",
    ]


def test_a_brain_that_dithers_in_recorded_play_is_calmed(tmp_path):
    brain = Brain(inputs={"x": Input()}, actions={"up": Action(Consider("x")), "down": Action(weight=0.5)})
    rng = random.Random(0)
    contexts = [{"x": 0.5 + 0.25 * np.sin(step / 20) + rng.uniform(-0.1, 0.1)} for step in range(400)]

    def rate(brain):
        mind = brain.mind()
        actions = [mind.decide(each, step / 2).action for step, each in enumerate(contexts)]
        return sum(a != b for a, b in itertools.pairwise(actions)) / (199.5 / 60)

    trace = record(tmp_path / "play.jsonl", brain, contexts)
    tuning = quick(brain.replace(goals=Goals(switches=4)), examples=trace)

    assert rate(brain) > 8 and 1 < rate(tuning.after) <= 4
    assert (tuning.outcomes[-1].before, tuning.outcomes[-1].after) == (rate(brain), rate(tuning.after))


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_any_function_serves_as_the_goal_whatever_its_scale(unit):
    def score(brain):
        return -unit * abs(brain.score("patrol", {}) - 0.65)

    tuning = quick(GUARD, score=score, only="weight", effort=0.3)

    assert [move.where for move in tuning.moves] == ["actions.patrol.weight"]
    assert tuning.after.actions["patrol"].weight == pytest.approx(0.65, abs=0.02)


def test_a_function_meets_each_batch_of_candidates_on_one_seed_and_the_result_on_fresh_ones():
    calls = []
    quick(GUARD, score=lambda brain, seed: calls.append(seed) or brain.score("patrol", {}), only="patrol")

    searched, reported = calls[:-48], calls[-48:]
    assert reported[:24] == reported[24:] and not set(reported) & set(searched)
    assert Counter(searched)[searched[12]] >= 8  # After the 12 that try the brain as it stands.


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "no goal to tune for"),
        ({"score": lambda brain: None}, "score must give a finite number"),
        ({"score": 3}, "score must be a function"),
        ({"score": id, "only": "patrol", "lock": "weight"}, "no number to tune"),
        ({"score": id, "effort": 0}, "effort must be a number above 0"),
        ({"examples": [3]}, "examples are Examples, Records, or paths"),
    ],
)
def test_a_call_that_makes_no_sense_is_refused(options, message):
    with pytest.raises(UsageError, match=message):
        quick(GUARD, **options)


@given(brains(), st.integers(0, 2**32))
def test_the_arrays_agree_with_the_rules_on_which_examples_hold(tmp_path_factory, brain, seed):
    rng, brain = random.Random(seed), brain.replace(select="best")
    trace = record(tmp_path_factory.getbasetemp() / "p.jsonl", brain, [random_context(rng) for _ in range(8)])
    wishes = [
        case._replace(action=rng.choice(list(brain.actions)), row=-1, avoid=rng.random() < 0.3)
        for case in cases_of(brain, list(volition.read_trace(trace)))
        if not (running := grounds_of(case.record).state.action) or brain.actions[running].hold == 0
    ]
    knobs = movable(brain)
    lifted, names = with_params(brain, knobs)
    batch = ExampleBatch(lifted, brain, names, wishes)

    with np.errstate(all="ignore"):
        values = {name: np.float64(knob.value) for name, knob in zip(names, knobs, strict=True)}
        least = Margins(batch).table(batch.scores(values, 1)).margins[0].min(axis=0)

    for case, margin, possible in zip(wishes, least, batch.wanted.any(axis=0), strict=True):
        faint = any(
            0 < (each.counted or 0) - brain.threshold < 0.002 for each in case.trace(brain).candidates
        )
        if abs(margin) > 1e-6 and not faint:  # Ties, and scores that barely count, are left to the rules.
            assert (possible and margin > 0) == case.holds(case.trace(brain))


@pytest.mark.parametrize(
    ("goals", "fault"),
    [
        ("{share: {nap: 30}}", ("goals.share.nap", "must lie in 0..1, not be 30. For 30%, write 0.3.")),
        ("{share: {nab: 30%}}", ("goals.share.nab", "there is no action named 'nab'. Did you mean 'nap'?")),
        ("{above: {energy: 100}}", ("goals.above.energy", "must be below 100, the need's maximum.")),
        ("{happiness: high}", ("goals.happiness", "must be a number from 0 to 100 or max, not 'high'.")),
        (
            "{examples: [{when: {enrgy: 1}, choose: nap}]}",
            (
                "goals.examples[0].when.enrgy",
                "there is no input or param named 'enrgy'. Did you mean 'energy'?",
            ),
        ),
        (
            "{examples: [{when: {energy: low}, choose: nap}]}",
            ("goals.examples[0].when.energy", "must be a number, true or false, not 'low'."),
        ),
    ],
)
def test_a_faulty_goal_is_reported_with_its_line(faults_of, goals, fault):
    text = f"needs: {{energy: }}\nactivities: {{nap: }}\nbrain: {{actions: {{nap: }}}}\ngoals: {goals}\n"

    assert faults_of(text) == [(4, *fault)]


def test_a_plain_brain_cannot_have_a_goal_that_needs_a_run(faults_of):
    ((line, where, message),) = faults_of("actions: {nap: }\ngoals: {alive: true}\n")

    assert (line, where) == (2, "goals.alive") and "belongs in a scenario" in message


@pytest.mark.parametrize("name", ["goals.yaml", "goals.json"])
def test_goals_are_saved_and_read_back(tmp_path, name):
    example = Example({"energy": 3}, avoid="play")
    goals = Goals(alive=False, happiness="max", above={"energy": 5}, share={"idle": 0.1}, switches=0)
    scenario = napper(goals.replace(seconds=60, examples=[example], lock="nap", only="weight"))

    volition.save(scenario, tmp_path / name)

    assert volition.load(tmp_path / name) == scenario
