"""What every trained model computes, on positions. An unknown user or item has the position -1."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recsys_core.compute import run_tasks, serial_blas, spans
from recsys_core.data import Dataset, IdMap
from recsys_core.models.biases import Biases, baseline_biases
from recsys_core.models.history import History
from recsys_core.models.method import Method
from recsys_core.models.similarity import Similarity
from recsys_core.models.sparse_rows import Rows
from recsys_core.models.terms import Term, fallback_term

_CACHE_CELLS = 2**18


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Scorer(ABC):
    algorithm: Method
    train: Dataset
    epoch: int = 1
    newcomer: History | None = None  # set on a view that serves one new person

    @property
    def predicts_ratings(self) -> bool:
        return self.algorithm.predicts_ratings(self.train.kind)

    @property
    def known(self) -> Dataset:
        """The histories of the users that this model serves."""
        return self.train if self.newcomer is None else self.newcomer.rows

    @cached_property
    def informed_users(self) -> np.ndarray:
        """A mask with one false entry more at its end, where an unknown position (-1) lands."""
        return np.append(self.known.user_counts > 0, False)

    @cached_property
    def informed_items(self) -> np.ndarray:
        return np.append(self.train.item_counts > 0, False)

    def covers(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        return self.informed_users[users] & self.informed_items[items]

    def falls_back(self, users: np.ndarray, items: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return ~self.covers(users, items)

    def clipped(self, scores: np.ndarray) -> np.ndarray:
        return np.clip(scores, *self.train.scale) if self.predicts_ratings and self.train.scale else scores

    @cached_property
    def stand_in(self) -> Biases:
        """Scores what the model knows nothing about: the baseline estimate for ratings, else popularity."""
        if not self.predicts_ratings:
            return Biases.flat(self.known, item=self.train.item_counts.astype(float))
        biases, shrinkage = baseline_biases(self.train)
        return biases if self.newcomer is None else biases.for_newcomer(self.known.item, self.known.value, shrinkage)

    def score_pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        users, items = users.astype(np.int64), items.astype(np.int64)
        scores, covered = np.empty(len(users)), self.covers(users, items)
        if covered.any():
            scores[covered] = self._score_pairs(users[covered], items[covered])
        if not covered.all():
            scores[~covered] = self.stand_in.pairs(users[~covered], items[~covered])
        return scores

    def score_rows(self, users: np.ndarray) -> np.ndarray:
        """float32, users × items, for one block of users. Columns of unseen items are left as they come."""
        scores = self._score_rows(np.maximum(users, 0))
        if (uninformed := ~self.informed_users[users]).any():
            scores[uninformed] = self.stand_in.rows(users[uninformed])
        return scores

    def score_table(self, users: np.ndarray, items: np.ndarray | None = None) -> np.ndarray:
        """Scores of any number of users, for all items or the chosen ones."""
        columns = np.arange(len(self.train.items)) if items is None else items
        table = np.empty((len(users), len(columns)), np.float32)
        unseen = np.flatnonzero(~self.informed_items[columns])

        def fill(span: slice) -> None:
            table[span] = self.score_rows(users[span])[:, slice(None) if items is None else items]
            if len(unseen):
                table[span, unseen] = self.stand_in.pairs(users[span, None], columns[unseen])

        with serial_blas:
            run_tasks(fill, spans(len(users), self.prepare_to_rank(len(users))))
        return table

    def prepare_to_rank(self, user_count: int) -> int:
        """Do once what all blocks share, and say how many users a block should hold."""
        return max(32, _CACHE_CELLS // len(self.train.items))

    def terms(self, user: int, item: int) -> list[Term]:
        if self.informed_users[user] and self.informed_items[item]:
            return self._terms(user, item)
        score = float(self.stand_in.pairs(np.array(user), np.array(item)))
        missing = "item" if self.informed_users[user] else "user"
        return [fallback_term(score, self.predicts_ratings, f"nothing was learnt about this {missing}")]

    def related_items(self, items: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
        """For each item, the positions (-1 for none) and similarities of the n most alike."""
        return self.item_similarity.nearest_of_each(items, n)

    @cached_property
    def item_similarity(self) -> Similarity:
        """For a model with no notion of its own, items are alike when the same people have them."""
        by_user = Rows.by_user(self.train, np.ones(len(self.train)))
        return Similarity.among(by_user.transposed(len(self.train.items)), by_user, shrinkage=5)

    @abstractmethod
    def _score_pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def _score_rows(self, users: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def _terms(self, user: int, item: int) -> list[Term]: ...

    @property
    def users(self) -> IdMap:
        return self.known.users

    @property
    def items(self) -> IdMap:
        return self.train.items
