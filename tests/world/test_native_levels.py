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
    limits = levels.packed_limits([(0.0, 1.0, 1e-9, 1e-9), (-5.0, 5.0, -5 + 1e-9, 2 + 1e-9)])
    values, history = array("d", [0.3, 4.0]), levels.packed_history([(0.3, 0.3, 0), (4, 4, 0)], 0)
    python_values, python_history = copy.copy(values), copy.copy(history)
    for _ in range(2000):
        changes = array("d", rng.choices([-0.1, -0.1, 0.3, 0, 1e-10, 7, -20, math.nan, math.inf], k=2))
        any_low = levels.step_levels(values, changes, limits, history)

        assert any_low == levels.step_levels_in_python(python_values, changes, limits, python_history)
        assert (values, history) == (python_values, python_history)
    assert history[-1] == 2000


@pytest.mark.parametrize("are_within", [levels.are_within, levels.are_within_in_python])
def test_a_range_includes_its_ends(are_within):
    values = [0.9, 1.0, 2.0, 2.1, math.nan]

    found = [are_within(array("d", [-math.inf, value]), array("d", [-math.inf, 1, 0, 2])) for value in values]

    assert found == [False, True, True, False, False]


def test_arrays_that_do_not_match_are_refused():
    values, limits, history = (array("d", [1.0] * length) for length in (1, 4, 4))
    for changes in (array("d"), array("q", [0]), [0.0], bytes(8)):
        with pytest.raises(TypeError):
            levels.step_levels(values, changes, limits, history)
    with pytest.raises(TypeError):
        levels.are_within(values, array("d", [0.0]))
