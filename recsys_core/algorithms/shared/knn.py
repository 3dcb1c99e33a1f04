"""One kNN for users and for items. "Rows" are the side that has neighbours, "columns" the other."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from recsys_core.algorithms.algorithm import Algorithm, Cost
from recsys_core.algorithms.settings import setting
from recsys_core.algorithms.shared.biases import CENTERS, Centring
from recsys_core.algorithms.shared.neighbour_model import KEPT_LIST_BYTES, NeighbourModel
from recsys_core.algorithms.shared.similarity import Similarity
from recsys_core.algorithms.shared.tables import Rows
from recsys_core.data.dataset import Dataset
from recsys_core.errors import TrainingError


@dataclass(frozen=True, kw_only=True)
class Knn(Algorithm):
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
        rows, columns = (data.user_counts, data.item_counts)[:: 1 if self.by_users else -1]
        visits, ratings = float(np.square(columns, dtype=float).sum()), data.kind == "ratings"
        pairs = min(visits / 2, len(rows) ** 2 / 2) if self.positive_only or not ratings else len(rows) ** 2
        listed = pairs if ratings else min(pairs, self.neighbors * len(rows))
        votes = listed * np.square(rows, dtype=float).sum() / len(data) / 2
        comparing = visits * 1e-9 + pairs * 1.5e-8
        if not self.by_users and listed * 8 > KEPT_LIST_BYTES:
            comparing *= 1 + len(data.users) // NeighbourModel.block_of_users(data)
        kept = 0 if self.by_users else min(listed * 8, KEPT_LIST_BYTES) + min(len(rows) * len(columns) * 8, 2**26)
        seconds = comparing + votes * 7e-10 + len(rows) * len(columns) * 4e-9
        return Cost(seconds, len(data) * 50 + kept + sum(data.shape) * 2000)

    def similarity_among(self, rows: Rows, columns: Rows, ratings: bool) -> Similarity:
        return Similarity.among(
            rows,
            columns,
            self.similarity,
            shrinkage=self.shrinkage,
            positive_only=self.positive_only or not ratings,
            ignore_values=ratings and self.similarity == "jaccard",
        )

    def train(self, data: Dataset, seed: int) -> Iterator[NeighbourModel]:
        if data.kind == "clicks" and self.similarity == "pearson":
            message = "Pearson needs ratings that vary, and all clicks are alike. Use cosine or Jaccard."
            raise TrainingError(message, {"similarity": "cosine"})
        centring = Centring.of(data, self.center)
        by_user = Rows.by_user(data, centring.deviations(data))
        by_item, ratings = by_user.transposed(len(data.items)), data.kind == "ratings"
        yield NeighbourModel(
            algorithm=self,
            train=data,
            centring=centring,
            by_user=by_user,
            by_item=by_item,
            among_users=self.similarity_among(by_user, by_item, ratings),
            among_items=self.similarity_among(by_item, by_user, ratings),
        )
