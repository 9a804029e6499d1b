"""A brain that uses the whole language, against the same behaviour with its bookkeeping done by the game."""

import math
import random
import statistics
import tracemalloc
from collections import Counter
from pathlib import Path

from timing import interleaved, machine, ratio

import volition
from volition import Action, Brain, Consider, Group, Input, Require, curves

SOLDIER = volition.load(Path(__file__).with_name("soldier-brain.yaml"))
SQUAD, ENEMIES, FRAMES = 4, 10, 250
WORTH = {"medic": 1.0, "grunt": 0.6, "tank": 0.0}

PLAIN = Brain(
    inputs={
        **{name: Input() for name in ("armed", "may_throw", "may_retreat")},
        "health": Input(0, 100),
        "pressure": Input(0, 0.2),
        "patrolled": Input(0, 30),
        "distance": Input(0, 30, of="enemies"),
        **{name: Input(of="enemies") for name in ("worth", "is_open", "is_current")},
    },
    actions={
        "strike": Action(
            Consider("distance", curves.Power(3), invert=True),
            Consider("worth"),
            targets="enemies",
            requires="is_open",
        ),
        "shoot": Action(
            Consider("distance", curves.Power(), invert=True),
            Consider("is_current", curves.Linear(scale=0.25, offset=0.75)),
            targets="enemies",
            weight=0.6,
            requires="armed",
        ),
        "grenade": Action(requires="may_throw"),
        "retreat": Action(
            Group(
                Consider("pressure", curves.Power()),
                Consider("health", curves.Power(), invert=True),
                combine="max",
            ),
            requires="may_retreat",
        ),
        "patrol": Action(Consider("patrolled", invert=True), weight=0.2),
    },
)


class Bookkeeper:
    """A mind of the plain brain, and all that a game must then remember and count for it."""

    def __init__(self, strikers: Counter) -> None:
        self.mind, self.strikers = PLAIN.mind(), strikers
        self.action = self.target = None
        self.started, self.melee_ended, self.thrown, self.failed = 0.0, -math.inf, 0, {}

    def decide(self, seen: dict, now: float) -> volition.Choice:
        distances = [each["distance"] for each in seen["enemies"]]
        close = sum(distance < 8 for distance in distances)
        is_striking = self.action == "strike"
        may_melee = seen["stance"] != "prone" and now - self.melee_ended >= 3
        enemies = [
            {
                "id": (name := each["id"]),
                "distance": each["distance"],
                "worth": WORTH[each["kind"]],
                "is_current": name == self.target,
                "is_open": may_melee
                and (not is_striking or name == self.target)
                and now - self.failed.get(name, -math.inf) >= 10
                and self.strikers[name] - is_striking < 2,
            }
            for each in seen["enemies"]
        ]
        context = {
            "armed": seen["armed"],
            "health": seen["health"],
            "may_throw": self.thrown < 3 and (close >= 4 or min(distances) < 1),
            "may_retreat": self.action == "retreat" or seen["health"] < 40,
            "pressure": close / max(seen["health"], 1),
            "patrolled": now - self.started if self.action == "patrol" else 0,
            "enemies": enemies,
        }
        choice = self.mind.decide(context, now)
        if choice.changed:
            self._stop(now)
            self.action, self.target, self.started = choice.action, choice.target and choice.target["id"], now
            self.strikers[self.target] += self.action == "strike"
        return choice

    def fail(self, now: float) -> None:
        self.mind.finish(now)
        if self.action == "strike":
            self.failed[self.target] = now
        self._stop(now)

    def _stop(self, now: float) -> None:
        if self.action == "strike":
            self.melee_ended = now
            self.strikers[self.target] -= 1
        self.thrown += self.action == "grenade"
        self.action = self.target = None


def fight() -> list[tuple[float, int, dict, bool]]:
    """Return each decision's time, its soldier, what that sees, and whether the chosen action then fails."""
    rng, turns = random.Random(1), []
    kinds = [rng.choice(list(WORTH)) for _ in range(ENEMIES)]
    phases = [[rng.uniform(0, 7) for _ in kinds] for _ in range(SQUAD)]
    for frame in range(FRAMES):
        for soldier, own in enumerate(phases):
            now = frame / 4
            distances = [17 + 16.5 * math.sin(now / 5 + phase) for phase in own]
            seen = {
                "armed": frame % 50 < 40,
                "stance": "prone" if frame % 90 > 80 else "standing",
                "health": 55 + 45 * math.cos(now / 9 + soldier),
                "enemies": [{"id": i, "distance": distances[i], "kind": kinds[i]} for i in range(ENEMIES)],
            }
            turns.append((now, soldier, seen, rng.random() < 0.05))
    return turns


def play(squad: list, turns: list) -> list[tuple[str | None, int | None]]:
    chosen = []
    for now, soldier, seen, fails in turns:
        choice = squad[soldier].decide(seen, now)
        chosen.append((choice.action, choice.target and choice.target["id"]))
        if fails:
            squad[soldier].fail(now)
    return chosen


def in_the_brain(turns: list) -> list:
    team = volition.Team()
    return play([SOLDIER.mind(team=team) for _ in range(SQUAD)], turns)


def in_the_game(turns: list) -> list:
    strikers = Counter()
    return play([Bookkeeper(strikers) for _ in range(SQUAD)], turns)


def speed() -> None:
    turns = fight()
    assert in_the_brain(turns) == in_the_game(turns), "the two choose differently"
    print("chosen:", dict(Counter(action for action, _ in in_the_brain(turns))))
    runs = {"in the brain": lambda: in_the_brain(turns), "in the game": lambda: in_the_game(turns)}
    seconds = interleaved(runs, rounds=31)
    for name, times in seconds.items():
        micros = statistics.median(times) / len(turns) * 1e6
        print(
            f"bookkeeping {name:12} {micros:5.1f} us {ratio(times, seconds['in the game']):5.2f} of the time"
        )


def memory() -> None:
    once = [Require("$target.count", below=1), Require("$target.team", below=1)]
    mind = Brain(actions={"loot": Action(targets="chests", requires=once)}).mind(team=volition.Team())
    tracemalloc.start()
    for number in range(1, 1_000_001):
        mind.decide({"chests": [{"id": number}]})
        if number in (1000, 1_000_000):
            print(f"after {number:,} targets a mind holds {tracemalloc.get_traced_memory()[0] / 1000:.1f} kB")
    tracemalloc.stop()


if __name__ == "__main__":
    print(machine())
    speed()
    memory()
