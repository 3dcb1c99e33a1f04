"""One kNN for users and for items. "Rows" are the side that has neighbours, "columns" the other."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from recsys_core.algorithms import settings
from recsys_core.algorithms.algorithm import ranking_cost
from recsys_core.algorithms.settings import setting
from recsys_core.algorithms.timed import Timed
from recsys_core.algorithms.training.meetings import Meetings, meetings
from recsys_core.data import Dataset
from recsys_core.errors import TrainingError
from recsys_core.limits import Cost
from recsys_core.models import CENTERS, SLAB_ROWS, Centring, NeighbourModel, Rows, Similarity, kept_list_bytes

# Measured on one core, for one step of each kind.
_VISIT_SECONDS, _PAIR_SECONDS, _SORTING_SECONDS, _VOTE_SECONDS, _CELL_SECONDS = 7e-10, 6e-9, 1.5e-8, 6e-10, 3e-9
_KEY_BYTES, _KEPT_KEY_BYTES, _SCORE_BYTES, _ENTRY_BYTES, _ROW_BYTES = 8, 10, 4, 45, 100
_BUSY_TO_MEAN = 4  # the lists of a busy slab, against the mean list
_VOTES_PER_LOOK_UP = 5  # finding a neighbour's entries costs as much as this many of them
_POSITIVE_SHARE = 0.55  # of the similarities of centred ratings


@dataclass(frozen=True, kw_only=True)
class Knn(Timed):
    """On ratings, centre + Σ sim·(rating − centre) / (Σ|sim| + damping) over the k nearest that have a rating.

    On clicks, Σ sim over those of the k nearest that have a click.
    """

    rates = True
    by_users: ClassVar[bool]

    neighbors: int = setting(
        40, "Neighbours", "How many of the most similar get a say (k).", 1, 5000,
        search=(5, 10, 20, 40, 80, 160, 320), follows_data=True,
    )  # fmt: skip
    similarity: str = setting(
        "pearson",
        "Similarity",
        "Pearson compares the ratings that two have in common. Cosine and Jaccard also count what only one has.",
        choices={"pearson": "Pearson", "cosine": "Cosine", "jaccard": "Jaccard"},
        follows_data=True,
    )
    shrinkage: float = setting(
        100.0, "Shrinkage", "A similarity that rests on about this many shared rows counts half.", 0, 10_000,
        search=(0.0, 5.0, 25.0, 100.0, 400.0), follows_data=True,
    )  # fmt: skip
    damping: float = setting(
        0.5,
        "Damping",
        "Added to the neighbours' total weight, so that a few weak ones cannot move a prediction far.",
        0,
        100,
        search=(0.0, 0.05, 0.15, 0.5, 1.5),
        rare=True,
        only_for="ratings",
    )
    center: str = setting(
        "baseline", "Centre on", "Taken off each rating before comparing, and added back to the prediction.",
        choices=CENTERS, rare=True, only_for="ratings",
    )  # fmt: skip
    positive_only: bool = setting(
        True, "Positive neighbours only", "Ignore those whose taste is unrelated or opposite.",
        rare=True, only_for="ratings",
    )  # fmt: skip
    trend: float = settings.trend(only_for="clicks")
    trend_days: float = settings.trend_days(only_for="clicks")

    @classmethod
    def defaults_for(cls, data: Dataset) -> dict[str, Any]:
        if data.kind == "clicks":
            return {"similarity": "cosine", "neighbors": 80, "shrinkage": 5.0}
        # In a small table no overlap is large, and shrinking them all would leave only the baseline.
        return {"shrinkage": float(min(100, len(data) // 20))}

    @classmethod
    def textbook_for(cls, data: Dataset) -> Mapping[str, Any]:
        center = "user" if cls.by_users else "item"
        return {"shrinkage": 0.0, "damping": 0.0, "center": center, "positive_only": False}

    def cost(self, data: Dataset) -> Cost:
        rows, columns = (data.user_counts, data.item_counts) if self.by_users else (data.item_counts, data.user_counts)
        met, cells = meetings(rows, columns), len(rows) * len(columns)
        listed, votes = self._neighbours_and_votes(data, rows, columns, met)
        passes = 2 if data.kind == "ratings" else 1  # once for the lists, and once for the predicted ratings
        comparing = passes * (met.visits * _VISIT_SECONDS + met.pairs * _PAIR_SECONDS) + listed * _SORTING_SECONDS
        # Each of two threads holds a slab's keys twice over, and for users also their scores.
        longest_list = min(len(rows), _BUSY_TO_MEAN * listed / len(rows))
        slab = SLAB_ROWS * (2 * longest_list * _KEY_BYTES + (2 * len(columns) * _SCORE_BYTES if self.by_users else 0))
        size = len(data) * _ENTRY_BYTES + 2 * slab + len(rows) * _ROW_BYTES
        if not self.by_users:
            blocks = -(-len(data.users) // NeighbourModel.block_of_users(data))
            wanted = listed * _KEPT_KEY_BYTES
            kept = min(wanted, kept_list_bytes(data))
            comparing *= 1 + blocks * (1 - kept / max(wanted, 1))
            votes += _VOTES_PER_LOOK_UP * blocks * listed
            size += kept + _SCORE_BYTES * min(2, blocks) * cells / blocks
        return Cost(comparing + votes * _VOTE_SECONDS + cells * _CELL_SECONDS, size + ranking_cost(data).bytes)

    def _neighbours_and_votes(
        self, data: Dataset, rows: np.ndarray, columns: np.ndarray, met: Meetings
    ) -> tuple[float, float]:
        """How many neighbours all the lists hold, and how many entries those have."""
        if data.kind == "clicks":  # the nearest tend to be those with many entries
            listed = min(met.pairs, self.neighbors * len(rows))
            return listed, min(met.entries, listed * np.square(rows, dtype=float).sum() / len(data))
        if not self.positive_only:
            return len(rows) ** 2, len(rows) * len(data)
        enough = meetings(rows, columns, 2) if self.similarity == "pearson" and self.shrinkage else met
        positive = 1 if self.similarity == "jaccard" or self.center == "none" else _POSITIVE_SHARE
        return positive * enough.pairs, positive * enough.entries

    def similarity_among(self, rows: Rows, columns: Rows, ratings: bool) -> Similarity:
        return Similarity.among(
            rows,
            columns,
            self.similarity,
            shrinkage=self.shrinkage,
            positive_only=self.positive_only or not ratings,
            ignore_values=ratings and self.similarity == "jaccard",
        )

    def learn(self, data: Dataset, seed: int) -> Iterator[NeighbourModel]:
        if data.kind == "clicks" and self.similarity == "pearson":
            message = "Pearson needs ratings that vary, and all clicks are alike. Use cosine or Jaccard."
            raise TrainingError(message, {"similarity": "cosine"})
        centring = Centring.of(data, self.center)
        by_user = Rows.by_user(data, centring.deviations(data))
        by_item, ratings = by_user.transposed(len(data.items)), data.kind == "ratings"
        model = NeighbourModel(
            algorithm=self,
            train=data,
            centring=centring,
            by_user=by_user,
            by_item=by_item,
            among_users=self.similarity_among(by_user, by_item, ratings),
            among_items=self.similarity_among(by_item, by_user, ratings),
        )
        if not (ratings or self.by_users):  # the first list for anybody would wait for all of them
            model.keep_item_lists()
        yield model
