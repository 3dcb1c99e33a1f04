"""Settings at their limits and awkward data. Kernels check no bounds, so a fault here can crash the process."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import recsys_core as rc
from recsys_core.algorithms import check_affordable, configure
from recsys_core.limits import app_limits
from tests.algorithms.tables import CASES, RATERS, from_pairs, from_table, noise, planted, planted_table

pytestmark = pytest.mark.filterwarnings("ignore::recsys_core.FallbackWarning", "error::RuntimeWarning")
every_case = pytest.mark.parametrize(("name", "kind"), CASES)
_ = np.nan
AWKWARD = {
    "one cell": [[3]],
    "one user": [[1, 2, 5]],
    "one item": [[1], [2], [5]],
    "zeros": [[0, _], [1, 0]],
    "all zero": [[0, _, 0], [0, 0, _]],
    "all equal": [[0.1, 0.1, _], [0.1, _, 0.1], [_, 0.1, 0.1]],
    "full": [[1, 2, 3], [3, 1, 2]],
    "strangers": [[1, _, _], [_, 2, _], [_, _, 5]],
    "blank edges": [[_, _, _, _], [_, 2, 4, _], [_, 5, _, _], [_, _, _, _]],
    "huge": [[1e9, 3e9, _], [2e9, _, 9e9], [5e9, 1e9, 4e9]],
}


def assert_usable(model):
    user, item = model.train.users.ids[model.train.user[0]], model.train.items.ids[model.train.item[0]]
    assert np.isfinite(model.scores().to_numpy()).all()
    assert np.isfinite(model.recommend(n=1000).score).all()
    assert np.isfinite(model.predict(user, model.items.ids)).all()
    assert np.isfinite(model.explain(user, item).contribution).all()
    assert np.isfinite(model.similar_items(item, 1000).similarity).all()
    assert np.isfinite(model.audience(item).score).all()
    assert np.isfinite(model.recommend_for([item]).score).all()
    assert np.isfinite(model.recommend_for([], dismissed=[item]).score).all()
    assert model.recommend_for(model.items.ids).empty


def extremes(setting):
    if setting.choices:
        return list(setting.choices)
    return [False, True] if setting.form == "flag" else [setting.low, setting.high]


@every_case
def test_each_setting_at_its_extremes_works_or_is_refused(name, kind):
    data, declared = planted(kind, 20, 18), rc.ALGORITHMS[name].declared()
    brief = {"epochs": 10} if "epochs" in declared else {}
    for key, setting in declared.items():
        for value in extremes(setting):
            try:
                model = rc.fit(name, data, **brief | {key: value})
            except rc.TrainingError as refusal:
                assert refusal.remedy, (key, value)
                model = rc.fit(name, data, **brief | {key: value} | refusal.remedy)
            assert_usable(model)


@every_case
def test_mixed_extremes_work_or_are_refused(name, kind):
    data, rng = planted(kind, 12, 9), np.random.default_rng(0)
    choices = {key: extremes(setting) for key, setting in rc.ALGORITHMS[name].declared(kind).items()}
    choices |= {key: values for key, values in (("epochs", [1, 3]), ("liked", [None, 5])) if key in choices}
    for _ in range(12):
        try:
            model = rc.fit(name, data, **{key: values[rng.integers(len(values))] for key, values in choices.items()})
        except rc.TrainingError as refusal:
            assert refusal.remedy
        else:
            assert_usable(model)


@every_case
@pytest.mark.parametrize("table", AWKWARD)
def test_awkward_tables_give_a_usable_model(name, kind, table):
    assert_usable(rc.fit(name, from_table(AWKWARD[table], kind)))


@pytest.mark.parametrize("name", ["user_knn", "item_knn"])
@pytest.mark.parametrize("similarity", ["pearson", "cosine", "jaccard"])
@pytest.mark.parametrize("center", ["none", "user"])
def test_ratings_of_zero_divide_nothing_by_zero(name, similarity, center):
    data = from_table(AWKWARD["zeros"])
    model = rc.fit(name, data, preset="textbook", similarity=similarity, center=center)
    assert_usable(model)
    assert model.recommend()[["user", "item"]].to_numpy().tolist() == [["u0", "i1"]]


@pytest.mark.parametrize(
    "settings",
    [{"factors": 0}, {"factors": 2.5}, {"factors": "8"}, {"factors": True}, {"epochs": 10**9}, {"colour": 1},
     {"learning_rate": np.nan}, {"regularization": -1}, {"item_bias": 1}, {"seed": -1}, {"preset": "best"}],
    ids=str,
)  # fmt: skip
def test_a_bad_setting_is_refused_by_name(settings):
    with pytest.raises(rc.TrainingError, match=next(iter(settings))):
        rc.fit("bpr", planted("clicks"), **settings)


@pytest.mark.parametrize("name", ["mf", "biased_mf", "baseline"])
def test_a_rating_model_refuses_clicks_and_names_another(name):
    with pytest.raises(rc.TrainingError, match="Use BPR"):
        rc.fit(name, planted("clicks"))


@pytest.mark.parametrize("name", ["mf", "biased_mf", "bpr"])
def test_divergence_stops_training_and_offers_a_rate_that_works(name):
    with pytest.raises(rc.TrainingError, match="diverged") as caught:
        rc.fit(name, planted("ratings"), learning_rate=10)
    assert_usable(rc.fit(name, planted("ratings"), **caught.value.remedy))


@pytest.mark.parametrize("name", RATERS)
def test_defaults_survive_a_few_enormous_ratings(name):
    table = planted_table(300, 200)
    table[0, :3] = 1e5
    assert_usable(rc.fit(name, from_table(table)))


def test_ids_may_be_asked_for_as_numbers_or_text():
    frame = pd.DataFrame({"user": [1, 1, 2, 2, 3], "item": [1, 100, 1, 100, 1], "rating": [5, 1, 4, 2, 3]})
    model = rc.fit("biased_mf", rc.read(frame))
    assert model.scores().shape == (3, 2)
    assert model.predict(1, 100) == model.predict("1", "100")
    assert model.is_fallback([1, "1", 4], 100).tolist() == [False, False, True]


@pytest.mark.parametrize("kind", ["ratings", "clicks"])
def test_user_knn_serves_60_000_users_in_little_memory(kind):
    rng, users = np.random.default_rng(0), np.arange(60_000)
    first = rng.integers(250, size=len(users))
    user, item = np.append(users, users[::2]), np.append(first, 250 + first[::2] // 2)
    data = from_pairs(user, item, rng.integers(1, 6, len(user)), kind)
    check_affordable(configure("user_knn", data), data, app_limits())
    rc.fit("user_knn", planted(kind)).recommend()  # compiling is not what is measured
    tracemalloc.start()
    lists = rc.fit("user_knn", data).recommend(data.users.ids[:2000])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(lists) == 20_000
    assert peak < 100e6


@every_case
def test_a_user_who_has_everything_gets_an_empty_list(name, kind):
    table = planted_table(20, 18)
    table[4] = 3
    lists = rc.fit(name, from_table(table, kind)).recommend(n=2)
    assert set(lists.user) == {f"u{n}" for n in range(20)} - {"u4"}


@pytest.mark.parametrize("name", ["user_knn", "item_knn"])
def test_a_list_with_too_few_neighbours_is_filled_from_labelled_bestsellers(name):
    table = [[1, _, _, _, _], [1, 1, _, _, _], [_, _, 1, 1, 1], [_, _, _, 1, 1], [_, _, _, 1, _]]
    model = rc.fit(name, from_table(table, "clicks"))
    lists = model.recommend("u0")
    assert lists.item.tolist() == ["i1", "i3", "i4", "i2"]
    assert lists.fallback.tolist() == [False, True, True, True]
    assert model.explain("u0", "i3").role.tolist() == ["fallback"]


@pytest.mark.parametrize("name", ["user_knn", "item_knn"])
def test_lists_and_explanations_agree_on_what_is_a_fallback(name):
    model = rc.fit(name, noise(30, 25, 0.15))
    lists = model.recommend(n=25)
    explained = [model.explain(*pair).role[0] == "fallback" for pair in zip(lists.user, lists.item, strict=True)]
    assert lists.fallback.tolist() == explained
    assert 0 < sum(explained) < len(lists)


def test_bpr_says_when_no_rating_is_liked():
    with pytest.raises(rc.TrainingError, match="No rating reaches 6"):
        rc.fit("bpr", planted("ratings"), liked=6)


@pytest.mark.parametrize("name", RATERS)
@pytest.mark.parametrize("rating", [0, 6, np.nan, "good"])
def test_a_newcomers_bad_rating_is_refused(name, rating):
    with pytest.raises(rc.DataError):
        rc.fit(name, planted("ratings", 20, 18)).recommend_for({"i0": rating})


@every_case
def test_asking_about_nobody_gives_nothing(name, kind):
    model = rc.fit(name, planted(kind, 20, 18))
    assert model.recommend([]).empty
    assert model.scores([]).empty
    assert len(model.predict([], [])) == 0


@pytest.mark.parametrize("places", [0, -1, 2.5, "3"])
def test_a_bad_list_length_is_refused(places):
    model = rc.fit("ials", planted("clicks", 20, 18))
    for call, subject in ((model.recommend, "u0"), (model.similar_items, "i0"), (model.audience, "i0")):
        with pytest.raises(rc.DataError, match="at least one place"):
            call(subject, places)


def test_a_user_who_has_everything_adds_work_in_proportion_to_their_rows():
    rng, items = np.random.default_rng(0), 20_000
    user, item = (
        np.append(np.zeros(items, int), rng.integers(1, 500, 5000)),
        np.append(range(items), rng.integers(items, size=5000)),
    )
    data = rc.read(pd.DataFrame({"user": user, "item": item}), kind="clicks")
    assert configure("ppmi", data, min_together=1).co_occurrences(data).nnz < 3100**2
    ascent = configure("bpr", data).start(data, 0)
    assert ascent.draw(500).shape[1] > 400  # a triple for that user cannot be found, and is dropped
