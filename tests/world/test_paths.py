"""Paths against a brute-force search, and the rules of reach."""

import heapq
import math
import random
import subprocess
import sys

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import plan, random_map, spot, watched

from volition import Agent, DefinitionError, Item, Map, Need, Scenario
from volition.world.definition.map import map_floor
from volition.world.navigation.floor import Goal, route_length


def brute_force(free, start, goals):
    """Dijkstra over every pair of vertices of the free space that can see each other."""
    points = [start, *goals, *map(tuple, shapely.get_coordinates(free))]
    roomy = free.buffer(1e-7, join_style="mitre")
    shapely.prepare(roomy)
    best, heap, array = {}, [(0.0, 0)], np.array(points)
    while heap:
        metres, i = heapq.heappop(heap)
        if i not in best:
            best[i] = metres
            lines = shapely.linestrings(np.stack([np.broadcast_to(array[i], array.shape), array], axis=1))
            for j in np.flatnonzero(shapely.covers(roomy, lines)):
                heapq.heappush(heap, (metres + math.dist(points[i], points[j]), int(j)))
    return [best.get(i + 1, math.inf) for i in range(len(goals))]


def free_space(floor_plan, radius):
    """With round corners: the true room for a disc."""
    walls = shapely.union_all([shapely.box(x, y, x + w, y + h) for x, y, w, h in floor_plan.walls])
    ground = shapely.box(radius, radius, *(each - radius for each in floor_plan.size))
    return walls, ground.difference(walls.buffer(radius, quad_segs=8))


def check_paths(rng, floor_plan, radius):
    walls, free = free_space(floor_plan, radius - 1e-5)
    # The ends are kept clear of the mesh's corners, which stand up to 8.3% of the radius off a round one.
    _, cautious = free_space(floor_plan, radius * 1.11)
    points = [
        p for p in (spot(rng, floor_plan.size[0]) for _ in range(12)) if cautious.contains(shapely.Point(p))
    ]
    if len(points) < 2:
        return
    start, *goals = points
    query = map_floor(floor_plan, radius).query_from(start)
    for goal, shortest in zip(goals, brute_force(free, start, goals), strict=True):
        route, metres = query.route(Goal(goal, 0)), query.metres(Goal(goal, 0))
        assert shortest - 1e-6 <= metres <= 1.05 * shortest
        assert (route is None) == (shortest == math.inf)
        if route is not None:
            assert (route[0], route[-1], route_length(route)) == (
                start,
                pytest.approx(goal),
                pytest.approx(metres),
            )
            assert walls.distance(shapely.LineString(route)) >= radius - 1e-5


@pytest.mark.parametrize("degrees", [5, 22.5, 45, 70])
@pytest.mark.parametrize(("gap", "fits"), [(1.0, True), (0.99, False)])
def test_an_agent_passes_between_two_corners_exactly_when_it_fits(degrees, gap, fits):
    x, y = 5 + gap * math.cos(math.radians(degrees)), 5 + gap * math.sin(math.radians(degrees))
    floor = map_floor(Map(size=(10, 10), walls=[(0, 0, 5, 5), (x, y, 9, 9)]), 0.5)

    assert floor.query_from((2, 8)).reaches(Goal((8, 2), 0)) == fits


@settings(max_examples=settings().max_examples // 2)
@given(st.integers(0, 2**32))
def test_paths_keep_off_walls_and_are_within_five_percent_of_the_shortest(seed):
    rng = random.Random(seed)
    check_paths(rng, random_map(rng), rng.choice([0.1, 0.3, 0.5]))


def test_so_they_are_on_a_plan_large_enough_for_tiles_and_horizons():
    rng = random.Random(1)
    walls = [(*spot(rng, 90), *rng.choice([(0.3, 9), (9, 0.3)])) for _ in range(110)]
    floor_plan = Map(size=(90, 90), walls=walls)
    solid = shapely.union_all([shapely.box(x, y, x + w, y + h) for x, y, w, h in walls])
    free = shapely.box(0, 0, 90, 90).difference(solid)
    start, *goals = [p for p in (spot(rng, 90) for _ in range(30)) if solid.distance(shapely.Point(p)) > 0.1]

    query = map_floor(floor_plan, 0).query_from(start)

    assert [query.metres(Goal(each, 0)) for each in goals] == pytest.approx(
        brute_force(free, start, goals), rel=1e-4
    )


def test_tiles_change_no_distance(monkeypatch):
    rng = random.Random(2)
    walls = [(*spot(rng, 40), *rng.choice([(0.3, 4), (4, 0.3), (1, 1)])) for _ in range(90)]
    goals = [spot(rng, 40) for _ in range(30)]

    def distances(walls_per_tile):
        monkeypatch.setattr("volition.world.navigation.navmesh._WALLS_PER_TILE", walls_per_tile)
        floor = map_floor(Map(size=(40, 40), walls=walls), 0.4)
        query = floor.query_from(floor.nearest_walkable((20, 20)))
        return [query.metres(Goal(each, 1)) for each in goals]

    whole = distances(1000)

    assert sum(map(math.isfinite, whole)) > 20
    assert distances(0.25) == pytest.approx(whole)


def hungry(floor_plan, agent, **item):
    needs, food = {"food": Need(start=0)}, Item(action="eat", gives={"food": 100}, **item)
    return watched(Scenario(needs=needs, items={"pie": food}, map=floor_plan, agents={"a": agent}, step=0.5))


def test_an_agent_walks_round_a_wall_before_it_uses():
    floor_plan, at = plan("""
        .....
        ..#..
        .A#P.
    """)
    world, events = hungry(floor_plan, Agent(at=at["A"], speed=1, radius=0), at=at["P"], reach=0, takes=2)
    world.run(20)

    assert world.summary()["agents"]["a"]["walked"] == pytest.approx(2 * math.hypot(0.5, 1.5) + 1, abs=1e-4)
    assert [(event.kind, event.time) for event in events[:2]] == [("started", 0), ("used", 4.5 + 2)]


def test_reach_ends_a_walk_early_but_never_passes_through_a_wall():
    floor_plan = Map(size=(10, 10), walls=[(5, 0, 0.1, 6)])
    near, behind = (hungry(floor_plan, Agent(at=(4.6, 1)), at=at, reach=2)[0] for at in [(4.6, 5), (5.5, 1)])
    for world in (near, behind):
        world.run(30)

    assert near.snapshot().agents["a"].position == pytest.approx((4.6, 3))
    assert behind.snapshot().agents["a"].position[0] > 5.1


@pytest.mark.parametrize(
    ("at", "used"), [((5, 3), True), ((5.1, 3), True), ((5.05, 3), False), ((0, 0), True), ((30, 3), False)]
)
def test_an_item_may_be_against_a_wall_but_not_in_it(at, used):
    world, _ = hungry(Map(size=(10, 10), walls=[(5, 0, 0.1, 6)]), Agent(at=(1, 1)), at=at)
    world.run(30)

    assert world.summary()["agents"]["a"]["items"] == ({"pie": 1} if used else {})


@pytest.mark.parametrize(("radius", "verdict"), [(0.5, "chosen"), (0.51, "requires")])
def test_an_item_past_a_doorway_too_narrow_is_left_out_and_the_trace_says_so(radius, verdict):
    floor_plan, at = plan("""
        ...#...
        .A...P.
        ...#...
    """)
    (candidate,) = hungry(floor_plan, Agent(at=at["A"], radius=radius), at=at["P"])[0].explain("a").candidates

    assert candidate.verdict == verdict and ("cannot be reached" in candidate.why) == (verdict == "requires")


def test_an_agent_too_near_a_wall_is_eased_off_it_on_its_own_side():
    world, _ = hungry(Map(size=(10, 10), walls=[(5, 0, 0.01, 10)]), Agent(at=(4.99, 5)), at=(1, 1))

    assert world.snapshot().agents["a"].position == pytest.approx((4.7, 5), abs=1e-5)


@pytest.mark.parametrize("walls", [[], [(0, 0, 0.1, 0.1)]])
def test_an_agent_with_no_room_is_refused(walls):
    with pytest.raises(DefinitionError, match="no room"):
        hungry(Map(size=(1, 9), walls=walls), Agent(at=(0.5, 5), radius=0.6))


def test_shapely_loads_only_for_a_map_with_walls():
    code = """
import sys, volition as v
item = v.Item(action="a", gives={"n": 9}, at=(8, 8))
needs, agents = {"n": v.Need(start=0)}, {"a": v.Agent(at=(1, 1))}
world = v.World(v.Scenario(needs=needs, items={"i": item}, map=v.Map(size=(9, 9)), agents=agents))
world.run(20)
print("shapely" in sys.modules, world.summary()["agents"]["a"]["walked"] > 8)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False", "True"]
