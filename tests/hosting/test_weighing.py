import gc
import tracemalloc

import numpy as np
import pytest
from scipy import sparse

from recsys_core.algorithms import configure
from recsys_core.data import Dataset, IdMap
from recsys_core.evaluation import Recipe, Training
from recsys_core.server import footprint


def ratings():
    pairs = np.unique(np.random.default_rng(0).integers(0, 600 * 400, 60_000))
    users, items = (IdMap(np.array([f"id {n}" for n in range(count)], object)) for count in (600, 400))
    return Dataset(users, items, pairs // 400, pairs % 400, pairs % 5 + 1, "ratings", (1, 5))


def named(name):
    ids = IdMap(*(np.array([f"{text} {n}" for n in range(20_000)], object) for text in ("id", name)))
    assert len(ids.labels) == len(ids) and ids.positions("id 5") == [5]
    return ids


def run_of(algorithm):
    trial = Recipe(algorithm).new_trial(ratings())
    return Training(trial, configure(algorithm, trial.train)).complete()


MADE = {
    "short names": lambda: named("Mug"),
    "long descriptions": lambda: named("A mug. " * 100),
    "emoji": lambda: named("🎬 A film. " * 10),
    "a sparse matrix": lambda: sparse.random_array((1000, 1000), density=0.2, format="csr"),
    **{name: lambda name=name: run_of(name) for name in ("bpr", "item_knn", "user_knn", "svd")},
}


@pytest.mark.parametrize("what", MADE)
def test_a_footprint_is_what_the_allocator_gave_out(what):
    MADE[what]()  # imports and kernels stay, and are no part of it
    gc.collect()
    tracemalloc.start()
    try:
        made = MADE[what]()
        gc.collect()
        allocated, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert footprint(made) == pytest.approx(allocated, rel=0.15)
