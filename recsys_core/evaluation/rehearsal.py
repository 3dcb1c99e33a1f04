"""Where choices are made: models learn from the rows before the validation rows, and no test row is looked at."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from recsys_core.data import Dataset, Split
from recsys_core.evaluation.exam import Exam
from recsys_core.evaluation.goal import Goal

WATCHED_RATINGS = 20_000
_WATCHED_CELLS = 2_000_000
WATCHED_CHOICES = 30  # of a user's training rows: each costs a pass over all their scores
_TUNING_CELLS = 30_000_000


class Round(NamedTuple):
    """Rows to learn from, and the exam that follows."""

    train: Dataset
    exam: Exam


@dataclass(frozen=True, eq=False)
class Rehearsal:
    split: Split
    goal: Goal

    @property
    def train(self) -> Dataset:
        return self.split.before_validation

    @cached_property
    def _whole(self) -> Exam:
        return Exam.on_held_out(self.train, self.split.validation, self.goal)

    @cached_property
    def rounds(self) -> list[Round]:
        return [Round(self.train, self._whole.thinned(_TUNING_CELLS, 10 * WATCHED_RATINGS))]

    @cached_property
    def watched(self) -> tuple[Exam, Exam]:
        """Training and validation rows of the same few users, quick enough to check during training."""
        train, validation = self.train, self._whole.thinned(_WATCHED_CELLS, WATCHED_RATINGS)
        users = (validation.to_rank if len(validation.to_rank) else train).user_counts > 0
        training = Exam.on(
            train, train.with_rows(train.user, train.item, train.value).subset(users[train.user]), self.goal
        )
        training = replace(
            training, to_rank=training.to_rank.at_most(WATCHED_CHOICES), to_rate=train, sampled=validation.sampled
        )
        return training.thinned(_WATCHED_CELLS, WATCHED_RATINGS), validation
