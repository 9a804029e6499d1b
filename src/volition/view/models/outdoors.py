"""Things for gardens and villages. Each model stands on the origin, with its front towards +y."""

from __future__ import annotations

import math
from itertools import pairwise

from volition.view.models.indoors import BLACK, DARK_WOOD, PALE_WOOD, RED, STEEL, WATER, WHITE, WOOD, legs
from volition.view.models.mesh import Mesh

STONE, LEAF = "#9aa3ab", "#3f9b47"


def _roof(m: Mesh, z: float, width: float, depth: float, colour: str) -> None:
    eaves = [(i * width / 2, j * depth / 2) for i, j in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    m.loft([[(x, y, z) for x, y in eaves], [(x, y * 0.04, z + 0.45) for x, y in eaves]], colour)


def beach_chair(m: Mesh) -> None:
    legs(m, (0, 0.2, 0), (0.66, 1.0, 0.26), PALE_WOOD)
    for i in range(5):
        x, colour = (i - 2) * 0.14, WHITE if i % 2 else "#2f8fe0"
        m.box((x, 0.25, 0.26), (0.14, 1.2, 0.05), colour)
        m.box((x, -0.35, 0.28), (0.14, 0.08, 0.62), colour, lean=-0.42)
    m.rod((0.95, -0.6, 0), (0.95, -0.6, 2.1), 0.03, WHITE)
    rim = [
        (0.95 + 0.85 * math.cos(i * math.tau / 10), 0.85 * math.sin(i * math.tau / 10) - 0.6)
        for i in range(11)
    ]
    for i, (a, b) in enumerate(pairwise(rim)):
        panel = [(*a, 1.85), (*b, 1.85), (0.95, -0.6, 2.2)]
        m.face(panel, WHITE if i % 2 else RED)
        m.face(panel[::-1], WHITE if i % 2 else RED)


def watering_can(m: Mesh) -> None:
    m.box((0, -0.45, 0), (1.9, 0.7, 0.2), WOOD, top="#5b3b26")
    for i, colour in enumerate((RED, "#ffd633", "#ff8fc7", WHITE, "#b07cf7")):
        x, y, z = i * 0.36 - 0.72, -0.45 + (i % 2 - 0.5) * 0.24, 0.55 + i % 2 * 0.1
        m.lathe((x, y, 0.2), [(0.13, 0), (0.02, z - 0.2)], LEAF, sides=5)
        m.ball((x, y, z), 0.12, colour, 6)
    tin = "#2f8fe0"
    m.lathe((0.5, 0.3, 0), [(0.24, 0), (0.2, 0.46)], tin, top=BLACK)
    m.rod((0.35, 0.3, 0.1), (-0.08, 0.3, 0.5), 0.045, tin)
    m.rod((-0.06, 0.3, 0.48), (-0.12, 0.3, 0.54), 0.1, STEEL, 7)
    for a, b in pairwise([(0.66, 0.3, 0.44), (0.9, 0.3, 0.44), (0.92, 0.3, 0.22), (0.72, 0.3, 0.08)]):
        m.rod(a, b, 0.03, tin)


def well(m: Mesh) -> None:
    m.lathe(
        (0, 0, 0),
        [(0.7, 0), (0.66, 0.6), (0.72, 0.6), (0.72, 0.72), (0.5, 0.72), (0.5, 0.55)],
        STONE,
        top=WATER,
    )
    for x in (-0.6, 0.6):
        m.box((x, 0, 0.7), (0.1, 0.1, 1.3), DARK_WOOD)
    m.rod((-0.75, 0, 1.6), (0.75, 0, 1.6), 0.06, WOOD)
    m.rod((0, 0, 1.2), (0, 0, 1.6), 0.015, PALE_WOOD)
    m.lathe((0, 0, 1.0), [(0.11, 0), (0.15, 0.22)], WOOD, top=WATER)
    _roof(m, 1.95, 1.6, 1.0, "#c9503c")


def tree(m: Mesh) -> None:
    m.lathe((0, 0, 0), [(0.3, 0), (0.18, 0.4), (0.15, 1.9)], DARK_WOOD, sides=6)
    m.ball((0, 0, 2.6), 1.1, LEAF, 8)
    m.ball((0.7, -0.3, 2.2), 0.75, "#56b04e")
    m.ball((-0.65, 0.35, 2.3), 0.75, "#56b04e")
    for i in range(12):
        radius, z = ((1.08, 2.85), (0.72, 3.42), (1.3, 2.3))[i % 3]
        m.ball((radius * math.cos(i * 2.4), radius * math.sin(i * 2.4), z), 0.15, RED, 5)


def hammock(m: Mesh) -> None:
    for side in (-1, 1):
        m.rod((0, side * 1.5, 0), (0, side * 1.65, 1.5), 0.08, DARK_WOOD)
    sag = [
        (-1.6, 1.3, 0.1),
        (-1.0, 0.72, 0.8),
        (-0.4, 0.55, 1),
        (0.4, 0.55, 1),
        (1.0, 0.72, 0.8),
        (1.6, 1.3, 0.1),
    ]
    for i in range(5):
        left, right = (i - 2.5) * 0.2, (i - 1.5) * 0.2
        for (y0, z0, w0), (y1, z1, w1) in pairwise(sag):
            strip = [(left * w0, y0, z0), (right * w0, y0, z0), (right * w1, y1, z1), (left * w1, y1, z1)]
            m.face(strip, "#fff3d1" if i % 2 else "#f2703c")
            m.face(strip[::-1], "#f2703c")


def campfire(m: Mesh) -> None:
    m.disc((0, 0, 0.02), 0.6, "#3d332e")
    for i in range(9):
        m.ball((0.62 * math.cos(i * math.tau / 9), 0.62 * math.sin(i * math.tau / 9), 0.1), 0.17, STONE, 5)
    for x, y in ((0.42, 0), (-0.2, 0.36), (-0.2, -0.36)):
        m.rod((x, y, 0.05), (0, 0, 0.35), 0.07, DARK_WOOD)
    m.lathe((0, 0, 0.15), [(0.2, 0), (0.32, 0.25), (0, 1.0)], "#ff7a1f", sides=5)
    for x, y in ((0.16, 0.16), (-0.18, -0.12)):
        m.lathe((x, y, 0.15), [(0.12, 0), (0.2, 0.18), (0, 0.65)], "#ffd633", sides=5)
    for start, end in (((-0.5, 1.3), (0.5, 1.3)), ((1.3, -0.5), (1.3, 0.5)), ((-1.3, -0.5), (-1.3, 0.5))):
        m.rod((*start, 0.18), (*end, 0.18), 0.2, WOOD, 7)


def jetty(m: Mesh) -> None:
    for i in range(9):
        m.box((0, 0.6 - i * 0.36, 0.1), (1.7, 0.32, 0.08), PALE_WOOD if i % 2 else "#d3a462")
    for x, y in ((-0.85, 0.6), (0.85, 0.6), (-0.85, -2.3), (0.85, -2.3)):
        m.drum((x, y, 0), 0.09, 0.6, DARK_WOOD)
    m.rod((0, -2.0, 0.18), (0, -3.1, 1.5), 0.025, DARK_WOOD)
    m.rod((0, -3.1, 1.5), (0, -3.1, 0.05), 0.01, WHITE)
    m.ball((0, -3.1, 0.06), 0.08, RED)


def skittles(m: Mesh) -> None:
    m.box((0, -0.6, 0), (1.4, 2.8, 0.05), WOOD, top=PALE_WOOD)
    for x, y in ((0, -1.0), (-0.22, -1.35), (0.22, -1.35), (-0.44, -1.7), (0, -1.7), (0.44, -1.7)):
        m.lathe((x, y, 0.05), [(0.08, 0), (0.14, 0.22), (0.06, 0.48)], WHITE, sides=6)
        m.ball((x, y, 0.6), 0.09, RED, 6)
    m.ball((0.2, 0.2, 0.22), 0.18, "#3446a8")


def outhouse(m: Mesh) -> None:
    m.box((0, 0, 0), (1.2, 1.2, 2.0), "#5f8fa3")
    m.box((0, 0.6, 0.08), (0.8, 0.05, 1.75), WOOD)
    m.rod((0, 0.6, 1.45), (0, 0.64, 1.45), 0.14, BLACK, 8)
    m.ball((0.28, 0.66, 0.95), 0.05, BLACK)
    _roof(m, 2.0, 1.5, 1.5, DARK_WOOD)


def stall(m: Mesh) -> None:
    m.box((0, 0, 0), (2.4, 0.9, 0.85), WOOD, top=PALE_WOOD)
    for x in (-1.15, 1.15):
        m.box((x, -0.4, 0.85), (0.08, 0.08, 1.3), DARK_WOOD)
    for i in range(6):
        m.box((i * 0.42 - 1.05, -0.25, 2.15), (0.42, 0.6, 0.07), WHITE if i % 2 else RED)
    for x, colour in ((-0.75, "#e0a050"), (0, RED), (0.75, "#7cc642")):
        m.box((x, 0.08, 0.85), (0.62, 0.5, 0.08), DARK_WOOD)
        for across, deep in ((-0.15, 0), (0.15, 0), (0, 0.2)):
            m.ball((x + across, deep, 1.0), 0.12, colour, 6)
