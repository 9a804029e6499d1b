"""The house over 200 seeds and over ten hours, and how fast it runs."""

import statistics
from collections import Counter, defaultdict

from timing import interleaved, machine, verdict

import volition

HOUSE = volition.load("house")
SEEDS = 200


def played(seed: int, seconds: float) -> dict[str, dict]:
    world = volition.World(HOUSE, seed=seed)
    world.run(seconds)
    return world.summary()["agents"]


def many_seeds() -> None:
    started: dict[str, Counter[str]] = defaultdict(Counter)
    failures: Counter[str] = Counter()
    lowest, fewest = 100.0, len(HOUSE.items)
    for seed in range(SEEDS):
        agents = played(seed, 600)
        used = [agent["items"] for agent in agents.values()]
        satisfied = [{need for item in each for need in HOUSE.items[item].gives} for each in used]
        low = min(agent["lowest"][need] for agent in agents.values() for need in ("hunger", "energy"))
        kinds = len({item for each in used for item in each})
        lowest, fewest = min(lowest, low), min(fewest, kinds)
        failures["every character satisfies every need"] += any(
            each != set(HOUSE.needs) for each in satisfied
        )
        failures["hunger and energy never reach 0"] += low <= 0
        failures["at least 12 kinds of item are used"] += kinds < 12
        failures["no two characters use items alike"] += any(used.count(each) > 1 for each in used)
        failures["some idling occurs"] += not any("idle" in agent["actions"] for agent in agents.values())
        for name, agent in agents.items():
            started[name].update(agent["actions"])
    for claim, count in failures.items():
        print(f"{claim}: {SEEDS - count} of {SEEDS} seeds", verdict(not count, "all"))
    print(f"lowest hunger or energy {lowest:.1f}; fewest kinds used {fewest}")
    shares = [
        [100 * each[action] / each.total() for each in started.values()]
        for action in [*HOUSE.full_brain.actions, "idle"]
    ]
    gap = max(max(each) - min(each) for each in shares)
    print(f"an action's share differs between characters by at most {gap:.1f} points", verdict(gap <= 5, "5"))


def ten_hours() -> None:
    agents = [agent for seed in range(10) for agent in played(seed, 36_000).values()]
    hunger, energy = (min(agent["lowest"][need] for agent in agents) for need in ("hunger", "energy"))
    print(
        f"ten hours on 10 seeds: lowest hunger {hunger:.1f}, energy {energy:.1f}",
        verdict(min(hunger, energy) > 0, "above 0"),
    )


def speed() -> None:
    def from_the_file() -> None:
        volition.World(volition.load("house")).run(600)

    times = interleaved(
        {"ten minutes": lambda: played(0, 600), "with loading, compiling and meshing": from_the_file}, 9
    )
    for name, each in times.items():
        print(f"{name}: {statistics.median(each):.2f} s", verdict(statistics.median(each) < 1, "under 1 s"))


if __name__ == "__main__":
    print(machine())
    speed()
    many_seeds()
    ten_hours()
