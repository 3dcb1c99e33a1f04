"""What every trained model computes, on positions. An unknown user or item has the position -1."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from recsys_core.compute import run_tasks, serial_blas, spans
from recsys_core.data import Dataset, IdMap
from recsys_core.models.biases import Biases, baseline_biases
from recsys_core.models.history import History
from recsys_core.models.method import Method
from recsys_core.models.similarity import Similarity
from recsys_core.models.sparse_rows import Rows, click_matrix
from recsys_core.models.terms import Term, fallback_term
from recsys_core.models.timing import Timing, occasions_of_pairs, recent_users

_CACHE_CELLS = 2**19
_UNIT_USERS = 64
# A known item tends to lead an unknown one by about this much in log-odds.
_LOG_ODDS_IN_UNIT = 3.0


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Scorer(ABC):
    _LARGE_CACHES: ClassVar[tuple[str, ...]] = ("item_similarity",)

    algorithm: Method
    train: Dataset
    epoch: int = 1
    newcomer: History | None = None  # set on a view that serves one new person
    timing: Timing | None = None
    trained: Self | None = None  # the model that a newcomer's view was made from

    @property
    def predicts_ratings(self) -> bool:
        return self.algorithm.predicts_ratings(self.train.kind)

    def forget_caches(self) -> None:
        """Frees the large arrays that are quick to make again."""
        for name in self._LARGE_CACHES:
            vars(self).pop(name, None)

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
        """Scores what the model knows nothing about: the baseline estimate for ratings, else recent bestsellers."""
        if not self.predicts_ratings:
            return Biases.flat(self.known, item=self._recent_users)
        biases, shrinkage = baseline_biases(self.train)
        return biases if self.newcomer is None else biases.for_newcomer(self.known, shrinkage)

    @cached_property
    def _recent_users(self) -> np.ndarray:
        return self.trained._recent_users if self.trained else recent_users(self.algorithm.choices(self.train))

    @cached_property
    def score_unit(self) -> float:
        """How far a user's own items score above the others, which gives time's terms the model's own scale."""
        if self.trained:
            return self.trained.score_unit
        train, users = self.train, np.flatnonzero(self.informed_users)
        users = users[:: -(-len(users) // _UNIT_USERS)]
        row, item = click_matrix(train)[users].nonzero()
        with serial_blas:
            scores = self._score_rows(users)
        return max(float(scores[row, train.catalogue.place[item]].mean() - scores.mean()), 1e-3)

    @cached_property
    def _habits(self) -> np.ndarray:
        """The term for the user's own past, for each known row."""
        assert self.timing is not None and self.timing.reorder is not None
        known, wanted = self.known, True if self.newcomer is None else self.newcomer.signs > 0
        weights = occasions_of_pairs(known, self.timing.memory) * self.timing.reorder[known.item] * wanted
        return (self.score_unit * weights).astype(np.float32)

    def _habit_of(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        if self.timing is None or self.timing.reorder is None:
            return np.zeros(len(users))
        return np.append(self._habits, 0)[self.known.row_of(users, items)]

    def _apply_trend(self, scores: np.ndarray, items: np.ndarray) -> np.ndarray:
        """In place. A score below zero is no chance to be multiplied, and stays as it is."""
        if self.timing is None or self.timing.trend is None:
            return scores
        trend = self.timing.trend[items]
        if self.algorithm.log_scores:
            scores += np.log(trend) * np.float32(self.score_unit / _LOG_ODDS_IN_UNIT)
            return scores
        gain = np.maximum(scores, 0)
        gain *= trend - 1
        scores += gain
        return scores

    def score_pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        users, items = users.astype(np.int64), items.astype(np.int64)
        scores, covered = np.empty(len(users)), self.covers(users, items)
        if covered.any():
            user, item = users[covered], items[covered]
            scores[covered] = self._apply_trend(self._score_pairs(user, item) + self._habit_of(user, item), item)
        if not covered.all():
            scores[~covered] = self.stand_in.pairs(users[~covered], items[~covered])
        return scores

    def score_rows(self, users: np.ndarray) -> np.ndarray:
        """float32, users × the catalogue, for one block of users."""
        placed, catalogue = np.maximum(users, 0), self.train.catalogue
        scores = self._score_rows(placed)
        if self.timing is not None and self.timing.reorder is not None:
            rows = self.known.rows_of_each(placed)
            owner = np.repeat(np.arange(len(users)), self.known.user_counts[placed])
            scores[owner, catalogue.place[self.known.item[rows]]] += self._habits[rows]
        self._apply_trend(scores, catalogue.items)
        if (uninformed := ~self.informed_users[users]).any():
            scores[uninformed] = self.stand_in.rows(users[uninformed], catalogue.items)
        return scores

    def score_table(self, users: np.ndarray, items: np.ndarray | None = None) -> np.ndarray:
        """Scores of any number of users, for all items or the chosen ones."""
        columns = np.arange(len(self.train.items)) if items is None else items
        table = np.empty((len(users), len(columns)), np.float32)
        unseen, places = np.flatnonzero(~self.informed_items[columns]), self.train.catalogue.place[columns]

        def fill(span: slice) -> None:
            table[span] = self.score_rows(users[span]).take(places, 1)
            if len(unseen):
                table[span, unseen] = self.stand_in.pairs(users[span, None], columns[unseen])

        with serial_blas:
            run_tasks(fill, self.prepare_to_rank(users))
        return table

    def ranking_order(self, users: np.ndarray) -> np.ndarray | None:
        """A permutation of the users, if their blocks are quicker to score that way."""
        return None

    def prepare_to_rank(self, users: np.ndarray) -> list[slice]:
        """Do once what all blocks share, and cut the users into blocks."""
        return spans(len(users), max(32, _CACHE_CELLS // len(self.train.catalogue.items)))

    def terms(self, user: int, item: int) -> list[Term]:
        if self.informed_users[user] and self.informed_items[item]:
            return self._with_time(self._terms(user, item), np.array([user]), np.array([item]))
        score = float(self.stand_in.pairs(np.array(user), np.array(item)))
        missing = "item" if self.informed_users[user] else "user"
        return [fallback_term(score, self.predicts_ratings, f"nothing was learnt about this {missing}")]

    def _with_time(self, terms: list[Term], user: np.ndarray, item: np.ndarray) -> list[Term]:
        if habit := float(self._habit_of(user, item)[0]):
            terms = [
                *(term for term in terms if term.role != "fallback"),
                Term("This user had it before", habit, "own past"),
            ]
        if self.timing is not None and self.timing.trend is not None:
            score = sum(term.contribution for term in terms)
            change = float(self._apply_trend(np.array([score]), item)[0]) - score
            terms = [*terms, Term("This item's trend", change, "trend", value=float(self.timing.trend[item[0]]))]
        return terms

    @property
    def influences_are_exact(self) -> bool:
        """Whether they are the score's own arithmetic, rather than an estimate of it."""
        return True

    def influences(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        """What each of a user's own rows adds to the taste in a score: users × their row of `items` × places.

        The places are those of `History.stacked`. No item counts for itself.
        """
        history = self.history_of(users)
        with serial_blas:
            table = self._influences(users, history, np.maximum(items, 0))
        others = items[..., None] != history.stacked(history.items)[:, None]
        return table * (others & self.covers(users[:, None], items)[..., None])

    def cells_to_explain(self, users: np.ndarray, length: int) -> np.ndarray:
        """About how many numbers `influences` holds at once for each user, given lists of this length."""
        return (self.known.user_counts[users] + 1) * length

    def history_of(self, users: np.ndarray) -> History:
        return self.newcomer or History.of_users(self.known, users)

    def _influences(self, users: np.ndarray, history: History, items: np.ndarray) -> np.ndarray | float:
        return 0.0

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
