"""The data that the benchmarks run on: simulated, or read from the user's own copies of public files."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import recsys_core as rc
from recsys_core.data.ids import IdMap

Halves = tuple[rc.Dataset, rc.Dataset]  # to train on, and held out
_TASTES = 8


def simulated(users: int, items: int, rows: int) -> rc.Dataset:
    """Stars from 1 to 5. Activity and popularity are long-tailed; tastes decide both choices and ratings."""
    rng = np.random.default_rng(0)
    activity, appeal = rng.lognormal(0, 1, users), rng.lognormal(0, 1.3, items)
    w, h = (rng.standard_normal((count, _TASTES), np.float32) for count in (users, items))

    def liking(user: np.ndarray, item: np.ndarray) -> np.ndarray:
        return sum((w[user, k] * h[item, k] for k in range(_TASTES)), np.zeros(len(user), np.float32))

    cells = np.zeros(0, np.int64)
    while len(cells) < rows:
        user, item = (rng.choice(len(weights), rows, p=weights / weights.sum()) for weights in (activity, appeal))
        chosen = liking(user, item) > rng.logistic(1, 1, rows)
        cells = np.sort(np.append(cells, user[chosen] * items + item[chosen]))
        cells = cells[np.append(True, cells[1:] != cells[:-1])]
    user, item = np.divmod(np.sort(rng.permutation(cells)[:rows]), items)
    stars = 3.1 + 0.2 * liking(user, item) + 0.4 * (w[user, 0] + h[item, 1]) + rng.normal(0, 0.7, rows)
    ids = (IdMap(np.arange(count).astype(str).astype(object)) for count in (users, items))
    return rc.Dataset(next(ids), next(ids), user, item, np.clip(stars.round(), 1, 5), "ratings", (1, 5))


def hold_out_a_fifth(data: rc.Dataset) -> Halves:
    held = np.random.default_rng(0).permutation(len(data)) < len(data) // 5
    return data.subset(~held), data.subset(held)


def as_clicks(data: rc.Dataset) -> rc.Dataset:
    return replace(data, kind="clicks", value=np.ones(len(data)), scale=None, log=None, returns=None)


def _ratings(frame: pd.DataFrame) -> rc.Dataset:
    return rc.read(frame, kind="ratings", user="user", item="item", value="rating")


def movielens_folds(path: Path) -> list[Halves]:
    """The five standard folds of MovieLens 100K: each holds out 20,000 consecutive lines of u.data."""
    lines = pd.read_csv(path, sep="\t", names=["user", "item", "rating"], usecols=range(3))
    data = _ratings(lines)
    fold = np.lexsort((data.items.positions(lines["item"]), data.users.positions(lines["user"]))) // 20_000
    return [(data.subset(fold != n), data.subset(fold == n)) for n in range(5)]


def movietweetings(path: Path) -> rc.Dataset:
    """From ratings.dat, cut down until every user and every film has five ratings."""
    rows = pd.read_csv(path, sep="::", names=["user", "item", "rating"], usecols=range(3), engine="python")
    while True:
        fewest = np.minimum(*(rows.groupby(side)[side].transform("size") for side in ("user", "item")))
        if fewest.min() >= 5:
            return _ratings(rows)
        rows = rows[fewest >= 5]


def jester(path: Path) -> rc.Dataset:
    """From a wide CSV whose first column counts the ratings, with 99 in the blanks."""
    table = pd.read_csv(path, header=None).to_numpy()[:, 1:]
    user, item = np.nonzero(table != 99)
    return _ratings(pd.DataFrame({"user": user, "item": item, "rating": table[user, item]}))
