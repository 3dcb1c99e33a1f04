from itertools import pairwise

import numpy as np
import pytest

from recsys_core.lessons.gradient_descent import MOST_EPOCHS, START, descend, film_table, read_problem


@pytest.fixture
def problem():
    return read_problem(film_table())[0]


def test_a_full_step_goes_down_the_slope_of_the_drawn_surface(problem):
    nudges = np.eye(2) * 1e-5
    slope = (problem.loss(START + nudges) - problem.loss(START - nudges)) / 2e-5
    np.testing.assert_allclose(descend(problem, 0.1, False, 1).points[1], START - 0.1 * slope / 2, atol=1e-5)


def test_a_stochastic_epoch_follows_each_rating_once(problem):
    points, followed = descend(problem, 0.1, True, 1).points, []
    for point, later in pairwise(points):
        pulls = point + 0.1 * (problem.ratings - problem.films @ point)[:, None] * problem.films
        followed += np.flatnonzero(np.isclose(pulls, later, atol=1e-5).all(1)).tolist()
    assert sorted(followed) == [0, 1, 2, 3, 4]


def test_the_full_path_ends_at_the_lowest_point(problem):
    np.testing.assert_allclose(descend(problem, 0.3, False, 100).points[-1], problem.best, atol=1e-4)


@pytest.mark.parametrize(
    ("rate", "full", "stochastic"),
    [(0.003, "epochs", "epochs"), (0.9, "epochs", "diverged"), (1.2, "diverged", "diverged")],
)
def test_the_stochastic_path_breaks_first(problem, rate, full, stochastic):
    assert [descend(problem, rate, one, 15).ending for one in (False, True)] == [full, stochastic]


def test_the_tolerance_stops_at_the_first_small_move(problem):
    path = descend(problem, 0.3, False, MOST_EPOCHS, 0.01)
    moves = np.linalg.norm(np.diff(path.points, axis=0), axis=1)
    assert path.ending == "tolerance" and moves[-1] < 0.01 <= moves[:-1].min()


def test_a_tiny_rate_settles_too_early_and_a_large_one_never(problem):
    crawl = descend(problem, 0.003, True, MOST_EPOCHS, 0.01)
    assert crawl.ending == "tolerance" and crawl.losses[-1] > 2 * problem.loss(problem.best)
    assert descend(problem, 0.6, True, MOST_EPOCHS, 0.01).ending == "epochs"
