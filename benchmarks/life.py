"""How fast the life scenario runs, and whether a longer run takes more memory."""

import dataclasses
import statistics
import tracemalloc

from timing import interleaved, machine, ratio, verdict

import volition

LIFE = volition.load("life")
# The character dies at 301 s. For a long run, the same scenario is played with nothing fatal.
ENDLESS = LIFE.replace(
    needs={name: dataclasses.replace(need, fatal=False) for name, need in LIFE.needs.items()}
)
SECONDS = 30_100


def many_lives() -> None:
    for _ in range(100):
        volition.World(LIFE).run(600)


def peak_bytes(seconds: int) -> int:
    tracemalloc.start()
    volition.World(ENDLESS).run(seconds)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


if __name__ == "__main__":
    print(machine())
    times = interleaved(
        {"100 whole lives": many_lives, "one long run": lambda: volition.World(ENDLESS).run(SECONDS)}, 15
    )
    for name, each in times.items():
        speed = SECONDS / statistics.median(each)
        print(f"{name}: {speed:,.0f} simulated seconds a second", verdict(speed >= 1e5, "100,000"))
    print(f"starting afresh each life costs {ratio(*times.values()):.2f} times as much")
    short, long = peak_bytes(3_000), peak_bytes(300_000)
    print(
        f"peak memory: {short:,} bytes for 3,000 s, and {long:,} for 300,000 s",
        verdict(long < 1.5 * short, "no growth"),
    )
