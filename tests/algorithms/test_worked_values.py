"""The examples of Horváth's tutorial and Zhang's lecture, with their slips corrected."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import recsys_core as rc
from recsys_core.models.biases import Biases
from tests.algorithms.tables import from_table

PEOPLE = ["Joe", "Ann", "Mary", "Steve"]
FILMS = ["Titanic", "Pulp Fiction", "Iron Man", "Forrest Gump", "The Mummy"]


def textbook(name, **settings):
    return rc.fit(name, rc.load_sample("tutorial"), preset="textbook", **settings)


def similarities(model, ids):
    table = model.similarity.table(np.arange(len(ids))).toarray()
    return pd.DataFrame(table, ids.ids, ids.ids)


def test_user_similarities():
    model = textbook("user_knn")
    expected = [
        [0, -0.7157, -0.7618, 0],
        [-0.7157, 0, 0.9717, 0.5647],
        [-0.7618, 0.9717, 0, 0.6],
        [0, 0.5647, 0.6, 0],
    ]
    np.testing.assert_allclose(similarities(model, model.users).loc[PEOPLE, PEOPLE], expected, atol=5e-5)


def test_item_similarities():
    model = textbook("item_knn")
    expected = [
        [0, -0.9559, -0.8152, 0, -0.5812],
        [-0.9559, 0, 0.9485, 0, 0.6209],
        [-0.8152, 0.9485, 0, 0, 0.2425],
        [0, 0, 0, 0, 0],
        [-0.5812, 0.6209, 0.2425, 0, 0],
    ]
    np.testing.assert_allclose(similarities(model, model.items).loc[FILMS, FILMS], expected, atol=5e-5)


@pytest.mark.parametrize(
    ("name", "value", "neighbours"),
    [("user_knn", 5.0303, ["Mary", "Ann"]), ("item_knn", 2.7225, ["The Mummy", "Iron Man"])],
)
def test_steve_on_titanic_from_two_neighbours(name, value, neighbours):
    model = textbook(name, neighbors=2)
    assert model.predict("Steve", "Titanic", clip=False)[0] == pytest.approx(value, abs=5e-5)
    assert model.scores("Steve").loc["Steve", "Titanic"] == pytest.approx(value, abs=5e-5)
    assert model.predict("Steve", "Titanic")[0] == pytest.approx(min(value, 5), abs=5e-5)
    assert model.explain("Steve", "Titanic").query("role == 'neighbour'").term.tolist() == neighbours


def test_the_printed_factors_give_the_printed_scores():
    model = textbook("mf")
    w = [[1.1995242, 1.1637173], [1.8714619, -0.02266505], [2.3267753, 0.27602595], [2.033842, 0.539499]]
    h = [
        [1.6261001, 1.1259034, 2.131041, 2.2285593, 1.6074764],
        [-0.40649664, 0.7055319, 1.0405376, 0.39400166, 0.49699315],
    ]
    w, h = pd.DataFrame(w, PEOPLE).loc[model.users.ids], pd.DataFrame(h, columns=FILMS).T.loc[model.items.ids]
    printed = replace(model, w=w.to_numpy(np.float32), h=h.to_numpy(np.float32))
    np.testing.assert_allclose(printed.predict("Joe", FILMS[:3]), [1.4775, 2.1716, 3.7671], atol=5e-5)
    assert printed.predict("Steve", "Titanic")[0] == pytest.approx(3.0879, abs=5e-5)


def test_the_tutorials_settings_converge_as_far_as_they_should():
    rows = rc.load_sample("tutorial").to_frame()
    predictions = (textbook("mf", seed=seed).predict(rows.user, rows.item, clip=False) for seed in range(60))
    errors = [np.sqrt(np.mean((predicted - rows.value) ** 2)) for predicted in predictions]
    assert np.mean([0.24 <= error <= 0.52 for error in errors]) >= 0.95
    assert np.median(errors) == pytest.approx(0.35, abs=0.025)


@pytest.mark.parametrize(
    ("scores", "auc"), [([2, 8, 3, 7], 1.0), ([3, 7, 2, 8], 1.0), ([3, 4, 1, 2], 0.75), ([1, 1, 1, 1], 0.5)]
)
def test_the_lectures_auc(scores, auc):
    """Items 0 to 3 are Exile on Main St., Run the Jewels, Illmatic and The Blueprint."""
    _ = np.nan
    train = from_table([[_, _, _, _, 1], [1, 1, 1, 1, 1]], "clicks")
    hidden = from_table([[_, 1, _, 1, _], [_, _, _, _, _]], "clicks")
    model = rc.fit("popularity", train)
    biases = Biases.flat(train, item=np.array([*scores, 0.0]))
    assert rc.evaluate(replace(model, centring=replace(model.centring, biases=biases)), hidden)["auc"] == auc


@pytest.mark.parametrize("name", ["user_knn", "item_knn", "bpr", "ials", "svd", "ppmi"])
@pytest.mark.parametrize("preset", [None, "textbook"])
def test_the_lectures_listener_is_offered_the_other_hip_hop_album(name, preset):
    for seed in range(5):
        model = rc.fit(name, rc.load_sample("albums"), preset=preset, seed=seed)
        assert model.recommend("Alex", 1).item.tolist() == ["Illmatic"]
