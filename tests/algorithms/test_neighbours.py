"""Both kNNs against a plain version that works cell by cell."""

import numpy as np
import pytest

import recsys_core as rc
from recsys_core.models import neighbour_model
from tests.algorithms.tables import dense, noise

pytestmark = pytest.mark.filterwarnings("ignore::recsys_core.FallbackWarning")
both_knns = pytest.mark.parametrize("name", ["user_knn", "item_knn"])


def plain_similarities(rows, measure, shrinkage):
    """`rows` has NaN in its blanks."""
    present, values = 1.0 * ~np.isnan(rows), np.nan_to_num(rows)
    overlap, squares = present @ present.T, values**2
    with np.errstate(invalid="ignore", divide="ignore"):
        similarity = {
            "pearson": values @ values.T / np.sqrt((squares @ present.T) * (present @ squares.T)),
            "cosine": values @ values.T / np.sqrt(np.outer(squares.sum(1), squares.sum(1))),
            "jaccard": overlap / (present.sum(1)[:, None] + present.sum(1) - overlap),
        }[measure]
        evidence = overlap - (measure == "pearson")
        return np.nan_to_num(similarity * (evidence / (evidence + shrinkage) if shrinkage else 1), posinf=0, neginf=0)


def nearest(similarity, row, candidates, count):
    """Ties go to the lower position."""
    return sorted(set(candidates) - {row}, key=lambda other: (-round(similarity[row, other], 6), other))[:count]


def plain_offsets(rows, similarity, count, damping, positive_only):
    offsets = np.zeros(rows.shape)
    for row, column in np.ndindex(rows.shape):
        raters = np.flatnonzero(~np.isnan(rows[:, column]) & ((similarity[row] > 0) | (not positive_only)))
        chosen = nearest(similarity, row, raters, count)
        if weight := np.abs(similarity[row, chosen]).sum():
            offsets[row, column] = similarity[row, chosen] @ rows[chosen, column] / (weight + damping)
    return offsets


def assert_scores(model, expected):
    users, items = np.indices(expected.shape).reshape(2, -1)
    np.testing.assert_allclose(model.scores(), expected, atol=2e-5)
    np.testing.assert_allclose(model.score_pairs(users, items), expected.ravel(), atol=2e-5)


@both_knns
@pytest.mark.parametrize("measure", ["pearson", "cosine", "jaccard"])
@pytest.mark.parametrize(
    ("center", "shrinkage", "damping", "positive_only", "count"),
    [("user", 0, 0, False, 500), ("item", 3, 0, False, 6), ("baseline", 10, 0.3, True, 4), ("none", 1, 0, True, 1)],
)
def test_ratings(name, measure, center, shrinkage, damping, positive_only, count):
    data = noise(70, 30, 0.3)
    table, turn = dense(data), np.asarray if name == "user_knn" else np.transpose
    centre = {
        "user": np.nanmean(table, 1, keepdims=True),
        "item": np.nanmean(table, 0, keepdims=True),
        "baseline": rc.fit("baseline", data).scores().to_numpy(float),
        "none": 0,
    }[center]
    rows = turn(table - centre)
    offsets = plain_offsets(rows, plain_similarities(rows, measure, shrinkage), count, damping, positive_only)
    settings = {"shrinkage": shrinkage, "damping": damping, "positive_only": positive_only, "neighbors": count}
    assert_scores(rc.fit(name, data, similarity=measure, center=center, **settings), centre + turn(offsets))


@both_knns
@pytest.mark.parametrize("measure", ["cosine", "jaccard"])
@pytest.mark.parametrize(("shrinkage", "count"), [(0, 500), (5, 7)])
@pytest.mark.parametrize("density", [0.05, 0.3])
def test_clicks(name, measure, shrinkage, count, density):
    data = noise(140, 130, density, kind="clicks")
    turn = np.asarray if name == "user_knn" else np.transpose
    rows = turn(dense(data))
    model = rc.fit(name, data, similarity=measure, shrinkage=shrinkage, neighbors=count)
    similarity = plain_similarities(rows, measure, shrinkage)
    np.fill_diagonal(similarity, 0)
    # Clicks tie often and rounding settles which one is kept, so the kept ones are checked by their values.
    kept = model.similarity.table(np.arange(len(rows)), count).toarray()
    np.testing.assert_allclose(kept[kept > 0], similarity[kept > 0], atol=1e-6)
    np.testing.assert_allclose(np.sort(kept)[:, -count:], np.sort(similarity)[:, -count:], atol=1e-6)
    assert_scores(model, turn(kept @ np.nan_to_num(rows)))


@pytest.mark.parametrize("kind", ["ratings", "clicks"])
def test_item_knn_scores_alike_whether_or_not_its_lists_fit_in_memory(kind, monkeypatch):
    data = noise(90, 200, 0.2, kind=kind)
    kept = rc.fit("item_knn", data).scores()
    monkeypatch.setattr(neighbour_model, "kept_list_bytes", lambda data: 0)
    np.testing.assert_allclose(rc.fit("item_knn", data).scores(), kept, atol=1e-6)


@pytest.mark.parametrize("kind", ["ratings", "clicks"])
def test_item_knn_ranks_alike_in_one_block_of_users_and_in_many(kind, monkeypatch):
    split = rc.split(noise(90, 200, 0.3, kind=kind))
    model = rc.fit("item_knn", split.train, neighbors=5)
    lists, measures = model.recommend(), rc.evaluate(model, split.test)
    monkeypatch.setattr(type(model), "block_of_users", staticmethod(lambda data: 8))
    assert model.recommend().equals(lists) and rc.evaluate(model, split.test) == measures


@pytest.mark.parametrize("measure", ["pearson", "cosine", "jaccard"])
@pytest.mark.parametrize("preset", [None, "textbook"])
def test_item_knn_scores_one_user_as_it_does_all(measure, preset):
    model = rc.fit("item_knn", noise(90, 200, 0.15), preset=preset, similarity=measure, neighbors=5)
    alone = model.scores("u3")
    assert not model.item_slabs
    np.testing.assert_array_equal(alone, model.scores().loc[["u3"]])


@both_knns
def test_explanations_give_each_neighbours_similarity_and_overlap(name):
    data = noise(40, 30, 0.5)
    model, turn = rc.fit(name, data, preset="textbook", neighbors=5), np.asarray if name == "user_knn" else np.transpose
    rows = turn(dense(data))
    rows -= np.nanmean(rows, 1, keepdims=True)
    terms = model.explain("u3", "i3").query("role == 'neighbour'")
    others = terms.term.str[1:].astype(int)
    np.testing.assert_allclose(terms.weight, plain_similarities(rows, "pearson", 0)[3, others], atol=1e-5)
    np.testing.assert_allclose(terms.value, rows[others, 3], atol=1e-5)
    assert terms.overlap.tolist() == (~np.isnan(rows[others] + rows[3])).sum(1).tolist()


@both_knns
def test_pearson_on_clicks_is_refused_with_a_remedy(name):
    with pytest.raises(rc.TrainingError) as caught:
        rc.fit(name, noise(9, 9, 0.5, kind="clicks"), similarity="pearson")
    assert caught.value.remedy == {"similarity": "cosine"}
