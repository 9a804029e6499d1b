"""A spatial hash that finds the values within a fixed radius of a point."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Generic, TypeVar

from volition.world.navigation.floor import Point

V = TypeVar("V")


class Grid(Generic[V]):
    def __init__(self, radius: float, entries: Iterable[tuple[Point, V]] = ()) -> None:
        self._radius = radius
        self._cells: dict[tuple[float, float], dict[V, Point]] = {}
        for point, value in entries:
            self.add(point, value)

    def _cell(self, point: Point) -> tuple[float, float]:
        return point[0] // self._radius, point[1] // self._radius

    def add(self, point: Point, value: V) -> None:
        self._cells.setdefault(self._cell(point), {})[value] = point

    def remove(self, point: Point, value: V) -> None:
        del self._cells[self._cell(point)][value]

    def near(self, point: Point) -> Iterator[V]:
        x, y = self._cell(point)
        for cell in product((x - 1, x, x + 1), (y - 1, y, y + 1)):
            if cell in self._cells:
                for value, at in self._cells[cell].items():
                    if math.dist(at, point) <= self._radius:
                        yield value
