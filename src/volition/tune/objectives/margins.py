"""How far a sheet's examples are from holding.

A count of agreements is flat almost everywhere, so searches follow a smooth stand-in: by how wide a
margin, as the logarithm of a ratio of scores, the wished option beats each other one.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from volition.mind.brain_and_mind import Brain
from volition.tune.objectives.example_batch import BatchScores, ExampleBatch, Floats

SHARPNESS = 12.0
HINT = 10.0
"""The weight of the recorded scores, beside that of the choices."""
FAINT = 0.01
"""Added to scores before their ratios are taken."""


class MarginTable(NamedTuple):
    """By candidate, option and example."""

    best: Any
    """The option that is the best of those wished for."""
    margins: Floats
    """Its margin over each that is not wished for."""
    by_own: Any
    by_rival: Any
    """Whether the margin moves with its own score, and with the rival's. A rank's cut may stand for one."""
    slips: Floats
    """By candidate and example: its score less the recorded one, as a share of the highest recorded."""


class Losses(NamedTuple):
    """By candidate."""

    wrong: Floats
    doubt: Floats
    slip: Floats


class Margins:
    def __init__(self, sheet: ExampleBatch, brain: Brain) -> None:
        self.sheet, self._threshold = sheet, brain.threshold
        recorded = np.array([case.recorded for case in sheet.cases], bool)
        self._scores = recorded * np.array([case.record.choice.score for case in sheet.cases])
        self.per_score = (self._scores > 0) / max(self._scores.max(initial=0.0), 1e-9)
        # A few written examples are not to drown in many recorded decisions.
        written = np.array([not case.record.mind for case in sheet.cases], bool)
        weights = np.where(written, max(0.25 * (~written).sum() / max(written.sum(), 1), 1.0), 1.0)
        self.weights = sheet.wished.any(axis=0) * weights / max(weights.sum(), 1.0)
        self._drawn = recorded & (brain.select != "best")
        # At a sharpness of 1, the loss is the likelihood of a draw in proportion to score.
        self.sharpness = np.where(self._drawn & (brain.select == "weighted"), 1.0, SHARPNESS)
        self._spared = 0 if brain.select != "random" else (brain.top or len(sheet.wished)) - 1
        """How many options may score more than one that was drawn evenly."""

    def losses(self, contest: MarginTable) -> Losses:
        doubt = np.log1p(np.log1p(self.odds(contest).sum(axis=1)))  # The second log forgives a stray choice.
        wrong = (contest.margins.min(axis=1) <= 0) & (self.sharpness > 1)
        return Losses(*((each * self.weights).sum(axis=1) for each in (wrong, doubt, np.abs(contest.slips))))

    def odds(self, contest: MarginTable) -> Floats:
        """Of each rival against the wished option."""
        odds: Floats = np.exp(-self.sharpness * np.maximum(contest.margins, -30))
        return odds

    def contest(self, scores: BatchScores) -> MarginTable:
        sheet = self.sheet
        level = np.log(scores.counted + FAINT)
        level[:, 0] += 1e-9  # A score must be above the threshold.
        order, lift = level, None
        if sheet.ranks.any():
            cut = np.log(np.maximum(scores.rank_from, self._threshold + FAINT / 10) + FAINT)
            lift = np.where(sheet.ranks > 0, level - cut, -np.inf)
            order = level + 1e3 * sheet.ranks * (lift >= 0)
        best = np.where(sheet.wished, order, -np.inf).argmax(axis=1)[:, None]

        def own(table: Any) -> Any:
            return np.take_along_axis(np.broadcast_to(table, level.shape), best, axis=1)

        margins, by_own, by_rival = own(level) - level, True, True
        if self._spared:
            rivals = np.where(sheet.unwished, margins, np.inf)[:, 1:]
            last = np.sort(rivals, axis=1)[:, : self._spared].max(axis=1, initial=-np.inf)
            margins[:, 1:][self._drawn & (rivals <= last[:, None])] = np.inf
        if lift is not None:  # Each is above 0 just when it is true; `min` is "and", and `max` is "or".
            mine, rank = own(lift), own(sheet.ranks)
            outranks = np.where(rank > sheet.ranks, mine, np.minimum(mine, -lift))
            outranked = np.where(rank < sheet.ranks, lift, np.minimum(lift, -mine))
            margins = np.maximum(outranks, np.minimum(-outranked, margins))
            by_own, by_rival = margins != -lift, margins != mine
        slips = (own(scores.plain)[:, 0] - self._scores) * self.per_score
        return MarginTable(best, np.where(sheet.unwished, margins, np.inf), by_own, by_rival, slips)
