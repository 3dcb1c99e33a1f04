"""How well a model's lists and predicted ratings match rows that it has not seen."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from recsys_core.data import Dataset
from recsys_core.data.reading import read
from recsys_core.errors import DataError
from recsys_core.evaluation.measures import LIST_LENGTH
from recsys_core.models import Model, check_length, rank_items

PER_USER = ("hit_rate", "ndcg", "auc", "precision", "recall", "map")


@dataclass(frozen=True, eq=False)
class ListQuality:
    """Of the users who were in training and have a hidden item that was in training too."""

    known: Dataset
    users: np.ndarray
    lists: np.ndarray  # users × places
    hits: np.ndarray  # users × places
    hidden_counts: np.ndarray
    above: np.ndarray  # for each hidden item, the share of its rivals that beat it; NaN if it has none
    level: np.ndarray  # and the share that tie with it

    def per_user(self, measure: str, k: int = LIST_LENGTH) -> np.ndarray:
        if measure == "auc":
            return self._auc
        hits = self.hits[:, :k]
        places, possible = np.arange(1, hits.shape[1] + 1), np.minimum(self.hidden_counts, hits.shape[1])
        if measure == "ndcg":
            gains = 1 / np.log2(places + 1)
            return (hits * gains).sum(1) / np.cumsum(gains)[possible - 1]
        if measure == "map":
            return (hits * hits.cumsum(1) / places).sum(1) / possible
        found = hits.sum(1)
        return {"hit_rate": 1.0 * (found > 0), "precision": found / k, "recall": found / self.hidden_counts}[measure]

    @cached_property
    def _auc(self) -> np.ndarray:
        starts = np.cumsum(self.hidden_counts) - self.hidden_counts
        return 1 - np.add.reduceat(self.above + self.level / 2, starts) / self.hidden_counts

    def mean(self, measure: str, k: int = LIST_LENGTH) -> float:
        return mean_and_margin(self.per_user(measure, k))[0]

    def summary(self, k: int = LIST_LENGTH) -> dict[str, float]:
        listed = self.lists[:, :k]
        coverage = len(np.unique(listed[listed >= 0])) / np.count_nonzero(self.known.item_counts)
        spread = {"coverage": float(coverage), "bestseller_overlap": self._bestseller_overlap(k)}
        return {measure: self.mean(measure, k) for measure in PER_USER} | spread

    def _bestseller_overlap(self, k: int) -> float:
        """An item's place among a user's bestsellers is its overall place less the known items before it."""
        known, width = self.known, len(self.known.items)
        place = np.argsort(np.argsort(-known.item_counts, kind="stable"))
        row, column = np.nonzero(self.lists[:, :k] >= 0)
        user, own = self.users[row], place[self.lists[row, column]]
        taken = np.sort(known.user * np.int64(width) + place[known.item])
        before = np.searchsorted(taken, user * width + own) - known.user_starts[user]
        return float((own - before < k).mean())

    def roc(self, points: int = 201) -> tuple[np.ndarray, np.ndarray]:
        """The mean of the users' ROC curves, whose area is the mean AUC. A tie is a slope."""
        ranked = np.isfinite(self.above)
        weights = np.repeat(1 / self.hidden_counts, self.hidden_counts)[ranked]
        start, width, x = self.above[ranked], self.level[ranked], np.linspace(0, 1, points) ** 2

        def ramps(origins: np.ndarray, slopes: np.ndarray) -> np.ndarray:
            cell = np.searchsorted(x, origins)
            slope, offset = (
                np.bincount(cell, part, points + 1)[:points].cumsum() for part in (slopes, slopes * origins)
            )
            return slope * x - offset

        tied = width > 0
        slopes = weights[tied] / width[tied]
        steps = np.bincount(np.searchsorted(x, start[~tied]), weights[~tied], points).cumsum()
        y = steps + ramps(start[tied], slopes) - ramps(start[tied] + width[tied], slopes)
        return np.append(0, x), np.append(0, y / max(weights.sum(), 1e-30))


@dataclass(frozen=True, eq=False)
class RatingErrors:
    """Of every hidden rating, fallbacks included. Predictions are clipped to the scale."""

    users: np.ndarray
    actual: np.ndarray
    predicted: np.ndarray

    @property
    def squared(self) -> np.ndarray:
        return (self.predicted - self.actual) ** 2

    def summary(self) -> dict[str, float]:
        return {
            "rmse": float(self.squared.mean() ** 0.5),
            "mae": float(np.abs(self.predicted - self.actual).mean()),
        }


def mean_and_margin(values: np.ndarray) -> tuple[float, float]:
    """The mean of the defined values and half the width of its 95% interval."""
    values = values[np.isfinite(values)]
    if len(values) < 2:
        return float(values[0]) if len(values) else np.nan, np.nan
    return float(values.mean()), float(1.96 * values.std(ddof=1) / len(values) ** 0.5)


def rankable(train: Dataset, hidden: Dataset, liked: float | None = None) -> Dataset:
    """The hidden rows that a list could hold."""
    keep = (train.user_counts > 0)[hidden.user] & (train.item_counts > 0)[hidden.item]
    if liked is not None and hidden.kind == "ratings":
        if len(hidden) and not (hidden.value >= liked).any():
            raise DataError(f"No held-out rating reaches {liked:g}, so there is nothing to find. Lower the threshold.")
        keep &= hidden.value >= liked
    return hidden if keep.all() else hidden.subset(keep)


def list_quality(model: Model, hidden: Dataset, length: int = LIST_LENGTH) -> ListQuality:
    """`hidden` comes from `rankable` and is not empty."""
    users = np.flatnonzero(hidden.user_counts)
    ranking, counts = rank_items(model, users, length, hidden=hidden), hidden.user_counts[users]
    rivals = np.repeat(np.where(ranking.rivals > 0, ranking.rivals, np.nan), counts)
    return ListQuality(
        model.known,
        users,
        ranking.items,
        ranking.hits,
        counts,
        ranking.above / rivals,
        ranking.level / rivals,
    )


def rating_errors(model: Model, hidden: Dataset) -> RatingErrors:
    return RatingErrors(hidden.user, hidden.value, model.clipped(model.score_pairs(hidden.user, hidden.item)))


def evaluate(
    model: Model, held_out: Dataset | pd.DataFrame, k: int = LIST_LENGTH, liked: float | None = None
) -> dict[str, float]:
    """Every measure that applies, by its key in MEASURES, with `users` and `unseen_rows` as counts.

    Every held-out row is a positive, or with `liked` every rating of at least that.
    """
    check_length(k)
    if not isinstance(held_out, Dataset):
        held_out = read(held_out, kind=model.train.kind)
    if not len(held_out):
        raise DataError("There are no held-out rows to evaluate on.")
    placed = _in_positions_of(model.known, held_out)
    seen = model.informed_items[placed.item] & np.append(model.known.user_counts > 0, False)[placed.user]
    hidden = rankable(model.train, placed if seen.all() else placed.subset(seen), liked)
    result = list_quality(model, hidden, k).summary(k) if len(hidden) else {}
    if model.predicts_ratings and held_out.kind == "ratings":
        result |= rating_errors(model, placed).summary()
    if not result:
        raise DataError("No held-out row has both a user and an item that were in training.")
    return result | {"users": int(np.count_nonzero(hidden.user_counts)), "unseen_rows": int((~seen).sum())}


def _in_positions_of(train: Dataset, other: Dataset) -> Dataset:
    """Unknown ids get the position -1."""
    if other.users is train.users and other.items is train.items:
        return other
    user = train.users.positions(other.users.ids)[other.user]
    item = train.items.positions(other.items.ids)[other.item]
    order = np.argsort(user * (len(train.items) + 1) + item, kind="stable")
    return replace(train.with_rows(user[order], item[order], other.value[order]), kind=other.kind)
