"""A first guess for the search, by following the slopes of the loss on examples.

A curve that faces the wrong way, or is clamped flat, has no slope that leads anywhere. So the fit is
tried again and again, each time with the numbers of one action that is at fault drawn anew.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from volition.tune.knobs import Knob
from volition.tune.objectives.example_batch import BatchScores, Floats
from volition.tune.objectives.margins import FAINT, HINT, Margins, MarginTable

TOLL = 2.5
"""To move a knob at all costs as much as to move it so many times across its range."""

_STEPS = 30
_NUDGE = 1e-4
_RIVALS = 2
"""Only the nearest rivals of each example steer a step."""


class Fit:
    """A point says how far each knob has moved, as a share of its range."""

    def __init__(
        self, margins: Margins, knobs: Sequence[Knob], names: Sequence[str], *, thrift: float, hinted: bool
    ) -> None:
        self._margins, self._sheet, self._names = margins, margins.sheet, names
        self._thrift, self._hint = thrift, HINT * hinted
        self._value, low, high, usual = (
            np.array([getattr(knob, key) for knob in knobs]) for key in ("value", "low", "high", "usual")
        )
        self._width = high - low
        self._low, self._usual = (low - self._value) / self._width, (usual - self._value) / self._width
        self._shapes = np.array(
            [knob.path[-1] not in ("scale", "offset", "shift", "weight") for knob in knobs]
        )
        place = {name: i for i, name in enumerate(names)}
        used = (
            (name, [place[p] for p in self._sheet.params_of(name) if p in place]) for name in self._sheet.rows
        )
        self._columns = {name: np.array(columns) for name, columns in used if columns}
        widest = max(map(len, self._columns.values()), default=0)
        self._work = (
            1e-3 + self._sheet.size * widest * 1.2e-8 + len(self._sheet.cases) * len(names) ** 2 * 2e-10
        )
        self._spent = 0.0

    def best(self, seed: int, work: float, *, afresh: bool) -> Floats:
        """The best point within so much `work`. `afresh` starts from the curves' defaults."""
        random, self._spent = np.random.RandomState(seed), 0.0
        point, loss = self._descend(self._usual if afresh else np.zeros(len(self._names)), work)
        idle = 0
        while self._spent < work and idle < 5 * len(self._columns) and (blame := self._blame(point)).any():
            redrawn, columns = point.copy(), list(self._columns.values())[random.choice(len(blame), p=blame)]
            anywhere = self._low[columns] + random.uniform(0.1, 0.9, len(columns))
            drawn = self._shapes[columns] & (random.uniform(size=len(columns)) < random.uniform())
            redrawn[columns] = np.where(drawn, anywhere, self._usual[columns] * (random.uniform() < 0.8))
            other, other_loss = self._descend(redrawn, work, give_up=loss)
            idle = 0 if other_loss < 0.98 * loss else idle + 1
            if other_loss < loss:
                point, loss = other, other_loss
        return self._pruned(point, loss, self._spent + work / 2)

    def _pruned(self, point: Floats, loss: float, work: float) -> Floats:
        """Put back each knob whose move the others can nearly make up for, the least moved first."""
        fixed = np.abs(point) < 5e-4
        for knob in np.argsort(np.abs(point), kind="stable"):
            if fixed[knob]:
                continue
            fixed[knob], bar = True, loss + TOLL * self._thrift
            other, other_loss = self._descend(point * ~fixed, work, give_up=bar, fixed=fixed)
            if other_loss < bar:
                point, loss = other, other_loss
            else:
                fixed[knob] = False
            if self._spent > work:
                break
        return point

    def _blame(self, point: Floats) -> Floats:
        """For each action, its share of what is still wrong."""
        _, contest, _ = self._at(point)
        lost = (contest.margins[0] <= 0) & (self._margins.weights > 0)
        own = lost.any(axis=0) + self._hint * np.maximum(np.abs(contest.slips[0]) - 0.005, 0.0)
        blame = lost + own * (np.arange(len(lost))[:, None] == contest.best[0])
        rows = (self._sheet.rows[name] for name in self._columns)
        totals = np.array([blame[each.option, each.example].sum() for each in rows])
        return totals / totals.sum() if totals.any() else totals

    def _at(self, point: Floats) -> tuple[BatchScores, MarginTable, float]:
        values = self._value + point * self._width
        scores = self._sheet.scores(dict(zip(self._names, values, strict=True)), 1)
        contest = self._margins.contest(scores)
        _, doubt, slip = self._margins.losses(contest)
        return scores, contest, float(doubt[0] + self._hint * slip[0] + self._thrift * np.abs(point).sum())

    def _descend(
        self, point: Floats, work: float, give_up: float = np.inf, fixed: Any = False
    ) -> tuple[Floats, float]:
        """Levenberg-Marquardt steps, with the squares weighted so that they stand for the real loss."""
        damping, (scores, contest, loss) = 1.0, self._at(point)
        for step in range(_STEPS):
            self._spent += self._work
            slope, curvature = self._slopes(point, scores, contest)
            free = ~(fixed | ((point <= self._low) & (slope > 0)) | ((point >= self._low + 1) & (slope < 0)))
            before = loss
            while damping < 1e4:
                system = curvature[np.ix_(free, free)] + damping * np.eye(free.sum())
                moved = point.copy()
                moved[free] -= np.linalg.solve(system, slope[free])
                moved = np.clip(moved, self._low, self._low + 1)
                if (found := self._at(moved))[2] < loss:
                    point, (scores, contest, loss), damping = moved, found, damping / 4
                    break
                damping *= 6
            hopeless = loss - (before - loss) * (_STEPS - step) > give_up and step > 3
            if before - loss < 3e-4 * loss or hopeless or self._spent > work:
                break
        return point, loss

    def _slopes(self, point: Floats, scores: BatchScores, contest: MarginTable) -> tuple[Floats, Floats]:
        margins, examples = self._margins, np.arange(len(self._sheet.cases))
        rates = self._rates(point)
        odds = margins.odds(contest)[0]
        total = 1.0 + odds.sum(axis=0)
        pulls = margins.weights * margins.sharpness * odds / total / (1.0 + np.log(total))

        def level_rate(options: Any) -> tuple[Floats, Floats]:
            plain, counted = rates(options)
            return plain, counted / (scores.counted[0, options, examples] + FAINT)[:, None]

        own_plain, own = level_rate(contest.best[0, 0])
        slips = contest.slips[0]
        rows = [own_plain * margins.per_score[:, None]]
        weights = [self._hint * margins.weights / np.maximum(np.abs(slips), 0.002)]
        forces = [weights[0] * slips]
        by_own, by_rival = (
            np.broadcast_to(e, contest.margins.shape)[0] for e in (contest.by_own, contest.by_rival)
        )
        for rivals in np.argsort(contest.margins[0], axis=0, kind="stable")[:_RIVALS]:
            at = (rivals, examples)
            rows.append(own * by_own[at][:, None] - level_rate(rivals)[1] * by_rival[at][:, None])
            forces.append(-pulls[at])
            weights.append(pulls[at] / (np.maximum(-contest.margins[0][at], 0.0) + 1.0 / margins.sharpness))
        table = np.nan_to_num(np.concatenate(rows), posinf=0.0, neginf=0.0)
        stiffness = self._thrift / np.maximum(np.abs(point), 0.01)
        slope = np.concatenate(forces) @ table + stiffness * point
        return slope, (table.T * np.concatenate(weights)) @ table + np.diag(stiffness)

    def _rates(self, point: Floats) -> Any:
        """A function from an option of each example to how its scores change with each knob."""
        values = self._value + point * self._width
        knobs: dict[str, Any] = dict(zip(self._names, values, strict=True))
        nudges = np.where(point > self._low + 0.5, -_NUDGE, _NUDGE)
        changes = {}
        for name, columns in self._columns.items():
            tried = (
                values[columns] + np.eye(len(columns) + 1, len(columns), -1) * (nudges * self._width)[columns]
            )
            own = {self._names[column]: tried[:, i : i + 1] for i, column in enumerate(columns)}
            both = self._sheet.scores_of(name, knobs | own, len(tried))[:2]
            changes[name] = [((each[1:] - each[0]) / nudges[columns, None]).T for each in both]

        def of(options: Any) -> list[Floats]:
            found = [np.zeros((len(options), len(point))) for _ in range(2)]
            for name, both in changes.items():
                rows = self._sheet.rows[name]
                chosen = options[rows.example] == rows.option
                for table, change in zip(found, both, strict=True):
                    table[np.ix_(rows.example[chosen], self._columns[name])] = change[chosen]
            return found

        return of
