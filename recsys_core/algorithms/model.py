"""What every trained model can do. The public calls take ids; the rest works on positions."""

from __future__ import annotations

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from recsys_core.algorithms.algorithm import Algorithm
from recsys_core.algorithms.history import History
from recsys_core.algorithms.shared.biases import Biases, baseline_biases
from recsys_core.algorithms.shared.ranking import rank_items
from recsys_core.algorithms.shared.similarity import Similarity
from recsys_core.algorithms.shared.tables import Rows
from recsys_core.algorithms.terms import Term, as_frame, fallback_term
from recsys_core.compute.threads import run_tasks, serial_blas, spans
from recsys_core.data.dataset import Dataset
from recsys_core.data.ids import IdMap, id_list
from recsys_core.errors import DataError, FallbackWarning
from recsys_core.limits import MEGABYTE, python_limits

_CACHE_CELLS = 2**18


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Model(ABC):
    algorithm: Algorithm
    train: Dataset
    epoch: int = 1
    newcomer: History | None = None  # set on a view that serves one new person

    def __repr__(self) -> str:
        return f"<Model: {self.algorithm!r} on {self.train!r}>"

    def predict(self, users: Any, items: Any, clip: bool = True) -> np.ndarray:
        """One value for each pair. Predicted ratings are clipped to the scale unless `clip` is false."""
        user, item = self._pair_positions(users, items)
        _warn_of_fallbacks(~self.covers(user, item), "pairs")
        scores = self.score_pairs(user, item)
        return self.clipped(scores) if clip else scores

    def is_fallback(self, users: Any, items: Any) -> np.ndarray:
        """For each pair, whether its user or item was missing from training."""
        return ~self.covers(*self._pair_positions(users, items))

    def scores(self, users: Any = None) -> pd.DataFrame:
        """Unclipped scores, users × item ids."""
        ids, positions = self._users(users)
        if len(ids) * len(self.train.items) * 4 > python_limits().job_mb * MEGABYTE:
            raise DataError(f"The scores of {len(ids):,} users would not fit in memory. Ask for fewer at once.")
        _warn_of_fallbacks(~self.informed_users[positions], "users")
        index, columns = ids.rename("user"), self.train.items.index.rename("item")
        return pd.DataFrame(self.score_table(positions), index=index, columns=columns, copy=False)

    def recommend(
        self, users: Any = None, n: int = 10, *, categories: Iterable[str] = (), repeats: bool = False
    ) -> pd.DataFrame:
        """Columns user, item, rank, score and fallback. Known items are left out unless `repeats` is true."""
        if n < 1:
            raise DataError("A list needs at least one place.")
        ids, positions = self._users(users)
        allowed = self.train.items.in_categories(categories)
        ranking = rank_items(self, positions, n, allowed=allowed, repeats=repeats)
        row, place = np.nonzero(ranking.items >= 0)
        item, score = ranking.items[row, place], ranking.scores[row, place]
        return pd.DataFrame(
            {
                "user": ids.to_numpy()[row],
                "item": self.train.items.ids[item],
                "rank": place + 1,
                "score": score.astype(float),
                "fallback": self.falls_back(positions[row], item, score),
            }
        )

    def recommend_for(
        self,
        history: Mapping[Any, float] | Iterable[Any],
        n: int = 10,
        *,
        dismissed: Any = (),
        **filters: Any,
    ) -> pd.DataFrame:
        """`recommend` for somebody new, from their ratings or clicks. The model does not change."""
        return self.for_newcomer(history, dismissed).recommend(n=n, **filters)

    def for_newcomer(self, history: Mapping[Any, float] | Iterable[Any], dismissed: Any = ()) -> Model:
        """A view of this model with a single user, "you", for whom every call works."""
        return self.adopt(History.from_ids(self.train, history, dismissed, self.predicts_ratings))

    def explain(self, user: Any, item: Any) -> pd.DataFrame:
        """The terms that add up to the unclipped score: columns term and contribution, then details."""
        users, items = self._pair_positions([user], [item])
        return as_frame(self.terms(users[0], items[0]))

    def similar_items(self, item: Any, n: int = 10) -> pd.DataFrame:
        """Columns item, rank and similarity."""
        positions, similarity = self.related_items(np.array([self._known_item(item)]), n)
        found = positions[0] >= 0
        ids, rank = self.train.items.ids[positions[0, found]], np.arange(found.sum()) + 1
        return pd.DataFrame({"item": ids, "rank": rank, "similarity": similarity[0, found].astype(float)})

    def audience(self, item: Any, n: int = 10) -> pd.DataFrame:
        """Who would like an item that they do not have yet: columns user, rank and score."""
        position = self._known_item(item)
        owners = self.known.user[self.known.item == position]
        users = np.setdiff1d(np.flatnonzero(self.informed_users), owners)
        scores = self.score_pairs(users, np.full(len(users), position))
        best = np.argsort(-scores, kind="stable")[:n]
        ids = self.known.users.ids[users[best]]
        return pd.DataFrame({"user": ids, "rank": np.arange(len(best)) + 1, "score": scores[best]})

    def _users(self, users: Any) -> tuple[pd.Index, np.ndarray]:
        ids = self.known.users.index if users is None else id_list(users)
        return ids, self.known.users.positions(ids)

    def _pair_positions(self, users: Any, items: Any) -> tuple[np.ndarray, np.ndarray]:
        user, item = self.known.users.positions(users), self.train.items.positions(items)
        if len(user) != len(item) and 1 not in (len(user), len(item)):
            raise DataError(f"{len(user):,} users and {len(item):,} items do not pair up.")
        user, item = np.broadcast_arrays(user, item)
        return user, item

    def _known_item(self, item: Any) -> int:
        position = self.train.items.positions([item])[0]
        if not self.informed_items[position]:
            raise DataError(f"The item {item} was not in the training data.")
        return int(position)

    @property
    def predicts_ratings(self) -> bool:
        return self.algorithm.rates and self.train.kind == "ratings"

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

    @abstractmethod
    def adopt(self, newcomer: History) -> Model:
        """A view for one new person, which shares all that was learnt about items."""

    @property
    def users(self) -> IdMap:
        return self.known.users

    @property
    def items(self) -> IdMap:
        return self.train.items


def _warn_of_fallbacks(fallback: np.ndarray, noun: str) -> None:
    if fallback.any():
        message = f"{fallback.sum():,} of {len(fallback):,} {noun} were not in training and get a fallback score."
        warnings.warn(message, FallbackWarning, stacklevel=3)
