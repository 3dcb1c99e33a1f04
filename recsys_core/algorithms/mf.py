from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from recsys_core.algorithms.settings import setting
from recsys_core.algorithms.shared.squared_error import SquaredError, item_shrinkage
from recsys_core.data.dataset import Dataset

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
    textbook: ClassVar[Mapping[str, Any]] = {**SquaredError.textbook, "shrinkage": 0.0}

    shrinkage: float = setting(
        2.0, "Shrinkage",
        "Each vector is blended with this many imaginary ratings' worth of the average one, so that one rave "
        "review proves little.",
        0, 100, rare=True, follows_data=True,
    )  # fmt: skip

    @classmethod
    def defaults_for(cls, data: Dataset) -> dict[str, Any]:
        return super().defaults_for(data) | {"shrinkage": item_shrinkage(data)}

    def tempered(self, vectors: np.ndarray, counts: np.ndarray, crowd: np.ndarray, weights: np.ndarray) -> np.ndarray:
        # The penalty cannot do this: it pulls towards zero, which here is a rating far below the average.
        if not self.shrinkage:
            return vectors
        average = np.einsum("i,ij", (weights / weights.sum()).astype(np.float32), crowd)
        blend = vectors - average
        blend *= (counts / (counts + self.shrinkage)).astype(np.float32)[:, None]
        return np.add(blend, average, out=blend)

    @property
    def head_start(self) -> float:
        # From zero, those with few ratings would never get as far as the average.
        return _LEVEL**0.5 * self.normalize

    def origin(self, mean: float, unit: float) -> float:
        on_stars = not self.normalize or np.abs(mean / unit - _LEVEL) <= 0.4
        return 0.0 if on_stars else mean - _LEVEL * unit

    def bias_rates(self) -> tuple[float, float]:
        return 0.0, 0.0
