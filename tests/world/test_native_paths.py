"""The C extension finds the very paths that the Python search does. `test_paths.py` checks the paths."""

import math
import pickle
import random
import sys
from array import array
from importlib.util import find_spec

import pytest
from support import lacking
from worlds import random_map, spot

from volition.world.navigation.floor import Goal
from volition.world.navigation.navmesh import Walls
from volition.world.navigation.pathfinding import MeshFloor

MODULE = "volition.world.navigation.native_mesh"


@pytest.fixture(autouse=True)
def _native():
    if find_spec(MODULE) is None:
        lacking("Volition was installed without a C compiler, so it finds paths in Python")


def floor_for(plan):
    return MeshFloor(plan.size, plan.walls, Walls(plan.walls), 0.3)


def answers(floor, size):
    """Queries from several starts take turns, so that a search is both resumed and begun again."""
    rng = random.Random(0)
    starts = [floor.nearest_walkable(spot(rng, size)) for _ in range(4)]
    queries = [floor.query_from(start) for start in starts if start]
    goals = [Goal(spot(rng, size), 1.0) for _ in range(8)]
    asked = [(rng.choice(queries), rng.choice(goals), rng.random() < 0.3) for _ in range(30) if queries]
    return starts, [query.route(goal) if is_route else query.metres(goal) for query, goal, is_route in asked]


@pytest.mark.parametrize(("size", "most_walls", "seeds"), [(12, 9, range(25)), (90, 80, range(3))])
def test_lengths_and_routes_are_equal_to_the_last_bit(monkeypatch, size, most_walls, seeds):
    plans = [random_map(random.Random(seed), size, most_walls) for seed in seeds]
    in_c = [floor_for(plan) for plan in plans]
    monkeypatch.setitem(sys.modules, MODULE, None)
    in_python = [floor_for(plan) for plan in plans]

    assert all(floor.mesh.native for floor in in_c) and not any(floor.mesh.native for floor in in_python)
    assert [answers(floor, size) for floor in in_c] == [answers(floor, size) for floor in in_python]


def test_a_pickled_query_goes_on_where_the_extension_is_not_installed(monkeypatch):
    wall = (4, 0, 1, 8)
    floor = MeshFloor((10, 10), [wall], Walls([wall]), 0.3)
    query, goal = floor.query_from((1, 1)), Goal((9, 1), 1.0)
    metres, pickled = query.metres(goal), pickle.dumps((query, goal))
    monkeypatch.setitem(sys.modules, MODULE, None)

    query, goal = pickle.loads(pickled)

    assert query.metres(goal) == metres > math.hypot(3, 7) + 1 + math.hypot(4, 7)


def test_indices_outside_the_mesh_are_refused():
    from volition.world.navigation.native_mesh import NativeMesh

    points, sides = array("d", [0, 0, 1, 0, 0, 1]), array("d", [0] * 12)
    starts, twins = array("i", [0, 1, 2]), array("i", [-1] * 3)
    for bad_starts, bad_twins in [(array("i", [0, 1, 3]), twins), (starts, array("i", [3, -1, -1]))]:
        with pytest.raises(ValueError, match="no mesh"):
            NativeMesh(points, sides, bad_starts, bad_twins)
    with pytest.raises(ValueError, match="another mesh"):
        NativeMesh(points, sides, starts, twins).metres((0, 0), (1, 0), array("i", [3]).tobytes(), 32.0)
