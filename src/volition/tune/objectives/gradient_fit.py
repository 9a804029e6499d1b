"""A first guess for the search, by following the slopes of the loss on examples.

A curve that faces the wrong way, or is clamped flat, has no slope that leads anywhere. So the fit is
tried again and again, each time with the numbers of one action that is at fault drawn anew. The limit of a
precondition has no slope at all, so it is scanned over its range instead.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from volition.tune.knobs import Knob
from volition.tune.objectives.example_batch import ActionOptions, BatchScores, Floats
from volition.tune.objectives.margins import SCORE_ERROR_WEIGHT, SCORE_OFFSET, Margins, MarginTable

CHANGE_COST = 2.5
"""To move a knob at all costs as much as to move it so many times across its range."""

_STEPS = 30
_SCAN_POINTS = 21
_SCAN_ZOOMS = 3
_NUDGE = 1e-4
_RIVALS = 2
"""Only the nearest rivals of each example steer a step."""


class GradientFit:
    """A point says how far each knob has moved, as a share of its range."""

    def __init__(
        self, margins: Margins, knobs: Sequence[Knob], names: list[str], move_cost: float, use_scores: bool
    ) -> None:
        """`names` are the knobs' params. With `use_scores`, recorded scores count as well as choices."""
        self._margins = margins
        self._batch = margins.batch
        self._names = names
        self._move_cost = move_cost
        self._score_error_weight = SCORE_ERROR_WEIGHT if use_scores else 0.0
        self._value, low, high, usual = np.array([(k.value, k.low, k.high, k.usual) for k in knobs]).T
        self._width = high - low
        self._low = (low - self._value) / self._width
        self._usual = (usual - self._value) / self._width
        self._is_shape = np.array([k.path[-1] not in ("scale", "offset", "shift", "weight") for k in knobs])
        position = {name: i for i, name in enumerate(names)}
        self._columns: dict[ActionOptions, NDArray[np.intp]] = {}
        """The positions of the knobs that each action reads."""
        for action in self._batch.actions.values():
            if columns := [position[name] for name in action.params if name in position]:
                self._columns[action] = np.array(columns)
        limits = {name for action in self._batch.actions.values() for name in action.limits}
        self._is_limit = np.array([name in limits for name in names])
        widest = max(map(len, self._columns.values()), default=0)
        examples = len(self._batch.cases)
        self._step_work = 1e-3 + self._batch.size * widest * 1.2e-8 + examples * len(names) ** 2 * 2e-10
        self._spent = 0.0

    def best(self, seed: int, work: float, *, from_defaults: bool) -> Floats:
        """Return the best point found within `work`. `from_defaults` starts from the curves' defaults."""
        random = np.random.RandomState(seed)
        self._spent = 0.0
        start = self._usual if from_defaults else np.zeros(len(self._names))
        point, loss = self._descend(self._scanned(start), work)
        if self._is_limit.any():  # The curves have moved, and the best limits may have with them.
            point, loss = self._descend(self._scanned(point), work)
        failures = 0
        while self._spent < work and failures < 5 * len(self._columns):
            blame = self._blame(point)
            if not blame.any():
                break
            columns = list(self._columns.values())[random.choice(len(blame), p=blame)]
            anywhere = self._low[columns] + random.uniform(0.1, 0.9, len(columns))
            drawn = self._is_shape[columns] & (random.uniform(size=len(columns)) < random.uniform())
            others = self._usual[columns] if random.uniform() < 0.8 else 0.0
            redrawn = point.copy()
            redrawn[columns] = np.where(drawn, anywhere, others)
            other, other_loss = self._descend(redrawn, work, give_up=loss)
            failures = 0 if other_loss < 0.98 * loss else failures + 1
            if other_loss < loss:
                point, loss = other, other_loss
        return self._pruned(point, loss, self._spent + work / 2)

    def _scanned(self, point: Floats) -> Floats:
        """Return the point with each limit in turn at its best value, found on ever finer grids."""
        for knob in np.flatnonzero(self._is_limit):
            low, high = self._low[knob], self._low[knob] + 1
            for _ in range(_SCAN_ZOOMS):
                tried = np.tile(point, (1 + _SCAN_POINTS, 1))  # The first row stays, and wins a tie.
                tried[1:, knob], spacing = np.linspace(low, high, _SCAN_POINTS, retstep=True)
                point = tried[self._losses(tried).argmin()]
                low, high = max(point[knob] - spacing, low), min(point[knob] + spacing, high)
                self._spent += self._step_work
        return point

    def _losses(self, points: Floats) -> Floats:
        columns = (self._value + points * self._width).T[:, :, None]
        scores = self._batch.scores(dict(zip(self._names, columns, strict=True)), len(points))
        return self._loss_of(self._margins.table(scores), points)

    def _loss_of(self, table: MarginTable, points: Floats) -> Floats:
        _, smooth, score_error = self._margins.losses(table)
        moved: Floats = np.abs(points).sum(axis=-1)
        return smooth + self._score_error_weight * score_error + self._move_cost * moved

    def _pruned(self, point: Floats, loss: float, work: float) -> Floats:
        """Put back each knob whose move the others can nearly make up for, the least moved first."""
        fixed = np.abs(point) < 5e-4
        for knob in np.argsort(np.abs(point), kind="stable"):
            if fixed[knob]:
                continue
            fixed[knob] = True
            limit = loss + CHANGE_COST * self._move_cost
            other, other_loss = self._descend(point * ~fixed, work, give_up=limit, fixed=fixed)
            if other_loss < limit:
                point, loss = other, other_loss
            else:
                fixed[knob] = False
            if self._spent > work:
                break
        return point

    def _blame(self, point: Floats) -> Floats:
        """Return each action's share of what is still wrong."""
        _, table, _ = self._evaluate(point)
        lost = (table.margins[0] <= 0) & (self._margins.weights > 0)
        excess_error = np.maximum(np.abs(table.score_errors[0]) - 0.005, 0.0)
        own = lost.any(axis=0) + self._score_error_weight * excess_error
        blame = lost + own * (np.arange(len(lost))[:, None] == table.best[0])
        totals = np.array([blame[each.option, each.example].sum() for each in self._columns])
        return totals / totals.sum() if totals.any() else totals

    def _evaluate(self, point: Floats) -> tuple[BatchScores, MarginTable, float]:
        values = self._value + point * self._width
        scores = self._batch.scores(dict(zip(self._names, values, strict=True)), 1)
        table = self._margins.table(scores)
        return scores, table, float(self._loss_of(table, point)[0])

    def _descend(
        self, point: Floats, work: float, give_up: float = np.inf, fixed: Any = False
    ) -> tuple[Floats, float]:
        """Take Levenberg-Marquardt steps, and return the point reached and its loss.

        The squares are weighted to stand for the real loss. It stops once it cannot get below `give_up`.
        """
        damping = 1.0
        scores, table, loss = self._evaluate(point)
        for step in range(_STEPS):
            self._spent += self._step_work
            gradient, curvature = self._gradient(point, scores, table)
            at_limit = ((point <= self._low) & (gradient > 0)) | ((point >= self._low + 1) & (gradient < 0))
            free = ~(fixed | at_limit | self._is_limit)
            before = loss
            while damping < 1e4:
                system = curvature[np.ix_(free, free)] + damping * np.eye(free.sum())
                moved = point.copy()
                moved[free] -= np.linalg.solve(system, gradient[free])
                moved = np.clip(moved, self._low, self._low + 1)
                moved_scores, moved_table, moved_loss = self._evaluate(moved)
                if moved_loss < loss:
                    point, scores, table, loss = moved, moved_scores, moved_table, moved_loss
                    damping /= 4
                    break
                damping *= 6
            hopeless = loss - (before - loss) * (_STEPS - step) > give_up and step > 3
            if before - loss < 3e-4 * loss or hopeless or self._spent > work:
                break
        return point, loss

    def _gradient(self, point: Floats, scores: BatchScores, table: MarginTable) -> tuple[Floats, Floats]:
        """Return the gradient of the loss by knob, and the Gauss-Newton estimate of its Hessian."""
        margins = self._margins
        examples = np.arange(len(self._batch.cases))
        derivatives = self._score_derivatives(point)
        odds = margins.odds(table)[0]
        total = 1.0 + odds.sum(axis=0)
        pulls = margins.weights * margins.sharpness * odds / total / (1.0 + np.log(total))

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
        stiffness = self._move_cost / np.maximum(np.abs(point), 0.01)
        gradient = np.concatenate(forces) @ jacobian + stiffness * point
        return gradient, (jacobian.T * np.concatenate(weights)) @ jacobian + np.diag(stiffness)

    def _score_derivatives(self, point: Floats) -> Callable[[Any], list[Floats]]:
        """Return a function from an option of each example to the derivatives of its scores by knob."""
        values = self._value + point * self._width
        knobs: dict[str, Any] = dict(zip(self._names, values, strict=True))
        nudges = np.where(point > self._low + 0.5, -_NUDGE, _NUDGE)
        changes = {}
        for action, columns in self._columns.items():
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
                    rate[np.ix_(action.example[chosen], self._columns[action])] = change[chosen]
            return found

        return derivatives_of
