from dataclasses import replace

import numpy as np
import pytest

import recsys_core as rc
from recsys_core.evaluation.recipe import Recipe
from recsys_core.exports import lists
from recsys_core.exports.lists import ListOptions, related_lists, top_lists
from recsys_core.exports.sizes import top_lists_size
from recsys_core.exports.tables import factor_table, measure_table
from recsys_core.limits import app_limits, python_limits
from tests.exports.files import ratings_data, ratings_frame, run_of

DATA, FRAME = ratings_data(), ratings_frame()
USERS_OF = FRAME.groupby("item")["user"].agg(set)


@pytest.mark.parametrize("name", rc.ALGORITHMS)
def test_top_lists_are_the_models_with_true_reasons(name):
    model = rc.fit(name, DATA)
    table, expected = top_lists(model, ListOptions(5)), model.recommend(n=5)
    assert table[["user_id", "item_id", "rank"]].to_numpy().tolist() == expected.iloc[:, :3].to_numpy().tolist()
    assert ("predicted_rating" in table) == model.predicts_ratings
    assert table["supporting_reason"].str.startswith("Not personal").tolist() == expected["fallback"].tolist()
    close = table["supporting_reason"].str.extract("Because they liked “(.*?)”")[0].dropna()
    liked = FRAME[FRAME["rating"] >= 3]
    assert set(zip(table["user_id"][close.index], close, strict=True)) <= set(liked.set_index(["user", "title"]).index)
    assert close.empty == model.algorithm.is_yardstick


def test_categories_narrow_a_list_and_it_may_hold_repeats():
    table = top_lists(rc.fit("bpr", DATA), ListOptions(5, ("Comedy",), repeats=True))
    owned = [user in USERS_OF[item] for user, item in zip(table["user_id"], table["item_id"], strict=True)]
    assert set(table["item_category"]) == {"Comedy"}
    assert any(owned)
    assert (table["had_before"] == "yes").tolist() == owned


@pytest.mark.parametrize("name", ["bpr", "item_knn", "user_knn", "popularity"])
@pytest.mark.parametrize("categories", [(), ("Drama",)])
def test_related_lists_are_the_nearest_allowed_items(name, categories, monkeypatch):
    monkeypatch.setattr(lists, "_BLOCK_CELLS", 50)
    model = rc.fit(name, DATA)
    table = related_lists(model, ListOptions(3, categories))
    allowed = set(FRAME["item"][FRAME["genre"].isin(categories or FRAME["genre"])])
    for item, rows in table.groupby("item_id", observed=True):
        nearest = model.similar_items(item, 40).query("item in @allowed").head(3)
        assert set(rows["related_id"]) <= allowed
        assert rows["similarity"].tolist() == pytest.approx(nearest["similarity"].tolist(), abs=1e-4)
        assert rows["rank"].tolist() == list(range(1, len(rows) + 1))
    shared = [len(USERS_OF[a] & USERS_OF[b]) for a, b in zip(table["item_id"], table["related_id"], strict=True)]
    assert table["item_id"].nunique() == 40
    assert table["supporting_reason"].tolist() == [f"{count} people rated both" for count in shared]


@pytest.mark.parametrize("name", ["mf", "biased_mf", "bpr", "ials", "svd", "ppmi"])
def test_the_factors_give_back_the_scores(name):
    model = rc.fit(name, DATA)
    users, items = factor_table(model, "user"), factor_table(model, "item")
    w, h = (table.filter(like="factor_").to_numpy() for table in (users, items))
    scores = users[["bias"]].to_numpy() + items["bias"].to_numpy() + w @ h.T
    np.testing.assert_allclose(scores, model.scores().loc[users["user_id"], items["item_id"]], atol=1e-3)


def test_the_measures_are_those_of_the_public_call():
    run = run_of(Recipe("biased_mf"), DATA)
    table, figures = measure_table(run).set_index("Measure"), rc.evaluate(run.model, run.trial.split.test, liked=None)
    assert table.loc[["RMSE", "AUC"], "This model"].tolist() == pytest.approx([figures["rmse"], figures["auc"]], 1e-5)
    assert table.loc["AUC", "95% from"] < figures["auc"] < table.loc["AUC", "95% to"]


def test_a_table_that_is_too_large_is_refused_with_the_reason():
    size = top_lists_size(run_of(Recipe("bpr"), DATA), ListOptions())
    assert size.refusal("xlsx", app_limits()) is None
    long = size._replace(rows=1_100_000)
    assert "An Excel sheet holds 1,048,575 rows" in long.refusal("xlsx", python_limits())
    assert long.refusal("csv", python_limits()) is None
    assert "a job may use 50" in long.refusal("csv", replace(app_limits(), job_mb=50))
