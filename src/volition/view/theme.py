"""The view's colours, and how it words names and numbers."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Mapping
from functools import lru_cache

from volition.report.palette import colours
from volition.world.definition.scenario import Scenario
from volition.world.simulation.snapshots import NeedSnapshot, Order

SKY, PANEL, RAISED, TRACK = "#222c3c", "#141b26", "#232e3f", "#303c4f"
TEXT, FAINT, INK, PAPER = "#f2f5f9", "#9dabbe", "#1a2230", "#ffffff"
GOOD, WARN, BAD, ALARM, NO_ACTION = "#5ccb8a", "#f2b94b", "#f2695c", "#7a2226", "#5d6979"

_SHIRTS = ("#ff6f61", "#3fa9f5", "#ffc93c", "#b07cf7", "#2fd1b2", "#ff8fc7", "#a3d84a", "#ff9f43")


class Palette:
    def __init__(self, scenario: Scenario, agents: Iterable[str]) -> None:
        self._actions = colours(scenario.full_brain.actions)
        self.agents = {name: _SHIRTS[i % len(_SHIRTS)] for i, name in enumerate(agents)}

    def action(self, name: str | None) -> str:
        return self._actions.get(name or "", NO_ACTION)


@lru_cache(maxsize=4096)
def rgb(colour: str) -> tuple[float, float, float]:
    red, green, blue = (int(colour[i : i + 2], 16) / 255 for i in (1, 3, 5))
    return red, green, blue


def mixed(colour: str, other: str, share: float) -> str:
    parts = (round(255 * (a + (b - a) * share)) for a, b in zip(rgb(colour), rgb(other), strict=True))
    return "#" + "".join(f"{part:02x}" for part in parts)


def ink_on(colour: str) -> str:
    """Return the text colour, dark or white, that is legible on `colour`."""
    red, green, blue = rgb(colour)
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 0.6 else PAPER


def fullness(need: NeedSnapshot) -> float:
    return (need.value - need.range[0]) / (need.range[1] - need.range[0])


def level_colour(share: float) -> str:
    if share > 0.5:
        return GOOD
    return WARN if share > 0.25 else BAD


def amount(value: float, span: float = 100.0, sign: str = "") -> str:
    """Format a level with 2 decimals if the need's `span` is below 2, with 1 below 20, and else with none."""
    if max(abs(value), span) >= 1e6:
        return f"{value:{sign}.2g}"
    decimals = 2 - bisect((2, 20), span)
    return f"{value:{sign}.{decimals}f}"


def gains_text(gains: Mapping[str, float], scenario: Scenario) -> str:
    """Format the two largest gains, as in `+80 hunger`."""
    largest = sorted((n for n in gains if gains[n] > 0 and n in scenario.needs), key=lambda n: -gains[n])
    spans = {name: scenario.needs[name].range[1] - scenario.needs[name].range[0] for name in largest[:2]}
    return ", ".join(f"{amount(gains[name], span, '+')} {name}" for name, span in spans.items())


def order_text(order: Order) -> str:
    return f"use {order.use}" if order.go is None else f"go to {order.go[0]:.1f}, {order.go[1]:.1f}"
