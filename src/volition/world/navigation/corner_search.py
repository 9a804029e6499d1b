"""The search for a shortest path between two points of the mesh.

A shortest path is straight except where it bends around a corner, so the search runs from corner to corner
along lines of sight, and its result needs no smoothing. `extension/` holds the same search in C, which is
used where it is installed. A test holds the two to the same lengths and corners.
"""

from __future__ import annotations

import heapq
import math
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from volition.world.navigation.floor import Point
from volition.world.navigation.navmesh import NavMesh
from volition.world.navigation.sight import Visibility, is_tangent, visible_from


@dataclass(slots=True)
class MeshPoint:
    at: Point
    notes: Any = None
    """What the search has found out about this point, which is either a start or an end."""
    horizon: float = 0.0
    """How far the notes of an end reach."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave out the notes, as the copy may meet the other kind of search."""
        return MeshPoint, (self.at,)


class CornerSearch(Protocol):
    """A distance is exact if it is within the horizon."""

    def metres(self, start: MeshPoint, end: MeshPoint, horizon: float) -> float:
        """Return the distance. Further calls with the same start go on from where this one stopped."""

    def path(self, start: MeshPoint, end: MeshPoint, horizon: float) -> tuple[float, list[int]]:
        """Return the distance, and the corners of the path from the last to the first."""


def search_for(mesh: NavMesh) -> CornerSearch:
    return PythonSearch(mesh) if mesh.native is None else NativeSearch(mesh)


class NativeSearch:
    def __init__(self, mesh: NavMesh) -> None:
        assert mesh.native is not None
        self._mesh, self._native = mesh, mesh.native

    def __reduce__(self) -> tuple[Any, ...]:
        return search_for, (self._mesh,)

    def metres(self, start: MeshPoint, end: MeshPoint, horizon: float) -> float:
        return self._native.metres(start.at, end.at, self._seen_from(end, horizon), horizon)

    def path(self, start: MeshPoint, end: MeshPoint, horizon: float) -> tuple[float, list[int]]:
        return self._native.path(start.at, end.at, self._seen_from(end, horizon), horizon)

    def _seen_from(self, end: MeshPoint, horizon: float) -> bytes:
        if horizon > end.horizon:
            end.notes, end.horizon = self._native.corners_seen(end.at, horizon), horizon
        corners: bytes = end.notes
        return corners


class PythonSearch:
    def __init__(self, mesh: NavMesh) -> None:
        self.mesh = mesh
        self._links: dict[tuple[int, float], list[tuple[int, float]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return search_for, (self.mesh,)

    def metres(self, start: MeshPoint, end: MeshPoint, horizon: float) -> float:
        return self._from(start, horizon).find(self._end(end, horizon))[0]

    def path(self, start: MeshPoint, end: MeshPoint, horizon: float) -> tuple[float, list[int]]:
        frontier = _Frontier(self, self._from(start, horizon).sight, horizon, end.at)
        metres, last = frontier.find(self._end(end, horizon))
        return metres, frontier.corners_back_from(last)

    def links(self, corner: int, horizon: float) -> list[tuple[int, float]]:
        """Return `(corner, metres)` for each corner that a shortest path can go to from this one."""
        if (corner, horizon) not in self._links:
            mesh = self.mesh
            x, y = at = mesh.points[corner]
            self._links[corner, horizon] = [
                (other, metres)
                for other, metres in self._sight(at, horizon).corners.items()
                if other != corner
                and is_tangent(mesh.corners[corner], mesh.points[other][0] - x, mesh.points[other][1] - y)
            ]
        return self._links[corner, horizon]

    def _sight(self, at: Point, horizon: float) -> Visibility:
        return visible_from(self.mesh, at, self.mesh.triangles_at(at), horizon)

    def _from(self, start: MeshPoint, horizon: float) -> _Frontier:
        start.notes = start.notes or {}
        if horizon not in start.notes:
            start.notes[horizon] = _Frontier(self, self._sight(start.at, horizon), horizon)
        frontier: _Frontier = start.notes[horizon]
        return frontier

    def _end(self, end: MeshPoint, horizon: float) -> _PathEnd:
        if horizon > end.horizon:
            corners = self._sight(end.at, horizon).corners
            end.notes, end.horizon = _PathEnd(end.at, self.mesh.triangles_at(end.at), corners), horizon
        found: _PathEnd = end.notes
        return found


class _PathEnd(NamedTuple):
    at: Point
    triangles: list[int]
    corners: dict[int, float]
    """The metres to each corner that it sees."""


class _Frontier:
    """Dijkstra's search from one point, resumed only as far as each query needs. With `toward`, A*."""

    def __init__(
        self, search: PythonSearch, sight: Visibility, horizon: float, toward: Point | None = None
    ) -> None:
        self._search, self.sight, self._horizon, self._toward = search, sight, horizon, toward
        self._metres = dict(sight.corners)
        self._came_from: dict[int, int] = {}
        self._settled: set[int] = set()
        self._heap = sorted(
            (metres + self._heuristic(corner), corner) for corner, metres in self._metres.items()
        )

    def _heuristic(self, corner: int) -> float:
        return 0.0 if self._toward is None else math.dist(self._search.mesh.points[corner], self._toward)

    def find(self, spot: _PathEnd) -> tuple[float, int | None]:
        """Return the distance to `spot`, exact if within the horizon, and the path's last corner."""
        if self.sight.sees(spot.at, spot.triangles):
            return math.dist(self.sight.at, spot.at), None
        horizon, heap, known, settled = self._horizon, self._heap, self._metres, self._settled
        ends = spot.corners
        found = ((known[corner] + metres, corner) for corner, metres in ends.items() if corner in settled)
        best, last = min(found, default=(math.inf, None))
        while heap and heap[0][0] < best and heap[0][0] <= horizon:
            corner = heapq.heappop(heap)[1]
            if corner in settled:
                continue
            settled.add(corner)
            so_far = known[corner]
            if corner in ends and so_far + ends[corner] < best:
                best, last = so_far + ends[corner], corner
            for other, metres in self._search.links(corner, horizon):
                if so_far + metres < known.get(other, math.inf) and other not in settled:
                    known[other], self._came_from[other] = so_far + metres, corner
                    heapq.heappush(heap, (so_far + metres + self._heuristic(other), other))
        return best, last

    def corners_back_from(self, last: int | None) -> list[int]:
        corners = []
        while last is not None:
            corners.append(last)
            last = self._came_from.get(last)
        return corners
