"""Ten times the work should cost about ten times: checking, "why not", and meshing a map."""

import math
import random
import statistics
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

from brains import with_copies
from timing import interleaved, machine, ratio, verdict

import volition
from volition import Action, Agent, Brain, Consider, Input, Map, Need, Scenario, World, curves
from volition.check import check

STANDARD = volition.load(Path(__file__).with_name("standard-brain.yaml"))
MOST_GROWTH = 15
ROUNDS = 5

Work = Callable[[int], object]
"""Builds something of a size and uses it, so that no round finds what an earlier one compiled."""


def brain_of_keyframes(count: int) -> Brain:
    """A jagged curve that starts at 0, against a constant that it crosses again and again."""
    rng = random.Random(0)
    points = [(i / (count - 1), rng.random() if i else 0.0) for i in range(count)]
    actions = {"drawn": Action(Consider("x", curves.Keyframes(points))), "idle": Action(weight=0.5)}
    return Brain(inputs={"x": Input()}, actions=actions)


def check_actions(count: int) -> object:
    return check(with_copies(STANDARD, count))


def check_keyframes(count: int) -> object:
    return check(brain_of_keyframes(count))


def why_not_keyframes(count: int) -> object:
    return brain_of_keyframes(count).mind().why_not("drawn", {"x": 0.0})


def world_of_walls(count: int) -> World:
    """Walls and pillars lie at random, some overlapping, with 16 square metres of floor to each."""
    rng, side = random.Random(0), 4 * math.sqrt(count)
    shapes = [(2.5, 0.2), (0.2, 2.5), (1, 1)]
    walls = [(rng.uniform(2, side - 3), rng.uniform(2, side - 3), *rng.choice(shapes)) for _ in range(count)]
    plan = Map(size=(side, side), walls=walls)
    return World(Scenario(needs={"hunger": Need()}, map=plan, agents={"walker": Agent(at=(1, 1))}))


def peak_megabytes(work: Work, size: int) -> float:
    tracemalloc.start()
    work(size)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def print_row(title: str, size: int, small: float, large: float, unit: str, growth: float) -> None:
    print(
        f"{title:26} {size:5,}: {small:7.3f} {unit:2} {10 * size:7,}: {large:7.3f} {unit:2} {growth:5.1f}x",
        verdict(growth <= MOST_GROWTH, f"at most {MOST_GROWTH}x"),
        flush=True,
    )


def time_growth(title: str, work: Work, size: int) -> None:
    runs = {"small": partial(work, size), "large": partial(work, 10 * size)}
    small, large = interleaved(runs, ROUNDS, clock=time.process_time).values()
    print_row(title, size, statistics.median(small), statistics.median(large), "s", ratio(large, small))


def memory_growth(title: str, work: Work, size: int) -> None:
    small, large = peak_megabytes(work, size), peak_megabytes(work, 10 * size)
    print_row(title, size, small, large, "MB", large / small)


if __name__ == "__main__":
    print(machine())
    time_growth("check, by actions", check_actions, 16)
    time_growth("check, by keyframes", check_keyframes, 100)
    memory_growth("its memory, by keyframes", check_keyframes, 100)
    time_growth("a new world, by walls", world_of_walls, 100)
    time_growth("a new world, by walls", world_of_walls, 1000)
    time_growth("why not, by keyframes", why_not_keyframes, 100)
