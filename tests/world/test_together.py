"""Chains, social actions and orders."""

import pytest
from worlds import plan, watched

from volition import Action, Agent, Brain, Chain, ChainStep, Item, Need, Report, Scenario, Social


def story(events, agent="a", kinds=("started", "used", "finished", "interrupted")):
    return [
        (e.time, e.reason or e.kind, e.item or e.partner or e.action)
        for e in events
        if e.agent == agent and e.kind in kinds
    ]


def dinner(**keys):
    items = {
        name: Item(takes=2, at=(x, 0), reach=0) for name, x in (("fridge", 1), ("stove", 3), ("table", 6))
    }
    chains = {
        "cook": Chain(steps=[ChainStep("fridge", gives={"cash": -10}), ChainStep("stove", takes=5)]),
        "dinner": Chain(action="eat", steps=["cook", "table"], gives={"food": 100}),
    }
    needs, agents = {"food": Need(start=0), "cash": Need()}, {"a": Agent(at=(0, 0), speed=1)}
    return watched(Scenario(**{"needs": needs, "items": items, "chains": chains, "agents": agents, **keys}))


class TestChains:
    def test_its_steps_run_in_order_and_it_gives_at_the_end(self):
        world, events = dinner(pause=1)
        world.run(15)
        assert dict(world.needs("a")) == {"food": 0, "cash": 90}
        world.run(5)

        assert story(events) == [
            *((0, "started", "dinner"), (4, "used", "fridge"), (11, "used", "stove")),
            *((16, "used", "table"), (16, "finished", "dinner")),
        ]
        agent = world.summary()["agents"]["a"]
        assert (agent["needs"]["food"], agent["items"]) == (
            100,
            {"fridge": 1, "stove": 1, "table": 1, "dinner": 1},
        )

    def test_it_is_advertised_as_a_whole_over_its_whole_way(self):
        (candidate,) = dinner(distance_penalty=0.5)[0].explain("a").candidates

        assert (candidate.label, candidate.score) == ("eat [dinner]", 1 / (1 + 0.5 * 6))

    def test_it_is_not_offered_while_a_station_is_lacking(self):
        world, _ = dinner()
        world.remove_item("table")

        assert world.explain("a").choice.action is None

    @pytest.mark.parametrize("when", range(1, 15))
    def test_it_is_safe_to_interrupt_at_any_moment(self, when):
        world, _ = dinner()
        world.run(when)
        world.order("a", go=(0, 0))

        assert not any(item.users for item in world.snapshot().items.values())
        assert dict(world.needs("a")) == {"food": 0, "cash": 90 if when >= 3 else 100}
        world.run(40)
        assert world.needs("a")["food"] == 100

    @pytest.mark.parametrize(
        ("patience", "ending"), [(10, (22, "finished", "dinner")), (2, (8, "patience", "dinner"))]
    )
    def test_an_agent_queues_for_a_later_station_but_not_for_ever(self, patience, ending):
        world, events = dinner(agents={name: Agent(at=(0, 0), speed=1) for name in "ab"}, patience=patience)
        world.run(7)
        waiting = world.snapshot().agents["b"]
        world.run(20)

        assert (waiting.phase, waiting.steps_to_come) == ("waiting", ("stove", "table"))
        assert story(events, "b", ("finished", "interrupted"))[0] == ending


def test_a_step_that_is_over_does_not_shield_a_chain_from_a_critical_need():
    needs = {"food": Need(start=30, rate=-1, critical=20), "fun": Need(start=0)}
    gig = Chain(action="play", steps=[ChainStep("bar", gives={"food": 1}), "stage"], gives={"fun": 70})
    world, events = watched(
        Scenario(needs=needs, items={"bar": Item(), "stage": Item(takes=99)}, chains={"gig": gig})
    )
    world.run(20)

    assert story(events, "agent", ["interrupted"]) == [(11, "critical", "gig")]


def pair(b_company=20, **keys):
    agents = {
        "a": Agent(at=(0, 0), speed=1, start={"company": 10}),
        "b": Agent(at=(5, 0), start={"company": b_company}),
    }
    needs, socials = {"company": Need(), "food": Need()}, {"chat": Social(gives={"company": 70}, takes=3)}
    return watched(
        Scenario(
            **{"needs": needs, "socials": socials, "agents": agents, "brain": Brain(threshold=0.3), **keys}
        )
    )


class TestSocials:
    def test_the_two_meet_and_both_gain(self):
        world, events = pair(pause=1)
        world.run(10)

        assert story(events) == [(0, "started", "b"), (8, "finished", "b")]
        assert story(events, "b") == [(0, "started", "a"), (8, "finished", "a")]
        assert [
            (each.position, each.needs["company"].value) for each in world.snapshot().agents.values()
        ] == [((4, 0), 80), ((5, 0), 90)]

    def test_a_partner_who_would_decline_is_not_invited_until_that_changes(self):
        world, events = pair(b_company=90, patience=5)
        assert world.explain("a").choice.action is None
        world.run(8)
        assert story(events) == story(events, "b") == []
        world.needs("b")["company"] = 20
        world.run(10)

        assert story(events)[1][1] == "finished"

    def test_the_next_best_partner_is_invited_instead(self):
        world, events = pair(b_company=90)
        world.add_agent("c", Agent(start={"company": 20}))
        world.step()

        assert story(events) == [(0, "started", "c")]

    def test_a_busy_partner_is_judged_by_the_needs_that_it_will_have(self):
        world, events = pair(items={"phone": Item(action="call", gives={"company": 80}, takes=4, at=(5, 0))})
        world.set_free_will("a", False)
        world.step()
        world.set_free_will("a", True)
        world.run(2)

        assert story(events, "b") == [(0, "started", "phone")] and story(events) == []

    def test_a_refusal_is_remembered_and_counted_apart(self):
        world, events = self.invited_while_eating()
        world.needs("b")["company"] = 100  # After it was asked.
        world.run(3)
        a = world.summary()["agents"]["a"]
        assert (a["declined"], "chat" in a["actions"]) == ({"chat": 1}, False)
        world.set_free_will("a", False)
        world.needs("b")["company"] = 0
        while not world.context("a")["$offers.chat"][0]["$free"] and world.time < 99:
            world.step()

        assert story(events) == [(1, "started", "b"), (3, "declined", "b")]
        assert world.time == 3 + 6 * 5 + 1

    def test_a_report_counts_a_declined_invitation_apart(self, tmp_path):
        world, _ = self.invited_while_eating()
        report = Report(world)
        world.needs("b")["company"] = 100
        world.run(3)
        report.write_csv(tmp_path)
        report.write_html(tmp_path / "report.html")

        rows = (tmp_path / "actions.csv").read_text().splitlines()
        assert [row.split(",")[:3] for row in rows if "chat" in row] == [['"a"', '"chat (declined)"', "1"]]

    def invited_while_eating(self):
        """At 1 s `a` invites `b`, who can answer at 3 s."""
        pie = Item(action="eat", gives={"food": 100}, takes=3)
        world, events = pair(items={"pie": pie}, patience=5)
        world.needs("a")["company"], world.needs("b")["food"] = 100, 0
        world.step()
        world.needs("a")["company"] = 0
        world.step()
        return world, events

    def test_a_partner_with_something_better_to_do_does_that(self):
        world, events = pair(b_company=50, items={"pie": Item(action="eat", gives={"food": 100})})
        world.needs("b")["food"] = 0
        world.step()

        assert (story(events), story(events, "b")[0]) == ([], (0, "started", "pie"))

    def test_a_busy_partner_is_asked_only_when_it_can_answer_in_time(self):
        world, events = pair(items={"nap": Item(takes=20)}, patience=5)
        world.order("b", use="nap")
        world.run(30)

        assert story(events)[0] == (20, "started", "b") and story(events)[1][1] == "finished"

    def test_a_host_waits_for_a_partner_to_finish(self):
        world, events = pair(items={"pie": Item(action="eat", gives={"food": 100}, takes=8)}, patience=5)
        world.needs("a")["company"], world.needs("b")["food"] = 100, 0
        world.step()
        world.needs("a")["company"] = 0
        world.run(20)

        assert story(events)[:2] == [(3, "started", "b"), (15, "finished", "b")]

    def test_a_host_that_gets_no_answer_gives_up(self):
        world, events = self.invited_while_eating()
        world.set_free_will("b", False)
        world.run(9)

        assert story(events) == [(1, "started", "b"), (7, "patience", "b")]

    @pytest.mark.parametrize("leaver", ["a", "b"])
    @pytest.mark.parametrize("when", [2, 5])
    def test_when_one_leaves_the_other_is_set_free_with_nothing(self, leaver, when):
        world, events = pair()
        world.run(when)
        world.remove_agent(leaver)

        ((name, left),) = world.snapshot().agents.items()
        assert story(events, name)[-1] == (when, "partner", leaver) and left.needs["company"].value <= 20

    def test_the_guests_cooldown_starts_too(self):
        world, _ = pair(brain=Brain(actions={"chat": Action(cooldown=50)}))
        world.run(10)

        assert [world.mind(name).state()["cooldowns"] for name in "ab"] == [{"chat": 57}] * 2


class TestOrders:
    def house(self, **keys):
        floor_plan, at = plan("""
            ........#P
            A..T...U##
        """)
        items = {
            "tv": Item(action="watch", gives={"fun": 1}, takes=3, reach=0, at=[at["U"], at["T"]]),
            "pie": Item(at=at["P"], reach=0.2),
        }
        agents = {"a": Agent(at=at["A"], speed=1), "b": Agent(at=at["T"], speed=1)}
        return watched(Scenario(needs={"fun": Need()}, items=items, map=floor_plan, agents=agents, **keys))

    def test_they_run_in_order_whatever_the_scores(self):
        world, events = self.house()
        orders = [world.order("a", use="tv"), world.order("a", go=(1.5, 0.5)), world.order("a", use="tv#1")]
        world.step()
        assert world.snapshot().agents["a"].orders == tuple(orders)
        world.run(30)

        assert story(events, kinds=["finished"]) == [
            (6, "finished", "tv#2"),
            (8, "finished", "go"),
            (17, "finished", "tv#1"),
        ]

    def test_cancelling_ends_the_present_one_or_drops_a_queued_one(self):
        world, events = self.house()
        first, second, _ = (world.order("a", go=(x, 0.5)) for x in (7.5, 0.5, 4.5))
        world.run(2)
        for order in (second, first, first):
            world.cancel("a", order)
        world.run(9)

        assert story(events, kinds=["finished", "interrupted"]) == [
            (2, "cancelled", "go"),
            (4, "finished", "go"),
        ]
        world.order("a", use="tv")
        world.order("a", use="tv")
        world.step()
        world.cancel("a")
        assert world.snapshot().agents["a"].orders == () and not world.snapshot().items["tv#2"].users

    def test_one_that_cannot_be_carried_out_ends_with_a_reason_and_the_next_begins(self):
        world, events = self.house(patience=2)
        world.order("b", use="tv#2")
        world.step()
        for use in ("pie", "tv#2"):
            world.order("a", use=use)
        world.run(2)

        assert story(events, kinds=["interrupted"]) == [(1, "unreachable", "pie"), (3, "patience", "tv#2")]

    def test_the_longest_waiting_gets_the_slot(self):
        world, events = watched(
            Scenario(needs={"n": Need()}, items={"loo": Item(takes=6)}, agents=dict.fromkeys("xyz", Agent()))
        )
        for name in "xzy":
            world.order(name, use="loo")
            world.run(2)
        world.run(6)

        assert [event.agent for event in events if event.kind == "finished"] == ["x", "z"]

    def test_an_id_means_that_one_item_though_it_is_also_the_name_of_its_kind(self):
        world, events = watched(
            Scenario(needs={"n": Need()}, items={"bed": Item(at=(9, 0))}, agents={"a": Agent()})
        )
        assert world.add_item("bed", at=(2, 0)) == ["bed#2"]
        world.order("a", use="bed")
        world.run(9)

        assert story(events)[-1][1:] == ("finished", "bed")

    def test_one_follows_its_item_when_that_is_moved(self):
        world, events = self.house()
        world.order("a", use="tv#1")
        world.run(2)
        world.move_item("tv#1", (0.5, 0.5))
        world.run(9)

        assert story(events)[-1] == (7, "finished", "tv#1")

    def test_without_free_will_an_agent_finishes_and_then_only_obeys(self):
        world, events = self.house()
        world.needs("b")["fun"] = 0
        world.step()
        world.set_free_will("b", False)
        world.run(30)
        world.order("b", go=(5.5, 1.5))
        world.run(30)
        assert [e.action for e in events if e.agent == "b" and e.kind == "finished"] == ["watch", "go"]

        world.set_free_will("b", True)
        world.step()
        assert world.snapshot().agents["b"].action == "watch"
