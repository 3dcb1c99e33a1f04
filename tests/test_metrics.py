"""The measures against scikit-learn and against plain loops over users."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import ndcg_score, roc_auc_score

import recsys_core as rc
from recsys_core.evaluation.exam import Exam
from recsys_core.evaluation.goal import Goal
from recsys_core.evaluation.measures import MEASURES
from recsys_core.evaluation.metrics import list_quality, mean_and_margin
from tests.algorithms.tables import dense, from_table, noise, planted

pytestmark = pytest.mark.filterwarnings("ignore::recsys_core.FallbackWarning", "error::RuntimeWarning")
DENSE, SPARSE = rc.split(planted("ratings")), rc.split(noise(120, 150, 0.025), test=0.4)
both_splits = pytest.mark.parametrize("parts", [DENSE, SPARSE], ids=["dense", "sparse"])
_ = np.nan


def candidates(model, hidden, liked=-np.inf):
    """For each user who can be judged: the items on offer, their scores and which of them are hidden."""
    known, held = ~np.isnan(dense(model.train)), dense(hidden) >= liked
    for user, scores in enumerate(model.scores().to_numpy()):
        items = np.flatnonzero(known.any(0) & ~known[user])
        if known[user].any() and held[user, items].any():
            yield items, scores[items], held[user, items]


@both_splits
@pytest.mark.parametrize("name", ["bpr", "popularity", "item_knn", "user_knn", "baseline"])
def test_auc_equals_scikit_learns_with_ties(name, parts):
    model = rc.fit(name, parts.train)
    expected = [roc_auc_score(hidden, scores) for _, scores, hidden in candidates(model, parts.test)]
    quality = list_quality(model, Exam.on_held_out(parts.train, parts.test, Goal()).to_rank)
    np.testing.assert_allclose(quality.per_user("auc"), expected, atol=1e-6)
    assert rc.evaluate(model, parts.test, liked=None)["auc"] == pytest.approx(np.mean(expected))
    x, y = quality.roc()
    assert np.trapezoid(y, x) == pytest.approx(np.mean(expected), abs=0.003)
    assert (x[0], y[0], x[-1], y[-1]) == pytest.approx((0, 0, 1, 1))
    assert (np.diff(y) > -1e-9).all()


@both_splits
@pytest.mark.parametrize("k", [1, 10, 500])
def test_ndcg_equals_scikit_learns(parts, k):
    model = rc.fit("bpr", parts.train, liked=None)
    expected = [ndcg_score([hidden], [scores], k=k) for _, scores, hidden in candidates(model, parts.test)]
    assert rc.evaluate(model, parts.test, k=k, liked=None)["ndcg"] == pytest.approx(np.mean(expected))


@both_splits
@pytest.mark.parametrize(("name", "k", "liked"), [("ials", 10, None), ("popularity", 3, None), ("user_knn", 55, 4)])
def test_the_other_list_measures_equal_plain_versions(parts, name, k, liked):
    model, rows, listed, shared = rc.fit(name, parts.train), [], [], 0
    for items, scores, hidden in candidates(model, parts.test, liked or -np.inf):
        best = np.argsort(-scores, kind="stable")[:k]
        hits = hidden[best]
        precisions = [hits[: place + 1].mean() for place in np.flatnonzero(hits)]
        rows.append([hits.any(), hits.sum() / k, hits.sum() / hidden.sum(), sum(precisions) / min(k, hidden.sum())])
        listed += items[best].tolist()
        shared += len(set(best) & set(np.argsort(-parts.train.item_counts[items], kind="stable")[:k]))
    expected = dict(zip(["hit_rate", "precision", "recall", "map"], np.mean(rows, 0), strict=True))
    expected |= {"coverage": len(set(listed)) / len(set(parts.train.item)), "bestseller_overlap": shared / len(listed)}
    measured = rc.evaluate(model, parts.test, k=k, liked=liked)
    assert {key: measured[key] for key in expected} == pytest.approx(expected)
    assert measured["users"] == len(rows)


@both_splits
def test_rating_errors_pool_every_clipped_prediction(parts):
    model, rows = rc.fit("user_knn", parts.train, preset="textbook"), parts.test.to_frame()
    errors = model.predict(rows.user, rows.item) - rows.value
    measured = rc.evaluate(model, parts.test)
    assert (measured["rmse"], measured["mae"]) == pytest.approx((np.sqrt((errors**2).mean()), errors.abs().mean()))
    assert measured["unseen_rows"] == model.is_fallback(rows.user, rows.item).sum()
    assert set(measured) == {*MEASURES, "users", "unseen_rows", "trained_rows"}


def test_shorter_lists_are_read_from_one_long_ranking():
    model = rc.fit("ials", DENSE.train)
    assert (
        list_quality(model, DENSE.test, 50).summary(5).items()
        <= rc.evaluate(model, DENSE.test, k=5, liked=None).items()
    )


def test_training_auc_compares_known_items_with_all_others():
    model, known = rc.fit("ials", DENSE.train), ~np.isnan(dense(DENSE.train)[:-1, :-1])
    expected = np.mean(list(map(roc_auc_score, known, model.scores().to_numpy()[:-1, :-1])))
    assert rc.evaluate(model, DENSE.train, liked=None)["auc"] == pytest.approx(expected)


def test_held_out_rows_are_matched_by_id_whatever_their_source():
    model, rows = rc.fit("biased_mf", DENSE.train), DENSE.test.to_frame().sample(frac=1, random_state=0)
    expected = rc.evaluate(model, DENSE.test)
    assert rc.evaluate(model, rows) == pytest.approx(expected)
    strangers = pd.DataFrame({"user": ["new", "u0", "new"], "item": ["i0", "unheard of", "unheard of"], "value": 3.0})
    measured = rc.evaluate(model, pd.concat([strangers, rows]))
    assert (measured["unseen_rows"], measured["ndcg"]) == pytest.approx((3, expected["ndcg"]))


@pytest.mark.parametrize("rows", [[("u0", "i1", 4.0)], [("u0", "i1", 0.0), ("u0", "i2", 0.0), ("u1", "i2", 0.0)]])
def test_a_few_held_out_rows_in_a_frame_are_enough(rows):
    model, frame = rc.fit("baseline", DENSE.train), pd.DataFrame(rows, columns=["user", "item", "value"])
    errors = model.predict(frame.user, frame.item) - frame.value
    assert rc.evaluate(model, frame)["mae"] == pytest.approx(errors.abs().mean())


def test_a_user_with_no_rival_items_is_left_out_of_auc():
    train, hidden = from_table([[1, 1, _], [1, _, _], [1, 1, 1]]), from_table([[_, _, 1], [_, 1, _], [_, _, _]])
    assert rc.evaluate(rc.fit("popularity", train), hidden)["auc"] == 1


def test_what_cannot_be_measured_is_refused_with_the_cause():
    model, nothing = rc.fit("bpr", DENSE.train), DENSE.test.subset(np.zeros(len(DENSE.test), bool))
    with pytest.raises(rc.DataError, match="No held-out rating reaches 6"):
        rc.evaluate(model, DENSE.test, liked=6)
    with pytest.raises(rc.DataError, match="no held-out rows"):
        rc.evaluate(model, nothing)
    with pytest.raises(rc.DataError, match="were in training"):
        rc.evaluate(model, replace(nothing, user=[149], item=[0], value=[3]))
    with pytest.raises(rc.DataError, match="at least one place"):
        rc.evaluate(model, DENSE.test, k=0)


def test_the_margin_is_half_a_95_percent_interval():
    assert mean_and_margin(np.array([0, 2, _])) == pytest.approx((1, 1.96))
    np.testing.assert_equal(mean_and_margin(np.array([_])), (_, _))
