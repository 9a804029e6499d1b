"""`Mind.decide` on both backends against release 0.1.0, in best and realistic cases. It needs git.

Each rival is a process of its own, since two versions cannot be imported into one. They take turns.
"""

import io
import json
import os
import random
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, make_dataclass
from pathlib import Path

from timing import machine, ratio, verdict

HERE = Path(__file__).parent
RELEASE = "dd0b477"
DECISIONS, ROUNDS = 2000, 41
TARGETS = {"standard, a dict": 5, "standard, an object": 8, "guard, ten enemy objects": 15}
NAMES = [sys.intern(f"in{i}") for i in range(12)]
Standard = make_dataclass("Standard", NAMES)


@dataclass
class Enemy:
    id: int
    distance: float


@dataclass
class Guard:
    health: float
    potions: int
    enemies: list[Enemy]


def cases(backend: dict[str, str]) -> dict[str, Callable[[], list]]:
    """Return, by name, functions that each make the same decisions with a new mind at every call."""
    import volition

    rng = random.Random(1)
    dicts = [{name: rng.random() for name in NAMES} for _ in range(DECISIONS)]
    objects = [Standard(**each) for each in dicts]
    guards = [
        Guard(rng.uniform(0, 100), rng.randint(0, 3), [Enemy(i, rng.uniform(0, 30)) for i in range(10)])
        for _ in range(DECISIONS)
    ]
    standard, guard = volition.load(HERE / "standard-brain.yaml"), volition.load("guard")
    weighted = standard.replace(select="weighted")
    readers = {"distance": lambda context, enemy: enemy.distance}

    def case(brain: volition.Brain, contexts: list, **options: object) -> Callable[[], list]:
        def play() -> list:
            mind = brain.mind(**options, **backend)
            return [mind.decide(context, frame / 10).action for frame, context in enumerate(contexts)]

        return play

    def among() -> list:
        mind, allowed = standard.mind(**backend), ["a1", "a2", "a3", "a4"]
        return [mind.decide(context, among=allowed).action for context in dicts]

    return {
        "standard, a dict": case(standard, dicts),
        "standard, an object": case(standard, objects),
        "standard, a weighted draw": case(weighted, dicts),
        "standard, among four actions": among,
        "guard, ten enemy objects": case(guard, guards),
        "guard, with a reader for distance": case(guard, guards, readers=readers),
    }


def serve(backend: dict[str, str]) -> None:
    """Time each case that standard input names, and print its seconds and a checksum of its choices."""
    plays = cases(backend)
    print(json.dumps(list(plays)), flush=True)
    for line in sys.stdin:
        start = time.thread_time()
        chosen = plays[line.strip()]()
        print(json.dumps([time.thread_time() - start, zlib.crc32(repr(chosen).encode())]), flush=True)


def start(source: Path, **backend: str) -> subprocess.Popen:
    command, env = [sys.executable, __file__, json.dumps(backend)], os.environ | {"PYTHONPATH": str(source)}
    return subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def compare(rivals: dict[str, subprocess.Popen]) -> None:
    names, *_ = (json.loads(each.stdout.readline()) for each in rivals.values())
    for name in names:
        seconds, checksums = {rival: [] for rival in rivals}, set()
        for turn in range(ROUNDS + 1):
            for rival in list(rivals)[:: 1 if turn % 2 else -1]:
                print(name, file=rivals[rival].stdin, flush=True)
                took, checksum = json.loads(rivals[rival].stdout.readline())
                seconds[rival] += [took] if turn else []
                checksums.add(checksum)
        assert len(checksums) == 1, f"they choose differently in {name!r}"
        times = (
            f"{rival} {statistics.median(each) / DECISIONS * 1e6:5.2f} us" for rival, each in seconds.items()
        )
        native, python = (ratio(seconds["0.1.0"], seconds[each]) for each in ("native", "python"))
        met = verdict(native >= TARGETS[name], f"{TARGETS[name]}x") if name in TARGETS else ""
        print(f"{name:34} {', '.join(times)}: native {native:.1f}x, python {python:.2f}x {met}")


def main() -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=HERE.parent)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        rivals = {"0.1.0": start(Path(folder) / "src")}
        rivals |= {backend: start(HERE.parent / "src", backend=backend) for backend in ("native", "python")}
        compare(rivals)
        for each in rivals.values():
            each.communicate()


if __name__ == "__main__":
    serve(json.loads(sys.argv[1])) if sys.argv[1:] else main()
