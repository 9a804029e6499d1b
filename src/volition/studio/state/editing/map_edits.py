"""Edits of the map: its walls, and the places of items and agents. Each returns new data."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from volition.errors import KeyPath, UsageError
from volition.studio.state.data_paths import Data, get, put
from volition.world.definition.map import Area
from volition.world.navigation.floor import Point

GRID = 0.1
"""In metres. A drag moves things by whole steps of it."""
_NEW_SIZE = [12, 8]
_WALL_THICKNESS, _THICKEST_LINE = 0.2, 0.5
"""A wall that is drawn thinner than the second gets the first."""
_ELBOW_ROOM, _MOST_TRIED = 1.0, 30
"""Metres that a new thing keeps from all others, and how many such steps from the middle it may go."""


class MapThing(NamedTuple):
    """A wall, one place of an item, or an agent."""

    table: str
    """`"walls"`, `"items"` or `"agents"`."""
    name: str = ""
    number: int = 0


def places_of(data: Data, table: str, name: str) -> list[list[float]]:
    given = get(data, (table, name, "at")) or []
    return list(given) if not given or isinstance(given[0], list) else [given]


def areas_on_map(data: Data) -> dict[MapThing, Area]:
    """Return the area that each thing covers. That of an agent, or of an item with no size, is a point."""
    walls = enumerate(get(data, ("map", "walls"), ()))
    found = {MapThing("walls", number=i): (x, y, width, height) for i, (x, y, width, height) in walls}
    for table in ("items", "agents"):
        for name, part in data.get(table, {}).items():
            width, height = part.get("size", (0, 0))
            for i, (x, y) in enumerate(places_of(data, table, name)):
                found[MapThing(table, name, i)] = (x - width / 2, y - height / 2, width, height)
    return found


def path_of(data: Data, thing: MapThing) -> KeyPath:
    """Return the path of a wall's area, or of an item's or an agent's point."""
    if thing.table == "walls":
        return ("map", "walls", thing.number)
    path = (thing.table, thing.name, "at")
    return (*path, thing.number) if isinstance(get(data, (*path, 0)), list) else path


def with_area(data: Data, thing: MapThing, area: Area) -> Data:
    """Give a thing another area. All the places of an item share its size."""
    x, y, width, height = area
    if thing.table == "walls":
        return dict(put(data, path_of(data, thing), _rounded(*area)))
    if width:
        data = put(data, (thing.table, thing.name, "size"), _rounded(width, height))
    return dict(put(data, path_of(data, thing), _rounded(x + width / 2, y + height / 2)))


def shifted(data: Data, thing: MapThing, by: Point) -> Data:
    """Move a thing, but not off the map."""
    x, y, width, height = areas_on_map(data)[thing]
    right, top = data["map"]["size"]
    x = _within(x + _snapped(by[0]), min(x, 0), max(x, right - width))
    y = _within(y + _snapped(by[1]), min(y, 0), max(y, top - height))
    return with_area(data, thing, (x, y, width, height))


def stretched(data: Data, thing: MapThing, side: str, by: Point) -> Data:
    """Move the `"left"`, `"right"`, `"bottom"` or `"top"` side of a thing, and keep the others."""
    x, y, width, height = areas_on_map(data)[thing]
    right, top = data["map"]["size"]
    edges = {"left": x, "right": x + width, "bottom": y, "top": y + height}
    limits = {
        "left": (min(x, 0), edges["right"] - GRID),
        "right": (x + GRID, max(edges["right"], right)),
        "bottom": (min(y, 0), edges["top"] - GRID),
        "top": (y + GRID, max(edges["top"], top)),
    }
    edges[side] = _within(
        edges[side] + _snapped(by[0] if side in ("left", "right") else by[1]), *limits[side]
    )
    x, y = edges["left"], edges["bottom"]
    return with_area(data, thing, (x, y, edges["right"] - x, edges["top"] - y))


def with_wall(data: Data, start: Point, end: Point) -> Data:
    """Add a wall between two corners. A nearly straight line gives a thin wall along it."""
    if math.dist(start, end) < _THICKEST_LINE:
        return data
    width, height = data["map"]["size"]
    across, up = abs(end[0] - start[0]), abs(end[1] - start[1])
    x, wide = _span(start[0], end[0], width, is_thin=across < min(up, _THICKEST_LINE))
    y, deep = _span(start[1], end[1], height, is_thin=up < min(across, _THICKEST_LINE))
    walls = [*get(data, ("map", "walls"), ()), _rounded(x, y, wide, deep)]
    return dict(put(data, ("map", "walls"), walls))


def _span(start: float, end: float, room: float, *, is_thin: bool) -> tuple[float, float]:
    """Return where a new wall begins along one axis, and its length. An end near the map's edge meets it."""
    if is_thin:
        return _within(_snapped(start - _WALL_THICKNESS / 2), 0, room - _WALL_THICKNESS), _WALL_THICKNESS
    low, high = sorted((_snapped(start), _snapped(end)))
    low, high = (0 if low <= _WALL_THICKNESS else low), (room if high >= room - _WALL_THICKNESS else high)
    return low, max(high - low, GRID)


def with_place(data: Data, table: str, name: str) -> Data:
    """Give an item one more place, or an agent its first, where there is room."""
    size = get(data, (table, name, "size"), (0, 0))
    places = [*places_of(data, table, name), _free_point(data, max(size) / 2)]
    return dict(put(data, (table, name, "at"), places if len(places) > 1 else places[0]))


def without_thing(data: Data, thing: MapThing) -> Data:
    """Remove a wall, or one of several places of an item."""
    if thing.table == "walls":
        return dict(put(data, path_of(data, thing), None))
    places = places_of(data, thing.table, thing.name)
    del places[thing.number]
    return dict(put(data, (thing.table, thing.name, "at"), places if len(places) > 1 else places[0]))


def with_map(data: Data) -> Data:
    """Add a map that holds all that has a place, and place every item and agent that has none."""
    areas = areas_on_map(data).values()
    size = [
        max([least, *(math.ceil(area[axis] + area[axis + 2] + _ELBOW_ROOM) for area in areas)])
        for axis, least in enumerate(_NEW_SIZE)
    ]
    data = put(data, ("map",), {"size": size})
    for table in ("agents", "items"):
        for name in data.get(table, ()):
            data = data if places_of(data, table, name) else with_place(data, table, name)
    return data


def _free_point(data: Data, radius: float) -> list[float]:
    """Return the point nearest the middle that is clear of everything, or else the clearest."""
    width, height = data["map"]["size"]
    areas = areas_on_map(data).values()

    def clearance(point: Point) -> float:
        x, y = point
        gaps = (math.hypot(max(a - x, 0, x - a - w), max(b - y, 0, y - b - h)) for a, b, w, h in areas)
        return min([x, y, width - x, height - y, *gaps])

    def points() -> Iterator[Point]:
        for across in range(-_MOST_TRIED, _MOST_TRIED + 1):
            for up in range(-_MOST_TRIED, _MOST_TRIED + 1):
                point = _snapped(width / 2 + across * _ELBOW_ROOM), _snapped(height / 2 + up * _ELBOW_ROOM)
                if 0 < point[0] < width and 0 < point[1] < height:
                    yield point

    nearest_first = sorted(points(), key=lambda point: math.dist(point, (width / 2, height / 2)))
    if not nearest_first:
        raise UsageError("The map has no room. Make it larger first.")
    clear = (point for point in nearest_first if clearance(point) > radius + 1.5 * _ELBOW_ROOM)
    return _rounded(*(next(clear, None) or max(nearest_first, key=clearance)))


def _snapped(metres: float) -> float:
    return round(metres / GRID) * GRID


def _within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def _rounded(*numbers: float) -> list[float]:
    return [round(each, 6) + 0.0 for each in numbers]
