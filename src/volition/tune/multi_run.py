"""`run_many`: how a scenario goes over many seeds, with 95% intervals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from volition import limits
from volition.errors import UsageError
from volition.faults import finite, whole_seed
from volition.tune.intervals import mean_interval, share_interval
from volition.tune.objectives.measured_run import ActionTimer
from volition.tune.parallel.workers import workers_for
from volition.world.definition.scenario import Scenario, expect_scenario, run_steps
from volition.world.simulation.world import World

_STEPS_A_TASK = 20_000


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
    """Run the seeds from `seed` up, and return what `volition run --runs --json` prints.

    `progress` is called with the count of finished runs. After Ctrl-C, the result is of those.
    """
    expect_scenario(scenario)
    if not isinstance(runs, int) or not 1 <= runs <= limits.RUNS:
        raise UsageError(f"runs must be a whole number from 1 to {limits.RUNS:,}, not {runs!r}.")
    if finite(seconds) is None or seconds <= 0:
        raise UsageError(f"seconds must be a finite number above 0, not {seconds!r}.")
    seeds = range(whole_seed(seed), seed + runs)
    work = run_steps(scenario, seconds) * len(scenario.agents) + 100
    size = max(min(_STEPS_A_TASK // work, runs // 8), 1)
    done: list[dict[str, Any]] = []
    with workers_for(partial(_run_seeds, scenario, seconds), workers, cluster) as pool:
        try:
            for some in pool.each([seeds[i : i + size] for i in range(0, runs, size)]):
                done += some
                if progress is not None:
                    progress(len(done))
        except KeyboardInterrupt:
            if not done:
                raise
    agents = {name: _agent_statistics(scenario, [each[name] for each in done]) for name in scenario.agents}
    return {"runs": len(done), "seed": seed, "seconds": float(seconds), "agents": agents}


def _run_seeds(scenario: Scenario, seconds: float, seeds: range) -> list[dict[str, Any]]:
    found = []
    for seed in seeds:
        world = World(scenario, seed=seed)
        timer = ActionTimer(world)
        world.run(seconds)
        agent_runs = world.summary()["agents"]
        for name, run in agent_runs.items():
            lived = (world.time if run["alive"] else run["died_at"]) or 1.0
            switches = 60 * timer.switches[name] / lived
            run |= {"seed": seed, "shares": timer.shares(name, lived), "switches": switches}
        found.append(agent_runs)
    return found


def _agent_statistics(scenario: Scenario, agent_runs: Sequence[dict[str, Any]]) -> dict[str, Any]:
    dead = [run for run in agent_runs if not run["alive"]]
    actions = dict.fromkeys(
        [*scenario.full_brain.actions, *(name for f in agent_runs for name in f["shares"])]
    )
    return {
        "alive": share_interval(len(agent_runs) - len(dead), len(agent_runs)),
        "died_at": mean_interval([run["died_at"] for run in dead]) if dead else None,
        "causes": dict(Counter(run["cause"] for run in dead).most_common()),
        "fatal_seeds": [run["seed"] for run in dead],
        **{
            key: mean_interval([run[key] for run in agent_runs])
            for key in ("mean_happiness", "switches", "walked")
        },
        "lowest": {
            need: mean_interval([run["lowest"][need] for run in agent_runs]) for need in scenario.needs
        },
        "shares": {
            name: mean_interval([run["shares"].get(name, 0.0) for run in agent_runs]) for name in actions
        },
    }
