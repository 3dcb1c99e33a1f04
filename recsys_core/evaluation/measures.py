"""Each measure is one declaration: its formula, its name, its direction and, by its subject, its yardstick."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

LIST_LENGTH = 10


class Subject(Enum):
    LISTS = "lists"  # judged against the strongest simple list
    RATINGS = "ratings"  # judged against the baseline estimate


class Top(NamedTuple):
    """The first k places of each tested user's list."""

    k: int
    items: np.ndarray  # users × places; -1 where nothing was left to offer
    hits: np.ndarray  # users × places
    hidden: np.ndarray  # for each user, how many items there were to find
    auc: np.ndarray  # for each user
    catalogue: int
    among_bestsellers: Callable[[], np.ndarray]  # for each listed item, whether that user's first k bestsellers hold it

    @property
    def places(self) -> np.ndarray:
        return np.arange(1, self.hits.shape[1] + 1)

    @property
    def possible(self) -> np.ndarray:
        return np.minimum(self.hidden, self.hits.shape[1])


@dataclass(frozen=True)
class Measure:
    """Its value is `finish` of the mean of its parts."""

    label: str
    meaning: str  # {sought} stands for the kind of row that is asked about
    parts: Callable[[Any], np.ndarray]  # from a Top, or from the errors of the predicted ratings
    subject: Subject = Subject.LISTS
    finish: Callable[[Any], Any] = lambda mean: mean
    per_user: bool = True  # there is a part for each user or each rating, so it has an interval
    lower_is_better: bool = False
    is_share: bool = False  # shown as a percentage

    @property
    def definition(self) -> str:
        return self.defined(held_out=True)

    def defined(self, held_out: bool) -> str:
        return self.meaning.format(sought="hidden" if held_out else "chosen")

    @property
    def sign(self) -> int:
        return -1 if self.lower_is_better else 1

    def value(self, parts: np.ndarray) -> float:
        parts = parts[np.isfinite(parts)]
        return float(self.finish(parts.mean())) if len(parts) else np.nan

    def show(self, value: float) -> str:
        return "–" if value != value else f"{value:.1%}" if self.is_share else f"{value:.3f}"


def _ndcg(top: Top) -> np.ndarray:
    gains = 1 / np.log2(top.places + 1)
    return (top.hits * gains).sum(1) / np.cumsum(gains)[top.possible - 1]


MEASURES = {
    "hit_rate": Measure(
        "Hit rate",
        "The share of users with at least one {sought} item in their list.",
        lambda top: top.hits.any(1).astype(float),
        is_share=True,
    ),
    "ndcg": Measure(
        "NDCG",
        "Credit for {sought} items in the list, 1 / log₂(place + 1) each, divided by the most that the user "
        "could have got. 1 is a perfect list.",
        _ndcg,
    ),
    "auc": Measure(
        "AUC",
        "The chance that a user's {sought} item scores above an item that they never chose. A tie counts half, "
        "so guessing gets 0.5.",
        lambda top: top.auc,
    ),
    "precision": Measure(
        "Precision", "The share of the list that is {sought} items.", lambda top: top.hits.sum(1) / top.k, is_share=True
    ),
    "recall": Measure(
        "Recall",
        "The share of a user's {sought} items that made the list.",
        lambda top: top.hits.sum(1) / top.hidden,
        is_share=True,
    ),
    "map": Measure(
        "MAP",
        "Mean average precision: the precision at each place that holds a {sought} item, summed and divided by "
        "the most hits that the list could hold.",
        lambda top: (top.hits * top.hits.cumsum(1) / top.places).sum(1) / top.possible,
    ),
    "coverage": Measure(
        "Coverage",
        "The share of the catalogue that is in somebody's list.",
        lambda top: np.array([np.count_nonzero(np.bincount(top.items[top.items >= 0])) / top.catalogue]),
        per_user=False,
        is_share=True,
    ),
    "bestseller_overlap": Measure(
        "Bestseller overlap",
        "The share of a user's list that all-time bestsellers would have shown them too.",
        lambda top: top.among_bestsellers(),
        per_user=False,
        is_share=True,
    ),
    "rmse": Measure(
        "RMSE",
        "The root of the mean squared error of predicted ratings. Large misses weigh most.",
        np.square,
        Subject.RATINGS,
        np.sqrt,
        lower_is_better=True,
    ),
    "mae": Measure(
        "MAE",
        "How far a predicted rating is from the real one, on average.",
        np.abs,
        Subject.RATINGS,
        lower_is_better=True,
    ),
}
DECIDING = {Subject.LISTS: "ndcg", Subject.RATINGS: "rmse"}


def measures_of(subject: Subject) -> dict[str, Measure]:
    return {name: measure for name, measure in MEASURES.items() if measure.subject is subject}
