"""Run a scenario, and keep all that the page shows of it."""

from __future__ import annotations

import io
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from volition import limits
from volition.errors import UsageError
from volition.recording.recorder import Recorder
from volition.studio.state.background_tasks import Pacer, Worker
from volition.studio.state.trace_index import DecisionLog
from volition.world.definition.scenario import Scenario, run_steps
from volition.world.navigation.floor import Point
from volition.world.simulation.world import World

_MOST_FRAMES = 1500


class AgentFrame(NamedTuple):
    alive: bool
    action: str | None
    route: tuple[Point, ...]
    """Where it is, and then the corners that are left of its walk."""
    needs: dict[str, float | None]


class RunFrame(NamedTuple):
    time: float
    agents: dict[str, AgentFrame]


@dataclass(frozen=True, eq=False)
class StudioRun:
    scenario: Scenario
    log: DecisionLog
    frames: list[RunFrame]
    summaries: dict[str, dict[str, Any]]
    """By agent, as `World.summary` gives them."""

    @property
    def end(self) -> float:
        return self.frames[-1].time


async def run_scenario(
    scenario: Scenario, seconds: float, seed: int, worker: Worker, pacer: Pacer
) -> StudioRun:
    trace, frames, summaries = await worker.run(_simulate, scenario, seconds, seed)
    log = DecisionLog(io.BytesIO(trace), "the run")
    await log.catch_up(pacer)
    return StudioRun(scenario, log, frames, summaries)


def _simulate(scenario: Scenario, seconds: float, seed: int) -> tuple[bytes, list[RunFrame], dict[str, Any]]:
    world = World(scenario, seed=seed)
    text = io.StringIO()
    world.record(Recorder(text))
    steps = max(run_steps(scenario, seconds), 1)
    frames = [_frame(world)]
    every = math.ceil(steps / _MOST_FRAMES)
    for step in range(1, steps + 1):
        world.step()
        if step % every == 0 or step == steps or world.over:
            frames.append(_frame(world))
        if world.over:
            break
        if text.tell() > limits.STUDIO_RUN_BYTES:
            advice = f"Try at most {world.time:.0f} seconds."
            raise UsageError(f"This run has too many decisions to keep. {advice}")
    return text.getvalue().encode(), frames, world.summary()["agents"]


def _frame(world: World) -> RunFrame:
    agents = {
        name: AgentFrame(
            each.alive,
            None if each.phase in ("idle", "dead") else each.action,
            () if each.position is None else (each.position, *each.path),
            {need: level.value for need, level in each.needs.items()},
        )
        for name, each in world.snapshot().agents.items()
    }
    return RunFrame(world.time, agents)
