"""The bundled town, over two of its days. `benchmarks/town_days.py` runs it for longer."""

import pytest
from worlds import watched

import volition

HOMES = {
    "Ada": "west",
    "Bruno": "west",
    "Chen": "middle",
    "Dalia": "middle",
    "Emeka": "east",
    "Freya": "east",
}


def hour_of(event):
    return (6 + event.time / 60) % 24


@pytest.fixture(scope="module")
def two_days():
    world, events = watched(volition.load("town"))
    hourly = []
    for _ in range(48):
        world.run(60)
        hourly.append(world.snapshot())
    return hourly, events


def test_everyone_lives_works_and_sleeps_at_home_by_night(two_days):
    hourly, events = two_days

    for name, home in HOMES.items():
        at_three = [each.agents[name] for each in hourly if each.hour == pytest.approx(3)]
        assert [(each.phase, each.item.split("#")[0]) for each in at_three] == [("acting", f"{home}_bed")] * 2
        shifts = [e for e in events if (e.agent, e.kind, e.action) == (name, "finished", "work")]
        assert len(shifts) >= 2 and all(8 < hour_of(each) <= 17.6 for each in shifts)
        assert hourly[-1].agents[name].alive


def test_a_late_night_or_a_late_meal_costs_some_health(two_days):
    hourly, _ = two_days

    lowest = [agent.needs["health"].lowest for agent in hourly[-1].agents.values()]
    assert 50 < min(lowest) < 100


def test_the_shop_keeps_its_hours_sells_out_and_restocks(two_days):
    hourly, events = two_days

    visits = [hour_of(each) for each in events if (each.kind, each.item) == ("started", "shop")]
    assert len(visits) > 4 and all(9 <= hour < 17 for hour in visits)
    stocks = [each.items["shop"].stock for each in hourly]
    assert max(stocks[stocks.index(0) :]) > 0
