"""The baseline, iALS, SVD and PPMI against dense NumPy."""

from dataclasses import replace

import numpy as np
import pytest

import recsys_core as rc
from recsys_core.algorithms import configure
from tests.algorithms.tables import dense, from_table, noise, planted, planted_table

pytestmark = pytest.mark.filterwarnings("ignore::recsys_core.FallbackWarning")


def test_the_baseline_is_the_ridge_solution():
    data = noise(30, 20, 0.4)
    design = np.hstack([np.eye(30)[data.user], np.eye(20)[data.item]])
    penalties = np.diag([7.0] * 30 + [3.0] * 20)
    biases = np.linalg.solve(design.T @ design + penalties, design.T @ (data.value - data.value.mean()))
    model = rc.fit("baseline", data, user_regularization=7, regularization=3)
    np.testing.assert_allclose(model.scores(), data.value.mean() + biases[:30, None] + biases[30:], atol=1e-3)


def test_the_baselines_default_shrinkage_is_noise_over_signal():
    rng = np.random.default_rng(0)
    table = rng.normal(0, 0.5, (600, 1)) + rng.normal(0, 0.25, 600) + rng.normal(0, 1, (600, 600))
    algorithm = configure("baseline", from_table(np.where(rng.random(table.shape) < 0.1, table, np.nan)))
    assert algorithm.user_regularization == pytest.approx(4, rel=0.25)
    assert algorithm.regularization == pytest.approx(16, rel=0.25)


def test_popularity_counts_users():
    data = noise(30, 20, 0.4)
    np.testing.assert_array_equal(
        rc.fit("popularity", data, liked=None).scores("u0").iloc[0], (~np.isnan(dense(data))).sum(0)
    )


def weighted_least_squares(clicked, confidence, other, penalty):
    ridge = penalty * np.eye(other.shape[1])
    rows = zip(clicked, confidence, strict=True)
    return np.array([np.linalg.solve((other.T * c) @ other + ridge, (c * p) @ other) for p, c in rows])


@pytest.mark.parametrize(("factors", "use_counts"), [(3, False), (20, True)])
def test_ials_settles_where_each_side_solves_its_least_squares(factors, use_counts):
    data = replace(noise(300, 40, 0.5), kind="clicks", scale=None)
    counts = np.nan_to_num(dense(data))
    clicked, confidence = counts > 0, 1 + 3 * (np.log2(1 + counts) if use_counts else counts > 0)
    model = rc.fit(
        "ials",
        data,
        factors=factors,
        confidence=4,
        regularization=8,
        epochs=300,
        preset="textbook",
        use_counts=use_counts,
    )
    w, h = model.w.astype(float), model.h.astype(float)
    np.testing.assert_allclose(w, weighted_least_squares(clicked, confidence, h, 8), atol=5e-3)
    np.testing.assert_allclose(h, weighted_least_squares(clicked.T, confidence.T, w, 8), atol=5e-3)
    again = model.for_newcomer(dict(zip(data.items.ids, counts[0], strict=True)))
    np.testing.assert_allclose(again.w, weighted_least_squares(clicked[:1], confidence[:1], h, 8), atol=1e-4)


@pytest.mark.parametrize("kind", ["ratings", "clicks"])
@pytest.mark.parametrize("shape", [(60, 30), (900, 300)], ids=["exact", "by iteration"])
def test_svd_is_the_truncated_decomposition(kind, shape):
    data = from_table(planted_table(*shape), kind)
    centre, rank = (data.value.mean(), 2) if kind == "ratings" else (0, 3)
    left, values, right = np.linalg.svd(np.nan_to_num(dense(data) - centre), full_matrices=False)
    model = rc.fit("svd", data, factors=rank, center="overall")
    np.testing.assert_allclose(model.singular_values, values[:rank], rtol=1e-4)
    np.testing.assert_allclose(model.scores(), centre + left[:, :rank] * values[:rank] @ right[:rank], atol=1e-3)


@pytest.mark.parametrize(("shift", "min_together"), [(1, 1), (0.7, 6)])
def test_ppmi_factorises_the_shifted_mutual_information(shift, min_together):
    data = from_table(planted_table(), "clicks")
    clicks = np.nan_to_num(dense(data))
    together = clicks.T @ clicks * (1 - np.eye(60))
    together[together < min_together] = 0
    pmi = np.log(np.maximum(together * together.sum() / np.outer(together.sum(1), together.sum(1)) / shift, 1))
    _, values, right = np.linalg.svd(pmi)
    h = right[:3].T * np.sqrt(values[:3])
    h /= np.linalg.norm(h, axis=1, keepdims=True)
    model = rc.fit("ppmi", data, preset="textbook", factors=3, shift=shift, min_together=min_together)
    algorithm = model.algorithm
    np.testing.assert_allclose(algorithm.shifted_pmi(algorithm.co_occurrences(data)).toarray(), pmi, atol=1e-5)
    np.testing.assert_allclose(model.scores(), clicks / clicks.sum(1, keepdims=True) @ h @ h.T, atol=1e-4)


@pytest.mark.parametrize("name", ["mf", "biased_mf", "bpr", "ials", "svd", "ppmi"])
def test_the_factors_on_show_give_the_scores(name):
    model = rc.fit(name, planted("ratings"))
    shown = model.biases.rows(np.arange(150)) + model.user_factors @ model.item_factors.T
    np.testing.assert_allclose(shown[:-1, :-1], model.scores().to_numpy()[:-1, :-1], atol=1e-4)
