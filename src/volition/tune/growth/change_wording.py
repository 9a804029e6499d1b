"""Say what a consideration that has grown does, in a designer's words and in game units."""

from __future__ import annotations

import numpy as np

from volition.model.considerations import Consider
from volition.model.inputs import BOOL, Input
from volition.tune.growth.sites import Site
from volition.tune.result import ConsiderationChange

_XS = np.linspace(0.0, 1.0, 201)
_VISIBLE = 0.1
"""A rise or a fall is spoken of when it is this share of the whole curve's."""
_MOST_NAMES = 6


def change_of(site: Site, old: Consider | None, new: Consider | None) -> ConsiderationChange:
    """Return the change from `old` to `new`. None stands for no consideration."""
    action, name = site.action, site.input
    if new is None:
        return ConsiderationChange("removed", action, name, f"{action} no longer considers {name}.")
    words = _response(name, site.declared, new)
    if old is None:
        return ConsiderationChange("added", action, name, f"{action} now {words}.")
    kinds = (
        f"its {old.curve.name} curve"
        if old.curve.name == new.curve.name
        else f"{old.curve.name} to {new.curve.name}"
    )
    return ConsiderationChange("reshaped", action, name, f"{action} now {words} (changed: {kinds}).")


def _response(name: str, declared: Input, part: Consider) -> str:
    """Return words that follow an action's name, as in "rises with hunger, from 0 at 20 to 1 at 100"."""
    if part.scores is not None:
        scores = [f"{score:.2g} for {value}" for value, score in part.scores.items()]
        more = f", and {len(scores) - _MOST_NAMES} more" if len(scores) > _MOST_NAMES else ""
        return f"depends on {name}: {', '.join(scores[:_MOST_NAMES])}{more}"
    ys = np.array([part.curve(x) for x in (_XS[::-1] if part.invert else _XS)])
    if declared.type == BOOL:
        return f"scores {ys[-1]:.2g} when {name} is true, and {ys[0]:.2g} when it is false"
    low, high = map(float, part.range or (declared.low, declared.high))

    def point(i: int) -> str:
        return f"{round(ys[i], 2):g} at {round(low + _XS[i] * (high - low), 9) + 0.0:.3g}"

    span, top, bottom = float(np.ptp(ys)), int(ys.argmax()), int(ys.argmin())
    if span == 0:
        return f"scores {ys[0]:.2g} whatever {name} is"
    if ys[top] - max(ys[0], ys[-1]) > _VISIBLE * span:
        return f"peaks in the middle of {name}: {point(0)}, {point(top)}, {point(-1)}"
    if min(ys[0], ys[-1]) - ys[bottom] > _VISIBLE * span:
        return f"dips in the middle of {name}: {point(0)}, {point(bottom)}, {point(-1)}"
    first, last = int(np.flatnonzero(ys != ys[0])[0]) - 1, int(np.flatnonzero(ys != ys[-1])[-1]) + 1
    direction = "rises with" if ys[-1] > ys[0] else "falls with"
    return f"{direction} {name}, from {point(first)} to {point(last)}"
