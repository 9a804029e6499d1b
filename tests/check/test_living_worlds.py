"""Costs, rates, effects, hours and stock: what is a fault, and what is not."""

import pytest

from volition.check import check
from volition.check.scenario_runs import plan_runs

PIT = """
needs:
  coin: {start: 10}
  energy: {start: 30, fatal: true}
items:
  quarry: {action: work, gives: {coin: 60, energy: -40}, takes: 10%s}
  cot: {action: nap, gives: {energy: 60}, takes: 10%s}
"""
SHOP = """
clock: {day: 240, starts: 8}
needs: {food: {rate: -0.2}}
items:
  shop: {action: eat, gives: {food: 50}, takes: 5, %s}
"""
OPEN = "requires: [{input: $hour, at_least: 9, below: 17}]"


@pytest.fixture
def findings(load_text):
    return lambda text: check(load_text(text), ignore="dies", seconds=1, notes=True)


def places(findings):
    return [(each.code, each.where) for each in findings]


def test_a_hidden_cost_that_can_kill_is_reported_with_levels_at_which_it_does(findings):
    [found] = findings(PIT % ("", ""))

    assert places([found]) == [("hidden-cost", "items.quarry")]
    levels = found.details["levels"]
    assert levels["energy"] <= 40
    assert (100 - levels["coin"]) * 60 > (100 - levels["energy"]) * 60
    assert "advertises: {coin: 60, energy: -40}" in found.fix


@pytest.mark.parametrize(
    "text",
    [
        PIT % (", advertises: {coin: 60, energy: -40}", ""),
        PIT % (", requires: [{input: energy, above: 40}]", ""),
        PIT % ("", "") + "brain: {actions: {work: {requires: [{input: $after.energy, above: 0}]}}}",
        PIT % ("", "") + "brain: {actions: {nap: {rank: 1, rank_from: 0.3}}}",
        PIT % ("", "") + "ignore: [hidden-cost:items.quarry]",
        (PIT % ("", "")).replace(", fatal: true", ""),
        (PIT % ("", "")).replace("-40", "-2"),  # At an energy of 2 the cot outscores it.
    ],
)
def test_a_cost_that_is_advertised_guarded_or_harmless_is_not_reported(findings, text):
    assert findings(text) == []


@pytest.mark.parametrize(
    ("text", "where"),
    [
        (PIT % (", advertises: {coin: 60, energy: -1}", ""), "items.quarry"),
        ((PIT % (", rates: {energy: -4}", "")).replace(", energy: -40", ""), "items.quarry"),
        (
            (PIT % ("", ", requires: [{input: $hour, below: 20}]")).replace("-40", "-2") + "clock: {}",
            "items.quarry",
        ),
        (
            (PIT % ("", "")).replace("action: work, ", "")
            + "chains: {dig: {action: work, steps: [{use: quarry, gives: {coin: 60, energy: -40}}]}}",
            "chains.dig",
        ),
    ],
)
def test_a_cost_may_hide_in_an_understatement_a_rate_an_hour_or_a_step(findings, text, where):
    assert places(findings(text)) == [("hidden-cost", where)]


@pytest.mark.parametrize(
    "text",
    [
        SHOP % OPEN,
        SHOP % "stock: 1, restocks: 100",
        SHOP % "requires: [{any: [{input: $hour, at_least: 22}, {input: $hour, below: 6}]}]",
        SHOP % "requires: [{input: $day, at_least: 400}]",
        SHOP % "requires: [sunny]" + "brain: {inputs: {sunny: bool}}",
        SHOP % "slots: 1" + "brain: {actions: {eat: {requires: [{input: $time, above: 90000}]}}}",
        SHOP % "slots: 1" + "brain: {actions: {eat: {consider: [{input: $day, range: [50, 60]}]}}}",
        SHOP % "slots: 1" + "brain: {actions: {eat: {requires: [{input: $trip, above: 500}]}}}",
        "needs: {rest: {rate: -1}}\nitems: {bed: {action: sleep, rates: {rest: 2}, takes: 30}}",
        "clock: {}\nneeds: {heat: {rate: -1, effects: [{when: [{input: $hour, above: 8}], rate: 2}]}}",
        "needs: {rest: {rate: -1}}\nitems: {bed: {action: sleep, rates: {rest: 2}, takes: 300}}\n"
        "brain: {actions: {sleep: {requires: [{input: rest, above: 40.001, below: 40.002}]}}}",
        "needs: {heat: {rate: -1, effects: [{rate: 1}]}}",
        "needs: {food: {}, health: {effects: [{when: [{input: food, below: 10}], rate: -0.5}]}}",
    ],
)
def test_hours_stock_rates_and_effects_are_no_fault_in_themselves(findings, text):
    assert findings(text) == []


@pytest.mark.parametrize(
    ("keys", "fix"),
    [
        ("stock: 0", "'stock'"),
        ("requires: [{input: $hour, above: 22}, {input: $hour, below: 6}]", "midnight"),
    ],
)
def test_an_item_that_can_never_be_used_leaves_its_need_unmet(findings, keys, fix):
    unusable, unmet = findings(SHOP % keys)

    assert places([unusable, unmet]) == [("unusable-item", "items.shop"), ("unmet-need", "needs.food")]
    assert fix in unusable.fix and unusable.proved and unmet.follows == unusable


def test_an_effect_too_weak_to_turn_the_fall_does_not_meet_a_need(findings):
    [found] = findings("needs: {heat: {rate: -1, effects: [{when: [{input: $time, above: 8}], rate: 0.25}]}}")

    assert found.code == "unmet-need" and "falls by at least 0.75 a second" in found.message


@pytest.mark.parametrize(
    ("text", "where"),
    [
        (
            SHOP % "slots: 1" + "brain: {actions: {eat: {requires: [{input: $takes, above: 5}]}}}",
            "actions.eat",
        ),
        (
            SHOP % "slots: 1" + "brain: {actions: {eat: {requires: [{input: $hour, above: 24}]}}}",
            "actions.eat",
        ),
        (
            "needs: {a: {}, b: {urgency: {curve: constant, value: 1}}}\n"
            "items: {x: {action: use, advertises: {a: 10, b: -20}, takes: 1}}",
            "actions.use",
        ),
    ],
)
def test_a_duration_an_hour_or_a_cost_can_keep_an_offer_from_ever_winning(findings, text, where):
    found = findings(text)[0]

    assert (found.code, found.where, found.proved) == ("never-wins", where, True)


def test_a_run_lasts_long_enough_for_a_death_by_an_effect(load_text):
    text = """
    step: 5
    needs:
      food: {rate: -0.1}
      health: {fatal: true, effects: [{when: [{input: food, below: 10}], rate: -0.5}]}
    """

    [dies] = check(load_text(text), ignore="unmet-need")

    assert dies.details["died_at"] == pytest.approx(900 + 200, abs=5)
    assert "while food below 10" in dies.fix


def test_a_run_lasts_two_days(load_text):
    assert (
        plan_runs(load_text("clock: {day: 5000}\nneeds: {a: {rate: -9, fatal: true}}"), None, 0).seconds
        == 10_000
    )


def test_an_examples_hour_and_needs_decide_what_is_open_and_what_comes_after(findings):
    text = (
        SHOP % OPEN
        + """
brain: {actions: {eat: {requires: [{input: $after.food, below: 90}]}}}
goals:
  examples:
    - {when: {food: 20, $hour: 12}, choose: eat}
    - {when: {food: 20, $hour: 3}, avoid: eat}
    - {when: {food: 20}, avoid: eat}
    - {when: {food: 45, $hour: 12}, avoid: eat}
    - {when: {food: 20, $hour: 17}, choose: eat}
"""
    )

    assert places(findings(text)) == [("failed-example", "goals.examples[4]")]
