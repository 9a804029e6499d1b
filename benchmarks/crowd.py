"""`Crowd.decide` on the standard brain against NumPy and C, and how it scales."""

import statistics
import subprocess
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import crowd_baselines
import numpy as np
from ruamel.yaml import YAML
from timing import interleaved, machine, ratio, verdict

import volition
from volition import Crowd

FILE = Path(__file__).with_name("standard-brain.yaml")
BRAIN, RNG = volition.load(FILE), np.random.default_rng(1)

FIRST = """
import time, numpy as np, volition
brain = volition.load(sys.argv[1])
columns = {name: np.full(10_000, 0.5, np.float32) for name in brain.inputs}
began = time.perf_counter()
volition.Crowd(brain, 10_000).decide(columns)
print(time.perf_counter() - began)
"""


def frames(size: int, dtype: type = np.float32) -> list[dict]:
    """Two sets of columns to take turns, so that nearly every agent changes its action each time."""
    return [{name: RNG.random(size, dtype) for name in BRAIN.inputs} for _ in range(2)]


def playing(decide, columns: list[dict], times: int):
    turns = cycle(columns)
    return lambda: [decide(next(turns)) and None for _ in range(times)]


def nanoseconds(seconds: list[float], decisions: int) -> float:
    return statistics.median(seconds) / decisions * 1e9


def against_baselines() -> None:
    data = YAML(typ="safe").load(FILE)
    rivals = {
        "NumPy": crowd_baselines.with_numpy(data),
        "tuned NumPy": crowd_baselines.with_tuned_numpy(data),
        "C": crowd_baselines.with_c(data),
    }
    for size in (10_000, 100_000, 1_000_000):
        columns, crowd, times = frames(size), Crowd(BRAIN, size, threads=1), max(200_000 // size, 1)
        own = crowd.decide(columns[0])
        for name, rival in rivals.items():
            chosen, scores = rival(columns[0])
            assert np.abs(scores - own.score).max() < 1e-4 and (chosen != own.action).mean() < 1e-3, name
        runs = {
            name: playing(each, columns, times) for name, each in {"Crowd": crowd.decide, **rivals}.items()
        }
        seconds = interleaved(runs, rounds=31 if size < 1_000_000 else 11)
        print(f"{size:,} agents: Crowd takes {nanoseconds(seconds['Crowd'], size * times):.1f} ns")
        for name in rivals:
            share, took = ratio(seconds["Crowd"], seconds[name]), nanoseconds(seconds[name], size * times)
            if name == "C":
                print(f"  C {took:.1f} ns: Crowd takes {share:.2f}x its time", verdict(share <= 1.5, "1.5x"))
            else:
                print(
                    f"  {name} {took:.0f} ns: Crowd is {1 / share:.1f}x as fast", verdict(share <= 0.1, "10x")
                )


def threads() -> None:
    columns = frames(size := 1_000_000)
    runs = {str(count): playing(Crowd(BRAIN, size, threads=count).decide, columns, 2) for count in (1, 2)}
    # The C version on two threads shows how much the machine has to give.
    in_c, half = crowd_baselines.with_c(YAML(typ="safe").load(FILE)), size // 2
    halves = [{name: each[at : at + half] for name, each in columns[0].items()} for at in (0, half)]
    with ThreadPoolExecutor(2) as pool:
        runs |= {"C 1": lambda: list(map(in_c, halves * 2)), "C 2": lambda: list(pool.map(in_c, halves * 2))}
        seconds = interleaved(runs, rounds=31)
    gain = ratio(seconds["1"], seconds["2"])
    print(f"two threads at a million agents: {gain:.2f}x", verdict(gain >= 1.6, "1.6x"))
    print(f"  the C version gains {ratio(seconds['C 1'], seconds['C 2']):.2f}x")


def other_shapes() -> None:
    size, guard = 100_000, volition.load("guard")
    many = BRAIN.replace(
        actions={f"{name}_{i}": each.replace(weight=1 - i / 100, consider=shuffled(each, i))
            for i in range(10) for name, each in BRAIN.actions.items()}
    )  # fmt: skip
    damped = BRAIN.replace(
        actions={
            name: each.replace(inertia=0.2, hold=0.5, cooldown=1) for name, each in BRAIN.actions.items()
        }
    )
    cases = {
        "the standard brain": (BRAIN, frames(size)),
        "in float64": (BRAIN, frames(size, np.float64)),
        "with 160 actions": (many, frames(size)),
        "with inertia, holds and cooldowns": (damped, frames(size)),
        "weighted, top 3": (BRAIN.replace(select="weighted", top=3), frames(size)),
        "guard, 1,000 agents x 200 targets": (
            guard,
            [
                {"health": 100 * RNG.random(1000, np.float32), "potions": 1}
                | {"distance": 30 * RNG.random((1000, 200), np.float32)}
                for _ in range(2)
            ],
        ),
    }
    runs = {}
    for name, (brain, columns) in cases.items():
        crowd, clock = (
            Crowd(brain, 1000 if brain is guard else size, threads=1),
            iter(np.arange(0, 99, 1 / 60)),
        )
        runs[name] = playing(lambda each, c=crowd, t=clock: c.decide(each, next(t)), columns, 2)
    for name, seconds in interleaved(runs, rounds=21).items():
        agents = 1000 if "guard" in name else size
        print(f"{name}, with `now`: {nanoseconds(seconds, 2 * agents):,.0f} ns an agent")


def shuffled(action: volition.Action, turn: int) -> list:
    """Its considerations over other inputs, so that copies share no work."""
    names = list(BRAIN.inputs)
    return [volition.Consider(names[(names.index(e.input) + turn) % 12], e.curve) for e in action.consider]


def whole_language() -> None:
    """The soldier of language.py among ten enemies, without its team, and with its memory of targets full."""
    soldier = volition.load(Path(__file__).with_name("soldier-brain.yaml"))
    strike = soldier.actions["strike"]
    alone = [each for each in strike.requires if each.input != "$target.team.strike"]
    soldier = soldier.with_action("strike", strike.replace(requires=alone))
    size, enemies = 100_000, 10
    crowd, phases = Crowd(soldier, size, threads=1), 7 * RNG.random((size, enemies), np.float32)
    columns = {
        "armed": True,
        "stance": RNG.integers(0, 3, size, np.int8),
        "health": 100 * RNG.random(size, np.float32),
        "kind": RNG.integers(0, 3, (size, enemies), np.int8),
    }
    seen = [{"distance": 17 + 16.5 * np.sin(phases + np.float32(turn / 20))} for turn in range(2)]
    for turn in range(25):
        columns["enemies.id"] = np.tile(np.arange(enemies) + turn, (size, 1))
        crowd.decide(columns | seen[0], now=20 * turn)
        crowd.fail(slice(None), now=20 * turn)

    clock, turns = iter(np.arange(500, 599, 1 / 4)), cycle(seen)
    minds = {agent: crowd.mind(agent) for agent in range(500)}
    contexts = [[crowd.context(agent, columns | each) for agent in minds] for each in seen]
    minds_clock, minds_turns = iter(np.arange(500, 599, 1 / 4).tolist()), cycle(contexts)

    def one_by_one() -> None:
        now = next(minds_clock)
        for mind, context in zip(minds.values(), next(minds_turns), strict=True):
            mind.decide(context, now)

    runs = {"Crowd": lambda: crowd.decide(columns | next(turns), next(clock)), "Mind": one_by_one}
    seconds = interleaved(runs, rounds=21, clock=time.process_time)
    own, of_minds = nanoseconds(seconds["Crowd"], size), nanoseconds(seconds["Mind"], len(minds))
    print(f"the soldier, {enemies} enemies: {own:,.0f} ns an agent, {of_minds / own:.0f}x a Mind's speed")


def memory_and_start() -> None:
    for size in (100_000, 1_000_000):
        columns = frames(size)[0]
        tracemalloc.start()
        Crowd(BRAIN, size, threads=1).decide(columns)
        print(
            f"{size:>9,} agents: {tracemalloc.get_traced_memory()[1] / size:.0f} bytes an agent at the peak"
        )
        tracemalloc.stop()
    script = [sys.executable, "-c", "import sys" + FIRST, FILE]
    first = statistics.median(float(subprocess.check_output(script)) for _ in range(5))
    print(f"a first decision, with loading LLVM and compiling: {first:.2f} s", verdict(first <= 0.5, "0.5 s"))


if __name__ == "__main__":
    print(machine())
    for part in (against_baselines, threads, other_shapes, whole_language, memory_and_start):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
