import math

import numpy as np

from volition.compile.arrays import NO_CANDIDATE, ArrayFormula, Standing, best_candidates, drawable_candidates
from volition.formulas.graph import Graph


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


def test_a_draw_is_among_the_top_of_the_highest_rank():
    scores = np.array([[0.3, 0.3, 0.0], [0.5, 0.5, 0.0], [0.3, 0.2, 0.0]])
    ranks = np.array([[0, 0, 0], [0, 0, 0], [0, 1, 1]])

    drawable = drawable_candidates(list(map(Standing, scores, ranks)), 0.0, top=2)

    assert drawable.T.tolist() == [[True, True, False], [False, False, True], [False, False, False]]


def test_a_formula_counts_comparisons_as_one_and_zero():
    graph = Graph()
    x = graph.leaf("x")
    formula = ArrayFormula([(x > 1.0) + (x > 2.0), (x > 1.0) - (x > 2.0), graph.constant(7.0)])

    total, difference, seven = formula({"x": np.array([0.5, 1.5, 2.5])}.__getitem__)

    assert (total.tolist(), difference.tolist(), seven) == ([0, 1, 2], [0, 1, 0], 7)
