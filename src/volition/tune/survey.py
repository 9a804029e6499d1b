"""`run_many`: how a scenario goes over many seeds, with 95% intervals."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from statistics import NormalDist, fmean, stdev
from typing import Any

from volition.errors import UsageError
from volition.faults import finite, whole_seed
from volition.tune.objectives.playing import Timesheet
from volition.tune.parallel.workers import workers_for
from volition.world.definition.scenario import Scenario, expect_scenario
from volition.world.simulation.world import World

_LEVEL = 0.95
_STEPS_A_TASK = 20_000

Interval = dict[str, float | None]


def run_many(
    scenario: Scenario,
    runs: int,
    *,
    seconds: float = 600,
    seed: int = 0,
    workers: int | None = None,
    cluster: Any = None,
    progress: Callable[[int], object] | None = None,
) -> dict[str, Any]:
    """Run the seeds from `seed` up, and give what `volition run --runs --json` prints.

    `progress` hears how many runs are done. After Ctrl-C, the result is of those.
    """
    expect_scenario(scenario)
    if not isinstance(runs, int) or runs < 1:
        raise UsageError(f"runs must be a whole number from 1, not {runs!r}.")
    if finite(seconds) is None or seconds <= 0:
        raise UsageError(f"seconds must be a finite number above 0, not {seconds!r}.")
    seeds = range(whole_seed(seed), seed + runs)
    size = max(min(_STEPS_A_TASK // (scenario.steps_in(seconds) * len(scenario.agents) + 100), runs // 8), 1)
    done: list[dict[str, Any]] = []
    with workers_for(partial(_run, scenario, seconds), workers, cluster) as pool:
        try:
            for some in pool.each([seeds[i : i + size] for i in range(0, runs, size)]):
                done += some
                if progress is not None:
                    progress(len(done))
        except KeyboardInterrupt:
            if not done:
                raise
    agents = {name: _agent(scenario, [each[name] for each in done]) for name in scenario.agents}
    return {"runs": len(done), "seed": seed, "seconds": float(seconds), "agents": agents}


def _run(scenario: Scenario, seconds: float, seeds: range) -> list[dict[str, Any]]:
    found = []
    for seed in seeds:
        world = World(scenario, seed=seed)
        sheet = Timesheet(world)
        world.run(seconds)
        found.append(fates := world.summary()["agents"])
        for name, fate in fates.items():
            lived = (world.time if fate["alive"] else fate["died_at"]) or 1.0
            shares = {action: spent / lived for action, spent in sheet.seconds(name).items()}
            fate |= {"seed": seed, "shares": shares, "switches": 60 * sheet.switches[name] / lived}
    return found


def _agent(scenario: Scenario, fates: Sequence[dict[str, Any]]) -> dict[str, Any]:
    dead = [fate for fate in fates if not fate["alive"]]
    actions = dict.fromkeys([*scenario.full_brain.actions, *(name for f in fates for name in f["shares"])])
    return {
        "alive": share_interval(len(fates) - len(dead), len(fates)),
        "died_at": mean_interval([fate["died_at"] for fate in dead]) if dead else None,
        "causes": dict(Counter(fate["cause"] for fate in dead).most_common()),
        "fatal_seeds": [fate["seed"] for fate in dead],
        **{
            key: mean_interval([fate[key] for fate in fates])
            for key in ("mean_happiness", "switches", "walked")
        },
        "lowest": {need: mean_interval([fate["lowest"][need] for fate in fates]) for need in scenario.needs},
        "shares": {
            name: mean_interval([fate["shares"].get(name, 0.0) for fate in fates]) for name in actions
        },
    }


def share_interval(count: int, of: int) -> Interval:
    """Wilson's, which stays honest when none or all are counted."""
    share, z = count / of, NormalDist().inv_cdf((1 + _LEVEL) / 2)
    middle, shrink = share + z * z / (2 * of), 1 + z * z / of
    reach = z * math.sqrt(share * (1 - share) / of + (z / (2 * of)) ** 2)
    low, high = (middle - reach) / shrink if count else 0.0, (middle + reach) / shrink if count < of else 1.0
    return {"mean": share, "low": low, "high": high}


def mean_interval(values: Sequence[float]) -> Interval:
    """Student's. One value has none."""
    mean = fmean(values)
    if len(values) < 2:
        return {"mean": mean, "low": None, "high": None}
    reach = _student(len(values) - 1) * stdev(values) / math.sqrt(len(values))
    return {"mean": mean, "low": mean - reach, "high": mean + reach}


def _student(freedom: int) -> float:
    """With t = sqrt(freedom) * tan(a), the density of a is in proportion to cos(a) ** (freedom - 1)."""
    steps, widest = 2000, min(math.pi / 2, 12 / math.sqrt(freedom))
    weights = [math.cos(widest * (i + 0.5) / steps) ** (freedom - 1) for i in range(steps)]
    left, whole = _LEVEL * sum(weights), 0
    while left > weights[whole]:
        left, whole = left - weights[whole], whole + 1
    return math.sqrt(freedom) * math.tan(widest * (whole + left / weights[whole]) / steps)
