"""Agreement with Surprise and Cornac where the maths is the same."""

import numpy as np
import pytest

import recsys_core as rc
from recsys_core.algorithms import configure
from recsys_core.models.biases import Biases
from tests.algorithms.tables import from_table, noise, planted_table

surprise = pytest.importorskip("surprise")
cornac = pytest.importorskip("cornac")


def for_surprise(data):
    rows = data.to_frame()[["user", "item", "value"]]
    return surprise.Dataset.load_from_df(rows, surprise.Reader(rating_scale=data.scale)).build_full_trainset()


def for_cornac(data):
    return cornac.data.Dataset.from_uir(list(data.to_frame().itertuples(index=False)), seed=0)


def estimates(peer, data):
    return np.array([[peer.predict(user, item, clip=False).est for item in data.items.ids] for user in data.users.ids])


def blanks(data):
    mask = np.ones(data.shape, bool)
    mask[data.user, data.item] = False
    return mask


def test_the_baseline_equals_surprises():
    data = noise(40, 30, 0.4)
    peer = surprise.BaselineOnly(verbose=False).fit(for_surprise(data))
    ours = rc.fit("baseline", data, regularization=10, user_regularization=15)
    np.testing.assert_allclose(ours.scores(), estimates(peer, data), atol=1e-5)


@pytest.mark.parametrize("name", ["user_knn", "item_knn"])
def test_knn_equals_surprises_knn_baseline(name):
    data = noise(40, 30, 0.4)
    baseline = configure("baseline", data)
    peer = surprise.KNNBaseline(
        k=5,
        sim_options={"name": "pearson_baseline", "shrinkage": 20, "user_based": name == "user_knn"},
        bsl_options={"reg_u": baseline.user_regularization, "reg_i": baseline.regularization},
        verbose=False,
    ).fit(for_surprise(data))
    ours = rc.fit(name, data, neighbors=5, shrinkage=20, damping=0).scores().to_numpy()
    # Surprise lets a known rating be its own neighbour.
    np.testing.assert_allclose(ours[blanks(data)], estimates(peer, data)[blanks(data)], atol=1e-4)


@pytest.mark.parametrize("name", ["mf", "biased_mf"])
def test_sgd_equals_surprises_from_the_same_start_and_order(name):
    data = noise(30, 20, 0.4)
    known = for_surprise(data)
    common = {"n_factors": 5, "biased": name == "biased_mf", "lr_all": 0.02, "reg_all": 0.1, "random_state": 0}
    start, end = (surprise.SVD(n_epochs=epochs, **common).fit(known) for epochs in (0, 30))
    users = data.users.positions([known.to_raw_uid(inner) for inner in known.all_users()])
    items = data.items.positions([known.to_raw_iid(inner) for inner in known.all_items()])

    fixed_mean = {"learn_mean": False} if name == "biased_mf" else {}
    algorithm = configure(name, data, "textbook", factors=5, learning_rate=0.02, regularization=0.1, **fixed_mean)
    descent = algorithm.start(data, 0)
    descent.parameters.w[users, :5], descent.parameters.h[items, :5] = start.pu, start.qi
    in_order = np.sort(descent.ratings, order=["user", "item"])
    for _ in range(30):
        descent.apply(in_order)
    np.testing.assert_allclose(descent.model().scores(), estimates(end, data), atol=1e-4)


def test_bpr_ranks_as_well_as_cornacs_at_the_same_settings():
    parts = rc.split(from_table(planted_table(400, 90), "clicks"))
    train, known = parts.train, for_cornac(parts.train)
    peer = cornac.models.BPR(k=3, max_iter=200, learning_rate=0.01, lambda_reg=0.02, seed=0).fit(known)
    ours = rc.fit("bpr", train, factors=3, epochs=200, learning_rate=0.01, regularization=0.02, batch=1, slowdown=0)
    users, items = [known.uid_map[id] for id in train.users.ids], [known.iid_map[id] for id in train.items.ids]
    theirs = type(ours)(
        algorithm=ours.algorithm,
        train=train,
        w=peer.u_factors[users],
        h=peer.i_factors[items],
        biases=Biases.flat(train, item=peer.i_biases[items]),
    )
    measured = [rc.evaluate(model, parts.test) for model in (ours, theirs)]
    assert measured[0]["auc"] == pytest.approx(measured[1]["auc"], abs=0.01)
    assert measured[0]["ndcg"] == pytest.approx(measured[1]["ndcg"], abs=0.025)
