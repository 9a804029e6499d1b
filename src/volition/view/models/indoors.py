"""Furniture. Each model stands on the origin, with its front towards +y."""

from __future__ import annotations

from volition.view.models.mesh import Mesh, Vector

WOOD, DARK_WOOD, PALE_WOOD = "#b9793f", "#6f4426", "#e2b877"
WHITE, STEEL, BLACK, WATER, RED = "#f7f8fa", "#aeb9c4", "#262b35", "#5cc4ee", "#e04b43"


def legs(m: Mesh, at: Vector, size: Vector, colour: str = DARK_WOOD) -> None:
    for i, j in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
        m.box((at[0] + i * size[0] / 2, at[1] + j * size[1] / 2, at[2]), (0.07, 0.07, size[2]), colour)


def _desk(m: Mesh, width: float, depth: float, colour: str = WOOD) -> None:
    legs(m, (0, 0, 0), (width - 0.16, depth - 0.16, 0.68))
    m.cushion((0, 0, 0.68), (width, depth, 0.08), colour, 0.02)


def _stool(m: Mesh, x: float, y: float, colour: str = RED) -> None:
    m.lathe((x, y, 0), [(0.17, 0), (0.06, 0.08), (0.06, 0.34)], DARK_WOOD, sides=6)
    m.lathe((x, y, 0.34), [(0.23, 0), (0.23, 0.06), (0.19, 0.1)], colour)


def _tap(m: Mesh, x: float, y: float, z: float) -> None:
    m.rod((x, y, z), (x, y, z + 0.26), 0.03, STEEL)
    m.rod((x, y, z + 0.25), (x, y + 0.18, z + 0.22), 0.03, STEEL)


def _hob(m: Mesh, x: float) -> None:
    m.box((x, 0, 0), (0.85, 0.74, 0.9), WHITE, top=BLACK)
    m.box((x, 0.37, 0.18), (0.62, 0.03, 0.44), BLACK)
    m.box((x, 0.4, 0.68), (0.62, 0.04, 0.04), STEEL)
    for i, j in ((-0.2, -0.17), (0.2, -0.17), (-0.2, 0.17)):
        m.drum((x + i, j, 0.9), 0.12, 0.02, STEEL, top="#ff7a3c" if i < 0 else STEEL)
    m.drum((x + 0.2, 0.17, 0.9), 0.18, 0.22, RED, top="#ffd27a")


def fridge(m: Mesh) -> None:
    m.cushion((0, 0, 0), (0.9, 0.76, 1.85), "#9fdcd5")
    for z, height in ((0.06, 1.1), (1.21, 0.56)):
        m.box((0, 0.4, z), (0.8, 0.06, height), "#c5f0ea")
    for z, height in ((0.7, 0.38), (1.28, 0.24)):
        m.box((-0.28, 0.46, z), (0.06, 0.06, height), "#55626e")
    m.box((0.15, 0.435, 0.78), (0.18, 0.01, 0.22), "#ffd84d")
    m.box((0.2, 0.435, 1.45), (0.1, 0.01, 0.1), RED)


def kitchen(m: Mesh) -> None:
    _hob(m, 0.75)
    m.box((-0.43, 0, 0), (1.5, 0.7, 0.84), "#4f7fa8")
    m.box((-0.43, 0, 0.84), (1.54, 0.76, 0.06), PALE_WOOD)
    for x in (-0.8, -0.06):
        m.box((x, 0.35, 0.1), (0.66, 0.03, 0.66), "#6598c2")
    m.box((-0.72, 0.03, 0.9), (0.62, 0.5, 0.02), STEEL)
    m.patch(-0.98, -0.16, -0.46, 0.23, 0.93, WATER)
    _tap(m, -0.72, -0.28, 0.9)
    m.box((-0.04, 0.05, 0.9), (0.34, 0.42, 0.03), DARK_WOOD)
    m.ball((-0.04, 0.05, 1.0), 0.09, "#6cbf4a")


def stove(m: Mesh) -> None:
    _hob(m, 0)
    m.box((0, -0.33, 0.9), (0.85, 0.08, 0.2), WHITE)


def food(m: Mesh) -> None:
    m.lathe((0, 0, 0), [(0.32, 0), (0.08, 0.1), (0.08, 0.68)], DARK_WOOD)
    m.lathe((0, 0, 0.68), [(0.62, 0), (0.62, 0.07)], WOOD, top=PALE_WOOD, sides=14)
    m.lathe((-0.2, -0.12, 0.75), [(0.13, 0), (0.27, 0.13)], "#4f7fa8")
    for x, y, colour in ((-0.3, -0.1, RED), (-0.12, -0.02, "#ffb02e"), (-0.16, -0.22, "#7cc642")):
        m.ball((x, y, 0.95), 0.11, colour)
    m.drum((0.22, 0.24, 0.75), 0.23, 0.02, WHITE)
    for z, height, colour in ((0.77, 0.04, "#e0a050"), (0.81, 0.04, "#5b3420"), (0.85, 0.02, "#7cc642")):
        m.drum((0.22, 0.24, z), 0.14, height, colour)
    m.lathe((0.22, 0.24, 0.87), [(0.14, 0), (0.08, 0.07)], "#e0a050")
    _stool(m, 0, 0.85)


def table(m: Mesh) -> None:
    _desk(m, 2.0, 1.1)
    m.patch(-1, -0.16, 1, 0.16, 0.77, RED)
    for x, side in ((-0.5, 1), (0.5, 1), (-0.5, -1), (0.5, -1)):
        m.drum((x, 0.34 * side, 0.76), 0.17, 0.03, WHITE)
        _stool(m, x, 0.85 * side, PALE_WOOD)
    m.drum((0, 0, 0.76), 0.06, 0.28, "#3f8f5a")


def bed(m: Mesh) -> None:
    m.box((0, 0, 0), (1.5, 2.2, 0.28), WOOD)
    m.cushion((0, -1.1, 0), (1.6, 0.14, 1.0), DARK_WOOD, 0.04)
    m.cushion((0, 0, 0.28), (1.4, 2.1, 0.2), WHITE)
    m.cushion((0, 0.36, 0.24), (1.48, 1.46, 0.3), "#4a72c9")
    m.cushion((0, -0.3, 0.26), (1.5, 0.26, 0.3), "#a9c1f5", 0.03)
    for x in (-0.34, 0.34):
        m.cushion((x, -0.78, 0.48), (0.58, 0.38, 0.13), "#fff3d1")


def _couch(m: Mesh, seats: int, colour: str, light: str) -> None:
    width = 0.68 * seats
    m.box((0, 0, 0.04), (width, 0.84, 0.24), colour)
    m.cushion((0, -0.37, 0.04), (width + 0.3, 0.26, 0.88), colour, 0.07)
    for side in (-1, 1):
        m.cushion((side * (width / 2 + 0.1), 0, 0.04), (0.24, 0.92, 0.6), colour, 0.07)
    for i in range(seats):
        x = (i - (seats - 1) / 2) * 0.68
        m.cushion((x, 0.1, 0.28), (0.65, 0.7, 0.17), light)
        m.cushion((x, -0.2, 0.44), (0.62, 0.16, 0.4), light)


def sofa(m: Mesh) -> None:
    _couch(m, 3, "#1f8a84", "#37b0a6")


def armchair(m: Mesh) -> None:
    _couch(m, 1, "#d98a1f", "#f5b342")


def tv(m: Mesh) -> None:
    m.box((0, 0, 0), (1.4, 0.45, 0.42), DARK_WOOD, top=WOOD)
    m.box((0, 0, 0.42), (0.3, 0.16, 0.14), BLACK)
    m.box((0, 0, 0.54), (1.5, 0.08, 0.9), BLACK)
    m.box((0, 0.04, 0.6), (1.38, 0.02, 0.78), "#7fdcff")
    m.box((0, 0.05, 0.6), (1.38, 0.02, 0.2), "#63d471")
    m.face([(0.5, 0.065, 0.8), (-0.2, 0.065, 0.8), (0.15, 0.065, 1.2)], "#5a6fd0")
    m.rod((-0.4, 0.04, 1.17), (-0.4, 0.07, 1.17), 0.11, "#ffe14d", 8)


def arcade(m: Mesh) -> None:
    body = "#6a3fc4"
    m.box((0, 0, 0), (0.8, 0.7, 0.92), body)
    m.box((0, -0.17, 0.92), (0.8, 0.36, 0.66), body)
    m.box((0, 0.12, 0.98), (0.66, 0.04, 0.56), "#3af0d0", lean=-0.09)
    for x, z, colour in ((-0.15, 1.12, "#ff3d8b"), (0.14, 1.3, "#ffe14d")):
        m.box((x, 0.11, z), (0.13, 0.06, 0.12), colour)
    m.box((0, -0.04, 1.58), (0.86, 0.62, 0.27), body, top="#ff3d8b")
    m.box((0, 0.27, 1.62), (0.74, 0.02, 0.19), "#ffe14d")
    m.box((0, 0.3, 0.86), (0.86, 0.4, 0.1), BLACK)
    m.ball((0.2, 0.36, 1.06), 0.06, RED)
    for x in (-0.08, -0.24):
        m.drum((x, 0.36, 0.96), 0.05, 0.03, "#ffe14d")
    m.box((0, -0.1, 0.3), (0.82, 0.14, 1.1), "#ff3d8b", lean=-0.12)


def chess(m: Mesh) -> None:
    _desk(m, 0.95, 0.95, DARK_WOOD)
    for i in range(6):
        for j in range(6):
            x, y = (i - 3) * 0.14, (j - 3) * 0.14
            m.patch(x, y, x + 0.14, y + 0.14, 0.77, BLACK if (i + j) % 2 else "#fff3d9")
    for x, y in ((-0.35, 0.35), (-0.07, 0.21), (0.21, 0.35), (0.35, -0.35), (0.07, -0.21), (-0.21, -0.35)):
        shape = [(0.055, 0), (0.025, 0.11), (0.05, 0.15), (0.01, 0.21)]
        m.lathe((x, y, 0.77), shape, WHITE if y > 0 else "#a8322d", sides=6)
    _stool(m, 0, 0.8)
    _stool(m, 0, -0.8)


def laptop(m: Mesh) -> None:
    _desk(m, 1.4, 0.72, PALE_WOOD)
    m.box((0, 0.08, 0.76), (0.62, 0.4, 0.03), STEEL)
    m.patch(-0.26, -0.06, 0.26, 0.16, 0.8, BLACK)
    m.box((0, -0.13, 0.78), (0.62, 0.03, 0.42), STEEL, lean=-0.12)
    m.box((0, -0.12, 0.82), (0.55, 0.03, 0.34), "#4db8ff", lean=-0.097)
    m.drum((0.5, 0.1, 0.76), 0.06, 0.13, RED, top=DARK_WOOD)
    _stool(m, 0, 0.7, "#4a72c9")


def bath(m: Mesh) -> None:
    outside = [(0.36, 0), (0.48, 0.2), (0.54, 0.56), (0.58, 0.58), (0.58, 0.64), (0.47, 0.64), (0.45, 0.52)]
    m.lathe((0, 0, 0), outside, WHITE, top=WATER, sides=14, long=1.8)
    _tap(m, 0, -0.95, 0.62)
    m.ball((0.14, 0.55, 0.58), 0.1, "#ffd633")
    m.ball((0.14, 0.63, 0.7), 0.065, "#ffd633")
    for x, y in ((-0.2, 0.3), (-0.26, 0.16), (0.24, -0.4)):
        m.ball((x, y, 0.54), 0.1, WHITE)


def shower(m: Mesh) -> None:
    m.cushion((0, 0, 0), (1.15, 1.15, 0.12), WHITE, 0.03)
    m.patch(-0.46, -0.42, 0.46, 0.46, 0.13, WATER)
    m.box((0, -0.54, 0.1), (1.15, 0.08, 2.1), "#a5dcef")
    m.rod((0, -0.47, 0.9), (0, -0.47, 2.25), 0.035, STEEL)
    m.rod((0, -0.47, 2.25), (0, 0, 2.25), 0.035, STEEL)
    m.lathe((0, 0, 2.12), [(0.2, 0), (0.04, 0.14)], STEEL)


def sink(m: Mesh) -> None:
    m.box((0, 0, 0), (0.86, 0.56, 0.74), WOOD, top=PALE_WOOD)
    m.lathe(
        (0, 0.04, 0.74), [(0.2, 0), (0.34, 0.16), (0.28, 0.16), (0.26, 0.11)], WHITE, top=WATER, long=0.75
    )
    _tap(m, 0, -0.22, 0.8)
    m.box((0, -0.29, 0.74), (0.72, 0.05, 1.0), WHITE)
    m.box((0, -0.27, 1.1), (0.6, 0.03, 0.58), "#a5dcef")


def toilet(m: Mesh) -> None:
    bowl = [(0.2, 0), (0.16, 0.16), (0.28, 0.38), (0.3, 0.45), (0.19, 0.45), (0.17, 0.39)]
    m.lathe((0, 0.12, 0), bowl, WHITE, top=WATER, long=1.25)
    m.cushion((0, -0.32, 0.3), (0.6, 0.26, 0.58), WHITE, 0.04)
    m.drum((0, -0.32, 0.88), 0.06, 0.02, STEEL)
    m.patch(-0.42, 0.1, 0.42, 0.8, 0.02, "#f08f9d")


def bookshelf(m: Mesh) -> None:
    m.box((0, -0.17, 0), (1.5, 0.06, 1.8), DARK_WOOD)
    for x in (-0.75, 0.75):
        m.box((x, 0, 0), (0.07, 0.42, 1.84), WOOD)
    spines = (RED, "#4a72c9", "#f5b342", "#37b0a6", "#fff3d1")
    for shelf in range(4):
        m.box((0, 0, shelf * 0.59), (1.45, 0.42, 0.06), WOOD)
        for i in range(7 if shelf < 3 else 0):
            size = (0.17, 0.3, 0.33 + 0.05 * ((i * 2 + shelf) % 3))
            m.box((i * 0.19 - 0.58, 0.03, shelf * 0.59 + 0.06), size, spines[(i + shelf * 2) % 5])


def piano(m: Mesh) -> None:
    m.cushion((0, -0.1, 0), (1.5, 0.45, 1.3), BLACK, 0.03)
    m.box((0, 0.26, 0.66), (1.44, 0.3, 0.1), BLACK, top=WHITE)
    for i in (0, 1, 3, 4, 5, 7, 8, 10, 11):
        m.box((i * 0.11 - 0.6, 0.21, 0.76), (0.05, 0.17, 0.03), BLACK)
    m.box((0, 0.15, 0.9), (0.45, 0.02, 0.3), "#fff3d1")
    _stool(m, 0, 0.8)


def fiddle(m: Mesh) -> None:
    m.drum((0, 0, 0), 0.32, 0.1, DARK_WOOD)
    body = [(0.12, 0), (0.34, 0.14), (0.34, 0.36), (0.2, 0.5), (0.28, 0.64), (0.24, 0.8), (0.06, 0.88)]
    m.lathe((0, 0, 0.14), body, "#c9601f", long=0.35)
    m.box((0, 0.12, 0.4), (0.08, 0.04, 1.1), BLACK, lean=-0.06)
    m.ball((0, 0.05, 1.54), 0.08, "#c9601f")
    m.rod((0.45, 0.1, 0), (0.2, 0.05, 1.2), 0.02, PALE_WOOD)


def weights(m: Mesh) -> None:
    m.cushion((0, 0.1, 0), (1.5, 1.7, 0.04), "#8659b5", 0.02)
    m.rod((-0.7, -0.5, 0.28), (0.7, -0.5, 0.28), 0.03, STEEL)
    for side in (-1, 1):
        m.rod((side * 0.45, -0.5, 0.28), (side * 0.58, -0.5, 0.28), 0.24, BLACK, 10)
    m.ball((1.0, 0.2, 0.26), 0.28, RED, 9)


def workbench(m: Mesh) -> None:
    _desk(m, 2.0, 0.8, PALE_WOOD)
    m.box((0, -0.37, 0.76), (2.0, 0.06, 0.7), WOOD)
    for x, length in ((-0.6, 0.4), (-0.3, 0.3), (0.5, 0.45)):
        m.box((x, -0.32, 1.35 - length), (0.08, 0.04, length), STEEL)
    m.box((-0.2, 0.1, 0.76), (1.1, 0.22, 0.06), DARK_WOOD)
    m.box((0.75, 0.22, 0.76), (0.24, 0.3, 0.2), RED, top=STEEL)


def crate(m: Mesh) -> None:
    m.box((0, 0, 0), (0.74, 0.74, 0.74), PALE_WOOD)
    legs(m, (0, 0, 0), (0.72, 0.72, 0.77), WOOD)
    for z in (0, 0.68):
        m.box((0, 0, z), (0.78, 0.78, 0.08), WOOD, top=PALE_WOOD)
