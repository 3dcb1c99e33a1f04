"""The public calls of every trained model, which take ids."""

from __future__ import annotations

import warnings
from abc import abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from recsys_core.data import Rules, id_list, narrowed
from recsys_core.errors import DataError, FallbackWarning
from recsys_core.limits import MEGABYTE, python_limits
from recsys_core.models.history import History
from recsys_core.models.ranking import check_length, rank_items
from recsys_core.models.scorer import Scorer
from recsys_core.models.terms import as_frame


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Model(Scorer):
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
        self,
        users: Any = None,
        n: int = 10,
        *,
        categories: Iterable[str] | None = None,
        repeats: bool = False,
        **rules: Any,
    ) -> pd.DataFrame:
        """Columns user, item, rank, score and fallback. Known items are left out unless `repeats` is true.

        The rules are `exclude`, `exclude_words` and `sold_within`.
        """
        check_length(n)
        ids, positions = self._users(users)
        allowed = narrowed(self.train.items.in_categories(categories), Rules(**rules).allowed(self.train))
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

    def because(self, user: Any, item: Any) -> pd.DataFrame:
        """The user's own liked items that raise this score, strongest first: columns item and weight."""
        users, items = self._pair_positions([user], [item])
        own, weights = np.zeros(0, int), np.zeros(0)
        if users[0] >= 0:
            own, weights = self.history_of(users).items, self.raising(users, items[None])[0, 0]
        order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        return pd.DataFrame({"item": self.train.items.ids[own[order]], "weight": weights[order]})

    def raising(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        """`influences` where they are positive, and the user liked the item and kept it."""
        history, liked = self.history_of(users), self.kept(users)
        lines = [line for line in (self.train.liked_from, self.algorithm.settings.get("liked")) if line is not None]
        liked &= history.tells(max(lines, default=None))
        return np.maximum(self.influences(users, items), 0) * history.stacked(liked)[:, None]

    def kept(self, users: np.ndarray) -> np.ndarray:
        """For each of their rows: neither dismissed nor sent back."""
        kept = ~self.known.returned[self.known.rows_of_each(users)]
        return kept if self.newcomer is None else kept & (self.newcomer.signs > 0)

    def similar_items(self, item: Any, n: int = 10, **rules: Any) -> pd.DataFrame:
        """Columns item, rank and similarity."""
        check_length(n)
        allowed = Rules(**rules).allowed(self.train)
        barred = 0 if allowed is None else int((~allowed).sum())
        positions, similarity = self.related_items(np.array([self._known_item(item)]), n + barred)
        found = (positions[0] >= 0) & (allowed is None or allowed[positions[0]])
        found &= found.cumsum() <= n
        ids, rank = self.train.items.ids[positions[0, found]], np.arange(found.sum()) + 1
        return pd.DataFrame({"item": ids, "rank": rank, "similarity": similarity[0, found].astype(float)})

    def audience(self, item: Any, n: int = 10) -> pd.DataFrame:
        """Who would like an item that they do not have yet: columns user, rank and score."""
        check_length(n)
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

    @abstractmethod
    def adopt(self, newcomer: History) -> Model:
        """A view for one new person, which shares all that was learnt about items."""


def _warn_of_fallbacks(fallback: np.ndarray, noun: str) -> None:
    if fallback.any():
        message = f"{fallback.sum():,} of {len(fallback):,} {noun} were not in training and get a fallback score."
        warnings.warn(message, FallbackWarning, stacklevel=3)
