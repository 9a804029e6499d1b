"""Charts that stretch with the page. A position is x from the left and y from the bottom, from 0 to 1."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from volition.studio.state.editing.handles import clamp
from volition.studio.views.widgets.formatting import short_number
from volition.studio.views.widgets.markup import Element, h, swatch

GREY = "#7b838a"
Ticks = Sequence[tuple[float, str]]


def ticks(low: float, high: float, count: int = 6, label: Callable[[float], str] = short_number) -> Ticks:
    """Return about `count` positions at round values, each with its label."""
    least = (high - low) / count
    power = 10.0 ** math.floor(math.log10(least))
    gap = next(each * power for each in (1, 2, 5, 10) if each * power >= least * 0.999)
    return ticks_every(low, high, gap, label)


def ticks_every(low: float, high: float, gap: float, label: Callable[[float], str]) -> Ticks:
    steps = range(math.ceil(low / gap - 1e-9), math.floor(high / gap + 1e-9) + 1)
    return [((i * gap - low) / (high - low), label(i * gap)) for i in steps]


def drawing(*shapes: Any, size: tuple[float, float] = (1000, 1000)) -> Element:
    box = f"0 0 {size[0]:g} {size[1]:g}"
    return h("svg.drawing", shapes, viewBox=box, preserveAspectRatio="none", aria_hidden="true")


def line(ys: Iterable[float], colour: str, classes: str = "", xs: Iterable[float] | None = None) -> Element:
    """Return a line through some points. Without `xs`, they are spread evenly."""
    ys = list(map(float, ys))
    xs = [i / max(len(ys) - 1, 1) for i in range(len(ys))] if xs is None else xs
    points = " ".join([f"{x * 1000:.0f},{1000 - y * 1000:.0f}" for x, y in zip(xs, ys, strict=True)])
    return h(f"polyline{classes}", points=points, stroke=colour)


def position_style(x: float, y: float) -> str:
    """Return the CSS that puts an element at a position, or at the nearest edge."""
    return f"left:{clamp(x):.3%};bottom:{clamp(y):.3%}"


def chart(
    x_ticks: Ticks, y_ticks: Ticks, titles: tuple[str, str], *content: Any, classes: str = "", **plot: Any
) -> Element:
    grid = "".join(f"M{x * 1000:.0f} 0V1000" for x, _ in x_ticks)
    grid += "".join(f"M0 {1000 - y * 1000:.0f}H1000" for y, _ in y_ticks)
    return h(
        f".chart{classes}",
        h(".up-title", titles[1]),
        h(".up", (h("span", label, style=f"bottom:{y:.2%}") for y, label in y_ticks)),
        h(".plot", drawing(h("path.grid", d=grid)), content, **plot),
        x_axis(x_ticks),
        h(".across-title", titles[0]),
    )


def x_axis(x_ticks: Ticks) -> Element:
    return h(".across", (h("span", label, style=f"left:{x:.2%}") for x, label in x_ticks))


def thumbnail(ys: Iterable[float], colour: str) -> Element:
    return h("span.thumbnail", drawing(line(ys, colour)))


def legend(entries: Iterable[tuple[str, str]], *more: Any) -> Element:
    """Return a legend of `(name, colour)` entries."""
    return h(".legend", (h("span", swatch(colour), name) for name, colour in entries), more)
