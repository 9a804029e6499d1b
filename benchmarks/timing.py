"""Time rivals in turns within one run, so that a busy moment on the machine slows them all alike."""

import platform
import statistics
import time
from collections.abc import Callable, Mapping


def interleaved(
    rivals: Mapping[str, Callable[[], object]], rounds: int, clock: Callable[[], float] = time.perf_counter
) -> dict[str, list[float]]:
    """Each rival's seconds in each round, after one round to warm up."""
    seconds: dict[str, list[float]] = {name: [] for name in rivals}
    for turn in range(rounds + 1):
        for name in list(rivals)[:: 1 if turn % 2 else -1]:
            start = clock()
            rivals[name]()
            seconds[name].append(clock() - start)
    return {name: times[1:] for name, times in seconds.items()}


def ratio(above: list[float], below: list[float]) -> float:
    """The median of the ratios within a round."""
    return statistics.median(a / b for a, b in zip(above, below, strict=True))


def verdict(met: bool, target: str) -> str:
    return f"(target {target}: {'met' if met else 'MISSED'})"


def machine() -> str:
    return f"{platform.python_implementation()} {platform.python_version()} on {platform.machine()}"
