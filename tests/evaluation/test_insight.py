import numpy as np
import pytest
from sklearn.decomposition import PCA

import recsys_core as rc
from recsys_core.data.rules import Rules
from recsys_core.evaluation.goal import Goal
from recsys_core.evaluation.run import Training
from recsys_core.evaluation.trial import Trial
from recsys_core.explain.people import list_of, prospects, top_list
from recsys_core.explain.reasons import outranks, why
from recsys_core.explain.space import principal_plane, similar_items
from recsys_core.explain.windows import window
from tests.evaluation.worlds import run_on, world

SHOP = rc.split(rc.load_sample("shop"))
PERSONAL = ["user_knn", "item_knn", "bpr", "ials", "svd", "ppmi"]


@pytest.mark.parametrize("kind", ["ratings", "clicks"])
@pytest.mark.parametrize("name", rc.ALGORITHMS)
def test_the_chart_of_a_reason_adds_up_to_the_score(name, kind):
    if not rc.ALGORITHMS[name].accepts(kind):
        return
    model = run_on(world(kind=kind), name).model
    scores = model.score_table(np.array([3]))[0]
    for item in range(0, len(scores), 17):
        reason, gap = why(model, 3, item), outranks(model, 3, item, 5)
        assert sum(value for _, value in reason.arithmetic.steps) == pytest.approx(scores[item], abs=1e-4)
        assert sum(value for _, value in gap.arithmetic.steps) == pytest.approx(abs(scores[item] - scores[5]), abs=1e-4)
        assert reason.arithmetic.formula and len(gap.arithmetic.details) == len(gap.arithmetic.terms)


def test_the_tutorials_prediction_is_explained_with_its_names_and_numbers():
    data = rc.load_sample("tutorial")
    model = rc.fit("user_knn", data, preset="textbook", neighbors=2)
    reason = why(model, data.users.positions("Steve")[0], data.items.positions("Titanic")[0])
    assert all(part in " ".join(reason.notes) for part in ("5.03", "Ann and Mary", "1.36"))
    assert reason.arithmetic.details["Overlap"].dropna().tolist() == [2, 2]


def test_a_fallback_says_that_it_is_one():
    data = world()
    model = rc.fit("bpr", data.subset(data.user != 0))
    assert why(model, 0, 1).sentence.startswith("Not personal") and why(model, 0, 1).sources.empty
    assert top_list(model, 0, 5)["fallback"].all()


def test_the_plane_of_a_factor_model_is_its_pca():
    model = rc.fit("bpr", world(share=0.5))
    assert model.train.item_counts.min() >= 5
    plane, pca = principal_plane(model), PCA(2).fit(model.h)
    np.testing.assert_allclose(np.abs(plane.items), np.abs(pca.transform(model.h)), atol=1e-3)
    assert f"{pca.explained_variance_ratio_[0]:.0%} of the variance" in plane.titles[0]


@pytest.mark.parametrize("name", PERSONAL)
def test_the_map_and_its_neighbours_find_the_shops_categories(name):
    model, items = rc.fit(name, SHOP.train), SHOP.data.items
    plane = principal_plane(model)
    within = np.mean([plane.items[members].var(0).sum() for members in items.members.values()])
    assert within < 0.75 * plane.items.var(0).sum()
    best_known = np.argsort(-SHOP.train.item_counts)[:20]
    alike = [items.categories[similar_items(model, item, 5)[0]] == items.categories[item] for item in best_known]
    assert np.concatenate(alike).mean() > 0.7


@pytest.mark.parametrize("name", PERSONAL)
def test_a_newcomer_with_a_users_history_lands_near_them(name):
    model = rc.fit(name, SHOP.train)
    plane, frame, misses = principal_plane(model), SHOP.train.to_frame(), []
    for user in np.argsort(-SHOP.train.user_counts)[100:120]:
        you = model.for_newcomer(frame["item"][SHOP.train.user == user].tolist())
        misses.append(np.linalg.norm(plane.place(you) - plane.users[user]))
    assert np.median(misses) < 0.5 * np.linalg.norm(plane.users.std(0))


def test_a_window_tells_known_hidden_and_predicted_cells_apart():
    run = run_on(world(), "biased_mf")
    split = run.trial.split
    shown = window(run, 12, users=np.array([7]))
    table = (
        split.data.to_frame()
        .pivot(index="user", columns="item", values="value")
        .loc[shown.user_labels, shown.item_labels]
    )
    assert 7 in shown.users
    assert not (np.isfinite(shown.known) & np.isfinite(shown.hidden)).any() and np.isfinite(shown.hidden).any()
    np.testing.assert_array_equal(np.fmax(shown.known, shown.hidden), table)
    np.testing.assert_allclose(shown.predicted[2], run.model.predict(shown.user_labels[2], shown.item_labels))


@pytest.mark.parametrize("name", ["bpr", "item_knn", "popularity"])
@pytest.mark.parametrize("goal", [Goal(), Goal(repeats=True), Goal(rules=Rules(exclude_words=("Classic",)))])
def test_the_places_in_the_matrix_are_those_on_the_list(name, goal):
    trial = Trial(SHOP, goal)
    run = Training(trial, trial.settled(name, {})).complete()
    listed = list_of(run, 41, len(SHOP.data.items))
    shown = window(run, 40, users=np.array([41]), items=listed.index[:10].to_numpy())
    assert [shown.place_of(41, item) for item in shown.items] == [listed["rank"].get(item) for item in shown.items]


def test_prospects_leave_out_those_who_own_the_item_in_the_held_out_rows():
    item = int(SHOP.train.item_counts.argmax())
    found = prospects(rc.fit("ials", SHOP.train), SHOP.data, item, 50)
    assert len(found) == 50
    assert not np.isin(found.index, SHOP.data.user[SHOP.data.item == item]).any()


def test_plain_factorisation_does_not_call_its_shift_an_average():
    terms = rc.fit("mf", rc.load_sample("tutorial")).explain("Joe", "Titanic")
    assert terms["term"].tolist() == ["Shift of the scale", "Factor 1", "Factor 2"]
