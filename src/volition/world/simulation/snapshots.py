"""What a world shows of itself to front ends: frozen snapshots, and events as they happen."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from volition.pickling import added_field, has_added_fields
from volition.world.navigation.floor import Point


@dataclass(frozen=True, slots=True, kw_only=True)
class Order:
    """A player's order: to `use` an item or a chain, or to `go` to a point."""

    number: int
    use: str | None = None
    go: Point | None = None


@has_added_fields
@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """Something that happened to an agent."""

    time: float
    kind: str
    """`"started"`, `"used"`, `"finished"`, `"interrupted"`, `"idled"`, `"died"`, `"added"` or `"removed"`."""
    agent: str
    action: str | None = None
    item: str | None = None
    """A placed item's id, or a chain's name."""
    partner: str | None = None
    satisfied: tuple[str, ...] = ()
    """The needs that a finished action gave to, on balance."""
    reason: str | None = None
    """Why it was interrupted."""
    need: str | None = None
    """The need that interrupted it, or that it died of."""
    data: Any = added_field(None, hashed=False)
    """The `data` of `action` in the agent's brain."""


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
    """`"idle"`, `"waiting"`, `"walking"`, `"pausing"`, `"acting"`, `"done"` or `"dead"`.

    One that is done decides as the next step begins, and still shows its last action.
    """
    action: str | None
    score: float
    """What the action scored when it was chosen."""
    progress: float
    """How much of the present phase is over, from 0 to 1."""
    happiness: float
    needs: Mapping[str, NeedSnapshot]
    position: Point | None
    path: tuple[Point, ...]
    """The corners that are left of its walk."""
    item: str | None
    """The id of the item whose slot it holds."""
    partner: str | None
    steps_to_come: tuple[str, ...]
    """The items of its chain's later steps."""
    orders: tuple[Order, ...]
    """Any that it is carrying out comes first."""
    free_will: bool


@has_added_fields
@dataclass(frozen=True, slots=True, kw_only=True)
class ItemSnapshot:
    name: str
    at: Point | None
    gives: Mapping[str, float]
    """After wear."""
    users: tuple[str, ...]
    slots: int
    stock: int | None = added_field(None)
    """The uses left, reserved ones included. None when there is no limit."""


@has_added_fields
@dataclass(frozen=True, slots=True, kw_only=True)
class Snapshot:
    """The world at one moment. Later steps do not change it."""

    time: float
    agents: Mapping[str, AgentSnapshot]
    items: Mapping[str, ItemSnapshot]
    hour: float | None = added_field(None)
    """From 0 to below 24. None without a clock."""
    day: int | None = added_field(None)
    """The first is 1. None without a clock."""
