"""How far a batch of examples is from holding.

A count of agreements is flat almost everywhere, so searches follow a smooth stand-in for the selection: by
how wide a margin, as the logarithm of a ratio of scores, the wanted option beats each other one.
"""

from __future__ import annotations

import copy
from typing import Any, NamedTuple

import numpy as np

from volition.tune.objectives.example_batch import BatchScores, ExampleBatch, Floats

SHARPNESS = 12.0
SCORE_ERROR_WEIGHT = 10.0
"""The weight of the recorded scores, beside that of the choices."""
MOST_SCORE_ERROR = 0.02
"""Scores that are further off than this came from another kind of brain, and count no more."""
SCORE_OFFSET = 0.01
"""Added to scores before their ratios are taken."""


class MarginTable(NamedTuple):
    """By set of knob values, option and example."""

    best: Any
    """The best of the wanted options."""
    margins: Floats
    """Its margin over each unwanted one."""
    moves_with_own: Any
    moves_with_rival: Any
    """Whether the margin moves with its own score, and with the rival's. A `rank_from` may stand for one."""
    score_errors: Floats
    """Its score less the recorded one, as a share of the highest recorded. It has no axis of options."""


class Losses(NamedTuple):
    """Weighted means over the examples, by set of knob values."""

    failed: Floats
    smooth: Floats
    score_error: Floats

    @property
    def of_scores(self) -> Floats:
        """What the recorded scores add to the loss of the choices."""
        return SCORE_ERROR_WEIGHT * np.minimum(self.score_error, MOST_SCORE_ERROR)


class Margins:
    """The margins and losses of one batch. Its arrays are by example."""

    def __init__(self, batch: ExampleBatch) -> None:
        self.batch = batch
        way = batch.selection.way
        recorded = np.array([case.recorded for case in batch.cases], bool)
        self._recorded_scores = recorded * np.array([case.record.choice.score for case in batch.cases])
        self.error_scale = (self._recorded_scores > 0) / max(self._recorded_scores.max(initial=0.0), 1e-9)
        # A few written examples are not to drown in many recorded decisions.
        written = np.array([not case.record.mind for case in batch.cases], bool)
        weights = np.where(written, max(0.25 * (~written).sum() / max(written.sum(), 1), 1.0), 1.0)
        self.weights = batch.wanted.any(axis=0) * weights / max(weights.sum(), 1.0)
        self._drawn = recorded & (way != "best")
        # At a sharpness of 1, the loss is the likelihood of a draw in proportion to score.
        self.sharpness = np.where(self._drawn & (way == "weighted"), 1.0, SHARPNESS)
        self.strictness = 1.0
        """Past about so many nats, an example's loss grows only as a logarithm, to forgive a stray choice."""
        self._allowed_ahead = (batch.selection.top or len(batch.wanted)) - 1 if way == "random" else 0
        """How many options may score more than one that was drawn evenly."""

    def sharpened(self, sharpness: float, strictness: float) -> Margins:
        """Return a copy with another loss. Draws in proportion to score keep their sharpness."""
        sharper = copy.copy(self)
        sharper.sharpness = np.where(self.sharpness > 1, sharpness, self.sharpness)
        sharper.strictness = strictness
        return sharper

    def losses(self, table: MarginTable) -> Losses:
        smooth = self.strictness * np.log1p(np.log1p(self.odds(table).sum(axis=1)) / self.strictness)
        failed = (table.margins.min(axis=1) <= 0) & (self.sharpness > 1)
        by_example = (failed, smooth, np.abs(table.score_errors))
        return Losses(*((each * self.weights).sum(axis=1) for each in by_example))

    def odds(self, table: MarginTable) -> Floats:
        """Return the odds of each rival against the best wanted option."""
        odds: Floats = np.exp(-self.sharpness * np.maximum(table.margins, -30))
        return odds

    def table(self, scores: BatchScores) -> MarginTable:
        batch, ranks = self.batch, self.batch.top_ranks
        level = np.log(scores.counted + SCORE_OFFSET)
        level[:, 0] += 1e-9  # A score must be above the threshold.
        order = level
        rank_margin = None  # At least 0 where an option has its rank.
        if ranks.any():
            cut = np.maximum(scores.rank_from, batch.selection.threshold + SCORE_OFFSET / 10)
            rank_margin = np.where(ranks > 0, level - np.log(cut + SCORE_OFFSET), -np.inf)
            order = level + 1e3 * ranks * (rank_margin >= 0)
        best = np.where(batch.wanted, order, -np.inf).argmax(axis=1)[:, None]

        def of_best(values: Any) -> Any:
            return np.take_along_axis(np.broadcast_to(values, level.shape), best, axis=1)

        margins = of_best(level) - level
        moves_with_own = moves_with_rival = True
        if self._allowed_ahead:
            rivals = np.where(batch.unwanted, margins, np.inf)[:, 1:]
            last = np.sort(rivals, axis=1)[:, : self._allowed_ahead].max(axis=1, initial=-np.inf)
            margins[:, 1:][self._drawn & (rivals <= last[:, None])] = np.inf
        if rank_margin is not None:  # Each is above 0 just when it is true; `min` is "and", `max` is "or".
            own_margin, own_rank = of_best(rank_margin), of_best(ranks)
            outranks = np.where(own_rank > ranks, own_margin, np.minimum(own_margin, -rank_margin))
            outranked = np.where(own_rank < ranks, rank_margin, np.minimum(rank_margin, -own_margin))
            margins = np.maximum(outranks, np.minimum(-outranked, margins))
            moves_with_own = margins != -rank_margin
            moves_with_rival = margins != own_margin
        errors = (of_best(scores.score)[:, 0] - self._recorded_scores) * self.error_scale
        margins = np.where(batch.unwanted, margins, np.inf)
        return MarginTable(best, margins, moves_with_own, moves_with_rival, errors)
