"""The bundled town for ten days on 100 seeds: who dies, and how the days are spent."""

import time
from collections import Counter

from timing import machine, verdict

import volition

TOWN = volition.load("town")
SEEDS, DAYS = 100, 10


def main() -> None:
    start, agents = time.process_time(), []
    for seed in range(SEEDS):
        world = volition.World(TOWN, seed=seed)
        world.run(DAYS * TOWN.clock.day)
        agents += world.summary()["agents"].values()
    deaths = sum(not agent["alive"] for agent in agents)
    print(f"{DAYS} days on {SEEDS} seeds: {deaths} of {len(agents)} die", verdict(not deaths, "none"))
    print(f"a run takes {(time.process_time() - start) / SEEDS:.2f} s")
    for need in TOWN.needs:
        print(f"lowest {need}: {min(agent['lowest'][need] for agent in agents):.1f}")
    uses = sum((Counter(agent["items"]) for agent in agents), Counter())
    for item in TOWN.items:
        print(f"{item}: {uses[item] / SEEDS / DAYS:.1f} uses a day")


if __name__ == "__main__":
    print(machine())
    main()
