"""Unmet needs, unreachable items, deaths, and the other codes as they apply to a world."""

import pytest

import volition
from volition.check import check

HUNGER = "needs: {hunger: {rate: -1}}\n"
FRIDGE = "items: {fridge: {action: eat, gives: {hunger: 50}, takes: 5%s}}\n"
EAT = "brain: {actions: {eat: {consider: [{input: hunger, invert: true}]}}}\n"


@pytest.fixture
def findings(load_text):
    return lambda text, **options: check(load_text(text), **options)


def places(findings):
    return [(each.code, each.where) for each in findings]


@pytest.mark.parametrize(
    "rest",
    [
        FRIDGE % "",
        "activities: {eat: {takes: 5, rates: {hunger: 3}}}\n" + EAT,
        "activities: {eat: {takes: 5, gives: {hunger: 30}}}\n" + EAT,
        "items: {stove: {}}\nchains: {cook: {action: eat, steps: [{use: stove, gives: {hunger: 9}}]}}",
        "socials: {feast: {gives: {hunger: 9}}}\nagents: {a: {}, b: {}}",
    ],
)
def test_any_restorer_meets_a_need(findings, rest):
    assert findings(HUNGER + rest) == []


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("", None),
        ("activities: {eat: {takes: 5, rates: {hunger: -0.5}}}\n" + EAT, None),
        ("items: {fridge: {gives: {hunger: 50}}}", None),
        (FRIDGE % ", advertises: {hunger: 0}", "actions.eat"),
        (FRIDGE % "" + "brain: {threshold: 0.5}", "actions.eat"),
        (FRIDGE % ", at: [30, 1]" + "map: {size: [9, 9]}\nagents: {a: {at: [1, 1]}}", "items.fridge"),
        ("socials: {feast: {gives: {hunger: 9}}}", "actions.feast"),
    ],
)
def test_a_need_is_unmet_when_nothing_that_can_be_chosen_restores_it(findings, rest, cause):
    *_, unmet = findings(HUNGER + rest)

    assert (unmet.code, unmet.where, unmet.proved) == ("unmet-need", "needs.hunger", True)
    assert (unmet.follows and unmet.follows.where) == cause


def test_a_need_that_is_only_spent_is_unmet_and_one_that_stays_is_not(findings):
    needs = "needs: {hunger: {rate: -1}, money: {}, age: {}, rest: {rate: 1}}\n"
    shop = "items: {shop: {action: eat, takes: 5, gives: {hunger: 50, money: -5, rest: -5}}}"

    assert places(findings(needs + shop)) == [("unmet-need", "needs.money")]


def test_one_offer_can_be_too_weak_to_be_chosen(findings):
    items = (FRIDGE % "}, crumb: {action: eat, takes: 1, gives: {hunger: 5}") + "brain: {threshold: 0.1}"

    assert places(findings(HUNGER + items)) == [("never-wins", "items.crumb")]


@pytest.mark.parametrize(
    ("item", "walls", "says"),
    [
        ("[8, 2]", "[5, 0, 0.2, 4]", None),
        ("[10.2, 2]", "", None),
        ("[8, 2]", "[5, 0, 0.2, 6]", "walled off"),
        ("[8, 2]", "[5, 0, 0.2, 5.6]", "too narrow"),
        ("[8, 2]", "[7, 1, 2, 2]", "inside the wall"),
        ("[[8, 2], [18, 2]]", "", "[18, 2]: it is off the map"),
        ("[9.9, 2], reach: 0.1", "", "reach of 0.1"),
    ],
)
def test_an_unreachable_item_is_reported_with_what_is_in_the_way(findings, item, walls, says):
    plan = f"map: {{size: [10, 6], walls: [{walls}]}}\nagents: {{a: {{at: [1, 1]}}}}"

    lost = [
        each for each in findings(HUNGER + FRIDGE % f", at: {item}" + plan) if each.where == "items.fridge"
    ]

    assert [(each.code, says in each.message) for each in lost] == [("unreachable-item", True)] * bool(says)


def test_an_item_that_one_agent_can_get_to_is_reachable(findings):
    plan = "map: {size: [10, 6], walls: [[5, 0, 0.2, 5.6]]}\n"
    agents = "agents: {a: {at: [1, 1]}, cat: {at: [1, 1], radius: 0.1}}"

    assert findings(HUNGER + FRIDGE % ", at: [8, 2]" + plan + agents) == []


def test_life_dies_of_stress_while_working():
    (death,) = check(volition.load("life"))

    assert (death.code, death.where, death.proved) == ("dies", "agents.alex", False)
    assert (death.details["need"], death.details["died_at"]) == ("relax", 301)
    assert "chose work" in death.evidence[-1] and "lost: work scores higher" in death.evidence[-1]


def test_a_run_is_long_enough_for_a_slow_need_unless_told_otherwise(findings):
    text = "needs: {hunger: {rate: -0.0625, fatal: true}}\nagents: {a: {}, b: {}}"

    unmet, death = findings(text)

    assert (death.details["died_at"], death.details["agents"], death.follows) == (1600, ["a", "b"], unmet)
    assert places(findings(text, seconds=1599)) == [("unmet-need", "needs.hunger")]


def test_a_death_names_the_cooldown_that_kept_food_away(findings):
    text = (
        "needs: {hunger: {rate: -1, fatal: true}}\n"
        + FRIDGE % ""
        + "brain: {actions: {eat: {cooldown: 500}}}"
    )

    (death,) = findings(text)

    assert "cooling down" in death.evidence[-1] and "'cooldown' of 'eat'" in death.fix


@pytest.mark.parametrize(("takes", "expected"), [(0, [("dithering", "actions.eat")]), (5, [])])
def test_a_duration_damps(findings, takes, expected):
    text = f"""
    needs: {{hunger: {{rate: -1}}, fun: {{rate: -1}}}}
    items:
      fridge: {{action: eat, gives: {{hunger: 1.5}}, takes: {takes}}}
      ball: {{action: play, gives: {{fun: 1.5}}, takes: {takes}}}
    """

    assert places(findings(text)) == expected


def test_a_flat_urgency_is_reported_at_its_need(findings):
    needs = "needs: {hunger: {rate: -1, urgency: {curve: step, at: 40, invert: true}}}\n"

    flat, never, unmet = findings(needs + FRIDGE % "")

    assert (flat.code, flat.where, never.follows, unmet.follows) == (
        "flat-curve",
        "needs.hunger",
        flat,
        never,
    )
    assert "write 0.6 as 'at'" in flat.fix


def test_a_liking_of_0_is_named_as_the_cause(findings):
    never, _ = findings(HUNGER + FRIDGE % ", liking: 0")

    assert never.message == "'eat' can never be chosen: its 'liking' is 0."


def test_a_late_death_has_its_time_and_levels_written_out(findings):
    *_, death = findings("step: 1234567\nneeds: {fat: {range: [0, 2000], rate: -0.001, fatal: true}}")

    assert "at 2469134 s" in death.message and death.evidence[0] == "at 0 s, fat 2000: idled"
