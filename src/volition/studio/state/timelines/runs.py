"""Run a scenario, and keep all that the page shows of it."""

from __future__ import annotations

import io
import math
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from volition import limits
from volition.errors import UsageError
from volition.recording.recorder import Recorder
from volition.studio.state.background_tasks import Pacer, Worker
from volition.studio.state.timelines.activity import AgentActivity
from volition.studio.state.timelines.trace_index import DecisionLog
from volition.world.definition.scenario import Scenario, run_steps
from volition.world.navigation.floor import Point
from volition.world.simulation.snapshots import Event, Snapshot
from volition.world.simulation.world import World

_MOST_FRAMES = 1500
"""So many are kept at even times. There is also one at each time that an agent begins something."""

ItemPlace = tuple[str, Point | None]
"""An item's name, and one of its places."""


class AgentFrame(NamedTuple):
    alive: bool
    route: tuple[Point, ...]
    """Where it is, and then the corners that are left of its walk."""
    needs: dict[str, float | None]


class RunFrame(NamedTuple):
    time: float
    agents: dict[str, AgentFrame]


@dataclass
class Observed:
    """All of a run but its decisions."""

    frames: list[RunFrame] = field(default_factory=list)
    activities: dict[str, AgentActivity] = field(default_factory=dict)
    summaries: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By agent, as `World.summary` gives them."""
    uses: Counter[ItemPlace] = field(default_factory=Counter)
    """How many uses were finished."""
    steps_taken: Counter[ItemPlace] = field(default_factory=Counter)
    """In how many steps somebody was using it, or on the way to."""


@dataclass(frozen=True, eq=False)
class StudioRun:
    scenario: Scenario
    log: DecisionLog
    observed: Observed

    @property
    def summaries(self) -> dict[str, dict[str, Any]]:
        return self.observed.summaries

    @property
    def end(self) -> float:
        return self.observed.frames[-1].time

    def frame_at(self, time: float) -> RunFrame:
        frames = self.observed.frames
        return frames[max(bisect_right(frames, time, key=lambda each: each.time) - 1, 0)]

    def uses_of(self, item: str) -> int:
        return sum(count for (name, _), count in self.observed.uses.items() if name == item)

    def share_taken(self, item: str) -> float:
        """Return the share of the run for which an item was taken, as a mean over its places."""
        steps = sum(count for (name, _), count in self.observed.steps_taken.items() if name == item)
        return steps * self.scenario.step / (self.end * len(self.scenario.items[item].places) or 1)


async def run_scenario(
    scenario: Scenario, seconds: float, seed: int, worker: Worker, pacer: Pacer
) -> StudioRun:
    trace, observed = await worker.run(simulate, scenario, seconds, seed)
    log = DecisionLog(partial(io.BytesIO, trace), "the run")
    await log.catch_up(pacer)
    return StudioRun(scenario, log, observed)


def simulate(scenario: Scenario, seconds: float, seed: int) -> tuple[bytes, Observed]:
    """Return a run's trace, and all else that was seen of it."""
    world, text, events = World(scenario, seed=seed), io.StringIO(), list[Event]()
    world.record(Recorder(text))
    world.subscribe(events.append)
    observed = Observed(activities={name: AgentActivity() for name in scenario.agents})
    steps = max(run_steps(scenario, seconds), 1)
    every = math.ceil(steps / _MOST_FRAMES)
    before = world.snapshot()
    for step in range(steps):
        world.step()
        after = world.snapshot()
        if step % every == 0 or any(each.kind == "started" for each in events):
            observed.frames.append(_frame(before))
        _note_step(observed, scenario, before, after, events)
        events.clear()
        before = after
        if world.over:
            break
        if text.tell() > limits.STUDIO_RUN_BYTES:
            advice = f"Try at most {world.time:.0f} seconds."
            raise UsageError(f"This run has too many decisions to keep. {advice}")
    observed.frames.append(_frame(before))
    observed.summaries = world.summary()["agents"]
    return text.getvalue().encode(), observed


def _note_step(
    observed: Observed, scenario: Scenario, before: Snapshot, after: Snapshot, events: list[Event]
) -> None:
    taken = {id for id, each in after.items.items() if each.users}
    for event in events:
        observed.activities[event.agent].note_event(scenario, event)
        if event.kind == "used" and event.item is not None:
            observed.uses[after.items[event.item].name, after.items[event.item].at] += 1
            taken.add(event.item)
    observed.steps_taken.update((after.items[id].name, after.items[id].at) for id in taken)
    for name, activity in observed.activities.items():
        activity.note_step(scenario, before.time, before.agents[name], after.agents[name])


def _frame(snapshot: Snapshot) -> RunFrame:
    agents = {
        name: AgentFrame(
            each.alive,
            () if each.position is None else (each.position, *each.path),
            {need: level.value for need, level in each.needs.items()},
        )
        for name, each in snapshot.agents.items()
    }
    return RunFrame(snapshot.time, agents)
