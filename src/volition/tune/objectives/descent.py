"""The loss on a batch of examples as a function of the knobs, and the steps that lower it.

A point says how far each knob has moved from its own value, as a share of its range.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from volition.tune.knobs import Knob
from volition.tune.objectives.example_batch import ActionOptions, BatchScores, Floats
from volition.tune.objectives.margins import SCORE_ERROR_WEIGHT, SCORE_OFFSET, Losses, Margins, MarginTable

Mask = NDArray[np.bool_]

_STEPS = 30
_SCAN_POINTS = 21
_SCAN_ZOOMS = 3
_NUDGE = 1e-4
_RIVALS = 2
"""Only the nearest rivals of each example steer a step."""


class Penalty(NamedTuple):
    """What a point costs for its distance from `centre`. Each field is one number, or one for each knob."""

    centre: Any = 0.0
    lasso: Any = 0.0
    """The weight of the distance."""
    ridge: Any = 0.0
    """The weight of half its square."""

    def at(self, points: Floats) -> Floats:
        distance = np.abs(points - self.centre)
        cost: Floats = (distance * (self.lasso + 0.5 * self.ridge * distance)).sum(axis=-1)
        return cost

    def stiffness(self, point: Floats) -> Floats:
        """Return the curvature, by knob, of the parabola that stands for the cost near a point."""
        stiffness: Floats = self.lasso / np.maximum(np.abs(point - self.centre), 0.01) + self.ridge
        return stiffness


class Descent:
    """`spent` is the estimated work so far, in seconds. `margins` may be replaced by sharper ones."""

    def __init__(
        self, margins: Margins, knobs: Sequence[Knob], names: list[str], penalty: Penalty, use_scores: bool
    ) -> None:
        """`names` are the knobs' params. With `use_scores`, recorded scores count as well as choices."""
        self.margins, self.knobs, self.penalty, self.use_scores = margins, knobs, penalty, use_scores
        self._batch = margins.batch
        self._names = names
        self._value, low, high = np.array([(k.value, k.low, k.high) for k in knobs]).T
        self._width = high - low
        self.low = (low - self._value) / self._width
        position = {name: i for i, name in enumerate(names)}
        self.columns: dict[ActionOptions, NDArray[np.intp]] = {}
        """The positions of the knobs that each action reads."""
        for action in self._batch.actions.values():
            if columns := [position[name] for name in action.params if name in position]:
                self.columns[action] = np.array(columns)
        limits = {name for action in self._batch.actions.values() for name in action.limits}
        self.is_limit = np.array([name in limits for name in names])
        widest = max(map(len, self.columns.values()), default=0)
        examples = len(self._batch.cases)
        self._step_work = 1e-3 + self._batch.size * widest * 1.2e-8 + examples * len(names) ** 2 * 2e-10
        self.spent = 0.0

    @property
    def _score_error_weight(self) -> float:
        return SCORE_ERROR_WEIGHT if self.use_scores else 0.0

    def losses(self, point: Floats) -> Losses:
        """Return the losses of the examples alone at one point."""
        return self.margins.losses(self._evaluate(point)[1])

    def scanned(self, point: Floats, which: Mask) -> Floats:
        """Return the point with each of some knobs in turn at its best value, found on ever finer grids."""
        for knob in np.flatnonzero(which):
            low, high = self.low[knob], self.low[knob] + 1
            for _ in range(_SCAN_ZOOMS):
                tried = np.tile(point, (1 + _SCAN_POINTS, 1))  # The first row stays, and wins a tie.
                tried[1:, knob], spacing = np.linspace(low, high, _SCAN_POINTS, retstep=True)
                point = tried[self._losses(tried).argmin()]
                low, high = max(point[knob] - spacing, low), min(point[knob] + spacing, high)
                self.spent += self._step_work
        return point

    def _losses(self, points: Floats) -> Floats:
        columns = (self._value + points * self._width).T[:, :, None]
        scores = self._batch.scores(dict(zip(self._names, columns, strict=True)), len(points))
        return self._loss_of(self.margins.table(scores), points)

    def _loss_of(self, table: MarginTable, points: Floats) -> Floats:
        _, smooth, score_error = self.margins.losses(table)
        return smooth + self._score_error_weight * score_error + self.penalty.at(points)

    def blame(self, point: Floats) -> Floats:
        """Return each action's share of what is still wrong."""
        _, table, _ = self._evaluate(point)
        lost = (table.margins[0] <= 0) & (self.margins.weights > 0)
        excess_error = np.maximum(np.abs(table.score_errors[0]) - 0.005, 0.0)
        own = lost.any(axis=0) + self._score_error_weight * excess_error
        blame = lost + own * (np.arange(len(lost))[:, None] == table.best[0])
        totals = np.array([blame[each.option, each.example].sum() for each in self.columns])
        return totals / totals.sum() if totals.any() else totals

    def has_slope(self, point: Floats) -> Mask:
        """Return, by knob, whether a slight move of it changes any score."""
        derivatives = self._score_derivatives(point)
        options = (np.full(len(self._batch.cases), each) for each in range(len(self._batch.wanted)))
        found: Mask = np.any([derivatives(each)[1].any(axis=0) for each in options], axis=0)
        return found

    def gains(self, point: Floats, masks: Sequence[Mask]) -> Floats:
        """Return by how much a Newton step is predicted to lower the loss, with each set of knobs fixed."""
        self.spent += self._step_work
        gradient, curvature = self._gradient(point, *self._evaluate(point)[:2], np.all(masks, axis=0))
        frees = (~mask for mask in masks)
        return np.array(
            [gradient[f] @ np.linalg.solve(curvature[np.ix_(f, f)], gradient[f]) / 2 for f in frees]
        )

    def covariance(self, point: Floats, fixed: Mask) -> Floats:
        """Return the inverse of the loss's Hessian over the free knobs, and 0 for the fixed ones."""
        self.spent += self._step_work
        _, curvature = self._gradient(point, *self._evaluate(point)[:2], fixed)
        free = np.ix_(~fixed, ~fixed)
        covariance = np.zeros_like(curvature)
        covariance[free] = np.linalg.inv(curvature[free])
        return covariance

    def _evaluate(self, point: Floats) -> tuple[BatchScores, MarginTable, float]:
        values = self._value + point * self._width
        scores = self._batch.scores(dict(zip(self._names, values, strict=True)), 1)
        table = self.margins.table(scores)
        return scores, table, float(self._loss_of(table, point)[0])

    def descend(
        self, point: Floats, work: float, give_up: float = np.inf, fixed: Any = False
    ) -> tuple[Floats, float]:
        """Take Levenberg-Marquardt steps, and return the point reached and its loss.

        The squares are weighted to stand for the real loss. It stops once it cannot get below `give_up`.
        """
        damping = 1.0
        scores, table, loss = self._evaluate(point)
        for step in range(_STEPS):
            self.spent += self._step_work
            gradient, curvature = self._gradient(point, scores, table, fixed)
            at_limit = ((point <= self.low) & (gradient > 0)) | ((point >= self.low + 1) & (gradient < 0))
            free = ~(fixed | at_limit | self.is_limit)
            is_flat = curvature.diagonal() == self.penalty.stiffness(point)
            before = loss
            while damping < 1e4:
                system = curvature[np.ix_(free, free)] + damping * np.eye(free.sum())
                moved = point.copy()
                moved[free] -= np.linalg.solve(system, gradient[free])
                moved = np.clip(moved, self.low, self.low + 1)
                moved_scores, moved_table, moved_loss = self._evaluate(moved)
                if moved_loss < loss:
                    point, scores, table, loss = moved, moved_scores, moved_table, moved_loss
                    damping /= 4
                    break
                damping *= 6
                free &= ~is_flat  # The penalty may have pulled the edge of a step past an example.
            hopeless = loss - (before - loss) * (_STEPS - step) > give_up and step > 3
            if before - loss < 3e-4 * loss or hopeless or self.spent > work:
                break
        return point, loss

    def _gradient(
        self, point: Floats, scores: BatchScores, table: MarginTable, fixed: Any
    ) -> tuple[Floats, Floats]:
        """Return the gradient of the loss by knob, and the Gauss-Newton estimate of its Hessian.

        The entries of `fixed` knobs are not computed.
        """
        margins = self.margins
        examples = np.arange(len(self._batch.cases))
        derivatives = self._score_derivatives(point, fixed)
        odds = margins.odds(table)[0]
        total = 1.0 + odds.sum(axis=0)
        pulls = (
            margins.weights * margins.sharpness * odds / total / (1.0 + np.log(total) / margins.strictness)
        )

        def level_rate(options: Any) -> tuple[Floats, Floats]:
            score, counted = derivatives(options)
            return score, counted / (scores.counted[0, options, examples] + SCORE_OFFSET)[:, None]

        own_score, own = level_rate(table.best[0, 0])
        errors = table.score_errors[0]
        rows = [own_score * margins.error_scale[:, None]]
        weights = [self._score_error_weight * margins.weights / np.maximum(np.abs(errors), 0.002)]
        forces = [weights[0] * errors]
        by_own = np.broadcast_to(table.moves_with_own, table.margins.shape)[0]
        by_rival = np.broadcast_to(table.moves_with_rival, table.margins.shape)[0]
        for rivals in np.argsort(table.margins[0], axis=0, kind="stable")[:_RIVALS]:
            at = (rivals, examples)
            rows.append(own * by_own[at][:, None] - level_rate(rivals)[1] * by_rival[at][:, None])
            forces.append(-pulls[at])
            weights.append(pulls[at] / (np.maximum(-table.margins[0][at], 0.0) + 1.0 / margins.sharpness))
        jacobian = np.nan_to_num(np.concatenate(rows), posinf=0.0, neginf=0.0)
        stiffness = self.penalty.stiffness(point)
        gradient = np.concatenate(forces) @ jacobian + stiffness * (point - self.penalty.centre)
        return gradient, (jacobian.T * np.concatenate(weights)) @ jacobian + np.diag(stiffness)

    def _score_derivatives(self, point: Floats, fixed: Any = False) -> Callable[[Any], list[Floats]]:
        """Return a function from an option of each example to the derivatives of its scores by knob."""
        values = self._value + point * self._width
        knobs: dict[str, Any] = dict(zip(self._names, values, strict=True))
        nudges = np.where(point > self.low + 0.5, -_NUDGE, _NUDGE)
        changes = {}
        is_fixed = np.broadcast_to(fixed, point.shape)
        free = {action: each[~is_fixed[each]] for action, each in self.columns.items()}
        for action, columns in free.items():
            nudged = np.eye(len(columns) + 1, len(columns), -1)  # The first row nudges none.
            tried = values[columns] + nudged * (nudges * self._width)[columns]
            own = {self._names[column]: tried[:, i : i + 1] for i, column in enumerate(columns)}
            both = action.scores(knobs | own, len(tried))[:2]
            changes[action] = [((each[1:] - each[0]) / nudges[columns, None]).T for each in both]

        def derivatives_of(options: Any) -> list[Floats]:
            found = [np.zeros((len(options), len(point))) for _ in range(2)]
            for action, both in changes.items():
                chosen = options[action.example] == action.option
                for rate, change in zip(found, both, strict=True):
                    rate[np.ix_(action.example[chosen], free[action])] = change[chosen]
            return found

        return derivatives_of
