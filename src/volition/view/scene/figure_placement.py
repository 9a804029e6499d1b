"""What each figure is seen to do, and where. A figure may stand a little off its agent's true position."""

from __future__ import annotations

import math
from collections.abc import Mapping

from volition.view.models.catalog import motion_for
from volition.view.playback import Playback
from volition.view.scene.figure import Cue, heading_to
from volition.view.scene.model_assignment import Furniture
from volition.view.scene.scene_layout import Layout, holds, overlap
from volition.world.definition.map import Area
from volition.world.navigation.floor import Point, lerp
from volition.world.simulation.snapshots import AgentSnapshot

_ELBOW_ROOM = 0.85
_SIDESTEPS = [
    (metres * math.cos(i * math.tau / 8), metres * math.sin(i * math.tau / 8))
    for metres in (0.45, 0.9, 1.4)
    for i in (0, 4, 6, 7, 5, 1, 3, 2)
]


class Staging:
    def __init__(
        self, playback: Playback, layout: Layout, pieces: Mapping[tuple[bool, str], Furniture]
    ) -> None:
        self._playback, self._layout, self._pieces = playback, layout, pieces
        self._cues: dict[str, Cue] = {}
        self._standing: dict[str, tuple[Point, Point]] = {}

    def cue(self, name: str, number: int) -> Cue:
        agent, last = self._playback.snapshot.agents[name], self._cues.get(name)
        if not agent.alive and last is not None:
            return last._replace(motion="dead") if last.stance == "lie" else self._fall(name, last.at)
        if agent.phase != "done" or last is None or last.motion == "walk":
            last = self._cues[name] = self._cue(name, agent, number)
        return last

    def _fall(self, name: str, at: Point) -> Cue:
        self._standing.pop(name, None)
        self._cues[name] = Cue(self._stand(name, at), "dead", "lie", 0.16, 90)
        return self._cues[name]

    def _cue(self, name: str, agent: AgentSnapshot, number: int) -> Cue:
        playback, (x, y, width, _) = self._playback, self._layout.bounds
        at = playback.position(name) or (x + width / 2, y + 0.7)
        if not agent.alive:
            return self._fall(name, at)
        if agent.phase == "walking":
            self._standing.pop(name, None)
            return Cue(at, "walk", speed=playback.world.scenario.agents[name].speed)
        if agent.partner is not None:
            at, other = self._stand(name, at), self._cues.get(agent.partner)
            motion = (motion_for(agent.action or "") or "talk") if agent.phase == "acting" else "idle"
            return Cue(at, motion, heading=other and heading_to(at, other.at))
        if agent.phase not in ("pausing", "acting"):
            return Cue(self._stand(name, at))

        action, item = agent.action or "", playback.snapshot.items.get(agent.item or "")
        piece = self._pieces.get((True, agent.item) if agent.item else (False, action))
        offer = playback.world.scenario.activities.get(action)
        helped = item.gives if item else {**offer.rates, **offer.gives} if offer else {}
        own = piece.model.motion if piece else None
        motion = own or motion_for(action, *(need for need in helped if helped[need] > 0)) or "work"
        motion = motion if agent.phase == "acting" else "idle"
        if piece is None:
            return Cue(self._stand(name, at), motion)
        slot, spots = item.users.index(name) if item else number, piece.model.spots
        if slot < len(spots) and self._is_open(piece.thing.at, seat := piece.place_of(spot := spots[slot])):
            self._standing[name] = seat, seat
            return Cue(seat, motion, spot.stance, spot.z, piece.thing.facing - 90 + spot.turn)
        if item is None or item.at is None:
            at = piece.thing.at[0], piece.thing.at[1] - 1
        at = self._stand(name, at)
        return Cue(at, motion, heading=heading_to(at, piece.thing.at))

    def _is_open(self, start: Point, end: Point) -> bool:
        way = [lerp(start, end, i / 16) for i in range(1, 17)]
        left, low = min(start[0], end[0]), min(start[1], end[1])
        span = (left - 0.1, low - 0.1, abs(end[0] - start[0]) + 0.2, abs(end[1] - start[1]) + 0.2)
        walls = (wall for wall in self._layout.walls if overlap(wall, span))
        return holds(self._layout.bounds, end) and not any(holds(wall, at) for wall in walls for at in way)

    def _stand(self, name: str, at: Point) -> Point:
        """The point, or one beside it that is clear of furniture and of others, with no wall between."""
        if name not in self._standing or self._standing[name][0] != at:
            layout = self._layout
            others = [place for other, (_, place) in self._standing.items() if other != name]
            blocks = [each.footprint for each in self._pieces.values() if math.dist(each.thing.at, at) < 5]

            def is_clear(place: Point) -> bool:
                return (
                    all(math.dist(place, other) >= _ELBOW_ROOM for other in others)
                    and not any(_near(block, place) for block in blocks)
                    and not any(_near(wall, place) for wall in (*layout.walls, *layout.ponds))
                    and self._is_open(at, place)
                )

            places = [at, *((at[0] + dx, at[1] + dy) for dx, dy in _SIDESTEPS)]
            self._standing[name] = at, next(filter(is_clear, places), at)
        return self._standing[name][1]


def _near(area: Area, point: Point) -> bool:
    return holds((area[0] - 0.25, area[1] - 0.25, area[2] + 0.5, area[3] + 0.5), point)
