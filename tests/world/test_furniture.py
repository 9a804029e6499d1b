"""Items with a `size`: paths go round them, and those that cover an agent or seal a room are refused."""

import contextlib
import dataclasses
import itertools
import math
import pickle
import random

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import disturb, random_scenario, spot, watched

import volition
from volition import Agent, DefinitionError, Item, Map, Need, Scenario, UsageError, World
from volition.check import check

BALL = Item(action="play", gives={"fun": 50}, takes=20, at=(11, 3), reach=0)
CRATE = Item(size=(1, 1))
TWO_ROOMS = Map(size=(12, 6), walls=[(6, 0, 0.2, 2.4), (6, 3.6, 0.2, 2.4)])


def room(map=Map(size=(12, 6)), at=(1, 3), **items):  # noqa: B008
    agents = {"ida": Agent(at=at, speed=1)}
    return Scenario(needs={"fun": Need(start=10)}, items=items, agents=agents, map=map, step=0.25)


def box(at, size):
    return shapely.box(at[0] - size[0] / 2, at[1] - size[1] / 2, at[0] + size[0] / 2, at[1] + size[1] / 2)


def ida(world):
    return world.snapshot().agents["ida"]


def walk_to_use(world):
    """Run until she acts, and return the metres that she has walked."""
    while ida(world).phase != "acting" and world.time < 60:
        world.step()
    return world.summary()["agents"]["ida"]["walked"]


def test_a_path_goes_round_a_solid_item_and_over_any_other():
    sofa = Item(at=(6, 3), size=(2, 2))

    # With her radius, the corners to round are near (4.7, 4.3) and (7.3, 4.3).
    assert walk_to_use(World(room(ball=BALL, sofa=sofa))) == pytest.approx(
        2 * math.hypot(3.7, 1.3) + 2.6, 0.01
    )
    assert walk_to_use(World(room(ball=BALL, rug=Item(at=(6, 3))))) == pytest.approx(10)


@pytest.mark.parametrize(
    ("start", "stands"), [((1, 3), (3.5, 3)), ((11, 3), (8.5, 3)), ((5, 5.5), (5, 4)), ((7, 0.5), (7, 2))]
)
def test_a_user_stops_within_reach_of_the_nearest_side(start, stands):
    counter = dataclasses.replace(BALL, at=(6, 3), size=(4, 1), reach=0.5)
    world = World(room(at=start, counter=counter))

    walk_to_use(world)

    assert ida(world).position == pytest.approx(stands)


def test_an_agent_reaches_over_furniture_but_not_through_a_wall():
    cup = dataclasses.replace(BALL, at=(3, 3), reach=1)
    on_table = World(room(cup=cup, table=Item(at=(3, 3), size=(1, 1))))
    shelf = dataclasses.replace(BALL, at=(6.4, 1), size=(0.4, 1), reach=1)
    behind_wall = World(room(TWO_ROOMS, at=(5.6, 1), shelf=shelf))

    assert walk_to_use(on_table) == pytest.approx(1)
    assert walk_to_use(behind_wall) > 2 and ida(behind_wall).position[0] > 6.2


def test_without_a_map_nothing_is_in_the_way():
    assert walk_to_use(World(room(None, ball=BALL, sofa=Item(at=(6, 3), size=(2, 2))))) == pytest.approx(10)


FLAT = """\
needs: {fun: {}}
items:
  ball: {at: [11, 3]}
  sofa: %s
map: {size: [12, 6], walls: [[6, 0, 0.2, 2.4], [6, 3.6, 0.2, 2.4]]}
agents:
  ida: {at: [1, 3]}
  bo: {at: [2, 3], radius: 0.2}
"""


@pytest.mark.parametrize(
    ("sofa", "where", "words"),
    [
        (
            "{at: [1.5, 3], size: [3, 1]}",
            "at",
            ["covers the agents 'ida' at [1, 3] and 'bo'", "smaller 'size'"],
        ),
        ("{at: [5.5, 3], size: [1, 2]}", "at", ["'sofa' at [5.5, 3] seals off", "agent 'bo'", "Move it"]),
        ("{at: [[9, 5], [6.7, 3]], size: [1, 2]}", "at[1]", ["'sofa' at [6.7, 3] seals off", "'ball'"]),
        ("{at: [[3, 1.5], [3, 4.5]], size: [1, 3]}", "at[0]", ["[3, 1.5] and 'sofa' at [3, 4.5] seal off"]),
        ("{at: [6.1, 2.75], size: [0.2, 0.7]}", "at", ["a way of more than 0.6 m"]),
    ],
)
def test_furniture_that_covers_agents_or_seals_a_room_is_one_fault_on_its_line(faults_of, sofa, where, words):
    [(line, path, message)] = faults_of(FLAT % sofa)

    assert (line, path) == (4, f"items.sofa.{where}")
    assert [each for each in words if each not in message] == []


def test_a_closet_is_sealed_if_an_item_is_in_it_and_else_is_only_a_gap():
    closet = Map(size=(12, 6), walls=[(10.6, 0, 0.2, 1.4)])
    chest = Item(at=(11.3, 1.9), size=(1.4, 1))

    room(closet, chest=chest)
    with pytest.raises(DefinitionError, match=r"'chest' at .* seals off .*'broom'"):
        room(closet, chest=chest, broom=Item(at=(11.5, 0.4)))


def test_check_says_why_furniture_cannot_be_used():
    cup = dataclasses.replace(BALL, at=(6, 3), reach=1)
    shelf = dataclasses.replace(BALL, at=(10, 3), size=(1, 1), reach=0.1)
    findings = check(room(cup=cup, table=Item(at=(6, 3), size=(3, 3)), shelf=shelf))

    said = {each.where: each.message for each in findings if each.code == "unreachable-item"}
    assert "too far inside 'table'" in said["items.cup"] and "reach of 0.1 m" in said["items.shelf"]


def test_a_solid_put_in_a_path_sends_the_walker_round_and_one_put_behind_does_not():
    world, events = watched(room(ball=BALL, crate=dataclasses.replace(CRATE, at=(3, 5))))
    world.run(3)

    world.move_item("crate", (1, 3))
    assert [event.kind for event in events] == ["started"] and ida(world).position == (4, 3)
    world.add_item("crate", at=(8, 3))
    world.step()
    assert [event.reason for event in events[1:]] == ["blocked", None] and len(ida(world).path) > 1
    world.remove_item("crate#2")
    world.move_agent("ida", (4, 3))
    world.step()
    assert ida(world).path == ((11, 3),)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda world: world.add_item("bed", Item(at=(3, 3), size=(2, 2))), "covers the agent 'ida'"),
        (lambda world: world.add_item("crate", at=(6.7, 3)), "seals off"),
        (lambda world: world.move_item("crate", (5.5, 3)), "seals off"),
        (lambda world: world.move_agent("ida", (3, 5)), r"inside 'crate' at \[3, 5\]"),
        (lambda world: world.add_agent("bo", Agent(at=(3, 5))), r"inside 'crate' at \[3, 5\]"),
    ],
)
def test_a_change_that_does_not_fit_is_refused_and_changes_nothing(change, message):
    world = World(room(TWO_ROOMS, ball=BALL, crate=dataclasses.replace(CRATE, at=(3, 5))))
    world.run(2)
    before = world.snapshot(), world.scenario

    with pytest.raises((UsageError, DefinitionError), match=message):
        change(world)

    assert (world.snapshot(), world.scenario) == before and walk_to_use(world) == pytest.approx(10)


def test_a_new_kind_may_stand_where_an_agent_began_and_the_world_still_saves(tmp_path):
    world = World(room(ball=BALL))
    world.run(4)

    world.add_item("bed", Item(at=(1, 3), size=(2, 2)))
    volition.save(world, tmp_path / "world.json")

    for each in (volition.load_world(tmp_path / "world.json"), pickle.loads(pickle.dumps(world))):
        assert each.snapshot() == world.snapshot() and walk_to_use(each) == pytest.approx(10)
        with pytest.raises(UsageError, match="inside 'bed'"):
            each.move_agent("ida", (1, 3))


def test_a_reload_moves_furniture_and_a_bad_one_leaves_the_last_good_floor(tmp_path):
    path = tmp_path / "room.yaml"
    volition.save(room(ball=BALL, sofa=Item(at=(6, 5), size=(2, 1))), path)
    reloader = volition.Reloader(path, interval=0)
    world, events = watched(reloader.current)
    reloader.attach(world)
    world.run(3)

    def reload(at):
        path.write_text(path.read_text().replace(str(list(map(int, world.scenario.items["sofa"].at))), at))
        assert any(reloader.poll() for _ in range(2))

    reload("[9, 1]")
    assert [event.kind for event in events] == ["started"]
    reload("[7, 3]")
    assert events[-1].reason == "changed" and ida(world).position == (4, 3)
    reload("[4, 3]")
    assert ida(world).position == (1, 3)  # It covered her, so she is back at her `at`.
    reload("[1, 3]")
    assert "covers the agent 'ida'" in str(reloader.error) and walk_to_use(world) > 13.1


def test_a_swap_is_refused_if_it_seals_a_room_together_with_an_added_solid():
    scenario = room(crate=dataclasses.replace(CRATE, at=(3, 5)))
    world = World(scenario)
    world.add_item("crate", at=(6, 5.5))

    with pytest.raises(UsageError, match="seals off"):
        world.scenario = scenario.replace(map=Map(size=(12, 6), walls=[(6, 0, 0.2, 5)]))


def refurnish(rng, world, names):
    """Add, move or resize a solid item at random."""
    size = (rng.choice([0.4, 1, rng.uniform(0.2, 3)]), rng.choice([0.4, 1, rng.uniform(0.2, 3)]))
    kind = rng.choice(list(world.scenario.items))
    items = {**world.scenario.items, kind: dataclasses.replace(world.scenario.items[kind], size=size)}
    at = rng.choice([spot(rng), (rng.randint(1, 11), rng.randint(1, 11))])
    changes = [
        lambda: world.add_item(next(names), Item(action="x", gives={"a": 60}, at=at, size=size)),
        lambda: world.move_item(rng.choice(list(world.snapshot().items) or [""]), at),
        lambda: setattr(world, "scenario", world.scenario.replace(items=items)),
    ]
    with contextlib.suppress(UsageError, DefinitionError):
        rng.choice(changes)()


@settings(max_examples=settings().max_examples // 30)
@given(st.integers(0, 2**32))
def test_under_any_edits_nobody_is_in_furniture_and_users_are_beside_it(tmp_path_factory, seed):
    rng, names = random.Random(seed), (f"solid{i}" for i in itertools.count())
    world, path = World(random_scenario(rng), seed=seed), tmp_path_factory.getbasetemp() / "furnished.json"
    for step in range(60):
        if step % 4 == 0:
            refurnish(rng, world, names)
        disturb(rng, world)
        world.step()

        seen, kinds = world.snapshot(), world.scenario.items
        placed = {id: (each.at, kinds[each.name].size) for id, each in seen.items.items()}
        solids = {id: box(at, size) for id, (at, size) in placed.items() if at and size}
        for agent in seen.agents.values():
            way = shapely.LineString([agent.position, agent.position, *agent.path])
            assert all(solid.distance(way) >= 0.2 - 1e-5 for solid in solids.values())  # The least radius.
            if agent.phase == "acting" and agent.item in solids:
                assert solids[agent.item].distance(way) <= kinds[seen.items[agent.item].name].reach + 1e-6
    volition.save(world, path)
    loaded = volition.load_world(path)
    for each in (world, loaded):
        each.step(20)
    assert loaded.snapshot() == world.snapshot()
