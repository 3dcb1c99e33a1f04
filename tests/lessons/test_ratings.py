"""The lessons on the tutorial, against its worked values and the app's own training."""

import numpy as np
import pytest

import recsys_core as rc
from recsys_core.lessons import biases, hidden_tastes
from recsys_core.lessons.editable import as_matrix, read_ratings, tutorial_table
from recsys_core.lessons.hidden_tastes import filling, replay, three_fillings
from recsys_core.lessons.neighbours import vote
from tests.lessons.editing import edited

JOE, ANN, MARY, STEVE = range(4)
TITANIC, PULP_FICTION, IRON_MAN, FORREST_GUMP, THE_MUMMY = range(5)


@pytest.fixture
def data():
    return read_ratings(tutorial_table())[0]


def test_steve_on_titanic_from_similar_people(data):
    result = vote("user_knn", data, STEVE, TITANIC, 2)
    assert [(term.term, term.value) for term in result.neighbours] == [("Mary", 1), ("Ann", 1.75)]
    assert result.prediction == pytest.approx(5.0303, abs=5e-5)
    assert result.prediction - result.average == pytest.approx(1.36, abs=5e-3)
    np.testing.assert_allclose(result.similarities[JOE], [np.nan, -0.7157, -0.7618, 0], atol=5e-5)


def test_steve_on_titanic_from_similar_films(data):
    result = vote("item_knn", data, STEVE, TITANIC, 2)
    assert [term.position for term in result.neighbours] == [THE_MUMMY, IRON_MAN]
    assert result.prediction == pytest.approx(2.7225, abs=5e-5)
    np.testing.assert_allclose(result.similarities[TITANIC], [np.nan, -0.9559, -0.8152, 0, -0.5812], atol=5e-5)


def test_a_film_with_no_similarities_gets_its_average(data):
    result = vote("item_knn", data, STEVE, FORREST_GUMP, 2)
    assert not result.neighbours and result.prediction == result.average == pytest.approx(5)


def test_the_printed_factors_give_the_printed_product_and_go_on_learning(data):
    printed = filling(replay(data, 0, printed=True)[0])
    np.testing.assert_allclose(printed.predictions[JOE, :3], [1.4775, 2.1716, 3.7671], atol=5e-5)
    assert printed.predictions[STEVE, TITANIC] == pytest.approx(3.0879, abs=5e-5)
    assert printed.known_error == pytest.approx(1.35, abs=5e-3)
    assert filling(replay(data, 150 * 15, printed=True)[0]).known_error < 0.52


@pytest.mark.parametrize("steps", [1, 15, 16, 106])
def test_a_step_is_the_formula_on_the_screen_and_moves_nothing_else(data, steps):
    earlier, (model, update) = replay(data, steps - 1)[0], replay(data, steps)
    w, h = earlier.w[update.user], earlier.h[update.item]
    error = as_matrix(data)[update.user, update.item] - w @ h
    assert update.rating - update.guess_before == pytest.approx(error, abs=1e-5)
    expected = [w + 0.1 * (error * h - 0.15 * w), h + 0.1 * (error * w - 0.15 * h)]
    np.testing.assert_allclose([update.before, update.after], [[w, h], expected], atol=1e-6)
    assert (model.w != earlier.w).any(1).sum() == (model.h != earlier.h).any(1).sum() == 1


def test_single_steps_add_up_to_the_apps_own_training(data):
    fitted = rc.fit("mf", data, hidden_tastes.SEED, "textbook", with_replacement=False, epochs=20)
    np.testing.assert_array_equal(replay(data, 20 * len(data))[0].w, fitted.w)


def test_svd_and_pca_fit_the_values_that_they_put_in_the_blanks(data):
    def rank_two(matrix):
        u, s, vt = np.linalg.svd(matrix)
        return u[:, :2] * s[:2] @ vt[:2]

    ratings, fillings = as_matrix(data), three_fillings(data)
    means = np.nanmean(ratings, 0)
    np.testing.assert_allclose(fillings["svd"].predictions, rank_two(np.nan_to_num(ratings)), atol=1e-4)
    np.testing.assert_allclose(fillings["pca"].predictions, means + rank_two(np.nan_to_num(ratings - means)), atol=1e-4)
    assert fillings["svd"].mean_of_blanks < 1 < 2.5 < fillings["mf"].mean_of_blanks


@pytest.mark.parametrize("learn_mean", [False, True])
def test_each_stage_of_the_biases_adds_its_own_term(data, learn_mean):
    stages = biases.stages(data, learn_mean)
    parts, filled = biases.parts(stages[-1], MARY, THE_MUMMY), [filling(stage) for stage in stages]
    np.testing.assert_allclose([one.predictions[MARY, THE_MUMMY] for one in filled], np.cumsum(parts), atol=1e-5)
    assert (np.diff([one.known_error for one in filled]) < 0).all()
    assert (parts[0] == pytest.approx(49 / 15)) != learn_mean


def test_a_generous_person_is_taken_up_by_their_bias():
    fives = {(STEVE, film): "5" for film in tutorial_table().columns[1:]}
    data, (remark,) = read_ratings(edited(tutorial_table(), fives))
    _, generosity, _, taste = biases.parts(biases.stages(data, False)[-1], STEVE, TITANIC)
    assert generosity > 1 > 2 * abs(taste) and "Steve" in remark


def test_printed_factors_stay_with_their_row_whatever_its_name(data):
    cleared = {(JOE, column): "" for column in tutorial_table()}
    changed = read_ratings(
        edited(tutorial_table(), cleared | {(STEVE, "Name"): "Zoe"}, [{"Name": "Steve", "Titanic": "1"}])
    )[0]
    np.testing.assert_array_equal(replay(changed, 0, printed=True)[0].w[:3], replay(data, 0, printed=True)[0].w[1:])
    assert hidden_tastes.not_in_print(changed) == ["Steve"]
