"""Listen to a world, and keep what a report needs: what each agent did, and its needs over time."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from volition.world.definition.parts import IDLE
from volition.world.simulation.snapshots import Event
from volition.world.simulation.world import World, state_of

_MOST_SAMPLES = 1200
"""For each agent. Past this, every other one is dropped, and they are taken half as often."""


@dataclass(slots=True)
class TimelineEntry:
    """One action or one stretch of idling. `end` is None while it lasts."""

    action: str
    start: float
    target: str = ""
    end: float | None = None
    outcome: str = ""


@dataclass(slots=True)
class AgentLog:
    """What one agent did, and samples of its needs."""

    timeline: list[TimelineEntry] = field(default_factory=list)
    samples: list[tuple[float, tuple[float, ...]]] = field(default_factory=list)
    satisfied: Counter[str] = field(default_factory=Counter)
    items: Counter[str] = field(default_factory=Counter)
    chosen: set[str] = field(default_factory=set)
    """The items and chains that it set out to use, whether or not it finished."""
    removed_at: float | None = None

    def close(self, time: float, outcome: str) -> None:
        if self.timeline and self.timeline[-1].end is None:
            self.timeline[-1].end, self.timeline[-1].outcome = time, outcome


class History:
    def __init__(self, world: World) -> None:
        self.world, self.start = world, world.time
        self._state = state_of(world)
        self.agents: dict[str, AgentLog] = {}
        self._kinds: dict[str, str] = {}
        self._every = 1
        self._taken = self._steps = 0
        self._most = _MOST_SAMPLES if len(self._state.characters) <= 50 else _MOST_SAMPLES // 10
        self._layout = -1
        self._note_items()
        for name, agent in world.snapshot().agents.items():
            log = self.agents[name] = AgentLog()
            if agent.phase not in ("done", "dead") and world.time > 0:  # It was already under way.
                target = agent.item or agent.partner or ""
                log.timeline.append(TimelineEntry(agent.action or IDLE, world.time, target))
        self._sample()
        world.subscribe(self._on_event)
        self._state.step_callbacks.append(self._on_step)

    def _note_items(self) -> None:
        """Remember each placed item's kind, for events that come after it is gone."""
        if self._layout != self._state.item_layout:
            self._layout = self._state.item_layout
            self._kinds |= {id: placed.name for id, placed in self._state.market.items.items()}

    def _on_event(self, event: Event) -> None:
        self._note_items()
        log = self.agents.setdefault(event.agent, AgentLog())
        kind = self._kinds.get(event.item or "", event.item)
        if event.kind in ("started", "idled"):
            log.close(event.time, "")
            target = event.item or event.partner or ""
            log.timeline.append(TimelineEntry(event.action or IDLE, event.time, target))
        elif event.kind == "finished":
            log.close(event.time, "finished")
            log.satisfied.update(event.satisfied)
        elif event.kind == "interrupted":
            log.close(event.time, f"interrupted: {event.reason}" + (f" {event.need}" if event.need else ""))
        elif event.kind in ("died", "removed", "added"):
            log.close(event.time, "")
            log.removed_at = event.time if event.kind == "removed" else None
            self._sample_one(event.agent)
        if kind is not None:
            log.chosen.add(kind)
            if event.kind == "used" or (event.kind == "finished" and kind in self.world.scenario.chains):
                log.items[kind] += 1

    def _on_step(self) -> None:
        self._steps += 1
        if self._steps % self._every == 0:
            self._sample()
            self._taken += 1
        if self._taken >= self._most:
            self._every, self._taken = self._every * 2, self._taken // 2
            for log in self.agents.values():
                log.samples[:-1] = log.samples[:-1:2]

    def _sample(self) -> None:
        for character in self._state.living:
            self._sample_one(character.state.name)

    def _sample_one(self, name: str) -> None:
        samples = self.agents.setdefault(name, AgentLog()).samples
        character = self._state.characters.get(name)
        if character is not None and not (samples and samples[-1][0] == self.world.time):
            samples.append((self.world.time, tuple(character.needs.values())))

    def samples(self, name: str) -> list[tuple[float, tuple[float, ...]]]:
        """Return `(time, need levels)` for an agent, up to the present."""
        log = self.agents[name]
        character = self._state.characters.get(name)
        is_current = log.samples and log.samples[-1][0] == self.world.time
        if character is None or character.state.died_at is not None or is_current:
            return log.samples
        return [*log.samples, (self.world.time, tuple(character.needs.values()))]
