"""The few words under an item on a list that say why it is there. They name only what is true of that user."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from recsys_core.compute import run_tasks, serial_blas
from recsys_core.data import NO_RULES, Dataset, Rules, listed
from recsys_core.evaluation import Goal
from recsys_core.models import FactorModel, Model, NeighbourModel, occasions_of_pairs, recent_users

ANY_GOAL = Goal()
_NAMED = 2
_BLOCK_CELLS = 400_000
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
    raising: list[int]  # the strongest of the user's own items
    weights: list[float]  # theirs; zero where fewer raise the score
    trend: float = 1.0  # the factor on its score
    popular: bool = False  # its standing adds more to the score than their taste does
    row: int = -1  # of the user's own pair with this item

    @property
    def rising(self) -> bool:
        return self.trend >= _RISING

    @property
    def named(self) -> list[int]:
        leading = zip(self.raising[:_NAMED], self.weights, strict=False)
        return [item for item, weight in leading if weight >= _MINOR * self.weights[0]]


@dataclass(frozen=True, eq=False)
class Grounds:
    """Prepared once for a model, then asked about any number of users."""

    model: Model
    goal: Goal = ANY_GOAL

    def of(self, users: np.ndarray, items: np.ndarray, fallback: np.ndarray, depth: int = _NAMED) -> list[Ground]:
        """For a row of `items` for each user, row after row. Each holds `depth` of the user's own items."""
        model, history = self.model, self.model.history_of(users)
        own, weights = history.stacked(history.items, -1), self.weights(users, items)
        taste, standing = weights.sum(2), np.maximum(self._standing[items], 0)
        if isinstance(model, FactorModel):  # its weights may be estimates, on another scale than the score
            taste = model.unit * np.einsum("unk,uk->un", model.h[items], model.w[users])
        rows = history.stacked(np.where(model.kept(users), model.known.rows_of_each(users), -1), -1)
        row = np.where(items[..., None] == own[:, None], rows[:, None], -1).max(2)
        raising, strongest = _strongest(own, weights, depth)
        cases = {
            Basis.UNSEEN: ~model.informed_items[items],
            Basis.FALLBACK: fallback,
            Basis.HAD_BEFORE: (row >= 0) & self._counts_own_past,
            Basis.HISTORY: (strongest[..., 0] > 0) & (taste > _SLIGHT * standing),
        }
        basis = np.select(list(cases.values()), np.array(list(cases)), np.array(Basis.STANDING))
        outweighs = ((basis == Basis.HISTORY) | (basis == Basis.STANDING)) & (standing > np.maximum(taste, 0))
        trend, popular = np.where(fallback, 1.0, self._trends[items]), outweighs & self._well_received[items]
        fields = basis, items, raising, strongest, trend, popular, row
        return list(map(Ground, *(field.reshape(items.size, *field.shape[2:]).tolist() for field in fields)))

    def weights(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        """`Model.raising`, without what is below the goal's line and items that a rule shuts out by name."""
        history = self.model.history_of(users)
        nameable = history.tells(self.goal.liked) & (self._nameable is None or self._nameable[history.items])
        return self.model.raising(users, items) * history.stacked(nameable)[:, None]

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
    fallback, lines = model.falls_back(users, items, scores), np.empty(len(users), object)
    starts = np.flatnonzero(np.diff(users, prepend=-1))
    lengths = np.diff(starts, append=len(users))
    longest = lengths.max(initial=0)

    def explain(block: np.ndarray) -> None:
        rows = starts[block, None] + np.minimum(np.arange(longest), lengths[block, None] - 1)  # a short list repeats
        lines[rows.ravel()] = [*map(grounds.line, grounds.of(users[starts[block]], items[rows], fallback[rows]))]

    with serial_blas:
        run_tasks(explain, _blocks(model.cells_to_explain(users[starts], longest)))
    codes, distinct = pd.factorize(lines)
    return pd.Categorical.from_codes(codes, pd.Index(distinct, dtype=object))


def _blocks(cells: np.ndarray) -> list[np.ndarray]:
    """Those of about the same size go together, since each is padded to the largest."""
    waiting, blocks = np.argsort(-cells), []
    while len(waiting):
        block, waiting = np.split(waiting, [max(1, _BLOCK_CELLS // cells[waiting[0]])])
        blocks.append(block)
    return blocks


def _strongest(own: np.ndarray, weights: np.ndarray, depth: int) -> tuple[np.ndarray, np.ndarray]:
    """The own items with the greatest weights, and those weights. `weights` is overwritten."""
    places, greatest = [], []
    for _ in range(depth):
        places.append(weights.argmax(2, keepdims=True))
        greatest.append(np.take_along_axis(weights, places[-1], 2))
        np.put_along_axis(weights, places[-1], 0, 2)
    return np.take_along_axis(own[:, None], np.concatenate(places, 2), 2), np.concatenate(greatest, 2)


def item_names(model: Model, items: np.ndarray | list[int]) -> str:
    return listed([f"“{model.items.labels[item]}”" for item in items])


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
