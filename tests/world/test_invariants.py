"""What must hold in any world, whatever is done to it."""

import io
import json
import math
import os
import random
import subprocess
import sys

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT
from worlds import any_scenario, disturb, played, random_scenario, watched, with_days_and_stock

import volition
from volition.world.navigation.floor import route_length

seeds = st.integers(0, 2**32)
fewer = settings(max_examples=settings().max_examples // 3)


def longest(scenario, seen):
    """The most seconds that a phase may last, from the file's numbers alone."""
    takes = [
        each.takes
        for table in (scenario.items, scenario.socials, scenario.activities)
        for each in table.values()
    ]
    return {"pausing": scenario.pause, "acting": max(takes), "waiting": scenario.patience + scenario.step}[
        seen.phase
    ]


@fewer
@given(seeds)
def test_slots_walls_needs_and_deadlines_hold_through_any_disturbance(seed):
    rng = random.Random(seed)
    world, events = watched(any_scenario(rng), seed)
    walls = shapely.union_all([shapely.box(x, y, x + w, y + h) for x, y, w, h in world.scenario.map.walls])
    step, deadlines = world.scenario.step, {}
    for _ in range(200):
        disturb(rng, world)
        before = world.snapshot()
        world.step()
        now = world.snapshot()

        holders = sorted((id, user) for id, item in now.items.items() for user in item.users)
        assert holders == sorted((agent.item, name) for name, agent in now.agents.items() if agent.item)
        assert all(len(item.users) <= item.slots for item in now.items.values())
        for event in events:
            deadlines.pop(event.agent, None)
        events.clear()
        for name, agent in now.agents.items():
            life = world._state.characters[name].state
            assert all(0 <= need.value <= 100 for need in agent.needs.values())
            assert all(life.radius - 1e-5 <= each <= 12 - life.radius + 1e-5 for each in agent.position)
            assert (
                walls.distance(shapely.LineString([agent.position, agent.position, *agent.path]))
                >= life.radius - 1e-5
            )
            assert math.dist(agent.position, before.agents[name].position) <= life.speed * step + 1e-9
            if agent.phase in ("idle", "done", "dead"):
                assert agent.item is agent.partner is None
                continue
            if agent.phase == "acting" and agent.item and (item := now.items[agent.item]).at:
                assert math.dist(agent.position, item.at) <= world.scenario.items[item.name].reach + 1e-6
                assert walls.intersection(shapely.LineString([agent.position, item.at])).length < 1e-5
            if agent.phase == "acting" and agent.partner:
                other = now.agents[agent.partner]
                assert (other.phase, other.partner) == ("acting", name) and math.dist(
                    agent.position, other.position
                ) < 1 + 1e-6
            met = agent.partner and now.agents[agent.partner].partner == name
            host = now.agents[agent.partner] if met else agent
            if deadlines.get(name, [None])[0] != agent.phase:
                walker = host if host.phase == "walking" else agent
                speed = (
                    world._state.characters[agent.partner].state.speed if walker is not agent else life.speed
                )
                limit = (
                    route_length([walker.position, *walker.path]) / speed
                    if walker.phase == "walking"
                    else longest(world.scenario, agent)
                )
                deadlines[name] = (agent.phase, now.time + limit + step)
            assert now.time <= deadlines[name][1] + 1e-9


@pytest.mark.parametrize("seed", range(int(os.environ.get("VOLITION_EXAMPLES", 8))))
def test_stock_never_goes_negative_and_no_agent_is_stuck_under_random_edits(seed):
    rng = random.Random(seed)
    world, events = watched(with_days_and_stock(rng, random_scenario(rng)), seed)
    busy_since = {}
    for step in range(200):
        disturb(rng, world)
        if step % 30 == 29:
            world.scenario = with_days_and_stock(rng, world.scenario)
        world.step()

        seen = world.snapshot()
        for item in seen.items.values():
            full = world.scenario.items[item.name].stock
            assert item.stock is None if full is None else len(item.users) <= item.stock <= full
        busy_since |= {event.agent: event.time for event in events}
        events.clear()
        for name, agent in seen.agents.items():
            if agent.phase not in ("idle", "done", "dead"):
                # More than the longest wait, a walk around the whole map and a use.
                assert seen.time - busy_since[name] < 60
            elif agent.phase == "idle" and agent.free_will and step % 10 == 0:
                has_choice = world.explain(name).choice.action not in (None, "chat")
                busy_since[name] = busy_since[name] if has_choice else seen.time
                assert seen.time - busy_since[name] < 16  # Others may take what it sees, but not for ever.


@fewer
@given(seeds)
def test_every_action_that_starts_ends_exactly_once(seed):
    rng = random.Random(seed)
    world, events = watched(any_scenario(rng), seed)
    for _ in range(200):
        disturb(rng, world)
        world.step()
    for name in world.snapshot().agents:
        world.remove_agent(name)

    for name in {event.agent for event in events}:
        marks = [
            e.kind == "started"
            for e in events
            if e.agent == name and e.kind in ("started", "finished", "interrupted")
        ]
        assert marks == [True, False] * (len(marks) // 2)
    assert not any(item.users for item in world.snapshot().items.values())


@fewer
@given(seeds)
def test_the_team_counts_what_the_living_are_seen_to_do(seed):
    rng = random.Random(seed)
    world = volition.World(any_scenario(rng), seed=seed)
    world.scenario = world.scenario.replace(map=None)
    world.add_agent("witness")
    team = world.mind("witness").team
    for _ in range(100):
        disturb(rng, world)
        world.step()

        seen = world.snapshot()
        busy = [each for each in seen.agents.values() if each.phase not in ("idle", "done", "dead")]
        assert len(team) == sum(each.alive for each in seen.agents.values())
        for action in world.scenario.full_brain.actions:
            assert team.running(action) == sum(each.action == action for each in busy)
        for id in seen.items:
            assert team.running("x", id) >= sum((each.action, each.item) == ("x", id) for each in busy)


@fewer
@given(seeds)
def test_leaving_out_hopeless_offers_and_decisions_changes_nothing(seed):
    rng = random.Random(seed)
    world = volition.World(any_scenario(rng), seed=seed)
    world.record(volition.Recorder(io.StringIO()))  # A recorded world makes every decision, on every offer.
    for _ in range(200):
        disturb(rng, world)
        world.step()

    quick = played(seed)
    assert (world.summary(), world.snapshot()) == (quick.summary(), quick.snapshot())


@fewer
@given(seeds)
def test_a_saved_world_goes_on_as_if_it_had_never_stopped(tmp_path_factory, seed):
    rng, path = random.Random(seed), tmp_path_factory.getbasetemp() / "world.json"
    world = volition.World(any_scenario(rng), seed=seed)
    for step in range(200):
        disturb(rng, world)
        if step % 37 == 0:
            volition.save(world, path)
            world, old = volition.load_world(path), world
            assert world.snapshot() == old.snapshot()
            assert all(world.mind(name).state() == old.mind(name).state() for name in old.snapshot().agents)
        world.step()

    unbroken = played(seed)
    assert (world.summary(), world.snapshot()) == (unbroken.summary(), unbroken.snapshot())


def test_a_seed_gives_the_same_run_in_another_process():
    code = "import json, worlds; print(json.dumps([worlds.played(seed).summary() for seed in range(6)]))"
    env = os.environ | {"PYTHONHASHSEED": "12345", "PYTHONPATH": str(ROOT / "tests")}

    there = json.loads(subprocess.check_output([sys.executable, "-c", code], env=env))

    assert there == [played(seed).summary() for seed in range(6)]
