"""Many agents among many items: a town of copies of the house, walls and all, with streets between."""

import dataclasses
import math
import resource
import subprocess
import sys
import time

from timing import machine, verdict

import volition

HOUSE = volition.load("house")
SECONDS = 120
STREET = 4


def town(agents: int, solid: bool = False, **rules: float | None) -> volition.Scenario:
    """Four agents and 17 items a house. With `solid`, the items have their sizes."""
    houses = agents // len(HOUSE.agents)
    across, (width, height) = math.ceil(math.sqrt(houses)), (each + STREET for each in HOUSE.map.size)
    plots = [(width * (i % across) + STREET, height * (i // across) + STREET) for i in range(houses)]
    walls = [(x + dx, y + dy, *size) for x, y, *size in HOUSE.map.walls for dx, dy in plots]
    items = {
        name: dataclasses.replace(
            item,
            size=item.size if solid else None,
            at=[(x + dx, y + dy) for dx, dy in plots for x, y in item.places],
        )
        for name, item in HOUSE.items.items()
    }
    people = {
        f"{name} {i}": dataclasses.replace(agent, at=(agent.at[0] + dx, agent.at[1] + dy))
        for i, (dx, dy) in enumerate(plots)
        for name, agent in HOUSE.agents.items()
    }
    size = (width * across + STREET, height * math.ceil(houses / across) + STREET)
    return HOUSE.replace(map=volition.Map(size=size, walls=walls), items=items, agents=people, **rules)


def measure(agents: int, sight: float, penalty: float, solid: bool) -> None:
    """Print the seconds of set-up and of running, the megabytes added, and the uses finished."""
    volition.World(HOUSE).run(30)  # So that imports are not counted.
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    world = volition.World(town(agents, solid, sight=sight or None, distance_penalty=penalty))
    ready = time.process_time()
    world.run(SECONDS)
    running, peak = time.process_time() - ready, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    uses = sum(sum(agent["items"].values()) for agent in world.summary()["agents"].values())
    print(ready - start, running, (peak - before) / (2**20 if sys.platform == "darwin" else 2**10), uses)


def run(agents: int, sight: float, penalty: float, solid: bool = False) -> tuple[float, float]:
    """Each run has a process of its own, so that its peak memory can be read."""
    arguments = [str(agents), str(sight), str(penalty), *(["solid"] if solid else [])]
    output = subprocess.check_output([sys.executable, __file__, *arguments])
    setup, running, megabytes, uses = map(float, output.split())
    print(
        f"{agents:6,} agents, {agents // 4 * 17:6,} {'solid ' if solid else ''}items, "
        f"sight {sight or 'none':4}, penalty {penalty:4}: "
        f"set-up {setup:4.1f} s, {SECONDS / running:5.2f}x real time, {megabytes:4.0f} MB, {uses:6,.0f} uses",
        verdict(running <= SECONDS, "1x"),
        verdict(megabytes < 600, "600 MB"),
    )
    return setup + running, megabytes


if __name__ == "__main__":
    if len(sys.argv) > 1:
        measure(int(sys.argv[1]), float(sys.argv[2]), float(sys.argv[3]), "solid" in sys.argv[4:])
        sys.exit()
    print(machine())
    run(1000, 0, 0.0)
    run(1000, 0, 0.05)
    before, large, after = (run(agents, 15, 0.05) for agents in (1000, 10_000, 1000))
    for i, what in enumerate(("time", "memory")):
        growth = 2 * large[i] / (before[i] + after[i])
        print(
            f"ten times the agents, items and area take {growth:.1f} times the {what}",
            verdict(growth <= 15, "15"),
        )
    run(10_000, 15, 0.05, solid=True)
