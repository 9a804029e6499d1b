import math

import numpy as np

from volition.compile.arrays import NO_CANDIDATE, Standing, best_candidates


def test_the_highest_score_wins_and_a_tie_goes_to_the_earlier():
    candidates = [Standing(0.5, 0), Standing(np.array([0.4, 0.5, 0.6]), 0)]

    assert best_candidates(candidates, 0.0, (3,)).tolist() == [0, 0, 1]


def test_a_higher_rank_beats_a_higher_score():
    candidates = [Standing(0.9, 0), Standing(0.2, np.array([0, 1])), Standing(0.8, 0)]

    assert best_candidates(candidates, 0.0, (2,)).tolist() == [0, 1]


def test_a_candidate_must_score_above_the_threshold_whatever_its_rank():
    candidates = [Standing(np.array([math.nan, 0.25, 0.3]), 5)]

    assert best_candidates(candidates, 0.25, (3,)).tolist() == [NO_CANDIDATE, NO_CANDIDATE, 0]


def test_rows_and_columns_broadcast_to_a_grid():
    candidates = [Standing(np.array([[0.2, 0.8]]), 0), Standing(np.array([[0.1], [0.5]]), 0)]

    assert best_candidates(candidates, 0.0, (2, 2)).tolist() == [[0, 0], [1, 0]]
