"""A first guess for the search, by following the slopes of the loss on examples.

A curve that faces the wrong way, or is clamped flat, has no slope that leads anywhere. So the fit is
tried again and again, each time with the numbers of one action that is at fault drawn anew. The limit of a
precondition has no slope at all, so it is scanned over its range instead.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from volition.tune.knobs import Knob
from volition.tune.objectives.descent import Descent
from volition.tune.objectives.example_batch import Floats

CHANGE_COST = 2.5
"""To move a knob at all costs as much as to move it so many times across its range."""

MODIFIERS = ("scale", "offset", "shift")
"""The numbers of a curve that change nothing at their defaults."""


def usual_point(knobs: Sequence[Knob]) -> Floats:
    """Return the point at which each knob has its default."""
    return np.array([(knob.usual - knob.value) / (knob.high - knob.low) for knob in knobs])


def first_guess(descent: Descent, seed: int, work: float, *, from_defaults: bool) -> Floats:
    """Return the best point found within `work`. `from_defaults` starts from the curves' defaults."""
    start = usual_point(descent.knobs) if from_defaults else np.zeros(len(descent.knobs))
    point, loss = explored(descent, start, seed, work)
    return _pruned(descent, point, loss, descent.spent + work / 2)


def explored(
    descent: Descent, start: Floats, seed: int, work: float, fixed: Any = False
) -> tuple[Floats, float]:
    """Return the best point of many descents, and its loss. The `fixed` knobs stay as they start."""
    random = np.random.RandomState(seed)
    usual = usual_point(descent.knobs)
    is_shape = np.array([knob.path[-1] not in (*MODIFIERS, "weight") for knob in descent.knobs])
    point, loss = descent.descend(descent.scanned(start, descent.is_limit), work, fixed=fixed)
    if descent.is_limit.any():  # The curves have moved, and the best limits may have with them.
        point, loss = descent.descend(descent.scanned(point, descent.is_limit), work, fixed=fixed)
    failures = 0
    while descent.spent < work and failures < 5 * len(descent.columns):
        blame = descent.blame(point)
        if not blame.any():
            break
        columns = list(descent.columns.values())[random.choice(len(blame), p=blame)]
        anywhere = descent.low[columns] + random.uniform(0.1, 0.9, len(columns))
        drawn = is_shape[columns] & (random.uniform(size=len(columns)) < random.uniform())
        others = usual[columns] if random.uniform() < 0.8 else 0.0
        redrawn = point.copy()
        redrawn[columns] = np.where(drawn, anywhere, others)
        other, other_loss = descent.descend(np.where(fixed, point, redrawn), work, give_up=loss, fixed=fixed)
        failures = 0 if other_loss < 0.98 * loss else failures + 1
        if other_loss < loss:
            point, loss = other, other_loss
    return point, loss


def _pruned(descent: Descent, point: Floats, loss: float, work: float) -> Floats:
    """Put back each knob whose move the others can nearly make up for, the least moved first."""
    fixed = np.abs(point) < 5e-4
    for knob in np.argsort(np.abs(point), kind="stable"):
        if fixed[knob]:
            continue
        fixed[knob] = True
        limit = loss + CHANGE_COST * descent.penalty.lasso
        other, other_loss = descent.descend(point * ~fixed, work, give_up=limit, fixed=fixed)
        if other_loss < limit:
            point, loss = other, other_loss
        else:
            fixed[knob] = False
        if descent.spent > work:
            break
    return point
