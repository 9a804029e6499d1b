"""The memory, the team and the other kinds of input, in a world."""

import copy
import json
import pickle
from pathlib import Path

import pytest
from support import FIXTURES
from worlds import watched

import volition
from volition import Agent, FileError, World

CAFE = """\
needs:
  hunger: {start: 0, critical: -50, range: [-100, 100]}
  fun: {start: 0}
items:
  pie: {action: eat, gives: {hunger: 2}, takes: 2, slots: 9, at: [[0, 0], [0, 0]]}
  tv: {action: play, gives: {fun: 0.1}, takes: 2, slots: 9}
agents: {a: {}}
"""
SALON = """\
needs:
  fun: {start: 0}
socials:
  chat: {gives: {fun: 1}, takes: 2}
agents: {a: {}, b: {params: {keen: 0}}, c: {}}
patience: 0
"""
ENDINGS = "{any: [$since_finished, $since_failed, $since_interrupted]}"
"""Always true, and has a mind keep all three."""


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def scenario(brain, start=CAFE):
    Path("s.yaml").write_text(f"{start}brain: {{{brain}}}\n")
    return volition.load("s.yaml")


def starts(events, agent="a"):
    return [
        (e.time, e.item or e.partner or e.action) for e in events if (e.agent, e.kind) == (agent, "started")
    ]


def cells(world, agent="a"):
    return world.mind(agent).state()["memory"]["cells"]


class TestEndings:
    @pytest.mark.parametrize(
        ("event", "remembered"),
        [
            (lambda world: None, {"finished:eat": 2}),
            (lambda world: world.remove_item("pie#1"), {"failed:eat": 1}),
            (lambda world: world.move_item("pie#1", (5, 5)), {"interrupted:eat": 1}),
            (lambda world: world.order("a", go=(9, 9)), {"interrupted:eat": 1}),
        ],
        ids=["left alone", "its item goes", "its item moves", "an order"],
    )
    def test_a_task_fails_only_when_it_cannot_be_carried_out(self, event, remembered):
        world = World(scenario(f"actions: {{eat: {{requires: [{ENDINGS}]}}}}"))
        world.step()
        event(world)
        world.step()

        assert cells(world) == remembered

    def test_a_critical_need_interrupts(self):
        world = World(scenario(f"actions: {{eat: {{weight: 0}}, play: {{requires: [{ENDINGS}]}}}}"))
        world.needs("a")["hunger"] = -60
        world.step()

        assert cells(world) == {"interrupted:play": 1}

    def test_one_who_declined_is_left_alone_and_a_chat_is_one_run_for_each(self):
        rules = (
            "weight: keen, requires: [{input: $target.since_failed, at_least: 99}, {input: $count, below: 9}]"
        )
        # `b` would accept, until it sees that `a` has begun to chat.
        rules = rules.replace("requires: [", "requires: [{input: $team.chat, below: crowd}, ")
        salon = SALON.replace("b: {params: {keen: 0}}", "b: {params: {crowd: 1}}")
        brain = f"params: {{keen: 1, crowd: 9}}, actions: {{chat: {{{rules}}}}}"
        world, events = watched(scenario(brain, salon))
        world.set_free_will("c", False)
        world.step()
        world.mind("b").params["keen"] = 0
        world.run(9)
        world.set_free_will("c", True)
        world.run(2)

        assert starts(events) == [(0, "b"), (10, "c")]
        assert [cells(world, name) for name in "abc"] == [{"count:chat": 2}, {}, {"count:chat": 1}]

    def test_a_chain_is_one_run_on_one_target_however_long_it_waits(self):
        diner = """\
needs: {hunger: {start: 0}}
items: {fridge: {takes: 1, slots: 2}, stove: {takes: 3}}
chains: {meal: {action: eat, steps: [fridge, stove], gives: {hunger: 5}}}
agents: {a: {}, b: {}}
"""
        world = World(scenario("actions: {eat: {requires: [{input: $target.count, below: 1}]}}", diner))
        world.run(3)
        assert (world.snapshot().agents["b"].phase, world.mind("a").team.running("eat", "meal")) == (
            "waiting",
            2,
        )
        world.run(20)

        assert world.mind("b").state()["memory"]["targets"] == [{"id": "meal", "cells": {"count:eat": 1}}]

    def test_seconds_of_whole_steps_are_over_on_their_step(self):
        brain = "actions: {eat: {requires: [{input: $since, at_least: 0.3}]}, play: {weight: 0}}"
        world, events = watched(scenario(brain, CAFE + "step: 0.1\n"))
        world.run(45)

        assert [time for time, _ in starts(events)] == [round(2.3 * i, 1) for i in range(20)]


class TestTargets:
    ONCE_EACH = "actions: {eat: {requires: [{input: $target.count, below: 1}]}}"

    def test_an_item_is_the_same_target_after_saving_and_after_a_swap(self):
        world = World(scenario(self.ONCE_EACH))
        world.run(1)
        volition.save(world, "w.json")
        world, events = volition.load_world("w.json"), []
        world.subscribe(events.append)
        world.run(2)
        world.scenario = world.scenario.replace(distance_penalty=0.1)
        world.run(2)

        assert starts(events) == [(2, "pie#2"), (4, "tv")]

    def test_an_order_for_a_kind_of_item_is_remembered_for_the_one_that_was_used(self):
        world, events = watched(scenario(self.ONCE_EACH))
        world.order("a", use="pie")
        world.run(5)

        assert starts(events) == [(0, "pie"), (2, "pie#2"), (4, "tv")]

    def test_an_agent_is_the_same_target_in_every_social(self):
        salon = SALON.replace("socials:", "socials:\n  hug: {gives: {fun: 50}}")
        hug = "hug: {requires: [{input: $target.count.chat, above: 0}]}"
        world, events = watched(scenario(f"params: {{keen: 1}}, actions: {{chat: {{}}, {hug}}}", salon))
        world.run(3)

        assert [(e.action, e.partner) for e in events if (e.agent, e.kind) == ("a", "started")] == [
            ("chat", "b"),
            ("hug", "b"),
        ]


class TestTeam:
    ONE_A_PIE = "actions: {eat: {tags: [busy], requires: [{input: $target.team.busy, below: 1}]}}"

    def crowded(self):
        world = World(scenario(self.ONE_A_PIE, CAFE.replace("{a: {}}", "{a: {}, b: {}, c: {}}")))
        world.step()
        return world

    def items(self, world):
        return {name: agent.item for name, agent in world.snapshot().agents.items()}

    def test_agents_who_decide_in_one_step_see_each_other(self):
        assert self.items(self.crowded()) == {"a": "pie#1", "b": "pie#2", "c": "tv"}

    def test_a_newcomer_joins_and_one_who_is_removed_leaves(self):
        world = self.crowded()
        gone, team = world.mind("b"), world.mind("b").team
        world.remove_agent("b")
        world.add_agent("d", Agent())

        assert (gone.team, world.mind("d").team, len(team)) == (None, team, 3)
        assert world.explain("d").choice.target["id"] == "pie#2"

    def test_the_dead_leave_and_are_not_restored_into_it(self):
        world = World(
            scenario(
                self.ONE_A_PIE,
                CAFE.replace("{a: {}}", "{a: {}, b: {}}").replace("critical: -50", "fatal: true"),
            )
        )
        world.needs("a")["hunger"] = -100
        world.step()
        volition.save(world, "w.json")

        for each in (world, volition.load_world("w.json")):
            team = each.mind("b").team
            assert (each.mind("a").team, len(team), team.running("busy", "pie#2")) == (None, 1, 1)

    def test_a_new_brain_counts_the_actions_under_way_by_its_own_tags(self):
        world = self.crowded()
        world.scenario = scenario(
            self.ONE_A_PIE.replace("busy", "meal"), CAFE.replace("{a: {}}", "{a: {}, b: {}, c: {}}")
        )
        team = world.mind("a").team

        assert (team.running("busy"), team.running("meal")) == (0, 2)

    @pytest.mark.parametrize("clone", [copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))])
    @pytest.mark.parametrize(
        "source", ["house", FIXTURES / "scenario-memory-v1.yaml"], ids=["house", "memory"]
    )
    def test_a_copy_of_a_world_has_its_own_team_and_runs_alike(self, clone, source):
        world = World(volition.load(source))
        world.run(5)
        twin = clone(world)
        for each in (world, twin):
            each.run(60)

        assert twin.snapshot() == world.snapshot()
        volition.save(twin, "twin.json")
        for name in world.snapshot().agents:
            assert twin.mind(name).state() == world.mind(name).state()
            assert twin.mind(name).team not in (None, world.mind(name).team)


class TestInputsOfOffers:
    def scores(self, brain):
        return {each.label: each.score for each in World(scenario(brain)).explain("a").candidates}

    def test_a_formula_and_a_named_consideration_may_read_an_advertisement(self):
        plain = self.scores("")
        scores = self.scores(
            "inputs: {fit: {formula: $gain.hunger / (hunger + 8)}, unused: {formula: $liking * $gain.fun}},"
            "considerations: {near: {input: $nearness, scale: 0.5}},"
            "actions: {eat: {consider: [{input: fit}]}, play: {consider: [{use: near}]}}"
        )

        assert scores["eat [pie#1]"] == pytest.approx(plain["eat [pie#1]"] * 2 / 8)
        assert scores["play [tv]"] == pytest.approx(plain["play [tv]"] / 2)

    def test_a_count_and_an_aggregate_may_go_over_the_offers_of_an_action(self):
        scores = self.scores(
            "inputs: {pies: {count_of: $offers.eat, where: [$free], range: [0, 8]},"
            "         food: {sum_of: $gain.hunger, of: $offers.eat, range: [0, 40]}},"
            "actions: {play: {consider: [{input: pies}, {input: food}]}}"
        )

        assert scores["play [tv]"] == pytest.approx(self.scores("")["play [tv]"] * 2 / 8 * 4 / 40)

    @pytest.mark.parametrize(
        ("brain", "message"),
        [
            ("actions: {nap: {requires: [$last.eat]}}", r"'eat' is advertised, .* Add 'eat: \{\}' to its"),
            ("actions: {nap: {requires: [$target.count]}}", "speaks of a target, and nothing advertises"),
            ("actions: {nap: {tags: [eat]}}", r"nap.tags\[0\]: 'eat' is an action's name"),
            (
                "inputs: {f: {formula: 2 * g}, g: {formula: $gain.fun}}, actions: {nap: {requires: [f]}}",
                r"actions.nap: 'f' is worked out from '\$gain.fun', and nothing advertises",
            ),
            ("inputs: {f: {formula: $gain.fn}}, actions: {nap: {}}", r"Did you mean '\$gain.fun'"),
            ("inputs: {n: {count_of: $offers.eta}}, actions: {nap: {}}", r"Did you mean '\$offers.eat'"),
            ("inputs: {m: {max_of: $gain.fun}}, actions: {nap: {}}", r"of: \$offers.eat or \$offers.play"),
        ],
    )
    def test_a_mistake_gets_its_line_and_a_fix(self, brain, message):
        with pytest.raises(FileError, match=rf"s.yaml:9: brain\..*{message}"):
            scenario(brain, CAFE + "activities: {nap: {}}\n")


def test_an_event_has_the_data_of_its_action():
    world, events = watched(scenario("actions: {eat: {data: {animation: chew}}}"))
    world.run(2)

    assert [(e.kind, e.data) for e in events] == [
        (kind, {"animation": "chew"}) for kind in ("started", "used", "finished")
    ]
    assert len(set(events)) == 3


def test_a_saved_world_of_format_version_2_opens_whole_and_goes_on():
    world = volition.load_world(FIXTURES / "world-v2.json")
    volition.save(world, "again.json")
    unbroken = World(volition.load(FIXTURES / "scenario-memory-v1.yaml"), seed=3)
    unbroken.run(85)
    world.run(60)

    again = json.loads(Path("again.json").read_text())
    assert again["volition"] == 2 and again == json.loads((FIXTURES / "world-v2.json").read_text())
    assert world.summary() == unbroken.summary()
