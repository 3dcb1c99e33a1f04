from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from recsys_core.algorithms.settings import setting
from recsys_core.algorithms.training.squared_error import SquaredError, item_shrinkage
from recsys_core.data import Dataset

# Without biases, one factor must carry the level of the ratings. That works when their mean lies about this
# many spreads above zero, as on a scale of stars; any other scale is shifted to there.
_LEVEL = 3.2


@dataclass(frozen=True, kw_only=True)
class Mf(SquaredError):
    """prediction = w_u·h_i"""

    name = "mf"
    title = "Matrix factorisation"
    summary = "Finds a few hidden tastes, and predicts a rating from how well a person and an item match on them."
    formula = r"\hat r_{ui} = w_u \cdot h_i"
    constant_term = "Shift of the scale"
    textbook: ClassVar[Mapping[str, Any]] = {**SquaredError.textbook, "shrinkage": 0.0}

    shrinkage: float = setting(
        2.0, "Item shrinkage",
        "Each item's general appeal counts this many imaginary average ratings, so that one rave review proves little.",
        0, 100, rare=True, follows_data=True,
    )  # fmt: skip

    @classmethod
    def defaults_for(cls, data: Dataset) -> dict[str, Any]:
        return super().defaults_for(data) | {"shrinkage": item_shrinkage(data)}

    def tempered(self, w: np.ndarray, h: np.ndarray, data: Dataset) -> np.ndarray:
        """Move each item towards the average along the average user's vector, which leaves tastes as they are.

        The penalty cannot do this: it pulls towards zero, which here is a rating far below the average.
        """
        if not self.shrinkage:
            return h
        average_user = np.einsum("i,ij", (data.user_counts / len(data)).astype(np.float32), w)
        appeal = np.einsum("ij,j", h, average_user)
        excess = appeal - np.average(appeal, weights=data.item_counts)
        unearned = excess * self.shrinkage / (data.item_counts + self.shrinkage)
        return h - np.outer(unearned.astype(np.float32), average_user / max(np.square(average_user).sum(), 1e-12))

    @property
    def head_start(self) -> float:
        # From zero, those with few ratings would never get as far as the average.
        return _LEVEL**0.5 * self.normalize

    def origin(self, mean: float, unit: float) -> float:
        on_stars = not self.normalize or np.abs(mean / unit - _LEVEL) <= 0.4
        return 0.0 if on_stars else mean - _LEVEL * unit

    def bias_rates(self) -> tuple[float, float]:
        return 0.0, 0.0
