"""One split with its yardsticks: the common ground on which runs are judged."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recsys_core.algorithms import configure, trained
from recsys_core.data import Dataset, Split
from recsys_core.evaluation.bootstrap import Interval, mean_interval, rmse_interval
from recsys_core.evaluation.metrics import ListQuality, RatingErrors, list_quality, rankable, rating_errors
from recsys_core.models import Model

LONGEST_LIST = 20
_WATCHED_CELLS = 2_000_000
_TUNING_CELLS = 30_000_000
WATCHED_RATINGS = 20_000


@dataclass(frozen=True, eq=False)
class Assessment:
    lists: ListQuality | None  # None if no hidden row can be ranked
    errors: RatingErrors | None  # None if the model predicts no ratings

    @cached_property
    def summary(self) -> dict[str, float]:
        return (self.lists.summary() if self.lists else {}) | (self.errors.summary() if self.errors else {})

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        lists, errors = self.lists, self.errors
        ranked = {name: mean_interval(lists.per_user(name)) for name in ("ndcg", "hit_rate", "auc")} if lists else {}
        return ranked | ({"rmse": rmse_interval(errors)} if errors else {})


@dataclass(frozen=True, eq=False)
class Exam:
    """The rows that a model is asked about."""

    to_rank: Dataset
    to_rate: Dataset
    sampled: bool = False  # `to_rank` holds only some of the users

    def assess(self, model: Model, length: int = LONGEST_LIST) -> Assessment:
        rated = model.predicts_ratings and len(self.to_rate)
        return Assessment(
            list_quality(model, self.to_rank, length) if len(self.to_rank) else None,
            rating_errors(model, self.to_rate) if rated else None,
        )


@dataclass(frozen=True, eq=False)
class Trial:
    split: Split
    liked: float | None = None  # only hidden ratings of at least this count as something to find

    @property
    def ground(self) -> Hashable:
        return self.split.plan, self.liked

    @property
    def train(self) -> Dataset:
        return self.split.train

    @cached_property
    def test(self) -> Exam:
        rows = self.train if self.split.too_small else self.split.test
        return Exam(rankable(self.train, rows, self.liked), rows)

    @cached_property
    def watched(self) -> tuple[Exam, Exam]:
        """Training and validation rows of the same few users, quick enough to check during training."""
        validation = self._validation_exam(_WATCHED_CELLS, WATCHED_RATINGS)
        users = (validation.to_rank if len(validation.to_rank) else self.train).user_counts > 0
        to_rank = self._liked_rows(self.train.subset(users[self.train.user]))
        return Exam(to_rank, _thinned(self.train, WATCHED_RATINGS), validation.sampled), validation

    @cached_property
    def tuning(self) -> Exam:
        return self._validation_exam(_TUNING_CELLS, 10 * WATCHED_RATINGS)

    def _liked_rows(self, rows: Dataset) -> Dataset:
        return rows if self.liked is None or rows.kind == "clicks" else rows.subset(rows.value >= self.liked)

    def _validation_exam(self, cells: int, ratings: int) -> Exam:
        rows = rankable(self.train, self._liked_rows(self.split.validation))
        users, most = np.flatnonzero(rows.user_counts), int(np.clip(cells // len(rows.items), 100, cells // 2000))
        if len(users) > most:
            rows = rows.subset(np.isin(rows.user, np.random.default_rng(0).choice(users, most, replace=False)))
        return Exam(rows, _thinned(self.split.validation, ratings), len(users) > most)

    @cached_property
    def yardsticks(self) -> dict[str, Model]:
        names = ["popularity", "baseline"] if self.train.kind == "ratings" else ["popularity"]
        return {name: trained(configure(name, self.train), self.train, 0) for name in names}

    @cached_property
    def bestsellers(self) -> Assessment:
        return self.test.assess(self.yardsticks["popularity"])

    @cached_property
    def baseline(self) -> Assessment | None:
        return self.test.assess(self.yardsticks["baseline"]) if "baseline" in self.yardsticks else None

    @cached_property
    def watched_yardsticks(self) -> dict[str, float]:
        """What the curves have to beat: the AUC of bestsellers and the RMSE of the baseline, on the same rows."""
        exam = self.watched[0 if self.split.too_small else 1]
        results = {name: exam.assess(model, 1) for name, model in self.yardsticks.items()}
        lists, errors = results["popularity"].lists, results.get("baseline", Assessment(None, None)).errors
        return ({"auc": lists.mean("auc")} if lists else {}) | (errors.summary() if errors else {})


def _thinned(rows: Dataset, most: int) -> Dataset:
    return rows if len(rows) <= most else rows.subset(np.random.default_rng(0).random(len(rows)) < most / len(rows))
