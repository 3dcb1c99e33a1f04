"""The few words under an item on a list that say why it is there. They name only what is true of that user."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from recsys_core.compute import checkpoint, serial_blas
from recsys_core.data import NO_RULES, Dataset, Rules, listed
from recsys_core.evaluation import Goal
from recsys_core.models import FactorModel, Model, NeighbourModel, occasions_of_pairs, recent_users

ANY_GOAL = Goal()
_NAMED = 2
_RISING = 1.25  # from this factor on, an item's trend is worth a mention
_SURGING = 2.0  # and from this one it adds more than all else, so it is named first
_POPULAR = 0.75  # an item is called popular if it has more fans than this share of the items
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
    trend: float = 1.0  # the factor on its score
    popular: bool = False  # its standing adds more to the score than their taste does
    row: int = -1  # of the user's own pair with this item

    @property
    def rising(self) -> bool:
        return self.trend >= _RISING

    @property
    def named(self) -> np.ndarray:
        return self.raising[:_NAMED][self.weights[:_NAMED] >= _MINOR * self.weights[:1]]


@dataclass(frozen=True, eq=False)
class Grounds:
    """Prepared once for a model, then asked about any number of users."""

    model: Model
    goal: Goal = ANY_GOAL

    def of(self, user: int, items: np.ndarray, fallback: np.ndarray) -> list[Ground]:
        model, known, rows = self.model, self.model.known, self.model.known.rows_of(user)
        own, weights = model.raising(user, items)
        weights = weights * self.may_be_named(user)
        wanted = (model.history_of(user).signs > 0) & ~known.returned[rows]
        had = dict(zip(own[wanted].tolist(), (rows.start + np.flatnonzero(wanted)).tolist(), strict=True))
        taste, standing = weights.sum(1), np.maximum(self._standing[items], 0)
        if isinstance(model, FactorModel):  # its weights may be estimates, on another scale than the score
            taste = model.unit * model.h[items] @ model.w[user]
        orders, grounds = np.argsort(-weights, axis=1, kind="stable"), []
        for place, item in enumerate(items.tolist()):
            order = orders[place, : np.count_nonzero(weights[place])]
            if not model.informed_items[item]:
                basis = Basis.UNSEEN
            elif fallback[place]:
                basis = Basis.FALLBACK
            elif item in had and self._counts_own_past:
                basis = Basis.HAD_BEFORE
            elif len(order) and taste[place] > _SLIGHT * standing[place]:
                basis = Basis.HISTORY
            else:
                basis = Basis.STANDING
            trend = 1.0 if fallback[place] else float(self._trends[item])
            outweighs = basis in (Basis.HISTORY, Basis.STANDING) and standing[place] > max(taste[place], 0)
            popular = bool(outweighs and self._well_received[item])
            grounds.append(Ground(basis, item, own[order], weights[place, order], trend, popular, had.get(item, -1)))
        return grounds

    def may_be_named(self, user: int) -> np.ndarray:
        """For each of the user's rows: not below the goal's line, and no item that a rule shuts out by name."""
        known, rows, line = self.model.known, self.model.known.rows_of(user), self.goal.liked
        liked = known.value[rows] >= (line if line is not None and known.kind == "ratings" else -np.inf)
        return liked if self._nameable is None else liked & self._nameable[known.item[rows]]

    @cached_property
    def _nameable(self) -> np.ndarray | None:
        """What is no longer sold is still a fair reason."""
        return replace(self.goal.rules, sold_within=None).allowed(self.model.train)

    def line(self, ground: Ground, asides: bool = True) -> str:
        model, words = self.model, self.model.train.words
        they = "they" if model.newcomer is None else "you"
        if ground.basis is Basis.UNSEEN:
            return f"The model has never seen this {words.item}"
        if ground.basis is Basis.FALLBACK:
            return f"Not personal: {self.standing(ground.item, self._period)}"
        surging = ground.trend >= _SURGING and ground.basis is not Basis.STANDING
        because = "Because it is in demand now, and" if surging else "Because"
        if ground.basis is Basis.HAD_BEFORE:
            text = f"{because} {they} {self.had_before(ground)}"
        elif ground.basis is Basis.HISTORY:
            text = f"{because} {they} {self.verb} {item_names(model, ground.named)}"
        else:
            text = self.standing(ground.item, self._period if self._follows_recent_sales else None)
        general = "well rated in general" if model.predicts_ratings else "popular in general"
        if ground.popular and ground.basis is Basis.STANDING:
            text = f"{general.capitalize()}: {text}"
        elif ground.popular and asides:
            text += f" · {general}"
        return f"{text} · in demand now" if ground.rising and asides and not surging else text

    @property
    def verb(self) -> str:
        train = self.model.train
        return "liked" if train.kind == "ratings" or self.model.newcomer is not None else train.words.acted

    def had_before(self, ground: Ground) -> str:
        days = round(self._days[ground.row])
        acted = self.model.train.words.acted if self.model.newcomer is None else self.verb
        return f"{acted} it on {days} days before" if days > 1 else f"{acted} it before"

    def standing(self, item: int, days: int | None = None) -> str:
        """What everybody else made of it, as a fact that can be counted in the training rows."""
        train = self.model.train
        words, count = train.words, int(train.item_counts[item])
        if self.model.predicts_ratings and train.kind == "ratings":
            return f"{_counted(count, words.user)} rated it {self._mean_ratings[item]:.1f} on average"
        verb = "liked" if train.kind == "ratings" and self._like_line is not None else words.acted
        if days and (lately := int(self._recent_fans[item])):
            return f"{_counted(lately, words.user)} {verb} it in the last {_counted(days, 'day')}"
        return f"{self._choices.item_counts[item]:,} of {_counted(self._active_users, words.user)} {verb} it"

    @property
    def _like_line(self) -> float | None:
        return self.model.train.liked_from if self.goal.liked is None else self.goal.liked

    @cached_property
    def _choices(self) -> Dataset:
        return self.model.train.choices(self._like_line)

    @property
    def _period(self) -> int | None:
        timeline = self._choices.timeline
        return None if timeline is None else self.model.algorithm.settings.get("days", timeline.period)

    @property
    def _follows_recent_sales(self) -> bool:
        algorithm = self.model.algorithm
        return algorithm.is_yardstick and ("days" in algorithm.settings or self._counts_own_past)

    @cached_property
    def _recent_fans(self) -> np.ndarray:
        return recent_users(self._choices, self._period)

    @cached_property
    def _active_users(self) -> int:
        return int(np.count_nonzero(self.model.train.user_counts))

    @cached_property
    def _mean_ratings(self) -> np.ndarray:
        train = self.model.train
        return np.bincount(train.item, train.value, len(train.items)) / np.maximum(train.item_counts, 1)

    @cached_property
    def _well_received(self) -> np.ndarray:
        if self.model.predicts_ratings:
            return self._mean_ratings > self.model.train.value.mean()
        fans = self._choices.item_counts
        return fans > np.quantile(fans[self.model.train.item_counts > 0], _POPULAR)

    @cached_property
    def _days(self) -> np.ndarray:
        return occasions_of_pairs(self.model.known)

    @property
    def _counts_own_past(self) -> bool:
        return self.model.timing is not None and self.model.timing.reorder is not None

    @cached_property
    def _trends(self) -> np.ndarray:
        timing = self.model.timing
        return np.ones(len(self.model.items)) if timing is None or timing.trend is None else timing.trend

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
    model: Model,
    users: np.ndarray,
    items: np.ndarray,
    scores: np.ndarray,
    liked: float | None = None,
    rules: Rules = NO_RULES,
) -> pd.Categorical:
    """One line for each row of some lists. A user's rows lie together, and `scores` are those of the ranking."""
    grounds = Grounds(model, Goal(liked, rules=rules))
    fallback, lines = model.falls_back(users, items, scores), list[str]()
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
