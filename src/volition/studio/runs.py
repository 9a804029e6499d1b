"""Run a scenario and keep all that the page shows of it, and replay a log with another brain."""

from __future__ import annotations

import asyncio
import io
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from volition.decide.brain import Brain
from volition.decide.record import Record
from volition.decide.recorded import decide_again
from volition.decide.recorder import Recorder
from volition.errors import FileError
from volition.studio.later import Pace
from volition.studio.log import Log
from volition.world.scenario import Scenario
from volition.world.views import Snapshot
from volition.world.world import World

_MOST_FRAMES = 1500


@dataclass(frozen=True, eq=False)
class Run:
    scenario: Scenario
    log: Log
    frames: list[Snapshot]
    fates: dict[str, dict[str, Any]]
    """By agent, as `World.summary` gives them."""

    @property
    def end(self) -> float:
        return self.frames[-1].time


async def run(scenario: Scenario, seconds: float, seed: int, pace: Pace) -> Run:
    world, text = await asyncio.to_thread(World, scenario, seed=seed), io.StringIO()
    world.record(Recorder(text))
    steps, frames = scenario.steps_in(seconds), [world.snapshot()]
    every = math.ceil(steps / _MOST_FRAMES)
    for step in range(1, steps + 1):
        world.step()
        if step % every == 0 or step == steps or world.over:
            frames.append(world.snapshot())
        if world.over:
            break
        await pace.breathe()
    log = Log(io.BytesIO(text.getvalue().encode()), "the run")
    await log.catch_up(pace)
    return Run(scenario, log, frames, world.summary()["agents"])


@dataclass(eq=False)
class Replayed:
    """The decisions of a log that a brain makes differently, as far as it has got."""

    log: Log
    brain: Brain
    done: int = 0
    changed: list[int] = field(default_factory=list)
    by_mind: dict[str, list[int]] = field(default_factory=dict)
    tally: Counter[tuple[str | None, str | None]] = field(default_factory=Counter)
    first: dict[tuple[str | None, str | None], int] = field(default_factory=dict)

    async def catch_up(self, pace: Pace) -> None:
        for number, record in self._rest():
            if number == 0:  # This compiles the brain.
                new = await asyncio.to_thread(decide_again, record, self.brain)
            else:
                new = decide_again(record, self.brain)
            if (new.action, new.target) != (record.choice.action, record.choice.target):
                self.changed.append(number)
                self.by_mind.setdefault(record.mind, []).append(number)
                self.tally[record.choice.action, new.action] += 1
                self.first.setdefault((record.choice.action, new.action), number)
            self.done = number + 1
            await pace.breathe()

    def _rest(self) -> Iterator[tuple[int, Record]]:
        while self.done < len(self.log):
            try:
                record = self.log.read(self.done)
            except FileError:  # It is told of when the designer comes to that decision.
                self.done += 1
            else:
                yield self.done, record
