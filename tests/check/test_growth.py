"""The work and the memory that `check` takes on large brains. `benchmarks/growth.py` times it."""

import random
import tracemalloc
from unittest import mock

from volition import Action, Brain, Consider, Input, curves
from volition.check import check
from volition.check.prover.win_search import WinSearch
from volition.decide import reference


def peaks(count):
    """Each action wins in its own stretch of one input."""
    bells = [curves.Bell(center=(i + 0.5) / count, width=0.1) for i in range(count)]
    actions = {f"peak{i}": Action(Consider("x", bell)) for i, bell in enumerate(bells)}
    return Brain(inputs={"x": Input()}, actions=actions)


def candidates_examined(brain):
    with mock.patch.object(reference, "examine", wraps=reference.examine) as examine:
        assert {each.code for each in check(brain)} == {"dithering"}
    return sum(len(call.args[1]) for call in examine.call_args_list)


def test_ten_times_the_actions_are_confirmed_with_about_ten_times_the_candidates():
    assert candidates_examined(peaks(100)) < 15 * candidates_examined(peaks(10))


def test_a_win_too_narrow_for_even_sampling_is_climbed_to():
    inputs = {name: Input() for name in "abcdef"}
    narrow = Action(*(Consider(name, curves.Bell(center=0.3, width=0.2)) for name in inputs), inertia=0.1)
    brain = Brain(inputs=inputs, actions={"narrow": narrow, "idle": Action(weight=0.8)})

    with mock.patch.object(WinSearch, "defeat") as branch_and_bound:
        assert check(brain) == []

    branch_and_bound.assert_not_called()


def test_a_long_curve_keeps_no_array_of_samples_for_each_keyframe():
    rng, count = random.Random(0), 300
    drawn = curves.Keyframes([(i / count, rng.random()) for i in range(count)])
    brain = Brain(inputs={"x": Input()}, actions={"drawn": Action(Consider("x", drawn))})
    one_array = 8192 * 8

    tracemalloc.start()
    check(brain)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert peak < count * one_array / 2
