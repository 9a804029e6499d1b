"""Pictures that stretch with the page. A place is two shares: from the left, and from the bottom."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from volition.studio.views.markup import Element, brief, h, swatch

GREY = "#7b838a"
Ticks = Sequence[tuple[float, str]]


def ticks(low: float, high: float, count: int = 6, words: Callable[[float], str] = brief) -> Ticks:
    """At round values."""
    least = (high - low) / count
    power = 10.0 ** math.floor(math.log10(least))
    return spaced(
        low, high, next(each * power for each in (1, 2, 5, 10) if each * power >= least * 0.999), words
    )


def spaced(low: float, high: float, gap: float, words: Callable[[float], str]) -> Ticks:
    steps = range(math.ceil(low / gap - 1e-9), math.floor(high / gap + 1e-9) + 1)
    return [((i * gap - low) / (high - low), words(i * gap)) for i in steps]


def drawing(*shapes: Any, size: tuple[float, float] = (1000, 1000)) -> Element:
    box = f"0 0 {size[0]:g} {size[1]:g}"
    return h("svg.drawing", shapes, viewBox=box, preserveAspectRatio="none", aria_hidden="true")


def line(ys: Iterable[float], colour: str, look: str = "", xs: Iterable[float] | None = None) -> Element:
    """Without `xs`, the points are spread evenly."""
    ys = list(map(float, ys))
    xs = [i / max(len(ys) - 1, 1) for i in range(len(ys))] if xs is None else xs
    points = " ".join([f"{x * 1000:.0f},{1000 - y * 1000:.0f}" for x, y in zip(xs, ys, strict=True)])
    return h(f"polyline{look}", points=points, stroke=colour)


def at(x: float, y: float) -> str:
    """The style that puts an element there, or at the nearest edge."""
    return f"left:{min(max(x, 0), 1):.3%};bottom:{min(max(y, 0), 1):.3%}"


def chart(
    across: Ticks, up: Ticks, titles: tuple[str, str], *content: Any, look: str = "", **plot: Any
) -> Element:
    grid = "".join(
        [*(f"M{x * 1000:.0f} 0V1000" for x, _ in across), *(f"M0 {1000 - y * 1000:.0f}H1000" for y, _ in up)]
    )
    return h(
        f".chart{look}",
        h(".up-title", titles[1]),
        h(".up", (h("span", words, style=f"bottom:{y:.2%}") for y, words in up)),
        h(".plot", drawing(h("path.grid", d=grid)), content, **plot),
        scale(across),
        h(".across-title", titles[0]),
    )


def scale(across: Ticks) -> Element:
    return h(".across", (h("span", words, style=f"left:{x:.2%}") for x, words in across))


def thumbnail(ys: Iterable[float], colour: str) -> Element:
    return h("span.thumbnail", drawing(line(ys, colour)))


def legend(entries: Iterable[tuple[str, str]], *more: Any) -> Element:
    """Each is a name and a colour."""
    return h(".legend", (h("span", swatch(colour), name) for name, colour in entries), more)
