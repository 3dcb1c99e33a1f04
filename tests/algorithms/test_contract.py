"""What every algorithm promises, on ratings and on clicks."""

import copy
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import recsys_core as rc
from recsys_core.algorithms import configure
from recsys_core.compute.threads import Supervisor, supervised
from tests.algorithms.tables import CASES, GROUPS, PERSONAL, RATERS, fitted, from_table, planted, planted_table

pytestmark = pytest.mark.filterwarnings("ignore::recsys_core.FallbackWarning", "error::RuntimeWarning")
every_case = pytest.mark.parametrize(("name", "kind"), CASES)
personal = pytest.mark.parametrize(("name", "kind"), PERSONAL)
FAN = {"i0": 5, "i3": 5, "i6": 4, "i9": 5, "i12": 5}
CRITIC = FAN | {"i1": 1, "i2": 2, "i4": 2, "i5": 1}


def groups_of(ids):
    return ids.str[1:].astype(int) % GROUPS


@every_case
def test_scores_are_finite_and_predict_agrees_with_them(name, kind):
    model = fitted(name, kind)
    scores = model.scores([*model.users.ids, "stranger"])
    assert np.isfinite(scores.to_numpy()).all()
    cells = scores.stack().sample(frac=1, random_state=0)
    users, items = (cells.index.get_level_values(level) for level in (0, 1))
    np.testing.assert_allclose(model.predict(users, items, clip=False), cells, rtol=1e-4, atol=1e-5)
    clipped = cells.clip(1, 5) if model.predicts_ratings else cells
    np.testing.assert_allclose(model.predict(users, items), clipped, rtol=1e-4, atol=1e-5)


@every_case
def test_recommend_gives_the_best_scores_among_unknown_items(name, kind):
    model, data = fitted(name, kind), planted(kind)
    scores = model.scores().to_numpy().copy()
    scores[data.user, data.item] = scores[:, data.item_counts == 0] = -np.inf
    lists = model.recommend(n=7)
    listed = scores[data.users.positions(lists.user), data.items.positions(lists.item)]
    np.testing.assert_allclose(lists.score, listed, atol=1e-5)
    np.testing.assert_allclose(listed.reshape(-1, 7), -np.sort(-scores)[:, :7], atol=1e-5)
    assert lists["rank"].tolist() == list(range(1, 8)) * len(data.users)
    assert not lists.duplicated(["user", "item"]).any()


@every_case
def test_one_users_list_is_their_part_of_everybodys(name, kind):
    model = fitted(name, kind)
    together = model.recommend().query("user == 'u7'")
    np.testing.assert_allclose(model.recommend("u7").score, together.score, atol=1e-5)


@every_case
@pytest.mark.parametrize("shape", [(150, 60), (700, 240)], ids=["one block", "blocks"])
def test_one_seed_gives_one_result_on_any_number_of_threads(name, kind, shape, monkeypatch):
    data = planted(kind, *shape)
    settings = {"epochs": 6} if "epochs" in rc.ALGORITHMS[name].declared() else {}
    results = []
    for threads in "125":
        monkeypatch.setenv("TASTEMAP_THREADS", threads)
        model = rc.fit(name, data, seed=3, **settings)
        results.append((model.scores().to_numpy(), model.recommend().item.to_numpy()))
    for other in results[1:]:
        np.testing.assert_equal(other, results[0])


@pytest.mark.parametrize("name", ["mf", "biased_mf", "bpr", "ials"])
def test_watching_changes_nothing_but_another_seed_does(name):
    data = planted("ratings")
    for model in configure(name, data, epochs=5).train(data, 1):
        model.recommend()
        model.explain("u0", "i0")
        model.recommend_for(FAN)
    assert model.epoch == 5
    assert model.scores().equals(rc.fit(name, data, seed=1, epochs=5).scores())
    assert not model.scores().equals(rc.fit(name, data, seed=2, epochs=5).scores())


@every_case
def test_inputs_are_left_untouched(name, kind):
    data, history = from_table(planted_table(), kind), dict(FAN)
    before = copy.deepcopy(data)
    model = rc.fit(name, data)
    rc.evaluate(model, data)
    model.recommend_for(history, dismissed=["i1"])
    model.similar_items("i0")
    for part in ("user", "item", "value", "user_starts", "user_counts", "item_counts"):
        np.testing.assert_array_equal(getattr(data, part), getattr(before, part))
    assert history == FAN


@personal
def test_defaults_recover_planted_tastes(name, kind):
    model = fitted(name, kind)
    lists = model.recommend(n=3).query("not fallback")
    assert (groups_of(lists.user) == groups_of(lists.item)).mean() > 0.85
    alike = pd.concat([model.similar_items(f"i{n}", 3).assign(of=f"i{n}") for n in range(30)])
    assert (groups_of(alike.of) == groups_of(alike.item)).mean() > 0.85
    assert not (alike.of == alike.item).any()
    assert (groups_of(model.audience("i0", 5).user) == 0).mean() >= 0.8


@every_case
@pytest.mark.parametrize("preset", [None, "textbook"])
def test_explanations_add_up_to_the_unclipped_score(name, kind, preset):
    model = rc.fit(name, planted(kind), preset=preset)
    asked = [(model, user) for user in ("u0", "u1", "u50", "u149", "stranger")]
    asked += [(model.for_newcomer(history, dismissed), "you") for history in (CRITIC, {}) for dismissed in ([], ["i7"])]
    for view, user in asked:
        for item in ("i0", "i1", "i20", "i59", "unheard of"):
            explained = view.explain(user, item).contribution.sum()
            assert explained == pytest.approx(view.predict(user, item, clip=False)[0], rel=1e-4, abs=1e-4)


@every_case
def test_fallbacks_say_that_they_are(name, kind):
    model = fitted(name, kind)
    users, items = ["u0", "u149", "stranger", "u0", "u0"], ["i0", "i0", "i0", "i59", "unheard of"]
    assert model.is_fallback(users, items).tolist() == [False, True, True, True, True]
    with pytest.warns(rc.FallbackWarning, match="4 of 5"):
        model.predict(users, items)
    assert model.explain("stranger", "i0").role.tolist() == ["fallback"]
    assert model.recommend("stranger").fallback.tolist() == [True] * 10
    assert model.recommend_for({}).fallback.tolist() == [True] * 10


@every_case
def test_a_newcomer_leaves_the_model_unchanged(name, kind):
    model = fitted(name, kind)
    before, first = model.scores(), model.recommend_for(CRITIC, dismissed=["i15"])
    assert model.scores().equals(before)
    assert model.recommend_for(CRITIC, dismissed=["i15"]).equals(first)
    assert len(first) == 10
    assert not set(first.item) & {*CRITIC, "i15"}
    scores = model.for_newcomer(CRITIC, ["i15"]).scores().loc["you"]
    np.testing.assert_allclose(first.score, scores[first.item], atol=1e-5)


@personal
def test_a_newcomer_gets_their_groups_items(name, kind):
    model = fitted(name, kind)
    lists = model.recommend_for(CRITIC if model.predicts_ratings else FAN, n=5)
    assert (groups_of(lists.item) == 0).mean() >= 0.8
    assert not lists.fallback.any()


@personal
def test_dismissing_items_lowers_others_like_them(name, kind):
    model, both = fitted(name, kind), FAN | {"i1": 5, "i4": 5, "i7": 4, "i10": 5, "i13": 5, "i2": 3}

    def lead_of_first_group(dismissed):
        scores = model.for_newcomer(both, dismissed).scores().to_numpy()[0, 30:57]
        return scores[0::GROUPS].mean() - scores[1::GROUPS].mean()

    assert lead_of_first_group(["i15", "i18", "i21"]) < lead_of_first_group([])
    assert lead_of_first_group(["i16", "i19", "i22"]) > lead_of_first_group([])


@pytest.mark.parametrize("name", RATERS)
@pytest.mark.parametrize(("stretch", "shift"), [(5, -15), (25, -25), (1e-3, 0), (1, 1000)])
def test_defaults_are_as_accurate_on_any_rating_scale(name, stretch, shift):
    def error(data):
        parts = rc.split(data)
        return rc.evaluate(rc.fit(name, parts.train), parts.test)["rmse"]

    stars = planted("ratings")
    other = replace(stars, value=stars.value * stretch + shift, scale=(stretch + shift, 5 * stretch + shift))
    assert error(other) / stretch == pytest.approx(error(stars), rel=0.01)


@every_case
def test_a_supervisor_can_stop_the_work(name, kind):
    def stop():
        raise KeyboardInterrupt

    with supervised(Supervisor(stop, lambda: 2)), pytest.raises(KeyboardInterrupt):
        rc.fit(name, planted(kind)).recommend()


def test_importing_the_core_loads_no_interface_library():
    script = "import sys, recsys_core; print(sorted({'streamlit', 'plotly'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
