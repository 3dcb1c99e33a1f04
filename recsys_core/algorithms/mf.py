from dataclasses import dataclass

import numpy as np

from recsys_core.algorithms.shared.squared_error import SquaredError


@dataclass(frozen=True, kw_only=True)
class Mf(SquaredError):
    """prediction = w_u·h_i"""

    name = "mf"
    title = "Matrix factorisation"
    summary = "Finds a few hidden tastes, and predicts a rating from how well a person and an item match on them."
    formula = r"\hat r_{ui} = w_u \cdot h_i"

    def origin(self, mean: float, unit: float) -> float:
        # Without biases, one factor must carry the level of the ratings. That works when their mean lies
        # about three spreads above zero, as on a scale of stars; any other scale is shifted to there.
        on_stars = not self.normalize or np.abs(mean / unit - 3.2) <= 0.4
        return 0.0 if on_stars else mean - 3.2 * unit

    def bias_rates(self) -> tuple[float, float]:
        return 0.0, 0.0
