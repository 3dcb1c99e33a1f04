"""What every algorithm that learns vectors adds to the declaration."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from recsys_core.algorithms.algorithm import Algorithm
from recsys_core.compute import serial_blas
from recsys_core.models import FactorModel, History


@dataclass(frozen=True, kw_only=True)
class FactorAlgorithm(Algorithm):
    constant_term: ClassVar[str] = ""  # its name in explanations, where it is not the average rating
    is_linear: ClassVar[bool] = False  # a user's vector is exactly the sum of `shares`

    def shares(self, model: FactorModel, history: History) -> np.ndarray:
        """What each row of a history adds to the user's vector. Unless a method knows better, by ridge regression."""
        own = model.h[history.items].astype(float)
        gram = model.item_gram + own.T @ own
        ridge = np.trace(gram) / len(gram) * np.eye(len(gram))
        return np.linalg.solve(gram + ridge + 1e-9 * np.eye(len(gram)), own.T * history.weights).T

    def fold_in(self, model: FactorModel, newcomer: History) -> tuple[np.ndarray, float]:
        """The newcomer's row of w and their bias, with the items held still."""
        with serial_blas:
            return self.shares(model, newcomer).sum(0), 0.0
