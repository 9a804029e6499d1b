"""The floor, the walls, and the fence around what is outdoors."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator

from volition.view.models.mesh import Mesh
from volition.view.scene.scene_layout import Layout, is_indoors, overlap
from volition.view.theme import mixed
from volition.world.definition.map import Area

_LOW, _TALL, _THICK = 0.95, 2.5, 0.22
_PLASTER, _CAP, _PICKET = "#fff3de", "#5f6b80", "#fbf7ee"
_MOST_TILES = 5000
_TILE_OVERLAP = 0.02
"""Tiles overlap by this much, so that no crack shows."""

_TILES = {  # Two shades, the size of a tile, and how far each row is shifted.
    "wood": ("#dcae76", "#c8955c", (2.0, 0.33), 0.37),
    "tiles": ("#e6edf0", "#bfd3dc", (0.62, 0.62), 0.0),
    "carpet": ("#c9b3c9", "#c2abc3", (0.8, 0.8), 0.0),
    "stone": ("#cfcdc6", "#aeada9", (0.8, 0.53), 0.5),
    "grass": ("#8ac660", "#7bba55", (1.0, 1.0), 0.0),
    "sand": ("#ecd9a4", "#e3cd93", (1.0, 1.0), 0.0),
    "water": ("#58b9e8", "#47a8de", (1.0, 0.5), 0.5),
}
OUTWARD = ((0, -1), (1, 0), (0, 1), (-1, 0))
"""The four sides of the map."""


def tiles(layout: Layout) -> Iterator[tuple[Area, str]]:
    """Yield each floor tile's area and colour."""
    for kind, area in layout.ground:
        light, dark, (wide, high), shift = _TILES[kind]
        grown = max(1.0, math.sqrt(layout.bounds[2] * layout.bounds[3] / (wide * high) / _MOST_TILES))
        wide, high = max(wide * grown, area[2] / 200), max(high * grown, area[3] / 200)
        for row in range(math.floor(area[1] / high), math.ceil((area[1] + area[3]) / high)):
            start = row * shift % 1 * wide
            for column in range(math.floor(area[0] / wide) - 1, math.ceil((area[0] + area[2]) / wide)):
                if tile := overlap((start + column * wide, row * high, wide, high), area):
                    noise = math.sin(row * 12.99 + column * 78.2) * 437 % 1
                    share = (row + column) % 2 if kind == "tiles" else noise
                    lapped = (
                        tile[0] - _TILE_OVERLAP,
                        tile[1] - _TILE_OVERLAP,
                        tile[2] + 2 * _TILE_OVERLAP,
                        tile[3] + 2 * _TILE_OVERLAP,
                    )
                    yield lapped, mixed(light, dark, share)


def base(layout: Layout) -> Mesh:
    """Return the slab under the map, and the plants on it. These cast no shadow."""
    m = Mesh()
    rng = random.Random(1)
    (x, y, width, height) = layout.bounds
    inner = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
    margins = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
    corners = [(a + dx, b + dy) for (a, b), (dx, dy) in zip(inner, margins, strict=True)]
    for i in range(4):
        a, b = corners[i - 1], corners[i]
        m.face([(*a, 0), (*b, 0), (*inner[i], 0), (*inner[i - 1], 0)], "#6fae4f")
        m.face([(*a, -0.16), (*b, -0.16), (*b, 0), (*a, 0)], "#5c9844")
        m.face([(*a, -0.6), (*b, -0.6), (*b, -0.16), (*a, -0.16)], "#7a5840")
    for kind, (left, low, wide, high) in layout.ground:
        if kind not in ("grass", "water") or min(wide, high) <= 1:
            continue
        for _ in range(round(wide * high * min(0.35, 300 / (width * height)))):
            at = (left + rng.uniform(0.4, wide - 0.4), low + rng.uniform(0.4, high - 0.4), 0.02)
            if kind == "water":
                m.disc(at, 0.22, "#4fae5a", 6)
            elif rng.random() < 0.4:
                m.disc(at, 0.07, rng.choice(("#ffffff", "#ffe066", "#ffb3d1")), 5)
            else:
                m.lathe(at, [(0.09, 0), (0, 0.2)], "#5fa847", sides=3)
    return m


def walls(layout: Layout) -> Mesh:
    """Return the walls, pond edges and fences. Walls are cut low, so that they hide nobody."""
    m = Mesh()
    for i, wall in enumerate(layout.walls):
        _block(m, wall, 0, _LOW + i % 4 * 0.002, _PLASTER, _CAP)
    for x, y, wide, high in layout.ponds:
        for edge in ((x, y, wide, 0), (x, y + high, wide, 0), (x, y, 0, high), (x + wide, y, 0, high)):
            for i, (a, b) in enumerate(_along(edge, 0.55)):
                m.ball((a, b, 0.02), 0.13 + 0.03 * (i % 3), "#a9b0b6", 5)
    for side in OUTWARD:
        for indoors, strip in _edge(layout, side):
            if indoors:
                _block(m, strip, 0, 0.45 if side[1] else 0.452, _PLASTER, _CAP)
                continue
            x, y, wide, high = strip
            rail = (x, y + high / 2 - 0.02, wide, 0.04) if side[1] else (x + wide / 2 - 0.02, y, 0.04, high)
            _block(m, rail, 0.3, 0.09, _PICKET)
            for a, b in _along(rail, max(0.45, (layout.bounds[2] + layout.bounds[3]) / 90)):
                m.lathe((a, b, 0), [(0.08, 0), (0.08, 0.55), (0, 0.65)], _PICKET, sides=4)
    return m


def backdrop(layout: Layout, side: tuple[int, int]) -> Mesh:
    """Return one outer wall at full height, with windows. It is shown only from the map's other side."""
    m = Mesh()
    for indoors, (x, y, wide, high) in _edge(layout, side):
        if not indoors:
            continue
        around = (x - 0.01, y - 0.01, wide + 0.02, high + 0.02)  # It encloses the low wall.
        _block(m, around, 0, _TALL + 0.002 * abs(side[0]), _PLASTER, _CAP)
        for a, b in _along((x, y, wide, high), 3.7) if max(wide, high) > 2.5 else ():
            for long, thick, z, tall, colour in (
                (1.5, 0.28, 1.15, 1.0, "#ffffff"),
                (1.34, 0.3, 1.23, 0.84, "#a8dcf7"),
                (0.06, 0.32, 1.23, 0.84, "#ffffff"),
            ):
                m.box((a, b, z), (long, thick, tall) if side[1] else (thick, long, tall), colour)
    return m


def _block(m: Mesh, area: Area, z: float, height: float, colour: str, top: str = "") -> None:
    m.box((area[0] + area[2] / 2, area[1] + area[3] / 2, z), (area[2], area[3], height), colour, top=top)


def _along(area: Area, spacing: float) -> Iterator[tuple[float, float]]:
    """Yield points spread evenly down the middle of a strip."""
    x, y, wide, high = area
    count = min(max(round(max(wide, high) / spacing), 1), 120)
    for share in ((i + 0.5) / count for i in range(count)):
        yield (x + wide * share, y + high / 2) if wide > high else (x + wide / 2, y + high * share)


def _edge(layout: Layout, side: tuple[int, int]) -> list[tuple[bool, Area]]:
    """Return `(is_indoors, area)` for each strip just outside one side of the map."""
    across, along = (1, 0) if side[1] else (0, 1)
    far, bounds = sum(side) > 0, layout.bounds

    def boundary(area: Area) -> float:
        return area[across] + area[across + 2] if far else area[across]

    line = boundary(bounds)
    touching = sorted(
        (area[along], area[along] + area[along + 2], is_indoors(kind))
        for kind, area in layout.ground
        if abs(boundary(area) - line) < 1e-5
    )
    runs: list[tuple[float, float, bool]] = []
    for start, end, indoors in touching:
        runs.append((runs.pop()[0] if runs and runs[-1][2] == indoors else start, end, indoors))
    outside = line if far else line - _THICK
    strips = []
    for start, end, indoors in runs:
        if side[1] and indoors:  # These reach round the corners.
            start = start - _THICK if start <= bounds[0] else start
            end = end + _THICK if end >= runs[-1][1] else end
        strip = (start, outside, end - start, _THICK) if side[1] else (outside, start, _THICK, end - start)
        strips.append((indoors, strip))
    return strips
