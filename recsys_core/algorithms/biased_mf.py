from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from recsys_core.algorithms.settings import setting
from recsys_core.algorithms.shared.squared_error import SquaredError


@dataclass(frozen=True, kw_only=True)
class BiasedMf(SquaredError):
    """prediction = μ + b_u + b_i + w_u·h_i"""

    name = "biased_mf"
    title = "Biased matrix factorisation"
    summary = "Hidden tastes, on top of how generous each person is and how well liked each item is."
    formula = r"\hat r_{ui} = \mu + b_u + b_i + w_u \cdot h_i"
    textbook: ClassVar[Mapping[str, Any]] = {
        **SquaredError.textbook,
        "bias_shrinkage": 0.0,
        "learn_mean": True,
    }

    bias_shrinkage: float = setting(
        2.0,
        "Bias shrinkage",
        "Each bias starts with this many imaginary average ratings, so that one rave review proves little.",
        0,
        100,
        rare=True,
    )
    learn_mean: bool = setting(
        False,
        "Learn the mean",
        "Update μ by gradient too, as the tutorial does. It uses one core.",
        rare=True,
    )

    def origin(self, mean: float, unit: float) -> float:
        return mean

    def bias_rates(self) -> tuple[float, float]:
        return self.learning_rate, self.learning_rate * self.learn_mean

    def bias_penalties(self, user_counts: np.ndarray, item_counts: np.ndarray) -> list[np.ndarray]:
        return [
            (self.regularization + self.bias_shrinkage / np.maximum(counts, 1)).astype(np.float32)
            for counts in (user_counts, item_counts)
        ]
