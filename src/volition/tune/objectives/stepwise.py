"""Stepwise selection of the knobs that are free to move, by description length.

Each free number can follow the chance of a sample. So the description length of a fit is its loss over all
the examples, in nats, plus a cost for each. A sparse knob is one that may be fixed at its penalty's centre.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from volition.errors import KeyPath
from volition.tune.objectives.descent import Descent, Mask
from volition.tune.objectives.example_batch import Floats

_NUMBER_COST, _CURVE_COST = 2.0, 3.0
"""Nats for each free number, and to name each curve or weight in which a sparse one is free."""
_UNMOVED = 0.004
"""Sparse knobs that are within this share of their ranges from the centre are removed at one step."""
_MOST_MISJUDGED = 3.0
"""A removal is tried unless it is predicted to lose so many times what it saves."""
_MOST_REFUSALS = 4
"""Forward selection ends after so many additions in a row that do not pay."""


class Submodel(NamedTuple):
    point: Floats
    fixed: Mask
    """The sparse knobs that are at their centres."""
    loss: float


class _Removal(NamedTuple):
    """What is predicted of a model with more knobs fixed. `rise` and `saved` are losses."""

    point: Floats
    fixed: Mask
    rise: float
    saved: float


class Stepwise:
    """Each `work` is the most that a step may spend."""

    def __init__(self, descent: Descent, is_sparse: Mask) -> None:
        self._descent, self._is_sparse = descent, is_sparse
        self._centre: Floats = descent.penalty.centre
        self._count = max(len(descent.margins.batch.cases), 1)
        by_curve: dict[KeyPath, list[int]] = {}
        for position in np.flatnonzero(is_sparse).tolist():
            by_curve.setdefault(descent.knobs[position].path[:-1], []).append(position)
        self._curves = list(by_curve.values())

    def fitted(self, point: Floats, fixed: Mask, give_up: float = math.inf) -> Submodel:
        """Return the model that a descent from `point` reaches, with the `fixed` knobs at their centres."""
        point, loss = self._descent.descend(np.where(fixed, self._centre, point), math.inf, give_up, fixed)
        return Submodel(point, fixed, loss)

    def length(self, model: Submodel) -> float:
        return self._count * model.loss + self._cost_of_freedom(model.fixed)

    def extended(self, model: Submodel, among: Mask, random: np.random.RandomState, work: float) -> Submodel:
        """Free one curve after another of those `among`, while that pays.

        The most promising comes first, but for some chance, so that other seeds find other models.
        """
        untried, limit = [each for each in self._curves if among[each].all()], self._descent.spent + work
        refusals = 0
        while untried := [each for each in untried if model.fixed[each].any()]:
            if refusals >= _MOST_REFUSALS or self._descent.spent > limit:
                break
            masks = [_with(model.fixed, each, False) for each in untried]
            gains = self._descent.gains(model.point, masks) * random.uniform(0.7, 1.0, len(masks))
            best = int(gains.argmax())
            del untried[best]
            other = self.fitted(model.point, masks[best])
            if self.length(other) < self.length(model):
                model, refusals = other, 0
            else:
                refusals += 1
        return model

    def pruned(self, model: Submodel, work: float) -> Submodel:
        """Fix sparse knobs, alone or a curve at a time, wherever that pays. The least missed come first."""
        limit = self._descent.spent + work
        unmoved = self._is_sparse & (np.abs(model.point - self._centre) < _UNMOVED)
        model = min(model, self.fitted(model.point, model.fixed | unmoved), key=self.length)
        untried = [[position] for each in self._curves for position in each]
        untried += [each for each in self._curves if len(each) > 1]
        while untried := [each for each in untried if not model.fixed[each].all()]:
            covariance = self._descent.covariance(model.point, model.fixed)
            removals = [self._removal(model, covariance, each) for each in untried]
            least = int(np.argmin([each.rise / each.saved for each in removals]))
            removal = removals[least]
            if removal.rise > _MOST_MISJUDGED * removal.saved or self._descent.spent > limit:
                break
            del untried[least]
            other = self.fitted(removal.point, removal.fixed, give_up=model.loss + removal.saved)
            model = min(model, other, key=self.length)
        return model

    def _removal(self, model: Submodel, covariance: Floats, positions: list[int]) -> _Removal:
        """Predict from a parabola how the other knobs make up for these, as Optimal Brain Surgeon does."""
        free = [each for each in positions if not model.fixed[each]]
        distance = (model.point - self._centre)[free]
        force = np.linalg.solve(covariance[np.ix_(free, free)], distance)
        point = np.clip(model.point - covariance[:, free] @ force, self._descent.low, self._descent.low + 1)
        fixed = _with(model.fixed, free, True)
        saved = self._cost_of_freedom(model.fixed) - self._cost_of_freedom(fixed)
        return _Removal(point, fixed, float(distance @ force) / 2, saved / self._count)

    def _cost_of_freedom(self, fixed: Mask) -> float:
        is_fixed = fixed.tolist()
        curves = sum(not all(is_fixed[position] for position in each) for each in self._curves)
        return float(_NUMBER_COST * is_fixed.count(False) + _CURVE_COST * curves)


def _with(mask: Mask, positions: list[int], value: bool) -> Mask:
    changed = mask.copy()
    changed[positions] = value
    return changed
