"""The clock, and items that close or run out."""

import json
import pickle
from pathlib import Path

import pytest
from support import FIXTURES
from worlds import endings, scenario_from, watched

import volition
from volition import Clock, FileError, Item, Market, Needs, UsageError, World

SHOP = """
clock: {day: 24, starts: 6}
needs: {food: {start: 0, range: [0, 1000]}}
items:
  shop: {action: eat, gives: {food: 1}, takes: 2, requires: [{input: $hour, at_least: 9, below: 17}]}
"""

STALL = """
needs: {food: {start: 0}}
items:
  stall: {action: eat, gives: {food: 1}, takes: 2, slots: 3, stock: 2, restocks: 10}
agents: {a: {}, b: {}, c: {}}
"""


def starts(events):
    return [event.time for event in events if event.kind == "started"]


def stock(world, id="stall"):
    return world.snapshot().items[id].stock


class TestClock:
    @pytest.mark.parametrize(
        ("time", "hour", "day"), [(0, 8, 1), (90, 9.5, 1), (959, 23 + 59 / 60, 1), (960, 0, 2), (2880, 8, 3)]
    )
    def test_the_day_changes_at_midnight(self, time, hour, day):
        clock = Clock(day=1440, starts=8)

        assert (clock.hour_at(time), clock.day_at(time)) == (pytest.approx(hour), day)

    def test_a_snapshot_tells_the_time_if_there_is_a_clock(self):
        timed, plain = World(scenario_from(SHOP)), World(scenario_from(STALL))
        timed.run(20)

        assert [(each.snapshot().hour, each.snapshot().day) for each in (timed, plain)] == [
            (2, 2),
            (None, None),
        ]

    @pytest.mark.parametrize(
        ("clock", "test", "first"),
        [
            ("", "$time, at_least: 7", 7),
            ("clock: {day: 48}", "$hour, at_least: 7", 14),
            ("clock: {day: 24, starts: 20}", "$day, is: 2", 4),
            ("clock: {day: 24}", "left, below: 21", 4),
        ],
    )
    def test_a_brain_reads_it_though_nothing_advertises(self, clock, test, first):
        world, events = watched(
            scenario_from(f"""
{clock}
needs: {{food: {{}}}}
activities: {{ring: {{takes: 99}}}}
brain:
  inputs: {{left: {{formula: 24 - $time}}}}
  actions: {{ring: {{requires: [{{input: {test}}}]}}}}
""")
        )
        world.run(20)

        assert starts(events) == [first]


class TestRequires:
    def test_a_shop_is_used_only_in_its_hours_and_a_use_under_way_goes_on(self):
        world, events = watched(scenario_from(SHOP.replace("takes: 2", "takes: 3")))
        world.run(28)

        assert starts(events) == [3, 6, 9, 27]
        assert endings(events)[2] == (12, "finished")

    def test_a_trace_says_that_it_is_closed(self):
        assert "it is closed" in str(World(scenario_from(SHOP)).explain("agent"))

    def test_one_who_arrives_too_late_gets_nothing(self):
        world, events = watched(scenario_from(SHOP.replace("takes: 2", "at: [15, 0]")))
        world.run(20)

        assert endings(events) == [(13, "closed")] and world.needs("agent")["food"] == 0

    def test_an_order_waits_for_it_to_open(self):
        world, events = watched(scenario_from(SHOP))
        world.order("agent", use="shop")
        world.run(5)

        assert (starts(events), endings(events)) == ([0], [(5, "finished")])

    def test_it_is_judged_for_each_agent_by_needs_params_and_the_games_inputs(self):
        world = World(
            scenario_from("""
needs: {fun: {start: 0}, coin: {}}
items:
  ride:
    {action: play, gives: {fun: 50}, slots: 9, takes: 9,
     requires: [{input: coin, at_least: price}, {input: sky, is: clear}]}
agents: {rich: {}, poor: {start: {coin: 4}}, member: {start: {coin: 4}, params: {price: 2}}}
brain: {params: {price: 5}, inputs: {sky: {one_of: [rain, clear], from: weather.sky}}}
""")
        )
        for inputs in ({}, {"weather": {"sky": "rain"}}, {"weather": {"sky": "clear"}}):
            assert world.snapshot().items["ride"].users == ()
            world.inputs.update(inputs)
            world.step()

        assert world.snapshot().items["ride"].users == ("rich", "member")


class TestStock:
    def test_a_reservation_counts_against_it_and_a_finished_use_lowers_it(self):
        world = World(scenario_from(STALL))
        world.step()
        assert (world.snapshot().items["stall"].users, stock(world)) == (("a", "b"), 2)
        assert "it is out of stock" in str(world.explain("c"))
        world.step()

        assert stock(world) == 0

    def test_it_comes_back_one_at_a_time_and_never_above_where_it_began(self):
        world, seen = World(scenario_from(STALL)), {}
        world.run(2)
        for name in "abc":
            world.set_free_will(name, False)
        for _ in range(40):
            seen.setdefault(stock(world), world.time)
            world.step()

        assert seen == {0: 2, 1: 12, 2: 22}

    def test_an_idle_agent_notices_a_restock(self):
        world, events = watched(scenario_from(STALL))
        world.run(30)

        assert starts(events) == [0, 0, 12, 22]

    @pytest.mark.parametrize(("keys", "left"), [("gives: {food: 1}", 2), ("rates: {food: 1}", 1)])
    def test_an_interrupted_use_costs_one_only_if_it_gained_something(self, keys, left):
        world = World(scenario_from(STALL.replace("gives: {food: 1}", keys)))
        world.step()
        world.remove_agent("a")

        assert stock(world) == left

    def test_a_chain_uses_up_its_stations_and_is_not_begun_without_enough(self):
        world, events = watched(
            scenario_from("""
needs: {food: {start: 0}}
items: {stall: {stock: 3}, stove: {}}
chains: {meal: {action: eat, gives: {food: 1}, steps: [stall, stove, stall]}}
""")
        )
        world.run(20)

        assert (endings(events), starts(events), stock(world)) == ([(3, "finished")], [0], 1)

    @pytest.mark.parametrize(("new", "left", "users"), [(5, 5, ("a", "b")), (1, 1, ("a",)), (0, 0, ())])
    def test_a_new_scenario_turns_away_those_for_whom_none_is_left(self, new, left, users):
        world = World(scenario_from(STALL))
        world.step()
        world.scenario = scenario_from(STALL.replace("stock: 2", f"stock: {new}"))

        assert (stock(world), world.snapshot().items["stall"].users) == (left, users)

    def test_a_new_scenario_does_not_refill_it(self):
        world = World(scenario_from(STALL))
        world.run(2)
        world.scenario = scenario_from(STALL.replace("stock: 2, restocks: 10", "stock: 3, restocks: 4"))
        for name in "abc":
            world.set_free_will(name, False)
        assert stock(world) == 1
        world.run(4)

        assert stock(world) == 2


class TestOwnLoop:
    def test_a_market_keeps_hours(self):
        scenario = scenario_from(SHOP)
        market, needs, mind = Market(scenario), Needs(scenario), scenario.full_brain.mind()

        assert [mind.decide(market.context(needs, now), now).action for now in (2, 3, 11)] == [
            None,
            "eat",
            None,
        ]

    def test_a_market_keeps_stock_through_long_gaps_and_a_step_back(self):
        scenario = scenario_from(STALL)
        market, needs = Market(scenario), Needs(scenario)

        def stock_at(now):
            market.context(needs, now)
            return market.items["stall"].stock

        assert [market.reserve("stall", name, 500) for name in "abc"] == [True, True, False]
        market.finish("a", 500)
        market.release("b", 500, used=True)

        assert [stock_at(now) for now in (509, 100, 109, 110, 1e9)] == [0, 0, 0, 1, 2]

    @pytest.mark.parametrize("keys", [{"speed": 0}, {"speed": "fast"}, {"inputs": [1]}])
    def test_bad_arguments_are_refused(self, keys):
        scenario = scenario_from(SHOP)
        with pytest.raises(UsageError, match=next(iter(keys))):
            Market(scenario).context(Needs(scenario), 0, **keys)


class TestSaving:
    @pytest.fixture(autouse=True)
    def in_an_empty_folder(self, tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)

    def test_a_saved_world_of_format_version_3_opens_whole_and_goes_on(self):
        stored = json.loads((FIXTURES / "world-v3.json").read_text())
        world = volition.load_world(FIXTURES / "world-v3.json")
        volition.save(world, "again.json")
        assert stored["volition"] == 3 and json.loads(Path("again.json").read_text()) == stored
        assert (world.time, stock(world), world.summary()["agents"]["a"]["declined"]) == (5, 0, {"chat": 1})
        for name in "abc":
            world.set_free_will(name, False)
        world.run(7)

        assert stock(world) == 1

    @pytest.mark.parametrize("damage", [-1, 3, None])
    def test_an_impossible_stock_is_refused(self, damage):
        stored = json.loads((FIXTURES / "world-v3.json").read_text())
        stored["state"]["items"][0]["stock"] = damage
        Path("bad.json").write_text(json.dumps(stored))

        with pytest.raises(FileError, match="the stock of 'stall'"):
            volition.load_world("bad.json")

    def test_a_running_world_can_be_pickled(self):
        world = World(scenario_from(SHOP))
        world.run(4)
        copy = pickle.loads(pickle.dumps(world))
        for each in (world, copy):
            each.run(30)

        assert copy.snapshot() == world.snapshot()

    def test_a_reloaded_file_changes_the_hours_of_a_running_world(self):
        Path("shop.yaml").write_text(SHOP)
        reloader = volition.Reloader("shop.yaml", interval=0)
        world, events = watched(reloader.current)
        reloader.attach(world)
        world.run(1)
        Path("shop.yaml").write_text(SHOP.replace("starts: 6", "starts: 10"))
        assert sum(reloader.poll() for _ in range(5)) == 1
        world.run(1)

        assert (starts(events), world.snapshot().hour) == ([1], 12)

    def test_editing_keeps_the_comments(self):
        Path("shop.yaml").write_text(SHOP.replace("starts: 6}", "starts: 6}  # dawn"))
        scenario = volition.load("shop.yaml")
        stall = Item(action="eat", rates={"food": 1}, takes=3, stock=2, restocks=5, requires=["food"])
        edited = scenario.replace(clock=Clock(day=48, starts=6), items={**scenario.items, "stall": stall})
        volition.save(edited, "shop.yaml", like="shop.yaml")

        assert volition.load("shop.yaml") == edited
        assert "clock: {day: 48, starts: 6}  # dawn" in Path("shop.yaml").read_text()


@pytest.mark.parametrize(
    ("text", "where", "words"),
    [
        ("items: {x: {stock: -1, restocks: 5}}", "items.x.stock", "cannot be -1. Write 0"),
        ("items: {x: {stock: lots, restocks: 5}}", "items.x.stock", "lots"),
        ("items: {x: {restocks: 5}}", "items.x.restocks", "'stock: 5'"),
        ("items: {x: {stock: 1, restocks: 0}}", "items.x.restocks", "above 0"),
        ("items: {x: {rates: {food: 1}}}", "items.x.rates", "'takes: 60'"),
        ("items: {x: {rates: {food: 1}, takes: -1}}", "items.x.takes", "at least 0"),
        ("items: {x: {rates: {fod: 1}, takes: 1}}", "items.x.rates.fod", "Did you mean 'food'?"),
        ("items: {x: {requires: [$hour]}, y: {requires: [$day]}}", "items.x.requires[0]", "Add 'clock: {"),
        ("items: {x: {requires: [$huor]}}", "items.x.requires[0]", "Did you mean '$hour'?"),
        ("items: {x: {requires: [$trip]}}", "items.x.requires[0]", "'requires' of an action"),
        ("items: {x: {requires: [$since]}}", "items.x.requires[0]", "'requires' of an action"),
        ("clock: {day: 0}\nitems: {x: {requires: [$hour]}}", "clock.day", "at least"),
        ("clock: {starts: 24}", "clock.starts", "below 24"),
        (
            "brain: {actions: {x: {requires: [$hour, $hour]}}}\nactivities: {x: {}}",
            "brain.actions.x.requires[0]",
            "needs a clock",
        ),
        (
            "brain: {actions: {x: {consider: [{input: $time}]}}}\nactivities: {x: {}}",
            "brain.actions.x.consider[0]",
            "its own range",
        ),
    ],
)
def test_a_fault_is_told_once_with_its_line(faults_of, text, where, words):
    ((line, path, message),) = faults_of(f"needs: {{food: {{}}}}\n{text}\n")

    assert (line, path) == (2, where) and words in message
