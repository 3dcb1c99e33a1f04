"""A small piece of the user × item table, as known and as predicted."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from recsys_core.compute import spans
from recsys_core.data import Dataset
from recsys_core.evaluation import Run
from recsys_core.explain.people import most_active
from recsys_core.explain.space import Plane
from recsys_core.explain.variety import varied

_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Window:
    users: np.ndarray
    items: np.ndarray
    user_labels: np.ndarray
    item_labels: np.ndarray
    known: np.ndarray  # NaN where training has no row
    hidden: np.ndarray  # NaN where no row was held out
    predicted: np.ndarray  # ratings, or for a ranking model the place that each item has, or would have, on the list
    offered: np.ndarray  # where the item may be on the user's list
    is_rank: bool
    scale: tuple[float, float] | None

    def place_of(self, user: int, item: int) -> int | None:
        cell = np.argmax(self.users == user), np.argmax(self.items == item)
        return int(self.predicted[cell]) if self.is_rank and self.offered[cell] else None

    def to_frame(self) -> pd.DataFrame:
        cells = np.where(self.offered, self.predicted, np.nan) if self.is_rank else self.predicted
        return pd.DataFrame(cells, index=pd.Index(self.user_labels, name="user"), columns=self.item_labels)


def window(run: Run, size: int, users: np.ndarray | None = None, items: np.ndarray | None = None) -> Window:
    """The given users and items, filled up to `size` each with the most active."""
    model, split, train = run.model, run.trial.split, run.trial.train
    users = np.sort(filled_up(users, most_active(train.user_counts, size), size))
    items = np.sort(filled_up(items, most_active(train.item_counts, size), size))
    if model.predicts_ratings:
        scores = model.score_pairs(np.repeat(users, len(items)), np.tile(items, len(users))).reshape(len(users), -1)
        predicted = model.clipped(scores)
    else:
        predicted = _places(run, users, items)
        scores = -np.log(predicted)
    rows, columns = _taste_order(scores)
    users, items, predicted = users[rows], items[columns], predicted[np.ix_(rows, columns)]
    labels = train.users.labels[users], train.items.labels[items]
    known = _cells(train, users, items)
    hidden = np.where(
        np.isnan(known), np.fmax(*(_cells(part, users, items) for part in (split.validation, split.test))), np.nan
    )
    offered = np.array([_offered(run, user)[items] for user in users])
    return Window(users, items, *labels, known, hidden, predicted, offered, not model.predicts_ratings, train.scale)


def filled_up(chosen: np.ndarray | None, others: np.ndarray, size: int) -> np.ndarray:
    """All that were chosen, then others until there are `size`."""
    return others[:size] if chosen is None else pd.unique(np.append(chosen, others))[: max(size, len(chosen))]


def _offered(run: Run, user: int) -> np.ndarray:
    train, exam = run.trial.train, run.trial.test
    offered = (train.item_counts > 0) & (True if exam.allowed is None else exam.allowed)
    offered[train.item[train.rows_of(user)]] &= exam.repeats
    return offered


def _places(run: Run, users: np.ndarray, items: np.ndarray) -> np.ndarray:
    """Counted as a list counts them: among what may be offered, and of two equals the earlier item first."""
    model, places = run.model, []
    for span in spans(len(users), _CELLS_AT_ONCE // len(model.items)):
        for user, row in zip(users[span], model.score_table(users[span]), strict=True):
            rivals, own = (
                np.flatnonzero(_offered(run, user)),
                np.where(model.informed_items[items], row[items], -np.inf),
            )
            ahead = (row[rivals] > own[:, None]) | (row[rivals] == own[:, None]) & (rivals < items[:, None])
            places.append(1 + ahead.sum(1))
    return np.array(places)


def _cells(data: Dataset, users: np.ndarray, items: np.ndarray) -> np.ndarray:
    cells, column = np.full((len(users), len(items)), np.nan), np.full(len(data.items), -1)
    column[items] = np.arange(len(items))
    for row, user in enumerate(users):
        columns = column[data.item[data.rows_of(user)]]
        cells[row, columns[columns >= 0]] = data.value[data.rows_of(user)][columns >= 0]
    return cells


def _taste_order(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows and columns by their angle in the plane of the two strongest patterns, which lines groups up."""
    tastes = scores - scores.mean(0) - scores.mean(1, keepdims=True) + scores.mean()
    if min(scores.shape) < 3 or np.abs(tastes).max() < 1e-5:
        return np.arange(len(scores)), np.argsort(-scores.mean(0), kind="stable")
    left, strength, right = np.linalg.svd(tastes, full_matrices=False)
    rows, columns = (np.arctan2(side[1] * strength[1], side[0] * strength[0]) for side in (left.T, right))
    # Cut the circle where the columns leave their widest gap, so that no group is torn in two.
    around = np.sort(columns)
    gaps = np.diff(around, append=around[0] + 2 * np.pi)
    cut = around[gaps.argmax()] + gaps.max() / 2
    return np.argsort((rows - cut) % (2 * np.pi), kind="stable"), np.argsort(
        (columns - cut) % (2 * np.pi), kind="stable"
    )


def cross_section(plane: Plane, train: Dataset, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Users and well-known items from all over the map. The very busiest users have no blanks left to fill."""
    active = int(np.count_nonzero(train.user_counts))
    users = varied(plane.users, train.user_counts, skipping=active // 10 if active > 200 else 0)
    return users[:size], varied(plane.items, train.item_counts)[:size]
