"""Advertisements, wear, slots, personalities, and a world that changes."""

import pytest
from worlds import watched

import volition
from volition import (
    Action,
    Activity,
    Agent,
    Brain,
    Consider,
    DefinitionError,
    Item,
    Market,
    Need,
    Needs,
    Param,
    Scenario,
    UsageError,
    World,
    curves,
)

NEEDS = {
    "food": Need(start=20),
    "fun": Need(range=(0, 10), start=5, urgency=Consider(curve=curves.Power(2), invert=True)),
}


def scores(agent=None, **keys):
    world = World(Scenario(**{"needs": NEEDS, "agents": {"a": agent or Agent(at=(0, 0))}, **keys}))
    return {each.label: each.score for each in world.explain("a").candidates}


class TestAdvertisements:
    def test_an_item_scores_nearness_times_the_sum_of_urgent_gains_and_hides_its_costs(self):
        items = {
            "cake": Item(action="eat", gives={"food": 50, "fun": 4}, at=(3, 4)),
            "kale": Item(action="eat", gives={"food": 150, "fun": -9}),
            "scam": Item(action="play", gives={"fun": 0}, advertises={"fun": 10}, at=(0, 10)),
        }

        assert scores(items=items, distance_penalty=0.1) == pytest.approx(
            {"eat [cake]": (0.8 * 0.5 + 0.25 * 0.4) / 1.5, "eat [kale]": 0.8 * 1.5, "play [scam]": 0.25 / 2}
        )

    def test_it_multiplies_into_a_written_action_and_mixes_with_the_rest(self):
        inputs = Scenario(needs=NEEDS).brain.inputs
        eat = Action(Consider("fun"), Consider("$nearness"), combine="mean", weight=2)
        brain = Brain(inputs=inputs, actions={"sing": Action(weight=0.3), "eat": eat})
        items = {"pie": Item(action="eat", gives={"food": 50}, at=(1, 0))}

        found = scores(items=items, brain=brain, activities={"sing": Activity()}, distance_penalty=1)

        assert found == pytest.approx({"sing": 0.3, "eat [pie]": 2 * 0.5 * (0.5 * 0.8 * 0.5)})

    def test_params_scale_urgency_liking_and_rate(self):
        needs = {"food": Need(start=20, rate=-2, rate_scale="greed", urgency_scale="greed")}
        keys = {"needs": needs, "brain": Brain(params={"greed": 1, "taste": 1})}
        keys["items"] = {"pie": Item(action="eat", gives={"food": 100}, liking="taste", takes=9)}
        glutton = Agent(params={"greed": 2, "taste": 3})
        world = World(Scenario(**keys, agents={"a": glutton}))
        world.run(2)
        world.mind("a").params["greed"] = 0.5
        world.run(2)

        assert scores(glutton, **keys) == pytest.approx({"eat [pie]": 0.8 * 2 * 3})
        assert world.needs("a")["food"] == 20 - 8 - 2

    def test_only_items_in_sight_advertise(self):
        assert list(scores(items={"pie": Item(action="eat", at=[(3, 4), (4, 4)])}, sight=5)) == [
            "eat [pie#1]"
        ]

    def test_a_cooldown_applies_to_all_of_an_actions_items(self):
        items = {name: Item(action="eat", gives={"food": 1}) for name in "pq"}
        world, events = watched(
            Scenario(needs=NEEDS, items=items, brain=Brain(actions={"eat": Action(cooldown=4)}))
        )
        world.run(11)

        assert [event.time for event in events if event.kind == "started"] == [0, 5, 10]

    def test_a_world_with_no_items_idles_until_one_is_added_and_the_brain_stays_as_written(self):
        world = World(Scenario(needs=NEEDS))
        world.run(5)
        brain = world.scenario.brain
        world.add_item("pie", Item(action="eat", gives={"food": 80, "fun": -2}, takes=2))
        world.run(3)

        agent = world.summary()["agents"]["agent"]
        assert (agent["actions"], agent["items"]) == ({"idle": 2, "eat": 1}, {"pie": 1})
        assert agent["needs"] == {"food": 100, "fun": 3} and world.scenario.brain == brain


class TestMarket:
    PIE = Item(
        action="eat",
        gives={"food": 50, "fun": 25, "cash": -5},
        wear=(20, 20),
        recovers=10,
        at=[(0, 0), (1, 1)],
    )
    SCENARIO = Scenario(needs={name: Need(start=0) for name in ("food", "fun", "cash")}, items={"pie": PIE})

    def use(self, market, now):
        assert market.reserve("pie#1", "kim", now)
        return tuple(market.finish("kim", now).values())

    def test_wear_lowers_each_gain_until_it_is_spent_and_then_it_is_full_again(self):
        market = Market(self.SCENARIO)

        assert [self.use(market, now) for now in range(4)] == [
            (50, 25, -5),
            (30, 5, -5),
            (10, 25, -5),
            (50, 5, -5),
        ]
        first, second = market.context(Needs(self.SCENARIO), 3)["$offers.eat"]
        assert (first["$gain.food"], first["$gain.cash"], second["$gain.food"]) == (30, 0, 50)

    def test_an_item_left_unused_recovers(self):
        market = Market(self.SCENARIO)

        assert [self.use(market, now)[0] for now in (0, 9.9, 19.9)] == [50, 30, 50]

    def test_wear_is_drawn_from_its_whole_range(self):
        scenario = self.SCENARIO.replace(
            items={"pie": Item(gives={"food": 99}, wear=(10, 30), at=[(0, 0)] * 2)}
        )
        markets = [Market(scenario, seed=seed) for seed in range(200)]
        drawn = [self.use(market, 0)[0] - self.use(market, 0)[0] for market in markets]

        assert 10 <= min(drawn) < 11 and 29 < max(drawn) <= 30

    def test_a_slot_is_held_once_and_freed_once(self):
        market = Market(self.SCENARIO)

        assert [market.reserve("pie#1", user, 0) for user in ("kim", "kim", "lee")] == [True, True, False]
        assert market.reserve("pie#2", "kim", 0) and market.reserve("pie#1", "lee", 0)
        market.release("kim", 0)
        market.release("kim", 0)
        assert market.finish("kim", 0) == {} and [each.users for each in market.items.values()] == [
            ["lee"],
            [],
        ]

    def test_a_game_supplies_its_own_distances(self):
        scenario = self.SCENARIO.replace(distance_penalty=1)
        context = Market(scenario).context(
            Needs(scenario), 0, distance=lambda item: None if item.id == "pie#1" else 2
        )

        assert scenario.full_brain.mind().decide(context)[:3:2] == ("eat", pytest.approx(0.75 / 3))

    def test_needs_run_on_a_games_own_clock(self):
        needs = {"a": Need(rate="pace", critical=90), "b": Need(rate=-1, fatal=True)}
        levels = Needs(Scenario(needs=needs, brain=Brain(params={"pace": Param(-1)})), start={"b": 3})
        levels.advance(2.5, params={"pace": -4}, rates={"b": 2})
        levels.give({"b": -99})

        assert (dict(levels), levels.critical, levels.cause_of_death, levels.happiness) == (
            {"a": 90, "b": 0},
            ["a"],
            "b",
            45,
        )
        with pytest.raises(UsageError, match="no need named 'c'"):
            levels.give({"a": 5, "c": 1})
        assert levels["a"] == 90


def kitchen(slots=1, **keys):
    pie = Item(action="eat", gives={"food": 80}, takes=4, slots=slots, at=(5, 0))
    agents = {name: Agent(at=(0, 0), speed=1) for name in "abc"}
    return watched(
        Scenario(**{"needs": {"food": Need(start=20)}, "items": {"pie": pie}, "agents": agents, **keys})
    )


def endings(events, agent="a"):
    return [
        (e.time, e.reason or e.kind)
        for e in events
        if e.agent == agent and e.kind in ("finished", "interrupted")
    ]


def test_choosing_reserves_a_slot_in_the_same_step_and_a_full_item_is_left_out():
    world, _ = kitchen(slots=2)
    world.step()

    assert [agent.phase for agent in world.snapshot().agents.values()] == ["walking", "walking", "idle"]
    assert "it is taken" in world.explain("c").candidates[0].why


@pytest.mark.parametrize(
    ("change", "reason", "next_user"),
    [
        (lambda world: world.remove_item("pie"), "removed", None),
        (lambda world: world.move_item("pie", (0, 5)), "moved", "a"),
        (lambda world: world.move_agent("a", (9, 9)), "moved", "a"),
        (lambda world: world.remove_agent("a"), "removed", "b"),
        (lambda world: world.order("a", go=(0, 0)), "order", "b"),
    ],
)
@pytest.mark.parametrize("when", [2, 6], ids=["walking", "acting"])
def test_a_change_interrupts_at_once_with_nothing_gained_and_frees_the_slot(change, reason, next_user, when):
    world, events = kitchen()
    needs = world.needs("a")
    world.run(when)
    change(world)

    assert endings(events) == [(when, reason)] and needs["food"] == 20
    world.step()
    assert [user for item in world.snapshot().items.values() for user in item.users] == (
        [next_user] if next_user else []
    )


def test_an_item_off_the_map_gets_a_warning(caplog):
    kitchen(map=volition.Map(size=(3, 3)))

    assert caplog.messages == ["the item 'pie' is off the map, at [5, 0]."]


def test_death_frees_the_slot():
    world, events = kitchen(needs={"food": Need(start=20), "air": Need(fatal=True)})
    world.run(2)
    world.needs("a")["air"] = 0
    world.run(2)

    assert endings(events) == [(3, "died")] and world.snapshot().items["pie"].users == ("b",)


def test_a_listener_may_change_the_world():
    world, _ = kitchen()
    world.subscribe(lambda event: event.kind == "used" and world.remove_item(event.item))
    world.run(30)

    assert [agent["items"] for agent in world.summary()["agents"].values()] == [{"pie": 1}, {}, {}]


def test_a_need_interrupts_once_as_it_turns_critical_unless_the_action_helps():
    needs = {"food": Need(start=20, rate=-1, critical=18), "air": Need(rate=-1, critical=95)}
    world, events = kitchen(needs=needs)
    world.run(9)

    assert endings(events) == [(8, "finished")]  # Hunger is critical too, and the pie helps that.
    world, events = kitchen(needs=needs | {"food": Need(start=20)})
    world.run(9)
    assert endings(events) == [(5, "critical"), (9, "finished")]
    assert [event.need for event in events if event.reason] == ["air"]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda world: world.remove_item("pi"), UsageError, "Did you mean 'pie'"),
        (lambda world: world.add_item("tart", at=(1, 1)), UsageError, "pass an Item"),
        (lambda world: world.add_item("pie"), UsageError, "at="),
        (lambda world: world.add_item("pie", Item()), UsageError, "already another kind"),
        (
            lambda world: world.add_item("tart", Item(gives={"fod": 1})),
            DefinitionError,
            "Did you mean 'food'",
        ),
        (lambda world: world.move_item("pie", (1, float("nan"))), UsageError, "finite"),
        (lambda world: world.add_agent("a", Agent(at=(0, 0))), DefinitionError, "already an agent"),
        (lambda world: world.add_agent("d", Agent(at=(3.5, 3.5))), DefinitionError, "inside the wall"),
        (lambda world: world.move_agent("a", (50, 0)), UsageError, "off the map"),
        (lambda world: world.order("a", use="pi"), UsageError, "Did you mean 'pie'"),
        (lambda world: world.order("a", go=(-1, 0)), UsageError, "off the map"),
        (lambda world: world.order("a"), UsageError, "either"),
        (lambda world: world.add_item("pie", (3, 3)), UsageError, "write at="),
        (lambda world: world.set_free_will("a", "off"), UsageError, "False"),
        (lambda world: world.subscribe(3), UsageError, "a function"),
        (lambda world: Market("house"), UsageError, "takes a Scenario"),
        (lambda world: world.step(0.5), UsageError, "use run"),
    ],
)
def test_a_wrong_change_is_refused_and_changes_nothing(call, error, message):
    world, _ = kitchen(map=volition.Map(size=(9, 9), walls=[(3, 3, 1, 1)]))
    world.run(2)
    before = world.snapshot()

    with pytest.raises(error, match=message):
        call(world)
    assert world.snapshot() == before
