"""One agent while the world runs: its state as plain data, beside its mind and needs."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from volition.decide.target_identity import TargetKey
from volition.mind.brain_and_mind import Mind, core_of
from volition.world.navigation.floor import (
    Floor,
    Goal,
    PathQuery,
    Point,
    Route,
    remaining_route,
    route_length,
)
from volition.world.simulation.market import Market
from volition.world.simulation.needs import Needs
from volition.world.simulation.snapshots import Order
from volition.world.simulation.surroundings import Surroundings

Kind = Literal["activity", "item", "chain", "go", "host", "guest"]
Phase = Literal["queuing", "inviting", "awaiting", "walking", "pausing", "acting"]
"""It queues for a slot, invites and waits for the answer, or awaits the host who is walking over."""


@dataclass(slots=True, kw_only=True)
class Task:
    """What an agent is doing, from its choice or its order until it ends."""

    kind: Kind
    action: str
    subject: str = ""
    """The item (an id, or any of a kind), the chain, or the partner."""
    ordered: bool = False
    """It carries out the first of the agent's orders."""
    phase: Phase = "acting"
    steps: int = 0
    steps_left: int = 0
    leg: int = 0
    item: str | None = None
    """The id of the item whose slot it holds."""
    route: Route = field(default_factory=list)

    @property
    def partner(self) -> str | None:
        return self.subject if self.kind in ("host", "guest") else None


@dataclass(slots=True, kw_only=True)
class AgentState:
    """All of an agent's state but its mind and needs. Its fields, and `Task`'s, are keys of saved worlds."""

    name: str
    at: Point
    """Where it stands, or where its present walk began."""
    placed: bool
    """False for an agent that was given no place, and has not walked."""
    speed: float
    radius: float
    task: Task | None = None
    last_action: str | None = None
    last_score: float = 0.0
    idle: bool = False
    free_will: bool = True
    orders: list[Order] = field(default_factory=list)
    invited_by: str | None = None
    snubs: dict[str, int] = field(default_factory=dict)
    """For each agent that would not join it, the step from which it may ask again."""
    critical: list[str] = field(default_factory=list)
    died_at: float | None = None
    cause: str | None = None
    walked: float = 0.0
    actions: dict[str, int] = field(default_factory=dict)
    items: dict[str, int] = field(default_factory=dict)
    declined: dict[str, int] = field(default_factory=dict)
    """By social action, its invitations that were declined or not answered. They are not in `actions`."""


class Character:
    """A running agent. `state`, `mind` and `needs` are saved, and the rest is derived from them."""

    def __init__(self, state: AgentState, mind: Mind, needs: Needs, floor: Floor, step: float) -> None:
        self.state, self.mind, self.needs, self.floor = state, mind, needs, floor
        self.mind_core = core_of(mind)  # Read at every step, where a call shows in benchmarks/life.py.
        self.stride = state.speed * step
        self.order = 0  # Its index among the living agents.
        self.changes = array("d")
        """Each need's change per step during the current task."""
        self.base_changes = self.changes  # The same, outside any use.
        self.effects_held: tuple[float, ...] = ()
        """Whether each of the scenario's effects holds. It is empty until they are tested."""
        self.effect_rates: Sequence[float] = ()
        self.params_seen: object = None
        self.idle_spell: Any = None
        """What `idle_skipping` has proved about it."""
        self._surroundings: Surroundings | None = None
        self._query: tuple[Point, PathQuery] | None = None
        self._goal: Goal | None = None

    def __getstate__(self) -> dict[str, Any]:
        """Leave out `mind_core`, as a mind that is copied or unpickled makes a new one."""
        return {name: value for name, value in self.__dict__.items() if name != "mind_core"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, mind_core=core_of(state["mind"]))

    def set_target(self, action: str, id: str) -> None:
        """If its mind is running this action, make that a run on the target `id`. No new run starts."""
        if self.mind.action == action:
            self.mind_core.state.target = TargetKey.of(id)
            self.mind_core.tell_team()

    def route_left(self) -> Route:
        """Return the route from its position to the end of its walk."""
        task = self.state.task
        if task is None or task.phase != "walking":
            return [self.state.at]
        if task.steps_left <= 0:
            return task.route[-1:]
        return remaining_route(task.route, (task.steps - task.steps_left) * self.stride)

    @property
    def position(self) -> Point:
        return self.route_left()[0]

    @property
    def walked(self) -> float:
        task = self.state.task
        if task is None or task.phase != "walking":
            return self.state.walked
        return self.state.walked + min((task.steps - task.steps_left) * self.stride, route_length(task.route))

    def path_query(self) -> PathQuery:
        at = self.position
        if self._query is None or self._query[0] != at:
            self._query = (at, self.floor.query_from(at))
        return self._query[1]

    def surroundings(self, market: Market) -> Surroundings:
        """Return the items around it. The result is cached until it or an item moves."""
        cached = self._surroundings
        if cached is None or cached.layout != market._layout or cached.at != self.position:
            cached = self._surroundings = Surroundings(market, self.position, self.path_query())
        return cached

    def as_goal(self, reach: float) -> Goal:
        at = self.position
        if self._goal is None or (self._goal.at, self._goal.reach) != (at, reach):
            self._goal = Goal(at, reach)
        return self._goal

    def set_floor(self, floor: Floor) -> None:
        """Put it on another floor, which must hold the rest of any walk. It is eased off obstacles."""
        state, task = self.state, self.state.task
        if floor is not self.floor and (near := floor.nearest_walkable(state.at)) != state.at:
            if task is not None and task.phase == "walking":  # Its walk now begins where it is.
                task.route, state.walked = self.route_left(), self.walked
                task.steps, near = task.steps_left, task.route[0]
            state.at = near or state.at
        self.floor, self._goal = floor, None
        self.clear_caches()

    def clear_caches(self) -> None:
        """Drop the cached queries from its position."""
        self._surroundings = self._query = self.idle_spell = None
