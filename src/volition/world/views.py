"""What a world shows of itself to front ends: frozen snapshots, and events as they happen."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """Something that happened to an agent."""

    time: float
    kind: str
    """`"started"`, `"finished"`, `"interrupted"`, `"idled"` or `"died"`."""
    agent: str
    action: str | None = None
    need: str | None = None
    """The need that it died of."""


@dataclass(frozen=True, slots=True, kw_only=True)
class NeedSnapshot:
    value: float
    rate: float
    """Its present change a second."""
    lowest: float
    highest: float
    """The extremes that it has reached so far."""
    range: tuple[float, float]


@dataclass(frozen=True, slots=True, kw_only=True)
class AgentSnapshot:
    alive: bool
    phase: str
    """`"idle"`, `"pausing"`, `"acting"`, `"done"` (it decides as the next step begins) or `"dead"`."""
    action: str | None
    score: float
    """What the action scored when it was chosen."""
    progress: float
    """How much of the present phase is over, from 0 to 1."""
    happiness: float
    needs: Mapping[str, NeedSnapshot]


@dataclass(frozen=True, slots=True, kw_only=True)
class Snapshot:
    """The world at one moment. Later steps do not change it."""

    time: float
    agents: Mapping[str, AgentSnapshot]
