"""The C loops over levels do exactly what the Python ones do. `test_world.py` checks what that is."""

import copy
import math
import random
from array import array

import pytest
from support import lacking

from volition.world.simulation import levels


@pytest.fixture(autouse=True)
def _native():
    if levels.step_levels is levels.step_levels_in_python:
        lacking("Volition was installed without a C compiler, so it steps needs in Python")


def test_levels_and_totals_are_equal_after_every_step():
    rng = random.Random(0)
    limits = [(0, 0.0, 1.0, 1e-9, 1e-9), (1, -5.0, 5.0, -5 + 1e-9, 2 + 1e-9)]
    in_c = [[0.3, 4.0], [0.3, 4.0], [0.3, 4.0], [0.0, 0.0]]
    in_python = copy.deepcopy(in_c)
    for _ in range(2000):
        changes = [rng.choice([-0.1, -0.1, 0.3, 0, 1e-10, 7, -20, math.nan, math.inf]) for _ in limits]
        any_low = levels.step_levels(*in_c, limits, changes)

        assert (any_low, in_c) == (levels.step_levels_in_python(*in_python, limits, changes), in_python)


@pytest.mark.parametrize("are_within", [levels.are_within, levels.are_within_in_python])
def test_a_range_includes_its_ends(are_within):
    values = [0.9, 1.0, 2.0, 2.1, math.nan]

    found = [are_within([-math.inf, value], array("d", [-math.inf, 1, 0, 2])) for value in values]

    assert found == [False, True, True, False, False]


def test_lists_that_do_not_match_are_refused():
    limits = [(0, 0.0, 1.0, 0.0, 0.0)]
    for changes in ([], ["a"], (0.0,)):
        with pytest.raises(TypeError):
            levels.step_levels([1.0], [1.0], [1.0], [1.0], limits, changes)
    with pytest.raises(TypeError):
        levels.are_within([1.0], array("d", [0.0]))
