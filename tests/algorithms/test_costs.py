"""The hosted app admits jobs by their estimated cost, so memory must not be underestimated nor defaults refused."""

import tracemalloc

import numpy as np
import pytest

import recsys_core as rc
from recsys_core.algorithms import check_affordable, configure
from recsys_core.algorithms.training.meetings import meetings
from recsys_core.limits import app_limits
from recsys_core.models.sparse_rows import click_matrix
from tests.algorithms.tables import fitted, planted


@pytest.mark.parametrize(
    ("name", "settings"),
    [(name, {}) for name in rc.ALGORITHMS]
    + [("bpr", {"factors": 512, "epochs": 1}), ("svd", {"factors": 128}), ("ppmi", {"min_together": 2})],
    ids=str,
)
def test_estimated_memory_is_near_the_real_peak(name, settings, monkeypatch):
    monkeypatch.setenv("TASTEMAP_THREADS", "2")
    parts = rc.split(rc.load_sample("films"))
    rc.evaluate(fitted(name, "ratings"), planted("ratings"))  # compiling is not what is measured
    tracemalloc.start()
    rc.evaluate(rc.fit(name, parts.train, **settings), parts.test)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 0.8 < configure(name, parts.train, **settings).cost(parts.train).bytes / peak < 4


@pytest.mark.parametrize("sample", ["films", "shop", "tutorial", "albums"])
def test_defaults_on_the_samples_fit_the_hosted_limits(sample):
    data, limits = rc.load_sample(sample), app_limits()
    costs = [configure(name, data).cost(data) for name, one in rc.ALGORITHMS.items() if one.accepts(data.kind)]
    assert (np.max(costs, 0) < [limits.job_seconds / 10, limits.job_mb * 1e6 / 2]).all()


def test_a_job_past_the_budget_is_refused_with_its_need():
    films = rc.load_sample("films")
    with pytest.raises(rc.TrainingError, match=r"would need about \d+ seconds"):
        check_affordable(configure("ials", films, factors=512, epochs=500), films, app_limits())


@pytest.mark.parametrize("at_least", [1, 2, 5])
def test_the_estimate_of_meeting_pairs_is_near_the_count(at_least):
    data = rc.load_sample("shop")
    clicks = click_matrix(data)
    counted = ((clicks.T @ clicks).data >= at_least).sum()
    assert meetings(data.item_counts, data.user_counts, at_least).pairs == pytest.approx(counted, rel=0.4)
