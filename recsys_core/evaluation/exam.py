"""The rows that a model is asked about, and its answers."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from recsys_core.data import Dataset
from recsys_core.errors import DataError
from recsys_core.evaluation.bootstrap import Interval, error_interval, mean_interval
from recsys_core.evaluation.goal import Goal
from recsys_core.evaluation.measures import LIST_LENGTH, MEASURES, Subject
from recsys_core.evaluation.metrics import ListQuality, RatingErrors, list_quality, rating_errors
from recsys_core.models import Model

LONGEST_LIST = 20
_FEWEST_SAMPLED_USERS, _CELLS_A_USER = 100, 2000


@dataclass(frozen=True, eq=False)
class Assessment:
    lists: ListQuality | None  # None if no hidden row can be ranked
    errors: RatingErrors | None  # None if the model predicts no ratings
    _intervals: dict[str, Interval] = field(default_factory=dict, init=False)

    @cached_property
    def summary(self) -> dict[str, float]:
        return self.figures(LIST_LENGTH)

    def figures(self, k: int) -> dict[str, float]:
        return (self.lists.summary(k) if self.lists else {}) | (self.errors.summary() if self.errors else {})

    def parts(self, measure: str) -> tuple[np.ndarray, np.ndarray] | None:
        """The users, and the measure's part for each: a user recurs for each of their ratings."""
        if MEASURES[measure].subject is Subject.RATINGS:
            return (self.errors.users, self.errors.per_rating(measure)) if self.errors else None
        return (self.lists.users, self.lists.per_user(measure)) if self.lists else None

    def value(self, measure: str) -> float:
        return MEASURES[measure].value(parts[1]) if (parts := self.parts(measure)) else np.nan

    def interval(self, measure: str) -> Interval | None:
        if measure not in self._intervals and MEASURES[measure].per_user:
            if MEASURES[measure].subject is Subject.RATINGS and self.errors:
                self._intervals[measure] = error_interval(self.errors, measure=measure)
            elif parts := self.parts(measure):
                self._intervals[measure] = mean_interval(parts[1])
        return self._intervals.get(measure)


@dataclass(frozen=True, eq=False)
class Exam:
    to_rank: Dataset
    to_rate: Dataset
    allowed: np.ndarray | None = None
    repeats: bool = False
    sampled: bool = False  # `to_rank` holds only some of the users

    @classmethod
    def on_held_out(cls, train: Dataset, rows: Dataset, goal: Goal) -> Exam:
        """A pair that training had is no discovery and no unknown rating. An unknown id has the position -1."""
        new = rows.subset(train.row_of(rows.user, rows.item) < 0)
        listable = rows.subset(train.sent_back.row_of(rows.user, rows.item) < 0) if goal.repeats else new
        return replace(cls.on(train, listable, goal), to_rate=new)

    @classmethod
    def on(cls, train: Dataset, rows: Dataset, goal: Goal) -> Exam:
        """Lists are asked for the rows that they could hold."""
        allowed, offered = goal.rules.allowed(train), train.item_counts > 0
        offered = np.append(offered if allowed is None else offered & allowed, False)
        choices = rows.choices(goal.liked)
        listable = offered[choices.item] & np.append(train.user_counts > 0, False)[choices.user]
        return cls(choices.subset(listable), rows, allowed, goal.repeats)

    def check_reachable(self, train: Dataset, goal: Goal) -> None:
        """Only for a line that somebody chose. Under the usual one, there are simply no lists to judge."""
        if goal.liked != train.liked_from and len(self.to_rate) and not len(self.to_rate.choices(goal.liked)):
            raise DataError(
                f"No held-out rating reaches {goal.liked:g}, so there is nothing to find. Lower the threshold."
            )

    def thinned(self, cells: int, ratings: int) -> Exam:
        """Few enough users to rank in about `cells` scores, and about so many ratings."""
        rows, rated, rng = self.to_rank, self.to_rate, np.random.default_rng
        users = np.flatnonzero(rows.user_counts)
        most = int(np.clip(cells // len(rows.items), _FEWEST_SAMPLED_USERS, cells // _CELLS_A_USER))
        if len(users) > most:
            rows = rows.subset(np.isin(rows.user, rng(0).choice(users, most, replace=False)))
        if len(rated) > ratings:
            rated = rated.subset(rng(0).random(len(rated)) < ratings / len(rated))
        return replace(self, to_rank=rows, to_rate=rated, sampled=self.sampled or len(users) > most)

    def assess(self, model: Model, length: int = LONGEST_LIST, subject: Subject | None = None) -> Assessment:
        """With a subject, only that is asked."""
        ranked = len(self.to_rank) and subject is not Subject.RATINGS
        rated = len(self.to_rate) and subject is not Subject.LISTS and model.predicts_ratings
        return Assessment(
            list_quality(model, self.to_rank, length, self.allowed, self.repeats) if ranked else None,
            rating_errors(model, self.to_rate) if rated and self.to_rate.kind == "ratings" else None,
        )
