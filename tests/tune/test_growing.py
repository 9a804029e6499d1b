"""Growing: considerations are added, removed and reshaped. Plain minds judge each result."""

import random
import threading

import numpy as np
import pytest

import volition
from volition import (
    Action,
    Activity,
    Brain,
    Consider,
    Goals,
    Input,
    Need,
    Scenario,
    UsageError,
    World,
    curves,
)
from volition.report.comparison import differences
from volition.tune import tune
from volition.tune.growth.curve_fitting import XS, fitted
from volition.tune.growth.growing_space import growing_space
from volition.tune.knobs import knobs_of

INPUTS = {"heat": Input(0, 40), "wind": Input(0, 10)}
BLANK = Brain(inputs=INPUTS, actions={"walk": Action(), "swim": Action()})
DAYS = [{"heat": heat + 0.5, "wind": (7 * heat) % 11} for heat in range(40)]


def rewarding(rule, days=DAYS):
    """A score: the share of days on which the brain does as the rule says."""

    def score(brain):
        mind = brain.mind()
        return sum(mind.decide(day).action == rule(day) for day in days) / len(days)

    return score


swims_when_hot = rewarding(lambda day: "swim" if day["heat"] > 25 else "walk")


def grown(definition, effort=0.1, **options):
    return tune(definition, grow=True, effort=effort, workers=1, **options)


def read_by(brain):
    return [(name, part.input) for name, action in brain.actions.items() for part in action.consider]


def test_a_blank_brain_grows_the_one_consideration_that_it_needs():
    tuning = grown(BLANK, score=swims_when_hot)

    ((action, name),) = read_by(tuning.after)
    assert swims_when_hot(tuning.after) == 1 and name == "heat" and tuning.met
    (change,) = tuning.changes
    direction = "rises" if action == "swim" else "falls"
    assert change.kind == "added" and change.text.startswith(f"{action} now {direction} with heat, from ")
    curve = tuning.after.actions[action].consider[0].curve
    assert all(number == round(number, 2) for number in (curve.scale, curve.offset))
    assert any(pair.after.note == "added" for pair in differences(BLANK, tuning.after))


def test_a_curve_takes_another_kind_where_a_line_will_not_do():
    score = rewarding(lambda day: "swim" if 14 < day["heat"] < 26 else "walk")
    line = BLANK.with_action("swim", Action(Consider("heat"))).with_action("walk", Action(weight=0.4))

    tuning = grown(line, score=score, only="swim.heat", effort=0.3)

    assert score(tuning.after) >= 0.95 and read_by(tuning.after) == [("swim", "heat")]
    assert tuning.changes[0].kind == "reshaped" and "peaks in the middle of heat" in tuning.changes[0].text


def test_a_consideration_that_misleads_is_removed():
    swim = Action(Consider("wind"), Consider("heat"))
    misled = BLANK.with_action("swim", swim).with_action("walk", Action(weight=0.625))

    tuning = grown(misled, score=swims_when_hot, lock=["walk", "swim.heat", "weight"])

    assert tuning.after.actions["swim"] == Action(Consider("heat"))
    assert [change.text for change in tuning.changes] == ["swim no longer considers wind."]


@pytest.mark.parametrize("lock", ["swim", "swim.heat", "weight"])
def test_locks_hold(lock):
    tuning = grown(BLANK, score=swims_when_hot, lock=lock)

    assert swims_when_hot(tuning.after) >= 0.95
    if lock == "weight":
        assert [action.weight for action in tuning.after.actions.values()] == [1, 1]
    else:
        assert ("swim", "heat") not in read_by(tuning.after)


def test_a_locked_number_keeps_its_consideration_whole():
    swim = Action(Consider("heat", curves.Logistic(0.9, 5), invert=True))
    space = growing_space(
        BLANK.with_action("swim", swim),
        lambda more: [
            k for k in [*knobs_of(BLANK.with_action("swim", swim)), *more] if k.path[-1] != "midpoint"
        ],
        [],
    )

    assert [(site.action, site.input) for site in space.sites] == [
        ("walk", "heat"),
        ("walk", "wind"),
        ("swim", "wind"),
    ]


def test_names_and_targets_can_be_considered():
    inputs = {"sky": Input(one_of=["sun", "rain", "snow"]), "price": Input(0, 9, of="inns")}
    brain = Brain(inputs=inputs, actions={"walk": Action(), "rest": Action(targets="inns")})
    inns = [{"id": "dear", "price": 7}, {"id": "cheap", "price": 2}]

    def choices(brain):
        made = (brain.mind().decide({"sky": sky, "inns": inns}) for sky in ("sun", "rain", "snow"))
        return [each.target["id"] if each.target else each.action for each in made]

    wanted = ["walk", "cheap", "walk"]
    tuning = grown(brain, score=lambda brain: sum(map(str.__eq__, wanted, map(str, choices(brain)))))

    assert choices(tuning.after) == wanted and len(read_by(tuning.after)) == 2


def test_a_scenario_grows_a_survivor_that_can_be_saved(tmp_path):
    scenario = Scenario(
        needs={"energy": Need(rate=-1, fatal=True), "food": Need(rate=-1, fatal=True)},
        activities={
            "nap": Activity(takes=2, rates={"energy": 6}),
            "eat": Activity(takes=2, rates={"food": 6}),
        },
        brain=Brain(actions={"nap": Action(), "eat": Action()}),
        goals=Goals(alive=True, seconds=400),
    )

    tuning = grown(scenario)

    (world := World(tuning.after)).run(2000)
    volition.save(tuning.after, tmp_path / "grown.yaml")
    assert not world.over and tuning.met and len(tuning.changes) <= 2
    assert volition.load(tmp_path / "grown.yaml") == tuning.after


@pytest.mark.parametrize("combine", ["product", "mean", "max", "compensated"])
def test_the_brain_that_is_searched_scores_as_the_one_that_a_user_gets(combine):
    inputs = INPUTS | {"sky": Input(one_of=["sun", "rain"]), "wet": Input(type="bool"), "tide": Input()}
    swim = Action(Consider("heat", curves.Power(2)), Consider("wind", invert=True), combine=combine)
    brain = Brain(inputs=inputs, actions={"walk": Action(weight=0.5), "swim": swim})
    space, draws = growing_space(brain, lambda more: [*knobs_of(brain)[:1], *more], []), random.Random(0)
    values = [k.moved(0 if i in space.bends else draws.uniform(-0.3, 0.3)) for i, k in enumerate(space.knobs)]
    searched, names = space.with_params()
    mind = searched.mind(params=dict(zip(names, values, strict=True)))

    for day in DAYS[::5]:
        day = day | {
            "sky": draws.choice(["sun", "rain"]),
            "wet": draws.random() < 0.5,
            "tide": draws.random(),
        }
        scores = [space.at(values).score(name, day) for name in brain.actions]
        assert [each.score for each in mind.explain(day).candidates] == pytest.approx(scores, abs=2e-3)


@pytest.mark.parametrize(
    "curve",
    [curves.Linear(scale=2, offset=-1), curves.Power(3), curves.Logistic(0.3, 13), curves.Bell(0.6, 0.1)],
)
def test_a_shape_is_known_for_the_kind_that_it_is(curve):
    found, is_inverted = fitted(np.array([curve(1 - x) for x in XS]))

    assert type(found) is type(curve)
    assert [found(1 - x if is_inverted else x) for x in XS] == pytest.approx(
        [curve(1 - x) for x in XS], abs=0.01
    )


def test_a_noisy_growth_is_the_same_after_a_stop_and_on_two_workers(tmp_path):
    def one_day(brain, seed):
        day = random.Random(seed).choice(DAYS)
        return float(brain.mind().decide(day).action == ("swim" if day["heat"] > 25 else "walk"))

    options, cancel, path = (
        {"score": one_day, "grow": True, "effort": 0.01},
        threading.Event(),
        tmp_path / "saved",
    )
    whole = tune(BLANK, workers=1, **options)

    def stop(progress):
        if progress.best != BLANK:
            cancel.set()

    part = tune(BLANK, workers=1, checkpoint=path, cancel=cancel, progress=stop, **options)
    with pytest.raises(volition.FileError, match="was growing"):
        tune(BLANK, score=one_day, checkpoint=path)

    assert swims_when_hot(whole.after) >= 0.9 and part.interrupted and part.changes
    assert tune(BLANK, workers=2, checkpoint=path, **options) == whole


def test_a_brain_with_too_many_places_to_grow_is_refused_at_once():
    large = Brain(
        inputs={f"x{i}": Input() for i in range(30)}, actions={f"a{i}": Action() for i in range(20)}
    )

    with pytest.raises(UsageError, match="600 pairs of an action and an input"):
        grown(large, score=lambda brain: 0)
