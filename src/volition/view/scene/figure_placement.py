"""Choose each figure's animation and position. A figure may stand a little off its agent's true position."""

from __future__ import annotations

import math
from collections.abc import Mapping

from volition.view.models.catalog import motion_for
from volition.view.playback import Playback
from volition.view.scene.figure import FigureTarget, heading_to
from volition.view.scene.model_assignment import Prop
from volition.view.scene.scene_layout import Layout, contains, overlap
from volition.world.definition.map import Area
from volition.world.navigation.floor import Goal, Point, Route, lerp
from volition.world.simulation.snapshots import AgentSnapshot
from volition.world.simulation.world import state_of

_MIN_SPACING = 0.85
_SEAT_DEPTH = 2.0
"""The most metres from a seat to the open floor."""
_SIDESTEPS = [
    (metres * math.cos(i * math.tau / 8), metres * math.sin(i * math.tau / 8))
    for metres in (0.45, 0.9, 1.4)
    for i in (0, 4, 6, 7, 5, 1, 3, 2)
]


class FigurePlacer:
    def __init__(self, playback: Playback, layout: Layout, props: Mapping[tuple[bool, str], Prop]) -> None:
        self._playback, self._layout, self._props = playback, layout, props
        self._targets: dict[str, FigureTarget] = {}
        self._standing: dict[str, tuple[Point, Point]] = {}

    def target(self, name: str, number: int) -> FigureTarget:
        agent = self._playback.snapshot.agents[name]
        last = self._targets.get(name)
        if not agent.alive and last is not None:
            return last._replace(motion="dead") if last.stance == "lie" else self._fall(name, last.at)
        if agent.phase != "done" or last is None or last.motion == "walk":
            last = self._targets[name] = self._choose_target(name, agent, number)
        return last

    def way(self, name: str, start: Point, end: Point) -> Route:
        """Return a figure's route round solid items."""
        state = state_of(self._playback.world)
        if state.floor_plan is None or not state.floor_plan.solids:
            return [start, end]
        floor, at = state.characters[name].floor, state.characters[name].position
        to_start = floor.query_from(at).route(self._entrance(start), all_the_way=True)
        route = to_start and floor.query_from(to_start[-1]).route(self._entrance(end), all_the_way=True)
        return [start, *(route or ()), end]

    def _entrance(self, point: Point) -> Goal:
        """Return the way in to a point: the front of a seat that has a back, and else the nearest floor."""
        for prop in self._props.values():
            spots = prop.model.spots
            has_back = spots and all(each.turn == 0 and each.stance in ("sit", "stand") for each in spots)
            if has_back and prop.spec.size and contains(prop.footprint, point):
                x, y, width, height = prop.footprint
                angle, far = math.radians(prop.spec.facing), width + height
                ahead = point[0] + far * round(math.cos(angle)), point[1] + far * round(math.sin(angle))
                point = min(max(ahead[0], x), x + width), min(max(ahead[1], y), y + height)
                break
        return Goal(point, _SEAT_DEPTH)

    def _fall(self, name: str, at: Point) -> FigureTarget:
        self._standing.pop(name, None)
        self._targets[name] = FigureTarget(self._stand(name, at), "dead", "lie", 0.16, 90)
        return self._targets[name]

    def _choose_target(self, name: str, agent: AgentSnapshot, number: int) -> FigureTarget:
        playback, (x, y, width, _) = self._playback, self._layout.bounds
        at = playback.position(name) or (x + width / 2, y + 0.7)
        if not agent.alive:
            return self._fall(name, at)
        if agent.phase == "walking":
            self._standing.pop(name, None)
            return FigureTarget(at, "walk", speed=playback.world.scenario.agents[name].speed)
        if agent.partner is not None:
            at, other = self._stand(name, at), self._targets.get(agent.partner)
            motion = (motion_for(agent.action or "") or "talk") if agent.phase == "acting" else "idle"
            return FigureTarget(at, motion, heading=other and heading_to(at, other.at))
        if agent.phase not in ("pausing", "acting"):
            return FigureTarget(self._stand(name, at))

        action = agent.action or ""
        item = playback.snapshot.items.get(agent.item or "")
        prop = self._props.get((True, agent.item) if agent.item else (False, action))
        activity = playback.world.scenario.activities.get(action)
        gains = {**activity.rates, **activity.gives} if activity else {}
        if item:
            gains = {**playback.world.scenario.items[item.name].rates, **item.gives}
        own = prop.model.motion if prop else None
        motion = own or motion_for(action, *(need for need in gains if gains[need] > 0)) or "work"
        motion = motion if agent.phase == "acting" else "idle"
        if prop is None:
            return FigureTarget(self._stand(name, at), motion)
        slot = item.users.index(name) if item else number
        spots = prop.model.spots
        if slot < len(spots):
            spot = spots[slot]
            seat = prop.place_of(spot)
            if self._is_open(prop.spec.at, seat) and not self._is_in_another(prop, seat):
                self._standing[name] = seat, seat
                return FigureTarget(seat, motion, spot.stance, spot.z, prop.spec.facing - 90 + spot.turn)
        if item is None or item.at is None:
            at = prop.spec.at[0], prop.spec.at[1] - 1
        at = self._stand(name, at)
        return FigureTarget(at, motion, heading=heading_to(at, prop.spec.at))

    def _is_in_another(self, prop: Prop, seat: Point) -> bool:
        solids = (each for each in self._props.values() if each.spec.size and each is not prop)
        return any(contains(each.footprint, seat) for each in solids)

    def _is_open(self, start: Point, end: Point) -> bool:
        way = [lerp(start, end, i / 16) for i in range(1, 17)]
        left, low = min(start[0], end[0]), min(start[1], end[1])
        span = (left - 0.1, low - 0.1, abs(end[0] - start[0]) + 0.2, abs(end[1] - start[1]) + 0.2)
        walls = (wall for wall in self._layout.walls if overlap(wall, span))
        return contains(self._layout.bounds, end) and not any(
            contains(wall, at) for wall in walls for at in way
        )

    def _stand(self, name: str, at: Point) -> Point:
        """Return `at`, or a point beside it that is clear of props and figures, with no wall between."""
        if name not in self._standing or self._standing[name][0] != at:
            layout = self._layout
            others = [place for other, (_, place) in self._standing.items() if other != name]
            blocks = [each.footprint for each in self._props.values() if _near(each.footprint, at, 2)]

            def is_clear(place: Point) -> bool:
                return (
                    all(math.dist(place, other) >= _MIN_SPACING for other in others)
                    and not any(_near(block, place) for block in blocks)
                    and not any(_near(wall, place) for wall in (*layout.walls, *layout.ponds))
                    and self._is_open(at, place)
                )

            places = [at, *((at[0] + dx, at[1] + dy) for dx, dy in _SIDESTEPS)]
            self._standing[name] = at, next(filter(is_clear, places), at)
        return self._standing[name][1]


def _near(area: Area, point: Point, metres: float = 0.25) -> bool:
    return contains((area[0] - metres, area[1] - metres, area[2] + 2 * metres, area[3] + 2 * metres), point)
