"""The few words under an item on a list that say why it is there. They name only what is true of that user."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from recsys_core.compute import checkpoint, serial_blas
from recsys_core.data import listed
from recsys_core.models import FactorModel, Model, NeighbourModel, occasions_of_pairs

_NAMED = 2
_RISING = 1.25  # from this factor on, an item's trend is worth a mention
_SLIGHT = 0.1  # taste that adds less than this share of what the item's own standing adds is not the reason
_MINOR = 0.15  # an item that adds less than this share of what the first adds is not named beside it


class Basis(Enum):
    HISTORY = auto()
    HAD_BEFORE = auto()
    STANDING = auto()  # the item's popularity or reputation
    FALLBACK = auto()
    UNSEEN = auto()  # training had no row of the item


class Ground(NamedTuple):
    basis: Basis
    item: int
    raising: np.ndarray  # the user's own items, strongest first
    weights: np.ndarray
    rising: bool = False
    row: int = -1  # of the user's own pair with this item

    @property
    def named(self) -> np.ndarray:
        return self.raising[:_NAMED][self.weights[:_NAMED] >= _MINOR * self.weights[:1]]


@dataclass(frozen=True, eq=False)
class Grounds:
    """Prepared once for a model, then asked about any number of users."""

    model: Model
    liked: float | None = None  # a lower rating is never given as a reason

    def of(self, user: int, items: np.ndarray, fallback: np.ndarray) -> list[Ground]:
        model, known, rows = self.model, self.model.known, self.model.known.rows_of(user)
        own, weights = model.raising(user, items)
        if self.liked is not None and known.kind == "ratings":
            weights = weights * (known.value[rows] >= self.liked)
        wanted = (model.history_of(user).signs > 0) & ~known.returned[rows]
        had = dict(zip(own[wanted].tolist(), (rows.start + np.flatnonzero(wanted)).tolist(), strict=True))
        personal = weights.sum(1) > _SLIGHT * np.maximum(self._standing[items], 0)
        orders, grounds = np.argsort(-weights, axis=1, kind="stable"), []
        for place, item in enumerate(items.tolist()):
            order = orders[place, : np.count_nonzero(weights[place])]
            if not model.informed_items[item]:
                basis = Basis.UNSEEN
            elif fallback[place]:
                basis = Basis.FALLBACK
            elif item in had and self._counts_own_past:
                basis = Basis.HAD_BEFORE
            else:
                basis = Basis.HISTORY if personal[place] else Basis.STANDING
            rising = bool(self._rising[item]) and not fallback[place]
            grounds.append(Ground(basis, item, own[order], weights[place, order], rising, had.get(item, -1)))
        return grounds

    def line(self, ground: Ground) -> str:
        model, words = self.model, self.model.train.words
        they = "they" if model.newcomer is None else "you"
        if ground.basis is Basis.UNSEEN:
            return f"The model has never seen this {words.item}"
        if ground.basis is Basis.FALLBACK:
            return f"Not personal: {self.standing(ground.item)}"
        if ground.basis is Basis.HAD_BEFORE:
            text = f"Because {they} {self.had_before(ground)}"
        elif ground.basis is Basis.HISTORY:
            text = f"Because {they} {self.verb} {item_names(model, ground.named)}"
        else:
            text = self.standing(ground.item)
        return text + (" · more in demand lately" if ground.rising else "")

    @property
    def verb(self) -> str:
        train = self.model.train
        return "liked" if train.kind == "ratings" or self.model.newcomer is not None else train.words.acted

    def had_before(self, ground: Ground) -> str:
        days, acted = round(self._days[ground.row]), self.model.train.words.acted
        return f"{acted} it on {days} days before" if days > 1 else f"{acted} it before"

    def standing(self, item: int) -> str:
        """What everybody else made of it, as a fact that can be counted in the training rows."""
        train = self.model.train
        words, count = train.words, int(train.item_counts[item])
        if self.model.predicts_ratings and train.kind == "ratings":
            return f"{_counted(count, words.user)} rated it {self._mean_ratings[item]:.1f} on average"
        verb = "liked" if train.kind == "ratings" and self._like_line is not None else words.acted
        return f"{self._fans[item]:,} of {_counted(self._active_users, words.user)} {verb} it"

    @property
    def _like_line(self) -> float | None:
        return self.model.train.liked_from if self.liked is None else self.liked

    @cached_property
    def _active_users(self) -> int:
        return int(np.count_nonzero(self.model.train.user_counts))

    @cached_property
    def _fans(self) -> np.ndarray:
        return self.model.train.choices(self._like_line).item_counts

    @cached_property
    def _mean_ratings(self) -> np.ndarray:
        train = self.model.train
        return np.bincount(train.item, train.value, len(train.items)) / np.maximum(train.item_counts, 1)

    @cached_property
    def _days(self) -> np.ndarray:
        return occasions_of_pairs(self.model.known)

    @property
    def _counts_own_past(self) -> bool:
        return self.model.timing is not None and self.model.timing.reorder is not None

    @cached_property
    def _rising(self) -> np.ndarray:
        timing = self.model.timing
        if timing is None or timing.trend is None:
            return np.zeros(len(self.model.items), bool)
        return timing.trend >= _RISING

    @cached_property
    def _standing(self) -> np.ndarray:
        """What each item adds to anybody's score."""
        model = self.model
        if isinstance(model, FactorModel):
            return model.biases.item
        if isinstance(model, NeighbourModel) and model.predicts_ratings:
            return model.centring.biases.item
        return np.zeros(len(model.items))


def short_reasons(
    model: Model, users: np.ndarray, items: np.ndarray, scores: np.ndarray, liked: float | None = None
) -> pd.Categorical:
    """One line for each row of some lists. A user's rows lie together, and `scores` are those of the ranking."""
    grounds, fallback, lines = Grounds(model, liked), model.falls_back(users, items, scores), list[str]()
    starts = np.flatnonzero(np.diff(users, prepend=-1))
    with serial_blas:
        for start, stop in zip(starts, np.append(starts, len(users))[1:], strict=True):
            checkpoint()
            lines += map(grounds.line, grounds.of(int(users[start]), items[start:stop], fallback[start:stop]))
    codes, distinct = pd.factorize(np.array(lines, object))
    return pd.Categorical.from_codes(codes, pd.Index(distinct, dtype=object))


def item_names(model: Model, items: np.ndarray | list[int]) -> str:
    return listed([f"“{label}”" for label in model.items.labels[items]])


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
