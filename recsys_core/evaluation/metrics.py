"""How well a model's lists and predicted ratings match rows that it has not seen."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from recsys_core.data import Dataset
from recsys_core.evaluation.measures import LIST_LENGTH, MEASURES, Subject, Top, measures_of
from recsys_core.models import Model, rank_items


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

    allowed: np.ndarray | None = None
    repeats: bool = False

    def per_user(self, measure: str, k: int = LIST_LENGTH) -> np.ndarray:
        offered = self.known.item_counts > 0
        catalogue = int((offered if self.allowed is None else offered & self.allowed).sum())
        bestsellers = partial(self._among_bestsellers, k)
        return MEASURES[measure].parts(
            Top(k, self.lists[:, :k], self.hits[:, :k], self.hidden_counts, self._auc, catalogue, bestsellers)
        )

    @cached_property
    def _auc(self) -> np.ndarray:
        starts = np.cumsum(self.hidden_counts) - self.hidden_counts
        return 1 - np.add.reduceat(self.above + self.level / 2, starts) / self.hidden_counts

    def mean(self, measure: str, k: int = LIST_LENGTH) -> float:
        return MEASURES[measure].value(self.per_user(measure, k))

    def summary(self, k: int = LIST_LENGTH) -> dict[str, float]:
        return {name: self.mean(name, k) for name in measures_of(Subject.LISTS)}

    def _among_bestsellers(self, k: int) -> np.ndarray:
        """A user's first k bestsellers reach one place further for each known item that they pass."""
        known, lists, reach = self.known, self.lists[:, :k], np.full(len(self.known.users), k)
        counts = known.item_counts if self.allowed is None else known.item_counts * self.allowed
        place = np.argsort(np.argsort(-counts, kind="stable")).astype(np.int32)
        if not self.repeats:
            places = place.take(known.item)
            near = np.flatnonzero(places < np.repeat((k + known.user_counts).astype(np.int32), known.user_counts))
            user = known.user.take(near).astype(np.int64)
            places = np.sort(user << 32 | places.take(near)) & 0xFFFFFFFF
            known_before = np.arange(len(near)) - np.searchsorted(near, known.user_starts).take(user)
            reach += np.bincount(user[places - known_before < k], minlength=len(reach))
        return (place[lists] < reach[self.users, None])[lists >= 0]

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

    def per_rating(self, measure: str) -> np.ndarray:
        return MEASURES[measure].parts(self.predicted - self.actual)

    def summary(self) -> dict[str, float]:
        return {name: one.value(self.per_rating(name)) for name, one in measures_of(Subject.RATINGS).items()}


def mean_and_margin(values: np.ndarray) -> tuple[float, float]:
    """The mean of the defined values and half the width of its 95% interval."""
    values = values[np.isfinite(values)]
    if len(values) < 2:
        return float(values[0]) if len(values) else np.nan, np.nan
    return float(values.mean()), float(1.96 * values.std(ddof=1) / len(values) ** 0.5)


def list_quality(
    model: Model, hidden: Dataset, length: int = LIST_LENGTH, allowed: np.ndarray | None = None, repeats: bool = False
) -> ListQuality:
    """`hidden` is not empty, and holds only users and items of training."""
    users = np.flatnonzero(hidden.user_counts)
    ranking, counts = (
        rank_items(model, users, length, hidden=hidden, allowed=allowed, repeats=repeats),
        hidden.user_counts[users],
    )
    rivals = np.repeat(np.where(ranking.rivals > 0, ranking.rivals, np.nan), counts)
    return ListQuality(
        model.known,
        users,
        ranking.items,
        ranking.hits,
        counts,
        ranking.above / rivals,
        ranking.level / rivals,
        allowed,
        repeats,
    )


def rating_errors(model: Model, hidden: Dataset) -> RatingErrors:
    return RatingErrors(hidden.user, hidden.value, model.clipped(model.score_pairs(hidden.user, hidden.item)))
