"""Items' rates, needs' effects, advertised costs, looking ahead, and critical needs."""

import pytest
from worlds import endings, scenario_from, watched

from volition import Market, Needs, UsageError, World

BED = """
needs: {energy: {start: 20, rate: -1}, fun: {start: 50, rate: -1}}
items:
  bed: {action: sleep, rates: {energy: 2, fun: 0}, takes: 30}
"""

FAMINE = """
needs:
  food: {start: 13, rate: -1}
  health: {rate: 0.25, start: 50, effects: [{when: [{input: food, below: 10}], rate: -2}]}
"""


def levels(world, agent="agent"):
    return dict(world.needs(agent))


def scores(world):
    return {each.label: each.score for each in world.explain("agent").candidates}


class TestRates:
    def test_they_are_advertised_as_rate_times_takes(self):
        assert scores(World(scenario_from(BED))) == {"sleep [bed]": pytest.approx(0.8 * 0.6)}

    def test_an_interrupted_use_keeps_what_it_gained(self):
        world = World(scenario_from(BED))
        world.run(10)
        world.order("agent", go=(50, 0))
        world.step()

        assert levels(world) == {"energy": 39, "fun": 49}

    def test_the_walk_has_the_needs_own_rates(self):
        world = World(scenario_from(BED.replace("takes: 30", "takes: 30, at: [8, 0]")))
        world.run(7)

        assert levels(world) == {"energy": 20 - 5 + 2 * 2, "fun": 45}

    @pytest.mark.parametrize(
        ("keys", "end"),
        [
            ("rates: {energy: 8}", 10),
            ("rates: {energy: 8, fun: 2}", 25),
            ("rates: {energy: 8}, gives: {fun: -5}", 10),
            ("rates: {energy: 8}, gives: {fun: 5}", 30),
            ("rates: {fun: 0}, gives: {energy: 5}", 30),
        ],
    )
    def test_a_use_ends_early_when_all_that_it_restores_is_full(self, keys, end):
        world, events = watched(scenario_from(BED.replace("rates: {energy: 2, fun: 0}", keys)))
        world.run(30)

        assert endings(events)[0] == (end, "finished")


class TestEffects:
    def test_one_adds_to_the_rate_while_it_holds(self):
        world = World(scenario_from(FAMINE))
        world.run(4)  # Food is 9 now.
        assert (levels(world)["health"], world.snapshot().agents["agent"].needs["health"].rate) == (51, -1.75)
        world.run(4)
        world.needs("agent")["food"] = 100
        world.run(4)

        assert levels(world)["health"] == 51 - 7 + 1

    def test_several_add_up_and_add_to_the_rates_of_a_use(self):
        world = World(
            scenario_from("""
clock: {day: 24}
needs:
  heat:
    start: 50
    rate: -9
    effects: [{when: [{input: $hour, below: 2}], rate: chill}, {rate: 0.5}]
items: {fire: {action: warm, rates: {heat: 3}, takes: 20}}
agents: {agent: {params: {chill: -2}}}
brain: {params: {chill: -1}}
""")
        )
        world.run(4)

        assert levels(world) == {"heat": 50 + 4 * 3.5 - 2 * 2}

    def test_a_new_scenario_takes_them_away_at_once(self):
        world = World(scenario_from(FAMINE))
        world.run(8)
        world.scenario = scenario_from("needs: {health: {}}")
        world.run(5)

        assert levels(world) == {"health": 44}

    def test_they_apply_in_a_games_own_loop(self):
        needs = Needs(scenario_from(FAMINE))
        for _ in range(2):
            needs.advance(4)
        timed = Needs(scenario_from(FAMINE.replace("input: food", "input: $time")))
        timed.advance(4, now=3)

        assert (needs["health"], timed["health"]) == (44, 43)
        with pytest.raises(UsageError, match="now="):
            timed.advance(1)

    @pytest.mark.parametrize(
        ("old", "new", "where", "words"),
        [
            ("input: food", "input: fod", ".when[0]", "no need or input named 'fod'. Did you mean 'food'?"),
            ("input: food", "input: $hour", ".when[0]", "needs a clock"),
            ("rate: -2", "rate: fast", ".rate", "no param named 'fast'"),
            (", rate: -2", "", "", "'rate' is missing"),
        ],
    )
    def test_a_fault_is_told_once_with_its_line(self, faults_of, old, new, where, words):
        ((line, path, message),) = faults_of(FAMINE.replace(old, new))

        assert (line, path) == (4, f"needs.health.effects[0]{where}") and words in message


@pytest.mark.usefixtures("each_backend")
class TestCosts:
    def mine(self, keys):
        return World(
            scenario_from(f"""
needs: {{gold: {{start: 20}}, vigour: {{start: 25, fatal: true}}}}
items:
  mine: {{action: dig, gives: {{gold: 50, vigour: -30}}, takes: 5, {keys}}}
  bench: {{action: rest, gives: {{vigour: 40}}, takes: 5}}
""")
        )

    @pytest.mark.parametrize(
        ("keys", "score"),
        [
            ("", 0.8 * 0.5),
            ("advertises: {gold: 50, vigour: -30}", 0.8 * 0.5 - 0.75 * 0.3),
            ("advertises: {gold: 500, vigour: -200}", 0.8 * 5 - 0.75 * 2),
            ("advertises: {gold: 50, vigour: -90}", 0),
            ("advertises: {vigour: -30}", 0),
        ],
    )
    def test_only_an_advertised_one_subtracts_and_never_below_0(self, keys, score):
        assert scores(self.mine(keys))["dig [mine]"] == pytest.approx(score)

    def test_a_worker_rests_before_a_job_that_would_kill_it(self):
        warned, unwarned = self.mine("advertises: {gold: 50, vigour: -30}"), self.mine("")
        for world in (warned, unwarned):
            world.run(100)

        assert (warned.over, unwarned.over) == (False, True)


class TestLookingAhead:
    TRIPS = """
pause: 2
needs: {food: {start: 60, rate: -1, fatal: true}, fun: {start: 0}}
items:
  fair: {action: play, gives: {fun: 90}, takes: 10, at: [81, 0]}
  yard: {action: play, gives: {fun: 30, food: 5}, takes: 4, at: [7, 0]}
  spa: {action: play, rates: {fun: 20}, advertises: {fun: 1}, takes: 30}
chains:
  tour: {action: play, advertises: {fun: 1}, steps: [{use: spa, takes: 1, gives: {food: -3}}, spa]}
socials: {chat: {gives: {fun: 1}, takes: 3}}
agents: {agent: {speed: 2}, other: {at: [0, 9]}}
brain:
  actions:
    play: {requires: [{input: $after.food, above: 10}, {input: $takes, below: 99}, {input: $trip, below: 99}]}
    chat: {requires: [$after.food]}
"""

    def test_each_offer_has_its_trip_its_duration_and_the_level_at_its_end(self):
        context = World(scenario_from(self.TRIPS)).context("agent")
        offers = context["$offers.play"] + context["$offers.chat"]

        assert {each["id"]: (each["$trip"], each["$takes"], each["$after.food"]) for each in offers} == {
            "fair": (40, 10, 60 - 52),
            "yard": (3, 4, 60 - 9 + 5),
            "spa": (0, 30, 60 - 2 - 5),  # Fun is full after 5 s.
            "tour": (0, 31, 60 - 33 - 3),
            "other": (4, 3, 60 - 9),
        }

    def test_an_agent_refuses_a_journey_that_it_cannot_afford_and_ends_as_foreseen(self):
        world, events = watched(scenario_from(self.TRIPS))
        world.run(9)

        assert (events[0].item, levels(world)["food"]) == ("yard", 56)

    def test_a_meal_that_comes_too_late_is_no_help(self):
        world = World(scenario_from(self.TRIPS.replace("{fun: 90}", "{food: 90}")))
        world.needs("agent")["food"] = 40

        assert world.context("agent")["$offers.play"][0]["$after.food"] == 0

    def test_a_market_goes_by_the_games_distances(self):
        scenario = scenario_from(self.TRIPS)
        metres = {"fair": None, "yard": 10, "spa": 0}
        context = Market(scenario).context(Needs(scenario), 0, distance=lambda item: metres[item.id], speed=4)

        assert [(each["$trip"], each["$after.food"]) for each in context["$offers.play"]] == [
            (float("inf"), 0),
            (2.5, 60 - 6.5 + 5),
            (0, 55),
        ]


class TestCriticalNeeds:
    INN = """
needs: {water: {rate: -1, fatal: true, critical: 20}, rest: {start: 30}}
items:
  tap: {action: drink, gives: {water: 80}, takes: 12}
  bunk: {action: sleep, gives: {rest: 90}, takes: 200}
agents: {early: {start: {water: 15, rest: 100}}, agent: {start: {water: 28}}}
brain:
  threshold: 0.2
  actions: {drink: {rank: 1, rank_from: 0.62}}
"""

    def story(self, text, seconds=30):
        world, events = watched(scenario_from(text))
        world.run(seconds)
        return endings(events)

    @pytest.mark.parametrize("select", ["best", "weighted", "random"])
    def test_a_sleeper_gets_up_as_soon_as_something_can_help(self, select):
        assert self.story(f"{self.INN}  select: {select}") == [
            (8, "critical"),
            (12, "critical"),
            (24, "finished"),
        ]

    def test_it_sleeps_on_while_nothing_can(self):
        assert self.story(self.INN.replace("takes: 12", "takes: 12, stock: 1")) == [
            (8, "critical"),
            (28, "died"),
        ]

    def test_it_sleeps_on_while_its_brain_ranks_sleep_higher(self):
        text = self.INN.replace("{drink:", "{sleep: {rank: 2}, drink:")

        assert self.story(text) == [(8, "critical"), (28, "died")]

    def test_sleep_for_one_critical_need_gives_way_to_a_fatal_one(self):
        text = self.INN.replace("{start: 30}", "{start: 30, critical: 40}").replace("rank: 1,", "rank: 0,")

        assert self.story(text) == [(12, "critical"), (24, "finished")]

    def test_an_order_is_left_alone(self):
        world, events = watched(scenario_from(self.INN))
        world.order("agent", use="bunk")
        world.run(30)

        assert endings(events) == [(28, "died")]
