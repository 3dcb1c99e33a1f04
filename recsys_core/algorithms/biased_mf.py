from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from recsys_core.algorithms.settings import setting
from recsys_core.algorithms.training.squared_error import SquaredError, item_shrinkage
from recsys_core.data import Dataset


@dataclass(frozen=True, kw_only=True)
class BiasedMf(SquaredError):
    """prediction = μ + b_u + b_i + w_u·h_i"""

    name = "biased_mf"
    title = "Biased matrix factorisation"
    summary = "Hidden tastes, on top of how generous each person is and how well liked each item is."
    formula = r"\hat r_{ui} = \mu + b_u + b_i + w_u \cdot h_i"
    textbook: ClassVar[Mapping[str, Any]] = {
        **SquaredError.textbook,
        "shrinkage": 0.0,
        "user_shrinkage": 0.0,
        "learn_mean": True,
    }

    shrinkage: float = setting(
        2.0, "Item shrinkage",
        "Each item's bias starts with this many imaginary average ratings, so that one rave review proves little.",
        0, 100, rare=True, follows_data=True,
    )  # fmt: skip
    user_shrinkage: float = setting(
        2.0, "User shrinkage", "Each user's bias starts with this many imaginary average ratings.", 0, 100, rare=True
    )
    learn_mean: bool = setting(
        False,
        "Learn the mean",
        "Update μ by gradient too, as the tutorial does. It uses one core.",
        rare=True,
    )

    @classmethod
    def defaults_for(cls, data: Dataset) -> dict[str, Any]:
        return super().defaults_for(data) | {"shrinkage": item_shrinkage(data)}

    def origin(self, mean: float, unit: float) -> float:
        return mean

    def bias_rates(self) -> tuple[float, float]:
        return self.learning_rate, self.learning_rate * self.learn_mean

    def bias_penalties(self, user_counts: np.ndarray, item_counts: np.ndarray) -> list[np.ndarray]:
        # A pull of 1 / rate already returns a bias to zero at each step; a stronger one would overshoot.
        pulls = self.user_shrinkage / np.maximum(user_counts, 1), self.shrinkage / np.maximum(item_counts, 1)
        return [(self.regularization + np.minimum(pull, 1 / self.learning_rate)).astype(np.float32) for pull in pulls]
