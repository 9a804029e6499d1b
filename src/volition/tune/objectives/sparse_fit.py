"""Fit the knobs to many examples, so that the result also agrees with examples that it never saw.

Few numbers are left free, as `stepwise` chooses. The margins grow sharper for as long as that fits better,
as soft ones pull a boundary away from where the choices change.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from volition.tune.growth.sites import GROWN
from volition.tune.knobs import Knob
from volition.tune.objectives.descent import Descent, Mask, Penalty
from volition.tune.objectives.example_batch import Floats
from volition.tune.objectives.gradient_fit import MODIFIERS, explored, usual_point
from volition.tune.objectives.margins import MOST_SCORE_ERROR, SHARPNESS, Margins
from volition.tune.objectives.stepwise import Stepwise, Submodel
from volition.tune.search.points import point_of, values_at

_LASSO, _RIDGE = 3.0, 8.0
"""The weights of the `Penalty`, in nats, for a sparse knob and for any other."""
_STRICTNESS = 4.0
"""A stray choice then costs about as much as one more curve does."""
_SHARPENING = 2.5
_SHARPEST, _SHARPEST_TO_HOLD = 100.0, 3000.0
"""The margins pass the first only to make the last few examples hold."""
_GROWING_ROUNDS = 2
_LEAST_STEPWISE_WORK = 1.5
"""Seconds for each pass of the selection, however low the effort is."""


class Prior(Enum):
    """What a fit assumes."""

    WRITTEN = auto()
    """The author's numbers are mostly right. They are the centre, and every knob is sparse."""
    PLAIN = auto()
    """They say nothing. The defaults are the centre, and modifiers are sparse, and at first held there."""
    MODIFIED = auto()
    """As `PLAIN`, but modifiers move from the first."""
    DRAFT = auto()
    """As `MODIFIED`, but the knobs' own values are a good place to start."""


def prior_of(part: int, is_draft: bool) -> Prior:
    """Return the prior of one of the fits that are compared."""
    if part % 2:
        return Prior.PLAIN
    if is_draft:
        return Prior.DRAFT
    return Prior.MODIFIED if part else Prior.WRITTEN


class SparseFit:
    def __init__(
        self, sample: Margins, whole: Margins, knobs: Sequence[Knob], names: list[str], prior: Prior
    ) -> None:
        """It explores on a `sample` of the examples, and refines on the `whole`."""
        self._knobs = knobs
        is_reset = _of_chosen_actions(whole, knobs, names) & (prior is not Prior.WRITTEN)
        is_modifier = is_reset & np.array([knob.path[-1] in MODIFIERS for knob in knobs])
        self._is_grown = np.array([GROWN in knob.path for knob in knobs])
        is_sparse = ~is_reset | is_modifier | self._is_grown
        centre = usual_point(knobs) * is_reset
        self._start = np.zeros_like(centre) if prior is Prior.DRAFT else centre
        self._held_at_first = self._is_grown | (is_modifier & (prior is Prior.PLAIN))

        count = max(len(whole.batch.cases), 1)
        penalty = Penalty(centre, _LASSO * is_sparse / count, _RIDGE * ~is_sparse / count)
        has_scores = bool(whole.error_scale.any())
        self._explorer = Descent(sample, knobs, names, penalty, has_scores)
        self._descent = Descent(whole, knobs, names, penalty, has_scores)
        self._stepwise = Stepwise(self._descent, is_sparse)
        self._size_ratio = whole.batch.size / max(sample.batch.size, 1)
        self._set_sharpness(SHARPNESS)

    def run(self, seed: int, work: float) -> tuple[float, Floats]:
        """Return the description length and the point. `work` is for exploring, and for each later pass."""
        descent, stepwise = self._descent, self._stepwise
        model = self._first_model(seed, work)
        if descent.use_scores and descent.losses(model.point).score_error[0] > MOST_SCORE_ERROR:
            self._explorer.use_scores = descent.use_scores = False
            model = self._first_model(seed, work)
        model = self._sharpened(model)
        freed = self._sharpened(stepwise.fitted(model.point, model.fixed & self._is_grown))
        pruned = stepwise.pruned(freed, self._stepwise_work(work))
        unpruned = stepwise.fitted(model.point, model.fixed)  # Again, as the margins may be sharper by now.
        model = self._sharpened(self._scanned(min(pruned, unpruned, key=stepwise.length)))

        losses = descent.losses(model.point)  # Scores that were given up count too, or that would be a gain.
        loss = losses.smooth + losses.of_scores + descent.penalty.at(model.point)
        length = stepwise.length(model._replace(loss=float(loss[0])))
        finished = self._softened(model) if self._is_grown.any() else self._holding(model)
        return length, self._without_idle_moves(finished.point)

    def _first_model(self, seed: int, work: float) -> Submodel:
        """Return the best of many descents, with the profiles that pay if the brain may grow."""
        stepwise, random = self._stepwise, np.random.RandomState(seed)
        explorer, held = self._explorer, self._held_at_first
        start = explorer.scanned(self._start, ~held & ~explorer.has_slope(self._start))
        point, _ = explored(explorer, start, seed, explorer.spent + work, held)
        model = self._scanned(stepwise.fitted(point, held))
        for _ in range(_GROWING_ROUNDS if self._is_grown.any() else 0):
            model = stepwise.extended(model, self._is_grown, random, self._stepwise_work(work))
            model = stepwise.pruned(model, self._stepwise_work(work))
        return model

    def _stepwise_work(self, work: float) -> float:
        return max(work, _LEAST_STEPWISE_WORK) * self._size_ratio

    def _scanned(self, model: Submodel) -> Submodel:
        """Return the model with the best value of each knob that has no slope, such as the edge of a step."""
        descent = self._descent
        which = ~model.fixed & (descent.is_limit | ~descent.has_slope(model.point))
        return (
            self._stepwise.fitted(descent.scanned(model.point, which), model.fixed) if which.any() else model
        )

    def _sharpened(self, model: Submodel) -> Submodel:
        """Sharpen the margins while the loss falls. Stray choices, which cost more each time, end that."""
        while sharper := self._sharper(model, _SHARPEST):
            model = sharper
        return model

    def _holding(self, model: Submodel) -> Submodel:
        """Sharpen further while an example fails with the numbers as they would be written."""
        while self._descent.losses(point_of(self._knobs, values_at(self._knobs, model.point))).failed[0]:
            if not (sharper := self._sharper(model, _SHARPEST_TO_HOLD)):
                break
            model = sharper
        return model

    def _softened(self, model: Submodel) -> Submodel:
        """Fit soft margins again. Under sharp ones, profiles shrink to ripples that suggest no real curve."""
        self._set_sharpness(SHARPNESS)
        return self._stepwise.fitted(model.point, model.fixed)

    def _sharper(self, model: Submodel, sharpest: float) -> Submodel | None:
        """Sharpen the margins once and return the new model, unless that is too sharp or no better."""
        softer = self._sharpness
        if softer * _SHARPENING > sharpest:
            return None
        self._set_sharpness(softer * _SHARPENING)
        sharper = self._stepwise.fitted(model.point, model.fixed)
        if sharper.loss < model.loss:
            return sharper
        self._set_sharpness(softer)
        return None

    def _set_sharpness(self, sharpness: float) -> None:
        self._sharpness = sharpness
        self._descent.margins = self._descent.margins.sharpened(sharpness, _STRICTNESS)

    def _without_idle_moves(self, point: Floats) -> Floats:
        """Return the point with the author's value for each knob on which no example's loss depends."""
        losses = self._descent.losses(point)
        for knob in np.flatnonzero(point):
            other = point.copy()
            other[knob] = 0.0
            if np.array_equal(self._descent.losses(other), losses):
                point = other
        return point


def _of_chosen_actions(margins: Margins, knobs: Sequence[Knob], names: list[str]) -> Mask:
    """Return, by knob, whether it is a weight or of a curve, in an action that some example wants."""
    batch = margins.batch
    chosen = (each for each in batch.actions.values() if batch.wanted[each.option, each.example].any())
    read = {name for action in chosen for name in action.params}
    return np.array([n in read and k.kind in ("curve", "weight") for k, n in zip(knobs, names, strict=True)])
