"""BPR's sampler: a click uniformly, then one of its user's unclicked items uniformly."""

import numpy as np
import pytest
from scipy import stats

from recsys_core.algorithms import configure
from recsys_core.algorithms.training import pairwise
from tests.algorithms.tables import dense, from_table, noise, planted


@pytest.fixture(params=["a mark for each item", "shared marks"])
def marks(request, monkeypatch):
    if request.param == "shared marks":
        monkeypatch.setattr(pairwise, "mark_bytes", lambda clicks: 1)


def test_triples_are_uniform(marks):
    data = noise(6, 100, 0.3, kind="clicks")
    clicked = ~np.isnan(dense(data))
    unclicked = ~clicked & clicked.any(0)
    counts = np.zeros((6, 100, 100))
    np.add.at(counts, tuple(configure("bpr", data).start(data, 0).draw(300_000)), 1)
    chances = clicked[:, :, None] * (unclicked / unclicked.sum(1, keepdims=True))[:, None, :] / len(data)
    assert not counts[chances == 0].any()
    assert stats.chisquare(counts[chances > 0], 300_000 * chances[chances > 0]).pvalue > 0.001


def test_clicks_are_equally_likely_though_drawn_a_stretch_at_a_time():
    data = noise(200, 100, 0.3, kind="clicks")
    ascent, counts = configure("bpr", data).start(data, 0), np.zeros(data.shape)
    for _ in range(3000):
        np.add.at(counts, tuple(ascent.draw(256)[:2]), 1)
    tenths = [part.mean() for part in np.array_split(counts[data.user, data.item], 10)]
    np.testing.assert_allclose(tenths, 3000 * 256 / len(data), rtol=0.1)


def test_a_user_with_nothing_unclicked_gets_no_triples(marks):
    data = from_table([[1] * 40, [1] * 20 + [np.nan] * 20], "clicks")
    users, _, unclicked = configure("bpr", data).start(data, 0).draw(1000)
    assert set(users) == {1}
    assert set(unclicked) == set(range(20, 40))


def test_only_liked_ratings_are_positives():
    data = planted("ratings")
    users, liked, others = configure("bpr", data, liked=4).start(data, 0).draw(5000)
    assert (dense(data)[users, liked] >= 4).all()
    assert not (dense(data)[users, others] >= 4).any()


def test_training_in_blocks_draws_the_same_triples_with_shared_marks(monkeypatch):
    data = planted("clicks", 700, 240)

    def learnt():
        *_, model = configure("bpr", data, epochs=6).train(data, 0)
        return model.h

    with_own_marks = learnt()
    monkeypatch.setattr(pairwise, "mark_bytes", lambda clicks: 1)
    np.testing.assert_array_equal(learnt(), with_own_marks)
