"""The lessons on the lecture: pairs, AUC and BPR."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from recsys_core.algorithms import configure
from recsys_core.lessons import bpr
from recsys_core.lessons.auc import count, read_scores, score_table
from recsys_core.lessons.editable import ALBUMS, Sheet, album_table, as_matrix, read_clicks
from recsys_core.lessons.item_pairs import pair_counts, preferences

ALEX = 0


@pytest.fixture
def clicks():
    return read_clicks(album_table())[0]


def test_the_plus_signs_are_exactly_the_triples_that_bpr_draws(clicks):
    drawn = set(map(tuple, configure("bpr", clicks, "textbook").start(clicks, 0).draw(3000).T.tolist()))
    plus = {(user, *pair) for user in range(7) for pair in np.argwhere(preferences(clicks, user) == 1).tolist()}
    assert drawn == plus
    assert pair_counts(clicks)[0] == 6 and pair_counts(clicks).sum() == len(plus)


@pytest.mark.parametrize(("example", "auc"), [("first", 1), ("second", 1), ("third", 0.75), ("level", 0.5)])
def test_the_lectures_examples(example, auc):
    assert count(read_scores(score_table(example))[0]).auc == auc


@pytest.mark.parametrize("seed", range(10))
def test_the_count_the_measure_and_the_area_agree(seed):
    rng = np.random.default_rng(seed)
    clicked, scores = rng.permutation(8) < 1 + seed % 7, rng.integers(-2, 3, 8)
    result = count(Sheet(list("abcdefgh"), np.column_stack([np.where(clicked, 1, np.nan), scores]), []))
    assert result.auc == pytest.approx(roc_auc_score(clicked, scores))
    assert result.auc == pytest.approx((result.pairs(1) + result.pairs(0) / 2) / result.outcomes.size)
    assert result.auc == pytest.approx(np.trapezoid(*result.roc[::-1]), abs=2e-3)


@pytest.mark.parametrize("steps", [1, 2, 40])
def test_a_draw_is_the_formula_on_the_screen(clicks, steps):
    earlier, draw = bpr.replay_triples(clicks, steps - 1, 0.1).model, bpr.replay_triples(clicks, steps, 0.1).last
    w, i, j = earlier.w[draw.user], earlier.h[draw.clicked], earlier.h[draw.other]
    z = 1 / (1 + np.exp(w @ (i - j)))
    assert preferences(clicks, draw.user)[draw.clicked, draw.other] == 1 and draw.push == pytest.approx(z, abs=1e-6)
    before = np.array([w, i, j])
    after = before + bpr.LEARNING_RATE * (z * np.array([i - j, w, -w]) - 0.1 * before)
    np.testing.assert_allclose([draw.before, draw.after], [before, after], atol=1e-4)


def test_auc_climbs_and_alex_is_offered_illmatic(clicks):
    model, _, auc = bpr.replay_triples(clicks, bpr.MOST_TRIPLES, 0.03)
    rows = zip(~np.isnan(as_matrix(clicks)), model.scores().to_numpy(), strict=True)
    assert auc[bpr.MOST_TRIPLES] == pytest.approx(np.mean([roc_auc_score(*row) for row in rows]))
    assert auc[0] < 0.6 and auc[bpr.MOST_TRIPLES] > 0.9
    assert model.recommend(ALEX, 1).item.tolist() == [str(ALBUMS.index("Illmatic"))]


def test_a_narrower_prior_gives_smaller_vectors(clicks):
    sizes = [
        np.linalg.norm(bpr.replay_triples(clicks, bpr.MOST_TRIPLES, penalty).model.h) for penalty in (0, 0.03, 0.3, 1)
    ]
    assert (np.diff(sizes) < 0).all() and sizes[-1] < 0.05 * sizes[0]


def test_pairs_with_an_album_that_nobody_clicked_are_not_counted_for_bpr():
    clicks = read_clicks(album_table().assign(Illmatic=False))[0]
    drawn = set(map(tuple, configure("bpr", clicks, "textbook").start(clicks, 0).draw(3000).T.tolist()))
    assert pair_counts(clicks).sum() == len(drawn)
