"""The world as it is watched: pause, speed, the time between two steps, reloads, and the latest decisions."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property, partial

from volition.decide.candidate import Candidate, place_of
from volition.decide.mind_state import Choice
from volition.decide.situation import Situation
from volition.errors import UsageError
from volition.explain.trace import Trace, explain
from volition.explain.unmet_conditions import UnmetConditions
from volition.files.reloading import Reloader
from volition.mind.brain_and_mind import core_of
from volition.world.definition.scenario import Scenario
from volition.world.navigation.floor import Point, remaining_route, route_length
from volition.world.simulation.snapshots import Snapshot
from volition.world.simulation.world import World

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0)
_MOST_STEPS = 100
"""In one frame. Past this the game runs slower than asked, and the window stays alive."""
_MOST_RECORDED = 12
"""Agents whose decisions are recorded. That turns off offer pruning, which is too slow for a whole town."""


@dataclass
class ShownDecision:
    """An agent's latest decision. Its trace is computed on first use."""

    situation: Situation
    time: float
    """For a spell of idling, when that began."""
    action: str | None
    _unmet: dict[tuple[str, int], list[str]] = field(default_factory=dict, init=False)

    @cached_property
    def trace(self) -> Trace:
        return explain(self.situation)

    def unmet(self, candidate: Candidate) -> list[str]:
        """Return a clause, to follow "until", for each thing that keeps a candidate out."""
        if (place := place_of(candidate)) not in self._unmet:
            self._unmet[place] = UnmetConditions(self.situation, candidate).clauses()
        return self._unmet[place]


class Playback:
    def __init__(self, reloader: Reloader, seed: int) -> None:
        self.reloader, self._seed = reloader, seed
        self.paused, self.speed = False, 1.0
        self._selected: str | None = None
        self.snapshot: Snapshot
        self.restart()

    def restart(self) -> None:
        if not isinstance(scenario := self.reloader.current, Scenario):
            raise UsageError(
                f"{self.reloader.path.name}: this is a brain with no 'needs', so there is nothing to watch. "
                "Try: volition view house"
            )
        self.world = World(scenario, seed=self._seed)
        self.reloader.attach(self.world)
        self.decisions: dict[str, ShownDecision] = {}
        self._lead = 0.0  # How far the world is ahead of the picture: less than a step.
        self._refresh()

    @property
    def time(self) -> float:
        """The game time that the picture shows."""
        return self.world.time - self._lead

    @property
    def selected(self) -> str | None:
        return self._selected

    def select(self, name: str | None) -> None:
        self._selected = name if name in self.snapshot.agents else None
        for i, each in enumerate(self.snapshot.agents):
            recorded = i < _MOST_RECORDED or each == name
            core_of(self.world.mind(each)).listener = partial(self._on_decision, each) if recorded else None
            if not recorded:
                self.decisions.pop(each, None)

    def reload(self) -> bool:
        """Poll the file, and return whether a new version was loaded."""
        if not self.reloader.poll() or self.reloader.error is not None:
            return False
        self._lead = 0.0
        self._refresh()
        return True

    def advance(self, seconds: float) -> None:
        """Advance by `seconds` of wall time at the current speed, unless paused."""
        if self.paused:
            return
        step, lead = self.world.scenario.step, self._lead - seconds * self.speed
        count = max(math.ceil(-lead / step - 1e-9), 0)
        if count and not self.world.over:
            self.step(min(count, _MOST_STEPS))
            lead += count * step
        self._lead = max(lead, 0.0)

    def step(self, count: int = 1) -> None:
        self.world.step(count - 1)
        self._before = self.world.snapshot() if count > 1 else self.snapshot
        self.world.step()
        self.snapshot, self._lead = self.world.snapshot(), 0.0

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + notches, 0), len(SPEEDS) - 1)]

    def order(self, *, use: str | None = None, go: Point | None = None) -> None:
        if self._selected is not None:
            self.world.order(self._selected, use=use, go=go)
            self.snapshot = self.world.snapshot()

    def cancel(self) -> None:
        if self._selected is not None:
            self.world.cancel(self._selected)
            self.snapshot = self.world.snapshot()

    def position(self, name: str) -> Point | None:
        """Return an agent's drawn position, interpolated along its path between the last two steps."""
        was, now = self._before.agents[name], self.snapshot.agents[name]
        if not self._lead or was.position in (None, now.position) or now.position is None:
            return now.position
        passed: tuple[Point, ...] = ()  # The corners that it rounded during the step.
        if now.path[-1:] in (was.path[-1:], ()):
            passed = was.path[: -max(len(now.path), 1)]
        route = [was.position or now.position, *passed, now.position]
        return remaining_route(route, route_length(route) * (1 - self._lead / self.world.scenario.step))[0]

    def _refresh(self) -> None:
        self.snapshot = self._before = self.world.snapshot()
        self.decisions = {name: each for name, each in self.decisions.items() if name in self.snapshot.agents}
        self.select(self._selected)

    def _on_decision(
        self, name: str, situation: Situation, _readings: object, choice: Choice, _row: int
    ) -> None:
        last = self.decisions.get(name)
        still_idle = choice.action is None and last is not None and last.action is None
        since = last.time if last and still_idle else self.world.time
        self.decisions[name] = ShownDecision(situation, since, choice.action)
