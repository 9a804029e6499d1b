"""The floor plan, which makes and keeps a floor for each radius of agent."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from volition.errors import KeyPath
from volition.faults import Faults, settle
from volition.world.navigation.floor import Floor, OpenFloor, Point

if TYPE_CHECKING:
    from volition.world.navigation.mesh import Walls

FARTHEST = 100_000.0
"""Metres from the origin. Past this, floats are too coarse for the mesh."""


def check_point(
    faults: Faults, path: KeyPath | str, given: object, shape: str = "[x, y]"
) -> tuple[Any, ...] | None:
    numbers = faults.numbers(path, given, shape)
    if numbers is not None and max(map(abs, numbers)) > FARTHEST:
        faults.add(path, f"must lie within {FARTHEST:,.0f} m of the origin.")
        return None
    return numbers


@dataclass(frozen=True, kw_only=True)
class Map:
    """`size` is `(width, height)` in metres from the origin. Each wall is `(x, y, width, height)`."""

    size: Point
    walls: Sequence[tuple[float, float, float, float]] = ()
    _made: dict[float | None, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        faults = Faults()
        size = check_point(faults, "size", self.size, "[width, height]")
        if size is not None and min(size) <= 0:
            faults.add("size", "the width and the height must be above 0.")
        if not isinstance(self.walls, Iterable):
            faults.add("walls", f"must be a list of [x, y, width, height], not {self.walls!r}.")
            faults.raise_any()
        walls = [
            check_point(faults, ("walls", i), wall, "[x, y, width, height]")
            for i, wall in enumerate(self.walls)
        ]
        for i, wall in enumerate(walls):
            if wall is not None and min(wall[2:]) <= 0:
                faults.add(
                    ("walls", i), "a wall is [x, y, width, height], and its width and height must be above 0."
                )
        settle(self, size=size, walls=tuple(walls))
        faults.raise_any()

    def _holds(self, point: Point) -> bool:
        return 0 <= point[0] <= self.size[0] and 0 <= point[1] <= self.size[1]

    def _objection(self, point: Point, radius: float) -> str | None:
        """Why an agent of this radius cannot be put here."""
        where = f"[{point[0]:g}, {point[1]:g}]"
        if not self._holds(point):
            return f"{where} is off the map, which runs from [0, 0] to [{self.size[0]:g}, {self.size[1]:g}]."
        if self.walls and (wall := self._walls().at(point)) is not None:
            numbers = ", ".join(f"{each:g}" for each in self.walls[wall])
            return f"{where} is inside the wall [{numbers}]. Move it out."
        if self._floor(radius).room_near(point) is None:
            return f"there is no room at {where} for an agent of radius {radius:g}."
        return None

    def _walls(self) -> Walls:
        from volition.world.navigation.mesh import Walls

        if None not in self._made:
            self._made[None] = Walls(self.walls)
        walls: Walls = self._made[None]
        return walls

    def _floor(self, radius: float) -> Floor:
        if not self.walls:
            return OpenFloor(self.size, radius)
        if radius not in self._made:
            from volition.world.navigation.search import MeshFloor

            self._made[radius] = MeshFloor(self.size, self.walls, self._walls(), radius)
        floor: Floor = self._made[radius]
        return floor

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_made": {}}
