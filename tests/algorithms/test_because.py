"""Which of a user's own items raise a score."""

import numpy as np
import pytest

import recsys_core as rc
from recsys_core.explain.people import top_list
from tests.algorithms.tables import PERSONAL, fitted
from tests.evaluation.worlds import world

pytestmark = pytest.mark.filterwarnings("ignore::recsys_core.FallbackWarning", "error::RuntimeWarning")


@pytest.mark.parametrize(("name", "kind"), [case for case in PERSONAL if case[0] not in ("bpr", "mf", "biased_mf")])
def test_exact_influences_add_up_to_the_personal_terms(name, kind):
    model = fitted(name, kind)
    you = model.for_newcomer({"i0": 5, "i3": 4, "i6": 5, "i1": 1, "i9": 3}, ["i2"])
    assert model.influences_are_exact
    for view, user in ((model, 0), (model, 7), (you, 0)):
        items = np.setdiff1d(np.arange(40), view.known.item[view.known.rows_of(user)])
        personal = [
            sum(t.contribution for t in view.terms(user, i) if t.role in ("factor", "neighbour")) for i in items
        ]
        (influences,) = view.influences(np.array([user]), items[None])
        np.testing.assert_allclose(influences.sum(1), personal, atol=0.03 * np.abs(personal).max())


@pytest.mark.parametrize(("name", "kind"), PERSONAL)
def test_users_explained_together_get_what_each_gets_alone(name, kind):
    model = fitted(name, kind)
    users = np.array([7, 0, 11, 3, 20])
    items = np.random.default_rng(0).integers(40, size=(len(users), 6))
    together = model.influences(users, items)
    assert len(set(model.known.user_counts[users])) > 1 and together.any()
    for user, own_items, table in zip(users, items, together, strict=True):
        (alone,) = model.influences(np.array([user]), own_items[None])
        np.testing.assert_allclose(table[:, : alone.shape[1]], alone, atol=1e-6)
        assert not table[:, alone.shape[1] :].any()


@pytest.mark.parametrize(("name", "kind"), PERSONAL)
def test_only_the_users_own_liked_items_are_named_and_never_the_item_itself(name, kind):
    model = fitted(name, kind)
    rows = model.train.to_frame()
    for user in ("u0", "u1", "u2", "u3"):
        own = rows[rows.user == user]
        for item in (own.item.iloc[0], *model.recommend(user, 2).item):
            reasons = model.because(user, item)
            assert set(reasons.item) <= set(own.item[own.value >= (3 if kind == "ratings" else 1)]) - {item}
            assert reasons.weight.is_monotonic_decreasing and (reasons.weight > 0).all()
    assert model.because("stranger", "i0").empty and model.because("u0", "unheard of").empty


@pytest.mark.parametrize(("name", "kind"), PERSONAL)
def test_removing_the_first_item_named_hurts_more_than_removing_another(name, kind):
    data, rng, wins = world(kind=kind), np.random.default_rng(0), []
    model, rows = rc.fit(name, data), data.to_frame()
    for user in data.users.ids[data.user_counts >= 8][:30]:
        history, item = rows[rows.user == user].set_index("item").value, model.recommend(user, 1).item[0]
        if len(reasons := model.because(user, item)):
            first = reasons.item[0]
            other = rng.choice(history.index.drop(first))
            views = (model.for_newcomer(history.drop(one)) for one in (first, other))
            # Generosity moves all of a user's scores alike, so it is no reason for one of them.
            without = [view.explain("you", item).query("role != 'user bias'").contribution.sum() for view in views]
            wins.append(without[0] < without[1])
    assert len(wins) >= 25 and np.mean(wins) >= 0.8


@pytest.mark.parametrize(("name", "kind"), PERSONAL)
def test_an_empty_list_and_an_empty_history_need_no_reasons(name, kind):
    model = fitted(name, kind)
    assert top_list(model, 0, 5, allowed=np.zeros(len(model.items), bool)).empty
    assert top_list(model.for_newcomer({}), 0, 5)["reason"].str.startswith("Not personal").sum() == 5
